/* The supercover of a line: every cell that the segment between two centres touches. */
#ifndef PF_CORE_SIGHT_LINE_H
#define PF_CORE_SIGHT_LINE_H

#include "core/grid/data.h"

typedef bool pf_cell_test(const pf_grid_data *data, int32_t index, const void *context);

/* Whether every cell that the line touches, or passes nearer than `margin` to, passes the test.
 * The two ends are not tested. */
bool pf_line_passes(const pf_grid_data *data, pf_cell one, pf_cell other, double margin,
                    pf_cell_test *test, const void *context);

#endif
