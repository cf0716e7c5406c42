/* Selectors: parsing their terms, matching their patterns, and writing a term back as text. */
#include "config/selector.h"

#include <inttypes.h>
#include <string.h>

#include "base/os.h"
#include "config/ini.h"
#include "config/value.h"

/* ---- Patterns ----
 *
 * Glob matching that backtracks only to the last wildcard, in time O(pattern * text). */

enum { MAX_DIGITS = 9 };

static const char *const CAPTURE_NAMES[PF_CAPTURE_COUNT] = {
    "{level}", "{x}", "{y}", "{px}", "{py}", "{entry}", "{name}", "{target}", "{layer}"};

typedef struct {
    const char *pattern, *text;
    pf_captures captures;
    /* The last wildcard, which takes one byte more whenever what follows it fails. */
    pf_capture wildcard;
    const char *pattern_after, *text_after;
} pattern_state;

pf_capture pf_capture_at(const char *pattern) {
    if (*pattern != '{') return PF_CAPTURE_COUNT;
    pf_capture capture = 0;
    while (capture < PF_CAPTURE_COUNT && !pf_starts_with_word(pattern, CAPTURE_NAMES[capture]))
        capture++;
    return capture;
}

/* Editors write a whole number in a float property as 12 or as 12.0. */
static size_t whole_number_size(const char *text) {
    const size_t sign = *text == '-';
    size_t digits = 0;
    while (digits <= MAX_DIGITS && pf_is_digit(text[sign + digits])) digits++;
    if (digits == 0 || digits > MAX_DIGITS) return 0;
    const size_t size = sign + digits;
    const size_t zeros = text[size] == '.' ? strspn(text + size + 1, "0") : 0;
    return zeros > 0 ? size + 1 + zeros : size;
}

static size_t decimal_size(const char *text) {
    double number = 0;
    const char *end = pf_scan_decimal(text, &number);
    return end ? (size_t)(end - text) : 0;
}

static void begin_capture(pattern_state *state, pf_capture capture, size_t size) {
    state->captures.parts[capture].start = state->text;
    state->captures.parts[capture].size = size;
    state->pattern += strlen(CAPTURE_NAMES[capture]);
    state->text += size;
}

static bool advance(pattern_state *state) {
    const pf_capture capture = pf_capture_at(state->pattern);
    if (capture >= PF_CAPTURE_X && capture <= PF_CAPTURE_PY && !state->captures.loose) {
        const size_t size =
            capture < PF_CAPTURE_PX ? whole_number_size(state->text) : decimal_size(state->text);
        begin_capture(state, capture, size);
        return size > 0;
    }
    if (capture != PF_CAPTURE_COUNT)
        begin_capture(state, capture, 0);
    else if (*state->pattern == '*')
        state->pattern++;
    else
        return pf_lower(*state->pattern++) == pf_lower(*state->text++);
    state->wildcard = capture;
    state->pattern_after = state->pattern;
    state->text_after = state->text;
    return true;
}

static bool widen_wildcard(pattern_state *state) {
    if (!state->text_after || !*state->text_after) return false;
    if (state->wildcard != PF_CAPTURE_COUNT) state->captures.parts[state->wildcard].size++;
    state->pattern = state->pattern_after;
    state->text = ++state->text_after;
    return true;
}

bool pf_pattern_matches(const char *pattern, const char *text, pf_captures *captures) {
    pattern_state state = {.pattern = pattern, .text = text};
    if (captures) state.captures = *captures;
    while (*state.pattern || *state.text)
        if (!advance(&state) && !widen_wildcard(&state)) return false;
    if (captures) *captures = state.captures;
    return true;
}

/* ---- Parsing ---- */

#define PROPERTY_PREFIX "prop."
#define BIT(capture) (1U << (capture))

/* In the order of pf_term_kind. */
static const char *const TERM_NAMES[] = {"layer", "tileset", "id",    "edge",  "class",
                                         "name",  "prop",    "shape", "object"};

typedef struct {
    const pf_value *value;
    size_t word;
    pf_arena *arena;
    pf_rule *rule;
    pf_error *error;
} selector_parser;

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
static pf_status read_ids(selector_parser *parser, const char *first, pf_term *term) {
    const pf_value *value = parser->value;
    const size_t next = parser->word + 1;
    size_t more = 0;
    while (next + more < value->count && pf_starts_with_number(value->words[next + more].text))
        more++;
    pf_tile_range *ranges = pf_arena_allocate(parser->arena, more + 1, sizeof *ranges);
    if (!ranges) return PF_NO_MEMORY;
    if (strcmp(first, "*") == 0)
        ranges[0] = (pf_tile_range){INT32_MIN, UINT32_MAX};
    else
        PF_TRY(pf_read_range(first, value->place, ranges, parser->error));
    PF_TRY(pf_read_tiles(value, next, more, ranges + 1, parser->error));
    term->ids = pf_tile_set_of(ranges, more + 1);
    parser->word += more;
    return PF_OK;
}

static pf_status read_edge(selector_parser *parser, const char *side, pf_term *term) {
    static const char *const SIDES[] = {"east", "west", "south", "north"};
    const pf_place place = parser->value->place;
    pf_rule *rule = parser->rule;
    if (rule->role >= PF_ROLE_KEY && rule->role <= PF_ROLE_WALKABLE)
        return pf_fail(parser->error, place, "%s has no use for edge=", rule->key);
    if (rule->selects_objects || term->negated)
        return pf_fail(parser->error, place, "edge= cannot follow \"object\" or !");
    if (rule->edge) return pf_fail(parser->error, place, "give each edge a line of its own");
    size_t choice = 0;
    PF_TRY(pf_choose_listed(side, SIDES, PF_COUNT(SIDES), "edge", place, &choice, parser->error));
    term->side = (int)choice;
    term->pattern = SIDES[choice];
    rule->edge = term;
    return PF_OK;
}

static unsigned captures_of_role(pf_role role) {
    switch (role) {
    case PF_ROLE_EXIT:
        return BIT(PF_CAPTURE_NAME) | BIT(PF_CAPTURE_LEVEL) | BIT(PF_CAPTURE_X) |
               BIT(PF_CAPTURE_Y) | BIT(PF_CAPTURE_PX) | BIT(PF_CAPTURE_PY) | BIT(PF_CAPTURE_ENTRY);
    case PF_ROLE_KEY:
    case PF_ROLE_PORTAL: return BIT(PF_CAPTURE_NAME) | BIT(PF_CAPTURE_TARGET);
    case PF_ROLE_OPENS: return BIT(PF_CAPTURE_LAYER);
    case PF_ROLE_SPAWN:
    case PF_ROLE_DOOR: return BIT(PF_CAPTURE_NAME);
    default: return 0;
    }
}

/* `name` is a word in braces. */
static pf_status add_capture(selector_parser *parser, const pf_term *term, const char *name) {
    const pf_place place = parser->value->place;
    size_t capture = 0;
    PF_TRY(pf_choose(name, CAPTURE_NAMES, PF_CAPTURE_COUNT, "capture", place, &capture,
                     parser->error));
    if (!(captures_of_role(parser->rule->role) & BIT(capture)))
        return pf_fail(parser->error, place, "%s has no use for %s", parser->rule->key, name);
    if (term->negated)
        return pf_fail(parser->error, place, "a term with ! cannot capture %s", name);
    if (parser->rule->captures & BIT(capture))
        return pf_fail(parser->error, place, "%s is captured twice", name);
    parser->rule->captures |= BIT(capture);
    return PF_OK;
}

/* As when a whole selector is put in quotes. */
static bool contains_term(const char *pattern) {
    for (const char *gap = strchr(pattern, ' '); gap; gap = strchr(gap + 1, ' ')) {
        const char *word = gap + 1 + (gap[1] == '!');
        if (pf_starts_with_word(word, PROPERTY_PREFIX)) return true;
        for (size_t i = 0; i < PF_COUNT(TERM_NAMES); i++)
            if (pf_starts_with_word(word, TERM_NAMES[i]) && word[strlen(TERM_NAMES[i])] == '=')
                return true;
    }
    return false;
}

static pf_status read_pattern(selector_parser *parser, const char *pattern, pf_term *term) {
    if (contains_term(pattern))
        return pf_fail(parser->error, parser->value->place,
                       "quote each term by itself, not several at once");
    if (strlen(pattern) > PF_MAX_PATTERN)
        return pf_fail(parser->error, parser->value->place,
                       "a term's value is at most %d bytes long", PF_MAX_PATTERN);
    for (const char *brace = strchr(pattern, '{'); brace; brace = strchr(brace + 1, '{')) {
        char name[PF_MAX_PATTERN + 1] = "";
        const size_t size = strcspn(brace, "}");
        PF_TRY(add_capture(parser, term, memcpy(name, brace, size + (brace[size] == '}'))));
    }
    term->pattern = pf_arena_strdup(parser->arena, pattern);
    return term->pattern ? PF_OK : PF_NO_MEMORY;
}

/* `name` is the part of a term before any equals sign. */
static pf_status read_kind(selector_parser *parser, char *name, pf_term *term) {
    const pf_place place = parser->value->place;
    char *dot = strchr(name, '.');
    if (dot) *dot = '\0';
    size_t kind = 0;
    PF_TRY(pf_choose(name, TERM_NAMES, PF_COUNT(TERM_NAMES), "term", place, &kind, parser->error));
    if (kind > PF_TERM_SHAPE)
        return pf_fail(parser->error, place, "\"object\" stands alone, and first in a selector");
    term->kind = (pf_term_kind)kind;
    term->property = dot ? dot + 1 : NULL;
    if (kind == PF_TERM_PROPERTY && (!dot || !dot[1]))
        return pf_fail(parser->error, place, "name the property, as in prop.collides");
    if (kind != PF_TERM_PROPERTY && dot)
        return pf_fail(parser->error, place, "write %s=, with no dot", TERM_NAMES[kind]);
    return PF_OK;
}

/* Refuses a word that was never meant as a term. */
static pf_status refuse_non_term(const selector_parser *parser, const char *word) {
    const pf_place place = parser->value->place;
    if (pf_starts_with_number(word) || pf_tile_of_character(word, strlen(word)) != PF_NO_TILE)
        return pf_fail(parser->error, place,
                       "\"%s\" is not a term: give plain tiles a line of their own, and put no "
                       "spaces around a term's =",
                       word);
    if (parser->rule->term_count == 1 || strpbrk(word, "=.!") || is_term_name(word)) return PF_OK;
    return pf_fail(parser->error, place,
                   "\"%s\" is not a term, such as \"%s\": quote a value that holds a space, and "
                   "put no spaces around a term's =",
                   word, pf_nearest_word(word, TERM_NAMES, PF_COUNT(TERM_NAMES)));
}

static pf_status read_term(selector_parser *parser, pf_term *term) {
    const pf_place place = parser->value->place;
    const char *word = parser->value->words[parser->word].text;
    PF_TRY(refuse_non_term(parser, word));
    term->negated = *word == '!';
    word += term->negated;
    const size_t name_size = strcspn(word, "=");
    const char *pattern = word[name_size] ? word + name_size + 1 : NULL;
    char *name = pf_arena_string(parser->arena, word, name_size);
    if (!name) return PF_NO_MEMORY;
    PF_TRY(read_kind(parser, name, term));

    if (term->kind == PF_TERM_SHAPE && pattern)
        return pf_fail(parser->error, place, "write shape or !shape, with no value");
    if (!pattern && term->kind != PF_TERM_SHAPE && term->kind != PF_TERM_PROPERTY)
        return pf_fail(parser->error, place, "write %s=VALUE, with no spaces around the =", name);
    if (!pattern) return PF_OK;
    if (term->kind == PF_TERM_EDGE) return read_edge(parser, pattern, term);
    return term->kind == PF_TERM_ID ? read_ids(parser, pattern, term)
                                    : read_pattern(parser, pattern, term);
}

static pf_status check_captures(const selector_parser *parser) {
    const unsigned captures = parser->rule->captures;
    const unsigned cell = BIT(PF_CAPTURE_X) | BIT(PF_CAPTURE_Y);
    const unsigned pixel = BIT(PF_CAPTURE_PX) | BIT(PF_CAPTURE_PY);
    const pf_place place = parser->value->place;
    if (captures && parser->rule->edge)
        return pf_fail(parser->error, place, "a selector with edge= cannot capture anything");
    if ((captures & cell) && (captures & pixel))
        return pf_fail(parser->error, place, "capture {x} and {y}, or {px} and {py}, not both");
    if ((captures & pixel) && (captures & pixel) != pixel)
        return pf_fail(parser->error, place, "{px} and {py} go together");
    if ((captures & pixel) && !(captures & BIT(PF_CAPTURE_LEVEL)))
        return pf_fail(parser->error, place, "{px} and {py} need a {level}");
    if ((captures & cell) && (captures & cell) != cell)
        return pf_fail(parser->error, place, "{x} and {y} go together");
    if ((captures & (cell | BIT(PF_CAPTURE_ENTRY))) && !(captures & BIT(PF_CAPTURE_LEVEL)))
        return pf_fail(parser->error, place, "{x}, {y} and {entry} need a {level}");
    const bool is_button = parser->rule->role == PF_ROLE_KEY && captures & BIT(PF_CAPTURE_TARGET);
    if ((is_button || captures & BIT(PF_CAPTURE_LAYER)) && !parser->rule->selects_objects)
        return pf_fail(parser->error, place, "only an object can give %s; begin with \"object\"",
                       is_button ? "a key's {target}" : "a {layer}");
    if (is_button && (captures & BIT(PF_CAPTURE_NAME) || *parser->rule->name))
        return pf_fail(parser->error, place,
                       "a key with a {target} opens only that door, so it has no name");
    if ((captures & BIT(PF_CAPTURE_NAME)) && *parser->rule->name)
        return pf_fail(parser->error, place, "%s has a name already, so it cannot capture {name}",
                       parser->rule->key);
    return PF_OK;
}

pf_status pf_read_selector(const pf_value *value, pf_arena *arena, pf_rule *rule, pf_error *error) {
    pf_term *terms = pf_arena_allocate(arena, PF_MIN(value->count, PF_MAX_TERMS), sizeof *terms);
    if (!terms) return PF_NO_MEMORY;
    rule->terms = terms;
    rule->is_selector = true;
    rule->selects_objects = pf_same_word(value->words[0].text, "object");
    selector_parser parser = {value, rule->selects_objects, arena, rule, error};
    for (; parser.word < value->count; parser.word++) {
        if (parser.word > 0 && value->words[parser.word - 1].before_comma)
            return pf_fail(
                error, value->place,
                "spaces separate a selector's terms, not commas: give each selector a line "
                "of its own, and quote a value that holds a comma");
        if (rule->term_count == PF_MAX_TERMS)
            return pf_fail(error, value->place, "a selector has at most %d terms", PF_MAX_TERMS);
        PF_TRY(read_term(&parser, &terms[rule->term_count++]));
    }
    const bool sets_terrain = rule->role >= PF_ROLE_SOLID && rule->role <= PF_ROLE_OPAQUE;
    rule->covers_shape = sets_terrain && pf_rule_demands(rule, PF_TERM_SHAPE);
    return check_captures(&parser);
}

pf_status pf_select_layer(const char *name, pf_place place, pf_arena *arena, pf_rule *rule,
                          pf_error *error) {
    pf_term *term = pf_arena_allocate(arena, 1, sizeof *term);
    if (!term) return PF_NO_MEMORY;
    term->kind = PF_TERM_LAYER;
    rule->terms = term;
    rule->term_count = 1;
    rule->is_selector = true;
    return read_pattern(&(selector_parser){&(pf_value){.place = place}, 0, arena, rule, error},
                        name, term);
}

/* ---- Writing ---- */

/* Adds at most `room` bytes of the text. A * stands for each character that a config cannot hold
 * or that is `reserved`, and for what does not fit, so that the pattern still matches. */
static void add_literal(pf_text *term, const char *text, const char *reserved, size_t room) {
    while (*text) {
        size_t size = 1;
        while (pf_continues_character(text[size])) size++;
        if (size >= room) {
            pf_text_add(term, "*", 1);
            return;
        }
        const bool is_writable = (unsigned char)*text >= ' ' && !strchr(reserved, *text) &&
                                 (*text == ' ' || pf_ini_space_size(text) == 0) &&
                                 pf_os_utf8_prefix(text, size) == size;
        pf_text_add(term, is_writable ? text : "*", is_writable ? size : 1);
        text += size;
        room -= size;
    }
}

void pf_selector_add_capture(pf_text *selector, const char *prefix, const char *key,
                             const char *value, const char *captures) {
    const bool has_apostrophe = strchr(key, '\'') || strchr(value, '\'');
    pf_text term = {.allocator = selector->allocator};
    pf_text_add_string(&term, prefix);
    add_literal(&term, key, has_apostrophe ? "{=\"" : "{=", PF_PATH_SIZE);
    if (*value || *captures) pf_text_add(&term, "=", 1);
    const char *reserved = contains_term(value) ? "{=\"" : has_apostrophe ? "{\"" : "{";
    add_literal(&term, value, reserved, PF_MAX_PATTERN - strlen(captures));
    pf_text_add_string(&term, captures);
    const char *text = pf_text_string(&term);
    const char *quote = strchr(text, '"') ? "'" : strpbrk(text, " ,;#'") ? "\"" : "";
    pf_text_format(selector, "%s%s%s%s", selector->size > 0 ? " " : "", quote, text, quote);
    if (term.status != PF_OK) selector->status = term.status;
    pf_text_free(&term);
}

void pf_selector_add_term(pf_text *selector, const char *prefix, const char *key,
                          const char *value) {
    pf_selector_add_capture(selector, prefix, key, value, "");
}

void pf_list_add_tile(pf_text *list, pf_tile tile) {
    char character[5];
    if (pf_tile_character(tile, character) == 0)
        pf_text_format(list, "%" PRId64, tile);
    else
        pf_text_format(list, *character == '\'' ? "\"%s\"" : "'%s'", character);
}
