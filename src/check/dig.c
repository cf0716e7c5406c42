#include "check/dig.h"

#include <string.h>

#include "check/corners.h"

/* Floor waits at the front of `queue` and solid spots at its back. All floor goes first, so spots
 * are met in order of depth. */
typedef struct {
    pf_dig *dig;
    const pf_grid *cleared;
    uint32_t *queue;
    uint32_t floor_end, solid_end;
    pf_cell from;
    uint32_t depth, previous; /* for the steps from there */
} digger;

static void enqueue(digger *work, pf_cell spot) {
    pf_dig *dig = work->dig;
    const uint32_t index = pf_puzzle_index(dig->puzzle, spot);
    const bool is_floor = pf_walkable(dig->ground, spot);
    dig->depth[index] = work->depth + !is_floor;
    dig->previous[index] = work->previous;
    work->queue[is_floor ? work->floor_end++ : --work->solid_end] = index;
}

static bool is_new(const pf_dig *dig, pf_cell spot) {
    return dig->depth[pf_puzzle_index(dig->puzzle, spot)] == PF_ABSENT;
}

/* A corner is never worth opening only to cut it: two straight steps through it cost no more. */
static void dig_step(void *context, pf_cell to, double cost) {
    digger *work = context;
    pf_cell sides[2];
    if (is_new(work->dig, to) &&
        (!pf_step_cuts_corners(work->cleared, work->from, to, cost, sides) ||
         pf_corners_are_clear(work->dig->ground, sides)))
        enqueue(work, to);
}

static void spread(digger *work) {
    const pf_dig *dig = work->dig;
    const pf_puzzle *puzzle = dig->puzzle;
    for (size_t i = 0; i < puzzle->start_count; i++)
        if (is_new(dig, puzzle->starts[i])) enqueue(work, puzzle->starts[i]);
    uint32_t next_floor = 0, next_solid = pf_puzzle_area(puzzle);
    while (next_floor < work->floor_end || next_solid > work->solid_end) {
        const bool is_floor = next_floor < work->floor_end;
        const uint32_t index = work->queue[is_floor ? next_floor++ : --next_solid];
        work->from = pf_puzzle_cell(puzzle, index);
        work->depth = dig->depth[index];
        work->previous = is_floor ? dig->previous[index] : index;
        pf_each_step(work->cleared, work->from, dig_step, work);
    }
}

static pf_status clear_walls(const pf_dig *dig, const pf_grid *spared, pf_grid **cleared) {
    const pf_puzzle *puzzle = dig->puzzle;
    pf_terrain *terrain = pf_puzzle_terrain(puzzle, dig->ground);
    pf_status status = terrain ? PF_OK : PF_NO_MEMORY;
    for (uint32_t i = 0; i < pf_puzzle_area(puzzle) && status == PF_OK; i++) {
        const pf_cell cell = pf_puzzle_cell(puzzle, i);
        if (!terrain[i].cost && !(spared && pf_grid_get(spared, cell).cost))
            status =
                pf_level_opened_terrain(puzzle->level, puzzle->profile->name, cell, &terrain[i]);
    }
    if (status == PF_OK) status = pf_grid_remake(dig->ground, terrain, true, cleared);
    pf_free(pf_puzzle_allocator(puzzle), terrain);
    return status;
}

pf_status pf_dig_init(pf_dig *dig, pf_puzzle *puzzle, const pf_grid *ground,
                      const pf_grid *spared) {
    const size_t area = pf_puzzle_area(puzzle);
    uint32_t *arrays = pf_allocate(pf_puzzle_allocator(puzzle), 3 * area, sizeof *arrays);
    *dig = (pf_dig){.puzzle = puzzle, .ground = ground, .depth = arrays};
    if (!arrays) return PF_NO_MEMORY;
    memset(dig->depth, 0xFF, area * sizeof *dig->depth);
    dig->previous = arrays + area;
    pf_grid *cleared = NULL;
    PF_TRY(clear_walls(dig, spared, &cleared));
    spread(&(digger){.dig = dig,
                     .cleared = cleared,
                     .queue = arrays + 2 * area,
                     .solid_end = (uint32_t)area,
                     .previous = PF_ABSENT});
    pf_grid_destroy(cleared);
    return PF_OK;
}

void pf_dig_free(pf_dig *dig) {
    pf_free(pf_puzzle_allocator(dig->puzzle), dig->depth);
}

static bool covers(const pf_puzzle *puzzle, uint32_t index, pf_cell cell) {
    if (index == PF_ABSENT) return false;
    const pf_cell spot = pf_puzzle_cell(puzzle, index);
    return cell.x >= spot.x && cell.x < spot.x + puzzle->body && cell.y >= spot.y &&
           cell.y < spot.y + puzzle->body;
}

static pf_status add_solid_cells(const pf_dig *dig, uint32_t index, pf_cell_list *cells) {
    const pf_puzzle *puzzle = dig->puzzle;
    for (int32_t part = 0; part < puzzle->body * puzzle->body; part++) {
        const pf_cell cell = pf_puzzle_under(puzzle, pf_puzzle_cell(puzzle, index), part);
        if (!pf_grid_get(dig->ground, cell).cost && !covers(puzzle, dig->previous[index], cell))
            PF_TRY(pf_cell_list_add(pf_puzzle_allocator(puzzle), cells, (pf_cells){&cell, 1}));
    }
    return PF_OK;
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
        PF_TRY(add_solid_cells(dig, index, cells));
    return PF_OK;
}
