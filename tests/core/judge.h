/* Asks the engine a question, and asserts that its answers are the model's. Each returns
 * PF_NO_MEMORY if the engine did, and PF_OK otherwise. */
#ifndef TESTS_CORE_JUDGE_H
#define TESTS_CORE_JUDGE_H

#include "core/dice.h"

/* Covers nearest, distance, step and reachable, and compares with a freshly built grid. */
pf_status judge_route(const model *world, pf_grid *grid, const question *asked);

/* `field` was made from the question's goals and options, as a range if `is_range`. */
pf_status judge_field(const model *world, pf_field *field, const question *asked, bool is_range);

/* Takes the question's blocked cells as walls, and its avoided cells as starts. */
pf_status judge_would_block(const model *world, pf_grid *grid, const question *asked);

#endif
