#include "core/census.h"

#include "core/moves.h"

/* Rows are counted in runs short enough for bytes, so that the compiler can use wide vectors. */
enum { LONGEST_RUN = 240 };

/* By Euler's formula, islands less pieces is edges less cells less whole squares. A cell adds an
 * island where it leads east and south but not round by them, and a piece where it leads neither
 * way. */
static void count_run(pf_board *board, int32_t first, int32_t length, int32_t sign) {
    enum { EAST = 1 << PF_EAST, SOUTH = 1 << PF_SOUTH };
    pf_census *census = &board->census;
    const uint8_t *cost = board->cost + first, *moves = board->moves + first;
    const uint8_t *beside = moves + board->lattice.offsets[PF_EAST];
    const uint8_t usual_cost = (uint8_t)PF_MAX(census->cheapest, 1);
    uint8_t floor = 0, usual = 0, islands = 0, pieces = 0;
    for (int32_t i = 0; i < length; i++) {
        const uint8_t ways = moves[i] & (EAST | SOUTH);
        const bool is_floor = cost[i] != 0, is_closed_square = beside[i] & SOUTH;
        floor = (uint8_t)(floor + is_floor);
        usual = (uint8_t)(usual + (cost[i] == usual_cost));
        islands = (uint8_t)(islands + ((ways == (EAST | SOUTH)) & !is_closed_square));
        pieces = (uint8_t)(pieces + ((ways == 0) & is_floor));
    }
    census->floor += sign * floor;
    census->islands += sign * (islands - pieces);
    if (usual == floor)
        census->by_cost[usual_cost] += sign * floor;
    else
        for (int32_t i = 0; i < length; i++) census->by_cost[cost[i]] += cost[i] ? sign : 0;
}

void pf_census_count(pf_board *board, pf_box box, int32_t sign) {
    for (pf_rows rows = pf_rows_of(&board->lattice, box); pf_rows_next(&rows);)
        for (int32_t done = 0; done < rows.length; done += LONGEST_RUN)
            count_run(board, rows.first + done, PF_MIN(rows.length - done, LONGEST_RUN), sign);
    pf_census *census = &board->census;
    census->cheapest = 1;
    while (census->floor > 0 && census->by_cost[census->cheapest] == 0) census->cheapest++;
}
