#include "core/census.h"

#include "core/bytes.h"
#include "core/moves.h"

/* By Euler's formula, islands less pieces is edges less cells less whole squares. So a cell adds
 * an island if it leads east and south but no square closes there, and a piece if it leads neither
 * way. */
PF_INLINE int32_t count_islands(const pf_board *board, int32_t first, pf_bytes floor) {
    enum { EAST = 1 << PF_EAST, SOUTH = 1 << PF_SOUTH };
    const pf_bytes ways = pf_bytes_at(board->moves + first) & (EAST | SOUTH);
    const pf_bytes beside = pf_bytes_at(board->moves + first + board->lattice.offsets[PF_EAST]);
    return pf_count_lanes(floor & pf_where_zero((ways ^ (EAST | SOUTH)) | (beside & SOUTH))) -
           pf_count_lanes(floor & pf_where_zero(ways));
}

void pf_census_count(pf_board *board, pf_box box, int32_t sign) {
    pf_census *census = &board->census;
    const uint8_t usual_cost = (uint8_t)PF_MAX(census->cheapest, 1);
    int32_t floor_count = 0, usual_count = 0, islands = 0;
    for (pf_rows rows = pf_rows_of(&board->lattice, box); pf_rows_next(&rows);) {
        for (int32_t first = rows.first, left = rows.length; left > 0;
             first += PF_BYTES, left -= PF_BYTES) {
            const pf_bytes costs = pf_bytes_at(board->cost + first) & pf_first_lanes(left);
            const pf_bytes floor = pf_where_set(costs);
            const int32_t count = pf_count_lanes(floor);
            floor_count += count;
            islands += count_islands(board, first, floor);
            if (pf_count_lanes(pf_where_zero(costs ^ usual_cost)) == count)
                usual_count += count;
            else
                for (int lane = 0; lane < PF_BYTES; lane++)
                    census->by_cost[costs[lane]] += costs[lane] ? sign : 0;
        }
    }
    census->floor += sign * floor_count;
    census->islands += sign * islands;
    census->by_cost[usual_cost] += sign * usual_count;
    census->cheapest = 1;
    while (census->floor > 0 && census->by_cost[census->cheapest] == 0) census->cheapest++;
}
