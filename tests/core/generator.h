/* Random grids, edits and queries. */
#ifndef TESTS_CORE_GENERATOR_H
#define TESTS_CORE_GENERATOR_H

#include "core/model.h"
#include "helpers/random.h"

/* Which features a random grid and its edits may have. Many have none, to reach JPS.
 */
typedef struct {
    uint64_t seed;
    bool costs, oneways, links, fences, is_side_view;
    pf_cell edited; /* last, so that the edit can be undone */
    pf_terrain replaced;
} generator;

/* A seed with this bit gives a grid that is seen from the side. */
#define SIDE_VIEW_SEED (UINT64_C(1) << 40)

static inline generator generator_from(uint64_t seed) {
    return (generator){seed, .is_side_view = seed & SIDE_VIEW_SEED};
}

model random_model(generator *gen);

/* Mostly floor, and now and then a wall or a cell off the grid. */
pf_cell random_cell(generator *gen, const model *world);

/* Makes one edit to the grid and, if that succeeds, to the model. */
pf_status random_edit(generator *gen, model *world, pf_grid *grid);

/* The options point into the struct, so it must not be moved. */
typedef struct {
    pf_cell start;
    pf_cells goals;
    pf_options options;
    pf_cell goal_cells[MODEL_LIST], blocked[MODEL_LIST], avoid[MODEL_LIST], stop[MODEL_LIST];
    double costs[MODEL_LIST];
} question;

void random_question(generator *gen, const model *world, question *asked);

/* Gives the question's goals new costs, or none. */
void random_costs(generator *gen, question *asked);

#endif
