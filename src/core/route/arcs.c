/* The public questions about jumps and falls. */
#include "core/grid/flight.h"
#include "core/grid/steps.h"
#include "core/route/route.h"

bool pf_can_stand(const pf_grid *grid, pf_cell cell) {
    const pf_grid_data *data = grid->data;
    return pf_fits(data, cell) &&
           (!data->footing || data->footing[pf_index_of(&data->topology, cell)] & PF_HELD);
}

pf_status pf_landing(const pf_grid *grid, pf_cell cell, pf_cell *landing) {
    const pf_movement *movement = &grid->data->movement;
    if (!pf_contains(&grid->data->topology, cell)) return PF_OUT_OF_BOUNDS;
    if (!pf_walkable(grid, cell)) return PF_START_BLOCKED;
    pf_cell lowest = cell;
    while (pf_walkable(grid, lowest) && !pf_can_stand(grid, lowest)) lowest.y++;
    if (!pf_walkable(grid, lowest) ||
        (movement->has_max_fall && lowest.y - cell.y > movement->max_fall))
        return PF_UNREACHABLE;
    *landing = lowest;
    return PF_OK;
}

pf_status pf_grid_find_jumps(const pf_grid *grid) {
    return pf_find_jumps(grid->data, PF_NEEDED_JUMPS, PF_FORWARD);
}

/* ---- Lists of arcs ---- */

static pf_arc arc_of(const pf_grid_data *data, const pf_flight *flight) {
    return (pf_arc){
        pf_cell_of(&data->topology, flight->from), pf_cell_of(&data->topology, flight->to),
        flight->height > 0 ? PF_STEP_JUMP : PF_STEP_FALL, flight->height, (double)flight->cost};
}

/* `from` is NULL for every take-off. They are listed first, so that `visit` may do anything. */
static pf_status visit_arcs(pf_flight_query query, const pf_cell *from, pf_arc_visitor *visit,
                            void *context) {
    const pf_grid_data *data = query.data;
    pf_flight_list flights = {.allocator = &data->allocator};
    query.visit = pf_list_flight;
    query.context = &flights;
    if (!from)
        pf_fly_from_near(&query);
    else if (pf_has_room(data, *from))
        pf_fly_from(&query, pf_index_of(&data->topology, *from));
    for (size_t i = 0; i < flights.count && flights.status == PF_OK; i++) {
        const pf_arc arc = arc_of(data, &flights.items[i]);
        visit(context, &arc);
    }
    pf_free(&data->allocator, flights.items);
    return flights.status;
}

/* Keeps the positions where the body fits, or fails with PF_UNREACHABLE if that leaves none of
 * them. Free the items in any case. */
static pf_status list_indices(const pf_grid_data *data, pf_cells positions, pf_indices *set) {
    int32_t *items = pf_allocate(&data->allocator, positions.count + 1, sizeof *items);
    *set = (pf_indices){items, 0};
    if (!items) return PF_NO_MEMORY;
    for (size_t i = 0; i < positions.count; i++)
        if (pf_has_room(data, positions.items[i]))
            items[set->count++] = pf_index_of(&data->topology, positions.items[i]);
    set->count = pf_sort_unique(items, set->count, sizeof *items, pf_compare_indices);
    return set->count > 0 ? PF_OK : PF_UNREACHABLE;
}

static pf_status visit_arcs_to(pf_flight_query query, const pf_cell *from, pf_cells positions,
                               bool lands, pf_arc_visitor *visit, void *context) {
    if (!query.data->footing) return PF_OK;
    pf_indices *set = lands ? &query.via : &query.targets;
    pf_status status = list_indices(query.data, positions, set);
    if (status == PF_OK) status = visit_arcs(query, from, visit, context);
    pf_free(&query.data->allocator, set->items);
    return status == PF_UNREACHABLE ? PF_OK : status;
}

pf_status pf_each_jump(const pf_grid *grid, pf_cell cell, pf_arc_visitor *visit, void *context) {
    if (!grid->data->footing) return PF_OK;
    return visit_arcs((pf_flight_query){.data = grid->data}, &cell, visit, context);
}

pf_status pf_each_jump_into(const pf_grid *grid, pf_cells positions, bool skips_dominated,
                            pf_arc_visitor *visit, void *context) {
    const pf_flight_query query = {grid->data, .skips_dominated = skips_dominated};
    return visit_arcs_to(query, NULL, positions, false, visit, context);
}

pf_status pf_each_jump_through(const pf_grid *grid, pf_cells positions, pf_arc_visitor *visit,
                               void *context) {
    return visit_arcs_to((pf_flight_query){.data = grid->data}, NULL, positions, true, visit,
                         context);
}

pf_status pf_each_jump_from(const pf_grid *grid, pf_cell from, pf_cells positions, bool lands,
                            pf_arc_visitor *visit, void *context) {
    return visit_arcs_to((pf_flight_query){.data = grid->data}, &from, positions, lands, visit,
                         context);
}

/* ---- One arc ---- */

/* Turns the chain of points round, and follows it. */
static void visit_points(const pf_grid_data *data, pf_arc_log *log, uint32_t last,
                         pf_cell_visitor *visit, void *context) {
    uint32_t next = 0;
    while (last) {
        const uint32_t previous = log->points[last - 1].previous;
        log->points[last - 1].previous = next;
        next = last;
        last = previous;
    }
    const pf_cell start = pf_cell_of(&data->topology, log->points[next - 1].index);
    for (pf_cell before = {-1, -1}; next; next = log->points[next - 1].previous) {
        pf_cell cell = pf_cell_of(&data->topology, log->points[next - 1].index);
        cell.y = PF_MAX(cell.y, start.y - data->movement.jump); /* a hop stays in its row */
        if (!pf_cells_equal(cell, before)) visit(context, cell);
        before = cell;
    }
}

static pf_status trace_arc(pf_flight_query query, pf_cell from, pf_cell to, pf_arc *arc,
                           pf_cell_visitor *visit, void *context) {
    const pf_grid_data *data = query.data;
    if (!data->footing || !pf_has_room(data, from) || !pf_has_room(data, to)) return PF_UNREACHABLE;
    pf_arc_log log = {0};
    query.log = visit ? &log : NULL;
    const pf_flight flight = pf_cheapest_flight(query, pf_index_of(&data->topology, from),
                                                pf_index_of(&data->topology, to));
    const pf_status status = log.status == PF_OK && flight.cost == 0 ? PF_UNREACHABLE : log.status;
    if (status == PF_OK && arc) *arc = arc_of(data, &flight);
    if (status == PF_OK && visit) visit_points(data, &log, flight.last_point, visit, context);
    pf_free(&data->allocator, log.points);
    return status;
}

pf_status pf_find_arc(const pf_grid *grid, pf_cell from, pf_cell to, pf_obstacles obstacles,
                      pf_arc *arc, pf_cell_visitor *visit, void *context) {
    const pf_grid_data *data = grid->data;
    pf_obstacle_map map = {0};
    const pf_flight_query query = {data, .obstacles = pf_any_obstacles(obstacles) ? &map : NULL};
    pf_status status =
        pf_obstacle_map_fill(&map, data, obstacles, 0, (pf_cells[]){{&from, 1}, {&to, 1}});
    if (status == PF_OK) status = trace_arc(query, from, to, arc, visit, context);
    pf_obstacle_map_free(&map, &data->allocator);
    return status;
}

pf_status pf_find_arc_through(const pf_grid *grid, pf_cell from, pf_cell to, pf_cells via,
                              pf_cells blocked, pf_arc *arc, pf_cell_visitor *visit,
                              void *context) {
    pf_flight_query query = {grid->data, .blocked = blocked};
    pf_status status = via.count > 0 ? list_indices(grid->data, via, &query.via) : PF_OK;
    if (status == PF_OK) status = trace_arc(query, from, to, arc, visit, context);
    pf_free(&grid->data->allocator, query.via.items);
    return status;
}

/* ---- A route's moves ---- */

/* The cheapest way between the two cells: on a tie, a move, and then a link. */
pf_step_kind pf_route_move(const pf_grid *grid, const pf_route *route, int32_t step) {
    const pf_grid_data *data = grid->data;
    if (step < 1 || step > route->length) return PF_STEP_WALK;
    const pf_cell first = pf_route_at(route, step - 1), last = pf_route_at(route, step);
    if (!pf_has_room(data, first) || !pf_has_room(data, last)) return PF_STEP_WALK;
    const int32_t from = pf_index_of(&data->topology, first),
                  to = pf_index_of(&data->topology, last);
    pf_step_kind kind = PF_STEP_WALK;
    pf_cost least = PF_UNREACHED;
    for (pf_edges edges = pf_moves_and_links_at(data, from); pf_edges_next(&edges);) {
        if (edges.other != to || pf_edge_cost(&edges, data->metric) >= least) continue;
        least = pf_edge_cost(&edges, data->metric);
        kind = pf_kind_of_edge(&edges);
    }
    /* No flight costs less than the cell that it ends on. */
    if (!data->footing || least <= data->flying.cost[to] * PF_UNIT) return kind;
    const pf_flight flight = pf_flight_step((pf_flight_query){.data = data}, from, to);
    return flight.cost > 0 && (pf_cost)flight.cost * PF_UNIT < least ? arc_of(data, &flight).kind
                                                                     : kind;
}
