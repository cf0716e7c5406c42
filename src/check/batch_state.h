/* A batch from the inside: batch_files.c loads its files, and batch.c checks them. */
#ifndef PF_CHECK_BATCH_STATE_H
#define PF_CHECK_BATCH_STATE_H

#include "check/batch.h"
#include "check/rules.h"
#include "formats/formats.h"

/* One level, or the failure that stands for a file's levels. */
typedef struct {
    pf_subject subject;
    bool is_reported;
    const char *name;
    const char *fault; /* as a pf_world_link's, unless the subject is a level */
    pf_report *report;
    /* A level with no links is checked as soon as it is loaded, and these are then NULL. */
    pf_level *level;
    pf_world_level *linked;
} pf_batch_level;

typedef struct {
    pf_batch_file file;
    bool is_named;       /* by the caller; not merely linked to, or beside a level that was */
    bool is_linked;      /* its levels are part of the world */
    const char *skipped; /* as for pf_batch_skipped */
    pf_config *config;
    bool *matched; /* for each of the config's selectors; NULL unless it is an editor's file */
    pf_batch_level *levels;
    size_t count;
} pf_loaded_file;

typedef struct {
    pf_loaded_file **items;
    size_t count;
} pf_loaded_files;

typedef struct {
    pf_loader *loader;
    pf_files files;      /* what the loader reads through in the end */
    pf_index paths_read; /* each with its NUL */
} pf_batch_worker;

typedef struct {
    pf_subject subject;
    pf_report *report;
    pf_loaded_file *file; /* NULL for a report PF_ABOUT_CONFIG, which the entry then owns */
    size_t level;
} pf_batch_entry;

struct pf_batch {
    pf_arena arena;
    pf_batch_options options;
    pf_level
        *caller_level;   /* for pf_validate: it stands in for the named file's level of that name */
    bool reads_no_files; /* and no file may be read */
    pf_batch_worker *workers;
    size_t worker_count;
    pf_loaded_files files;   /* the named ones first */
    pf_loaded_files pending; /* those to load next */
    _Atomic size_t loaded_count;
    size_t planned_count;
    pf_batch_entry *entries;
    size_t entry_count;
    pf_loaded_file reopened; /* the last file with no links whose details were asked for */
};

/* Does tasks 0 to count - 1 on the workers, in any order, and stops at the first that fails. */
typedef pf_status pf_batch_task(void *context, pf_batch_worker *worker, size_t index);
pf_status pf_run_tasks(pf_batch *batch, size_t count, pf_batch_task *task, void *context);

/* Loads the named files and every file that their links involve, and gives each link its target or
 * its fault. */
pf_status pf_load_batch(pf_batch *batch, const pf_batch_file *files, size_t count);

/* Replaces whatever the file held. A failure to read it becomes its one level. */
pf_status pf_load_batch_file(const pf_batch *batch, pf_loader *loader, pf_loaded_file *file);
void pf_unload_batch_file(const pf_batch *batch, pf_loaded_file *file);

#endif
