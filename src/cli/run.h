/* One pass of the validator over the files that the command line names. */
#ifndef PF_CLI_RUN_H
#define PF_CLI_RUN_H

#include "cli/inputs.h"
#include "cli/progress.h"

typedef struct {
    const pf_request *request;
    pf_arena arena;
    pf_inputs inputs;
    pf_batch_options options;
    pf_batch *batch;
    const pf_report **reports; /* the batch's, less the findings that a baseline knows */
    size_t count;
    size_t skipped; /* files in folders that have a level's extension but are not levels */
    size_t known;   /* findings that the baseline lists */
    size_t fixed;   /* entries of the baseline that are no longer found */
    pf_progress progress;
} pf_run;

typedef struct {
    size_t levels, failing; /* an unreadable file counts as one */
    size_t bad_configs;
    size_t errors, warnings;
    pf_verdict verdict;
} pf_tally;

/* Complains and returns false if nothing could be checked. Either way, free the run. */
bool pf_run_start(pf_run *run, const pf_request *request);
void pf_run_free(pf_run *run);

pf_subject pf_run_subject(const pf_run *run, size_t index);
pf_verdict pf_run_verdict(const pf_run *run, size_t index);
pf_tally pf_run_tally(const pf_run *run);

/* NULL, after a complaint, if the level cannot be loaded again. */
pf_survey *pf_run_survey(const pf_run *run, size_t index);

#endif
