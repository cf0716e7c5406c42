#include "check/cost/walks.h"

#include <math.h>

#include "check/cost/tours.h"
#include "check/puzzle/cell_list.h"

typedef struct {
    pf_puzzle *puzzle;
    pf_field *range; /* from the starts, with every gate shut */
    pf_route route;
    pf_cell_list walk;
    pf_tours tours;
    pf_grid *grid; /* with the gates open that the walker can pass now */
    uint32_t *moves;
} walker;

static pf_status add_cell(walker *walk, pf_cell cell) {
    return pf_cell_list_add(pf_puzzle_allocator(walk->puzzle), &walk->walk, (pf_cells){&cell, 1});
}

static pf_status walk_to(walker *walk, pf_cell spot) {
    const bool has_begun = walk->walk.count > 0;
    PF_TRY(has_begun ? pf_find_route(walk->grid, walk->walk.items[walk->walk.count - 1], spot, NULL,
                                     &walk->route)
                     : pf_field_route(walk->range, spot, &walk->route));
    for (int32_t step = has_begun; step <= walk->route.length; step++)
        PF_TRY(add_cell(walk, pf_route_at(&walk->route, step)));
    return PF_OK;
}

static pf_status open_gates(walker *walk, uint32_t move) {
    const pf_layout *layout = walk->tours.graph.layout;
    const pf_locks *locks = &layout->locks;
    const uint64_t *holding = pf_agenda_recall(&walk->tours.agenda, move);
    for (uint32_t i = 0; i < locks->gate_count; i++) {
        const pf_cell cell = locks->gates[i].cell;
        uint32_t gate = locks->gate_at[pf_puzzle_index(walk->puzzle, cell)];
        while (gate != PF_ABSENT && pf_gate_is_open(locks, holding, gate))
            gate = locks->gates[gate].next;
        if (gate == PF_ABSENT)
            PF_TRY(pf_grid_set(walk->grid, cell, pf_grid_get(layout->open, cell)));
    }
    return PF_OK;
}

static pf_status make_move(walker *walk, uint32_t number) {
    const pf_graph *graph = &walk->tours.graph;
    const pf_move *move = &walk->tours.agenda.moves[number];
    if (move->edge == PF_ABSENT) {
        PF_TRY(walk_to(walk, graph->nodes[move->node].spot));
    } else {
        const pf_crossing *step = &graph->layout->crossings[graph->edges[move->edge].crossing];
        PF_TRY(walk_to(walk, step->from));
        PF_TRY(add_cell(walk, step->to));
    }
    return open_gates(walk, number);
}

static pf_status set_out(walker *walk, uint32_t move) {
    const uint32_t node = walk->tours.agenda.moves[move].node;
    pf_grid_destroy(walk->grid);
    walk->grid = NULL;
    PF_TRY(pf_grid_clone(walk->puzzle->grid, &walk->grid));
    if (node == PF_ORIGIN) return PF_OK;
    PF_TRY(add_cell(walk, walk->tours.graph.nodes[node].spot));
    return open_gates(walk, move);
}

static pf_status walk_tour(walker *walk, const pf_tour *tour) {
    const pf_move *moves = walk->tours.agenda.moves;
    size_t count = 0;
    uint32_t move = tour->move;
    for (; moves[move].parent != PF_ABSENT; move = moves[move].parent) {
        PF_TRY(PF_RESERVE(pf_puzzle_allocator(walk->puzzle), walk->moves, count + 1));
        walk->moves[count++] = move;
    }
    PF_TRY(set_out(walk, move));
    while (count > 0) PF_TRY(make_move(walk, walk->moves[--count]));
    return walk_to(walk, tour->end);
}

static pf_status walk_straight(walker *walk, size_t exit) {
    pf_cell end = {0};
    double cost = 0;
    PF_TRY(pf_cheapest_spot(walk->range, walk->puzzle->exit_spots[exit], &end, &cost));
    return walk_to(walk, end);
}

static pf_status walk_all(walker *walk, pf_solution *solution, pf_arena *arena, pf_cells *walks) {
    pf_puzzle *puzzle = walk->puzzle;
    const bool has_doors = puzzle->doors.count > 0;
    if (has_doors && (solution->unknown.reach || solution->unknown.costs)) return PF_OK;
    PF_TRY(pf_range_create(puzzle->grid, pf_puzzle_starts(puzzle), INFINITY, NULL, &walk->range));
    for (size_t exit = 0; exit < puzzle->exits.count; exit++) {
        if (!solution->exits_reached[exit]) continue;
        if (has_doors && !walk->tours.tours) {
            pf_puzzle_renew_work(puzzle);
            PF_TRY(
                pf_tours_find(&walk->tours, &solution->explorer.layout, solution->exits_reached));
        }
        walk->walk.count = 0;
        PF_TRY(has_doors ? walk_tour(walk, &walk->tours.tours[exit]) : walk_straight(walk, exit));
        PF_TRY(pf_keep_cells(arena, pf_listed_cells(walk->walk), &walks[exit]));
    }
    return PF_OK;
}

pf_status pf_find_walks(pf_solution *solution, pf_arena *arena, pf_cells *walks) {
    walker walk = {.puzzle = solution->puzzle};
    const pf_status status = walk_all(&walk, solution, arena, walks);
    pf_field_destroy(walk.range);
    pf_route_free(&walk.route);
    pf_tours_free(&walk.tours);
    pf_grid_destroy(walk.grid);
    pf_free(pf_puzzle_allocator(walk.puzzle), walk.walk.items);
    pf_free(pf_puzzle_allocator(walk.puzzle), walk.moves);
    return status;
}
