/* Fields and ranges. */
#include "lua/options.h"
#include "lua/results.h"
#include "lua/route.h"

static void release_field(pf_lua_object *object) {
    pf_field_destroy(object->field);
}

/* Pushes a field of the same level or agent as the call's own handle, and gives its object. */
static pf_lua_object *push_field(const pf_lua_call *call) {
    pf_lua_object *object = pf_lua_new_handle(call, PF_LUA_FIELD)->object;
    pf_lua_share_anchor(call->L, 1);
    pf_lua_object_inherit(object, pf_lua_self(call)->mover->object);
    object->release = release_field;
    return object;
}

static int make_field(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 3);
    lua_settop(L, 3);
    const pf_cells goals = pf_lua_cells(&call, pf_lua_argument(2, "cells"));
    pf_options values;
    const pf_options *options = pf_lua_query_options(&call, 3, PF_FIELD_OPTIONS, &values);
    pf_lua_object *made = push_field(&call);
    pf_lua_finish(&call, made, pf_field_create(made->grid, goals, options, &made->field));
    return 1;
}

static int make_range(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_MOVER, 5);
    const pf_cell centre = pf_lua_cell(&call, 2);
    const double budget = pf_lua_amount(&call, pf_lua_argument(4, "budget"));
    pf_options values;
    const pf_options *options = pf_lua_query_options(&call, 5, PF_RANGE_OPTIONS, &values);
    pf_lua_object *made = push_field(&call);
    const pf_cells centres = {&centre, 1};
    pf_lua_finish(&call, made, pf_range_create(made->grid, centres, budget, options, &made->field));
    return 1;
}

static int flee(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_FIELD, 1);
    pf_lua_object *made = push_field(&call);
    pf_lua_settle(&call, made, pf_field_flee(pf_lua_self(&call)->field, &made->field));
    return 1;
}

static int move(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_FIELD, 2);
    const pf_cells cells = pf_lua_cells(&call, pf_lua_argument(2, "cells"));
    const pf_lua_object *self = pf_lua_self(&call);
    pf_lua_finish(&call, self, pf_field_move(self->field, cells));
    return 0;
}

static int cost(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_FIELD, 3);
    const pf_cell cell = pf_lua_cell(&call, 2);
    const pf_lua_object *self = pf_lua_self(&call);
    double found = 0;
    const pf_status status = pf_lua_settle(&call, self, pf_field_cost(self->field, cell, &found));
    return status == PF_OK ? pf_lua_push_number(L, found) : pf_lua_push_nil(L);
}

static int next(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_FIELD, 4);
    const pf_cell cell = pf_lua_cell(&call, 2);
    pf_cells blocked = {0};
    if (!lua_isnoneornil(L, 4)) blocked = pf_lua_cells(&call, pf_lua_argument(4, "blocked_cells"));
    const pf_lua_object *self = pf_lua_self(&call);
    pf_cell found = {0};
    const pf_status status =
        pf_lua_finish(&call, self, pf_field_next(self->field, cell, blocked, &found));
    return status == PF_OK ? pf_lua_push_cell(&call, found) : pf_lua_push_nil(L);
}

static pf_status follow(const pf_lua_object *self, const pf_lua_trip *trip, pf_route *route) {
    return pf_field_route(self->field, trip->ends.start, route);
}

static int route(lua_State *L) {
    pf_lua_call call = pf_lua_begin_method(L, PF_A_FIELD, 3);
    return pf_lua_push_route(&call, follow, &(pf_lua_trip){.ends.start = pf_lua_cell(&call, 2)});
}

/* Its further upvalues are the field and a cursor. */
static int next_cell(lua_State *L) {
    pf_lua_call call = pf_lua_begin(L, 2);
    const pf_lua_object *self = pf_lua_open(&call, lua_touserdata(L, lua_upvalueindex(3)));
    call.origin = self->origin;
    pf_cell cell = {0};
    double found = 0;
    const pf_status status =
        pf_field_each(self->field, lua_touserdata(L, lua_upvalueindex(4)), &cell, &found);
    if (status == PF_NOT_FOUND) return pf_lua_push_nil(L);
    pf_lua_settle(&call, self, status);
    pf_lua_push_cell(&call, cell);
    return 2 + pf_lua_push_number(L, found);
}

static int cells(lua_State *L) {
    pf_lua_begin_method(L, PF_A_FIELD, 1);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, PF_LUA_STORE);
    lua_pushvalue(L, 1);
    size_t *cursor = lua_newuserdata(L, sizeof *cursor);
    *cursor = 0;
    lua_pushcclosure(L, next_cell, 4);
    return 1;
}

const luaL_Reg pf_lua_field_makers[] = {{"field", make_field}, {"range", make_range}, {NULL, NULL}};

const luaL_Reg pf_lua_field_methods[] = {
    {"cost", cost}, {"next", next}, {"route", route}, {"cells", cells},
    {"move", move}, {"flee", flee}, {NULL, NULL},
};
