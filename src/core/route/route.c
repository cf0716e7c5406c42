#include "core/route/route.h"

void pf_route_free(pf_route *route) {
    pf_free(&route->allocator, route->turns);
    *route = (pf_route){0};
}

pf_route_writer pf_route_begin(pf_route *route, const pf_grid_data *data, int32_t start) {
    *route = (pf_route){.turns = route->turns,
                        .stagger = data->topology.stagger,
                        .allocator = route->turns ? route->allocator : data->allocator};
    return (pf_route_writer){route, data, pf_cell_of(&data->topology, start), PF_NO_DIRECTION,
                             PF_OK};
}

pf_status pf_route_end(pf_route_writer *writer, pf_cost cost) {
    pf_route_add_turn(writer);
    writer->route->cost = pf_cost_value(cost);
    return writer->status;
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

static int32_t sign_of(int32_t value) {
    return (value > 0) - (value < 0);
}

pf_cell pf_route_at(const pf_route *route, int32_t step) {
    const size_t turn = pf_route_turn_at(route, step);
    const pf_turn *before = &route->turns[turn];
    if (step <= before->step || turn + 1 == route->turn_count) return before->cell;
    const pf_axial from = pf_axial_of(route->stagger, before->cell);
    const pf_axial to = pf_axial_of(route->stagger, before[1].cell);
    const int32_t gone = step - before->step;
    return pf_cell_at_axial(route->stagger, (pf_axial){from.a + gone * sign_of(to.a - from.a),
                                                       from.b + gone * sign_of(to.b - from.b)});
}

static bool is_open_run(const pf_grid_data *data, pf_turn from, pf_turn to) {
    if (!pf_fits(data, to.cell)) return false;
    const int32_t first = pf_index_of(&data->topology, from.cell);
    const int32_t last = pf_index_of(&data->topology, to.cell);
    const int32_t count = to.step - from.step, offset = (last - first) / count;
    if (count == 1 && pf_links_cost(&data->links, first, last)) return true;
    const int direction = pf_direction_between(&data->topology, first, first + offset);
    for (int32_t i = 0, index = first; i < count; i++, index += offset)
        if (!(data->moves[index] >> direction & 1)) return false;
    return true;
}

bool pf_route_valid(const pf_grid *grid, const pf_route *route, int32_t step) {
    const pf_grid_data *data = grid->data;
    if (step < 0 || step > route->length) return false;
    pf_turn from = {pf_route_at(route, step), step};
    if (!pf_fits(data, from.cell)) return false;
    for (size_t turn = pf_route_turn_at(route, step) + 1; turn < route->turn_count; turn++) {
        if (!is_open_run(data, from, route->turns[turn])) return false;
        from = route->turns[turn];
    }
    return true;
}
