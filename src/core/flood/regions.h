/* Connected components: which cells are joined, by steps in either direction. Cells in different
 * regions have no route between them. */
#ifndef PF_CORE_FLOOD_REGIONS_H
#define PF_CORE_FLOOD_REGIONS_H

#include "core/grid/data.h"

/* A cell that turns solid stays in it, so that a door can reopen at no cost. */
typedef struct {
    size_t references;
    int32_t parents[]; /* 0 for a cell that has never been floor */
} pf_region_forest;

typedef struct {
    pf_region_forest *forest; /* NULL until it is built */
    bool may_be_split;        /* by an edit; cells of one region may then have no route either */
} pf_regions;

/* Builds the regions, unless they exist and are exact. */
pf_status pf_regions_update(pf_regions *regions, const pf_grid_data *data);
pf_regions pf_regions_share(pf_regions regions);
void pf_regions_free(pf_regions *regions, const pf_grid_data *data);

/* `box` holds the cells that the edit may have given new steps. */
void pf_regions_notice_edit(pf_regions *regions, const pf_grid_data *data, const pf_grid_edit *edit,
                            pf_box box);

/* Path compression changes no region, so it is safe while the forest is shared. */
PF_INLINE int32_t pf_region_of(pf_region_forest *forest, int32_t index) {
    int32_t *parents = forest->parents;
    int32_t parent = parents[index];
    while (parents[parent] != parent) parent = parents[parent] = parents[parents[parent]];
    return parent;
}

PF_INLINE bool pf_known_apart(const pf_regions *regions, int32_t one, int32_t other) {
    return regions->forest &&
           pf_region_of(regions->forest, one) != pf_region_of(regions->forest, other);
}

#endif
