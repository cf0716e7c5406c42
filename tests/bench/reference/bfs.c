/* Plain BFS, four-way and blind to costs: no bounds checks, no allocation, an early exit, and only
 * what it touched is cleared. */
#include <string.h>

#include "reference.h"

enum { SIDES = 4, CLOSED = SIDES, OPEN }; /* below SIDES: the side that a cell was entered by */
enum { WALL = -2, UNREACHED = -1 };

static int cell_argument(lua_State *L, int argument) {
    return integer_argument(L, argument + 1) * grid_argument(L)->stride +
           integer_argument(L, argument);
}

static void set_cost(plain_grid *map, int cell, int cost) {
    map->cost[cell] = (uint8_t)cost;
    map->entered[cell] = cost ? OPEN : CLOSED;
    map->unflooded[cell] = cost ? UNREACHED : WALL;
}

static int cost_of(char tile) {
    if (tile == '.') return 1;
    return tile >= '2' && tile <= '9' ? tile - '0' : 0;
}

/* grid(width, height, tiles): in the string `tiles`, "." is floor and a digit is its own cost. */
static int new_grid(lua_State *L) {
    const int width = integer_argument(L, 1), height = integer_argument(L, 2);
    const char *tiles = luaL_checkstring(L, 3);
    const size_t cells = (size_t)(width + 2) * (size_t)(height + 2);
    plain_grid *map = lua_newuserdatauv(L, sizeof *map + cells * (3 * sizeof(int32_t) + 2), 0);
    *map = (plain_grid){.width = width, .height = height, .stride = width + 2};
    map->queue = (int32_t *)(map + 1);
    map->steps = map->queue + cells;
    map->unflooded = map->steps + cells;
    map->cost = (uint8_t *)(map->unflooded + cells);
    map->entered = map->cost + cells;
    memset(map->queue, 0, 2 * cells * sizeof(int32_t));
    for (int cell = 0; cell < (int)cells; cell++) set_cost(map, cell, 0);
    for (int y = 1; y <= height; y++)
        for (int x = 1; x <= width; x++) set_cost(map, y * map->stride + x, cost_of(*tiles++));
    return 1;
}

/* set(grid, x, y, cost) */
static int set(lua_State *L) {
    set_cost(grid_argument(L), cell_argument(L, 2), integer_argument(L, 4));
    return 0;
}

/* Writes the route's cells to map->steps, and returns how many, or UNREACHED. */
static int search(plain_grid *map, int start, int goal) {
    const int offsets[SIDES] = {1, -1, map->stride, -map->stride};
    uint8_t *restrict entered = map->entered;
    int32_t *restrict queue = map->queue;
    int queued = 1;
    queue[0] = start;
    entered[start] = CLOSED;
    for (int taken = 0; taken < queued && entered[goal] == OPEN; taken++) {
        const int cell = queue[taken];
        for (int side = 0; side < SIDES; side++) {
            const int next = cell + offsets[side];
            if (entered[next] != OPEN) continue;
            entered[next] = (uint8_t)side;
            queue[queued++] = next;
        }
    }
    int length = entered[goal] == OPEN ? UNREACHED : 0;
    for (int cell = goal; entered[cell] < SIDES; cell -= offsets[entered[cell]])
        map->steps[length++] = cell;
    while (queued > 0) entered[queue[--queued]] = OPEN;
    return length;
}

/* Gives `mark` to the floor cells in the list at `argument`, if there is a list. */
static void mark_cells(lua_State *L, int argument, uint8_t mark) {
    if (!lua_istable(L, argument)) return;
    plain_grid *map = grid_argument(L);
    for (int i = 1; lua_rawgeti(L, argument, i) == LUA_TTABLE; i++) {
        const int cell = integer_item(L, 2) * map->stride + integer_item(L, 1);
        if (map->cost[cell]) map->entered[cell] = mark;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static int push_steps(lua_State *L, int steps) {
    if (steps < 0) return 0;
    lua_pushinteger(L, steps);
    return 1;
}

/* route(grid, x1, y1, x2, y2, blocked): the number of steps, or nothing. */
static int route(lua_State *L) {
    plain_grid *map = grid_argument(L);
    const int start = cell_argument(L, 2), goal = cell_argument(L, 4);
    if (!map->cost[start] || !map->cost[goal]) return 0;
    mark_cells(L, 6, CLOSED);
    map->entered[goal] = OPEN;
    const int length = search(map, start, goal);
    mark_cells(L, 6, OPEN);
    return push_steps(L, length);
}

/* flood(grid, x, y): finds the steps to every cell, and gives how many it reached. */
static int flood(lua_State *L) {
    const plain_grid *map = grid_argument(L);
    const int offsets[SIDES] = {1, -1, map->stride, -map->stride};
    int32_t *restrict steps = map->steps, *restrict queue = map->queue;
    memcpy(steps, map->unflooded, (size_t)map->stride * (size_t)(map->height + 2) * sizeof *steps);
    int queued = 1;
    queue[0] = cell_argument(L, 2);
    steps[queue[0]] = 0;
    for (int taken = 0; taken < queued; taken++) {
        const int cell = queue[taken], further = steps[cell] + 1;
        for (int side = 0; side < SIDES; side++) {
            const int next = cell + offsets[side];
            if (steps[next] != UNREACHED) continue;
            steps[next] = further;
            queue[queued++] = next;
        }
    }
    return push_steps(L, queued);
}

/* flooded(grid, x, y): straight after a flood, the steps to a cell, or nothing. */
static int flooded(lua_State *L) {
    return push_steps(L, grid_argument(L)->steps[cell_argument(L, 2)]);
}

const luaL_Reg bfs_functions[] = {{"grid", new_grid}, {"set", set},         {"route", route},
                                  {"flood", flood},   {"flooded", flooded}, {NULL, NULL}};
