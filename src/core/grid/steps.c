#include "core/grid/steps.h"

#include "core/grid/edges.h"
#include "core/grid/footing.h"

PF_INLINE void describe_step(const pf_edges *edge, pf_step_iterator *step) {
    const pf_grid_data *data = edge->data;
    step->to = pf_cell_of(&data->topology, edge->other);
    step->kind = pf_kind_of_edge(edge);
    step->cost = edge->direction == PF_NO_DIRECTION ? edge->far_cost : data->cost[edge->other];
}

bool pf_next_step(const pf_grid *grid, pf_step_iterator *step) {
    const pf_grid_data *data = grid->data;
    const pf_topology *topology = &data->topology;
    pf_edges edges = {data, step->index, PF_FORWARD, step->moves, step->link, .jump = step->jump};
    if (!step->index) {
        if (!pf_contains(topology, step->from)) return false;
        edges =
            pf_far_edges_at(data, PF_NEEDED_JUMPS, pf_index_of(topology, step->from), PF_FORWARD);
        edges.moves |= data->moves[edges.index];
    }
    if (!pf_edges_next(&edges)) return false;
    step->index = edges.index;
    step->moves = edges.moves;
    step->link = edges.link;
    step->jump = edges.jump;
    describe_step(&edges, step);
    if (pf_is_diagonal(topology, edges.direction) && !data->movement.unit_diagonals)
        step->cost *= PF_SQRT_2;
    const pf_edge_clearance clearance = pf_clearance_of(&edges);
    step->clearance.count = clearance.count;
    step->clearance.needed = clearance.needed;
    for (int i = 0; i < clearance.count; i++)
        step->clearance.cells[i] = pf_cell_of(topology, clearance.cells[i]);
    return true;
}

bool pf_next_foothold(const pf_grid *grid, pf_cell *position) {
    const pf_topology *topology = &grid->data->topology;
    int32_t index = pf_index_of(topology, *position) + 1;
    if (!pf_seek_edges(grid->data, &index)) return false;
    *position = pf_cell_of(topology, index);
    return true;
}

bool pf_next_ledge(const pf_grid *grid, pf_ledge *ledge) {
    ledge->first.x += ledge->length - 1;
    if (!pf_next_foothold(grid, &ledge->first)) return false;
    const uint8_t *moves = grid->data->moves + pf_index_of(&grid->data->topology, ledge->first);
    int32_t length = 1;
    while (moves[length - 1] >> PF_EAST & moves[length] >> PF_WEST & 1) length++;
    ledge->length = length;
    return true;
}

double pf_walk_cost(const pf_grid *grid, pf_cell from, pf_cell to) {
    assert(from.y == to.y);
    const uint8_t *costs = grid->data->cost + pf_index_of(&grid->data->topology, from);
    int32_t cost = 0;
    for (int32_t x = to.x - from.x; x != 0; x += x < 0 ? 1 : -1) cost += costs[x];
    return cost;
}

pf_status pf_each_step_off(const pf_grid *grid, pf_ledge ledge, pf_ledge_step_visitor *visit,
                           void *context) {
    const pf_grid_data *data = grid->data;
    const int32_t first = pf_index_of(&data->topology, ledge.first);
    pf_step_iterator step = {.from = ledge.first};
    for (int32_t i = 0; i < ledge.length; i++) {
        const unsigned along = (unsigned)(i + 1 < ledge.length) << PF_EAST | (unsigned)(i > 0)
                                                                                 << PF_WEST;
        pf_edges edges = pf_far_edges_at(data, PF_NEEDED_JUMPS, first + i, PF_FORWARD);
        for (edges.moves |= data->moves[first + i] & ~along; pf_edges_next(&edges);) {
            step.from = (pf_cell){ledge.first.x + i, ledge.first.y};
            describe_step(&edges, &step);
            PF_TRY(visit(context, &step));
        }
    }
    return PF_OK;
}

bool pf_grid_has_fences(const pf_grid *grid) {
    return grid->data->fences;
}

typedef struct {
    pf_step_visitor *visit;
    void *context;
} step_listener;

static void visit_arc(void *context, const pf_arc *arc) {
    const step_listener *listener = context;
    listener->visit(listener->context, arc->to, arc->cost);
}

pf_status pf_each_step(const pf_grid *grid, pf_cell cell, pf_step_visitor *visit, void *context) {
    PF_TRY(pf_grid_find_jumps(grid));
    for (pf_step_iterator step = {.from = cell};
         pf_next_step(grid, &step) && step.kind != PF_STEP_JUMP;)
        visit(context, step.to, step.cost);
    return pf_each_jump(grid, cell, visit_arc, &(step_listener){visit, context});
}

pf_cell pf_grid_wrapped(const pf_grid *grid, pf_cell cell) {
    return pf_wrapped(&grid->data->topology, cell);
}

pf_cell pf_grid_nearest_copy(const pf_grid *grid, pf_cell from, pf_cell to) {
    return pf_nearest_copy(&grid->data->topology, from, to);
}

bool pf_grid_body_covers(const pf_grid *grid, pf_cell position, pf_cell cell) {
    return pf_body_covers(grid->data, position, cell);
}

bool pf_walkable(const pf_grid *grid, pf_cell cell) {
    return pf_has_room(grid->data, cell);
}

int pf_neighbours(const pf_grid *grid, pf_cell cell, pf_cell neighbours[8]) {
    const pf_topology *topology = &grid->data->topology;
    if (!pf_contains(topology, cell)) return 0;
    const int32_t index = pf_index_of(topology, cell);
    int count = 0;
    for (int direction = 0; direction < topology->moves; direction++) {
        const int32_t next = pf_neighbour(grid->data, index, direction);
        const pf_cell neighbour = pf_cell_of(topology, next);
        /* On a tiny grid that wraps, two moves can lead to one cell. */
        const bool is_new = !(grid->data->traits[index] & PF_AT_SEAM) ||
                            (pf_directions_between(grid->data, index, next) &
                             ((2U << direction) - 1)) == 1U << direction;
        if (is_new && pf_contains(topology, neighbour)) neighbours[count++] = neighbour;
    }
    return count;
}
