#include "lua/results.h"

#include <stdlib.h>

void pf_lua_raise(lua_State *L, const char *pattern, ...) {
    luaL_where(L, 1);
    va_list arguments;
    va_start(arguments, pattern);
    lua_pushvfstring(L, pattern, arguments);
    va_end(arguments);
    lua_concat(L, 2);
    lua_error(L);
    abort();
}

void pf_lua_raise_no_memory(lua_State *L) {
    lua_pushliteral(L, "not enough memory"); /* Lua's own words, which need no allocation */
    lua_error(L);
    abort();
}

void pf_lua_raise_status(lua_State *L, pf_status status) {
    if (status == PF_NO_MEMORY) pf_lua_raise_no_memory(L);
    pf_lua_raise(L, "past a limit: the level has too many links, or `within` covers too many cells "
                    "round the goals");
}

int pf_lua_push_reason(lua_State *L, pf_status status) {
    lua_pushnil(L);
    lua_pushstring(L, pf_status_name(status));
    return 2;
}

int pf_lua_push_failure(lua_State *L, pf_status status, const pf_error *error) {
    if (status == PF_NO_MEMORY) pf_lua_raise_no_memory(L);
    char text[PF_ERROR_TEXT_SIZE];
    lua_pushnil(L);
    lua_pushstring(L, pf_error_text(error, text));
    return 2;
}

void pf_lua_refuse_for(const pf_lua_call *call, int argument, pf_status status,
                       const pf_error *error) {
    if (status == PF_NO_MEMORY) pf_lua_raise_no_memory(call->L);
    pf_lua_refuse(call, argument, "%s", error->cause);
}

void pf_lua_set_string(lua_State *L, const char *key, const char *string) {
    if (!string) return;
    lua_pushstring(L, string);
    lua_setfield(L, -2, key);
}

void pf_lua_set_number(lua_State *L, const char *key, double number) {
    pf_lua_push_number(L, number);
    lua_setfield(L, -2, key);
}
