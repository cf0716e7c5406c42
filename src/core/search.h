/* The searches between two cells. Which one runs depends on the present board and the trip alone,
 * and each finds the same route whatever is cached. */
#ifndef PF_CORE_SEARCH_H
#define PF_CORE_SEARCH_H

#include "core/regions.h"
#include "core/route.h"

typedef struct {
    int32_t start, goal;
    int32_t within;
    pf_cost limit;
    bool is_local;   /* it must take no longer on a bigger board */
    pf_route *route; /* NULL if the cost is enough */

    pf_cost cost; /* the answer */

    /* These rise by about one for each cell that a flood would reach in the time. */
    int64_t work;
    int64_t patch_work; /* which landmarks would not lessen */
} pf_trip;

PF_INLINE int64_t pf_all_work(const pf_trip *trip) {
    return trip->work + trip->patch_work;
}

/* Each search fails with PF_UNREACHABLE if no route is within the limit. This one picks among the
 * others, for a trip whose `within` is 0. */
pf_status pf_search(pf_board *board, pf_trip *trip);

/* A* cell by cell, for any board and any trip. */
pf_status pf_search_cells(pf_board *board, pf_trip *trip);

/* A* from corner to corner, on a plain board. */
pf_status pf_search_jumps(pf_board *board, pf_trip *trip);

/* BFS on 64 cells at once, on a plain four-way board. */
pf_status pf_search_patches(pf_board *board, pf_trip *trip);

/* Square cells of one cost, with only walls in the way and no corner to be cut. */
PF_INLINE bool pf_is_plain(const pf_board *board) {
    return pf_has_one_price(board) && board->links.count == 0 && board->census.oneways == 0 &&
           !board->fences && !board->overlaid && board->lattice.stagger == PF_UNSTAGGERED &&
           (board->lattice.moves == 4 || board->movement.corners == PF_CORNERS_NEVER);
}

/* Whether a plain board's walls are so many, or so small, that jumps gain little. */
PF_INLINE bool pf_is_strewn(const pf_board *board) {
    enum { FLOOR_TO_AN_ISLAND = 28, WALL_TO_AN_ISLAND = 12 };
    const pf_census *census = &board->census;
    const int32_t walls = board->lattice.width * board->lattice.height - census->floor;
    return board->lattice.moves == 4 && (census->islands > census->floor / FLOOR_TO_AN_ISLAND ||
                                         census->islands > walls / WALL_TO_AN_ISLAND);
}

/* The next place in the disc at which the trip could end. */
PF_INLINE bool pf_next_spot(const pf_board *board, const pf_trip *trip, pf_disc *disc,
                            int32_t *index) {
    while (pf_disc_next(disc, index))
        if (board->cost[*index] && !pf_known_apart(board, trip->start, *index)) return true;
    return false;
}

/* Fine enough that A* seldom takes a cell out of turn. */
PF_INLINE pf_cost pf_bucket_width(const pf_board *board) {
    return board->metric.diagonal == PF_UNIT ? PF_UNIT : PF_UNIT / 8;
}

#endif
