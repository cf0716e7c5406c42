#include "cli/baseline.h"

#include <string.h>
#include <zlib.h>

#include "base/text.h"
#include "cli/baseline_file.h"
#include "cli/escape.h"
#include "cli/file_lines.h"
#include "cli/report/wording.h"

/* A finding that may be in the baseline. */
typedef struct {
    json_t *entry;
    bool known;
    const pf_finding *finding;
} candidate;

typedef struct {
    pf_run *run;
    json_t *checked;       /* an object whose keys are the names of the files that were checked */
    candidate *candidates; /* in the order of the reports */
    size_t count;
    json_t *entries;   /* the baseline's; each becomes null once it has excused a finding */
    json_t *unmatched; /* lists of indexes into `entries`, by key */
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
    pf_json_set_if_any(entry, "question", finding->question);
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

/* A finding is in the same place if it is on the same cell, though its line was edited, or on the
 * same line of text, though that has moved. Exact matches are made first. */
typedef struct {
    bool by_line;
    bool ignores_detail; /* for entries written before findings had a question */
} match_mode;

static const match_mode MODES[] = {{false, false}, {true, false}, {false, true}, {true, true}};

/* False if the entry cannot be matched in this mode. */
static bool key_of(const json_t *entry, match_mode mode, pf_text *key) {
    const bool has_line = json_object_get(entry, "line_crc"),
               has_cell = json_object_get(entry, "y");
    if (mode.by_line ? !has_line : has_line && !has_cell) return false;
    const char *const parts[] = {
        "file",    "level", "rule", "agent", "object", "x", mode.by_line ? "line_crc" : "y",
        "question"};
    pf_text_clear(key);
    for (size_t i = 0; i < PF_COUNT(parts) - mode.ignores_detail; i++) {
        const json_t *part = json_object_get(entry, parts[i]);
        if (!part) continue;
        pf_text_add_string(key, parts[i]);
        pf_json_write(key, part);
    }
    return true;
}

static void index_entries(comparison *self) {
    pf_text key = {.allocator = pf_tool_memory};
    for (size_t i = 0; i < json_array_size(self->entries); i++) {
        for (int by_line = 0; by_line <= 1; by_line++) {
            if (!key_of(json_array_get(self->entries, i), MODES[by_line], &key)) continue;
            json_t *list = json_object_get(self->unmatched, key.bytes);
            if (!list) list = pf_json_set(self->unmatched, key.bytes, json_array());
            pf_json_append(list, json_integer((json_int_t)i));
        }
    }
    pf_text_free(&key);
}

/* Rows often look alike. If the entry's cell still holds the same character, then its row has not
 * moved, and the finding is about something else. */
static bool may_have_moved(const json_t *entry, const candidate *found,
                           const pf_file_lines *lines) {
    const json_t *old_y = json_object_get(entry, "y"), *y = json_object_get(found->entry, "y");
    if (!old_y || !y) return true;
    const double line = found->finding->line + json_number_value(old_y) - json_number_value(y);
    if (line < 1 || line > (double)lines->count) return true;
    const int before = found->finding->column - 1;
    const char *there = pf_skip_characters(pf_file_line(lines, (int)line), before);
    const char *here = pf_skip_characters(pf_file_line(lines, found->finding->line), before);
    return strncmp(here, there, (size_t)(pf_skip_characters(here, 1) - here)) != 0;
}

/* Uses up an entry with this key that excuses the finding, if there is one. */
static bool take_entry(comparison *self, const char *key, const candidate *found,
                       const pf_file_lines *moved_within) {
    json_t *list = json_object_get(self->unmatched, key);
    for (size_t i = json_array_size(list); i-- > 0;) {
        const size_t index = (size_t)json_integer_value(json_array_get(list, i));
        const json_t *entry = json_array_get(self->entries, index);
        const bool is_unused = !json_is_null(entry);
        if (is_unused && moved_within && !may_have_moved(entry, found, moved_within)) continue;
        json_array_remove(list, i);
        json_array_set_new(self->entries, index, json_null());
        if (is_unused) return true;
    }
    return false;
}

static void match(comparison *self, size_t first, match_mode mode, const pf_file_lines *lines) {
    pf_text key = {.allocator = pf_tool_memory};
    for (size_t i = first; i < self->count; i++) {
        candidate *found = &self->candidates[i];
        /* Only an entry that says so may excuse not knowing whether the exits can be reached. */
        if (found->known ||
            (mode.ignores_detail && pf_same_text(found->finding->question, "reach")))
            continue;
        found->known = key_of(found->entry, mode, &key) &&
                       take_entry(self, key.bytes, found, mode.by_line ? lines : NULL);
    }
    pf_text_free(&key);
}

static void add_report(comparison *self, const pf_report *report) {
    pf_arena arena = {.allocator = pf_tool_memory};
    const char *name = pf_baseline_name(&arena, self->run->request->baseline, report->file);
    pf_json_set(self->checked, name, json_true());
    pf_file_lines lines = pf_file_lines_read(self->run, report, PF_MAX_SIDE);
    const size_t first = self->count;
    for (size_t i = 0; i < report->finding_count; i++) {
        const pf_finding *finding = &report->findings[i];
        PF_APPEND(
            self->candidates, self->count,
            (candidate){.entry = entry_of(name, report, finding, &lines), .finding = finding});
    }
    for (size_t i = 0; i < PF_COUNT(MODES); i++) match(self, first, MODES[i], &lines);
    pf_file_lines_free(&lines);
    pf_arena_free(&arena);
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
    comparison self = {
        .run = run, .checked = json_object(), .entries = entries, .unmatched = json_object()};
    index_entries(&self);
    for (size_t i = 0; i < run->count; i++)
        if (can_be_known(run, i)) add_report(&self, run->reports[i]);
    json_decref(self.unmatched);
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
