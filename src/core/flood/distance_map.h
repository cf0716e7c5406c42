/* What a flood found. A small flood keeps only the runs of cells that it reached, so that neither
 * its time nor its memory depends on the size of the grid. */
#ifndef PF_CORE_FLOOD_DISTANCE_MAP_H
#define PF_CORE_FLOOD_DISTANCE_MAP_H

#include "core/flood/flood.h"

/* Indices that follow each other, and so lie in one stored row. */
typedef struct {
    int32_t first, length;
    int32_t place; /* of its first cost in `run_costs` */
} pf_cell_run;

/* Zeroed, it has reached nothing. */
typedef struct {
    bool is_whole;
    pf_distances whole;
    pf_cell_run *runs; /* in order */
    size_t run_count;
    pf_cost *run_costs;
} pf_distance_map;

/* Floods, reusing its memory. */
pf_status pf_distance_map_fill(pf_distance_map *map, const pf_flood *flood, pf_indices sources);

void pf_distance_map_free(const pf_grid_data *data, pf_distance_map *map);
size_t pf_distance_map_bytes(const pf_distance_map *map);

pf_cost pf_distance_map_run_cost(const pf_distance_map *map, int32_t index);

PF_INLINE pf_cost pf_distance_map_at(const pf_distance_map *map, int32_t index) {
    return map->is_whole ? pf_distance_at(&map->whole, index)
                         : pf_distance_map_run_cost(map, index);
}

/* Moves `index` on to the first that was reached, unless it was itself. Fails if there is none. */
bool pf_distance_map_seek(const pf_grid_data *data, const pf_distance_map *map, int32_t *index);

#endif
