/* A level's agents. Each level's list of agents is also its cache: idle ones are evicted least
 * recently used first. An unedited clone looks in its source's list before it builds an agent, and
 * adds what it builds there, so repeated loads of one file build each agent once. */
#include <assert.h>
#include <string.h>

#include "level/state.h"

/* Of the agents that scripts made and no longer use, a level keeps MIN_IDLE whatever their size,
 * and up to MAX_IDLE while they fit the cache's budget. */
enum { MIN_IDLE = 4, MAX_IDLE = 32 };

/* ---- One agent ---- */

static const uint8_t *crossings_for(const pf_level *level, const pf_profile *profile) {
    const pf_shared_state *shared = level->shared;
    const size_t number = (size_t)(profile - shared->config->profiles);
    return shared->crossings ? shared->crossings + number * shared->border_cell_count : NULL;
}

pf_level_view pf_agent_view(const pf_level *level, const pf_agent *agent) {
    return (pf_level_view){agent->compiled, &level->version->edits,
                           crossings_for(level, agent->compiled->spec.profile),
                           agent->edits_without_markers};
}

pf_status pf_agent_markers(const pf_level *level, pf_agent *agent, const pf_marker_set **markers,
                           pf_error *error) {
    const bool edited = level->version->edits.rows;
    if (edited && !agent->edits_without_markers) {
        const size_t height = (size_t)pf_level_height(level);
        agent->edits_without_markers =
            pf_allocate_zeroed(pf_level_allocator(level), height, sizeof(bool));
        if (!agent->edits_without_markers) return PF_NO_MEMORY;
    }
    pf_marker_set **home = edited ? &agent->markers : &agent->compiled->markers;
    if (!*home) PF_TRY(pf_marker_set_create(pf_agent_view(level, agent), home, error));
    *markers = *home;
    return PF_OK;
}

/* Portals come last: no link is cheaper, so they replace a user's link on the same pair. */
static pf_status add_links(const pf_level *level, pf_agent *agent, pf_grid *grid, pf_error *error) {
    const pf_edits *edits = &level->version->edits;
    for (uint32_t i = 0; i < edits->links.pairs.count; i++) {
        const pf_pair pair = pf_pair_at(&edits->links, i);
        PF_TRY(pf_grid_link(grid, pair.from, pair.to, edits->links.values[i]));
    }
    if (!agent->compiled->has_role[PF_ROLE_PORTAL]) return PF_OK;
    const pf_marker_set *markers = NULL;
    PF_TRY(pf_agent_markers(level, agent, &markers, error));
    if (pf_grid_reserve(grid, markers->link_count) == PF_BAD_ARGUMENT)
        return pf_fail(error, (pf_place){.file = edits->map->file},
                       "portals and links are over the limit of %d together", PF_MAX_LIST);
    for (size_t i = 0; i < markers->link_count; i++)
        PF_TRY(pf_grid_link(grid, markers->links[i].from, markers->links[i].to, PF_PORTAL_COST));
    return PF_OK;
}

static pf_status build_grid(const pf_level *level, pf_agent *agent, pf_doors doors, pf_grid **grid,
                            pf_error *error) {
    pf_status status = pf_view_grid(pf_agent_view(level, agent), doors, grid, error);
    if (status == PF_OK) status = pf_add_fences(pf_agent_view(level, agent), *grid);
    if (status == PF_OK) status = add_links(level, agent, *grid, error);
    if (status == PF_OK) return PF_OK;
    pf_grid_destroy(*grid);
    *grid = NULL;
    return status;
}

pf_status pf_agent_clone(const pf_agent *agent, pf_agent *clone) {
    *clone = (pf_agent){0};
    PF_TRY(pf_grid_clone(agent->grid, &clone->grid));
    clone->compiled = agent->compiled;
    clone->compiled->references++;
    return PF_OK;
}

void pf_agent_free(pf_agent *agent) {
    pf_grid_destroy(agent->grid);
    pf_marker_set_destroy(agent->markers);
    if (agent->compiled) pf_free(&agent->compiled->arena.allocator, agent->edits_without_markers);
    pf_compiled_rules_release(agent->compiled);
}

static size_t agent_bytes(const pf_agent *agent) {
    return pf_grid_bytes(agent->grid) + pf_compiled_rules_bytes(agent->compiled) +
           pf_marker_set_bytes(agent->markers) + pf_allocation_size(agent->edits_without_markers);
}

/* ---- The cache ---- */

static pf_agent *agent_for(const pf_level *level, pf_agent_spec spec) {
    for (size_t i = 0; i < level->agent_count; i++)
        if (pf_is_compiled_for(level->agents[i].compiled, spec)) return &level->agents[i];
    return NULL;
}

/* The idle agent that was released longest ago, if the level holds too many. */
static pf_agent *surplus_agent(const pf_level *level) {
    pf_agent *oldest = NULL;
    size_t idle = 0, bytes = 0;
    for (pf_agent *agent = level->agents; agent < level->agents + level->agent_count; agent++) {
        if (agent->uses > 0 || agent->compiled->spec.setting_count == 0) continue;
        if (!oldest || agent->released_at < oldest->released_at) oldest = agent;
        bytes += agent_bytes(agent);
        idle++;
    }
    const bool too_large = idle > MIN_IDLE && bytes > level->shared->config->cache_budget;
    return idle > MAX_IDLE || too_large ? oldest : NULL;
}

static void mark_released(pf_level *level, pf_agent *agent) {
    agent->released_at = ++level->release_count;
    while ((agent = surplus_agent(level))) {
        pf_agent_free(agent);
        memmove(agent, agent + 1,
                (size_t)(level->agents + --level->agent_count - agent) * sizeof *agent);
    }
}

size_t pf_agents_bytes(const pf_level *level) {
    size_t bytes = pf_allocation_size(level->agents);
    for (size_t i = 0; i < level->agent_count; i++) bytes += agent_bytes(&level->agents[i]);
    return bytes;
}

static pf_status share_with(pf_level *source, const pf_agent *agent) {
    PF_TRY(PF_RESERVE(pf_level_allocator(source), source->agents, source->agent_count + 1));
    PF_TRY(pf_agent_clone(agent, &source->agents[source->agent_count]));
    mark_released(source, &source->agents[source->agent_count++]);
    return PF_OK;
}

/* The caller frees the agent after a failure. */
static pf_status make_agent(pf_level *level, pf_agent_spec spec, pf_agent *agent, pf_error *error) {
    if (!level->version->source) level->version->source = level;
    pf_level *source = level->version->source;
    assert(source->version == level->version);
    pf_agent *cached = agent_for(source, spec);
    if (cached) {
        cached->released_at = ++source->release_count;
        return pf_agent_clone(cached, agent);
    }
    PF_TRY(pf_compile_rules(&level->shared->palette, spec, &agent->compiled, error));
    PF_TRY(build_grid(level, agent, PF_DOORS_BY_KEYS, &agent->grid, error));
    return source != level ? share_with(source, agent) : PF_OK;
}

pf_status pf_find_agent(pf_level *level, pf_agent_spec spec, pf_agent **agent, pf_error *error) {
    *agent = agent_for(level, spec);
    if (*agent) return PF_OK;
    PF_TRY(PF_RESERVE(pf_level_allocator(level), level->agents, level->agent_count + 1));
    *agent = &level->agents[level->agent_count];
    **agent = (pf_agent){0};
    const pf_status status = make_agent(level, spec, *agent, error);
    if (status == PF_OK)
        level->agent_count++;
    else
        pf_agent_free(*agent);
    return status;
}

/* ---- By name ---- */

static pf_status find_named(pf_level *level, const char *name, pf_agent_spec spec, pf_agent **agent,
                            pf_error *error) {
    *agent = level->agents;
    if (!name && spec.setting_count == 0) return PF_OK;
    PF_TRY(pf_config_profile(level->shared->config, name, &spec.profile, error));
    return pf_explain_memory(pf_find_agent(level, spec, agent, error), NULL, error);
}

pf_grid *pf_level_grid(pf_level *level) {
    return level->agents[0].grid;
}

pf_status pf_level_agent(pf_level *level, const char *name, const pf_setting *settings,
                         size_t count, pf_grid **grid, pf_error *error) {
    pf_agent *agent = NULL;
    *grid = NULL;
    PF_TRY(find_named(level, name, (pf_agent_spec){NULL, settings, count}, &agent, error));
    agent->uses++;
    *grid = agent->grid;
    return PF_OK;
}

static pf_agent *agent_with(const pf_level *level, const pf_grid *grid) {
    for (size_t i = 0; i < level->agent_count; i++)
        if (level->agents[i].grid == grid) return &level->agents[i];
    return NULL;
}

void pf_level_retain_agent(pf_level *level, pf_grid *grid) {
    pf_agent *agent = agent_with(level, grid);
    if (agent) agent->uses++;
}

void pf_level_release_agent(pf_level *level, pf_grid *grid) {
    pf_agent *agent = agent_with(level, grid);
    if (agent && agent->uses > 0 && --agent->uses == 0) mark_released(level, agent);
}

pf_status pf_level_agent_markers(pf_level *level, const char *agent, pf_marker_kind kind,
                                 pf_markers *markers) {
    *markers = (pf_markers){0};
    if ((unsigned)kind >= PF_MARKER_KINDS) return PF_BAD_ARGUMENT;
    pf_agent *found = NULL;
    const pf_marker_set *set = NULL;
    PF_TRY(find_named(level, agent, (pf_agent_spec){0}, &found, NULL));
    PF_TRY(pf_agent_markers(level, found, &set, NULL));
    *markers = (pf_markers){set->lists[kind].items, set->lists[kind].count};
    return PF_OK;
}

pf_status pf_level_markers(pf_level *level, pf_marker_kind kind, pf_markers *markers) {
    return pf_level_agent_markers(level, NULL, kind, markers);
}

pf_status pf_level_copy_grid(pf_level *level, const char *agent, pf_doors doors, pf_grid **grid,
                             pf_error *error) {
    pf_agent *found = NULL;
    const pf_marker_set *set = NULL;
    *grid = NULL;
    PF_TRY(find_named(level, agent, (pf_agent_spec){0}, &found, error));
    pf_status status = pf_agent_markers(level, found, &set, error);
    if (status == PF_OK) {
        const bool moves_doors =
            set->lists[PF_DOOR].count > 0 &&
            (doors == PF_DOORS_OPEN ||
             (doors == PF_DOORS_SHUT && found->compiled->profile->keys.count > 0));
        const bool same =
            !moves_doors && !(doors >= PF_DOORS_OPEN && found->compiled->has_role[PF_ROLE_OPENS]);
        status =
            same ? pf_grid_clone(found->grid, grid) : build_grid(level, found, doors, grid, error);
    }
    return pf_explain_memory(status, NULL, error);
}

pf_status pf_level_may_open(pf_level *level, const char *agent, bool *may_open) {
    pf_agent *found = NULL;
    PF_TRY(find_named(level, agent, (pf_agent_spec){0}, &found, NULL));
    *may_open = found->compiled->has_role[PF_ROLE_OPENS];
    return PF_OK;
}

pf_status pf_level_opener(pf_level *level, const char *agent, pf_cell cell,
                          const pf_object **object) {
    pf_agent *found = NULL;
    PF_TRY(find_named(level, agent, (pf_agent_spec){0}, &found, NULL));
    const pf_object_result *objects = found->compiled->objects;
    *object = NULL;
    for (size_t i = 0; i < found->compiled->object_count && !*object; i++)
        if (objects[i].opens && pf_object_covers(objects[i].object, cell))
            *object = objects[i].object;
    return PF_OK;
}

pf_status pf_level_opened_terrain(pf_level *level, const char *agent, pf_cell cell,
                                  pf_terrain *terrain) {
    if (!pf_map_holds(level->shared->map, cell)) return PF_OUT_OF_BOUNDS;
    pf_agent *found = NULL;
    PF_TRY(find_named(level, agent, (pf_agent_spec){0}, &found, NULL));
    const pf_edits *edits = &level->version->edits;
    const pf_content opened = pf_with_override(pf_edits_content(edits, cell), PF_FORCED_FLOOR);
    *terrain = pf_content_terrain(found->compiled, edits, opened, cell, PF_DOORS_BY_KEYS);
    return PF_OK;
}

pf_status pf_level_standing_cell(pf_level *level, const char *agent, const pf_object *object,
                                 pf_cell *cell) {
    pf_agent *found = NULL;
    PF_TRY(find_named(level, agent, (pf_agent_spec){0}, &found, NULL));
    *cell = pf_standing_cell(found->compiled, object);
    return PF_OK;
}

bool pf_level_has_floor_below(const pf_level *level, const pf_profile *profile, int32_t x) {
    return pf_has_floor_below(level->shared->map, crossings_for(level, profile), x);
}
