/* The transitions of a puzzle that is seen from the side. */
#ifndef PF_CHECK_SOLVER_JUMPS_H
#define PF_CHECK_SOLVER_JUMPS_H

#include "check/solver/regions.h"

/* Fills in a partition that has its locks. Every step but a walk along a ledge is a transition. */
pf_status pf_find_side_view_transitions(pf_partition *partition);

/* Appends the cells that a transition passes, but for the one that it leaves. */
pf_status pf_append_transition_cells(const pf_partition *partition, const pf_transition *step,
                                     pf_cell_vector *cells);

#endif
