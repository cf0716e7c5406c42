/* A map rounds a fraction of a step to its own unit, but the exact cost can be read back. Straight
 * steps leave a value's remainder alone, and each diagonal raises its residue (see
 * pf_narrow_residue) by one. So the goal's fraction is taken to be the one with the nearest residue
 * below the value's. Where two fractions fit, their costs differ by less than two of those units.
 */
#include "core/flood/goal_costs.h"

pf_goal_costs pf_goal_costs_of(const double *items, size_t count) {
    if (!items || count == 0) return (pf_goal_costs){0};
    size_t lowest = 0;
    for (size_t goal = 1; goal < count; goal++)
        if (items[goal] < items[lowest]) lowest = goal;
    return (pf_goal_costs){items, lowest, pf_cost_nearest(items[lowest])};
}

bool pf_limit_extra_costs(const pf_goal_costs *costs, pf_cost *limit) {
    if (!costs->items || *limit == PF_COST_LIMIT) return true;
    /* A goal's cost may have been rounded up, and the limit down. */
    const int64_t left = (int64_t)*limit + 1 - costs->lowest;
    *limit = (pf_cost)PF_MIN(PF_MAX(left, 0), (int64_t)PF_COST_LIMIT - 1);
    return left >= 0;
}

static pf_cost fraction_value(pf_cost extra) {
    return extra % PF_UNIT * PF_NARROW_UNIT / PF_UNIT;
}

/* The last fraction whose residue is at most this. The first is that of the lowest goal, 0. */
static size_t find_fraction(const pf_goal_fractions *fractions, uint32_t residue) {
    size_t low = 0;
    for (size_t count = fractions->count; count > 1; count -= count / 2)
        if (fractions->items[low + count / 2].residue <= residue) low += count / 2;
    return low;
}

static pf_status insert(pf_goal_fractions *fractions, const pf_allocator *allocator, size_t place,
                        pf_goal_fraction fraction) {
    PF_TRY(PF_RESERVE(allocator, fractions->items, fractions->count + 1));
    memmove(fractions->items + place + 1, fractions->items + place,
            (fractions->count++ - place) * sizeof fraction);
    fractions->items[place] = fraction;
    return PF_OK;
}

pf_status pf_list_fractions(pf_goal_fractions *fractions, const pf_allocator *allocator,
                            const pf_goal_costs *costs, size_t goal_count) {
    fractions->count = 0;
    for (size_t goal = 0; costs->items && goal < goal_count; goal++) {
        const uint32_t residue = pf_narrow_residue(fraction_value(pf_extra_cost(costs, goal)));
        if (pf_extra_cost(costs, goal) % PF_UNIT == 0) continue;
        if (fractions->count == 0)
            PF_TRY(insert(fractions, allocator, 0,
                          (pf_goal_fraction){0, (uint32_t)costs->lowest_goal}));
        const size_t before = find_fraction(fractions, residue);
        if (fractions->items[before].residue != residue)
            PF_TRY(insert(fractions, allocator, before + 1,
                          (pf_goal_fraction){residue, (uint32_t)goal}));
    }
    return PF_OK;
}

pf_weighted_cost pf_weighted_cost_of(const pf_goal_costs *costs, const pf_goal_fractions *fractions,
                                     const pf_distance_map *map, pf_cost value) {
    const size_t goal =
        fractions->count > 0
            ? fractions->items[find_fraction(fractions, pf_narrow_residue(value))].goal
            : costs->lowest_goal;
    const pf_cost extra = pf_extra_cost(costs, goal), whole = extra / PF_UNIT;
    const pf_cost steps = pf_flood_cost(map, value - fraction_value(extra));
    return (pf_weighted_cost){steps + extra % PF_UNIT,
                              pf_cost_value(steps) + (costs->items[goal] - (double)whole)};
}
