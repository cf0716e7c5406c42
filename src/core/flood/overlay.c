#include "core/flood/overlay.h"

static bool is_small_area(const pf_topology *topology, int32_t within, size_t goal_count) {
    const int64_t side = 2 * (int64_t)within + 1;
    const int64_t area = PF_MIN(side, topology->width) * PF_MIN(side, topology->height);
    return goal_count <= (size_t)(PF_MAX_GOAL_AREA / area);
}

pf_status pf_check_options(const pf_grid_data *data, const pf_options *options, size_t goal_count) {
    const bool valid =
        options->avoid_cost >= 0 && options->avoid_cost <= PF_MAX_PRICE &&
        options->avoid.count <= PF_MAX_LIST && options->within >= 0 &&
        (!options->has_max_cost || options->max_cost >= 0) &&
        (options->within == 0 || is_small_area(&data->topology, options->within, goal_count));
    return valid ? PF_OK : PF_BAD_ARGUMENT;
}

static void mark(pf_grid_data *data, pf_cells cells, uint8_t trait, bool on) {
    const pf_topology topology = data->topology;
    for (size_t i = 0; i < cells.count; i++) {
        if (!pf_contains(&topology, cells.items[i])) continue;
        uint8_t *traits = &data->traits[pf_index_of(&topology, cells.items[i])];
        *traits = on ? *traits | trait : *traits & (uint8_t)~trait;
    }
}

static void spare(pf_grid_data *data, pf_cells places) {
    for (size_t i = 0; i < places.count; i++) {
        const pf_cell cell = places.items[i];
        if (!pf_contains(&data->topology, cell)) continue;
        const pf_box body =
            pf_box_grown(&data->topology, (pf_box){cell, cell}, 0, data->movement.size - 1);
        for (pf_rows rows = pf_rows_of(&data->topology, body); pf_rows_next(&rows);)
            for (int32_t index = rows.first; index < rows.first + rows.length; index++)
                data->traits[index] &= (uint8_t)~PF_BLOCKED;
    }
}

void pf_overlay_mark(pf_grid_data *data, const pf_overlay *overlay, bool on) {
    mark(data, overlay->avoid, PF_AVOIDED, on);
    mark(data, overlay->blocked, PF_BLOCKED, on);
    for (size_t i = 0; on && overlay->blocked.count > 0 && i < PF_COUNT(overlay->spared); i++)
        spare(data, overlay->spared[i]);
}

void pf_overlay_threaten(pf_grid_data *data, pf_indices threats, bool on) {
    for (size_t i = 0; i < threats.count; i++) {
        uint8_t *traits = &data->traits[threats.items[i]];
        *traits = on ? *traits | PF_THREAT : *traits & (uint8_t)~PF_THREAT;
    }
    data->has_threats = data->overlaid = on;
}

bool pf_overlay_next_box(const pf_grid_data *data, const pf_overlay *overlay, size_t *cursor,
                         pf_box *box) {
    const size_t side = (size_t)data->movement.size + 2;
    if (overlay->blocked.count > (size_t)data->topology.size / (side * side)) {
        *box = pf_whole_box(&data->topology);
        return (*cursor)++ == 0;
    }
    while (*cursor < overlay->blocked.count) {
        const pf_cell cell = overlay->blocked.items[(*cursor)++];
        if (!pf_contains(&data->topology, cell)) continue;
        *box = pf_box_affected_by(data, cell);
        return true;
    }
    return false;
}

static void derive_moves(pf_grid_data *data, const pf_overlay *overlay) {
    pf_box box;
    for (size_t cursor = 0; pf_overlay_next_box(data, overlay, &cursor, &box);)
        pf_derive_moves(data, box);
}

/* Returns what the cell cost, or 0 if it was left alone. */
static uint8_t block(pf_grid_data *data, pf_cell cell) {
    if (!pf_contains(&data->topology, cell)) return 0;
    const int32_t index = pf_index_of(&data->topology, cell);
    const uint8_t old_cost = data->traits[index] & PF_BLOCKED ? data->ground[index] : 0;
    if (old_cost) data->ground[index] = 0;
    return old_cost;
}

pf_status pf_overlay_apply(pf_grid_data *data, pf_flood_memory *memory, const pf_overlay *overlay) {
    PF_TRY(PF_RESERVE(&data->allocator, memory->old_costs, overlay->blocked.count));
    pf_overlay_mark(data, overlay, true);
    for (size_t i = 0; i < overlay->blocked.count; i++)
        memory->old_costs[i] = block(data, overlay->blocked.items[i]);
    derive_moves(data, overlay);
    data->avoid_cost = overlay->avoid.count > 0 ? overlay->avoid_cost : 0;
    data->overlaid = !pf_overlay_is_empty(overlay);
    return PF_OK;
}

void pf_overlay_remove(pf_grid_data *data, const pf_flood_memory *memory,
                       const pf_overlay *overlay) {
    const uint8_t *old_costs = memory->old_costs;
    for (size_t i = 0; i < overlay->blocked.count; i++)
        if (old_costs[i])
            data->ground[pf_index_of(&data->topology, overlay->blocked.items[i])] = old_costs[i];
    derive_moves(data, overlay);
    pf_overlay_mark(data, overlay, false);
    data->avoid_cost = 0;
    data->overlaid = false;
}
