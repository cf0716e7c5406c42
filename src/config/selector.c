#include "config/selector.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "config/value.h"

#define PROPERTY_PREFIX "prop."
#define BIT(capture) (1U << (capture))

/* In the order of pf_term_kind. */
static const char *const TERM_NAMES[] = {"layer", "tileset", "id",    "class",
                                         "name",  "prop",    "shape", "object"};

typedef struct {
    const pf_value *value;
    size_t word;
    pf_arena *arena;
    pf_rule *rule;
    pf_error *error;
} reader;

static bool is_term_name(const char *word) {
    for (size_t i = 0; i < PF_COUNT(TERM_NAMES); i++)
        if (pf_same_word(word, TERM_NAMES[i])) return true;
    return pf_starts_with_word(word, PROPERTY_PREFIX);
}

bool pf_is_selector(const pf_value *value) {
    for (size_t i = 0; i < value->count; i++) {
        const char *word = value->words[i].text;
        if (word[0] && word[1] && (word[0] == '!' || strchr(word, '=') || is_term_name(word)))
            return true;
    }
    return false;
}

/* id=1, 4-6 takes the numbers that follow it too. */
static pf_status read_ids(reader *from, const char *first, pf_term *term) {
    const pf_value *value = from->value;
    const size_t next = from->word + 1;
    size_t more = 0;
    while (next + more < value->count && pf_starts_with_number(value->words[next + more].text))
        more++;
    pf_tile_range *ranges = pf_arena_allocate(from->arena, more + 1, sizeof *ranges);
    if (!ranges) return PF_NO_MEMORY;
    if (strcmp(first, "*") == 0)
        ranges[0] = (pf_tile_range){INT32_MIN, UINT32_MAX};
    else
        PF_TRY(pf_read_range(first, value->place, ranges, from->error));
    PF_TRY(pf_read_tiles(value, next, more, ranges + 1, from->error));
    term->ids = pf_tile_set_of(ranges, more + 1);
    from->word += more;
    return PF_OK;
}

static unsigned captures_of_role(pf_role role) {
    switch (role) {
    case PF_ROLE_EXIT:
        return BIT(PF_CAPTURE_NAME) | BIT(PF_CAPTURE_LEVEL) | BIT(PF_CAPTURE_X) |
               BIT(PF_CAPTURE_Y) | BIT(PF_CAPTURE_ENTRY);
    case PF_ROLE_PORTAL: return BIT(PF_CAPTURE_NAME) | BIT(PF_CAPTURE_TARGET);
    case PF_ROLE_SPAWN:
    case PF_ROLE_KEY:
    case PF_ROLE_DOOR: return BIT(PF_CAPTURE_NAME);
    default: return 0;
    }
}

/* `name` is a word in braces. */
static pf_status note_capture(reader *from, const pf_term *term, const char *name) {
    const pf_place place = from->value->place;
    size_t capture = 0;
    PF_TRY(pf_choose(name, pf_capture_names, PF_CAPTURE_COUNT, "capture", place, &capture,
                     from->error));
    if (!(captures_of_role(from->rule->role) & BIT(capture)))
        return pf_fail(from->error, place, "%s has no use for %s", from->rule->key, name);
    if (term->negated) return pf_fail(from->error, place, "a term with ! cannot capture %s", name);
    if (from->rule->captures & BIT(capture))
        return pf_fail(from->error, place, "%s is captured twice", name);
    from->rule->captures |= BIT(capture);
    return PF_OK;
}

/* As when a whole selector is put in quotes. */
static bool swallows_term(const char *pattern) {
    for (const char *gap = strchr(pattern, ' '); gap; gap = strchr(gap + 1, ' ')) {
        const char *word = gap + 1 + (gap[1] == '!');
        if (pf_starts_with_word(word, PROPERTY_PREFIX)) return true;
        for (size_t i = 0; i < PF_COUNT(TERM_NAMES); i++)
            if (pf_starts_with_word(word, TERM_NAMES[i]) && word[strlen(TERM_NAMES[i])] == '=')
                return true;
    }
    return false;
}

static pf_status read_pattern(reader *from, const char *pattern, pf_term *term) {
    if (swallows_term(pattern))
        return pf_fail(from->error, from->value->place,
                       "quote each term by itself, not several at once");
    if (strlen(pattern) > PF_MAX_PATTERN)
        return pf_fail(from->error, from->value->place, "a term's value is at most %d bytes long",
                       PF_MAX_PATTERN);
    for (const char *brace = strchr(pattern, '{'); brace; brace = strchr(brace + 1, '{')) {
        char name[PF_MAX_PATTERN + 1] = "";
        const size_t size = strcspn(brace, "}");
        PF_TRY(note_capture(from, term, memcpy(name, brace, size + (brace[size] == '}'))));
    }
    term->pattern = pf_arena_string(from->arena, pattern, strlen(pattern));
    return term->pattern ? PF_OK : PF_NO_MEMORY;
}

/* `name` is the part of a term before any equals sign. */
static pf_status read_kind(reader *from, char *name, pf_term *term) {
    const pf_place place = from->value->place;
    char *dot = strchr(name, '.');
    if (dot) *dot = '\0';
    size_t kind = 0;
    PF_TRY(pf_choose(name, TERM_NAMES, PF_COUNT(TERM_NAMES), "term", place, &kind, from->error));
    if (kind > PF_TERM_SHAPE)
        return pf_fail(from->error, place, "\"object\" stands alone, and first in a selector");
    term->kind = (pf_term_kind)kind;
    term->property = dot ? dot + 1 : NULL;
    if (kind == PF_TERM_PROPERTY && (!dot || !dot[1]))
        return pf_fail(from->error, place, "name the property, as in prop.collides");
    if (kind != PF_TERM_PROPERTY && dot)
        return pf_fail(from->error, place, "write %s=, with no dot", TERM_NAMES[kind]);
    return PF_OK;
}

/* Refuses a word that was never meant as a term. */
static pf_status check_stray(const reader *from, const char *word) {
    const pf_place place = from->value->place;
    if (pf_starts_with_number(word) || pf_tile_of_character(word, strlen(word)) != PF_NO_TILE)
        return pf_fail(from->error, place,
                       "\"%s\" is not a term: give plain tiles a line of their own, and put no "
                       "spaces round a term's =",
                       word);
    if (from->rule->term_count == 1 || strpbrk(word, "=.!") || is_term_name(word)) return PF_OK;
    return pf_fail(from->error, place,
                   "\"%s\" is not a term, such as \"%s\": quote a value that holds a space, and "
                   "put no spaces round a term's =",
                   word, pf_nearest_word(word, TERM_NAMES, PF_COUNT(TERM_NAMES)));
}

static pf_status read_term(reader *from, pf_term *term) {
    const pf_place place = from->value->place;
    const char *word = from->value->words[from->word].text;
    PF_TRY(check_stray(from, word));
    term->negated = *word == '!';
    word += term->negated;
    const size_t name_size = strcspn(word, "=");
    const char *pattern = word[name_size] ? word + name_size + 1 : NULL;
    char *name = pf_arena_string(from->arena, word, name_size);
    if (!name) return PF_NO_MEMORY;
    PF_TRY(read_kind(from, name, term));

    if (term->kind == PF_TERM_SHAPE && pattern)
        return pf_fail(from->error, place, "write shape or !shape, with no value");
    if (!pattern && term->kind != PF_TERM_SHAPE && term->kind != PF_TERM_PROPERTY)
        return pf_fail(from->error, place, "write %s=VALUE, with no spaces round the =", name);
    if (!pattern) return PF_OK;
    return term->kind == PF_TERM_ID ? read_ids(from, pattern, term)
                                    : read_pattern(from, pattern, term);
}

static pf_status check_captures(const reader *from) {
    const unsigned captures = from->rule->captures;
    const unsigned cell = BIT(PF_CAPTURE_X) | BIT(PF_CAPTURE_Y);
    const pf_place place = from->value->place;
    if ((captures & cell) && (captures & cell) != cell)
        return pf_fail(from->error, place, "{x} and {y} go together");
    if ((captures & (cell | BIT(PF_CAPTURE_ENTRY))) && !(captures & BIT(PF_CAPTURE_LEVEL)))
        return pf_fail(from->error, place, "{x}, {y} and {entry} need a {level}");
    if ((captures & BIT(PF_CAPTURE_NAME)) && *from->rule->name)
        return pf_fail(from->error, place, "%s has a name already, so it cannot capture {name}",
                       from->rule->key);
    return PF_OK;
}

pf_status pf_read_selector(const pf_value *value, pf_arena *arena, pf_rule *rule, pf_error *error) {
    pf_term *terms = pf_arena_allocate(arena, PF_MIN(value->count, PF_MAX_TERMS), sizeof *terms);
    if (!terms) return PF_NO_MEMORY;
    rule->terms = terms;
    rule->is_selector = true;
    rule->selects_objects = pf_same_word(value->words[0].text, "object");
    reader from = {value, rule->selects_objects, arena, rule, error};
    for (; from.word < value->count; from.word++) {
        if (from.word > 0 && value->words[from.word - 1].before_comma)
            return pf_fail(error, value->place,
                           "spaces part a selector's terms, not commas: give each selector a line "
                           "of its own, and quote a value that holds a comma");
        if (rule->term_count == PF_MAX_TERMS)
            return pf_fail(error, value->place, "a selector has at most %d terms", PF_MAX_TERMS);
        PF_TRY(read_term(&from, &terms[rule->term_count++]));
    }
    const bool sets_terrain = rule->role >= PF_ROLE_SOLID && rule->role <= PF_ROLE_OPAQUE;
    rule->covers_shape = sets_terrain && pf_rule_demands(rule, PF_TERM_SHAPE);
    return check_captures(&from);
}

pf_status pf_select_layer(const char *name, pf_place place, pf_arena *arena, pf_rule *rule,
                          pf_error *error) {
    pf_term *term = pf_arena_allocate(arena, 1, sizeof *term);
    if (!term) return PF_NO_MEMORY;
    term->kind = PF_TERM_LAYER;
    rule->terms = term;
    rule->term_count = 1;
    rule->is_selector = true;
    return read_pattern(&(reader){&(pf_value){.place = place}, 0, arena, rule, error}, name, term);
}

void pf_selector_add_term(pf_text *selector, const char *prefix, const char *key,
                          const char *value) {
    static const char SPECIALS[] = " \t,;#'\"";
    const char *quote = strchr(key, '"') || strchr(value, '"') ? "'" : "\"";
    if (!strpbrk(key, SPECIALS) && !strpbrk(value, SPECIALS)) quote = "";
    pf_text_format(selector, "%s%s%s%s%s%s%s", selector->size > 0 ? " " : "", quote, prefix, key,
                   *value ? "=" : "", value, quote);
}
