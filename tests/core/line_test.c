#include <math.h>

#include "core/model.h"
#include "core/sketch.h"

static double gap_at(pf_cell from, pf_cell to, pf_cell cell, double along) {
    const double x = from.x + along * (to.x - from.x), y = from.y + along * (to.y - from.y);
    return hypot(fmax(fabs(x - cell.x) - 0.5, 0), fmax(fabs(y - cell.y) - 0.5, 0));
}

/* How near the segment comes to the square of `cell`, by ternary search: the gap is convex. */
static double gap_between(pf_cell from, pf_cell to, pf_cell cell) {
    double low = 0, high = 1;
    for (int round = 0; round < 60; round++) {
        const double third = (high - low) / 3;
        if (gap_at(from, to, cell, low + third) < gap_at(from, to, cell, high - third))
            high -= third;
        else
            low += third;
    }
    return gap_at(from, to, cell, low);
}

static double gap_to_walls(const model *world, pf_cell from, pf_cell to) {
    double least = INFINITY;
    for (int i = 0; i < world->width * world->height; i++) {
        const pf_cell cell = model_cell(world, i);
        if (!world->terrain[i].cost && !same_cell(cell, from) && !same_cell(cell, to))
            least = fmin(least, gap_between(from, to, cell));
    }
    return least;
}

static model scattered_walls(uint64_t *seed) {
    model world = {.width = 13, .height = 9, .movement = {.moves = 8, .size = 1}};
    for (int i = 0; i < world.width * world.height; i++)
        world.terrain[i] =
            random_percent(seed, 10) ? (pf_terrain){0, PF_OPAQUE} : (pf_terrain){1, 0};
    return world;
}

static void assert_smooth_is_clear(const model *world, const pf_grid *grid, const pf_route *route,
                                   double radius) {
    pf_cell corners[MODEL_CELLS];
    const size_t count = pf_route_smooth(grid, route, radius, corners);
    assert_true(same_cell(corners[0], pf_route_at(route, 0)));
    assert_true(same_cell(corners[count - 1], pf_route_at(route, route->length)));
    for (size_t i = 1; i < count; i++)
        assert_true(gap_to_walls(world, corners[i - 1], corners[i]) > fmax(radius - 1e-6, 1e-6));
}

static void smoothing_agrees_with_geometry(void **state) {
    (void)state;
    pf_route route = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        const model world = scattered_walls(&seed);
        const pf_cell from = model_cell(&world, random_below(&seed, world.width * world.height));
        const pf_cell to = model_cell(&world, random_below(&seed, world.width * world.height));
        pf_grid *grid = NULL;
        assert_ok(model_build(&world, NULL, &grid));
        if (pf_find_route(grid, from, to, NULL, &route) == PF_OK)
            assert_smooth_is_clear(&world, grid, &route, (i % 6) / 10.0);
        pf_grid_destroy(grid);
    }
    pf_route_free(&route);
}

static size_t count_corners(const char *rows, pf_cell goal) {
    pf_grid *grid = sketch(rows, (pf_movement){0});
    pf_route route = {0};
    pf_cell corners[64];
    assert_ok(pf_find_route(grid, AT(0, 0), goal, NULL, &route));
    const size_t count = pf_route_smooth(grid, &route, 0.25, corners);
    pf_route_free(&route);
    pf_grid_destroy(grid);
    return count;
}

static void smoothing_cuts_across_open_floor_only(void **state) {
    (void)state;
    assert_int_equal(count_corners("...../...../.....", AT(4, 2)), 2);
    assert_int_equal(count_corners("...../~~~~./~~~~.", AT(4, 2)), 3);
    assert_int_equal(count_corners("...../>>>>./>>>>.", AT(4, 2)), 3);
    assert_int_equal(count_corners(".", AT(0, 0)), 1);
}

static void smoothing_keeps_clear_of_a_querys_obstacles(void **state) {
    (void)state;
    pf_grid *grid = open_floor(13, 9, (pf_movement){.moves = 8}, NULL);
    pf_route route = {0};
    pf_cell walls[13 * 9], corners[13 * 9];
    uint64_t seed = 1;
    int shortened = 0;
    for (int i = 0; i < 500; i++) {
        model world = scattered_walls(&seed);
        const pf_cell from = AT(0, random_below(&seed, 9)), to = AT(12, random_below(&seed, 9));
        pf_cells cells = {walls, 0};
        for (int cell = 0; cell < 13 * 9; cell++)
            if (!world.terrain[cell].cost) walls[cells.count++] = model_cell(&world, cell);
        world.terrain[model_index(&world, from)].cost =
            world.terrain[model_index(&world, to)].cost = 1;
        const pf_options options = {.blocked = cells};
        if (cells.count == 0 || pf_find_route(grid, from, to, &options, &route) != PF_OK) continue;
        assert_int_equal(pf_route_smooth(grid, &route, 0.4, corners), route.turn_count);
        const pf_obstacles obstacles[] = {{.blocked = cells}, {.avoid = cells}, {.threats = cells}};
        size_t count = 0;
        assert_ok(pf_route_smooth_around(grid, &route, obstacles[i % 3], 0.4, corners, &count));
        for (size_t corner = 1; corner < count; corner++)
            assert_true(gap_to_walls(&world, corners[corner - 1], corners[corner]) > 0.4 - 1e-6);
        shortened += count < route.turn_count;
    }
    assert_in_range(shortened, 100, 500);
    pf_route_free(&route);
    pf_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smoothing_agrees_with_geometry),
        cmocka_unit_test(smoothing_cuts_across_open_floor_only),
        cmocka_unit_test(smoothing_keeps_clear_of_a_querys_obstacles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
