/* The workers of a batch, each with a loader of its own. */
#ifndef PF_CHECK_CREW_H
#define PF_CHECK_CREW_H

#include "check/batch.h"
#include "check/config_notes.h"
#include "formats/loader.h"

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
} pf_crew;

/* Free the crew even if this fails. */
pf_status pf_crew_init(pf_crew *crew, const pf_allocator *allocator,
                       const pf_batch_options *options);
void pf_crew_free(pf_crew *crew);

/* Does tasks 0 to count - 1 in any order, and stops at the first that fails. */
typedef pf_status pf_task(void *context, pf_worker *worker, size_t index);
pf_status pf_crew_run(pf_crew *crew, size_t count, pf_task *task, void *context);

/* Gives the first worker the notes and the paths of all. */
pf_status pf_crew_gather(pf_crew *crew);

#endif
