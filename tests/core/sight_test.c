#include <math.h>

#include "core/sight_model.h"
#include "core/sketch.h"
#include "helpers/failing_allocator.h"
#include "helpers/random.h"

static const pf_terrain FLOOR = {1, 0}, WALL = {0, PF_OPAQUE};

static int cell_count(const model *world) {
    return world->width * world->height;
}

/* A few are longer than the first window that a view tries. */
static model random_world(uint64_t *seed) {
    model world = {.width = 1 + random_below(seed, 20), .height = 1 + random_below(seed, 20)};
    const bool is_long = random_percent(seed, 4), is_wide = random_percent(seed, 50);
    if (is_long) world = (model){.width = is_wide ? 150 : 4, .height = is_wide ? 4 : 150};
    world.movement = (pf_movement){.moves = 4, .size = 1};
    if (random_percent(seed, 60)) {
        world.movement.stagger = (pf_stagger)(1 + random_below(seed, 4));
        world.movement.moves = random_percent(seed, 50) ? 6 : 8;
    }
    if (random_percent(seed, 40)) {
        world.movement.wrap = (pf_wrap)(1 + random_below(seed, 3));
        if (world.movement.stagger >= PF_ODD_Q) world.width += world.width % 2;
        if (world.movement.stagger) world.height += world.height % 2;
    }
    const int walls = random_below(seed, is_long ? 3 : 35);
    for (int i = 0; i < cell_count(&world); i++)
        world.terrain[i] = random_percent(seed, walls) ? WALL : FLOOR;
    return world;
}

static pf_cell any_cell(uint64_t *seed, const model *world) {
    return model_cell(world, random_below(seed, cell_count(world)));
}

static bool sees(pf_fov *fov, pf_cell cell) {
    bool seen = false;
    assert_ok(pf_fov_sees(fov, cell, &seen));
    return seen;
}

static size_t count_in_view(pf_fov *fov) {
    pf_cells cells;
    assert_ok(pf_fov_cells(fov, &cells));
    return cells.count;
}

static void assert_naive_view(const model *world, pf_fov *fov, pf_cell viewer, double radius) {
    int listings[MODEL_CELLS] = {0};
    pf_cells cells;
    assert_ok(pf_fov_cells(fov, &cells));
    for (size_t i = 0; i < cells.count; i++) {
        assert_true(model_contains(world, cells.items[i]));
        listings[model_index(world, cells.items[i])]++;
    }
    for (int i = 0; i < cell_count(world); i++) {
        const bool is_seen = model_sees(world, viewer, model_cell(world, i), radius);
        assert_int_equal(sees(fov, model_cell(world, i)), is_seen);
        assert_int_equal(listings[i], is_seen);
    }
}

static void assert_naive_lines(const model *world, const pf_grid *grid, pf_cell one) {
    for (int i = 0; i < cell_count(world); i++) {
        const pf_cell other = model_cell(world, i);
        const bool is_visible = model_visible(world, one, other);
        assert_int_equal(pf_visible(grid, one, other), is_visible);
        assert_int_equal(pf_visible(grid, other, one), is_visible);
        /* So sight between floor cells is mutual. */
        if (pf_walkable(grid, one))
            assert_int_equal(model_sees(world, one, other, INFINITY), is_visible);
    }
}

static void sight_is_the_naive_one_through_moves_and_edits(void **state) {
    (void)state;
    for (uint64_t first_seed = 1; first_seed <= 400; first_seed++) {
        uint64_t seed = first_seed;
        model world = random_world(&seed);
        const double radius = random_percent(&seed, 40) ? INFINITY : random_below(&seed, 30) / 2.0;
        pf_cell viewer = any_cell(&seed, &world);
        pf_grid *grid = NULL;
        pf_fov *fov = NULL;
        assert_ok(model_build(&world, NULL, &grid));
        assert_ok(pf_fov_create(grid, viewer, radius, &fov));
        for (int round = 0; round < 2; round++) {
            assert_naive_view(&world, fov, viewer, radius);
            const pf_cell edited = any_cell(&seed, &world);
            pf_terrain *terrain = &world.terrain[model_index(&world, edited)];
            assert_ok(pf_grid_set(grid, edited, *terrain = terrain->cost ? WALL : FLOOR));
            assert_naive_view(&world, fov, viewer, radius);
            assert_ok(pf_fov_move(fov, viewer = any_cell(&seed, &world)));
        }
        assert_naive_lines(&world, grid, viewer);
        pf_fov_destroy(fov);
        pf_grid_destroy(grid);
    }
}

static void every_wall_of_a_room_is_seen_from_anywhere_in_it(void **state) {
    (void)state;
    pf_grid *grid =
        sketch("###########/#.........#/#.........#/#.........#/###########", (pf_movement){0});
    pf_fov *fov = NULL;
    assert_ok(pf_fov_create(grid, AT(-1, 0), INFINITY, &fov));
    assert_int_equal(count_in_view(fov), 0);
    assert_false(sees(fov, AT(0, 0)));
    for (int i = 0; i < 27; i++) {
        assert_ok(pf_fov_move(fov, AT(1 + i % 9, 1 + i / 9)));
        assert_int_equal(count_in_view(fov), 55);
    }
    assert_false(sees(fov, AT(INT32_MIN, INT32_MAX)));
    pf_fov_destroy(fov);
    assert_status(pf_fov_create(grid, AT(1, 1), NAN, &fov), PF_BAD_ARGUMENT);
    pf_grid_destroy(grid);
}

static void on_hexagons_sight_grazes_one_wall_but_not_two(void **state) {
    (void)state;
    pf_grid *grid = sketch("...../.##../.....", (pf_movement){.moves = 6, .stagger = PF_ODD_R});
    assert_true(pf_visible(grid, AT(1, 0), AT(1, 2)));
    assert_false(pf_visible(grid, AT(2, 0), AT(2, 2)));
    assert_false(pf_visible(grid, AT(1, 0), AT(2, 2)));
    pf_grid_destroy(grid);
}

/* Only one allocation fails, so a second try must work. */
static void look_around(const pf_allocator *allocator, void *context) {
    (void)context;
    model world = {.width = 150, .height = 3};
    for (int i = 0; i < cell_count(&world); i++) world.terrain[i] = FLOOR;
    pf_grid *grid = NULL;
    model_build(&world, allocator, &grid);
    pf_fov *fov = NULL;
    if (grid && pf_fov_create(grid, AT(-1, -1), 100, &fov) == PF_OK) {
        pf_cells cells;
        if (pf_fov_move(fov, AT(0, 1)) == PF_OK) pf_fov_cells(fov, &cells);
        assert_int_equal(count_in_view(fov), 301);
    }
    pf_fov_destroy(fov);
    pf_grid_destroy(grid);
}

static void a_view_stays_right_when_any_allocation_fails(void **state) {
    fail_each_allocation(look_around, state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_is_the_naive_one_through_moves_and_edits),
        cmocka_unit_test(every_wall_of_a_room_is_seen_from_anywhere_in_it),
        cmocka_unit_test(on_hexagons_sight_grazes_one_wall_but_not_two),
        cmocka_unit_test(a_view_stays_right_when_any_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
