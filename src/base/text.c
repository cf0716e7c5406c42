/* Building strings, comparing them, and reading numbers from them. */
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Building ---- */

/* Where `size` more bytes go, or NULL once an allocation has failed. */
static char *extend(pf_text *text, size_t size) {
    if (text->status == PF_OK)
        text->status = PF_RESERVE(&text->allocator, text->bytes, text->size + size + 1);
    if (text->status != PF_OK || !text->bytes) return NULL;
    char *room = text->bytes + text->size;
    text->size += size;
    room[size] = '\0';
    return room;
}

void pf_text_add(pf_text *text, const char *bytes, size_t size) {
    char *room = extend(text, size);
    if (room && size > 0) memcpy(room, bytes, size);
}

void pf_text_add_string(pf_text *text, const char *string) {
    pf_text_add(text, string, strlen(string));
}

void pf_text_format_list(pf_text *text, const char *pattern, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    const int size = vsnprintf(NULL, 0, pattern, measured);
    va_end(measured);
    char *room = size < 0 ? NULL : extend(text, (size_t)size);
    if (room) vsnprintf(room, (size_t)size + 1, pattern, arguments);
}

void pf_text_format(pf_text *text, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    pf_text_format_list(text, pattern, arguments);
    va_end(arguments);
}

const char *pf_text_string(const pf_text *text) {
    return text->bytes ? text->bytes : "";
}

void pf_text_clear(pf_text *text) {
    if (text->bytes) text->bytes[0] = '\0';
    text->size = 0;
    text->status = PF_OK;
}

void pf_text_free(pf_text *text) {
    pf_free(&text->allocator, text->bytes);
    *text = (pf_text){.allocator = text->allocator};
}

char *pf_move_to_arena(pf_arena *arena, pf_text *text) {
    char *copy = text->status == PF_OK ? pf_arena_string(arena, text->bytes, text->size) : NULL;
    pf_text_free(text);
    return copy;
}

char *pf_arena_printf(pf_arena *arena, const char *pattern, ...) {
    pf_text text = {.allocator = arena->allocator};
    va_list arguments;
    va_start(arguments, pattern);
    pf_text_format_list(&text, pattern, arguments);
    va_end(arguments);
    return pf_move_to_arena(arena, &text);
}

char *pf_arena_lower_case(pf_arena *arena, const char *text, size_t size) {
    char *copy = pf_arena_string(arena, text, size);
    if (copy) pf_lower_bytes(copy, size);
    return copy;
}

/* ---- Comparing ---- */

enum { LONGEST_COMPARED = 63 };

bool pf_same_text(const char *one, const char *other) {
    return one == other || (one && other && strcmp(one, other) == 0);
}

bool pf_starts_with_word(const char *text, const char *prefix) {
    for (; *prefix; text++, prefix++)
        if (pf_lower(*text) != pf_lower(*prefix)) return false;
    return true;
}

int pf_compare_strings(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

bool pf_same_word(const char *one, const char *other) {
    return pf_starts_with_word(one, other) && one[strlen(other)] == '\0';
}

bool pf_ends_with_word(const char *text, const char *suffix) {
    const size_t text_size = strlen(text), suffix_size = strlen(suffix);
    return text_size >= suffix_size && pf_same_word(text + text_size - suffix_size, suffix);
}

bool pf_ends_with_any(const char *text, const char *const *suffixes) {
    while (*suffixes && !pf_ends_with_word(text, *suffixes)) suffixes++;
    return *suffixes;
}

/* The optimal string alignment form of the Damerau-Levenshtein distance. */
int pf_word_distance(const char *one, const char *other) {
    const size_t rows = PF_MIN(strlen(one), LONGEST_COMPARED);
    const size_t columns = PF_MIN(strlen(other), LONGEST_COMPARED);
    int edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t row = 0; row <= rows; row++) edits[row][0] = (int)row;
    for (size_t column = 0; column <= columns; column++) edits[0][column] = (int)column;
    for (size_t row = 1; row <= rows; row++) {
        for (size_t column = 1; column <= columns; column++) {
            const char ours = pf_lower(one[row - 1]), theirs = pf_lower(other[column - 1]);
            const int by_gap = PF_MIN(edits[row - 1][column], edits[row][column - 1]) + 1;
            int fewest = PF_MIN(by_gap, edits[row - 1][column - 1] + (ours != theirs));
            const bool swapped = row > 1 && column > 1 && ours == pf_lower(other[column - 2]) &&
                                 theirs == pf_lower(one[row - 2]);
            if (swapped) fewest = PF_MIN(fewest, edits[row - 2][column - 2] + 1);
            edits[row][column] = fewest;
        }
    }
    return edits[rows][columns];
}

const char *pf_nearest_word(const char *word, const char *const *choices, size_t count) {
    const char *nearest = NULL;
    int least = 0;
    for (size_t i = 0; i < count; i++) {
        const int distance = pf_word_distance(word, choices[i]);
        if (nearest && distance >= least) continue;
        nearest = choices[i];
        least = distance;
    }
    return nearest;
}

/* ---- Numbers ---- */

/* Digits beyond this are past the precision of a double. */
#define MAX_SIGNIFICAND 1e18

typedef struct {
    double digits, exponent;
} decimal;

static const char *scan_sign(const char *text, double *sign) {
    *sign = *text == '-' ? -1 : 1;
    return text + (*text == '-' || *text == '+');
}

static const char *scan_digits(const char *text, bool is_fraction, decimal *number) {
    for (; pf_is_digit(*text); text++) {
        if (number->digits < MAX_SIGNIFICAND)
            number->digits = number->digits * 10 + (*text - '0');
        else
            number->exponent++;
        number->exponent -= is_fraction;
    }
    return text;
}

static const char *scan_exponent(const char *text, decimal *number) {
    if (*text != 'e' && *text != 'E') return text;
    double sign;
    const char *digits = scan_sign(text + 1, &sign);
    decimal power = {0};
    const char *rest = scan_digits(digits, false, &power);
    number->exponent += sign * power.digits;
    return rest > digits ? rest : text;
}

const char *pf_scan_decimal(const char *text, double *number) {
    double sign;
    text = scan_sign(text, &sign);
    if (!pf_is_digit(text[*text == '.'])) return NULL;
    decimal read = {0};
    text = scan_digits(text, false, &read);
    if (*text == '.') text = scan_digits(text + 1, true, &read);
    text = scan_exponent(text, &read);
    const double scale = read.digits == 0 || read.exponent == 0 ? 1 : pow(10, fabs(read.exponent));
    *number = sign * (read.exponent < 0 ? read.digits / scale : read.digits * scale);
    return text;
}

bool pf_starts_with_number(const char *text) {
    return pf_is_digit(text[*text == '-']);
}

const char *pf_scan_integer(const char *text, int64_t *number) {
    if (!pf_starts_with_number(text)) return NULL;
    char *end = NULL;
    *number = strtoll(text, &end, 10);
    return end;
}

bool pf_integer_between(const char *text, int64_t least, int64_t most, int64_t *number) {
    const char *end = pf_scan_integer(text, number);
    return end && !*end && *number >= least && *number <= most;
}
