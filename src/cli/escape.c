#include "cli/escape.h"

#include <string.h>

#include "base/encoding.h"
#include "base/os.h"

static void spell_out(pf_text *result, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) pf_text_format(result, "\\x%02x", (unsigned char)bytes[i]);
}

const char *pf_as_utf8(pf_arena *arena, const char *text) {
    const char *end = text + strlen(text);
    pf_text result = {.allocator = pf_tool_memory};
    for (const char *rest = text;; rest++) {
        const size_t valid = pf_os_utf8_prefix(rest, (size_t)(end - rest));
        if (text + valid == end) return text;
        pf_text_add(&result, rest, valid);
        rest += valid;
        if (rest == end) return pf_keep_text(arena, &result);
        spell_out(&result, rest, 1);
    }
}

size_t pf_character_size(const char *text) {
    size_t size = 1;
    while (pf_continues_character(text[size])) size++;
    return size;
}

const char *pf_skip_characters(const char *text, int count) {
    for (; count > 0 && *text; count--) text += pf_character_size(text);
    return text;
}

static bool is_unsafe(const char *character, size_t size) {
    /* UTF-8 sorts as its code points do. */
    static const char *const RANGES[][2] = {
        {"\x7F", "\xC2\x9F"},             /* delete, and the second set of controls */
        {"\xE2\x80\xA8", "\xE2\x80\xAE"}, /* line separators and overrides of direction */
        {"\xE2\x81\xA6", "\xE2\x81\xA9"}, /* isolates of direction */
        {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}, /* the two that XML forbids */
    };
    if ((unsigned char)*character < 0x7F) return *character < ' ';
    for (size_t i = 0; i < PF_COUNT(RANGES); i++) {
        const char *first = RANGES[i][0], *last = RANGES[i][1];
        if (strncmp(character, first, size) >= 0 && strncmp(character, last, size) <= 0)
            return true;
    }
    return false;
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

static const char *escape(pf_arena *arena, const char *text, bool may_begin_line) {
    text = pf_as_utf8(arena, text);
    pf_text result = {.allocator = pf_tool_memory};
    const char *uncopied = text, *colons = may_begin_line ? leading_colons(text) : NULL;
    for (const char *next = text; *next;) {
        const size_t size = pf_character_size(next);
        if (is_unsafe(next, size) || next == colons || pf_opens_ci_command(text, next)) {
            pf_text_add(&result, uncopied, (size_t)(next - uncopied));
            spell_out(&result, next, size);
            uncopied = next + size;
        }
        next += size;
    }
    if (uncopied == text) return text;
    pf_text_add_string(&result, uncopied);
    return pf_keep_text(arena, &result);
}

const char *pf_as_visible(pf_arena *arena, const char *text) {
    return escape(arena, text, true);
}

const char *pf_as_visible_within_line(pf_arena *arena, const char *text) {
    return escape(arena, text, false);
}

/* The visible text, with each of `specials` swapped for the replacement at its index. */
static const char *replace(pf_arena *arena, const char *text, const char *specials,
                           const char *const *replacements) {
    text = pf_as_visible(arena, text);
    if (!strpbrk(text, specials)) return text;
    pf_text result = {.allocator = pf_tool_memory};
    for (; *text; text++) {
        const char *special = strchr(specials, *text);
        if (special)
            pf_text_add_string(&result, replacements[special - specials]);
        else
            pf_text_add(&result, text, 1);
    }
    return pf_keep_text(arena, &result);
}

const char *pf_as_markup(pf_arena *arena, const char *text) {
    return replace(arena, text, "&<>\"", (const char *[]){"&amp;", "&lt;", "&gt;", "&quot;"});
}

const char *pf_as_annotation(pf_arena *arena, const char *text) {
    return replace(arena, text, "%", (const char *[]){"%25"});
}

const char *pf_as_annotation_property(pf_arena *arena, const char *text) {
    return replace(arena, text, "%:,", (const char *[]){"%25", "%3A", "%2C"});
}
