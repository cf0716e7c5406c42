#include "level/markers.h"

#include <stdlib.h>
#include <string.h>

#include "level/portals.h"

pf_status pf_marker_set_add(pf_marker_set *set, const pf_mark *mark, size_t cell_count,
                            pf_cell **cells) {
    pf_marker_list *list = &set->lists[mark->kind];
    *cells = pf_arena_allocate(&set->arena, cell_count, sizeof **cells);
    if (!*cells) return PF_NO_MEMORY;
    PF_TRY(PF_RESERVE(&set->arena.allocator, list->items, list->count + 1));
    list->items[list->count++] = (pf_marker){.name = mark->name,
                                             .cells = {*cells, cell_count},
                                             .destination = mark->destination,
                                             .guessed = mark->guessed};
    return PF_OK;
}

static pf_status add_object(pf_marker_set *set, const pf_rulebook *book, const pf_object *object,
                            const pf_mark *mark) {
    const pf_span *spans = object->spans;
    size_t span_count = object->span_count, count = 0;
    pf_span standing;
    if (mark->kind == PF_SPAWN && span_count > 0) {
        const pf_cell cell = pf_standing_cell(book, object);
        standing = (pf_span){cell.x, cell.y, 1};
        spans = &standing;
        span_count = 1;
    }
    for (size_t i = 0; i < span_count; i++) count += (size_t)spans[i].length;
    pf_cell *cells = NULL;
    PF_TRY(pf_marker_set_add(set, mark, count, &cells));
    for (size_t i = 0; i < span_count; i++) {
        const pf_span span = spans[i];
        for (int32_t x = span.x; x < span.x + span.length; x++) *cells++ = (pf_cell){x, span.y};
    }
    const pf_marker_list list = set->lists[mark->kind];
    list.items[list.count - 1].object = object;
    list.items[list.count - 1].cell = object->anchor;
    return PF_OK;
}

static pf_status add_objects(pf_marker_set *set, const pf_rulebook *book) {
    for (size_t i = 0; i < book->object_count; i++)
        for (const pf_mark *mark = book->objects[i].marks; mark; mark = mark->next)
            PF_TRY(add_object(set, book, book->objects[i].object, mark));
    return PF_OK;
}

static pf_status add_given(pf_marker_set *set, pf_view view, pf_given_marker given) {
    const bool inside = pf_map_holds(view.edits->map, given.cell);
    if (inside) {
        const uint32_t stack = pf_content_stack(pf_edits_content(view.edits, given.cell));
        if (pf_marks_include(view.book->stacks[stack].whole.marks, given.kind)) return PF_OK;
    }
    pf_cell *cells = NULL;
    PF_TRY(pf_marker_set_add(set, &(pf_mark){.kind = given.kind, .name = ""}, inside, &cells));
    if (inside) *cells = given.cell;
    const pf_marker_list list = set->lists[given.kind];
    list.items[list.count - 1].cell = given.cell;
    return PF_OK;
}

static int compare_markers(const void *one, const void *other) {
    const pf_marker *ours = one, *theirs = other;
    const int order = pf_reading_order(ours->cell, theirs->cell);
    if (order != 0) return order;
    if (ours->object == theirs->object) return strcmp(ours->name, theirs->name);
    return !ours->object || (theirs->object && ours->object < theirs->object) ? -1 : 1;
}

static void put_in_order(pf_marker_list list) {
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].cells.count > 0) list.items[i].cell = list.items[i].cells.items[0];
    if (list.count > 1) qsort(list.items, list.count, sizeof *list.items, compare_markers);
}

static pf_status find_markers(pf_marker_set *set, pf_view view, pf_error *error) {
    const pf_map *map = view.edits->map;
    PF_TRY(pf_add_tile_markers(set, view));
    PF_TRY(add_objects(set, view.book));
    for (size_t i = 0; i < map->given_count; i++) PF_TRY(add_given(set, view, map->given[i]));
    PF_TRY(pf_add_border_exits(set, view));
    for (int kind = 0; kind < PF_MARKER_KINDS; kind++) put_in_order(set->lists[kind]);
    return pf_link_portals(set, view.book, error);
}

pf_status pf_marker_set_create(pf_view view, pf_marker_set **set, pf_error *error) {
    pf_arena arena = {.allocator = view.book->arena.allocator};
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
    size_t bytes = set->arena.bytes + pf_block_size(set->links);
    for (int kind = 0; kind < PF_MARKER_KINDS; kind++)
        bytes += pf_block_size(set->lists[kind].items);
    return bytes;
}
