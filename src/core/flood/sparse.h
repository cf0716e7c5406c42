/* The flood of a grid that is seen from the side. Few of its cells have edges, and most edges are
 * jumps, so sweeping whole blocks would gain nothing. The queue holds single cells instead. Their
 * values lie in the blocks as ever, so whatever reads a map reads this one alike. */
#ifndef PF_CORE_FLOOD_SPARSE_H
#define PF_CORE_FLOOD_SPARSE_H

#include "core/flood/distance_map.h"

/* Lowers a cell that has edges to this value, and queues it. */
void pf_sparse_reach(pf_distance_map *map, int32_t index, pf_cost value);

/* Queues the cells of a block whose values the caller has set. */
void pf_sparse_seed(pf_distance_map *map, pf_block_position position);

void pf_sparse_flood_up_to(pf_distance_map *map, pf_cost most);

/* As pf_flood_read. With a heuristic, the point must be the one that it leads to, and every cell
 * that could lie on a cheapest route is expanded. */
pf_cost pf_sparse_read(pf_distance_map *map, pf_axial point);

#endif
