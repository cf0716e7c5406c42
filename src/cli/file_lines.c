#include "cli/file_lines.h"

#include <string.h>

#include "base/os.h"
#include "formats/common/loader.h"
#include "formats/text/text.h"

enum { LARGEST_QUOTED_FILE = 32 << 20 };

bool pf_points_at_text(const pf_finding *finding) {
    return finding->line > 0 && !finding->layer && !finding->object_id;
}

static void split(pf_file_lines *lines, pf_source source, int last_wanted) {
    source = pf_without_byte_order_mark(&source);
    if (pf_text_prefix(source.bytes, source.size) < source.size) return;
    pf_lines rest = pf_lines_of(&source);
    for (pf_line line; rest.number < last_wanted && pf_next_line(&rest, &line);)
        PF_APPEND(lines->items, lines->count, pf_arena_string(&lines->arena, line.text, line.size));
}

pf_file_lines pf_file_lines_read(const pf_run *run, const pf_report *report, int lines_after) {
    pf_file_lines lines = {.arena.allocator = pf_tool_memory};
    int last_wanted = 0;
    for (size_t i = 0; i < report->finding_count; i++)
        if (pf_points_at_text(&report->findings[i]))
            last_wanted = PF_MAX(last_wanted, report->findings[i].line);
    if (last_wanted == 0) return lines;
    last_wanted += lines_after;

    pf_source source = {report->file, run->inputs.piped.bytes, run->inputs.piped.size};
    char *bytes = NULL;
    if (strcmp(report->file, PF_STANDARD_INPUT) != 0) {
        if (pf_os_stamp(report->file).size <= LARGEST_QUOTED_FILE)
            pf_os_read(NULL, &pf_tool_memory, report->file, &bytes, &source.size, NULL);
        source.bytes = bytes;
    }
    if (source.bytes && source.size <= LARGEST_QUOTED_FILE) split(&lines, source, last_wanted);
    pf_free(&pf_tool_memory, bytes);
    return lines;
}

void pf_file_lines_free(pf_file_lines *lines) {
    pf_free(&pf_tool_memory, lines->items);
    pf_arena_free(&lines->arena);
}

const char *pf_file_line(const pf_file_lines *lines, int number) {
    return number >= 1 && (size_t)number <= lines->count ? lines->items[number - 1] : NULL;
}
