#include "core/flood.h"

#include "core/layers.h"

pf_status pf_indices_add(const pf_board *board, pf_indices *indices, int32_t index) {
    PF_TRY(PF_RESERVE(&board->allocator, indices->items, indices->count + 1));
    indices->items[indices->count++] = index;
    return PF_OK;
}

pf_status pf_indices_add_near(const pf_board *board, pf_indices *indices, pf_cells centres,
                              int32_t radius) {
    for (size_t i = 0; i < centres.count; i++) {
        if (!pf_contains(&board->lattice, centres.items[i])) continue;
        pf_disc disc = pf_disc_round(&board->lattice, centres.items[i], radius);
        for (int32_t index = 0; pf_disc_next(&disc, &index);)
            if (board->cost[index]) PF_TRY(pf_indices_add(board, indices, index));
    }
    return PF_OK;
}

/* Where steps are unequal, a layer is one cheapest step wide, so its cells cannot improve each
 * other and no heap is needed. */
static pf_queue *begin_layers(const pf_flood *flood) {
    pf_queue *queue = &flood->board->scratch->queue;
    pf_queue_begin(queue, 0, flood->metric.straight);
    return queue;
}

/* `ledger` is NULL unless `costs` is its own. */
PF_INLINE void reach(pf_queue *queue, pf_ledger *ledger, pf_cost *costs, int32_t index,
                     pf_cost cost) {
    if (ledger)
        pf_ledger_write(ledger, index, cost);
    else
        costs[index] = cost;
    pf_queue_push(queue, cost, index);
}

PF_INLINE pf_status spread_costs(const pf_flood *flood, pf_ledger *ledger, pf_cost *costs) {
    pf_queue *queue = &flood->board->scratch->queue;
    const pf_flood rules = *flood;
    for (pf_queued taken; pf_queue_pop(queue, rules.limit, &taken);) {
        if (taken.key != costs[taken.item]) continue;
        for (pf_steps steps = pf_steps_at(rules.board, taken.item, rules.sense);
             pf_steps_next(&steps);) {
            const pf_cost cost = taken.key + pf_step_cost(&steps, rules.metric);
            if (cost < costs[steps.other] && cost <= rules.limit)
                reach(queue, ledger, costs, steps.other, cost);
        }
    }
    return queue->status;
}

PF_INLINE pf_status add_costs(const pf_flood *flood, pf_indices sources, pf_ledger *ledger,
                              pf_cost *costs) {
    pf_queue *queue = begin_layers(flood);
    for (size_t i = 0; i < sources.count; i++)
        if (costs[sources.items[i]] != 0) reach(queue, ledger, costs, sources.items[i], 0);
    return spread_costs(flood, ledger, costs);
}

pf_status pf_flood_ledger(const pf_flood *flood, pf_indices sources) {
    pf_scratch *scratch = flood->board->scratch;
    PF_TRY(pf_ledger_open(scratch, flood->board->lattice.size));
    return add_costs(flood, sources, &scratch->ledger, scratch->ledger.costs);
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
    pf_queue *queue = begin_layers(flood);
    for (int32_t index = 0; index < flood->board->lattice.size; index++)
        if (costs[index] != PF_UNREACHED && !can_be_lowered(flood, costs, index))
            pf_queue_push(queue, costs[index], index);
    return spread_costs(flood, NULL, costs);
}
