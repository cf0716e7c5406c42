/* The steps that can be taken from a cell. Whatever walks a grid from outside the core does so
 * through this, and so needs no knowledge of corner rules, staggers, seams or links. */
#ifndef PF_CORE_GRID_STEPS_H
#define PF_CORE_GRID_STEPS_H

#include "pathfind.h"

/* Or a fall. */
static inline bool pf_is_jump(pf_step_kind kind) {
    return kind == PF_STEP_JUMP || kind == PF_STEP_FALL;
}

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
    const void *link, *jump;
} pf_step_iterator;

/* for (pf_step_iterator step = {.from = cell}; pf_next_step(grid, &step);) ...
 * Moves come first, those that share a side before diagonals, then links, and then jumps and falls.
 * A cell where the body does not fit has no steps. The grid must not be edited during the loop.
 *
 * From the side, pf_grid_find_jumps must have been called since the last edit. A cell in the air
 * has no steps unless a link ends there. A jump is left out if walking, alone or with a shorter
 * jump, costs no more, and none has a clearance: pf_find_arc gives its cells, and tells a fall from
 * a jump. */
bool pf_next_step(const pf_grid *grid, pf_step_iterator *step);

/* Moves on, in reading order, to the next position that may have steps. Begin at {-1, 0}. From the
 * side, those are a small part of the grid. */
bool pf_next_foothold(const pf_grid *grid, pf_cell *position);

/* From the side, a stretch of a row that can be walked along both ways. */
typedef struct {
    pf_cell first;
    int32_t length;
} pf_ledge;

/* Moves on to the next, in reading order. Each foothold is on one. Begin with a zeroed ledge. */
bool pf_next_ledge(const pf_grid *grid, pf_ledge *ledge);

/* From one cell of a ledge to another. */
double pf_walk_cost(const pf_grid *grid, pf_cell from, pf_cell to);

typedef pf_status pf_ledge_step_visitor(void *context, const pf_step_iterator *step);

/* Visits the steps from its cells, but for the walks along it. It stops at the first failure. */
pf_status pf_each_step_off(const pf_grid *grid, pf_ledge ledge, pf_ledge_step_visitor *visit,
                           void *context);

bool pf_grid_has_fences(const pf_grid *grid);

/* Works out the jumps that are not yet known. From above, it does nothing. */
pf_status pf_grid_find_jumps(const pf_grid *grid);

/* Calls `visit` with the cheapest jump or fall from each cell that has steps to each of `positions`
 * that it can touch, whether or not it can then land. Positions where the body can stand count too.
 * If it `skips_dominated`, jumps may be left out as they are by pf_next_step. */
pf_status pf_each_jump_into(const pf_grid *grid, pf_cells positions, bool skips_dominated,
                            pf_arc_visitor *visit, void *context);

/* Calls `visit` for each pair of cells between which a jump or fall can pass through any of
 * `positions`. It may land where it began. Its cost is that of one such arc. */
pf_status pf_each_jump_through(const pf_grid *grid, pf_cells positions, pf_arc_visitor *visit,
                               void *context);

/* As pf_find_arc, but if there are any positions in `via` the arc passes one, and may then end
 * where it began. The body covers no cell of `blocked`, but for those under it at the start. */
pf_status pf_find_arc_through(const pf_grid *grid, pf_cell from, pf_cell to, pf_cells via,
                              pf_cells blocked, pf_arc *arc, pf_cell_visitor *visit, void *context);

/* pf_each_jump_into or, if it `lands`, pf_each_jump_through, from one cell, which may be in the
 * air. */
pf_status pf_each_jump_from(const pf_grid *grid, pf_cell from, pf_cells positions, bool lands,
                            pf_arc_visitor *visit, void *context);

/* Lists the neighbours across the sides of a cell of the grid that face some compass points, and
 * returns how many. Where no side faces a point, the two nearest to it do. The points are bits, in
 * the order of the directions in topology.h. */
int pf_neighbours_towards(const pf_grid *grid, pf_cell cell, unsigned compass_points,
                          pf_cell neighbours[PF_MOST_SIDES]);

/* Brings a cell that lies past an edge that wraps back onto the grid. */
pf_cell pf_grid_wrapped(const pf_grid *grid, pf_cell cell);

/* Where `to` is when seen from `from`: past an edge of the grid, if it is nearer across a seam. */
pf_cell pf_grid_nearest_copy(const pf_grid *grid, pf_cell from, pf_cell to);

/* Whether the body covers a cell when it is placed on `position`. */
bool pf_grid_body_covers(const pf_grid *grid, pf_cell position, pf_cell cell);

#endif
