/* The flood: the cost between some sources and every cell, found layer by layer. */
#ifndef PF_CORE_FLOOD_H
#define PF_CORE_FLOOD_H

#include "core/indices.h"
#include "core/steps.h"

#define PF_NO_STEPS UINT16_MAX

/* What a flood of the whole board found. Equal steps are only counted, in less memory. */
typedef struct {
    void *values;
    pf_cost step; /* what each counted step is worth; 0 if `values` holds costs */
} pf_distances;

/* PF_LEAVING gives the costs from the sources, and PF_ENTERING those to them. */
typedef struct {
    pf_board *board;
    pf_sense sense;
    pf_metric metric;
    pf_cost limit;
} pf_flood;

/* Floods the whole board. `distances` keeps its memory from one call to the next. */
pf_status pf_flood_board(const pf_flood *flood, pf_indices sources, pf_distances *distances);

/* Floods into the scratch ledger, in time that depends only on the cells reached. The caller
 * resets the ledger, even after a failure. */
pf_status pf_flood_ledger(const pf_flood *flood, pf_indices sources);

/* Floods from every cell that has a cost already, lowering each where a neighbour can. */
pf_status pf_flood_again(const pf_flood *flood, pf_cost *costs);

/* Makes `distances` hold costs, whatever it held. */
pf_status pf_distances_widen(const pf_board *board, pf_distances *distances);

PF_INLINE pf_cost pf_distance_at(const pf_distances *distances, int32_t index) {
    if (distances->step == 0) return ((const pf_cost *)distances->values)[index];
    const uint16_t steps = ((const uint16_t *)distances->values)[index];
    return steps == PF_NO_STEPS ? PF_UNREACHED : steps * distances->step;
}

/* About how long a flood takes, in the units that searches count their work in. */
PF_INLINE int64_t pf_flood_work(const pf_board *board) {
    const int64_t work_a_cell = pf_has_equal_steps(board) ? 1 : board->lattice.moves;
    return board->census.floor * work_a_cell + board->lattice.size / 8;
}

#endif
