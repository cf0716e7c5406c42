/* What a batch keeps of one file, and reading it. */
#ifndef PF_CHECK_BATCH_FILE_RECORD_H
#define PF_CHECK_BATCH_FILE_RECORD_H

#include "check/batch/pool.h"

/* One level, or the failure that stands for the file's levels. */
typedef struct {
    pf_subject subject;
    bool is_reported;
    const char *name;
    const char *fault; /* as a pf_link's, unless the subject is a level */
    pf_report *report;
    pf_site *site;   /* if it is part of the linked world; its report is then made last */
    pf_level *level; /* while it is in hand */
} pf_level_record;

typedef struct {
    pf_batch_file file;
    bool is_named;   /* not merely linked to */
    bool is_skipped; /* found in a folder, and not a level */
    bool is_linked;  /* its levels are sites */
    bool is_held;    /* its levels stay in hand until they are judged */
    pf_level_record *items;
    size_t count;
} pf_file_record;

/* Shared by the workers. */
typedef struct {
    const pf_allocator *allocator;
    const pf_batch_options *options;
    _Atomic size_t held_bytes;
} pf_batch_context;

/* Reads the file, afresh if need be. Levels that stand alone are judged at once and dropped. */
pf_status pf_record_open(pf_file_record *record, pf_batch_context *shared, pf_worker *worker);

/* Puts back in hand each level that was read before. Any status but PF_NO_MEMORY means that the
 * file has changed for the worse; levels that could not be had stay NULL. */
pf_status pf_record_reload(pf_file_record *record, const pf_batch_context *shared,
                           pf_loader *loader, pf_error *error);

/* Makes the item a report of a failure. `config` may be NULL. */
pf_status pf_record_failure(pf_level_record *item, const pf_batch_context *shared,
                            pf_subject subject, const char *file, const pf_config *config,
                            const pf_error *error);

void pf_record_drop_levels(pf_file_record *record);
void pf_record_clear(pf_file_record *record, const pf_allocator *allocator);

#endif
