/* The parsed command line, and the commands that it can run. */
#ifndef PF_CLI_CLI_H
#define PF_CLI_CLI_H

#include "pathfind_level.h"

/* The tool's exit statuses. Where several apply, the highest wins. */
typedef enum { PF_RESULT_PASS, PF_RESULT_FAIL, PF_RESULT_ERROR } pf_cli_result;

typedef enum { PF_CHECK, PF_ROUTE, PF_SHOW, PF_INFO, PF_INIT, PF_NO_COMMAND } pf_command;
typedef enum { PF_TEXT, PF_JSON, PF_GITHUB, PF_JUNIT } pf_output_format;

/* Strings are NULL where not given. */
typedef struct {
    pf_command command;
    const char **operands;
    size_t operand_count;
    const char *config, *agent, *level;
    pf_format input_format;
    pf_output_format output;
    bool colour;
    const char *baseline, *report, *png;
    bool strict, update_baseline, watch;
    size_t jobs;
} pf_cli_options;

pf_cli_result pf_command_check(const pf_cli_options *options); /* check.c */
pf_cli_result pf_command_route(const pf_cli_options *options); /* show.c */
pf_cli_result pf_command_show(const pf_cli_options *options);  /* show.c */
pf_cli_result pf_command_info(const pf_cli_options *options);  /* info.c */
pf_cli_result pf_command_init(const pf_cli_options *options);  /* init/init.c */

#endif
