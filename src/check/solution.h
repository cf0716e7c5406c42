/* All that the rules ask of a puzzle. */
#ifndef PF_CHECK_SOLUTION_H
#define PF_CHECK_SOLUTION_H

#include "check/reach/dead_ends.h"
#include "check/reach/exit_lists.h"

/* Its arrays lie in the puzzle's arena. */
typedef struct {
    pf_puzzle *puzzle;
    pf_explorer explorer; /* zeroed where the puzzle is too plain to need one */
    bool *exits_reached, *keys_reached;
    double *costs;          /* of each exit; negative if unknown */
    pf_exit_list *by_spawn; /* NULL if only one spawn is usable */
    pf_dead_ends dead_ends;
    /* What was past the limit. With `reach`, whatever is not marked as reached may yet be. */
    struct {
        bool reach, spawns, dead_ends, costs;
    } unknown;
} pf_solution;

/* The puzzle needs a usable spawn. Free the solution even if this fails. */
pf_status pf_solve(pf_solution *solution, pf_puzzle *puzzle);
void pf_solution_free(pf_solution *solution);

/* The cheapest of `spots` in a range. Gives a negative cost if it has none of them. */
pf_status pf_cheapest_spot(pf_field *range, pf_cells spots, pf_cell *spot, double *cost);

#endif
