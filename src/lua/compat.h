/* All that differs between LuaJIT and Lua 5.1, 5.3, 5.4 and 5.5. The rest is written for 5.4. */
#ifndef PF_LUA_COMPAT_H
#define PF_LUA_COMPAT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM == 501

#define lua_isinteger(L, index) false
#define lua_rawlen lua_objlen
#define lua_getuservalue lua_getfenv /* so a user value is always a table */
#define lua_setuservalue lua_setfenv
#define lua_rawgeti(L, index, i) ((lua_rawgeti)(L, index, (int)(i)), lua_type(L, -1))
#define lua_rawseti(L, index, i) (lua_rawseti)(L, index, (int)(i))
#define lua_rawget(L, index) ((lua_rawget)(L, index), lua_type(L, -1))
#define lua_getfield(L, index, key) ((lua_getfield)(L, index, key), lua_type(L, -1))
#define lua_gettable(L, index) ((lua_gettable)(L, index), lua_type(L, -1))

static inline int lua_geti(lua_State *L, int index, lua_Integer i) {
    lua_pushinteger(L, i);
    return lua_gettable(L, index < 0 ? index - 1 : index);
}

#elif LUA_VERSION_NUM < 503
#error "Lua 5.2 is not supported"
#endif

/* Whether the running finaliser has interrupted a call. While the state closes, plain Lua 5.1 lets
 * an allocation in one finaliser run all the others. */
static inline bool pf_lua_is_interruption(lua_State *L) {
    lua_Debug caller;
    return LUA_VERSION_NUM == 501 && lua_getstack(L, 1, &caller);
}

/* Whether the host has left the collector running. Plain Lua 5.1 cannot tell us. */
static inline bool pf_lua_may_collect(lua_State *L) {
#ifdef LUA_GCISRUNNING
    return lua_gc(L, LUA_GCISRUNNING, 0) == 1;
#else
    (void)L;
    return true;
#endif
}

/* Has the collector do the work that allocating `bytes` would, and says if a whole cycle ended. */
static inline bool pf_lua_step_collector(lua_State *L, size_t bytes) {
#if LUA_VERSION_NUM >= 505
    return lua_gc(L, LUA_GCSTEP, bytes);
#else
    enum { MOST_KIB = INT_MAX / 1024 };
    return lua_gc(L, LUA_GCSTEP, bytes / 1024 < MOST_KIB ? (int)(bytes / 1024) : MOST_KIB);
#endif
}

#endif
