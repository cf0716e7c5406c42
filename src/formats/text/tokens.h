/* The pieces that a grid of numbers is made of. */
#ifndef PF_FORMATS_TEXT_TOKENS_H
#define PF_FORMATS_TEXT_TOKENS_H

#include "formats/text/text.h"

/* Whether the byte ends a number or a word. */
static inline bool pf_is_punctuation(char byte) {
    static const bool PUNCTUATION[256] = {
        ['\0'] = true, ['\t'] = true, ['\n'] = true, ['\r'] = true, [' '] = true, ['"'] = true,
        [','] = true,  [';'] = true,  ['['] = true,  [']'] = true,  ['{'] = true, ['}'] = true,
    };
    return PUNCTUATION[(unsigned char)byte];
}

static inline bool pf_is_tile_id(int64_t number) {
    return number >= INT32_MIN && number <= UINT32_MAX;
}

/* Reads "12", "-1", "3.0" or "1.2e+01". A number of very many digits comes out smaller, but past 32
 * bits. */
bool pf_parse_whole_number(const char *text, size_t size, int64_t *value);

/* How many of a line's first bytes are a title, column headings or the start of a declaration, if
 * it stands above a grid of numbers. */
size_t pf_title_size(pf_line line);

#endif
