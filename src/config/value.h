/* The value of one line of a config, as words. */
#ifndef PF_CONFIG_VALUE_H
#define PF_CONFIG_VALUE_H

#include "base/error.h"
#include "config/tiles.h"

typedef struct {
    const char *text; /* without its quotes */
    bool quoted, before_comma;
} pf_word;

typedef struct pf_value {
    pf_place place;
    const char *key;
    const char *text; /* as written, without any comment */
    pf_word *words;
    size_t count;
    struct pf_value *next; /* a later line with the same section and key */
} pf_value;

/* Fills in the text and words of a value whose place and key are set. */
pf_status pf_value_split(pf_value *value, pf_arena *arena, const char *text, pf_error *error);

/* The one word of a key that takes no list. Its lines, if it is repeated, must agree. */
pf_status pf_value_word(const pf_value *value, const char **word, pf_error *error);

/* Which of `choices` that word is. */
pf_status pf_value_choice(const pf_value *value, const char *const *choices, size_t count,
                          size_t *choice, pf_error *error);

/* That word as a whole number within these bounds. */
pf_status pf_value_between(const pf_value *value, int least, int most, int *number,
                           pf_error *error);

/* How many words this line and the later ones have. */
size_t pf_value_total(const pf_value *value);

/* Reads an ID, a range such as 2-5, or a character. */
pf_status pf_read_range(const char *word, pf_place place, pf_tile_range *range, pf_error *error);

/* Reads `count` of the value's words, from `first`, into as many ranges. */
pf_status pf_read_tiles(const pf_value *value, size_t first, size_t count, pf_tile_range *ranges,
                        pf_error *error);

#endif
