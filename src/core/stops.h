/* For each straight direction, a bit for each cell at which a run must stop: before a wall, or at
 * a corner, where a way opens to one side. The bits lie in the order that the run meets them, so
 * the next stop is found 64 cells at a time. */
#ifndef PF_CORE_STOPS_H
#define PF_CORE_STOPS_H

#include "core/board.h"

enum { PF_HEADINGS = 4 };

typedef struct {
    uint64_t *bits;
    struct {
        int32_t first, per_x, per_y;
    } layouts[PF_HEADINGS];
} pf_stops;

pf_status pf_stops_create(const pf_board *board, pf_stops *stops);
void pf_stops_update(const pf_board *board, pf_stops *stops, pf_box box);

PF_INLINE uint32_t pf_stops_position(const pf_stops *stops, pf_cell cell, int heading) {
    return (uint32_t)(stops->layouts[heading].first + cell.x * stops->layouts[heading].per_x +
                      cell.y * stops->layouts[heading].per_y);
}

PF_INLINE uint8_t pf_sides_of(int heading) {
    return heading < PF_SOUTH ? 1 << PF_SOUTH | 1 << PF_NORTH : 1 << PF_EAST | 1 << PF_WEST;
}

/* The sides that open for a run as it arrives at `index`. */
PF_INLINE unsigned pf_opening_sides(const pf_board *board, int32_t index, int heading) {
    const unsigned before = board->moves[index - board->lattice.offsets[heading]];
    return board->moves[index] & ~before & pf_sides_of(heading);
}

/* The steps to the next stop. The first of them must be possible. */
PF_INLINE int32_t pf_steps_to_stop(const pf_stops *stops, pf_cell cell, int heading) {
    const uint32_t position = pf_stops_position(stops, cell, heading);
    const uint64_t *word = stops->bits + position / 64;
    uint64_t ahead = *word & ~UINT64_C(1) << position % 64;
    while (!ahead) ahead = *++word;
    return (int32_t)(word - stops->bits) * 64 + pf_lowest_bit(ahead) - (int32_t)position;
}

#endif
