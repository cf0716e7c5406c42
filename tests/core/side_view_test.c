#include <stdlib.h>
#include <string.h>

#include "core/grid/jumps.h"
#include "core/grid/steps.h"
#include "core/sketch.h"
#include "helpers/random.h"
#include "pathfind_crowd.h"

#define SIDE(...) ((pf_movement){.view = PF_SIDE_VIEW, __VA_ARGS__})

static bool reaches(const char *rows, pf_movement movement, pf_cell start, pf_cell goal) {
    pf_grid *grid = sketch(rows, movement);
    const pf_status status = pf_reachable(grid, start, goal, NULL);
    pf_grid_destroy(grid);
    assert_true(status == PF_OK || status == PF_UNREACHABLE);
    return status == PF_OK;
}

/* From one block to another that is so many columns and rows away. */
static bool crosses(pf_movement movement, int32_t gap, int32_t rise) {
    pf_grid *grid = open_floor(48, 40, movement, NULL);
    assert_ok(pf_grid_set(grid, AT(4, 39), (pf_terrain){0}));
    assert_ok(pf_grid_set(grid, AT(5 + gap, 39 - rise), (pf_terrain){0}));
    const pf_status status = pf_reachable(grid, AT(4, 38), AT(5 + gap, 38 - rise), NULL);
    pf_grid_destroy(grid);
    return status == PF_OK;
}

static void jump_and_leap_are_the_highest_ledge_and_the_widest_gap(void **state) {
    (void)state;
    for (int jump = 0; jump <= PF_MAX_JUMP; jump += 1 + jump / 4) {
        for (int leap = 0; leap <= PF_MAX_JUMP; leap += 1 + leap / 3) {
            pf_movement movement =
                SIDE(.jump = jump, .leap = leap, .size = 1 + (leap > 2 && jump % 2));
            assert_true(crosses(movement, leap, 0) && !crosses(movement, leap + 1, 0));
            movement.size = 1;
            assert_true(crosses(movement, 0, jump) && !crosses(movement, 0, jump + 1));
        }
    }
}

static void ladders_ropes_platforms_and_hazards_hold_or_stop_the_body(void **state) {
    (void)state;
    assert_true(reaches(".../.H#/.H#/###", SIDE(.jump = 0), AT(0, 2), AT(2, 0)));
    assert_false(reaches(".../..#/..#/###", SIDE(.jump = 0), AT(0, 2), AT(2, 0)));
    assert_false(reaches(".H../.H##/..../..##", SIDE(.jump = 2), AT(2, 2), AT(3, 0)));
    assert_true(reaches(".--./#..#", SIDE(.jump = 0), AT(0, 0), AT(3, 0)));
    assert_true(reaches("./=/./#", SIDE(.jump = 2), AT(0, 2), AT(0, 0)));
    assert_true(reaches("./=/./#", SIDE(.jump = 0), AT(0, 0), AT(0, 2)));
    assert_false(reaches(".../#^#", SIDE(.jump = 1, .leap = 2), AT(0, 0), AT(2, 0)));
    assert_true(reaches(".../.../#^#", SIDE(.jump = 1, .leap = 2), AT(0, 1), AT(2, 1)));
    assert_false(reaches(".#./.../###", SIDE(.height = 2), AT(0, 1), AT(2, 1)));
    assert_false(
        reaches("../#./#./##", SIDE(.has_max_fall = true, .max_fall = 1), AT(0, 0), AT(1, 2)));
    assert_true(
        reaches("../#./#./##", SIDE(.has_max_fall = true, .max_fall = 2), AT(0, 0), AT(1, 2)));
}

static void a_goal_in_the_air_must_be_touched(void **state) {
    (void)state;
    const char *shaft = ".../.../.../###";
    assert_true(reaches(shaft, SIDE(.jump = 1), AT(0, 2), AT(2, 1)));
    assert_false(reaches(shaft, SIDE(.jump = 1), AT(0, 2), AT(2, 0)));
    assert_false(reaches(shaft, SIDE(.jump = 0, .leap = 4), AT(0, 2), AT(2, 1)));
    assert_true(reaches(shaft, SIDE(.jump = 0), AT(0, 0), AT(2, 2)));
}

static void a_fall_may_be_of_any_depth(void **state) {
    (void)state;
    for (int32_t depth = 220; depth < 300; depth += 3) {
        pf_grid *grid = open_floor(2, depth + 3, SIDE(.jump = 1, .leap = 1), NULL);
        assert_ok(pf_grid_set(grid, AT(0, 2), (pf_terrain){0}));
        assert_ok(pf_grid_set(grid, AT(1, depth + 2), (pf_terrain){0}));
        double cost = 0;
        assert_ok(pf_distance(grid, AT(0, 1), AT(1, depth + 1), NULL, &cost));
        assert_true(cost == depth + 1);
        pf_grid_destroy(grid);
    }
}

static void count_cell(void *count, pf_cell cell) {
    (void)cell;
    ++*(int *)count;
}

static void a_route_says_how_each_step_is_taken(void **state) {
    (void)state;
    pf_grid *grid = sketch("......./......./H#..#../H#..#../H#..###", SIDE(.jump = 1, .leap = 2));
    pf_route route = {0};
    assert_ok(pf_find_route(grid, AT(0, 2), AT(6, 3), NULL, &route));
    static const pf_step_kind kinds[] = {PF_STEP_CLIMB, PF_STEP_WALK, PF_STEP_JUMP, PF_STEP_FALL,
                                         PF_STEP_WALK};
    assert_int_equal(route.length, 5);
    for (int32_t step = 1; step <= 5; step++)
        assert_int_equal(pf_route_move(grid, &route, step), kinds[step - 1]);
    pf_arc arc;
    int cells = 0;
    assert_ok(pf_find_arc(grid, AT(1, 1), AT(4, 1), (pf_obstacles){0}, &arc, count_cell, &cells));
    assert_true(arc.height == 1 && arc.cost == 5 && cells == 6);
    assert_status(pf_find_arc(grid, AT(1, 1), AT(4, 1), (pf_obstacles){.blocked = CELLS({3, 0})},
                              NULL, NULL, NULL),
                  PF_UNREACHABLE);
    assert_ok(pf_grid_set(grid, AT(3, 0), (pf_terrain){0}));
    assert_false(pf_route_valid(grid, &route, 0));
    assert_true(pf_route_valid(grid, &route, 3));
    pf_route_free(&route);
    pf_grid_destroy(grid);
}

static void a_side_view_has_limits(void **state) {
    (void)state;
    const pf_movement refused[] = {
        SIDE(.jump = PF_MAX_JUMP + 1),   SIDE(.leap = -1),
        SIDE(.wrap = PF_WRAP_Y),         SIDE(.stagger = PF_ODD_R),
        SIDE(.height = PF_MAX_BODY + 1), SIDE(.has_max_fall = true, .max_fall = -1)};
    pf_grid *grid = NULL;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_status(pf_grid_create(NULL, 1, 1, &(pf_terrain){1, 0}, &refused[i], &grid),
                      PF_BAD_ARGUMENT);
}

static void assert_same_steps(const pf_grid *one, const pf_grid *other) {
    assert_ok(pf_grid_find_jumps(one));
    assert_ok(pf_grid_find_jumps(other));
    for (int32_t i = 0; i < pf_grid_width(one) * pf_grid_height(one); i++) {
        pf_step_iterator step = {.from = {i % pf_grid_width(one), i / pf_grid_width(one)}},
                         twin = step;
        while (pf_next_step(one, &step)) {
            assert_true(pf_next_step(other, &twin));
            assert_true(step.to.x == twin.to.x && step.to.y == twin.to.y && step.cost == twin.cost);
        }
        assert_false(pf_next_step(other, &twin));
    }
}

enum { WIDTH = 90, HEIGHT = 50, LEVELS = 16 };

/* Every other level has air of two costs, and a few wrap. */
static pf_grid *edited_level(uint64_t number, pf_terrain *terrain) {
    static const pf_terrain kinds[] = {{0, 0},           {0, 0},         {2, 0}, {2, PF_LADDER},
                                       {2, PF_PLATFORM}, {0, PF_HAZARD}, {1, 0}};
    uint64_t seed = number;
    pf_movement movement = SIDE(.jump = random_below(&seed, 6), .has_max_fall = number % 3 == 0,
                                .max_fall = 7, .wrap = number % 5 ? PF_NO_WRAP : PF_WRAP_X);
    movement.leap = number % 4 ? random_below(&seed, 12) : 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) terrain[i] = kinds[2];
    pf_grid *grid = NULL;
    assert_ok(pf_grid_create(NULL, WIDTH, HEIGHT, terrain, &movement, &grid));
    for (int edit = 0; edit < 150; edit++) {
        const pf_terrain kind = kinds[random_below(&seed, edit % 8 || number % 2 ? 6 : 7)];
        int i = random_below(&seed, WIDTH * HEIGHT);
        for (int left = random_below(&seed, 24); left >= 0 && i < WIDTH * HEIGHT; left -= 2, i++)
            assert_ok(pf_grid_set(grid, AT(i % WIDTH, i / WIDTH), terrain[i] = kind));
        assert_ok(pf_find_jumps(grid->data, PF_NEEDED_JUMPS, edit < 50 ? PF_FORWARD : PF_BACKWARD));
    }
    return grid;
}

static void edits_leave_the_jumps_of_a_new_grid(void **state) {
    (void)state;
    static pf_terrain terrain[WIDTH * HEIGHT];
    for (uint64_t number = 1; number <= LEVELS; number++) {
        pf_grid *grid = edited_level(number, terrain), *twin = NULL;
        assert_ok(pf_grid_remake(grid, terrain, false, &twin));
        assert_same_steps(grid, twin);
        pf_grid_destroy(twin);
        pf_grid_destroy(grid);
    }
}

typedef struct {
    pf_grid *grid;
    const pf_jump_edge *listed;
} jump_check;

static void assert_listed_and_not_lost(void *context, const pf_arc *arc) {
    jump_check *check = context;
    assert_int_equal(check->listed->other, pf_index_of(&check->grid->data->topology, arc->to));
    assert_true(check->listed++->cost == arc->cost);
    double cost = 0;
    assert_ok(pf_distance(check->grid, arc->from, arc->to, NULL, &cost));
    assert_true(cost <= arc->cost);
}

static void add_cost(void *total, const pf_arc *arc) {
    *(double *)total += arc->cost * (1 + arc->to.x + WIDTH * arc->from.x);
}

/* A single take-off's jumps come from the model itself, and the rest from its bit-parallel form. */
static void the_lists_have_the_jumps_of_the_model_or_a_way_that_costs_no_more(void **state) {
    (void)state;
    static pf_terrain terrain[WIDTH * HEIGHT];
    pf_cell cells[60];
    const pf_cells targets = {cells, PF_COUNT(cells)};
    for (int i = 0; i < 60; i++) cells[i] = AT(i * 37 % WIDTH, i * 7 % HEIGHT);
    for (uint64_t number = 1; number <= LEVELS; number++) {
        pf_grid *grid = edited_level(number, terrain);
        const pf_grid_data *data = grid->data;
        assert_ok(pf_find_jumps(data, PF_ALL_JUMPS, PF_FORWARD));
        double one_by_one = 0, together = 0;
        for (pf_cell from = {-1, 0}; pf_next_foothold(grid, &from);) {
            jump_check check = {grid, pf_jumps_at(data, PF_ALL_JUMPS,
                                                  pf_index_of(&data->topology, from), PF_FORWARD)};
            assert_ok(pf_each_jump(grid, from, assert_listed_and_not_lost, &check));
            assert_int_equal(check.listed->other, 0);
            assert_ok(pf_each_jump_from(grid, from, targets, false, add_cost, &one_by_one));
        }
        assert_ok(pf_each_jump_into(grid, targets, false, add_cost, &together));
        assert_true(together == one_by_one);
        pf_grid_destroy(grid);
    }
}

static void an_actor_falls_and_then_jumps_along_its_arc(void **state) {
    (void)state;
    pf_grid *grid = sketch("....../....../....../##..##", SIDE(.jump = 1, .leap = 2));
    pf_crowd *crowd = NULL;
    pf_actor actor = 0;
    assert_ok(pf_crowd_create(grid, &crowd));
    assert_ok(pf_crowd_add(crowd, AT(0, 0), NULL, &actor));
    assert_ok(pf_crowd_update(crowd, 5));
    assert_cell(pf_actor_get(crowd, actor).cell, 0, 2);
    assert_ok(pf_actor_go(crowd, actor, AT(5, 0), NULL));
    double x = 0, highest = 2;
    for (int frame = 0; frame < 80; frame++) {
        assert_ok(pf_crowd_update(crowd, 0.1));
        const pf_actor_info info = pf_actor_get(crowd, actor);
        const double next = info.cell.x + (info.from.x - info.cell.x) * info.behind + info.sway_x;
        assert_true(next >= x - 1e-9 && next < x + 0.15);
        x = next;
        if (info.move == PF_STEP_JUMP && info.cell.y + info.sway_y < highest)
            highest = info.cell.y + info.sway_y;
    }
    assert_true(x == 5 && highest < 1.1);
    assert_int_equal(pf_actor_get(crowd, actor).state, PF_ARRIVED);
    pf_crowd_destroy(crowd);
    pf_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jump_and_leap_are_the_highest_ledge_and_the_widest_gap),
        cmocka_unit_test(ladders_ropes_platforms_and_hazards_hold_or_stop_the_body),
        cmocka_unit_test(a_goal_in_the_air_must_be_touched),
        cmocka_unit_test(a_fall_may_be_of_any_depth),
        cmocka_unit_test(a_route_says_how_each_step_is_taken),
        cmocka_unit_test(a_side_view_has_limits),
        cmocka_unit_test(edits_leave_the_jumps_of_a_new_grid),
        cmocka_unit_test(the_lists_have_the_jumps_of_the_model_or_a_way_that_costs_no_more),
        cmocka_unit_test(an_actor_falls_and_then_jumps_along_its_arc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
