/* The markers that tiles make. Exit tiles, and door tiles of one name, join where they touch. */
#include "level/markers.h"

enum { USUAL_HITS = 8 };

/* One mark on one cell. */
typedef struct {
    pf_cell cell;
    const pf_mark *mark;
    size_t leader;      /* an earlier hit of the same marker, or this one if it is the first */
    size_t cell_count;  /* of a first hit's marker */
    pf_cell *next_cell; /* where that marker's next cell goes */
} hit;

/* In reading order. */
typedef struct {
    hit *items;
    size_t count;
} hits;

static pf_status add_hits(const pf_allocator *allocator, hits *found, pf_cell cell,
                          const pf_mark *mark) {
    for (; mark; mark = mark->next, found->count++) {
        PF_TRY(PF_RESERVE(allocator, found->items, found->count + 1));
        found->items[found->count] = (hit){.cell = cell, .mark = mark, .leader = found->count};
    }
    return PF_OK;
}

static pf_status scan_row(pf_view view, int32_t y, hits *found) {
    const pf_stack_verdict *verdicts = view.book->stacks;
    const pf_content *row = pf_edits_row(view.edits, y);
    for (int32_t x = 0, width = view.edits->map->width; x < width; x++) {
        const pf_mark *marks = verdicts[pf_content_stack(row[x])].whole.marks;
        if (marks) PF_TRY(add_hits(&view.book->arena.allocator, found, (pf_cell){x, y}, marks));
    }
    return PF_OK;
}

static pf_status scan(pf_view view, hits *found) {
    for (int32_t y = 0; y < view.edits->map->height; y++) {
        bool *unmarked =
            pf_row_is_edited(view.edits, y) ? view.unmarked_edits : view.book->unmarked_rows;
        if (unmarked[y]) continue;
        const size_t before = found->count;
        PF_TRY(scan_row(view, y, found));
        unmarked[y] = found->count == before;
    }
    return PF_OK;
}

/* Half of the cells that share a side with this one, such that each pair is met once. */
static int cells_beside(pf_movement movement, pf_cell cell, pf_cell beside[3]) {
    const int32_t x = cell.x, y = cell.y;
    const bool odd = movement.stagger == PF_ODD_R || movement.stagger == PF_ODD_Q;
    if (movement.stagger == PF_UNSTAGGERED) {
        beside[0] = (pf_cell){x - 1, y};
        beside[1] = (pf_cell){x, y - 1};
    } else if (movement.stagger == PF_ODD_R || movement.stagger == PF_EVEN_R) {
        beside[0] = (pf_cell){x, y - 1};
        beside[1] = (pf_cell){y % 2 == odd ? x + 1 : x - 1, y - 1};
        beside[2] = (pf_cell){x - 1, y};
    } else {
        beside[0] = (pf_cell){x - 1, y};
        beside[1] = (pf_cell){x - 1, x % 2 == odd ? y + 1 : y - 1};
        beside[2] = (pf_cell){x, y - 1};
    }
    return movement.moves == 6 ? 3 : 2;
}

static size_t first_hit_from(hits found, pf_cell cell) {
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

static size_t first_of_marker(hit *items, size_t i) {
    for (; items[i].leader != i; i = items[i].leader)
        items[i].leader = items[items[i].leader].leader;
    return i;
}

static void join_with_cell(hits found, size_t i, pf_cell cell) {
    hit *items = found.items;
    for (size_t other = first_hit_from(found, cell);
         other < found.count && pf_reading_order(items[other].cell, cell) == 0; other++) {
        if (!pf_same_mark(items[i].mark, items[other].mark)) continue;
        const size_t ours = first_of_marker(items, i), theirs = first_of_marker(items, other);
        items[PF_MAX(ours, theirs)].leader = PF_MIN(ours, theirs);
    }
}

static void join_touching(hits found, pf_movement movement) {
    for (size_t i = 0; i < found.count; i++) {
        const pf_marker_kind kind = found.items[i].mark->kind;
        if (kind != PF_EXIT && kind != PF_DOOR) continue;
        pf_cell beside[3];
        const int count = cells_beside(movement, found.items[i].cell, beside);
        for (int side = 0; side < count; side++) join_with_cell(found, i, beside[side]);
    }
}

static pf_status add_markers(pf_marker_set *set, hits found) {
    hit *items = found.items;
    for (size_t i = 0; i < found.count; i++) items[first_of_marker(items, i)].cell_count++;
    for (size_t i = 0; i < found.count; i++) {
        hit *first = &items[first_of_marker(items, i)];
        if (!first->next_cell)
            PF_TRY(pf_marker_set_add(set, first->mark, first->cell_count, &first->next_cell));
        *first->next_cell++ = items[i].cell;
    }
    return PF_OK;
}

pf_status pf_add_tile_markers(pf_marker_set *set, pf_view view) {
    hits found = {pf_allocate(&set->arena.allocator, USUAL_HITS, sizeof(hit)), 0};
    if (!found.items) return PF_NO_MEMORY;
    pf_status status = scan(view, &found);
    if (status == PF_OK) {
        join_touching(found, pf_view_movement(view));
        status = add_markers(set, found);
    }
    pf_free(&set->arena.allocator, found.items);
    return status;
}
