/* Workflow commands, which GitHub Actions shows beside the lines that they name. */
#include <stdio.h>
#include <stdlib.h>

#include "base/os.h"
#include "cli/escape.h"
#include "cli/print.h"
#include "cli/report/report.h"
#include "cli/report/wording.h"

static void annotate(const pf_report *report, const pf_finding *finding) {
    pf_arena arena = {.allocator = pf_tool_memory};
    printf("::%s file=%s", pf_severity_name(finding->severity),
           pf_as_annotation_property(&arena, report->file));
    if (finding->line > 0) printf(",line=%d", finding->line);
    if (finding->column > 0) printf(",col=%d", finding->column);
    printf(",title=%s::%s\n", finding->rule,
           pf_as_annotation(&arena, pf_word_message(&arena, report, finding)));
    pf_arena_free(&arena);
}

/* GitHub drops a step summary of over 1 MiB whole. The margin is for our last lines, and for what
 * the step adds after us. */
enum { STEP_SUMMARY_ROOM = (1024 - 64) * 1024 };

/* Returns how many findings of this severity did not fit. */
static size_t add_summary_rows(pf_text *page, size_t room, const pf_run *run,
                               pf_severity severity) {
    size_t left_out = 0;
    for (size_t i = 0; i < run->count; i++) {
        const pf_report *report = run->reports[i];
        for (size_t k = 0; k < report->finding_count; k++) {
            const pf_finding *finding = &report->findings[k];
            if (finding->severity != severity) continue;
            pf_arena arena = {.allocator = pf_tool_memory};
            const char *row =
                page->size >= room
                    ? NULL
                    : pf_phrase(&arena,
                                "<tr><td>%s</td><td>%s</td><td><code>%s</code></td><td><code>%s</"
                                "code></td></tr>\n",
                                pf_severity_name(severity), finding->rule,
                                pf_as_markup(&arena, pf_word_place(&arena, report, finding)),
                                pf_as_markup(&arena, pf_word_message(&arena, report, finding)));
            if (row && page->size + strlen(row) <= room)
                pf_text_add_string(page, row);
            else
                left_out++;
            pf_arena_free(&arena);
        }
    }
    return left_out;
}

/* GitHub shows only ten annotations of each severity, so the step summary lists every finding.
 * The table is HTML, inside which Markdown has no meaning, and <code> keeps GitHub from making
 * links, mentions or emoji out of names. */
static void append_step_summary(const pf_run *run, const char *path, const char *summary) {
    const size_t room = STEP_SUMMARY_ROOM - PF_MIN(pf_os_stamp(path).size, STEP_SUMMARY_ROOM);
    const pf_tally tally = pf_run_tally(run);
    pf_text page = {.allocator = pf_tool_memory};
    pf_text_format(&page, "\n### pathfind check\n\n%s\n\n", summary);
    if (tally.errors + tally.warnings > 0) {
        pf_text_add_string(
            &page,
            "<table>\n<tr><th>Severity</th><th>Rule</th><th>Where</th><th>Finding</th></tr>\n");
        size_t left_out = add_summary_rows(&page, room, run, PF_SEVERITY_ERROR);
        left_out += add_summary_rows(&page, room, run, PF_SEVERITY_WARNING);
        pf_text_add_string(&page, "</table>\n\n");
        if (left_out > 0) pf_text_format(&page, "The log has %zu more.\n\n", left_out);
    }
    FILE *file = fopen(path, "ab");
    const bool written = file && fputs(page.bytes, file) >= 0;
    if (!file || fclose(file) != 0 || !written)
        pf_complain("%s: the step summary cannot be written", path);
    pf_text_free(&page);
}

void pf_print_github_report(const pf_run *run) {
    for (size_t i = 0; i < run->count; i++)
        for (size_t k = 0; k < run->reports[i]->finding_count; k++)
            annotate(run->reports[i], &run->reports[i]->findings[k]);
    pf_arena arena = {.allocator = pf_tool_memory};
    const pf_names notes = pf_word_notes(&arena, run);
    for (size_t i = 0; i < notes.count; i++) puts(pf_as_visible(&arena, notes.items[i]));
    const char *summary = pf_word_summary(&arena, run), *path = getenv("GITHUB_STEP_SUMMARY");
    puts(summary);
    if (path && *path) append_step_summary(run, path, summary);
    pf_arena_free(&arena);
}
