#include "check/puzzle/corners.h"

#include "core/lattice.h"

bool pf_find_corners(const pf_grid *grid, pf_cell from, pf_cell to, pf_cell sides[2]) {
    const pf_stagger stagger = pf_grid_movement(grid).stagger;
    const pf_axial one = pf_axial_of(stagger, from), other = pf_axial_of(stagger, to);
    if (abs(one.a - other.a) != 1 || abs(one.b - other.b) != 1) return false;
    sides[0] = pf_cell_at_axial(stagger, (pf_axial){other.a, one.b});
    sides[1] = pf_cell_at_axial(stagger, (pf_axial){one.a, other.b});
    return true;
}

bool pf_step_cuts_corners(const pf_grid *grid, pf_cell from, pf_cell to, double cost,
                          pf_cell sides[2]) {
    const pf_movement movement = pf_grid_movement(grid);
    return movement.moves == 8 && movement.corners != PF_CORNERS_BOTH &&
           pf_find_corners(grid, from, to, sides) && !pf_step_is_link(grid, from, to, cost);
}

bool pf_corners_are_clear(const pf_grid *grid, const pf_cell sides[2]) {
    const int blocked = !pf_walkable(grid, sides[0]) + !pf_walkable(grid, sides[1]);
    return blocked <= (int)pf_grid_movement(grid).corners;
}
