#include "cli/print.h"
#include "cli/report/report.h"
#include "cli/report/wording.h"

static void print_finding(const pf_request *request, const pf_report *report,
                          const pf_finding *finding) {
    pf_arena arena = {.allocator = pf_tool_memory};
    pf_print(request, PF_BOLD, "%s: ", pf_word_place(&arena, report, finding));
    pf_print(request, finding->severity == PF_SEVERITY_ERROR ? PF_RED : PF_YELLOW,
             "%s: ", pf_severity_name(finding->severity));
    pf_print(request, PF_PLAIN, "%s ", finding->message);
    pf_print(request, PF_FAINT, "[%s]\n", finding->rule);
    const char *context = pf_word_context(&arena, report, finding);
    if (*context) pf_print(request, PF_PLAIN, "    %s\n", context);
    pf_arena_free(&arena);
}

void pf_print_findings(const pf_run *run, const pf_report *report, bool with_excerpts) {
    if (report->finding_count == 0) return;
    pf_file_lines lines =
        with_excerpts ? pf_file_lines_read(run, report, PF_LINES_OF_CONTEXT) : (pf_file_lines){0};
    for (size_t i = 0; i < report->finding_count; i++) {
        print_finding(run->request, report, &report->findings[i]);
        pf_print_excerpt(run->request, &lines, &report->findings[i]);
    }
    pf_file_lines_free(&lines);
}

void pf_print_heading(const pf_request *request, const pf_report *report) {
    pf_arena arena = {.allocator = pf_tool_memory};
    pf_print(request, PF_BOLD, "%s", pf_word_level(&arena, report));
    pf_print(request, PF_PLAIN, ": %dx%d\n", report->width, report->height);
    pf_arena_free(&arena);
}

void pf_print_notes(const pf_run *run) {
    pf_arena arena = {.allocator = pf_tool_memory};
    const pf_names notes = pf_word_notes(&arena, run);
    for (size_t i = 0; i < notes.count; i++)
        pf_print(run->request, PF_FAINT, "%s\n", notes.items[i]);
    pf_arena_free(&arena);
}

void pf_print_text_report(const pf_run *run) {
    for (size_t i = 0; i < run->count; i++) pf_print_findings(run, run->reports[i], true);
    pf_print_notes(run);
    pf_arena arena = {.allocator = pf_tool_memory};
    const pf_tally tally = pf_run_tally(run);
    const char *passing_style = tally.warnings > 0 ? PF_YELLOW : PF_GREEN;
    pf_print(run->request, tally.verdict == PF_PASSED ? passing_style : PF_RED, "%s\n",
             pf_word_summary(&arena, run));
    pf_arena_free(&arena);
}
