#include <math.h>

#include "core/sketch.h"

static pf_field *field_to(pf_grid *grid, pf_cell goal, const pf_options *options) {
    pf_field *field = NULL;
    assert_ok(pf_field_create(grid, CELLS(goal), options, &field));
    return field;
}

static pf_cell next_from(pf_field *field, pf_cell cell, pf_cells blocked) {
    pf_cell next = {-1, -1};
    pf_field_next(field, cell, blocked, &next);
    return next;
}

static void a_walker_goes_around_others_or_waits(void **state) {
    (void)state;
    pf_grid *grid = sketch(".../.../...", (pf_movement){.moves = 8});
    pf_field *field = field_to(grid, AT(2, 2), NULL);
    assert_cell(next_from(field, AT(0, 0), CELLS({0, 0})), 1, 1);
    assert_cell(next_from(field, AT(0, 0), CELLS({1, 0})), 0, 1); /* no squeezing past a corner */
    assert_cell(next_from(field, AT(0, 0), CELLS({1, 0}, {0, 1})), -1, -1);
    assert_cell(next_from(field, AT(2, 2), (pf_cells){0}), -1, -1);
    pf_field_destroy(field);
    pf_grid_destroy(grid);
}

static void a_field_leads_out_of_walls_and_its_own_blocked_cells(void **state) {
    (void)state;
    pf_grid *grid = sketch("..../....", (pf_movement){0});
    pf_field *field = field_to(grid, AT(3, 0), &(pf_options){.blocked = CELLS({0, 0})});
    assert_cell(next_from(field, AT(0, 0), (pf_cells){0}), 1, 0);
    assert_ok(pf_grid_set(grid, AT(1, 0), (pf_terrain){0}));
    assert_cell(next_from(field, AT(1, 0), (pf_cells){0}), 2, 0);
    assert_cell(next_from(field, AT(0, 0), (pf_cells){0}), 0, 1);
    pf_field_destroy(field);
    pf_grid_destroy(grid);
}

static void a_fugitive_slips_past_the_threat_rather_than_into_a_dead_end(void **state) {
    (void)state;
    pf_grid *grid = sketch("##................................................/"
                           "..................................................",
                           (pf_movement){0});
    pf_field *threat = field_to(grid, AT(4, 1), NULL), *flee_field = NULL;
    pf_route route = {0};
    assert_ok(pf_field_flee(threat, &flee_field));
    assert_ok(pf_field_route(flee_field, AT(2, 1), &route));
    assert_cell(pf_route_at(&route, route.length), 49, 0);
    for (int32_t step = 0; step <= route.length; step++)
        assert_false(pf_route_at(&route, step).x == 4 && pf_route_at(&route, step).y == 1);
    assert_ok(pf_field_move(flee_field, CELLS({45, 1})));
    assert_cell(next_from(flee_field, AT(30, 1), (pf_cells){0}), 29, 1);
    pf_route_free(&route);
    pf_field_destroy(flee_field);
    pf_field_destroy(threat);
    pf_grid_destroy(grid);
}

static void a_small_range_takes_little_memory_on_a_big_grid(void **state) {
    (void)state;
    pf_grid *grid = open_floor(1024, 1024, (pf_movement){0}, NULL);
    pf_field *range = NULL;
    assert_ok(pf_range_create(grid, CELLS({500, 500}), 3, NULL, &range));
    int count = 0;
    pf_cell cell;
    double cost = 0;
    for (size_t cursor = 0; pf_field_each(range, &cursor, &cell, &cost) == PF_OK;) count++;
    assert_int_equal(count, 25);
    assert_cell(cell, 500, 503);
    assert_in_range(pf_field_bytes(range), 1, 16 * 1024);
    pf_field_destroy(range);
    pf_grid_destroy(grid);
}

static void a_small_range_stays_small_across_seams_and_links(void **state) {
    (void)state;
    pf_grid *grid = open_floor(2048, 2048, (pf_movement){.wrap = PF_WRAP_XY}, NULL);
    assert_ok(pf_grid_link(grid, AT(0, 0), AT(1000, 1000), 1));
    pf_field *range = NULL;
    assert_ok(pf_range_create(grid, CELLS({0, 0}), 3, NULL, &range));
    int count = 0;
    pf_cell cell;
    double cost = 0;
    for (size_t cursor = 0; pf_field_each(range, &cursor, &cell, &cost) == PF_OK;) count++;
    assert_int_equal(count, 25 + 13);
    assert_in_range(pf_field_bytes(range), 1, 96 * 1024);
    pf_field_destroy(range);
    pf_grid_destroy(grid);
}

static double flee_cost(pf_grid *grid, pf_cell threat, const pf_options *options, pf_cell cell) {
    pf_field *towards = field_to(grid, threat, options), *away = NULL;
    double cost = 0;
    assert_ok(pf_field_flee(towards, &away));
    assert_ok(pf_field_cost(away, cell, &cost));
    pf_field_destroy(away);
    pf_field_destroy(towards);
    return cost;
}

static void a_fugitive_minds_both_the_threat_and_avoided_cells(void **state) {
    (void)state;
    pf_grid *grid = open_floor(62, 1, (pf_movement){0}, NULL);
    /* It runs 61 cells, past the threat at 3 more, to a cell that is worth 1.2 * 60. */
    assert_true(fabs(flee_cost(grid, AT(1, 0), NULL, AT(0, 0)) - (61 + 3 - 72)) < 1e-6);
    const pf_options options = {.avoid = CELLS({30, 0}), .avoid_cost = 2};
    assert_true(fabs(flee_cost(grid, AT(1, 0), &options, AT(0, 0)) - (61 + 3 + 2 - 72)) < 1e-6);
    pf_grid_destroy(grid);
}

static void a_goal_cost_must_be_a_number_within_the_limit(void **state) {
    (void)state;
    pf_grid *grid = sketch("...", (pf_movement){0});
    pf_field *field = NULL;
    const pf_cells goals = CELLS({0, 0}, {2, 0});
    const pf_options widest = {.costs = (double[]){PF_MAX_GOAL_COST, -PF_MAX_GOAL_COST + 0.5}};
    assert_ok(pf_field_create(grid, goals, &widest, &field));
    assert_status(pf_field_move_with_costs(field, goals, (double[]){0, NAN}), PF_BAD_ARGUMENT);
    assert_status(pf_field_move_with_costs(field, goals, (double[]){2e9, 0}), PF_BAD_ARGUMENT);
    double cost = 0;
    assert_ok(pf_field_cost(field, (pf_cell){0, 0}, &cost));
    assert_true(cost == -PF_MAX_GOAL_COST + 2.5);
    pf_field_destroy(field);
    pf_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_goal_cost_must_be_a_number_within_the_limit),
        cmocka_unit_test(a_walker_goes_around_others_or_waits),
        cmocka_unit_test(a_field_leads_out_of_walls_and_its_own_blocked_cells),
        cmocka_unit_test(a_fugitive_slips_past_the_threat_rather_than_into_a_dead_end),
        cmocka_unit_test(a_small_range_takes_little_memory_on_a_big_grid),
        cmocka_unit_test(a_small_range_stays_small_across_seams_and_links),
        cmocka_unit_test(a_fugitive_minds_both_the_threat_and_avoided_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
