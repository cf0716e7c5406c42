/* Finds a level's markers in its tiles, its objects, its edges and its header, and links its
 * portals. */
#include "level/markers.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/grid/topology.h"

pf_status pf_marker_set_add(pf_marker_set *set, const pf_marker_tag *tag, size_t cell_count,
                            pf_cell **cells) {
    pf_marker_list *list = &set->lists[tag->kind];
    *cells = pf_arena_allocate(&set->arena, cell_count, sizeof **cells);
    if (!*cells) return PF_NO_MEMORY;
    PF_TRY(PF_RESERVE(&set->arena.allocator, list->items, list->count + 1));
    list->items[list->count++] = (pf_marker){.name = tag->name,
                                             .cells = {*cells, cell_count},
                                             .destination = tag->destination,
                                             .guessed = tag->guessed};
    return PF_OK;
}

/* ---- Markers from tiles ----
 *
 * Exit tiles, and door tiles of one name, join where they touch. This is union-find with path
 * halving. Invariant: a parent comes before its child, so a root is its marker's first cell. */

enum { INITIAL_CAPACITY = 8 };

/* One tag on one cell. */
typedef struct {
    pf_cell cell;
    const pf_marker_tag *tag;
    size_t parent;      /* an earlier item of the same marker, or this one if it is the root */
    size_t cell_count;  /* of a root's marker */
    pf_cell *next_cell; /* where that marker's next cell goes */
} tagged_cell;

/* In reading order. */
typedef struct {
    tagged_cell *items;
    size_t count;
} tagged_cells;

static pf_status add_tagged_cells(const pf_allocator *allocator, tagged_cells *found, pf_cell cell,
                                  const pf_marker_tag *tag) {
    for (; tag; tag = tag->next, found->count++) {
        PF_TRY(PF_RESERVE(allocator, found->items, found->count + 1));
        found->items[found->count] =
            (tagged_cell){.cell = cell, .tag = tag, .parent = found->count};
    }
    return PF_OK;
}

static pf_status scan_row(pf_level_view view, int32_t y, tagged_cells *found) {
    const pf_stack_result *results = view.compiled->stacks;
    const pf_content *row = pf_edits_row(view.edits, y);
    for (int32_t x = 0, width = view.edits->map->width; x < width; x++) {
        const pf_marker_tag *tags = results[pf_content_stack(row[x])].total.tags;
        if (tags)
            PF_TRY(add_tagged_cells(&view.compiled->arena.allocator, found, (pf_cell){x, y}, tags));
    }
    return PF_OK;
}

static pf_status scan(pf_level_view view, tagged_cells *found) {
    for (int32_t y = 0; y < view.edits->map->height; y++) {
        bool *is_markerless = pf_row_is_edited(view.edits, y) ? view.edits_without_markers
                                                              : view.compiled->rows_without_markers;
        if (is_markerless[y]) continue;
        const size_t before = found->count;
        PF_TRY(scan_row(view, y, found));
        is_markerless[y] = found->count == before;
    }
    return PF_OK;
}

static size_t lower_bound(tagged_cells found, pf_cell cell) {
    size_t low = 0;
    for (size_t high = found.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (pf_reading_order(found.items[middle].cell, cell) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t find_root(tagged_cell *items, size_t i) {
    assert(items[i].parent <= i);
    for (; items[i].parent != i; i = items[i].parent)
        items[i].parent = items[items[i].parent].parent;
    return i;
}

static void join_with_cell(tagged_cells found, size_t i, pf_cell cell) {
    tagged_cell *items = found.items;
    for (size_t other = lower_bound(found, cell);
         other < found.count && pf_cells_equal(items[other].cell, cell); other++) {
        if (!pf_same_tag(items[i].tag, items[other].tag)) continue;
        const size_t ours = find_root(items, i), theirs = find_root(items, other);
        items[PF_MAX(ours, theirs)].parent = PF_MIN(ours, theirs);
    }
}

static void join_touching(tagged_cells found, const pf_map *map, pf_movement movement) {
    const pf_topology topology = pf_topology_of(map->width, map->height, movement);
    for (size_t i = 0; i < found.count; i++) {
        const pf_marker_kind kind = found.items[i].tag->kind;
        if (kind != PF_EXIT && kind != PF_DOOR) continue;
        const pf_axial at = pf_axial_of(movement.stagger, found.items[i].cell);
        /* Half of the cells that share a side with this one, so that each pair is met once. */
        const pf_axial beside[] = {{at.a - 1, at.b}, {at.a, at.b - 1}, {at.a - 1, at.b + 1}};
        for (int side = 0; side < (movement.moves == 6 ? 3 : 2); side++)
            join_with_cell(found, i,
                           pf_wrapped(&topology, pf_cell_at_axial(movement.stagger, beside[side])));
    }
}

static pf_status add_markers(pf_marker_set *set, tagged_cells found) {
    tagged_cell *items = found.items;
    for (size_t i = 0; i < found.count; i++) items[find_root(items, i)].cell_count++;
    for (size_t i = 0; i < found.count; i++) {
        tagged_cell *first = &items[find_root(items, i)];
        if (!first->next_cell)
            PF_TRY(pf_marker_set_add(set, first->tag, first->cell_count, &first->next_cell));
        *first->next_cell++ = items[i].cell;
    }
    return PF_OK;
}

static pf_status add_tile_markers(pf_marker_set *set, pf_level_view view) {
    tagged_cells found = {pf_allocate(&set->arena.allocator, INITIAL_CAPACITY, sizeof(tagged_cell)),
                          0};
    if (!found.items) return PF_NO_MEMORY;
    pf_status status = scan(view, &found);
    if (status == PF_OK) {
        join_touching(found, view.edits->map, pf_compiled_movement(view.compiled));
        status = add_markers(set, found);
    }
    pf_free(&set->arena.allocator, found.items);
    return status;
}

/* ---- Portals ---- */

typedef struct {
    pf_marker_set *set;
    const pf_compiled_rules *compiled;
    const pf_map *map;
    pf_error *error;
    const pf_marker **named; /* the portals with no {target} */
    size_t named_count;
    pf_index ids;
    const pf_object **objects; /* the first with each ID */
} portal_linker;

static int compare_pairs(const void *one, const void *other) {
    const pf_pair *ours = one, *theirs = other;
    const int order = pf_reading_order(ours->from, theirs->from);
    return order != 0 ? order : pf_reading_order(ours->to, theirs->to);
}

bool pf_portals_join(const pf_marker_set *set, pf_pair pair) {
    return set->link_count > 0 &&
           bsearch(&pair, set->links, set->link_count, sizeof pair, compare_pairs);
}

static pf_status link_cells(portal_linker *linker, pf_cells from, pf_cells to) {
    pf_marker_set *set = linker->set;
    const size_t most = set->link_count + from.count * to.count;
    if (most > PF_MAX_LIST)
        return pf_fail(linker->error, (pf_place){.file = linker->map->file},
                       "the portals make more than the limit of %d links", PF_MAX_LIST);
    PF_TRY(PF_RESERVE(&set->arena.allocator, set->links, most));
    for (size_t i = 0; i < from.count; i++)
        for (size_t n = 0; n < to.count; n++)
            if (!pf_cells_equal(from.items[i], to.items[n]))
                set->links[set->link_count++] = (pf_pair){from.items[i], to.items[n]};
    return PF_OK;
}

/* ---- Portals with a {target} ---- */

static pf_status index_objects(portal_linker *linker) {
    const pf_map *map = linker->map;
    linker->objects =
        pf_allocate(&linker->ids.allocator, map->object_count, sizeof *linker->objects);
    if (!linker->objects) return PF_NO_MEMORY;
    for (const pf_object *object = map->objects + map->object_count; object > map->objects;) {
        uint32_t number = 0;
        object--;
        PF_TRY(pf_index_add(&linker->ids, object->id, strlen(object->id), &number));
        linker->objects[number] = object;
    }
    return PF_OK;
}

/* A target that is not on this level gives no link, and the validator reports it. */
static pf_status link_to_target(portal_linker *linker, pf_marker *portal) {
    const char *id = portal->destination.entry;
    if (!*id) return PF_OK;
    if (!linker->objects) PF_TRY(index_objects(linker));
    const uint32_t number = pf_index_find(&linker->ids, id, strlen(id));
    if (number == PF_ABSENT || linker->objects[number]->spans.count == 0) return PF_OK;
    portal->destination.has_cell = true;
    portal->destination.cell = pf_standing_cell(linker->compiled, linker->objects[number]);
    return link_cells(linker, portal->cells, (pf_cells){&portal->destination.cell, 1});
}

/* ---- Portals that share a name ---- */

static int compare_names(const void *one, const void *other) {
    const pf_marker *ours = *(const pf_marker *const *)one;
    const pf_marker *theirs = *(const pf_marker *const *)other;
    const int order = strcmp(ours->name, theirs->name);
    return order != 0 ? order : (ours > theirs) - (ours < theirs);
}

static pf_status refuse_large_portal(const portal_linker *linker, const pf_marker *portal) {
    pf_place place = pf_map_place(linker->map, portal->cell);
    if (portal->object)
        place = (pf_place){place.file, portal->object->line, portal->object->column};
    return pf_fail(linker->error, place, "portal \"%s\" is over the limit of %d cells of one name",
                   portal->name, PF_MAX_PORTAL_CELLS);
}

static pf_status link_by_name(portal_linker *linker) {
    qsort(linker->named, linker->named_count, sizeof *linker->named, compare_names);
    pf_cell cells[PF_MAX_PORTAL_CELLS];
    pf_cells group = {cells, 0};
    for (size_t i = 0; i < linker->named_count; i++) {
        const pf_marker *portal = linker->named[i];
        if (group.count + portal->cells.count > PF_COUNT(cells))
            return refuse_large_portal(linker, portal);
        for (size_t n = 0; n < portal->cells.count; n++)
            cells[group.count++] = portal->cells.items[n];
        if (i + 1 < linker->named_count && strcmp(linker->named[i + 1]->name, portal->name) == 0)
            continue;
        PF_TRY(link_cells(linker, group, group));
        group.count = 0;
    }
    return PF_OK;
}

static pf_status link_all(portal_linker *linker, pf_marker_list portals) {
    linker->named = pf_allocate(&linker->ids.allocator, portals.count, sizeof *linker->named);
    if (!linker->named) return PF_NO_MEMORY;
    for (pf_marker *portal = portals.items; portal < portals.items + portals.count; portal++) {
        if (portal->destination.entry)
            PF_TRY(link_to_target(linker, portal));
        else
            linker->named[linker->named_count++] = portal;
    }
    PF_TRY(link_by_name(linker));
    linker->set->link_count =
        pf_sort_unique(linker->set->links, linker->set->link_count, sizeof(pf_pair), compare_pairs);
    return PF_OK;
}

/* Fills in the set's links, and the cell that each {target} leads to. */
static pf_status link_portals(pf_marker_set *set, const pf_compiled_rules *compiled,
                              pf_error *error) {
    if (set->lists[PF_PORTAL].count == 0) return PF_OK;
    portal_linker linker = {.set = set,
                            .compiled = compiled,
                            .map = compiled->matcher.map,
                            .error = error,
                            .ids.allocator = set->arena.allocator};
    const pf_status status = link_all(&linker, set->lists[PF_PORTAL]);
    pf_free(&set->arena.allocator, linker.named);
    pf_free(&set->arena.allocator, linker.objects);
    pf_index_free(&linker.ids);
    return status;
}

/* ---- Markers from objects, and the whole set ---- */

/* Lists the floor beside each cell, with repeats, and returns how much there is. */
static size_t list_floor_beside(const pf_compiled_rules *compiled, pf_cells cells, pf_cell *floor) {
    static const pf_cell SIDES[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    size_t count = 0;
    for (const pf_cell *cell = cells.items; cell < cells.items + cells.count; cell++) {
        for (size_t i = 0; i < PF_COUNT(SIDES); i++) {
            floor[count] = (pf_cell){cell->x + SIDES[i].x, cell->y + SIDES[i].y};
            count += pf_is_floor_in_map(compiled, floor[count]);
        }
    }
    return count;
}

/* A button that is set in a wall is pressed from beside it. */
static pf_status add_object(pf_marker_set *set, const pf_compiled_rules *compiled,
                            const pf_object *object, const pf_marker_tag *tag) {
    pf_spans spans = object->spans;
    size_t count = 0;
    pf_span standing;
    if (tag->kind == PF_SPAWN && spans.count > 0) {
        const pf_cell cell = pf_standing_cell(compiled, object);
        standing = (pf_span){cell.x, cell.y, 1};
        spans = (pf_spans){&standing, 1};
    }
    for (size_t i = 0; i < spans.count; i++) count += (size_t)spans.items[i].length;
    const bool is_in_wall =
        tag->kind == PF_KEY && tag->destination.entry && !pf_object_covers_floor(compiled, object);
    pf_cell *cells = NULL;
    PF_TRY(pf_marker_set_add(set, tag, is_in_wall ? 5 * count : count, &cells));
    for (size_t i = 0; i < spans.count; i++) {
        const pf_span span = spans.items[i];
        for (int32_t x = span.x; x < span.x + span.length; x++) *cells++ = (pf_cell){x, span.y};
    }
    pf_marker *marker = &set->lists[tag->kind].items[set->lists[tag->kind].count - 1];
    marker->object = object;
    marker->cell = object->anchor;
    marker->cells.count = count;
    if (is_in_wall) marker->cells.count += list_floor_beside(compiled, marker->cells, cells);
    return PF_OK;
}

static pf_status add_objects(pf_marker_set *set, const pf_compiled_rules *compiled) {
    for (size_t i = 0; i < compiled->object_count; i++)
        for (const pf_marker_tag *tag = compiled->objects[i].tags; tag; tag = tag->next)
            PF_TRY(add_object(set, compiled, compiled->objects[i].object, tag));
    return PF_OK;
}

static pf_status add_given(pf_marker_set *set, pf_level_view view, pf_given_marker given) {
    const bool inside = pf_map_holds(view.edits->map, given.cell);
    if (inside) {
        const uint32_t stack = pf_content_stack(pf_edits_content(view.edits, given.cell));
        if (pf_tags_include(view.compiled->stacks[stack].total.tags, given.kind)) return PF_OK;
    }
    pf_cell *cells = NULL;
    PF_TRY(
        pf_marker_set_add(set, &(pf_marker_tag){.kind = given.kind, .name = ""}, inside, &cells));
    if (inside) *cells = given.cell;
    const pf_marker_list list = set->lists[given.kind];
    list.items[list.count - 1].cell = given.cell;
    return PF_OK;
}

/* All the floor along an edge is one marker, as any part of it will do. */
static pf_status add_edge(pf_marker_set *set, pf_level_view view, size_t number) {
    const pf_rule *rule = view.compiled->matcher.rules.items[number];
    const pf_box edge = pf_map_edge(view.edits->map, rule->edge->side);
    const int32_t length = edge.last.x - edge.first.x + edge.last.y - edge.first.y + 1;
    pf_cell *floor = pf_arena_allocate(&set->arena, (size_t)length, sizeof *floor), *cells = NULL;
    if (!floor) return PF_NO_MEMORY;
    size_t count = 0;
    for (pf_cell at = edge.first; at.y <= edge.last.y; at.y++)
        for (at.x = edge.first.x; at.x <= edge.last.x; at.x++)
            if (pf_is_floor(view, at) && pf_matches_edge(&view.compiled->matcher, number, at))
                floor[count++] = at;
    if (count == 0) return PF_OK;
    const pf_marker_tag tag = {.kind = (pf_marker_kind)rule->role, .name = rule->edge->pattern};
    PF_TRY(pf_marker_set_add(set, &tag, count, &cells));
    memcpy(cells, floor, count * sizeof *cells);
    return PF_OK;
}

static int compare_markers(const void *one, const void *other) {
    const pf_marker *ours = one, *theirs = other;
    const int order = pf_reading_order(ours->cell, theirs->cell);
    if (order != 0) return order;
    if (ours->object == theirs->object) return strcmp(ours->name, theirs->name);
    return !ours->object || (theirs->object && ours->object < theirs->object) ? -1 : 1;
}

static void sort_markers(pf_marker_list list) {
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].cells.count > 0) list.items[i].cell = list.items[i].cells.items[0];
    if (list.count > 1) qsort(list.items, list.count, sizeof *list.items, compare_markers);
}

static pf_status find_markers(pf_marker_set *set, pf_level_view view, pf_error *error) {
    const pf_map *map = view.edits->map;
    PF_TRY(add_tile_markers(set, view));
    PF_TRY(add_objects(set, view.compiled));
    for (size_t i = 0; i < map->given_count; i++) PF_TRY(add_given(set, view, map->given[i]));
    const pf_rules rules = view.compiled->matcher.rules;
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i]->edge && rules.items[i]->role <= PF_ROLE_EXIT)
            PF_TRY(add_edge(set, view, i));
    PF_TRY(pf_add_border_exits(set, view));
    for (int kind = 0; kind < PF_MARKER_KINDS; kind++) sort_markers(set->lists[kind]);
    return link_portals(set, view.compiled, error);
}

pf_status pf_marker_set_create(pf_level_view view, pf_marker_set **set, pf_error *error) {
    pf_arena arena = {.allocator = view.compiled->arena.allocator};
    pf_marker_set *made = pf_arena_allocate(&arena, 1, sizeof *made);
    if (!made) return PF_NO_MEMORY;
    made->arena = arena;
    const pf_status status = find_markers(made, view, error);
    if (status == PF_OK)
        *set = made;
    else
        pf_marker_set_destroy(made);
    return status;
}

void pf_marker_set_destroy(pf_marker_set *set) {
    if (!set) return;
    for (int kind = 0; kind < PF_MARKER_KINDS; kind++)
        pf_free(&set->arena.allocator, set->lists[kind].items);
    pf_free(&set->arena.allocator, set->links);
    pf_arena_free(&set->arena);
}

size_t pf_marker_set_bytes(const pf_marker_set *set) {
    if (!set) return 0;
    size_t bytes = set->arena.bytes + pf_allocation_size(set->links);
    for (int kind = 0; kind < PF_MARKER_KINDS; kind++)
        bytes += pf_allocation_size(set->lists[kind].items);
    return bytes;
}
