#include "core/scratch.h"

#include <string.h>

/* Past this share of the ledger, wiping all of it is as quick as following a list. */
enum { LISTED_SHARE = 12 };

pf_scratch *pf_scratch_create(const pf_allocator *allocator) {
    pf_scratch *scratch = pf_allocate_zeroed(allocator, 1, sizeof *scratch);
    if (!scratch) return NULL;
    scratch->references = 1;
    scratch->allocator = *allocator;
    scratch->queue.allocator = &scratch->allocator;
    return scratch;
}

void pf_scratch_release(pf_scratch *scratch) {
    if (!scratch || --scratch->references > 0) return;
    const pf_allocator *allocator = &scratch->allocator;
    pf_free(allocator, scratch->ledger.costs);
    pf_free(allocator, scratch->lists[0]);
    pf_free(allocator, scratch->lists[1]);
    pf_free(allocator, scratch->marks);
    pf_free(allocator, scratch->old_costs);
    pf_free(allocator, scratch->queue.entries);
    pf_route_free(&scratch->route);
    pf_free(allocator, scratch);
}

size_t pf_scratch_bytes(const pf_scratch *scratch) {
    return sizeof *scratch + pf_block_size(scratch->ledger.costs) +
           pf_block_size(scratch->lists[0]) + pf_block_size(scratch->lists[1]) +
           pf_block_size(scratch->marks) + pf_block_size(scratch->old_costs) +
           pf_block_size(scratch->queue.entries) + pf_block_size(scratch->route.turns);
}

pf_status pf_ledger_open(pf_scratch *scratch, int32_t size) {
    if (scratch->ledger.costs) return PF_OK;
    const int32_t limit = size / LISTED_SHARE;
    const size_t bytes = (size_t)size * sizeof(pf_cost) + ((size_t)limit + 1) * sizeof(int32_t);
    pf_cost *costs = pf_allocate(&scratch->allocator, 1, bytes);
    if (!costs) return PF_NO_MEMORY;
    scratch->ledger = (pf_ledger){costs, size, (int32_t *)(costs + size), limit, limit};
    pf_ledger_reset(&scratch->ledger);
    return PF_OK;
}

void pf_ledger_reset(pf_ledger *ledger) {
    if (!ledger->costs) return;
    if (ledger->written_count == ledger->written_limit)
        memset(ledger->costs, 0xFF, (size_t)ledger->size * sizeof *ledger->costs);
    else
        for (int32_t i = 0; i < ledger->written_count; i++)
            ledger->costs[ledger->written[i]] = PF_UNREACHED;
    ledger->written_count = 0;
}
