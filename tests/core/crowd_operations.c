#include "core/crowd_operations.h"

#include <math.h>
#include <stdlib.h>

#include "core/side_model.h"
#include "helpers/test.h"
#include "pathfind_crowd.h"

enum { AGENTS = 3, MOST_ACTORS = 24 };

typedef enum { NO_ORDER, PLAIN_GO, OTHER_ORDER } order_kind;

typedef struct {
    bool exists;
    int agent;
    pf_actor_options options;
    order_kind order;
    pf_cell goal;
    pf_actor_info seen;
} tracked_actor;

typedef struct {
    generator gen;
    bool may_fail, had_slow_link;
    model worlds[AGENTS]; /* one level, for bodies of several sizes */
    pf_grid *grids[AGENTS];
    pf_crowd *crowd;
    tracked_actor actors[MOST_ACTORS + 1];
    int timing; /* turns, the crowd's updates or each actor's; or else any of them */
} crowd_test;

enum { TURNS, UPDATES, OWN_UPDATES, TIMINGS };

static int below(crowd_test *test, int bound) {
    return random_below(&test->gen.seed, bound);
}

static bool percent(crowd_test *test, int chance) {
    return random_percent(&test->gen.seed, chance);
}

static bool ran_out(const crowd_test *test, pf_status status) {
    assert_true(status != PF_BAD_ARGUMENT && (status != PF_NO_MEMORY || test->may_fail));
    return status == PF_NO_MEMORY;
}

model random_small_model(generator *gen, int side, int wall_percent) {
    model world = random_model(gen);
    const int known = world.width * world.height;
    const bool must_be_even = world.movement.stagger && world.movement.wrap;
    world.movement.size = world.movement.height = 1;
    world.fence_count = 0;
    world.width = 2 + random_below(&gen->seed, side - 1);
    world.height = 1 + random_below(&gen->seed, side);
    if (must_be_even) world.width += world.width % 2;
    if (must_be_even) world.height += world.height % 2;
    for (int i = 0; i < world.width * world.height; i++) {
        if (i >= known || !world.terrain[i].cost) world.terrain[i] = (pf_terrain){1, 0};
        if (world.terrain[i].cost > 6) world.terrain[i].cost = 2;
        if (random_percent(&gen->seed, wall_percent)) world.terrain[i] = (pf_terrain){0, PF_OPAQUE};
    }
    return world;
}

bool has_slow_link(const model *world) {
    for (int i = 0; i < world->link_count; i++)
        if (world->links[i].cost > 100) return true;
    return false;
}

/* ---- The rules ---- */

static const model *world_of(const crowd_test *test, pf_actor actor) {
    return &test->worlds[test->actors[actor].agent];
}

static bool covers(const model *world, pf_cell position, pf_cell cell) {
    int across = cell.x - position.x, down = cell.y - position.y;
    if (world->movement.wrap & PF_WRAP_X) across = (across + world->width) % world->width;
    if (world->movement.wrap & PF_WRAP_Y) down = (down + world->height) % world->height;
    if (across < 0 || across >= world->movement.size) return false;
    return world->movement.view == PF_SIDE_VIEW ? down <= 0 && -down < world->movement.height
                                                : down >= 0 && down < world->movement.size;
}

static void check_cells(const crowd_test *test) {
    const model *world = test->worlds;
    for (int index = 0; index < world->width * world->height; index++) {
        const pf_cell cell = model_cell(world, index);
        pf_actor holder = 0;
        for (pf_actor actor = 1; actor <= MOST_ACTORS; actor++) {
            if (!test->actors[actor].exists ||
                !covers(world_of(test, actor), test->actors[actor].seen.cell, cell))
                continue;
            assert_int_equal(holder, 0);
            holder = actor;
        }
        assert_int_equal(pf_crowd_at(test->crowd, cell), holder);
    }
}

typedef struct {
    double x, y;
} drawn_point;

/* Where neighbours that share a side are 1 apart. */
static drawn_point centre_of(pf_movement movement, pf_cell cell) {
    if (!movement.stagger) return (drawn_point){cell.x, cell.y};
    const bool by_columns = movement.stagger >= PF_ODD_Q;
    const int along = by_columns ? cell.y : cell.x, row = by_columns ? cell.x : cell.y;
    const bool is_odd = movement.stagger == PF_ODD_R || movement.stagger == PF_ODD_Q;
    const double x = along + ((row % 2 != 0) == is_odd ? 0.5 : 0);
    return movement.moves == 6 ? (drawn_point){x, row * sqrt(0.75)}
                               : (drawn_point){x * sqrt(2), row * sqrt(0.5)};
}

static drawn_point drawn_at(pf_movement movement, pf_actor_info info) {
    const drawn_point to = centre_of(movement, info.cell), from = centre_of(movement, info.from);
    return (drawn_point){to.x + (from.x - to.x) * info.behind,
                         to.y + (from.y - to.y) * info.behind};
}

static void check_pair(const crowd_test *test, const pf_actor_info *before, pf_actor one,
                       pf_actor other) {
    const pf_movement movement = test->worlds->movement;
    const pf_actor_info first = test->actors[one].seen, second = test->actors[other].seen;
    const drawn_point here = drawn_at(movement, first), there = drawn_at(movement, second);
    /* On a grid this small, a step across an edge looks like one the other way. */
    const bool is_tiny = movement.wrap && (test->worlds->width < 5 || test->worlds->height < 5);
    /* A jump holds only the cells that it ends on. */
    const bool is_flying = first.move >= PF_STEP_JUMP || second.move >= PF_STEP_JUMP;
    assert_true(is_tiny || is_flying || hypot(here.x - there.x, here.y - there.y) >= 0.5);
    assert_false(same_cell(first.cell, before[other].cell) &&
                 same_cell(second.cell, before[one].cell));
    /* Two steps that cross have the same middle. */
    const pf_cell from = before[one].cell, other_from = before[other].cell;
    if (movement.stagger || movement.wrap || movement.view == PF_SIDE_VIEW ||
        test->worlds->link_count > 0)
        return;
    assert_false(from.x + first.cell.x == other_from.x + second.cell.x &&
                 from.y + first.cell.y == other_from.y + second.cell.y);
}

/* Looks at every actor after time in which none can take two steps. Gives whether any is moving. */
static bool check_steps(crowd_test *test) {
    pf_actor_info before[MOST_ACTORS + 1];
    bool has_changed[MOST_ACTORS + 1] = {false}, any_moved = false;
    const pf_actors changes = pf_crowd_changes(test->crowd);
    for (size_t i = 0; i < changes.count; i++) has_changed[changes.items[i]] = true;
    for (pf_actor actor = 1; actor <= MOST_ACTORS; actor++) {
        tracked_actor *tracked = &test->actors[actor];
        if (!tracked->exists) continue;
        const pf_actor_info old = before[actor] = tracked->seen;
        const pf_actor_info info = tracked->seen = pf_actor_get(test->crowd, actor);
        const bool moved = !same_cell(old.cell, info.cell);
        any_moved |= moved || old.behind != info.behind || info.move >= PF_STEP_JUMP;
        assert_true(has_changed[actor] || (!moved && old.state == info.state));
        for (pf_actor other = 1; other < actor; other++)
            if (test->actors[other].exists) check_pair(test, before, actor, other);
        if (!moved) continue;
        assert_true(tracked->options.speed > 0);
        assert_true(!tracked->options.pinned || tracked->order != NO_ORDER);
        assert_true(!model_fits(world_of(test, actor), old.cell) ||
                    model_step_cost(world_of(test, actor), old.cell, info.cell) < INFINITY);
    }
    if (any_moved) check_cells(test);
    return any_moved;
}

static void look_again(crowd_test *test) {
    for (pf_actor actor = 1; actor <= MOST_ACTORS; actor++)
        test->actors[actor].seen = pf_actor_get(test->crowd, actor);
}

static bool let_time_pass(crowd_test *test, int timing) {
    const double seconds = 0.01 + below(test, 10) / 100.0;
    if (timing == TURNS) ran_out(test, pf_crowd_turn(test->crowd));
    if (timing == UPDATES) ran_out(test, pf_crowd_update(test->crowd, seconds));
    for (pf_actor actor = 1; timing == OWN_UPDATES && actor <= MOST_ACTORS; actor++)
        if (test->actors[actor].exists) ran_out(test, pf_actor_update(test->crowd, actor, seconds));
    return check_steps(test);
}

/* ---- Calls ---- */

/* 0 if it happens on none. */
static pf_actor some_actor(crowd_test *test) {
    for (int tries = 0; tries < 12; tries++) {
        const pf_actor actor = 1 + (pf_actor)below(test, MOST_ACTORS);
        if (test->actors[actor].exists) return actor;
    }
    return 0;
}

static pf_actor_options random_options(crowd_test *test, int agent) {
    pf_actor_options options = {test->grids[agent], .speed = 3 + below(test, 6),
                                .patience = below(test, 3)};
    if (test->timing == TURNS && percent(test, 10)) options.speed = 0.5;
    if (percent(test, 2)) options.speed = 0;
    options.pinned = percent(test, 10);
    return options;
}

static void add_actor(crowd_test *test) {
    int count = 0;
    for (pf_actor actor = 1; actor <= MOST_ACTORS; actor++) count += test->actors[actor].exists;
    const int agent = percent(test, 80) ? 0 : below(test, AGENTS);
    const pf_actor_options options = random_options(test, agent);
    const pf_cell cell = random_cell(&test->gen, &test->worlds[agent]);
    if (count == MOST_ACTORS) return;
    pf_actor actor = 0;
    const pf_status status = pf_crowd_add(test->crowd, cell, &options, &actor);
    if (ran_out(test, status)) return;
    assert_int_equal(status == PF_OK || status == PF_OCCUPIED,
                     model_fits(&test->worlds[agent], cell));
    if (status == PF_OK) test->actors[actor] = (tracked_actor){true, agent, .options = options};
}

static void change_actor(crowd_test *test, pf_actor actor) {
    tracked_actor *tracked = &test->actors[actor];
    const int choice = below(test, 5);
    if (choice == 0) {
        pf_crowd_remove(test->crowd, actor);
        tracked->exists = false;
    } else if (choice == 1) {
        pf_actor_stop(test->crowd, actor);
        tracked->order = NO_ORDER;
    } else if (choice == 2) {
        const pf_cell cell = random_cell(&test->gen, world_of(test, actor));
        if (pf_actor_place(test->crowd, actor, cell) == PF_OK) tracked->order = NO_ORDER;
    } else {
        const int agent =
            tracked->seen.behind == 0 && tracked->seen.move < PF_STEP_JUMP && choice == 3
                ? below(test, AGENTS)
                : tracked->agent;
        const pf_actor_options options = random_options(test, agent);
        /* Stopped in mid-step, it would rightly stop its followers there too. */
        const bool is_stepping = tracked->seen.behind > 0 || tracked->seen.move != PF_STEP_WALK;
        if (options.speed == 0 && is_stepping) return; /* it would stay half way for ever */
        const pf_status status = pf_actor_configure(test->crowd, actor, &options);
        if (ran_out(test, status) || status != PF_OK) return;
        tracked->agent = agent;
        tracked->options = options;
    }
}

/* An actor cannot stay in the air, so a goal there stands for the cell that it would fall to. */
static pf_cell goal_on_ground(const model *world, pf_cell goal) {
    const bool falls = model_in_air(world, goal) && model_landing(world, goal).x >= 0;
    return falls ? model_landing(world, goal) : goal;
}

static void give_order(crowd_test *test, pf_actor actor) {
    tracked_actor *tracked = &test->actors[actor];
    question asked;
    random_question(&test->gen, world_of(test, actor), &asked);
    asked.options.costs = NULL;
    const bool is_plain = percent(test, 60), flees = !is_plain && percent(test, 25);
    const pf_options *options = is_plain ? NULL : &asked.options;
    const pf_status status = flees ? pf_actor_flee(test->crowd, actor, asked.start, options)
                                   : pf_actor_go(test->crowd, actor, asked.start, options);
    if (ran_out(test, status)) return;
    const bool is_new = tracked->order == NO_ORDER || !same_cell(tracked->goal, asked.start);
    tracked->order = is_plain ? PLAIN_GO : OTHER_ORDER;
    tracked->goal = asked.start;
    const model *world = world_of(test, actor);
    const pf_cell goal = goal_on_ground(world, asked.start);
    if (flees || !is_new || !model_fits(world, tracked->seen.cell) ||
        model_in_air(world, tracked->seen.cell) || model_in_air(world, goal))
        return;
    const pf_status wanted =
        pf_reachable(test->grids[tracked->agent], tracked->seen.cell, goal, options);
    if (!ran_out(test, wanted)) assert_status(status, wanted);
}

static void send_group(crowd_test *test) {
    pf_actor group[MOST_ACTORS];
    size_t count = 0;
    for (pf_actor actor = 1; actor <= MOST_ACTORS; actor++)
        if (test->actors[actor].exists && percent(test, 60)) group[count++] = actor;
    const pf_status status = pf_crowd_send(test->crowd, (pf_actors){group, count},
                                           random_cell(&test->gen, test->worlds));
    if (ran_out(test, status) || status != PF_OK) return;
    while (count > 0) test->actors[group[--count]].order = OTHER_ORDER;
}

/* The same edit is drawn for each agent. Only one allocation fails, so a second try must work. */
static void edit_level(crowd_test *test) {
    const generator gen = test->gen;
    const model before = test->worlds[0];
    for (int agent = 0; agent < AGENTS; agent++) {
        const pf_movement movement = test->worlds[agent].movement;
        do {
            test->gen = gen;
            test->worlds[agent] = before;
        } while (ran_out(test, random_edit(&test->gen, &test->worlds[agent], test->grids[agent])));
        test->worlds[agent].movement = movement;
    }
    test->had_slow_link |= has_slow_link(test->worlds);
}

static void compare_with_list(crowd_test *test) {
    const int agent = below(test, AGENTS);
    pf_grid *grid = test->grids[agent];
    const pf_cell start = random_cell(&test->gen, &test->worlds[agent]),
                  goal = random_cell(&test->gen, &test->worlds[agent]);
    pf_options listed = {0};
    if (ran_out(test, pf_crowd_cells(test->crowd, &listed.blocked))) return;
    double wanted = 0, got = 0;
    const pf_status by_list = pf_distance(grid, start, goal, &listed, &wanted);
    const pf_status by_crowd =
        pf_distance(grid, start, goal, &(pf_options){.crowd = test->crowd}, &got);
    if (ran_out(test, by_list) || ran_out(test, by_crowd)) return;
    assert_status(by_crowd, by_list);
    assert_true(got == wanted);

    pf_field *field = NULL;
    pf_cell wanted_step = {0}, step = {0};
    if (ran_out(test, pf_field_create(grid, (pf_cells){&goal, 1}, NULL, &field))) return;
    const pf_status from_list = pf_field_next(field, start, listed.blocked, &wanted_step);
    const pf_status from_crowd = pf_crowd_field_next(test->crowd, field, start, &step);
    pf_field_destroy(field);
    if (ran_out(test, from_list) || ran_out(test, from_crowd)) return;
    assert_status(from_crowd, from_list);
    assert_true(same_cell(step, wanted_step));
}

static void make_call(crowd_test *test, int choice) {
    const pf_actor actor = some_actor(test);
    if (choice < 7 || !actor) {
        add_actor(test);
    } else if (choice < 14) {
        give_order(test, actor);
    } else if (choice < 15) {
        send_group(test);
    } else if (choice < 17) {
        change_actor(test, actor);
    } else if (choice < 21) {
        edit_level(test);
    } else if (choice < 23) {
        compare_with_list(test);
    } else {
        const int timing = test->timing < TIMINGS ? test->timing : below(test, TIMINGS);
        for (int left = below(test, 8); left >= 0; left--) let_time_pass(test, timing);
    }
    look_again(test);
}

/* ---- At rest ---- */

static void check_state(const crowd_test *test, const tracked_actor *tracked) {
    const pf_actor_info info = tracked->seen;
    const model *world = &test->worlds[tracked->agent];
    if (tracked->order != PLAIN_GO || tracked->options.speed == 0 ||
        !model_fits(world, info.cell) || model_in_air(world, info.cell))
        return;
    /* It arrived below a goal in the air, which an edit may since have filled or held up. */
    if (info.state == PF_ARRIVED && info.cell.x == tracked->goal.x &&
        info.cell.y > tracked->goal.y &&
        pf_grid_movement(test->grids[tracked->agent]).view == PF_SIDE_VIEW)
        return;
    const pf_cell goal = goal_on_ground(world, tracked->goal);
    const pf_status route = model_in_air(world, goal)
                                ? PF_UNREACHABLE
                                : pf_reachable(test->grids[tracked->agent], info.cell, goal, NULL);
    if (ran_out(test, route)) return;
    assert_status(info.reason, route);
    assert_int_equal(info.state, route != PF_OK               ? PF_STUCK
                                 : same_cell(info.cell, goal) ? PF_ARRIVED
                                                              : PF_WAITING);
}

static void come_to_rest(crowd_test *test) {
    enum { QUIET = 300, LONGEST = 200000 };
    const int timing = test->had_slow_link ? TURNS : test->timing % TIMINGS;
    int quiet = 0;
    for (int time = 0; quiet < QUIET; time++) {
        assert_true(time < LONGEST);
        quiet = let_time_pass(test, timing) ? 0 : quiet + 1;
    }
    for (pf_actor actor = 1; actor <= MOST_ACTORS; actor++)
        if (test->actors[actor].exists) check_state(test, &test->actors[actor]);
}

void run_crowd_operations(uint64_t seed, const uint8_t *script, size_t calls,
                          const pf_allocator *allocator) {
    enum { CHOICES = 32 };
    crowd_test *test = calloc(1, sizeof *test);
    assert_non_null(test);
    test->gen = generator_from(seed);
    test->may_fail = allocator;
    test->timing = below(test, TIMINGS + 1);
    const int side = percent(test, 80)        ? 10
                     : test->gen.is_side_view ? SIDE_MODEL_HEIGHT
                                              : 36,
              walls = below(test, 30);
    test->worlds[0] = random_small_model(&test->gen, side, walls);
    for (int agent = 0; agent < AGENTS; agent++) {
        model *world = &test->worlds[agent];
        *world = test->worlds[0];
        if (!world->movement.stagger && agent < world->width && agent < world->height)
            world->movement.size = 1 + agent;
        if (test->gen.is_side_view) {
            world->movement.size = agent == 2 ? 2 : 1;
            world->movement.height = agent > 0 ? 2 : 1;
        }
        while (ran_out(test, model_build(world, allocator, &test->grids[agent])))
            pf_grid_destroy(test->grids[agent]);
    }
    while (ran_out(test, pf_crowd_create(test->grids[0], &test->crowd))) continue;
    for (size_t call = 0; call < calls; call++)
        make_call(test, script ? script[call] % CHOICES : below(test, CHOICES));
    if (!allocator) come_to_rest(test);
    pf_crowd_destroy(test->crowd);
    for (int agent = 0; agent < AGENTS; agent++) pf_grid_destroy(test->grids[agent]);
    free(test);
}
