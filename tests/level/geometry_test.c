#include <math.h>

#include "base/memory.h"
#include "helpers/test.h"
#include "level/corners.h"

static const pf_geometry ISOMETRIC = {
    .orientation = PF_ISOMETRIC, .tile_width = 64, .tile_height = 32, .apex = 320};
static const pf_geometry OBLIQUE = {.tile_width = 16, .tile_height = 8, .skew = {4, -2}};
static const pf_geometry DIAMONDS = {
    .orientation = PF_STAGGERED, .stagger = PF_ODD_R, .tile_width = 64, .tile_height = 32};
static const pf_geometry HEXAGONS = {.orientation = PF_HEXAGONAL,
                                     .stagger = PF_EVEN_Q,
                                     .tile_width = 60,
                                     .tile_height = 52,
                                     .hex_side = 30};
static const pf_geometry INFINITE = {.corner = {-16, -16}, .tile_width = 8, .tile_height = 8};

static void assert_centre(const pf_geometry *geometry, pf_cell cell, double x, double y) {
    const pf_point centre = pf_geometry_centre(geometry, cell);
    assert_true(centre.x == x && centre.y == y);
}

static void centres_lie_where_tiled_draws_them(void **state) {
    (void)state;
    assert_centre(&(pf_geometry){0}, (pf_cell){2, 3}, 2.5, 3.5);
    assert_centre(&ISOMETRIC, (pf_cell){2, 1}, 352, 64);
    assert_centre(&OBLIQUE, (pf_cell){1, 2}, 34, 17);
    assert_centre(&DIAMONDS, (pf_cell){0, 1}, 64, 32);
    assert_centre(&HEXAGONS, (pf_cell){0, 0}, 30, 52);
    assert_centre(&HEXAGONS, (pf_cell){1, 0}, 75, 26);
    assert_centre(&INFINITE, (pf_cell){0, 16}, -124, 4);
}

static void assert_holds_its_corners(const pf_geometry *geometry, pf_cell cell) {
    const pf_point centre = pf_geometry_centre(geometry, cell);
    pf_point corners[MAX_CORNERS];
    const int count = cell_corners(geometry, cell, corners);
    for (int i = 0; i < 2 * count; i++) {
        const bool is_inside = i < count;
        const double reach = is_inside ? 0.99 : 1.01;
        const pf_cell found = pf_geometry_cell(
            geometry, (pf_point){centre.x + (corners[i % count].x - centre.x) * reach,
                                 centre.y + (corners[i % count].y - centre.y) * reach});
        assert_int_equal(found.x == cell.x && found.y == cell.y, is_inside);
    }
}

static void a_cell_reaches_to_its_corners(void **state) {
    (void)state;
    const pf_geometry all[] = {{0}, ISOMETRIC, OBLIQUE, DIAMONDS, HEXAGONS, INFINITE};
    for (size_t i = 0; i < PF_COUNT(all); i++)
        for (int32_t cell = 0; cell < 36; cell++)
            assert_holds_its_corners(&all[i], (pf_cell){cell % 6 - 3, cell / 6 - 3});
}

static void a_wild_pixel_is_off_any_map(void **state) {
    (void)state;
    const double wild[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (size_t i = 0; i < PF_COUNT(wild); i++) {
        const pf_cell cell = pf_geometry_cell(&HEXAGONS, (pf_point){wild[i], 0});
        assert_true(cell.x < 0 || cell.x > PF_MAX_SIDE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(centres_lie_where_tiled_draws_them),
        cmocka_unit_test(a_cell_reaches_to_its_corners),
        cmocka_unit_test(a_wild_pixel_is_off_any_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
