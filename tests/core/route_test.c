#include <math.h>

#include "core/sketch.h"

static void assert_one_turn_at_most(pf_grid *grid, const pf_options *options) {
    uint64_t seed = 1;
    pf_route route = {0};
    for (int i = 0; i < 200; i++) {
        pf_cell ends[2];
        for (int end = 0; end < 2; end++) {
            ends[end].x = random_below(&seed, 30);
            ends[end].y = random_below(&seed, 20);
        }
        assert_ok(pf_find_route(grid, ends[0], ends[1], options, &route));
        assert_in_range(route.turn_count, 1, 3);
        pf_field *field = NULL;
        assert_ok(pf_field_create(grid, CELLS(ends[1]), options, &field));
        assert_ok(pf_field_route(field, ends[0], &route));
        assert_in_range(route.turn_count, 1, 3);
        pf_field_destroy(field);
    }
    pf_route_free(&route);
}

static void on_open_floor_a_route_turns_once_at_most(void **state) {
    (void)state;
    const pf_movement movements[] = {
        {.moves = 4}, {.moves = 8}, {.moves = 8, .unit_diagonals = true}};
    for (int i = 0; i < 3; i++) {
        pf_grid *grid = open_floor(31, 20, movements[i], NULL);
        assert_one_turn_at_most(grid, NULL);
        assert_ok(pf_grid_set(grid, AT(30, 0), (pf_terrain){9, 0}));
        assert_one_turn_at_most(grid, NULL);
        assert_one_turn_at_most(grid, &(pf_options){.has_max_cost = true, .max_cost = 50});
        pf_grid_destroy(grid);
    }
}

static void a_slanted_wall_is_passed_by_an_l(void **state) {
    (void)state;
    for (int puddle = 0; puddle <= 1; puddle++) {
        pf_grid *grid = open_floor(70, 70, (pf_movement){0}, NULL);
        for (int32_t y = 2; y < 70; y++)
            for (int32_t x = 0; x < y - 1; x++)
                assert_ok(pf_grid_set(grid, AT(x, y), (pf_terrain){0}));
        assert_ok(pf_grid_set(grid, AT(69, 0), (pf_terrain){(uint8_t)(1 + puddle), 0}));
        pf_route route = {0};
        for (int32_t far = 3; far < 69; far++) {
            assert_ok(pf_find_route(grid, AT(far, far), AT(0, 0), NULL, &route));
            assert_int_equal(route.turn_count, 3);
            assert_ok(pf_find_route(grid, AT(0, 0), AT(far, far), NULL, &route));
            assert_int_equal(route.turn_count, 3);
        }
        pf_route_free(&route);
        pf_grid_destroy(grid);
    }
}

static void a_route_down_hexagons_keeps_to_its_column(void **state) {
    (void)state;
    for (pf_stagger stagger = PF_ODD_R; stagger <= PF_EVEN_R; stagger++) {
        pf_grid *grid = open_floor(41, 41, (pf_movement){.moves = 6, .stagger = stagger}, NULL);
        pf_route route = {0};
        assert_ok(pf_find_route(grid, AT(20, 0), AT(20, 40), NULL, &route));
        assert_int_equal(route.length, 40);
        for (int32_t step = 0; step <= 40; step++)
            assert_in_range(pf_route_at(&route, step).x, 19, 21);
        pf_route_free(&route);
        pf_grid_destroy(grid);
    }
}

static void a_cost_is_exact_and_passes_as_its_own_limit(void **state) {
    (void)state;
    pf_grid *grid = open_floor(900, 700, (pf_movement){.moves = 8}, NULL);
    for (int32_t diagonals = 0; diagonals < 700; diagonals += 3) {
        pf_options options = {.has_max_cost = true};
        double cost = 0;
        assert_ok(pf_distance(grid, AT(0, 0), AT(899, diagonals), NULL, &options.max_cost));
        assert_true(fabs(options.max_cost - (899 - diagonals + diagonals * sqrt(2))) < 1e-12);
        assert_ok(pf_distance(grid, AT(0, 0), AT(899, diagonals), &options, &cost));
        options.max_cost -= 1e-6;
        assert_status(pf_distance(grid, AT(0, 0), AT(899, diagonals), &options, &cost), PF_TOO_FAR);
    }
    pf_grid_destroy(grid);
}

static void a_route_is_valid_from_past_a_new_wall(void **state) {
    (void)state;
    pf_grid *grid = sketch(".....#..", (pf_movement){0});
    pf_route route = {0};
    assert_ok(pf_grid_link(grid, AT(4, 0), AT(6, 0), 3));
    assert_ok(pf_find_route(grid, AT(0, 0), AT(7, 0), NULL, &route));
    assert_ok(pf_grid_set(grid, AT(2, 0), (pf_terrain){0}));
    assert_false(pf_route_valid(grid, &route, 0));
    assert_false(pf_route_valid(grid, &route, 2));
    assert_true(pf_route_valid(grid, &route, 3));
    assert_ok(pf_grid_link(grid, AT(4, 0), AT(6, 0), 0));
    assert_false(pf_route_valid(grid, &route, 3));
    assert_true(pf_route_valid(grid, &route, 5));
    pf_route_free(&route);
    pf_grid_destroy(grid);
}

/* A corridor that winds over the whole grid. */
static pf_grid *serpent(int32_t side, int moves) {
    pf_grid *grid = open_floor(side, side, (pf_movement){.moves = moves}, NULL);
    for (int32_t y = 1; y < side; y += 2)
        for (int32_t x = y % 4 == 3; x < side - (y % 4 == 1); x++)
            assert_ok(pf_grid_set(grid, AT(x, y), (pf_terrain){0}));
    return grid;
}

static void distances_past_sixteen_bits_stay_right(void **state) {
    (void)state;
    enum { SIDE = 401, LENGTH = 201 * 400 + 400 };
    for (int moves = 4; moves <= 8; moves += 4) {
        pf_grid *grid = serpent(SIDE, moves);
        pf_field *field = NULL;
        double by_search = 0, by_field = 0;
        assert_ok(pf_grid_prepare(grid));
        assert_ok(pf_distance(grid, AT(0, 0), AT(400, 400), NULL, &by_search));
        assert_ok(pf_field_create(grid, CELLS({400, 400}), NULL, &field));
        assert_ok(pf_field_cost(field, AT(0, 0), &by_field));
        assert_true(by_search == LENGTH && by_field == LENGTH);
        pf_field_destroy(field);
        pf_grid_destroy(grid);
    }
}

static void the_longest_side_is_searched_to_its_end(void **state) {
    (void)state;
    for (int tall = 0; tall <= 1; tall++) {
        const pf_cell last = tall ? AT(1, PF_MAX_SIDE - 1) : AT(PF_MAX_SIDE - 1, 1);
        pf_grid *grid = open_floor(last.x + 1, last.y + 1, (pf_movement){.moves = 8}, NULL);
        double cost = 0;
        assert_ok(pf_grid_set(grid, tall ? AT(1, 100) : AT(100, 1), (pf_terrain){0}));
        assert_ok(pf_distance(grid, AT(0, 0), last, NULL, &cost));
        assert_true(fabs(cost - (PF_MAX_SIDE - 2 + sqrt(2))) < 1e-9);
        pf_grid_destroy(grid);
    }
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    const pf_terrain floor = {1, 0};
    pf_grid *grid = NULL;
    assert_status(pf_grid_create(NULL, 0, 1, &floor, NULL, &grid), PF_BAD_ARGUMENT);
    assert_status(pf_grid_create(NULL, PF_MAX_SIDE + 1, 1, &floor, NULL, &grid), PF_BAD_ARGUMENT);
    assert_status(pf_grid_create(NULL, 4097, 4096, &floor, NULL, &grid), PF_BAD_ARGUMENT);
    assert_status(pf_grid_create(NULL, 1, 1, &floor, &(pf_movement){.moves = 6}, &grid),
                  PF_BAD_ARGUMENT);
    grid = sketch("..", (pf_movement){0});
    const pf_options bad[] = {
        {.within = -1}, {.avoid_cost = PF_MAX_PRICE + 1}, {.has_max_cost = true, .max_cost = NAN}};
    for (int i = 0; i < 3; i++)
        assert_status(pf_reachable(grid, AT(0, 0), AT(1, 0), &bad[i]), PF_BAD_ARGUMENT);
    assert_status(pf_grid_link(grid, AT(0, 0), AT(1, 0), PF_MAX_PRICE + 1), PF_BAD_ARGUMENT);
    assert_status(pf_grid_reserve(grid, PF_MAX_LIST + 1), PF_BAD_ARGUMENT);
    assert_status(pf_grid_set(grid, AT(2, 0), floor), PF_OUT_OF_BOUNDS);
    pf_grid_destroy(grid);
}

static void too_wide_a_goal_area_is_refused(void **state) {
    (void)state;
    static const pf_cell goals[PF_MAX_GOAL_AREA / (512 * 512) + 1];
    const pf_cells too_many = {goals, sizeof goals / sizeof *goals};
    const pf_options everywhere = {.within = INT32_MAX};
    pf_grid *grid = open_floor(512, 512, (pf_movement){0}, NULL);
    pf_route route = {0};
    pf_field *field = NULL;
    assert_status(pf_nearest(grid, AT(9, 9), too_many, &everywhere, &route), PF_BAD_ARGUMENT);
    assert_status(pf_field_create(grid, too_many, &everywhere, &field), PF_BAD_ARGUMENT);
    assert_ok(pf_field_create(grid, (pf_cells){goals, 2}, &everywhere, &field));
    assert_status(pf_field_move(field, too_many), PF_BAD_ARGUMENT);
    pf_field_destroy(field);
    pf_grid_destroy(grid);
}

/* Around 47,321, the search must change from 32-bit lanes to 64. */
static void a_route_too_costly_for_narrow_lanes_is_still_the_cheapest(void **state) {
    (void)state;
    enum { WIDTH = 1000, HEIGHT = 3 };
    static pf_terrain terrain[WIDTH * HEIGHT];
    const pf_cell start = {0, 1}, goal = {WIDTH - 1, 1};
    for (int road = 44; road <= 50; road++) {
        for (int has_wall = 0; has_wall <= 1; has_wall++) {
            for (int i = 0; i < WIDTH * HEIGHT; i++)
                terrain[i].cost = (uint8_t)(i < WIDTH ? road : road + 10);
            if (has_wall) terrain[WIDTH + WIDTH / 2].cost = 0;
            pf_grid *grid = NULL;
            assert_ok(
                pf_grid_create(NULL, WIDTH, HEIGHT, terrain, &(pf_movement){.moves = 8}, &grid));
            const double cheapest = (road + road + 10) * sqrt(2) + road * (WIDTH - 3);
            double cost = 0;
            assert_ok(pf_distance(grid, start, goal, NULL, &cost));
            assert_true(fabs(cost - cheapest) < 1e-3);
            bool blocks = true;
            assert_ok(pf_would_block(grid, (pf_cells){0}, CELLS(start), CELLS(goal), &blocks));
            assert_false(blocks);
            pf_grid_destroy(grid);
        }
    }
}

static void a_cost_of_many_billions_is_still_a_cost(void **state) {
    (void)state;
    enum { SIDE = 601, LENGTH = 301 * 600 + 600 };
    static pf_cell everywhere[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) everywhere[i] = AT(i % SIDE, i / SIDE);
    const pf_options options = {.avoid = {everywhere, (size_t)SIDE * SIDE},
                                .avoid_cost = PF_MAX_PRICE};
    for (int moves = 4; moves <= 8; moves += 4) {
        pf_grid *grid = serpent(SIDE, moves);
        pf_field *field = NULL;
        double by_search = 0, by_field = 0;
        assert_ok(pf_distance(grid, AT(0, 0), AT(600, 600), &options, &by_search));
        assert_ok(pf_field_create(grid, CELLS({600, 600}), &options, &field));
        assert_ok(pf_field_cost(field, AT(0, 0), &by_field));
        assert_true(by_search == LENGTH * 65536.0 && by_field == by_search);
        pf_field_destroy(field);
        pf_grid_destroy(grid);
    }
}

static void a_million_blocked_cells_stop_a_big_body(void **state) {
    (void)state;
    enum { SIDE = 1100, MARGIN = 100, BLOCKED = SIDE - MARGIN };
    static pf_cell blocked[BLOCKED * BLOCKED];
    for (int i = 0; i < BLOCKED * BLOCKED; i++) blocked[i] = AT(i % BLOCKED, MARGIN + i / BLOCKED);
    const pf_options options = {.blocked = {blocked, (size_t)BLOCKED * BLOCKED}};
    pf_grid *grid = open_floor(SIDE, SIDE, (pf_movement){.moves = 8, .size = PF_MAX_BODY}, NULL);
    pf_field *field = NULL;
    double by_search = 0, by_field = 0;
    assert_ok(pf_distance(grid, AT(0, 36), AT(1000, 1000), &options, &by_search));
    assert_ok(pf_field_create(grid, CELLS({1000, 1000}), &options, &field));
    assert_ok(pf_field_cost(field, AT(0, 36), &by_field));
    assert_true(by_search == 1964 && by_field == 1964);
    pf_field_destroy(field);
    pf_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_open_floor_a_route_turns_once_at_most),
        cmocka_unit_test(a_slanted_wall_is_passed_by_an_l),
        cmocka_unit_test(a_route_down_hexagons_keeps_to_its_column),
        cmocka_unit_test(a_cost_is_exact_and_passes_as_its_own_limit),
        cmocka_unit_test(a_route_is_valid_from_past_a_new_wall),
        cmocka_unit_test(distances_past_sixteen_bits_stay_right),
        cmocka_unit_test(the_longest_side_is_searched_to_its_end),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(too_wide_a_goal_area_is_refused),
        cmocka_unit_test(a_route_too_costly_for_narrow_lanes_is_still_the_cheapest),
        cmocka_unit_test(a_cost_of_many_billions_is_still_a_cost),
        cmocka_unit_test(a_million_blocked_cells_stop_a_big_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
