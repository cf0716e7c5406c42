/* Keeps a board's pf_census. */
#ifndef PF_CORE_CENSUS_H
#define PF_CORE_CENSUS_H

#include "core/board.h"

/* Counts the places of `box` in (sign 1) or out (sign -1). One-way cells are not counted here, and
 * `islands` is exact only on a plain board. */
void pf_census_count(pf_board *board, pf_box box, int32_t sign);

#endif
