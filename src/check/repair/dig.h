/* The ways from the starts that break through the fewest solid spots. */
#ifndef PF_CHECK_REPAIR_DIG_H
#define PF_CHECK_REPAIR_DIG_H

#include "check/puzzle/cell_list.h"
#include "check/puzzle/puzzle.h"

typedef struct {
    const pf_grid *ground;
    const pf_grid *spared; /* NULL, or a grid whose floor is not to be dug */
    const pf_cells *goals; /* the dig may stop once it has got to a spot of each */
    size_t goal_count;
} pf_dig_plan;

/* Its arrays go by pf_puzzle_index. */
typedef struct {
    const pf_puzzle *puzzle;
    pf_dig_plan plan;
    pf_grid *cleared;   /* the ground with every wall open */
    uint32_t *depth;    /* the solid spots up to this one; PF_ABSENT if there is no way */
    uint32_t *previous; /* the last of those before it */
    uint32_t *cut_from; /* the spot from which corners were opened to get here, or PF_ABSENT */
    bool cut_corners;   /* then its ways may have needless cells */
} pf_dig;

/* Free the dig even if this fails. */
pf_status pf_dig_init(pf_dig *dig, const pf_puzzle *puzzle, pf_dig_plan plan);
void pf_dig_free(pf_dig *dig);

/* Adds the cells to open on the way to the shallowest of `spots`, or gives PF_UNREACHABLE.
 * A big body may add a cell more than once. */
pf_status pf_dig_trace(const pf_dig *dig, pf_cells spots, pf_cell_list *cells);

#endif
