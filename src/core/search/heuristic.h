/* The A* heuristics. Each is the higher of the straight-line distance and the landmarks' bound, and
 * is admissible: it never exceeds the cost of the cheapest route. */
#ifndef PF_CORE_SEARCH_HEURISTIC_H
#define PF_CORE_SEARCH_HEURISTIC_H

#include "core/search/block_landmarks.h"
#include "core/search/cell_landmarks.h"

/* ---- On plain floor: between any cell and a set of cells ---- */

typedef struct {
    pf_cost longer, shorter;     /* what the longer and shorter side of an offset cost, a cell */
    const pf_landmark_row *rows; /* NULL without landmarks */
    pf_cost landmark_unit;
    pf_landmark_row low, high; /* the range of each landmark's distances over the set */
} pf_cell_heuristic;

void pf_cell_heuristic_init(pf_cell_heuristic *heuristic, const pf_grid_data *data,
                            const pf_cell_landmarks *landmarks, pf_cells set);

PF_INLINE pf_cost pf_line_estimate(const pf_cell_heuristic *heuristic, int32_t wide, int32_t tall) {
    return (uint32_t)(wide + tall) * heuristic->shorter +
           (uint32_t)PF_MAX(wide, tall) * (heuristic->longer - heuristic->shorter);
}

PF_INLINE pf_cost pf_landmark_estimate(const pf_cell_heuristic *heuristic,
                                       const pf_landmark_row *row) {
    return pf_row_gap(row, &heuristic->low, &heuristic->high) * heuristic->landmark_unit;
}

/* Both, for a set that is the one cell `from`. */
pf_cost pf_cell_estimate(const pf_cell_heuristic *heuristic, const pf_grid_data *data, pf_cell from,
                         pf_cell to);

/* ---- On any ground: from the start to the lanes of blocks' borders ---- */

/* The start, and the costs from it to its block's border. A route may leave a block with links
 * without crossing that, so there they are the costs back to the start. */
typedef struct {
    pf_border_buffer border;
    pf_sense sense;
    pf_axial point;
    pf_block_address address;
} pf_search_start;

/* For a backward map whose sources have been added. It takes the potentials that give the highest
 * bound between the start and the source that is first in the map's queue. `landmarks` may be
 * NULL, and must be for wide lanes. */
void pf_block_heuristic_init(pf_block_heuristic *heuristic, pf_distance_map *map,
                             pf_block_landmarks *landmarks, const pf_search_start *start);

#endif
