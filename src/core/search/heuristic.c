/* The straight-line bounds, and the choice of landmarks for one search. Invariant: a heuristic
 * takes only bounds that are admissible, so which ones it takes changes no answer. */
#include "core/search/heuristic.h"

/* ---- On plain floor ---- */

void pf_cell_heuristic_init(pf_cell_heuristic *heuristic, const pf_grid_data *data,
                            const pf_cell_landmarks *landmarks, pf_cells set) {
    const pf_cost cheapest = (pf_cost)data->stats.cheapest;
    heuristic->longer = cheapest * data->metric.straight;
    heuristic->shorter = data->topology.moves == 8
                             ? cheapest * data->metric.diagonal - heuristic->longer
                             : heuristic->longer;
    heuristic->rows = pf_cell_landmarks_rows(landmarks, data);
    if (!heuristic->rows) return;
    heuristic->landmark_unit = PF_UNIT / pf_cell_landmarks_metric(landmarks).straight;
    heuristic->low = heuristic->high = heuristic->rows[pf_index_of(&data->topology, set.items[0])];
    for (size_t i = 1; i < set.count; i++) {
        const pf_landmark_row row = heuristic->rows[pf_index_of(&data->topology, set.items[i])];
        for (int landmark = 0; landmark < PF_LANDMARKS; landmark++) {
            heuristic->low.of[landmark] = PF_MIN(heuristic->low.of[landmark], row.of[landmark]);
            heuristic->high.of[landmark] = PF_MAX(heuristic->high.of[landmark], row.of[landmark]);
        }
    }
    /* A landmark that is half written must not count. */
    if (landmarks->is_storing) {
        heuristic->low.of[landmarks->next] = 0;
        heuristic->high.of[landmarks->next] = PF_FAR;
    }
}

pf_cost pf_cell_estimate(const pf_cell_heuristic *heuristic, const pf_grid_data *data, pf_cell from,
                         pf_cell to) {
    const pf_cell copy =
        data->stats.seam_cells > 0 ? pf_nearest_copy(&data->topology, from, to) : to;
    const pf_cost by_line = pf_line_estimate(heuristic, abs(copy.x - from.x), abs(copy.y - from.y));
    if (!heuristic->rows) return by_line;
    const pf_cost by_landmarks =
        pf_landmark_estimate(heuristic, &heuristic->rows[pf_index_of(&data->topology, to)]);
    return PF_MAX(by_line, by_landmarks);
}

/* ---- On any ground ---- */

static void set_line(pf_block_heuristic *heuristic, const pf_distance_map *map, pf_axial start) {
    const pf_grid_data *data = map->blocks->data;
    const pf_metric metric = map->rules.weights.metric;
    /* A link can beat any straight line, and no estimate may overflow a lane. */
    const pf_cost span = (data->topology.wrap ? 4 : 2) *
                         (pf_cost)(data->topology.width + data->topology.height + PF_BLOCK_SIDE);
    const pf_cost cheapest = data->links.count > 0
                                 ? 0
                                 : PF_MIN((pf_cost)data->stats.cheapest,
                                          map->kernels->unreached / span / metric.diagonal);
    heuristic->targets[0] = start;
    heuristic->target_count =
        data->stats.seam_cells > 0
            ? pf_copies_of(&data->topology, pf_cell_at(&data->topology, start), heuristic->targets)
            : 1;
    heuristic->longer = cheapest * metric.straight;
    heuristic->shorter = data->topology.moves == 8 ? cheapest * (metric.diagonal - metric.straight)
                                                   : heuristic->longer;
    heuristic->is_hexagonal = data->topology.moves == 6;
    heuristic->count = 0;
}

/* Where a potential holds the lane of this border that has the least cost. Beyond 2,000 or so,
 * costs count as equal, which does no harm. */
static size_t nearest_lane(pf_block_address address, const uint32_t *border) {
    uint32_t best = UINT32_MAX;
    for (uint32_t lane = 0; lane < PF_BORDER_LANES; lane++)
        best = PF_MIN(best,
                      PF_MIN(border[lane], UINT32_MAX / PF_BORDER_LANES) * PF_BORDER_LANES + lane);
    return pf_side_start(address, (int)(best % PF_BORDER_LANES / PF_BLOCK_SIDE)) +
           best % PF_BLOCK_SIDE;
}

/* Sorts the potentials that give the highest bounds into `best`, without a branch. Each holds its
 * bound, but with the potential's number in the low bits; 0 if there are too few. Costs from a
 * landmark and costs to one take alternate places, since they rule out different blocks. */
static void rank_potentials(const pf_block_landmarks *landmarks, size_t from, size_t to,
                            int64_t best[PF_MOST_POTENTIALS]) {
    for (int i = 0; i < landmarks->count; i++) {
        if (landmarks->slack[i] == PF_NARROW_LIMIT) continue;
        int64_t entry =
            ((int64_t)landmarks->values[i][to] - landmarks->values[i][from] - landmarks->slack[i]) *
                PF_POTENTIALS +
            i;
        for (int rank = i % 2; rank < PF_MOST_POTENTIALS; rank += 2) {
            const int64_t higher = PF_MAX(entry, best[rank]);
            entry ^= best[rank] ^ higher;
            best[rank] = higher;
        }
    }
}

/* A sparse map's potentials have every cell, so the start's own are known. */
static void use_cell_potentials(pf_block_heuristic *heuristic, const pf_distance_map *map,
                                const pf_block_landmarks *landmarks, pf_axial start) {
    const size_t from = (size_t)pf_index_at(&map->blocks->data->topology, start);
    int64_t best[PF_MOST_POTENTIALS] = {0};
    rank_potentials(landmarks, from, map->queue->number, best);
    for (int i = 0; i < PF_MOST_POTENTIALS; i++) {
        if (best[i] < PF_POTENTIALS) continue;
        const uint32_t *values = landmarks->values[best[i] % PF_POTENTIALS];
        heuristic->potentials[heuristic->count] = values;
        heuristic->offsets[heuristic->count++] = values[from];
    }
}

void pf_block_heuristic_init(pf_block_heuristic *heuristic, pf_distance_map *map,
                             pf_block_landmarks *landmarks, const pf_search_start *start) {
    set_line(heuristic, map, start->point);
    if (!landmarks || landmarks->count == 0) return;
    if (PF_RARELY(map->is_sparse)) {
        use_cell_potentials(heuristic, map, landmarks, start->point);
        return;
    }
    pf_block_landmarks_check(landmarks, map->blocks);
    _Alignas(PF_CACHE_LINE) uint32_t border[PF_BORDER_LANES];
    pf_flood_node *first = pf_flood_first_block(map);
    if (!pf_flood_preview(map, first, border)) return;
    int64_t best[PF_MOST_POTENTIALS] = {0};
    rank_potentials(landmarks, nearest_lane(start->address, (const uint32_t *)&start->border),
                    nearest_lane(first->address, border), best);
    for (int i = 0; i < PF_MOST_POTENTIALS; i++) {
        if (best[i] < PF_POTENTIALS) continue;
        const uint32_t *values = heuristic->potentials[heuristic->count] =
            landmarks->values[best[i] % PF_POTENTIALS];
        const pf_block_border sides = pf_border_in_potential(values, start->address);
        /* Either is at least the start's own potential. */
        const pf_cost offset = start->sense == PF_FORWARD
                                   ? map->kernels->most_excess(&sides, &start->border)
                                   : map->kernels->least_sum(&sides, &start->border);
        heuristic->offsets[heuristic->count++] =
            (uint32_t)PF_MIN(offset + landmarks->slack[best[i] % PF_POTENTIALS], INT32_MAX);
    }
}
