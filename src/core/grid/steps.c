#include "core/grid/steps.h"

#include "core/grid/edges.h"

static pf_clearance clearance_of(const pf_grid_data *data, int32_t from, int direction) {
    const pf_topology *topology = &data->topology;
    if (!pf_is_diagonal(topology, direction) || data->movement.corners == PF_CORNERS_BOTH)
        return (pf_clearance){.count = 0};
    return (pf_clearance){
        {pf_cell_of(topology, from + topology->offsets[pf_side_across(direction)]),
         pf_cell_of(topology, from + topology->offsets[pf_side_down(direction)])},
        2,
        2 - (int)data->movement.corners};
}

/* The cursor is the next direction to try or, once among the links, PF_DIRECTIONS + 1 plus the
 * position of the next one. */
bool pf_next_step(const pf_grid *grid, pf_step_iterator *step) {
    enum { PAST_LINKS = PF_DIRECTIONS + 1 };
    const pf_grid_data *data = grid->data;
    if (!pf_fits(data, step->from) || step->cursor == PAST_LINKS) return false;
    pf_edges edges = pf_edges_at(data, pf_index_of(&data->topology, step->from), PF_FORWARD);
    edges.moves &= ~0U << PF_MIN(step->cursor, PF_DIRECTIONS);
    if (step->cursor > PAST_LINKS) edges.link = &data->links.ends[step->cursor - PAST_LINKS];
    if (!pf_edges_next(&edges)) return false;
    const bool is_link = edges.direction == PF_NO_DIRECTION;
    step->cursor = (size_t)edges.direction + 1;
    if (is_link && edges.link) step->cursor += (size_t)(edges.link - data->links.ends);
    step->to = pf_cell_of(&data->topology, edges.other);
    step->kind = is_link ? PF_STEP_LINK : PF_STEP_WALK;
    step->cost = pf_cost_value(pf_edge_cost(&edges, data->metric));
    step->clearance = clearance_of(data, edges.index, edges.direction);
    return true;
}

void pf_each_step(const pf_grid *grid, pf_cell cell, pf_step_visitor *visit, void *context) {
    for (pf_step_iterator step = {.from = cell}; pf_next_step(grid, &step);)
        visit(context, step.to, step.cost);
}

bool pf_walkable(const pf_grid *grid, pf_cell cell) {
    return pf_fits(grid->data, cell);
}

int pf_neighbours(const pf_grid *grid, pf_cell cell, pf_cell neighbours[8]) {
    const pf_topology *topology = &grid->data->topology;
    if (!pf_contains(topology, cell)) return 0;
    const int32_t index = pf_index_of(topology, cell);
    int count = 0;
    for (int direction = 0; direction < topology->moves; direction++) {
        const pf_cell neighbour = pf_cell_of(topology, index + topology->offsets[direction]);
        if (pf_contains(topology, neighbour)) neighbours[count++] = neighbour;
    }
    return count;
}
