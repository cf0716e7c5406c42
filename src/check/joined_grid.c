/* Placing the levels that meet at their edges on one grid, and giving each its crossings. */
#include "check/joined_grid.h"

#include <stdlib.h>

uint32_t pf_border_exit_at(const pf_joined_level *level, const pf_joined_level *neighbour,
                           pf_cell cell) {
    const pf_markers exits = level->puzzle.exits;
    for (uint32_t i = 0; neighbour && i < exits.count; i++) {
        const pf_marker *exit = &exits.items[i];
        if (level->node->links[i].target != neighbour->node->owner || !pf_is_border_exit(exit))
            continue;
        const pf_cell last = exit->cells.items[exit->cells.count - 1];
        if (cell.x >= exit->cell.x && cell.x <= last.x && cell.y >= exit->cell.y &&
            cell.y <= last.y)
            return i;
    }
    return PF_ABSENT;
}

/* ---- Where each level lies ---- */

static pf_cell outwards(const pf_border *border) {
    return (pf_cell){(border->side == PF_EAST) - (border->side == PF_WEST),
                     (border->side == PF_SOUTH) - (border->side == PF_NORTH)};
}

/* The same agent in the level that a link leads to over an edge, if that is played alike. */
static pf_world_node *neighbour_by(const pf_world_node *node, const pf_world_link *link) {
    if (!link->target || !pf_is_border_exit(link->exit) ||
        strcmp(pf_level_config(link->target->level)->key,
               pf_level_config(node->owner->level)->key) != 0)
        return NULL;
    return &link->target->nodes[node - node->owner->nodes];
}

static pf_status place(pf_joined_grid *self, pf_world_node *node, pf_cell corner) {
    if (!node || node->is_joined) return PF_OK;
    if (PF_RESERVE(self->allocator, self->levels, self->count + 1) != PF_OK || !self->levels)
        return PF_NO_MEMORY;
    node->is_joined = true;
    /* The clamp keeps a chain of any length from overflowing. It is then over the limit. */
    corner = (pf_cell){PF_MAX(PF_MIN(corner.x, INT32_MAX / 4), INT32_MIN / 4),
                       PF_MAX(PF_MIN(corner.y, INT32_MAX / 4), INT32_MIN / 4)};
    self->levels[self->count++] = (pf_joined_level){.node = node, .corner = corner};
    return PF_OK;
}

static pf_status place_neighbours(pf_joined_grid *self, size_t number) {
    const pf_world_node *node = self->levels[number].node;
    const pf_map *map = pf_level_map(node->owner->level);
    for (const pf_world_link *link = node->links; link < node->links + node->exits.count; link++) {
        pf_world_node *neighbour = neighbour_by(node, link);
        for (size_t i = 0; neighbour && i < map->border_count; i++) {
            const pf_border *border = &map->borders[i];
            if (strcmp(border->level, link->to.level) != 0) continue;
            const pf_cell offset = {outwards(border).x - border->shift.x,
                                    outwards(border).y - border->shift.y};
            PF_TRY(place(self, neighbour, pf_joined_cell(&self->levels[number], offset)));
        }
    }
    return PF_OK;
}

static pf_status place_levels(pf_joined_grid *self, pf_world_node *first) {
    PF_TRY(place(self, first, (pf_cell){0, 0}));
    pf_box box = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (size_t i = 0; i < self->count; i++) {
        const pf_map *map = pf_level_map(self->levels[i].node->owner->level);
        box = pf_box_with(box, pf_joined_cell(&self->levels[i], map->bounds.first));
        box = pf_box_with(box, pf_joined_cell(&self->levels[i], map->bounds.last));
        PF_TRY(place_neighbours(self, i));
    }
    for (pf_joined_level *level = self->levels; level < self->levels + self->count; level++)
        level->corner = (pf_cell){level->corner.x - box.first.x, level->corner.y - box.first.y};
    self->width = box.last.x - box.first.x + 1;
    self->height = box.last.y - box.first.y + 1;
    return self->width > PF_MAX_SIDE || self->height > PF_MAX_SIDE ||
                   (int64_t)self->width * self->height > PF_MAX_CELLS
               ? PF_PAST_LIMIT
               : PF_OK;
}

/* ---- The grids ---- */

/* Where levels overlap, the cell is the first one's. */
static void copy_terrain(pf_joined_grid *self, uint32_t number, pf_terrain *terrain) {
    const pf_joined_level *level = &self->levels[number];
    const pf_box bounds = pf_level_map(level->puzzle.level)->bounds;
    for (pf_cell cell = bounds.first; cell.y <= bounds.last.y; cell.y++) {
        for (cell.x = bounds.first.x; cell.x <= bounds.last.x; cell.x++) {
            const pf_cell joined = pf_joined_cell(level, cell);
            const int32_t index = joined.y * self->width + joined.x;
            if (self->owners[index]) continue;
            self->owners[index] = number + 1;
            terrain[index] = pf_grid_get(level->puzzle.closed, cell);
        }
    }
}

static pf_status copy_fences(const pf_joined_grid *self, const pf_joined_level *level) {
    const pf_grid *grid = level->puzzle.open;
    for (uint32_t i = 0; pf_grid_has_fences(grid) && i < level->puzzle.area; i++) {
        const pf_cell cell = pf_puzzle_cell(&level->puzzle, i);
        pf_cell fenced[PF_MOST_SIDES];
        for (int count = pf_fenced_neighbours(grid, cell, fenced); count-- > 0;)
            PF_TRY(pf_grid_fence(self->shut, pf_joined_cell(level, cell),
                                 pf_joined_cell(level, fenced[count])));
    }
    return PF_OK;
}

static bool is_floor(const pf_joined_level *level, pf_cell joined) {
    return level && pf_grid_get(level->puzzle.open, pf_cell_in_level(level, joined)).cost > 0;
}

/* Floor that meets floor and is no exit has a fence between, or lies outside the levels' walls. */
static pf_status close_border(const pf_joined_grid *self, const pf_joined_level *level,
                              const pf_border *border) {
    for (pf_cell cell = border->first; cell.y <= border->last.y; cell.y++) {
        for (cell.x = border->first.x; cell.x <= border->last.x; cell.x++) {
            const pf_cell ours = pf_joined_cell(level, cell),
                          theirs = {ours.x + outwards(border).x, ours.y + outwards(border).y};
            const pf_joined_level *neighbour = pf_level_under(self, theirs);
            if (is_floor(level, ours) && is_floor(neighbour, theirs) &&
                pf_border_exit_at(level, neighbour, cell) == PF_ABSENT)
                PF_TRY(pf_grid_fence(self->shut, ours, theirs));
        }
    }
    return PF_OK;
}

static pf_status open_doors(pf_joined_grid *self, const pf_joined_level *level) {
    const pf_puzzle *puzzle = &level->puzzle;
    for (size_t door = 0; door < puzzle->doors.count; door++) {
        const pf_cells cells = puzzle->doors.items[door].cells;
        for (size_t i = 0; i < cells.count; i++) {
            const pf_cell cell = cells.items[i];
            if (pf_grid_get(puzzle->grid, cell).cost || pf_is_on_warp(puzzle, cell)) continue;
            if (!self->open) PF_TRY(pf_grid_clone(self->shut, &self->open));
            PF_TRY(pf_grid_set(self->open, pf_joined_cell(level, cell),
                               pf_grid_get(puzzle->open, cell)));
        }
    }
    return PF_OK;
}

static pf_status make_grids(pf_joined_grid *self) {
    const size_t area = (size_t)self->width * (size_t)self->height;
    self->owners = pf_allocate_zeroed(self->allocator, area, sizeof *self->owners);
    pf_terrain *terrain = self->owners ? pf_allocate(self->allocator, area, sizeof *terrain) : NULL;
    if (!terrain) return PF_NO_MEMORY;
    for (size_t i = 0; i < area; i++) terrain[i] = (pf_terrain){0, PF_HAZARD};
    for (uint32_t i = 0; i < self->count; i++) copy_terrain(self, i, terrain);
    pf_movement movement = pf_grid_movement(self->levels->puzzle.grid);
    movement.wrap = PF_NO_WRAP;
    const pf_status status =
        pf_grid_create(self->allocator, self->width, self->height, terrain, &movement, &self->shut);
    pf_free(self->allocator, terrain);
    PF_TRY(status);
    for (const pf_joined_level *level = self->levels; level < self->levels + self->count; level++) {
        const pf_map *map = pf_level_map(level->puzzle.level);
        PF_TRY(copy_fences(self, level));
        for (size_t i = 0; i < map->border_count; i++)
            PF_TRY(close_border(self, level, &map->borders[i]));
    }
    for (size_t i = 0; i < self->count; i++) PF_TRY(open_doors(self, &self->levels[i]));
    return PF_OK;
}

/* ---- What each level keeps ---- */

static pf_status copy_in_order(pf_arena *arena, pf_cell_vector *cells, pf_cells *copy) {
    cells->count =
        pf_sort_unique(cells->items, cells->count, sizeof *cells->items, pf_compare_cells);
    return pf_copy_cells(arena, pf_vector_cells(*cells), copy);
}

/* Narrows an exit to the cells where some crossing leaves by it, and lists their take-offs. */
static pf_status narrow_exit(const pf_joined_level *level, uint32_t number, pf_marker *exit,
                             pf_objective *objective) {
    pf_arena *arena = &level->node->owner->arena;
    pf_cell_vector take_offs = {0}, ends = {0};
    pf_status status = PF_OK;
    *objective = (pf_objective){.is_crossed = true, .is_optional = true};
    for (size_t i = 0; i < level->crossing_count && status == PF_OK; i++) {
        const pf_crossing *crossing = &level->crossings[i];
        if (crossing->exit != number) continue;
        objective->is_optional &= crossing->is_passing;
        const pf_cell *first = crossing->arc.items, *last = first + crossing->arc.count - 1;
        status = pf_append_cells(&arena->allocator, &take_offs, (pf_cells){first, 1});
        if (status == PF_OK)
            status = pf_append_cells(&arena->allocator, &ends, (pf_cells){last, 1});
    }
    if (status == PF_OK) status = copy_in_order(arena, &take_offs, &objective->positions);
    if (status == PF_OK) status = copy_in_order(arena, &ends, &exit->cells);
    if (status == PF_OK && ends.count > 0) exit->cell = exit->cells.items[0];
    pf_free(&arena->allocator, take_offs.items);
    pf_free(&arena->allocator, ends.items);
    return status;
}

static pf_world_link link_to_landing(const pf_world_link *by, const pf_landing_place *landing) {
    const pf_cell corner = pf_level_map(landing->target->owner->level)->geometry.corner;
    return (pf_world_link){.to = {.level = by->to.level,
                                  .has_cell = true,
                                  .cell = {landing->cell.x + corner.x, landing->cell.y + corner.y}},
                           .exit = by->exit,
                           .target = landing->target->owner,
                           .is_landing = true,
                           .doors = landing->doors,
                           .component = PF_ABSENT};
}

/* An edge that no body can cross is no exit. `numbers` gets the new index of each that is kept. */
static pf_status keep_exits(const pf_joined_level *level, pf_marker *exits,
                            pf_objective *objectives, pf_world_link *links, uint32_t *numbers) {
    pf_world_node *node = level->node;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < node->exits.count; i++) {
        exits[kept] = node->exits.items[i];
        objectives[kept] = (pf_objective){0};
        links[kept] = node->links[i];
        links[kept].exit = &exits[kept];
        links[kept].has_landings = neighbour_by(node, &node->links[i]);
        if (links[kept].has_landings)
            PF_TRY(narrow_exit(level, i, &exits[kept], &objectives[kept]));
        links[kept].is_taken = objectives[kept].is_optional; /* so that it is never blamed */
        numbers[i] = kept;
        kept += !links[kept].has_landings || exits[kept].cells.count > 0;
    }
    node->exits = (pf_markers){exits, kept};
    node->links = links;
    node->link_count = kept;
    return PF_OK;
}

/* Each landing is one more exit to the search of the world, and one more link. */
static pf_status keep_crossings(const pf_joined_level *level) {
    pf_world_node *node = level->node;
    pf_arena *arena = &node->owner->arena;
    const size_t most = node->exits.count + level->landing_count;
    pf_marker *exits = pf_arena_allocate(arena, most, sizeof *exits);
    pf_objective *objectives = pf_arena_allocate(arena, most, sizeof *objectives);
    pf_world_link *links = pf_arena_allocate(arena, most, sizeof *links);
    uint32_t *numbers = pf_arena_allocate(arena, node->exits.count, sizeof *numbers);
    pf_crossing *crossings =
        pf_arena_duplicate(arena, level->crossings, level->crossing_count, sizeof *crossings);
    if (!exits || !objectives || !links || !numbers || !crossings) return PF_NO_MEMORY;
    PF_TRY(keep_exits(level, exits, objectives, links, numbers));
    for (size_t i = 0; i < level->landing_count; i++, node->link_count++) {
        const pf_world_link *by = &links[numbers[level->landings[i].exit]];
        links[node->link_count] = link_to_landing(by, &level->landings[i]);
        exits[node->link_count] = *by->exit;
        objectives[node->link_count] = (pf_objective){.is_crossed = true, .is_optional = true};
    }
    for (pf_crossing *each = crossings; each < crossings + level->crossing_count; each++) {
        if (each->exit != PF_ABSENT) each->exit = numbers[each->exit];
        if (each->landing != PF_ABSENT) each->landing += (uint32_t)node->exits.count;
    }
    node->crossings = (pf_crossings){node->exits, objectives, crossings, level->crossing_count};
    return PF_OK;
}

/* ---- A whole group of levels ---- */

static pf_status join(pf_joined_grid *self, pf_world_node *first) {
    PF_TRY(place_levels(self, first));
    if (self->count == 1) return PF_OK;
    for (pf_joined_level *level = self->levels; level < self->levels + self->count; level++) {
        const pf_world_node *node = level->node;
        PF_TRY(pf_puzzle_init(&level->puzzle, node->owner->level, node->agent, NULL, NULL));
        PF_TRY(pf_add_placed_spawns(&level->puzzle));
    }
    PF_TRY(make_grids(self));
    PF_TRY(pf_find_crossings(self));
    for (size_t i = 0; i < self->count; i++) PF_TRY(keep_crossings(&self->levels[i]));
    return PF_OK;
}

static void break_borders(pf_world_node *node) {
    for (pf_world_link *link = node->links; link < node->links + node->exits.count; link++) {
        if (!neighbour_by(node, link)) continue;
        link->has_landings = true;
        link->fault = "is in a world too large to check from the side; split the world, and join "
                      "its parts by exits";
    }
}

pf_status pf_join_side_view_levels(void *world, pf_world_node *node) {
    const pf_allocator *allocator = ((const pf_world *)world)->allocator;
    const pf_profile *profile = NULL;
    PF_TRY(pf_config_profile(pf_level_config(node->owner->level), node->agent, &profile, NULL));
    if (node->is_joined || profile->movement.view != PF_SIDE_VIEW) return PF_OK;
    pf_joined_grid self = {.allocator = allocator};
    const pf_status status = join(&self, node);
    for (pf_joined_level *level = self.levels; level < self.levels + self.count; level++) {
        if (status != PF_OK) break_borders(level->node);
        pf_puzzle_free(&level->puzzle);
        pf_free(&level->node->owner->arena.allocator, level->crossings);
        pf_free(allocator, level->landings);
    }
    pf_grid_destroy(self.shut);
    pf_grid_destroy(self.open);
    pf_free(allocator, self.owners);
    pf_free(allocator, self.levels);
    return status == PF_NO_MEMORY ? status : PF_OK;
}
