/* Backtracking over the text of the pattern, after Rob Pike's matcher in "The Practice of
 * Programming". Tiled's patterns are in Perl's syntax, which no C library has on every system.
 *
 * Invariant: each call of `match` moves on in the pattern, so its length bounds the recursion. */
#include "formats/common/regex.h"

#include <assert.h>

#include "base/text.h"

enum { MAX_STEPS = 100000 };

/* ---- Syntax ---- */

/* What follows the character, escape or set at `at`; NULL if that is malformed. */
static const char *skip_atom(const char *at) {
    if (*at == '\\') {
        const bool is_word =
            pf_is_digit(at[1]) || (pf_lower(at[1]) >= 'a' && pf_lower(at[1]) <= 'z');
        return !at[1] || (is_word && !strchr("dws", pf_lower(at[1]))) ? NULL : at + 2;
    }
    if (*at != '[') return *at ? at + 1 : NULL;
    at += at[1] == '^' ? 2 : 1;
    do {
        if (!*at || (at[0] == '[' && at[1] == ':')) return NULL;
        at = *at == '\\' ? skip_atom(at) : at + 1;
    } while (at && *at != ']');
    return at ? at + 1 : NULL;
}

typedef struct {
    int64_t least, most;
    bool is_lazy;
} repetition;

/* Returns what follows the quantifier, if there is one; NULL if it is malformed. */
static const char *read_repetition(const char *at, repetition *times) {
    *times =
        (repetition){*at != '*' && *at != '?', *at == '*' || *at == '+' ? INT64_MAX : 1, false};
    if (!pf_is_one_of(*at, "*+?{")) return at;
    if (*at == '{') {
        if (!pf_is_digit(at[1])) return NULL;
        at = pf_scan_integer(at + 1, &times->least);
        times->most = *at == ',' ? INT64_MAX : times->least;
        if (*at == ',' && pf_is_digit(*++at)) at = pf_scan_integer(at, &times->most);
        if (*at != '}') return NULL;
    }
    times->is_lazy = at[1] == '?';
    return at + 1 + times->is_lazy;
}

static const char *group_body(const char *opening) {
    return opening + (pf_starts_with_word(opening, "(?:") ? strlen("(?:") : 1);
}

int pf_regex_group_count(const char *pattern) {
    int count = 0, depth = 0;
    repetition times;
    if (strlen(pattern) > PF_MAX_REGEX) return -1;
    for (const char *at = pattern; *at;) {
        if (pf_is_one_of(*at, "*+?{")) return -1;
        count += *at == '(' && at[1] != '?';
        depth += (*at == '(') - (*at == ')');
        if (*at == '(')
            at = group_body(at);
        else if (pf_is_one_of(*at, ")|^$"))
            at += *at == ')' && at[1] == '?' ? 2 : 1;
        else if ((at = skip_atom(at)))
            at = read_repetition(at, &times);
        if (!at || depth < 0) return -1;
    }
    return depth == 0 ? count : -1;
}

/* The first of `stops` that is outside any group that opens from here on; or the pattern's end. */
static const char *skip_to(const char *at, const char *stops) {
    for (int depth = 0; *at && (depth > 0 || !strchr(stops, *at)); at = skip_atom(at))
        depth += (*at == '(') - (*at == ')');
    return at;
}

/* ---- Matching ---- */

typedef struct {
    const char *text;
    const char *openings[PF_REGEX_GROUPS], *closings[PF_REGEX_GROUPS]; /* in the pattern */
    pf_regex_group *groups;
    int steps;
} regex_search;

static bool escape_matches(char escape, char byte) {
    const bool is_small = escape == pf_lower(escape);
    const bool is_letter = pf_lower(byte) >= 'a' && pf_lower(byte) <= 'z';
    switch (pf_lower(escape)) {
    case 'd': return pf_is_digit(byte) == is_small;
    case 's': return pf_is_space(byte) == is_small;
    case 'w': return (is_letter || pf_is_digit(byte) || byte == '_') == is_small;
    default: return byte == escape;
    }
}

static bool atom_matches(const char *atom, char byte) {
    if (*atom == '\\') return escape_matches(atom[1], byte);
    if (*atom != '[') return *atom == '.' || *atom == byte;
    const bool is_negated = atom[1] == '^';
    bool found = false;
    for (const char *at = atom + 1 + is_negated, *end = skip_atom(atom) - 1; at < end; at++) {
        if (*at == '\\') {
            found |= escape_matches(*++at, byte);
        } else if (at[1] == '-' && at + 2 < end) {
            found |= byte >= at[0] && byte <= at[2];
            at += 2;
        } else {
            found |= byte == *at;
        }
    }
    return found != is_negated;
}

static bool match(regex_search *search, const char *at, const char *text);

static bool match_any_branch(regex_search *search, const char *at, const char *text) {
    while (!match(search, at, text)) {
        at = skip_to(at, "|)");
        if (*at++ != '|') return false;
    }
    return true;
}

static bool match_repetition(regex_search *search, const char *atom, const char *text) {
    repetition times;
    const char *rest = read_repetition(skip_atom(atom), &times);
    assert(rest > atom);
    int64_t run = 0;
    while (run < times.most && text[run] && atom_matches(atom, text[run])) run++;
    for (int64_t i = 0; i <= run - times.least; i++)
        if (match(search, rest, text + (times.is_lazy ? times.least + i : run - i))) return true;
    return false;
}

/* A group is noted only once the whole pattern has matched, so backtracking undoes nothing. */
static bool match_bracket(regex_search *search, const char *at, const char *text) {
    if (*at == '(' && !match_any_branch(search, group_body(at), text)) {
        const char *closing = skip_to(at + 1, ")");
        return closing[1] == '?' && match(search, closing + 2, text);
    }
    if (*at == ')' && !match(search, at + 1 + (at[1] == '?'), text)) return false;
    for (size_t i = 0; i < PF_REGEX_GROUPS; i++) {
        if (at == search->openings[i]) search->groups[i].start = text;
        if (at == search->closings[i]) search->groups[i].end = text;
    }
    return true;
}

static bool match(regex_search *search, const char *at, const char *text) {
    if (search->steps > MAX_STEPS) return false;
    search->steps++;
    switch (*at) {
    case '\0': return true;
    case '^': return text == search->text && match(search, at + 1, text);
    case '$': return !*text && match(search, at + 1, text);
    case '|': return match(search, skip_to(at, ")"), text);
    case '(':
    case ')': return match_bracket(search, at, text);
    default: return match_repetition(search, at, text);
    }
}

pf_regex_result pf_regex_search(const char *pattern, const char *text,
                                pf_regex_group groups[PF_REGEX_GROUPS]) {
    regex_search search = {.text = text, .groups = groups};
    size_t count = 0;
    for (const char *at = pattern; *at; at = skip_atom(at)) {
        if (*at != '(' || at[1] == '?') continue;
        assert(count < PF_REGEX_GROUPS);
        groups[count] = (pf_regex_group){0};
        search.openings[count] = at;
        search.closings[count++] = skip_to(at + 1, ")");
    }
    do {
        if (match_any_branch(&search, pattern, text)) return PF_REGEX_MATCH;
    } while (*text++);
    return search.steps > MAX_STEPS ? PF_REGEX_TOO_SLOW : PF_REGEX_NO_MATCH;
}
