/* Building a puzzle from a level, and placing spawns in it. */
#include "check/solver/puzzle.h"

#include <stdlib.h>

#include "level/map.h"

pf_status pf_append_cells(const pf_allocator *allocator, pf_cell_vector *vector, pf_cells cells) {
    PF_TRY(PF_RESERVE(allocator, vector->items, vector->count + cells.count));
    for (size_t i = 0; i < cells.count; i++) vector->items[vector->count++] = cells.items[i];
    return PF_OK;
}

pf_status pf_copy_cells(pf_arena *arena, pf_cells cells, pf_cells *copy) {
    const pf_cell *items = pf_arena_duplicate(arena, cells.items, cells.count, sizeof *items);
    if (!items) return PF_NO_MEMORY;
    *copy = (pf_cells){items, cells.count};
    return PF_OK;
}

typedef struct {
    const pf_allocator *allocator;
    pf_cell_vector *vector;
    bool has_begun;
    pf_status status;
} arc_collector;

static void collect_after_first(void *context, pf_cell cell) {
    arc_collector *self = context;
    if (self->has_begun && self->status == PF_OK)
        self->status = pf_append_cells(self->allocator, self->vector, (pf_cells){&cell, 1});
    self->has_begun = true;
}

pf_status pf_append_arc(const pf_allocator *allocator, pf_cell_vector *vector, const pf_grid *grid,
                        pf_cell from, pf_cell to) {
    arc_collector collector = {.allocator = allocator, .vector = vector};
    PF_TRY(pf_find_arc(grid, from, to, (pf_obstacles){0}, NULL, collect_after_first, &collector));
    return collector.status;
}

pf_status pf_append_route(const pf_allocator *allocator, pf_cell_vector *vector,
                          const pf_grid *grid, const pf_route *route) {
    const bool may_jump = pf_grid_movement(grid).view == PF_SIDE_VIEW;
    for (int32_t step = 0; step <= route->length; step++) {
        const pf_cell cell = pf_route_at(route, step);
        if (may_jump && step > 0 && pf_is_jump(pf_route_move(grid, route, step)))
            PF_TRY(pf_append_arc(allocator, vector, grid, pf_route_at(route, step - 1), cell));
        else
            PF_TRY(pf_append_cells(allocator, vector, (pf_cells){&cell, 1}));
    }
    return PF_OK;
}

int pf_compare_cells(const void *one, const void *other) {
    return pf_reading_order(*(const pf_cell *)one, *(const pf_cell *)other);
}

uint32_t pf_bitset_count(const uint64_t *set, size_t word_count) {
    uint32_t count = 0;
    for (size_t i = 0; i < word_count; i++) count += (uint32_t)pf_count_bits(set[i]);
    return count;
}

const pf_marker *pf_marker_at(pf_markers markers, pf_cell cell) {
    for (const pf_marker *marker = markers.items; markers.count > 0; marker++, markers.count--)
        for (size_t i = 0; i < marker->cells.count; i++)
            if (pf_cells_equal(marker->cells.items[i], cell)) return marker;
    return NULL;
}

/* ---- Objectives ---- */

static bool continues_row(pf_cells cells, size_t i) {
    return i > 0 && cells.items[i - 1].y == cells.items[i].y &&
           cells.items[i - 1].x == cells.items[i].x - 1;
}

/* The positions where the body covers one of the cells. */
static pf_status find_touching(pf_puzzle *puzzle, pf_cells cells, pf_cells *touching) {
    *touching = cells;
    if (pf_body_area(puzzle) == 1) return PF_OK;
    const pf_body body = puzzle->body;
    size_t columns = 0;
    for (size_t i = 0; i < cells.count; i++)
        columns += continues_row(cells, i) ? 1 : (size_t)body.width;
    pf_cell *positions =
        pf_arena_allocate(&puzzle->arena, columns * (size_t)body.height, sizeof *positions);
    if (!positions) return PF_NO_MEMORY;
    *touching = (pf_cells){positions, 0};
    for (size_t i = 0; i < cells.count; i++) {
        const pf_cell cell = cells.items[i];
        const int32_t left = continues_row(cells, i) ? cell.x : cell.x - body.width + 1;
        for (int32_t y = cell.y + body.rise - body.height + 1; y <= cell.y + body.rise; y++) {
            for (int32_t x = left; x <= cell.x; x++) {
                const pf_cell position = pf_grid_wrapped(puzzle->grid, (pf_cell){x, y});
                if (position.x >= 0 && position.y >= 0 && position.y < puzzle->height)
                    positions[touching->count++] = position;
            }
        }
    }
    return PF_OK;
}

static pf_status make_objectives(pf_puzzle *puzzle, pf_markers markers, pf_objective **objectives) {
    *objectives = pf_arena_allocate(&puzzle->arena, markers.count, sizeof **objectives);
    if (!*objectives) return PF_NO_MEMORY;
    for (size_t i = 0; i < markers.count; i++)
        PF_TRY(find_touching(puzzle, markers.items[i].cells, &(*objectives)[i].positions));
    return PF_OK;
}

/* The cursor counts two for each position: standing there, then its sink. */
bool pf_next_objective_vertex(const pf_puzzle *puzzle, const pf_objective *objective,
                              size_t *cursor, uint32_t *vertex) {
    while (!objective->is_crossed && *cursor < 2 * objective->positions.count) {
        const pf_cell position = objective->positions.items[*cursor / 2];
        const bool wants_sink = (*cursor)++ % 2;
        if (wants_sink ? !pf_is_on_warp(puzzle, position) : objective->is_warp) continue;
        *vertex = pf_puzzle_index(puzzle, position);
        if (wants_sink) *vertex = puzzle->area + puzzle->warp_position_at[*vertex] - 1;
        return true;
    }
    return false;
}

/* ---- Warps ---- */

bool pf_is_border_exit(const pf_marker *exit) {
    const pf_destination *to = &exit->destination;
    return !exit->object && to->has_cell && to->level && strcmp(exit->name, to->level) == 0;
}

static pf_status add_warp_positions(pf_puzzle *puzzle, uint32_t exit) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    const pf_cells positions = puzzle->exit_objectives[exit].positions;
    if (!puzzle->warp_position_at)
        puzzle->warp_position_at = pf_allocate_zeroed(allocator, puzzle->area, sizeof(uint32_t));
    if (!puzzle->warp_position_at) return PF_NO_MEMORY;
    for (size_t i = 0; i < positions.count; i++) {
        uint32_t *first = &puzzle->warp_position_at[pf_puzzle_index(puzzle, positions.items[i])];
        if (*first && puzzle->warp_positions[*first - 1].exit == exit) continue;
        PF_TRY(PF_RESERVE(allocator, puzzle->warp_positions, puzzle->warp_position_count + 1));
        puzzle->warp_positions[puzzle->warp_position_count++] =
            (pf_warp_position){positions.items[i], exit, *first};
        *first = puzzle->warp_position_count;
    }
    return PF_OK;
}

static pf_status find_warps(pf_puzzle *puzzle) {
    const bool are_forced = !pf_level_config(puzzle->level)->check.warps_optional;
    for (uint32_t exit = 0; exit < puzzle->exits.count; exit++) {
        const pf_marker *marker = &puzzle->exits.items[exit];
        if (!marker->destination.level || pf_is_border_exit(marker)) continue;
        PF_TRY(add_warp_positions(puzzle, exit));
        puzzle->exit_objectives[exit].is_warp = puzzle->has_warps = are_forced;
    }
    if (!puzzle->has_warps) return PF_OK;
    PF_TRY(pf_grid_clone(puzzle->grid, &puzzle->closed));
    return pf_block_warps(puzzle, puzzle->closed);
}

pf_status pf_make_hazards(pf_grid *grid, pf_cells cells) {
    for (size_t i = 0; i < cells.count; i++)
        if (pf_grid_get(grid, cells.items[i]).cost)
            PF_TRY(pf_grid_set(grid, cells.items[i], (pf_terrain){0, PF_HAZARD}));
    return PF_OK;
}

pf_status pf_block_warps(const pf_puzzle *puzzle, pf_grid *grid) {
    for (size_t exit = 0; exit < puzzle->exits.count; exit++)
        if (puzzle->exit_objectives[exit].is_warp)
            PF_TRY(pf_make_hazards(grid, puzzle->exits.items[exit].cells));
    return PF_OK;
}

/* Both lists are in falling order of exit. */
uint32_t pf_warp_entered(const pf_puzzle *puzzle, pf_cell from, pf_cell to) {
    if (!puzzle->has_warps) return PF_ABSENT;
    const pf_warp_position *warp_positions = puzzle->warp_positions;
    uint32_t before = puzzle->warp_position_at[pf_puzzle_index(puzzle, from)];
    uint32_t after = puzzle->warp_position_at[pf_puzzle_index(puzzle, to)];
    for (; after; after = warp_positions[after - 1].next) {
        const uint32_t exit = warp_positions[after - 1].exit;
        while (before && warp_positions[before - 1].exit > exit)
            before = warp_positions[before - 1].next;
        if (!before || warp_positions[before - 1].exit != exit) return exit;
    }
    return PF_ABSENT;
}

/* ---- The puzzle ---- */

/* A player may stand on a hatch without opening it. So that a key never takes a way away, the top
 * of an open door is a platform. So is that of a wall that opens. */
static pf_status put_platform_on_door(pf_puzzle *puzzle, const pf_grid *shut, pf_grid *open,
                                      pf_cells door) {
    pf_cell *cells = pf_arena_duplicate(&puzzle->arena, door.items, door.count, sizeof *cells);
    if (!cells) return PF_NO_MEMORY;
    qsort(cells, door.count, sizeof *cells, pf_compare_cells);
    for (size_t i = 0; i < door.count; i++) {
        const pf_cell above = {cells[i].x, cells[i].y - 1};
        pf_terrain terrain = pf_grid_get(open, cells[i]);
        if (!terrain.cost || (terrain.traits & PF_FEATURE) == PF_LADDER ||
            pf_grid_get(shut, cells[i]).cost || !pf_grid_get(open, above).cost ||
            bsearch(&above, cells, i, sizeof *cells, pf_compare_cells))
            continue;
        terrain.traits = (uint8_t)((terrain.traits & ~PF_FEATURE) | PF_PLATFORM);
        PF_TRY(pf_grid_set(open, cells[i], terrain));
    }
    return PF_OK;
}

static pf_status open_walls(pf_puzzle *puzzle, pf_error *error) {
    const char *agent = puzzle->profile->name;
    bool may_open = false;
    PF_TRY(pf_level_may_open(puzzle->level, agent, &may_open));
    if (!may_open) return PF_OK;
    pf_grid *grid = NULL;
    PF_TRY(pf_level_copy_grid(puzzle->level, agent, PF_WALLS_OPEN, &grid, error));
    puzzle->open = puzzle->closed = puzzle->grid = grid;
    for (uint32_t i = 0; i < puzzle->area; i++) {
        const pf_cell cell = pf_puzzle_cell(puzzle, i);
        if (!pf_grid_get(puzzle->own, cell).cost && pf_grid_get(puzzle->grid, cell).cost)
            PF_TRY(pf_append_cells(pf_puzzle_allocator(puzzle), &puzzle->openable,
                                   (pf_cells){&cell, 1}));
    }
    return PF_OK;
}

/* In the bottom row, a rope holds the body just as a floor below it would. */
static pf_status hold_up(pf_grid *grid, pf_cell cell) {
    const pf_terrain terrain = pf_grid_get(grid, cell);
    if (!terrain.cost || terrain.traits & PF_FEATURE) return PF_OK;
    return pf_grid_set(grid, cell, (pf_terrain){terrain.cost, (uint8_t)(terrain.traits | PF_ROPE)});
}

/* A neighbour gives the floor under the bottom row, and lies where the map has padding. */
static pf_status fit_cell(const pf_puzzle *puzzle, pf_grid *grid, pf_cell cell) {
    const pf_box bounds = pf_level_map(puzzle->level)->bounds;
    if (cell.x < bounds.first.x || cell.x > bounds.last.x || cell.y < bounds.first.y ||
        cell.y > bounds.last.y)
        return pf_make_hazards(grid, (pf_cells){&cell, 1});
    return cell.y == bounds.last.y &&
                   pf_level_has_floor_below(puzzle->level, puzzle->profile, cell.x)
               ? hold_up(grid, cell)
               : PF_OK;
}

static pf_status fit_to_neighbours(pf_puzzle *puzzle) {
    if (puzzle->grid == puzzle->own) {
        pf_grid *copy = NULL;
        PF_TRY(pf_grid_clone(puzzle->own, &copy));
        if (puzzle->open == puzzle->own) puzzle->open = copy;
        puzzle->grid = puzzle->closed = copy;
    }
    for (pf_cell cell = {0, 0}; cell.y < puzzle->height; cell.y++) {
        for (cell.x = 0; cell.x < puzzle->width; cell.x++) {
            PF_TRY(fit_cell(puzzle, puzzle->grid, cell));
            if (puzzle->open != puzzle->grid) PF_TRY(fit_cell(puzzle, puzzle->open, cell));
        }
    }
    return PF_OK;
}

static pf_status put_platforms(pf_puzzle *puzzle) {
    const pf_cells walls = pf_vector_cells(puzzle->openable);
    if (walls.count > 0) PF_TRY(put_platform_on_door(puzzle, puzzle->own, puzzle->grid, walls));
    if (walls.count > 0) PF_TRY(put_platform_on_door(puzzle, puzzle->own, puzzle->open, walls));
    for (size_t i = 0; i < puzzle->doors.count; i++)
        PF_TRY(
            put_platform_on_door(puzzle, puzzle->grid, puzzle->open, puzzle->doors.items[i].cells));
    return PF_OK;
}

pf_status pf_puzzle_init(pf_puzzle *puzzle, pf_level *level, const char *agent,
                         const pf_crossings *crossings, pf_error *error) {
    *puzzle = (pf_puzzle){.arena = {.allocator = *pf_level_allocator(level)},
                          .level = level,
                          .width = pf_level_width(level),
                          .height = pf_level_height(level)};
    if (crossings) puzzle->crossings = *crossings;
    puzzle->area = (uint32_t)(puzzle->width * puzzle->height);
    PF_TRY(pf_config_profile(pf_level_config(level), agent, &puzzle->profile, error));
    PF_TRY(pf_level_agent(level, agent, NULL, 0, &puzzle->own, error));
    puzzle->open = puzzle->closed = puzzle->grid = puzzle->own;
    PF_TRY(open_walls(puzzle, error));
    puzzle->body = pf_body_of(pf_grid_movement(puzzle->grid));
    puzzle->side_view = pf_grid_movement(puzzle->grid).view == PF_SIDE_VIEW;
    PF_TRY(pf_level_agent_markers(level, agent, PF_EXIT, &puzzle->exits));
    if (puzzle->crossings.exits.items) puzzle->exits = puzzle->crossings.exits;
    PF_TRY(pf_level_agent_markers(level, agent, PF_KEY, &puzzle->keys));
    PF_TRY(pf_level_agent_markers(level, agent, PF_DOOR, &puzzle->doors));
    PF_TRY(pf_level_agent_markers(level, agent, PF_PORTAL, &puzzle->portals));
    if (puzzle->doors.count > 0)
        PF_TRY(pf_level_copy_grid(level, agent, PF_DOORS_OPEN, &puzzle->open, error));
    if (puzzle->side_view) PF_TRY(put_platforms(puzzle));
    if (puzzle->side_view && pf_level_map(level)->border_count > 0)
        PF_TRY(fit_to_neighbours(puzzle));
    PF_TRY(make_objectives(puzzle, puzzle->exits, &puzzle->exit_objectives));
    for (size_t i = 0; puzzle->crossings.objectives && i < puzzle->exits.count; i++)
        if (puzzle->crossings.objectives[i].is_crossed)
            puzzle->exit_objectives[i] = puzzle->crossings.objectives[i];
    PF_TRY(make_objectives(puzzle, puzzle->keys, &puzzle->key_objectives));
    return find_warps(puzzle);
}

void pf_puzzle_free(pf_puzzle *puzzle) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    if (puzzle->open != puzzle->grid) pf_grid_destroy(puzzle->open);
    if (puzzle->closed != puzzle->grid) pf_grid_destroy(puzzle->closed);
    if (puzzle->grid != puzzle->own) pf_grid_destroy(puzzle->grid);
    if (puzzle->own) pf_level_release_agent(puzzle->level, puzzle->own);
    pf_free(allocator, puzzle->openable.items);
    pf_free(allocator, puzzle->warp_positions);
    pf_free(allocator, puzzle->warp_position_at);
    pf_free(allocator, puzzle->midairs);
    pf_free(allocator, puzzle->spawns);
    pf_free(allocator, puzzle->starts.items);
    pf_arena_free(&puzzle->arena);
}

pf_status pf_shut_wall(pf_puzzle *puzzle, pf_cell cell) {
    pf_grid *const grids[] = {puzzle->grid, puzzle->open, puzzle->closed};
    for (size_t i = 0; i < PF_COUNT(grids); i++)
        PF_TRY(pf_grid_set(grids[i], cell, pf_grid_get(puzzle->own, cell)));
    return PF_OK;
}

/* ---- Spawns ---- */

/* Play begins at a placed spawn, before it has opened any wall. */
static const pf_grid *grid_at_start(const pf_puzzle *puzzle, const pf_spawn *spawn) {
    return spawn->kind == PF_PLACED_SPAWN ? puzzle->own : puzzle->grid;
}

static bool has_keys_for_cell(const pf_puzzle *puzzle, const uint64_t *keys, pf_cell cell) {
    for (size_t i = 0; i < puzzle->doors.count; i++) {
        const pf_marker *door = &puzzle->doors.items[i];
        if (!pf_marker_at((pf_markers){door, 1}, cell)) continue;
        const uint32_t bit = pf_find_name(puzzle->carried, door->name);
        if (bit == PF_ABSENT || !pf_bitset_has(keys, bit)) return false;
    }
    return true;
}

/* An arrival may stand in a door that it has the key to. */
static bool can_arrive(const pf_puzzle *puzzle, const pf_spawn *spawn, pf_cell position) {
    const uint64_t *keys = spawn->keys;
    if (pf_walkable(grid_at_start(puzzle, spawn), position)) return true;
    if (!keys || !pf_walkable(puzzle->open, position)) return false;
    for (int32_t nth = 0; nth < pf_body_area(puzzle); nth++) {
        const pf_cell cell = pf_body_cell(puzzle, position, nth);
        if (!pf_grid_get(puzzle->grid, cell).cost && !has_keys_for_cell(puzzle, keys, cell))
            return false;
    }
    return true;
}

pf_status pf_place_spawn(pf_puzzle *puzzle, pf_spawn *spawn) {
    pf_cells offered = spawn->cells;
    if (spawn->need_only_touch) PF_TRY(find_touching(puzzle, spawn->cells, &offered));
    pf_cell *positions = pf_arena_allocate(&puzzle->arena, offered.count, sizeof *positions);
    if (!positions) return PF_NO_MEMORY;
    spawn->positions = (pf_cells){positions, 0};
    for (size_t i = 0; i < spawn->doors.count; i++)
        if (!spawn->keys || !has_keys_for_cell(puzzle, spawn->keys, spawn->doors.items[i]))
            return PF_OK;
    for (size_t i = 0; i < offered.count; i++)
        if (can_arrive(puzzle, spawn, offered.items[i]))
            positions[spawn->positions.count++] = offered.items[i];
    return PF_OK;
}

pf_status pf_add_spawn(pf_puzzle *puzzle, pf_spawn spawn) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    PF_TRY(pf_place_spawn(puzzle, &spawn));
    PF_TRY(pf_append_cells(allocator, &puzzle->starts, spawn.positions));
    PF_TRY(PF_RESERVE(allocator, puzzle->spawns, puzzle->spawn_count + 1));
    puzzle->spawns[puzzle->spawn_count++] = spawn;
    puzzle->usable_spawn_count += spawn.positions.count > 0;
    return PF_OK;
}

pf_status pf_add_placed_spawns(pf_puzzle *puzzle) {
    pf_markers placed;
    PF_TRY(pf_level_agent_markers(puzzle->level, puzzle->profile->name, PF_SPAWN, &placed));
    for (size_t i = 0; i < placed.count; i++) {
        const pf_marker *marker = &placed.items[i];
        PF_TRY(pf_add_spawn(
            puzzle,
            (pf_spawn){.cell = marker->cell, .cells = marker->cells, .object = marker->object}));
    }
    return PF_OK;
}

void pf_describe_obstruction(const pf_puzzle *puzzle, const pf_spawn *spawn, pf_text *text) {
    const pf_cell cell = spawn->cell;
    if (!pf_map_holds(pf_level_map(puzzle->level), cell))
        pf_text_format(text, "is off the map, which is %dx%d", puzzle->width, puzzle->height);
    else if (pf_grid_get(grid_at_start(puzzle, spawn), cell).cost)
        pf_text_format(text, "has no room for a %dx%d body", puzzle->body.width,
                       puzzle->body.height);
    else if (pf_is_hazard(puzzle->grid, cell))
        pf_text_add_string(text, "is on a hazard");
    else
        pf_text_format(text, "is on %s",
                       pf_marker_at(puzzle->doors, cell) ? "a shut door" : "a solid cell");
}

static bool touches_level_exit(const pf_puzzle *puzzle, pf_cell position) {
    return puzzle->warp_position_at && puzzle->warp_position_at[pf_puzzle_index(puzzle, position)];
}

/* Two exits side by side may pass a player on to a third level. */
static bool leads_onward(const pf_puzzle *puzzle, const pf_spawn *spawn, pf_cell position) {
    if (!spawn->way_back) return false;
    const char *back = puzzle->exits.items[spawn->way_back - 1].destination.level;
    uint32_t entry = puzzle->warp_position_at[pf_puzzle_index(puzzle, position)];
    for (; entry; entry = puzzle->warp_positions[entry - 1].next)
        if (!pf_same_text(
                back,
                puzzle->exits.items[puzzle->warp_positions[entry - 1].exit].destination.level))
            return true;
    return false;
}

/* Returns PF_UNREACHABLE unless the position is new, and is off the exits or leads onward. */
static pf_status try_for_floor(const pf_puzzle *puzzle, const pf_spawn *spawn, pf_cell position,
                               pf_index *seen) {
    const uint32_t known = seen->count;
    uint32_t number = 0;
    PF_TRY(pf_index_add(seen, &position, sizeof position, &number));
    if (number < known) return PF_UNREACHABLE;
    return !touches_level_exit(puzzle, position) || leads_onward(puzzle, spawn, position)
               ? PF_OK
               : PF_UNREACHABLE;
}

/* A breadth-first search, with `seen` as its queue. Returns PF_UNREACHABLE if it finds no floor.
 * From the side, any air will do: whether it leads anywhere is for the other rules to say. */
static pf_status find_floor(const pf_puzzle *puzzle, const pf_spawn *spawn, pf_index *seen) {
    uint32_t number = 0;
    for (size_t i = 0; i < spawn->positions.count; i++) {
        const pf_cell position = spawn->positions.items[i];
        if (!spawn->over_border && !touches_level_exit(puzzle, position)) return PF_OK;
        PF_TRY(pf_index_add(seen, &position, sizeof position, &number));
    }
    pf_status status = PF_UNREACHABLE;
    for (uint32_t next = 0; next < seen->count && status == PF_UNREACHABLE; next++) {
        pf_step_iterator step = {0};
        memcpy(&step.from, pf_index_key(seen, next, NULL), sizeof step.from);
        pf_cell beside[8];
        int count = puzzle->side_view ? pf_neighbours(puzzle->open, step.from, beside) : 0;
        while (count-- > 0 && status == PF_UNREACHABLE)
            if (pf_walkable(puzzle->open, beside[count]))
                status = try_for_floor(puzzle, spawn, beside[count], seen);
        while (!puzzle->side_view && status == PF_UNREACHABLE && pf_next_step(puzzle->open, &step))
            status = try_for_floor(puzzle, spawn, step.to, seen);
    }
    return status;
}

pf_status pf_is_walled_in(const pf_puzzle *puzzle, const pf_spawn *spawn, bool *is_walled_in) {
    pf_index seen = {.allocator = *pf_puzzle_allocator(puzzle)};
    const pf_status status = find_floor(puzzle, spawn, &seen);
    pf_index_free(&seen);
    *is_walled_in = status == PF_UNREACHABLE && spawn->positions.count > 0;
    return status == PF_NO_MEMORY ? status : PF_OK;
}

/* ---- The layout's hash ---- */

/* One step of FNV-1a, taking a whole value at a time. Baselines store the result. */
static uint32_t mix(uint32_t hash, uint32_t value) {
    return (hash ^ value) * 16777619U;
}

static uint32_t mix_markers(uint32_t hash, pf_markers markers) {
    for (size_t i = 0; i < markers.count; i++)
        hash = mix(mix(hash, (uint32_t)markers.items[i].cell.x), (uint32_t)markers.items[i].cell.y);
    return mix(hash, (uint32_t)markers.count);
}

uint32_t pf_layout_hash(const pf_puzzle *puzzle) {
    uint32_t hash = mix(2166136261U, (uint32_t)puzzle->width);
    for (int32_t y = 0; y < puzzle->height; y++)
        for (int32_t x = 0; x < puzzle->width; x++) {
            const pf_terrain terrain = pf_grid_get(puzzle->grid, (pf_cell){x, y});
            hash = mix(hash, (terrain.cost ? 1U + (terrain.traits & PF_ANY_ONEWAY) : 0) |
                                 (terrain.traits & PF_FEATURE));
            pf_cell fenced[PF_MOST_SIDES];
            for (int i = pf_fenced_neighbours(puzzle->grid, (pf_cell){x, y}, fenced); i-- > 0;)
                hash = mix(hash, pf_puzzle_index(puzzle, fenced[i]));
        }
    const pf_markers markers[] = {puzzle->exits, puzzle->keys, puzzle->doors, puzzle->portals};
    for (size_t i = 0; i < PF_COUNT(markers); i++) hash = mix_markers(hash, markers[i]);
    return PF_MAX(hash, 1);
}
