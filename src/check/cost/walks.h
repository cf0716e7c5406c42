/* The cells of a cheapest walk to each exit. */
#ifndef PF_CHECK_COST_WALKS_H
#define PF_CHECK_COST_WALKS_H

#include "check/solution.h"

/* Fills in one walk for each exit, made in `arena`. One whose cost is unknown is left empty. */
pf_status pf_find_walks(pf_solution *solution, pf_arena *arena, pf_cells *walks);

#endif
