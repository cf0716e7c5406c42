#include "core/fan.h"

enum { FAN_WORK = 12, SWEEP_WORK = 2 };

typedef struct {
    const pf_board *board;
    const pf_stops *stops;
    pf_jump *end;
    int32_t swept;
} jump_fan;

/* The jump is written even if no corner is there, and then not counted: a branch would be slower.
 */
PF_INLINE void look(jump_fan *fan, pf_cell cell, int32_t position, int heading) {
    const pf_stop stop = pf_next_stop(fan->stops->words, position);
    const pf_axial vector = pf_vector_of(heading);
    *fan->end = pf_jump_to(
        (pf_cell){cell.x + stop.steps * vector.a, cell.y + stop.steps * vector.b}, heading);
    fan->end += stop.is_corner;
}

/* Runs in `direction` until a wall, looking two ways from each cell. */
PF_INLINE void sweep(jump_fan *fan, pf_cell cell, int direction, int one_way, int other_way) {
    const pf_axial vector = pf_vector_of(direction);
    const pf_cell next = {cell.x + vector.a, cell.y + vector.b};
    const int32_t offset = fan->board->lattice.offsets[direction];
    const uint8_t *moves = fan->board->moves + pf_index_of(&fan->board->lattice, cell);
    int32_t one = pf_stops_position(fan->stops, cell, one_way);
    int32_t other = pf_stops_position(fan->stops, cell, other_way);
    const int32_t one_stride = pf_stops_position(fan->stops, next, one_way) - one;
    const int32_t other_stride = pf_stops_position(fan->stops, next, other_way) - other;
    for (; *moves >> direction & 1; moves += offset, fan->swept++) {
        cell = (pf_cell){cell.x + vector.a, cell.y + vector.b};
        look(fan, cell, one += one_stride, one_way);
        look(fan, cell, other += other_stride, other_way);
    }
}

PF_INLINE void look_ahead(jump_fan *fan, pf_cell cell, unsigned ways, int heading) {
    if (ways >> heading & 1) look(fan, cell, pf_stops_position(fan->stops, cell, heading), heading);
}

/* With four moves, horizontal runs play the diagonals' part. */
PF_INLINE void fan_to_one_side(jump_fan *fan, pf_cell cell, unsigned ways, int across) {
    if (!(ways >> across & 1)) return;
    if (fan->board->lattice.moves == 4) {
        sweep(fan, cell, across, PF_SOUTH, PF_NORTH);
        return;
    }
    look_ahead(fan, cell, ways, across);
    if (ways >> PF_SOUTH & 1) sweep(fan, cell, pf_diagonal_of(across, PF_SOUTH), across, PF_SOUTH);
    if (ways >> PF_NORTH & 1) sweep(fan, cell, pf_diagonal_of(across, PF_NORTH), across, PF_NORTH);
}

uint32_t pf_fan_out(const pf_board *board, pf_cell cell, unsigned ways, pf_jump *list,
                    int64_t *work) {
    jump_fan fan = {board, &board->jumps->stops, list, 0};
    look_ahead(&fan, cell, ways, PF_SOUTH);
    look_ahead(&fan, cell, ways, PF_NORTH);
    fan_to_one_side(&fan, cell, ways, PF_EAST);
    fan_to_one_side(&fan, cell, ways, PF_WEST);
    *fan.end++ = (pf_jump){.heading = PF_END_OF_JUMPS};
    *work += FAN_WORK + SWEEP_WORK * fan.swept;
    return (uint32_t)(fan.end - list);
}
