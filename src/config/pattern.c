#include "config/pattern.h"

#include <string.h>

#include "base/text.h"

enum { MOST_DIGITS = 9 };

const char *const pf_capture_names[PF_CAPTURE_COUNT] = {"{level}", "{x}",    "{y}",
                                                        "{entry}", "{name}", "{target}"};

typedef struct {
    const char *pattern, *text;
    pf_captures captures;
    /* The last wildcard, which takes one byte more whenever what follows it fails. */
    pf_capture wildcard;
    const char *pattern_after, *text_after;
} match;

pf_capture pf_capture_at(const char *pattern) {
    if (*pattern != '{') return PF_CAPTURE_COUNT;
    pf_capture capture = 0;
    while (capture < PF_CAPTURE_COUNT && !pf_starts_with_word(pattern, pf_capture_names[capture]))
        capture++;
    return capture;
}

/* Editors write a whole number in a float property as 12 or as 12.0. */
static size_t whole_number_size(const char *text) {
    const size_t sign = *text == '-';
    size_t digits = 0;
    while (digits <= MOST_DIGITS && pf_is_digit(text[sign + digits])) digits++;
    if (digits == 0 || digits > MOST_DIGITS) return 0;
    const size_t size = sign + digits;
    const size_t zeros = text[size] == '.' ? strspn(text + size + 1, "0") : 0;
    return zeros > 0 ? size + 1 + zeros : size;
}

static void begin_capture(match *state, pf_capture capture, size_t size) {
    state->captures.parts[capture].start = state->text;
    state->captures.parts[capture].size = size;
    state->pattern += strlen(pf_capture_names[capture]);
    state->text += size;
}

static bool advance(match *state) {
    const pf_capture capture = pf_capture_at(state->pattern);
    if ((capture == PF_CAPTURE_X || capture == PF_CAPTURE_Y) && !state->captures.loose) {
        const size_t size = whole_number_size(state->text);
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

static bool widen_wildcard(match *state) {
    if (!state->text_after || !*state->text_after) return false;
    if (state->wildcard != PF_CAPTURE_COUNT) state->captures.parts[state->wildcard].size++;
    state->pattern = state->pattern_after;
    state->text = ++state->text_after;
    return true;
}

bool pf_pattern_matches(const char *pattern, const char *text, pf_captures *captures) {
    match state = {.pattern = pattern, .text = text};
    if (captures) state.captures = *captures;
    while (*state.pattern || *state.text)
        if (!advance(&state) && !widen_wildcard(&state)) return false;
    if (captures) *captures = state.captures;
    return true;
}
