#include "core/patches.h"

/* A bit for each of eight bytes that is not 0. */
static uint64_t nonzero_bytes(const uint8_t *bytes) {
    const uint64_t low_bits = UINT64_C(0x7F7F7F7F7F7F7F7F);
    uint64_t word = 0;
#pragma GCC unroll 8
    for (int byte = 0; byte < 8; byte++) word |= (uint64_t)bytes[byte] << 8 * byte;
    const uint64_t high_bits = (((word & low_bits) + low_bits) | word) & ~low_bits;
    return high_bits * UINT64_C(0x0002040810204081) >> 56;
}

static uint64_t floor_of(const pf_board *board, pf_cell corner) {
    const pf_lattice *lattice = &board->lattice;
    const uint8_t *costs = board->cost + pf_index_of(lattice, corner);
    const int32_t rows = PF_MIN(lattice->height - corner.y, PF_PATCH_SIDE);
    const uint64_t columns = (1U << PF_MIN(lattice->width - corner.x, PF_PATCH_SIDE)) - 1;
    uint64_t floor = 0;
    for (int32_t row = 0; row < rows; row++, costs += lattice->offsets[PF_SOUTH])
        floor |= (nonzero_bytes(costs) & columns) << PF_PATCH_SIDE * row;
    return floor;
}

void pf_patches_update(pf_board *board, pf_box box) {
    if (!board->patches) return;
    for (int32_t row = box.first.y / PF_PATCH_SIDE; row <= box.last.y / PF_PATCH_SIDE; row++) {
        for (int32_t column = box.first.x / PF_PATCH_SIDE; column <= box.last.x / PF_PATCH_SIDE;
             column++) {
            const pf_cell corner = {column * PF_PATCH_SIDE, row * PF_PATCH_SIDE};
            *pf_patch_of(board->patches, corner) =
                (pf_patch){.floor = floor_of(board, corner), .column = column, .row = row};
        }
    }
}

pf_status pf_patches_prepare(pf_board *board) {
    if (board->patches) return PF_OK;
    const int32_t columns = (board->lattice.width - 1) / PF_PATCH_SIDE + 2;
    const int32_t count = columns * ((board->lattice.height - 1) / PF_PATCH_SIDE + 3) + 1;
    board->patches = pf_allocate_zeroed(&board->allocator, 1,
                                        sizeof(pf_patches) + (size_t)count * sizeof(pf_patch));
    if (!board->patches) return PF_NO_MEMORY;
    board->patches->columns = columns;
    board->patches->count = count;
    pf_patches_update(board, pf_whole_box(board));
    return PF_OK;
}

void pf_patches_drop(pf_board *board) {
    pf_free(&board->allocator, board->patches);
    board->patches = NULL;
}
