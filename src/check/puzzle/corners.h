/* The corners that a step cuts. */
#ifndef PF_CHECK_PUZZLE_CORNERS_H
#define PF_CHECK_PUZZLE_CORNERS_H

#include "pathfind.h"

/* Whether two spots meet corner to corner. If so, `sides` become the two spots between them. */
bool pf_find_corners(const pf_grid *grid, pf_cell from, pf_cell to, pf_cell sides[2]);

/* The same for a step that pf_each_step gave, if the corner rule has a say in it. */
bool pf_step_cuts_corners(const pf_grid *grid, pf_cell from, pf_cell to, double cost,
                          pf_cell sides[2]);

/* Whether the grid's corner rule lets a step pass between these spots. */
bool pf_corners_are_clear(const pf_grid *grid, const pf_cell sides[2]);

static inline bool pf_step_is_link(const pf_grid *grid, pf_cell from, pf_cell to, double cost) {
    return pf_grid_link_cost(grid, from, to) == cost;
}

#endif
