#include "core/stops.h"

enum { PIECE = 256 };

/* For each cell, a bit for each heading that stops there. The compiler turns this into vectors. */
static void find_stops(const uint8_t *restrict moves, int32_t row, int32_t length,
                       uint8_t *restrict headings) {
    const int32_t offsets[PF_HEADINGS] = {1, -1, row, -row};
    for (int32_t i = 0; i < length; i++) {
        uint8_t found = 0;
#pragma GCC unroll 4
        for (int heading = 0; heading < PF_HEADINGS; heading++) {
            const uint8_t onward = (uint8_t)(1 << heading), before = moves[i - offsets[heading]];
            const uint8_t reasons = (moves[i] & (uint8_t)~before & pf_sides_of(heading)) |
                                    ((uint8_t)~moves[i] & onward);
            found |= reasons ? before & onward : 0;
        }
        headings[i] = found;
    }
}

static void write_bit(pf_stops *stops, pf_cell cell, int heading, bool on) {
    const uint32_t position = pf_stops_position(stops, cell, heading);
    uint64_t *word = &stops->bits[position / 64];
    *word = (*word & ~(UINT64_C(1) << position % 64)) | (uint64_t)on << position % 64;
}

static void set_piece(const pf_board *board, pf_stops *stops, pf_cell first, int32_t length) {
    uint8_t headings[PIECE + sizeof(uint64_t)];
    find_stops(board->moves + pf_index_of(&board->lattice, first), board->lattice.offsets[PF_SOUTH],
               length, headings);
    memset(headings + length, 0, sizeof(uint64_t));
    for (int32_t i = 0; i < length; i += 8) {
        uint64_t eight = 0;
#pragma GCC unroll 8
        for (int byte = 0; byte < 8; byte++) eight |= (uint64_t)headings[i + byte] << 8 * byte;
        for (; eight; eight &= eight - 1) {
            const int bit = pf_lowest_bit(eight);
            write_bit(stops, (pf_cell){first.x + i + bit / 8, first.y}, bit % 8, true);
        }
    }
}

static void set_stops(const pf_board *board, pf_stops *stops, pf_box box) {
    for (int32_t y = box.first.y; y <= box.last.y; y++)
        for (int32_t x = box.first.x; x <= box.last.x; x += PIECE)
            set_piece(board, stops, (pf_cell){x, y}, PF_MIN(PIECE, box.last.x - x + 1));
}

void pf_stops_update(const pf_board *board, pf_stops *stops, pf_box box) {
    for (int32_t y = box.first.y; y <= box.last.y; y++)
        for (int32_t x = box.first.x; x <= box.last.x; x++)
            for (int heading = 0; heading < PF_HEADINGS; heading++)
                write_bit(stops, (pf_cell){x, y}, heading, false);
    set_stops(board, stops, box);
}

pf_status pf_stops_create(const pf_board *board, pf_stops *stops) {
    const int32_t width = board->lattice.width, height = board->lattice.height;
    const int32_t cells = width * height;
    *stops = (pf_stops){
        pf_allocate_zeroed(&board->allocator, (size_t)cells * PF_HEADINGS / 64 + 1,
                           sizeof(uint64_t)),
        {[PF_EAST] = {0, 1, width},
         [PF_WEST] = {2 * cells - 1, -1, -width},
         [PF_SOUTH] = {2 * cells, height, 1},
         [PF_NORTH] = {4 * cells - 1, -height, -1}},
    };
    if (!stops->bits) return PF_NO_MEMORY;
    set_stops(board, stops, pf_whole_box(board));
    return PF_OK;
}
