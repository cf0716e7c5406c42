/* Crowds in drawn scenes. crowd_property_test.c has the rules that hold in every scene. */
#include <math.h>
#include <stdlib.h>

#include "core/sketch.h"
#include "helpers/failing_allocator.h"
#include "pathfind_crowd.h"

typedef struct {
    pf_grid *grid;
    pf_crowd *crowd;
} scene;

static scene scene_on(pf_grid *grid) {
    scene made = {.grid = grid};
    assert_ok(pf_crowd_create(grid, &made.crowd));
    return made;
}

static scene drawn(const char *rows) {
    return scene_on(sketch(rows, (pf_movement){0}));
}

static void end(scene ended) {
    pf_crowd_destroy(ended.crowd);
    pf_grid_destroy(ended.grid);
}

static pf_actor add_with(scene to, pf_cell cell, pf_actor_options options) {
    pf_actor actor = 0;
    assert_ok(pf_crowd_add(to.crowd, cell, &options, &actor));
    return actor;
}

static pf_actor add(scene to, pf_cell cell) {
    return add_with(to, cell, pf_actor_defaults());
}

static pf_actor add_pinned(scene to, pf_cell cell) {
    return add_with(to, cell, (pf_actor_options){.speed = 1, .pinned = true});
}

static pf_actor walker(scene in, pf_cell from, pf_cell to) {
    const pf_actor actor = add(in, from);
    assert_ok(pf_actor_go(in.crowd, actor, to, NULL));
    return actor;
}

static void take_turns(scene in, int turns) {
    while (turns-- > 0) assert_ok(pf_crowd_turn(in.crowd));
}

static void play(scene in, int seconds) {
    for (int frame = 0; frame < 20 * seconds; frame++) assert_ok(pf_crowd_update(in.crowd, 0.05));
}

#define assert_actor(in, actor, wanted_state, at_x, at_y)                                          \
    do {                                                                                           \
        assert_cell(pf_actor_get((in).crowd, actor).cell, at_x, at_y);                             \
        assert_int_equal(pf_actor_get((in).crowd, actor).state, wanted_state);                     \
    } while (0)

static void a_step_takes_its_cost_over_the_speed(void **state) {
    (void)state;
    const scene in = drawn(".~.");
    const pf_actor actor = add_with(in, AT(0, 0), (pf_actor_options){.speed = 2});
    assert_ok(pf_actor_go(in.crowd, actor, AT(2, 0), NULL));
    assert_ok(pf_crowd_update(in.crowd, 1.25));
    assert_actor(in, actor, PF_WALKING, 1, 0);
    assert_true(fabs(pf_actor_get(in.crowd, actor).behind - 0.5) < 1e-6);
    assert_ok(pf_crowd_update(in.crowd, 1.75));
    assert_actor(in, actor, PF_ARRIVED, 2, 0);
    assert_ok(pf_actor_go(in.crowd, actor, AT(0, 0), NULL));
    assert_ok(pf_crowd_update(in.crowd, INFINITY));
    assert_actor(in, actor, PF_ARRIVED, 0, 0);
    end(in);
}

static void a_slow_actor_moves_in_its_share_of_the_turns(void **state) {
    (void)state;
    const scene in = drawn("..........");
    const pf_actor actor = add_with(in, AT(0, 0), (pf_actor_options){.speed = 0.5});
    assert_ok(pf_actor_go(in.crowd, actor, AT(9, 0), NULL));
    take_turns(in, 2);
    const int32_t x = pf_actor_get(in.crowd, actor).cell.x;
    take_turns(in, 8);
    assert_actor(in, actor, PF_WALKING, x + 4, 0);
    end(in);
}

static void an_idle_actor_steps_aside_and_goes_back(void **state) {
    (void)state;
    const scene in = drawn("####.##/.......");
    const pf_actor idler = add(in, AT(2, 1)), passer = walker(in, AT(0, 1), AT(6, 1));
    play(in, 30);
    assert_actor(in, passer, PF_ARRIVED, 6, 1);
    assert_actor(in, idler, PF_IDLE, 2, 1);
    end(in);
}

static void a_long_detour_waits_for_patience(void **state) {
    (void)state;
    const scene in = drawn(".../.#./.#./.#./.#./.#./.#./.#./...");
    const pf_actor guard = add_pinned(in, AT(1, 0));
    const pf_actor actor = add_with(in, AT(0, 0), (pf_actor_options){.speed = 4, .patience = 2});
    assert_ok(pf_actor_go(in.crowd, actor, AT(2, 0), NULL));
    play(in, 1);
    assert_actor(in, actor, PF_WAITING, 0, 0);
    play(in, 7);
    assert_actor(in, actor, PF_ARRIVED, 2, 0);
    assert_actor(in, guard, PF_IDLE, 1, 0);
    end(in);
}

static void a_pinned_actor_moves_others_by_its_own_orders(void **state) {
    (void)state;
    const scene in = drawn(".....");
    const pf_actor player = add_pinned(in, AT(0, 0)), idler = add(in, AT(1, 0));
    assert_ok(pf_actor_go(in.crowd, player, AT(1, 0), NULL));
    take_turns(in, 5);
    assert_actor(in, player, PF_ARRIVED, 1, 0);
    assert_actor(in, idler, PF_IDLE, 2, 0);
    end(in);
}

static void followers_surround_their_target_and_leave_it_be(void **state) {
    (void)state;
    const scene in = scene_on(open_floor(9, 9, (pf_movement){0}, NULL));
    const pf_actor target = add(in, AT(4, 4));
    for (int x = 0; x < 9; x++)
        assert_ok(pf_actor_go(in.crowd, add(in, AT(x, 0)), AT(4, 4), &(pf_options){.within = 1}));
    for (int turn = 0; turn < 40; turn++) {
        take_turns(in, 1);
        assert_actor(in, target, PF_IDLE, 4, 4);
    }
    pf_cell beside[8];
    for (int i = pf_neighbours(in.grid, AT(4, 4), beside); i > 0; i--)
        assert_int_equal(pf_actor_get(in.crowd, pf_crowd_at(in.crowd, beside[i - 1])).state,
                         PF_ARRIVED);
    end(in);
}

static void a_fugitive_goes_no_farther_than_it_need(void **state) {
    (void)state;
    const scene in = drawn("#...........");
    const pf_actor near = add(in, AT(2, 0)), far = add(in, AT(10, 0));
    const pf_options reach = {.has_max_cost = true, .max_cost = 5};
    assert_ok(pf_actor_flee(in.crowd, near, AT(0, 0), &reach));
    assert_ok(pf_actor_flee(in.crowd, far, AT(0, 0), &reach));
    take_turns(in, 12);
    assert_actor(in, near, PF_ARRIVED, 6, 0);
    assert_actor(in, far, PF_ARRIVED, 10, 0);
    end(in);
}

static void it_walks_out_of_a_building_and_waits_for_a_way(void **state) {
    (void)state;
    const scene in = scene_on(open_floor(9, 5, (pf_movement){0}, NULL));
    const pf_actor actor = walker(in, AT(3, 2), AT(8, 2));
    for (int i = 0; i < 20; i++)
        assert_ok(pf_grid_set(in.grid, AT(2 + i % 4, i / 4), (pf_terrain){0}));
    take_turns(in, 10);
    assert_actor(in, actor, PF_STUCK, 1, 2);
    assert_status(pf_actor_get(in.crowd, actor).reason, PF_UNREACHABLE);
    assert_ok(pf_grid_link(in.grid, AT(0, 0), AT(7, 0), 1));
    take_turns(in, 7);
    assert_actor(in, actor, PF_ARRIVED, 8, 2);
    end(in);
}

/* Two camps, either side of a wall with a gate. Each is sent to the other's ground. */
static void assert_armies_pass(pf_movement movement, int gate, bool in_turns) {
    enum { WIDTH = 40, HEIGHT = 12, ARMY = 36 };
    const scene in = scene_on(open_floor(WIDTH, HEIGHT, movement, NULL));
    for (int i = 0; i < 6 * (HEIGHT - gate); i++)
        assert_ok(pf_grid_set(in.grid, AT(17 + i % 6, gate + i / 6), (pf_terrain){0}));
    pf_actor armies[2][ARMY];
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < ARMY; i++) armies[side][i] = add(in, AT(34 * side + i % 6, 3 + i / 6));
        assert_ok(pf_crowd_send(in.crowd, (pf_actors){armies[side], ARMY}, AT(33 - 27 * side, 6)));
    }
    if (in_turns) take_turns(in, 400);
    if (!in_turns) play(in, 600);
    for (int i = 0; i < 2 * ARMY; i++) {
        const pf_actor_info info = pf_actor_get(in.crowd, armies[i / ARMY][i % ARMY]);
        assert_int_equal(info.state, PF_ARRIVED);
        assert_in_range(abs(info.cell.x - (i < ARMY ? 33 : 6)), 0, 5);
    }
    end(in);
}

static void two_armies_pass_through_a_gate(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        assert_armies_pass((pf_movement){.moves = 4}, 2 + 3 * (i / 2), i % 2);
        assert_armies_pass((pf_movement){.moves = 8}, 2 + 3 * (i / 2), i % 2);
        assert_armies_pass((pf_movement){.moves = 6, .stagger = PF_ODD_R}, 2 + 3 * (i / 2), i % 2);
    }
}

static void a_group_fills_the_nearest_cells(void **state) {
    (void)state;
    enum { RADIUS = 5, GROUP = 2 * RADIUS * (RADIUS + 1) + 1 };
    const scene in = scene_on(open_floor(40, 15, (pf_movement){0}, NULL));
    pf_actor group[GROUP];
    for (int i = 0; i < GROUP; i++) group[i] = add(in, AT(i % 8, i / 8));
    assert_ok(pf_crowd_send(in.crowd, (pf_actors){group, GROUP}, AT(30, 7)));
    take_turns(in, 100);
    for (int i = 0; i < GROUP; i++) {
        const pf_actor_info info = pf_actor_get(in.crowd, group[i]);
        assert_int_equal(info.state, PF_ARRIVED);
        assert_in_range(abs(info.cell.x - 30) + abs(info.cell.y - 7), 0, RADIUS);
    }
    end(in);
}

static void big_bodies_pass_each_other(void **state) {
    (void)state;
    const scene in = scene_on(open_floor(12, 4, (pf_movement){.size = 2}, NULL));
    const pf_actor one = walker(in, AT(0, 1), AT(10, 1)), other = walker(in, AT(10, 1), AT(0, 1));
    pf_actor refused = 0;
    assert_int_equal(pf_crowd_at(in.crowd, AT(1, 2)), one);
    assert_status(pf_crowd_add(in.crowd, AT(1, 0), NULL, &refused), PF_OCCUPIED);
    play(in, 60);
    assert_actor(in, one, PF_ARRIVED, 10, 1);
    assert_actor(in, other, PF_ARRIVED, 0, 1);
    end(in);
}

/* Two actors that cannot both arrive, and whose searches have much floor to try. */
static scene rivals_in_the_open(pf_grid **big) {
    const scene in = scene_on(open_floor(30, 30, (pf_movement){0}, NULL));
    *big = open_floor(30, 30, (pf_movement){.size = 2}, NULL);
    const pf_actor small = add_with(in, AT(10, 15), (pf_actor_options){.speed = 3}),
                   giant = add_with(in, AT(20, 15), (pf_actor_options){*big, .speed = 8});
    assert_ok(pf_actor_go(in.crowd, small, AT(16, 15), NULL));
    assert_ok(pf_actor_go(in.crowd, giant, AT(15, 15), NULL));
    return in;
}

static void one_on_its_goal_has_arrived_while_others_search(void **state) {
    (void)state;
    pf_grid *big = NULL;
    const scene in = rivals_in_the_open(&big);
    int frames_waited = 0;
    for (int frame = 0; frame < 600; frame++) {
        assert_ok(pf_crowd_update(in.crowd, 0.05));
        const pf_actor holder = pf_crowd_at(in.crowd, AT(16, 15));
        const pf_actor_info info = pf_actor_get(in.crowd, holder);
        frames_waited +=
            info.state == PF_WAITING && info.cell.x == info.goal.x && info.cell.y == info.goal.y;
    }
    assert_int_equal(frames_waited, 0);
    end(in);
    pf_grid_destroy(big);
}

static void others_set_off_during_a_long_search(void **state) {
    (void)state;
    pf_grid *big = NULL;
    const scene in = rivals_in_the_open(&big);
    const pf_actor player = add_pinned(in, AT(0, 0));
    for (int frame = 0; frame < 600; frame++) {
        assert_ok(pf_actor_place(in.crowd, player, AT(0, 0)));
        assert_ok(pf_actor_go(in.crowd, player, AT(1 + frame % 29, 0), NULL));
        assert_ok(pf_crowd_update(in.crowd, 0.05));
        assert_actor(in, player, PF_WALKING, 1, 0);
    }
    end(in);
    pf_grid_destroy(big);
}

static void assert_rest_within(scene in, int turns) {
    take_turns(in, turns);
    pf_crowd_changes(in.crowd);
    take_turns(in, 1000);
    assert_int_equal(pf_crowd_changes(in.crowd).count, 0);
    end(in);
}

/* The actors start on the first cells of a room four wide. */
static scene packed_room(const char *rows, pf_cells goals) {
    const scene in = drawn(rows);
    for (int i = 0; i < (int)goals.count; i++) walker(in, AT(i % 4, i / 4), goals.items[i]);
    return in;
}

static void a_jam_on_costly_ground_ends_in_fewer_steps(void **state) {
    (void)state;
    const pf_cells goals = CELLS({1, 1}, {3, 2}, {2, 2}, {3, 2}, {2, 1});
    assert_rest_within(packed_room("~~~~/~~~~/~~~~", goals), 500);
}

static void one_whose_plans_are_always_undone_gives_up(void **state) {
    (void)state;
    const pf_cells goals = CELLS({2, 0}, {1, 0}, {1, 1}, {0, 2}, {0, 0}, {0, 0}, {0, 1});
    assert_rest_within(packed_room("..../..../....", goals), 2000);
}

static void two_groups_stop_taking_a_cell_from_each_other(void **state) {
    (void)state;
    const scene in = drawn("....>./#..##>");
    const pf_cell starts[] = {{2, 1}, {5, 0}, {2, 0}, {1, 0}};
    for (int i = 0; i < 4; i++) {
        const pf_actor member = add(in, starts[i]);
        assert_ok(pf_crowd_send(in.crowd, (pf_actors){&member, 1}, AT(5, 1 - i % 2)));
    }
    assert_rest_within(in, 500);
}

static void a_cell_is_occupied_until_its_leaver_is_clear(void **state) {
    (void)state;
    const scene in = drawn("...");
    pf_actor added = 0;
    walker(in, AT(0, 0), AT(2, 0));
    assert_ok(pf_crowd_update(in.crowd, 0.2));
    assert_status(pf_crowd_add(in.crowd, AT(0, 0), NULL, &added), PF_OCCUPIED);
    assert_ok(pf_crowd_update(in.crowd, 0.6));
    assert_ok(pf_crowd_add(in.crowd, AT(0, 0), NULL, &added));
    end(in);
}

static void far_walks_on_a_big_grid_are_cheapest_and_take_little_memory(void **state) {
    (void)state;
    enum { SIDE = 300, WALKERS = 20 };
    const scene in = scene_on(open_floor(SIDE, SIDE, (pf_movement){0}, NULL));
    for (int y = 0; y < SIDE - 9; y++) assert_ok(pf_grid_set(in.grid, AT(150, y), (pf_terrain){0}));
    const pf_actor actor = walker(in, AT(100, 0), AT(200, 0));
    take_turns(in, 100 + 2 * (SIDE - 9) - 1);
    assert_int_equal(pf_actor_get(in.crowd, actor).state, PF_WALKING);
    take_turns(in, 1);
    assert_actor(in, actor, PF_ARRIVED, 200, 0);
    for (int i = 0; i < WALKERS; i++) walker(in, AT(0, 10 * i), AT(SIDE - 1, 10 * i));
    take_turns(in, 200);
    assert_in_range(pf_crowd_bytes(in.crowd), 0, WALKERS * 16384);
    end(in);
}

static void planning_is_spread_over_updates(void **state) {
    (void)state;
    enum { SIDE = 170, WALKERS = 150 };
    const scene in = scene_on(open_floor(SIDE, SIDE, (pf_movement){0}, NULL));
    for (int y = 0; y < WALKERS; y++) walker(in, AT(0, y), AT(SIDE - 1, y));
    assert_ok(pf_crowd_update(in.crowd, 0.01));
    int set_off = 0;
    for (int y = 0; y < WALKERS; y++) set_off += pf_crowd_at(in.crowd, AT(1, y)) != 0;
    assert_in_range(set_off, 1, WALKERS / 2);
    for (int frame = 0; frame < 20; frame++) assert_ok(pf_crowd_update(in.crowd, 0.01));
    for (int y = 0; y < WALKERS; y++) assert_int_equal(pf_crowd_at(in.crowd, AT(1, y)), y + 1);
    end(in);
}

static void steady_frames_allocate_nothing(void **state) {
    (void)state;
    allocation_log log = {0};
    const pf_allocator allocator = failing_allocator(&log);
    const scene in = scene_on(open_floor(30, 30, (pf_movement){.moves = 8}, &allocator));
    for (int y = 0; y < 30; y++) add(in, AT(0, y));
    size_t requests = 0;
    for (int lap = 0; lap < 16; lap++) {
        if (lap == 12) requests = log.requests;
        for (pf_actor actor = 1; actor <= 30; actor++)
            assert_ok(pf_actor_go(in.crowd, actor, AT(lap % 2 ? 0 : 29, (int)actor - 1), NULL));
        play(in, 35);
    }
    assert_int_equal(log.requests, requests);
    end(in);
}

static void bad_calls_are_refused(void **state) {
    (void)state;
    const scene in = drawn(".#."), other = drawn("....");
    pf_actor actor = 0;
    double cost = 0;
    assert_status(pf_crowd_add(in.crowd, AT(1, 0), NULL, &actor), PF_START_BLOCKED);
    assert_status(pf_crowd_add(in.crowd, AT(3, 0), NULL, &actor), PF_OUT_OF_BOUNDS);
    assert_status(pf_crowd_add(in.crowd, AT(0, 0), &(pf_actor_options){.speed = NAN}, &actor),
                  PF_BAD_ARGUMENT);
    assert_status(pf_crowd_add(in.crowd, AT(0, 0), &(pf_actor_options){.grid = other.grid}, &actor),
                  PF_BAD_ARGUMENT);
    assert_status(pf_actor_go(in.crowd, 1, AT(0, 0), NULL), PF_BAD_ARGUMENT);
    assert_status(pf_crowd_send(in.crowd, (pf_actors){&(pf_actor){1}, 1}, AT(0, 0)),
                  PF_BAD_ARGUMENT);
    assert_status(pf_crowd_update(in.crowd, -1), PF_BAD_ARGUMENT);
    assert_status(
        pf_distance(other.grid, AT(0, 0), AT(1, 0), &(pf_options){.crowd = in.crowd}, &cost),
        PF_BAD_ARGUMENT);
    end(in);
    end(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_takes_its_cost_over_the_speed),
        cmocka_unit_test(a_slow_actor_moves_in_its_share_of_the_turns),
        cmocka_unit_test(an_idle_actor_steps_aside_and_goes_back),
        cmocka_unit_test(a_long_detour_waits_for_patience),
        cmocka_unit_test(a_pinned_actor_moves_others_by_its_own_orders),
        cmocka_unit_test(followers_surround_their_target_and_leave_it_be),
        cmocka_unit_test(a_fugitive_goes_no_farther_than_it_need),
        cmocka_unit_test(it_walks_out_of_a_building_and_waits_for_a_way),
        cmocka_unit_test(two_armies_pass_through_a_gate),
        cmocka_unit_test(a_group_fills_the_nearest_cells),
        cmocka_unit_test(big_bodies_pass_each_other),
        cmocka_unit_test(one_on_its_goal_has_arrived_while_others_search),
        cmocka_unit_test(others_set_off_during_a_long_search),
        cmocka_unit_test(a_jam_on_costly_ground_ends_in_fewer_steps),
        cmocka_unit_test(one_whose_plans_are_always_undone_gives_up),
        cmocka_unit_test(two_groups_stop_taking_a_cell_from_each_other),
        cmocka_unit_test(a_cell_is_occupied_until_its_leaver_is_clear),
        cmocka_unit_test(far_walks_on_a_big_grid_are_cheapest_and_take_little_memory),
        cmocka_unit_test(planning_is_spread_over_updates),
        cmocka_unit_test(steady_frames_allocate_nothing),
        cmocka_unit_test(bad_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
