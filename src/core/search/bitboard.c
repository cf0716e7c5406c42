#include "core/search/bitboard.h"

static uint64_t floor_of(const pf_grid_data *data, pf_cell corner) {
    const pf_topology *topology = &data->topology;
    const uint8_t *costs = data->cost + pf_index_of(topology, corner);
    const int32_t rows = PF_MIN(topology->height - corner.y, PF_PATCH_SIDE);
    const uint64_t columns = (1U << PF_MIN(topology->width - corner.x, PF_PATCH_SIDE)) - 1;
    uint64_t floor = 0;
    for (int32_t row = 0; row < rows; row++, costs += topology->offsets[PF_SOUTH])
        floor |= (pf_mask_bits(pf_where_set(pf_bytes_at(costs))) & columns) << PF_PATCH_SIDE * row;
    return floor;
}

void pf_bitboard_update(pf_bitboard *bitboard, const pf_grid_data *data, pf_box box) {
    if (!bitboard) return;
    for (int32_t row = box.first.y / PF_PATCH_SIDE; row <= box.last.y / PF_PATCH_SIDE; row++) {
        for (int32_t column = box.first.x / PF_PATCH_SIDE; column <= box.last.x / PF_PATCH_SIDE;
             column++) {
            const pf_cell corner = {column * PF_PATCH_SIDE, row * PF_PATCH_SIDE};
            *pf_patch_of(bitboard, corner) =
                (pf_patch){.floor = floor_of(data, corner), .column = column, .row = row};
        }
    }
}

pf_status pf_bitboard_prepare(pf_bitboard **bitboard, const pf_grid_data *data) {
    if (*bitboard) return PF_OK;
    const int32_t columns = (data->topology.width - 1) / PF_PATCH_SIDE + 2;
    const int32_t count = columns * ((data->topology.height - 1) / PF_PATCH_SIDE + 3) + 1;
    *bitboard = pf_allocate_zeroed(&data->allocator, 1,
                                   sizeof(pf_bitboard) + (size_t)count * sizeof(pf_patch));
    if (!*bitboard) return PF_NO_MEMORY;
    (*bitboard)->columns = columns;
    (*bitboard)->count = count;
    pf_bitboard_update(*bitboard, data, pf_whole_box(&data->topology));
    return PF_OK;
}
