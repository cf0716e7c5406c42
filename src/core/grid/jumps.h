/* The jumps and falls of a grid that is seen from the side, as lists of far edges. They follow from
 * the cells alone. They are worked out when a query first needs them, and after an edit, only those
 * that come near it are worked out again. */
#ifndef PF_CORE_GRID_JUMPS_H
#define PF_CORE_GRID_JUMPS_H

#include <assert.h>

#include "core/grid/data.h"

/* Most jumps cost no less than a walk, or than another jump with a walk before or after it. Leaving
 * those out changes no cost, unless obstacles are in the way. */
typedef enum { PF_NEEDED_JUMPS, PF_ALL_JUMPS, PF_JUMP_SETS } pf_jump_set;

/* A list is in the order of `other`, and ends where that is 0. */
typedef struct {
    int32_t other;
    int32_t cost; /* at the end of a forward list: the lowest row that the flights enter */
} pf_jump_edge;

enum { PF_MOST_EDITED_BOXES = 16, PF_PAGE_CELLS = 16 };

/* Where each index's list begins; edge 0 is an empty list. Most of a level is air, so this is a
 * page table. Its entries come first, and give the places in the same array where pages begin. */
typedef struct {
    uint32_t *words;
    uint32_t count;
} pf_list_starts;

/* Zeroed, nothing is known yet. */
typedef struct pf_jump_lists {
    pf_list_starts starts[2]; /* for each sense */
    pf_jump_edge *edges;
    uint32_t count, built_count; /* a list that changes is written anew, after the rest */
    int edited_count;
    pf_box edited[PF_MOST_EDITED_BOXES];
} pf_jump_lists;

/* All indices without a page of their own share one of zeros, which must not be written to. */
PF_INLINE uint32_t *pf_list_start(pf_list_starts starts, int32_t index) {
    return &starts.words[starts.words[(uint32_t)index / PF_PAGE_CELLS] +
                         (uint32_t)index % PF_PAGE_CELLS];
}

/* The backward lists are made from the forward ones, so PF_BACKWARD asks for both. */
pf_status pf_update_jump_lists(const pf_grid_data *data, pf_jump_set set, pf_sense sense);

PF_INLINE bool pf_knows_jumps(const pf_grid_data *data, pf_jump_set set, pf_sense sense) {
    return !data->jumps ||
           (data->jumps[set].starts[sense].words && data->jumps[set].edited_count == 0);
}

/* Call this before reading far edges. */
PF_INLINE pf_status pf_find_jumps(const pf_grid_data *data, pf_jump_set set, pf_sense sense) {
    return PF_RARELY(!pf_knows_jumps(data, set, sense)) ? pf_update_jump_lists(data, set, sense)
                                                        : PF_OK;
}

PF_INLINE const pf_jump_edge *pf_jumps_at(const pf_grid_data *data, pf_jump_set set, int32_t index,
                                          pf_sense sense) {
    assert(pf_knows_jumps(data, set, sense));
    return data->jumps[set].edges + *pf_list_start(data->jumps[set].starts[sense], index);
}

/* Gives `data` its own copy of another's lists, or empty ones if that is NULL. */
pf_status pf_jumps_copy(pf_grid_data *data, const pf_jump_lists *lists);
void pf_jumps_free(pf_grid_data *data);
size_t pf_jumps_bytes(const pf_grid_data *data);

/* The boxes hold every position whose footing or cost may have changed. */
void pf_jumps_notice_edit(pf_grid_data *data, const pf_boxes *boxes);

#endif
