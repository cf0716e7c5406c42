/* For a C host that links the module in, rather than leaving `require` to find pathfind.so:
 *
 *     luaL_requiref(L, "pathfind", luaopen_pathfind, 0);
 */
#ifndef PATHFIND_LUA_H
#define PATHFIND_LUA_H

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* This also puts pathfind.npc in package.preload. */
int luaopen_pathfind(struct lua_State *L);

/* Register this too if scripts may require pathfind.npc before pathfind. */
int luaopen_pathfind_npc(struct lua_State *L);

#ifdef __cplusplus
}
#endif

#endif
