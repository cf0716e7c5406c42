/* Seeded random numbers that are the same on every platform. */
#ifndef TESTS_HELPERS_RANDOM_H
#define TESTS_HELPERS_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* From 0 to bound - 1. */
static inline int random_below(uint64_t *seed, int bound) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)(((*seed >> 32) * (uint64_t)bound) >> 32);
}

static inline bool random_percent(uint64_t *seed, int percent) {
    return random_below(seed, 100) < percent;
}

#endif
