/* Sight: a mover's `visible` and `fov`, and the methods of a view. */
#include "lua/tables.h"

static int mover_visible(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 5);
    const pf_cell one = pf_lua_check_cell(&call, 2, "x1", "y1");
    const pf_cell other = pf_lua_check_cell(&call, 4, "x2", "y2");
    return pf_lua_push_boolean(L, pf_visible(pf_lua_self(&call)->grid, one, other));
}

static int mover_fov(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_MOVER, 4);
    const pf_cell viewer = pf_lua_check_cell(&call, 2, "x", "y");
    const double radius = pf_lua_check_nonnegative(&call, pf_lua_argument(&call, 4, "radius"));
    pf_lua_object *made = pf_lua_new_child(&call, PF_LUA_VIEW);
    pf_lua_check_status(&call, made, pf_fov_create(made->grid, viewer, radius, &made->fov));
    return 1;
}

const luaL_Reg pf_lua_sight_methods[] = {
    {"visible", mover_visible}, {"fov", mover_fov}, {NULL, NULL}};

/* ---- A view's methods ---- */

static int view_move(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_VIEW, 3);
    const pf_cell viewer = pf_lua_check_cell(&call, 2, "x", "y");
    const pf_lua_object *self = pf_lua_self(&call);
    pf_lua_check_status(&call, self, pf_fov_move(self->fov, viewer));
    return 0;
}

static int view_sees(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_VIEW, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    const pf_lua_object *self = pf_lua_self(&call);
    bool sees = false;
    pf_lua_check_status(&call, self, pf_fov_sees(self->fov, cell, &sees));
    return pf_lua_push_boolean(L, sees);
}

/* A copy, so that the loop may edit the level: a blast must not pass the walls that it breaks. */
typedef struct {
    pf_cell origin;
    size_t next, count;
    pf_cell cells[];
} cell_iterator;

static int next_cell(lua_State *L) {
    cell_iterator *iterator = lua_touserdata(L, lua_upvalueindex(1));
    if (iterator->next == iterator->count) return pf_lua_push_nil(L);
    return pf_lua_push_cell(&(pf_lua_call){.L = L, .origin = iterator->origin},
                            iterator->cells[iterator->next++]);
}

static int view_cells(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_VIEW, 1);
    const pf_cells cells = pf_lua_copy_cells(&call, call.self);
    const size_t size = cells.count * sizeof(pf_cell);
    cell_iterator *iterator = lua_newuserdata(L, sizeof *iterator + size);
    *iterator = (cell_iterator){call.origin, 0, cells.count};
    memcpy(iterator->cells, cells.items, size);
    pf_lua_release_cells(&call);
    lua_pushcclosure(L, next_cell, 1);
    return 1;
}

const luaL_Reg pf_lua_view_methods[] = {
    {"sees", view_sees}, {"cells", view_cells}, {"move", view_move}, {NULL, NULL}};
