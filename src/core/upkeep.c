#include "core/upkeep.h"

#include "core/jumps.h"
#include "core/landmarks.h"
#include "core/patches.h"
#include "core/regions.h"

/* A cache that cannot be built costs only time, so failures are not reported here. */
void pf_upkeep(pf_board *board, const pf_trip *trip, bool regions_might_tell) {
    if (regions_might_tell && (!board->regions || board->regions_in_doubt)) {
        board->wasted_work += pf_all_work(trip);
        if (board->wasted_work >= 2 * board->census.floor) pf_regions_settle(board);
        return;
    }
    const int64_t price = pf_landmarks_price(board);
    if (price < 0 || trip->work == 0) return;
    board->search_work += trip->work;
    /* A query that was slow itself leaves the piece to a quicker one, if any comes. */
    const int64_t flood = pf_flood_work(board), most_saved = 8 * flood;
    if (board->search_work < price + (trip->work > flood ? most_saved : 0)) return;
    board->search_work = PF_MIN(board->search_work - price, most_saved);
    pf_landmarks_build(board);
}

pf_status pf_grid_prepare(pf_grid *grid) {
    pf_board *board = grid->board;
    pf_links_sort(&board->links);
    PF_TRY(pf_regions_settle(board));
    PF_TRY(pf_ledger_open(board->scratch, board->lattice.size));
    while (pf_landmarks_price(board) >= 0) PF_TRY(pf_landmarks_build(board));
    if (!pf_is_plain(board)) return PF_OK;
    if (pf_is_strewn(board)) return pf_patches_prepare(board);
    PF_TRY(pf_jumps_prepare(board));
    pf_jumps_trim(board);
    return PF_OK;
}
