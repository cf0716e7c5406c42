#include "check/repair/dig.h"

#include <string.h>

#include "level/matcher.h"

/* Floor waits at the front of `queue` and solid spots at its back. All floor goes first, so spots
 * are met in order of depth. */
typedef struct {
    pf_dig *dig;
    uint32_t *queue;
    uint32_t next_floor, floor_end, next_solid, solid_end;
    size_t goals_met;
    bool skipped_corner, opens_corners;
} digger;

static uint32_t index_of(const pf_dig *dig, pf_cell spot) {
    return pf_puzzle_index(dig->puzzle, spot);
}

static pf_cell spot_of(const pf_dig *dig, uint32_t index) {
    return pf_puzzle_cell(dig->puzzle, index);
}

/* PF_ABSENT if the dig has got to none. */
static uint32_t shallowest(const pf_dig *dig, pf_cells spots) {
    uint32_t best = PF_ABSENT, least = PF_ABSENT;
    for (size_t i = 0; i < spots.count; i++) {
        const uint32_t index = index_of(dig, spots.items[i]);
        if (dig->depth[index] >= least) continue;
        least = dig->depth[index];
        best = index;
    }
    return best;
}

static inline bool is_free(const digger *work, uint32_t index) {
    return pf_walkable(work->dig->plan.ground, spot_of(work->dig, index)) &&
           (!work->opens_corners || work->dig->cut_from[index] == PF_ABSENT);
}

static inline void enqueue(digger *work, uint32_t index, uint32_t depth, uint32_t previous) {
    const bool costs_nothing = is_free(work, index);
    work->dig->depth[index] = depth + !costs_nothing;
    work->dig->previous[index] = previous;
    work->queue[costs_nothing ? work->floor_end++ : --work->solid_end] = index;
}

static bool passes_corners(digger *work, uint32_t from, uint32_t to,
                           const pf_clearance *clearance) {
    pf_dig *dig = work->dig;
    if (pf_has_clearance(dig->plan.ground, clearance)) return true;
    work->skipped_corner = true;
    if (!work->opens_corners) return false;
    dig->cut_from[to] = from;
    dig->cut_corners = true;
    return true;
}

static inline void dig_from(digger *work, uint32_t from) {
    const pf_dig *dig = work->dig;
    const uint32_t depth = dig->depth[from];
    const uint32_t previous = is_free(work, from) ? dig->previous[from] : from;
    for (pf_step_iterator step = {.from = spot_of(dig, from)}; pf_next_step(dig->cleared, &step);) {
        const uint32_t to = index_of(dig, step.to);
        if (dig->depth[to] == PF_ABSENT && passes_corners(work, from, to, &step.clearance))
            enqueue(work, to, depth, previous);
    }
}

static bool has_met_goals(digger *work) {
    const pf_dig_plan *plan = &work->dig->plan;
    while (work->goals_met < plan->goal_count &&
           shallowest(work->dig, plan->goals[work->goals_met]) != PF_ABSENT)
        work->goals_met++;
    return work->goals_met == plan->goal_count;
}

/* Between one depth and the next, no spot that is yet to be met can beat one that has been. */
static void drain(digger *work) {
    uint32_t depth_end = work->next_solid;
    for (;;) {
        while (work->next_floor < work->floor_end) dig_from(work, work->queue[work->next_floor++]);
        if (work->next_solid == depth_end) {
            if (has_met_goals(work) || depth_end == work->solid_end) return;
            depth_end = work->solid_end;
        }
        dig_from(work, work->queue[--work->next_solid]);
    }
}

/* Opening a corner only to cut it is a last resort: two straight steps through it open no more,
 * unless a fence or a one-way tile forbids them. */
static void spread(digger *work, uint32_t size) {
    const pf_dig *dig = work->dig;
    for (size_t i = 0; i < dig->puzzle->start_count; i++) {
        const uint32_t start = index_of(dig, dig->puzzle->starts[i]);
        if (dig->depth[start] == PF_ABSENT) enqueue(work, start, 0, PF_ABSENT);
    }
    drain(work);
    if (!work->skipped_corner || has_met_goals(work)) return;
    work->opens_corners = true;
    memset(dig->cut_from, 0xFF, size * sizeof *dig->cut_from);
    for (uint32_t i = 0; i < size; i++)
        if (dig->depth[i] != PF_ABSENT) dig_from(work, i);
    drain(work);
}

static bool has_one_way_rule(const pf_puzzle *puzzle) {
    const pf_rules rules = pf_rules_in_force(puzzle->profile, pf_level_map(puzzle->level));
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i]->role == PF_ROLE_ONEWAY) return true;
    return false;
}

/* Costs do not matter here, so the level is asked only about a wall that may open as one-way. */
static pf_status fill_cleared(const pf_dig *dig, pf_terrain *terrain) {
    const pf_puzzle *puzzle = dig->puzzle;
    const pf_grid *spared = dig->plan.spared;
    const bool has_one_ways = has_one_way_rule(puzzle);
    for (uint32_t i = 0, area = pf_puzzle_area(puzzle); i < area; i++)
        terrain[i] = (pf_terrain){.cost = 1};
    for (uint32_t i = 0; (spared || has_one_ways) && i < pf_puzzle_area(puzzle); i++) {
        const pf_cell cell = pf_puzzle_cell(puzzle, i);
        terrain[i] = pf_grid_get(dig->plan.ground, cell);
        if (terrain[i].cost || (spared && pf_grid_get(spared, cell).cost)) continue;
        PF_TRY(pf_level_opened_terrain(puzzle->level, puzzle->profile->name, cell, &terrain[i]));
    }
    return PF_OK;
}

static pf_status clear_walls(pf_dig *dig) {
    const pf_allocator *allocator = pf_puzzle_allocator(dig->puzzle);
    pf_terrain *terrain = pf_allocate(allocator, pf_puzzle_area(dig->puzzle), sizeof *terrain);
    pf_status status = terrain ? fill_cleared(dig, terrain) : PF_NO_MEMORY;
    if (status == PF_OK) status = pf_grid_remake(dig->plan.ground, terrain, true, &dig->cleared);
    pf_free(allocator, terrain);
    return status;
}

pf_status pf_dig_init(pf_dig *dig, const pf_puzzle *puzzle, pf_dig_plan plan) {
    const uint32_t size = pf_puzzle_area(puzzle);
    uint32_t *arrays = pf_allocate(pf_puzzle_allocator(puzzle), size, 4 * sizeof *arrays);
    *dig = (pf_dig){.puzzle = puzzle, .plan = plan, .depth = arrays};
    if (!arrays) return PF_NO_MEMORY;
    memset(dig->depth, 0xFF, size * sizeof *dig->depth);
    dig->previous = dig->depth + size;
    dig->cut_from = dig->previous + size;
    PF_TRY(clear_walls(dig));
    digger work = {
        .dig = dig, .queue = dig->cut_from + size, .next_solid = size, .solid_end = size};
    spread(&work, size);
    return PF_OK;
}

void pf_dig_free(pf_dig *dig) {
    pf_grid_destroy(dig->cleared);
    pf_free(pf_puzzle_allocator(dig->puzzle), dig->depth);
}

static bool covers(const pf_dig *dig, uint32_t index, pf_cell cell) {
    if (index == PF_ABSENT) return false;
    const pf_cell spot = spot_of(dig, index);
    const int32_t body = dig->puzzle->body;
    return cell.x >= spot.x && cell.x < spot.x + body && cell.y >= spot.y && cell.y < spot.y + body;
}

/* Leaves out those under `earlier`, which are added in their turn. */
static pf_status add_solid_cells(const pf_dig *dig, pf_cell spot, uint32_t earlier,
                                 pf_cell_list *cells) {
    const pf_puzzle *puzzle = dig->puzzle;
    if (!pf_walkable(dig->cleared, spot)) return PF_OK;
    for (int32_t part = 0; part < puzzle->body * puzzle->body; part++) {
        const pf_cell cell = pf_puzzle_under(puzzle, spot, part);
        if (!pf_grid_get(dig->plan.ground, cell).cost && !covers(dig, earlier, cell))
            PF_TRY(pf_cell_list_add(pf_puzzle_allocator(puzzle), cells, (pf_cells){&cell, 1}));
    }
    return PF_OK;
}

static pf_status add_step_to(const pf_dig *dig, uint32_t index, pf_cell_list *cells) {
    const pf_cell spot = spot_of(dig, index);
    PF_TRY(add_solid_cells(dig, spot, dig->previous[index], cells));
    if (!dig->cut_corners || dig->cut_from[index] == PF_ABSENT) return PF_OK;
    pf_step_iterator step = {.from = spot_of(dig, dig->cut_from[index])};
    while (pf_next_step(dig->cleared, &step) && index_of(dig, step.to) != index) continue;
    for (int i = 0; i < step.clearance.count; i++)
        PF_TRY(add_solid_cells(dig, step.clearance.cells[i], index, cells));
    return PF_OK;
}

pf_status pf_dig_trace(const pf_dig *dig, pf_cells spots, pf_cell_list *cells) {
    const uint32_t end = shallowest(dig, spots);
    if (end == PF_ABSENT) return PF_UNREACHABLE;
    for (uint32_t index = end; index != PF_ABSENT; index = dig->previous[index])
        PF_TRY(add_step_to(dig, index, cells));
    return PF_OK;
}
