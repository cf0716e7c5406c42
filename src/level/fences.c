/* A level's fences: those of its tiles and polylines, and those that a script adds or removes.
 * Between two cells, the last to be laid or removed wins. */
#include "core/grid/steps.h"
#include "level/state.h"

/* What a script last did between two cells. Any but the first also cuts a polyline there. */
typedef enum {
    UNTOUCHED,
    FENCED,
    UNFENCED,
    LEFT_TO_TILES, /* a tile with a fence was set after it was unfenced */
} fence_edit;

static pf_pair in_order(pf_cell one, pf_cell other) {
    return pf_reading_order(one, other) < 0 ? (pf_pair){one, other} : (pf_pair){other, one};
}

static bool is_among(pf_cell cell, const pf_cell *cells, int count) {
    for (int i = 0; i < count; i++)
        if (pf_cells_equal(cells[i], cell)) return true;
    return false;
}

static unsigned fences_at(pf_level_view view, pf_cell cell) {
    return pf_content_fences(view.compiled, pf_edits_content(view.edits, cell), cell);
}

static bool closes_side(const pf_grid *grid, pf_cell cell, unsigned fences, pf_cell neighbour) {
    pf_cell beyond[PF_MOST_SIDES];
    return is_among(neighbour, beyond, pf_neighbours_towards(grid, cell, fences, beyond));
}

/* Makes the grid agree with the level on the step between two cells. */
static pf_status update_step(pf_level_view view, pf_grid *grid, pf_cell one, pf_cell other) {
    const fence_edit edit = (fence_edit)pf_pair_value(&view.edits->fences, in_order(one, other));
    if (edit != UNTOUCHED) PF_TRY(pf_grid_forbid_step(grid, one, other, false));
    const bool stands = edit == FENCED || (edit != UNFENCED &&
                                           (closes_side(grid, one, fences_at(view, one), other) ||
                                            closes_side(grid, other, fences_at(view, other), one)));
    return stands ? pf_grid_fence(grid, one, other) : pf_grid_unfence(grid, one, other);
}

/* ---- A new grid ---- */

static pf_status add_polylines(const pf_compiled_rules *compiled, pf_grid *grid) {
    for (size_t i = 0; i < compiled->object_count; i++) {
        const pf_object *object = compiled->objects[i].object;
        for (size_t n = 0; compiled->objects[i].fences && n < object->fence_count; n++)
            PF_TRY(pf_grid_forbid_step(grid, object->fences[n].from, object->fences[n].to, true));
    }
    return PF_OK;
}

static pf_status add_tile_fences(pf_level_view view, pf_grid *grid) {
    const pf_map *map = view.edits->map;
    for (pf_cell cell = {0, 0}; cell.y < map->height; cell.y++) {
        for (cell.x = 0; cell.x < map->width; cell.x++) {
            const unsigned fences = fences_at(view, cell);
            pf_cell beyond[PF_MOST_SIDES];
            for (int i = fences ? pf_neighbours_towards(grid, cell, fences, beyond) : 0; i-- > 0;)
                PF_TRY(pf_grid_fence(grid, cell, beyond[i]));
        }
    }
    return PF_OK;
}

pf_status pf_add_fences(pf_level_view view, pf_grid *grid) {
    PF_TRY(add_polylines(view.compiled, grid));
    if (view.compiled->has_role[PF_ROLE_FENCE]) PF_TRY(add_tile_fences(view, grid));
    for (uint32_t i = 0; i < view.edits->fences.pairs.count; i++) {
        const pf_pair pair = pf_pair_at(&view.edits->fences, i);
        PF_TRY(update_step(view, grid, pair.from, pair.to));
    }
    return PF_OK;
}

/* ---- Setting a tile ---- */

static bool changes_fences(const pf_level *level, pf_cell cell, pf_content before,
                           pf_content after) {
    for (const pf_agent *agent = level->agents; agent < level->agents + level->agent_count; agent++)
        if (pf_content_fences(agent->compiled, before, cell) !=
            pf_content_fences(agent->compiled, after, cell))
            return true;
    return false;
}

pf_status pf_prepare_tile_fences(pf_level *level, pf_cell cell, pf_content before,
                                 pf_content after) {
    if (!changes_fences(level, cell, before, after)) return PF_OK;
    for (size_t i = 0; i < level->agent_count; i++)
        if (level->agents[i].compiled->has_role[PF_ROLE_FENCE])
            PF_TRY(pf_grid_reserve_fences(level->agents[i].grid));
    return PF_OK;
}

/* Only the default agent's rules say whether the tile brings a fence, since the level's edits must
 * not depend on which other agents have been asked for. */
static void restore_unfenced(pf_level *level, pf_cell cell, pf_content before, pf_content after) {
    const pf_agent *agent = level->agents;
    pf_pair_table *edits = &level->version->edits.fences;
    const unsigned laid = pf_content_fences(agent->compiled, after, cell) &
                          ~pf_content_fences(agent->compiled, before, cell);
    pf_cell beyond[PF_MOST_SIDES];
    for (int i = pf_neighbours_towards(agent->grid, cell, laid, beyond); i-- > 0;)
        if (pf_pair_value(edits, in_order(cell, beyond[i])) == UNFENCED)
            pf_set_pair(edits, in_order(cell, beyond[i]), LEFT_TO_TILES);
}

void pf_update_tile_fences(pf_level *level, pf_cell cell, pf_content before, pf_content after) {
    if (!changes_fences(level, cell, before, after)) return;
    restore_unfenced(level, cell, before, after);
    for (const pf_agent *agent = level->agents; agent < level->agents + level->agent_count;
         agent++) {
        pf_cell neighbours[8];
        for (int i = pf_neighbours(agent->grid, cell, neighbours); i-- > 0;)
            update_step(pf_agent_view(level, agent), agent->grid, cell, neighbours[i]);
    }
}

/* ---- A script's own ---- */

static pf_status edit_fence(pf_level *level, pf_cell one, pf_cell other, fence_edit edit) {
    const pf_map *map = level->shared->map;
    if (!pf_map_holds(map, one) || !pf_map_holds(map, other)) return PF_OUT_OF_BOUNDS;
    pf_cell neighbours[8];
    if (!is_among(other, neighbours, pf_neighbours(level->agents->grid, one, neighbours)))
        return PF_BAD_ARGUMENT;
    const pf_pair pair = in_order(one, other);
    if (pf_pair_value(&level->version->edits.fences, pair) == (int32_t)edit) return PF_OK;
    PF_TRY(pf_level_own_version(level));
    for (size_t i = 0; i < level->agent_count; i++)
        PF_TRY(pf_grid_reserve_fences(level->agents[i].grid));
    PF_TRY(pf_reserve_pairs(&level->version->edits.fences, &pair, 1));
    pf_set_pair(&level->version->edits.fences, pair, (int32_t)edit);
    for (size_t i = 0; i < level->agent_count; i++)
        update_step(pf_agent_view(level, &level->agents[i]), level->agents[i].grid, one, other);
    return PF_OK;
}

pf_status pf_level_fence(pf_level *level, pf_cell one, pf_cell other) {
    return edit_fence(level, one, other, FENCED);
}

pf_status pf_level_unfence(pf_level *level, pf_cell one, pf_cell other) {
    return edit_fence(level, one, other, UNFENCED);
}
