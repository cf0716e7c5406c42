#include "cli/lines.h"

#include <string.h>

#include "formats/bytes.h"
#include "support/os.h"

enum { LARGEST_QUOTED_FILE = 32 << 20 };

bool pf_points_at_text(const pf_finding *finding) {
    return finding->line > 0 && !finding->layer && !finding->object_id;
}

static void split(pf_lines *lines, pf_source source, int last_wanted) {
    source = pf_without_byte_order_mark(&source);
    char *next = pf_arena_string(&lines->arena, source.bytes, source.size);
    if (strlen(next) < source.size || pf_os_utf8_prefix(next, source.size) < source.size) return;
    while (*next && lines->count < (size_t)last_wanted) {
        PF_APPEND(lines->items, lines->count, next);
        char *end = next + strcspn(next, "\r\n");
        next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
    }
}

pf_lines pf_lines_read(const pf_run *run, const pf_report *report) {
    pf_lines lines = {.arena.allocator = pf_tool_memory};
    int last_wanted = 0;
    for (size_t i = 0; i < report->finding_count; i++)
        if (pf_points_at_text(&report->findings[i]))
            last_wanted = PF_MAX(last_wanted, report->findings[i].line + PF_LINES_OF_CONTEXT);
    if (last_wanted == 0) return lines;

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

void pf_lines_free(pf_lines *lines) {
    pf_free(&pf_tool_memory, lines->items);
    pf_arena_free(&lines->arena);
}

const char *pf_line(const pf_lines *lines, int number) {
    return number >= 1 && (size_t)number <= lines->count ? lines->items[number - 1] : NULL;
}
