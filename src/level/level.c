#include "level/level.h"

#include "level/agents.h"
#include "level/borders.h"

/* ---- Shared parts ---- */

static void release_version(pf_version *version) {
    if (!version || --version->references > 0) return;
    const pf_allocator *allocator = &version->edits.map->arena.allocator;
    pf_clear_shelf(version);
    pf_edits_free(&version->edits);
    pf_free(allocator, version);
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
    if (version->references == 1) {
        pf_clear_shelf(version);
        return PF_OK;
    }
    PF_TRY(copy_version(&version->edits, &level->version));
    release_version(version);
    return PF_OK;
}

static void release_family(const pf_allocator *allocator, pf_family *family) {
    if (!family || --family->references > 0) return;
    pf_stacks_free(&family->palette.added);
    pf_config_release(family->config);
    pf_map_release(family->map);
    pf_free(allocator, family->floor_beyond);
    pf_free(allocator, family);
}

/* ---- Making a level ---- */

static pf_status survey_borders(pf_family *family, pf_map *const *project, size_t project_count,
                                pf_error *error) {
    const pf_config *config = family->config;
    const size_t count = family->border_cell_count = pf_border_cell_count(family->map);
    if (count == 0) return PF_OK;
    family->floor_beyond =
        pf_allocate_zeroed(&family->map->arena.allocator, config->profile_count, count);
    if (!family->floor_beyond) return PF_NO_MEMORY;
    for (size_t i = 0; i < config->profile_count; i++)
        PF_TRY(pf_look_over_borders(family->map, &config->profiles[i], project, project_count,
                                    family->floor_beyond + i * count, error));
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
        if (rules.items[i]->role == PF_ROLE_SOLID) return rules.items[i]->source == PF_FROM_HABITS;
    return false;
}

/* An editor's level with no walls or no floor is nearly always one that the rules misread. */
static pf_status require_fit(const pf_family *family, const pf_agent *agent, pf_error *error) {
    const pf_map *map = family->map;
    if (!map->from_editor) return PF_OK;
    const char *fault = NULL;
    if (guesses_walls(agent->book->matcher.rules) && !agent->book->found_solid)
        fault = "cannot tell what is solid in";
    else if (!has_floor(agent->grid))
        fault = "the rules leave no floor in";
    if (!fault) return PF_OK;
    return pf_fail(error, (pf_place){.file = map->file},
                   "%s level \"%s\": run `pathfind info` on the file to list its layers and tiles, "
                   "then set solid or walkable under [tiles] in config.ini%s",
                   fault, map->name,
                   family->config->ids_for_text ? ", and remove its line `ids = text`" : "");
}

static pf_status build_level(pf_level *level, pf_map *const *project, size_t project_count,
                             pf_error *error) {
    pf_family *family = level->family;
    const pf_edits unedited = pf_edits_none(family->map);
    if (!family->config)
        PF_TRY(pf_config_create(pf_level_allocator(level), NULL, 0, &family->config, error));
    PF_TRY(copy_version(&unedited, &level->version));
    PF_TRY(survey_borders(family, project, project_count, error));
    pf_agent *agent = NULL;
    PF_TRY(
        pf_find_agent(level, (pf_agent_spec){.profile = family->config->profiles}, &agent, error));
    return require_fit(family, agent, error);
}

/* A level with a family and nothing else; NULL if memory runs out. */
static pf_level *start_family(pf_map *map, pf_config *config) {
    const pf_allocator *allocator = &map->arena.allocator;
    pf_level *level = pf_allocate(allocator, 1, sizeof *level);
    pf_family *family = level ? pf_allocate(allocator, 1, sizeof *family) : NULL;
    if (!family) {
        pf_free(allocator, level);
        return NULL;
    }
    *family = (pf_family){.references = 1,
                          .map = pf_map_retain(map),
                          .config = pf_config_retain(config),
                          .palette = {.map = map, .added.allocator = *allocator}};
    *level = (pf_level){.family = family};
    return level;
}

/* Hands the level over, or destroys it if its making failed. */
static pf_status deliver(pf_level *made, pf_status status, pf_level **level) {
    if (status != PF_OK) pf_level_destroy(made);
    *level = status == PF_OK ? made : NULL;
    return status;
}

pf_status pf_level_from_map(pf_map *map, pf_config *config, pf_map *const *project,
                            size_t project_count, pf_level **level, pf_error *error) {
    pf_level *made = start_family(map, config);
    const pf_status status = made ? build_level(made, project, project_count, error) : PF_NO_MEMORY;
    return pf_explain_memory(deliver(made, status, level), map->file, error);
}

static pf_status share_agents(const pf_level *level, pf_level *clone) {
    PF_TRY(pf_shelve_agents(level));
    clone->agents = pf_allocate(pf_level_allocator(level), 1, sizeof *clone->agents);
    if (!clone->agents) return PF_NO_MEMORY;
    PF_TRY(pf_agent_clone(level->agents, clone->agents));
    clone->agent_count = 1;
    return PF_OK;
}

pf_status pf_level_clone(const pf_level *level, pf_level **clone) {
    pf_level *made = pf_allocate(pf_level_allocator(level), 1, sizeof *made);
    if (!made) return deliver(NULL, PF_NO_MEMORY, clone);
    *made = (pf_level){.family = level->family, .version = level->version};
    made->family->references++;
    made->version->references++;
    return deliver(made, share_agents(level, made), clone);
}

void pf_level_destroy(pf_level *level) {
    if (!level) return;
    const pf_allocator allocator = *pf_level_allocator(level);
    for (size_t i = 0; i < level->agent_count; i++) pf_agent_free(&level->agents[i]);
    pf_free(&allocator, level->agents);
    release_version(level->version);
    release_family(&allocator, level->family);
    pf_free(&allocator, level);
}

/* ---- Facts ---- */

const pf_map *pf_level_map(const pf_level *level) {
    return level->family->map;
}

const pf_allocator *pf_level_allocator(const pf_level *level) {
    return &level->family->map->arena.allocator;
}

int32_t pf_level_width(const pf_level *level) {
    return level->family->map->width;
}

int32_t pf_level_height(const pf_level *level) {
    return level->family->map->height;
}

const char *pf_level_name(const pf_level *level) {
    return level->family->map->name;
}

pf_config *pf_level_config(const pf_level *level) {
    return level->family->config;
}

pf_cell pf_level_origin(const pf_level *level) {
    const pf_cell corner = level->family->map->geometry.corner;
    const int32_t origin = level->family->config->origin;
    return (pf_cell){corner.x + origin, corner.y + origin};
}

size_t pf_level_bytes(const pf_level *level) {
    const pf_family *family = level->family;
    return sizeof *level + sizeof *family + sizeof *level->version + pf_map_bytes(family->map) +
           pf_stacks_bytes(&family->palette.added) + pf_block_size(family->floor_beyond) +
           pf_edits_bytes(&level->version->edits) + pf_agents_bytes(level);
}

pf_cell pf_level_to_cell(const pf_level *level, pf_point pixel) {
    return pf_geometry_cell(&level->family->map->geometry, pixel);
}

pf_point pf_level_to_pixel(const pf_level *level, pf_cell cell) {
    return pf_geometry_centre(&level->family->map->geometry, cell);
}
