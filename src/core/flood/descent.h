/* Walking down a distance map, towards its sources. The steps depend on the cheapest costs alone,
 * not on tables, heuristics or the order of expansion, which is why no cache can change a route. */
#ifndef PF_CORE_FLOOD_DESCENT_H
#define PF_CORE_FLOOD_DESCENT_H

#include "core/flood/distance_map.h"
#include "core/route/route.h"

/* Finds the step to a lower cell that is cheapest in total, the first on a tie. `value` is that of
 * `from`. No step ends with the body on a cell of `blocked` that it does not already cover. */
bool pf_best_step(pf_distance_map *map, pf_axial from, pf_cost value, pf_cells blocked,
                  pf_axial *to);

/* The same from a cell that is solid or closed, and so has no value. */
bool pf_best_step_out(pf_distance_map *map, pf_axial from, pf_cells blocked, pf_axial *to);

/* Writes the route from `from`, of this value, to a source. It keeps its direction for as long as
 * that is cheapest, and then takes the first step that is, preferring those inside the block ahead.
 * Every lane that a cheapest route crosses must be final. */
pf_status pf_descend(pf_distance_map *map, pf_axial from, pf_cost value, pf_route *result);

#endif
