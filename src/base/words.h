/* Comparing names. Only ASCII letters have a case here, so the host's locale changes nothing. */
#ifndef PF_BASE_WORDS_H
#define PF_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

static inline char pf_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static inline bool pf_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Byte for byte. Either may be NULL. */
bool pf_same_text(const char *one, const char *other);

/* These ignore letter case. */
bool pf_same_word(const char *one, const char *other);
bool pf_starts_with_word(const char *text, const char *prefix);
bool pf_ends_with_word(const char *text, const char *suffix);

/* The fewest letters to add, drop, change or swap. Only the first 63 of each word count. */
int pf_word_distance(const char *one, const char *other);

/* For "did you mean": the first of the nearest choices, or NULL if there are none. */
const char *pf_nearest_word(const char *word, const char *const *choices, size_t count);

#endif
