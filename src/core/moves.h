/* From terrain to where the body fits and which steps it can take. */
#ifndef PF_CORE_MOVES_H
#define PF_CORE_MOVES_H

#include "core/board.h"

/* Visits a box a stored row at a time. */
typedef struct {
    const pf_lattice *lattice;
    pf_cell next; /* as rows */
    int32_t last_row;
    int32_t first, length; /* the indices of the row being visited */
} pf_rows;

PF_INLINE pf_rows pf_rows_of(const pf_lattice *lattice, pf_box box) {
    const pf_cell first = pf_as_rows(lattice->stagger, box.first);
    const pf_cell last = pf_as_rows(lattice->stagger, box.last);
    return (pf_rows){lattice, first, last.y, 0, last.x - first.x + 1};
}

PF_INLINE bool pf_rows_next(pf_rows *rows) {
    if (rows->next.y > rows->last_row) return false;
    rows->first = pf_index_of(rows->lattice, pf_as_rows(rows->lattice->stagger, rows->next));
    rows->next.y++;
    return true;
}

/* The places at which the body would cover this cell. */
PF_INLINE pf_box pf_box_covering(const pf_board *board, pf_cell cell) {
    return pf_box_grown(&board->lattice, (pf_box){cell, cell}, board->movement.size - 1, 0);
}

/* The places whose cost or moves depend on this cell. */
pf_box pf_box_affected_by(const pf_board *board, pf_cell cell);

/* Works out `cost` and `moves` again for the places in `box`. */
void pf_derive_moves(pf_board *board, pf_box box);

/* Changes a cell's cost and the moves round it, and tells neither the census nor any cache. */
void pf_set_ground(pf_board *board, pf_cell cell, uint8_t cost);

/* The corner rule: whether a diagonal step may pass this many free side cells. */
PF_INLINE bool pf_may_pass(const pf_board *board, int free_sides) {
    return free_sides + (int)board->movement.corners >= 2;
}

/* The sides that a diagonal step passes. */
PF_INLINE int pf_side_across(int diagonal) {
    return pf_vector_of(diagonal).a > 0 ? PF_EAST : PF_WEST;
}

PF_INLINE int pf_side_down(int diagonal) {
    return pf_vector_of(diagonal).b > 0 ? PF_SOUTH : PF_NORTH;
}

PF_INLINE bool pf_is_diagonal(const pf_board *board, int direction) {
    return board->lattice.moves == 8 && direction >= PF_SOUTHEAST && direction < PF_DIRECTIONS;
}

/* The moves that a place would have if the body fitted there. */
unsigned pf_moves_out_of_wall(const pf_board *board, int32_t index);

#endif
