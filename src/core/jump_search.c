/* A* over the corners finds the cost. A depth-first walk then tries each corner's jumps in their
 * fixed order, so it finds the same route of that cost however good the bounds are. */
#include "core/beeline.h"
#include "core/bound.h"
#include "core/jumps.h"
#include "core/search.h"

enum { CORNER_WORK = 12, JUMP_WORK = 2 };

typedef struct {
    pf_board *board;
    pf_jumps *graph;
    pf_trip *trip;
    pf_cell goal;
    pf_cost prices[2]; /* of a step in each run of a beeline */
    pf_bound to_goal;
} jump_search;

typedef struct {
    uint32_t arrival, next_jump;
    pf_cost cost;
} footprint;

PF_INLINE pf_cell cell_of(const pf_corner *corner) {
    return (pf_cell){corner->x, corner->y};
}

PF_INLINE uint8_t heading_bit(uint32_t arrival) {
    return (uint8_t)(1 << arrival % PF_HEADINGS);
}

PF_INLINE pf_corner *visit(const jump_search *search, uint32_t arrival) {
    pf_corner *corner = &search->graph->corners[arrival / PF_HEADINGS];
    if (corner->visit == search->graph->visit) return corner;
    const pf_cost by_line = pf_bound_by_line(&search->to_goal, (pf_axial){corner->x, corner->y});
    const pf_cost by_landmarks = pf_bound_by_landmarks(&search->to_goal, corner->index);
    corner->visit = search->graph->visit;
    corner->cost = PF_UNREACHED;
    corner->estimate = PF_MAX(by_line, by_landmarks);
    corner->may_see_goal = by_landmarks <= by_line;
    return corner;
}

/* Takes a jump, unless a cheaper way to its corner is known or the limit is out of reach. */
PF_INLINE pf_corner *land(const jump_search *search, pf_jump jump, pf_cost cost, pf_cost limit) {
    pf_corner *corner = visit(search, jump.arrival);
    cost += jump.counts[0] * search->prices[0] + jump.counts[1] * search->prices[1];
    if (cost > corner->cost || cost + corner->estimate > limit) return NULL;
    if (cost < corner->cost) corner->reached = corner->walked = 0;
    corner->cost = cost;
    return corner;
}

PF_INLINE bool sees_goal(const jump_search *search, pf_corner *corner) {
    if (!corner->may_see_goal) return false;
    const pf_beeline line = pf_beeline_between(search->board, cell_of(corner), search->goal);
    return corner->may_see_goal = pf_beeline_is_clear(search->board, corner->index, line);
}

PF_INLINE pf_status first_jump(jump_search *search, uint32_t arrival, uint32_t *first) {
    const uint32_t number = arrival / PF_HEADINGS, heading = arrival % PF_HEADINGS;
    if (!search->graph->corners[number].jumps[heading])
        PF_TRY(pf_jumps_find(search->board, arrival, &search->trip->work));
    *first = search->graph->corners[number].jumps[heading];
    return PF_OK;
}

PF_INLINE pf_status queue_jumps(jump_search *search, uint32_t arrival, pf_cost cost,
                                pf_cost limit) {
    pf_queue *queue = &search->board->scratch->queue;
    uint32_t first = 0;
    PF_TRY(first_jump(search, arrival, &first));
    const pf_jump *jump = search->graph->lists + first;
    for (; jump->arrival != PF_NO_ARRIVAL; jump++) {
        pf_corner *corner = land(search, *jump, cost, limit);
        if (!corner || corner->reached & heading_bit(jump->arrival)) continue;
        corner->reached |= heading_bit(jump->arrival);
        pf_queue_push(queue, corner->cost + corner->estimate, (int32_t)jump->arrival);
    }
    search->trip->work += CORNER_WORK + JUMP_WORK * (jump - search->graph->lists - first);
    return PF_OK;
}

static pf_status find_cost(jump_search *search) {
    pf_queue *queue = &search->board->scratch->queue;
    pf_trip *trip = search->trip;
    pf_cost limit = trip->limit;
    pf_corner *start = visit(search, PF_START_CORNER);
    pf_queue_begin(queue, start->estimate, pf_bucket_width(search->board));
    PF_TRY(queue_jumps(search, PF_START_CORNER, 0, limit));
    trip->cost = PF_UNREACHED;
    for (pf_queued taken; pf_queue_pop(queue, limit, &taken);) {
        const uint32_t arrival = (uint32_t)taken.item;
        pf_corner *corner = &search->graph->corners[arrival / PF_HEADINGS];
        if (corner->cost + corner->estimate != taken.key) continue;
        if (sees_goal(search, corner)) {
            trip->cost = taken.key;
            limit = taken.key - 1;
        } else {
            PF_TRY(queue_jumps(search, arrival, corner->cost, limit));
        }
    }
    PF_TRY(queue->status);
    return trip->cost == PF_UNREACHED ? PF_UNREACHABLE : PF_OK;
}

static pf_status write_route(const jump_search *search, const footprint *trail, size_t count) {
    const pf_corner *corners = search->graph->corners;
    pf_route_writer writer =
        pf_route_begin(search->trip->route, search->board, search->trip->start);
    for (size_t i = 0; i < count; i++) {
        const pf_cell from = cell_of(&corners[trail[i].arrival / PF_HEADINGS]);
        const pf_cell to =
            i + 1 < count ? cell_of(&corners[trail[i + 1].arrival / PF_HEADINGS]) : search->goal;
        pf_beeline_write(&writer, pf_beeline_between(search->board, from, to));
    }
    return pf_route_end(&writer, search->trip->cost);
}

static pf_status walk(jump_search *search) {
    pf_scratch *scratch = search->board->scratch;
    footprint *trail = pf_scratch_list(scratch, 0, 1, sizeof *trail);
    if (!trail) return PF_NO_MEMORY;
    trail[0] = (footprint){PF_START_CORNER, search->graph->corners[PF_START_CORNER].jumps[0], 0};
    for (size_t depth = 0;;) {
        const pf_jump jump = search->graph->lists[trail[depth].next_jump++];
        if (jump.arrival == PF_NO_ARRIVAL) {
            depth--;
            continue;
        }
        pf_corner *corner = land(search, jump, trail[depth].cost, search->trip->cost);
        if (!corner || corner->walked & heading_bit(jump.arrival)) continue;
        corner->walked |= heading_bit(jump.arrival);
        trail = pf_scratch_list(scratch, 0, ++depth + 1, sizeof *trail);
        if (!trail) return PF_NO_MEMORY;
        trail[depth] = (footprint){jump.arrival, 0, corner->cost};
        if (sees_goal(search, corner)) return write_route(search, trail, depth + 1);
        PF_TRY(first_jump(search, jump.arrival, &trail[depth].next_jump));
    }
}

pf_status pf_search_jumps(pf_board *board, pf_trip *trip) {
    PF_TRY(pf_jumps_begin(board, trip->start, &trip->work));
    const pf_cost cost = (pf_cost)board->census.cheapest;
    jump_search search;
    search.board = board;
    search.graph = board->jumps;
    search.trip = trip;
    search.goal = pf_cell_of(&board->lattice, trip->goal);
    search.prices[0] = cost * board->metric.diagonal;
    search.prices[1] = cost * board->metric.straight;
    pf_bound_set(&search.to_goal, board, (pf_indices){&trip->goal, 1}, PF_ENTERING);
    PF_TRY(find_cost(&search));
    return trip->route ? walk(&search) : PF_OK;
}
