/* The cheapest route from any spawn to each exit. */
#ifndef PF_CHECK_SOLVER_COSTS_H
#define PF_CHECK_SOLVER_COSTS_H

#include "check/solver/regions.h"

typedef struct {
    const bool *wanted; /* for each exit; NULL for all. The search may stop once it has these. */
    double *costs;      /* gets the cost of each wanted exit, or -1 if there is no route */
    pf_cells *routes;   /* if not NULL, gets every cell of the route to each wanted exit */
    pf_arena *arena;    /* for those */
} pf_exit_routes;

/* Routes on one of the puzzle's grids, whose doors stay as they are. Only from above. */
pf_status pf_route_without_keys(pf_puzzle *puzzle, pf_grid *grid, const pf_exit_routes *out);

/* The same, as though a player could walk across the warps. It serves from the side too, but there
 * it leaves out the routes that are past the limit. */
pf_status pf_route_across_warps(pf_puzzle *puzzle, pf_grid *grid, const pf_exit_routes *out);

/* Routes that fetch keys on the way, and so may cross themselves. Every wanted exit must be
 * reachable. */
pf_status pf_route_with_keys(const pf_partition *partition, const pf_exit_routes *out);

#endif
