/* Lists of cells, by index. */
#ifndef PF_CORE_INDICES_H
#define PF_CORE_INDICES_H

#include "core/board.h"

typedef struct {
    int32_t *items; /* from the board's allocator */
    size_t count;
} pf_indices;

pf_status pf_indices_add(const pf_board *board, pf_indices *indices, int32_t index);

/* Adds each place where the body fits that is at most `radius` moves from one of `centres`. */
pf_status pf_indices_add_near(const pf_board *board, pf_indices *indices, pf_cells centres,
                              int32_t radius);

int pf_indices_compare(const void *one, const void *other);
void pf_indices_sort(pf_indices *indices);

/* The list must be sorted. */
PF_INLINE bool pf_indices_hold(pf_indices indices, int32_t index) {
    return indices.count > 0 &&
           bsearch(&index, indices.items, indices.count, sizeof index, pf_indices_compare);
}

#endif
