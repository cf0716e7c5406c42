/* The cells in the air of a grid that is seen from the side. They have no edges, since a body that
 * enters one cannot go on as if it had started there. So a flood joins one to the grid only where
 * it begins or is read, by the flights that begin or end there. */
#ifndef PF_CORE_FLOOD_AIR_H
#define PF_CORE_FLOOD_AIR_H

#include "core/flood/distance_map.h"

void pf_flood_add_air_source(pf_distance_map *map, int32_t index, pf_cost value);

/* The value at which a source in the air begins; PF_UNREACHED if there is none there. */
pf_cost pf_air_source_value(const pf_distance_map *map, int32_t index);

typedef struct {
    int32_t to;
    pf_cost cost, value; /* of the flight, and of its other end; PF_UNREACHED if there is none */
} pf_air_step;

/* Of the steps down the map that have an end in the air, the cheapest in total from this position
 * to one whose value is under `most`. `blocked` is as for pf_best_step. */
pf_air_step pf_best_air_step(pf_distance_map *map, int32_t index, pf_cost most, pf_cells blocked);

/* As pf_flood_read. */
pf_cost pf_flood_read_air(pf_distance_map *map, int32_t index);

#endif
