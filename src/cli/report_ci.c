/* Reports for CI systems: GitHub's annotations and step summary, and JUnit's XML. */
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "cli/output.h"
#include "cli/report.h"

/* ---- GitHub Actions ---- */

/* A workflow command, which GitHub shows beside the line that it names. */
static void annotate(const pf_report *report, const pf_finding *finding) {
    static const char *const CODES[] = {"%25", "%3A", "%2C"};
    pf_arena arena = {.allocator = pf_tool_memory};
    printf("::%s file=%s", pf_severity_name(finding->severity),
           pf_escape_with(&arena, report->file, "%:,", CODES));
    if (finding->line > 0) printf(",line=%d", finding->line);
    if (finding->column > 0) printf(",col=%d", finding->column);
    printf(",title=%s::%s\n", finding->rule,
           pf_escape_with(&arena, pf_describe_finding(&arena, report, finding), "%", CODES));
    pf_arena_free(&arena);
}

/* GitHub discards a step summary that is over 1 MiB. The margin is for our last lines, and for what
 * the step adds after us. */
enum { STEP_SUMMARY_ROOM = (1024 - 64) * 1024 };

/* False if the row would take the page past `room` bytes. */
static bool add_summary_row(pf_text *page, size_t room, const pf_report *report,
                            const pf_finding *finding) {
    pf_arena arena = {.allocator = pf_tool_memory};
    const char *place = pf_escape_markup(&arena, pf_describe_place(&arena, report, finding));
    const char *message = pf_escape_markup(&arena, pf_describe_finding(&arena, report, finding));
    const char *row = pf_arena_printf(
        &arena, "<tr><td>%s</td><td>%s</td><td><code>%s</code></td><td><code>%s</code></td></tr>\n",
        pf_severity_name(finding->severity), finding->rule, place, message);
    const bool fits = page->size + strlen(row) <= room;
    if (fits) pf_text_add_string(page, row);
    pf_arena_free(&arena);
    return fits;
}

/* Errors come first. Returns how many findings there was room for. */
static size_t add_summary_rows(pf_text *page, size_t room, const pf_check_run *run) {
    size_t added = 0;
    for (pf_severity severity = PF_SEVERITY_ERROR; severity > PF_SEVERITY_OFF; severity--) {
        for (size_t i = 0; i < run->count; i++) {
            const pf_report *report = run->reports[i];
            for (size_t k = 0; k < report->finding_count; k++) {
                if (report->findings[k].severity != severity) continue;
                if (!add_summary_row(page, room, report, &report->findings[k])) return added;
                added++;
            }
        }
    }
    return added;
}

/* GitHub shows only ten annotations of each severity, so the step summary lists every finding.
 * The table is HTML, inside which Markdown has no meaning, and <code> keeps GitHub from making
 * links, mentions or emoji out of names. */
static void append_step_summary(const pf_check_run *run, const char *path, const char *summary) {
    const size_t room = STEP_SUMMARY_ROOM - PF_MIN(pf_os_stamp(path).size, STEP_SUMMARY_ROOM);
    const pf_run_totals totals = pf_run_total(run);
    pf_text page = {.allocator = pf_tool_memory};
    pf_text_format(&page, "\n### pathfind check\n\n%s\n\n", summary);
    if (totals.errors + totals.warnings > 0) {
        pf_text_add_string(
            &page,
            "<table>\n<tr><th>Severity</th><th>Rule</th><th>Where</th><th>Finding</th></tr>\n");
        const size_t left_out =
            totals.errors + totals.warnings - add_summary_rows(&page, room, run);
        pf_text_add_string(&page, "</table>\n\n");
        if (left_out > 0) pf_text_format(&page, "The log has %zu more.\n\n", left_out);
    }
    FILE *file = fopen(path, "ab");
    const bool written = file && fputs(page.bytes, file) >= 0;
    if (!file || fclose(file) != 0 || !written)
        pf_print_error("%s: the step summary cannot be written", path);
    pf_text_free(&page);
}

void pf_print_github_report(const pf_check_run *run) {
    for (size_t i = 0; i < run->count; i++)
        for (size_t k = 0; k < run->reports[i]->finding_count; k++)
            annotate(run->reports[i], &run->reports[i]->findings[k]);
    pf_arena arena = {.allocator = pf_tool_memory};
    const pf_names notes = pf_describe_notes(&arena, run);
    for (size_t i = 0; i < notes.count; i++) puts(pf_escape(&arena, notes.items[i]));
    const char *summary = pf_describe_totals(&arena, run), *path = getenv("GITHUB_STEP_SUMMARY");
    puts(summary);
    if (path && *path) append_step_summary(run, path, summary);
    pf_arena_free(&arena);
}

/* ---- JUnit, with a test case for each level. It must fit the schema of Jenkins's xUnit. ---- */

static void print_junit_findings(pf_arena *arena, const pf_report *report) {
    for (size_t i = 0; i < report->finding_count; i++) {
        const pf_finding *finding = &report->findings[i];
        printf("%s: %s: %s [%s]\n",
               pf_escape_markup(arena, pf_describe_place(arena, report, finding)),
               pf_severity_name(finding->severity),
               pf_escape_markup(arena, pf_describe_finding(arena, report, finding)), finding->rule);
    }
}

static const pf_finding *most_severe(const pf_report *report) {
    const pf_finding *worst = report->findings;
    for (size_t i = 1; i < report->finding_count; i++)
        if (report->findings[i].severity > worst->severity) worst = &report->findings[i];
    return worst;
}

static void print_outcome(pf_arena *arena, const pf_report *report, pf_cli_result result) {
    static const char *const TAGS[] = {
        [PF_RESULT_PASS] = "system-out", [PF_RESULT_FAIL] = "failure", [PF_RESULT_ERROR] = "error"};
    const pf_finding *worst = most_severe(report);
    printf("      <%s", TAGS[result]);
    if (result != PF_RESULT_PASS)
        printf(" type=\"%s\" message=\"%s\"", worst->rule, pf_escape_markup(arena, worst->message));
    printf(">");
    print_junit_findings(arena, report);
    printf("</%s>\n", TAGS[result]);
}

static void print_test_case(const pf_report *report, pf_cli_result result) {
    pf_arena arena = {.allocator = pf_tool_memory};
    printf("    <testcase classname=\"pathfind\" name=\"%s\"",
           pf_escape_markup(&arena, pf_describe_level(&arena, report)));
    puts(report->finding_count > 0 ? ">" : "/>");
    if (report->finding_count > 0) {
        print_outcome(&arena, report, result);
        puts("    </testcase>");
    }
    pf_arena_free(&arena);
}

void pf_print_junit_report(const pf_check_run *run) {
    size_t counts[PF_RESULT_ERROR + 1] = {0};
    for (size_t i = 0; i < run->count; i++) counts[pf_run_result(run, i)]++;
    pf_arena arena = {.allocator = pf_tool_memory};
    const char *totals =
        pf_arena_printf(&arena, "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", run->count,
                        counts[PF_RESULT_FAIL], counts[PF_RESULT_ERROR]);
    puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    printf("<testsuites %s>\n  <testsuite name=\"pathfind\" %s>\n", totals, totals);
    for (size_t i = 0; i < run->count; i++) print_test_case(run->reports[i], pf_run_result(run, i));
    const pf_names notes = pf_describe_notes(&arena, run);
    printf("    <system-out>");
    for (size_t i = 0; i < notes.count; i++) puts(pf_escape_markup(&arena, notes.items[i]));
    puts(pf_describe_totals(&arena, run));
    puts("</system-out>\n  </testsuite>\n</testsuites>");
    pf_arena_free(&arena);
}
