/* A hash of many routes and fields, which must be the same under every compiler and on every CPU.
 * It needs only the core, so that it can be cross-compiled. If a change to the engine picks other
 * routes of the same cost, the hash changes, and the changelog must say so: replays depend on it.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "helpers/random.h"
#include "pathfind.h"

#define GOLDEN_HASH UINT64_C(0xf16b20a0653e4a7f)

enum { WIDTH = 97, HEIGHT = 61, QUERIES = 150 };

typedef struct {
    uint64_t seed, hash;
} run;

static void absorb(run *state, int64_t value) {
    state->hash = (state->hash ^ (uint64_t)value) * UINT64_C(1099511628211);
}

static pf_cell any_cell(run *state) {
    const int index = random_below(&state->seed, WIDTH * HEIGHT);
    return (pf_cell){index % WIDTH, index / WIDTH};
}

static void absorb_route(run *state, const pf_grid *grid, pf_status status, const pf_route *route) {
    static pf_cell corners[WIDTH * HEIGHT];
    absorb(state, status);
    if (status != PF_OK) return;
    int64_t cost_bits = 0;
    memcpy(&cost_bits, &route->cost, sizeof cost_bits);
    absorb(state, cost_bits);
    for (size_t i = 0; i < route->turn_count; i++)
        absorb(state, route->turns[i].cell.y * WIDTH + route->turns[i].cell.x);
    for (size_t i = pf_route_smooth(grid, route, 0.3, corners); i-- > 0;)
        absorb(state, corners[i].y * WIDTH + corners[i].x);
}

static void absorb_queries(run *state, pf_grid *grid) {
    pf_route route = {0};
    pf_field *field = NULL;
    const pf_cell goal = any_cell(state);
    if (pf_field_create(grid, (pf_cells){&goal, 1}, NULL, &field) != PF_OK) abort();
    for (int query = 0; query < QUERIES; query++) {
        pf_cell cells[12];
        for (int i = 0; i < 12; i++) cells[i] = any_cell(state);
        const pf_options options = {
            .blocked = {cells + 2, 5}, .avoid = {cells + 7, 5}, .closest = true};
        if (query % 10 == 0) pf_grid_set(grid, cells[2], (pf_terrain){query % 20 == 0, 0});
        absorb_route(state, grid,
                     pf_find_route(grid, cells[0], cells[1], query % 3 ? NULL : &options, &route),
                     &route);
        absorb_route(state, grid, pf_field_route(field, cells[0], &route), &route);
    }
    pf_field_destroy(field);
    pf_route_free(&route);
}

static void absorb_grid(run *state, const pf_movement *movement, int wall_percent, int dearest) {
    static pf_terrain terrain[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const bool between_rooms = i % WIDTH % 12 == 0 || i / WIDTH % 9 == 0;
        const bool is_wall = random_percent(&state->seed, between_rooms ? 80 : wall_percent);
        terrain[i].cost = is_wall ? 0 : (uint8_t)(1 + random_below(&state->seed, dearest));
    }
    pf_grid *grid = NULL;
    if (pf_grid_create(NULL, WIDTH, HEIGHT, terrain, movement, &grid) != PF_OK) abort();
    absorb_queries(state, grid);
    pf_grid_destroy(grid);
}

int main(void) {
    static const pf_movement movements[] = {
        {.moves = 4},
        {.moves = 8},
        {.moves = 8, .unit_diagonals = true},
        {.moves = 8, .corners = PF_CORNERS_ONE},
        {.moves = 6, .stagger = PF_EVEN_Q},
    };
    run state = {.seed = 1};
    for (size_t i = 0; i < sizeof movements / sizeof *movements; i++) {
        absorb_grid(&state, &movements[i], 0, 1);
        absorb_grid(&state, &movements[i], 15, 1);
        absorb_grid(&state, &movements[i], 5, 4);
    }
    printf("%016llx\n", (unsigned long long)state.hash);
    return state.hash == GOLDEN_HASH ? EXIT_SUCCESS : EXIT_FAILURE;
}
