/* The public questions about routes, and what their options mean. */
#include "core/detour.h"
#include "core/goals.h"
#include "core/regions.h"
#include "core/upkeep.h"

typedef struct {
    pf_board *board;
    pf_cell start;
    pf_cells goals;
    const pf_options *options;
    pf_trip trip;
    size_t chosen;
    bool partial;
} route_query;

static const pf_options no_options;

/* PF_OK if any goal will do; else why the first will not. */
static pf_status check_ends(const route_query *query) {
    const pf_board *board = query->board;
    const pf_cells goals = query->goals;
    const bool may_be_solid = query->options->within > 0 || query->options->closest;
    bool any_will_do = false;
    for (size_t i = 0; i < goals.count && !any_will_do; i++)
        any_will_do = may_be_solid ? pf_contains(&board->lattice, goals.items[i])
                                   : pf_fits(board, goals.items[i]);
    if (!pf_contains(&board->lattice, query->start)) return PF_OUT_OF_BOUNDS;
    if (!any_will_do && goals.count > 0 && !pf_contains(&board->lattice, goals.items[0]))
        return PF_OUT_OF_BOUNDS;
    if (!pf_fits(board, query->start)) return PF_START_BLOCKED;
    if (any_will_do) return PF_OK;
    return goals.count > 0 ? PF_GOAL_BLOCKED : PF_UNREACHABLE;
}

static pf_status begin(route_query *query, pf_route *route) {
    const pf_board *board = query->board;
    if (query->options)
        PF_TRY(pf_check_options(board, query->options, query->goals.count));
    else
        query->options = &no_options;
    PF_TRY(check_ends(query));
    query->trip = (pf_trip){.start = pf_index_of(&board->lattice, query->start),
                            .within = query->options->within,
                            .limit = PF_COST_LIMIT,
                            .route = route};
    if (query->options->has_max_cost) {
        query->trip.limit = pf_cost_at_most(query->options->max_cost);
        query->trip.is_local = pf_is_local(board, query->trip.limit);
    }
    return PF_OK;
}

static pf_status search(route_query *query) {
    const pf_status status =
        pf_search_nearest(query->board, &query->trip, query->goals, &query->chosen);
    if (status != PF_UNREACHABLE || !query->options->closest) return status;
    query->partial = true;
    return pf_search_closest(query->board, &query->trip, query->goals, &query->chosen);
}

static bool suits_detours(const route_query *query) {
    const pf_board *board = query->board;
    return pf_is_plain(board) && board->movement.size == 1 && query->goals.count == 1 &&
           query->trip.within == 0 && pf_fits(board, query->goals.items[0]);
}

static pf_status search_under(route_query *query, const pf_overlay *overlay) {
    pf_board *board = query->board;
    if (suits_detours(query)) {
        pf_trip *trip = &query->trip;
        pf_route *route = trip->route;
        trip->goal = pf_index_of(&board->lattice, query->goals.items[0]);
        trip->route = route ? route : &board->scratch->route;
        const pf_status status = pf_search_by_detours(board, trip, overlay);
        trip->route = route;
        if (status != PF_NOT_FOUND && (status != PF_UNREACHABLE || !query->options->closest))
            return status;
    }
    PF_TRY(pf_overlay_lay(board, overlay));
    const pf_status status = search(query);
    pf_overlay_lift(board, overlay);
    return status;
}

/* `only_whether` is set if the caller wants neither the route nor its cost. */
static pf_status run(route_query *query, bool only_whether) {
    const pf_overlay overlay =
        pf_overlay_of(query->options, (pf_cells){&query->start, 1}, query->goals);
    const pf_status status =
        pf_overlay_is_empty(&overlay) ? search(query) : search_under(query, &overlay);
    if (!query->trip.is_local)
        pf_upkeep(query->board, &query->trip, status != PF_OK || query->partial || only_whether);
    return status == PF_UNREACHABLE && query->options->has_max_cost ? PF_TOO_FAR : status;
}

pf_status pf_nearest(pf_grid *grid, pf_cell start, pf_cells goals, const pf_options *options,
                     pf_route *route) {
    route_query query = {.board = grid->board, .start = start, .goals = goals, .options = options};
    PF_TRY(begin(&query, route));
    PF_TRY(run(&query, false));
    route->partial = query.partial;
    route->goal = query.chosen;
    route->has_obstacles = query.options->blocked.count + query.options->avoid.count > 0;
    return PF_OK;
}

pf_status pf_find_route(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                        pf_route *route) {
    return pf_nearest(grid, start, (pf_cells){&goal, 1}, options, route);
}

pf_status pf_distance(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                      double *cost) {
    route_query query = {
        .board = grid->board, .start = start, .goals = {&goal, 1}, .options = options};
    PF_TRY(begin(&query, NULL));
    PF_TRY(run(&query, false));
    *cost = pf_cost_value(query.trip.cost);
    return PF_OK;
}

pf_status pf_step(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                  pf_cell *next) {
    pf_route *route = &grid->board->scratch->route;
    PF_TRY(pf_find_route(grid, start, goal, options, route));
    *next = pf_route_at(route, PF_MIN(route->length, 1));
    return PF_OK;
}

/* Whether being in one region is proof of a route. */
static bool regions_decide(const pf_grid *grid, const pf_options *options) {
    return options->blocked.count == 0 && options->within == 0 && !options->closest &&
           !options->has_max_cost && pf_grid_two_way(grid) &&
           !(grid->board->regions && grid->board->regions_in_doubt);
}

pf_status pf_reachable(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options) {
    pf_board *board = grid->board;
    route_query query = {.board = board, .start = start, .goals = {&goal, 1}, .options = options};
    PF_TRY(begin(&query, NULL));
    if (!regions_decide(grid, query.options)) return run(&query, true);
    PF_TRY(pf_regions_settle(board));
    const bool apart = pf_known_apart(board, query.trip.start, pf_index_of(&board->lattice, goal));
    return apart ? PF_UNREACHABLE : PF_OK;
}
