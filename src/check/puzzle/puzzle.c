#include "check/puzzle/puzzle.h"

#include <string.h>

static bool continues_row(pf_cells cells, size_t i) {
    return i > 0 && cells.items[i - 1].y == cells.items[i].y &&
           cells.items[i - 1].x == cells.items[i].x - 1;
}

/* A spot may be listed more than once. */
static pf_status find_touching(pf_puzzle *puzzle, pf_cells cells, pf_cells *touching) {
    *touching = cells;
    if (puzzle->body == 1) return PF_OK;
    const size_t body = (size_t)puzzle->body;
    size_t columns = 0;
    for (size_t i = 0; i < cells.count; i++) columns += continues_row(cells, i) ? 1 : body;
    pf_cell *spots = pf_arena_allocate(&puzzle->arena, columns * body, sizeof *spots);
    if (!spots) return PF_NO_MEMORY;
    *touching = (pf_cells){spots, 0};
    for (size_t i = 0; i < cells.count; i++) {
        const pf_cell cell = cells.items[i];
        const int32_t left = continues_row(cells, i) ? cell.x : cell.x - puzzle->body + 1;
        for (int32_t y = PF_MAX(cell.y - puzzle->body + 1, 0); y <= cell.y; y++)
            for (int32_t x = PF_MAX(left, 0); x <= cell.x; x++)
                spots[touching->count++] = (pf_cell){x, y};
    }
    return PF_OK;
}

static pf_status read_markers(pf_puzzle *puzzle, pf_marker_kind kind, pf_markers *markers) {
    return pf_level_agent_markers(puzzle->level, puzzle->profile->name, kind, markers);
}

static pf_status find_spots(pf_puzzle *puzzle, pf_markers markers, pf_cells **spots) {
    *spots = pf_arena_allocate(&puzzle->arena, markers.count, sizeof **spots);
    if (!*spots) return PF_NO_MEMORY;
    for (size_t i = 0; i < markers.count; i++)
        PF_TRY(find_touching(puzzle, markers.items[i].cells, &(*spots)[i]));
    return PF_OK;
}

static pf_status place_spawns(pf_puzzle *puzzle) {
    pf_markers placed;
    PF_TRY(read_markers(puzzle, PF_SPAWN, &placed));
    for (size_t i = 0; i < placed.count; i++) {
        const pf_marker *marker = &placed.items[i];
        const pf_spawn spawn = {
            .cell = marker->cell, .cells = marker->cells, .object = marker->object};
        PF_TRY(pf_puzzle_add_spawn(puzzle, spawn));
    }
    return PF_OK;
}

pf_status pf_puzzle_init(pf_puzzle *puzzle, pf_level *level, const char *agent, pf_error *error) {
    *puzzle = (pf_puzzle){.arena = {.allocator = *pf_level_allocator(level)},
                          .level = level,
                          .width = pf_level_width(level),
                          .height = pf_level_height(level)};
    PF_TRY(pf_config_profile(pf_level_config(level), agent, &puzzle->profile, error));
    PF_TRY(pf_level_agent(level, agent, NULL, 0, &puzzle->grid, error));
    puzzle->body = PF_MAX(pf_grid_movement(puzzle->grid).size, 1);
    PF_TRY(read_markers(puzzle, PF_EXIT, &puzzle->exits));
    PF_TRY(read_markers(puzzle, PF_KEY, &puzzle->keys));
    PF_TRY(read_markers(puzzle, PF_DOOR, &puzzle->doors));
    PF_TRY(read_markers(puzzle, PF_PORTAL, &puzzle->portals));
    puzzle->open = puzzle->doors.count > 0 ? NULL : puzzle->grid;
    if (!puzzle->open)
        PF_TRY(pf_level_copy_grid(level, agent, PF_DOORS_OPEN, &puzzle->open, error));
    PF_TRY(find_spots(puzzle, puzzle->exits, &puzzle->exit_spots));
    PF_TRY(find_spots(puzzle, puzzle->keys, &puzzle->key_spots));
    return place_spawns(puzzle);
}

void pf_puzzle_free(pf_puzzle *puzzle) {
    if (puzzle->open != puzzle->grid) pf_grid_destroy(puzzle->open);
    if (puzzle->grid) pf_level_release_agent(puzzle->level, puzzle->grid);
    pf_free(pf_puzzle_allocator(puzzle), puzzle->spawns);
    pf_free(pf_puzzle_allocator(puzzle), puzzle->starts);
    pf_arena_free(&puzzle->arena);
}

uint32_t pf_find_name(pf_names names, const char *name) {
    for (uint32_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], name) == 0) return i;
    return PF_ABSENT;
}

static bool is_carried(const pf_puzzle *puzzle, pf_key_ring keys, const char *colour) {
    const uint32_t bit = pf_find_name(puzzle->carried, colour);
    return bit != PF_ABSENT && keys >> bit & 1;
}

/* An arrival may stand in a door that it has the key to. */
static bool can_stand(const pf_puzzle *puzzle, pf_key_ring keys, pf_cell spot) {
    if (pf_walkable(puzzle->grid, spot)) return true;
    if (!keys || !pf_walkable(puzzle->open, spot)) return false;
    for (int32_t part = 0; part < puzzle->body * puzzle->body; part++) {
        const pf_cell cell = pf_puzzle_under(puzzle, spot, part);
        if (pf_grid_get(puzzle->grid, cell).cost) continue;
        for (size_t i = 0; i < puzzle->doors.count; i++) {
            const pf_marker *door = &puzzle->doors.items[i];
            if (pf_marker_at((pf_markers){door, 1}, cell) && !is_carried(puzzle, keys, door->name))
                return false;
        }
    }
    return true;
}

pf_status pf_puzzle_add_spawn(pf_puzzle *puzzle, pf_spawn spawn) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    pf_cells offered = spawn.cells;
    if (spawn.over_border) PF_TRY(find_touching(puzzle, spawn.cells, &offered));
    PF_TRY(PF_RESERVE(allocator, puzzle->spawns, puzzle->spawn_count + 1));
    PF_TRY(PF_RESERVE(allocator, puzzle->starts, puzzle->start_count + offered.count));
    pf_cell *spots = pf_arena_allocate(&puzzle->arena, offered.count, sizeof *spots);
    if (!spots) return PF_NO_MEMORY;
    spawn.spots = (pf_cells){spots, 0};
    for (size_t i = 0; i < offered.count; i++)
        if (can_stand(puzzle, spawn.keys, offered.items[i]))
            spots[spawn.spots.count++] = puzzle->starts[puzzle->start_count++] = offered.items[i];
    puzzle->usable_spawn_count += spawn.spots.count > 0;
    puzzle->spawns[puzzle->spawn_count++] = spawn;
    return PF_OK;
}

void pf_puzzle_renew_work(pf_puzzle *puzzle) {
    puzzle->work = PF_MAX_WORK + (int64_t)PF_WORK_PER_CELL * pf_puzzle_area(puzzle);
}

const pf_marker *pf_marker_at(pf_markers markers, pf_cell cell) {
    for (size_t i = 0; i < markers.count; i++) {
        const pf_cells cells = markers.items[i].cells;
        for (size_t j = 0; j < cells.count; j++)
            if (cells.items[j].x == cell.x && cells.items[j].y == cell.y) return &markers.items[i];
    }
    return NULL;
}

pf_terrain *pf_puzzle_terrain(const pf_puzzle *puzzle, const pf_grid *grid) {
    pf_terrain *terrain =
        pf_allocate(pf_puzzle_allocator(puzzle), pf_puzzle_area(puzzle), sizeof *terrain);
    for (int32_t y = 0; terrain && y < puzzle->height; y++)
        for (int32_t x = 0; x < puzzle->width; x++)
            terrain[y * puzzle->width + x] = pf_grid_get(grid, (pf_cell){x, y});
    return terrain;
}
