#include "check/puzzle/cell_list.h"

#include <stdlib.h>

#include "level/map.h"

pf_status pf_cell_list_add(const pf_allocator *allocator, pf_cell_list *list, pf_cells cells) {
    PF_TRY(PF_RESERVE(allocator, list->items, list->count + cells.count));
    for (size_t i = 0; i < cells.count; i++) list->items[list->count++] = cells.items[i];
    return PF_OK;
}

int pf_compare_cells(const void *one, const void *other) {
    return pf_reading_order(*(const pf_cell *)one, *(const pf_cell *)other);
}

void pf_cell_list_tidy(pf_cell_list *list) {
    if (list->count == 0) return;
    qsort(list->items, list->count, sizeof *list->items, pf_compare_cells);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (pf_compare_cells(&list->items[i], &list->items[kept - 1]) != 0)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

pf_status pf_keep_cells(pf_arena *arena, pf_cells cells, pf_cells *copy) {
    const pf_cell *items = pf_arena_duplicate(arena, cells.items, cells.count, sizeof *items);
    if (!items) return PF_NO_MEMORY;
    *copy = (pf_cells){items, cells.count};
    return PF_OK;
}
