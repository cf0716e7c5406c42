/* What is kept between queries to make them faster. No cache changes an answer, and any can be
 * dropped at any time. */
#ifndef PF_CORE_SEARCH_CACHES_H
#define PF_CORE_SEARCH_CACHES_H

#include "core/search/bitboard.h"
#include "core/search/block_landmarks.h"
#include "core/search/jump_graph.h"

/* A cell that the last edit closed. If it reopens before the cell landmarks are built further, as a
 * door or a trial wall does, they are as good as they were. */
typedef struct {
    int32_t index; /* 0 if there is none */
    pf_terrain terrain;
    int stale_landmarks;
} pf_closed_cell;

typedef struct pf_caches {
    pf_regions regions;
    pf_block_landmarks block_landmarks;

    /* For plain floor. */
    pf_cell_landmarks cell_landmarks;
    pf_closed_cell last_closed;
    pf_jump_bits jump_bits;
    pf_jump_graph jump_graph;
    pf_bitboard *bitboard;
    pf_grid_data
        *scratch_data; /* a copy of the grid's, for lazy_search.c to put walls in; or NULL */
    pf_jump_graph scratch_graph;

    /* The work that searches have paid towards each. */
    int64_t region_budget, block_budget, cell_budget;
} pf_caches;

/* Both give NULL if memory runs out. A copy shares what it can, and drops the rest. */
pf_caches *pf_caches_create(const pf_grid_data *data);
pf_caches *pf_caches_copy(const pf_caches *caches, const pf_blocks *blocks);

void pf_caches_destroy(pf_caches *caches, const pf_grid_data *data);
size_t pf_caches_bytes(const pf_caches *caches);

/* Repairs or drops all that the edit has made untrue. */
void pf_caches_notice_edit(pf_caches *caches, pf_blocks *blocks, const pf_grid_edit *edit);

/* After a change to the cells in the boxes: the jump bits and the bitboard. */
void pf_caches_update_bits(pf_caches *caches, const pf_grid_data *data, const pf_boxes *boxes);

pf_status pf_caches_build_cell_landmarks(pf_caches *caches, pf_blocks *blocks, bool builds_rows);

/* What each search has done: about one for each cell that a plain BFS would reach in the time. */
typedef struct {
    int64_t jumps, bitboard, blocks;
    bool was_refused; /* the regions ruled out a goal */
} pf_search_work;

PF_INLINE int64_t pf_all_work(pf_search_work work) {
    return work.jumps + work.bitboard + work.blocks;
}

/* Searches pay for the caches: a part is built once they have done about as much work as it costs.
 * So no query stalls, and a grid that is seldom asked builds little. `map` is working memory. */
void pf_caches_pay(pf_caches *caches, pf_blocks *blocks, pf_distance_map *map, pf_search_work work,
                   bool has_failed);

/* Regions spare only searches that fail, so they are asked while failures have paid for that. On
 * a large grid, asking those that are current is as nothing beside a search. */
PF_INLINE bool pf_caches_regions_pay(pf_caches *caches, const pf_blocks *blocks) {
    enum { LOOKUP_WORK = 8, MANY_BLOCKS = 64 };
    if (blocks->count >= MANY_BLOCKS && pf_regions_are_current(&caches->regions, blocks))
        return true;
    if (caches->region_budget == 0) return false;
    const int64_t price = LOOKUP_WORK + pf_regions_price(&caches->regions, blocks);
    if (caches->region_budget < price) return false;
    caches->region_budget -= price;
    return true;
}

#endif
