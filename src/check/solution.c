#include "check/solution.h"

#include <math.h>

#include "check/cost/tours.h"

/* Turns PF_PAST_LIMIT into a flag. */
static pf_status note_limit(pf_status status, bool *unknown) {
    *unknown = status == PF_PAST_LIMIT;
    return *unknown ? PF_OK : status;
}

pf_status pf_cheapest_spot(pf_field *range, pf_cells spots, pf_cell *spot, double *cost) {
    *cost = -1;
    for (size_t i = 0; i < spots.count; i++) {
        double here = 0;
        const pf_status status = pf_field_cost(range, spots.items[i], &here);
        if (status == PF_NO_MEMORY) return status;
        if (status != PF_OK || (*cost >= 0 && *cost <= here)) continue;
        *cost = here;
        *spot = spots.items[i];
    }
    return PF_OK;
}

static pf_status price_one_route(pf_solution *solution) {
    const pf_puzzle *puzzle = solution->puzzle;
    double cost = 0;
    const pf_status status =
        pf_distance(puzzle->grid, puzzle->starts[0], puzzle->exit_spots[0].items[0], NULL, &cost);
    solution->exits_reached[0] = status == PF_OK;
    if (status == PF_OK) solution->costs[0] = cost;
    return status == PF_NO_MEMORY ? status : PF_OK;
}

static pf_status price_without_doors(pf_solution *solution) {
    const pf_puzzle *puzzle = solution->puzzle;
    if (puzzle->exits.count == 0) return PF_OK;
    if (puzzle->start_count == 1 && puzzle->exits.count == 1 && puzzle->exit_spots[0].count == 1)
        return price_one_route(solution);
    pf_field *range = NULL;
    pf_status status =
        pf_range_create(puzzle->grid, pf_puzzle_starts(puzzle), INFINITY, NULL, &range);
    for (size_t exit = 0; exit < puzzle->exits.count && status == PF_OK; exit++) {
        pf_cell spot;
        status = pf_cheapest_spot(range, puzzle->exit_spots[exit], &spot, &solution->costs[exit]);
        solution->exits_reached[exit] = solution->costs[exit] >= 0;
    }
    pf_field_destroy(range);
    return status;
}

static pf_status price_with_doors(pf_solution *solution) {
    pf_tours tours;
    pf_puzzle_renew_work(solution->puzzle);
    const pf_status status =
        pf_tours_find(&tours, &solution->explorer.layout, solution->exits_reached);
    for (size_t exit = 0; exit < solution->puzzle->exits.count && status == PF_OK; exit++)
        if (solution->exits_reached[exit]) solution->costs[exit] = tours.tours[exit].cost;
    pf_tours_free(&tours);
    return status;
}

static void note_reached(pf_solution *solution) {
    const pf_puzzle *puzzle = solution->puzzle;
    for (size_t exit = 0; exit < puzzle->exits.count; exit++)
        solution->exits_reached[exit] |= pf_explored_exit(&solution->explorer, exit);
    for (size_t key = 0; key < puzzle->keys.count; key++)
        solution->keys_reached[key] = pf_explored_key(&solution->explorer, key);
}

static bool minds_dead_ends(const pf_puzzle *puzzle) {
    const pf_check_settings *check = &pf_level_config(puzzle->level)->check;
    return check->severities[PF_RULE_TRAP] != PF_SEVERITY_OFF ||
           (check->keys_spent && check->severities[PF_RULE_SOFT_LOCK] != PF_SEVERITY_OFF);
}

/* Follows on from a whole search from every start. Leaving a key behind can only do harm where
 * there may be no way back to it. */
static pf_status find_dead_ends(pf_solution *solution) {
    pf_explorer *explorer = &solution->explorer;
    PF_TRY(pf_find_dead_ends(explorer, &solution->dead_ends));
    if (explorer->layout.locks.gate_count == 0 || !explorer->has_one_way_edge) return PF_OK;
    pf_puzzle_renew_work(solution->puzzle);
    PF_TRY(pf_explore(explorer, (pf_quest){.aim = PF_SEEK_FAULTS, .careless = true}));
    return pf_find_dead_ends(explorer, &solution->dead_ends);
}

static pf_status compare_spawns(pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    pf_exit_list *lists = pf_arena_allocate(&puzzle->arena, puzzle->spawn_count, sizeof *lists);
    if (!lists) return PF_NO_MEMORY;
    PF_TRY(pf_list_exits_by_spawn(&solution->explorer, &puzzle->arena, lists));
    solution->by_spawn = lists;
    return PF_OK;
}

static pf_status explore(pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    pf_explorer *explorer = &solution->explorer;

    bool cut_short = false;
    PF_TRY(note_limit(pf_explore(explorer, (pf_quest){.aim = PF_SEEK_FAULTS}), &cut_short));
    solution->unknown.reach = cut_short && !pf_explored_all(explorer);
    note_reached(solution);
    if (solution->unknown.reach || explorer->exits.count == 0) return PF_OK;
    if (minds_dead_ends(puzzle))
        PF_TRY(note_limit(cut_short ? PF_PAST_LIMIT : find_dead_ends(solution),
                          &solution->unknown.dead_ends));
    if (puzzle->usable_spawn_count > 1)
        PF_TRY(note_limit(compare_spawns(solution), &solution->unknown.spawns));
    if (puzzle->doors.count == 0) return PF_OK;
    return note_limit(price_with_doors(solution), &solution->unknown.costs);
}

static bool is_plain(const pf_puzzle *puzzle) {
    return puzzle->doors.count == 0 && puzzle->keys.count == 0 && puzzle->usable_spawn_count == 1 &&
           pf_grid_two_way(puzzle->grid);
}

pf_status pf_solve(pf_solution *solution, pf_puzzle *puzzle) {
    *solution = (pf_solution){
        .puzzle = puzzle,
        .exits_reached = pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof(bool)),
        .keys_reached = pf_arena_allocate(&puzzle->arena, puzzle->keys.count, sizeof(bool)),
        .costs = pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof(double)),
    };
    if (!solution->exits_reached || !solution->keys_reached || !solution->costs)
        return PF_NO_MEMORY;
    for (size_t exit = 0; exit < puzzle->exits.count; exit++) solution->costs[exit] = -1;
    if (puzzle->doors.count == 0) PF_TRY(price_without_doors(solution));
    if (is_plain(puzzle)) return PF_OK;
    pf_puzzle_renew_work(puzzle);
    PF_TRY(note_limit(pf_explorer_init(&solution->explorer, puzzle, (pf_cells){0}),
                      &solution->unknown.reach));
    if (!solution->unknown.reach) return explore(solution);
    pf_explorer_free(&solution->explorer);
    return PF_OK;
}

void pf_solution_free(pf_solution *solution) {
    if (!solution->puzzle) return;
    pf_free(pf_puzzle_allocator(solution->puzzle), solution->dead_ends.items);
    pf_explorer_free(&solution->explorer);
}
