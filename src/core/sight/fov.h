/* What the rest of the core needs of a field of view. */
#ifndef PF_CORE_SIGHT_FOV_H
#define PF_CORE_SIGHT_FOV_H

#include "core/grid/data.h"

/* A copy of the cells round a viewer, a byte for each, with an opaque border. Zeroed, it is empty.
 * Positions in it may lie past an edge that wraps. */
typedef struct {
    bool is_cast;
    bool is_whole; /* no light went deeper than it was cast */
    pf_cell viewer;
    pf_box box;
    int32_t centre, east, south; /* the viewer's index, and the offsets of the two axes */
    uint8_t *cells;
    struct pf_beam *beams; /* a stack */

    /* At each depth, the farthest column that is within the radius. */
    double squared_radius;
    int32_t *limits, limit_count;
} pf_sight_window;

void pf_sight_window_free(pf_sight_window *window, const pf_allocator *allocator);
size_t pf_sight_window_bytes(const pf_sight_window *window);

/* As pf_visible, for cells of the grid. */
bool pf_is_visible(const pf_grid_data *data, pf_cell one, pf_cell other);

/* The same for a cell at most `within` moves from a goal, but quicker when many cells are
 * asked about in turn. Clear `is_cast` whenever the grid or `within` may have changed. */
bool pf_sees_goal(pf_sight_window *window, const pf_grid_data *data, pf_cell goal, int32_t within,
                  pf_cell cell);

#endif
