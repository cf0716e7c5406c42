#include "core/search.h"

#include "core/beeline.h"

static pf_status take_beeline(const pf_board *board, pf_trip *trip, pf_beeline line) {
    if (!trip->route) return PF_OK;
    pf_route_writer writer = pf_route_begin(trip->route, board, trip->start);
    pf_beeline_write(&writer, line);
    return pf_route_end(&writer, trip->cost);
}

/* A cost is the same whichever search finds it, and patches are the quickest to set up. */
static bool suits_patches(const pf_board *board, const pf_trip *trip) {
    const bool is_first = !trip->route && !board->jumps && !board->patches;
    return pf_is_strewn(board) || (is_first && board->lattice.moves == 4);
}

pf_status pf_search(pf_board *board, pf_trip *trip) {
    if (pf_known_apart(board, trip->start, trip->goal)) return PF_UNREACHABLE;
    if (!pf_is_plain(board)) return pf_search_cells(board, trip);

    const pf_beeline line = pf_beeline_between(board, pf_cell_of(&board->lattice, trip->start),
                                               pf_cell_of(&board->lattice, trip->goal));
    trip->cost = pf_beeline_cost(board, line);
    if (trip->cost > trip->limit) return PF_UNREACHABLE;
    if (pf_beeline_is_clear(board, trip->start, line)) return take_beeline(board, trip, line);
    if (trip->is_local) return pf_search_cells(board, trip);
    return suits_patches(board, trip) ? pf_search_patches(board, trip)
                                      : pf_search_jumps(board, trip);
}
