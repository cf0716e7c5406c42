/* Workflow commands, which GitHub Actions shows beside the lines that they name. */
#include <stdio.h>

#include "cli/escape.h"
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

void pf_print_github_report(const pf_run *run) {
    for (size_t i = 0; i < run->count; i++)
        for (size_t k = 0; k < run->reports[i]->finding_count; k++)
            annotate(run->reports[i], &run->reports[i]->findings[k]);
    pf_arena arena = {.allocator = pf_tool_memory};
    const pf_names notes = pf_word_notes(&arena, run);
    for (size_t i = 0; i < notes.count; i++) puts(pf_as_log_line(&arena, notes.items[i]));
    puts(pf_word_summary(&arena, run));
    pf_arena_free(&arena);
}
