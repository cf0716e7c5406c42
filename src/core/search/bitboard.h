/* Square cells as patches of 8 by 8, a bit for each, with a border of solid patches. */
#ifndef PF_CORE_SEARCH_BITBOARD_H
#define PF_CORE_SEARCH_BITBOARD_H

#include "core/grid/data.h"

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

/* The cells of a patch that step each way. */
typedef struct {
    uint64_t east, west, south, north;
} pf_patch_movers;

typedef struct {
    int32_t columns, count;
    pf_patch_movers *moves; /* of each patch; NULL unless the grid had fences when this was built */
    pf_patch items[];
} pf_bitboard;

/* Builds the bitboard if `*bitboard` is NULL. It is freed with pf_free. */
pf_status pf_bitboard_prepare(pf_bitboard **bitboard, const pf_grid_data *data);

/* After a change to the cells in `box`. One with no room for a new fence is freed. */
void pf_bitboard_update(pf_bitboard **bitboard, const pf_grid_data *data, pf_box box);

/* The cell may be one off the grid. */
PF_INLINE pf_patch *pf_patch_of(pf_bitboard *bitboard, pf_cell cell) {
    return &bitboard->items[((cell.y >> 3) + 1) * bitboard->columns + (cell.x >> 3) + 1];
}

PF_INLINE uint64_t pf_patch_bit(pf_cell cell) {
    return UINT64_C(1) << ((cell.y & 7) * PF_PATCH_SIDE + (cell.x & 7));
}

#endif
