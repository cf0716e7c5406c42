/* Jump point search (JPS), on the graph of jump_graph.h. A* over the jump points finds the cost. A
 * depth-first walk then tries each point's successors in their fixed order, and takes the first
 * route of that cost. Invariant: the heuristic prunes that walk but cannot reorder it.
 * A route finishes by a direct path from its last jump point. */
#include "core/search/heuristic.h"
#include "core/search/request.h"

enum { POINT_WORK = 8, JUMP_WORK = 2, SPARE_JUMPS = 16 };

/* The inner loops are compiled once for each. TO_AREA may end on any of several cells, and so
 * may ACROSS_SEAMS. */
typedef enum { FOUR_WAYS, EIGHT_WAYS, TO_AREA, ACROSS_SEAMS } jump_kind;

typedef struct {
    const pf_grid_data *data;
    pf_jump_graph *graph;
    pf_request *request;
    pf_cell goal;
    pf_cells ends;
    int32_t within;
    pf_cost spread;           /* how much farther one end can be than the nearest */
    int32_t first_index, row; /* to find a cell's index without asking the topology */
    pf_cell period; /* of the grid's copies; too long to matter along an axis that does not wrap */
    pf_cell_heuristic heuristic;
    int16_t rays[PF_MOST_ENDS][PF_HEADINGS]; /* how far the floor is known to run from each end */
} jump_search;

/* A jump point as one route arrives at it. */
typedef struct {
    pf_cell cell;
    pf_cost cost;
    uint32_t next; /* the position of the next jump to try from it */
} jump_frame;

typedef struct {
    pf_cost best;
    bool may_finish; /* the landmarks do not rule out a direct path to an end */
} jump_estimate;

PF_INLINE bool has_diagonals(const jump_search *search, jump_kind kind) {
    return kind >= TO_AREA ? search->data->topology.moves == 8 : kind == EIGHT_WAYS;
}

PF_INLINE pf_cell end_of(pf_jump jump) {
    return (pf_cell){jump.x, jump.y};
}

/* Where a jump across a seam comes back onto the grid. */
PF_INLINE pf_cell landing_of(const jump_search *search, pf_jump jump, jump_kind kind) {
    if (kind != ACROSS_SEAMS) return end_of(jump);
    const pf_cell period = search->period;
    return (pf_cell){jump.x + period.x * ((jump.x < 0) - (jump.x == period.x)),
                     jump.y + period.y * ((jump.y < 0) - (jump.y == period.y))};
}

PF_INLINE int32_t index_of(const jump_search *search, pf_cell cell) {
    return search->first_index + cell.y * search->row + cell.x;
}

PF_INLINE pf_direct_path path_between(const jump_search *search, pf_cell from, pf_cell to,
                                      jump_kind kind) {
    return pf_direct_path_between(has_diagonals(search, kind) ? 8 : 4, (pf_axial){from.x, from.y},
                                  (pf_axial){to.x, to.y});
}

PF_INLINE pf_cost cost_between(const jump_search *search, pf_cell one, pf_cell other,
                               jump_kind kind) {
    const int32_t wide = abs(one.x - other.x), tall = abs(one.y - other.y);
    if (kind == FOUR_WAYS) return (uint32_t)(wide + tall) * search->heuristic.longer;
    return pf_line_estimate(&search->heuristic, wide, tall);
}

/* From a cell that lies so far from the goal. */
PF_INLINE pf_cost line_to_ends(const jump_search *search, int32_t wide, int32_t tall,
                               jump_kind kind) {
    const int32_t within = search->within;
    if (kind < TO_AREA) return cost_between(search, (pf_cell){0, 0}, (pf_cell){wide, tall}, kind);
    if (search->data->topology.moves == 4)
        return pf_line_estimate(&search->heuristic, PF_MAX(wide + tall - within, 0), 0);
    return pf_line_estimate(&search->heuristic, PF_MAX(wide - within, 0), PF_MAX(tall - within, 0));
}

/* A route finishes without crossing a seam, but may come nearer by crossing one first. */
PF_INLINE jump_estimate estimate_after(const jump_search *search, pf_jump jump, jump_kind kind) {
    const pf_cell cell = landing_of(search, jump, kind);
    const int32_t wide = abs(cell.x - search->goal.x), tall = abs(cell.y - search->goal.y);
    const pf_cost direct = line_to_ends(search, wide, tall, kind);
    const pf_cost by_line = kind == ACROSS_SEAMS
                                ? line_to_ends(search, PF_MIN(wide, search->period.x - wide),
                                               PF_MIN(tall, search->period.y - tall), kind)
                                : direct;
    if (!search->heuristic.rows) return (jump_estimate){by_line, true};
    const pf_landmark_row *row = jump.point ? &search->graph->points[jump.point].landmarks
                                            : &search->heuristic.rows[index_of(search, cell)];
    const pf_cost by_landmarks = pf_landmark_estimate(&search->heuristic, row);
    return (jump_estimate){PF_MAX(by_line, by_landmarks),
                           by_landmarks <= direct + (kind >= TO_AREA ? search->spread : 0)};
}

/* A dead end is worth a visit only if the route may finish from it. */
PF_INLINE bool is_worth_taking(pf_jump jump, pf_cost cost, jump_estimate left, pf_cost limit) {
    return (cost + left.best <= limit) & (!jump.is_dead_end | left.may_finish);
}

/* Every direct path to an end arrives along one of four rays, so each is walked only once. */
PF_INLINE bool sees_end(jump_search *search, pf_cell cell, size_t end, jump_kind kind) {
    pf_direct_path path = path_between(search, cell, search->ends.items[end], kind);
    const int heading = pf_opposite(path.directions[1]);
    const int32_t offset = search->data->topology.offsets[heading];
    const uint8_t *moves = search->data->moves + index_of(search, search->ends.items[end]);
    int32_t ray = search->rays[end][heading];
    while (ray < path.counts[1] && moves[ray * offset] >> heading & 1) ray++;
    search->rays[end][heading] = (int16_t)ray;
    if (ray < path.counts[1]) return false;
    path.counts[1] = 0;
    return pf_direct_path_is_clear(search->data, index_of(search, cell), path);
}

/* The cost of the cheapest clear direct path to an end, the first on a tie, if it is at most
 * `most`. Else PF_UNREACHED. */
PF_INLINE pf_cost finish_from(jump_search *search, pf_cell cell, jump_estimate left, pf_cost most,
                              size_t *end, jump_kind kind) {
    if (!left.may_finish) return PF_UNREACHED;
    if (kind < TO_AREA) return sees_end(search, cell, 0, kind) ? left.best : PF_UNREACHED;
    pf_cost best = PF_UNREACHED;
    for (size_t i = 0; i < search->ends.count && best != left.best; i++) {
        const pf_cost cost = cost_between(search, cell, search->ends.items[i], kind);
        if (cost < left.best || cost > most || cost >= best || !sees_end(search, cell, i, kind))
            continue;
        best = cost;
        *end = i;
    }
    return best;
}

/* Arrives by the jump at `position`. Gives NULL if a cheaper way to its point is known. */
PF_INLINE pf_status arrive(jump_search *search, uint32_t position, pf_cost cost,
                           pf_jump_point **found) {
    pf_jump_graph *graph = search->graph;
    if (!graph->lists[position].point) PF_TRY(pf_jump_graph_number(graph, position));
    pf_jump_point *point = &graph->points[graph->lists[position].point];
    if (point->visit != graph->visit || cost < point->cost) {
        point->visit = graph->visit;
        point->queued = point->walked = 0;
        point->cost = cost;
    }
    *found = cost == point->cost ? point : NULL;
    return PF_OK;
}

/* Whether the heading is new to the set, which it joins. */
PF_INLINE bool is_first(uint8_t *headings, pf_jump jump) {
    const uint8_t before = *headings;
    *headings |= (uint8_t)(1 << jump.heading);
    return *headings != before;
}

PF_INLINE pf_status list_after(jump_search *search, const pf_jump_point *point, uint32_t position,
                               uint32_t *list) {
    const pf_jump jump = search->graph->lists[position];
    if (!point->lists[jump.heading])
        PF_TRY(pf_jump_graph_find(search->graph, jump, &search->request->work.jumps));
    *list = point->lists[jump.heading];
    return PF_OK;
}

/* Most jumps are never taken from the queue, so their points are not looked at until they are. */
PF_INLINE void queue_jumps(jump_search *search, jump_frame from, pf_cost limit, jump_kind kind) {
    pf_queue *queue = &search->request->query->queue;
    const pf_jump *lists = search->graph->lists;
    uint32_t position = from.next;
    for (; lists[position].heading != PF_END_OF_JUMPS; position++) {
        const pf_jump jump = lists[position];
        const pf_cost cost = from.cost + cost_between(search, from.cell, end_of(jump), kind);
        const jump_estimate left = estimate_after(search, jump, kind);
        if (!is_worth_taking(jump, cost, left, limit)) continue;
        pf_queue_push(queue, cost + left.best, (int32_t)position);
    }
    search->request->work.jumps += POINT_WORK + JUMP_WORK * (position - from.next);
}

PF_INLINE pf_status find_cost(jump_search *search, pf_cost least, pf_cost limit, jump_kind kind) {
    pf_request *request = search->request;
    pf_queue *queue = &request->query->queue;
    /* The buckets are fine enough that A* seldom takes a point out of order. */
    pf_queue_begin(queue, least, search->data->metric.diagonal == PF_UNIT ? PF_UNIT : PF_UNIT / 4);
    queue_jumps(search, (jump_frame){request->start, 0, 0}, limit, kind);
    pf_status outcome = PF_UNREACHABLE;
    for (pf_queue_entry taken; pf_queue_pop(queue, limit, &taken);) {
        const uint32_t position = (uint32_t)taken.item;
        const pf_jump jump = search->graph->lists[position];
        const jump_estimate left = estimate_after(search, jump, kind);
        jump_frame here = {landing_of(search, jump, kind), taken.key - left.best, 0};
        pf_jump_point *point = NULL;
        PF_TRY(arrive(search, position, here.cost, &point));
        if (!point || !is_first(&point->queued, jump)) continue;
        size_t end = 0;
        const pf_cost rest = finish_from(search, here.cell, left, limit - here.cost, &end, kind);
        if (rest != PF_UNREACHED) {
            outcome = PF_OK;
            request->cost = here.cost + rest;
            limit = request->cost - 1;
            if (rest == left.best) continue;
        }
        PF_TRY(list_after(search, point, position, &here.next));
        queue_jumps(search, here, limit, kind);
    }
    PF_TRY(queue->status);
    return outcome;
}

/* Gives the path's new end. */
static pf_cell take_last_step_off(pf_direct_path *path, pf_cell end) {
    const int run = path->counts[1] > 0;
    const pf_axial vector = pf_vector_of(path->directions[run]);
    path->counts[run]--;
    return (pf_cell){end.x - vector.a, end.y - vector.b};
}

/* Each run is written, and kept only if it turns: a branch would often be mispredicted. */
PF_INLINE pf_status write_route(const jump_search *search, jump_frame *stack, size_t count,
                                size_t end, jump_kind kind) {
    pf_route *route = search->request->route;
    if (!route) return PF_OK;
    pf_route_begin(route, search->data, (pf_axial){0});
    PF_TRY(PF_RESERVE(&route->allocator, route->turns, 3 * count + 2));
    stack[count].cell = search->ends.items[end];
    pf_turn *last = route->turns, at = *last = (pf_turn){stack->cell, 0};
    int heading = PF_NO_DIRECTION;
    for (size_t i = 1; i <= count; i++) {
        pf_cell to = kind == ACROSS_SEAMS && i < count
                         ? end_of(search->graph->lists[stack[i - 1].next - 1])
                         : stack[i].cell;
        pf_direct_path path = path_between(search, at.cell, to, kind);
        const bool crosses = !pf_cells_equal(to, stack[i].cell);
        if (PF_RARELY(crosses)) to = take_last_step_off(&path, to);
        const pf_axial vector = pf_vector_of(path.directions[0]);
        const pf_cell corner = {at.cell.x + path.counts[0] * vector.a,
                                at.cell.y + path.counts[0] * vector.b};
        PF_UNROLL(2)
        for (int run = 0; run < 2; run++) {
            const int is_step = path.counts[run] > 0;
            last += is_step & (path.directions[run] != heading);
            heading ^= (heading ^ path.directions[run]) & -is_step;
            *last = at = (pf_turn){run ? to : corner, at.step + path.counts[run]};
        }
        if (!PF_RARELY(crosses)) continue;
        *++last = at = (pf_turn){stack[i].cell, at.step + 1};
        heading = PF_NO_DIRECTION;
    }
    route->turn_count = (size_t)(last - route->turns) + 1;
    route->length = at.step;
    return PF_OK;
}

/* Finds the first of the cheapest routes, given that none costs less than `least`. Fails with
 * PF_UNREACHABLE if none is within `limit`, or on taking more than `most_jumps`. */
PF_INLINE pf_status walk(jump_search *search, pf_cost least, pf_cost limit, int64_t most_jumps,
                         jump_kind kind) {
    pf_request *request = search->request;
    jump_frame here = {request->start, 0, 0}, *stack = NULL;
    pf_status outcome = PF_UNREACHABLE;
    for (size_t depth = 0;;) {
        const uint32_t position = here.next++;
        const pf_jump jump = search->graph->lists[position];
        if (jump.heading == PF_END_OF_JUMPS) {
            if (depth == 0) return outcome;
            here = stack[--depth];
            continue;
        }
        const pf_cost cost = here.cost + cost_between(search, here.cell, end_of(jump), kind);
        const jump_estimate left = estimate_after(search, jump, kind);
        if (!is_worth_taking(jump, cost, left, limit)) continue;
        pf_jump_point *point = NULL;
        PF_TRY(arrive(search, position, cost, &point));
        if (!point || !is_first(&point->walked, jump)) continue;
        if (most_jumps-- == 0) return PF_UNREACHABLE;
        stack = pf_query_list(request->query, depth + 3, sizeof *stack);
        if (!stack) return PF_NO_MEMORY;
        stack[depth] = here;
        stack[depth + 1] = (jump_frame){landing_of(search, jump, kind), cost, 0};
        size_t end = 0;
        const pf_cost rest =
            finish_from(search, stack[depth + 1].cell, left, limit - cost, &end, kind);
        if (rest != PF_UNREACHED) {
            request->cost = cost + rest;
            outcome = write_route(search, stack, depth + 2, end, kind);
            if (outcome != PF_OK || request->cost == least) return outcome;
            limit = request->cost - 1;
            if (rest == left.best) continue;
        }
        here = stack[++depth];
        PF_TRY(list_after(search, point, position, &here.next));
    }
}

/* The landmarks' bound is often exact, or nearly, and then the walk needs no A* before it. */
PF_INLINE pf_status find_route(jump_search *search, pf_cost least, pf_cost limit, jump_kind kind) {
    pf_request *request = search->request;
    pf_jump_graph_start(search->graph, request->start, &request->work.jumps);
    const pf_cost rounding = search->data->metric.diagonal == PF_UNIT ? 0 : least / 2048;
    pf_cost most = PF_MIN(least + rounding, limit);
    int64_t most_jumps = SPARE_JUMPS + (int64_t)(least / search->heuristic.longer);
    for (bool has_cost = false;; has_cost = true) {
        if (has_cost || search->heuristic.rows) {
            const pf_status status = walk(search, least, most, most_jumps, kind);
            assert(!has_cost || status == PF_OK || status == PF_NO_MEMORY);
            if (status == PF_OK || status == PF_NO_MEMORY) return status;
            pf_jump_graph_revisit(search->graph);
        }
        PF_TRY(find_cost(search, least, limit, kind));
        if (!request->route) return PF_OK;
        least = most = request->cost;
        most_jumps = INT64_MAX;
    }
}

/* The dispatcher has tried the direct path to a single goal. */
PF_INLINE pf_status search_to_cell(jump_search *search, jump_kind kind) {
    const pf_request *request = search->request;
    return find_route(search, estimate_after(search, pf_jump_to(request->start, 0), kind).best,
                      request->limit, kind);
}

PF_INLINE pf_status search_to_area(jump_search *search, jump_kind kind) {
    pf_request *request = search->request;
    const jump_estimate left = estimate_after(search, pf_jump_to(request->start, 0), kind);
    if (left.best > request->limit) return PF_UNREACHABLE;
    size_t end = 0;
    const pf_cost direct = finish_from(search, request->start, left, request->limit, &end, kind);
    const pf_status status =
        direct > left.best ? find_route(search, left.best, PF_MIN(request->limit, direct - 1), kind)
                           : PF_UNREACHABLE;
    if (status != PF_UNREACHABLE || direct == PF_UNREACHED) return status;
    return pf_answer_directly(
        request, path_between(search, request->start, search->ends.items[end], kind), direct);
}

pf_status pf_jump_search(pf_request *request, pf_cell goal, pf_cells ends) {
    const pf_grid_data *data = request->data;
    pf_caches *caches = request->caches;
    jump_search search;
    search.data = data;
    search.graph = &caches->jump_graph;
    search.request = request;
    search.goal = goal;
    search.ends = ends.count > 0 ? ends : (pf_cells){&goal, 1};
    search.within = request->within;
    search.first_index = data->topology.origin;
    search.row = data->topology.offsets[PF_SOUTH];
    memset(search.rays, 0, search.ends.count * sizeof *search.rays);
    pf_cell_heuristic_init(&search.heuristic, data, &caches->cell_landmarks, search.ends);
    search.spread = pf_line_estimate(&search.heuristic, 2 * search.within,
                                     data->topology.moves == 4 ? 0 : 2 * search.within);
    const pf_topology *topology = &data->topology;
    search.period = (pf_cell){topology->wrap & PF_WRAP_X ? topology->width : 4 * PF_MAX_SIDE,
                              topology->wrap & PF_WRAP_Y ? topology->height : 4 * PF_MAX_SIDE};
    /* Some ends may be on the far side of the grid from the goal. */
    if (search.within > 0 &&
        pf_boxes_grown(topology, (pf_box){goal, goal}, search.within, search.within).crosses_seam)
        search.spread = PF_COST_LIMIT;
    PF_TRY(pf_jump_graph_open(search.graph, data, &caches->jump_bits, &caches->cell_landmarks));
    const pf_status status = data->stats.seam_cells > 0 || search.spread == PF_COST_LIMIT
                                 ? search_to_area(&search, ACROSS_SEAMS)
                             : ends.count > 0            ? search_to_area(&search, TO_AREA)
                             : data->topology.moves == 4 ? search_to_cell(&search, FOUR_WAYS)
                                                         : search_to_cell(&search, EIGHT_WAYS);
    pf_jump_graph_trim(search.graph);
    return status;
}
