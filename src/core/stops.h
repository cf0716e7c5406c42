/* For each straight heading, a bit for each cell at which a run must stop: a corner, where a way
 * opens to one side, or an end, where a wall comes next. The bits lie in the order that the run
 * meets them, so the next stop is found 64 cells at a time. */
#ifndef PF_CORE_STOPS_H
#define PF_CORE_STOPS_H

#include "core/board.h"
#include "core/bytes.h"

enum { PF_HEADINGS = 4 };

typedef struct {
    uint64_t corners, ends;
} pf_stop_word;

typedef struct {
    pf_stop_word *words;
    struct {
        int32_t first, per_x, per_y;
    } layouts[PF_HEADINGS];
} pf_stops;

pf_status pf_stops_create(const pf_board *board, pf_stops *stops);

/* The stops in a box of at most PF_BYTES cells a side, as they were before a change. */
typedef struct {
    pf_box box;
    pf_bytes rows[PF_BYTES];
} pf_old_stops;

void pf_stops_remember(const pf_board *board, pf_box box, pf_old_stops *old);
void pf_stops_update(const pf_board *board, pf_stops *stops, const pf_old_stops *old);

PF_INLINE int32_t pf_stops_position(const pf_stops *stops, pf_cell cell, int heading) {
    return stops->layouts[heading].first + cell.x * stops->layouts[heading].per_x +
           cell.y * stops->layouts[heading].per_y;
}

PF_INLINE uint8_t pf_sides_of(int heading) {
    return heading < PF_SOUTH ? 1 << PF_SOUTH | 1 << PF_NORTH : 1 << PF_EAST | 1 << PF_WEST;
}

/* The sides that open for a run as it arrives at `index`. */
PF_INLINE unsigned pf_opening_sides(const pf_board *board, int32_t index, int heading) {
    const unsigned before = board->moves[index - board->lattice.offsets[heading]];
    return board->moves[index] & ~before & pf_sides_of(heading);
}

typedef struct {
    int32_t steps;
    bool is_corner;
} pf_stop;

/* Where a run from a floor cell stops. */
PF_INLINE pf_stop pf_next_stop(const pf_stop_word *words, int32_t position) {
    const uint32_t skipped = (uint32_t)position % 64;
    const pf_stop_word *word = words + (uint32_t)position / 64;
    uint64_t corners = word->corners & ~UINT64_C(1) << skipped;
    uint64_t stops = corners | (word->ends & ~UINT64_C(0) << skipped);
    int32_t steps = -(int32_t)skipped;
    for (; !stops; steps += 64) {
        corners = (++word)->corners;
        stops = corners | word->ends;
    }
    const int bit = pf_lowest_bit(stops);
    return (pf_stop){steps + bit, corners >> bit & 1};
}

#endif
