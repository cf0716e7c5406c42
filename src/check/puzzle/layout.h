/* A puzzle cut into regions, within which a walker goes to and fro and nothing happens to it.
 * Each spot on a gate, a key or a one-way tile is a region of its own. */
#ifndef PF_CHECK_PUZZLE_LAYOUT_H
#define PF_CHECK_PUZZLE_LAYOUT_H

#include "check/puzzle/locks.h"

/* A step that leaves its region or needs a gate open. One that can cut either of two corners is
 * listed for each. */
typedef struct {
    pf_cell from, to;
    double cost;
    uint32_t first_gate, gate_count; /* in the layout's `needs` */
    bool is_link, one_way;
} pf_crossing;

typedef struct {
    pf_puzzle *puzzle;
    pf_locks locks;
    pf_grid *open;  /* with every gate open */
    pf_grid *plain; /* its regions are the layout's. Either may be one of the puzzle's. */
    pf_crossing *crossings;
    uint32_t *needs;
    uint32_t crossing_count, need_count;
} pf_layout;

/* `walls` are solid cells to make gates of. Free the layout even if this fails. */
pf_status pf_layout_init(pf_layout *layout, pf_puzzle *puzzle, pf_cells walls);
void pf_layout_free(pf_layout *layout);

static inline pf_need pf_crossing_need(const pf_layout *layout, uint32_t crossing) {
    const pf_crossing *step = &layout->crossings[crossing];
    return step->gate_count ? (pf_need){layout->needs + step->first_gate, step->gate_count}
                            : (pf_need){0};
}

/* A name for the region of a spot that is walkable with every gate open. */
pf_status pf_layout_region(const pf_layout *layout, pf_cell spot, uint64_t *region);

#endif
