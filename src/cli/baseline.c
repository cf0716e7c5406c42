/* A baseline is JSON with one entry to a line, sorted, so that changes make small diffs. Each entry
 * excuses at most one finding. Entries hold no line numbers or messages, since neither lasts.
 *
 * Consequences have entries too, so that a known fault cannot come to cut off more unnoticed. */
#include "cli/run.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/os_tool.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/report.h"
#include "formats/common/loader.h"

#define VERSION_KEY "pathfind-baseline"
enum { VERSION = 1 };

/* ---- The file ---- */

static pf_status check_structure(const json_t *root, pf_place place, pf_error *error) {
    const json_t *version = json_object_get(root, VERSION_KEY);
    const json_t *entries = json_object_get(root, "findings");
    if (!json_is_integer(version) || !json_is_array(entries))
        return pf_fail(error, place, "is not a baseline");
    if (json_integer_value(version) != VERSION)
        return pf_fail(error, place, "is a baseline of version %lld; this tool knows version %d",
                       (long long)json_integer_value(version), VERSION);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *file = NULL, *rule = NULL;
        if (json_unpack(json_array_get(entries, i), "{ss ss}", "file", &file, "rule", &rule) != 0)
            return pf_fail(error, place, "finding %zu lacks its file or its rule", i + 1);
    }
    return PF_OK;
}

static pf_status parse_baseline(pf_source source, json_t **entries, pf_error *error) {
    source = pf_without_byte_order_mark(&source);
    json_error_t syntax;
    json_t *root = json_loadb(source.bytes, source.size, 0, &syntax);
    if (!root)
        return pf_fail(error, (pf_place){source.path, syntax.line, syntax.column},
                       "is not a baseline: %s", syntax.text);
    const pf_status status = check_structure(root, (pf_place){.file = source.path}, error);
    if (status == PF_OK) *entries = json_incref(json_object_get(root, "findings"));
    json_decref(root);
    return status;
}

/* The list of entries, or NULL after printing an error. An empty file has no entries. */
static json_t *read_baseline(const char *path, bool may_be_missing) {
    pf_error error;
    char *bytes = NULL;
    size_t size = 0;
    json_t *entries = NULL;
    pf_status status = pf_os_read(NULL, &pf_tool_memory, path, &bytes, &size, &error);
    if (status == PF_OK && size > 0)
        status = parse_baseline((pf_source){path, bytes, size}, &entries, &error);
    pf_free(&pf_tool_memory, bytes);
    if (status == PF_OK || (status == PF_NOT_FOUND && may_be_missing))
        return entries ? entries : json_array();
    if (status == PF_NOT_FOUND)
        pf_print_error("%s: no such baseline; --update-baseline makes it", path);
    else
        pf_print_failure(&error);
    return NULL;
}

static bool write_baseline(const char *path, const json_t *entries) {
    pf_arena arena = {.allocator = pf_tool_memory};
    pf_text text = {.allocator = pf_tool_memory};
    const size_t count = json_array_size(entries);
    const char **lines = pf_arena_allocate(&arena, count, sizeof *lines);
    for (size_t i = 0; i < count; i++) {
        pf_json_write(&text, json_array_get(entries, i));
        lines[i] = pf_move_to_arena(&arena, &text);
    }
    qsort(lines, count, sizeof *lines, pf_compare_strings);
    pf_text_format(&text, "{\"" VERSION_KEY "\": %d, \"findings\": [\n", VERSION);
    for (size_t i = 0; i < count; i++)
        pf_text_format(&text, "  %s%s\n", lines[i], i + 1 < count ? "," : "");
    pf_text_add_string(&text, "]}\n");
    pf_arena_free(&arena);
    return pf_save_file(path, &text);
}

/* ---- Entries ---- */

static const char *path_beside(pf_arena *arena, const char *file, const char *name) {
    return pf_arena_printf(arena, "%.*s%s", (int)pf_path_folder_size(file), file, name);
}

/* The absolute path of the file's folder, ending in a slash; NULL if it does not exist. */
static const char *real_folder(pf_arena *arena, const char *file) {
    char real[PF_PATH_SIZE];
    if (!pf_os_real_path(path_beside(arena, file, "."), real)) return NULL;
    return pf_arena_printf(arena, "%s%s", real, *pf_path_name(real) ? "/" : "");
}

/* Entries name files from the baseline's folder, so that the working folder does not matter. */
static const char *relative_path(pf_arena *arena, const char *baseline, const char *file) {
    const char *from = real_folder(arena, baseline), *to = real_folder(arena, file);
    if (!from || !to) return file;
    pf_text path = {.allocator = pf_tool_memory};
    pf_path_relative(&path, from, pf_arena_printf(arena, "%s%s", to, pf_path_name(file)));
    return pf_move_to_arena(arena, &path);
}

static json_t *entry_of(const char *path, const pf_report *report, const pf_finding *finding,
                        const pf_source_lines *lines) {
    json_t *entry = json_object();
    pf_json_set_optional(entry, "file", path);
    pf_json_set_optional(entry, "level", pf_level_within_file(report));
    pf_json_set_optional(entry, "rule", finding->rule);
    pf_json_set_optional(entry, "agent", finding->agent);
    pf_json_set_optional(entry, "object", finding->object_id);
    pf_json_set_optional(entry, "question", finding->question);
    pf_json_set_optional(entry, "target", finding->target);
    if (finding->layout)
        pf_json_set(entry, "layout", json_sprintf("%08lx", (unsigned long)finding->layout));
    if (finding->has_cell && !json_object_get(entry, "object"))
        pf_json_set_cell(entry, finding->cell, report->origin);
    const char *line = pf_points_at_text(finding) ? pf_source_line(lines, finding->line) : NULL;
    if (line)
        pf_json_set(entry, "line_crc",
                    json_sprintf("%08lx", crc32(0, (const Bytef *)line, (uInt)strlen(line))));
    return entry;
}

/* ---- Matching findings to entries ---- */

typedef struct {
    const pf_finding *finding;
    json_t *entry; /* what the baseline would hold for it */
    bool known;
} current_finding;

typedef struct {
    pf_check_run *run;
    json_t *entries; /* the baseline's; each becomes null once it has excused a finding */
    json_t *by_key;  /* lists of indexes into `entries` */
    json_t *checked; /* an object whose keys are the files that were checked */
    json_t *found;   /* an entry for each finding of the run */
    json_t *listed;  /* an object whose keys are those of all the entries, without their details */
} baseline_comparison;

/* A finding is in the same place if it is on the same cell, though its line was edited, or on the
 * same line of text, though that has moved. */
typedef struct {
    bool by_line;
    bool ignores_detail; /* for entries that have no question, target or layout */
} match_mode;

/* The strictest first. */
static const match_mode MODES[] = {{false, false}, {true, false}, {false, true}, {true, true}};

static const match_mode BY_CELL_ALONE = {.ignores_detail = true};

/* False if the entry cannot be matched in this mode. */
static bool key_of(const json_t *entry, match_mode mode, pf_text *key) {
    enum { DETAILS = 3 };
    const bool has_line = json_object_get(entry, "line_crc"),
               has_cell = json_object_get(entry, "y");
    if (mode.by_line ? !has_line : has_line && !has_cell) return false;
    const char *row = mode.by_line ? "line_crc" : "y";
    const char *const parts[] = {"question", "target", "layout", "file", "level",
                                 "rule",     "agent",  "object", "x",    row};
    pf_text_clear(key);
    for (size_t i = mode.ignores_detail ? DETAILS : 0; i < PF_COUNT(parts); i++) {
        const json_t *part = json_object_get(entry, parts[i]);
        if (!part) continue;
        pf_text_add_string(key, parts[i]);
        pf_json_write(key, part);
    }
    return true;
}

static void index_entries(baseline_comparison *self) {
    pf_text key = {.allocator = pf_tool_memory};
    for (size_t i = 0; i < json_array_size(self->entries); i++) {
        if (key_of(json_array_get(self->entries, i), BY_CELL_ALONE, &key))
            pf_json_set(self->listed, key.bytes, json_true());
        for (int by_line = 0; by_line <= 1; by_line++) {
            const match_mode mode = {.by_line = by_line};
            if (!key_of(json_array_get(self->entries, i), mode, &key)) continue;
            json_t *list = json_object_get(self->by_key, key.bytes);
            if (!list) list = pf_json_set(self->by_key, key.bytes, json_array());
            pf_json_append(list, json_integer((json_int_t)i));
        }
    }
    pf_text_free(&key);
}

/* Rows often look alike. If the entry's cell still holds the same character, then its row has not
 * moved, and the finding is about something else. */
static bool may_have_moved(const json_t *entry, const current_finding *current,
                           const pf_source_lines *lines) {
    const json_t *old_y = json_object_get(entry, "y"), *y = json_object_get(current->entry, "y");
    if (!old_y || !y) return true;
    const pf_finding *finding = current->finding;
    const double old_line = finding->line + json_number_value(old_y) - json_number_value(y);
    if (old_line < 1 || old_line > (double)lines->count) return true;
    const int before = finding->column - 1;
    const char *there = pf_skip_characters(pf_source_line(lines, (int)old_line), before);
    const char *here = pf_skip_characters(pf_source_line(lines, finding->line), before);
    return strncmp(here, there, (size_t)(pf_skip_characters(here, 1) - here)) != 0;
}

/* Uses up one of the listed entries, if any of them excuses the finding. */
static bool take_entry(json_t *entries, json_t *list, const current_finding *current,
                       match_mode mode, const pf_source_lines *lines) {
    for (size_t i = json_array_size(list); i-- > 0;) {
        const size_t index = (size_t)json_integer_value(json_array_get(list, i));
        const json_t *entry = json_array_get(entries, index);
        const bool is_unused = !json_is_null(entry);
        if (is_unused && mode.by_line && !may_have_moved(entry, current, lines)) continue;
        json_array_remove(list, i);
        json_array_set_new(entries, index, json_null());
        if (is_unused) return true;
    }
    return false;
}

/* Only an entry that says so can excuse not knowing whether the exits can be reached. */
static bool has_optional_detail(const pf_finding *finding) {
    if (!finding->question) return finding->target || finding->layout;
    return strcmp(finding->question, "reach") != 0 && strcmp(finding->question, "world") != 0;
}

static void match_findings(baseline_comparison *self, current_finding *findings, size_t count,
                           const pf_source_lines *lines) {
    pf_text key = {.allocator = pf_tool_memory};
    for (const match_mode *mode = MODES; mode < MODES + PF_COUNT(MODES); mode++) {
        for (current_finding *current = findings; current < findings + count; current++) {
            if (current->known ||
                (mode->ignores_detail && !has_optional_detail(current->finding)) ||
                !key_of(current->entry, *mode, &key))
                continue;
            json_t *list = json_object_get(self->by_key, key.bytes);
            current->known = take_entry(self->entries, list, current, *mode, lines);
        }
    }
    pf_text_free(&key);
}

static bool has_rule(const pf_finding *finding, pf_check_rule rule) {
    return strcmp(finding->rule, pf_check_rule_name(rule)) == 0;
}

static bool is_listed(const baseline_comparison *self, json_t *entry) {
    pf_text key = {.allocator = pf_tool_memory};
    const bool is_found =
        key_of(entry, BY_CELL_ALONE, &key) && json_object_get(self->listed, key.bytes);
    pf_text_free(&key);
    json_decref(entry);
    return is_found;
}

/* The entry of a blocked or stranded arrival stands for every exit that leads there. So does that
 * of a broken link, where the arrival's level is not checked. */
static bool is_known_arrival(const baseline_comparison *self, pf_arena *arena,
                             const current_finding *current) {
    const pf_finding *finding = current->finding;
    const pf_world_place *place = &finding->related;
    if (!place->has_cell ||
        !(has_rule(finding, PF_RULE_SPAWN_BLOCKED) || has_rule(finding, PF_RULE_SPAWN_STRANDED)))
        return false;
    const pf_report level = {
        .file = place->file, .name = place->name, .width = 1, .origin = place->origin};
    const pf_finding arrival = {.rule = finding->rule,
                                .agent = finding->agent,
                                .has_cell = true,
                                .cell = place->cell,
                                .object_id = place->object_id};
    const char *path = relative_path(arena, self->run->options->baseline, place->file);
    if (is_listed(self, entry_of(path, &level, &arrival, NULL))) return true;
    json_t *link = json_deep_copy(current->entry);
    pf_json_set_optional(link, "rule", pf_check_rule_name(PF_RULE_LINK_BROKEN));
    return is_listed(self, link);
}

/* While a level is known to be cut off, and has not changed, nothing in it can stop a player. */
static void excuse_cut_off_level(current_finding *findings, size_t count, const char *agent) {
    for (current_finding *current = findings; current < findings + count; current++) {
        const pf_finding *finding = current->finding;
        if (agent && !pf_same_text(agent, finding->agent)) continue;
        current->known |= !has_rule(finding, PF_RULE_LINK_BROKEN) &&
                          !has_rule(finding, PF_RULE_UNSURE) && !has_rule(finding, PF_RULE_NO_EXIT);
    }
}

/* ---- Applying a baseline ---- */

static void count_findings(pf_report *report, size_t count) {
    for (; count > 0; count--) {
        const pf_severity severity = report->findings[report->finding_count++].severity;
        report->errors += severity == PF_SEVERITY_ERROR;
        report->warnings += severity == PF_SEVERITY_WARNING;
    }
}

/* Its consequences come straight after its findings. */
static pf_report *without_known(pf_check_run *run, const pf_report *whole,
                                const current_finding *findings, size_t count) {
    pf_report *report = pf_arena_duplicate(&run->arena, whole, 1, sizeof *whole);
    pf_finding *kept = pf_arena_allocate(&run->arena, count, sizeof *kept);
    report->findings = kept;
    report->finding_count = report->consequence_count = report->errors = report->warnings = 0;
    for (size_t i = 0; i < count; i++) {
        if (findings[i].known || run->options->update_baseline) continue;
        *kept++ = *findings[i].finding;
        if (i < whole->finding_count)
            count_findings(report, 1);
        else
            report->consequence_count++;
    }
    report->consequences = report->findings + report->finding_count;
    run->known += whole->finding_count - report->finding_count;
    return report;
}

static pf_report *compare_report(baseline_comparison *self, const pf_report *report) {
    pf_arena arena = {.allocator = pf_tool_memory};
    const char *path = relative_path(&arena, self->run->options->baseline, report->file);
    pf_json_set(self->checked, path, json_true());
    pf_source_lines lines = pf_source_lines_read(self->run, report, PF_MAX_SIDE);
    const size_t own = report->finding_count, count = own + report->consequence_count;
    current_finding *findings = pf_arena_allocate(&arena, count, sizeof *findings);
    for (size_t i = 0; i < count; i++) {
        const pf_finding *finding = i < own ? &report->findings[i] : &report->consequences[i - own];
        json_t *entry = pf_json_append(self->found, entry_of(path, report, finding, &lines));
        findings[i] = (current_finding){.finding = finding, .entry = entry};
    }
    match_findings(self, findings, count, &lines);
    for (size_t i = 0; i < own; i++)
        if (!findings[i].known) findings[i].known = is_known_arrival(self, &arena, &findings[i]);
    for (size_t i = 0; i < count; i++)
        if (findings[i].known && has_rule(findings[i].finding, PF_RULE_NO_SPAWN))
            excuse_cut_off_level(findings, count, findings[i].finding->agent);
    pf_report *rest = without_known(self->run, report, findings, count);
    pf_source_lines_free(&lines);
    pf_arena_free(&arena);
    return rest;
}

/* An unreadable file would hide every fault in it, so it is never excused. With no error left, the
 * cause of a new consequence has been excused, so the consequence has to be reported itself. */
static void compare_reports(baseline_comparison *self) {
    pf_check_run *run = self->run;
    pf_report **remaining = pf_arena_allocate(&run->arena, run->count, sizeof(pf_report *));
    for (size_t i = 0; i < run->count; i++)
        if (pf_run_was_read(run, i))
            run->reports[i] = remaining[i] = compare_report(self, run->reports[i]);
    if (pf_run_total(run).errors > 0) return;
    for (size_t i = 0; i < run->count; i++) {
        if (!remaining[i]) continue;
        count_findings(remaining[i], remaining[i]->consequence_count);
        remaining[i]->consequence_count = 0;
    }
}

static bool is_excluded_by(const char *option, const json_t *entry, const char *key) {
    const char *value = json_string_value(json_object_get(entry, key));
    return option && !(value && pf_same_word(option, value));
}

/* Whether an entry that excused nothing is out of date, and not just outside this run. */
static bool is_fixed(const baseline_comparison *self, const json_t *entry) {
    const pf_cli_options *options = self->run->options;
    const char *path = json_string_value(json_object_get(entry, "file"));
    if (json_object_get(self->checked, path))
        return !is_excluded_by(options->level, entry, "level") &&
               !is_excluded_by(options->agent, entry, "agent");
    pf_arena arena = {.allocator = pf_tool_memory};
    const bool exists = pf_os_stamp(path_beside(&arena, options->baseline, path)).changed != 0;
    pf_arena_free(&arena);
    return !exists;
}

bool pf_apply_baseline(pf_check_run *run) {
    const bool updating = run->options->update_baseline;
    json_t *entries = read_baseline(run->options->baseline, updating);
    if (!entries) return false;
    baseline_comparison self = {run,           entries,      json_object(),
                                json_object(), json_array(), json_object()};
    index_entries(&self);
    compare_reports(&self);

    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        if (json_is_null(entry)) continue;
        if (!is_fixed(&self, entry))
            pf_json_append(self.found, json_incref(entry)); /* an update keeps it */
        else if (!updating)
            run->fixed++;
    }
    const bool applied = !updating || write_baseline(run->options->baseline, self.found);
    json_decref(self.found);
    json_decref(self.checked);
    json_decref(self.listed);
    json_decref(self.by_key);
    json_decref(entries);
    return applied;
}
