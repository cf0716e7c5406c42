/* A batch from the inside. */
#ifndef PF_CHECK_BATCH_STATE_H
#define PF_CHECK_BATCH_STATE_H

#include "check/batch/file_record.h"

typedef struct {
    pf_subject subject;
    pf_report *report;
    pf_file_record *record; /* NULL for a report PF_ABOUT_CONFIG, which the entry then owns */
    pf_level_record *item;
} pf_batch_entry;

typedef struct {
    pf_file_record **items;
    size_t count;
} pf_file_records;

struct pf_batch {
    pf_arena arena;
    pf_batch_options options;
    pf_batch_context shared;
    pf_pool pool;
    pf_file_records records; /* the named files first */
    pf_file_records unread;  /* those to open next */
    _Atomic size_t opened;
    size_t planned;

    pf_batch_entry *entries;
    size_t entry_count;
    pf_file_record *surveyed; /* its levels are in hand */
};

/* Adds a record for the file, to be opened next. */
pf_status pf_batch_add_file(pf_batch *batch, pf_batch_file file, bool is_named);
pf_status pf_batch_plan_opening(pf_batch *batch, pf_file_record *record);
pf_status pf_batch_open_unread(pf_batch *batch);

/* Gives every site's links their targets or faults, opening the files that they lead to. */
pf_status pf_batch_follow_links(pf_batch *batch);

#endif
