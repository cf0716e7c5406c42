/* A lower bound on the cost between any cell and a set of cells: the straight line, or what the
 * landmarks say if that is more. A step never changes it by more than the step costs. */
#ifndef PF_CORE_BOUND_H
#define PF_CORE_BOUND_H

#include "core/landmarks.h"

typedef struct {
    const pf_lattice *lattice;
    pf_axial least, most;     /* the corners of a box round the set */
    pf_cost longer, shorter;  /* what the longer and shorter side of an offset cost, a cell */
    const pf_lanes *rows;     /* NULL without landmarks */
    bool by_lanes_alone;      /* the line would seldom say more */
    const uint8_t *discounts; /* the cells' costs, where they turn a lane round; else NULL */
    int discount_unit;
    pf_cost lane_unit;
    pf_lanes low, high;
} pf_bound;

/* PF_LEAVING bounds the cost from the set, and PF_ENTERING the cost to it. */
void pf_bound_set(pf_bound *bound, pf_board *board, pf_indices set, pf_sense sense);

PF_INLINE pf_cost pf_bound_by_line(const pf_bound *bound, pf_axial point) {
    const int32_t a = point.a - PF_MAX(bound->least.a, PF_MIN(point.a, bound->most.a));
    const int32_t b = point.b - PF_MAX(bound->least.b, PF_MIN(point.b, bound->most.b));
    const int32_t longer = PF_MAX(abs(a), abs(b)), shorter = PF_MIN(abs(a), abs(b));
    /* On hexagons, a move serves both axes only where they run opposite ways. */
    const bool serves_both = bound->lattice->moves == 6 && (a ^ b) < 0;
    return (pf_cost)longer * bound->longer + (serves_both ? 0 : (pf_cost)shorter * bound->shorter);
}

PF_INLINE pf_cost pf_bound_by_lanes(const pf_bound *bound, const pf_lanes *lanes,
                                    uint16_t discount) {
    return pf_lanes_gap(lanes, discount, &bound->low, &bound->high) * bound->lane_unit;
}

PF_INLINE pf_cost pf_bound_at(const pf_bound *bound, int32_t index) {
    const uint16_t discount =
        bound->discounts ? (uint16_t)(bound->discounts[index] * bound->discount_unit) : 0;
    const pf_cost by_landmarks =
        bound->rows ? pf_bound_by_lanes(bound, &bound->rows[index], discount) : 0;
    if (bound->by_lanes_alone) return by_landmarks;
    const pf_axial point = pf_axial_of(bound->lattice->stagger, pf_cell_of(bound->lattice, index));
    const pf_cost by_line = pf_bound_by_line(bound, point);
    return PF_MAX(by_line, by_landmarks);
}

#endif
