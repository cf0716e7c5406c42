/* Strings: building them, comparing them, and reading numbers from them. Nothing here depends on
 * the host's locale, so only ASCII letters have a case, and strtod is not used. */
#ifndef PF_BASE_TEXT_H
#define PF_BASE_TEXT_H

#include <stdarg.h>

#include "base/compiler.h"
#include "base/memory.h"

/* ---- Building ---- */

/* A growable string. A failed allocation is stored in `status`, so check once, at the end. Begin
 * with `(pf_text){.allocator = ...}`. */
typedef struct {
    pf_allocator allocator;
    char *bytes; /* NULL, or ends in a NUL */
    size_t size;
    pf_status status;
} pf_text;

void pf_text_add(pf_text *text, const char *bytes, size_t size);
void pf_text_add_string(pf_text *text, const char *string);
void pf_text_format(pf_text *text, const char *pattern, ...) PF_PRINTF(2, 3);
void pf_text_format_list(pf_text *text, const char *pattern, va_list arguments) PF_PRINTF(2, 0);

/* Never NULL. */
const char *pf_text_string(const pf_text *text);

/* Empties the text and keeps its memory. */
void pf_text_clear(pf_text *text);
void pf_text_free(pf_text *text);

/* Copies the text into the arena, and frees it. NULL if either ran out of memory. */
char *pf_move_to_arena(pf_arena *arena, pf_text *text);

/* NULL if memory runs out. */
char *pf_arena_printf(pf_arena *arena, const char *pattern, ...) PF_PRINTF(2, 3);

/* pf_arena_string, in lower case. */
char *pf_arena_lower_case(pf_arena *arena, const char *text, size_t size);

/* ---- Comparing ---- */

static inline char pf_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static inline void pf_lower_bytes(char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = pf_lower(bytes[i]);
}

static inline bool pf_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static inline bool pf_is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

static inline bool pf_is_one_of(char byte, const char *choices) {
    return byte != '\0' && strchr(choices, byte);
}

/* For bytes that need not end in a NUL. */
static inline bool pf_bytes_begin_with(const char *from, const char *end, const char *prefix) {
    return (size_t)(end - from) >= strlen(prefix) && memcmp(from, prefix, strlen(prefix)) == 0;
}

/* Byte for byte. Either may be NULL. */
bool pf_same_text(const char *one, const char *other);

/* For qsort: each item is a string, or a struct that begins with one. */
int pf_compare_strings(const void *one, const void *other);

/* These ignore letter case. */
bool pf_same_word(const char *one, const char *other);
bool pf_starts_with_word(const char *text, const char *prefix);
bool pf_ends_with_word(const char *text, const char *suffix);
bool pf_ends_with_any(const char *text, const char *const *suffixes); /* NULL ends them */

/* Edit distance: the fewest letters to add, drop, change or swap. Only the first 63 count. */
int pf_word_distance(const char *one, const char *other);

/* For "did you mean": the first of the nearest choices, or NULL if there are none. */
const char *pf_nearest_word(const char *word, const char *const *choices, size_t count);

/* ---- UTF-8 that is known to be valid; see base/os.h ---- */

static inline bool pf_continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static inline size_t pf_count_characters(const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += !pf_continues_character(text[i]);
    return count;
}

/* ---- Numbers ---- */

/* Reads a number such as -12, .5 or 1e+06, and returns what follows it; NULL if there is none.
 * Up to 15 digits with an exponent up to 22 give the nearest double. Overflow gives infinity. */
const char *pf_scan_decimal(const char *text, double *number);

/* The same for a whole number. Overflow gives the nearest that fits. */
const char *pf_scan_integer(const char *text, int64_t *number);

/* Whether pf_scan_integer would find one. */
bool pf_starts_with_number(const char *text);

/* Whether the text is just a whole number from `least` to `most`. */
bool pf_integer_between(const char *text, int64_t least, int64_t most, int64_t *number);

#endif
