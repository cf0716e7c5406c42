/* The costs that a small flood left in the ledger, kept as runs of indices. */
#ifndef PF_CORE_EXCERPT_H
#define PF_CORE_EXCERPT_H

#include "core/scratch.h"

typedef struct {
    int32_t first, length;
    int32_t place; /* of its first cost */
} pf_run;

typedef struct {
    pf_run *runs; /* in order */
    size_t run_count;
    pf_cost *costs;
} pf_excerpt;

/* Reuses the excerpt's memory. */
pf_status pf_excerpt_take(const pf_allocator *allocator, const pf_ledger *ledger,
                          pf_excerpt *excerpt);
void pf_excerpt_free(const pf_allocator *allocator, pf_excerpt *excerpt);

/* The first run that ends after `index`, or NULL. */
const pf_run *pf_excerpt_run_from(const pf_excerpt *excerpt, int32_t index);

pf_cost pf_excerpt_cost(const pf_excerpt *excerpt, int32_t index);

#endif
