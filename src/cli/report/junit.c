/* JUnit's XML, with a test case for each level. */
#include <stdio.h>

#include "cli/escape.h"
#include "cli/report/report.h"
#include "cli/report/wording.h"

static void print_lines(pf_arena *arena, const pf_report *report) {
    for (size_t i = 0; i < report->finding_count; i++) {
        const pf_finding *finding = &report->findings[i];
        printf("%s: %s: %s [%s]\n", pf_as_markup(arena, pf_word_place(arena, report, finding)),
               pf_severity_name(finding->severity),
               pf_as_markup(arena, pf_word_message(arena, report, finding)), finding->rule);
    }
}

static const pf_finding *first_gravest(const pf_report *report) {
    const pf_finding *gravest = report->findings;
    for (size_t i = 1; i < report->finding_count; i++)
        if (report->findings[i].severity > gravest->severity) gravest = &report->findings[i];
    return gravest;
}

static void print_outcome(pf_arena *arena, const pf_report *report, pf_verdict verdict) {
    static const char *const TAGS[] = {
        [PF_PASSED] = "system-out", [PF_FAILED] = "failure", [PF_TROUBLE] = "error"};
    const pf_finding *gravest = first_gravest(report);
    printf("      <%s", TAGS[verdict]);
    if (verdict != PF_PASSED)
        printf(" type=\"%s\" message=\"%s\"", gravest->rule, pf_as_markup(arena, gravest->message));
    printf(">");
    print_lines(arena, report);
    printf("</%s>\n", TAGS[verdict]);
}

static void print_case(const pf_report *report, pf_verdict verdict) {
    pf_arena arena = {.allocator = pf_tool_memory};
    printf("    <testcase classname=\"pathfind\" name=\"%s\"",
           pf_as_markup(&arena, pf_word_level(&arena, report)));
    puts(report->finding_count > 0 ? ">" : "/>");
    if (report->finding_count > 0) {
        print_outcome(&arena, report, verdict);
        puts("    </testcase>");
    }
    pf_arena_free(&arena);
}

void pf_print_junit_report(const pf_run *run) {
    size_t counts[PF_TROUBLE + 1] = {0};
    for (size_t i = 0; i < run->count; i++) counts[pf_run_verdict(run, i)]++;
    pf_arena arena = {.allocator = pf_tool_memory};
    const char *totals = pf_phrase(&arena, "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
                                   run->count, counts[PF_FAILED], counts[PF_TROUBLE]);
    puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    printf("<testsuites %s>\n  <testsuite name=\"pathfind\" %s>\n", totals, totals);
    for (size_t i = 0; i < run->count; i++) print_case(run->reports[i], pf_run_verdict(run, i));
    const pf_names notes = pf_word_notes(&arena, run);
    printf("    <system-out>");
    for (size_t i = 0; i < notes.count; i++) puts(pf_as_markup(&arena, notes.items[i]));
    puts(pf_word_summary(&arena, run));
    puts("</system-out>\n  </testsuite>\n</testsuites>");
    pf_arena_free(&arena);
}
