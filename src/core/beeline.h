/* The cheapest way between two cells of a plain board if nothing is in the way: a run that is
 * diagonal (or, with four moves, horizontal), then a straight one. */
#ifndef PF_CORE_BEELINE_H
#define PF_CORE_BEELINE_H

#include "core/route.h"

typedef struct {
    int directions[2];
    int32_t counts[2];
} pf_beeline;

PF_INLINE pf_beeline pf_beeline_between(const pf_board *board, pf_cell from, pf_cell to) {
    const int across = PF_EAST + (to.x < from.x), down = PF_SOUTH + (to.y < from.y);
    const int32_t wide = abs(to.x - from.x), tall = abs(to.y - from.y);
    if (board->lattice.moves == 4) return (pf_beeline){{across, down}, {wide, tall}};
    return (pf_beeline){{pf_diagonal_of(across, down), down + (across - down) * (wide > tall)},
                        {PF_MIN(wide, tall), abs(wide - tall)}};
}

PF_INLINE bool pf_beeline_is_clear(const pf_board *board, int32_t from, pf_beeline line) {
    const uint8_t *moves = board->moves + from;
    for (int run = 0; run < 2; run++) {
        const int32_t offset = board->lattice.offsets[line.directions[run]];
        const unsigned move = 1U << line.directions[run];
        for (int32_t left = line.counts[run]; left > 0; left--, moves += offset)
            if (!(*moves & move)) return false;
    }
    return true;
}

PF_INLINE pf_cost pf_beeline_cost(const pf_board *board, pf_beeline line) {
    return (pf_cost)board->census.cheapest * ((pf_cost)line.counts[0] * board->metric.diagonal +
                                              (pf_cost)line.counts[1] * board->metric.straight);
}

PF_INLINE void pf_beeline_write(pf_route_writer *writer, pf_beeline line) {
    pf_route_run(writer, line.directions[0], line.counts[0]);
    pf_route_run(writer, line.directions[1], line.counts[1]);
}

#endif
