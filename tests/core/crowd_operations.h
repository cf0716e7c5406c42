/* Random calls on a crowd, with its rules checked after each. */
#ifndef TESTS_CORE_CROWD_OPERATIONS_H
#define TESTS_CORE_CROWD_OPERATIONS_H

#include "core/generator.h"

/* A random grid for bodies of one cell, at most `side` cells each way, with more walls. */
model random_small_model(generator *gen, int side, int wall_percent);

/* Whether it has a link that takes hours to cross in real time. */
bool has_slow_link(const model *world);

/* Makes `calls` calls, which `script` chooses unless it is NULL, and then lets the crowd come to
 * rest. With an `allocator`, one allocation may fail. */
void run_crowd_operations(uint64_t seed, const uint8_t *script, size_t calls,
                          const pf_allocator *allocator);

#endif
