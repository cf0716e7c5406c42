/* The cells along the straight line between two centres. */
#ifndef PF_CORE_LINE_H
#define PF_CORE_LINE_H

#include "core/board.h"

typedef bool pf_cell_test(const pf_board *board, int32_t index, const void *context);

/* Whether every cell that the line touches, or passes nearer than `margin` to, passes the test.
 * The two ends are not tested. */
bool pf_line_passes(const pf_board *board, pf_cell one, pf_cell other, double margin,
                    pf_cell_test *test, const void *context);

#endif
