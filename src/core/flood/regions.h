/* Connected components: which cells are joined, by steps in either direction. Cells in different
 * regions have no route between them. */
#ifndef PF_CORE_FLOOD_REGIONS_H
#define PF_CORE_FLOOD_REGIONS_H

#include "core/flood/blocks.h"

/* Zeroed, they are not built. */
typedef struct {
    uint32_t *firsts;  /* for each block, the number of its first component */
    uint32_t *sets;    /* for each component, a set */
    uint32_t *parents; /* for each set: a union-find forest, whose roots are the regions */
    uint32_t component_count, set_count;
    uint32_t built_count; /* of components, when they were last built whole */
    uint64_t edit_count;  /* of the blocks, when they were last brought up to date */
    bool may_have_split;  /* by one of the edits since */
} pf_regions;

PF_INLINE bool pf_regions_are_current(const pf_regions *regions, const pf_blocks *blocks) {
    return regions->firsts && regions->edit_count == blocks->edit_count;
}

/* Builds the regions, or brings them up to date with the edits since. */
pf_status pf_regions_update(pf_regions *regions, pf_blocks *blocks);

/* About the work that would take, as a distance map counts it. */
int64_t pf_regions_price(const pf_regions *regions, const pf_blocks *blocks);

/* Of a cell where the body fits. The regions must be current. It is never 0. */
uint32_t pf_region_of(pf_regions *regions, const pf_blocks *blocks, pf_cell cell);

pf_status pf_regions_copy(const pf_regions *regions, const pf_blocks *blocks, pf_regions *copy);
void pf_regions_free(pf_regions *regions, const pf_allocator *allocator);
size_t pf_regions_bytes(const pf_regions *regions);

#endif
