/* How often each layer of a map holds each tile. */
#ifndef PF_LEVEL_CENSUS_H
#define PF_LEVEL_CENSUS_H

#include "level/map.h"

/* In order of tile. Empty cells are left out. */
typedef struct {
    const pf_tile_count *items;
    size_t count;
} pf_census;

/* Gives one census for each layer, of its tiles as the file stores them. They are made in `arena`,
 * and may point into the map. */
pf_status pf_map_census(const pf_map *map, pf_arena *arena, const pf_census **layers);

#endif
