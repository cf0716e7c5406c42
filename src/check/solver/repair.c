/* Repairs. A 0-1 breadth-first search, in which floor is free and a solid position costs 1, finds
 * the way to each exit through the fewest walls. With doors or a big body that is only a candidate:
 * the reachability search then tests it, and each cell that it can do without is dropped.
 *
 * Invariant: vertices are expanded in order of depth, so the first depth given to one is final. */
#include "check/solver/repair.h"

#include <assert.h>
#include <stdlib.h>

#include "check/solver/costs.h"
#include "check/solver/side_repair.h"
#include "level/matcher.h"

/* ---- The ways through the fewest walls ---- */

typedef struct {
    const pf_puzzle *puzzle;
    const pf_grid *ground;
    const pf_grid *unbreakable; /* NULL, or a grid whose floor must not be opened */
    const pf_objective *goals;  /* the search may stop once it has reached each */
    size_t goal_count, goals_reached;

    pf_grid *cleared;     /* the ground with every wall open */
    uint32_t *depth;      /* for each vertex: the solid positions up to it, or PF_ABSENT */
    uint32_t *previous;   /* the last of those before it */
    uint32_t *cleared_by; /* the vertex whose step here had its clearance opened, or PF_ABSENT */
    /* Floor waits at the front of the queue, and solid positions at its back. */
    uint32_t *queue;
    uint32_t next_floor, floor_end, next_solid, solid_end;
    bool skipped_step, opens_clearance;
} wall_search;

/* PF_ABSENT if the search has reached none. */
static uint32_t shallowest_vertex(const wall_search *search, const pf_objective *goal) {
    uint32_t best = PF_ABSENT, vertex = 0;
    for (size_t cursor = 0; pf_next_objective_vertex(search->puzzle, goal, &cursor, &vertex);)
        if (search->depth[vertex] < (best == PF_ABSENT ? PF_ABSENT : search->depth[best]))
            best = vertex;
    return best;
}

static inline bool is_free(const wall_search *search, uint32_t vertex, pf_cell position) {
    return pf_walkable(search->ground, position) &&
           (!search->opens_clearance || search->cleared_by[vertex] == PF_ABSENT);
}

static inline void enqueue(wall_search *search, uint32_t vertex, pf_cell position, uint32_t depth,
                           uint32_t previous) {
    const bool costs_nothing = is_free(search, vertex, position);
    search->depth[vertex] = depth + !costs_nothing;
    search->previous[vertex] = previous;
    assert(search->floor_end < search->solid_end);
    search->queue[costs_nothing ? search->floor_end++ : --search->solid_end] = vertex;
}

static void expand(wall_search *search, uint32_t from) {
    if (pf_is_sink(search->puzzle, from)) return;
    pf_step_iterator step = {.from = pf_puzzle_cell(search->puzzle, from)};
    const uint32_t previous = is_free(search, from, step.from) ? search->previous[from] : from;
    while (pf_next_step(search->cleared, &step)) {
        const uint32_t to = pf_step_target(search->puzzle, step.from, step.to);
        if (search->depth[to] != PF_ABSENT) continue;
        if (!pf_has_clearance(search->ground, &step.clearance)) {
            search->skipped_step = true;
            if (!search->opens_clearance) continue;
            search->cleared_by[to] = from;
        }
        enqueue(search, to, step.to, search->depth[from], previous);
    }
}

static bool has_reached_goals(wall_search *search) {
    while (search->goals_reached < search->goal_count &&
           shallowest_vertex(search, &search->goals[search->goals_reached]) != PF_ABSENT)
        search->goals_reached++;
    return search->goals_reached == search->goal_count;
}

/* It stops only between one depth and the next, when no unseen vertex can beat a seen one. */
static void drain_queue(wall_search *search) {
    for (uint32_t depth_end = search->next_solid;;) {
        while (search->next_floor < search->floor_end)
            expand(search, search->queue[search->next_floor++]);
        if (search->next_solid == depth_end) {
            if (has_reached_goals(search) || depth_end == search->solid_end) return;
            depth_end = search->solid_end;
        }
        expand(search, search->queue[--search->next_solid]);
    }
}

/* Opening a wall only to clear the corner of a diagonal step is left to a second pass. Two straight
 * steps through that wall do as well, unless a fence, a one-way tile or a warp forbids them. */
static void search_walls(wall_search *search) {
    const pf_puzzle *puzzle = search->puzzle;
    for (size_t i = 0; i < puzzle->starts.count; i++) {
        const uint32_t start = pf_puzzle_index(puzzle, puzzle->starts.items[i]);
        if (search->depth[start] == PF_ABSENT)
            enqueue(search, start, puzzle->starts.items[i], 0, PF_ABSENT);
    }
    drain_queue(search);
    if (!search->skipped_step || has_reached_goals(search)) return;
    search->opens_clearance = true;
    memset(search->cleared_by, 0xFF, pf_vertex_count(puzzle) * sizeof *search->cleared_by);
    for (uint32_t i = 0; i < puzzle->area; i++)
        if (search->depth[i] != PF_ABSENT) expand(search, i);
    drain_queue(search);
}

static bool has_one_way_rule(const pf_puzzle *puzzle) {
    const pf_rules rules = pf_rules_in_force(puzzle->profile, pf_level_map(puzzle->level));
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i]->role == PF_ROLE_ONEWAY) return true;
    return false;
}

/* Costs do not matter here, so the level is asked only about a wall that may open as one-way. */
static pf_status clear_walls(wall_search *search, pf_terrain *terrain) {
    const pf_puzzle *puzzle = search->puzzle;
    const bool is_uniform = !search->unbreakable && !has_one_way_rule(puzzle);
    for (uint32_t i = 0, area = puzzle->area; i < area; i++) terrain[i] = (pf_terrain){.cost = 1};
    for (uint32_t i = 0; !is_uniform && i < puzzle->area; i++) {
        const pf_cell cell = pf_puzzle_cell(puzzle, i);
        terrain[i] = pf_grid_get(search->ground, cell);
        if (terrain[i].cost || (search->unbreakable && pf_grid_get(search->unbreakable, cell).cost))
            continue;
        PF_TRY(pf_level_opened_terrain(puzzle->level, puzzle->profile->name, cell, &terrain[i]));
    }
    return pf_grid_remake(search->ground, terrain, true, &search->cleared);
}

/* Afterwards, free `cleared` and `depth`. */
static pf_status run_wall_search(wall_search *search) {
    const pf_allocator *allocator = pf_puzzle_allocator(search->puzzle);
    const uint32_t count = pf_vertex_count(search->puzzle);
    pf_terrain *terrain = pf_allocate(allocator, search->puzzle->area, sizeof *terrain);
    const pf_status status = terrain ? clear_walls(search, terrain) : PF_NO_MEMORY;
    pf_free(allocator, terrain);
    PF_TRY(status);
    search->depth = pf_allocate(allocator, count, 4 * sizeof *search->depth);
    if (!search->depth) return PF_NO_MEMORY;
    memset(search->depth, 0xFF, count * sizeof *search->depth);
    search->previous = search->depth + count;
    search->cleared_by = search->previous + count;
    search->queue = search->cleared_by + count;
    search->next_solid = search->solid_end = count;
    search_walls(search);
    return PF_OK;
}

static bool body_covers(const pf_puzzle *puzzle, uint32_t vertex, pf_cell cell) {
    return vertex != PF_ABSENT &&
           pf_grid_body_covers(puzzle->grid, pf_puzzle_cell(puzzle, vertex), cell);
}

/* Leaves out the cells under the vertex `added`, which are added separately. */
static pf_status add_solid_cells(const wall_search *search, pf_cell position, uint32_t added,
                                 pf_cell_vector *cells) {
    const pf_puzzle *puzzle = search->puzzle;
    if (!pf_walkable(search->cleared, position)) return PF_OK;
    for (int32_t nth = 0; nth < pf_body_area(puzzle); nth++) {
        const pf_cell cell = pf_body_cell(puzzle, position, nth);
        if (!pf_grid_get(search->ground, cell).cost && !body_covers(puzzle, added, cell))
            PF_TRY(pf_append_cells(pf_puzzle_allocator(puzzle), cells, (pf_cells){&cell, 1}));
    }
    return PF_OK;
}

/* Adds the cells to open on the way to a vertex. A big body may add a cell more than once. */
static pf_status trace_walls(const wall_search *search, uint32_t vertex, pf_cell_vector *cells) {
    for (; vertex != PF_ABSENT; vertex = search->previous[vertex]) {
        const pf_cell position = pf_puzzle_cell(search->puzzle, vertex);
        PF_TRY(add_solid_cells(search, position, search->previous[vertex], cells));
        if (!search->opens_clearance || search->cleared_by[vertex] == PF_ABSENT) continue;
        pf_step_iterator step = {.from =
                                     pf_puzzle_cell(search->puzzle, search->cleared_by[vertex])};
        while (pf_next_step(search->cleared, &step))
            if (pf_cells_equal(step.to, position)) break;
        for (int i = 0; i < step.clearance.count; i++)
            PF_TRY(add_solid_cells(search, step.clearance.cells[i], vertex, cells));
    }
    return PF_OK;
}

/* ---- Candidates ---- */

/* Whether the search treats a door as floor, as unbreakable, or as a wall that may be opened. The
 * first gives a fix that works only if the keys can be fetched. */
typedef enum { DOORS_AS_FLOOR, DOORS_AVOIDED, DOORS_AS_WALLS, DOOR_POLICY_COUNT } door_policy;

typedef struct {
    pf_cells by_policy[DOOR_POLICY_COUNT]; /* `items` is NULL where there is no way */
} fix_candidates;

typedef struct {
    pf_puzzle *puzzle;
    pf_exit_repair *repairs;
    fix_candidates *candidates; /* for each repair */
    size_t count;
    pf_objective *goals; /* the exit of each repair, then the keys that are out of reach */
    size_t goal_count;
    pf_cell_vector to_keys; /* opens the way to those keys */
    pf_cell_vector walls;   /* every cell of every candidate */
    pf_cell_vector trial;
    bool needs_trimming; /* the candidates may have needless cells */
    pf_reach search;     /* it has a gate on each of `walls` */
} repair_job;

static pf_status append(const repair_job *job, pf_cell_vector *vector, pf_cells cells) {
    return pf_append_cells(pf_puzzle_allocator(job->puzzle), vector, cells);
}

static pf_cells sort_unique(pf_cell_vector *vector) {
    vector->count =
        pf_sort_unique(vector->items, vector->count, sizeof *vector->items, pf_compare_cells);
    return pf_vector_cells(*vector);
}

static pf_status collect_candidates(repair_job *job, const wall_search *search,
                                    door_policy policy) {
    for (size_t i = 0; i < job->count; i++) {
        const uint32_t end = shallowest_vertex(search, &job->goals[i]);
        if (end == PF_ABSENT) continue;
        pf_cells *candidate = &job->candidates[i].by_policy[policy];
        job->trial.count = 0;
        PF_TRY(trace_walls(search, end, &job->trial));
        PF_TRY(pf_copy_cells(&job->puzzle->arena, sort_unique(&job->trial), candidate));
        PF_TRY(append(job, &job->walls, *candidate));
    }
    if (policy != DOORS_AS_FLOOR) return PF_OK;
    for (size_t i = job->count; i < job->goal_count; i++)
        PF_TRY(trace_walls(search, shallowest_vertex(search, &job->goals[i]), &job->to_keys));
    return append(job, &job->walls, sort_unique(&job->to_keys));
}

static pf_status find_candidates(repair_job *job, door_policy policy) {
    const pf_puzzle *puzzle = job->puzzle;
    wall_search search = {.puzzle = puzzle,
                          .ground = policy == DOORS_AS_FLOOR ? puzzle->open : puzzle->grid,
                          .unbreakable = policy == DOORS_AVOIDED ? puzzle->open : NULL,
                          .goals = job->goals,
                          .goal_count = policy == DOORS_AS_FLOOR ? job->goal_count : job->count};
    pf_status status = run_wall_search(&search);
    if (status == PF_OK) status = collect_candidates(job, &search, policy);
    job->needs_trimming |= search.opens_clearance || (search.skipped_step && puzzle->has_warps);
    pf_grid_destroy(search.cleared);
    pf_free(pf_puzzle_allocator(puzzle), search.depth);
    return status;
}

/* ---- Trimming ---- */

static pf_status try_exit(pf_reach *search, uint32_t exit, bool *reached) {
    PF_TRY(pf_reach_run(search, (pf_reach_query){.aim = PF_FIND_ONE_EXIT, .exit = exit}));
    *reached = pf_reached_exit(search, exit);
    return PF_OK;
}

static void force_open(repair_job *job, pf_cell cell, bool is_open) {
    const pf_locks *locks = &job->search.partition.locks;
    uint32_t gate = locks->gate_at[pf_puzzle_index(job->puzzle, cell)];
    for (; gate != PF_ABSENT; gate = locks->gates[gate].next)
        locks->gates[gate].is_forced_open = is_open;
}

/* Opening more never shuts a way, so one pass leaves no needless cell. */
static pf_status drop_needless_cells(repair_job *job, uint32_t exit) {
    pf_cell_vector *trial = &job->trial;
    size_t kept = 0;
    for (size_t i = 0; i < trial->count; i++) {
        bool reached = false;
        force_open(job, trial->items[i], false);
        PF_TRY(try_exit(&job->search, exit, &reached));
        if (reached) continue;
        force_open(job, trial->items[i], true);
        trial->items[kept++] = trial->items[i];
    }
    trial->count = kept;
    return PF_OK;
}

/* Makes `best` the needed part of `cells` and `more`, if they work and that is smaller. */
static pf_status try_candidate(repair_job *job, uint32_t exit, pf_cells cells, pf_cells more,
                               pf_cells *best) {
    pf_cell_vector *trial = &job->trial;
    if (!cells.items) return PF_OK;
    trial->count = 0;
    PF_TRY(append(job, trial, cells));
    PF_TRY(append(job, trial, more));
    sort_unique(trial);
    bool works = false;
    for (size_t i = 0; i < trial->count; i++) force_open(job, trial->items[i], true);
    PF_TRY(try_exit(&job->search, exit, &works));
    if (works) PF_TRY(drop_needless_cells(job, exit));
    for (size_t i = 0; i < trial->count; i++) force_open(job, trial->items[i], false);
    if (!works || (best->items && best->count <= trial->count)) return PF_OK;
    return pf_copy_cells(&job->puzzle->arena, pf_vector_cells(*trial), best);
}

static pf_status trim_candidates(repair_job *job) {
    const pf_cells none = {0}, to_keys = pf_vector_cells(job->to_keys);
    PF_TRY(pf_reach_init(&job->search, job->puzzle, sort_unique(&job->walls)));
    for (size_t i = 0; i < job->count; i++) {
        const pf_cells *candidates = job->candidates[i].by_policy;
        const uint32_t exit = job->repairs[i].exit;
        pf_cells best = none;
        PF_TRY(try_candidate(job, exit, candidates[DOORS_AS_FLOOR], none, &best));
        if (!best.items)
            PF_TRY(try_candidate(job, exit, candidates[DOORS_AS_FLOOR], to_keys, &best));
        PF_TRY(try_candidate(job, exit, candidates[DOORS_AVOIDED], none, &best));
        if (!best.items) PF_TRY(try_candidate(job, exit, candidates[DOORS_AS_WALLS], none, &best));
        job->repairs[i].fix = best;
    }
    return PF_OK;
}

/* Each repair first gets a fix that needs no key, which stands if trimming is past the limit. */
static pf_status find_fixes(repair_job *job, const pf_solution *solution) {
    pf_puzzle *puzzle = job->puzzle;
    const size_t most_goals = job->count + PF_MIN(puzzle->keys.count, PF_MAX_REPAIRS);
    job->goals = pf_arena_allocate(&puzzle->arena, most_goals, sizeof *job->goals);
    job->candidates = pf_arena_allocate(&puzzle->arena, job->count, sizeof *job->candidates);
    if (!job->goals || !job->candidates) return PF_NO_MEMORY;
    for (size_t i = 0; i < job->count; i++)
        job->goals[job->goal_count++] = puzzle->exit_objectives[job->repairs[i].exit];
    for (size_t key = 0; key < puzzle->keys.count && job->goal_count < most_goals; key++)
        if (!solution->keys_reached[key])
            job->goals[job->goal_count++] = puzzle->key_objectives[key];

    const bool has_gates = solution->search.partition.locks.gate_count > 0;
    job->needs_trimming = has_gates || pf_body_area(puzzle) > 1;
    /* A way off a warp and back on to it may count one wall twice. */
    for (size_t i = 0; i < puzzle->starts.count; i++)
        job->needs_trimming |= pf_is_on_warp(puzzle, puzzle->starts.items[i]);
    for (door_policy i = has_gates ? DOORS_AS_FLOOR : DOORS_AS_WALLS; i < DOOR_POLICY_COUNT; i++)
        PF_TRY(find_candidates(job, i));
    for (size_t i = 0; i < job->count; i++) {
        const pf_cells *cells = job->candidates[i].by_policy;
        job->repairs[i].fix = cells[cells[DOORS_AVOIDED].items ? DOORS_AVOIDED : DOORS_AS_WALLS];
    }
    if (job->walls.count == 0 || !job->needs_trimming) return PF_OK;
    const pf_status status = trim_candidates(job);
    return status == PF_PAST_LIMIT ? PF_OK : status;
}

/* ---- Causes ---- */

static pf_status find_warps_in_the_way(pf_puzzle *puzzle, pf_exit_repair *repairs, size_t count) {
    pf_arena *arena = &puzzle->arena;
    bool *wanted = pf_arena_allocate(arena, puzzle->exits.count, sizeof *wanted);
    const pf_exit_routes out = {
        wanted, pf_arena_allocate(arena, puzzle->exits.count, sizeof(double)),
        pf_arena_allocate(arena, puzzle->exits.count, sizeof(pf_cells)), arena};
    if (!wanted || !out.costs || !out.routes) return PF_NO_MEMORY;
    for (size_t i = 0; i < count; i++) wanted[repairs[i].exit] = true;
    PF_TRY(pf_route_across_warps(puzzle, puzzle->open, &out));
    for (size_t i = 0; i < count; i++) {
        const pf_cells route = out.routes[repairs[i].exit];
        for (size_t step = 1; step + 1 < route.count && !repairs[i].warp; step++) {
            const uint32_t warp = pf_warp_entered(puzzle, route.items[step - 1], route.items[step]);
            if (warp != PF_ABSENT) repairs[i].warp = &puzzle->exits.items[warp];
        }
    }
    return PF_OK;
}

pf_status pf_find_repairs(const pf_solution *solution, pf_exit_repair *repairs, size_t count) {
    pf_puzzle *puzzle = solution->puzzle;
    if (puzzle->has_warps) PF_TRY(find_warps_in_the_way(puzzle, repairs, count));
    if (puzzle->side_view) return pf_find_side_view_repairs(solution, repairs, count);
    repair_job job = {.puzzle = puzzle, .repairs = repairs, .count = count};
    const pf_status status = find_fixes(&job, solution);
    pf_reach_free(&job.search);
    pf_free(pf_puzzle_allocator(puzzle), job.to_keys.items);
    pf_free(pf_puzzle_allocator(puzzle), job.walls.items);
    pf_free(pf_puzzle_allocator(puzzle), job.trial.items);
    return status;
}

static pf_status try_colours(pf_reach *search, uint32_t exit, const bool *given, bool *reached) {
    const pf_locks *locks = &search->partition.locks;
    PF_TRY(pf_spend_work(search->partition.puzzle, locks->gate_count));
    for (uint32_t i = 0; i < locks->gate_count; i++)
        locks->gates[i].is_forced_open = given[locks->doors[locks->gates[i].door].colour];
    return try_exit(search, exit, reached);
}

pf_status pf_find_missing_keys(pf_reach *search, uint32_t exit, bool *missing) {
    const uint32_t count = search->partition.locks.colour_count;
    bool reached = false;
    memset(missing, true, count);
    pf_status status = try_colours(search, exit, missing, &reached);
    const bool is_locked = reached;
    for (uint32_t colour = 0; colour < count && is_locked && status == PF_OK; colour++) {
        missing[colour] = false;
        status = try_colours(search, exit, missing, &reached);
        missing[colour] = !reached;
    }
    if (!is_locked || status != PF_OK) memset(missing, false, count);
    return status == PF_PAST_LIMIT ? PF_OK : status;
}
