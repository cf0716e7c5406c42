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

/* A fraction of a step that some goal's extra cost has. */
typedef struct {
    uint16_t residue, value; /* in a map's units */
    uint32_t cost;           /* in the grid's */
    double base;             /* that goal's cost, less the whole steps of its extra cost */
} pf_goal_fraction;

/* In order of residue, and so with the lowest goal's first. Zeroed, it is empty. */
typedef struct {
    pf_goal_fraction *items;
    size_t count;
    size_t last_found;  /* the next cell to be read is likely to have the same */
    bool has_fractions; /* some extra cost is not whole, so the map needs the option of that name */
} pf_goal_fractions;

/* The list is empty only if `costs` has no items, or `goal_count` is 0. */
pf_status pf_list_fractions(pf_goal_fractions *fractions, const pf_allocator *allocator,
                            const pf_goal_costs *costs, size_t goal_count);

typedef struct {
    pf_cost extra; /* the route plus its goal's extra cost */
    double total;  /* the route plus its goal's cost */
} pf_weighted_cost;

/* What a value of the map stands for. The list must not be empty. */
pf_weighted_cost pf_weighted_cost_of(pf_goal_fractions *fractions, const pf_distance_map *map,
                                     pf_cost value);

#endif
