/* Grids that wrap, where the property test's model is too small or says nothing. */
#include <math.h>

#include "core/grid/steps.h"
#include "core/model.h"
#include "core/sketch.h"
#include "helpers/random.h"
#include "helpers/test.h"

static void an_odd_number_of_staggered_rows_cannot_wrap(void **state) {
    (void)state;
    const pf_terrain terrain[6] = {{0}};
    for (pf_stagger stagger = PF_ODD_R; stagger <= PF_EVEN_Q; stagger++) {
        pf_grid *grid = NULL;
        const pf_movement movement = {.moves = 6, .stagger = stagger, .wrap = PF_WRAP_XY};
        assert_status(pf_grid_create(NULL, 2, 3, terrain, &movement, &grid),
                      stagger >= PF_ODD_Q ? PF_OK : PF_BAD_ARGUMENT);
        pf_grid_destroy(grid);
    }
}

static void a_step_across_a_seam_is_a_walk_with_its_corners(void **state) {
    (void)state;
    pf_grid *grid = sketch(".#./.#.", (pf_movement){.moves = 8, .wrap = PF_WRAP_X});
    pf_step_iterator step = {.from = {2, 0}};
    while (pf_next_step(grid, &step) && !same_cell(step.to, (pf_cell){0, 1})) continue;
    assert_true(same_cell(step.to, (pf_cell){0, 1}) && step.kind == PF_STEP_WALK);
    assert_true(fabs(step.cost - sqrt(2)) < 1e-9);
    assert_int_equal(step.clearance.needed, 2);
    assert_true(same_cell(step.clearance.cells[0], (pf_cell){0, 0}));
    pf_grid_destroy(grid);
}

static void a_tiny_grid_lists_each_neighbour_once(void **state) {
    (void)state;
    pf_grid *grid = sketch("..", (pf_movement){.moves = 8, .wrap = PF_WRAP_XY});
    pf_cell neighbours[8];
    assert_int_equal(pf_neighbours(grid, (pf_cell){0, 0}, neighbours), 1);
    pf_grid_destroy(grid);
}

static void the_widest_grid_wraps(void **state) {
    (void)state;
    for (int moves = 4; moves <= 8; moves += 4) {
        pf_grid *grid =
            open_floor(PF_MAX_SIDE, 3, (pf_movement){.moves = moves, .wrap = PF_WRAP_X}, NULL);
        for (int32_t y = 0; y < 2; y++)
            assert_ok(pf_grid_set(grid, (pf_cell){1, y}, (pf_terrain){0}));
        pf_route route = {0};
        assert_ok(
            pf_find_route(grid, (pf_cell){PF_MAX_SIDE - 9, 1}, (pf_cell){9, 1}, NULL, &route));
        assert_int_equal(route.length, moves == 4 ? 20 : 18);
        assert_true(pf_route_valid(grid, &route, 0));
        pf_route_free(&route);
        pf_grid_destroy(grid);
    }
}

enum { WIDTH = 230, HEIGHT = 150 };

static pf_cell rolled(pf_cell cell, pf_cell by) {
    return (pf_cell){(cell.x + by.x) % WIDTH, (cell.y + by.y) % HEIGHT};
}

static pf_grid *rolled_grid(uint64_t seed, pf_movement movement, int walls, pf_cell by) {
    static pf_terrain terrain[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const pf_cell cell = rolled((pf_cell){i % WIDTH, i / WIDTH}, by);
        const bool between_rooms = i % WIDTH % 23 == 7 || i / WIDTH % 25 == 7;
        terrain[cell.y * WIDTH + cell.x].cost = !random_percent(&seed, between_rooms ? 85 : walls);
    }
    pf_grid *grid = NULL;
    assert_ok(pf_grid_create(NULL, WIDTH, HEIGHT, terrain, &movement, &grid));
    return grid;
}

/* One grid is prepared and the other cold, so that their searches differ too. */
static void moving_the_seams_changes_no_cost(void **state) {
    (void)state;
    static const pf_movement movements[] = {{.moves = 4, .wrap = PF_WRAP_XY},
                                            {.moves = 8, .wrap = PF_WRAP_XY},
                                            {.moves = 8, .size = 2, .wrap = PF_WRAP_XY},
                                            {.moves = 6, .stagger = PF_ODD_R, .wrap = PF_WRAP_XY},
                                            {.moves = 8, .stagger = PF_ODD_Q, .wrap = PF_WRAP_XY}};
    const pf_cell by = {104, 62};
    for (uint64_t kind = 0, seed = 1; kind < 2 * sizeof movements / sizeof *movements; kind++) {
        pf_grid *one =
                    rolled_grid(kind + 1, movements[kind / 2], kind % 2 ? 8 : 0, (pf_cell){0, 0}),
                *other = rolled_grid(kind + 1, movements[kind / 2], kind % 2 ? 8 : 0, by);
        assert_ok(pf_grid_prepare(other));
        for (int query = 0; query < 150; query++) {
            pf_cell ends[2];
            for (int i = 0; i < 2; i++) {
                const int index = random_below(&seed, WIDTH * HEIGHT);
                ends[i] = (pf_cell){index % WIDTH, index / WIDTH};
            }
            const pf_options options = {.within = query % 4 ? 0 : 3};
            double costs[2] = {0};
            assert_status(
                pf_distance(one, ends[0], ends[1], &options, &costs[0]),
                pf_distance(other, rolled(ends[0], by), rolled(ends[1], by), &options, &costs[1]));
            assert_true(costs[0] == costs[1]);
        }
        pf_grid_destroy(one);
        pf_grid_destroy(other);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_odd_number_of_staggered_rows_cannot_wrap),
        cmocka_unit_test(a_step_across_a_seam_is_a_walk_with_its_corners),
        cmocka_unit_test(a_tiny_grid_lists_each_neighbour_once),
        cmocka_unit_test(the_widest_grid_wraps),
        cmocka_unit_test(moving_the_seams_changes_no_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
