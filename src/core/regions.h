/* Which cells are joined, by steps in either direction. Cells in different regions have no route.
 * A new wall may split a region unseen; the regions are then in doubt, and prove only that. */
#ifndef PF_CORE_REGIONS_H
#define PF_CORE_REGIONS_H

#include "core/board.h"

/* A union-find forest. A cell that turns solid stays in it, so a door can reopen for nothing. */
typedef struct pf_regions {
    size_t references;
    int32_t parents[]; /* 0 for a cell that has never been floor */
} pf_regions;

/* Makes the regions exist and be beyond doubt. */
pf_status pf_regions_settle(pf_board *board);

pf_regions *pf_regions_retain(pf_regions *regions);
void pf_regions_drop(pf_board *board);

/* Shortening paths changes no region, so it is safe while the forest is shared. */
PF_INLINE int32_t pf_region_of(pf_regions *regions, int32_t index) {
    int32_t *parents = regions->parents;
    int32_t parent = parents[index];
    while (parents[parent] != parent) parent = parents[parent] = parents[parents[parent]];
    return parent;
}

PF_INLINE bool pf_known_apart(const pf_board *board, int32_t one, int32_t other) {
    return board->regions &&
           pf_region_of(board->regions, one) != pf_region_of(board->regions, other);
}

/* After an edit: the cell at `index` has turned solid, and had these moves. */
void pf_regions_close(pf_board *board, int32_t index, unsigned old_moves);

/* After an edit of the cell at `index`, which may have given new steps to the places in `box`. */
void pf_regions_open(pf_board *board, pf_box box, int32_t index);

void pf_regions_link(pf_board *board, int32_t one, int32_t other);

/* After any other edit that may have split a region. */
void pf_regions_doubt(pf_board *board);

#endif
