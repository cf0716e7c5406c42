#include "cli/print.h"

#include <stdio.h>
#include <string.h>

#include "base/os_tool.h"
#include "cli/escape.h"

PF_PRINTF(2, 0) static void put_visible(FILE *stream, const char *pattern, va_list arguments) {
    pf_arena arena = {.allocator = pf_tool_memory};
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_format_list(&text, pattern, arguments);
    if (strchr(pattern, '\n')) text.bytes[--text.size] = '\0';
    fputs(pf_as_visible(&arena, pf_text_string(&text)), stream);
    pf_text_free(&text);
    pf_arena_free(&arena);
}

void pf_print(const pf_request *request, const char *style, const char *pattern, ...) {
    const bool styled = request->colour && *style;
    if (styled) printf("\033[%sm", style);
    va_list arguments;
    va_start(arguments, pattern);
    put_visible(stdout, pattern, arguments);
    va_end(arguments);
    if (styled) fputs("\033[0m", stdout);
    if (strchr(pattern, '\n')) putchar('\n');
}

bool pf_complain(const char *pattern, ...) {
    fflush(stdout);
    fputs("pathfind: ", stderr);
    va_list arguments;
    va_start(arguments, pattern);
    put_visible(stderr, pattern, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}

bool pf_complain_of(const pf_error *error) {
    char text[PF_ERROR_TEXT_SIZE];
    return pf_complain("%s", pf_error_text(error, text));
}

bool pf_save(const char *path, pf_text *text) {
    pf_error error;
    const pf_status status = pf_os_replace(path, pf_text_string(text), text->size, &error);
    pf_text_free(text);
    return status == PF_OK || pf_complain_of(&error);
}

const char *pf_plural(size_t count) {
    return count == 1 ? "" : "s";
}
