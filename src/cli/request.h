/* What the command line asks for. */
#ifndef PF_CLI_REQUEST_H
#define PF_CLI_REQUEST_H

#include "pathfind_level.h"

/* The exit statuses. Where several apply, the highest wins. */
typedef enum { PF_PASSED, PF_FAILED, PF_TROUBLE } pf_verdict;

typedef enum { PF_CHECK, PF_ROUTE, PF_SHOW, PF_INFO, PF_NO_COMMAND } pf_command;
typedef enum { PF_TEXT, PF_JSON, PF_GITHUB, PF_JUNIT } pf_output;

/* Strings are NULL where not given. */
typedef struct {
    pf_command command;
    const char **operands;
    size_t operand_count;
    const char *config, *agent, *level;
    pf_format kind;
    pf_output output;
    bool colour;
    const char *baseline, *report, *png;
    bool strict, update_baseline, watch;
    size_t jobs;
    bool help, version;
} pf_request;

/* Complains of bad usage, and returns false. Either way, free the request. */
bool pf_request_parse(int count, char **words, pf_request *request);
void pf_request_free(pf_request *request);

#endif
