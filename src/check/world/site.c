#include "check/world/site.h"

#include <string.h>

size_t pf_checked_agent_count(const pf_config *config, const char *only) {
    return only ? 1 : 1 + config->check.agents.count;
}

const char *pf_checked_agent(const pf_config *config, const char *only, size_t index) {
    return index == 0 ? only : config->check.agents.items[index - 1];
}

bool pf_level_may_link(const pf_level *level) {
    const pf_config *config = pf_level_config(level);
    const pf_map *map = pf_level_map(level);
    return config->check.start_count > 0 || map->border_count > 0 ||
           (config->links_levels && map->from_editor);
}

static pf_status keep_text(pf_site *site, const char **text) {
    if (!*text) return PF_OK;
    *text = pf_arena_string(&site->arena, *text, strlen(*text));
    return *text ? PF_OK : PF_NO_MEMORY;
}

static bool is_over_border(const pf_marker *exit) {
    const pf_destination *to = &exit->destination;
    return !exit->object && to->has_cell && to->level && strcmp(exit->name, to->level) == 0;
}

static pf_status note_landing(pf_site *site, const pf_marker *exit, pf_landing *landing) {
    landing->to = exit->destination;
    landing->over_border = is_over_border(exit);
    if (landing->over_border) {
        const pf_cell last = exit->cells.items[exit->cells.count - 1];
        landing->extent = (pf_cell){last.x - exit->cell.x, last.y - exit->cell.y};
    }

    PF_TRY(keep_text(site, &landing->to.level));
    return keep_text(site, &landing->to.entry);
}

static pf_status note_locks(pf_visit *visit, pf_level *level) {
    pf_markers keys, doors;
    if (visit->site->config->check.keys_spent) return PF_OK;
    PF_TRY(pf_level_agent_markers(level, visit->agent, PF_KEY, &keys));
    PF_TRY(pf_level_agent_markers(level, visit->agent, PF_DOOR, &doors));
    visit->has_locks = keys.count > 0 || doors.count > 0;
    const size_t room = PF_MIN(keys.count, PF_MAX_CARRIED);
    const char **colours = pf_arena_allocate(&visit->site->arena, room, sizeof *colours);
    if (!colours) return PF_NO_MEMORY;
    visit->key_colours.items = colours;
    for (size_t i = 0; i < keys.count && visit->key_colours.count < room; i++) {
        if (pf_find_name(visit->key_colours, keys.items[i].name) != PF_ABSENT) continue;
        colours[visit->key_colours.count] = keys.items[i].name;
        PF_TRY(keep_text(visit->site, &colours[visit->key_colours.count++]));
    }
    return PF_OK;
}

static pf_status note_visit(pf_visit *visit, pf_level *level, const char *agent, pf_error *error) {
    const pf_profile *profile = NULL;
    PF_TRY(pf_config_profile(visit->site->config, agent, &profile, error));
    visit->agent = profile->name;
    pf_markers exits;
    PF_TRY(pf_level_agent_markers(level, visit->agent, PF_EXIT, &exits));
    visit->links = pf_arena_allocate(&visit->site->arena, exits.count, sizeof *visit->links);
    if (!visit->links) return PF_NO_MEMORY;
    visit->link_count = exits.count;
    for (size_t i = 0; i < exits.count; i++) {
        const pf_cell cell = exits.items[i].cell, origin = pf_level_origin(level);
        visit->links[i].source = (pf_source_exit){visit->site->name, (int64_t)cell.x + origin.x,
                                                  (int64_t)cell.y + origin.y};
        PF_TRY(note_landing(visit->site, &exits.items[i], &visit->links[i].landing));
    }
    return note_locks(visit, level);
}

static pf_status fill_site(pf_site *site, pf_level *level, const char *only_agent,
                           pf_error *error) {
    const pf_check_settings *check = &site->config->check;
    site->visit_count = pf_checked_agent_count(site->config, only_agent);
    site->visits = pf_arena_allocate(&site->arena, site->visit_count, sizeof *site->visits);
    site->starts = pf_arena_allocate(&site->arena, check->start_count, sizeof *site->starts);
    if (!site->visits || !site->starts) return PF_NO_MEMORY;
    PF_TRY(keep_text(site, &site->name));
    for (size_t i = 0; i < check->start_count; i++) {
        const pf_start *start = &check->starts[i];
        site->starts[i].landing.to = (pf_destination){.level = start->level,
                                                      .entry = start->entry,
                                                      .has_cell = !start->entry,
                                                      .cell = start->cell};
    }
    for (size_t i = 0; i < site->visit_count; i++) {
        site->visits[i].site = site;
        PF_TRY(note_visit(&site->visits[i], level, pf_checked_agent(site->config, only_agent, i),
                          error));
    }
    return PF_OK;
}

pf_status pf_site_create(pf_level *level, const char *only_agent, pf_site **site, pf_error *error) {
    pf_arena arena = {.allocator = *pf_level_allocator(level)};
    pf_site *made = pf_arena_allocate(&arena, 1, sizeof *made);
    if (!made) return PF_NO_MEMORY;
    *made = (pf_site){.arena = arena,
                      .name = pf_level_name(level),
                      .config = pf_config_retain(pf_level_config(level))};
    const pf_status status = fill_site(made, level, only_agent, error);
    if (status == PF_OK)
        *site = made;
    else
        pf_site_destroy(made);
    return status;
}

void pf_site_destroy(pf_site *site) {
    if (!site) return;
    pf_config_release(site->config);
    pf_arena_free(&site->arena);
}

pf_status pf_site_each_link(pf_site *site, pf_link_follower *follow, void *context) {
    for (size_t i = 0; i < site->config->check.start_count; i++)
        PF_TRY(follow(context, &site->starts[i]));
    for (const pf_visit *visit = site->visits; visit < site->visits + site->visit_count; visit++)
        for (size_t i = 0; i < visit->link_count; i++)
            if (visit->links[i].landing.to.level) PF_TRY(follow(context, &visit->links[i]));
    return PF_OK;
}

bool pf_link_is_broken(const pf_link *link) {
    return link->fault || (link->arrivals && link->arrivals[0] && link->arrivals[0]->is_missing);
}
