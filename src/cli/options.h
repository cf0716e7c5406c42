/* The commands and options, as both the parser and the help know them. */
#ifndef PF_CLI_OPTIONS_H
#define PF_CLI_OPTIONS_H

#include "cli/request.h"

typedef struct {
    const char *name, *operands, *summary;
} pf_command_facts;

typedef enum {
    PF_OPTION_CONFIG,
    PF_OPTION_AGENT,
    PF_OPTION_LEVEL,
    PF_OPTION_AS,
    PF_OPTION_FORMAT,
    PF_OPTION_COLOR,
    PF_OPTION_HELP,
    PF_OPTION_VERSION,
    PF_OPTION_STRICT,
    PF_OPTION_BASELINE,
    PF_OPTION_UPDATE_BASELINE,
    PF_OPTION_REPORT,
    PF_OPTION_WATCH,
    PF_OPTION_JOBS,
    PF_OPTION_PNG,
    PF_OPTION_COUNT,
} pf_option;

typedef struct {
    const char *name;
    const char *argument; /* NULL if it takes none */
    char letter;          /* 0 if it has no short form */
    pf_command only_for;  /* PF_NO_COMMAND if all take it */
    const char *summary;
} pf_option_facts;

extern const pf_command_facts pf_all_commands[PF_NO_COMMAND];
extern const pf_option_facts pf_all_options[PF_OPTION_COUNT];

/* Of one command, or of all for PF_NO_COMMAND. */
void pf_print_help(pf_command command);

#endif
