/* The steps that leave a cell, or enter it: its moves in the order of the directions, then its
 * links. Every flood and cell search sees the grid through this. */
#ifndef PF_CORE_STEPS_H
#define PF_CORE_STEPS_H

#include "core/board.h"

typedef enum { PF_LEAVING, PF_ENTERING } pf_sense;

typedef struct {
    const pf_board *board;
    int32_t index;
    pf_sense sense;
    unsigned moves;
    pf_link_range links;

    /* The step being visited. */
    int32_t other; /* its other end */
    int direction; /* from `index` to `other`; PF_NO_DIRECTION for a link */
    int32_t link_cost;
} pf_steps;

/* A bit for each direction in which a neighbour lies that can be stepped to, or from. */
PF_INLINE unsigned pf_moves_at(const pf_board *board, int32_t index, pf_sense sense) {
    if (sense == PF_LEAVING || !PF_RARELY(board->census.oneways > 0)) return board->moves[index];
    unsigned moves = 0;
    for (int direction = 0; direction < board->lattice.moves; direction++) {
        const unsigned theirs = board->moves[index + board->lattice.offsets[direction]];
        moves |= (theirs >> pf_opposite(direction) & 1) << direction;
    }
    return moves;
}

PF_INLINE pf_steps pf_steps_at(pf_board *board, int32_t index, pf_sense sense) {
    pf_steps steps = {
        .board = board, .index = index, .sense = sense, .moves = pf_moves_at(board, index, sense)};
    if (PF_RARELY(board->links.count > 0 && board->traits[index] & PF_LINKED) && board->cost[index])
        steps.links = pf_links_at(&board->links, index, sense == PF_ENTERING);
    return steps;
}

PF_INLINE bool pf_steps_next(pf_steps *steps) {
    if (steps->moves) {
        steps->direction = pf_lowest_bit(steps->moves);
        steps->moves &= steps->moves - 1;
        steps->other = steps->index + steps->board->lattice.offsets[steps->direction];
        return true;
    }
    while (PF_RARELY(steps->links.next != steps->links.end)) {
        steps->direction = PF_NO_DIRECTION;
        steps->link_cost = steps->links.next->cost;
        steps->other = steps->links.next++->other;
        if (steps->board->cost[steps->other]) return true;
    }
    return false;
}

PF_INLINE int32_t pf_step_entered(const pf_steps *steps) {
    return steps->sense == PF_LEAVING ? steps->other : steps->index;
}

PF_INLINE int32_t pf_step_left(const pf_steps *steps) {
    return steps->sense == PF_LEAVING ? steps->index : steps->other;
}

/* What a straight step into the cell costs, in units. */
PF_INLINE pf_cost pf_entry_price(const pf_board *board, int32_t index) {
    if (!PF_RARELY(board->overlaid)) return board->cost[index];
    const uint8_t traits = board->traits[index];
    return (pf_cost)(board->cost[index] + (traits & PF_AVOIDED ? board->avoid_cost : 0) +
                     (traits & PF_THREAT ? PF_THREAT_COST : 0));
}

/* A move between cells of these prices. */
PF_INLINE pf_cost pf_move_cost(pf_metric metric, int direction, pf_cost left, pf_cost entered) {
    if (direction < PF_SOUTHEAST) return entered * metric.straight;
    if (!metric.is_reversible) return entered * metric.diagonal;
    return entered * metric.straight + PF_MIN(left, entered) * (metric.diagonal - metric.straight);
}

/* What the step being visited costs, if the cell that it enters has this price. */
PF_INLINE pf_cost pf_step_cost_at(const pf_steps *steps, pf_metric metric, pf_cost price) {
    if (PF_RARELY(steps->direction == PF_NO_DIRECTION))
        return (pf_cost)steps->link_cost * metric.straight;
    return pf_move_cost(metric, steps->direction, steps->board->cost[pf_step_left(steps)], price);
}

PF_INLINE pf_cost pf_step_cost(const pf_steps *steps, pf_metric metric) {
    return pf_step_cost_at(steps, metric, pf_entry_price(steps->board, pf_step_entered(steps)));
}

#endif
