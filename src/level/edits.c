/* Edits to a level. Rows are copied on their first write. Each edit first does all that can fail,
 * for every agent, and only then changes anything, so a failed edit leaves the level as it was. */
#include "level/edits.h"

#include <string.h>

#include "base/text.h"
#include "level/state.h"

/* ---- Stacks that edits make ---- */

/* Its own name, or that after its groups', as in "Upstairs/Walls". */
static bool is_called(const pf_layer *layer, const char *name) {
    if (pf_same_word(name, layer->name)) return true;
    for (size_t i = 0; i < layer->group_count; i++) {
        if (!pf_starts_with_word(name, layer->groups[i])) return false;
        name += strlen(layer->groups[i]);
        if (*name++ != '/') return false;
    }
    return pf_same_word(name, layer->name);
}

static bool is_tile_layer_named(const pf_layer *layer, const char *name, bool decoration) {
    return !layer->holds_objects && layer->is_decoration == decoration &&
           (!name || is_called(layer, name));
}

static bool find_layer(const pf_palette *palette, uint32_t stack, const char *name, bool decoration,
                       uint32_t *layer) {
    const pf_map *map = palette->map;
    for (; stack != PF_EMPTY_STACK; stack = pf_palette_top(palette, stack).below) {
        *layer = pf_palette_top(palette, stack).layer;
        if (is_tile_layer_named(&map->layers[*layer], name, decoration)) return true;
    }
    for (*layer = 0; *layer < map->layer_count; ++*layer)
        if (is_tile_layer_named(&map->layers[*layer], name, decoration)) return true;
    return false;
}

/* The layer that `name` means in this stack: the topmost of that name with a tile there, else the
 * first. NULL stands for any name. Fails if the map has no such layer of tiles. */
static pf_status layer_named(const pf_palette *palette, uint32_t stack, const char *name,
                             uint32_t *layer) {
    const bool found = find_layer(palette, stack, name, false, layer) ||
                       find_layer(palette, stack, name, true, layer);
    return found ? PF_OK : PF_NOT_FOUND;
}

/* PF_NO_TILE if the stack has none on that layer. */
static pf_tile tile_on_layer(const pf_palette *palette, uint32_t stack, uint32_t layer) {
    for (; stack != PF_EMPTY_STACK; stack = pf_palette_top(palette, stack).below)
        if (pf_palette_top(palette, stack).layer == layer)
            return pf_palette_top(palette, stack).tile;
    return PF_NO_TILE;
}

/* Lays a tile on `stack`, which becomes the result. */
static pf_status push_tile(pf_palette *palette, uint32_t *stack, pf_stack top) {
    top.below = *stack;
    *stack = pf_stacks_find(&palette->map->stacks, top);
    if (*stack != PF_EMPTY_STACK) return PF_OK;
    PF_TRY(pf_stacks_add(&palette->added, top, stack));
    *stack += palette->map->stacks.filled;
    return PF_OK;
}

/* The stack that has the top tile of `laid` on its layer, and is otherwise the same. */
static pf_status replace_tile(pf_palette *palette, uint32_t stack, pf_stack laid,
                              uint32_t *result) {
    uint32_t lifted[PF_MAX_LAYERS];
    size_t count = 0;
    while (stack != PF_EMPTY_STACK && pf_palette_top(palette, stack).layer >= laid.layer) {
        const pf_stack top = pf_palette_top(palette, stack);
        if (top.layer > laid.layer && count < PF_COUNT(lifted)) lifted[count++] = stack;
        stack = top.below;
    }
    if (laid.tile != PF_NO_TILE) PF_TRY(push_tile(palette, &stack, laid));
    while (count > 0) PF_TRY(push_tile(palette, &stack, pf_palette_top(palette, lifted[--count])));
    *result = stack;
    return PF_OK;
}

/* ---- Storing edited rows ---- */

static const pf_allocator *allocator_of(const pf_edits *edits) {
    return &edits->map->arena.allocator;
}

static pf_status copy_row(pf_edits *edits, int32_t y, const pf_content *row) {
    const pf_map *map = edits->map;
    if (!edits->rows)
        edits->rows =
            pf_allocate_zeroed(allocator_of(edits), (size_t)map->height, sizeof *edits->rows);
    if (!edits->rows) return PF_NO_MEMORY;
    edits->rows[y] = pf_duplicate(allocator_of(edits), row, (size_t)map->width, sizeof *row);
    if (!edits->rows[y]) return PF_NO_MEMORY;
    edits->row_count++;
    return PF_OK;
}

/* Gives the row a copy of its own, in edits->rows, that may be written to. */
static pf_status make_row_writable(pf_edits *edits, int32_t y) {
    return pf_row_is_edited(edits, y) ? PF_OK : copy_row(edits, y, pf_edits_row(edits, y));
}

pf_status pf_edits_copy(const pf_edits *edits, pf_edits *copy) {
    *copy = pf_edits_none(edits->map);
    pf_status status = pf_pair_table_copy(&edits->links, &copy->links);
    if (status == PF_OK) status = pf_pair_table_copy(&edits->fences, &copy->fences);
    for (int32_t y = 0; status == PF_OK && edits->rows && y < edits->map->height; y++)
        if (edits->rows[y]) status = copy_row(copy, y, edits->rows[y]);
    if (status == PF_OK && edits->large_tiles) {
        copy->large_tile_count = edits->large_tile_count;
        copy->large_tiles = pf_duplicate(allocator_of(edits), edits->large_tiles,
                                         edits->large_tile_count, sizeof *edits->large_tiles);
        if (!copy->large_tiles) status = PF_NO_MEMORY;
    }
    if (status != PF_OK) pf_edits_free(copy);
    return status;
}

void pf_edits_free(pf_edits *edits) {
    for (int32_t y = 0; edits->rows && y < edits->map->height; y++)
        pf_free(allocator_of(edits), edits->rows[y]);
    pf_free(allocator_of(edits), edits->rows);
    pf_free(allocator_of(edits), edits->large_tiles);
    pf_pair_table_free(&edits->links);
    pf_pair_table_free(&edits->fences);
    *edits = pf_edits_none(edits->map);
}

size_t pf_edits_bytes(const pf_edits *edits) {
    const size_t row_bytes = (size_t)edits->map->width * sizeof(pf_content);
    return pf_allocation_size(edits->rows) + edits->row_count * row_bytes +
           pf_pair_table_bytes(&edits->links) + pf_pair_table_bytes(&edits->fences) +
           pf_allocation_size(edits->large_tiles);
}

/* ---- Editing a cell ---- */

typedef struct {
    pf_level *level;
    pf_cell cell;
    pf_content before, after;
} content_edit;

static const pf_marker_tag *tags_of(const pf_agent *agent, pf_content content) {
    return agent->compiled->stacks[pf_content_stack(content)].total.tags;
}

static bool moves_portal(const content_edit *edit, const pf_agent *agent) {
    const pf_marker_tag *before = tags_of(agent, edit->before),
                        *after = tags_of(agent, edit->after);
    return before != after &&
           (pf_tags_include(before, PF_PORTAL) || pf_tags_include(after, PF_PORTAL));
}

static bool changes_terrain(const content_edit *edit, const pf_agent *agent, pf_terrain *terrain) {
    const pf_terrain old = pf_grid_get(agent->grid, edit->cell);
    *terrain = pf_content_terrain(agent->compiled, &edit->level->version->edits, edit->after,
                                  edit->cell, PF_DOORS_BY_KEYS);
    return terrain->cost != old.cost || terrain->traits != old.traits;
}

static void invalidate_row(const content_edit *edit, pf_agent *agent) {
    if (agent->edits_without_markers) agent->edits_without_markers[edit->cell.y] = false;
}

/* Leaves the agent with its markers both as they are and as they will be. */
static pf_status prepare_portals(const content_edit *edit, pf_agent *agent) {
    const pf_marker_set *markers = NULL;
    PF_TRY(pf_agent_markers(edit->level, agent, &markers, NULL));
    pf_content *content = &edit->level->version->edits.rows[edit->cell.y][edit->cell.x];
    *content = edit->after;
    invalidate_row(edit, agent);
    const pf_status status =
        pf_marker_set_create(pf_agent_view(edit->level, agent), &agent->next_markers, NULL);
    *content = edit->before;
    invalidate_row(edit, agent);
    PF_TRY(status);
    /* Each of the user's links that a portal hid may come back. */
    size_t new_links = PF_MIN(markers->link_count, edit->level->version->edits.links.count);
    for (size_t i = 0; i < agent->next_markers->link_count; i++)
        new_links += !pf_portals_join(markers, agent->next_markers->links[i]);
    return pf_grid_reserve(agent->grid, new_links);
}

static pf_status prepare_agent(const content_edit *edit, pf_agent *agent) {
    PF_TRY(pf_compile_new_stacks(agent->compiled, &edit->level->shared->palette));
    if (moves_portal(edit, agent)) return prepare_portals(edit, agent);
    pf_terrain terrain;
    return changes_terrain(edit, agent, &terrain) ? pf_grid_reserve(agent->grid, 0) : PF_OK;
}

/* Where a portal's link goes, a user's link that it hid comes back. */
static void relink_portals(const pf_edits *edits, const pf_agent *agent) {
    const pf_marker_set *before = agent->markers, *after = agent->next_markers;
    for (size_t i = 0; i < before->link_count; i++) {
        const pf_pair pair = before->links[i];
        if (!pf_portals_join(after, pair))
            pf_grid_link(agent->grid, pair.from, pair.to, pf_pair_value(&edits->links, pair));
    }
    for (size_t i = 0; i < after->link_count; i++) {
        const pf_pair pair = after->links[i];
        if (!pf_portals_join(before, pair))
            pf_grid_link(agent->grid, pair.from, pair.to, PF_PORTAL_COST);
    }
}

static bool may_change_markers(const content_edit *edit, const pf_agent *agent) {
    const pf_map *map = edit->level->shared->map;
    const pf_cell cell = edit->cell;
    const bool on_edge = cell.x == map->bounds.first.x || cell.y == map->bounds.first.y ||
                         cell.x == map->bounds.last.x || cell.y == map->bounds.last.y;
    return tags_of(agent, edit->before) != tags_of(agent, edit->after) ||
           (on_edge && (map->border_count > 0 || agent->compiled->has_edge_rule));
}

static void update_agent(const content_edit *edit, pf_agent *agent) {
    pf_terrain terrain;
    if (changes_terrain(edit, agent, &terrain)) pf_grid_set(agent->grid, edit->cell, terrain);
    if (agent->next_markers) relink_portals(&edit->level->version->edits, agent);
    if (!may_change_markers(edit, agent)) return;
    invalidate_row(edit, agent);
    pf_marker_set_destroy(agent->markers);
    agent->markers = agent->next_markers;
    agent->next_markers = NULL;
}

static void abandon_edit(pf_level *level) {
    for (size_t i = 0; i < level->agent_count; i++) {
        pf_marker_set_destroy(level->agents[i].next_markers);
        level->agents[i].next_markers = NULL;
    }
}

static pf_status change_cell(pf_level *level, pf_cell cell, pf_content content) {
    const content_edit edit = {level, cell, pf_level_content(level, cell), content};
    if (edit.before == edit.after) return PF_OK;
    PF_TRY(pf_level_own_version(level));
    PF_TRY(make_row_writable(&level->version->edits, cell.y));
    pf_status status = PF_OK;
    for (size_t i = 0; status == PF_OK && i < level->agent_count; i++)
        status = prepare_agent(&edit, &level->agents[i]);
    if (status == PF_OK) status = pf_prepare_tile_fences(level, cell, edit.before, content);
    if (status != PF_OK) {
        abandon_edit(level);
        return status;
    }
    level->version->edits.rows[cell.y][cell.x] = content;
    for (size_t i = 0; i < level->agent_count; i++) update_agent(&edit, &level->agents[i]);
    pf_update_tile_fences(level, cell, edit.before, content);
    return PF_OK;
}

/* ---- Laying and removing large tiles ---- */

typedef pf_status shape_cell_visitor(pf_level *level, pf_cell cell);

static pf_status each_cell_under(pf_level *level, const pf_large_tile *tile,
                                 shape_cell_visitor *visit) {
    for (size_t i = 0; tile->shape && i < tile->shape->count; i++) {
        const pf_span span = pf_span_on_map(level->shared->map, tile->shape->items[i], tile->cell);
        for (int32_t x = span.x; x < span.x + span.length; x++)
            PF_TRY(visit(level, (pf_cell){x, span.y}));
    }
    return PF_OK;
}

/* The flag alone changes no answer, so it may stay after a failure. */
static pf_status flag_reshaped(pf_level *level, pf_cell cell) {
    PF_TRY(make_row_writable(&level->version->edits, cell.y));
    level->version->edits.rows[cell.y][cell.x] |= PF_RESHAPED;
    return PF_OK;
}

static pf_status refresh_terrain(pf_level *level, pf_cell cell) {
    const content_edit edit = {level, cell, pf_level_content(level, cell),
                               pf_level_content(level, cell)};
    for (size_t i = 0; i < level->agent_count; i++) update_agent(&edit, &level->agents[i]);
    return PF_OK;
}

static bool is_large(const pf_map *map, uint32_t layer, pf_tile tile) {
    const pf_map_item item = pf_tile_item(map, layer, tile);
    return pf_is_large_tile(map, item.tileset, item.info);
}

static pf_status change_stack(pf_level *level, pf_cell cell, uint32_t stack) {
    const pf_content content = pf_level_content(level, cell);
    return change_cell(level, cell, content - pf_content_stack(content) + stack);
}

/* As change_stack, where `tile` is large or replaces one that is. */
static pf_status change_large_tile(pf_level *level, pf_large_tile tile, uint32_t stack) {
    const pf_map *map = level->shared->map;
    PF_TRY(pf_level_own_version(level));
    pf_edits *edits = &level->version->edits;
    PF_TRY(PF_RESERVE(allocator_of(edits), edits->large_tiles, edits->large_tile_count + 1));
    pf_large_tile *edited = pf_large_tile_at(edits->large_tiles, edits->large_tile_count, &tile);
    const pf_large_tile *found =
        edited ? edited : pf_large_tile_at(map->large_tiles, map->large_tile_count, &tile);
    const pf_large_tile old = found ? *found : (pf_large_tile){0};
    PF_TRY(each_cell_under(level, &old, flag_reshaped));
    PF_TRY(each_cell_under(level, &tile, flag_reshaped));
    for (size_t i = 0; i < level->agent_count; i++) {
        PF_TRY(pf_compile_new_stacks(level->agents[i].compiled, &level->shared->palette));
        PF_TRY(pf_grid_reserve(level->agents[i].grid, 0));
    }
    PF_TRY(change_stack(level, tile.cell, stack));
    *(edited ? edited : &edits->large_tiles[edits->large_tile_count++]) = tile;
    each_cell_under(level, &old, refresh_terrain);
    return each_cell_under(level, &tile, refresh_terrain);
}

/* ---- Getting, setting and overriding a cell ---- */

pf_status pf_level_get(const pf_level *level, pf_cell cell, const char *layer, pf_tile *tile) {
    *tile = PF_NO_TILE;
    if (!pf_map_holds(level->shared->map, cell)) return PF_OUT_OF_BOUNDS;
    const pf_palette *palette = &level->shared->palette;
    const uint32_t stack = pf_content_stack(pf_level_content(level, cell));
    uint32_t number = 0;
    if (layer_named(palette, stack, layer, &number) != PF_OK) return layer ? PF_NOT_FOUND : PF_OK;
    *tile = tile_on_layer(palette, stack, number);
    return PF_OK;
}

/* The tile as the editor's file would have been read: with its flip bits apart, and 0 as none. */
static pf_stack as_stored(const pf_map *map, uint32_t layer, pf_tile tile) {
    pf_stack stored = {.tile = tile, .layer = (uint16_t)layer};
    if (!map->from_editor || !pf_tile_is_id(tile) || map->layers[layer].is_decoration)
        return stored;
    if (map->format != PF_FORMAT_LDTK) {
        stored.tile &= PF_TILED_ID_MASK;
        stored.flips = pf_flips_of((uint32_t)tile);
    }
    if (stored.tile == 0) stored.tile = PF_NO_TILE;
    return stored;
}

pf_status pf_level_set(pf_level *level, pf_cell cell, const char *layer, pf_tile tile) {
    pf_palette *palette = &level->shared->palette;
    if (!pf_map_holds(palette->map, cell)) return PF_OUT_OF_BOUNDS;
    if (!pf_tile_is_valid(tile)) return PF_BAD_ARGUMENT;
    const pf_map *map = palette->map;
    uint32_t stack = pf_content_stack(pf_level_content(level, cell)), number = 0;
    PF_TRY(layer_named(palette, stack, layer, &number));
    const pf_tile old = tile_on_layer(palette, stack, number);
    const pf_stack stored = as_stored(map, number, tile);
    if (stored.tile == PF_NO_TILE && old == PF_NO_TILE) return PF_OK;
    PF_TRY(replace_tile(palette, stack, stored, &stack));
    if (!map->trace_tile) return change_stack(level, cell, stack);
    pf_large_tile large = {PF_NO_TILE, number, cell, NULL};
    if (is_large(map, number, stored.tile)) {
        large.tile = (uint32_t)tile;
        PF_TRY(map->trace_tile(map, &large, &palette->shapes, &palette->arena));
    }
    return large.shape || is_large(map, number, old) ? change_large_tile(level, large, stack)
                                                     : change_stack(level, cell, stack);
}

pf_status pf_level_override(pf_level *level, pf_cell cell, pf_override override) {
    if (!pf_map_holds(level->shared->map, cell)) return PF_OUT_OF_BOUNDS;
    if ((unsigned) override > PF_FORCED_FLOOR) return PF_BAD_ARGUMENT;
    return change_cell(level, cell, pf_with_override(pf_level_content(level, cell), override));
}

/* ---- Editing a link ---- */

/* `markers` is NULL for an agent that has no portals. */
static pf_status portals_of(pf_level *level, pf_agent *agent, const pf_marker_set **markers) {
    *markers = NULL;
    if (!agent->compiled->has_role[PF_ROLE_PORTAL]) return PF_OK;
    return pf_agent_markers(level, agent, markers, NULL);
}

static pf_status prepare_links(pf_level *level, const pf_pair *pairs, size_t count, int32_t cost) {
    PF_TRY(pf_level_own_version(level));
    for (size_t i = 0; i < level->agent_count; i++) {
        const pf_marker_set *markers = NULL;
        PF_TRY(portals_of(level, &level->agents[i], &markers));
        PF_TRY(pf_grid_reserve(level->agents[i].grid, cost > 0 ? count : 0));
    }
    return pf_reserve_pairs(&level->version->edits.links, pairs, count);
}

/* A portal on the same pair never costs more, so it stays whatever the user does. */
static void update_link(pf_level *level, pf_pair pair, int32_t cost) {
    pf_set_pair(&level->version->edits.links, pair, cost);
    for (size_t i = 0; i < level->agent_count; i++) {
        const pf_marker_set *markers = NULL;
        portals_of(level, &level->agents[i], &markers);
        if (!markers || !pf_portals_join(markers, pair))
            pf_grid_link(level->agents[i].grid, pair.from, pair.to, cost);
    }
}

pf_status pf_level_link(pf_level *level, pf_cell from, pf_cell to, int32_t cost, bool oneway) {
    const pf_map *map = level->shared->map;
    if (!pf_map_holds(map, from) || !pf_map_holds(map, to)) return PF_OUT_OF_BOUNDS;
    if (cost < 0 || cost > PF_MAX_PRICE || pf_cells_equal(from, to)) return PF_BAD_ARGUMENT;
    const pf_pair ways[] = {{from, to}, {to, from}};
    pf_pair changed[PF_COUNT(ways)];
    size_t count = 0;
    for (size_t i = 0; i < (oneway ? 1 : PF_COUNT(ways)); i++)
        if (pf_pair_value(&level->version->edits.links, ways[i]) != cost)
            changed[count++] = ways[i];
    if (count > 0) PF_TRY(prepare_links(level, changed, count, cost));
    for (size_t i = 0; i < count; i++) update_link(level, changed[i], cost);
    return PF_OK;
}
