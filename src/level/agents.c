#include "level/agents.h"

#include <string.h>

#include "level/portals.h"

/* Of the agents that scripts made and no longer use, a level keeps FEWEST_IDLE whatever they take,
 * and up to MOST_IDLE while they fit the cache's budget. */
enum { FEWEST_IDLE = 4, MOST_IDLE = 32 };

/* ---- One agent ---- */

pf_view pf_agent_view(const pf_level *level, const pf_agent *agent) {
    const pf_family *family = level->family;
    const size_t profile = (size_t)(agent->book->spec.profile - family->config->profiles);
    const bool *floors = family->floor_beyond;
    return (pf_view){agent->book, &level->version->edits,
                     floors ? floors + profile * family->border_cell_count : NULL,
                     agent->unmarked_edits};
}

pf_status pf_agent_markers(const pf_level *level, pf_agent *agent, const pf_marker_set **markers,
                           pf_error *error) {
    const bool edited = level->version->edits.rows;
    if (edited && !agent->unmarked_edits) {
        const size_t height = (size_t)pf_level_height(level);
        agent->unmarked_edits = pf_allocate_zeroed(pf_level_allocator(level), height, sizeof(bool));
        if (!agent->unmarked_edits) return PF_NO_MEMORY;
    }
    pf_marker_set **home = edited ? &agent->markers : &agent->book->markers;
    if (!*home) PF_TRY(pf_marker_set_create(pf_agent_view(level, agent), home, error));
    *markers = *home;
    return PF_OK;
}

/* Portals come last: no link is cheaper, so they replace a user's link on the same pair. */
static pf_status add_links(const pf_level *level, pf_agent *agent, pf_grid *grid, pf_error *error) {
    const pf_edits *edits = &level->version->edits;
    for (uint32_t i = 0; i < edits->pairs.count; i++) {
        const pf_pair pair = pf_edits_pair(edits, i);
        if (edits->costs[i] > 0) PF_TRY(pf_grid_link(grid, pair.from, pair.to, edits->costs[i]));
    }
    if (!agent->book->gives[PF_ROLE_PORTAL]) return PF_OK;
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
    if (status == PF_OK) status = add_links(level, agent, *grid, error);
    if (status == PF_OK) return PF_OK;
    pf_grid_destroy(*grid);
    *grid = NULL;
    return status;
}

pf_status pf_agent_clone(const pf_agent *agent, pf_agent *clone) {
    *clone = (pf_agent){0};
    PF_TRY(pf_grid_clone(agent->grid, &clone->grid));
    clone->book = agent->book;
    clone->book->references++;
    return PF_OK;
}

void pf_agent_free(pf_agent *agent) {
    pf_grid_destroy(agent->grid);
    pf_marker_set_destroy(agent->markers);
    if (agent->book) pf_free(&agent->book->arena.allocator, agent->unmarked_edits);
    pf_rulebook_release(agent->book);
}

static size_t agent_bytes(const pf_agent *agent) {
    return pf_grid_bytes(agent->grid) + pf_rulebook_bytes(agent->book) +
           pf_marker_set_bytes(agent->markers) + pf_block_size(agent->unmarked_edits);
}

/* ---- Lists of them ---- */

static pf_agent *agent_for(pf_agent *agents, size_t count, pf_agent_spec spec) {
    for (size_t i = 0; i < count; i++)
        if (pf_rulebook_serves(agents[i].book, spec)) return &agents[i];
    return NULL;
}

static void remove_agent(pf_agent *agents, size_t *count, pf_agent *agent) {
    pf_agent_free(agent);
    memmove(agent, agent + 1, (size_t)(agents + --*count - agent) * sizeof *agent);
}

static pf_status shelve(pf_version *version, const pf_agent *agent) {
    if (agent_for(version->shelf, version->shelf_count, agent->book->spec)) return PF_OK;
    if (version->shelf_count == PF_SHELF_SIZE)
        remove_agent(version->shelf, &version->shelf_count, version->shelf);
    PF_TRY(pf_agent_clone(agent, &version->shelf[version->shelf_count]));
    version->shelf_count++;
    return PF_OK;
}

pf_status pf_shelve_agents(const pf_level *level) {
    pf_version *version = level->version;
    for (size_t i = 1; i < level->agent_count && version->shelf_count < PF_SHELF_SIZE; i++)
        PF_TRY(shelve(version, &level->agents[i]));
    return PF_OK;
}

void pf_clear_shelf(pf_version *version) {
    while (version->shelf_count > 0) pf_agent_free(&version->shelf[--version->shelf_count]);
}

size_t pf_agents_bytes(const pf_level *level) {
    size_t bytes = pf_block_size(level->agents);
    for (size_t i = 0; i < level->agent_count; i++) bytes += agent_bytes(&level->agents[i]);
    for (size_t i = 0; i < level->version->shelf_count; i++) {
        const pf_agent *shelved = &level->version->shelf[i];
        if (!agent_for(level->agents, level->agent_count, shelved->book->spec))
            bytes += agent_bytes(shelved);
    }
    return bytes;
}

/* The caller frees the agent after a failure. */
static pf_status make_agent(pf_level *level, pf_agent_spec spec, pf_agent *agent, pf_error *error) {
    pf_version *version = level->version;
    const pf_agent *shelved = agent_for(version->shelf, version->shelf_count, spec);
    if (shelved) return pf_agent_clone(shelved, agent);
    PF_TRY(pf_rulebook_create(&level->family->palette, spec, &agent->book, error));
    PF_TRY(build_grid(level, agent, PF_DOORS_BY_KEYS, &agent->grid, error));
    return version->references > 1 ? shelve(version, agent) : PF_OK;
}

pf_status pf_find_agent(pf_level *level, pf_agent_spec spec, pf_agent **agent, pf_error *error) {
    *agent = agent_for(level->agents, level->agent_count, spec);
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

/* The idle agent that was released longest ago, if the level holds too many. */
static pf_agent *surplus_agent(const pf_level *level) {
    pf_agent *oldest = NULL;
    size_t idle = 0, bytes = 0;
    for (pf_agent *agent = level->agents; agent < level->agents + level->agent_count; agent++) {
        if (agent->uses > 0 || agent->book->spec.setting_count == 0) continue;
        if (!oldest || agent->released_at < oldest->released_at) oldest = agent;
        bytes += agent_bytes(agent);
        idle++;
    }
    const bool too_large = idle > FEWEST_IDLE && bytes > level->family->config->cache_budget;
    return idle > MOST_IDLE || too_large ? oldest : NULL;
}

/* ---- By name ---- */

static pf_status find_named(pf_level *level, const char *name, pf_agent_spec spec, pf_agent **agent,
                            pf_error *error) {
    *agent = level->agents;
    if (!name && spec.setting_count == 0) return PF_OK;
    PF_TRY(pf_config_profile(level->family->config, name, &spec.profile, error));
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

void pf_level_release_agent(pf_level *level, pf_grid *grid) {
    pf_agent *agent = level->agents, *end = agent + level->agent_count;
    while (agent < end && agent->grid != grid) agent++;
    if (agent == end || agent->uses == 0 || --agent->uses > 0) return;
    agent->released_at = ++level->release_count;
    while ((agent = surplus_agent(level))) remove_agent(level->agents, &level->agent_count, agent);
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
        const bool same = doors == PF_DOORS_BY_KEYS || set->lists[PF_DOOR].count == 0 ||
                          (doors == PF_DOORS_SHUT && found->book->profile->keys.count == 0);
        status =
            same ? pf_grid_clone(found->grid, grid) : build_grid(level, found, doors, grid, error);
    }
    return pf_explain_memory(status, NULL, error);
}

pf_status pf_level_opened_terrain(pf_level *level, const char *agent, pf_cell cell,
                                  pf_terrain *terrain) {
    if (!pf_map_holds(level->family->map, cell)) return PF_OUT_OF_BOUNDS;
    pf_agent *found = NULL;
    PF_TRY(find_named(level, agent, (pf_agent_spec){0}, &found, NULL));
    const uint32_t stack = pf_content_stack(pf_edits_content(&level->version->edits, cell));
    *terrain = pf_content_terrain(found->book, pf_content_of(stack, PF_FORCED_FLOOR), cell,
                                  PF_DOORS_BY_KEYS);
    return PF_OK;
}

pf_status pf_level_standing_cell(pf_level *level, const char *agent, const pf_object *object,
                                 pf_cell *cell) {
    pf_agent *found = NULL;
    PF_TRY(find_named(level, agent, (pf_agent_spec){0}, &found, NULL));
    *cell = pf_standing_cell(found->book, object);
    return PF_OK;
}
