/* Finding the jumps from a cell. */
#ifndef PF_CORE_FAN_H
#define PF_CORE_FAN_H

#include "core/jumps.h"

/* Each step of a sweep finds two jumps at most, and at most two sweeps cross a column. */
PF_INLINE uint32_t pf_longest_fan(const pf_board *board) {
    return 4 * (uint32_t)board->lattice.width + PF_HEADINGS + 1;
}

/* Lists the jumps along each heading in `ways`, and between any two of them, in a fixed order.
 * Returns how many it wrote, the one that ends the list included. */
uint32_t pf_fan_out(const pf_board *board, pf_cell cell, unsigned ways, pf_jump *list,
                    int64_t *work);

#endif
