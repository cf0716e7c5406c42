/* PATHFIND_GRIDS in the environment asks for a longer run. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/crowd_operations.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"
#include "pathfind_crowd.h"

enum { SIDE = 6, CELLS = SIDE * SIDE, FEW = 3 };

static uint64_t seed_in_use;

static int name_the_seed(void **state) {
    (void)state;
    print_message("last seed: %llu\n", (unsigned long long)seed_in_use);
    return 0;
}

static uint64_t grids_or(uint64_t usual) {
    const char *wanted = getenv("PATHFIND_GRIDS");
    return wanted ? strtoull(wanted, NULL, 10) : usual;
}

static void no_bodies_ever_meet_and_all_come_to_rest(void **state) {
    (void)state;
    for (seed_in_use = 1; seed_in_use <= grids_or(80); seed_in_use++)
        run_crowd_operations(seed_in_use, NULL, 120, NULL);
    for (seed_in_use = SIDE_VIEW_SEED; seed_in_use < SIDE_VIEW_SEED + grids_or(60); seed_in_use++)
        run_crowd_operations(seed_in_use, NULL, 120, NULL);
}

static void a_few_operations(const pf_allocator *allocator, void *context) {
    (void)context;
    run_crowd_operations(seed_in_use, NULL, 60, allocator);
}

static void the_rules_hold_when_any_allocation_fails(void **state) {
    for (seed_in_use = 1; seed_in_use <= 8; seed_in_use++)
        fail_each_allocation(a_few_operations, state);
    for (seed_in_use = SIDE_VIEW_SEED; seed_in_use < SIDE_VIEW_SEED + 2; seed_in_use++)
        fail_each_allocation(a_few_operations, state);
}

/* ---- The oracle: a breadth-first search over the cells of all the actors ---- */

typedef struct {
    int count;
    int starts[FEW], goals[FEW];
    bool joins[CELLS][CELLS];

} puzzle;

typedef struct {
    bool seen[CELLS * CELLS * CELLS];
    int states[CELLS * CELLS * CELLS], count;
} state_queue;

static int state_of(const int cells[FEW]) {
    return (cells[2] * CELLS + cells[1]) * CELLS + cells[0];
}

static void visit(state_queue *queue, const int cells[FEW]) {
    if (!queue->seen[state_of(cells)]) queue->states[queue->count++] = state_of(cells);
    queue->seen[state_of(cells)] = true;
}

static bool is_among(const int *cells, int count, int cell) {
    while (count > 0 && cells[count - 1] != cell) count--;
    return count > 0;
}

static bool can_all_arrive(const puzzle *posed) {
    static state_queue queue;
    memset(queue.seen, 0, sizeof queue.seen);
    queue.count = 0;
    visit(&queue, posed->starts);
    for (int next = 0; next < queue.count; next++) {
        const int state = queue.states[next];
        const int at[FEW] = {state % CELLS, state / CELLS % CELLS, state / CELLS / CELLS};
        for (int i = 0; i < posed->count; i++) {
            int moved[FEW] = {at[0], at[1], at[2]};
            for (moved[i] = 0; moved[i] < CELLS; moved[i]++)
                if (posed->joins[at[i]][moved[i]] && !is_among(at, posed->count, moved[i]))
                    visit(&queue, moved);
        }
    }
    return queue.seen[state_of(posed->goals)];
}

static bool choose_cells(generator *gen, const model *world, int count, int *cells) {
    for (int i = 0; i < count; i++) {
        const pf_cell cell = random_cell(gen, world);
        cells[i] = model_index(world, cell);
        if (!model_fits(world, cell) || is_among(cells, i, cells[i])) return false;
    }
    return true;
}

/* Fails unless each actor could arrive if it were alone. */
static bool pose_puzzle(generator *gen, const model *world, pf_grid *grid, puzzle *posed) {
    *posed = (puzzle){.count = 2 + random_percent(&gen->seed, 70)};
    if (!choose_cells(gen, world, posed->count, posed->starts) ||
        !choose_cells(gen, world, posed->count, posed->goals))
        return false;
    for (int i = 0; i < posed->count; i++)
        if (pf_reachable(grid, model_cell(world, posed->starts[i]),
                         model_cell(world, posed->goals[i]), NULL) != PF_OK)
            return false;
    for (int from = 0; from < world->width * world->height; from++)
        for (int to = 0; to < world->width * world->height; to++)
            posed->joins[from][to] =
                model_step_cost(world, model_cell(world, from), model_cell(world, to)) < INFINITY;
    return true;
}

/* Gives how many have arrived. All the others must be waiting. */
static int play_until_quiet(generator *gen, pf_crowd *crowd, int count, int timing) {
    enum { QUIET = 200, LONGEST = 100000 };
    for (int time = 0, quiet = 0; quiet < QUIET; time++, quiet++) {
        const double seconds = 0.02 + random_below(&gen->seed, 20) / 100.0;
        assert_true(time < LONGEST);
        if (timing == 0) assert_ok(pf_crowd_turn(crowd));
        if (timing == 1) assert_ok(pf_crowd_update(crowd, seconds));
        for (pf_actor actor = 1; actor <= (pf_actor)count; actor++) {
            if (timing == 2) assert_ok(pf_actor_update(crowd, actor, seconds));
            if (pf_actor_get(crowd, actor).state == PF_WALKING) quiet = 0;
        }
    }
    int arrived = 0;
    for (pf_actor actor = 1; actor <= (pf_actor)count; actor++) {
        const pf_actor_info info = pf_actor_get(crowd, actor);
        arrived += same_cell(info.cell, info.goal);
        assert_int_equal(info.state, same_cell(info.cell, info.goal) ? PF_ARRIVED : PF_WAITING);
    }
    return arrived;
}

/* Adds to `counts` by whether all can arrive. */
static void play_puzzle(generator *gen, int counts[2]) {
    model world = random_small_model(gen, SIDE, 20 + random_below(&gen->seed, 30));
    pf_grid *grid = NULL;
    pf_crowd *crowd = NULL;
    puzzle posed;
    assert_ok(model_build(&world, NULL, &grid));
    for (int left = 4; left > 0; left--) assert_ok(random_edit(gen, &world, grid));
    assert_ok(pf_crowd_create(grid, &crowd));
    if (pose_puzzle(gen, &world, grid, &posed)) {
        const int timing = has_slow_link(&world) ? 0 : random_below(&gen->seed, 3);

        for (int i = 0; i < posed.count; i++) {
            pf_actor actor = 0;
            const pf_actor_options options = {.speed = 0.5 + random_below(&gen->seed, 12) / 2.0};
            assert_ok(pf_crowd_add(crowd, model_cell(&world, posed.starts[i]), &options, &actor));
            assert_ok(pf_actor_go(crowd, actor, model_cell(&world, posed.goals[i]), NULL));
        }
        const bool is_solvable = can_all_arrive(&posed);
        const int arrived = play_until_quiet(gen, crowd, posed.count, timing);
        if (is_solvable) assert_int_equal(arrived, posed.count);
        counts[is_solvable]++;
    }
    pf_crowd_destroy(crowd);
    pf_grid_destroy(grid);
}

static void two_or_three_arrive_whenever_they_can(void **state) {
    (void)state;
    int counts[2] = {0};
    for (seed_in_use = 1; seed_in_use <= 60 * grids_or(80); seed_in_use++)
        play_puzzle(&(generator){.seed = seed_in_use}, counts);
    assert_true(counts[true] > counts[false] && counts[false] > counts[true] / 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(no_bodies_ever_meet_and_all_come_to_rest, name_the_seed),
        cmocka_unit_test_teardown(two_or_three_arrive_whenever_they_can, name_the_seed),
        cmocka_unit_test_teardown(the_rules_hold_when_any_allocation_fails, name_the_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
