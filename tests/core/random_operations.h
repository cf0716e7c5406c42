/* A random grid put through random edits, clones and queries, each checked against the model. */
#ifndef TESTS_CORE_RANDOM_OPERATIONS_H
#define TESTS_CORE_RANDOM_OPERATIONS_H

#include "core/generator.h"

/* With `script`, its bytes choose the calls, one each; otherwise the seed does. Running out of
 * memory is allowed, and the calls that follow must still be right. */
void run_random_operations(uint64_t seed, const uint8_t *script, size_t calls,
                           const pf_allocator *allocator);

#endif
