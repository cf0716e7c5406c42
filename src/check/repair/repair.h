/* What would put an unreachable exit right. */
#ifndef PF_CHECK_REPAIR_REPAIR_H
#define PF_CHECK_REPAIR_REPAIR_H

#include "check/solution.h"

enum { PF_MAX_REPAIRS = 1000 }; /* for one level and agent */

typedef struct {
    uint32_t exit;
    pf_cells fix; /* empty if opening cells cannot help */
} pf_repair;

/* Fills in each `fix`, in the puzzle's arena. It opens a door only where no wall would do. */
pf_status pf_find_repairs(const pf_solution *solution, pf_repair *repairs, size_t count);

/* Marks, among the locks' colours, some whose keys would open the way to an unreachable exit, with
 * none needless. It marks none if doors are not the cause. */
pf_status pf_find_missing_keys(pf_explorer *explorer, uint32_t exit, bool *missing);

#endif
