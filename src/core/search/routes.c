/* The public questions about routes, and the checks of their arguments. */
#include "core/flood/overlay.h"
#include "core/search/dispatch.h"

static const pf_options no_options;

/* PF_OK if any goal will do; else why the first will not. */
static pf_status check_ends(const pf_grid_data *data, const pf_route_question *question) {
    const pf_cells goals = question->goals;
    const bool may_be_solid = question->options->within > 0 || question->options->closest;
    bool any_will_do = false;
    for (size_t i = 0; i < goals.count && !any_will_do; i++)
        any_will_do = may_be_solid ? pf_contains(&data->topology, goals.items[i])
                                   : pf_fits(data, goals.items[i]);
    if (!pf_contains(&data->topology, question->start)) return PF_OUT_OF_BOUNDS;
    if (!any_will_do && goals.count > 0 && !pf_contains(&data->topology, goals.items[0]))
        return PF_OUT_OF_BOUNDS;
    if (!pf_fits(data, question->start)) return PF_START_BLOCKED;
    if (any_will_do) return PF_OK;
    return goals.count > 0 ? PF_GOAL_BLOCKED : PF_UNREACHABLE;
}

static pf_status begin(pf_grid *grid, pf_route_question *question, pf_route *route,
                       pf_request *request) {
    const pf_grid_data *data = grid->data;
    if (question->options)
        PF_TRY(pf_check_options(data, question->options, question->goals.count));
    else
        question->options = &no_options;
    PF_TRY(check_ends(data, question));
    *request = (pf_request){.data = data,
                            .caches = grid->caches,
                            .query = grid->query,
                            .jump_graph = &grid->caches->jump_graph,
                            .start = pf_index_of(&data->topology, question->start),
                            .within = question->options->within,
                            .limit = PF_COST_LIMIT,
                            .route = route};
    if (question->options->has_max_cost) {
        request->limit = pf_cost_at_most(question->options->max_cost);
        request->is_local = pf_is_local(data, request->limit);
    }
    return PF_OK;
}

/* `only_whether` is set if the caller wants neither the route nor its cost. */
static pf_status run(pf_grid *grid, pf_route_question *question, pf_request *request,
                     bool only_whether) {
    const pf_status status = pf_dispatch(grid->data, request, question);
    const bool regions_might_tell = status != PF_OK || question->partial || only_whether;
    if (!request->is_local &&
        !(regions_might_tell &&
          pf_caches_pay_for_regions(grid->caches, grid->data, pf_all_work(request))))
        pf_caches_pay_for_landmarks(grid->caches, grid->data, grid->flood_memory, request->work);
    return status == PF_UNREACHABLE && question->options->has_max_cost ? PF_TOO_FAR : status;
}

pf_status pf_nearest(pf_grid *grid, pf_cell start, pf_cells goals, const pf_options *options,
                     pf_route *route) {
    pf_route_question question = {.start = start, .goals = goals, .options = options};
    pf_request request;
    PF_TRY(begin(grid, &question, route, &request));
    PF_TRY(run(grid, &question, &request, false));
    route->partial = question.partial;
    route->goal = question.chosen;
    route->has_obstacles = question.options->blocked.count + question.options->avoid.count > 0;
    return PF_OK;
}

pf_status pf_find_route(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                        pf_route *route) {
    return pf_nearest(grid, start, (pf_cells){&goal, 1}, options, route);
}

pf_status pf_distance(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                      double *cost) {
    pf_route_question question = {.start = start, .goals = {&goal, 1}, .options = options};
    pf_request request;
    PF_TRY(begin(grid, &question, NULL, &request));
    PF_TRY(run(grid, &question, &request, false));
    *cost = pf_cost_value(request.cost);
    return PF_OK;
}

pf_status pf_step(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                  pf_cell *next) {
    pf_route *route = &grid->query->route;
    PF_TRY(pf_find_route(grid, start, goal, options, route));
    *next = pf_route_at(route, PF_MIN(route->length, 1));
    return PF_OK;
}

/* Whether being in one region is proof of a route. */
static bool regions_decide(const pf_grid *grid, const pf_options *options) {
    return options->blocked.count == 0 && options->within == 0 && !options->closest &&
           !options->has_max_cost && pf_grid_two_way(grid) &&
           !(grid->caches->regions.forest && grid->caches->regions.may_be_split);
}

pf_status pf_reachable(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options) {
    pf_grid_data *data = grid->data;
    pf_route_question question = {.start = start, .goals = {&goal, 1}, .options = options};
    pf_request request;
    PF_TRY(begin(grid, &question, NULL, &request));
    if (!regions_decide(grid, question.options)) return run(grid, &question, &request, true);
    PF_TRY(pf_caches_update_regions(grid->caches, data));
    const bool apart =
        pf_known_apart(&grid->caches->regions, request.start, pf_index_of(&data->topology, goal));
    return apart ? PF_UNREACHABLE : PF_OK;
}

pf_status pf_region(pf_grid *grid, pf_cell cell, uint32_t *label) {
    pf_grid_data *data = grid->data;
    *label = 0;
    if (!pf_contains(&data->topology, cell)) return PF_OUT_OF_BOUNDS;
    if (!pf_fits(data, cell)) return PF_OK;
    PF_TRY(pf_caches_update_regions(grid->caches, data));
    *label =
        (uint32_t)pf_region_of(grid->caches->regions.forest, pf_index_of(&data->topology, cell));
    return PF_OK;
}

/* ---- Whether new walls would cut someone off ---- */

enum { MOST_SEARCHES = 4 }; /* with more starts than this, one flood is quicker */

static pf_status strands_by_flood(pf_grid *grid, pf_cells starts, pf_cells goals, bool *strands) {
    const pf_grid_data *data = grid->data;
    const pf_flood flood = {data, grid->flood_memory, PF_BACKWARD, data->metric, PF_COST_LIMIT};
    pf_indices sources = {0};
    pf_distances distances = {0};
    pf_status status = pf_indices_add_near(data, &sources, goals, 0);
    if (status == PF_OK) status = pf_flood_grid(&flood, sources, &distances);
    for (size_t i = 0; i < starts.count && status == PF_OK; i++)
        *strands |= !pf_fits(data, starts.items[i]) ||
                    pf_distance_at(&distances, pf_index_of(&data->topology, starts.items[i])) ==
                        PF_UNREACHED;
    pf_free(&data->allocator, sources.items);
    pf_free(&data->allocator, distances.values);
    return status;
}

/* Whether the start's present route is one that the walls would leave open. */
static pf_status keeps_its_route(pf_grid *grid, const pf_overlay *walls, pf_cell start,
                                 pf_cells goals, bool *keeps) {
    pf_route *route = &grid->query->route;
    const pf_status status = pf_nearest(grid, start, goals, NULL, route);
    *keeps = false;
    if (status != PF_OK) return status == PF_NO_MEMORY ? status : PF_OK;
    PF_TRY(pf_overlay_apply(grid->data, grid->flood_memory, walls));
    *keeps = pf_route_valid(grid, route, 0);
    pf_overlay_remove(grid->data, grid->flood_memory, walls);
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
    PF_TRY(pf_overlay_apply(grid->data, grid->flood_memory, &overlay));
    const pf_status status = strands_by_flood(grid, starts, goals, blocks);
    pf_overlay_remove(grid->data, grid->flood_memory, &overlay);
    return status;
}
