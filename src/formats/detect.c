#include "formats/detect.h"

#include <string.h>

#include "base/path.h"
#include "base/words.h"
#include "formats/bytes.h"

enum { OPENING_SIZE = 32, LUA_HEAD_SIZE = 512 };

const char *pf_source_find(const pf_source *source, const char *word) {
    const size_t size = strlen(word);
    for (size_t i = 0; i + size <= source->size; i++)
        if (source->bytes[i] == word[0] && memcmp(source->bytes + i, word, size) == 0)
            return source->bytes + i;
    return NULL;
}

/* The size of the comment or Markdown fence that the text begins with, or 0. */
static size_t aside_size(pf_source text) {
    static const char *const ENDS[][2] = {{"//", "\n"}, {"/*", "*/"}, {"```", "\n"}};
    for (size_t i = 0; i < PF_COUNT(ENDS); i++) {
        const char *start = ENDS[i][0], *end = ENDS[i][1];
        if (!pf_bytes_begin_with(text.bytes, text.bytes + text.size, start)) continue;
        const char *found = pf_source_find(&text, end);
        return found ? (size_t)(found - text.bytes) + strlen(end) : text.size;
    }
    return 0;
}

/* The text's first few bytes, other than white space and asides. */
static void copy_opening(const pf_source *source, char opening[OPENING_SIZE]) {
    size_t size = 0;
    for (size_t i = 0; i < source->size && size + 1 < OPENING_SIZE;) {
        const size_t aside = aside_size((pf_source){"", source->bytes + i, source->size - i});
        if (aside == 0 && !pf_is_space(source->bytes[i])) opening[size++] = source->bytes[i];
        i += PF_MAX(aside, 1);
    }
    opening[size] = '\0';
}

/* A row of a character map may begin with <, so the bracket alone is not enough. */
static bool opens_xml(const char *opening) {
    static const char *const OPENINGS[] = {"<?xml", "<!--",     "<!DOCTYPE",
                                           "<map",  "<tileset", "<template"};
    for (size_t i = 0; opening[0] == '<' && i < PF_COUNT(OPENINGS); i++)
        if (pf_starts_with_word(opening, OPENINGS[i])) return true;
    return false;
}

static bool opens_json_object(const char *opening) {
    if (opening[0] != '{' || opening[1] != '"') return false;
    const char first = pf_lower(opening[2]);
    return first == '_' || first == '$' || (first >= 'a' && first <= 'z');
}

static bool is_lua_export(const pf_source *source, const char *opening) {
    if (!pf_starts_with_word(opening, "return{")) return false;
    const pf_source head = {source->path, source->bytes, PF_MIN(source->size, LUA_HEAD_SIZE)};
    return pf_source_find(&head, "luaversion") || pf_source_find(&head, "tiledversion");
}

static bool is_array_of_rows(const pf_source *source, const char *opening) {
    if (!pf_starts_with_word(opening, "[[")) return false;
    for (size_t i = 0; i < source->size; i++)
        if (!pf_is_space(source->bytes[i]) && !pf_is_one_of(source->bytes[i], "0123456789-,[]"))
            return false;
    return true;
}

static pf_syntax guess_syntax(const pf_source *source) {
    char opening[OPENING_SIZE];
    copy_opening(source, opening);
    if (opens_xml(opening)) return PF_SYNTAX_XML;
    if (opens_json_object(opening)) return PF_SYNTAX_JSON;
    if (is_lua_export(source, opening)) return PF_SYNTAX_LUA;
    const char *extension = pf_path_extension(source->path);
    if (pf_same_word(extension, ".tmx")) return PF_SYNTAX_XML;
    if (pf_same_word(extension, ".tmj") || pf_same_word(extension, ".ldtk")) return PF_SYNTAX_JSON;
    if (pf_same_word(extension, ".json") && !is_array_of_rows(source, opening))
        return PF_SYNTAX_JSON;
    return PF_SYNTAX_TEXT;
}

pf_syntax pf_detect_syntax(const pf_source *source, pf_format format) {
    switch (format) {
    case PF_FORMAT_AUTO: return guess_syntax(source);
    case PF_FORMAT_TMX: return PF_SYNTAX_XML;
    case PF_FORMAT_TMJ:
    case PF_FORMAT_LDTK: return PF_SYNTAX_JSON;
    default: return PF_SYNTAX_TEXT;
    }
}
