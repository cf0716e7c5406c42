#include "cli/run.h"

#include "base/os_tool.h"
#include "cli/json.h"
#include "cli/print.h"

static void show_progress(void *progress, size_t done, size_t total) {
    pf_progress_update(progress, pf_os_now(), done, total);
}

static void check_inputs(pf_run *run) {
    const pf_request *request = run->request;
    run->options = (pf_batch_options){
        .load = {.format = request->kind, .level = request->level},
        .config_path = request->config,
        .agent = request->agent,
        .run = pf_os_run,
        .jobs = request->jobs,
        .progress = pf_os_is_terminal(stderr) ? show_progress : NULL,
        .progress_context = &run->progress,
        .lists_files_read = request->watch,
    };
    run->progress = pf_progress_begin(stderr, pf_os_now());
    pf_need_memory(
        pf_batch_check(NULL, run->inputs.files, run->inputs.count, &run->options, &run->batch));
    pf_progress_end(&run->progress);
    run->skipped = run->inputs.skipped + pf_batch_skipped(run->batch);
    run->count = pf_batch_count(run->batch);
    run->reports = pf_arena_allocate(&run->arena, run->count, sizeof(const pf_report *));
    for (size_t i = 0; i < run->count; i++) run->reports[i] = pf_batch_report(run->batch, i);
}

static bool complain_of_no_levels(const pf_request *request) {
    if (request->output == PF_JSON) pf_json_finish_levels(&(pf_json_levels){0}, NULL);
    if (request->level)
        return pf_complain("nothing to check: found no level named '%s'", request->level);
    return pf_complain("nothing to check: found no level files (--help lists their extensions)");
}

bool pf_run_start(pf_run *run, const pf_request *request) {
    *run = (pf_run){.request = request, .arena.allocator = pf_tool_memory};
    pf_inputs_gather(&run->inputs, request);
    for (size_t i = 0; i < run->inputs.failure_count; i++) pf_complain_of(&run->inputs.failures[i]);
    check_inputs(run);
    const pf_tally tally = pf_run_tally(run);
    return tally.levels + tally.bad_configs > 0 || complain_of_no_levels(request);
}

void pf_run_free(pf_run *run) {
    pf_batch_destroy(run->batch);
    pf_inputs_free(&run->inputs);
    pf_arena_free(&run->arena);
}

pf_subject pf_run_subject(const pf_run *run, size_t index) {
    return pf_batch_subject(run->batch, index);
}

pf_verdict pf_run_verdict(const pf_run *run, size_t index) {
    const pf_report *report = run->reports[index];
    const pf_subject subject = pf_run_subject(run, index);
    const bool was_read = subject == PF_ABOUT_LEVEL || subject == PF_ABOUT_CONFIG;
    if (report->errors > 0) return was_read ? PF_FAILED : PF_TROUBLE;
    return run->request->strict && report->warnings > 0 ? PF_FAILED : PF_PASSED;
}

pf_tally pf_run_tally(const pf_run *run) {
    pf_tally tally = {.verdict = run->inputs.failure_count > 0 ? PF_TROUBLE : PF_PASSED};
    for (size_t i = 0; i < run->count; i++) {
        const pf_verdict verdict = pf_run_verdict(run, i);
        const pf_subject subject = pf_run_subject(run, i);
        const bool is_level = subject == PF_ABOUT_LEVEL || subject == PF_ABOUT_UNREADABLE;
        tally.bad_configs += subject == PF_ABOUT_BAD_CONFIG;
        tally.levels += is_level;
        tally.failing += is_level && verdict != PF_PASSED;
        tally.errors += run->reports[i]->errors;
        tally.warnings += run->reports[i]->warnings;
        tally.verdict = PF_MAX(tally.verdict, verdict);
    }
    return tally;
}

pf_survey *pf_run_survey(const pf_run *run, size_t index) {
    pf_survey *survey = NULL;
    pf_error error;
    if (pf_batch_survey(run->batch, index, &survey, &error) == PF_OK) return survey;
    pf_complain_of(&error);
    return NULL;
}
