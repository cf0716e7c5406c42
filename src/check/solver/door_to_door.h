/* The route to each exit from the nearest spawn or arrival, other than the exit's own arrivals. */
#ifndef PF_CHECK_SOLVER_DOOR_TO_DOOR_H
#define PF_CHECK_SOLVER_DOOR_TO_DOOR_H

#include "check/solver/costs.h"
#include "check/solver/solution.h"

/* An exit's own arrivals count if nothing else reaches it, or the solution has no `by_spawn`. Each
 * of out->costs must be negative to begin with. */
pf_status pf_route_to_exits(pf_solution *solution, const pf_exit_routes *out);

#endif
