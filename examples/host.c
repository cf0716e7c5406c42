/* A game in C that embeds Lua, with the module linked in and no pathfind.so to ship. */
#include <stdio.h>
#include <stdlib.h>

#include <lauxlib.h>
#include <lualib.h>

#include "pathfind_lua.h"

/* The game's script. Its result is the function that moves an NPC. */
static const char script[] = "local level = assert(require('pathfind').load 'levels/dungeon.txt')\n"
                             "local exit = level:exits()[1]\n"
                             "print(level:draw(level:route(2, 2, exit.x, exit.y)))\n"
                             "return function(x, y) return level:step(x, y, exit.x, exit.y) end\n";

static void register_pathfind(lua_State *L) {
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "preload");
    lua_pushcfunction(L, luaopen_pathfind);
    lua_setfield(L, -2, "pathfind");
    lua_pushcfunction(L, luaopen_pathfind_npc);
    lua_setfield(L, -2, "pathfind.npc");
    lua_pop(L, 2);
}

/* Asks the script for one step a turn, until the NPC stands still. */
static int play(lua_State *L) {
    register_pathfind(L);
    if (luaL_loadstring(L, script) != 0) return lua_error(L);
    lua_call(L, 0, 1);
    int x = 2, y = 2;
    for (int turns = 0;; turns++) {
        lua_pushvalue(L, -1);
        lua_pushinteger(L, x);
        lua_pushinteger(L, y);
        lua_call(L, 2, 2);
        const int next_x = (int)luaL_checkinteger(L, -2), next_y = (int)luaL_checkinteger(L, -1);
        lua_pop(L, 2);
        if (next_x == x && next_y == y) {
            printf("The NPC reached %d,%d in %d turns\n", x, y, turns);
            return 0;
        }
        x = next_x;
        y = next_y;
    }
}

int main(void) {
    lua_State *L = luaL_newstate();
    if (!L) return EXIT_FAILURE;
    luaL_openlibs(L);
    lua_pushcfunction(L, play);
    const int failed = lua_pcall(L, 0, 0, 0);
    if (failed) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
