#include <string.h>

#include "level/sketch.h"

static void assert_read_as(const char *rows, const char *config, const char *costs) {
    pf_level *level = sketch(rows, config);
    assert_costs(pf_level_grid(level), costs);
    pf_level_destroy(level);
}

static void floor_follows_the_config(void **state) {
    (void)state;
    assert_read_as("0.SE#1?", "", "1111###");
    assert_read_as("0.SE#1?", "[tiles]\nwalkable = 1", "##11#1#");
    assert_read_as("0.SE#1?", "[tiles]\nsolid = '#', S", "11#1#1#");
    assert_read_as("0.SE#1?", "[tiles]\nspawn =\nexit = 1", "11###1#");
    assert_read_as("012", "[tiles]\nwalkable = 0-2\nsolid = 1", "1#1");
    assert_read_as("012", "[tiles]\nsolid = !id=1", "#1#");
    assert_read_as("kDT>", "[tiles]\nkey.a = k\ndoor.a = D\nportal.a = T\noneway.east = >", "1#11");
}

static void selectors_leave_text_levels_to_the_defaults(void **state) {
    (void)state;
    const char *config = "[tiles]\nsolid = layer=Walls\nspawn = object class=start\nlayers = A";
    assert_read_as(".#S", config, "1#1");
}

static void the_highest_cost_applies_and_opens_nothing(void **state) {
    (void)state;
    assert_read_as(".~_", "[tiles]\nwalkable = . ~\ncost.5 = ~ _\ncost.3 = ~ .", "35#");
}

static void agents_replace_keys_and_inherit_the_rest(void **state) {
    (void)state;
    pf_level *level = sketch(".~_#R", "[tiles]\nwalkable = . ~\ncost.5 = ~\ndoor.red = R\n"
                                      "[agent.bat]\nwalkable = . ~ _\ncost.2 = ~\n"
                                      "[agent.cat]\nsolid = ~\nkeys = RED\n"
                                      "[agent.eel]\ncost.5 = .");
    assert_costs(pf_level_grid(level), "15###");
    assert_costs(agent_named(level, "bat"), "121##");
    assert_costs(agent_named(level, "cat"), "1###1");
    assert_costs(agent_named(level, "eel"), "51###");

    pf_grid *grid = NULL;
    pf_error error;
    assert_ok(pf_level_agent(level, "bat", &(pf_setting){NULL, "keys", "red"}, 1, &grid, NULL));
    assert_costs(grid, "121#1");
    assert_status(pf_level_agent(level, NULL, &(pf_setting){NULL, "mvoes", "8"}, 1, &grid, &error),
                  PF_BAD_INPUT);
    assert_non_null(strstr(error.cause, "did you mean \"moves\""));
    assert_status(pf_level_agent(level, "dog", NULL, 0, &grid, NULL), PF_NOT_FOUND);
    pf_level_destroy(level);

    level = sketch(".0#", "[agent.cat]\nsolid = 0");
    assert_costs(agent_named(level, "cat"), "1##");
    pf_level_destroy(level);
}

static bool is_opaque(pf_level *level, int x) {
    return pf_grid_get(pf_level_grid(level), (pf_cell){x, 0}).traits & PF_OPAQUE;
}

static void sight_is_blocked_by_walls_or_by_the_list(void **state) {
    (void)state;
    pf_level *level = sketch(".#_", "");
    assert_true(!is_opaque(level, 0) && is_opaque(level, 1) && is_opaque(level, 2));
    pf_level_destroy(level);
    level = sketch(".#_", "[tiles]\nopaque = . '#'");
    assert_true(is_opaque(level, 0) && is_opaque(level, 1) && !is_opaque(level, 2));
    assert_ok(pf_level_override(level, (pf_cell){1, 0}, PF_FORCED_FLOOR));
    assert_false(is_opaque(level, 1));
    pf_level_destroy(level);
}

static void exits_and_doors_join_side_to_side(void **state) {
    (void)state;
    pf_level *level = sketch("E.E.SS/EEE.RR/...E.B",
                             "[tiles]\ndoor.red = R\ndoor.blue = B\nkey.red = S\nkey.blue = S");
    assert_markers(level, PF_EXIT, "@0,0+2,0+0,1+1,1+2,1 @3,2");
    assert_markers(level, PF_SPAWN, "@4,0 @5,0");
    assert_markers(level, PF_DOOR, "red@4,1+5,1 blue@5,2");
    assert_markers(level, PF_KEY, "blue@4,0 red@4,0 blue@5,0 red@5,0");
    pf_level_destroy(level);
}

static void hexagonal_exits_join_by_their_true_sides(void **state) {
    (void)state;
    const char *staggers[] = {"odd-r", "even-r", "odd-q", "even-q"};
    for (int trial = 0; trial < 4 * 16 * 16; trial++) {
        const int one = trial / 16 % 16, other = trial % 16;
        char rows[] = "..../..../..../....";
        rows[one + one / 4] = rows[other + other / 4] = 'E';
        pf_text config = {0};
        pf_text_format(&config, "[movement]\nmoves = 6\nstagger = %s", staggers[trial / 256]);
        pf_level *level = sketch(rows, config.bytes);
        pf_markers exits;
        assert_ok(pf_level_markers(level, PF_EXIT, &exits));
        const double apart = distance(pf_level_grid(level), one % 4, one / 4, other % 4, other / 4);
        assert_int_equal(exits.count, apart <= 1 ? 1 : 2);
        pf_level_destroy(level);
        pf_text_free(&config);
    }
}

static void portals_and_one_way_tiles_shape_routes(void **state) {
    (void)state;
    pf_level *level =
        sketch("T.........T#U#U>.", "[tiles]\nportal.a = T\nportal.b = U\noneway.east = >");
    pf_grid *grid = pf_level_grid(level);
    assert_true(distance(grid, 1, 0, 10, 0) == 2);
    assert_true(distance(grid, 0, 0, 12, 0) == -1);
    assert_true(distance(grid, 12, 0, 16, 0) == 3);
    assert_true(distance(grid, 16, 0, 12, 0) == -1);
    pf_level_destroy(level);
}

static void a_portal_has_a_limit_of_cells(void **state) {
    (void)state;
    char rows[258] = "";
    memset(rows, 'T', 257);
    pf_config *config = config_of("[tiles]\nportal.a = T");
    pf_level *level = NULL;
    pf_error error;
    assert_status(try_sketch(NULL, rows, config, &level, &error), PF_BAD_INPUT);
    assert_non_null(strstr(error.cause, "limit of 256 cells"));
    rows[0] = '#';
    assert_ok(try_sketch(NULL, rows, config, &level, &error));
    assert_status(pf_level_set(level, (pf_cell){0, 0}, NULL, PF_CHARACTER('T')), PF_BAD_INPUT);
    assert_false(pf_walkable(pf_level_grid(level), (pf_cell){0, 0}));
    assert_true(distance(pf_level_grid(level), 1, 0, 256, 0) == 1);
    pf_level_destroy(level);
    pf_config_release(config);
}

static void assert_copy(pf_level *level, pf_doors doors, const char *costs) {
    pf_grid *grid = NULL;
    assert_ok(pf_level_copy_grid(level, "thief", doors, &grid, NULL));
    assert_costs(grid, costs);
    pf_grid_destroy(grid);
}

static void the_validator_can_open_and_shut_doors(void **state) {
    (void)state;
    pf_level *level = sketch(".RBX#", "[tiles]\ndoor.red = R X\ndoor.blue = B\nsolid = X '#'\n"
                                      "cost.4 = '#'\n[agent.thief]\nkeys = red");
    assert_copy(level, PF_DOORS_BY_KEYS, "11###");
    assert_copy(level, PF_DOORS_SHUT, "1####");
    assert_copy(level, PF_DOORS_OPEN, "111##");
    pf_terrain opened;
    assert_ok(pf_level_opened_terrain(level, NULL, (pf_cell){4, 0}, &opened));
    assert_int_equal(opened.cost, 4);
    pf_level_destroy(level);
}

static void bad_tiles_and_sizes_are_refused(void **state) {
    (void)state;
    pf_level *level = NULL;
    const pf_tile huge = (pf_tile)1 << 32;
    assert_status(pf_level_create(NULL, 1, 1, &huge, NULL, &level, NULL), PF_BAD_ARGUMENT);
    assert_status(pf_level_create(NULL, 0, 1, &huge, NULL, &level, NULL), PF_BAD_INPUT);
    assert_status(pf_level_create(NULL, 5000, 5000, &huge, NULL, &level, NULL), PF_BAD_INPUT);
    assert_null(level);
}

static void assert_drawn(pf_level *level, const pf_route *route, pf_field *field,
                         const char *want) {
    char *drawing = NULL;
    assert_ok(pf_level_draw(level, route, field, &drawing));
    assert_string_equal(drawing, want);
    pf_drawing_free(level, drawing);
}

static void a_level_is_drawn_as_text(void **state) {
    (void)state;
    pf_level *level = sketch("SX9/0.0", "[tiles]\nexit = 9");
    pf_grid *grid = pf_level_grid(level);
    assert_drawn(level, NULL, NULL, "SXE\n...");
    pf_route route = {0};
    assert_ok(pf_find_route(grid, (pf_cell){0, 0}, (pf_cell){2, 0}, NULL, &route));
    assert_drawn(level, &route, NULL, "SXE\n***");
    pf_field *field = NULL;
    assert_ok(pf_field_create(grid, (pf_cells){&(pf_cell){2, 0}, 1}, NULL, &field));
    assert_drawn(level, NULL, field, "4X0\n321");
    assert_ok(pf_level_override(level, (pf_cell){1, 0}, PF_FORCED_FLOOR));
    assert_ok(pf_level_override(level, (pf_cell){2, 0}, PF_FORCED_SOLID));
    assert_drawn(level, NULL, NULL, "S.#\n...");
    pf_field_destroy(field);
    pf_route_free(&route);
    pf_level_destroy(level);

    level = sketch("../.#", "[movement]\nmoves = 6");
    assert_drawn(level, NULL, NULL, ". .\n . #");
    pf_level_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floor_follows_the_config),
        cmocka_unit_test(selectors_leave_text_levels_to_the_defaults),
        cmocka_unit_test(the_highest_cost_applies_and_opens_nothing),
        cmocka_unit_test(agents_replace_keys_and_inherit_the_rest),
        cmocka_unit_test(sight_is_blocked_by_walls_or_by_the_list),
        cmocka_unit_test(exits_and_doors_join_side_to_side),
        cmocka_unit_test(hexagonal_exits_join_by_their_true_sides),
        cmocka_unit_test(portals_and_one_way_tiles_shape_routes),
        cmocka_unit_test(a_portal_has_a_limit_of_cells),
        cmocka_unit_test(the_validator_can_open_and_shut_doors),
        cmocka_unit_test(bad_tiles_and_sizes_are_refused),
        cmocka_unit_test(a_level_is_drawn_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
