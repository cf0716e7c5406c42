/* Choosing which searches a puzzle needs, and noting those that were past their limits. */
#include "check/solver/solution.h"

#include <math.h>

#include "check/solver/door_to_door.h"

/* Turns PF_PAST_LIMIT into a flag. */
static pf_status note_limit(pf_status status, bool *is_undecided) {
    *is_undecided = status == PF_PAST_LIMIT;
    return *is_undecided ? PF_OK : status;
}

static bool wants_dead_ends(const pf_puzzle *puzzle) {
    const pf_check_settings *check = &pf_level_config(puzzle->level)->check;
    return check->severities[PF_RULE_TRAP] != PF_SEVERITY_OFF ||
           (check->keys_spent && check->severities[PF_RULE_SOFT_LOCK] != PF_SEVERITY_OFF);
}

/* Call after a complete search. With one-way steps, a second search also follows a player who
 * leaves a key behind, since there may be no way back to it. */
static pf_status find_dead_ends(pf_solution *solution) {
    pf_reach *search = &solution->search;
    PF_TRY(pf_find_dead_ends(search, &solution->dead_ends));
    if (search->partition.locks.gate_count == 0 || !search->has_one_way_step) return PF_OK;
    pf_reset_work(solution->puzzle);
    PF_TRY(pf_reach_run(search, (pf_reach_query){.aim = PF_FIND_DEAD_ENDS, .may_skip_keys = true}));
    return pf_find_dead_ends(search, &solution->dead_ends);
}

static pf_status compare_spawns(pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    pf_exit_list *lists = pf_arena_allocate(&puzzle->arena, puzzle->spawn_count, sizeof *lists);
    if (!lists) return PF_NO_MEMORY;
    PF_TRY(pf_list_exits_by_spawn(&solution->search, &puzzle->arena, lists));
    solution->by_spawn = lists;
    return PF_OK;
}

static pf_status search_regions(pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    pf_reach *search = &solution->search;
    PF_TRY(note_limit(pf_reach_init(search, puzzle, (pf_cells){0}), &solution->undecided.reach));
    if (solution->undecided.reach) {
        pf_reach_free(search);
        return PF_OK;
    }
    bool is_cut_short = false;
    PF_TRY(note_limit(pf_reach_run(search, (pf_reach_query){.aim = PF_FIND_DEAD_ENDS}),
                      &is_cut_short));
    solution->undecided.reach = is_cut_short && !pf_reached_every_objective(search);
    for (size_t exit = 0; exit < puzzle->exits.count; exit++)
        solution->exits_reached[exit] = pf_reached_exit(search, exit);
    for (size_t key = 0; key < puzzle->keys.count; key++)
        solution->keys_reached[key] = pf_reached_key(search, key);
    if (solution->undecided.reach || search->exits.count == 0) return PF_OK;
    if (wants_dead_ends(puzzle))
        PF_TRY(note_limit(is_cut_short ? PF_PAST_LIMIT : find_dead_ends(solution),
                          &solution->undecided.dead_ends));
    if (puzzle->usable_spawn_count == 1) return PF_OK;
    return note_limit(compare_spawns(solution), &solution->undecided.spawns);
}

/* Whatever the keys allow, an exit with no route while every door is open is unreachable. */
static pf_status find_sealed_exits(pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    double *costs = pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof *costs);
    if (!costs) return PF_NO_MEMORY;
    PF_TRY(pf_route_without_keys(puzzle, puzzle->open, &(pf_exit_routes){.costs = costs}));
    for (size_t exit = 0; exit < puzzle->exits.count; exit++)
        solution->exits_unreachable[exit] = costs[exit] < 0;
    return PF_OK;
}

static bool needs_regions(const pf_puzzle *puzzle) {
    return puzzle->doors.count > 0 || puzzle->keys.count > 0 || puzzle->has_warps ||
           puzzle->usable_spawn_count > 1 || !pf_grid_two_way(puzzle->grid);
}

static pf_status find_costs(pf_solution *solution, const pf_exit_routes *out) {
    const pf_status status = pf_route_to_exits(solution, out);
    for (size_t exit = 0; status == PF_PAST_LIMIT && exit < solution->puzzle->exits.count; exit++) {
        out->costs[exit] = -1;
        if (out->routes) out->routes[exit] = (pf_cells){0};
    }
    return note_limit(status, &solution->undecided.costs);
}

pf_status pf_solve(pf_solution *solution, pf_puzzle *puzzle, pf_cells *routes, pf_arena *arena) {
    const size_t count = puzzle->exits.count;
    *solution = (pf_solution){
        .puzzle = puzzle,
        .exits_reached = pf_arena_allocate(&puzzle->arena, count, sizeof(bool)),
        .exits_unreachable = pf_arena_allocate(&puzzle->arena, count, sizeof(bool)),
        .keys_reached = pf_arena_allocate(&puzzle->arena, puzzle->keys.count, sizeof(bool)),
        .costs = pf_arena_allocate(&puzzle->arena, count, sizeof(double)),
    };
    bool *reached = solution->exits_reached;
    if (!reached || !solution->exits_unreachable || !solution->keys_reached || !solution->costs)
        return PF_NO_MEMORY;
    for (size_t exit = 0; exit < count; exit++) solution->costs[exit] = -1;
    if (needs_regions(puzzle)) PF_TRY(search_regions(solution));

    const bool knows_reach = needs_regions(puzzle) && !solution->undecided.reach;
    const pf_exit_routes out = {knows_reach ? reached : NULL, solution->costs, routes, arena};
    if (!knows_reach && puzzle->side_view) return PF_OK;
    if (!knows_reach && puzzle->doors.count > 0) return find_sealed_exits(solution);
    if (!knows_reach || memchr(reached, true, count)) PF_TRY(find_costs(solution, &out));
    for (size_t exit = 0; exit < count; exit++) {
        reached[exit] |= solution->costs[exit] >= 0;
        solution->exits_unreachable[exit] =
            !reached[exit] && !puzzle->exit_objectives[exit].is_optional;
    }
    return PF_OK;
}

void pf_solution_free(pf_solution *solution) {
    if (!solution->puzzle) return;
    pf_free(pf_puzzle_allocator(solution->puzzle), solution->dead_ends.items);
    pf_reach_free(&solution->search);
}

/* ---- The reached cells, for pictures ---- */

static pf_status mark_by_flood(const pf_puzzle *puzzle, uint8_t *cells, uint8_t value) {
    pf_field *range = NULL;
    PF_TRY(
        pf_range_create(puzzle->closed, pf_vector_cells(puzzle->starts), INFINITY, NULL, &range));
    size_t cursor = 0;
    pf_cell position;
    double cost = 0;
    pf_status status = PF_OK;
    while ((status = pf_field_each(range, &cursor, &position, &cost)) == PF_OK)
        cells[pf_puzzle_index(puzzle, position)] = value;
    pf_field_destroy(range);
    return status == PF_NOT_FOUND ? PF_OK : status;
}

static pf_status mark_by_region(pf_solution *solution, uint8_t *cells, uint8_t value) {
    pf_puzzle *puzzle = solution->puzzle;
    pf_reset_work(puzzle);
    if (pf_reach_run(&solution->search, (pf_reach_query){.aim = PF_FIND_EVERYTHING}) ==
        PF_NO_MEMORY)
        return PF_NO_MEMORY;
    for (uint32_t vertex = 0; vertex < pf_vertex_count(puzzle); vertex++) {
        bool reached = false;
        PF_TRY(pf_reached_vertex(&solution->search, vertex, &reached));
        if (reached) cells[pf_puzzle_index(puzzle, pf_puzzle_cell(puzzle, vertex))] = value;
    }
    return PF_OK;
}

/* Extends each marked cell of one row or column to the length of the body. */
static void dilate(uint8_t *line, int32_t length, size_t stride, int32_t body, uint8_t value) {
    int32_t left = 0;
    for (int32_t i = 0; i < length; i++) {
        left = line[(size_t)i * stride] == value ? body : PF_MAX(left - 1, 0);
        if (left > 0) line[(size_t)i * stride] = value;
    }
    /* A body can reach past the end only where the level wraps. */
    for (int32_t i = 0; i < left - 1; i++) line[(size_t)i * stride] = value;
}

pf_status pf_mark_reached_cells(pf_solution *solution, uint8_t *cells, uint8_t value) {
    const pf_puzzle *puzzle = solution->puzzle;
    const size_t width = (size_t)puzzle->width;
    PF_TRY(solution->search.partition.puzzle ? mark_by_region(solution, cells, value)
                                             : mark_by_flood(puzzle, cells, value));
    if (puzzle->side_view) return PF_OK;
    for (size_t y = 0; y < (size_t)puzzle->height; y++)
        dilate(cells + y * width, puzzle->width, 1, puzzle->body.width, value);
    for (size_t x = 0; x < width; x++)
        dilate(cells + x, puzzle->height, width, puzzle->body.height, value);
    return PF_OK;
}
