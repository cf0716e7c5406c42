/* A* over the corners finds the cost. A depth-first walk then tries each corner's jumps in their
 * fixed order, so it finds the same route of that cost however good the bounds are. */
#include "core/beeline.h"
#include "core/bound.h"
#include "core/jumps.h"
#include "core/search.h"

enum { CORNER_WORK = 8, JUMP_WORK = 2, SPARE_JUMPS = 16 };

typedef struct {
    pf_board *board;
    pf_jumps *graph;
    pf_trip *trip;
    pf_cell start, goal;
    int32_t first_index, row; /* to find a cell's index without asking what kind of grid it is */
    pf_bound to_goal;
    int32_t rays[PF_HEADINGS]; /* how far the floor is known to run from the goal */
} jump_search;

/* A corner as one route arrives at it. */
typedef struct {
    pf_cell cell;
    pf_cost cost;
    uint32_t next; /* the place of the next jump to try from it */
} footprint;

typedef struct {
    pf_cost by_line, best;
} estimate;

PF_INLINE pf_cell end_of(pf_jump jump) {
    return (pf_cell){jump.x, jump.y};
}

PF_INLINE int32_t index_of(const jump_search *search, pf_cell cell) {
    return search->first_index + cell.y * search->row + cell.x;
}

PF_INLINE pf_cost cost_between(const jump_search *search, pf_cell one, pf_cell other) {
    const uint32_t wide = (uint32_t)abs(one.x - other.x), tall = (uint32_t)abs(one.y - other.y);
    return PF_MAX(wide, tall) * search->to_goal.longer +
           PF_MIN(wide, tall) * search->to_goal.shorter;
}

PF_INLINE estimate estimate_after(const jump_search *search, pf_jump jump) {
    const pf_cost by_line = cost_between(search, end_of(jump), search->goal);
    if (!search->to_goal.rows) return (estimate){by_line, by_line};
    const pf_lanes *lanes = jump.corner ? &search->graph->corners[jump.corner].lanes
                                        : &search->to_goal.rows[index_of(search, end_of(jump))];
    const pf_cost by_landmarks = pf_bound_by_lanes(&search->to_goal, lanes, 0);
    return (estimate){by_line, PF_MAX(by_line, by_landmarks)};
}

/* A dead end is worth a visit only if the goal may lie in it. */
PF_INLINE bool is_worth_taking(pf_jump jump, pf_cost cost, estimate left, pf_cost limit) {
    return (cost + left.best <= limit) & !(jump.is_dead_end & (left.best > left.by_line));
}

/* Every beeline to the goal ends along one of four rays, so each is walked only once. */
static bool ray_reaches(jump_search *search, int heading, int32_t length) {
    int32_t *ray = &search->rays[heading];
    const int32_t offset = search->board->lattice.offsets[heading];
    const uint8_t *moves = search->board->moves + search->trip->goal;
    while (*ray < length && moves[*ray * offset] >> heading & 1) ++*ray;
    return *ray >= length;
}

PF_INLINE bool sees_goal(jump_search *search, pf_cell cell, estimate left) {
    if (left.best > left.by_line) return false;
    pf_beeline line = pf_beeline_between(search->board, cell, search->goal);
    if (!ray_reaches(search, pf_opposite(line.directions[1]), line.counts[1])) return false;
    line.counts[1] = 0;
    return pf_beeline_is_clear(search->board, index_of(search, cell), line);
}

/* Arrives by the jump at `place`. Gives NULL if a cheaper way to its corner is known. */
PF_INLINE pf_status arrive(jump_search *search, uint32_t place, pf_cost cost, pf_corner **found) {
    pf_jumps *graph = search->graph;
    if (!graph->lists[place].corner) PF_TRY(pf_jumps_number(search->board, place));
    pf_corner *corner = &graph->corners[graph->lists[place].corner];
    if (corner->visit != graph->visit || cost < corner->cost) {
        corner->visit = graph->visit;
        corner->queued = corner->walked = 0;
        corner->cost = cost;
    }
    *found = cost == corner->cost ? corner : NULL;
    return PF_OK;
}

/* Whether the heading is new to the set, which it joins. */
PF_INLINE bool is_first(uint8_t *headings, pf_jump jump) {
    const uint8_t before = *headings;
    *headings |= (uint8_t)(1 << jump.heading);
    return *headings != before;
}

PF_INLINE pf_status list_after(jump_search *search, const pf_corner *corner, uint32_t place,
                               uint32_t *list) {
    const pf_jump jump = search->graph->lists[place];
    if (!corner->lists[jump.heading])
        PF_TRY(pf_jumps_find(search->board, jump, &search->trip->work));
    *list = corner->lists[jump.heading];
    return PF_OK;
}

/* Most jumps are never taken from the queue, so their corners are not looked at until they are. */
PF_INLINE void queue_jumps(jump_search *search, footprint from, pf_cost limit) {
    pf_queue *queue = &search->board->scratch->queue;
    const pf_jump *lists = search->graph->lists;
    uint32_t place = from.next;
    for (; lists[place].heading != PF_END_OF_JUMPS; place++) {
        const pf_jump jump = lists[place];
        const pf_cost cost = from.cost + cost_between(search, from.cell, end_of(jump));
        const estimate left = estimate_after(search, jump);
        if (is_worth_taking(jump, cost, left, limit))
            pf_queue_push(queue, cost + left.best, (int32_t)place);
    }
    search->trip->work += CORNER_WORK + JUMP_WORK * (place - from.next);
}

static pf_status find_cost(jump_search *search) {
    pf_queue *queue = &search->board->scratch->queue;
    pf_trip *trip = search->trip;
    pf_cost limit = trip->limit;
    pf_queue_begin(queue, estimate_after(search, pf_jump_to(search->start, 0)).best,
                   pf_bucket_width(search->board));
    queue_jumps(search, (footprint){search->start, 0, 0}, limit);
    trip->cost = PF_UNREACHED;
    for (pf_queued taken; pf_queue_pop(queue, limit, &taken);) {
        const uint32_t place = (uint32_t)taken.item;
        const pf_jump jump = search->graph->lists[place];
        const estimate left = estimate_after(search, jump);
        footprint here = {end_of(jump), taken.key - left.best, 0};
        pf_corner *corner = NULL;
        PF_TRY(arrive(search, place, here.cost, &corner));
        if (!corner || !is_first(&corner->queued, jump)) continue;
        if (sees_goal(search, here.cell, left)) {
            trip->cost = taken.key;
            limit = taken.key - 1;
            continue;
        }
        PF_TRY(list_after(search, corner, place, &here.next));
        queue_jumps(search, here, limit);
    }
    PF_TRY(queue->status);
    return trip->cost == PF_UNREACHED ? PF_UNREACHABLE : PF_OK;
}

static pf_status write_route(const jump_search *search, const footprint *trail, size_t count) {
    if (!search->trip->route) return PF_OK;
    pf_route_writer writer =
        pf_route_begin(search->trip->route, search->board, search->trip->start);
    for (size_t i = 0; i < count; i++) {
        const pf_cell to = i + 1 < count ? trail[i + 1].cell : search->goal;
        pf_beeline_write(&writer, pf_beeline_between(search->board, trail[i].cell, to));
    }
    return pf_route_end(&writer, search->trip->cost);
}

/* Finds the first of the cheapest routes, given that none costs less than `least`. Fails with
 * PF_UNREACHABLE if none is within `limit`, or on taking more than `most_jumps`. */
static pf_status walk(jump_search *search, pf_cost least, pf_cost limit, int64_t most_jumps) {
    pf_scratch *scratch = search->board->scratch;
    footprint here = {search->start, 0, 0}, *trail = pf_scratch_list(scratch, 0, 1, sizeof *trail);
    if (!trail) return PF_NO_MEMORY;
    pf_status outcome = PF_UNREACHABLE;
    for (size_t depth = 0;;) {
        const uint32_t place = here.next++;
        const pf_jump jump = search->graph->lists[place];
        if (jump.heading == PF_END_OF_JUMPS) {
            if (depth == 0) return outcome;
            here = trail[--depth];
            continue;
        }
        const pf_cost cost = here.cost + cost_between(search, here.cell, end_of(jump));
        const estimate left = estimate_after(search, jump);
        if (!is_worth_taking(jump, cost, left, limit)) continue;
        pf_corner *corner = NULL;
        PF_TRY(arrive(search, place, cost, &corner));
        if (!corner || !is_first(&corner->walked, jump)) continue;
        if (most_jumps-- == 0) return PF_UNREACHABLE;
        trail = pf_scratch_list(scratch, 0, depth + 2, sizeof *trail);
        if (!trail) return PF_NO_MEMORY;
        trail[depth] = here;
        trail[depth + 1] = (footprint){end_of(jump), cost, 0};
        if (sees_goal(search, end_of(jump), left)) {
            search->trip->cost = cost + left.best;
            outcome = write_route(search, trail, depth + 2);
            if (outcome != PF_OK || search->trip->cost == least) return outcome;
            limit = search->trip->cost - 1;
        } else {
            here = trail[++depth];
            PF_TRY(list_after(search, corner, place, &here.next));
        }
    }
}

/* The landmarks' bound is often exact, or all but, and then the walk needs no A* before it. */
static pf_status find_route(jump_search *search) {
    pf_trip *trip = search->trip;
    const pf_cost bound = estimate_after(search, pf_jump_to(search->start, 0)).best;
    if (search->to_goal.rows) {
        const pf_cost rounding = search->board->metric.diagonal == PF_UNIT ? 0 : bound / 2048;
        const int64_t most_jumps = SPARE_JUMPS + (int64_t)(bound / search->to_goal.longer);
        const pf_status status =
            walk(search, bound, PF_MIN(bound + rounding, trip->limit), most_jumps);
        if (status != PF_UNREACHABLE) return status;
        pf_jumps_revisit(search->graph);
    }
    PF_TRY(find_cost(search));
    return trip->route ? walk(search, trip->cost, trip->cost, INT64_MAX) : PF_OK;
}

pf_status pf_search_jumps(pf_board *board, pf_trip *trip) {
    jump_search search;
    search.board = board;
    search.trip = trip;
    search.start = pf_cell_of(&board->lattice, trip->start);
    search.goal = pf_cell_of(&board->lattice, trip->goal);
    search.first_index = pf_index_of(&board->lattice, (pf_cell){0, 0});
    search.row = board->lattice.offsets[PF_SOUTH];
    memset(search.rays, 0, sizeof search.rays);
    pf_bound_set(&search.to_goal, board, (pf_indices){&trip->goal, 1}, PF_ENTERING);
    PF_TRY(pf_jumps_begin(board, search.start, &trip->work));
    search.graph = board->jumps;
    const pf_status status = find_route(&search);
    pf_jumps_trim(board);
    return status;
}
