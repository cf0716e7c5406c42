/* From the side: which jump cannot be made, and which blocks to add or cells to open for it. */
#ifndef PF_CHECK_SOLVER_SIDE_REPAIR_H
#define PF_CHECK_SOLVER_SIDE_REPAIR_H

#include "check/solver/repair.h"

/* It is not found if walls or doors are the cause, or past the limit. */
pf_status pf_find_failed_jump(pf_puzzle *puzzle, const pf_objective *goal, pf_failed_jump *failed);

/* Fills in each repair's `jump`, `fix` and `blocks`. */
pf_status pf_find_side_view_repairs(const pf_solution *solution, pf_exit_repair *repairs,
                                    size_t count);

#endif
