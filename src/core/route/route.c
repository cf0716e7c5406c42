#include "core/route/route.h"

void pf_route_free(pf_route *route) {
    pf_free(&route->allocator, route->turns);
    *route = (pf_route){0};
}

void pf_route_add_wrapping_run(pf_route_writer *writer, int direction, int32_t count) {
    const pf_topology *topology = writer->topology;
    while (count > 0) {
        const int32_t moves = pf_moves_before_seam(topology, writer->point, direction, count);
        pf_route_add_run(writer, direction, moves);
        if (moves == count) return;
        const int32_t last = pf_index_at(topology, writer->point);
        pf_route_add_link(writer,
                          pf_point_at(topology, pf_wrapped_neighbour(topology, last, direction)));
        count -= moves + 1;
    }
}

void pf_route_shorten(pf_route *route) {
    const pf_turn last = {pf_route_at(route, route->length - 1), route->length - 1};
    route->length--;
    route->turn_count -= route->turns[route->turn_count - 2].step == last.step;
    route->turns[route->turn_count - 1] = last;
}

void pf_route_reverse(pf_route *route) {
    for (size_t low = 0, high = route->turn_count; low < high--; low++) {
        const pf_turn first = route->turns[low], last = route->turns[high];
        route->turns[low] = (pf_turn){last.cell, route->length - last.step};
        route->turns[high] = (pf_turn){first.cell, route->length - first.step};
    }
}

size_t pf_route_turn_at(const pf_route *route, int32_t step) {
    size_t low = 0;
    for (size_t count = route->turn_count; count > 1; count -= count / 2)
        if (route->turns[low + count / 2].step <= step) low += count / 2;
    return low;
}

pf_cell pf_route_at(const pf_route *route, int32_t step) {
    const size_t turn = pf_route_turn_at(route, step);
    const pf_turn *before = &route->turns[turn];
    if (step <= before->step || turn + 1 == route->turn_count) return before->cell;
    const pf_axial from = pf_axial_of(route->stagger, before->cell);
    const pf_axial to = pf_axial_of(route->stagger, before[1].cell);
    const int32_t gone = step - before->step;
    return pf_cell_at_axial(route->stagger, (pf_axial){from.a + gone * pf_sign_of(to.a - from.a),
                                                       from.b + gone * pf_sign_of(to.b - from.b)});
}

pf_cost pf_direct_path_cost(const pf_grid_data *data, const pf_obstacle_map *obstacles,
                            pf_axial from, pf_direct_path path) {
    const pf_cost first = pf_run_cost(data, obstacles, from, path.directions[0], path.counts[0]);
    if (first == PF_UNREACHED) return first;
    const pf_axial corner =
        pf_moved(from, pf_vector_on(&data->topology, path.directions[0]), path.counts[0]);
    const pf_cost second = pf_run_cost(data, obstacles, corner, path.directions[1], path.counts[1]);
    return second == PF_UNREACHED ? second : first + second;
}

/* A single step between neighbours may be a move or a far edge, whichever is cheaper. */
static pf_cost cost_between(const pf_grid_data *data, const pf_obstacle_map *obstacles,
                            pf_turn from, pf_turn to) {
    const pf_topology *topology = &data->topology;
    if (!pf_has_room(data, to.cell)) return PF_UNREACHED;
    const pf_axial first = pf_point_of(topology, from.cell), last = pf_point_of(topology, to.cell);
    const int32_t count = to.step - from.step;
    const int direction = pf_direction_towards(topology, first, last);
    const bool is_run =
        direction != PF_NO_DIRECTION && pf_moves_between(topology->moves, first, last) == count;
    const pf_cost by_moves =
        is_run ? pf_run_cost(data, obstacles, first, direction, count) : PF_UNREACHED;
    const pf_cost by_far_edge =
        count == 1 && (data->footing || data->traits[pf_index_at(topology, first)] & PF_LINKED)
            ? pf_far_edge_cost(data, obstacles, pf_index_at(topology, first),
                               pf_index_at(topology, last))
            : PF_UNREACHED;
    return PF_MIN(by_moves, by_far_edge);
}

pf_cost pf_route_cost(const pf_grid_data *data, const pf_obstacle_map *obstacles,
                      const pf_route *route, int32_t step) {
    pf_turn from = {pf_route_at(route, step), step};
    pf_cost sum = 0;
    if (!pf_has_room(data, from.cell)) return PF_UNREACHED;
    for (size_t turn = pf_route_turn_at(route, step) + 1; turn < route->turn_count; turn++) {
        const pf_cost cost = cost_between(data, obstacles, from, route->turns[turn]);
        if (cost == PF_UNREACHED) return cost;
        sum += cost;
        from = route->turns[turn];
    }
    return sum;
}

bool pf_route_valid(const pf_grid *grid, const pf_route *route, int32_t step) {
    return step >= 0 && step <= route->length &&
           pf_route_cost(grid->data, NULL, route, step) != PF_UNREACHED;
}
