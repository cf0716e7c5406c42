#include "core/oracle.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "core/side_model.h"
#include "core/sight_model.h"
#include "helpers/test.h"

#define TOLERANCE 1e-7
#define FRACTION_TOLERANCE 1e-4 /* of a field whose values are rounded */
#define assert_cost(got, want) assert_true(fabs((got) - (want)) < TOLERANCE)

typedef struct {
    pf_status status;
    double cost;
    size_t goal;
    int moves; /* from the route's end to its goal, at most */
    bool is_partial;
} expectation;

static int cell_count(const model *world) {
    return world->width * world->height;
}

static double goal_cost(const pf_options *options, size_t goal) {
    return options->costs ? options->costs[goal] : 0;
}

static bool is_too_far(const pf_options *options, double cost) {
    return options->has_max_cost && cost > options->max_cost + TOLERANCE;
}

static bool is_hidden(const model *world, const pf_options *options, pf_cell goal, int index) {
    return options->sight && !model_visible(world, model_cell(world, index), goal);
}

/* Only a goal itself may be in the air. */
static bool may_stop_at(const model *world, pf_cell goal, int index) {
    return index == model_index(world, goal) || !model_in_air(world, model_cell(world, index));
}

/* Each goal's own cost, on the places within reach of it. */
static void place_goals(const model *world, pf_cells goals, const pf_options *options,
                        double *costs) {
    for (int i = 0; i < cell_count(world); i++) costs[i] = INFINITY;
    for (size_t goal = 0; goal < goals.count; goal++) {
        if (!model_contains(world, goals.items[goal])) continue;
        int moves[MODEL_CELLS];
        model_moves_from(world, goals.items[goal], options->within, moves);
        for (int i = 0; i < cell_count(world); i++)
            if (moves[i] <= options->within && model_fits(world, model_cell(world, i)) &&
                !world->closed[i] && may_stop_at(world, goals.items[goal], i) &&
                !is_hidden(world, options, goals.items[goal], i))
                costs[i] = fmin(costs[i], goal_cost(options, goal));
    }
}

/* The costs from, or to, those places. */
static void flood(const model *world, pf_cells sources, bool towards, const pf_options *options,
                  double *costs) {
    place_goals(world, sources, options, costs);
    model_dijkstra(world, towards, costs);
    for (int i = 0; i < cell_count(world); i++)
        if (is_too_far(options, costs[i])) costs[i] = INFINITY;
}

static pf_status status_of_ends(const model *world, const question *asked) {
    const bool may_be_solid = asked->options.within > 0 || asked->options.closest;
    pf_status status = PF_UNREACHABLE;
    for (size_t i = asked->goals.count; i-- > 0 && status != PF_OK;) {
        const pf_cell goal = asked->goals.items[i];
        status = may_be_solid || model_fits(world, goal) ? PF_OK : PF_GOAL_BLOCKED;
        if (!model_contains(world, goal)) status = PF_OUT_OF_BOUNDS;
    }
    if (status == PF_OUT_OF_BOUNDS || !model_contains(world, asked->start)) return PF_OUT_OF_BOUNDS;
    return model_fits(world, asked->start) ? status : PF_START_BLOCKED;
}

/* Takes the cheapest end that is within reach of a goal or, with `closest`, nearest to one. */
static expectation choose_end(const model *world, pf_cells goals, const pf_options *options,
                              const double *costs) {
    expectation best = {options->has_max_cost ? PF_TOO_FAR : PF_UNREACHABLE, INFINITY, 0,
                        options->closest ? INT_MAX : options->within, false};
    double least = INFINITY;
    for (size_t goal = 0; goal < goals.count; goal++) {
        if (!model_contains(world, goals.items[goal])) continue;
        int moves[MODEL_CELLS];
        model_moves_from(world, goals.items[goal], best.moves, moves);
        for (int i = 0; i < cell_count(world); i++) {
            const int gap = moves[i] > options->within ? moves[i] : options->within;
            const double total = costs[i] + goal_cost(options, goal);
            if (isinf(total) || is_too_far(options, total) || gap > best.moves) continue;
            if (gap == best.moves && total >= least - TOLERANCE) continue;
            if (is_hidden(world, options, goals.items[goal], i) ||
                !may_stop_at(world, goals.items[goal], i))
                continue;
            best = (expectation){PF_OK, costs[i], goal, gap, false};
            least = total;
        }
    }
    return best;
}

static expectation expect(const model *world, const question *asked) {
    const pf_status status = status_of_ends(world, asked);
    if (status != PF_OK) return (expectation){.status = status};
    double costs[MODEL_CELLS];
    flood(world, (pf_cells){&asked->start, 1}, false, &(pf_options){0}, costs);
    pf_options options = asked->options;
    options.closest = false;
    expectation best = choose_end(world, asked->goals, &options, costs);
    if (best.status == PF_OK || !asked->options.closest) return best;
    options.costs = NULL;
    best = choose_end(world, asked->goals, &options, costs);
    if (best.status == PF_OK) return best;
    if (options.sight) options.within = 0;
    options.sight = false;
    options.closest = true;
    best = choose_end(world, asked->goals, &options, costs);
    best.is_partial = true;
    return best;
}

static void assert_walkable(const model *world, const pf_route *route, pf_cell start, double cost) {
    double total = 0;
    assert_true(same_cell(pf_route_at(route, 0), start));
    for (int32_t step = 1; step <= route->length; step++)
        total += model_step_cost(world, pf_route_at(route, step - 1), pf_route_at(route, step));
    assert_cost(total, cost);
    assert_cost(route->cost, cost);
}

static void assert_as_if_fresh(const model *world, const question *asked, const pf_route *route) {
    pf_grid *fresh = NULL;
    pf_route cold = {0};
    assert_ok(model_build(world, NULL, &fresh));
    assert_ok(pf_nearest(fresh, asked->start, asked->goals, &asked->options, &cold));
    assert_int_equal(route->turn_count, cold.turn_count);
    assert_memory_equal(route->turns, cold.turns, cold.turn_count * sizeof *cold.turns);
    pf_route_free(&cold);
    pf_grid_destroy(fresh);
}

/* Asserts the status, unless memory ran out. Returns whether there is an answer to look at. */
static bool answered(pf_status status, pf_status wanted, pf_status *outcome) {
    if (status == PF_NO_MEMORY)
        *outcome = status;
    else
        assert_status(status, wanted);
    return status == PF_OK;
}

static void check_shortcuts(pf_grid *grid, const question *asked, expectation wanted,
                            const pf_route *route, pf_status *outcome) {
    const pf_cell start = asked->start, goal = asked->goals.items[0];
    const pf_options *options = &asked->options;
    double cost = 0;
    pf_cell next = {0};
    answered(pf_reachable(grid, start, goal, options), wanted.status, outcome);
    if (answered(pf_distance(grid, start, goal, options, &cost), wanted.status, outcome))
        assert_cost(cost, wanted.cost);
    if (answered(pf_step(grid, start, goal, options, &next), wanted.status, outcome))
        assert_true(same_cell(next, pf_route_at(route, route->length > 0)));
}

pf_status check_route(const model *world, pf_grid *grid, const question *asked) {
    const model seen =
        model_under(world, &asked->options, (pf_cells){&asked->start, 1}, asked->goals);
    const expectation wanted = expect(&seen, asked);
    pf_status outcome = PF_OK;
    pf_route route = {0};
    if (answered(pf_nearest(grid, asked->start, asked->goals, &asked->options, &route),
                 wanted.status, &outcome)) {
        int moves[MODEL_CELLS];
        model_moves_from(world, asked->goals.items[wanted.goal], wanted.moves, moves);
        assert_walkable(&seen, &route, asked->start, wanted.cost);
        const int end = model_index(world, pf_route_at(&route, route.length));
        assert_true(moves[end] <= wanted.moves);
        assert_int_equal(route.goal, wanted.goal);
        assert_true(wanted.is_partial ||
                    !is_hidden(world, &asked->options, asked->goals.items[wanted.goal], end));
        assert_int_equal(route.partial, wanted.is_partial);
        assert_true(pf_route_valid(grid, &route, 0));
        assert_as_if_fresh(world, asked, &route);
    }
    if (asked->goals.count == 1 && outcome == PF_OK)
        check_shortcuts(grid, asked, wanted, &route, &outcome);
    pf_route_free(&route);
    return outcome;
}

typedef struct {
    model seen;
    bool is_range;
    double tolerance;
    double costs[MODEL_CELLS], goal_costs[MODEL_CELLS];
} field_expectation;

static void expect_field(const model *world, const question *asked, field_expectation *wanted) {
    pf_options options = asked->options;
    wanted->seen = model_under(world, &options, asked->goals, (pf_cells){0});
    if (wanted->is_range) {
        model_add_stops(&wanted->seen, options.stop, asked->goals);
        options.within = 0;
    }
    wanted->tolerance = TOLERANCE;
    for (size_t goal = 0; goal < asked->goals.count; goal++)
        if (fmod(goal_cost(&options, goal), 1) != 0) wanted->tolerance = FRACTION_TOLERANCE;
    place_goals(&wanted->seen, asked->goals, &options, wanted->goal_costs);
    flood(&wanted->seen, asked->goals, !wanted->is_range, &options, wanted->costs);
}

/* Returns false if memory ran out. */
static bool has_right_cell(const field_expectation *wanted, pf_field *field, int index) {
    const model *world = &wanted->seen;
    const double *costs = wanted->costs;
    const pf_cell cell = model_cell(world, index);
    pf_status outcome = PF_OK;
    pf_cell next = {0};
    double cost = 0;
    if (!answered(pf_field_cost(field, cell, &cost), isinf(costs[index]) ? PF_UNREACHABLE : PF_OK,
                  &outcome))
        return outcome == PF_OK;
    assert_true(fabs(cost - costs[index]) < wanted->tolerance);
    const pf_status status = pf_field_next(field, cell, (pf_cells){0}, &next);
    if (status == PF_OK) {
        const double step = wanted->is_range ? model_step_cost(world, next, cell)
                                             : model_step_cost(world, cell, next);
        const double *rest = model_in_air(world, next) ? wanted->goal_costs : costs;
        assert_true(fabs(step + rest[model_index(world, next)] - cost) < wanted->tolerance);
        assert_true(wanted->goal_costs[index] > costs[index] || wanted->tolerance > TOLERANCE);
    } else if (status != PF_NO_MEMORY) {
        assert_true(fabs(wanted->goal_costs[index] - cost) < wanted->tolerance);
    }
    return status != PF_NO_MEMORY;
}

static bool has_right_cells(const field_expectation *wanted, pf_field *field) {
    int unlisted = 0;
    for (int i = 0; i < cell_count(&wanted->seen); i++) {
        if (!has_right_cell(wanted, field, i)) return false;
        unlisted +=
            !isinf(wanted->costs[i]) && !model_in_air(&wanted->seen, model_cell(&wanted->seen, i));
    }
    pf_status status = PF_OK;
    pf_cell cell = {0};
    double cost = 0;
    for (size_t cursor = 0; (status = pf_field_each(field, &cursor, &cell, &cost)) == PF_OK;
         unlisted--)
        assert_true(fabs(cost - wanted->costs[model_index(&wanted->seen, cell)]) <
                    wanted->tolerance);
    assert_true(status == PF_NO_MEMORY || unlisted == 0);
    return status != PF_NO_MEMORY;
}

pf_status check_field(const model *world, pf_field *field, const question *asked, bool is_range) {
    field_expectation wanted;
    wanted.is_range = is_range;
    expect_field(world, asked, &wanted);
    /* A field floods only as far as it is read, so a glance leaves it half done for the next edit.
     */
    if (model_contains(world, asked->start) &&
        !has_right_cell(&wanted, field, model_index(world, asked->start)))
        return PF_NO_MEMORY;
    if (asked->start.x % 2 && !has_right_cells(&wanted, field)) return PF_NO_MEMORY;
    double cost = 0;
    if (pf_field_cost(field, asked->start, &cost) != PF_OK) return PF_OK;

    pf_status outcome = PF_OK;
    pf_route route = {0};
    if (answered(pf_field_route(field, asked->start, &route), PF_OK, &outcome)) {
        assert_true(same_cell(pf_route_at(&route, is_range ? route.length : 0), asked->start));
        assert_walkable(&wanted.seen, &route, pf_route_at(&route, 0), route.cost);
        const int end = model_index(world, pf_route_at(&route, is_range ? 0 : route.length));
        assert_true(fabs(route.cost + wanted.goal_costs[end] - cost) < wanted.tolerance);
    }
    pf_route_free(&route);
    return outcome;
}

/* A cell is worth -1.2 times the threats' cost to reach it, or a walk to a better cell if that
 * comes to less. The threats' own cells cost 3 more to walk through. Returns the highest
 * cost that a cell can have. */
static double expect_flee_costs(model *seen, const question *asked, double *costs) {
    model unavoided = *seen;
    memset(unavoided.extra_cost, 0, sizeof unavoided.extra_cost);
    flood(&unavoided, asked->goals, false, &asked->options, costs);
    for (int i = 0; i < cell_count(seen); i++) {
        if (model_in_air(seen, model_cell(seen, i))) costs[i] = INFINITY;
        if (!isinf(costs[i])) costs[i] *= -1.2;
        bool is_threat = false;
        for (size_t goal = 0; goal < asked->goals.count; goal++)
            is_threat |= same_cell(asked->goals.items[goal], model_cell(seen, i));
        seen->extra_cost[i] += is_threat ? 3 : 0;
    }
    model_dijkstra(seen, true, costs);
    double lowest = asked->goals.count > 0 ? INFINITY : 0;
    for (size_t goal = 0; goal < asked->goals.count; goal++)
        lowest = fmin(lowest, goal_cost(&asked->options, goal));
    return -1.2 * lowest;
}

static pf_status assert_flee_costs(const model *seen, pf_field *field, const double *costs,
                                   double highest) {
    for (int i = 0; i < cell_count(seen); i++) {
        const pf_cell cell = model_cell(seen, i);
        pf_cell next = {0};
        double cost = 0;
        const pf_status status = pf_field_cost(field, cell, &cost);
        if (status == PF_NO_MEMORY) return status;
        if (status != PF_OK) {
            assert_true(costs[i] > highest - FRACTION_TOLERANCE);
            continue;
        }
        assert_true(fabs(cost - costs[i]) < FRACTION_TOLERANCE);
        if (pf_field_next(field, cell, (pf_cells){0}, &next) == PF_OK)
            assert_true(costs[model_index(seen, next)] < cost + FRACTION_TOLERANCE);
    }
    return PF_OK;
}

pf_status check_flee(const model *world, pf_grid *grid, const question *asked) {
    model seen = model_under(world, &asked->options, asked->goals, (pf_cells){0});
    double costs[MODEL_CELLS];
    const double highest = expect_flee_costs(&seen, asked, costs);
    pf_field *towards = NULL, *away = NULL;
    pf_status outcome = PF_OK;
    if (answered(pf_field_create(grid, asked->goals, &asked->options, &towards), PF_OK, &outcome) &&
        answered(pf_field_flee(towards, &away), PF_OK, &outcome))
        outcome = assert_flee_costs(&seen, away, costs, highest);
    pf_field_destroy(away);
    pf_field_destroy(towards);
    return outcome;
}

pf_status check_regions(const model *world, pf_grid *grid) {
    int components[MODEL_CELLS];
    uint32_t labels[MODEL_CELLS] = {0}; /* of each component */
    model_components(world, components);
    for (int i = 0; i < cell_count(world); i++) {
        uint32_t label = 0;
        pf_status outcome = PF_OK;
        if (!answered(pf_region(grid, model_cell(world, i), &label), PF_OK, &outcome))
            return outcome;
        if (model_in_air(world, model_cell(world, i))) {
            const pf_cell landing = model_landing(world, model_cell(world, i));
            uint32_t landing_label = 0;
            pf_region(grid, landing, &landing_label);
            assert_int_equal(label, landing_label);
            continue;
        }
        assert_int_equal(label != 0, model_fits(world, model_cell(world, i)));
        for (int other = 0; label && components[i] == i && other < i; other++)
            assert_int_not_equal(labels[other], label);
        if (components[i] == i) labels[i] = label;
        assert_int_equal(label, labels[components[i]]);
    }
    return PF_OK;
}

pf_status check_would_block(const model *world, pf_grid *grid, const question *asked) {
    const pf_cells walls = asked->options.blocked, starts = asked->options.avoid;
    model seen = *world;
    for (size_t i = 0; i < walls.count; i++)
        if (model_contains(world, walls.items[i]))
            seen.terrain[model_index(world, walls.items[i])] = (pf_terrain){0};
    double costs[MODEL_CELLS];
    flood(&seen, asked->goals, true, &(pf_options){0}, costs);
    bool strands = false, blocks = false;
    for (size_t i = 0; i < starts.count; i++)
        strands |= !model_contains(world, starts.items[i]) ||
                   isinf(costs[model_index(world, starts.items[i])]);
    pf_status outcome = PF_OK;
    if (answered(pf_would_block(grid, walls, starts, asked->goals, &blocks), PF_OK, &outcome))
        assert_int_equal(blocks, strands);
    return outcome;
}
