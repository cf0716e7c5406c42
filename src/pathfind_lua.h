/* For a C host that links the module in, rather than leaving `require` to find pathfind.so:
 *
 *     luaL_requiref(L, "pathfind", luaopen_pathfind, 0);
 */
#ifndef PATHFIND_LUA_H
#define PATHFIND_LUA_H

#ifdef __cplusplus
extern "C" {
#endif

/* MSVC wants this on a function's first declaration. */
#if defined(_WIN32)
#define PF_LUA_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define PF_LUA_EXPORT __attribute__((visibility("default")))
#else
#define PF_LUA_EXPORT
#endif

struct lua_State;

/* This also puts pathfind.npc in package.preload. */
PF_LUA_EXPORT int luaopen_pathfind(struct lua_State *L);

/* Register this too if scripts may require pathfind.npc before pathfind. */
PF_LUA_EXPORT int luaopen_pathfind_npc(struct lua_State *L);

#ifdef __cplusplus
}
#endif

#endif
