#include "cli/report/report.h"

static json_t *json_of_exit(const pf_report *report, const pf_exit_report *exit) {
    json_t *json = pf_json_of_cell(exit->cell, report->origin);
    pf_json_set(json, "name", pf_json_of_text(exit->name));
    pf_json_set(json, "reachable", json_boolean(exit->reachable));
    pf_json_set(json, "cost", pf_json_of_cost(exit->reachable ? exit->cost : -1));
    return json;
}

static json_t *json_of_finding(const pf_report *report, const pf_finding *finding) {
    json_t *json = json_pack("{ss ss}", "rule", finding->rule, "severity",
                             pf_severity_name(finding->severity));
    if (finding->has_cell &&
        json_object_update_new(json, pf_json_of_cell(finding->cell, report->origin)) != 0)
        pf_out_of_memory();
    if (finding->line > 0) pf_json_set(json, "line", json_integer(finding->line));
    if (finding->column > 0) pf_json_set(json, "column", json_integer(finding->column));
    pf_json_set_if_any(json, "layer", finding->layer);
    pf_json_set_if_any(json, "object", finding->object);
    pf_json_set_if_any(json, "object_id", finding->object_id);
    pf_json_set_if_any(json, "agent", finding->agent);
    pf_json_set_if_any(json, "question", finding->question);
    pf_json_set(json, "message", pf_json_of_text(finding->message));
    pf_json_set(json, "fix", pf_json_of_cells(finding->fix, report->origin));
    return json;
}

static json_t *json_of_findings(const pf_report *report) {
    json_t *findings = json_array();
    for (size_t i = 0; i < report->finding_count; i++)
        pf_json_append(findings, json_of_finding(report, &report->findings[i]));
    return findings;
}

json_t *pf_json_of_level(const pf_report *report) {
    return json_pack("{so so si si so}", "file", pf_json_of_text(report->file), "name",
                     pf_json_of_text(report->name), "width", report->width, "height",
                     report->height, "config", pf_json_of_text(report->config));
}

json_t *pf_json_of_report(const pf_report *report) {
    json_t *json = pf_json_of_level(report);
    json_t *guesses = pf_json_set(json, "guesses", json_array());
    for (size_t i = 0; i < report->guess_count; i++)
        pf_json_append(guesses, pf_json_of_text(report->guesses[i]));
    json_t *exits = pf_json_set(json, "exits", json_array());
    for (size_t i = 0; i < report->exit_count; i++)
        pf_json_append(exits, json_of_exit(report, &report->exits[i]));
    pf_json_set(json, "findings", json_of_findings(report));
    return json;
}

static json_t *json_of_summary(const pf_run *run) {
    const pf_tally tally = pf_run_tally(run);
    return json_pack("{sI sI sI sI sI sI sI}", "levels", (json_int_t)tally.levels, "failed",
                     (json_int_t)tally.failing, "errors", (json_int_t)tally.errors, "warnings",
                     (json_int_t)tally.warnings, "skipped", (json_int_t)run->skipped, "known",
                     (json_int_t)run->known, "fixed", (json_int_t)run->fixed);
}

void pf_print_json_report(const pf_run *run) {
    pf_json_levels levels = {0};
    json_t *rest = json_object();
    json_t *configs = pf_json_set(rest, "configs", json_array());
    for (size_t i = 0; i < run->count; i++) {
        const pf_report *report = run->reports[i];
        if (pf_run_subject(run, i) == PF_ABOUT_CONFIG)
            pf_json_append(configs, json_pack("{so so}", "file", pf_json_of_text(report->file),
                                              "findings", json_of_findings(report)));
        else
            pf_json_print_level(&levels, pf_json_of_report(report));
    }
    pf_json_set(rest, "summary", json_of_summary(run));
    pf_json_finish_levels(&levels, rest);
}
