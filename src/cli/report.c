/* The text and JSON reports, and the wording that all reports share. */
#include "cli/report.h"

#include <string.h>

#include "base/os_tool.h"
#include "base/path.h"
#include "base/text.h"
#include "check/report.h"
#include "cli/output.h"

enum { CONTEXT_LINES = 2, EXCERPT_WIDTH = 72, MAX_LEVELS_NAMED = 6 };

/* ---- Wording ---- */

const char *pf_level_within_file(const pf_report *report) {
    if (report->width == 0) return NULL;
    const size_t stem_size = pf_path_stem_size(report->file);
    const bool is_stem = strlen(report->name) == stem_size &&
                         strncmp(report->name, pf_path_name(report->file), stem_size) == 0;
    return is_stem && !pf_ends_with_word(report->file, ".ldtk") ? NULL : report->name;
}

const char *pf_describe_level(pf_arena *arena, const pf_report *report) {
    const char *name = pf_level_within_file(report);
    return name ? pf_arena_printf(arena, "%s (%s)", report->file, name) : report->file;
}

const char *pf_describe_place(pf_arena *arena, const pf_report *report, const pf_finding *finding) {
    if (finding->line <= 0) return report->file;
    if (finding->column <= 0) return pf_arena_printf(arena, "%s:%d", report->file, finding->line);
    return pf_arena_printf(arena, "%s:%d:%d", report->file, finding->line, finding->column);
}

static void add_part(pf_text *text, const char *label, const char *name) {
    if (name && *name) pf_text_format(text, "%s%s \"%s\"", text->size ? ", " : "", label, name);
}

const char *pf_describe_context(pf_arena *arena, const pf_report *report,
                                const pf_finding *finding) {
    pf_text text = {.allocator = pf_tool_memory};
    add_part(&text, "level", pf_level_within_file(report));
    add_part(&text, "layer", finding->layer);
    add_part(&text, "object", finding->object);
    if (finding->object_id && *finding->object_id)
        pf_text_format(&text, "%sID %s", text.size ? ", " : "", finding->object_id);
    return pf_move_to_arena(arena, &text);
}

static const char *describe_cut_off(pf_arena *arena, const pf_finding *finding) {
    const size_t count = finding->cuts_off_count, named = PF_MIN(count, MAX_LEVELS_NAMED);
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_format(&text, "cuts off %zu level%s", count, pf_plural(count));
    for (size_t i = 0; i < named; i++)
        pf_text_format(&text, "%s%s", i > 0 ? ", " : ": ", finding->cuts_off[i].name);
    if (count > named) pf_text_format(&text, " and %zu more", count - named);
    return pf_move_to_arena(arena, &text);
}

const char *pf_describe_finding(pf_arena *arena, const pf_report *report,
                                const pf_finding *finding) {
    const char *context = pf_describe_context(arena, report, finding), *text = finding->message;
    if (finding->cuts_off_count > 0)
        text = pf_arena_printf(arena, "%s; it %s", text, describe_cut_off(arena, finding));
    return *context ? pf_arena_printf(arena, "%s (%s)", text, context) : text;
}

/* A config, a guess or a kind of skipped file, and the levels that it applies to. */
typedef struct {
    const char *text;
    const char *first; /* the first of them */
    size_t level_count;
} report_note;

typedef struct {
    pf_index texts;
    report_note *items;
    size_t count;
} report_notes;

static void count_note(report_notes *notes, const char *text, const char *level) {
    uint32_t number = 0;
    if (pf_add_if_new(&notes->texts, text, strlen(text), &number))
        PF_APPEND(notes->items, notes->count, (report_note){text, level, 0});
    notes->items[number].level_count++;
}

/* Writes a line for each note, and frees the notes. */
static void write_notes(pf_arena *arena, const char *label, report_notes *notes, size_t levels,
                        const char **lines) {
    for (size_t i = 0; i < notes->count; i++) {
        const report_note *note = &notes->items[i];
        pf_text text = {.allocator = pf_tool_memory};
        pf_text_format(&text, "%s: %s", label, note->text);
        if (note->level_count < levels) {
            pf_text_format(&text, "  (for %s", note->first);
            if (note->level_count > 1)
                pf_text_format(&text, " and %zu more", note->level_count - 1);
            pf_text_add_string(&text, ")");
        }
        lines[i] = pf_move_to_arena(arena, &text);
    }
    pf_index_free(&notes->texts);
    pf_free(&pf_tool_memory, notes->items);
}

static const char *describe_opened(pf_arena *arena, const pf_report *report) {
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_format(&text, "opened: %s", pf_describe_level(arena, report));
    for (size_t i = 0; i < report->opened_count; i++) {
        const pf_opened_wall *wall = &report->opened[i];
        pf_text_format(&text, "%s%lld,%lld", i > 0 ? ", " : " at ",
                       (long long)wall->cell.x + report->origin.x,
                       (long long)wall->cell.y + report->origin.y);
        if (wall->object) pf_text_format(&text, " \"%s\"", wall->object);
    }
    return pf_move_to_arena(arena, &text);
}

pf_names pf_describe_notes(pf_arena *arena, const pf_check_run *run) {
    report_notes configs = {.texts.allocator = pf_tool_memory}, guesses = configs, skips = configs;
    size_t levels = 0;
    for (size_t i = 0; i < run->count; i++) {
        const pf_report *report = run->reports[i];
        if (pf_run_subject(run, i) != PF_ABOUT_LEVEL) continue;
        levels++;
        const char *level = pf_describe_level(arena, report);
        count_note(&configs, report->config ? report->config : PF_NO_CONFIG, level);
        for (size_t k = 0; k < report->guess_count; k++)
            count_note(&guesses, report->guesses[k], level);
    }
    for (size_t i = 0; i < run->inputs.count; i++)
        if (pf_batch_skipped(run->batch, i))
            count_note(&skips, pf_batch_skipped(run->batch, i), run->inputs.files[i].path);
    const size_t count = configs.count + guesses.count + skips.count;
    const char **lines = pf_arena_allocate(arena, count, sizeof *lines);
    write_notes(arena, "config", &configs, levels, lines);
    write_notes(arena, "guessed", &guesses, levels, lines + configs.count);
    write_notes(arena, "skipped", &skips, SIZE_MAX, lines + configs.count + guesses.count);
    return (pf_names){lines, count};
}

const char *pf_describe_totals(pf_arena *arena, const pf_check_run *run) {
    const pf_run_totals totals = pf_run_total(run);
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_format(&text, "%zu level%s checked, %zu failed: %zu error%s, %zu warning%s",
                   totals.levels, pf_plural(totals.levels), totals.failed, totals.errors,
                   pf_plural(totals.errors), totals.warnings, pf_plural(totals.warnings));
    if (totals.from_above > 0 && totals.from_the_side > 0)
        pf_text_format(&text, "; %zu walked from above and %zu from the side", totals.from_above,
                       totals.from_the_side);
    else if (totals.from_above + totals.from_the_side > 0)
        pf_text_format(&text, "; walked from %s", totals.from_above > 0 ? "above" : "the side");
    if (totals.skipped > 0)
        pf_text_format(&text, "; %zu file%s skipped", totals.skipped, pf_plural(totals.skipped));
    if (totals.bad_configs > 0)
        pf_text_add_string(&text, "; levels under a bad config were skipped");
    if (run->options->baseline)
        pf_text_format(&text, "; %zu %s the baseline", run->known,
                       run->options->update_baseline ? "written to" : "known from");
    if (run->fixed > 0)
        pf_text_format(&text, ", and %zu fixed (--update-baseline drops those)", run->fixed);
    return pf_move_to_arena(arena, &text);
}

/* ---- Text ---- */

/* Up to `count` characters of the line after the first `skipped`, escaped. */
static const char *excerpt_of(pf_arena *arena, const char *line, int skipped, int count) {
    const char *first = pf_skip_characters(line, skipped);
    char *piece = pf_arena_string(arena, first, (size_t)(pf_skip_characters(first, count) - first));
    for (char *tab = strchr(piece, '\t'); tab; tab = strchr(tab, '\t')) *tab = ' ';
    return pf_escape_mid_line(arena, piece);
}

static int width_of(const char *text) {
    int width = 0;
    for (const char *next; *text; text = next) {
        next = pf_skip_characters(text, 1);
        width += pf_os_character_width(text, (size_t)(next - text));
    }
    return width;
}

/* The lines around a finding, with a caret under its column. */
static void print_excerpt(const pf_cli_options *options, const pf_source_lines *lines,
                          const pf_finding *finding) {
    if (!pf_points_at_text(finding) || !pf_source_line(lines, finding->line)) return;
    pf_arena arena = {.allocator = pf_tool_memory};
    const int before = finding->column - 1;
    const int skipped = before < EXCERPT_WIDTH - 8 ? 0 : before - EXCERPT_WIDTH / 2;
    const char *ellipsis = skipped > 0 ? "... " : "";
    for (int offset = -CONTEXT_LINES; offset <= CONTEXT_LINES; offset++) {
        const char *line = pf_source_line(lines, finding->line + offset);
        if (!line) continue;
        const bool is_cut = *pf_skip_characters(line, skipped + EXCERPT_WIDTH) != '\0';
        pf_print(options, PF_FAINT, "%7d | %s", finding->line + offset, ellipsis);
        fputs(excerpt_of(&arena, line, skipped, EXCERPT_WIDTH), stdout);
        pf_print(options, PF_FAINT, "%s\n", is_cut ? " ..." : "");
        if (offset != 0 || before < 0) continue;
        const int indent =
            width_of(ellipsis) + width_of(excerpt_of(&arena, line, skipped, before - skipped));
        pf_print(options, PF_FAINT, "%7s | %*s", "", indent, "");
        pf_print(options, PF_GREEN, "^\n");
    }
    pf_arena_free(&arena);
}

static void print_finding(const pf_cli_options *options, const pf_report *report,
                          const pf_finding *finding) {
    pf_arena arena = {.allocator = pf_tool_memory};
    pf_print(options, PF_BOLD, "%s: ", pf_describe_place(&arena, report, finding));
    pf_print(options, finding->severity == PF_SEVERITY_ERROR ? PF_RED : PF_YELLOW,
             "%s: ", pf_severity_name(finding->severity));
    pf_print(options, PF_PLAIN, "%s ", finding->message);
    pf_print(options, PF_FAINT, "[%s]\n", finding->rule);
    const char *context = pf_describe_context(&arena, report, finding);
    if (*context) pf_print(options, PF_PLAIN, "    %s\n", context);
    if (finding->cuts_off_count > 0)
        pf_print(options, PF_PLAIN, "    %s\n", describe_cut_off(&arena, finding));
    pf_arena_free(&arena);
}

void pf_print_findings(const pf_check_run *run, const pf_report *report, bool with_excerpts) {
    if (report->finding_count == 0) return;
    pf_source_lines lines =
        with_excerpts ? pf_source_lines_read(run, report, CONTEXT_LINES) : (pf_source_lines){0};
    for (size_t i = 0; i < report->finding_count; i++) {
        print_finding(run->options, report, &report->findings[i]);
        print_excerpt(run->options, &lines, &report->findings[i]);
    }
    pf_source_lines_free(&lines);
}

void pf_print_heading(const pf_cli_options *options, const pf_report *report) {
    pf_arena arena = {.allocator = pf_tool_memory};
    pf_print(options, PF_BOLD, "%s", pf_describe_level(&arena, report));
    pf_print(options, PF_PLAIN, ": %dx%d\n", report->width, report->height);
    pf_arena_free(&arena);
}

void pf_print_notes(const pf_check_run *run) {
    pf_arena arena = {.allocator = pf_tool_memory};
    for (size_t i = 0; i < run->count; i++)
        if (run->reports[i]->opened_count > 0)
            pf_print(run->options, PF_FAINT, "%s\n", describe_opened(&arena, run->reports[i]));
    const pf_names notes = pf_describe_notes(&arena, run);
    for (size_t i = 0; i < notes.count; i++)
        pf_print(run->options, PF_FAINT, "%s\n", notes.items[i]);
    pf_arena_free(&arena);
}

void pf_print_text_report(const pf_check_run *run) {
    for (size_t i = 0; i < run->count; i++) pf_print_findings(run, run->reports[i], true);
    pf_print_notes(run);
    pf_arena arena = {.allocator = pf_tool_memory};
    const pf_run_totals totals = pf_run_total(run);
    const char *passing_style = totals.warnings > 0 ? PF_YELLOW : PF_GREEN;
    pf_print(run->options, totals.result == PF_RESULT_PASS ? passing_style : PF_RED, "%s\n",
             pf_describe_totals(&arena, run));
    pf_arena_free(&arena);
}

/* ---- JSON ---- */

static void set_place(json_t *object, const char *key, pf_world_place place) {
    if (!place.file) return;
    json_t *json = pf_json_set(object, key, json_object());
    pf_json_set_optional(json, "file", place.file);
    pf_json_set_optional(json, "name", place.name);
    if (place.has_cell) pf_json_set_cell(json, place.cell, place.origin);
}

static json_t *json_of_opened(const pf_report *report) {
    json_t *walls = json_array();
    for (size_t i = 0; i < report->opened_count; i++) {
        json_t *wall = pf_json_append(walls, json_object());
        pf_json_set_cell(wall, report->opened[i].cell, report->origin);
        pf_json_set_optional(wall, "object", report->opened[i].object);
        pf_json_set_optional(wall, "object_id", report->opened[i].object_id);
    }
    return walls;
}

static json_t *json_of_exit(const pf_report *report, const pf_exit_report *exit) {
    json_t *json = json_object();
    pf_json_set_cell(json, exit->cell, report->origin);
    pf_json_set(json, "name", pf_json_of_text(exit->name));
    pf_json_set(json, "reachable", json_boolean(exit->reachable));
    pf_json_set(json, "cost", pf_json_of_cost(exit->reachable ? exit->cost : -1));
    set_place(json, "leads_to", exit->leads_to);
    return json;
}

static json_t *json_of_levels(const pf_finding_value *value) {
    json_t *levels = json_array();
    for (int64_t i = 0; i < value->number; i++)
        pf_json_append(levels, pf_json_of_text(pf_level_of_value(value, i)));
    return levels;
}

static json_t *json_of_finding(const pf_report *report, const pf_finding *finding) {
    pf_finding_value values[PF_MOST_FINDING_VALUES];
    const size_t count = pf_finding_values(finding, report->origin, values);
    json_t *json = json_object();
    for (const pf_finding_value *value = values; value < values + count; value++) {
        if (value->kind == PF_TEXT_VALUE)
            pf_json_set_optional(json, value->name, value->text);
        else if (value->kind == PF_NUMBER_VALUE)
            pf_json_set(json, value->name, json_integer(value->number));
        else if (value->kind == PF_LEVELS_VALUE)
            pf_json_set(json, value->name, json_of_levels(value));
        else
            pf_json_set(json, value->name, pf_json_of_cells(value->cells, report->origin));
    }
    return json;
}

static json_t *json_of_findings(const pf_report *report) {
    json_t *findings = json_array();
    for (size_t i = 0; i < report->finding_count; i++)
        pf_json_append(findings, json_of_finding(report, &report->findings[i]));
    return findings;
}

json_t *pf_json_of_heading(const pf_report *report) {
    return json_pack("{so so si si si so}", "file", pf_json_of_text(report->file), "name",
                     pf_json_of_text(report->name), "width", report->width, "height",
                     report->height, "origin", report->origin.x - report->corner.x, "config",
                     pf_json_of_text(report->config));
}

json_t *pf_json_of_report(const pf_report *report) {
    json_t *json = pf_json_of_heading(report);
    if (report->width > 0)
        pf_json_set_optional(json, "view", report->view == PF_SIDE_VIEW ? "side" : "top");
    json_t *guesses = pf_json_set(json, "guesses", json_array());
    for (size_t i = 0; i < report->guess_count; i++)
        pf_json_append(guesses, pf_json_of_text(report->guesses[i]));
    json_t *exits = pf_json_set(json, "exits", json_array());
    for (size_t i = 0; i < report->exit_count; i++)
        pf_json_append(exits, json_of_exit(report, &report->exits[i]));
    pf_json_set(json, "findings", json_of_findings(report));
    set_place(json, "cut_off_by", report->cut_off_by);
    if (report->opened_count > 0) pf_json_set(json, "opened", json_of_opened(report));
    return json;
}

static json_t *json_of_summary(const pf_check_run *run) {
    const pf_run_totals totals = pf_run_total(run);
    return json_pack("{sI sI sI sI sI sI sI sI sI}", "levels", (json_int_t)totals.levels, "failed",
                     (json_int_t)totals.failed, "errors", (json_int_t)totals.errors, "warnings",
                     (json_int_t)totals.warnings, "skipped", (json_int_t)totals.skipped, "known",
                     (json_int_t)run->known, "fixed", (json_int_t)run->fixed, "from_above",
                     (json_int_t)totals.from_above, "from_the_side",
                     (json_int_t)totals.from_the_side);
}

void pf_print_json_report(const pf_check_run *run) {
    pf_json_stream levels = {0};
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
    json_t *skipped = pf_json_set(rest, "skipped", json_array());
    for (size_t i = 0; i < run->inputs.count; i++)
        if (pf_batch_skipped(run->batch, i))
            pf_json_append(skipped,
                           json_pack("{so ss}", "file", pf_json_of_text(run->inputs.files[i].path),
                                     "kind", pf_batch_skipped(run->batch, i)));
    pf_json_set(rest, "summary", json_of_summary(run));
    pf_json_end_levels(&levels, rest);
}
