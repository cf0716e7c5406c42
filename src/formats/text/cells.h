/* Reading the cells of a grid of numbers. The scanner can read any of them; plainly written runs
 * of them are taken many times faster without it. */
#ifndef PF_FORMATS_TEXT_CELLS_H
#define PF_FORMATS_TEXT_CELLS_H

#include "formats/text/alphabet.h"
#include "formats/text/scanner.h"

/* How many NULs must follow the text, so that a word can be loaded from any place in it. */
enum { PF_CELL_PADDING = sizeof(uint64_t) };

enum { PF_SPELLING_BITS = 9 };

/* Begin with the first four set and the rest zeroed. */
typedef struct {
    pf_map *map;
    pf_scanner scanner;
    const char *text_end;
    uint32_t *next; /* where the next cell's stack goes */

    pf_alphabet digits;
    /* What has lately stood between two separators, and its stack, by hash. */
    uint64_t spellings[1 << PF_SPELLING_BITS];
    uint32_t stacks[1 << PF_SPELLING_BITS];
} pf_cell_reader;

/* Reads the rest of a row, unless it would go past `end`; `more` then stays set. */
pf_status pf_read_cells(pf_cell_reader *reader, const uint32_t *end, bool *more);

#endif
