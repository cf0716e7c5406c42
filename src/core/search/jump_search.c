/* Jump point search (JPS), on the graph of jump_graph.h. A* over the jump points finds the cost. A
 * depth-first walk then tries each point's successors in their fixed order, and takes the first
 * route of that cost. Invariant: the heuristic prunes that walk but cannot reorder it. */
#include "core/search/direct_path.h"
#include "core/search/heuristic.h"
#include "core/search/request.h"

enum { POINT_WORK = 8, JUMP_WORK = 2, SPARE_JUMPS = 16 };

typedef struct {
    const pf_grid_data *data;
    pf_jump_graph *graph;
    pf_request *request;
    pf_cell start, goal;
    int32_t first_index, row; /* to find a cell's index without asking the topology */
    pf_heuristic to_goal;
    int32_t rays[PF_HEADINGS]; /* how far the floor is known to run from the goal */
} jump_search;

/* A jump point as one route arrives at it. */
typedef struct {
    pf_cell cell;
    pf_cost cost;
    uint32_t next; /* the position of the next jump to try from it */
} jump_frame;

typedef struct {
    pf_cost by_line, best;
} jump_estimate;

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

PF_INLINE jump_estimate estimate_after(const jump_search *search, pf_jump jump) {
    const pf_cost by_line = cost_between(search, end_of(jump), search->goal);
    if (!search->to_goal.rows) return (jump_estimate){by_line, by_line};
    const pf_landmark_row *landmarks = jump.point
                                           ? &search->graph->points[jump.point].landmarks
                                           : &search->to_goal.rows[index_of(search, end_of(jump))];
    const pf_cost by_landmarks = pf_landmark_estimate(&search->to_goal, landmarks, 0);
    return (jump_estimate){by_line, PF_MAX(by_line, by_landmarks)};
}

/* A dead end is worth a visit only if the goal may lie in it. */
PF_INLINE bool is_worth_taking(pf_jump jump, pf_cost cost, jump_estimate left, pf_cost limit) {
    return (cost + left.best <= limit) & !(jump.is_dead_end & (left.best > left.by_line));
}

/* Every direct path to the goal ends along one of four rays, so each is walked only once. */
static bool ray_reaches(jump_search *search, int heading, int32_t length) {
    int32_t *ray = &search->rays[heading];
    const int32_t offset = search->data->topology.offsets[heading];
    const uint8_t *moves = search->data->moves + search->request->goal;
    while (*ray < length && moves[*ray * offset] >> heading & 1) ++*ray;
    return *ray >= length;
}

PF_INLINE bool sees_goal(jump_search *search, pf_cell cell, jump_estimate left) {
    if (left.best > left.by_line) return false;
    pf_direct_path line = pf_direct_path_between(search->data, cell, search->goal);
    if (!ray_reaches(search, pf_opposite(line.directions[1]), line.counts[1])) return false;
    line.counts[1] = 0;
    return pf_direct_path_is_clear(search->data, index_of(search, cell), line);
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
        PF_TRY(pf_jump_graph_find(search->graph, jump, &search->request->work));
    *list = point->lists[jump.heading];
    return PF_OK;
}

/* Most jumps are never taken from the queue, so their points are not looked at until they are. */
PF_INLINE void queue_jumps(jump_search *search, jump_frame from, pf_cost limit) {
    pf_queue *queue = &search->request->query->queue;
    assert(from.cost <= limit);
    const pf_jump *lists = search->graph->lists;
    uint32_t position = from.next;
    for (; lists[position].heading != PF_END_OF_JUMPS; position++) {
        const pf_jump jump = lists[position];
        const pf_cost cost = from.cost + cost_between(search, from.cell, end_of(jump));
        const jump_estimate left = estimate_after(search, jump);
        if (is_worth_taking(jump, cost, left, limit))
            pf_queue_push(queue, cost + left.best, (int32_t)position);
    }
    search->request->work += POINT_WORK + JUMP_WORK * (position - from.next);
}

static pf_status find_cost(jump_search *search) {
    pf_queue *queue = &search->request->query->queue;
    pf_request *request = search->request;
    pf_cost limit = request->limit;
    pf_queue_begin(queue, estimate_after(search, pf_jump_to(search->start, 0)).best,
                   pf_bucket_width(search->data));
    queue_jumps(search, (jump_frame){search->start, 0, 0}, limit);
    request->cost = PF_UNREACHED;
    for (pf_queue_entry taken; pf_queue_pop(queue, limit, &taken);) {
        const uint32_t position = (uint32_t)taken.item;
        const pf_jump jump = search->graph->lists[position];
        const jump_estimate left = estimate_after(search, jump);
        jump_frame here = {end_of(jump), taken.key - left.best, 0};
        pf_jump_point *point = NULL;
        PF_TRY(arrive(search, position, here.cost, &point));
        if (!point || !is_first(&point->queued, jump)) continue;
        if (sees_goal(search, here.cell, left)) {
            request->cost = taken.key;
            limit = taken.key - 1;
            continue;
        }
        PF_TRY(list_after(search, point, position, &here.next));
        queue_jumps(search, here, limit);
    }
    PF_TRY(queue->status);
    return request->cost == PF_UNREACHED ? PF_UNREACHABLE : PF_OK;
}

static pf_status write_route(const jump_search *search, const jump_frame *stack, size_t count) {
    if (!search->request->route) return PF_OK;
    pf_route_writer writer =
        pf_route_begin(search->request->route, search->data, search->request->start);
    for (size_t i = 0; i < count; i++) {
        const pf_cell to = i + 1 < count ? stack[i + 1].cell : search->goal;
        pf_direct_path_write(&writer, pf_direct_path_between(search->data, stack[i].cell, to));
    }
    return pf_route_end(&writer, search->request->cost);
}

/* Finds the first of the cheapest routes, given that none costs less than `least`. Fails with
 * PF_UNREACHABLE if none is within `limit`, or on taking more than `most_jumps`. */
static pf_status walk(jump_search *search, pf_cost least, pf_cost limit, int64_t most_jumps) {
    pf_flood_memory *scratch = &search->request->query->flood_memory;
    jump_frame here = {search->start, 0, 0}, *stack = pf_scratch_list(scratch, 0, 1, sizeof *stack);
    if (!stack) return PF_NO_MEMORY;
    pf_status outcome = PF_UNREACHABLE;
    for (size_t depth = 0;;) {
        const uint32_t position = here.next++;
        const pf_jump jump = search->graph->lists[position];
        if (jump.heading == PF_END_OF_JUMPS) {
            if (depth == 0) return outcome;
            here = stack[--depth];
            continue;
        }
        const pf_cost cost = here.cost + cost_between(search, here.cell, end_of(jump));
        const jump_estimate left = estimate_after(search, jump);
        if (!is_worth_taking(jump, cost, left, limit)) continue;
        pf_jump_point *point = NULL;
        PF_TRY(arrive(search, position, cost, &point));
        if (!point || !is_first(&point->walked, jump)) continue;
        if (most_jumps-- == 0) return PF_UNREACHABLE;
        stack = pf_scratch_list(scratch, 0, depth + 2, sizeof *stack);
        if (!stack) return PF_NO_MEMORY;
        stack[depth] = here;
        stack[depth + 1] = (jump_frame){end_of(jump), cost, 0};
        if (sees_goal(search, end_of(jump), left)) {
            search->request->cost = cost + left.best;
            outcome = write_route(search, stack, depth + 2);
            if (outcome != PF_OK || search->request->cost == least) return outcome;
            limit = search->request->cost - 1;
        } else {
            here = stack[++depth];
            PF_TRY(list_after(search, point, position, &here.next));
        }
    }
}

/* The landmarks' bound is often exact, or nearly, and then the walk needs no A* before it. */
static pf_status find_route(jump_search *search) {
    pf_request *request = search->request;
    const pf_cost bound = estimate_after(search, pf_jump_to(search->start, 0)).best;
    if (search->to_goal.rows) {
        const pf_cost rounding = search->data->metric.diagonal == PF_UNIT ? 0 : bound / 2048;
        const int64_t most_jumps = SPARE_JUMPS + (int64_t)(bound / search->to_goal.longer);
        const pf_status status =
            walk(search, bound, PF_MIN(bound + rounding, request->limit), most_jumps);
        if (status != PF_UNREACHABLE) return status;
        pf_jump_graph_revisit(search->graph);
    }
    PF_TRY(find_cost(search));
    return request->route ? walk(search, request->cost, request->cost, INT64_MAX) : PF_OK;
}

pf_status pf_jump_search(pf_request *request) {
    const pf_grid_data *data = request->data;
    jump_search search;
    search.data = data;
    search.request = request;
    search.start = pf_cell_of(&data->topology, request->start);
    search.goal = pf_cell_of(&data->topology, request->goal);
    search.first_index = pf_index_of(&data->topology, (pf_cell){0, 0});
    search.row = data->topology.offsets[PF_SOUTH];
    memset(search.rays, 0, sizeof search.rays);
    pf_heuristic_init(&search.to_goal, data, &request->caches->landmarks,
                      (pf_indices){&request->goal, 1}, PF_BACKWARD);
    search.graph = request->jump_graph;
    PF_TRY(pf_jump_graph_open(search.graph, data, &request->caches->jump_bits,
                              &request->caches->landmarks));
    pf_jump_graph_start(search.graph, search.start, &request->work);
    const pf_status status = find_route(&search);
    pf_jump_graph_trim(search.graph);
    return status;
}
