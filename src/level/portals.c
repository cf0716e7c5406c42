#include "level/portals.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    pf_marker_set *set;
    const pf_rulebook *book;
    const pf_map *map;
    pf_error *error;
    const pf_marker **named; /* the portals with no {target} */
    size_t named_count;
    pf_index ids;
    const pf_object **objects; /* the first with each ID */
} linker;

int pf_compare_pairs(const void *one, const void *other) {
    const pf_pair *ours = one, *theirs = other;
    const int order = pf_reading_order(ours->from, theirs->from);
    return order != 0 ? order : pf_reading_order(ours->to, theirs->to);
}

bool pf_portals_join(const pf_marker_set *set, pf_pair pair) {
    return set->link_count > 0 &&
           bsearch(&pair, set->links, set->link_count, sizeof pair, pf_compare_pairs);
}

static pf_status link_cells(linker *work, pf_cells from, pf_cells to) {
    pf_marker_set *set = work->set;
    const size_t most = set->link_count + from.count * to.count;
    if (most > PF_MAX_LIST)
        return pf_fail(work->error, (pf_place){.file = work->map->file},
                       "the portals make more than the limit of %d links", PF_MAX_LIST);
    PF_TRY(PF_RESERVE(&set->arena.allocator, set->links, most));
    for (size_t i = 0; i < from.count; i++)
        for (size_t n = 0; n < to.count; n++)
            if (pf_reading_order(from.items[i], to.items[n]) != 0)
                set->links[set->link_count++] = (pf_pair){from.items[i], to.items[n]};
    return PF_OK;
}

/* ---- Portals with a {target} ---- */

static pf_status index_objects(linker *work) {
    const pf_map *map = work->map;
    work->objects = pf_allocate(&work->ids.allocator, map->object_count, sizeof *work->objects);
    if (!work->objects) return PF_NO_MEMORY;
    for (const pf_object *object = map->objects + map->object_count; object > map->objects;) {
        uint32_t number = 0;
        object--;
        PF_TRY(pf_index_add(&work->ids, object->id, strlen(object->id), &number));
        work->objects[number] = object;
    }
    return PF_OK;
}

/* A target that is not on this level gives no link, and the validator reports it. */
static pf_status link_to_target(linker *work, pf_marker *portal) {
    const char *id = portal->destination.entry;
    if (!*id) return PF_OK;
    if (!work->objects) PF_TRY(index_objects(work));
    const uint32_t number = pf_index_find(&work->ids, id, strlen(id));
    if (number == PF_ABSENT || work->objects[number]->span_count == 0) return PF_OK;
    portal->destination.has_cell = true;
    portal->destination.cell = pf_standing_cell(work->book, work->objects[number]);
    return link_cells(work, portal->cells, (pf_cells){&portal->destination.cell, 1});
}

/* ---- Portals that share a name ---- */

static int compare_names(const void *one, const void *other) {
    const pf_marker *ours = *(const pf_marker *const *)one;
    const pf_marker *theirs = *(const pf_marker *const *)other;
    const int order = strcmp(ours->name, theirs->name);
    return order != 0 ? order : (ours > theirs) - (ours < theirs);
}

static pf_status refuse_crowd(const linker *work, const pf_marker *portal) {
    pf_place place = pf_map_place(work->map, portal->cell);
    if (portal->object)
        place = (pf_place){place.file, portal->object->line, portal->object->column};
    return pf_fail(work->error, place, "portal \"%s\" is over the limit of %d cells of one name",
                   portal->name, PF_MAX_PORTAL_CELLS);
}

static pf_status link_by_name(linker *work) {
    qsort(work->named, work->named_count, sizeof *work->named, compare_names);
    pf_cell cells[PF_MAX_PORTAL_CELLS];
    pf_cells group = {cells, 0};
    for (size_t i = 0; i < work->named_count; i++) {
        const pf_marker *portal = work->named[i];
        if (group.count + portal->cells.count > PF_COUNT(cells)) return refuse_crowd(work, portal);
        for (size_t n = 0; n < portal->cells.count; n++)
            cells[group.count++] = portal->cells.items[n];
        if (i + 1 < work->named_count && strcmp(work->named[i + 1]->name, portal->name) == 0)
            continue;
        PF_TRY(link_cells(work, group, group));
        group.count = 0;
    }
    return PF_OK;
}

/* ---- Both ---- */

static void drop_repeats(pf_marker_set *set) {
    if (set->link_count == 0) return;
    qsort(set->links, set->link_count, sizeof *set->links, pf_compare_pairs);
    size_t kept = 1;
    for (size_t i = 1; i < set->link_count; i++)
        if (pf_compare_pairs(&set->links[i], &set->links[kept - 1]) != 0)
            set->links[kept++] = set->links[i];
    set->link_count = kept;
}

static pf_status link_all(linker *work, pf_marker_list portals) {
    work->named = pf_allocate(&work->ids.allocator, portals.count, sizeof *work->named);
    if (!work->named) return PF_NO_MEMORY;
    for (pf_marker *portal = portals.items; portal < portals.items + portals.count; portal++) {
        if (portal->destination.entry)
            PF_TRY(link_to_target(work, portal));
        else
            work->named[work->named_count++] = portal;
    }
    PF_TRY(link_by_name(work));
    drop_repeats(work->set);
    return PF_OK;
}

pf_status pf_link_portals(pf_marker_set *set, const pf_rulebook *book, pf_error *error) {
    if (set->lists[PF_PORTAL].count == 0) return PF_OK;
    linker work = {.set = set,
                   .book = book,
                   .map = book->matcher.map,
                   .error = error,
                   .ids.allocator = set->arena.allocator};
    const pf_status status = link_all(&work, set->lists[PF_PORTAL]);
    pf_free(&set->arena.allocator, work.named);
    pf_free(&set->arena.allocator, work.objects);
    pf_index_free(&work.ids);
    return status;
}
