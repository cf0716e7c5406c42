#include "core/census.h"

#include "core/bytes.h"
#include "core/moves.h"

/* Counts kept a lane at a time. Subtracting a mask adds 1. */
typedef struct {
    pf_bytes floor, islands, pieces;
    int rounds;
} lane_tally;

enum { MOST_ROUNDS = UINT8_MAX / PF_BYTES };

PF_INLINE void settle(pf_census *census, lane_tally *tally, int32_t sign) {
    const int32_t floor = sign * pf_sum_lanes(tally->floor);
    census->floor += floor;
    census->by_cost[census->cheapest] += floor;
    census->islands += sign * (pf_sum_lanes(tally->islands) - pf_sum_lanes(tally->pieces));
    *tally = (lane_tally){0};
}

/* By Euler's formula, islands less pieces is edges less cells less whole squares. So a cell adds
 * an island if it leads east and south but no square closes there, and a piece if it leads neither
 * way. */
PF_INLINE void tally_shapes(const pf_board *board, int32_t first, pf_bytes floor,
                            lane_tally *tally) {
    enum { EAST = 1 << PF_EAST, SOUTH = 1 << PF_SOUTH };
    const pf_bytes ways = pf_bytes_at(board->moves + first) & (EAST | SOUTH);
    const pf_bytes beside = pf_bytes_at(board->moves + first + board->lattice.offsets[PF_EAST]);
    tally->floor -= floor;
    tally->islands -= floor & pf_where_zero((ways ^ (EAST | SOUTH)) | (beside & SOUTH));
    tally->pieces -= floor & pf_where_zero(ways);
}

/* All floor is tallied as the cheapest kind, as it usually is. This moves it to where it belongs.
 */
static void sort_by_cost(pf_census *census, pf_bytes costs, int32_t sign) {
    census->by_cost[census->cheapest] -= sign * pf_sum_lanes(pf_where_set(costs) & 1);
    for (int lane = 0; lane < PF_BYTES; lane++) census->by_cost[costs[lane]] += sign;
    census->by_cost[0] = 0;
}

void pf_census_count(pf_board *board, pf_box box, int32_t sign) {
    pf_census *census = &board->census;
    const uint8_t cheapest = (uint8_t)census->cheapest;
    lane_tally tally = {0};
    for (pf_rows rows = pf_rows_of(&board->lattice, box); pf_rows_next(&rows);) {
        for (int32_t done = 0; done < rows.length; done += PF_BYTES) {
            const int32_t first = rows.first + done;
            const pf_bytes costs =
                pf_bytes_at(board->cost + first) & pf_first_lanes(rows.length - done);
            const pf_bytes floor = pf_where_set(costs);
            tally_shapes(board, first, floor, &tally);
            if (pf_any_set(floor & (costs ^ cheapest))) sort_by_cost(census, costs, sign);
            if (++tally.rounds == MOST_ROUNDS) settle(census, &tally, sign);
        }
    }
    settle(census, &tally, sign);
    census->cheapest = 1;
    while (census->floor > 0 && census->by_cost[census->cheapest] == 0) census->cheapest++;
}
