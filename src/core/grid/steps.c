#include "core/grid/steps.h"

#include "core/grid/edges.h"

static bool next_link(const pf_grid_data *data, pf_step_iterator *step) {
    pf_edges edges = {.data = data, .index = step->index, .link = step->link};
    if (!pf_edges_next(&edges)) return false;
    step->link = edges.link;
    step->to = pf_cell_of(&data->topology, edges.other);
    step->kind = PF_STEP_LINK;
    step->cost = edges.link_cost;
    step->clearance.count = step->clearance.needed = 0;
    return true;
}

PF_INLINE pf_cell beside(const pf_topology *topology, const pf_step_iterator *step, int direction) {
    const pf_axial vector = pf_vector_of(direction);
    if (PF_RARELY(topology->stagger))
        return pf_cell_of(topology, step->index + topology->offsets[direction]);
    return (pf_cell){step->from.x + vector.a, step->from.y + vector.b};
}

bool pf_next_step(const pf_grid *grid, pf_step_iterator *step) {
    const pf_grid_data *data = grid->data;
    const pf_topology *topology = &data->topology;
    if (!step->index) {
        if (!pf_contains(topology, step->from)) return false;
        const pf_edges edges = pf_edges_at(data, pf_index_of(topology, step->from), PF_FORWARD);
        step->index = edges.index;
        step->moves = edges.moves;
        step->link = edges.link;
    }
    if (!step->moves) return step->link && next_link(data, step);
    const int direction = pf_lowest_bit(step->moves);
    step->moves &= step->moves - 1;
    step->to = beside(topology, step, direction);
    step->kind = PF_STEP_WALK;
    step->cost = data->cost[step->index + topology->offsets[direction]];
    step->clearance.count = step->clearance.needed = 0;
    if (!pf_is_diagonal(topology, direction)) return true;
    if (!data->movement.unit_diagonals) step->cost *= PF_SQRT_2;
    if (data->movement.corners != PF_CORNERS_BOTH)
        step->clearance = (pf_clearance){{beside(topology, step, pf_side_across(direction)),
                                          beside(topology, step, pf_side_down(direction))},
                                         2,
                                         2 - (int)data->movement.corners};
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
