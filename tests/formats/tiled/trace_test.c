/* Random triangles and lines on every kind of map, against a test of each cell and each step.
 * Their corners lie on a coarse grid, so that many touch borders and centres exactly. */
#include <string.h>

#include "formats/tiled/object_cells.h"
#include "helpers/test.h"
#include "level/corners.h"

enum { WIDTH = 6, HEIGHT = 7, ROUNDS = 4000 };

typedef struct {
    pf_map *map;
    pf_point pixels[3], in_grid_space[3];
} scene;

static scene random_scene(uint64_t *seed) {
    scene made;
    assert_ok(pf_map_create(NULL, "a.tmx", PF_FORMAT_TMX, &made.map));
    assert_ok(pf_map_set_size(made.map, WIDTH, HEIGHT, (pf_place){0}, NULL));
    pf_geometry *geometry = &made.map->geometry;
    *geometry = (pf_geometry){
        .orientation = (pf_orientation)random_below(seed, 4), .tile_width = 16, .tile_height = 12};
    if (pf_is_staggered(geometry)) geometry->stagger = (pf_stagger)(1 + random_below(seed, 4));
    if (geometry->orientation == PF_HEXAGONAL) geometry->hex_side = 4;
    for (int i = 0; i < 3; i++) {
        made.pixels[i].x = 2 * (random_below(seed, 70) - 15);
        made.pixels[i].y = 2 * (random_below(seed, 50) - 5);
        made.in_grid_space[i] = pf_to_grid_space(geometry, made.pixels[i]);
    }
    return made;
}

/* 1 or -1 for the sides of the line, and 0 on it. */
static int side_of(pf_point from, pf_point to, pf_point point) {
    const double area = (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
    return (area > 1e-6) - (area < -1e-6);
}

static bool an_edge_parts(const pf_point *shape, int count, const pf_point *other,
                          int other_count) {
    for (int i = 0; i < count; i++) {
        const pf_point from = shape[i], to = shape[(i + 1) % count];
        const int inside = side_of(from, to, shape[(i + 2) % count]);
        bool parts = true;
        for (int k = 0; k < other_count; k++) parts &= side_of(from, to, other[k]) != inside;
        if (parts) return true;
    }
    return false;
}

static bool overlaps(const scene *drawn, pf_cell cell) {
    pf_point corners[MAX_CORNERS];
    const int count = cell_corners(&drawn->map->geometry, cell, corners);
    return !an_edge_parts(corners, count, drawn->pixels, 3) &&
           !an_edge_parts(drawn->pixels, 3, corners, count);
}

static void assert_cover(const scene *drawn, const pf_object *object) {
    bool covered[WIDTH * HEIGHT] = {false};
    int next = 0;
    for (size_t i = 0; i < object->spans.count; i++) {
        const pf_span span = object->spans.items[i];
        assert_in_range(span.y * WIDTH + span.x, next, WIDTH * HEIGHT - span.length);
        for (next = span.y * WIDTH + span.x; next < span.y * WIDTH + span.x + span.length; next++)
            covered[next] = true;
    }
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(covered[i], overlaps(drawn, (pf_cell){i % WIDTH, i / WIDTH}));
}

static bool is_fenced(const pf_object *object, pf_cell one, pf_cell other) {
    const pf_pair ways[] = {{one, other}, {other, one}};
    for (size_t i = 0; i < 2 * object->fence_count; i++)
        if (memcmp(&object->fences[i / 2], &ways[i % 2], sizeof *ways) == 0) return true;
    return false;
}

/* A centre that lies on the line may be taken to be on either side. */
static void assert_step(const scene *drawn, const pf_object *object, pf_cell one, pf_cell other) {
    const pf_point *line = drawn->pixels;
    const pf_point from = pf_geometry_centre(&drawn->map->geometry, one);
    const pf_point to = pf_geometry_centre(&drawn->map->geometry, other);
    const int cells = side_of(line[0], line[1], from) * side_of(line[0], line[1], to);
    const int ends = side_of(from, to, line[0]) * side_of(from, to, line[1]);
    if (cells < 0 && ends <= 0) assert_true(is_fenced(object, one, other));
    if (cells > 0 || ends > 0) assert_false(is_fenced(object, one, other));
}

static void assert_fences(const scene *drawn, const pf_object *object) {
    const pf_geometry *geometry = &drawn->map->geometry;
    const pf_movement movement = {.moves = geometry->orientation == PF_HEXAGONAL ? 6 : 8,
                                  .stagger = geometry->stagger};
    const pf_terrain terrain[WIDTH * HEIGHT] = {{0}};
    pf_grid *grid = NULL;
    assert_ok(pf_grid_create(NULL, WIDTH, HEIGHT, terrain, &movement, &grid));
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        pf_cell cell = {i % WIDTH, i / WIDTH}, neighbours[8];
        for (int k = pf_neighbours(grid, cell, neighbours); k > 0; k--)
            assert_step(drawn, object, cell, neighbours[k - 1]);
    }
    pf_grid_destroy(grid);
}

static void tracing_agrees_with_brute_force(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS; round++) {
        const scene drawn = random_scene(&seed);
        pf_tracer tracer =
            pf_tracer_create(&drawn.map->arena, drawn.map->geometry, (pf_cell){WIDTH, HEIGHT});
        pf_spans cells;
        assert_ok(pf_trace_cover(&tracer, &(pf_outline){drawn.in_grid_space, 3, true}));
        assert_ok(pf_take_spans(&tracer, (pf_cell){0}, &cells));
        pf_object object = {.spans.items = cells.items, .spans.count = cells.count};
        assert_ok(pf_trace_fences(&tracer, &(pf_outline){drawn.in_grid_space, 2, false}, &object));
        if (side_of(drawn.pixels[0], drawn.pixels[1], drawn.pixels[2]) != 0) {
            assert_cover(&drawn, &object);
            assert_fences(&drawn, &object);
        }
        pf_tracer_free(&tracer);
        pf_map_release(drawn.map);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tracing_agrees_with_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
