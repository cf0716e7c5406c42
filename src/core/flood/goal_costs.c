/* A map rounds a fraction of a step to its own unit, but the exact cost can be read back. Straight
 * steps leave a value's remainder alone, and each diagonal raises its residue (see
 * pf_narrow_residue) by one. So the goal's fraction is taken to be the one with the nearest residue
 * below the value's. Where two fractions fit, their costs differ by under two units. */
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

static pf_goal_fraction fraction_of(const pf_goal_costs *costs, size_t goal) {
    const pf_cost extra = pf_extra_cost(costs, goal), whole = extra / PF_UNIT,
                  value = extra % PF_UNIT * PF_NARROW_UNIT / PF_UNIT;
    return (pf_goal_fraction){(uint16_t)pf_narrow_residue(value), (uint16_t)value,
                              (uint32_t)(extra % PF_UNIT), costs->items[goal] - (double)whole};
}

/* The last fraction whose residue is at most this. */
PF_INLINE size_t find_fraction(pf_goal_fractions *fractions, uint32_t residue) {
    const pf_goal_fraction *items = fractions->items;
    size_t low = fractions->last_found;
    if (items[low].residue <= residue &&
        (low + 1 == fractions->count || residue < items[low + 1].residue))
        return low;
    low = 0;
    for (size_t count = fractions->count; count > 1; count -= count / 2)
        low += items[low + count / 2].residue <= residue ? count / 2 : 0;
    return fractions->last_found = low;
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
    *fractions = (pf_goal_fractions){.items = fractions->items};
    if (!costs->items || goal_count == 0) return PF_OK;
    PF_TRY(insert(fractions, allocator, 0, fraction_of(costs, costs->lowest_goal)));
    for (size_t goal = 0; goal < goal_count; goal++) {
        const pf_goal_fraction fraction = fraction_of(costs, goal);
        const size_t before = find_fraction(fractions, fraction.residue);
        fractions->has_fractions |= fraction.cost > 0;
        if (fractions->items[before].residue != fraction.residue)
            PF_TRY(insert(fractions, allocator, before + 1, fraction));
    }
    return PF_OK;
}

pf_weighted_cost pf_weighted_cost_of(pf_goal_fractions *fractions, const pf_distance_map *map,
                                     pf_cost value) {
    const pf_goal_fraction *fraction =
        &fractions
             ->items[fractions->has_fractions ? find_fraction(fractions, pf_narrow_residue(value))
                                              : 0];
    const pf_cost steps = pf_flood_cost(map, value - fraction->value);
    return (pf_weighted_cost){steps + fraction->cost, pf_cost_value(steps) + fraction->base};
}
