/* Times the C API, with no Lua inside the loop. */
#include <time.h>

#include "pathfind.h"
#include "reference.h"

typedef struct {
    pf_cell start, goal;
    double cost;
} query;

typedef struct {
    pf_grid *grid;
    pf_field *field;
    pf_route route;
} engine;

typedef pf_status job(engine *core, query *asked);

static pf_status route(engine *core, query *asked) {
    const pf_status status =
        pf_find_route(core->grid, asked->start, asked->goal, NULL, &core->route);
    asked->cost = core->route.cost;
    return status;
}

static pf_status distance(engine *core, query *asked) {
    return pf_distance(core->grid, asked->start, asked->goal, NULL, &asked->cost);
}

static pf_status field(engine *core, query *asked) {
    const pf_status status = pf_field_move(core->field, (pf_cells){&asked->goal, 1});
    return status ? status : pf_field_cost(core->field, asked->start, &asked->cost);
}

static query *read_queries(lua_State *L, int argument, int count) {
    query *queries = lua_newuserdatauv(L, (size_t)count * sizeof *queries, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, argument, i + 1);
        queries[i] = (query){.start = {integer_item(L, 1) - 1, integer_item(L, 2) - 1},
                             .goal = {integer_item(L, 3) - 1, integer_item(L, 4) - 1}};
        lua_pop(L, 1);
    }
    return queries;
}

static pf_status start_engine(lua_State *L, const plain_grid *map, int moves, engine *core) {
    const size_t cells = (size_t)map->width * (size_t)map->height;
    pf_terrain *terrain = lua_newuserdatauv(L, cells * sizeof *terrain, 0), *next = terrain;
    for (int y = 1; y <= map->height; y++)
        for (int x = 1; x <= map->width; x++)
            *next++ = (pf_terrain){.cost = map->cost[y * map->stride + x]};
    const pf_movement movement = {.moves = moves};
    pf_status status =
        pf_grid_create(NULL, map->width, map->height, terrain, &movement, &core->grid);
    if (!status) status = pf_grid_prepare(core->grid);
    return status ? status : pf_field_create(core->grid, (pf_cells){0}, NULL, &core->field);
}

/* time_core(grid, moves, job, queries): the seconds that a query took, and a list of the costs. */
static int time_core(lua_State *L) {
    static const char *const names[] = {"route", "distance", "field", NULL};
    static job *const jobs[] = {route, distance, field};
    job *const ask = jobs[luaL_checkoption(L, 3, NULL, names)];
    const int count = (int)luaL_len(L, 4);
    query *queries = read_queries(L, 4, count);

    engine core = {0};
    pf_status status = start_engine(L, grid_argument(L), integer_argument(L, 2), &core);
    const clock_t started = clock();
    for (int i = 0; i < count && !status; i++) status = ask(&core, &queries[i]);
    const clock_t ticks = clock() - started;
    pf_route_free(&core.route);
    pf_field_destroy(core.field);
    pf_grid_destroy(core.grid);
    if (status) return luaL_error(L, "%s", pf_status_name(status));

    lua_pushnumber(L, (double)ticks / CLOCKS_PER_SEC / count);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, queries[i].cost);
        lua_rawseti(L, -2, i + 1);
    }
    return 2;
}

const luaL_Reg core_functions[] = {{"time_core", time_core}, {NULL, NULL}};
