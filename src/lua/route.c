#include "lua/route.h"

#include <string.h>

#include "lua/results.h"

static inline pf_status run(const pf_lua_call *call, pf_lua_search *search,
                            const pf_lua_trip *trip) {
    const pf_lua_object *self = pf_lua_self(call);
    return pf_lua_settle(call, self, search(self, trip, &call->module->route));
}

/* What follows the turns of a route that has obstacles. */
typedef struct {
    uint32_t blocked, avoid, threats; /* how many of the cells are of each kind */
    pf_cell cells[];
} saved_obstacles;

static pf_obstacles obstacles_of(const pf_lua_object *self, const pf_lua_trip *trip) {
    if (self->field) return pf_field_obstacles(self->field);
    return (pf_obstacles){.blocked = trip->options->blocked, .avoid = trip->options->avoid};
}

static size_t userdata_size(const pf_lua_call *call, const pf_lua_trip *trip) {
    const pf_route *found = &call->module->route;
    const size_t size = sizeof(pf_lua_route) + found->turn_count * sizeof(pf_turn);
    if (!found->has_obstacles) return size;
    const pf_obstacles lists = obstacles_of(pf_lua_self(call), trip);
    return size + sizeof(saved_obstacles) +
           (lists.blocked.count + lists.avoid.count + lists.threats.count) * sizeof(pf_cell);
}

static pf_cell *append_cells(pf_cell *end, pf_cells cells) {
    if (cells.count > 0) memcpy(end, cells.items, cells.count * sizeof *end);
    return end + cells.count;
}

static void save_obstacles(pf_lua_route *route, pf_obstacles lists) {
    saved_obstacles *saved = (void *)(route->turns + route->route.turn_count);
    *saved = (saved_obstacles){(uint32_t)lists.blocked.count, (uint32_t)lists.avoid.count,
                               (uint32_t)lists.threats.count};
    append_cells(append_cells(append_cells(saved->cells, lists.blocked), lists.avoid),
                 lists.threats);
}

static pf_obstacles saved_obstacles_of(const pf_lua_route *route) {
    if (!route->route.has_obstacles) return (pf_obstacles){0};
    const saved_obstacles *saved = (const void *)(route->turns + route->route.turn_count);
    const pf_cell *avoid = saved->cells + saved->blocked;
    return (pf_obstacles){{saved->cells, saved->blocked},
                          {avoid, saved->avoid},
                          {avoid + saved->avoid, saved->threats}};
}

/* Allocating the userdata may run a finaliser that searches, which overwrites the answer, or that
 * edits the level, which outdates it. Then the search is run again. */
static pf_status search_into_userdata(const pf_lua_call *call, pf_lua_search *search,
                                      const pf_lua_trip *trip, pf_lua_route **copy) {
    pf_status status = run(call, search, trip);
    for (size_t room = 0; status == PF_OK && userdata_size(call, trip) > room;) {
        if (room > 0) lua_pop(call->L, 1);
        room = userdata_size(call, trip);
        const uint64_t calls = call->module->calls;
        *copy = lua_newuserdata(call->L, room);
        if (call->module->calls != calls) status = run(call, search, trip);
    }
    return status;
}

int pf_lua_push_route(pf_lua_call *call, pf_lua_search *search, const pf_lua_trip *trip) {
    lua_State *L = call->L;
    pf_lua_route *copy = NULL;
    const pf_status status = search_into_userdata(call, search, trip, &copy);
    pf_lua_release_lists(call);
    if (status != PF_OK || !copy) return pf_lua_push_reason(L, status);
    const pf_route *found = &call->module->route;
    *copy = (pf_lua_route){pf_lua_self(call)->mover, call->origin, *found};
    copy->route.turns = memcpy(copy->turns, found->turns, found->turn_count * sizeof(pf_turn));
    if (found->has_obstacles) save_obstacles(copy, obstacles_of(pf_lua_self(call), trip));
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_METATABLES + PF_LUA_ROUTE);
    lua_setmetatable(L, -2);
    pf_lua_share_anchor(L, 1);
    return 1;
}

static const pf_lua_route *begin_method(lua_State *L, pf_lua_call *call, int most) {
    *call = pf_lua_begin(L, most);
    const pf_lua_route *self = pf_lua_check_self(call, PF_A_ROUTE);
    call->origin = self->origin;
    return self;
}

int pf_lua_index_route(lua_State *L) {
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    pf_lua_call call;
    if (strcmp(key, "cost") == 0)
        return pf_lua_push_number(L, begin_method(L, &call, 2)->route.cost);
    if (strcmp(key, "partial") == 0)
        return pf_lua_push_boolean(L, begin_method(L, &call, 2)->route.partial);
    lua_settop(L, 2);
    lua_rawget(L, lua_upvalueindex(3));
    return 1;
}

static int length(lua_State *L) {
    pf_lua_call call;
    lua_pushinteger(L, begin_method(L, &call, 2)->route.length);
    return 1;
}

static int at(lua_State *L) {
    pf_lua_call call;
    const pf_route *route = &begin_method(L, &call, 2)->route;
    const int64_t step = pf_lua_integer(&call, pf_lua_argument(2, "i"));
    if (step < 0 || step > route->length) return pf_lua_push_nil(L);
    return pf_lua_push_cell(&call, pf_route_at(route, (int32_t)step));
}

int pf_lua_next_step(lua_State *L) {
    pf_lua_call call;
    const pf_route *route = &begin_method(L, &call, 2)->route;
    const int64_t last = pf_lua_integer(&call, pf_lua_argument(2, "i"));
    if (last < 0 || last >= route->length) return pf_lua_push_nil(L);
    lua_pushinteger(L, (lua_Integer)last + 1);
    return 1 + pf_lua_push_cell(&call, pf_route_at(route, (int32_t)last + 1));
}

static int steps(lua_State *L) {
    pf_lua_call call;
    begin_method(L, &call, 1);
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_NEXT_STEP);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    return 3;
}

static int totable(lua_State *L) {
    pf_lua_call call;
    const pf_route *route = &begin_method(L, &call, 1)->route;
    lua_createtable(L, route->length + 1, 0);
    for (int32_t step = 0; step <= route->length; step++)
        pf_lua_list_cell(&call, (size_t)step, pf_route_at(route, step));
    return 1;
}

static int waypoints(lua_State *L) {
    pf_lua_call call;
    const pf_route *route = &begin_method(L, &call, 1)->route;
    lua_createtable(L, (int)route->turn_count, 0);
    for (size_t i = 0; i < route->turn_count; i++) pf_lua_list_cell(&call, i, route->turns[i].cell);
    return 1;
}

static int smooth(lua_State *L) {
    pf_lua_call call;
    const pf_lua_route *self = begin_method(L, &call, 2);
    const pf_lua_value given = pf_lua_argument(2, "radius");
    const double radius = lua_isnoneornil(L, 2) ? 0 : pf_lua_amount(&call, given);
    if (radius > 0.5) pf_lua_expected(&call, given, "from 0 to 0.5");
    pf_cell *corners = lua_newuserdata(L, ((size_t)self->route.length + 1) * sizeof *corners);
    const pf_lua_object *mover = pf_lua_open(&call, self->mover);
    size_t count = 0;
    pf_lua_settle(&call, mover,
                  pf_route_smooth_around(mover->grid, &self->route, saved_obstacles_of(self),
                                         radius, corners, &count));
    pf_lua_push_cells(&call, (pf_cells){corners, count});
    return 1;
}

static int valid(lua_State *L) {
    pf_lua_call call;
    const pf_lua_route *self = begin_method(L, &call, 2);
    int32_t step = 0;
    if (!lua_isnoneornil(L, 2))
        step = pf_lua_integer_between(&call, pf_lua_argument(2, "i"), 0, self->route.length);
    const pf_grid *grid = pf_lua_open(&call, self->mover)->grid;
    return pf_lua_push_boolean(L, pf_route_valid(grid, &self->route, step));
}

const luaL_Reg pf_lua_route_metamethods[] = {{"__len", length}, {NULL, NULL}};

const luaL_Reg pf_lua_route_methods[] = {
    {"at", at},         {"steps", steps}, {"totable", totable}, {"waypoints", waypoints},
    {"smooth", smooth}, {"valid", valid}, {NULL, NULL},
};
