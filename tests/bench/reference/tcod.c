/* libtcod's A* and Dijkstra, under pathfind's default rules: a step costs the cell that it enters,
 * and cuts no corner. Also its symmetric shadowcasting. */
#include <libtcod/fov.h>
#include <libtcod/path.h>
#include <time.h>

#include "reference.h"

#define SQRT2 1.4142135623730951

typedef struct {
    const plain_grid *map;
    TCOD_path_t path;
    TCOD_dijkstra_t dijkstra;
} searcher;

static int cost_at(const plain_grid *map, int x, int y) {
    return map->cost[(y + 1) * map->stride + x + 1];
}

static float step_cost(int x1, int y1, int x2, int y2, void *map) {
    if (x1 != x2 && y1 != y2 && !(cost_at(map, x1, y2) && cost_at(map, x2, y1))) return 0;
    return (float)cost_at(map, x2, y2);
}

/* A field spreads from its goal, against the way that it is walked. */
static float backward_cost(int x1, int y1, int x2, int y2, void *map) {
    return cost_at(map, x2, y2) ? step_cost(x2, y2, x1, y1, map) : 0;
}

static int destroy(lua_State *L) {
    const searcher *tcod = lua_touserdata(L, 1);
    TCOD_path_delete(tcod->path);
    TCOD_dijkstra_delete(tcod->dijkstra);
    return 0;
}

/* tcod(grid, moves): a searcher, which keeps its grid alive. */
static int new_searcher(lua_State *L) {
    plain_grid *map = grid_argument(L);
    const float diagonal = integer_argument(L, 2) == 8 ? (float)SQRT2 : 0;
    searcher *tcod = lua_newuserdatauv(L, sizeof *tcod, 1);
    *tcod = (searcher){
        map, TCOD_path_new_using_function(map->width, map->height, step_cost, map, diagonal),
        TCOD_dijkstra_new_using_function(map->width, map->height, backward_cost, map, diagonal)};
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    lua_newtable(L);
    lua_pushcfunction(L, destroy);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    return 1;
}

static int coordinate(lua_State *L, int argument) {
    return integer_argument(L, argument) - 1;
}

/* tcod_route(searcher, x1, y1, x2, y2): the cost of the route that A* finds, or nothing. */
static int route(lua_State *L) {
    const searcher *tcod = lua_touserdata(L, 1);
    int x = coordinate(L, 2), y = coordinate(L, 3);
    if (!TCOD_path_compute(tcod->path, x, y, coordinate(L, 4), coordinate(L, 5))) return 0;
    double cost = 0;
    for (int to_x, to_y; TCOD_path_walk(tcod->path, &to_x, &to_y, false); x = to_x, y = to_y)
        cost += cost_at(tcod->map, to_x, to_y) * (to_x != x && to_y != y ? SQRT2 : 1);
    lua_pushnumber(L, cost);
    return 1;
}

/* tcod_field(searcher, x1, y1, x2, y2): floods from x2, y2, and gives the cost at x1, y1. */
static int field(lua_State *L) {
    const searcher *tcod = lua_touserdata(L, 1);
    TCOD_dijkstra_compute(tcod->dijkstra, coordinate(L, 4), coordinate(L, 5));
    lua_pushnumber(L,
                   TCOD_dijkstra_get_distance(tcod->dijkstra, coordinate(L, 2), coordinate(L, 3)));
    return 1;
}

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)(time.tv_sec % 100000) + (double)time.tv_nsec / 1e9;
}

/* tcod_fov(grid, x, y, radius): the seconds that the view takes, and its cells. libtcod's time
 * grows with its map, so it is given only the square round the viewer. */
static int fov(lua_State *L) {
    const plain_grid *map = grid_argument(L);
    const int x = coordinate(L, 2), y = coordinate(L, 3), radius = integer_argument(L, 4);
    const int left = x > radius ? x - radius : 0, top = y > radius ? y - radius : 0;
    const int width = (x + radius < map->width ? x + radius + 1 : map->width) - left,
              height = (y + radius < map->height ? y + radius + 1 : map->height) - top;
    TCOD_Map *square = TCOD_map_new(width, height);
    for (int i = 0; i < width * height; i++)
        TCOD_map_set_properties(square, i % width, i / width,
                                cost_at(map, left + i % width, top + i / width), true);
    const double started = now();
    TCOD_map_compute_fov(square, x - left, y - top, radius, true, FOV_SYMMETRIC_SHADOWCAST);
    lua_pushnumber(L, now() - started);
    int count = 0;
    for (int i = 0; i < width * height; i++)
        count += TCOD_map_is_in_fov(square, i % width, i / width);
    TCOD_map_delete(square);
    lua_pushinteger(L, count);
    return 2;
}

const luaL_Reg tcod_functions[] = {{"tcod", new_searcher},
                                   {"tcod_route", route},
                                   {"tcod_field", field},
                                   {"tcod_fov", fov},
                                   {NULL, NULL}};
