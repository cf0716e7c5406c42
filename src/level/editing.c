/* Edits to a level. Each first does all that can fail, and only then changes anything. */
#include "level/agents.h"
#include "level/portals.h"

static pf_content content_at(const pf_level *level, pf_cell cell) {
    return pf_edits_content(&level->version->edits, cell);
}

/* ---- Cells ---- */

typedef struct {
    pf_level *level;
    pf_cell cell;
    pf_content before, after;
} cell_edit;

static const pf_mark *marks_of(const pf_agent *agent, pf_content content) {
    return agent->book->stacks[pf_content_stack(content)].whole.marks;
}

static bool moves_portal(const cell_edit *edit, const pf_agent *agent) {
    const pf_mark *before = marks_of(agent, edit->before), *after = marks_of(agent, edit->after);
    return before != after &&
           (pf_marks_include(before, PF_PORTAL) || pf_marks_include(after, PF_PORTAL));
}

static bool changes_terrain(const cell_edit *edit, const pf_agent *agent, pf_terrain *terrain) {
    const pf_terrain old = pf_grid_get(agent->grid, edit->cell);
    *terrain = pf_content_terrain(agent->book, edit->after, edit->cell, PF_DOORS_BY_KEYS);
    return terrain->cost != old.cost || terrain->traits != old.traits;
}

static void forget_row(const cell_edit *edit, pf_agent *agent) {
    if (agent->unmarked_edits) agent->unmarked_edits[edit->cell.y] = false;
}

/* Leaves the agent with its markers both as they are and as they will be. */
static pf_status prepare_portals(const cell_edit *edit, pf_agent *agent) {
    const pf_marker_set *markers = NULL;
    PF_TRY(pf_agent_markers(edit->level, agent, &markers, NULL));
    pf_content *content = &edit->level->version->edits.rows[edit->cell.y][edit->cell.x];
    *content = edit->after;
    forget_row(edit, agent);
    const pf_status status =
        pf_marker_set_create(pf_agent_view(edit->level, agent), &agent->next_markers, NULL);
    *content = edit->before;
    forget_row(edit, agent);
    PF_TRY(status);
    /* Each of the user's links that a portal hid may come back. */
    size_t new_links = PF_MIN(markers->link_count, edit->level->version->edits.link_count);
    for (size_t i = 0; i < agent->next_markers->link_count; i++)
        new_links += !pf_portals_join(markers, agent->next_markers->links[i]);
    return pf_grid_reserve(agent->grid, new_links);
}

static pf_status prepare_agent(const cell_edit *edit, pf_agent *agent) {
    PF_TRY(pf_rulebook_catch_up(agent->book, &edit->level->family->palette));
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
            pf_grid_link(agent->grid, pair.from, pair.to, pf_edits_link_cost(edits, pair));
    }
    for (size_t i = 0; i < after->link_count; i++) {
        const pf_pair pair = after->links[i];
        if (!pf_portals_join(before, pair))
            pf_grid_link(agent->grid, pair.from, pair.to, PF_PORTAL_COST);
    }
}

static bool may_change_markers(const cell_edit *edit, const pf_agent *agent) {
    const pf_map *map = edit->level->family->map;
    const pf_cell cell = edit->cell;
    const bool on_edge =
        cell.x == 0 || cell.y == 0 || cell.x == map->width - 1 || cell.y == map->height - 1;
    return marks_of(agent, edit->before) != marks_of(agent, edit->after) ||
           (on_edge && map->border_count > 0);
}

static void update_agent(const cell_edit *edit, pf_agent *agent) {
    pf_terrain terrain;
    if (changes_terrain(edit, agent, &terrain)) pf_grid_set(agent->grid, edit->cell, terrain);
    if (agent->next_markers) relink_portals(&edit->level->version->edits, agent);
    if (!may_change_markers(edit, agent)) return;
    forget_row(edit, agent);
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
    const cell_edit edit = {level, cell, content_at(level, cell), content};
    if (edit.before == edit.after) return PF_OK;
    PF_TRY(pf_level_own_version(level));
    PF_TRY(pf_edits_open_row(&level->version->edits, cell.y));
    for (size_t i = 0; i < level->agent_count; i++) {
        const pf_status status = prepare_agent(&edit, &level->agents[i]);
        if (status == PF_OK) continue;
        abandon_edit(level);
        return status;
    }
    level->version->edits.rows[cell.y][cell.x] = content;
    for (size_t i = 0; i < level->agent_count; i++) update_agent(&edit, &level->agents[i]);
    return PF_OK;
}

pf_status pf_level_get(const pf_level *level, pf_cell cell, const char *layer, pf_tile *tile) {
    *tile = PF_NO_TILE;
    if (!pf_map_holds(level->family->map, cell)) return PF_OUT_OF_BOUNDS;
    const pf_palette *palette = &level->family->palette;
    const uint32_t stack = pf_content_stack(content_at(level, cell));
    uint32_t number = 0;
    if (pf_palette_layer(palette, stack, layer, &number) != PF_OK)
        return layer ? PF_NOT_FOUND : PF_OK;
    *tile = pf_palette_tile(palette, stack, number);
    return PF_OK;
}

/* The tile as the editor's file would have been read: with no flip bits, and 0 as none. */
static pf_tile as_stored(const pf_map *map, uint32_t layer, pf_tile tile) {
    if (!map->from_editor || !pf_tile_is_id(tile) || map->layers[layer].is_decoration) return tile;
    if (map->format != PF_FORMAT_LDTK) tile &= PF_TILED_ID_MASK;
    return tile == 0 ? PF_NO_TILE : tile;
}

pf_status pf_level_set(pf_level *level, pf_cell cell, const char *layer, pf_tile tile) {
    pf_palette *palette = &level->family->palette;
    if (!pf_map_holds(palette->map, cell)) return PF_OUT_OF_BOUNDS;
    if (!pf_tile_is_valid(tile)) return PF_BAD_ARGUMENT;
    const pf_content content = content_at(level, cell);
    uint32_t stack = pf_content_stack(content), number = 0;
    PF_TRY(pf_palette_layer(palette, stack, layer, &number));
    tile = as_stored(palette->map, number, tile);
    if (tile == PF_NO_TILE && pf_palette_tile(palette, stack, number) == PF_NO_TILE) return PF_OK;
    PF_TRY(pf_palette_replace(palette, stack, number, tile, &stack));
    return change_cell(level, cell, pf_content_of(stack, pf_content_override(content)));
}

pf_status pf_level_override(pf_level *level, pf_cell cell, pf_override override) {
    if (!pf_map_holds(level->family->map, cell)) return PF_OUT_OF_BOUNDS;
    if ((unsigned) override > PF_FORCED_FLOOR) return PF_BAD_ARGUMENT;
    return change_cell(level, cell,
                       pf_content_of(pf_content_stack(content_at(level, cell)), override));
}

/* ---- Links ---- */

/* `markers` is NULL for an agent that has no portals. */
static pf_status portals_of(pf_level *level, pf_agent *agent, const pf_marker_set **markers) {
    *markers = NULL;
    if (!agent->book->gives[PF_ROLE_PORTAL]) return PF_OK;
    return pf_agent_markers(level, agent, markers, NULL);
}

static pf_status prepare_links(pf_level *level, const pf_pair *pairs, size_t count, int32_t cost) {
    PF_TRY(pf_level_own_version(level));
    for (size_t i = 0; i < level->agent_count; i++) {
        const pf_marker_set *markers = NULL;
        PF_TRY(portals_of(level, &level->agents[i], &markers));
        PF_TRY(pf_grid_reserve(level->agents[i].grid, cost > 0 ? count : 0));
    }
    return pf_edits_reserve_links(&level->version->edits, pairs, count);
}

/* A portal on the same pair is never dearer, so it stays whatever the user does. */
static void update_link(pf_level *level, pf_pair pair, int32_t cost) {
    pf_edits_set_link(&level->version->edits, pair, cost);
    for (size_t i = 0; i < level->agent_count; i++) {
        const pf_marker_set *markers = NULL;
        portals_of(level, &level->agents[i], &markers);
        if (!markers || !pf_portals_join(markers, pair))
            pf_grid_link(level->agents[i].grid, pair.from, pair.to, cost);
    }
}

pf_status pf_level_link(pf_level *level, pf_cell from, pf_cell to, int32_t cost, bool oneway) {
    const pf_map *map = level->family->map;
    if (!pf_map_holds(map, from) || !pf_map_holds(map, to)) return PF_OUT_OF_BOUNDS;
    if (cost < 0 || cost > PF_MAX_PRICE || pf_reading_order(from, to) == 0) return PF_BAD_ARGUMENT;
    const pf_pair ways[] = {{from, to}, {to, from}};
    pf_pair changed[PF_COUNT(ways)];
    size_t count = 0;
    for (size_t i = 0; i < (oneway ? 1 : PF_COUNT(ways)); i++)
        if (pf_edits_link_cost(&level->version->edits, ways[i]) != cost) changed[count++] = ways[i];
    if (count > 0) PF_TRY(prepare_links(level, changed, count, cost));
    for (size_t i = 0; i < count; i++) update_link(level, changed[i], cost);
    return PF_OK;
}
