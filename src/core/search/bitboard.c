#include "core/search/bitboard.h"

/* The cells of a patch that have any of some bits in a plane. */
static uint64_t cells_with(const pf_topology *topology, const uint8_t *plane, pf_cell corner,
                           uint8_t bits) {
    const uint8_t *bytes = plane + pf_index_of(topology, corner);
    const int32_t rows = PF_MIN(topology->height - corner.y, PF_PATCH_SIDE);
    const uint64_t columns = (1U << PF_MIN(topology->width - corner.x, PF_PATCH_SIDE)) - 1;
    uint64_t cells = 0;
    for (int32_t row = 0; row < rows; row++, bytes += topology->offsets[PF_SOUTH])
        cells |= (pf_bits_where(bytes, PF_PATCH_SIDE, bits) & columns) << PF_PATCH_SIDE * row;
    return cells;
}

static void fill(pf_bitboard *bitboard, const pf_grid_data *data, pf_box box) {
    const pf_topology *topology = &data->topology;
    for (int32_t row = box.first.y / PF_PATCH_SIDE; row <= box.last.y / PF_PATCH_SIDE; row++) {
        for (int32_t column = box.first.x / PF_PATCH_SIDE; column <= box.last.x / PF_PATCH_SIDE;
             column++) {
            const pf_cell corner = {column * PF_PATCH_SIDE, row * PF_PATCH_SIDE};
            pf_patch *patch = pf_patch_of(bitboard, corner);
            *patch = (pf_patch){.floor = cells_with(topology, data->cost, corner, UINT8_MAX),
                                .column = column,
                                .row = row};
            if (!bitboard->moves) continue;
            bitboard->moves[patch - bitboard->items] =
                (pf_patch_movers){cells_with(topology, data->moves, corner, 1 << PF_EAST),
                                  cells_with(topology, data->moves, corner, 1 << PF_WEST),
                                  cells_with(topology, data->moves, corner, 1 << PF_SOUTH),
                                  cells_with(topology, data->moves, corner, 1 << PF_NORTH)};
        }
    }
}

void pf_bitboard_update(pf_bitboard **bitboard, const pf_grid_data *data, pf_box box) {
    if (*bitboard && data->stats.fenced > 0 && !(*bitboard)->moves) {
        pf_free(&data->allocator, *bitboard);
        *bitboard = NULL;
    }
    if (*bitboard) fill(*bitboard, data, box);
}

pf_status pf_bitboard_prepare(pf_bitboard **bitboard, const pf_grid_data *data) {
    if (*bitboard) return PF_OK;
    const int32_t columns = (data->topology.width - 1) / PF_PATCH_SIDE + 2;
    const int32_t count = columns * ((data->topology.height - 1) / PF_PATCH_SIDE + 3) + 1;
    const bool has_fences = data->stats.fenced > 0;
    const size_t patch_size = sizeof(pf_patch) + (has_fences ? sizeof(pf_patch_movers) : 0);
    *bitboard =
        pf_allocate_zeroed(&data->allocator, 1, sizeof(pf_bitboard) + (size_t)count * patch_size);
    if (!*bitboard) return PF_NO_MEMORY;
    (*bitboard)->columns = columns;
    (*bitboard)->count = count;
    if (has_fences) (*bitboard)->moves = (pf_patch_movers *)((*bitboard)->items + count);
    fill(*bitboard, data, pf_whole_box(&data->topology));
    return PF_OK;
}
