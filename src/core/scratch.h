/* The working memory of queries. A grid and all its clones share one. */
#ifndef PF_CORE_SCRATCH_H
#define PF_CORE_SCRATCH_H

#include "core/queue.h"
#include "pathfind.h"

/* A cost for each index, PF_UNREACHED between queries. While few are written, only those are
 * reset, so a small query takes no longer on a big grid. */
typedef struct {
    pf_cost *costs;
    int32_t size;
    int32_t *written;
    int32_t written_count, written_limit;
} pf_ledger;

typedef struct {
    size_t references;
    pf_allocator allocator;
    pf_ledger ledger;
    void *lists[2];     /* for any one search or flood to use as it likes */
    uint8_t *marks;     /* BFS's, one for each index */
    uint8_t *old_costs; /* of the cells that an overlay blocks */
    pf_route route;     /* for a query that needs a route but returns none */
    pf_queue queue;
} pf_scratch;

pf_scratch *pf_scratch_create(const pf_allocator *allocator);
void pf_scratch_release(pf_scratch *scratch);
size_t pf_scratch_bytes(const pf_scratch *scratch);

/* Makes one of the lists hold `count` items, and returns it; NULL if memory runs out. */
PF_INLINE void *pf_scratch_list(pf_scratch *scratch, int list, size_t count, size_t size) {
    if (count * size >= pf_block_size(scratch->lists[list]) &&
        pf_make_room(&scratch->allocator, &scratch->lists[list], count + 1, size) != PF_OK)
        return NULL;
    return scratch->lists[list];
}

/* Readies the ledger for a grid of `size` indices. End each use with pf_ledger_reset. */
pf_status pf_ledger_open(pf_scratch *scratch, int32_t size);
void pf_ledger_reset(pf_ledger *ledger);

/* Lists the index if `is_new`, without a branch. */
PF_INLINE void pf_ledger_note(pf_ledger *ledger, int32_t index, bool is_new) {
    ledger->written[ledger->written_count] = index;
    ledger->written_count = PF_MIN(ledger->written_count + is_new, ledger->written_limit);
}

PF_INLINE void pf_ledger_write(pf_ledger *ledger, int32_t index, pf_cost cost) {
    pf_ledger_note(ledger, index, ledger->costs[index] == PF_UNREACHED);
    ledger->costs[index] = cost;
}

/* Visits each index that has a cost, in no fixed order. Zero `cursor` to begin. */
PF_INLINE bool pf_ledger_next(const pf_ledger *ledger, int32_t *cursor, int32_t *index) {
    if (ledger->written_count < ledger->written_limit) {
        if (*cursor == ledger->written_count) return false;
        *index = ledger->written[(*cursor)++];
        return true;
    }
    while (*cursor < ledger->size && ledger->costs[*cursor] == PF_UNREACHED) ++*cursor;
    *index = (*cursor)++;
    return *index < ledger->size;
}

#endif
