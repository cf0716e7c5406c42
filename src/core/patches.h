/* A square board as patches of 8 by 8 cells, a bit for each, with a border of solid patches. */
#ifndef PF_CORE_PATCHES_H
#define PF_CORE_PATCHES_H

#include "core/board.h"

enum { PF_PATCH_SIDE = 8 };

/* All but `floor` belong to the search, and are 0 between searches. */
typedef struct {
    uint64_t floor;
    uint64_t seen;
    uint64_t odd;     /* seen after an odd number of detours */
    uint64_t waiting; /* reached, and yet to be spread from */
    uint64_t fresh;   /* seen since the last detour */
    int32_t column, row;
} pf_patch;

typedef struct pf_patches {
    int32_t columns, count;
    pf_patch items[];
} pf_patches;

pf_status pf_patches_prepare(pf_board *board);
void pf_patches_update(pf_board *board, pf_box box);
void pf_patches_drop(pf_board *board);

/* The cell may be one off the board. */
PF_INLINE pf_patch *pf_patch_of(pf_patches *patches, pf_cell cell) {
    return &patches->items[((cell.y >> 3) + 1) * patches->columns + (cell.x >> 3) + 1];
}

PF_INLINE uint64_t pf_patch_bit(pf_cell cell) {
    return UINT64_C(1) << ((cell.y & 7) * PF_PATCH_SIDE + (cell.x & 7));
}

#endif
