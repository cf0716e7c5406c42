/* Turning bytes into cells, where each byte is a tile. Text levels spend most of their time here.
 */
#ifndef PF_FORMATS_TEXT_ALPHABET_H
#define PF_FORMATS_TEXT_ALPHABET_H

#include "level/stacks.h"

/* The stack of each byte, or PF_EMPTY_STACK for one that has not been seen. */
typedef struct {
    uint32_t stacks[256];
} pf_alphabet;

static inline void pf_alphabet_add(pf_alphabet *alphabet, char byte, uint32_t stack) {
    alphabet->stacks[(unsigned char)byte] = stack;
}

/* Writes a cell for each byte up to the first that has not been seen, and returns how many. */
static inline size_t pf_alphabet_spell(const pf_alphabet *alphabet, const char *text, size_t size,
                                       uint32_t *cells) {
    size_t done = 0;
#pragma GCC unroll 8
    for (; done < size; done++) {
        const uint32_t stack = alphabet->stacks[(unsigned char)text[done]];
        if (stack == PF_EMPTY_STACK) break;
        cells[done] = stack;
    }
    return done;
}

#endif
