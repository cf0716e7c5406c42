/* Hashes of many routes, fields and crowds, which must be the same on every compiler and CPU.
 * It needs only the core, so that it can be cross-compiled. If a change to the engine picks other
 * routes of the same cost, the hash changes, and the changelog must say so: replays depend on it.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "helpers/random.h"
#include "pathfind_crowd.h"

#define GOLDEN_HASH UINT64_C(0xecd2e5982ff243cb)
#define CROWD_HASH UINT64_C(0xf54179079d1da765)

#define SIDE_VIEW_HASH UINT64_C(0x4afa5ae4fcbc9a7d)

enum { WIDTH = 97, HEIGHT = 61, QUERIES = 120, CELLS_A_QUERY = 12 };

typedef struct {
    uint64_t seed, hash;
    bool has_crowd, is_prepared;
    int width, height;
    pf_grid *grid;
    pf_route route;
} golden_run;

typedef struct {
    int wall_percent, highest_cost;
    int links, oneways, fences;
} ground_recipe;

static void require(pf_status status) {
    if (status != PF_OK) abort();
}

static void hash_integer(golden_run *run, int64_t value) {
    run->hash = (run->hash ^ (uint64_t)value) * UINT64_C(1099511628211);
}

static void hash_cost(golden_run *run, double cost) {
    int64_t bits = 0;
    memcpy(&bits, &cost, sizeof bits);
    hash_integer(run, bits);
}

static void hash_cell(golden_run *run, pf_cell cell) {
    hash_integer(run, cell.y * WIDTH + cell.x);
}

static pf_cell any_cell(golden_run *run) {
    const int index = random_below(&run->seed, run->width * run->height);
    return (pf_cell){index % run->width, index / run->width};
}

static void hash_route(golden_run *run, pf_status status, pf_obstacles obstacles) {
    static pf_cell corners[WIDTH * HEIGHT];
    const pf_route *route = &run->route;
    hash_integer(run, status);
    if (status != PF_OK) return;
    hash_cost(run, route->cost);
    hash_integer(run, 2 * (int64_t)route->goal + route->partial);
    for (size_t i = 0; i < route->turn_count; i++) hash_cell(run, route->turns[i].cell);
    size_t count = 0;
    require(pf_route_smooth_around(run->grid, route, obstacles, 0.3, corners, &count));
    for (size_t i = 0; i < count; i++) hash_cell(run, corners[i]);
}

static void hash_field(golden_run *run, pf_field *field, pf_cell from) {
    double cost = 0;
    if (pf_field_cost(field, from, &cost) == PF_OK) hash_cost(run, cost);
    hash_route(run, pf_field_route(field, from, &run->route), pf_field_obstacles(field));
}

static void hash_range(golden_run *run, pf_cell centre, const pf_options *options) {
    pf_field *range = NULL;
    pf_cell cell = centre;
    double cost = 0;
    require(pf_range_create(run->grid, (pf_cells){&centre, 1}, 14, options, &range));
    for (size_t cursor = 0; pf_field_each(range, &cursor, &cell, &cost) == PF_OK;) {
        hash_cell(run, cell);
        hash_cost(run, cost);
    }
    hash_field(run, range, cell);
    pf_field_destroy(range);
}

static void hash_query(golden_run *run, int query, const pf_cell *cells) {
    const pf_options choices[] = {
        {.closest = false},
        {.blocked = {cells + 2, 5}, .avoid = {cells + 7, 5}, .closest = true},
        {.within = 1 + query % 4},
        {.has_max_cost = true, .max_cost = 60},
        {.closest = false},
    };
    const pf_options *options = &choices[query % 5];
    const pf_obstacles obstacles = {.blocked = options->blocked, .avoid = options->avoid};
    const pf_cells goals = {cells + 1, query % 3 == 0 ? (size_t)(1 + query % 11) : 1};
    hash_route(run, pf_nearest(run->grid, cells[0], goals, options, &run->route), obstacles);
    if (query % 6 == 0) hash_range(run, cells[0], options);
}

static void hash_desires(golden_run *run, const pf_cell *cells) {
    static const double costs[] = {0, -7, 12.5, -3.1, 40, 0.001};
    const pf_cells goals = {cells + 1, sizeof costs / sizeof *costs};
    const pf_options options = {.costs = costs};
    hash_route(run, pf_nearest(run->grid, cells[0], goals, &options, &run->route),
               (pf_obstacles){0});
    pf_field *field = NULL;
    require(pf_field_create(run->grid, goals, &options, &field));
    hash_field(run, field, cells[0]);
    pf_field_destroy(field);

    pf_cell zone[8];
    const size_t count = (size_t)pf_neighbours(run->grid, cells[0], zone);
    hash_range(run, cells[0], &(pf_options){.stop = {zone, count / 2}});
}

static void hash_queries(golden_run *run) {
    pf_field *towards = NULL, *away = NULL;
    const pf_cell goals[] = {any_cell(run), any_cell(run)};
    require(pf_field_create(run->grid, (pf_cells){goals, 2}, NULL, &towards));
    require(pf_field_flee(towards, &away));
    for (int query = 0; query < QUERIES; query++) {
        pf_cell cells[CELLS_A_QUERY];
        for (int i = 0; i < CELLS_A_QUERY; i++) cells[i] = any_cell(run);
        if (query % 10 == 0)
            require(pf_grid_set(run->grid, cells[2], (pf_terrain){query % 20 == 0, 0}));
        hash_query(run, query, cells);
        if (query % 15 == 0) hash_desires(run, cells);
        hash_field(run, query % 2 ? towards : away, cells[0]);
    }
    pf_field_destroy(towards);
    pf_field_destroy(away);
}

static void add_features(golden_run *run, ground_recipe recipe) {
    for (int i = 0; i < recipe.links; i++) {
        const pf_cell from = any_cell(run), to = any_cell(run);
        require(pf_grid_link(run->grid, from, to, 1 + i % 9));
        if (i % 2) require(pf_grid_link(run->grid, to, from, 1 + i % 5));
    }
    for (int i = 0; i < recipe.oneways; i++)
        require(pf_grid_set(run->grid, any_cell(run), (pf_terrain){1, (uint8_t)(1 << i % 4)}));
    for (int i = 0; i < recipe.fences; i++) {
        pf_cell neighbours[8];
        const pf_cell cell = any_cell(run);
        const int count = pf_neighbours(run->grid, cell, neighbours);
        require(pf_grid_forbid_step(run->grid, cell, neighbours[i % count], true));
    }
}

/* The grid is too small for waypoints, so the moves depend on costs alone, and on no route. */
static void hash_crowd(golden_run *run) {
    enum { ACTORS = 40, GROUP = 15, BEATS = 45 };
    pf_crowd *crowd = NULL;
    pf_actor actors[ACTORS];
    require(pf_crowd_create(run->grid, &crowd));
    for (int i = 0; i < ACTORS; i++) {
        const pf_actor_options options = {
            .speed = 2 + i % 7 / 4.0, .patience = 1, .pinned = i % 15 == 0};
        while (pf_crowd_add(crowd, any_cell(run), &options, &actors[i]) != PF_OK) continue;
        const pf_cell cell = any_cell(run);
        if (i % 10 == 1)
            require(pf_actor_flee(crowd, actors[i], cell, NULL));
        else if (i % 5 > 0)
            hash_integer(run, pf_actor_go(crowd, actors[i], cell, &(pf_options){.within = i % 3}));
    }
    require(pf_crowd_send(crowd, (pf_actors){actors, GROUP}, any_cell(run)));
    for (int beat = 0; beat < BEATS; beat++) {
        if (beat % 10 == 0)
            require(pf_grid_set(run->grid, any_cell(run), (pf_terrain){beat % 20 == 0, 0}));
        if (beat % 3 == 0) require(pf_crowd_turn(crowd));
        if (beat % 3 == 1) require(pf_crowd_update(crowd, 0.37));
        for (int i = 0; i < ACTORS; i++) {
            if (beat % 3 == 2) require(pf_actor_update(crowd, actors[i], 0.21));
            const pf_actor_info info = pf_actor_get(crowd, actors[i]);
            hash_cell(run, info.cell);
            hash_integer(run, info.state + 8 * (int64_t)(info.behind * 1024));
        }
    }
    pf_crowd_destroy(crowd);
}

static void hash_grid(golden_run *run, const pf_movement *movement, ground_recipe recipe) {
    static pf_terrain terrain[WIDTH * HEIGHT];
    const int area = movement->size > 1 ? movement->size * movement->size : 1;
    /* Staggered rows, and Hadlock's algorithm, wrap only round an even number of cells. */
    run->width = WIDTH - (movement->wrap == PF_WRAP_XY);
    run->height = HEIGHT - (movement->wrap == PF_WRAP_XY);
    for (int i = 0; i < run->width * run->height; i++) {
        const bool between_rooms = i % run->width % 12 == 0 || i / run->width % 9 == 0;
        const bool is_wall =
            random_percent(&run->seed, (between_rooms ? 80 : recipe.wall_percent) / area);
        terrain[i].cost =
            is_wall ? 0 : (uint8_t)(1 + random_below(&run->seed, recipe.highest_cost));
    }
    require(pf_grid_create(NULL, run->width, run->height, terrain, movement, &run->grid));
    add_features(run, recipe);
    if (run->is_prepared) require(pf_grid_prepare(run->grid));
    if (run->has_crowd)
        hash_crowd(run);
    else
        hash_queries(run);
    pf_grid_destroy(run->grid);
}

static uint64_t hash_everything(bool is_prepared, bool has_crowd) {
    static const pf_movement movements[] = {
        {.moves = 4},
        {.moves = 8},
        {.moves = 8, .unit_diagonals = true},
        {.moves = 8, .corners = PF_CORNERS_ONE},
        {.moves = 6, .stagger = PF_EVEN_Q},
        {.moves = 8, .stagger = PF_ODD_R},
        {.moves = 4, .size = 2},
        {.moves = 8, .size = 3},
        {.moves = 4, .wrap = PF_WRAP_XY},
        {.moves = 8, .wrap = PF_WRAP_Y},
        {.moves = 6, .stagger = PF_ODD_R, .wrap = PF_WRAP_X},
        {.moves = 8, .stagger = PF_EVEN_Q, .wrap = PF_WRAP_XY},
        {.moves = 8, .size = 2, .wrap = PF_WRAP_XY},
    };
    static const ground_recipe recipes[] = {
        {0, 1, 0, 0, 0},  {15, 1, 0, 0, 0}, {5, 4, 0, 0, 0},     {5, 1, 12, 0, 0},
        {5, 1, 0, 99, 0}, {5, 1, 0, 0, 99}, {5, 200, 8, 50, 50},
    };
    golden_run run = {.seed = 1, .has_crowd = has_crowd, .is_prepared = is_prepared};
    for (size_t i = 0; i < sizeof movements / sizeof *movements; i++)
        for (size_t j = 0; j < sizeof recipes / sizeof *recipes; j++)
            hash_grid(&run, &movements[i], recipes[j]);
    pf_route_free(&run.route);
    return run.hash;
}

static void hash_platforms(golden_run *run, const pf_movement *movement, ground_recipe recipe) {
    static const pf_terrain kinds[] = {{0, 0},       {0, 0},         {1, PF_PLATFORM},
                                       {1, PF_ROPE}, {0, PF_HAZARD}, {1, PF_LADDER}};
    static pf_terrain terrain[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        terrain[i] = (pf_terrain){(uint8_t)(1 + random_below(&run->seed, recipe.highest_cost)), 0};
    for (int piece = 0; piece < 300; piece++) {
        const pf_terrain kind = kinds[piece % 6];
        int i = random_below(&run->seed, WIDTH * HEIGHT);
        for (int left = 2 + piece % 7; left > 0 && i < WIDTH * HEIGHT;
             left--, i += kind.traits == PF_LADDER ? WIDTH : 1)
            terrain[i] = kind;
    }
    require(pf_grid_create(NULL, WIDTH, HEIGHT, terrain, movement, &run->grid));
    add_features(run, recipe);
    if (run->is_prepared) require(pf_grid_prepare(run->grid));
    hash_queries(run);
    pf_grid_destroy(run->grid);
}

static uint64_t hash_side_views(bool is_prepared) {
    static const pf_movement movements[] = {
        {.view = PF_SIDE_VIEW},
        {.view = PF_SIDE_VIEW, .jump = 3, .leap = 4},
        {.view = PF_SIDE_VIEW,
         .jump = 5,
         .leap = 7,
         .height = 2,
         .has_max_fall = true,
         .max_fall = 9},
        {.view = PF_SIDE_VIEW, .jump = 2, .leap = 5, .size = 2, .wrap = PF_WRAP_X},
    };
    golden_run run = {.seed = 1, .is_prepared = is_prepared, .width = WIDTH, .height = HEIGHT};
    for (size_t i = 0; i < sizeof movements / sizeof *movements; i++) {
        hash_platforms(&run, &movements[i], (ground_recipe){.highest_cost = 1});
        hash_platforms(&run, &movements[i], (ground_recipe){0, 3, 8, 20, 20});
    }
    pf_route_free(&run.route);
    return run.hash;
}

static bool has_hash(const char *name, uint64_t wanted, uint64_t cold, uint64_t warm) {
    printf("%s: %016llx cold, %016llx warm\n", name, (unsigned long long)cold,
           (unsigned long long)warm);
    return cold == wanted && warm == wanted;
}

int main(void) {
    bool matches = has_hash("routes", GOLDEN_HASH, hash_everything(false, false),
                            hash_everything(true, false));
    matches &=
        has_hash("crowds", CROWD_HASH, hash_everything(false, true), hash_everything(true, true));
    matches &= has_hash("side view", SIDE_VIEW_HASH, hash_side_views(false), hash_side_views(true));
    return matches ? EXIT_SUCCESS : EXIT_FAILURE;
}
