/* Waiting for a level, or anything that it was read with, to be saved. */
#ifndef PF_CLI_WATCH_H
#define PF_CLI_WATCH_H

#include "base/os.h"
#include "cli/run.h"

typedef struct {
    const pf_request *request;
    pf_index paths;        /* each with its final NUL */
    pf_file_stamp *stamps; /* as they were before the latest run */
    pf_file_stamp report;
    int64_t run_began;
} pf_watch;

/* Call this just before the first run. */
pf_watch pf_watch_create(const pf_request *request);

/* Watches the files that the run read or looked for, too. */
void pf_watch_add_run(pf_watch *watch, const pf_run *run);

/* Returns when a file has changed, come or gone, and all are still again. */
void pf_watch_wait(pf_watch *watch);

#endif
