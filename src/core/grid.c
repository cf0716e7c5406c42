/* The public life of a grid: making, cloning and editing it. An edit changes the data, copying it
 * first if it is shared, and then gives the caches one notice of what changed. */
#include "core/grid/fences.h"
#include "core/search/caches.h"
#include "core/search/query.h"

static bool is_valid_size(int32_t width, int32_t height) {
    return width > 0 && height > 0 && width <= PF_MAX_SIDE && height <= PF_MAX_SIDE &&
           width * height <= PF_MAX_CELLS;
}

static bool is_valid_movement(pf_movement movement) {
    const bool staggered = movement.stagger != PF_UNSTAGGERED;
    return (movement.moves == 4 || movement.moves == 8 || (movement.moves == 6 && staggered)) &&
           movement.corners <= PF_CORNERS_BOTH && movement.stagger <= PF_EVEN_Q &&
           movement.wrap <= PF_WRAP_XY && movement.size >= 1 &&
           movement.size <= (staggered ? 1 : PF_MAX_BODY);
}

static bool is_between(int value, int least, int most) {
    return value >= least && value <= most;
}

static bool is_valid_side_view(pf_movement movement) {
    return movement.view == PF_SIDE_VIEW && movement.stagger == PF_UNSTAGGERED &&
           !(movement.wrap & PF_WRAP_Y) && is_between(movement.height, 1, PF_MAX_BODY) &&
           is_between(movement.jump, 0, PF_MAX_JUMP) && is_between(movement.leap, 0, PF_MAX_JUMP) &&
           movement.max_fall >= 0;
}

/* Fills in the defaults, and clears what does not apply. */
static pf_status settle_movement(const pf_movement *given, pf_movement *movement) {
    *movement = given ? *given : (pf_movement){0};
    if (movement->moves == 0) movement->moves = 4;
    if (movement->size == 0) movement->size = 1;
    if (!is_valid_movement(*movement)) return PF_BAD_ARGUMENT;
    if (movement->view == PF_TOP_VIEW) {
        movement->height = movement->jump = movement->leap = movement->max_fall = 0;
        movement->has_max_fall = false;
        return PF_OK;
    }
    movement->moves = 4;
    if (movement->height == 0) movement->height = 1;
    movement->max_fall = movement->has_max_fall ? PF_MIN(movement->max_fall, PF_MAX_SIDE) : 0;
    return is_valid_side_view(*movement) ? PF_OK : PF_BAD_ARGUMENT;
}

/* Releases the data, and what is derived from it. */
static void release_data(const pf_grid *grid) {
    if (--grid->data->references > 0) return;
    pf_caches_destroy(grid->caches, grid->data);
    pf_blocks_destroy(grid->blocks);
    pf_data_destroy(grid->data);
}

/* Takes over the data, even on failure. `kin` is a grid of the same shape, or NULL. */
static pf_status make_grid(pf_grid_data *data, const pf_grid *kin, pf_grid **grid) {
    const pf_grid made = {data, pf_blocks_create(data, kin ? kin->blocks : NULL),
                          pf_caches_create(data),
                          kin ? pf_query_retain(kin->query) : pf_query_create(&data->allocator), 0};
    const pf_status status =
        made.blocks && made.caches && made.query ? pf_grid_clone(&made, grid) : PF_NO_MEMORY;
    pf_query_release(made.query);
    release_data(&made);
    return status;
}

pf_status pf_grid_create(const pf_allocator *allocator, int32_t width, int32_t height,
                         const pf_terrain *terrain, const pf_movement *movement, pf_grid **grid) {
    *grid = NULL;
    pf_movement chosen;
    PF_TRY(settle_movement(movement, &chosen));
    if (!is_valid_size(width, height) || !pf_can_wrap(chosen, width, height))
        return PF_BAD_ARGUMENT;

    const pf_topology topology = pf_topology_of(width, height, chosen);
    pf_grid_data *data = NULL;
    PF_TRY(pf_data_create(allocator, &topology, chosen, terrain, NULL, NULL, &data));
    return make_grid(data, NULL, grid);
}

pf_status pf_grid_remake(const pf_grid *grid, const pf_terrain *terrain, bool keep_links,
                         pf_grid **copy) {
    const pf_grid_data *old = grid->data;
    pf_grid_data *data = NULL;
    *copy = NULL;
    PF_TRY(pf_data_create(&old->allocator, &old->topology, old->movement, terrain, old->fences,
                          keep_links ? &old->links : NULL, &data));
    return make_grid(data, grid, copy);
}

pf_status pf_grid_with_body(const pf_grid *grid, const pf_movement *movement, pf_grid **copy) {
    const pf_grid_data *old = grid->data;
    const pf_topology *topology = &old->topology;
    pf_movement chosen;
    *copy = NULL;
    PF_TRY(settle_movement(movement, &chosen));
    if (chosen.moves != topology->moves || chosen.stagger != topology->stagger ||
        chosen.wrap != topology->wrap)
        return PF_BAD_ARGUMENT;
    pf_terrain *terrain = pf_allocate(
        &old->allocator, (size_t)topology->width * (size_t)topology->height, sizeof *terrain);
    if (!terrain) return PF_NO_MEMORY;
    for (pf_cell cell = {0, 0}; cell.y < topology->height; cell.y++)
        for (cell.x = 0; cell.x < topology->width; cell.x++)
            terrain[cell.y * topology->width + cell.x] = pf_grid_get(grid, cell);
    pf_grid_data *data = NULL;
    const pf_status status =
        pf_data_create(&old->allocator, topology, chosen, terrain, old->fences, &old->links, &data);
    pf_free(&old->allocator, terrain);
    return status == PF_OK ? make_grid(data, NULL, copy) : status;
}

pf_status pf_grid_clone(const pf_grid *grid, pf_grid **clone) {
    *clone = pf_duplicate(&grid->data->allocator, grid, 1, sizeof *grid);
    if (!*clone) return PF_NO_MEMORY;
    grid->data->references++;
    pf_query_retain(grid->query);
    return PF_OK;
}

void pf_grid_destroy(pf_grid *grid) {
    if (!grid) return;
    const pf_grid parts = *grid;
    pf_free(&parts.data->allocator, grid);
    pf_query_release(parts.query);
    release_data(&parts);
}

int32_t pf_grid_width(const pf_grid *grid) {
    return grid->data->topology.width;
}

int32_t pf_grid_height(const pf_grid *grid) {
    return grid->data->topology.height;
}

pf_movement pf_grid_movement(const pf_grid *grid) {
    return grid->data->movement;
}

size_t pf_grid_bytes(const pf_grid *grid) {
    return sizeof *grid + pf_data_bytes(grid->data) + pf_blocks_bytes(grid->blocks) +
           pf_caches_bytes(grid->caches) + pf_query_bytes(grid->query);
}

uint64_t pf_grid_revision(const pf_grid *grid) {
    return grid->revision;
}

pf_terrain pf_grid_get(const pf_grid *grid, pf_cell cell) {
    const pf_grid_data *data = grid->data;
    if (!pf_contains(&data->topology, cell)) return (pf_terrain){0, PF_OPAQUE};
    return pf_terrain_at(data, pf_index_of(&data->topology, cell));
}

int32_t pf_grid_link_cost(const pf_grid *grid, pf_cell from, pf_cell to) {
    const pf_topology *topology = &grid->data->topology;
    if (!pf_contains(topology, from) || !pf_contains(topology, to)) return 0;
    return pf_links_cost(&grid->data->links, pf_index_of(topology, from),
                         pf_index_of(topology, to));
}

bool pf_grid_two_way(const pf_grid *grid) {
    return grid->data->stats.oneways == 0 && grid->data->links.unpaired == 0;
}

/* ---- Edits ---- */

static pf_status unshare(pf_grid *grid) {
    if (grid->data->references == 1) return PF_OK;
    pf_grid own = {.query = grid->query, .revision = grid->revision};
    PF_TRY(pf_data_copy(grid->data, &own.data));
    own.blocks = pf_blocks_copy(grid->blocks, own.data);
    if (own.blocks) own.caches = pf_caches_copy(grid->caches, own.blocks);
    release_data(own.caches ? grid : &own);
    if (!own.caches) return PF_NO_MEMORY;
    *grid = own;
    return PF_OK;
}

static pf_status finish_edit(pf_grid *grid, const pf_grid_edit *edit) {
    pf_caches_notice_edit(grid->caches, grid->blocks, edit);
    grid->revision++;
    return PF_OK;
}

pf_status pf_grid_reserve(pf_grid *grid, size_t new_links) {
    PF_TRY(unshare(grid));
    return pf_links_reserve(&grid->data->allocator, &grid->data->links, new_links);
}

pf_status pf_grid_set(pf_grid *grid, pf_cell cell, pf_terrain terrain) {
    if (!pf_contains(&grid->data->topology, cell)) return PF_OUT_OF_BOUNDS;
    if ((terrain.traits & PF_FEATURE) > PF_HAZARD) return PF_BAD_ARGUMENT;
    terrain = pf_kept_terrain(grid->data, terrain);
    if (pf_same_terrain(pf_grid_get(grid, cell), terrain)) return PF_OK;
    pf_grid_edit edit;
    PF_TRY(unshare(grid));
    pf_data_set_terrain(grid->data, cell, terrain, &edit);
    return finish_edit(grid, &edit);
}

pf_status pf_grid_link(pf_grid *grid, pf_cell from, pf_cell to, int32_t cost) {
    const pf_topology *topology = &grid->data->topology;
    if (!pf_contains(topology, from) || !pf_contains(topology, to)) return PF_OUT_OF_BOUNDS;
    if (cost < 0 || cost > PF_MAX_PRICE) return PF_BAD_ARGUMENT;
    if (pf_cells_equal(from, to) || cost == pf_grid_link_cost(grid, from, to)) return PF_OK;
    pf_grid_edit edit;
    PF_TRY(unshare(grid));
    PF_TRY(pf_data_set_link(grid->data, from, to, cost, &edit));
    return finish_edit(grid, &edit);
}

pf_status pf_grid_reserve_fences(pf_grid *grid) {
    PF_TRY(unshare(grid));
    return pf_fences_reserve(grid->data);
}

static pf_status set_fence(pf_grid *grid, pf_cell one, pf_cell other, pf_fence_kind kind, bool on) {
    const pf_topology *topology = &grid->data->topology;
    if (!pf_contains(topology, one) || !pf_contains(topology, other)) return PF_OUT_OF_BOUNDS;
    const int32_t index = pf_index_of(topology, one);
    const pf_fence_place place = {
        kind, index, pf_directions_between(grid->data, index, pf_index_of(topology, other))};
    if (!place.directions || pf_has_fence(grid->data, place) == on) return PF_OK;
    pf_grid_edit edit;
    PF_TRY(pf_grid_reserve_fences(grid));
    pf_data_toggle_fence(grid->data, place, &edit);
    return finish_edit(grid, &edit);
}

pf_status pf_grid_fence(pf_grid *grid, pf_cell one, pf_cell other) {
    return set_fence(grid, one, other, PF_FENCE, true);
}

pf_status pf_grid_unfence(pf_grid *grid, pf_cell one, pf_cell other) {
    return set_fence(grid, one, other, PF_FENCE, false);
}

pf_status pf_grid_forbid_step(pf_grid *grid, pf_cell one, pf_cell other, bool forbidden) {
    return set_fence(grid, one, other, PF_FORBIDDEN_STEP, forbidden);
}
