/* An allocator that counts what it holds and fails on demand. */
#ifndef TESTS_HELPERS_FAILING_ALLOCATOR_H
#define TESTS_HELPERS_FAILING_ALLOCATOR_H

#include "pathfind.h"

typedef struct {
    size_t held, peak; /* bytes */
    size_t requests;
    size_t fail_at; /* the request that fails, from 1; 0 for none */
} allocation_log;

pf_allocator failing_allocator(allocation_log *log);

/* Runs `scenario` with its first allocation failing, then its second, and so on until none does.
 * Asserts that each run frees all it took. */
void fail_each_allocation(void (*scenario)(const pf_allocator *allocator, void *context),
                          void *context);

#endif
