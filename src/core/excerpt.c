#include "core/excerpt.h"

#include <stdlib.h>

static int compare_runs(const void *one, const void *other) {
    return ((const pf_run *)one)->first - ((const pf_run *)other)->first;
}

pf_status pf_excerpt_take(const pf_allocator *allocator, const pf_ledger *ledger,
                          pf_excerpt *excerpt) {
    const pf_cost *costs = ledger->costs;
    int32_t total = 0;
    excerpt->run_count = 0;
    for (int32_t cursor = 0, index = 0; pf_ledger_next(ledger, &cursor, &index);) {
        if (costs[index - 1] != PF_UNREACHED) continue;
        int32_t length = 1;
        while (costs[index + length] != PF_UNREACHED) length++;
        PF_TRY(PF_RESERVE(allocator, excerpt->runs, excerpt->run_count + 1));
        excerpt->runs[excerpt->run_count++] = (pf_run){index, length, total};
        total += length;
    }
    if (total == 0) return PF_OK;
    PF_TRY(PF_RESERVE(allocator, excerpt->costs, (size_t)total));
    for (const pf_run *run = excerpt->runs; run < excerpt->runs + excerpt->run_count; run++)
        memcpy(excerpt->costs + run->place, costs + run->first,
               (size_t)run->length * sizeof *costs);
    qsort(excerpt->runs, excerpt->run_count, sizeof *excerpt->runs, compare_runs);
    return PF_OK;
}

void pf_excerpt_free(const pf_allocator *allocator, pf_excerpt *excerpt) {
    pf_free(allocator, excerpt->runs);
    pf_free(allocator, excerpt->costs);
    *excerpt = (pf_excerpt){0};
}

const pf_run *pf_excerpt_run_from(const pf_excerpt *excerpt, int32_t index) {
    size_t low = 0, high = excerpt->run_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (excerpt->runs[middle].first + excerpt->runs[middle].length <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < excerpt->run_count ? &excerpt->runs[low] : NULL;
}

pf_cost pf_excerpt_cost(const pf_excerpt *excerpt, int32_t index) {
    const pf_run *run = pf_excerpt_run_from(excerpt, index);
    return run && run->first <= index ? excerpt->costs[run->place + index - run->first]
                                      : PF_UNREACHED;
}
