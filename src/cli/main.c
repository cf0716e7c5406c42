#include <locale.h>
#include <stdio.h>

#include "cli/commands/commands.h"
#include "cli/options.h"
#include "cli/print.h"

static pf_verdict carry_out(const pf_request *request) {
    static pf_verdict (*const COMMANDS[])(const pf_request *) = {
        [PF_CHECK] = pf_command_check,
        [PF_ROUTE] = pf_command_route,
        [PF_SHOW] = pf_command_show,
        [PF_INFO] = pf_command_info,
    };
    if (request->help)
        pf_print_help(request->command);
    else if (request->version)
        puts("pathfind " PF_VERSION);
    else
        return COMMANDS[request->command](request);
    return PF_PASSED;
}

int main(int count, char **words) {
    setlocale(LC_CTYPE, "C.UTF-8"); /* for the widths of characters */
    pf_request request;
    pf_verdict verdict = PF_TROUBLE;
    if (pf_request_parse(count, words, &request))
        verdict = carry_out(&request);
    else
        fputs("Try 'pathfind --help'.\n", stderr);
    pf_request_free(&request);
    if (fflush(stdout) == 0 && !ferror(stdout)) return (int)verdict;
    pf_complain("standard output cannot be written");
    return PF_TROUBLE;
}
