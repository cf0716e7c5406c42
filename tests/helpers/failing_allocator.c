#include "helpers/failing_allocator.h"

#include <stdlib.h>

#include "helpers/test.h"

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    allocation_log *log = context;
    if (new_size > 0 && ++log->requests == log->fail_at) return NULL;
    log->held += new_size - (block ? old_size : 0);
    if (log->held > log->peak) log->peak = log->held;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

pf_allocator failing_allocator(allocation_log *log) {
    return (pf_allocator){resize, log};
}

void fail_each_allocation(void (*scenario)(const pf_allocator *allocator, void *context),
                          void *context) {
    for (size_t failing = 1;; failing++) {
        allocation_log log = {.fail_at = failing};
        const pf_allocator allocator = failing_allocator(&log);
        scenario(&allocator, context);
        if (log.held != 0) fail_msg("%zu bytes leak if allocation %zu fails", log.held, failing);
        if (log.requests < failing) return;
    }
}
