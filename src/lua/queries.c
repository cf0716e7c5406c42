/* The questions that a level or an agent answers. */
#include "lua/options.h"
#include "lua/results.h"
#include "lua/route.h"

static void read_trip(pf_lua_call *call, unsigned allowed, pf_lua_trip *trip) {
    trip->ends = pf_lua_two_cells(call);
    trip->options = pf_lua_query_options(call, 6, allowed, &trip->option_values);
}

static pf_status find_route(const pf_lua_object *mover, const pf_lua_trip *trip, pf_route *route) {
    return pf_find_route(mover->grid, trip->ends.start, trip->ends.goal, trip->options, route);
}

int pf_lua_answer_route(pf_lua_call *call, unsigned allowed) {
    pf_lua_trip trip;
    read_trip(call, allowed, &trip);
    return pf_lua_push_route(call, find_route, &trip);
}

static int route(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 6);
    return pf_lua_answer_route(&call, PF_ROUTE_OPTIONS);
}

static int distance(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 6);
    pf_lua_trip trip;
    read_trip(&call, PF_ROUTE_OPTIONS, &trip);
    const pf_lua_object *mover = pf_lua_self(&call);
    double cost = 0;
    const pf_status status = pf_lua_finish(
        &call, mover,
        pf_distance(mover->grid, trip.ends.start, trip.ends.goal, trip.options, &cost));
    return status == PF_OK ? pf_lua_push_number(L, cost) : pf_lua_push_reason(L, status);
}

static int step(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 6);
    pf_lua_trip trip;
    read_trip(&call, PF_ROUTE_OPTIONS, &trip);
    const pf_lua_object *mover = pf_lua_self(&call);
    pf_cell next = {0};
    const pf_status status = pf_lua_finish(
        &call, mover, pf_step(mover->grid, trip.ends.start, trip.ends.goal, trip.options, &next));
    return status == PF_OK ? pf_lua_push_cell(&call, next) : pf_lua_push_reason(L, status);
}

static int reachable(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 6);
    pf_lua_trip trip;
    read_trip(&call, PF_ROUTE_OPTIONS, &trip);
    const pf_lua_object *mover = pf_lua_self(&call);
    const pf_status status =
        pf_reachable(mover->grid, trip.ends.start, trip.ends.goal, trip.options);
    return pf_lua_push_boolean(L, pf_lua_finish(&call, mover, status) == PF_OK);
}

static pf_status find_nearest(const pf_lua_object *mover, const pf_lua_trip *trip,
                              pf_route *route) {
    return pf_nearest(mover->grid, trip->ends.start, trip->goals, trip->options, route);
}

static int nearest(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 5);
    lua_settop(L, 5);
    pf_lua_trip trip = {.ends.start = pf_lua_cell(&call, 2)};
    trip.goals = pf_lua_cells(&call, pf_lua_argument(4, "cells"));
    trip.options = pf_lua_query_options(&call, 5, PF_ROUTE_OPTIONS, &trip.option_values);
    if (pf_lua_push_route(&call, find_nearest, &trip) == 1) {
        const pf_lua_route *found = lua_touserdata(L, -1);
        lua_pushinteger(L, (lua_Integer)found->route.goal + 1);
    }
    return 2;
}

static int would_block(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 4);
    lua_settop(L, 4);
    const pf_cells walls = pf_lua_cells(&call, pf_lua_argument(2, "cells"));
    const pf_cells starts = pf_lua_cells(&call, pf_lua_argument(3, "from_cells"));
    const pf_cells goals = pf_lua_cells(&call, pf_lua_argument(4, "to_cells"));
    const pf_lua_object *mover = pf_lua_self(&call);
    bool blocks = false;
    pf_lua_finish(&call, mover, pf_would_block(mover->grid, walls, starts, goals, &blocks));
    return pf_lua_push_boolean(L, blocks);
}

static int walkable(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 3);
    const pf_cell cell = pf_lua_cell(&call, 2);
    return pf_lua_push_boolean(L, pf_walkable(pf_lua_self(&call)->grid, cell));
}

static int visible(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 5);
    const pf_lua_ends ends = pf_lua_two_cells(&call);
    return pf_lua_push_boolean(L, pf_visible(pf_lua_self(&call)->grid, ends.start, ends.goal));
}

static int revision(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 1);
    return pf_lua_push_number(L, (double)pf_grid_revision(pf_lua_self(&call)->grid));
}

static int prepare(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 1);
    const pf_lua_object *mover = pf_lua_self(&call);
    pf_lua_settle(&call, mover, pf_grid_prepare(mover->grid));
    return 0;
}

const luaL_Reg pf_lua_query_methods[] = {
    {"route", route},         {"distance", distance}, {"step", step},
    {"reachable", reachable}, {"nearest", nearest},   {"would_block", would_block},
    {"walkable", walkable},   {"visible", visible},   {"revision", revision},
    {"prepare", prepare},     {NULL, NULL},
};
