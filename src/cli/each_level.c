#include "cli/each_level.h"

#include "cli/print.h"
#include "cli/report/report.h"
#include "cli/report/wording.h"

static pf_verdict visit_level(pf_checked_level level,
                              pf_verdict (*visit)(const pf_checked_level *)) {
    const pf_request *request = level.run->request;
    pf_survey *survey = pf_run_survey(level.run, level.index);
    if (!survey) return PF_TROUBLE;
    pf_scene scene = pf_scene_create(survey, level.report, request->agent);
    level.survey = survey;
    level.scene = &scene;
    if (!level.json) pf_print_heading(request, level.report);
    const pf_verdict verdict = visit(&level);
    pf_scene_free(&scene);
    pf_survey_destroy(survey);
    return verdict;
}

static pf_verdict refuse(const pf_report *report) {
    pf_arena arena = {.allocator = pf_tool_memory};
    for (size_t i = 0; i < report->finding_count; i++)
        pf_complain("%s: %s", pf_word_place(&arena, report, &report->findings[i]),
                    report->findings[i].message);
    pf_arena_free(&arena);
    if (report->finding_count == 0)
        pf_complain("%s: cannot be read, and `unreadable = off` hides why", report->file);
    return PF_TROUBLE;
}

static pf_verdict visit_all(const pf_run *run, size_t most,
                            pf_verdict (*visit)(const pf_checked_level *)) {
    const bool as_json = run->request->output == PF_JSON;
    pf_json_levels levels = {0};
    pf_verdict worst = PF_PASSED;
    for (size_t i = 0; i < PF_MIN(run->count, most); i++) {
        const pf_subject subject = pf_run_subject(run, i);
        if (subject == PF_ABOUT_CONFIG) continue;
        const pf_report *report = run->reports[i];
        json_t *json = as_json ? pf_json_of_report(report) : NULL;
        if (!as_json && i > 0) putchar('\n');
        const pf_checked_level level = {.run = run, .index = i, .report = report, .json = json};
        const pf_verdict verdict =
            subject == PF_ABOUT_LEVEL ? visit_level(level, visit) : refuse(report);
        worst = PF_MAX(worst, verdict);
        if (as_json) pf_json_print_level(&levels, json);
    }
    if (as_json)
        pf_json_finish_levels(&levels, NULL);
    else
        pf_print_notes(run);
    return worst;
}

pf_verdict pf_each_level(const pf_request *request, size_t most,
                         pf_verdict (*visit)(const pf_checked_level *)) {
    pf_run run;
    const pf_verdict verdict =
        pf_run_start(&run, request) ? visit_all(&run, most, visit) : PF_TROUBLE;
    pf_run_free(&run);
    return verdict;
}
