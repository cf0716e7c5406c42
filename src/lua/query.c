/* The queries of a level or an agent, and the fields and ranges that they make. */
#include "core/grid/stagger.h"
#include "lua/route.h"
#include "lua/tables.h"

/* Ends a call that may have read lists of cells. */
static inline pf_status finish(pf_lua_call *call, const pf_lua_object *object, pf_status status) {
    pf_lua_release_cells(call);
    return pf_lua_check_status(call, object, status);
}

/* ---- From one cell to another ---- */

/* Reads x1, y1, x2, y2, opts. */
PF_INLINE void check_query(pf_lua_call *call, unsigned allowed, pf_lua_query *query) {
    query->start = pf_lua_check_cell(call, 2, "x1", "y1");
    query->goal = pf_lua_check_cell(call, 4, "x2", "y2");
    query->options = pf_lua_has_argument(call, 6)
                         ? pf_lua_check_query_options(call, 6, allowed, 1, &query->option_values)
                         : NULL;
}

/* Begins a method that takes those, and gives its mover. */
PF_INLINE const pf_lua_object *begin_query(pf_lua_call *call, lua_State *L, pf_lua_query *query) {
    pf_lua_begin_method(call, L, PF_IS_MOVER, 6);
    check_query(call, PF_ROUTE_OPTIONS, query);
    return pf_lua_self(call);
}

static pf_status find_route(const pf_lua_object *mover, const pf_lua_query *query,
                            pf_route *route) {
    return pf_find_route(mover->grid, query->start, query->goal, query->options, route);
}

int pf_lua_answer_route(pf_lua_call *call, unsigned allowed) {
    pf_lua_query query;
    check_query(call, allowed, &query);
    return pf_lua_push_route(call, find_route, &query);
}

static int mover_route(lua_State *L) {
    pf_lua_call call;
    pf_lua_query query;
    begin_query(&call, L, &query);
    return pf_lua_push_route(&call, find_route, &query);
}

static int mover_distance(lua_State *L) {
    pf_lua_call call;
    pf_lua_query query;
    const pf_lua_object *mover = begin_query(&call, L, &query);
    double cost = 0;
    const pf_status status =
        pf_distance(mover->grid, query.start, query.goal, query.options, &cost);
    if (finish(&call, mover, status) != PF_OK) return pf_lua_push_reason(L, status);
    return pf_lua_push_number(L, cost);
}

static int mover_step(lua_State *L) {
    pf_lua_call call;
    pf_lua_query query;
    const pf_lua_object *mover = begin_query(&call, L, &query);
    pf_cell next = {0};
    const pf_status status = pf_step(mover->grid, query.start, query.goal, query.options, &next);
    if (finish(&call, mover, status) != PF_OK) return pf_lua_push_reason(L, status);
    return pf_lua_push_cell(&call, next);
}

static int mover_reachable(lua_State *L) {
    pf_lua_call call;
    pf_lua_query query;
    const pf_lua_object *mover = begin_query(&call, L, &query);
    const pf_status status = pf_reachable(mover->grid, query.start, query.goal, query.options);
    return pf_lua_push_boolean(L, finish(&call, mover, status) == PF_OK);
}

/* ---- Other queries ---- */

static pf_status find_nearest(const pf_lua_object *mover, const pf_lua_query *query,
                              pf_route *route) {
    return pf_nearest(mover->grid, query->start, query->goals, query->options, route);
}

static int mover_nearest(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 5);
    pf_lua_query query;
    query.start = pf_lua_check_cell(&call, 2, "x", "y");
    query.goals = pf_lua_check_cells(&call, pf_lua_argument(&call, 4, "cells"));
    query.options = pf_lua_check_query_options(&call, 5, PF_NEAREST_OPTIONS, query.goals.count,
                                               &query.option_values);
    if (pf_lua_push_route(&call, find_nearest, &query) == 1) {
        const pf_lua_route *found = lua_touserdata(L, -1);
        lua_pushinteger(L, (lua_Integer)found->route.goal + 1);
    }
    return 2;
}

static int mover_would_block(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 4);
    const pf_cells walls = pf_lua_check_cells(&call, pf_lua_argument(&call, 2, "cells"));
    const pf_cells starts = pf_lua_check_cells(&call, pf_lua_argument(&call, 3, "from_cells"));
    const pf_cells goals = pf_lua_check_cells(&call, pf_lua_argument(&call, 4, "to_cells"));
    const pf_lua_object *mover = pf_lua_self(&call);
    bool blocks = false;
    finish(&call, mover, pf_would_block(mover->grid, walls, starts, goals, &blocks));
    return pf_lua_push_boolean(L, blocks);
}

static int mover_walkable(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    return pf_lua_push_boolean(L, pf_walkable(pf_lua_self(&call)->grid, cell));
}

static int mover_region(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    const pf_lua_object *mover = pf_lua_self(&call);
    uint32_t label = 0;
    pf_lua_check_status(&call, mover, pf_region(mover->grid, cell, &label));
    return label ? pf_lua_push_number(L, label) : pf_lua_push_nil(L);
}

typedef struct {
    pf_cell to;
    double cost;
} neighbour;

/* A link to a cell that a move reaches too makes one neighbour, at the lower cost. */
static void add_neighbour(void *context, pf_cell to, double cost) {
    enum { MOST_MOVES = 8 };
    pf_lua_buffer *list = context;
    neighbour *items = list->items;
    for (size_t i = 0; i < PF_MIN(list->count, MOST_MOVES); i++) {
        if (!pf_cells_equal(items[i].to, to)) continue;
        items[i].cost = PF_MIN(items[i].cost, cost);
        return;
    }
    pf_lua_buffer_add(list, &(neighbour){to, cost});
}

static int mover_neighbours(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    neighbour few[16];
    pf_lua_buffer list = PF_LUA_BUFFER(few);
    do {
        const pf_lua_object *mover = pf_lua_self(&call);
        pf_lua_check_status(&call, mover, pf_each_step(mover->grid, cell, add_neighbour, &list));
    } while (pf_lua_buffer_grew(&call, &list));
    const neighbour *items = list.items;
    lua_createtable(L, (int)list.count, 0);
    for (size_t i = 0; i < list.count; i++) {
        lua_createtable(L, 0, 3);
        pf_lua_set_xy(&call, items[i].to);
        pf_lua_set_number(L, "cost", items[i].cost);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static void add_arc(void *list, const pf_arc *arc) {
    pf_lua_buffer_add(list, arc);
}

static int mover_jumps(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    pf_arc few[48];
    pf_lua_buffer list = PF_LUA_BUFFER(few);
    do {
        const pf_lua_object *mover = pf_lua_self(&call);
        pf_lua_check_status(&call, mover, pf_each_jump(mover->grid, cell, add_arc, &list));
    } while (pf_lua_buffer_grew(&call, &list));
    const pf_arc *arcs = list.items;
    lua_createtable(L, (int)list.count, 0);
    for (size_t i = 0; i < list.count; i++) {
        lua_createtable(L, 0, 5);
        pf_lua_set_xy(&call, arcs[i].to);
        pf_lua_set_number(L, "cost", arcs[i].cost);
        pf_lua_set_number(L, "height", arcs[i].height);
        lua_pushstring(L, pf_lua_move_name(arcs[i].kind));
        lua_setfield(L, -2, "move");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int mover_can_stand(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    return pf_lua_push_boolean(L, pf_can_stand(pf_lua_self(&call)->grid, cell));
}

static int mover_landing(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    pf_cell landing = {0};
    const pf_status status = pf_landing(pf_lua_self(&call)->grid, cell, &landing);
    return status == PF_OK ? pf_lua_push_cell(&call, landing) : pf_lua_push_reason(L, status);
}

static int mover_revision(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 1);
    return pf_lua_push_number(L, (double)pf_grid_revision(pf_lua_self(&call)->grid));
}

static int mover_prepare(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 1);
    const pf_lua_object *mover = pf_lua_self(&call);
    pf_lua_check_status(&call, mover, pf_grid_prepare(mover->grid));
    return 0;
}

/* ---- Making flow fields and ranges ---- */

static int mover_field(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 3);
    const pf_cells goals = pf_lua_check_cells(&call, pf_lua_argument(&call, 2, "cells"));
    pf_options values;
    const pf_options *options =
        pf_lua_check_query_options(&call, 3, PF_FIELD_OPTIONS, goals.count, &values);
    pf_lua_object *made = pf_lua_new_child(&call, PF_LUA_FIELD);
    finish(&call, made, pf_field_create(made->grid, goals, options, &made->field));
    return 1;
}

static int mover_range(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 5);
    const pf_cell centre = pf_lua_check_cell(&call, 2, "x", "y");
    const double budget = pf_lua_check_nonnegative(&call, pf_lua_argument(&call, 4, "budget"));
    pf_options values;
    const pf_options *options = pf_lua_check_query_options(&call, 5, PF_RANGE_OPTIONS, 1, &values);
    pf_lua_object *made = pf_lua_new_child(&call, PF_LUA_FIELD);
    const pf_cells centres = {&centre, 1};
    finish(&call, made, pf_range_create(made->grid, centres, budget, options, &made->field));
    return 1;
}

const luaL_Reg pf_lua_query_methods[] = {
    {"route", mover_route},
    {"distance", mover_distance},
    {"step", mover_step},
    {"reachable", mover_reachable},
    {"nearest", mover_nearest},
    {"would_block", mover_would_block},
    {"walkable", mover_walkable},
    {"region", mover_region},
    {"neighbours", mover_neighbours},
    {"jumps", mover_jumps},
    {"can_stand", mover_can_stand},
    {"landing", mover_landing},
    {"revision", mover_revision},
    {"prepare", mover_prepare},
    {"field", mover_field},
    {"range", mover_range},
    {NULL, NULL},
};

/* ---- A field's methods ---- */

static int field_flee(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_FIELD, 1);
    pf_lua_object *made = pf_lua_new_child(&call, PF_LUA_FIELD);
    pf_lua_check_status(&call, made, pf_field_flee(pf_lua_self(&call)->field, &made->field));
    return 1;
}

static int field_move(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_FIELD, 3);
    const pf_cells cells = pf_lua_check_cells(&call, pf_lua_argument(&call, 2, "cells"));
    const double *costs =
        pf_lua_has_argument(&call, 3)
            ? pf_lua_check_costs(&call, pf_lua_argument(&call, 3, "costs"), cells.count)
            : NULL;
    const pf_lua_object *self = pf_lua_self(&call);
    finish(&call, self, pf_field_move_with_costs(self->field, cells, costs));
    return 0;
}

static int field_cost(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_FIELD, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    const pf_lua_object *self = pf_lua_self(&call);
    double cost = 0;
    if (pf_lua_check_status(&call, self, pf_field_cost(self->field, cell, &cost)) != PF_OK)
        return pf_lua_push_nil(L);
    return pf_lua_push_number(L, cost);
}

static int field_next(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_FIELD, 4);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    pf_cells blocked = {0};
    pf_crowd *crowd = NULL;
    if (pf_lua_has_argument(&call, 4))
        crowd = pf_lua_check_blocked(&call, pf_lua_argument(&call, 4, "blocked_cells"), &blocked);
    const pf_lua_object *self = pf_lua_self(&call);
    pf_cell next = {0};
    const pf_status status = crowd ? pf_crowd_field_next(crowd, self->field, cell, &next)
                                   : pf_field_next(self->field, cell, blocked, &next);
    if (finish(&call, self, status) != PF_OK) return pf_lua_push_nil(L);
    return pf_lua_push_cell(&call, next);
}

static pf_status follow_field(const pf_lua_object *self, const pf_lua_query *query,
                              pf_route *route) {
    return pf_field_route(self->field, query->start, route);
}

static int field_route(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_FIELD, 3);
    const pf_lua_query query = {.start = pf_lua_check_cell(&call, 2, "x", "y")};
    return pf_lua_push_route(&call, follow_field, &query);
}

/* The iterator of field:cells. Its third and fourth upvalues are the field and a cursor. */
static int next_cell(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 2);
    const pf_lua_object *self = pf_lua_check_open(&call, lua_touserdata(L, lua_upvalueindex(3)));
    call.origin = self->origin;
    pf_cell cell = {0};
    double cost = 0;
    const pf_status status =
        pf_field_each(self->field, lua_touserdata(L, lua_upvalueindex(4)), &cell, &cost);
    if (status == PF_NOT_FOUND) return pf_lua_push_nil(L);
    pf_lua_check_status(&call, self, status);
    pf_lua_push_cell(&call, cell);
    return 2 + pf_lua_push_number(L, cost);
}

static int field_cells(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_FIELD, 1);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, PF_LUA_STORE);
    lua_pushvalue(L, 1);
    size_t *cursor = lua_newuserdata(L, sizeof *cursor);
    *cursor = 0;
    lua_pushcclosure(L, next_cell, 4);
    return 1;
}

const luaL_Reg pf_lua_field_methods[] = {
    {"cost", field_cost}, {"next", field_next}, {"route", field_route}, {"cells", field_cells},
    {"move", field_move}, {"flee", field_flee}, {NULL, NULL},
};
