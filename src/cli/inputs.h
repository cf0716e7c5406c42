/* The level files that the command line names, directly or by their folders. */
#ifndef PF_CLI_INPUTS_H
#define PF_CLI_INPUTS_H

#include "check/batch.h"
#include "cli/memory.h"
#include "cli/request.h"

/* What stands for standard input in messages. */
#define PF_STANDARD_INPUT "<stdin>"

typedef struct {
    pf_arena arena;
    pf_batch_file *files; /* a folder's are in order of name */
    size_t count;
    size_t skipped; /* README.txt and the like */
    pf_text piped;
    pf_error *failures; /* of folders, and of standard input */
    size_t failure_count;
} pf_inputs;

void pf_inputs_gather(pf_inputs *inputs, const pf_request *request);
void pf_inputs_free(pf_inputs *inputs);

#endif
