#include "core/moves.h"

#include "core/bytes.h"

enum { STRIP_WIDTH = 256 };

pf_box pf_box_affected_by(const pf_board *board, pf_cell cell) {
    const int32_t step = board->lattice.stagger == PF_UNSTAGGERED ? 1 : 2;
    return pf_box_grown(&board->lattice, (pf_box){cell, cell}, board->movement.size - 1 + step,
                        step);
}

static bool is_fenced(const pf_board *board, int32_t index, int direction) {
    return board->fences && board->fences[index] >> direction & 1;
}

/* Going up and left, counts how wide the floor runs, and for how many rows it is wide enough.
 * A body cannot straddle a fence, so one starts the count again. */
static void fit_body_in_strip(pf_board *board, pf_box strip) {
    const int32_t size = board->movement.size;
    const pf_box covered = pf_box_grown(&board->lattice, strip, 0, size - 1);
    int32_t heights[STRIP_WIDTH] = {0};
    for (int32_t y = covered.last.y; y >= strip.first.y; y--) {
        int32_t index = pf_index_of(&board->lattice, (pf_cell){covered.last.x, y});
        int32_t width = 0, unfenced_width = 0;
        for (int32_t x = covered.last.x; x >= strip.first.x; x--, index--) {
            if (is_fenced(board, index, PF_EAST)) width = 0;
            width = board->ground[index] ? width + 1 : 0;
            unfenced_width = is_fenced(board, index, PF_SOUTH) ? 0 : unfenced_width + 1;
            if (x > strip.last.x) continue;
            int32_t *height = &heights[x - strip.first.x];
            if (unfenced_width < size) *height = 0;
            *height = width >= size ? *height + 1 : 0;
            if (y <= strip.last.y) board->cost[index] = *height >= size ? board->ground[index] : 0;
        }
    }
}

static void fit_body(pf_board *board, pf_box box) {
    for (int32_t x = box.first.x; x <= box.last.x; x += STRIP_WIDTH) {
        const int32_t last_x = PF_MIN(x + STRIP_WIDTH - 1, box.last.x);
        fit_body_in_strip(board, (pf_box){{x, box.first.y}, {last_x, box.last.y}});
    }
}

/* The moves of sixteen places, were the body to fit in each. */
PF_INLINE pf_bytes open_moves(const pf_board *board, int32_t first, int directions) {
    const pf_corners corners =
        board->lattice.moves == 6 ? PF_CORNERS_BOTH : board->movement.corners;
    pf_bytes open[PF_DIRECTIONS], moves = {0};
#pragma GCC unroll 8
    for (int direction = 0; direction < directions; direction++) {
        open[direction] =
            pf_where_set(pf_bytes_at(board->cost + first + board->lattice.offsets[direction]));
        if (direction >= PF_SOUTHEAST && corners != PF_CORNERS_BOTH) {
            const pf_bytes across = open[pf_side_across(direction)],
                           down = open[pf_side_down(direction)];
            open[direction] &= corners == PF_CORNERS_ONE ? across | down : across & down;
        }
        moves |= open[direction] & (uint8_t)(1 << direction);
    }
    return moves & board->lattice.oneway_moves[0];
}

PF_INLINE void open_row(pf_board *board, int32_t first, int32_t length, int directions) {
    for (; length > 0; first += PF_BYTES, length -= PF_BYTES) {
        const pf_bytes inside = pf_first_lanes(length);
        const pf_bytes fits = pf_where_set(pf_bytes_at(board->cost + first));
        const pf_bytes moves = (open_moves(board, first, directions) & fits & inside) |
                               (pf_bytes_at(board->moves + first) & ~inside);
        memcpy(board->moves + first, &moves, sizeof moves);
    }
}

static uint8_t oneway_at(const pf_board *board, int32_t index) {
    return board->lattice.oneway_moves[board->traits[index] & PF_ANY_ONEWAY];
}

static uint8_t allowed_at(const pf_board *board, int32_t index) {
    return (uint8_t)(oneway_at(board, index) & ~(board->fences ? board->fences[index] : 0));
}

/* A one-way cell or a fence binds the body wherever it covers that cell, or steps onto it. */
static void restrict_round(pf_board *board, int32_t index) {
    const pf_lattice *lattice = &board->lattice;
    const pf_cell cell = pf_cell_of(lattice, index);
    const pf_box covering = pf_box_covering(board, cell);
    const uint8_t leaving = allowed_at(board, index), entering = oneway_at(board, index);
    for (pf_rows rows = pf_rows_of(lattice, covering); pf_rows_next(&rows);) {
        for (int32_t place = rows.first; place < rows.first + rows.length; place++) {
            board->moves[place] &= leaving;
            for (int direction = 0; direction < lattice->moves; direction++)
                board->moves[place - lattice->offsets[direction]] &=
                    (uint8_t)(entering | ~(1 << direction));
        }
    }
}

static void restrict_moves(pf_board *board, pf_box box) {
    const pf_box near = pf_box_grown(&board->lattice, box, 2, board->movement.size + 1);
    for (pf_rows rows = pf_rows_of(&board->lattice, near); pf_rows_next(&rows);)
        for (int32_t index = rows.first; index < rows.first + rows.length; index++)
            if (board->traits[index] & PF_ANY_ONEWAY || (board->fences && board->fences[index]))
                restrict_round(board, index);
}

void pf_derive_moves(pf_board *board, pf_box box) {
    if (board->movement.size > 1) fit_body(board, box);
    for (pf_rows rows = pf_rows_of(&board->lattice, box); pf_rows_next(&rows);) {
        if (board->lattice.moves == 4)
            open_row(board, rows.first, rows.length, 4);
        else
            open_row(board, rows.first, rows.length, 8);
    }
    if (board->census.oneways > 0 || board->fences) restrict_moves(board, box);
}

void pf_set_ground(pf_board *board, pf_cell cell, uint8_t cost) {
    board->ground[pf_index_of(&board->lattice, cell)] = cost;
    pf_derive_moves(board, pf_box_affected_by(board, cell));
}

unsigned pf_moves_out_of_wall(const pf_board *board, int32_t index) {
    unsigned moves = open_moves(board, index, PF_DIRECTIONS)[0] & allowed_at(board, index);
    for (int direction = 0; direction < board->lattice.moves; direction++)
        if (!(oneway_at(board, index + board->lattice.offsets[direction]) >> direction & 1))
            moves &= ~(1U << direction);
    return moves;
}
