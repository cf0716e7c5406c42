/* Whether new walls would cut someone off. */
#include "core/flood.h"
#include "core/overlay.h"
#include "core/route.h"

enum { MOST_SEARCHES = 4 }; /* with more starts than this, one flood is quicker */

static pf_status strands_by_flood(pf_board *board, pf_cells starts, pf_cells goals, bool *strands) {
    const pf_flood flood = {board, PF_ENTERING, board->metric, PF_COST_LIMIT};
    pf_indices sources = {0};
    pf_distances distances = {0};
    pf_status status = pf_indices_add_near(board, &sources, goals, 0);
    if (status == PF_OK) status = pf_flood_board(&flood, sources, &distances);
    for (size_t i = 0; i < starts.count && status == PF_OK; i++)
        *strands |= !pf_fits(board, starts.items[i]) ||
                    pf_distance_at(&distances, pf_index_of(&board->lattice, starts.items[i])) ==
                        PF_UNREACHED;
    pf_free(&board->allocator, sources.items);
    pf_free(&board->allocator, distances.values);
    return status;
}

/* Whether the start's present route is one that the walls would leave open. */
static pf_status keeps_its_route(pf_grid *grid, const pf_overlay *walls, pf_cell start,
                                 pf_cells goals, bool *keeps) {
    pf_route *route = &grid->board->scratch->route;
    const pf_status status = pf_nearest(grid, start, goals, NULL, route);
    *keeps = false;
    if (status != PF_OK) return status == PF_NO_MEMORY ? status : PF_OK;
    PF_TRY(pf_overlay_lay(grid->board, walls));
    *keeps = pf_route_valid(grid, route, 0);
    pf_overlay_lift(grid->board, walls);
    return PF_OK;
}

pf_status pf_would_block(pf_grid *grid, pf_cells walls, pf_cells starts, pf_cells goals,
                         bool *blocks) {
    const pf_overlay overlay = {.blocked = walls};
    bool all_keep = starts.count <= MOST_SEARCHES;
    for (size_t i = 0; i < starts.count && all_keep; i++)
        PF_TRY(keeps_its_route(grid, &overlay, starts.items[i], goals, &all_keep));
    *blocks = false;
    if (all_keep) return PF_OK;
    PF_TRY(pf_overlay_lay(grid->board, &overlay));
    const pf_status status = strands_by_flood(grid->board, starts, goals, blocks);
    pf_overlay_lift(grid->board, &overlay);
    return status;
}
