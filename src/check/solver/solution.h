/* Every answer that the rules need about a puzzle. */
#ifndef PF_CHECK_SOLVER_SOLUTION_H
#define PF_CHECK_SOLVER_SOLUTION_H

#include "check/solver/reachability.h"

/* Its arrays lie in the puzzle's arena. */
typedef struct {
    pf_puzzle *puzzle;
    pf_reach search; /* zeroed if the puzzle is too simple to need one, or too large for one */
    bool *exits_reached, *keys_reached;
    bool *exits_unreachable; /* for certain */
    double *costs;           /* of each exit; negative if unknown */
    pf_exit_list *by_spawn;  /* NULL if only one spawn is usable */
    pf_dead_ends dead_ends;
    /* The questions that were past the limit. With `reach`, the others were not asked. */
    struct {
        bool reach, spawns, dead_ends, costs;
    } undecided;
} pf_solution;

/* The puzzle needs a usable spawn. With `routes`, each exit whose cost is known also gets a
 * cheapest route, made in `arena`. Free the solution even if this fails. */
pf_status pf_solve(pf_solution *solution, pf_puzzle *puzzle, pf_cells *routes, pf_arena *arena);
void pf_solution_free(pf_solution *solution);

/* Sets each cell that the body can get to cover to `value`, which no cell may have yet. From the
 * side, it sets the positions where the body can get to stand. */
pf_status pf_mark_reached_cells(pf_solution *solution, uint8_t *cells, uint8_t value);

#endif
