/* Escaping and printing. */
#include "cli/output.h"

#include <string.h>

#include "base/os_tool.h"

/* ---- Escapes ---- */

static void add_hex(pf_text *result, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) pf_text_format(result, "\\x%02x", (unsigned char)bytes[i]);
}

const char *pf_escape_non_utf8(pf_arena *arena, const char *text) {
    const char *end = text + strlen(text);
    pf_text result = {.allocator = pf_tool_memory};
    for (const char *rest = text;; rest++) {
        const size_t valid = pf_os_utf8_prefix(rest, (size_t)(end - rest));
        if (text + valid == end) return text;
        pf_text_add(&result, rest, valid);
        rest += valid;
        if (rest == end) return pf_move_to_arena(arena, &result);
        add_hex(&result, rest, 1);
    }
}

bool pf_opens_ci_command(const char *text, const char *bracket) {
    if (*bracket != '[') return false;
    while (bracket > text && bracket[-1] >= 'a' && bracket[-1] <= 'z') bracket--;
    return bracket - text >= 2 && bracket[-1] == '#' && bracket[-2] == '#';
}

/* GitHub's runner obeys a line that begins with "::" after any of Unicode's white space. */
static const char *leading_colons(const char *text) {
    while (*text == ' ' || (unsigned char)*text > 0x7F) text++;
    return text[0] == ':' && text[1] == ':' ? text : NULL;
}

/* The size of the control character that begins here, or 0 if none does. */
static size_t control_size(const char *text) {
    /* UTF-8 sorts as its code points do. */
    static const char *const RANGES[][2] = {
        {"\xC2\x80", "\xC2\x9F"},         /* the C1 controls */
        {"\xE2\x80\xA8", "\xE2\x80\xAE"}, /* line separators and bidirectional overrides */
        {"\xE2\x81\xA6", "\xE2\x81\xA9"}, /* bidirectional isolates */
        {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}, /* the two that XML forbids */
    };
    if ((unsigned char)*text <= 0x7F) return *text < ' ' || *text == 0x7F;
    for (size_t i = 0; i < PF_COUNT(RANGES); i++) {
        const size_t size = strlen(RANGES[i][0]);
        if (strncmp(text, RANGES[i][0], size) >= 0 && strncmp(text, RANGES[i][1], size) <= 0)
            return size;
    }
    return 0;
}

static const char *escape(pf_arena *arena, const char *text, bool may_begin_line) {
    text = pf_escape_non_utf8(arena, text);
    pf_text result = {.allocator = pf_tool_memory};
    const char *uncopied = text, *colons = may_begin_line ? leading_colons(text) : NULL;
    for (const char *next = text; *next; next++) {
        const size_t size =
            next == colons || pf_opens_ci_command(text, next) ? 1 : control_size(next);
        if (size == 0) continue;
        pf_text_add(&result, uncopied, (size_t)(next - uncopied));
        add_hex(&result, next, size);
        uncopied = next + size;
    }
    if (uncopied == text) return text;
    pf_text_add_string(&result, uncopied);
    return pf_move_to_arena(arena, &result);
}

const char *pf_escape(pf_arena *arena, const char *text) {
    return escape(arena, text, true);
}

const char *pf_escape_mid_line(pf_arena *arena, const char *text) {
    return escape(arena, text, false);
}

const char *pf_escape_with(pf_arena *arena, const char *text, const char *specials,
                           const char *const *replacements) {
    text = pf_escape(arena, text);
    if (!strpbrk(text, specials)) return text;
    pf_text result = {.allocator = pf_tool_memory};
    for (; *text; text++) {
        const char *special = strchr(specials, *text);
        if (special)
            pf_text_add_string(&result, replacements[special - specials]);
        else
            pf_text_add(&result, text, 1);
    }
    return pf_move_to_arena(arena, &result);
}

const char *pf_escape_markup(pf_arena *arena, const char *text) {
    return pf_escape_with(arena, text, "&<>\"",
                          (const char *[]){"&amp;", "&lt;", "&gt;", "&quot;"});
}

/* ---- Printing ---- */

/* Leaves out the pattern's final newline, which would be escaped. */
PF_PRINTF(2, 0) static void print_escaped(FILE *stream, const char *pattern, va_list arguments) {
    pf_arena arena = {.allocator = pf_tool_memory};
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_format_list(&text, pattern, arguments);
    if (strchr(pattern, '\n')) text.bytes[--text.size] = '\0';
    fputs(pf_escape(&arena, pf_text_string(&text)), stream);
    pf_text_free(&text);
    pf_arena_free(&arena);
}

void pf_print(const pf_cli_options *options, const char *style, const char *pattern, ...) {
    const bool styled = options->colour && *style;
    if (styled) printf("\033[%sm", style);
    va_list arguments;
    va_start(arguments, pattern);
    print_escaped(stdout, pattern, arguments);
    va_end(arguments);
    if (styled) fputs("\033[0m", stdout);
    if (strchr(pattern, '\n')) putchar('\n');
}

bool pf_print_error(const char *pattern, ...) {
    fflush(stdout);
    fputs("pathfind: ", stderr);
    va_list arguments;
    va_start(arguments, pattern);
    print_escaped(stderr, pattern, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}

bool pf_print_failure(const pf_error *error) {
    char text[PF_ERROR_TEXT_SIZE];
    return pf_print_error("%s", pf_error_text(error, text));
}

bool pf_save_file(const char *path, pf_text *text) {
    pf_error error;
    const pf_status status = pf_os_replace(path, pf_text_string(text), text->size, &error);
    pf_text_free(text);
    return status == PF_OK || pf_print_failure(&error);
}
