/* Where a body that is seen from the side is held, and how it walks and climbs there. */
#ifndef PF_CORE_GRID_FOOTING_H
#define PF_CORE_GRID_FOOTING_H

#include "core/grid/data.h"

/* The bits of the `footing` plane. Below them is a bit for each direction in which the body could
 * move if it flew, across a seam too. */
enum {
    PF_HELD = 16,
    PF_ON_LADDER = 32,
    PF_LINK_ENTRY = 64, /* in the air, and a link begins here: a flight may end here */
    PF_LINK_EXIT = 128, /* in the air, and a link ends here: a fall begins here */
};

/* Works out `footing`, `cost` and the moves in the boxes, from the planes in `flying`. */
void pf_derive_footing(pf_grid_data *data, const pf_boxes *boxes);

/* Whether the body fits at an index, but has no edges there. Never so from above. */
PF_INLINE bool pf_is_in_air(const pf_grid_data *data, int32_t index) {
    return data->flying.cost[index] && !data->cost[index];
}

/* Finds the first index from `*index` on that has edges. */
PF_INLINE bool pf_seek_edges(const pf_grid_data *data, int32_t *index) {
    for (const int32_t end = data->topology.size - PF_BYTES; *index < end; *index += PF_BYTES) {
        const unsigned lanes = pf_mask_bits(pf_where_set(pf_bytes_at(data->cost + *index)));
        if (!lanes) continue;
        *index += pf_lowest_bit(lanes);
        return true;
    }
    return false;
}

#endif
