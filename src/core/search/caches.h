/* What is kept between queries to make them faster. No cache changes an answer, and any can be
 * dropped at any time. */
#ifndef PF_CORE_SEARCH_CACHES_H
#define PF_CORE_SEARCH_CACHES_H

#include "core/search/bitboard.h"
#include "core/search/jump_graph.h"

/* A cell that the last edit closed, and how things stood before. If it reopens before any cache
 * has been built further, as a door or a trial wall does, the caches are as good as they were. */
typedef struct {
    int32_t index; /* 0 if there is none */
    pf_terrain terrain;
    bool regions_may_be_split;
    int stale_landmarks;
} pf_closed_cell;

typedef struct pf_caches {
    pf_regions regions;
    pf_landmarks landmarks;
    pf_jump_bits jump_bits;
    pf_jump_graph jump_graph;
    pf_bitboard *bitboard;
    pf_closed_cell last_closed;
    int64_t landmark_budget, region_budget; /* the work that searches have paid towards them */
} pf_caches;

/* Both give NULL if memory runs out. A copy shares what it can, and drops the rest. */
pf_caches *pf_caches_create(const pf_grid_data *data);
pf_caches *pf_caches_copy(const pf_caches *caches, const pf_grid_data *data);

void pf_caches_destroy(pf_caches *caches, const pf_grid_data *data);
size_t pf_caches_bytes(const pf_caches *caches);

/* Repairs or drops all that the edit has made untrue. */
void pf_caches_notice_edit(pf_caches *caches, const pf_grid_data *data, const pf_grid_edit *edit);

pf_status pf_caches_update_regions(pf_caches *caches, const pf_grid_data *data);
pf_status pf_caches_build_landmarks(pf_caches *caches, const pf_grid_data *data,
                                    pf_flood_memory *memory);

/* Searches pay for the caches: a part is built once they have done as much work as it costs. So no
 * query stalls, and a grid that is seldom asked builds little. This takes work that exact regions
 * might have saved, and returns false if they are exact already. */
bool pf_caches_pay_for_regions(pf_caches *caches, const pf_grid_data *data, int64_t work);
void pf_caches_pay_for_landmarks(pf_caches *caches, const pf_grid_data *data,
                                 pf_flood_memory *memory, int64_t work);

#endif
