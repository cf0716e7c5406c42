/* A list of cells that grows. */
#ifndef PF_CHECK_PUZZLE_CELL_LIST_H
#define PF_CHECK_PUZZLE_CELL_LIST_H

#include "base/memory.h"
#include "pathfind.h"

/* Begin with `(pf_cell_list){0}`, and free `items` at the end. */
typedef struct {
    pf_cell *items;
    size_t count;
} pf_cell_list;

static inline pf_cells pf_listed_cells(pf_cell_list list) {
    return (pf_cells){list.items, list.count};
}

pf_status pf_cell_list_add(const pf_allocator *allocator, pf_cell_list *list, pf_cells cells);

/* Puts the list in reading order, with each cell once. */
void pf_cell_list_tidy(pf_cell_list *list);

/* Orders two pf_cell as they are read, for qsort and bsearch. */
int pf_compare_cells(const void *one, const void *other);

pf_status pf_keep_cells(pf_arena *arena, pf_cells cells, pf_cells *copy);

#endif
