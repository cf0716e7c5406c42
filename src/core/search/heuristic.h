/* The A* heuristic: a lower bound on the cost between any cell and a set of cells. It is the
 * straight-line distance, or the landmarks' bound if that is higher. It is admissible and
 * consistent. */
#ifndef PF_CORE_SEARCH_HEURISTIC_H
#define PF_CORE_SEARCH_HEURISTIC_H

#include "core/search/landmarks.h"

typedef struct {
    const pf_topology *topology;
    pf_axial least, most;        /* the corners of a box around the set */
    pf_cost longer, shorter;     /* what the longer and shorter side of an offset cost, a cell */
    const pf_landmark_row *rows; /* NULL without landmarks */
    bool landmarks_only;         /* the line would seldom be higher */
    const uint8_t *
        discounts; /* the cells' costs, where they give the distance to a landmark too; else NULL */
    int discount_unit;
    pf_cost landmark_unit;
    pf_landmark_row low, high;
} pf_heuristic;

/* PF_FORWARD bounds the cost from the set, and PF_BACKWARD the cost to it. */
void pf_heuristic_init(pf_heuristic *heuristic, const pf_grid_data *data,
                       const pf_landmarks *landmarks, pf_indices set, pf_sense sense);

PF_INLINE pf_cost pf_line_estimate(const pf_heuristic *heuristic, pf_axial point) {
    const int32_t a = point.a - PF_MAX(heuristic->least.a, PF_MIN(point.a, heuristic->most.a));
    const int32_t b = point.b - PF_MAX(heuristic->least.b, PF_MIN(point.b, heuristic->most.b));
    const int32_t longer = PF_MAX(abs(a), abs(b)), shorter = PF_MIN(abs(a), abs(b));
    /* On hexagons, a move serves both axes only where they run opposite ways. */
    const bool serves_both = heuristic->topology->moves == 6 && (a ^ b) < 0;
    return (pf_cost)longer * heuristic->longer +
           (serves_both ? 0 : (pf_cost)shorter * heuristic->shorter);
}

PF_INLINE pf_cost pf_landmark_estimate(const pf_heuristic *heuristic, const pf_landmark_row *row,
                                       uint16_t discount) {
    return pf_row_gap(row, discount, &heuristic->low, &heuristic->high) * heuristic->landmark_unit;
}

PF_INLINE pf_cost pf_estimate(const pf_heuristic *heuristic, int32_t index) {
    const uint16_t discount =
        heuristic->discounts ? (uint16_t)(heuristic->discounts[index] * heuristic->discount_unit)
                             : 0;
    const pf_cost by_landmarks =
        heuristic->rows ? pf_landmark_estimate(heuristic, &heuristic->rows[index], discount) : 0;
    if (heuristic->landmarks_only) return by_landmarks;
    const pf_axial point =
        pf_axial_of(heuristic->topology->stagger, pf_cell_of(heuristic->topology, index));
    const pf_cost by_line = pf_line_estimate(heuristic, point);
    return PF_MAX(by_line, by_landmarks);
}

#endif
