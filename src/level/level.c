/* Making, cloning and destroying a level. state.h shows what clones share. */
#include "level/level.h"

#include "level/state.h"

/* ---- Shared parts ---- */

static void release_version(const pf_level *level, pf_version *version) {
    if (version && version->source == level) version->source = NULL;
    if (!version || --version->references > 0) return;
    pf_edits_free(&version->edits);
    pf_free(pf_level_allocator(level), version);
}

static pf_status copy_version(const pf_edits *edits, pf_version **copy) {
    const pf_allocator *allocator = &edits->map->arena.allocator;
    pf_version *version = pf_allocate_zeroed(allocator, 1, sizeof *version);
    if (!version) return PF_NO_MEMORY;
    version->references = 1;
    const pf_status status = pf_edits_copy(edits, &version->edits);
    if (status == PF_OK)
        *copy = version;
    else
        pf_free(allocator, version);
    return status;
}

pf_status pf_level_own_version(pf_level *level) {
    pf_version *version = level->version;
    if (version->references == 1) return PF_OK;
    PF_TRY(copy_version(&version->edits, &level->version));
    release_version(level, version);
    return PF_OK;
}

static void release_shared_state(const pf_allocator *allocator, pf_shared_state *shared) {
    if (!shared || --shared->references > 0) return;
    pf_stacks_free(&shared->palette.added);
    pf_tile_shapes_free(&shared->palette.shapes);
    pf_arena_free(&shared->palette.arena);
    pf_config_release(shared->config);
    pf_map_release(shared->map);
    pf_free(allocator, shared->crossings);
    pf_free(allocator, shared);
}

/* ---- Making a level ---- */

static pf_status find_border_crossings(pf_shared_state *shared, pf_map *const *project,
                                       size_t project_count, pf_error *error) {
    const pf_config *config = shared->config;
    const size_t count = shared->border_cell_count = pf_border_cell_count(shared->map);
    if (count == 0) return PF_OK;
    shared->crossings =
        pf_allocate_zeroed(&shared->map->arena.allocator, config->profile_count, count);
    if (!shared->crossings) return PF_NO_MEMORY;
    for (size_t i = 0; i < config->profile_count; i++)
        PF_TRY(pf_find_border_crossings(shared->map, &config->profiles[i], project, project_count,
                                        shared->crossings + i * count, error));
    return PF_OK;
}

static bool has_floor(const pf_grid *grid) {
    const int32_t width = pf_grid_width(grid), height = pf_grid_height(grid);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            if (pf_grid_get(grid, (pf_cell){x, y}).cost > 0) return true;
    return false;
}

static bool guesses_walls(pf_rules rules) {
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i]->role == PF_ROLE_SOLID)
            return rules.items[i]->source == PF_FROM_AUTODETECTION;
    return false;
}

/* An editor's level with no walls or no floor is nearly always one that the rules misread. */
static pf_status check_rules_fit(const pf_shared_state *shared, const pf_agent *agent,
                                 pf_error *error) {
    const pf_map *map = shared->map;
    if (!map->from_editor) return PF_OK;
    const char *fault = NULL;
    if (guesses_walls(agent->compiled->matcher.rules) && !agent->compiled->found_solid)
        fault = "cannot tell what is solid in";
    else if (!has_floor(agent->grid))
        fault = "the rules leave no floor in";
    if (!fault) return PF_OK;
    return pf_fail(error, (pf_place){.file = map->file},
                   "%s level \"%s\": run `pathfind info` on the file to list its layers and tiles, "
                   "then set solid or walkable under [tiles] in config.ini%s",
                   fault, map->name,
                   shared->config->ids_for_text ? ", and remove its line `ids = text`" : "");
}

static pf_status build_level(pf_level *level, pf_map *const *project, size_t project_count,
                             pf_error *error) {
    pf_shared_state *shared = level->shared;
    const pf_edits unedited = pf_edits_none(shared->map);
    if (!shared->config)
        PF_TRY(pf_config_create(pf_level_allocator(level), NULL, 0, &shared->config, error));
    PF_TRY(copy_version(&unedited, &level->version));
    PF_TRY(find_border_crossings(shared, project, project_count, error));
    pf_agent *agent = NULL;
    PF_TRY(
        pf_find_agent(level, (pf_agent_spec){.profile = shared->config->profiles}, &agent, error));
    return check_rules_fit(shared, agent, error);
}

/* A level with its shared state and nothing else; NULL if memory runs out. */
static pf_level *allocate_level(pf_map *map, pf_config *config) {
    const pf_allocator *allocator = &map->arena.allocator;
    pf_level *level = pf_allocate(allocator, 1, sizeof *level);
    pf_shared_state *shared = level ? pf_allocate(allocator, 1, sizeof *shared) : NULL;
    if (!shared) {
        pf_free(allocator, level);
        return NULL;
    }
    *shared = (pf_shared_state){.references = 1,
                                .map = pf_map_retain(map),
                                .config = pf_config_retain(config),
                                .palette = {.map = map,
                                            .added.allocator = *allocator,
                                            .shapes.keys.allocator = *allocator,
                                            .arena.allocator = *allocator}};
    *level = (pf_level){.shared = shared};
    return level;
}

/* Gives the level to the caller, or destroys it after a failure. */
static pf_status finish_level(pf_level *made, pf_status status, pf_level **level) {
    if (status != PF_OK) pf_level_destroy(made);
    *level = status == PF_OK ? made : NULL;
    return status;
}

pf_status pf_level_from_map(pf_map *map, pf_config *config, pf_map *const *project,
                            size_t project_count, pf_level **level, pf_error *error) {
    pf_level *made = allocate_level(map, config);
    const pf_status status = made ? build_level(made, project, project_count, error) : PF_NO_MEMORY;
    return pf_explain_memory(finish_level(made, status, level), map->file, error);
}

static pf_status share_default_agent(const pf_level *level, pf_level *clone) {
    /* Filling the cache of agents does not change the level. */
    if (!level->version->source) level->version->source = (pf_level *)level;
    clone->agents = pf_allocate(pf_level_allocator(level), 1, sizeof *clone->agents);
    if (!clone->agents) return PF_NO_MEMORY;
    PF_TRY(pf_agent_clone(level->agents, clone->agents));
    clone->agent_count = 1;
    return PF_OK;
}

pf_status pf_level_clone(const pf_level *level, pf_level **clone) {
    pf_level *made = pf_allocate(pf_level_allocator(level), 1, sizeof *made);
    if (!made) return finish_level(NULL, PF_NO_MEMORY, clone);
    *made = (pf_level){.shared = level->shared, .version = level->version};
    made->shared->references++;
    made->version->references++;
    return finish_level(made, share_default_agent(level, made), clone);
}

void pf_level_destroy(pf_level *level) {
    if (!level) return;
    const pf_allocator allocator = *pf_level_allocator(level);
    for (size_t i = 0; i < level->agent_count; i++) pf_agent_free(&level->agents[i]);
    pf_free(&allocator, level->agents);
    release_version(level, level->version);
    release_shared_state(&allocator, level->shared);
    pf_free(&allocator, level);
}

/* ---- Accessors ---- */

const pf_map *pf_level_map(const pf_level *level) {
    return level->shared->map;
}

const pf_allocator *pf_level_allocator(const pf_level *level) {
    return &level->shared->map->arena.allocator;
}

int32_t pf_level_width(const pf_level *level) {
    return level->shared->map->width;
}

int32_t pf_level_height(const pf_level *level) {
    return level->shared->map->height;
}

const char *pf_level_name(const pf_level *level) {
    return level->shared->map->name;
}

pf_config *pf_level_config(const pf_level *level) {
    return level->shared->config;
}

pf_cell pf_level_origin(const pf_level *level) {
    const pf_cell corner = level->shared->map->geometry.corner;
    const int32_t origin = level->shared->config->origin;
    return (pf_cell){corner.x + origin, corner.y + origin};
}

size_t pf_level_bytes(const pf_level *level) {
    const pf_shared_state *shared = level->shared;
    return sizeof *level + sizeof *shared + sizeof *level->version + pf_map_bytes(shared->map) +
           pf_stacks_bytes(&shared->palette.added) + shared->palette.arena.bytes +
           pf_allocation_size(shared->crossings) + pf_edits_bytes(&level->version->edits) +
           pf_agents_bytes(level);
}

pf_cell pf_level_to_cell(const pf_level *level, pf_point pixel) {
    return pf_geometry_cell(&level->shared->map->geometry, pixel);
}

pf_point pf_level_to_pixel(const pf_level *level, pf_cell cell) {
    return pf_geometry_centre(&level->shared->map->geometry, cell);
}

/* ---- Levels from tiles in memory ---- */

static pf_status stack_of(pf_map *map, pf_tile tile, uint32_t *stack, pf_error *error) {
    const pf_stack top = {.tile = tile};
    *stack = pf_stacks_find(&map->stacks, top);
    if (*stack != PF_EMPTY_STACK || tile == PF_NO_TILE) return PF_OK;
    if (pf_tile_is_valid(tile)) return pf_map_add_stack(map, top, stack, error);
    pf_fail(error, (pf_place){0}, "a tile is neither a character nor an ID that fits 32 bits");
    return PF_BAD_ARGUMENT;
}

static pf_status fill_map(pf_map *map, int32_t width, int32_t height, const pf_tile *tiles,
                          pf_error *error) {
    PF_TRY(pf_map_set_size(map, width, height, (pf_place){0}, error));
    PF_TRY(pf_map_add_layer(map, (pf_layer){.name = "tiles"}, error));
    uint32_t known[256] = {0}; /* the stacks of small IDs, which most tiles have */
    uint32_t *cell = map->cells;
    for (const pf_tile *tile = tiles, *end = tiles + width * height; tile < end; tile++, cell++) {
        const bool is_small = (uint64_t)*tile < PF_COUNT(known);
        if (is_small && (*cell = known[*tile]) != PF_EMPTY_STACK) continue;
        PF_TRY(stack_of(map, *tile, cell, error));
        if (is_small) known[*tile] = *cell;
    }
    return PF_OK;
}

pf_status pf_level_create(const pf_allocator *allocator, int32_t width, int32_t height,
                          const pf_tile *tiles, pf_config *config, pf_level **level,
                          pf_error *error) {
    pf_map *map = NULL;
    *level = NULL;
    pf_status status = pf_map_create(allocator, "", PF_FORMAT_NUMBERS, &map);
    if (status == PF_OK) status = fill_map(map, width, height, tiles, error);
    if (status == PF_OK) status = pf_level_from_map(map, config, NULL, 0, level, error);
    pf_map_release(map);
    return pf_explain_memory(status, NULL, error);
}
