/* The arithmetic of staggered and hexagonal grids, where every other row or column is shifted by
 * half a cell. */
#ifndef PF_CORE_GRID_STAGGER_H
#define PF_CORE_GRID_STAGGER_H

#include "base/compiler.h"
#include "pathfind.h"

PF_INLINE bool pf_cells_equal(pf_cell one, pf_cell other) {
    return one.x == other.x && one.y == other.y;
}

/* Coordinates in which each direction is one fixed vector. On square cells they are x and y. */
typedef struct {
    int32_t a, b;
} pf_axial;

PF_INLINE bool pf_staggers_columns(pf_stagger stagger) {
    return stagger >= PF_ODD_Q;
}

/* Columns that are staggered are stored, and treated, as rows. */
PF_INLINE pf_cell pf_as_rows(pf_stagger stagger, pf_cell cell) {
    return pf_staggers_columns(stagger) ? (pf_cell){cell.y, cell.x} : cell;
}

/* 1 if the row is shifted by half a cell. */
PF_INLINE int32_t pf_shift_of(pf_stagger stagger, int32_t row) {
    return (row & 1) ^ (stagger == PF_EVEN_R || stagger == PF_EVEN_Q);
}

/* An odd number of staggered rows that wraps would put two with the same shift side by side. */
PF_INLINE bool pf_can_wrap(pf_movement movement, int32_t width, int32_t height) {
    const bool by_columns = pf_staggers_columns(movement.stagger);
    return !movement.stagger || !(movement.wrap & (by_columns ? PF_WRAP_X : PF_WRAP_Y)) ||
           (by_columns ? width : height) % 2 == 0;
}

PF_INLINE pf_axial pf_axial_of(pf_stagger stagger, pf_cell cell) {
    if (stagger == PF_UNSTAGGERED) return (pf_axial){cell.x, cell.y};
    const pf_cell stored = pf_as_rows(stagger, cell);
    const int32_t a = stored.x + ((stored.y + pf_shift_of(stagger, stored.y)) >> 1);
    return (pf_axial){a, stored.y - a};
}

PF_INLINE pf_cell pf_cell_at_axial(pf_stagger stagger, pf_axial point) {
    if (stagger == PF_UNSTAGGERED) return (pf_cell){point.a, point.b};
    const int32_t row = point.a + point.b;
    return pf_as_rows(stagger, (pf_cell){point.a - ((row + pf_shift_of(stagger, row)) >> 1), row});
}

#endif
