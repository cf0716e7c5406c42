/* The workers of a batch, each with a loader of its own. */
#ifndef PF_CHECK_BATCH_POOL_H
#define PF_CHECK_BATCH_POOL_H

#include "check/batch.h"
#include "check/batch/config_notes.h"
#include "formats/common/loader.h"

typedef struct {
    pf_loader *loader;
    pf_files files;      /* what the loader reads through in the end */
    pf_index paths_read; /* each with its NUL */
    pf_config_notes notes;
} pf_worker;

typedef struct {
    pf_allocator allocator;
    const pf_batch_options *options;
    pf_worker *workers;
    size_t count;
} pf_pool;

/* Free the pool even if this fails. */
pf_status pf_pool_init(pf_pool *pool, const pf_allocator *allocator,
                       const pf_batch_options *options);
void pf_pool_free(pf_pool *pool);

/* Does tasks 0 to count - 1 in any order, and stops at the first that fails. */
typedef pf_status pf_task(void *context, pf_worker *worker, size_t index);
pf_status pf_pool_run(pf_pool *pool, size_t count, pf_task *task, void *context);

/* Gives the first worker the notes and the paths of all. */
pf_status pf_pool_gather(pf_pool *pool);

#endif
