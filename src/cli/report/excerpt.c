#include <string.h>

#include "base/os_tool.h"
#include "cli/escape.h"
#include "cli/print.h"
#include "cli/report/report.h"

enum { SHOWN_CHARACTERS = 72 };

/* Up to `count` characters of the line after the first `skipped`, fit to be shown. */
static const char *cut(pf_arena *arena, const char *line, int skipped, int count) {
    const char *first = pf_skip_characters(line, skipped);
    char *piece = pf_arena_string(arena, first, (size_t)(pf_skip_characters(first, count) - first));
    for (char *tab = strchr(piece, '\t'); tab; tab = strchr(tab, '\t')) *tab = ' ';
    return pf_as_visible_within_line(arena, piece);
}

static int width_of(const char *text) {
    int width = 0;
    for (; *text; text += pf_character_size(text))
        width += pf_os_character_width(text, pf_character_size(text));
    return width;
}

void pf_print_excerpt(const pf_request *request, const pf_file_lines *lines,
                      const pf_finding *finding) {
    if (!pf_points_at_text(finding) || !pf_file_line(lines, finding->line)) return;
    pf_arena arena = {.allocator = pf_tool_memory};
    const int before = finding->column - 1;
    const int skipped = before < SHOWN_CHARACTERS - 8 ? 0 : before - SHOWN_CHARACTERS / 2;
    const char *lead = skipped > 0 ? "... " : "";
    for (int offset = -PF_LINES_OF_CONTEXT; offset <= PF_LINES_OF_CONTEXT; offset++) {
        const char *line = pf_file_line(lines, finding->line + offset);
        if (!line) continue;
        const bool goes_on = *pf_skip_characters(line, skipped + SHOWN_CHARACTERS) != '\0';
        pf_print(request, PF_FAINT, "%7d | %s", finding->line + offset, lead);
        fputs(cut(&arena, line, skipped, SHOWN_CHARACTERS), stdout);
        pf_print(request, PF_FAINT, "%s\n", goes_on ? " ..." : "");
        if (offset != 0 || before < 0) continue;
        const int indent = width_of(lead) + width_of(cut(&arena, line, skipped, before - skipped));
        pf_print(request, PF_FAINT, "%7s | %*s", "", indent, "");
        pf_print(request, PF_GREEN, "^\n");
    }
    pf_arena_free(&arena);
}
