/* Grids too big for the naive Dijkstra, where the caches are built in many pieces between edits. */
#include "core/search/request.h"
#include "core/sketch.h"
#include "helpers/failing_allocator.h"

enum { WIDTH = 150, HEIGHT = 110 };

static pf_cell any_cell(uint64_t *seed) {
    const int index = random_below(seed, WIDTH * HEIGHT);
    return AT(index % WIDTH, index / WIDTH);
}

static void draw_rooms(uint64_t *seed, int highest_cost, pf_terrain *terrain) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const bool is_wall =
            (i % WIDTH % 13 == 0 || i / WIDTH % 10 == 0) && random_percent(seed, 88);
        terrain[i] = (pf_terrain){is_wall ? 0 : (uint8_t)(1 + random_below(seed, highest_cost)), 0};
    }
}

static void assert_same_as_cold(pf_grid *warm, const pf_terrain *terrain, pf_cell from,
                                pf_cell to) {
    pf_grid *cold = NULL;
    pf_route routes[2] = {0};
    assert_ok(pf_grid_remake(warm, terrain, true, &cold));
    assert_status(pf_find_route(warm, from, to, NULL, &routes[0]),
                  pf_find_route(cold, from, to, NULL, &routes[1]));
    assert_int_equal(routes[0].turn_count, routes[1].turn_count);
    if (routes[0].turn_count > 0)
        assert_memory_equal(routes[0].turns, routes[1].turns,
                            routes[0].turn_count * sizeof(pf_turn));
    assert_memory_equal(&warm->data->stats, &cold->data->stats, sizeof(pf_grid_stats));
    pf_route_free(&routes[0]);
    pf_route_free(&routes[1]);
    pf_grid_destroy(cold);
}

static void routes_never_change_while_caches_are_built_and_repaired(void **state) {
    (void)state;
    static pf_terrain terrain[WIDTH * HEIGHT];
    for (int kind = 0; kind < 4; kind++) {
        uint64_t seed = (uint64_t)kind;
        pf_grid *grid = NULL, *sibling = NULL;
        draw_rooms(&seed, kind < 2 ? 1 : 4, terrain);
        assert_ok(pf_grid_create(NULL, WIDTH, HEIGHT, terrain,
                                 &(pf_movement){.moves = 4 << kind % 2}, &grid));
        for (int query = 0; query < 500; query++) {
            const pf_cell from = any_cell(&seed), edited = any_cell(&seed);
            if (query % 150 == 149) {
                pf_grid_destroy(sibling);
                assert_ok(pf_grid_clone(grid, &sibling));
            }
            pf_terrain *changed = &terrain[edited.y * WIDTH + edited.x];
            if (random_percent(&seed, 30)) changed->cost = !changed->cost;
            assert_ok(pf_grid_set(grid, edited, *changed));
            assert_same_as_cold(grid, terrain, from, any_cell(&seed));
        }
        assert_true(grid->caches->cell_landmarks.table || grid->caches->block_landmarks.count > 0);
        pf_grid_destroy(sibling);
        pf_grid_destroy(grid);
    }
}

static double cost_with_walls(const pf_grid *grid, pf_cells walls, pf_cell from, pf_cell to) {
    pf_grid *built = NULL;
    double cost = -1;
    assert_ok(pf_grid_clone(grid, &built));
    for (size_t i = 0; i < walls.count; i++)
        assert_ok(pf_grid_set(built, walls.items[i], (pf_terrain){0}));
    pf_distance(built, from, to, NULL, &cost);
    pf_grid_destroy(built);
    return cost;
}

static void a_detour_costs_what_walls_would_and_leaves_no_trace(void **state) {
    (void)state;
    static pf_terrain terrain[WIDTH * HEIGHT];
    for (uint64_t kind = 0; kind < 4; kind++) {
        uint64_t seed = kind;
        pf_grid *grid = NULL;
        pf_route route = {0};
        draw_rooms(&seed, 1, terrain);
        const pf_movement movement = {.moves = 4 << kind % 2, .wrap = kind < 2 ? 0 : PF_WRAP_X};
        assert_ok(pf_grid_create(NULL, WIDTH, HEIGHT, terrain, &movement, &grid));
        assert_ok(pf_grid_prepare(grid));
        for (int query = 0; query < 150; query++) {
            const pf_cell from = any_cell(&seed), to = any_cell(&seed);
            if (pf_find_route(grid, from, to, NULL, &route) != PF_OK || route.length < 6) continue;
            const pf_cell in_the_way[] = {pf_route_at(&route, route.length / 3),
                                          pf_route_at(&route, route.length / 2)};
            const pf_options options = {.blocked = {in_the_way, 2}};
            const uint32_t points = grid->caches->jump_graph.point_count;
            double cost = -1;
            pf_distance(grid, from, to, &options, &cost);
            assert_true(cost == cost_with_walls(grid, options.blocked, from, to));
            assert_true(grid->caches->jump_graph.point_count >= points);
            assert_same_as_cold(grid, terrain, from, to);

            const pf_cell edited = any_cell(&seed);
            pf_terrain *changed = &terrain[edited.y * WIDTH + edited.x];
            changed->cost = !changed->cost;
            assert_ok(pf_grid_set(grid, edited, *changed));
            assert_true(grid->caches->scratch_data);
            assert_memory_equal(grid->caches->scratch_data->moves, grid->data->moves,
                                (size_t)grid->data->topology.size);
        }
        pf_route_free(&route);
        pf_grid_destroy(grid);
    }
}

/* Row 30 is a border of blocks, and the wall along it is five cells thick. */
static pf_grid *prepared_with_thick_wall(pf_terrain *terrain, int moves) {
    pf_grid *grid = NULL;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const bool is_wall = abs(i / WIDTH - 30) <= 2 && i % WIDTH > 5;
        terrain[i] = (pf_terrain){is_wall ? 0 : i / WIDTH < 80 ? 2 : 3, 0};
    }
    assert_ok(pf_grid_create(NULL, WIDTH, HEIGHT, terrain, &(pf_movement){.moves = moves}, &grid));
    assert_ok(pf_grid_prepare(grid));
    return grid;
}

static void dig(pf_grid *grid, pf_terrain *terrain, pf_cell cell) {
    assert_ok(pf_grid_set(grid, cell, terrain[cell.y * WIDTH + cell.x] = (pf_terrain){2, 0}));
}

static void digging_a_dead_end_leaves_the_landmarks_as_good(void **state) {
    (void)state;
    static pf_terrain terrain[WIDTH * HEIGHT];
    pf_grid *grid = prepared_with_thick_wall(terrain, 4);
    for (int y = 28; y <= 31; y++) {
        dig(grid, terrain, AT(100, y));
        assert_same_as_cold(grid, terrain, AT(100, y), AT(140, 100));
    }
    const pf_block_landmarks *landmarks = &grid->caches->block_landmarks;
    assert_int_equal(landmarks->count, PF_POTENTIALS);
    for (int i = 0; i < landmarks->count; i++) assert_int_equal(landmarks->slack[i], 0);
    pf_grid_destroy(grid);
}

/* The two share their potentials, and reach the same cells of the wall from opposite sides. */
static void clones_that_dig_through_one_wall_keep_their_own_routes(void **state) {
    (void)state;
    static pf_terrain terrains[2][WIDTH * HEIGHT];
    for (uint64_t trial = 0; trial < 6; trial++) {
        uint64_t seed = trial;
        pf_grid *grids[2] = {prepared_with_thick_wall(terrains[0], 4 << trial % 2)};
        memcpy(terrains[1], terrains[0], sizeof terrains[0]);
        assert_ok(pf_grid_clone(grids[0], &grids[1]));
        for (int turn = 0; turn < 80; turn++) {
            const int which = turn % 2, depth = random_below(&seed, 3 + turn / 30);
            const pf_cell dug = AT(103 + random_below(&seed, 5), which ? 32 - depth : 28 + depth);
            dig(grids[which], terrains[which], dug);
            assert_same_as_cold(grids[which], terrains[which], dug, any_cell(&seed));
            assert_same_as_cold(grids[which], terrains[which], any_cell(&seed), dug);
            assert_same_as_cold(grids[which], terrains[which], AT(140, 5), any_cell(&seed));
        }
        for (int i = 0; i < 2; i++) pf_grid_destroy(grids[i]);
    }
}

static void a_door_opens_and_shuts_on_shared_tables(void **state) {
    (void)state;
    allocation_log log = {0};
    const pf_allocator allocator = failing_allocator(&log);
    pf_grid *grid = open_floor(256, 256, (pf_movement){0}, &allocator), *clone = NULL;
    assert_in_range(log.held, 1, 4 * 256 * 256);
    assert_ok(pf_grid_prepare(grid));
    const size_t warm = log.held;
    assert_in_range(pf_grid_bytes(grid), warm - 1024, warm);
    assert_in_range(warm, 1, 56 * 256 * 256);
    assert_ok(pf_grid_clone(grid, &clone));
    assert_in_range(log.held - warm, 1, 64);
    for (int shut = 0; shut < 4; shut++) {
        assert_ok(pf_grid_set(clone, AT(9, 0), (pf_terrain){shut % 2, 0}));
        assert_ok(pf_reachable(clone, AT(0, 0), AT(20, 0), NULL));
    }
    assert_in_range(log.held - warm, 1, 5 * 256 * 256);
    pf_grid_destroy(clone);
    pf_grid_destroy(grid);
    assert_int_equal(log.held, 0);
}

static void clone_keeps_its_labels(const pf_allocator *allocator, void *context) {
    (void)context;
    enum { SIDE = 40 };
    pf_terrain terrain[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        terrain[i] = (pf_terrain){i % SIDE != 20 || i / SIDE == 5, 0};
    pf_grid *grid = NULL, *clone = NULL;
    uint32_t before = 0, after = 0;
    /* A region that was split off has another label than a rebuild would give it. */
    if (pf_grid_create(allocator, SIDE, SIDE, terrain, NULL, &grid) == PF_OK &&
        pf_region(grid, AT(1, 1), &before) == PF_OK &&
        pf_grid_set(grid, AT(20, 5), (pf_terrain){0}) == PF_OK &&
        pf_region(grid, AT(1, 1), &before) == PF_OK && pf_grid_clone(grid, &clone) == PF_OK) {
        pf_grid_reserve(clone, 0);
        assert_ok(pf_region(clone, AT(1, 1), &after));
        assert_int_equal(after, before);
    }
    pf_grid_destroy(clone);
    pf_grid_destroy(grid);
}

static void region_labels_hold_when_memory_runs_out(void **state) {
    fail_each_allocation(clone_keeps_its_labels, state);
}

/* Regions that are current are asked at once on a large grid, and after a failure on a small one.
 */
static void regions_refuse_a_route_without_a_search(void **state) {
    (void)state;
    for (int32_t side = 100; side <= 200; side += 100) {
        pf_grid *grid =
            open_floor(side, side, (pf_movement){.moves = 8, .corners = PF_CORNERS_ONE}, NULL);
        for (int32_t y = 0; y < side; y++) assert_ok(pf_grid_set(grid, AT(20, y), (pf_terrain){0}));
        assert_ok(pf_grid_prepare(grid));
        double cost = 0;
        for (int asked = 0; asked < 2; asked++) {
            assert_status(pf_distance(grid, AT(0, 0), AT(99, 99), NULL, &cost), PF_UNREACHABLE);
            assert_int_equal(grid->query->map.work == 0, asked || side == 200);
        }
        pf_grid_destroy(grid);
    }
}

static void a_start_behind_a_one_way_cell_fails_in_narrow_lanes(void **state) {
    (void)state;
    pf_grid *grid = open_floor(WIDTH, HEIGHT, (pf_movement){.moves = 8}, NULL);
    for (int32_t y = 0; y < HEIGHT; y++)
        assert_ok(
            pf_grid_set(grid, AT(130, y), (pf_terrain){y == 50, y == 50 ? PF_ONEWAY_EAST : 0}));
    assert_ok(pf_grid_prepare(grid));
    double cost = 0;
    assert_ok(pf_distance(grid, AT(5, 5), AT(140, 100), NULL, &cost));
    assert_status(pf_distance(grid, AT(140, 100), AT(5, 5), NULL, &cost), PF_UNREACHABLE);
    assert_false(grid->query->map.options.is_wide);
    pf_grid_destroy(grid);
}

/* A long strip of hexagons lies aslant among the blocks, one way or the other. */
static void a_field_of_a_strip_takes_memory_for_its_cells_alone(void **state) {
    (void)state;
    enum { LONG = 4000, SHORT = 30 };
    for (int kind = 0; kind < 4; kind++) {
        const pf_cell last = kind % 2 ? AT(LONG - 1, SHORT - 1) : AT(SHORT - 1, LONG - 1);
        const pf_movement hexagons = {.moves = 6, .stagger = kind / 2 ? PF_ODD_R : PF_EVEN_Q};
        pf_grid *grid = open_floor(last.x + 1, last.y + 1, hexagons, NULL);
        pf_field *field = NULL;
        double by_field = 0, by_search = 0;
        assert_ok(pf_field_create(grid, (pf_cells){&last, 1}, NULL, &field));
        assert_ok(pf_field_cost(field, AT(0, 0), &by_field));
        assert_ok(pf_distance(grid, AT(0, 0), last, NULL, &by_search));
        assert_true(by_field == by_search);
        assert_in_range(pf_field_bytes(field), 1, 8 * LONG * SHORT);
        pf_field_destroy(field);
        pf_grid_destroy(grid);
    }
}

static void only_a_wall_that_closes_a_gap_has_regions_searched(void **state) {
    (void)state;
    pf_grid *grid = open_floor(60, 20, (pf_movement){0}, NULL);
    for (int32_t y = 0; y < 20; y++) {
        assert_ok(pf_reachable(grid, AT(0, 0), AT(59, 0), NULL));
        assert_ok(pf_grid_set(grid, AT(30, y), (pf_terrain){0}));
        assert_int_equal(grid->caches->regions.may_have_split, y == 19);
    }
    assert_status(pf_reachable(grid, AT(0, 0), AT(59, 0), NULL), PF_UNREACHABLE);
    pf_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_never_change_while_caches_are_built_and_repaired),
        cmocka_unit_test(a_detour_costs_what_walls_would_and_leaves_no_trace),
        cmocka_unit_test(digging_a_dead_end_leaves_the_landmarks_as_good),
        cmocka_unit_test(clones_that_dig_through_one_wall_keep_their_own_routes),
        cmocka_unit_test(a_door_opens_and_shuts_on_shared_tables),
        cmocka_unit_test(region_labels_hold_when_memory_runs_out),
        cmocka_unit_test(regions_refuse_a_route_without_a_search),
        cmocka_unit_test(a_start_behind_a_one_way_cell_fails_in_narrow_lanes),
        cmocka_unit_test(a_field_of_a_strip_takes_memory_for_its_cells_alone),
        cmocka_unit_test(only_a_wall_that_closes_a_gap_has_regions_searched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
