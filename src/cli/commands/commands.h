/* The commands, each in the file of its name. */
#ifndef PF_CLI_COMMANDS_COMMANDS_H
#define PF_CLI_COMMANDS_COMMANDS_H

#include "cli/request.h"

pf_verdict pf_command_check(const pf_request *request);
pf_verdict pf_command_route(const pf_request *request);
pf_verdict pf_command_show(const pf_request *request);
pf_verdict pf_command_info(const pf_request *request);

#endif
