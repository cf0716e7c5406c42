/* A* (Hart, Nilsson and Raphael, 1968) cell by cell, backward from the goal, finds the cost. A
 * depth-first walk from the start then takes, at each cell, the first step that lies on a cheapest
 * route. Invariant: the heuristic prunes that walk but cannot reorder it. */
#include "core/search/heuristic.h"
#include "core/search/request.h"

enum { CELL_WORK = 8 };

/* A g-cost is twice a cell's cost to the goal, plus 1 until its steps have been tried. */
#define DEAD_END (PF_UNREACHED - 1)

typedef struct {
    const pf_grid_data *data;
    pf_request *request;
    pf_g_costs *g_costs;
    pf_heuristic from_start, to_goal;
} cell_search;

typedef struct {
    pf_edges steps;
    pf_cost remaining;
} walk_frame;

static pf_status list_goals(const pf_request *request, pf_indices *goals) {
    const pf_grid_data *data = request->data;
    pf_disc disc = pf_disc_around(&data->topology, pf_cell_of(&data->topology, request->goal),
                                  request->within);
    for (int32_t index = 0; pf_next_end(request, &disc, &index);) {
        goals->items =
            pf_scratch_list(&request->query->flood_memory, 0, goals->count + 1, sizeof index);
        if (!goals->items) return PF_NO_MEMORY;
        goals->items[goals->count++] = index;
    }
    return goals->count > 0 ? PF_OK : PF_UNREACHABLE;
}

PF_INLINE void relax(cell_search *search, pf_queue *queue, int32_t index, pf_cost cost,
                     pf_cost limit) {
    if (2 * cost + 1 >= search->g_costs->costs[index]) return;
    const pf_cost estimate = cost + pf_estimate(&search->from_start, index);
    if (estimate > limit) return;
    pf_g_costs_write(search->g_costs, index, 2 * cost + 1);
    pf_queue_push(queue, estimate, index);
}

/* The moves into a cell that may make the cell they leave cheaper. Testing them all together,
 * without branches, saves most mispredictions. */
PF_INLINE unsigned promising_moves(const cell_search *search, int32_t index, pf_cost cost,
                                   int directions) {
    const pf_grid_data *data = search->data;
    const pf_cost *known = search->g_costs->costs + index;
    unsigned moves = 0;
#pragma GCC unroll 8
    for (int direction = directions - 1; direction >= 0; direction--) {
        const pf_cost sum =
            cost + data->cost[index] *
                       (direction < PF_SOUTHEAST ? data->metric.straight : data->metric.diagonal);
        moves = 2 * moves + (2 * sum + 1 < known[data->topology.offsets[direction]]);
    }
    return moves;
}

PF_INLINE void expand(cell_search *search, int32_t index, pf_cost cost, pf_cost limit) {
    const pf_grid_data *data = search->data;
    pf_edges steps = pf_edges_at(data, index, PF_BACKWARD);
    steps.moves &= data->topology.moves == 4 ? promising_moves(search, index, cost, 4)
                                             : promising_moves(search, index, cost, PF_DIRECTIONS);
    const pf_cost price = pf_entry_cost(data, index);
    while (pf_edges_next(&steps))
        relax(search, &search->request->query->queue, steps.other,
              cost + pf_edge_cost_at(&steps, data->metric, price), limit);
    search->request->work += CELL_WORK;
}

static pf_status find_cost(cell_search *search, pf_indices goals) {
    const pf_grid_data *data = search->data;
    pf_request *request = search->request;
    pf_queue *queue = &search->request->query->queue;
    pf_cost *costs = search->g_costs->costs, limit = request->limit;
    pf_queue_begin(queue, 0, pf_bucket_width(data));
    for (size_t i = 0; i < goals.count; i++) relax(search, queue, goals.items[i], 0, limit);
    for (pf_queue_entry taken; pf_queue_pop(queue, limit, &taken);) {
        if (costs[taken.item] % 2 == 0) continue;
        const pf_cost cost = --costs[taken.item] / 2;
        if (taken.item == request->start)
            limit = cost - 1;
        else
            expand(search, taken.item, cost, limit);
    }
    PF_TRY(queue->status);
    request->cost = costs[request->start] / 2;
    return costs[request->start] == PF_UNREACHED ? PF_UNREACHABLE : PF_OK;
}

/* A* has the cost of every cell whose estimate is under the route's cost. Only a cell whose
 * estimate equals it can lie on a cheapest route unknown to A*. */
PF_INLINE bool may_lead_on(const cell_search *search, int32_t index, pf_cost remaining) {
    const pf_cost known = search->g_costs->costs[index];
    if (known / 2 == remaining) return true;
    return known != DEAD_END && remaining > 0 &&
           pf_estimate(&search->to_goal, index) <= remaining &&
           pf_estimate(&search->from_start, index) + remaining == search->request->cost;
}

/* Moves on to the next step that may lead on, and gives the cost that is left after it. */
PF_INLINE bool try_next_step(const cell_search *search, walk_frame *from, pf_cost *remaining) {
    while (pf_edges_next(&from->steps)) {
        const pf_cost cost = pf_edge_cost(&from->steps, search->data->metric);
        *remaining = from->remaining - cost;
        if (cost <= from->remaining && may_lead_on(search, from->steps.other, *remaining))
            return true;
    }
    return false;
}

static pf_status walk(cell_search *search) {
    const pf_grid_data *data = search->data;
    const pf_request *request = search->request;
    walk_frame *stack = NULL;
    size_t depth = 0;
    int32_t index = request->start;
    for (pf_cost remaining = request->cost; remaining > 0; index = stack[depth++].steps.other) {
        stack = pf_scratch_list(&request->query->flood_memory, 0, depth + 1, sizeof *stack);
        if (!stack) return PF_NO_MEMORY;
        stack[depth] = (walk_frame){pf_edges_at(data, index, PF_FORWARD), remaining};
        while (!try_next_step(search, &stack[depth], &remaining))
            pf_g_costs_write(search->g_costs, stack[depth--].steps.index, DEAD_END);
    }
    pf_route_writer writer = pf_route_begin(request->route, data, request->start);
    for (size_t i = 0; i < depth; i++)
        pf_route_add_step(&writer, stack[i].steps.direction, stack[i].steps.other);
    return pf_route_end(&writer, request->cost);
}

static bool has_arrived(const pf_request *request) {
    const pf_grid_data *data = request->data;
    const pf_topology *topology = &data->topology;
    return pf_moves_apart(topology, pf_cell_of(topology, request->start),
                          pf_cell_of(topology, request->goal)) <= request->within;
}

pf_status pf_astar_search(pf_request *request) {
    const pf_grid_data *data = request->data;
    cell_search search = {
        .data = data, .request = request, .g_costs = &request->query->flood_memory.g_costs};
    request->cost = 0;
    if (has_arrived(request)) return request->route ? walk(&search) : PF_OK;

    pf_indices goals = {0};
    PF_TRY(list_goals(request, &goals));
    PF_TRY(pf_g_costs_open(&request->query->flood_memory, data->topology.size));
    pf_heuristic_init(&search.from_start, data, &request->caches->landmarks,
                      (pf_indices){&request->start, 1}, PF_FORWARD);
    pf_heuristic_init(&search.to_goal, data, &request->caches->landmarks, goals, PF_BACKWARD);
    pf_status status = find_cost(&search, goals);
    if (status == PF_OK && request->route) status = walk(&search);
    pf_g_costs_reset(search.g_costs);
    return status;
}
