/* The public questions about routes, and the checks of their arguments. */
#include "core/search/dispatch.h"

static const pf_options no_options;

/* PF_OK if any goal will do; else why the first will not. */
static pf_status check_ends(const pf_grid_data *data, pf_cell start, pf_cells goals,
                            const pf_options *options) {
    const bool may_be_solid = options->within > 0 || options->closest;
    bool any_will_do = false;
    for (size_t i = 0; i < goals.count && !any_will_do; i++)
        any_will_do = may_be_solid ? pf_contains(&data->topology, goals.items[i])
                                   : pf_has_room(data, goals.items[i]);
    if (!pf_contains(&data->topology, start)) return PF_OUT_OF_BOUNDS;
    if (!any_will_do && goals.count > 0 && !pf_contains(&data->topology, goals.items[0]))
        return PF_OUT_OF_BOUNDS;
    if (!pf_has_room(data, start)) return PF_START_BLOCKED;
    if (any_will_do) return PF_OK;
    return goals.count > 0 ? PF_GOAL_BLOCKED : PF_UNREACHABLE;
}

/* Whether a search up to `limit` stays in a small part of the grid. */
static bool is_local(const pf_grid_data *data, pf_cost limit) {
    const int32_t span = (data->topology.width + data->topology.height) / 2;
    return limit < PF_UNIT * (pf_cost)(span * data->stats.cheapest);
}

static pf_request request_from(pf_grid *grid, pf_cell start, pf_route *route) {
    return (pf_request){grid->data, grid->blocks,           grid->caches,  grid->query,
                        start,      .limit = PF_COST_LIMIT, .route = route};
}

static pf_status apply_options(pf_request *request, pf_cells goals, const pf_options *options) {
    const pf_obstacles obstacles = {.blocked = options->blocked, .avoid = options->avoid};
    request->within = options->within;
    request->needs_sight = options->sight && options->within > 0;
    request->query->window.is_cast = false;
    request->costs = pf_goal_costs_of(options->costs, goals.count);
    if (options->has_max_cost) {
        request->limit = pf_cost_at_most(options->max_cost);
        if (!pf_limit_extra_costs(&request->costs, &request->limit)) return PF_UNREACHABLE;
        request->is_local = is_local(request->data, request->limit);
    }
    const pf_obstacle_map *bodies = NULL;
    if (options->crowd)
        PF_TRY(pf_source_of(options->crowd)->get_map(options->crowd, request->data, &bodies));
    if (!pf_any_obstacles(obstacles) && !bodies) return PF_OK;
    request->obstacles = &request->query->obstacles;
    return pf_obstacle_map_fill_over(&request->query->obstacles, bodies, request->data, obstacles,
                                     options->avoid_cost,
                                     (pf_cells[]){{&request->start, 1}, goals});
}

/* `route` may be NULL. */
static pf_status ask(pf_grid *grid, pf_cell start, pf_cells goals, const pf_options *given,
                     pf_route *route, double *cost) {
    const pf_options *options = given ? given : &no_options;
    if (given) PF_TRY(pf_check_options(grid->data, options, goals.count));
    PF_TRY(check_ends(grid->data, start, goals, options));
    pf_request request = request_from(grid, start, route);
    size_t chosen = 0;
    pf_status status = given ? apply_options(&request, goals, options) : PF_OK;
    const bool asks_again = options->closest && (options->costs || request.needs_sight);
    if (status == PF_OK)
        status = pf_dispatch(&request, goals, options->closest && !asks_again, &chosen);
    if (status == PF_UNREACHABLE && asks_again) {
        /* Neither a goal's worth nor the sight of it says how near to it one can get. */
        pf_options simpler = *options;
        simpler.costs = NULL;
        if (!options->costs) simpler.within = 0;
        return ask(grid, start, goals, &simpler, route, cost);
    }
    if (status != PF_OK)
        return status == PF_UNREACHABLE && options->has_max_cost ? PF_TOO_FAR : status;
    *cost = pf_cost_value(request.cost);
    if (!route) return PF_OK;
    route->partial = request.within > options->within;
    route->has_obstacles = request.obstacles;
    route->goal = chosen;
    return PF_OK;
}

pf_status pf_nearest(pf_grid *grid, pf_cell start, pf_cells goals, const pf_options *options,
                     pf_route *route) {
    return ask(grid, start, goals, options, route, &route->cost);
}

pf_status pf_find_route(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                        pf_route *route) {
    return ask(grid, start, (pf_cells){&goal, 1}, options, route, &route->cost);
}

pf_status pf_distance(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                      double *cost) {
    return ask(grid, start, (pf_cells){&goal, 1}, options, NULL, cost);
}

pf_status pf_step(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                  pf_cell *next) {
    pf_route *route = &grid->query->route;
    PF_TRY(pf_find_route(grid, start, goal, options, route));
    *next = pf_route_at(route, PF_MIN(route->length, 1));
    return PF_OK;
}

/* ---- Regions ---- */

pf_status pf_region(pf_grid *grid, pf_cell cell, uint32_t *label) {
    *label = 0;
    if (!pf_contains(&grid->data->topology, cell)) return PF_OUT_OF_BOUNDS;
    if (!pf_fits(grid->data, cell) && pf_landing(grid, cell, &cell) != PF_OK) return PF_OK;
    PF_TRY(pf_regions_update(&grid->caches->regions, grid->blocks));
    *label = pf_region_of(&grid->caches->regions, grid->blocks, cell);
    return PF_OK;
}

pf_status pf_reachable(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options) {
    double cost = 0;
    if (options && (options->blocked.count > 0 || options->crowd || options->within != 0 ||
                    options->closest || options->has_max_cost))
        return pf_distance(grid, start, goal, options, &cost);
    if (options) PF_TRY(pf_check_options(grid->data, options, 1));
    PF_TRY(check_ends(grid->data, start, (pf_cells){&goal, 1}, &no_options));
    if (!pf_fits(grid->data, start) || !pf_fits(grid->data, goal))
        return pf_distance(grid, start, goal, NULL, &cost);
    uint32_t labels[2];
    PF_TRY(pf_region(grid, start, &labels[0]));
    PF_TRY(pf_region(grid, goal, &labels[1]));
    if (labels[0] != labels[1]) return PF_UNREACHABLE;
    return pf_grid_two_way(grid) ? PF_OK : pf_distance(grid, start, goal, NULL, &cost);
}

/* ---- Whether new walls would cut someone off ---- */

static pf_status strands_by_flood(pf_grid *grid, const pf_obstacle_map *walls, pf_cells starts,
                                  pf_cells goals, bool is_wide, bool *strands) {
    pf_distance_map *map = &grid->query->map;
    pf_flood_begin(
        map, grid->blocks,
        (pf_flood_options){
            .sense = PF_BACKWARD, .limit = PF_COST_LIMIT, .obstacles = walls, .is_wide = is_wide});
    for (size_t i = 0; i < goals.count; i++)
        if (pf_has_room(grid->data, goals.items[i])) pf_flood_add_source(map, goals.items[i], 0, 0);
    *strands = false;
    for (size_t i = 0; i < starts.count && !*strands; i++) {
        *strands = true;
        if (!pf_has_room(grid->data, starts.items[i])) return PF_OK;
        *strands =
            pf_flood_read(map, pf_point_of(&grid->data->topology, starts.items[i])) == PF_UNREACHED;
    }
    PF_TRY(map->status);
    return *strands && pf_flood_may_have_overflowed(map)
               ? strands_by_flood(grid, walls, starts, goals, true, strands)
               : PF_OK;
}

/* From the side, a wall is also something to stand on, so it has to be built. */
static pf_status strands_once_built(const pf_grid *grid, pf_cells walls, pf_cells starts,
                                    pf_cells goals, bool *strands) {
    pf_grid *built = NULL;
    pf_status status = pf_grid_clone(grid, &built);
    for (size_t i = 0; status == PF_OK && i < walls.count; i++)
        if (pf_contains(&grid->data->topology, walls.items[i]))
            status = pf_grid_set(built, walls.items[i], (pf_terrain){0});
    if (status == PF_OK) status = strands_by_flood(built, NULL, starts, goals, false, strands);
    pf_grid_destroy(built);
    return status;
}

pf_status pf_would_block(pf_grid *grid, pf_cells walls, pf_cells starts, pf_cells goals,
                         bool *blocks) {
    enum { MOST_SEPARATE_STARTS = 4 }; /* with more starts than this, one flood is quicker */
    if (grid->data->footing) return strands_once_built(grid, walls, starts, goals, blocks);
    pf_obstacle_map *obstacles = &grid->query->obstacles;
    PF_TRY(pf_obstacle_map_fill(obstacles, grid->data, (pf_obstacles){.blocked = walls}, 0,
                                (pf_cells[2]){{0}}));
    if (starts.count > MOST_SEPARATE_STARTS)
        return strands_by_flood(grid, obstacles, starts, goals, false, blocks);
    *blocks = false;
    for (size_t i = 0; i < starts.count && !*blocks; i++) {
        const pf_cell start = starts.items[i];
        pf_request request = request_from(grid, start, NULL);
        request.obstacles = obstacles;
        size_t chosen = 0;
        const bool may_leave =
            pf_fits(grid->data, start) &&
            !(pf_obstacles_at(obstacles, pf_point_of(&grid->data->topology, start)) >> PF_CLOSED &
              1);
        const pf_status status =
            may_leave ? pf_dispatch(&request, goals, false, &chosen) : PF_UNREACHABLE;
        if (status == PF_NO_MEMORY) return status;
        *blocks = status != PF_OK;
    }
    return PF_OK;
}
