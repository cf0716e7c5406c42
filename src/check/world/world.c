#include "check/world/world.h"

#include <string.h>

typedef struct {
    pf_index keys; /* numbers the arrivals, so that links to one spot share theirs */
    pf_arrival **arrivals;
    pf_text key;
} joiner;

static pf_status make_key(joiner *join, const pf_visit *visit, const pf_landing *landing) {
    const uintptr_t owner = (uintptr_t)visit;
    pf_text_clear(&join->key);
    pf_text_add(&join->key, (const char *)&owner, sizeof owner);
    if (landing->to.entry)
        pf_text_format(&join->key, "entry %s", landing->to.entry);
    else
        pf_text_format(&join->key, "%d %d %d %d", landing->to.cell.x, landing->to.cell.y,
                       landing->extent.x, landing->extent.y);
    return join->key.status;
}

static pf_status find_arrival(joiner *join, pf_visit *visit, const pf_landing *landing,
                              pf_arrival **found) {
    const uint32_t known = join->keys.count;
    uint32_t number = 0;
    PF_TRY(make_key(join, visit, landing));
    PF_TRY(PF_RESERVE(&join->keys.allocator, join->arrivals, known + 1));
    PF_TRY(pf_index_add(&join->keys, join->key.bytes, join->key.size, &number));
    if (number == known) {
        pf_arrival *arrival = pf_arena_allocate(&visit->site->arena, 1, sizeof *arrival);
        if (!arrival) return PF_NO_MEMORY;
        *arrival = (pf_arrival){.landing = *landing, .visit = visit};
        *(visit->arrivals ? &visit->last_arrival->next : &visit->arrivals) = arrival;
        visit->last_arrival = join->arrivals[number] = arrival;
    }
    *found = join->arrivals[number];
    return PF_OK;
}

/* A level whose config lacks the agent sends its first one instead. */
static const pf_visit *visit_of(const pf_site *site, const char *agent) {
    for (size_t i = 1; agent && i < site->visit_count; i++)
        if (strcmp(site->visits[i].agent, agent) == 0) return &site->visits[i];
    return &site->visits[0];
}

/* `source` is NULL for a start, which is every agent's. */
static pf_status join_link(joiner *join, const pf_visit *source, pf_link *link) {
    pf_site *target = link->target;
    if (!target || !(link->landing.to.entry || link->landing.to.has_cell)) return PF_OK;
    link->arrivals = pf_arena_allocate(&target->arena, target->visit_count, sizeof(pf_arrival *));
    if (!link->arrivals) return PF_NO_MEMORY;
    for (size_t i = 0; i < target->visit_count; i++) {
        if (source && source != visit_of(source->site, target->visits[i].agent)) continue;
        PF_TRY(find_arrival(join, &target->visits[i], &link->landing, &link->arrivals[i]));
        pf_arrival *arrival = link->arrivals[i];
        if (arrival->counts) continue;
        arrival->from = link->source;
        arrival->counts = !source || target->config->check.start_at_arrivals;
    }
    return PF_OK;
}

static pf_status join_site(joiner *join, pf_site *site) {
    for (size_t i = 0; i < site->config->check.start_count; i++)
        PF_TRY(join_link(join, NULL, &site->starts[i]));
    for (const pf_visit *visit = site->visits; visit < site->visits + site->visit_count; visit++)
        for (size_t i = 0; i < visit->link_count; i++)
            PF_TRY(join_link(join, visit, &visit->links[i]));
    return PF_OK;
}

static pf_status join_sites(pf_world world) {
    const pf_allocator allocator = world.sites[0]->arena.allocator;
    joiner join = {.keys = {.allocator = allocator}, .key = {.allocator = allocator}};
    pf_status status = PF_OK;
    for (size_t i = 0; i < world.count && status == PF_OK; i++)
        status = join_site(&join, world.sites[i]);
    pf_index_free(&join.keys);
    pf_free(&allocator, join.arrivals);
    pf_text_free(&join.key);
    return status;
}

static void add_colours(const pf_site *site, const char **colours, size_t *count) {
    for (const pf_visit *visit = site->visits; visit < site->visits + site->visit_count; visit++) {
        for (size_t i = 0; i < visit->key_colours.count && *count < PF_MAX_CARRIED; i++) {
            const char *colour = visit->key_colours.items[i];
            if (pf_find_name((pf_names){colours, *count}, colour) == PF_ABSENT)
                colours[(*count)++] = colour;
        }
    }
}

static bool some_arrival(const pf_site *site, bool (*test)(const pf_arrival *)) {
    for (const pf_visit *visit = site->visits; visit < site->visits + site->visit_count; visit++)
        for (const pf_arrival *arrival = visit->arrivals; arrival; arrival = arrival->next)
            if (test(arrival)) return true;
    return false;
}

static bool is_waiting(const pf_arrival *arrival) {
    return !arrival->counts;
}

static bool names_entry(const pf_arrival *arrival) {
    return arrival->landing.to.entry != NULL;
}

/* Where every arrival counts and there are no keys, no exit need be traced. */
pf_status pf_world_join(pf_world world) {
    if (world.count == 0) return PF_OK;
    PF_TRY(join_sites(world));
    const char **colours =
        pf_arena_allocate(&world.sites[0]->arena, PF_MAX_CARRIED, sizeof *colours);
    if (!colours) return PF_NO_MEMORY;
    pf_names carried = {colours, 0};
    bool has_waiting = false;
    for (size_t i = 0; i < world.count; i++) {
        add_colours(world.sites[i], colours, &carried.count);
        has_waiting |= some_arrival(world.sites[i], is_waiting);
    }
    for (size_t i = 0; i < world.count; i++) {
        pf_site *site = world.sites[i];
        site->carried = carried;
        site->is_traced = has_waiting || carried.count > 0;
        site->needs_chart = site->is_traced || some_arrival(site, names_entry);
    }
    return PF_OK;
}
