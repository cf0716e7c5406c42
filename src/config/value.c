#include "config/value.h"

#include <string.h>

#include "base/choice.h"
#include "base/words.h"
#include "config/ini.h"

typedef struct {
    const char *next;
    char *out; /* where the next byte of a word goes */
    pf_value *value;
    pf_error *error;
} splitter;

static size_t blank_size(const char *text) {
    return *text ? pf_ini_blank_size(text, 2) : 0;
}

static const char *skip_blanks(const char *text) {
    while (blank_size(text) > 0) text += blank_size(text);
    return text;
}

static bool is_quote(char byte) {
    return byte == '\'' || byte == '"';
}

static pf_status copy_quoted(splitter *split) {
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
static pf_status take_word(splitter *split) {
    const char *start = split->next;
    split->value->words[split->value->count++] = (pf_word){split->out, is_quote(*start), false};
    while (*split->next && *split->next != ',' && blank_size(split->next) == 0) {
        const bool may_open = split->next == start || strchr("=!", split->next[-1]);
        if (may_open && is_quote(*split->next))
            PF_TRY(copy_quoted(split));
        else
            *split->out++ = *split->next++;
    }
    *split->out++ = '\0';
    return PF_OK;
}

/* Whether a comment's mark stands where its writer may have meant the character. */
static bool may_be_tile(const pf_value *value, const char *mark) {
    const char after = *skip_blanks(mark + 1);
    const bool opens_item = value->count == 0 || value->words[value->count - 1].before_comma;
    if (*mark == '#') return opens_item || after == '\0' || after == ',' || after == ';';
    return after == ',' || (opens_item && after == '\0');
}

static pf_status take_words(splitter *split, const char **end) {
    pf_value *value = split->value;
    for (;; *end = split->next) {
        split->next = skip_blanks(split->next);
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

pf_status pf_value_split(pf_value *value, pf_arena *arena, const char *text, size_t size,
                         pf_error *error) {
    char *copy = pf_arena_string(arena, text, size);
    splitter split = {copy, pf_arena_allocate(arena, size + 1, 1), value, error};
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

size_t pf_value_total(const pf_value *value) {
    size_t total = 0;
    for (; value; value = value->next) total += value->count;
    return total;
}
