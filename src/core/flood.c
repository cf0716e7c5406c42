#include "core/flood.h"

#include "core/layers.h"

enum { BATCH = 256 };

/* Where steps are unequal, a layer is a bucket one cheapest step wide. Its cells cannot improve
 * each other, so no heap is needed, and what they reach can be queued a batch at a time. */
typedef struct {
    pf_board *board;
    pf_metric metric;
    pf_cost beyond; /* the first cost that is over the limit */
    pf_cost *costs;
    pf_ledger *ledger; /* NULL unless `costs` is its own */
    pf_queue *queue;
} cost_flood;

typedef struct {
    pf_cost cost;
    int32_t index;
} reached_cell;

static cost_flood begin(const pf_flood *flood, pf_ledger *ledger, pf_cost *costs) {
    pf_queue *queue = &flood->board->scratch->queue;
    pf_queue_begin(queue, 0, flood->metric.straight);
    return (cost_flood){flood->board, flood->metric, flood->limit + 1, costs, ledger, queue};
}

static void reach(const cost_flood *flood, int32_t index, pf_cost cost) {
    if (cost >= PF_MIN(flood->costs[index], flood->beyond)) return;
    flood->costs[index] = cost;
    pf_queue_push(flood->queue, cost, index);
}

/* Which neighbours get cheaper cannot be foretold, so this does without branches. */
PF_INLINE reached_cell *try_moves(const cost_flood *flood, const pf_steps *steps, int directions,
                                  pf_cost cost, reached_cell *reached) {
    const pf_board *board = flood->board;
    const pf_cost own_price = pf_entry_price(board, steps->index);
#pragma GCC unroll 8
    for (int direction = 0; direction < directions; direction++) {
        const int32_t other = steps->index + board->lattice.offsets[direction];
        const pf_cost price =
            steps->sense == PF_ENTERING ? own_price : pf_entry_price(board, other);
        const pf_cost sum = cost + pf_move_cost(flood->metric, direction, price);
        const pf_cost offer =
            sum | ((pf_cost)(steps->moves >> direction & (sum < flood->beyond)) - 1);
        const pf_cost known = flood->costs[other];
        flood->costs[other] = PF_MIN(offer, known);
        *reached = (reached_cell){offer, other};
        reached += offer < known;
    }
    return reached;
}

PF_INLINE void queue_batch(pf_queue *queue, const reached_cell *first, const reached_cell *end) {
    for (; first < end; first++) pf_queue_push(queue, first->cost, first->index);
}

PF_INLINE void spread_as(const cost_flood *flood, pf_sense sense, int directions) {
    reached_cell batch[BATCH + PF_DIRECTIONS];
    for (uint32_t entry = 0; (entry = pf_queue_take_bucket(flood->queue));) {
        reached_cell *end = batch;
        for (pf_queued taken; pf_queue_unlist(flood->queue, &entry, &taken);) {
            if (taken.key != flood->costs[taken.item]) continue;
            if (flood->ledger) pf_ledger_note(flood->ledger, taken.item);
            pf_steps steps = pf_steps_at(flood->board, taken.item, sense);
            end = try_moves(flood, &steps, directions, taken.key, end);
            for (steps.moves = 0; pf_steps_next(&steps);)
                reach(flood, steps.other, taken.key + pf_step_cost(&steps, flood->metric));
            if (end < batch + BATCH) continue;
            queue_batch(flood->queue, batch, end);
            end = batch;
        }
        queue_batch(flood->queue, batch, end);
    }
}

static pf_status spread(cost_flood flood, pf_sense sense) {
    const bool four_ways = flood.board->lattice.moves == 4;
    if (sense == PF_LEAVING)
        four_ways ? spread_as(&flood, PF_LEAVING, 4) : spread_as(&flood, PF_LEAVING, 8);
    else
        four_ways ? spread_as(&flood, PF_ENTERING, 4) : spread_as(&flood, PF_ENTERING, 8);
    return flood.queue->status;
}

static pf_status add_costs(const pf_flood *flood, pf_indices sources, pf_ledger *ledger,
                           pf_cost *costs) {
    const cost_flood begun = begin(flood, ledger, costs);
    for (size_t i = 0; i < sources.count; i++) reach(&begun, sources.items[i], 0);
    return spread(begun, flood->sense);
}

pf_status pf_flood_ledger(const pf_flood *flood, pf_indices sources) {
    pf_ledger *ledger = &flood->board->scratch->ledger;
    PF_TRY(pf_ledger_open(flood->board->scratch, flood->board->lattice.size));
    const pf_status status = add_costs(flood, sources, ledger, ledger->costs);
    /* A cell that could not be queued has a cost, but was never noted. */
    if (status != PF_OK) ledger->written_count = ledger->written_limit;
    return status;
}

static pf_status make_room(const pf_board *board, pf_distances *distances, size_t value_size) {
    const size_t count = (size_t)board->lattice.size;
    if (pf_block_size(distances->values) >= count * value_size) return PF_OK;
    void *values = pf_resize(&board->allocator, distances->values, count, value_size);
    if (!values) return PF_NO_MEMORY;
    distances->values = values;
    return PF_OK;
}

pf_status pf_flood_board(const pf_flood *flood, pf_indices sources, pf_distances *distances) {
    const pf_board *board = flood->board;
    if (pf_has_equal_steps(board)) {
        PF_TRY(make_room(board, distances, sizeof(uint16_t)));
        distances->step = flood->metric.straight * (pf_cost)board->census.cheapest;
        const pf_status status =
            pf_count_steps(flood, sources, flood->limit / distances->step, distances->values);
        if (status != PF_TOO_FAR) return status;
    }
    PF_TRY(make_room(board, distances, sizeof(pf_cost)));
    distances->step = 0;
    memset(distances->values, 0xFF, (size_t)board->lattice.size * sizeof(pf_cost));
    return add_costs(flood, sources, NULL, distances->values);
}

pf_status pf_distances_widen(const pf_board *board, pf_distances *distances) {
    if (distances->step == 0) return PF_OK;
    pf_distances wide = {0};
    PF_TRY(make_room(board, &wide, sizeof(pf_cost)));
    for (int32_t index = 0; index < board->lattice.size; index++)
        ((pf_cost *)wide.values)[index] = pf_distance_at(distances, index);
    pf_free(&board->allocator, distances->values);
    *distances = wide;
    return PF_OK;
}

static bool can_be_lowered(const pf_flood *flood, const pf_cost *costs, int32_t index) {
    const pf_sense back = flood->sense == PF_LEAVING ? PF_ENTERING : PF_LEAVING;
    for (pf_steps steps = pf_steps_at(flood->board, index, back); pf_steps_next(&steps);)
        if (costs[steps.other] < costs[index] &&
            pf_step_cost(&steps, flood->metric) < costs[index] - costs[steps.other])
            return true;
    return false;
}

pf_status pf_flood_again(const pf_flood *flood, pf_cost *costs) {
    const cost_flood begun = begin(flood, NULL, costs);
    for (int32_t index = 0; index < flood->board->lattice.size; index++)
        if (costs[index] != PF_UNREACHED && !can_be_lowered(flood, costs, index))
            pf_queue_push(begun.queue, costs[index], index);
    return spread(begun, flood->sense);
}
