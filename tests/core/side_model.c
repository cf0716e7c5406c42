#include "core/side_model.h"

#include <math.h>
#include <string.h>

enum { CELLS = SIDE_MODEL_WIDTH * SIDE_MODEL_HEIGHT, RIGHT = 0, DOWN, LEFT, UP };

static int feature_at(const model *world, pf_cell cell) {
    return world->terrain[model_index(world, cell)].traits & PF_FEATURE;
}

static pf_cell foot(const model *world, pf_cell place, int nth) {
    return (pf_cell){(place.x + nth) % world->width, place.y};
}

static bool is_on_ladder(const model *world, pf_cell place) {
    for (int nth = 0; model_contains(world, place) && nth < world->movement.size; nth++)
        if (feature_at(world, foot(world, place, nth)) == PF_LADDER) return true;
    return false;
}

bool model_is_held(const model *world, pf_cell cell) {
    if (!model_fits(world, cell)) return false;
    const pf_cell lower = {cell.x, cell.y + 1};
    for (int nth = 0; nth < world->movement.size; nth++) {
        const pf_cell own = foot(world, cell, nth), under = foot(world, lower, nth);
        if (feature_at(world, own) == PF_LADDER || feature_at(world, own) == PF_ROPE) return true;
        if (!model_contains(world, under)) continue;
        const int feature = feature_at(world, under);
        if (feature == PF_LADDER || feature == PF_PLATFORM || model_is_fenced(world, own, under) ||
            (feature != PF_HAZARD && !world->terrain[model_index(world, under)].cost))
            return true;
    }
    return model_fits(world, lower) && !model_allows_move(world, cell, DOWN);
}

static bool has_link(const model *world, pf_cell cell, bool leaving) {
    for (const model_pair *link = world->links; link < world->links + world->link_count; link++)
        if (same_cell(leaving ? link->from : link->to, cell)) return true;
    return false;
}

bool model_in_air(const model *world, pf_cell cell) {
    return world->movement.view == PF_SIDE_VIEW && model_fits(world, cell) &&
           !model_is_held(world, cell) && !has_link(world, cell, true) &&
           !has_link(world, cell, false);
}

pf_cell model_landing(const model *world, pf_cell cell) {
    for (int rows = 0; model_fits(world, cell); rows++, cell.y++)
        if (model_is_held(world, cell))
            return world->movement.has_max_fall && rows > world->movement.max_fall
                       ? (pf_cell){-1, -1}
                       : cell;
    return (pf_cell){-1, -1};
}

/* ---- What is known of the last model that was asked about ---- */

static struct {
    model world;
    bool is_held[CELLS], is_in_air[CELLS], may_end[CELLS], has_steps[CELLS];
    int next[CELLS][4]; /* where a move leads if walls allow it, or -1 */
    double steps[CELLS][CELLS];
} known;

static bool same_movement(pf_movement one, pf_movement other) {
    return one.size == other.size && one.height == other.height && one.jump == other.jump &&
           one.leap == other.leap && one.has_max_fall == other.has_max_fall &&
           one.max_fall == other.max_fall && one.wrap == other.wrap;
}

static void learn(const model *world) {
    const size_t count = (size_t)world->width * (size_t)world->height;
    const model *last = &known.world;
    if (last->width == world->width && last->height == world->height &&
        same_movement(last->movement, world->movement) && last->link_count == world->link_count &&
        last->fence_count == world->fence_count &&
        !memcmp(last->terrain, world->terrain, count * sizeof *world->terrain) &&
        !memcmp(last->extra_cost, world->extra_cost, count * sizeof *world->extra_cost) &&
        !memcmp(last->stops, world->stops, count) && !memcmp(last->closed, world->closed, count) &&
        !memcmp(last->links, world->links, sizeof world->links) &&
        !memcmp(last->fences, world->fences, (size_t)world->fence_count * sizeof *world->fences))
        return;
    known.world = *world;
    for (int i = 0; i < (int)count; i++) {
        const pf_cell cell = model_cell(world, i);
        known.is_held[i] = model_is_held(world, cell);
        known.is_in_air[i] = model_in_air(world, cell);
        known.may_end[i] = known.is_in_air[i] || (!known.is_held[i] && has_link(world, cell, true));
        known.has_steps[i] = false;
        for (int direction = 0; direction < 4; direction++)
            known.next[i][direction] =
                model_allows_move(world, cell, direction)
                    ? model_index(world, model_neighbour(world, cell, direction))
                    : -1;
    }
}

/* ---- One jump ---- */

enum { MOST_ROWS = 8 + 2 * SIDE_MODEL_HEIGHT, MOST_CHANCES = 96, SPAN = 2 * PF_MAX_DRIFT + 1 };

typedef struct {
    int cell, drift;
    int rows;    /* moved so far, up and then down */
    int chances; /* to change column, used or not */
    bool has_waited;
    double cost;
} body_state;

typedef struct {
    int apex;
    double speed; /* in columns, over the time of a fall of one row */
    double *steps;
    unsigned number;
} jump_trial;

static struct {
    unsigned trial;
    double cost;
} visits[MOST_ROWS + MOST_CHANCES][SPAN][2];

static bool move_body(body_state *body, int direction) {
    const model *world = &known.world;
    const int next = known.next[body->cell][direction];
    if (next < 0 || world->closed[next] || world->stops[body->cell]) return false;
    body->cell = next;
    body->drift += direction == RIGHT ? 1 : direction == LEFT ? -1 : 0;
    body->cost += world->terrain[next].cost + world->extra_cost[next];
    return body->drift >= -PF_MAX_DRIFT && body->drift <= PF_MAX_DRIFT;
}

static int chances_after(const jump_trial *trial, int rows) {
    const double since_apex =
        rows < trial->apex ? -sqrt(trial->apex - rows) : sqrt(rows - trial->apex);
    return (int)(trial->speed * (sqrt(trial->apex) + since_apex) + 1e-9);
}

static void end_at(const jump_trial *trial, body_state body) {
    trial->steps[body.cell] = fmin(trial->steps[body.cell], body.cost);
}

static void fly_on(const jump_trial *trial, body_state body) {
    const pf_movement movement = known.world.movement;
    const int phase = body.rows + body.chances, column = body.drift + PF_MAX_DRIFT;
    if (visits[phase][column][body.has_waited].trial == trial->number &&
        visits[phase][column][body.has_waited].cost <= body.cost)
        return;
    visits[phase][column][body.has_waited].trial = trial->number;
    visits[phase][column][body.has_waited].cost = body.cost;
    const bool is_hopping = movement.jump == 0 && trial->apex > 0 && body.rows == 1;
    if (known.may_end[body.cell] && !is_hopping) end_at(trial, body);

    const bool has_chance = body.chances < chances_after(trial, body.rows);
    const bool may_land = body.rows > trial->apex ||
                          (body.rows == trial->apex && trial->apex > 0 && movement.jump > 0);
    const int other_row = body.cell + (body.rows <= trial->apex ? 1 : -1) * known.world.width;
    for (int direction = RIGHT; direction <= LEFT; direction += LEFT) {
        body_state beside = body;
        if (!move_body(&beside, direction)) continue;
        beside.chances++;
        beside.has_waited = false;
        const int passed = has_chance ? known.next[other_row][direction] : -1;
        if (passed >= 0 && !known.world.closed[passed]) fly_on(trial, beside);
        if (!has_chance && may_land && body.has_waited && known.is_held[beside.cell])
            end_at(trial, beside);
        if (!has_chance && !is_hopping && body.has_waited && movement.leap > 0 &&
            known.is_in_air[beside.cell])
            end_at(trial, beside);
    }
    if (has_chance) {
        body.chances++;
        body.has_waited = true;
        fly_on(trial, body);
    } else if (may_land && known.is_held[body.cell]) {
        end_at(trial, body);
    } else if ((!movement.has_max_fall || body.rows - trial->apex < movement.max_fall) &&
               move_body(&body, body.rows++ < trial->apex ? UP : DOWN)) {
        fly_on(trial, body);
    }
}

static void try_jump(int from, int apex, double *steps) {
    static unsigned trials;
    const model *world = &known.world;
    const pf_movement movement = world->movement;
    const double leap = fmax(movement.leap - movement.size + 1, 0);
    const jump_trial trial = {apex, leap / 2 / sqrt(fmax(movement.jump, 1)), steps, ++trials};
    const bool is_held = known.is_held[from];
    const pf_cell lower = model_cell(world, from + world->width);
    if (apex > 0 || !is_held || !is_on_ladder(world, lower))
        fly_on(&trial,
               (body_state){from, .has_waited = is_held && (apex > 0 || movement.leap > 0)});
    for (int direction = RIGHT; is_held && (apex == 0 || movement.leap > 0) && direction <= LEFT;
         direction += LEFT) {
        body_state beside = {.cell = from};
        if (move_body(&beside, direction) && (apex > 0 || !known.is_held[beside.cell]))
            fly_on(&trial, beside);
    }
}

static const double *steps_from(int from) {
    const model *world = &known.world;
    const pf_cell cell = model_cell(world, from);
    double *steps = known.steps[from];
    if (known.has_steps[from]) return steps;
    known.has_steps[from] = true;
    for (int i = 0; i < world->width * world->height; i++) steps[i] = INFINITY;
    if (!model_fits(world, cell) || world->closed[from] || world->stops[from]) return steps;
    for (int direction = 0; known.is_held[from] && direction < 4; direction++) {
        body_state body = {.cell = from};
        if (move_body(&body, direction) && known.is_held[body.cell] &&
            (direction != UP || is_on_ladder(world, cell)) &&
            (direction != DOWN || is_on_ladder(world, model_cell(world, body.cell))))
            steps[body.cell] = body.cost;
    }
    const int highest = world->movement.jump ? world->movement.jump : world->movement.leap > 0;
    if (known.is_held[from] || known.is_in_air[from] || has_link(world, cell, false))
        for (int apex = 0; apex <= (known.is_held[from] ? highest : 0); apex++)
            try_jump(from, apex, steps);
    for (const model_pair *link = world->links; link < world->links + world->link_count; link++) {
        const int to = model_index(world, link->to);
        if (same_cell(link->from, cell) && model_fits(world, link->to) && !world->closed[to])
            steps[to] = fmin(steps[to], link->cost);
    }
    steps[from] = INFINITY;
    return steps;
}

const double *side_model_steps(const model *world, pf_cell from) {
    learn(world);
    return steps_from(model_index(world, from));
}

void side_model_flood(const model *world, bool towards, double *costs) {
    const int count = world->width * world->height;
    double passed_on[CELLS];
    learn(world);
    memcpy(passed_on, costs, (size_t)count * sizeof *costs);
    for (bool is_done[CELLS] = {0};;) {
        int least = -1;
        for (int i = 0; i < count; i++)
            if (!is_done[i] && !isinf(passed_on[i]) &&
                (least < 0 || passed_on[i] < passed_on[least]))
                least = i;
        if (least < 0) return;
        is_done[least] = true;
        for (int i = 0; i < count; i++) {
            const double cost =
                passed_on[least] + (towards ? steps_from(i)[least] : steps_from(least)[i]);
            if (cost < costs[i]) costs[i] = cost;
            if (!known.is_in_air[i]) passed_on[i] = costs[i];
        }
    }
}
