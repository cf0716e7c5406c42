/* The costs of exits where keys do not matter. Without warps, the core's searches give them. The
 * core cannot end a route at a warp, so where its route would cross one, or begins on the exit,
 * this runs Dijkstra's algorithm (Dijkstra 1959) over the puzzle's vertices.
 *
 * Invariant: every cost up to the cheapest in the heap is final. */
#include "check/solver/costs.h"

#include <assert.h>
#include <math.h>

static bool is_wanted(const pf_exit_routes *out, size_t exit) {
    return !out->wanted || out->wanted[exit];
}

/* ---- With the core's searches ---- */

static pf_status cost_of_one_route(const pf_puzzle *puzzle, pf_grid *grid, double *cost) {
    const pf_cell goal = puzzle->exit_objectives[0].positions.items[0];
    const pf_status status = pf_distance(grid, puzzle->starts.items[0], goal, NULL, cost);
    if (status != PF_OK) *cost = -1;
    return status == PF_NO_MEMORY ? status : PF_OK;
}

static pf_status read_range(pf_field *range, pf_cells goals, pf_route *route,
                            const pf_exit_routes *out, size_t exit, bool needs_route) {
    pf_cell end = {0};
    double *best = &out->costs[exit];
    *best = -1;
    for (size_t i = 0; i < goals.count; i++) {
        double cost = 0;
        const pf_status status = pf_field_cost(range, goals.items[i], &cost);
        if (status == PF_NO_MEMORY) return status;
        if (status != PF_OK || (*best >= 0 && *best <= cost)) continue;
        *best = cost;
        end = goals.items[i];
    }
    if (*best < 0 || !(out->routes || needs_route)) return PF_OK;
    PF_TRY(pf_field_route(range, end, route));
    if (!out->routes) return PF_OK;
    pf_cell *cells = pf_arena_allocate(out->arena, (size_t)route->length + 1, sizeof *cells);
    if (!cells) return PF_NO_MEMORY;
    for (int32_t step = 0; step <= route->length; step++) cells[step] = pf_route_at(route, step);
    out->routes[exit] = (pf_cells){cells, (size_t)route->length + 1};
    return PF_OK;
}

/* From the side, a range has no costs in the air, where a start or an exit may be. */
static pf_status route_from_each_start(pf_puzzle *puzzle, pf_grid *grid, const pf_exit_routes *out,
                                       size_t exit) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    pf_route route = {0};
    pf_cell_vector cells = {0};
    pf_status status = PF_OK;
    double *best = &out->costs[exit];
    *best = -1;
    for (size_t i = 0; i < puzzle->starts.count && status != PF_NO_MEMORY; i++) {
        if (pf_spend_work(puzzle, puzzle->area) != PF_OK) break;
        status = pf_nearest(grid, puzzle->starts.items[i], puzzle->exit_objectives[exit].positions,
                            NULL, &route);
        if (status != PF_OK || (*best >= 0 && *best <= route.cost)) continue;
        *best = route.cost;
        cells.count = 0;
        if (out->routes) status = pf_append_route(allocator, &cells, grid, &route);
    }
    if (status != PF_NO_MEMORY && cells.count > 0)
        status = pf_copy_cells(out->arena, pf_vector_cells(cells), &out->routes[exit]);
    pf_free(allocator, cells.items);
    pf_route_free(&route);
    return status == PF_NO_MEMORY ? status : PF_OK;
}

pf_status pf_route_across_warps(pf_puzzle *puzzle, pf_grid *grid, const pf_exit_routes *out) {
    pf_reset_work(puzzle);
    for (size_t exit = 0; puzzle->side_view && exit < puzzle->exits.count; exit++)
        if (is_wanted(out, exit)) PF_TRY(route_from_each_start(puzzle, grid, out, exit));
    if (puzzle->exits.count == 0 || puzzle->side_view) return PF_OK;
    if (!out->routes && puzzle->starts.count == 1 && puzzle->exits.count == 1 &&
        puzzle->exit_objectives[0].positions.count == 1)
        return cost_of_one_route(puzzle, grid, &out->costs[0]);
    pf_field *range = NULL;
    pf_route route = {0};
    pf_status status =
        pf_range_create(grid, pf_vector_cells(puzzle->starts), INFINITY, NULL, &range);
    for (size_t exit = 0; exit < puzzle->exits.count && status == PF_OK; exit++)
        if (is_wanted(out, exit))
            status = read_range(range, puzzle->exit_objectives[exit].positions, &route, out, exit,
                                false);
    pf_route_free(&route);
    pf_field_destroy(range);
    return status;
}

/* ---- With warps ---- */

typedef struct {
    pf_puzzle *puzzle;
    const pf_grid *grid;
    double *costs;     /* of each vertex that has a parent */
    uint32_t *parents; /* PF_ABSENT until the vertex is seen; a start is its own */
    pf_node_heap heap;
} warp_search;

static pf_status relax(warp_search *search, uint32_t vertex, uint32_t parent, double cost) {
    if (search->parents[vertex] != PF_ABSENT && search->costs[vertex] <= cost) return PF_OK;
    search->costs[vertex] = cost;
    search->parents[vertex] = parent;
    if (pf_is_sink(search->puzzle, vertex)) return PF_OK;
    return pf_node_heap_push(pf_puzzle_allocator(search->puzzle), &search->heap,
                             (pf_queued_node){cost, vertex});
}

static pf_status settle_up_to(warp_search *search, double limit) {
    while (search->heap.count > 0 && search->heap.items[0].cost < limit) {
        const pf_queued_node next = pf_node_heap_pop(&search->heap);
        assert(search->heap.count == 0 || next.cost <= search->heap.items[0].cost);
        if (next.cost > search->costs[next.node]) continue;
        pf_step_iterator step = {.from = pf_puzzle_cell(search->puzzle, next.node)};
        while (pf_next_step(search->grid, &step))
            PF_TRY(relax(search, pf_step_target(search->puzzle, step.from, step.to), next.node,
                         next.cost + step.cost));
    }
    return PF_OK;
}

/* PF_ABSENT if none has been seen. */
static uint32_t cheapest_vertex(const warp_search *search, size_t exit) {
    const pf_objective *objective = &search->puzzle->exit_objectives[exit];
    uint32_t best = PF_ABSENT, vertex = 0;
    for (size_t cursor = 0; pf_next_objective_vertex(search->puzzle, objective, &cursor, &vertex);)
        if (search->parents[vertex] != PF_ABSENT &&
            (best == PF_ABSENT || search->costs[vertex] < search->costs[best]))
            best = vertex;
    return best;
}

static pf_status trace_route(const warp_search *search, uint32_t end, pf_arena *arena,
                             pf_cells *route) {
    size_t count = 1;
    for (uint32_t at = end; search->parents[at] != at; at = search->parents[at]) count++;
    pf_cell *cells = pf_arena_allocate(arena, count, sizeof *cells);
    if (!cells) return PF_NO_MEMORY;
    *route = (pf_cells){cells, count};
    for (uint32_t at = end; count > 0; at = search->parents[at])
        cells[--count] = pf_puzzle_cell(search->puzzle, at);
    return PF_OK;
}

/* The limit grows by a factor, so that the exit's vertices are looked at only a few times. */
static pf_status route_to_exit(warp_search *search, const pf_exit_routes *out, size_t exit) {
    uint32_t end = cheapest_vertex(search, exit);
    while (search->heap.count > 0) {
        const double settled = search->heap.items[0].cost;
        if (end != PF_ABSENT && search->costs[end] <= settled) break;
        PF_TRY(settle_up_to(search, settled * 1.125 + 1));
        end = cheapest_vertex(search, exit);
    }
    out->costs[exit] = end == PF_ABSENT ? -1 : search->costs[end];
    if (!out->routes) return PF_OK;
    out->routes[exit] = (pf_cells){0};
    if (end == PF_ABSENT) return PF_OK;
    return trace_route(search, end, out->arena, &out->routes[exit]);
}

static pf_status route_to_exits(warp_search *search, const pf_exit_routes *out) {
    const pf_puzzle *puzzle = search->puzzle;
    memset(search->parents, 0xFF, pf_vertex_count(puzzle) * sizeof *search->parents);
    for (size_t i = 0; i < puzzle->starts.count; i++) {
        const uint32_t start = pf_puzzle_index(puzzle, puzzle->starts.items[i]);
        PF_TRY(relax(search, start, start, 0));
    }
    for (size_t exit = 0; exit < puzzle->exits.count; exit++)
        if (is_wanted(out, exit)) PF_TRY(route_to_exit(search, out, exit));
    return PF_OK;
}

static pf_status route_around_warps(pf_puzzle *puzzle, pf_grid *grid, const pf_exit_routes *out) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    warp_search search = {
        .puzzle = puzzle,
        .grid = grid,
        .costs = pf_allocate(allocator, pf_vertex_count(puzzle), sizeof *search.costs),
        .parents = pf_allocate(allocator, pf_vertex_count(puzzle), sizeof *search.parents)};
    const pf_status status =
        search.costs && search.parents ? route_to_exits(&search, out) : PF_NO_MEMORY;
    pf_free(allocator, search.costs);
    pf_free(allocator, search.parents);
    pf_free(allocator, search.heap.items);
    return status;
}

/* Whether a player can follow the route, and so reach an exit that it ends on. */
static bool obeys_warps(const pf_puzzle *puzzle, const pf_route *route, bool ends_on_warp) {
    pf_cell from = pf_route_at(route, 0);
    bool enters = false;
    for (int32_t step = 1; step <= route->length; step++) {
        if (enters) return false;
        const pf_cell to = pf_route_at(route, step);
        enters = pf_warp_entered(puzzle, from, to) != PF_ABSENT;
        from = to;
    }
    return enters || !ends_on_warp;
}

/* Sets `is_left` for each wanted exit whose cheapest route, warps aside, is of no use. */
static pf_status try_core_routes(pf_puzzle *puzzle, pf_field *range, const pf_exit_routes *out,
                                 bool *is_left) {
    pf_route route = {0};
    pf_status status = PF_OK;
    for (size_t exit = 0; exit < puzzle->exits.count && status == PF_OK; exit++) {
        if (!is_wanted(out, exit)) continue;
        const pf_objective *goal = &puzzle->exit_objectives[exit];
        status = read_range(range, goal->positions, &route, out, exit, true);
        if (status != PF_OK || out->costs[exit] < 0) continue;
        is_left[exit] = !obeys_warps(puzzle, &route, goal->is_warp);
    }
    pf_route_free(&route);
    return status;
}

pf_status pf_route_without_keys(pf_puzzle *puzzle, pf_grid *grid, const pf_exit_routes *out) {
    if (!puzzle->has_warps) return pf_route_across_warps(puzzle, grid, out);
    const size_t count = puzzle->exits.count;
    bool *is_left = pf_allocate_zeroed(pf_puzzle_allocator(puzzle), count, sizeof *is_left);
    pf_field *range = NULL;
    pf_status status =
        is_left ? pf_range_create(grid, pf_vector_cells(puzzle->starts), INFINITY, NULL, &range)
                : PF_NO_MEMORY;
    if (status == PF_OK) status = try_core_routes(puzzle, range, out, is_left);
    if (status == PF_OK && memchr(is_left, true, count))
        status = route_around_warps(
            puzzle, grid, &(pf_exit_routes){is_left, out->costs, out->routes, out->arena});
    pf_field_destroy(range);
    pf_free(pf_puzzle_allocator(puzzle), is_left);
    return status;
}
