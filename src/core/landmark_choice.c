/* Where the next landmark goes. One flood serves every region, from a source in each. */
#include "core/landmarks.h"
#include "core/regions.h"

/* A landmark need only be near the farthest cell, so a sample of the cells is enough. */
enum { SAMPLES = 1024 };

typedef struct {
    int32_t region; /* 0 in an empty slot */
    int32_t index;
    int distance;
} candidate;

/* How far the nearest landmark is, or any figure up to `floor` if it is no farther than that. */
static int distance_to_nearest(const pf_landmarks *landmarks, int32_t index, int floor) {
    const pf_lanes *row = &landmarks->table->rows[index];
    int nearest = PF_FAR;
    for (int lane = 0; lane < landmarks->count && nearest > floor; lane++)
        if (lane != landmarks->next_lane) nearest = PF_MIN(nearest, row->of[lane]);
    return nearest;
}

static void consider(const pf_board *board, candidate *slots, size_t slot_count, int32_t index) {
    const int32_t region = pf_region_of(board->regions, index);
    size_t slot = (size_t)region & (slot_count - 1);
    while (slots[slot].region && slots[slot].region != region) slot = (slot + 1) & (slot_count - 1);
    const int distance = distance_to_nearest(board->landmarks, index, slots[slot].distance);
    if (!slots[slot].region || distance > slots[slot].distance)
        slots[slot] = (candidate){region, index, distance};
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
