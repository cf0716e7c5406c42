#include "core/flood.h"

#include "core/layers.h"

/* Where steps are unequal, a layer is a bucket one cheapest step wide. Its cells cannot improve
 * each other, so no heap is needed. */
static pf_queue *begin_layers(const pf_flood *flood) {
    pf_queue *queue = &flood->board->scratch->queue;
    pf_queue_begin(queue, 0, flood->metric.straight);
    return queue;
}

/* `ledger` is NULL unless `costs` is its own. */
PF_INLINE void reach(pf_queue *queue, pf_ledger *ledger, pf_cost *costs, int32_t index,
                     pf_cost cost) {
    if (cost >= costs[index]) return;
    if (ledger)
        pf_ledger_write(ledger, index, cost);
    else
        costs[index] = cost;
    pf_queue_push(queue, cost, index);
}

PF_INLINE void spread_one_way(pf_flood flood, pf_sense sense, pf_ledger *ledger, pf_cost *costs) {
    pf_queue *queue = &flood.board->scratch->queue;
    for (pf_queued taken; pf_queue_pop(queue, flood.limit, &taken);) {
        if (taken.key != costs[taken.item]) continue;
        pf_steps steps = pf_steps_at(flood.board, taken.item, sense);
        pf_steps_weed(&steps, flood.metric, taken.key, costs);
        while (pf_steps_next(&steps)) {
            const pf_cost cost = taken.key + pf_step_cost(&steps, flood.metric);
            if (cost <= flood.limit) reach(queue, ledger, costs, steps.other, cost);
        }
    }
}

static pf_status spread(const pf_flood *flood, pf_ledger *ledger, pf_cost *costs) {
    if (flood->sense == PF_LEAVING)
        spread_one_way(*flood, PF_LEAVING, ledger, costs);
    else
        spread_one_way(*flood, PF_ENTERING, ledger, costs);
    return flood->board->scratch->queue.status;
}

static pf_status add_costs(const pf_flood *flood, pf_indices sources, pf_ledger *ledger,
                           pf_cost *costs) {
    pf_queue *queue = begin_layers(flood);
    for (size_t i = 0; i < sources.count; i++) reach(queue, ledger, costs, sources.items[i], 0);
    return spread(flood, ledger, costs);
}

pf_status pf_flood_ledger(const pf_flood *flood, pf_indices sources) {
    pf_scratch *scratch = flood->board->scratch;
    PF_TRY(pf_ledger_open(scratch, flood->board->lattice.size));
    return add_costs(flood, sources, &scratch->ledger, scratch->ledger.costs);
}

static pf_status make_room(const pf_board *board, pf_distances *distances, size_t value_size) {
    const size_t count = (size_t)board->lattice.size;
    if (distances->values && pf_block_size(distances->values) >= count * value_size) return PF_OK;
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
    return spread(flood, NULL, costs);
}
