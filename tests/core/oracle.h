/* Asks the engine a question, and asserts that its answers are the model's. Each returns
 * PF_NO_MEMORY if the engine did, and PF_OK otherwise. */
#ifndef TESTS_CORE_ORACLE_H
#define TESTS_CORE_ORACLE_H

#include "core/generator.h"

/* Covers nearest, distance, step and reachable, and compares with a freshly built grid. */
pf_status check_route(const model *world, pf_grid *grid, const question *asked);

/* `field` was made from the question's goals and options, as a range if `is_range`. */
pf_status check_field(const model *world, pf_field *field, const question *asked, bool is_range);

/* Takes the question's goals as threats. */
pf_status check_flee(const model *world, pf_grid *grid, const question *asked);

pf_status check_regions(const model *world, pf_grid *grid);

/* Takes the question's blocked cells as walls, and its avoided cells as starts. */
pf_status check_would_block(const model *world, pf_grid *grid, const question *asked);

#endif
