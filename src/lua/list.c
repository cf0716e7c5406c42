#include "lua/list.h"

#include <stdio.h>
#include <string.h>

pf_lua_keys pf_lua_scan_keys(lua_State *L, int table) {
    pf_lua_keys keys = {0};
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        int64_t index = -1;
        if (pf_lua_to_integer(L, -2, &index) && index >= 0) {
            keys.has_zero |= index == 0;
            keys.count += index > 0;
            keys.highest = PF_MAX(keys.highest, index);
        } else if (lua_type(L, -2) == LUA_TNUMBER) {
            keys.has_other_number = true;
        } else {
            keys.has_name = true;
        }
    }
    return keys;
}

int64_t pf_lua_first_hole(lua_State *L, int table) {
    int64_t index = 1;
    for (; lua_rawgeti(L, table, index) != LUA_TNIL; index++) lua_pop(L, 1);
    lua_pop(L, 1);
    return index;
}

int64_t pf_lua_plain_length(lua_State *L, int table) {
    if (lua_getmetatable(L, table)) {
        lua_pop(L, 1);
        return -1;
    }
    int64_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    return count == (int64_t)lua_rawlen(L, table) ? count : -1;
}

void pf_lua_refuse_hole(const pf_lua_call *call, pf_lua_value list, int64_t index) {
    pf_lua_refuse(call, list.argument, "%s has a hole: %s[%d] is nil", list.name, list.name,
                  (int)index);
}

/* A proxy's items come from __index, so only __len can say how many there are. */
static int64_t last_index_of_object(const pf_lua_call *call, pf_lua_value list, int64_t highest) {
    lua_State *L = call->L;
    int64_t last = highest;
    if (luaL_callmeta(L, list.index, "__len")) {
        if (!pf_lua_to_integer(L, -1, &last) || last < highest)
            pf_lua_refuse(call, list.argument, "the __len of %s does not count all its items",
                          list.name);
        lua_pop(L, 1);
    } else if (highest == 0) {
        if (lua_geti(L, list.index, 1) != LUA_TNIL)
            pf_lua_refuse(call, list.argument, "%s has its items from __index, so it needs __len",
                          list.name);
        lua_pop(L, 1);
    }
    return PF_MIN(last, INT32_MAX);
}

int64_t pf_lua_list_length(const pf_lua_call *call, pf_lua_value list, int first) {
    lua_State *L = call->L;
    const int64_t length = first == 1 ? pf_lua_plain_length(L, list.index) : -1;
    if (length >= 0) return length;
    const pf_lua_keys keys = pf_lua_scan_keys(L, list.index);
    if (keys.has_zero && first == 1)
        pf_lua_refuse(call, list.argument, "%s must count from 1, not 0", list.name);
    if (keys.has_other_number)
        pf_lua_refuse(call, list.argument, "%s has an index that is negative or not whole",
                      list.name);
    if (lua_getmetatable(L, list.index)) {
        lua_pop(L, 1);
        return last_index_of_object(call, list, keys.highest) + 1 - first;
    }
    if (keys.count < keys.highest) pf_lua_refuse_hole(call, list, pf_lua_first_hole(L, list.index));
    return keys.highest + 1 - first;
}

void pf_lua_note_error(pf_error *first, const char *pattern, ...) {
    char cause[2 * sizeof first->cause];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(cause, sizeof cause, pattern, arguments);
    va_end(arguments);
    pf_error error;
    pf_fail(&error, (pf_place){0}, "%s", cause);
    if (!first->cause[0] || strcmp(error.cause, first->cause) < 0) *first = error;
}
