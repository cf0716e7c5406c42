#include "lua/arguments.h"

#include <stdlib.h>
#include <string.h>

void pf_lua_refuse(const pf_lua_call *call, int argument, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *message = lua_pushvfstring(call->L, pattern, arguments);
    va_end(arguments);
    luaL_argerror(call->L, argument, message);
    abort();
}

void pf_lua_refuse_extra_arguments(lua_State *L, int most) {
    for (int index = most + 1; index <= lua_gettop(L); index++) {
        if (lua_isnil(L, index)) continue;
        luaL_argerror(
            L, index,
            lua_pushfstring(L, "too many arguments: this %s is not used", luaL_typename(L, index)));
    }
}

void pf_lua_expected(const pf_lua_call *call, pf_lua_value value, const char *wanted) {
    lua_State *L = call->L;
    const char *got = luaL_typename(L, value.index);
    if (lua_type(L, value.index) == LUA_TNUMBER) got = lua_tostring(L, value.index);
    pf_lua_refuse(call, value.argument, "%s must be %s, got %s", value.name, wanted, got);
}

int32_t pf_lua_integer_between(const pf_lua_call *call, pf_lua_value value, int32_t least,
                               int32_t most) {
    const int64_t integer = pf_lua_integer(call, value);
    if (integer >= least && integer <= most) return (int32_t)integer;
    pf_lua_expected(call, value, lua_pushfstring(call->L, "from %d to %d", least, most));
}

double pf_lua_amount(const pf_lua_call *call, pf_lua_value value) {
    const lua_Number number = lua_tonumber(call->L, value.index);
    if (lua_type(call->L, value.index) == LUA_TNUMBER && number >= 0) return number;
    pf_lua_expected(call, value, "a number, 0 or more");
}

bool pf_lua_boolean(const pf_lua_call *call, pf_lua_value value) {
    if (!lua_isboolean(call->L, value.index)) pf_lua_expected(call, value, "true or false");
    return lua_toboolean(call->L, value.index);
}

const char *pf_lua_bytes(const pf_lua_call *call, pf_lua_value value, size_t *size) {
    if (lua_type(call->L, value.index) != LUA_TSTRING) pf_lua_expected(call, value, "a string");
    return lua_tolstring(call->L, value.index, size);
}

const char *pf_lua_to_string(lua_State *L, int index) {
    size_t size = 0;
    const char *string = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &size) : NULL;
    return string && strlen(string) == size ? string : NULL;
}

const char *pf_lua_string(const pf_lua_call *call, pf_lua_value value) {
    size_t size = 0;
    const char *string = pf_lua_bytes(call, value, &size);
    if (strlen(string) != size)
        pf_lua_refuse(call, value.argument, "%s must not hold a zero byte", value.name);
    return string;
}

const char *pf_lua_optional_string(const pf_lua_call *call, pf_lua_value value) {
    return lua_isnoneornil(call->L, value.index) ? NULL : pf_lua_string(call, value);
}

pf_tile pf_lua_to_tile(lua_State *L, int index) {
    int64_t id = 0;
    if (pf_lua_to_integer(L, index, &id))
        return id >= INT32_MIN && id <= UINT32_MAX ? id : PF_NO_TILE;
    if (lua_type(L, index) != LUA_TSTRING) return PF_NO_TILE;
    size_t size = 0;
    const char *text = lua_tolstring(L, index, &size);
    return pf_tile_of_character(text, size);
}
