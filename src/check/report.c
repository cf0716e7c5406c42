/* Reports, and the wording that their findings share. */
#include "check/report.h"

#include "check/solver/puzzle.h"

typedef struct {
    pf_report report;
    pf_arena arena; /* holds this struct too */
} owned_report;

void pf_report_destroy(pf_report *report) {
    if (report) pf_arena_free(&((owned_report *)report)->arena);
}

const char *pf_report_string(pf_report_builder *out, const char *text) {
    if (!text) return NULL;
    const char *copy = pf_arena_strdup(&out->arena, text);
    if (!copy) out->status = PF_NO_MEMORY;
    return copy;
}

pf_world_place pf_report_place(pf_report_builder *out, pf_world_place place) {
    place.file = pf_report_string(out, place.file);
    place.name = pf_report_string(out, place.name);
    place.object_id = pf_report_string(out, place.object_id);
    return place;
}

void pf_report_begin(pf_report_builder *out, const pf_allocator *allocator, const char *file,
                     const char *name, const pf_config *config) {
    *out = (pf_report_builder){.arena.allocator = *allocator,
                               .config = config,
                               .message.allocator = *allocator,
                               .target.allocator = *allocator};
    out->report.file = pf_report_string(out, file);
    out->report.name = pf_report_string(out, name);
    out->report.config = pf_report_string(out, config ? config->name : NULL);
}

void pf_report_begin_level(pf_report_builder *out, const pf_level *level) {
    const pf_map *map = pf_level_map(level);
    pf_report_begin(out, pf_level_allocator(level), map->file, pf_level_name(level),
                    pf_level_config(level));
    out->map = map;
    out->report.width = pf_level_width(level);
    out->report.height = pf_level_height(level);
    out->report.origin = pf_level_origin(level);
    out->report.corner = map->geometry.corner;
}

pf_status pf_report_finish(pf_report_builder *out, pf_status status, pf_report **report) {
    out->report.findings = pf_arena_duplicate(&out->arena, out->findings, out->report.finding_count,
                                              sizeof *out->findings);
    out->report.consequences = pf_arena_duplicate(
        &out->arena, out->consequences, out->report.consequence_count, sizeof *out->consequences);
    if (!out->report.findings || !out->report.consequences) out->status = PF_NO_MEMORY;
    owned_report *owned = pf_arena_allocate(&out->arena, 1, sizeof *owned);
    pf_free(&out->arena.allocator, out->findings);
    pf_free(&out->arena.allocator, out->consequences);
    pf_text_free(&out->message);
    pf_text_free(&out->target);
    if (status == PF_OK && (out->status != PF_OK || !owned)) status = PF_NO_MEMORY;
    if (status != PF_OK) {
        pf_arena_free(&out->arena);
        return status;
    }
    *owned = (owned_report){out->report, out->arena};
    *report = &owned->report;
    return PF_OK;
}

static pf_severity severity_of(const pf_report_builder *out, pf_check_rule rule) {
    return out->config ? out->config->check.severities[rule] : pf_check_rule_default(rule);
}

bool pf_rule_is_on(const pf_report_builder *out, pf_check_rule rule) {
    return severity_of(out, rule) != PF_SEVERITY_OFF;
}

void pf_say(pf_report_builder *out, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    pf_text_format_list(&out->message, pattern, arguments);
    va_end(arguments);
}

void pf_say_cell(pf_report_builder *out, pf_cell cell) {
    pf_say(out, "%lld,%lld", (long long)cell.x + out->report.origin.x,
           (long long)cell.y + out->report.origin.y);
}

void pf_say_place(pf_report_builder *out, pf_world_place place) {
    if (place.has_cell)
        pf_say(out, "at %lld,%lld ", (long long)place.cell.x + place.origin.x,
               (long long)place.cell.y + place.origin.y);
    pf_say(out, "in \"%s\"", place.name);
}

void pf_say_named(pf_report_builder *out, const char *kind, const char *name, pf_cell cell) {
    pf_say(out, "the %s ", kind);
    if (*name) pf_say(out, "\"%s\" ", name);
    pf_say(out, "at ");
    pf_say_cell(out, cell);
}

void pf_say_coloured(pf_report_builder *out, const char *kind, const pf_marker *marker) {
    if (marker->destination.entry)
        pf_say(out, "the %s at ", strcmp(kind, "key") == 0 ? "button" : kind);
    else
        pf_say(out, "the %s%s%s at ", marker->name, *marker->name ? " " : "", kind);
    pf_say_cell(out, marker->cell);
}

static const char *string_or_null(pf_report_builder *out, const char *text) {
    return *text ? pf_report_string(out, text) : NULL;
}

static void locate_finding(pf_report_builder *out, const pf_finding_details *details,
                           pf_finding *finding) {
    const pf_object *object = details->object;
    pf_place place = {.line = details->line, .column = details->column};
    if (object) {
        place = (pf_place){.line = object->line, .column = object->column};
        finding->layer = string_or_null(out, out->map->layers[object->layer].name);
        finding->object = string_or_null(out, object->name);
        finding->object_id = string_or_null(out, object->id);
    } else if (details->has_cell && pf_map_holds(out->map, details->cell)) {
        place = pf_map_place(out->map, details->cell);
    }
    finding->line = place.line;
    finding->column = place.column;
}

static pf_status copy_levels_cut_off(pf_report_builder *out, const pf_finding_details *details,
                                     pf_finding *finding) {
    pf_world_place *levels =
        pf_arena_allocate(&out->arena, details->cuts_off_count, sizeof *levels);
    if (!levels) return PF_NO_MEMORY;
    for (size_t i = 0; i < details->cuts_off_count; i++)
        levels[i] = pf_report_place(out, details->cuts_off[i]);
    finding->cuts_off = levels;
    finding->cuts_off_count = details->cuts_off_count;
    return PF_OK;
}

static pf_status store_finding(pf_report_builder *out, pf_check_rule rule,
                               const pf_finding_details *details) {
    if (out->agent) pf_say(out, " (agent %s)", out->agent);
    PF_TRY(out->message.status);
    PF_TRY(out->target.status);
    pf_finding finding = {.rule = pf_check_rule_name(rule),
                          .severity = details->is_at_most_warning ? PF_SEVERITY_WARNING
                                                                  : severity_of(out, rule),
                          .message = pf_report_string(out, pf_text_string(&out->message)),
                          .agent = out->agent,
                          .has_cell = details->has_cell,
                          .cell = details->cell,
                          .question = details->question,
                          .layout = details->layout,
                          .related = pf_report_place(out, details->related),
                          .target = string_or_null(out, pf_text_string(&out->target))};
    locate_finding(out, details, &finding);
    PF_TRY(pf_copy_cells(&out->arena, details->fix, &finding.fix));
    if (details->blocks.count > 0)
        PF_TRY(pf_copy_cells(&out->arena, details->blocks, &finding.blocks));
    if (details->cuts_off_count > 0) PF_TRY(copy_levels_cut_off(out, details, &finding));
    if (details->is_consequence) {
        size_t *count = &out->report.consequence_count;
        PF_TRY(PF_RESERVE(&out->arena.allocator, out->consequences, *count + 1));
        out->consequences[(*count)++] = finding;
        return PF_OK;
    }
    PF_TRY(PF_RESERVE(&out->arena.allocator, out->findings, out->report.finding_count + 1));
    out->findings[out->report.finding_count++] = finding;
    out->report.errors += finding.severity == PF_SEVERITY_ERROR;
    out->report.warnings += finding.severity == PF_SEVERITY_WARNING;
    return PF_OK;
}

void pf_add_finding(pf_report_builder *out, pf_check_rule rule, pf_finding_details details) {
    if (pf_rule_is_on(out, rule) && store_finding(out, rule, &details) != PF_OK)
        out->status = PF_NO_MEMORY;
    pf_text_clear(&out->message);
    pf_text_clear(&out->target);
}

void pf_add_error_finding(pf_report_builder *out, const pf_error *error) {
    const bool is_here =
        !*error->file || (out->report.file && strcmp(error->file, out->report.file) == 0);
    char text[PF_ERROR_TEXT_SIZE];
    pf_say(out, "%s", is_here ? error->cause : pf_error_text(error, text));
    const pf_finding_details place = {.line = error->line, .column = error->column};
    pf_add_finding(out, PF_RULE_UNREADABLE, is_here ? place : (pf_finding_details){0});
}

/* ---- A finding as named values ---- */

/* These leave the name out of a value that does not apply. */
static pf_finding_value text_value(const char *name, const char *text) {
    return (pf_finding_value){text ? name : NULL, PF_TEXT_VALUE, .text = text};
}

static pf_finding_value number_value(const char *name, int64_t number, bool applies) {
    return (pf_finding_value){applies ? name : NULL, PF_NUMBER_VALUE, .number = number};
}

static pf_finding_value levels_value(const char *name, const pf_finding *finding, bool by_name) {
    return (pf_finding_value){finding->cuts_off_count > 0 ? name : NULL, PF_LEVELS_VALUE,
                              .number = (int64_t)finding->cuts_off_count,
                              .levels = finding->cuts_off, .by_name = by_name};
}

size_t pf_finding_values(const pf_finding *finding, pf_cell origin,
                         pf_finding_value values[PF_MOST_FINDING_VALUES]) {
    const pf_world_place *related = &finding->related;
    const pf_finding_value all[PF_MOST_FINDING_VALUES] = {
        text_value("rule", finding->rule),
        text_value("severity", pf_severity_name(finding->severity)),
        number_value("x", (int64_t)finding->cell.x + origin.x, finding->has_cell),
        number_value("y", (int64_t)finding->cell.y + origin.y, finding->has_cell),
        number_value("line", finding->line, finding->line > 0),
        number_value("column", finding->column, finding->column > 0),
        text_value("layer", finding->layer),
        text_value("object", finding->object),
        text_value("object_id", finding->object_id),
        text_value("agent", finding->agent),
        text_value("question", finding->question),
        text_value("target", finding->target),
        text_value("message", finding->message),
        {"fix", PF_CELLS_VALUE, .cells = finding->fix},
        {finding->blocks.count > 0 ? "blocks" : NULL, PF_CELLS_VALUE, .cells = finding->blocks},
        levels_value("cuts_off", finding, false),
        levels_value("cuts_off_levels", finding, true),
        text_value("related_file", related->file),
        text_value("related_level", related->name),
        number_value("related_x", (int64_t)related->cell.x + related->origin.x, related->has_cell),
        number_value("related_y", (int64_t)related->cell.y + related->origin.y, related->has_cell),
    };
    size_t count = 0;
    for (size_t i = 0; i < PF_COUNT(all); i++)
        if (all[i].name) values[count++] = all[i];
    return count;
}
