/* Why an exit is unreachable, and which cells to open for it. */
#ifndef PF_CHECK_SOLVER_REPAIR_H
#define PF_CHECK_SOLVER_REPAIR_H

#include "check/solver/solution.h"

enum { PF_MAX_REPAIRS = 1000 }; /* for one level and agent */

/* From the side, the first jump on the way that cannot be made. */
typedef struct {
    bool is_found;
    pf_cell from, to;
} pf_failed_jump;

typedef struct {
    uint32_t exit;
    pf_cells fix;    /* empty if opening cells cannot help */
    pf_cells blocks; /* from the side, cells to make solid as well */
    pf_failed_jump jump;
    const pf_marker *warp; /* one that the shortest way there would cross, or NULL */
} pf_exit_repair;

/* Fills in each repair but its `exit`, in the puzzle's arena. A fix opens a door only where no wall
 * would do. */
pf_status pf_find_repairs(const pf_solution *solution, pf_exit_repair *repairs, size_t count);

/* Marks a minimal set of the locks' colours whose keys would open the way to an unreachable exit.
 * It marks none if doors are not the cause. */
pf_status pf_find_missing_keys(pf_reach *search, uint32_t exit, bool *missing);

#endif
