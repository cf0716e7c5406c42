#include "check/rules/reporter.h"

#include <string.h>

#include "check/puzzle/cell_list.h"

typedef struct {
    pf_report report;
    pf_arena arena; /* holds this struct too */
} owned_report;

void pf_report_destroy(pf_report *report) {
    if (report) pf_arena_free(&((owned_report *)report)->arena);
}

const char *pf_report_keep(pf_reporter *out, const char *text) {
    if (!text) return NULL;
    const char *copy = pf_arena_string(&out->arena, text, strlen(text));
    if (!copy) out->status = PF_NO_MEMORY;
    return copy;
}

void pf_report_begin(pf_reporter *out, const pf_allocator *allocator, const char *file,
                     const char *name, const pf_config *config) {
    *out = (pf_reporter){
        .arena = {.allocator = *allocator}, .config = config, .message = {.allocator = *allocator}};
    out->report.file = pf_report_keep(out, file);
    out->report.name = pf_report_keep(out, name);
    out->report.config = pf_report_keep(out, config ? config->name : NULL);
}

void pf_report_begin_level(pf_reporter *out, const pf_level *level) {
    const pf_map *map = pf_level_map(level);
    pf_report_begin(out, pf_level_allocator(level), map->file, pf_level_name(level),
                    pf_level_config(level));
    out->map = map;
    out->report.width = pf_level_width(level);
    out->report.height = pf_level_height(level);
    out->report.origin = pf_level_origin(level);
}

pf_status pf_report_finish(pf_reporter *out, pf_status status, pf_report **report) {
    out->report.findings = pf_arena_duplicate(&out->arena, out->findings, out->report.finding_count,
                                              sizeof *out->findings);
    owned_report *owned = pf_arena_allocate(&out->arena, 1, sizeof *owned);
    pf_free(&out->arena.allocator, out->findings);
    pf_text_free(&out->message);
    if (status == PF_OK && (out->status != PF_OK || !out->report.findings || !owned))
        status = PF_NO_MEMORY;
    if (status != PF_OK) {
        pf_arena_free(&out->arena);
        return status;
    }
    *owned = (owned_report){out->report, out->arena};
    *report = &owned->report;
    return PF_OK;
}

pf_severity pf_rule_severity(const pf_reporter *out, pf_check_rule rule) {
    return out->config ? out->config->check.severities[rule] : pf_check_rule_default(rule);
}

void pf_say(pf_reporter *out, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    pf_text_format_list(&out->message, pattern, arguments);
    va_end(arguments);
}

void pf_say_cell(pf_reporter *out, pf_cell cell) {
    pf_say(out, "%lld,%lld", (long long)cell.x + out->report.origin.x,
           (long long)cell.y + out->report.origin.y);
}

void pf_say_thing(pf_reporter *out, const char *kind, const char *name, pf_cell cell) {
    pf_say(out, "the %s ", kind);
    if (*name) pf_say(out, "\"%s\" ", name);
    pf_say(out, "at ");
    pf_say_cell(out, cell);
}

void pf_say_coloured(pf_reporter *out, const char *kind, const pf_marker *marker) {
    pf_say(out, "the %s%s%s at ", marker->name, *marker->name ? " " : "", kind);
    pf_say_cell(out, marker->cell);
}

static const char *keep_name(pf_reporter *out, const char *name) {
    return *name ? pf_report_keep(out, name) : NULL;
}

static void locate(pf_reporter *out, pf_focus focus, pf_finding *finding) {
    pf_place place = {.line = focus.line, .column = focus.column};
    if (focus.object) {
        place = (pf_place){.line = focus.object->line, .column = focus.object->column};
        finding->layer = keep_name(out, out->map->layers[focus.object->layer].name);
        finding->object = keep_name(out, focus.object->name);
        finding->object_id = keep_name(out, focus.object->id);
    } else if (focus.has_cell && pf_map_holds(out->map, focus.cell)) {
        place = pf_map_place(out->map, focus.cell);
    }
    finding->line = place.line;
    finding->column = place.column;
}

static pf_status add_finding(pf_reporter *out, pf_finding finding, pf_focus focus) {
    PF_TRY(out->message.status);
    finding.message = pf_report_keep(out, pf_text_string(&out->message));
    locate(out, focus, &finding);
    PF_TRY(pf_keep_cells(&out->arena, focus.fix, &finding.fix));
    PF_TRY(PF_RESERVE(&out->arena.allocator, out->findings, out->report.finding_count + 1));
    out->findings[out->report.finding_count++] = finding;
    out->report.errors += finding.severity == PF_SEVERITY_ERROR;
    out->report.warnings += finding.severity == PF_SEVERITY_WARNING;
    return PF_OK;
}

void pf_report_finding_as(pf_reporter *out, pf_check_rule rule, pf_severity severity,
                          pf_focus focus) {
    const pf_finding finding = {.rule = pf_check_rule_name(rule),
                                .severity = severity,
                                .agent = out->agent,
                                .question = focus.question,
                                .has_cell = focus.has_cell,
                                .cell = focus.cell};
    if (out->agent) pf_say(out, " (agent %s)", out->agent);
    if (severity != PF_SEVERITY_OFF && add_finding(out, finding, focus) != PF_OK)
        out->status = PF_NO_MEMORY;
    pf_text_clear(&out->message);
}

void pf_report_finding(pf_reporter *out, pf_check_rule rule, pf_focus focus) {
    pf_report_finding_as(out, rule, pf_rule_severity(out, rule), focus);
}

void pf_report_error(pf_reporter *out, const pf_error *error) {
    const bool is_here =
        !*error->file || (out->report.file && !strcmp(error->file, out->report.file));
    char text[PF_ERROR_TEXT_SIZE];
    pf_say(out, "%s", is_here ? error->cause : pf_error_text(error, text));
    const pf_focus focus = {.line = error->line, .column = error->column};
    pf_report_finding(out, PF_RULE_UNREADABLE, is_here ? focus : (pf_focus){0});
}
