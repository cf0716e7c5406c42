/* The costs that a query adds to its goals. A flood's values are never negative, so each goal is
 * given only its extra cost: how far it is above the lowest. */
#ifndef PF_CORE_FLOOD_GOAL_COSTS_H
#define PF_CORE_FLOOD_GOAL_COSTS_H

#include "core/flood/distance_map.h"

/* Zeroed, every goal's cost is 0. */
typedef struct {
    const double *items; /* one for each goal, or NULL */
    size_t lowest_goal;
    int64_t lowest; /* its cost, in the grid's units */
} pf_goal_costs;

pf_goal_costs pf_goal_costs_of(const double *items, size_t count);

PF_INLINE pf_cost pf_extra_cost(const pf_goal_costs *costs, size_t goal) {
    return costs->items ? (pf_cost)(pf_cost_nearest(costs->items[goal]) - costs->lowest) : 0;
}

/* Turns a limit on a route plus its goal's cost into one on the route plus the extra cost. Fails if
 * every goal is past it. */
bool pf_limit_extra_costs(const pf_goal_costs *costs, pf_cost *limit);

/* ---- Reading exact costs from a map whose sources began at the extra costs ---- */

typedef struct {
    uint32_t residue, goal;
} pf_goal_fraction;

/* One goal for each fraction of a step that the extra costs have. Zeroed, it is empty. */
typedef struct {
    pf_goal_fraction *items;
    size_t count;
} pf_goal_fractions;

/* Leaves the list empty if every extra cost is whole. Else the map must have `has_fractions`. */
pf_status pf_list_fractions(pf_goal_fractions *fractions, const pf_allocator *allocator,
                            const pf_goal_costs *costs, size_t goal_count);

typedef struct {
    pf_cost extra; /* the route plus its goal's extra cost */
    double total;  /* the route plus its goal's cost */
} pf_weighted_cost;

/* What a value of the map stands for. `costs` must have items. */
pf_weighted_cost pf_weighted_cost_of(const pf_goal_costs *costs, const pf_goal_fractions *fractions,
                                     const pf_distance_map *map, pf_cost value);

#endif
