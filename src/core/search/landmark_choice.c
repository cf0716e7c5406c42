#include "core/search/landmark_choice.h"

/* A landmark need only be near the best cell, so a sample of the cells is enough. */
enum { SAMPLES = 768, LEAST_SPACING = 7 };

typedef struct {
    uint32_t region; /* 0 in an empty slot */
    pf_cell cell;
    double score;
} landmark_candidate;

/* A landmark is good if it is far from the nearest other. It is better on the map's rim, where
 * routes point at it, than in the middle; and the rim is far from the others on the whole. */
static double score_of(const float *distances, int count) {
    double nearest = count > 0 ? distances[0] : 0, sum = 0;
    for (int i = 0; i < count; i++) {
        nearest = PF_MIN(nearest, distances[i]);
        sum += distances[i];
    }
    return nearest * (sum * sum) * (sum * sum);
}

pf_status pf_flood_next_landmark(pf_distance_map *map, pf_regions *regions,
                                 pf_landmark_distances *distances_of, const void *landmarks) {
    const pf_grid_data *data = map->blocks->data;
    const int32_t size = data->topology.size,
                  spacing = (data->stats.floor / SAMPLES + LEAST_SPACING) | 1;
    const size_t mask =
        ((size_t)2 << pf_highest_bit((uint64_t)PF_MIN(size / spacing + 1, data->stats.floor) + 1)) -
        1;
    landmark_candidate *slots = pf_allocate_zeroed(&data->allocator, mask + 1, sizeof *slots);
    if (!slots) return PF_NO_MEMORY;
    for (int32_t index = 0; index < size; index += spacing) {
        if (!data->cost[index]) continue;
        pf_cell cell = pf_cell_of(&data->topology, index);
        float distances[PF_LANDMARKS];
        const int count = distances_of(landmarks, map->blocks, &cell, distances);
        if (count < 0) continue;
        const landmark_candidate candidate = {pf_region_of(regions, map->blocks, cell), cell,
                                              score_of(distances, count)};
        size_t slot = candidate.region & mask;
        while (slots[slot].region && slots[slot].region != candidate.region)
            slot = (slot + 1) & mask;
        if (!slots[slot].region || candidate.score > slots[slot].score) slots[slot] = candidate;
    }
    for (size_t slot = 0; slot <= mask; slot++)
        if (slots[slot].region) pf_flood_add_source(map, slots[slot].cell, 0, 0);
    pf_free(&data->allocator, slots);
    pf_flood_finish(map);
    return map->status;
}
