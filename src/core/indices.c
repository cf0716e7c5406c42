#include "core/indices.h"

pf_status pf_indices_add(const pf_board *board, pf_indices *indices, int32_t index) {
    PF_TRY(PF_RESERVE(&board->allocator, indices->items, indices->count + 1));
    indices->items[indices->count++] = index;
    return PF_OK;
}

pf_status pf_indices_add_near(const pf_board *board, pf_indices *indices, pf_cells centres,
                              int32_t radius) {
    for (size_t i = 0; i < centres.count; i++) {
        if (!pf_contains(&board->lattice, centres.items[i])) continue;
        pf_disc disc = pf_disc_round(&board->lattice, centres.items[i], radius);
        for (int32_t index = 0; pf_disc_next(&disc, &index);)
            if (board->cost[index]) PF_TRY(pf_indices_add(board, indices, index));
    }
    return PF_OK;
}

int pf_indices_compare(const void *one, const void *other) {
    return *(const int32_t *)one - *(const int32_t *)other;
}

void pf_indices_sort(pf_indices *indices) {
    if (indices->count > 1)
        qsort(indices->items, indices->count, sizeof *indices->items, pf_indices_compare);
}
