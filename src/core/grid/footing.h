/* Where a body that is seen from the side is held, and how it walks and climbs there. */
#ifndef PF_CORE_GRID_FOOTING_H
#define PF_CORE_GRID_FOOTING_H

#include <stddef.h>

#include "core/grid/data.h"

/* The bits of the `footing` plane. Below them is a bit for each direction in which the body could
 * move if it flew, across a seam too. */
enum {
    PF_HELD = 16,
    PF_ON_LADDER = 32,
    PF_LINK_ENTRY = 64, /* in the air, and a link begins here: a flight may end here */
    PF_LINK_EXIT = 128, /* in the air, and a link ends here: a fall begins here */
};

/* ---- The same as bits ---- */

/* Each row of `footing_bits` is a string of bits for each of the four directions, and then these.
 * A cell in the air is irregular if it is at a link's end, at a seam, or beside a cell of another
 * cost. A flight that meets one is left to flight.c. */
enum { PF_HELD_BITS = PF_NORTH + 1, PF_IRREGULAR_BITS, PF_BIT_STRINGS };

enum { PF_FOOTING_MARGIN = 24 }; /* the zeros before each string */

PF_INLINE ptrdiff_t pf_bit_string_bytes(const pf_topology *topology) {
    return PF_FOOTING_MARGIN / 8 + (topology->width + 15) / 16 * 2;
}

PF_INLINE size_t pf_footing_bits_bytes(const pf_topology *topology) {
    return (size_t)(pf_bit_string_bytes(topology) * PF_BIT_STRINGS * topology->height) +
           sizeof(uint64_t);
}

/* 64 columns of a row. */
typedef struct {
    const uint8_t *bytes;
    ptrdiff_t stride;
} pf_footing_row;

/* The cell is bit PF_FOOTING_MARGIN + cell.x % 8 of it. */
PF_INLINE pf_footing_row pf_footing_row_at(const pf_grid_data *data, pf_cell cell) {
    const ptrdiff_t stride = pf_bit_string_bytes(&data->topology);
    return (pf_footing_row){data->footing_bits + cell.y * PF_BIT_STRINGS * stride + cell.x / 8,
                            stride};
}

PF_INLINE pf_footing_row pf_row_below(pf_footing_row row, int32_t rows) {
    return (pf_footing_row){row.bytes + rows * PF_BIT_STRINGS * row.stride, row.stride};
}

PF_INLINE uint64_t pf_footing_bits(pf_footing_row row, int string) {
    return pf_little_endian_word(row.bytes + string * row.stride);
}

/* ---- Deriving and reading it ---- */

/* Works out `footing`, its bits, `cost` and the moves in the boxes, from the planes in `flying`. */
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
