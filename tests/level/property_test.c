/* However a level came to be as it is, it equals one that was built so. */
#include <string.h>

#include "helpers/failing_allocator.h"
#include "level/sketch.h"

enum { MAX_SIDE = 6, MAX_CELLS = MAX_SIDE * MAX_SIDE, LEVELS = 3, MOVES = 40 };

static const char TILES[] = "......##~~_SEErRRTTU><]]J?";
static const char *const AGENTS[] = {NULL, "bat", "ogre", "bee"};
static const char CONFIG[] =
    "[tiles]\nwalkable = . ~\ncost.4 = ~\nkey.red = r\ndoor.red = R\n"
    "portal.a = T\nportal.b = U T\noneway.east = >\noneway.west = <\n"
    "fence.east = ] J\nfence.south = J\n"
    "[agent.bat]\nwalkable = . ~ _\nmoves = 8\nportal.a =\nopaque = '#'\n"
    "[agent.ogre]\nsize = 2\nkeys = red\nexit = r\nfence.east =\nfence.north = ~\n"
    "[agent.bee]\nmoves = 6\ncost.2 = ~";

/* What a level should be. */
typedef struct {
    int width, height;
    pf_tile tiles[MAX_CELLS];
    pf_override overrides[MAX_CELLS];
    uint8_t links[MAX_CELLS][MAX_CELLS];
    enum { BY_TILES, FENCED, UNFENCED } sides[MAX_CELLS][2]; /* to the east and the south */
} model;

typedef struct {
    pf_level *level;
    model expected;
} subject;

static pf_cell cell_of(const model *plan, int index) {
    return (pf_cell){index % plan->width, index / plan->width};
}

static pf_status set_side(pf_level *level, pf_cell cell, int side, bool is_fenced) {
    const pf_cell beyond = {cell.x + !side, cell.y + side};
    return is_fenced ? pf_level_fence(level, cell, beyond) : pf_level_unfence(level, beyond, cell);
}

static pf_tile random_tile(uint64_t *seed) {
    const char *tile = &TILES[random_below(seed, sizeof TILES - 1)];
    return *tile == '?' ? PF_NO_TILE : pf_tile_of_character(tile, 1);
}

static bool succeeded(pf_status status) {
    if (status != PF_NO_MEMORY) assert_ok(status);
    return status == PF_OK;
}

/* ---- Comparing ---- */

/* It has no agent but the default until its edits are done. */
static pf_level *build_afresh(const model *plan, pf_config *config) {
    pf_level *level = NULL;
    assert_ok(pf_level_create(NULL, plan->width, plan->height, plan->tiles, config, &level, NULL));
    const int count = plan->width * plan->height;
    for (int from = 0; from < count; from++) {
        assert_ok(pf_level_override(level, cell_of(plan, from), plan->overrides[from]));
        for (int side = 0; side < 2; side++)
            if (plan->sides[from][side] != BY_TILES)
                assert_ok(
                    set_side(level, cell_of(plan, from), side, plan->sides[from][side] == FENCED));
        for (int to = 0; to < count; to++)
            if (plan->links[from][to])
                assert_ok(pf_level_link(level, cell_of(plan, from), cell_of(plan, to),
                                        plan->links[from][to], true));
    }
    return level;
}

static void describe_step(void *text, pf_cell to, double cost) {
    pf_text_add(text, (const char *)&to, sizeof to);
    pf_text_add(text, (const char *)&cost, sizeof cost);
}

static void describe_grid(pf_grid *grid, const model *plan, pf_text *text) {
    const int count = plan->width * plan->height;
    pf_route route = {0};
    for (int i = 0; i < count; i++) {
        const pf_cell cell = cell_of(plan, i), goal = cell_of(plan, (7 * i + 3) % count);
        const pf_terrain terrain = pf_grid_get(grid, cell);
        pf_text_add(text, (const char *)&terrain, sizeof terrain);
        pf_each_step(grid, cell, describe_step, text);
        if (pf_find_route(grid, cell, goal, NULL, &route) != PF_OK) continue;
        for (int32_t step = 0; step <= route.length; step++)
            describe_step(text, pf_route_at(&route, step), route.cost);
    }
    pf_route_free(&route);
}

static pf_text describe(pf_level *level, const model *plan) {
    pf_text text = {0};
    for (int i = 0; i < plan->width * plan->height; i++) {
        pf_tile tile = 0;
        assert_ok(pf_level_get(level, cell_of(plan, i), NULL, &tile));
        assert_true(tile == plan->tiles[i]);
    }
    for (size_t i = 0; i < PF_COUNT(AGENTS); i++) {
        describe_grid(agent_named(level, AGENTS[i]), plan, &text);
        for (pf_marker_kind kind = 0; kind < PF_MARKER_KINDS; kind++)
            describe_markers(level, AGENTS[i], kind, &text);
    }
    return text;
}

static void assert_as_expected(subject *one) {
    pf_level *fresh = build_afresh(&one->expected, pf_level_config(one->level));
    pf_text got = describe(one->level, &one->expected), want = describe(fresh, &one->expected);
    assert_int_equal(got.size, want.size);
    assert_true(memcmp(got.bytes, want.bytes, want.size) == 0);
    pf_text_free(&got);
    pf_text_free(&want);
    pf_level_destroy(fresh);
}

/* ---- Playing ---- */

static void link_at_random(subject *one, int from, uint64_t *seed) {
    model *plan = &one->expected;
    const int count = plan->width * plan->height;
    const int to = (from + 1 + random_below(seed, count - 1)) % count, cost = random_below(seed, 4);
    const bool oneway = random_percent(seed, 50);
    if (!succeeded(pf_level_link(one->level, cell_of(plan, from), cell_of(plan, to), cost, oneway)))
        return;
    plan->links[from][to] = (uint8_t)cost;
    if (!oneway) plan->links[to][from] = (uint8_t)cost;
}

static void fence_at_random(subject *one, int index, uint64_t *seed) {
    model *plan = &one->expected;
    const int side = random_below(seed, 2);
    const bool is_fenced = random_percent(seed, 50);
    const pf_status status = set_side(one->level, cell_of(plan, index), side, is_fenced);
    if (status != PF_OUT_OF_BOUNDS && succeeded(status))
        plan->sides[index][side] = is_fenced ? FENCED : UNFENCED;
}

static bool closes(pf_tile tile, int side) {
    return tile == PF_CHARACTER('J') || (tile == PF_CHARACTER(']') && side == 0);
}

static void set_tile(model *plan, int index, pf_tile tile) {
    for (int side = 0; side < 2; side++)
        if (plan->sides[index][side] == UNFENCED && closes(tile, side) &&
            !closes(plan->tiles[index], side))
            plan->sides[index][side] = BY_TILES;
    plan->tiles[index] = tile;
}

static void edit_at_random(subject *one, uint64_t *seed) {
    model *plan = &one->expected;
    const int index = random_below(seed, plan->width * plan->height), kind = random_below(seed, 5);
    const pf_cell cell = cell_of(plan, index);
    const pf_tile tile = random_tile(seed);
    const pf_override override = (pf_override)random_below(seed, 3);
    if (kind == 0) link_at_random(one, index, seed);
    if (kind == 1 && succeeded(pf_level_override(one->level, cell, override)))
        plan->overrides[index] = override;
    if (kind == 2) fence_at_random(one, index, seed);
    if (kind > 2 && succeeded(pf_level_set(one->level, cell, NULL, tile)))
        set_tile(plan, index, tile);
}

static void ask_at_random(pf_level *level, uint64_t *seed) {
    const char *name = AGENTS[random_below(seed, PF_COUNT(AGENTS))];
    const size_t setting_count = (size_t)random_below(seed, 2);
    pf_grid *grid = NULL;
    if (succeeded(pf_level_agent(level, name, &(pf_setting){NULL, "solid", "~"}, setting_count,
                                 &grid, NULL)))
        pf_level_release_agent(level, grid);
    char *drawing = NULL;
    if (succeeded(pf_level_draw(level, NULL, NULL, &drawing))) pf_drawing_free(level, drawing);
}

static void replace_with_clone(const subject *source, subject *target) {
    pf_level *clone = NULL;
    if (!succeeded(pf_level_clone(source->level, &clone))) return;
    pf_level_destroy(target->level);
    *target = (subject){clone, source->expected};
}

/* Returns how many allocations the moves asked for. */
static size_t play(allocation_log *log, pf_config *config, uint64_t seed) {
    const pf_allocator allocator = failing_allocator(log);
    subject all[LEVELS] = {0};
    model *plan = &all[0].expected;
    plan->width = 2 + random_below(&seed, MAX_SIDE - 1);
    plan->height = 1 + random_below(&seed, MAX_SIDE);
    for (int i = 0; i < MAX_CELLS; i++) plan->tiles[i] = random_tile(&seed);
    succeeded(pf_level_create(&allocator, plan->width, plan->height, plan->tiles, config,
                              &all[0].level, NULL));
    for (int move = 0; all[0].level && move < MOVES; move++) {
        subject *one = &all[random_below(&seed, LEVELS)];
        const int kind = random_below(&seed, 10);
        if (!one->level) one = all;
        if (kind < 2) replace_with_clone(one, &all[random_below(&seed, LEVELS)]);
        if (kind == 2 || kind == 3) ask_at_random(one->level, &seed);
        if (kind > 3) edit_at_random(one, &seed);
        if (random_percent(&seed, 4) && log->fail_at == 0) assert_as_expected(one);
    }
    /* The comparison itself must not run out of memory. */
    const size_t requests = log->requests;
    log->fail_at = 0;
    for (subject *one = all; one < all + LEVELS; one++) {
        if (one->level) assert_as_expected(one);
        pf_level_destroy(one->level);
    }
    assert_int_equal(log->held, 0);
    return requests;
}

static void an_edited_level_equals_a_fresh_one(void **state) {
    for (uint64_t seed = 1; seed <= 400; seed++) play(&(allocation_log){0}, *state, seed);
}

static void a_failed_allocation_changes_nothing(void **state) {
    for (uint64_t seed = 1; seed <= 3; seed++)
        for (size_t failing = 1;
             play(&(allocation_log){.fail_at = failing}, *state, seed) >= failing;)
            failing++;
}

int main(void) {
    pf_config *config = config_of(CONFIG);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(an_edited_level_equals_a_fresh_one, config),
        cmocka_unit_test_prestate(a_failed_allocation_changes_nothing, config),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pf_config_release(config);
    return failures;
}
