#include "core/stops.h"

/* The heading's bit where a run ends and, four places higher, where it finds a corner. */
PF_INLINE pf_bytes stops_heading(const pf_board *board, int32_t first, int heading) {
    const uint8_t onward = (uint8_t)(1 << heading);
    const pf_bytes moves = pf_bytes_at(board->moves + first);
    const pf_bytes before = pf_bytes_at(board->moves + first - board->lattice.offsets[heading]);
    const pf_bytes ends = ~moves & onward & ~pf_where_zero(pf_bytes_at(board->cost + first));
    const pf_bytes no_corner =
        pf_where_zero(moves & ~before & pf_sides_of(heading)) | pf_where_zero(before & onward);
    return ends | (~no_corner & (uint8_t)(onward << PF_HEADINGS));
}

/* Four-way jumps look only up and down. */
PF_INLINE pf_bytes find_stops(const pf_board *board, int32_t first) {
    const pf_bytes stops =
        stops_heading(board, first, PF_SOUTH) | stops_heading(board, first, PF_NORTH);
    if (board->lattice.moves == 4) return stops;
    return stops | stops_heading(board, first, PF_EAST) | stops_heading(board, first, PF_WEST);
}

PF_INLINE void toggle_eight(pf_stops *stops, pf_cell first, uint64_t found) {
    for (; found; found &= found - 1) {
        const int bit = pf_lowest_bit(found);
        const pf_cell cell = {first.x + bit / 8, first.y};
        const uint32_t position = (uint32_t)pf_stops_position(stops, cell, bit % PF_HEADINGS);
        pf_stop_word *word = &stops->words[position / 64];
        *(bit & PF_HEADINGS ? &word->corners : &word->ends) ^= UINT64_C(1) << position % 64;
    }
}

/* Brings up to 16 cells of a row from `old` to what they are now. */
PF_INLINE void toggle_row(const pf_board *board, pf_stops *stops, pf_cell first, int32_t last_x,
                          pf_bytes old) {
    const pf_bytes changes = (find_stops(board, pf_index_of(&board->lattice, first)) ^ old) &
                             pf_first_lanes(last_x - first.x + 1);
    toggle_eight(stops, first, pf_bytes_half(changes, 0));
    toggle_eight(stops, (pf_cell){first.x + 8, first.y}, pf_bytes_half(changes, 1));
}

void pf_stops_remember(const pf_board *board, pf_box box, pf_old_stops *old) {
    old->box = box;
    for (pf_cell cell = box.first; cell.y <= box.last.y; cell.y++)
        old->rows[cell.y - box.first.y] = find_stops(board, pf_index_of(&board->lattice, cell));
}

void pf_stops_update(const pf_board *board, pf_stops *stops, const pf_old_stops *old) {
    const pf_box box = old->box;
    for (pf_cell cell = box.first; cell.y <= box.last.y; cell.y++)
        toggle_row(board, stops, cell, box.last.x, old->rows[cell.y - box.first.y]);
}

pf_status pf_stops_create(const pf_board *board, pf_stops *stops) {
    const int32_t width = board->lattice.width, height = board->lattice.height;
    const int32_t cells = width * height, headings = board->lattice.moves == 4 ? 2 : PF_HEADINGS;
    *stops = (pf_stops){
        pf_allocate_zeroed(&board->allocator, (size_t)(cells * headings) / 64 + 1,
                           sizeof(pf_stop_word)),
        {[PF_SOUTH] = {0, height, 1},
         [PF_NORTH] = {2 * cells - 1, -height, -1},
         [PF_EAST] = {2 * cells, 1, width},
         [PF_WEST] = {4 * cells - 1, -1, -width}},
    };
    if (!stops->words) return PF_NO_MEMORY;
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x += PF_BYTES)
            toggle_row(board, stops, (pf_cell){x, y}, width - 1, (pf_bytes){0});
    return PF_OK;
}
