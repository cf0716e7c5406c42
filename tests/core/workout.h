/* A random grid put through random edits, clones and queries, each checked against the model. */
#ifndef TESTS_CORE_WORKOUT_H
#define TESTS_CORE_WORKOUT_H

#include "core/dice.h"

/* With `script`, its bytes choose the calls, one each; otherwise the seed does. Running out of
 * memory is allowed, and the calls that follow must still be right. */
void work_out(uint64_t seed, const uint8_t *script, size_t calls, const pf_allocator *allocator);

#endif
