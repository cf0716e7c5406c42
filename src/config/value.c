/* Splitting a value into words, with quotes and comments, and reading choices and tiles from it. */
#include "config/value.h"

#include "config/ini.h"

typedef struct {
    const char *next;
    char *out; /* where the next byte of a word goes */
    pf_value *value;
    pf_error *error;
} word_splitter;

static bool is_quote(char byte) {
    return byte == '\'' || byte == '"';
}

static pf_status copy_quoted(word_splitter *split) {
    const char quote = *split->next++;
    const bool quotes_itself = split->next[0] == quote && split->next[1] == quote;
    const char *end = strchr(split->next + quotes_itself, quote);
    if (!end)
        return pf_fail(split->error, split->value->place,
                       "a quote is never closed; write the character itself as %s",
                       quote == '"' ? "'\"'" : "\"'\"");
    while (split->next < end) *split->out++ = *split->next++;
    split->next++;
    return PF_OK;
}

/* A quote opens only where a word, a negated term or a term's value begins: not in name=Bob's. */
static pf_status take_word(word_splitter *split) {
    const char *start = split->next;
    split->value->words[split->value->count++] = (pf_word){split->out, is_quote(*start), false};
    while (*split->next && *split->next != ',' && pf_ini_space_size(split->next) == 0) {
        const bool may_open = split->next == start || strchr("=!", split->next[-1]);
        if (may_open && is_quote(*split->next))
            PF_TRY(copy_quoted(split));
        else
            *split->out++ = *split->next++;
    }
    *split->out++ = '\0';
    return PF_OK;
}

/* Whether a ; or # stands where it may have been meant as a tile, not as a comment. */
static bool may_be_tile(const pf_value *value, const char *mark) {
    const char after = mark[1 + pf_ini_space_size(mark + 1)];
    const bool opens_item = value->count == 0 || value->words[value->count - 1].before_comma;
    if (*mark == '#') return opens_item || after == '\0' || after == ',' || after == ';';
    return after == ',' || (opens_item && after == '\0');
}

static pf_status take_words(word_splitter *split, const char **end) {
    pf_value *value = split->value;
    for (;; *end = split->next) {
        split->next += pf_ini_space_size(split->next);
        if (strchr(";#", *split->next)) break;
        if (*split->next != ',') {
            PF_TRY(take_word(split));
            continue;
        }
        if (value->count > 0) value->words[value->count - 1].before_comma = true;
        split->next++;
    }
    if (!*split->next || !may_be_tile(value, split->next)) return PF_OK;
    return pf_fail(split->error, value->place,
                   "this %c could be a tile or a comment: write the tile as '%c', or a comment "
                   "as \"; text\"",
                   *split->next, *split->next);
}

pf_status pf_value_split(pf_value *value, pf_arena *arena, const char *text, pf_error *error) {
    const size_t size = strlen(text);
    char *copy = pf_arena_string(arena, text, size);
    word_splitter split = {copy, pf_arena_allocate(arena, size + 1, 1), value, error};
    value->words = pf_arena_allocate(arena, size / 2 + 1, sizeof *value->words);
    if (!copy || !split.out || !value->words) return PF_NO_MEMORY;
    const char *end = copy;
    PF_TRY(take_words(&split, &end));
    copy[end - copy] = '\0';
    value->text = copy;
    return PF_OK;
}

pf_status pf_value_word(const pf_value *value, const char **word, pf_error *error) {
    *word = value->count > 0 ? value->words[0].text : "";
    for (const pf_value *line = value; line; line = line->next) {
        if (line->count != 1) return pf_fail(error, line->place, "%s takes one value", line->key);
        if (!pf_same_word(line->words[0].text, *word))
            return pf_fail(error, line->place, "%s is already set to %s", line->key, *word);
    }
    return PF_OK;
}

pf_status pf_value_choice(const pf_value *value, const char *const *choices, size_t count,
                          size_t *choice, pf_error *error) {
    const char *word = NULL;
    PF_TRY(pf_value_word(value, &word, error));
    return pf_choose_listed(word, choices, count, value->key, value->place, choice, error);
}

pf_status pf_value_between(const pf_value *value, int least, int most, int *number,
                           pf_error *error) {
    const char *word = NULL;
    int64_t read = 0;
    PF_TRY(pf_value_word(value, &word, error));
    if (!pf_integer_between(word, least, most, &read))
        return pf_fail(error, value->place, "%s takes a whole number from %d to %d, not \"%s\"",
                       value->key, least, most, word);
    *number = (int)read;
    return PF_OK;
}

size_t pf_value_total(const pf_value *value) {
    size_t total = 0;
    for (; value; value = value->next) total += value->count;
    return total;
}

/* ---- Lists of tiles ---- */

pf_status pf_read_range(const char *word, pf_place place, pf_tile_range *range, pf_error *error) {
    range->first = range->last = pf_tile_of_character(word, strlen(word));
    if (range->first != PF_NO_TILE) return PF_OK;
    const char *rest = pf_scan_integer(word, &range->first);
    range->last = range->first;
    if (rest && *rest == '-') rest = pf_scan_integer(rest + 1, &range->last);
    if (!rest || *rest)
        return pf_fail(error, place,
                       "\"%s\" is not an ID, a range such as 2-5, one character, or a selector "
                       "such as layer=Walls",
                       word);
    if (!pf_tile_is_id(range->first) || !pf_tile_is_id(range->last))
        return pf_fail(error, place, "%s is too large: an ID fits 32 bits", word);
    if (range->first > range->last)
        return pf_fail(error, place, "the range %s runs backwards", word);
    return PF_OK;
}

/* "2 - 5" would be two IDs and a character. */
static bool is_spaced_dash(const pf_value *value, size_t i) {
    const pf_word *word = &value->words[i];
    if (i == 0 || i + 1 == value->count || word->quoted || strcmp(word->text, "-") != 0)
        return false;
    return !word[-1].before_comma && !word->before_comma && pf_starts_with_number(word[-1].text) &&
           pf_starts_with_number(word[1].text);
}

pf_status pf_read_tiles(const pf_value *value, size_t first, size_t count, pf_tile_range *ranges,
                        pf_error *error) {
    for (size_t i = first; i < first + count; i++) {
        if (is_spaced_dash(value, i))
            return pf_fail(error, value->place,
                           "write a range without spaces, as 2-5, or the character as '-'");
        PF_TRY(pf_read_range(value->words[i].text, value->place, ranges++, error));
    }
    return PF_OK;
}
