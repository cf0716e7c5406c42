#include "core/buckets.h"

enum { RING = 512, CHUNK = 32 };

/* A bucket is a chain of chunks in one pool. A chunk's first item links to the next chunk, and the
 * rest are cells. The buckets form a ring, so a far cell waits out some laps in its slot. */
typedef struct {
    pf_flood flood;
    pf_cost *costs;
    pf_ledger *ledger;
    int shift;

    int32_t *pool;
    uint32_t pool_size, spare;
    uint32_t chunk_count; /* in use */
    uint64_t nearest; /* the lowest bucket that a cell has been filed in during this lap */
    pf_status status;
    uint32_t ends[RING]; /* one past each bucket's last cell; 0 if it is empty */
} cost_flood;

/* What the cells of one chunk offer their neighbours. */
typedef struct {
    pf_cost costs[CHUNK * PF_DIRECTIONS];
    int32_t indices[CHUNK * PF_DIRECTIONS];
} offer_list;

/* Gives the place of a new chunk's first cell, or 0 if memory runs out. */
static uint32_t add_chunk(cost_flood *state, uint32_t older_end) {
    uint32_t chunk = state->spare;
    if (chunk) {
        state->spare = (uint32_t)state->pool[chunk];
    } else {
        int32_t *pool =
            pf_scratch_list(state->flood.board->scratch, 0, state->pool_size + CHUNK, sizeof *pool);
        if (!pool) {
            state->status = PF_NO_MEMORY;
            return 0;
        }
        state->pool = pool;
        chunk = state->pool_size;
        state->pool_size += CHUNK;
    }
    state->pool[chunk] = (int32_t)older_end;
    state->chunk_count++;
    return chunk + 1;
}

PF_INLINE void file(cost_flood *state, int32_t index, pf_cost cost) {
    uint32_t *end = &state->ends[(cost >> state->shift) % RING];
    uint32_t place = *end;
    state->nearest = PF_MIN(state->nearest, cost >> state->shift);
    if (PF_RARELY(place % CHUNK == 0) && !(place = add_chunk(state, place))) return;
    state->pool[place] = index;
    *end = place + 1;
}

/* Empties the chunk that ends at `*end`, and moves that on to the next. Keeps only the cells whose
 * cost still lies in this bucket. */
static size_t take_chunk(cost_flood *state, uint64_t bucket, uint32_t *end, int32_t *cells) {
    const uint32_t chunk = (*end - 1) / CHUNK * CHUNK;
    size_t count = 0;
    for (uint32_t place = chunk + 1; place < *end; place++) {
        const int32_t index = cells[count] = state->pool[place];
        const pf_cost cost = state->costs[index];
        count += cost >> state->shift == bucket;
        if (PF_RARELY(cost >> state->shift > bucket)) file(state, index, cost);
    }
    *end = (uint32_t)state->pool[chunk];
    state->pool[chunk] = (int32_t)state->spare;
    state->spare = chunk;
    state->chunk_count--;
    return count;
}

PF_INLINE pf_cost sum_within(pf_cost limit, pf_cost cost, pf_cost step) {
    return cost + step <= limit ? cost + step : PF_UNREACHED;
}

/* Lists the moves that would make a neighbour cheaper. Which do cannot be foretold, so each is
 * written and only those are counted. With `by_own_price`, a step is priced by the cell that it is
 * tried from. */
PF_INLINE size_t list_offers(const cost_flood *state, const int32_t *cells, size_t count,
                             bool by_own_price, int directions, offer_list *restrict offers) {
    pf_flood flood = state->flood;
    flood.metric.is_reversible &= !by_own_price;
    const pf_cost *costs = state->costs;
    int32_t offsets[PF_DIRECTIONS];
    memcpy(offsets, flood.board->lattice.offsets, sizeof offsets);
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned moves = pf_moves_at(flood.board, cells[i], flood.sense);
        const pf_cost cost = costs[cells[i]], own_price = pf_entry_price(flood.board, cells[i]);
#pragma GCC unroll 8
        for (int direction = 0; direction < directions; direction++) {
            const int32_t other = cells[i] + offsets[direction];
            const pf_cost price = by_own_price ? own_price : pf_entry_price(flood.board, other);
            const pf_cost sum = sum_within(flood.limit, cost,
                                           pf_move_cost(flood.metric, direction, own_price, price));
            offers->costs[listed] = sum;
            offers->indices[listed] = other;
            listed += moves >> direction & (sum < costs[other]);
        }
    }
    return listed;
}

static void take_offers(cost_flood *state, offer_list *offers, size_t count) {
    const pf_cost bucket_mask = ~UINT64_C(0) << state->shift;
    pf_cost *costs = state->costs;
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        const pf_cost cost = offers->costs[moved] = offers->costs[i];
        const int32_t index = offers->indices[moved] = offers->indices[i];
        const pf_cost known = costs[index];
        costs[index] = PF_MIN(cost, known);
        moved += cost < (known & bucket_mask);
    }
    /* Only a cell that has fallen into another bucket needs filing again. */
    for (size_t i = 0; i < moved; i++) file(state, offers->indices[i], offers->costs[i]);
}

static void try_links(cost_flood *state, int32_t index, offer_list *offers) {
    pf_steps steps = pf_steps_at(state->flood.board, index, state->flood.sense);
    for (steps.moves = 0; pf_steps_next(&steps);) {
        const pf_cost step = pf_step_cost(&steps, state->flood.metric);
        offers->costs[0] = sum_within(state->flood.limit, state->costs[index], step);
        offers->indices[0] = steps.other;
        take_offers(state, offers, 1);
    }
}

static void spread_from(cost_flood *state, const int32_t *cells, size_t count) {
    const pf_board *board = state->flood.board;
    const bool four_ways = board->lattice.moves == 4;
    offer_list offers;
    size_t listed = 0;
    if (state->flood.sense == PF_ENTERING || pf_has_one_price(board))
        listed = four_ways ? list_offers(state, cells, count, true, 4, &offers)
                           : list_offers(state, cells, count, true, PF_DIRECTIONS, &offers);
    else
        listed = four_ways ? list_offers(state, cells, count, false, 4, &offers)
                           : list_offers(state, cells, count, false, PF_DIRECTIONS, &offers);
    take_offers(state, &offers, listed);
    for (size_t i = 0; board->links.count > 0 && i < count; i++)
        if (board->traits[cells[i]] & PF_LINKED) try_links(state, cells[i], &offers);
    for (size_t i = 0; state->ledger && i < count; i++)
        pf_ledger_note(state->ledger, cells[i], true);
}

pf_status pf_spread_costs(const pf_flood *flood, pf_indices sources, pf_cost *costs,
                          pf_ledger *ledger) {
    const pf_board *board = flood->board;
    const pf_cost cheapest = board->links.count > 0 ? 1 : (pf_cost)board->census.cheapest;
    cost_flood state = {.flood = *flood,
                        .costs = costs,
                        .ledger = ledger,
                        .pool_size = CHUNK,
                        .shift = pf_highest_bit(cheapest * flood->metric.straight)};
    state.pool = pf_scratch_list(board->scratch, 0, CHUNK, sizeof *state.pool);
    if (!state.pool) return PF_NO_MEMORY;
    for (size_t i = 0; i < sources.count; i++)
        file(&state, sources.items[i], costs[sources.items[i]]);
    for (uint64_t bucket = 0; state.chunk_count > 0; bucket++) {
        if (bucket % RING == 0) {
            bucket = PF_MAX(bucket, state.nearest / RING * RING);
            state.nearest = UINT64_MAX;
        }
        uint32_t end = state.ends[bucket % RING];
        state.ends[bucket % RING] = 0;
        for (int32_t cells[CHUNK]; end > 0;)
            spread_from(&state, cells, take_chunk(&state, bucket, &end, cells));
    }
    return state.status;
}
