#include "lua/cells.h"

#include "lua/list.h"

enum { LEAST_CAPACITY = 16 };

static pf_lua_list *push_list_memory(pf_lua_call *call, size_t count) {
    lua_State *L = call->L;
    const int slot = PF_STORE_LISTS + call->list_count;
    lua_rawgeti(L, PF_LUA_STORE, slot);
    pf_lua_list *list = lua_touserdata(L, -1);
    if (!list || list->busy || list->capacity < count) {
        lua_pop(L, 1);
        const size_t capacity = count + count / 2 + LEAST_CAPACITY;
        list = lua_newuserdata(L, sizeof *list + capacity * sizeof *list->cells);
        list->capacity = capacity;
        lua_pushvalue(L, -1);
        lua_rawseti(L, PF_LUA_STORE, slot);
    }
    list->busy = true;
    return call->lists[call->list_count++] = list;
}

/* One cell, or a set of actors, would otherwise pass for an empty list. */
static bool holds_cells_by_key(lua_State *L, int table) {
    const int top = lua_gettop(L);
    bool found = lua_getfield(L, table, "x") == LUA_TNUMBER;
    for (lua_pushnil(L); !found && lua_next(L, table); lua_pop(L, 1))
        found = lua_istable(L, -1) || lua_istable(L, -2);
    lua_settop(L, top);
    return found;
}

static size_t list_length(const pf_lua_call *call, pf_lua_value list) {
    lua_State *L = call->L;
    if (!lua_istable(L, list.index)) pf_lua_expected(call, list, "a list of cells");
    const int64_t length = pf_lua_list_length(call, list, 1);
    if (length > PF_MAX_LIST)
        pf_lua_refuse(call, list.argument, "%s is over the limit of %d cells", list.name,
                      PF_MAX_LIST);
    if (length == 0 && holds_cells_by_key(L, list.index))
        pf_lua_refuse(call, list.argument, "%s must be a list, as in { {x = 1, y = 2} }",
                      list.name);
    return (size_t)length;
}

/* Pushes the x and y of the value at `item`, which is on top of the stack, if it can have any. */
static bool push_coordinates(lua_State *L, int item, int type) {
    if (type < LUA_TTABLE || type == LUA_TFUNCTION) return false; /* LuaJIT's cdata may pass */
    if (lua_getfield(L, item, "x") != LUA_TNIL) {
        lua_getfield(L, item, "y");
    } else {
        lua_geti(L, item, 1);
        lua_geti(L, item, 2);
    }
    return true;
}

pf_cells pf_lua_cells(pf_lua_call *call, pf_lua_value list) {
    lua_State *L = call->L;
    const size_t count = list_length(call, list);
    pf_cell *cells = push_list_memory(call, count)->cells;
    const int top = lua_gettop(L);
    for (int i = 1; i <= (int)count; i++) {
        int64_t x = 0, y = 0;
        const int type = lua_geti(L, list.index, i);
        if (type == LUA_TNIL) pf_lua_refuse_hole(call, list, i);
        if (!push_coordinates(L, top + 1, type) || !pf_lua_to_integer(L, -2, &x) ||
            !pf_lua_to_integer(L, -1, &y))
            pf_lua_refuse(call, list.argument,
                          "%s[%d] must be a cell of whole numbers, as in {1, 2} or {x = 1, y = 2}",
                          list.name, i);
        cells[i - 1] =
            (pf_cell){pf_lua_coordinate(x, call->origin.x), pf_lua_coordinate(y, call->origin.y)};
        lua_settop(L, top);
    }
    return (pf_cells){cells, count};
}

void pf_lua_set_cell(const pf_lua_call *call, pf_cell cell) {
    pf_lua_push_cell(call, cell);
    lua_setfield(call->L, -3, "y");
    lua_setfield(call->L, -2, "x");
}

void pf_lua_list_cell(const pf_lua_call *call, size_t position, pf_cell cell) {
    lua_createtable(call->L, 0, 2);
    pf_lua_set_cell(call, cell);
    lua_rawseti(call->L, -2, (lua_Integer)position + 1);
}

void pf_lua_push_cells(const pf_lua_call *call, pf_cells cells) {
    lua_createtable(call->L, (int)cells.count, 0);
    for (size_t i = 0; i < cells.count; i++) pf_lua_list_cell(call, i, cells.items[i]);
}
