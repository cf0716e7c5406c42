/* A* finds the cost, going back from the goal. A walk from the start then takes, at each cell, the
 * first step that lies on a cheapest route. That choice is the same however good the bounds are. */
#include "core/bound.h"
#include "core/search.h"

enum { CELL_WORK = 8 };

/* The ledger holds twice a cell's cost to the goal, plus 1 until its steps have been tried. */
#define DEAD_END (PF_UNREACHED - 1)

typedef struct {
    pf_board *board;
    pf_trip *trip;
    pf_ledger *ledger;
    pf_bound from_start, to_goal;
} cell_search;

typedef struct {
    pf_steps steps;
    pf_cost remaining;
} footprint;

static pf_status list_goals(pf_board *board, const pf_trip *trip, pf_indices *goals) {
    pf_disc disc =
        pf_disc_round(&board->lattice, pf_cell_of(&board->lattice, trip->goal), trip->within);
    for (int32_t index = 0; pf_next_spot(board, trip, &disc, &index);) {
        goals->items = pf_scratch_list(board->scratch, 0, goals->count + 1, sizeof index);
        if (!goals->items) return PF_NO_MEMORY;
        goals->items[goals->count++] = index;
    }
    return goals->count > 0 ? PF_OK : PF_UNREACHABLE;
}

PF_INLINE void offer(cell_search *search, pf_queue *queue, int32_t index, pf_cost cost,
                     pf_cost limit) {
    if (2 * cost + 1 >= search->ledger->costs[index]) return;
    const pf_cost estimate = cost + pf_bound_at(&search->from_start, index);
    if (estimate > limit) return;
    pf_ledger_write(search->ledger, index, 2 * cost + 1);
    pf_queue_push(queue, estimate, index);
}

/* The moves into a cell that may make the cell they leave cheaper. Weeding the rest out together,
 * without branches, spares the CPU most of its wrong guesses. */
PF_INLINE unsigned promising_moves(const cell_search *search, int32_t index, pf_cost cost,
                                   int directions) {
    const pf_board *board = search->board;
    const pf_cost *known = search->ledger->costs + index;
    unsigned moves = 0;
#pragma GCC unroll 8
    for (int direction = directions - 1; direction >= 0; direction--) {
        const pf_cost sum =
            cost + board->cost[index] *
                       (direction < PF_SOUTHEAST ? board->metric.straight : board->metric.diagonal);
        moves = 2 * moves + (2 * sum + 1 < known[board->lattice.offsets[direction]]);
    }
    return moves;
}

PF_INLINE void expand(cell_search *search, int32_t index, pf_cost cost, pf_cost limit) {
    pf_board *board = search->board;
    pf_steps steps = pf_steps_at(board, index, PF_ENTERING);
    steps.moves &= board->lattice.moves == 4 ? promising_moves(search, index, cost, 4)
                                             : promising_moves(search, index, cost, PF_DIRECTIONS);
    const pf_cost price = pf_entry_price(board, index);
    while (pf_steps_next(&steps))
        offer(search, &board->scratch->queue, steps.other,
              cost + pf_step_cost_at(&steps, board->metric, price), limit);
    search->trip->work += CELL_WORK;
}

static pf_status find_cost(cell_search *search, pf_indices goals) {
    pf_board *board = search->board;
    pf_trip *trip = search->trip;
    pf_queue *queue = &board->scratch->queue;
    pf_cost *costs = search->ledger->costs, limit = trip->limit;
    pf_queue_begin(queue, 0, pf_bucket_width(board));
    for (size_t i = 0; i < goals.count; i++) offer(search, queue, goals.items[i], 0, limit);
    for (pf_queued taken; pf_queue_pop(queue, limit, &taken);) {
        if (costs[taken.item] % 2 == 0) continue;
        const pf_cost cost = --costs[taken.item] / 2;
        if (taken.item == trip->start)
            limit = cost - 1;
        else
            expand(search, taken.item, cost, limit);
    }
    PF_TRY(queue->status);
    trip->cost = costs[trip->start] / 2;
    return costs[trip->start] == PF_UNREACHED ? PF_UNREACHABLE : PF_OK;
}

/* A* has priced every cell whose estimate is under the route's cost. Only a cell whose estimate
 * equals it can lie on a cheapest route unknown to A*. */
PF_INLINE bool may_lead_on(const cell_search *search, int32_t index, pf_cost remaining) {
    const pf_cost known = search->ledger->costs[index];
    if (known / 2 == remaining) return true;
    return known != DEAD_END && remaining > 0 &&
           pf_bound_at(&search->to_goal, index) <= remaining &&
           pf_bound_at(&search->from_start, index) + remaining == search->trip->cost;
}

/* Moves on to the next step that may lead on, and gives the cost that is left after it. */
PF_INLINE bool try_next_step(const cell_search *search, footprint *from, pf_cost *remaining) {
    while (pf_steps_next(&from->steps)) {
        const pf_cost cost = pf_step_cost(&from->steps, search->board->metric);
        *remaining = from->remaining - cost;
        if (cost <= from->remaining && may_lead_on(search, from->steps.other, *remaining))
            return true;
    }
    return false;
}

static pf_status walk(cell_search *search) {
    pf_board *board = search->board;
    const pf_trip *trip = search->trip;
    footprint *trail = NULL;
    size_t depth = 0;
    int32_t index = trip->start;
    for (pf_cost remaining = trip->cost; remaining > 0; index = trail[depth++].steps.other) {
        trail = pf_scratch_list(board->scratch, 0, depth + 1, sizeof *trail);
        if (!trail) return PF_NO_MEMORY;
        trail[depth] = (footprint){pf_steps_at(board, index, PF_LEAVING), remaining};
        while (!try_next_step(search, &trail[depth], &remaining))
            pf_ledger_write(search->ledger, trail[depth--].steps.index, DEAD_END);
    }
    pf_route_writer writer = pf_route_begin(trip->route, board, trip->start);
    for (size_t i = 0; i < depth; i++)
        pf_route_hop(&writer, trail[i].steps.direction, trail[i].steps.other);
    return pf_route_end(&writer, trip->cost);
}

static bool has_arrived(const pf_board *board, const pf_trip *trip) {
    const pf_lattice *lattice = &board->lattice;
    return pf_moves_apart(lattice, pf_cell_of(lattice, trip->start),
                          pf_cell_of(lattice, trip->goal)) <= trip->within;
}

pf_status pf_search_cells(pf_board *board, pf_trip *trip) {
    cell_search search = {.board = board, .trip = trip, .ledger = &board->scratch->ledger};
    trip->cost = 0;
    if (has_arrived(board, trip)) return trip->route ? walk(&search) : PF_OK;

    pf_indices goals = {0};
    PF_TRY(list_goals(board, trip, &goals));
    PF_TRY(pf_ledger_open(board->scratch, board->lattice.size));
    pf_bound_set(&search.from_start, board, (pf_indices){&trip->start, 1}, PF_LEAVING);
    pf_bound_set(&search.to_goal, board, goals, PF_ENTERING);
    pf_status status = find_cost(&search, goals);
    if (status == PF_OK && trip->route) status = walk(&search);
    pf_ledger_reset(search.ledger);
    return status;
}
