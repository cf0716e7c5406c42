/* Where the next landmark goes. One flood serves every region, from a source in each. */
#include "core/landmarks.h"
#include "core/regions.h"

/* A landmark need only be near the best cell, so a sample of the cells is enough. */
enum { SAMPLES = 768 };

typedef struct {
    int32_t region; /* 0 in an empty slot */
    int32_t index;
    float merit;
} candidate;

/* A landmark is good if it is far from the nearest other. It is better on the map's rim, where
 * routes point at it, than in the middle; and the rim is far from the others on the whole. */
static float merit_of(const pf_landmarks *landmarks, int32_t index) {
    const pf_lanes *row = &landmarks->table->rows[index];
    int nearest = PF_FAR, sum = 0;
    for (int lane = 0; lane < landmarks->count; lane++) {
        if (lane == landmarks->next_lane) continue;
        nearest = PF_MIN(nearest, row->of[lane]);
        sum += row->of[lane];
    }
    const float square = (float)sum * (float)sum;
    return (float)nearest * square * square;
}

static void consider(const pf_board *board, candidate *slots, size_t slot_count, int32_t index) {
    const int32_t region = pf_region_of(board->regions, index);
    size_t slot = (size_t)region & (slot_count - 1);
    while (slots[slot].region && slots[slot].region != region) slot = (slot + 1) & (slot_count - 1);
    const float merit = merit_of(board->landmarks, index);
    if (!slots[slot].region || merit > slots[slot].merit)
        slots[slot] = (candidate){region, index, merit};
}

pf_status pf_landmarks_choose(pf_board *board, pf_indices *sources) {
    const int32_t size = board->lattice.size;
    const int32_t spacing = board->census.floor / SAMPLES | 1;
    const uint64_t most = (uint64_t)PF_MIN(size / spacing + 1, board->census.floor);
    const size_t slot_count = (size_t)2 << pf_highest_bit(most + 1);
    candidate *slots = pf_allocate_zeroed(&board->allocator, slot_count, sizeof *slots);
    if (!slots) return PF_NO_MEMORY;
    for (int32_t index = 0; index < size; index += spacing)
        if (board->cost[index]) consider(board, slots, slot_count, index);
    pf_status status = PF_OK;
    for (size_t slot = 0; slot < slot_count && status == PF_OK; slot++)
        if (slots[slot].region) status = pf_indices_add(board, sources, slots[slot].index);
    pf_free(&board->allocator, slots);
    return status;
}
