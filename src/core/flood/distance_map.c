#include "core/flood/distance_map.h"

static pf_status list_runs(const pf_flood *flood, pf_distance_map *map) {
    const pf_grid_data *data = flood->data;
    const pf_g_costs *g_costs = &flood->memory->g_costs;
    int32_t total = 0;
    for (int32_t cursor = 0, index = 0; pf_g_costs_next(g_costs, &cursor, &index);) {
        if (g_costs->costs[index - 1] != PF_UNREACHED) continue;
        int32_t length = 1;
        while (g_costs->costs[index + length] != PF_UNREACHED) length++;
        PF_TRY(PF_RESERVE(&data->allocator, map->runs, map->run_count + 1));
        map->runs[map->run_count++] = (pf_cell_run){index, length, total};
        total += length;
    }
    return PF_RESERVE(&data->allocator, map->run_costs, (size_t)total);
}

static int compare_runs(const void *one, const void *other) {
    return ((const pf_cell_run *)one)->first - ((const pf_cell_run *)other)->first;
}

static pf_status take_runs(pf_distance_map *map, const pf_flood *flood, pf_indices sources) {
    PF_TRY(pf_flood_locally(flood, sources));
    PF_TRY(list_runs(flood, map));
    const pf_cost *costs = flood->memory->g_costs.costs;
    for (const pf_cell_run *run = map->runs; run < map->runs + map->run_count; run++)
        memcpy(map->run_costs + run->place, costs + run->first,
               (size_t)run->length * sizeof *costs);
    qsort(map->runs, map->run_count, sizeof *map->runs, compare_runs);
    return PF_OK;
}

pf_status pf_distance_map_fill(pf_distance_map *map, const pf_flood *flood, pf_indices sources) {
    map->run_count = 0;
    map->is_whole = sources.count > 0 && !pf_is_local(flood->data, flood->limit);
    if (sources.count == 0) return PF_OK;
    if (map->is_whole) return pf_flood_grid(flood, sources, &map->whole);
    const pf_status status = take_runs(map, flood, sources);
    pf_g_costs_reset(&flood->memory->g_costs);
    return status;
}

void pf_distance_map_free(const pf_grid_data *data, pf_distance_map *map) {
    pf_free(&data->allocator, map->whole.values);
    pf_free(&data->allocator, map->runs);
    pf_free(&data->allocator, map->run_costs);
}

size_t pf_distance_map_bytes(const pf_distance_map *map) {
    return pf_block_size(map->whole.values) + pf_block_size(map->runs) +
           pf_block_size(map->run_costs);
}

/* The first run that ends after `index`, or NULL. */
static const pf_cell_run *run_from(const pf_distance_map *map, int32_t index) {
    size_t low = 0, high = map->run_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (map->runs[middle].first + map->runs[middle].length <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < map->run_count ? &map->runs[low] : NULL;
}

pf_cost pf_distance_map_run_cost(const pf_distance_map *map, int32_t index) {
    const pf_cell_run *run = run_from(map, index);
    return run && run->first <= index ? map->run_costs[run->place + index - run->first]
                                      : PF_UNREACHED;
}

bool pf_distance_map_seek(const pf_grid_data *data, const pf_distance_map *map, int32_t *index) {
    if (!map->is_whole) {
        const pf_cell_run *run = run_from(map, *index);
        if (run) *index = PF_MAX(run->first, *index);
        return run != NULL;
    }
    int32_t next = *index;
    while (next < data->topology.size && pf_distance_at(&map->whole, next) == PF_UNREACHED) next++;
    *index = next;
    return next < data->topology.size;
}
