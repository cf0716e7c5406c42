#include "core/grid/footing.h"

enum {
    DOWN = 1 << PF_SOUTH,
    UP = 1 << PF_NORTH,
};

/* Up to sixteen cells of a row. */
typedef struct {
    pf_grid_data *data;
    pf_cell first;
    int32_t index;
    pf_bytes inside;
} row_part;

/* The bytes of a plane so many columns east of the cells, across the seam too. */
PF_INLINE pf_bytes beside(const row_part *part, const uint8_t *plane, int32_t columns) {
    const pf_topology *topology = &part->data->topology;
    const uint8_t *first = plane + part->index + columns;
    const int32_t x = part->first.x + columns;
    if (!PF_RARELY(topology->wrap)) return pf_bytes_at(first);
    uint8_t bytes[PF_BYTES];
    for (int lane = 0; lane < PF_BYTES; lane++)
        bytes[lane] = plane[part->index - part->first.x + pf_modulo(x + lane, topology->width)];
    return pf_bytes_at(bytes);
}

PF_INLINE void store(const row_part *part, uint8_t *plane, pf_bytes bytes) {
    pf_store_bytes(plane + part->index,
                   (bytes & part->inside) | (pf_bytes_at(plane + part->index) & ~part->inside));
}

PF_INLINE pf_bytes where_equal(pf_bytes bytes, uint8_t value) {
    return pf_where_zero(bytes ^ value);
}

static void mark_link_ends(const row_part *part, pf_bytes in_air) {
    pf_grid_data *data = part->data;
    const pf_bytes linked = pf_where_set(pf_bytes_at(data->traits + part->index) & PF_LINKED);
    for (unsigned lanes = pf_mask_bits(linked & in_air & part->inside); lanes; lanes &= lanes - 1) {
        const int32_t index = part->index + pf_lowest_bit(lanes);
        if (pf_links_first(&data->links, index, PF_FORWARD)) data->footing[index] |= PF_LINK_ENTRY;
        if (pf_links_first(&data->links, index, PF_BACKWARD)) data->footing[index] |= PF_LINK_EXIT;
    }
}

/* A fence under the feet holds the body, as does a one-way cell that it cannot sink into. */
PF_INLINE void find_footing(const row_part *part) {
    pf_grid_data *data = part->data;
    const int32_t down = data->topology.offsets[PF_SOUTH];
    const uint8_t has_floor = part->first.y + 1 < data->topology.height ? UINT8_MAX : 0;
    pf_bytes ways = pf_bytes_at(data->flying.moves + part->index), on_ladder = {0};
    if (data->seam_moves) ways |= pf_bytes_at(data->flying.seam_moves + part->index);
    pf_bytes held = pf_where_set(pf_bytes_at(data->flying.cost + part->index + down)) &
                    pf_where_zero(ways & DOWN);
    for (int32_t column = 0; column < PF_MIN(data->movement.size, data->topology.width); column++) {
        const pf_bytes own = beside(part, data->features, column),
                       under = beside(part, data->features + down, column);
        const pf_bytes is_solid =
            pf_where_zero(beside(part, data->ground + down, column)) & has_floor;
        on_ladder |= where_equal(own, PF_LADDER);
        held |= where_equal(own, PF_ROPE) | where_equal(under, PF_LADDER) |
                where_equal(under, PF_PLATFORM) | (is_solid & ~where_equal(under, PF_HAZARD));
        if (data->fences) held |= pf_where_set(beside(part, data->fences, column) & DOWN);
    }
    const pf_bytes fits = pf_where_set(pf_bytes_at(data->flying.cost + part->index));
    held |= on_ladder;
    store(part, data->footing, fits & (ways | (held & PF_HELD) | (on_ladder & PF_ON_LADDER)));
    if (data->links.count > 0) mark_link_ends(part, fits & ~held);
}

/* Any cell with edges may have a jump at either end, so all are marked as linked. */
PF_INLINE void find_moves(const row_part *part) {
    pf_grid_data *data = part->data;
    const pf_bytes own = pf_bytes_at(data->footing + part->index),
                   under =
                       pf_bytes_at(data->footing + part->index + data->topology.offsets[PF_SOUTH]);
    const pf_bytes allowed =
        pf_where_set(own & PF_HELD) &
        ((pf_where_set(beside(part, data->footing, 1) & PF_HELD) & (1 << PF_EAST)) |
         (pf_where_set(beside(part, data->footing, -1) & PF_HELD) & (1 << PF_WEST)) |
         (pf_where_set(own & PF_ON_LADDER) & UP) | (pf_where_set(under & PF_ON_LADDER) & DOWN));
    const pf_bytes has_edges = pf_where_set(own & (PF_HELD | PF_LINK_ENTRY | PF_LINK_EXIT));
    store(part, data->cost, pf_bytes_at(data->flying.cost + part->index) & has_edges);
    store(part, data->traits, pf_bytes_at(data->traits + part->index) | (has_edges & PF_LINKED));
    store(part, data->moves, pf_bytes_at(data->flying.moves + part->index) & allowed);
    if (data->seam_moves)
        store(part, data->seam_moves, pf_bytes_at(data->flying.seam_moves + part->index) & allowed);
}

PF_INLINE void for_each_part(pf_grid_data *data, const pf_boxes *boxes,
                             void (*derive)(const row_part *)) {
    for (const pf_box *box = boxes->items; box < boxes->items + boxes->count; box++) {
        for (int32_t y = box->first.y; y <= box->last.y; y++) {
            const int32_t row = pf_index_of(&data->topology, (pf_cell){0, y});
            for (int32_t x = box->first.x; x <= box->last.x; x += PF_BYTES)
                derive(&(row_part){data, {x, y}, row + x, pf_first_lanes(box->last.x - x + 1)});
        }
    }
}

/* Of sixteen cells, those beside one of another cost. */
static uint64_t changes_of_cost(const pf_grid_data *data, int32_t index) {
    uint64_t changes = 0;
    for (int lane = 0; lane < 16; lane += PF_BYTES) {
        const uint8_t *costs = data->flying.cost + index + lane;
        const pf_bytes own = pf_bytes_at(costs);
        pf_bytes differs = {0};
        for (int direction = PF_EAST; direction <= PF_NORTH; direction++) {
            const pf_bytes other = pf_bytes_at(costs + data->topology.offsets[direction]);
            differs |= pf_where_set(other) & pf_where_set(other ^ own);
        }
        changes |= (uint64_t)pf_mask_bits(differs & pf_where_set(own)) << lane;
    }
    return changes;
}

/* `first.x` is a multiple of 16. */
static void pack_bits(pf_grid_data *data, pf_cell first) {
    const pf_topology *topology = &data->topology;
    const int32_t index = pf_index_of(topology, first), columns = topology->width - first.x;
    const uint64_t inside = (UINT64_C(1) << PF_MIN(columns, 16)) - 1;
    uint64_t strings[PF_BIT_STRINGS];
    for (int string = 0; string <= PF_HELD_BITS; string++)
        strings[string] = pf_bits_where(data->footing + index, 16, (uint8_t)(1 << string));
    strings[PF_IRREGULAR_BITS] =
        pf_bits_where(data->footing + index, 16, PF_LINK_ENTRY | PF_LINK_EXIT) |
        (pf_has_one_cost(data) ? 0 : changes_of_cost(data, index));
    if (topology->wrap)
        strings[PF_IRREGULAR_BITS] |=
            (first.x == 0) | (columns <= 16 ? UINT64_C(1) << (columns - 1) : 0);
    const pf_footing_row row = pf_footing_row_at(data, first);
    uint8_t *bytes = data->footing_bits + (row.bytes - data->footing_bits) + PF_FOOTING_MARGIN / 8;
    for (int string = 0; string < PF_BIT_STRINGS; string++, bytes += row.stride) {
        bytes[0] = (uint8_t)(strings[string] & inside);
        bytes[1] = (uint8_t)((strings[string] & inside) >> 8);
    }
}

void pf_derive_footing(pf_grid_data *data, const pf_boxes *boxes) {
    for_each_part(data, boxes, find_footing);
    for_each_part(data, boxes, find_moves);
    for (const pf_box *box = boxes->items; box < boxes->items + boxes->count; box++)
        for (int32_t y = box->first.y; y <= box->last.y; y++)
            for (int32_t x = box->first.x / 16 * 16; x <= box->last.x; x += 16)
                pack_bits(data, (pf_cell){x, y});
}
