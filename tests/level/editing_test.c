#include <stdio.h>
#include <stdlib.h>

#include "helpers/failing_allocator.h"
#include "level/sketch.h"

enum { SIDE = 512, CELLS = SIDE * SIDE, SMALL = 4096 };

static const pf_setting EIGHT_WAYS = {NULL, "moves", "8"};

static void overrides_outlast_tiles_until_restored(void **state) {
    (void)state;
    pf_level *level = sketch(".#R", "[tiles]\ndoor.red = R");
    pf_grid *grid = pf_level_grid(level);
    for (int x = 0; x < 3; x++)
        assert_ok(pf_level_override(level, (pf_cell){x, 0}, x ? PF_FORCED_FLOOR : PF_FORCED_SOLID));
    assert_ok(pf_level_set(level, (pf_cell){0, 0}, "Tiles", PF_CHARACTER('E')));
    assert_costs(grid, "#11");
    assert_markers(level, PF_EXIT, "@0,0");
    for (int x = 0; x < 3; x++) assert_ok(pf_level_override(level, (pf_cell){x, 0}, PF_BY_RULES));
    assert_costs(grid, "1##");
    pf_level_destroy(level);
}

static void bad_edits_are_refused(void **state) {
    (void)state;
    pf_level *level = sketch("..", "");
    const pf_cell left = {0, 0}, right = {1, 0}, outside = {2, 0};
    pf_tile tile = 0;
    assert_status(pf_level_get(level, outside, NULL, &tile), PF_OUT_OF_BOUNDS);
    assert_status(pf_level_get(level, left, "roof", &tile), PF_NOT_FOUND);
    assert_status(pf_level_set(level, outside, NULL, 0), PF_OUT_OF_BOUNDS);
    assert_status(pf_level_set(level, left, NULL, INT64_MAX), PF_BAD_ARGUMENT);
    assert_status(pf_level_override(level, outside, PF_FORCED_SOLID), PF_OUT_OF_BOUNDS);
    assert_status(pf_level_link(level, left, outside, 1, false), PF_OUT_OF_BOUNDS);
    assert_status(pf_level_link(level, left, left, 1, false), PF_BAD_ARGUMENT);
    assert_status(pf_level_link(level, left, right, PF_MAX_PRICE + 1, false), PF_BAD_ARGUMENT);
    assert_costs(pf_level_grid(level), "11");
    pf_level_destroy(level);
}

static void a_link_and_a_portal_on_one_pair_keep_each_other(void **state) {
    (void)state;
    pf_level *level = sketch("T#T", "[tiles]\nportal.a = T");
    pf_grid *grid = pf_level_grid(level);
    const pf_cell left = {0, 0}, right = {2, 0};
    assert_ok(pf_level_link(level, left, right, 7, false));
    assert_ok(pf_level_link(level, right, left, 0, true));
    assert_true(distance(grid, 0, 0, 2, 0) == 1 && distance(grid, 2, 0, 0, 0) == 1);
    assert_ok(pf_level_set(level, right, NULL, PF_CHARACTER('.')));
    assert_true(distance(grid, 0, 0, 2, 0) == 7 && distance(grid, 2, 0, 0, 0) == -1);
    pf_level_destroy(level);
}

/* ---- Memory ---- */

typedef struct {
    allocation_log log;
    pf_level *level;
} large_level;

static int make_large_level(void **state) {
    large_level *large = *state = test_calloc(1, sizeof *large);
    pf_tile *tiles = test_calloc(CELLS, sizeof *tiles);
    const pf_allocator allocator = failing_allocator(&large->log);
    const pf_status status =
        pf_level_create(&allocator, SIDE, SIDE, tiles, NULL, &large->level, NULL);
    test_free(tiles);
    return status;
}

static int destroy_large_level(void **state) {
    large_level *large = *state;
    pf_level_destroy(large->level);
    const bool leaked = large->log.held > 0;
    test_free(large);
    return leaked;
}

static pf_grid *eight_ways(pf_level *level) {
    pf_grid *grid = NULL;
    assert_ok(pf_level_agent(level, NULL, &EIGHT_WAYS, 1, &grid, NULL));
    return grid;
}

static void a_loaded_level_is_small_and_knows_its_size(void **state) {
    const large_level *large = *state;
    assert_in_range(large->log.held, CELLS, 16 * CELLS);
    assert_in_range(pf_level_bytes(large->level), large->log.held - SMALL, large->log.held);
}

static void what_one_clone_builds_serves_the_next(void **state) {
    large_level *large = *state;
    pf_level *clone = NULL;
    assert_ok(pf_level_clone(large->level, &clone));
    assert_ok(pf_grid_prepare(eight_ways(clone)));
    pf_level_destroy(clone);

    const size_t held = large->log.peak = large->log.held;
    assert_ok(pf_level_clone(large->level, &clone));
    assert_ok(pf_grid_prepare(eight_ways(clone)));
    assert_in_range(large->log.peak, held, held + SMALL);
    assert_in_range(pf_level_bytes(large->level), held - 2 * SMALL, held);
    pf_level_destroy(clone);
}

static void edits_and_known_agents_allocate_nothing(void **state) {
    large_level *large = *state;
    pf_grid *grid = eight_ways(large->level);
    pf_level *clone = NULL;
    assert_ok(pf_level_clone(large->level, &clone));
    pf_level_destroy(clone);
    const size_t held = large->log.peak = large->log.held;
    assert_ok(pf_level_set(large->level, (pf_cell){0, 9}, NULL, 1));
    assert_in_range(large->log.peak, held, held + 3 * SMALL);

    const size_t requests = large->log.requests;
    for (int x = 1; x < SIDE; x++) {
        pf_level_release_agent(large->level, grid);
        assert_ok(pf_level_override(large->level, (pf_cell){x, 9}, PF_FORCED_SOLID));
        assert_ok(pf_level_set(large->level, (pf_cell){x, 9}, NULL, 1));
        assert_ptr_equal(eight_ways(large->level), grid);
    }
    assert_int_equal(large->log.requests, requests);
}

static void churn(pf_level *level, int from, int to) {
    for (int i = from; i < to; i++) {
        char key[16];
        snprintf(key, sizeof key, "%d", i);
        pf_grid *grid = NULL;
        assert_ok(pf_level_agent(level, NULL, &(pf_setting){NULL, "keys", key}, 1, &grid, NULL));
        pf_level_release_agent(level, grid);
        const pf_cell one = {i % 30, 0}, other = {i / 30, 1};
        assert_ok(pf_level_link(level, one, other, 2, false));
        assert_ok(pf_level_link(level, one, other, 0, false));
    }
}

static void dropped_agents_and_links_are_forgotten(void **state) {
    (void)state;
    pf_level *level = sketch("............................../..............................", "");
    pf_grid *held = eight_ways(level);
    churn(level, 0, 100);
    const size_t bytes = pf_level_bytes(level);
    churn(level, 100, 900);
    assert_in_range(pf_level_bytes(level), 0, bytes + SMALL);
    assert_ptr_equal(eight_ways(level), held);
    pf_level_destroy(level);
}

int main(void) {
#define LARGE(test) cmocka_unit_test_setup_teardown(test, make_large_level, destroy_large_level)
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overrides_outlast_tiles_until_restored),
        cmocka_unit_test(bad_edits_are_refused),
        cmocka_unit_test(a_link_and_a_portal_on_one_pair_keep_each_other),
        LARGE(a_loaded_level_is_small_and_knows_its_size),
        LARGE(what_one_clone_builds_serves_the_next),
        LARGE(edits_and_known_agents_allocate_nothing),
        cmocka_unit_test(dropped_agents_and_links_are_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
