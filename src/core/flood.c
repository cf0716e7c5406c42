#include "core/flood.h"

#include "core/buckets.h"
#include "core/layers.h"

static pf_status add_costs(const pf_flood *flood, pf_indices sources, pf_cost *costs,
                           pf_ledger *ledger) {
    pf_indices distinct = {
        pf_scratch_list(flood->board->scratch, 1, sources.count, sizeof(int32_t)), 0};
    if (!distinct.items) return PF_NO_MEMORY;
    for (size_t i = 0; i < sources.count; i++) {
        if (costs[sources.items[i]] != 0) distinct.items[distinct.count++] = sources.items[i];
        costs[sources.items[i]] = 0;
    }
    return pf_spread_costs(flood, distinct, costs, ledger);
}

pf_status pf_flood_ledger(const pf_flood *flood, pf_indices sources) {
    pf_ledger *ledger = &flood->board->scratch->ledger;
    PF_TRY(pf_ledger_open(flood->board->scratch, flood->board->lattice.size));
    const pf_status status = add_costs(flood, sources, ledger->costs, ledger);
    /* A cell that could not be filed has a cost but was never noted, so all must be wiped. */
    if (status != PF_OK) ledger->written_count = ledger->written_limit;
    return status;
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
    return add_costs(flood, sources, distances->values, NULL);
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

static pf_status list_lowest(const pf_flood *flood, const pf_cost *costs, pf_indices *lowest) {
    for (int32_t index = 0; index < flood->board->lattice.size; index++)
        if (costs[index] != PF_UNREACHED && !can_be_lowered(flood, costs, index))
            PF_TRY(pf_indices_add(flood->board, lowest, index));
    return PF_OK;
}

/* Only the cells that no neighbour can lower are sources. The rest are found again from those. */
pf_status pf_flood_again(const pf_flood *flood, pf_cost *costs) {
    pf_indices sources = {0};
    pf_status status = list_lowest(flood, costs, &sources);
    size_t next = 0;
    for (int32_t index = 0; index < flood->board->lattice.size; index++) {
        if (next < sources.count && sources.items[next] == index)
            next++;
        else
            costs[index] = PF_UNREACHED;
    }
    if (status == PF_OK) status = pf_spread_costs(flood, sources, costs, NULL);
    pf_free(&flood->board->allocator, sources.items);
    return status;
}
