#include "check/dig.h"

#include <string.h>

#include "check/corners.h"

/* Floor waits at the front of `queue` and solid spots at its back. All floor goes first, so spots
 * are met in order of depth. */
typedef struct {
    pf_dig *dig;
    uint32_t *queue;
    uint32_t next_floor, floor_end, next_solid, solid_end;
    bool skipped_corner, opens_corners;
    pf_cell from;
    uint32_t depth, previous; /* for the steps from there */
} digger;

static bool is_plain_floor(const pf_dig *dig, uint32_t index, pf_cell spot) {
    return dig->cut_from[index] == PF_ABSENT && pf_walkable(dig->ground, spot);
}

static void enqueue(digger *work, pf_cell spot) {
    pf_dig *dig = work->dig;
    const uint32_t index = pf_puzzle_index(dig->puzzle, spot);
    const bool is_floor = is_plain_floor(dig, index, spot);
    dig->depth[index] = work->depth + !is_floor;
    dig->previous[index] = work->previous;
    work->queue[is_floor ? work->floor_end++ : --work->solid_end] = index;
}

static bool is_new(const pf_dig *dig, pf_cell spot) {
    return dig->depth[pf_puzzle_index(dig->puzzle, spot)] == PF_ABSENT;
}

static void dig_step(void *context, pf_cell to, double cost) {
    digger *work = context;
    pf_dig *dig = work->dig;
    if (!is_new(dig, to)) return;
    pf_cell sides[2];
    if (pf_step_cuts_corners(dig->cleared, work->from, to, cost, sides) &&
        !pf_corners_are_clear(dig->ground, sides)) {
        work->skipped_corner |= !work->opens_corners;
        if (!work->opens_corners) return;
        dig->cut_from[pf_puzzle_index(dig->puzzle, to)] = pf_puzzle_index(dig->puzzle, work->from);
        dig->cut_corners = true;
    }
    enqueue(work, to);
}

static void dig_from(digger *work, uint32_t index) {
    const pf_dig *dig = work->dig;
    work->from = pf_puzzle_cell(dig->puzzle, index);
    work->depth = dig->depth[index];
    work->previous = is_plain_floor(dig, index, work->from) ? dig->previous[index] : index;
    pf_each_step(dig->cleared, work->from, dig_step, work);
}

static void drain(digger *work) {
    while (work->next_floor < work->floor_end || work->next_solid > work->solid_end) {
        const bool is_floor = work->next_floor < work->floor_end;
        dig_from(work, work->queue[is_floor ? work->next_floor++ : --work->next_solid]);
    }
}

/* Opening a corner only to cut it is a last resort: two straight steps through it open no more,
 * unless a fence or a one-way tile forbids them. */
static void spread(digger *work) {
    const pf_dig *dig = work->dig;
    const pf_puzzle *puzzle = dig->puzzle;
    for (size_t i = 0; i < puzzle->start_count; i++)
        if (is_new(dig, puzzle->starts[i])) enqueue(work, puzzle->starts[i]);
    drain(work);
    work->opens_corners = true;
    for (uint32_t i = 0; work->skipped_corner && i < pf_puzzle_area(puzzle); i++)
        if (dig->depth[i] != PF_ABSENT) dig_from(work, i);
    drain(work);
}

static pf_status clear_walls(pf_dig *dig, const pf_grid *spared) {
    const pf_puzzle *puzzle = dig->puzzle;
    pf_terrain *terrain = pf_puzzle_terrain(puzzle, dig->ground);
    pf_status status = terrain ? PF_OK : PF_NO_MEMORY;
    for (uint32_t i = 0; i < pf_puzzle_area(puzzle) && status == PF_OK; i++) {
        const pf_cell cell = pf_puzzle_cell(puzzle, i);
        if (!terrain[i].cost && !(spared && pf_grid_get(spared, cell).cost))
            status =
                pf_level_opened_terrain(puzzle->level, puzzle->profile->name, cell, &terrain[i]);
    }
    if (status == PF_OK) status = pf_grid_remake(dig->ground, terrain, true, &dig->cleared);
    pf_free(pf_puzzle_allocator(puzzle), terrain);
    return status;
}

pf_status pf_dig_init(pf_dig *dig, pf_puzzle *puzzle, const pf_grid *ground,
                      const pf_grid *spared) {
    const uint32_t area = pf_puzzle_area(puzzle);
    uint32_t *arrays = pf_allocate(pf_puzzle_allocator(puzzle), area, 4 * sizeof *arrays);
    *dig = (pf_dig){.puzzle = puzzle, .ground = ground, .depth = arrays};
    if (!arrays) return PF_NO_MEMORY;
    dig->cut_from = dig->depth + area;
    dig->previous = dig->cut_from + area;
    memset(arrays, 0xFF, 2 * sizeof *arrays * area);
    PF_TRY(clear_walls(dig, spared));
    spread(&(digger){.dig = dig,
                     .queue = dig->previous + area,
                     .next_solid = area,
                     .solid_end = area,
                     .previous = PF_ABSENT});
    return PF_OK;
}

void pf_dig_free(pf_dig *dig) {
    pf_grid_destroy(dig->cleared);
    pf_free(pf_puzzle_allocator(dig->puzzle), dig->depth);
}

static bool covers(const pf_puzzle *puzzle, uint32_t index, pf_cell cell) {
    if (index == PF_ABSENT) return false;
    const pf_cell spot = pf_puzzle_cell(puzzle, index);
    return cell.x >= spot.x && cell.x < spot.x + puzzle->body && cell.y >= spot.y &&
           cell.y < spot.y + puzzle->body;
}

/* Leaves out those under `earlier`, which are added in their turn. */
static pf_status add_solid_cells(const pf_dig *dig, pf_cell spot, uint32_t earlier,
                                 pf_cell_list *cells) {
    const pf_puzzle *puzzle = dig->puzzle;
    if (!pf_walkable(dig->cleared, spot)) return PF_OK;
    for (int32_t part = 0; part < puzzle->body * puzzle->body; part++) {
        const pf_cell cell = pf_puzzle_under(puzzle, spot, part);
        if (!pf_grid_get(dig->ground, cell).cost && !covers(puzzle, earlier, cell))
            PF_TRY(pf_cell_list_add(pf_puzzle_allocator(puzzle), cells, (pf_cells){&cell, 1}));
    }
    return PF_OK;
}

static pf_status add_step_to(const pf_dig *dig, uint32_t index, pf_cell_list *cells) {
    const pf_cell spot = pf_puzzle_cell(dig->puzzle, index);
    PF_TRY(add_solid_cells(dig, spot, dig->previous[index], cells));
    if (dig->cut_from[index] == PF_ABSENT) return PF_OK;
    pf_cell sides[2];
    pf_find_corners(dig->cleared, pf_puzzle_cell(dig->puzzle, dig->cut_from[index]), spot, sides);
    PF_TRY(add_solid_cells(dig, sides[0], index, cells));
    return add_solid_cells(dig, sides[1], index, cells);
}

pf_status pf_dig_trace(const pf_dig *dig, pf_cells spots, pf_cell_list *cells) {
    uint32_t end = PF_ABSENT, least = PF_ABSENT;
    for (size_t i = 0; i < spots.count; i++) {
        const uint32_t index = pf_puzzle_index(dig->puzzle, spots.items[i]);
        if (dig->depth[index] >= least) continue;
        least = dig->depth[index];
        end = index;
    }
    if (end == PF_ABSENT) return PF_UNREACHABLE;
    for (uint32_t index = end; index != PF_ABSENT; index = dig->previous[index])
        PF_TRY(add_step_to(dig, index, cells));
    return PF_OK;
}
