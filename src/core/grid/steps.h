/* The steps that can be taken from a cell. Whatever walks a grid from outside the core does so
 * through this, and so needs no knowledge of corner rules, staggers, seams or links. */
#ifndef PF_CORE_GRID_STEPS_H
#define PF_CORE_GRID_STEPS_H

#include "pathfind.h"

typedef enum { PF_STEP_WALK, PF_STEP_LINK } pf_step_kind;

/* Cells on the way from one end of a step to the other. Unless the body fits on `needed` of them,
 * the step cannot be taken. */
typedef struct {
    pf_cell cells[2];
    int count, needed;
} pf_clearance;

typedef struct {
    pf_cell from, to;
    pf_step_kind kind;
    double cost;
    pf_clearance clearance;

    /* Private. */
    int32_t index; /* 0 before the first step */
    unsigned moves;
    const void *link;
} pf_step_iterator;

/* for (pf_step_iterator step = {.from = cell}; pf_next_step(grid, &step);) ...
 * Moves come first, those that share a side before diagonals, and then links. A cell where the body
 * does not fit has no steps. The grid must not be edited during the loop. */
bool pf_next_step(const pf_grid *grid, pf_step_iterator *step);

/* Lists the neighbours across the sides of a cell of the grid that face some compass points, and
 * returns how many. Where no side faces a point, the two nearest to it do. The points are bits, in
 * the order of the directions in topology.h. */
int pf_neighbours_towards(const pf_grid *grid, pf_cell cell, unsigned compass_points,
                          pf_cell neighbours[PF_MOST_SIDES]);

/* Brings a cell that lies past an edge that wraps back onto the grid. */
pf_cell pf_grid_wrapped(const pf_grid *grid, pf_cell cell);

/* Where `to` is when seen from `from`: past an edge of the grid, if it is nearer across a seam. */
pf_cell pf_grid_nearest_copy(const pf_grid *grid, pf_cell from, pf_cell to);

/* Whether the body covers a cell when its top-left cell is on `position`. */
bool pf_grid_body_covers(const pf_grid *grid, pf_cell position, pf_cell cell);

#endif
