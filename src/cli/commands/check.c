#include "cli/baseline.h"
#include "cli/commands/commands.h"
#include "cli/report/report.h"
#include "cli/watch.h"

static pf_verdict check_once(pf_run *run, const pf_request *request) {
    static void (*const PRINTERS[])(const pf_run *) = {
        [PF_TEXT] = pf_print_text_report,
        [PF_JSON] = pf_print_json_report,
        [PF_GITHUB] = pf_print_github_report,
        [PF_JUNIT] = pf_print_junit_report,
    };
    if (!pf_run_start(run, request)) return PF_TROUBLE;
    if (request->baseline && !pf_apply_baseline(run)) return PF_TROUBLE;
    PRINTERS[request->output](run);
    if (request->report && !pf_save_html_report(run)) return PF_TROUBLE;
    return pf_run_tally(run).verdict;
}

_Noreturn static void keep_checking(const pf_request *request) {
    pf_watch watch = pf_watch_create(request);
    for (;;) {
        pf_run run;
        check_once(&run, request);
        pf_watch_add_run(&watch, &run);
        pf_run_free(&run);
        pf_watch_wait(&watch);
    }
}

pf_verdict pf_command_check(const pf_request *request) {
    if (request->watch) keep_checking(request);
    pf_run run;
    const pf_verdict verdict = check_once(&run, request);
    pf_run_free(&run);
    return verdict;
}
