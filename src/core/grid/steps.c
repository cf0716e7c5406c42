#include "core/grid/steps.h"

#include "core/moves.h"
#include "core/steps.h"

static pf_clearance clearance_of(const pf_board *board, int32_t from, int direction) {
    if (!pf_is_diagonal(board, direction) || board->movement.corners == PF_CORNERS_BOTH)
        return (pf_clearance){.count = 0};
    const pf_lattice *lattice = &board->lattice;
    return (pf_clearance){{pf_cell_of(lattice, from + lattice->offsets[pf_side_across(direction)]),
                           pf_cell_of(lattice, from + lattice->offsets[pf_side_down(direction)])},
                          2,
                          2 - (int)board->movement.corners};
}

bool pf_next_step(const pf_grid *grid, pf_step_iterator *step) {
    pf_board *board = grid->board;
    if (!pf_fits(board, step->from)) return false;
    pf_steps steps = pf_steps_at(board, pf_index_of(&board->lattice, step->from), PF_LEAVING);
    const pf_link_range links = steps.links;
    steps.moves &= ~0U << PF_MIN(step->cursor, PF_DIRECTIONS);
    if (step->cursor > PF_DIRECTIONS) steps.links.next += step->cursor - PF_DIRECTIONS;
    if (!pf_steps_next(&steps)) return false;
    const bool is_link = steps.direction == PF_NO_DIRECTION;
    step->cursor =
        (size_t)steps.direction + (is_link ? (size_t)(steps.links.next - links.next) : 1);
    step->to = pf_cell_of(&board->lattice, steps.other);
    step->kind = is_link ? PF_STEP_LINK : PF_STEP_WALK;
    step->cost = pf_cost_value(pf_step_cost(&steps, board->metric));
    step->clearance = clearance_of(board, steps.index, steps.direction);
    return true;
}
