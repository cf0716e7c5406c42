#include "cli/baseline.h"

#include <string.h>
#include <zlib.h>

#include "base/words.h"
#include "cli/baseline_file.h"
#include "cli/file_lines.h"
#include "cli/report/wording.h"

/* A finding that may be in the baseline. */
typedef struct {
    json_t *entry;
    bool known;
} candidate;

typedef struct {
    pf_run *run;
    json_t *checked;       /* an object whose keys are the names of the files that were checked */
    candidate *candidates; /* in the order of the reports */
    size_t count;
} comparison;

/* An unreadable file would hide every fault in it, so it can never be known. */
static bool can_be_known(const pf_run *run, size_t index) {
    const pf_subject subject = pf_run_subject(run, index);
    return subject == PF_ABOUT_LEVEL || subject == PF_ABOUT_CONFIG;
}

/* ---- Entries ---- */

/* An entry holds no line number and no message, since neither lasts. */
static json_t *entry_of(const char *name, const pf_report *report, const pf_finding *finding,
                        const pf_file_lines *lines) {
    json_t *entry = json_object();
    pf_json_set_if_any(entry, "file", name);
    pf_json_set_if_any(entry, "level", pf_level_within_file(report));
    pf_json_set_if_any(entry, "rule", finding->rule);
    pf_json_set_if_any(entry, "agent", finding->agent);
    pf_json_set_if_any(entry, "object", finding->object_id);
    if (finding->has_cell && !json_object_get(entry, "object")) {
        pf_json_set(entry, "x", json_integer((json_int_t)finding->cell.x + report->origin.x));
        pf_json_set(entry, "y", json_integer((json_int_t)finding->cell.y + report->origin.y));
    }
    const char *line = pf_points_at_text(finding) ? pf_file_line(lines, finding->line) : NULL;
    if (line)
        pf_json_set(entry, "line_crc",
                    json_sprintf("%08lx", crc32(0, (const Bytef *)line, (uInt)strlen(line))));
    return entry;
}

static void add_report(comparison *self, const pf_report *report) {
    pf_arena arena = {.allocator = pf_tool_memory};
    const char *baseline = self->run->request->baseline;
    const char *name = pf_baseline_name(&arena, baseline, report->file);
    pf_json_set(self->checked, name, json_true());
    pf_file_lines lines = pf_file_lines_read(self->run, report);
    for (size_t i = 0; i < report->finding_count; i++) {
        const candidate found = {.entry = entry_of(name, report, &report->findings[i], &lines)};
        PF_APPEND(self->candidates, self->count, found);
    }
    pf_file_lines_free(&lines);
    pf_arena_free(&arena);
}

static bool is_excluded_by(const char *option, const json_t *entry, const char *key) {
    const char *value = json_string_value(json_object_get(entry, key));
    return option && !(value && pf_same_word(option, value));
}

/* Whether the run would have made the entry's finding, if it still held. */
static bool is_covered(const comparison *self, const json_t *entry) {
    const pf_request *request = self->run->request;
    const char *name = json_string_value(json_object_get(entry, "file"));
    if (json_object_get(self->checked, name))
        return !is_excluded_by(request->level, entry, "level") &&
               !is_excluded_by(request->agent, entry, "agent");
    pf_arena arena = {.allocator = pf_tool_memory};
    const bool exists = pf_baseline_name_exists(&arena, request->baseline, name);
    pf_arena_free(&arena);
    return !exists;
}

/* ---- Matching ---- */

/* A finding is the same if it is on the same cell, though its line was edited, or on the same line
 * of text, though that has moved. */
typedef enum { BY_CELL, BY_LINE } likeness;

/* False if the entry cannot be matched in this way. */
static bool key_of(const json_t *entry, likeness way, pf_text *key) {
    const bool has_line = json_object_get(entry, "line_crc"),
               has_cell = json_object_get(entry, "y");
    if (way == BY_LINE ? !has_line : has_line && !has_cell) return false;
    const char *const parts[] = {
        "file", "level", "rule", "agent", "object", "x", way == BY_CELL ? "y" : "line_crc"};
    pf_text_clear(key);
    for (size_t i = 0; i < PF_COUNT(parts); i++) {
        const json_t *part = json_object_get(entry, parts[i]);
        if (part) pf_json_write(key, part);
        pf_text_add_string(key, ",");
    }
    return true;
}

/* Pairs findings with entries, one for one, and replaces the paired entries with null. */
static void match(comparison *self, json_t *entries, likeness way) {
    pf_text key = {.allocator = pf_tool_memory};
    json_t *waiting = json_object(); /* lists of indexes into `entries`, by key */
    for (size_t i = 0; i < json_array_size(entries); i++) {
        if (!key_of(json_array_get(entries, i), way, &key)) continue;
        json_t *alike = json_object_get(waiting, key.bytes);
        if (!alike) alike = pf_json_set(waiting, key.bytes, json_array());
        pf_json_append(alike, json_integer((json_int_t)i));
    }
    for (size_t i = 0; i < self->count; i++) {
        candidate *found = &self->candidates[i];
        if (found->known || !key_of(found->entry, way, &key)) continue;
        json_t *alike = json_object_get(waiting, key.bytes);
        if (json_array_size(alike) == 0) continue;
        const size_t last = json_array_size(alike) - 1;
        const size_t paired = (size_t)json_integer_value(json_array_get(alike, last));
        json_array_set_new(entries, paired, json_null());
        json_array_remove(alike, last);
        found->known = true;
    }
    json_decref(waiting);
    pf_text_free(&key);
}

static void count_fixed(const comparison *self, const json_t *entries) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        self->run->fixed += !json_is_null(entry) && is_covered(self, entry);
    }
}

/* Entries for what this run did not look at stay. */
static bool update(comparison *self, const json_t *old_entries) {
    json_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(old_entries); i++) {
        json_t *entry = json_array_get(old_entries, i);
        if (!json_is_null(entry) && !is_covered(self, entry))
            pf_json_append(entries, json_incref(entry));
    }
    for (size_t i = 0; i < self->count; i++) {
        pf_json_append(entries, json_incref(self->candidates[i].entry));
        self->candidates[i].known = true;
    }
    const bool written = pf_baseline_write(self->run->request->baseline, entries);
    json_decref(entries);
    return written;
}

/* ---- Reports ---- */

static const pf_report *without_known(pf_run *run, const pf_report *whole,
                                      const candidate *candidates) {
    pf_report *report = pf_arena_duplicate(&run->arena, whole, 1, sizeof *whole);
    pf_finding *findings = pf_arena_allocate(&run->arena, whole->finding_count, sizeof *findings);
    report->findings = findings;
    report->finding_count = report->errors = report->warnings = 0;
    for (size_t i = 0; i < whole->finding_count; i++) {
        if (candidates[i].known) continue;
        findings[report->finding_count++] = whole->findings[i];
        report->errors += whole->findings[i].severity == PF_SEVERITY_ERROR;
        report->warnings += whole->findings[i].severity == PF_SEVERITY_WARNING;
    }
    run->known += whole->finding_count - report->finding_count;
    return report;
}

static void drop_known(const comparison *self) {
    pf_run *run = self->run;
    for (size_t i = 0, first = 0; first < self->count; i++) {
        const size_t count = run->reports[i]->finding_count;
        if (!can_be_known(run, i) || count == 0) continue;
        run->reports[i] = without_known(run, run->reports[i], &self->candidates[first]);
        first += count;
    }
}

bool pf_apply_baseline(pf_run *run) {
    json_t *entries = pf_baseline_read(run->request->baseline, run->request->update_baseline);
    if (!entries) return false;
    comparison self = {.run = run, .checked = json_object()};
    for (size_t i = 0; i < run->count; i++)
        if (can_be_known(run, i)) add_report(&self, run->reports[i]);
    match(&self, entries, BY_CELL);
    match(&self, entries, BY_LINE);
    bool applied = true;
    if (run->request->update_baseline)
        applied = update(&self, entries);
    else
        count_fixed(&self, entries);
    drop_known(&self);
    for (size_t i = 0; i < self.count; i++) json_decref(self.candidates[i].entry);
    pf_free(&pf_tool_memory, self.candidates);
    json_decref(self.checked);
    json_decref(entries);
    return applied;
}
