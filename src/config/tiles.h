/* Tiles, as IDs and as characters, and sets of them. */
#ifndef PF_CONFIG_TILES_H
#define PF_CONFIG_TILES_H

#include "pathfind_level.h"

typedef struct {
    pf_tile first, last;
} pf_tile_range;

/* Sorted, with gaps between them. */
typedef struct {
    const pf_tile_range *ranges;
    size_t count;
} pf_tile_set;

static inline bool pf_tile_is_id(pf_tile tile) {
    return tile >= INT32_MIN && tile <= UINT32_MAX;
}

/* Whether this is an ID, a character or PF_NO_TILE. */
bool pf_tile_is_valid(pf_tile tile);

/* Sorts and merges the ranges in place. */
pf_tile_set pf_tile_set_of(pf_tile_range *ranges, size_t count);
bool pf_tile_set_has(pf_tile_set set, pf_tile tile);

#endif
