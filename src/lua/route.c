/* Making a route's userdata, and its methods. */
#include "lua/route.h"

#include "core/grid/steps.h"
#include "lua/crowd.h"
#include "lua/tables.h"

/* ---- Obstacles: a route keeps a copy of its query's, for smoothing ---- */

typedef struct {
    uint32_t blocked, avoid, threats, stop; /* how many of the cells are of each kind */
    pf_cell cells[];
} saved_obstacles;

static pf_obstacles query_obstacles(const pf_lua_object *self, const pf_lua_query *query) {
    if (self->crowd) return pf_actor_obstacles(self->crowd->core, query->actor);
    if (self->field) return pf_field_obstacles(self->field);
    return (pf_obstacles){.blocked = query->options->blocked, .avoid = query->options->avoid};
}

static size_t saved_size(pf_obstacles lists) {
    return sizeof(saved_obstacles) +
           (lists.blocked.count + lists.avoid.count + lists.threats.count + lists.stop.count) *
               sizeof(pf_cell);
}

static pf_cell *append_cells(pf_cell *end, pf_cells cells) {
    if (cells.count > 0) memcpy(end, cells.items, cells.count * sizeof *end);
    return end + cells.count;
}

static void save_obstacles(pf_lua_route *self, pf_obstacles lists) {
    saved_obstacles *saved = (void *)(self->turns + self->route.turn_count);
    *saved = (saved_obstacles){(uint32_t)lists.blocked.count, (uint32_t)lists.avoid.count,
                               (uint32_t)lists.threats.count, (uint32_t)lists.stop.count};
    pf_cell *end = append_cells(saved->cells, lists.blocked);
    end = append_cells(end, lists.avoid);
    end = append_cells(end, lists.threats);
    append_cells(end, lists.stop);
}

static pf_obstacles route_obstacles(const pf_lua_route *self) {
    if (!self->route.has_obstacles) return (pf_obstacles){0};
    const saved_obstacles *saved = (const void *)(self->turns + self->route.turn_count);
    const pf_cell *avoid = saved->cells + saved->blocked, *threats = avoid + saved->avoid;
    return (pf_obstacles){{saved->cells, saved->blocked},
                          {avoid, saved->avoid},
                          {threats, saved->threats},
                          {threats + saved->threats, saved->stop}};
}

/* ---- Making a route ---- */

/* Makes the route on top of the stack hold another value, as well as its mover's anchor. */
static void keep_alive(lua_State *L, int index) {
    lua_createtable(L, 2, 0);
    lua_getuservalue(L, -2);
    lua_rawseti(L, -2, 1);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, 2);
    lua_setuservalue(L, -2);
}

int pf_lua_push_route(pf_lua_call *call, pf_lua_search *search, const pf_lua_query *query) {
    lua_State *L = call->L;
    pf_lua_module *module = call->module;
    pf_route *found = &module->route;
    const pf_lua_object *self = NULL;
    pf_lua_route *copy = NULL;
    /* Allocating the userdata may run a finaliser that searches, which overwrites the result, or
     * that edits the level, which outdates it. Then the search is run again. */
    for (size_t room = 0;;) {
        self = pf_lua_self(call);
        const pf_status status = pf_lua_check_status(call, self, search(self, query, found));
        if (status != PF_OK) {
            pf_lua_release_cells(call);
            return pf_lua_push_reason(L, status);
        }
        size_t size = sizeof *copy + found->turn_count * sizeof(pf_turn);
        if (found->has_obstacles) size += saved_size(query_obstacles(self, query));
        if (copy && size <= room) break;
        if (copy) lua_pop(L, 1);
        const uint64_t calls = module->calls;
        copy = lua_newuserdata(L, room = size);
        if (module->calls == calls) break;
    }
    copy->mover = self->mover;
    copy->crowd = call->crowd ? lua_touserdata(L, call->crowd) : NULL;
    copy->origin = call->origin;
    copy->route = *found;
    copy->route.turns = memcpy(copy->turns, found->turns, found->turn_count * sizeof(pf_turn));
    if (found->has_obstacles) save_obstacles(copy, query_obstacles(self, query));
    pf_lua_release_cells(call);
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_METATABLES + PF_LUA_ROUTE);
    lua_setmetatable(L, -2);
    pf_lua_share_anchor(L);
    if (call->crowd) keep_alive(L, call->crowd);
    return 1;
}

/* ---- Methods ---- */

PF_INLINE const pf_lua_route *begin_method(pf_lua_call *call, lua_State *L, int most) {
    pf_lua_begin(call, L, most);
    const pf_lua_route *self = pf_lua_check_self(call, PF_IS_ROUTE);
    call->origin = self->origin;
    return self;
}

/* The two fields stand among the methods as booleans, so that one lookup finds any member. */
void pf_lua_add_route_fields(lua_State *L) {
    lua_pushboolean(L, true);
    lua_setfield(L, -2, "cost");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "partial");
}

int pf_lua_index_route(lua_State *L) {
    if (lua_gettop(L) != 2) return 0;
    if (lua_rawget(L, lua_upvalueindex(3)) != LUA_TBOOLEAN) return 1;
    pf_lua_call call;
    const pf_route *route = &begin_method(&call, L, 2)->route;
    const bool is_cost = lua_toboolean(L, 2);
    return is_cost ? pf_lua_push_number(L, route->cost) : pf_lua_push_boolean(L, route->partial);
}

static int route_length(lua_State *L) {
    pf_lua_call call;
    lua_pushinteger(L, begin_method(&call, L, 2)->route.length); /* __len is given it twice */
    return 1;
}

static int route_at(lua_State *L) {
    pf_lua_call call;
    const pf_route *route = &begin_method(&call, L, 2)->route;
    const int64_t step = pf_lua_check_integer(&call, pf_lua_argument(&call, 2, "i"));
    if (step < 0 || step > route->length) return pf_lua_push_nil(L);
    return pf_lua_push_cell(&call, pf_route_at(route, (int32_t)step));
}

int pf_lua_next_step(lua_State *L) {
    pf_lua_call call;
    const pf_route *route = &begin_method(&call, L, 2)->route;
    const int64_t last = pf_lua_check_integer(&call, pf_lua_argument(&call, 2, "i"));
    if (last < 0 || last >= route->length) return pf_lua_push_nil(L);
    lua_pushinteger(L, (lua_Integer)last + 1);
    return 1 + pf_lua_push_cell(&call, pf_route_at(route, (int32_t)last + 1));
}

static int route_steps(lua_State *L) {
    pf_lua_call call;
    begin_method(&call, L, 1);
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_STEP_ITERATOR);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    return 3;
}

static int route_totable(lua_State *L) {
    pf_lua_call call;
    const pf_route *route = &begin_method(&call, L, 1)->route;
    lua_createtable(L, route->length + 1, 0);
    for (int32_t step = 0; step <= route->length; step++)
        pf_lua_set_cell_at(&call, (size_t)step + 1, pf_route_at(route, step));
    return 1;
}

static int route_waypoints(lua_State *L) {
    pf_lua_call call;
    const pf_route *route = &begin_method(&call, L, 1)->route;
    lua_createtable(L, (int)route->turn_count, 0);
    for (size_t i = 0; i < route->turn_count; i++)
        pf_lua_set_cell_at(&call, i + 1, route->turns[i].cell);
    return 1;
}

static int route_smooth(lua_State *L) {
    pf_lua_call call;
    const pf_lua_route *self = begin_method(&call, L, 2);
    const pf_lua_value given = pf_lua_argument(&call, 2, "radius");
    const double radius =
        pf_lua_has_argument(&call, 2) ? pf_lua_check_nonnegative(&call, given) : 0;
    if (radius > 0.5) pf_lua_value_error(&call, given, "from 0 to 0.5");
    pf_cell *corners = lua_newuserdata(L, ((size_t)self->route.length + 1) * sizeof *corners);
    const pf_lua_object *mover = pf_lua_check_open(&call, self->mover);
    pf_obstacles obstacles = route_obstacles(self);
    if (self->crowd) { /* where it is now: a copy would make the query slower for a larger crowd */
        pf_crowd *crowd = pf_lua_check_open(&call, self->crowd)->crowd->core;
        pf_lua_check_status(&call, mover, pf_crowd_cells(crowd, &obstacles.blocked));
    }
    size_t count = 0;
    const pf_status status =
        pf_route_smooth_around(mover->grid, &self->route, obstacles, radius, corners, &count);
    pf_lua_check_status(&call, mover, status);
    return pf_lua_push_cells(&call, (pf_cells){corners, count});
}

static int route_valid(lua_State *L) {
    pf_lua_call call;
    const pf_lua_route *self = begin_method(&call, L, 2);
    int32_t step = 0;
    if (pf_lua_has_argument(&call, 2))
        step = pf_lua_check_range(&call, pf_lua_argument(&call, 2, "i"), 0, self->route.length);
    const pf_grid *grid = pf_lua_check_open(&call, self->mover)->grid;
    return pf_lua_push_boolean(L, pf_route_valid(grid, &self->route, step));
}

const char *pf_lua_move_name(pf_step_kind kind) {
    static const char *const NAMES[] = {[PF_STEP_WALK] = "walk",
                                        [PF_STEP_LINK] = "link",
                                        [PF_STEP_CLIMB] = "climb",
                                        [PF_STEP_JUMP] = "jump",
                                        [PF_STEP_FALL] = "fall"};
    return NAMES[kind];
}

/* A jump also gives its height, which is what a game needs to launch it. */
static int route_move(lua_State *L) {
    pf_lua_call call;
    const pf_lua_route *self = begin_method(&call, L, 2);
    const int64_t step = pf_lua_check_integer(&call, pf_lua_argument(&call, 2, "i"));
    const pf_lua_object *mover = pf_lua_check_open(&call, self->mover);
    if (step < 1 || step > self->route.length) return pf_lua_push_nil(L);
    const pf_step_kind kind = pf_route_move(mover->grid, &self->route, (int32_t)step);
    pf_arc arc = {0};
    if (kind == PF_STEP_JUMP)
        pf_lua_check_status(&call, mover,
                            pf_find_arc(mover->grid, pf_route_at(&self->route, (int32_t)step - 1),
                                        pf_route_at(&self->route, (int32_t)step),
                                        route_obstacles(self), &arc, NULL, NULL));
    lua_pushstring(L, pf_lua_move_name(kind));
    return kind == PF_STEP_JUMP ? 1 + pf_lua_push_number(L, arc.height) : 1;
}

static void add_to_buffer(void *buffer, pf_cell cell) {
    pf_lua_buffer_add(buffer, &cell);
}

static int route_arc(lua_State *L) {
    pf_lua_call call;
    const pf_lua_route *self = begin_method(&call, L, 2);
    const int64_t step = pf_lua_check_integer(&call, pf_lua_argument(&call, 2, "i"));
    if (step < 1 || step > self->route.length) return pf_lua_push_nil(L);
    const pf_cell from = pf_route_at(&self->route, (int32_t)step - 1);
    const pf_cell to = pf_route_at(&self->route, (int32_t)step);
    pf_cell few[64];
    pf_lua_buffer buffer = PF_LUA_BUFFER(few);
    do {
        const pf_lua_object *mover = pf_lua_check_open(&call, self->mover);
        if (!pf_is_jump(pf_route_move(mover->grid, &self->route, (int32_t)step)))
            return pf_lua_push_cells(&call, (pf_cells){(pf_cell[]){from, to}, 2});
        const pf_status status =
            pf_find_arc(mover->grid, from, to, route_obstacles(self), NULL, add_to_buffer, &buffer);
        if (pf_lua_check_status(&call, mover, status) != PF_OK) return pf_lua_push_nil(L);
    } while (pf_lua_buffer_grew(&call, &buffer));
    return pf_lua_push_cells(&call, (pf_cells){buffer.items, buffer.count});
}

const luaL_Reg pf_lua_route_metamethods[] = {{"__len", route_length}, {NULL, NULL}};

const luaL_Reg pf_lua_route_methods[] = {
    {"at", route_at},
    {"steps", route_steps},
    {"totable", route_totable},
    {"waypoints", route_waypoints},
    {"smooth", route_smooth},
    {"valid", route_valid},
    {"move", route_move},
    {"arc", route_arc},
    {NULL, NULL},
};
