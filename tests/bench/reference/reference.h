/* The Lua module `reference`: what the benchmark compares with, and its timing of the C API.
 * Its callers are trusted to give cells that lie on the grid. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include <stdint.h>

#include <lauxlib.h>

/* A map inside a ring of walls, so that Lua's 1-based cells index it as they are. */
typedef struct {
    int width, height, stride;
    int32_t *queue, *steps, *unflooded;
    uint8_t *cost; /* 0 is a wall */
    uint8_t *entered;
} plain_grid;

/* The grid at argument 1. Its type is not checked, to keep the reference searches quick. */
static inline plain_grid *grid_argument(lua_State *L) {
    return lua_touserdata(L, 1);
}

static inline int integer_argument(lua_State *L, int argument) {
    return (int)luaL_checkinteger(L, argument);
}

/* Item `item` of the list on top of the stack. */
static inline int integer_item(lua_State *L, int item) {
    lua_rawgeti(L, -1, item);
    const int value = (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return value;
}

extern const luaL_Reg bfs_functions[], core_functions[], file_functions[], tcod_functions[];

#endif
