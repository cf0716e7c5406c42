#include <string.h>

#include "helpers/failing_allocator.h"
#include "level/matcher.h"
#include "level/sketch.h"

/* clang-format off */
#define PROPERTY(key, value) "<property name='" key "' value='" value "'/>"
#define MAP(attributes, body) \
    "<map " attributes " width='4' height='1' tilewidth='8' tileheight='8'>" \
    "<tileset firstgid='1' name='ground' tilewidth='8' tileheight='8'>" \
    "<tile id='1' type='water'><properties>" PROPERTY("depth", "2") "</properties></tile>" \
    "</tileset><tileset firstgid='11' name='things' tilewidth='8' tileheight='8'>" \
    "<tile id='0'><objectgroup><object width='8' height='8'/></objectgroup></tile>" \
    "</tileset>" body "</map>"
#define ROOM(body) MAP("orientation='orthogonal'", body)
#define LAYER(name, tiles) \
    "<layer name='" name "' width='4' height='1'><data encoding='csv'>" tiles "</data></layer>"
#define OBJECTS(name, objects) "<objectgroup name='" name "'>" objects "</objectgroup>"
#define BOX(attributes, properties) \
    "<object " attributes " y='0' width='8' height='8'>" \
    "<properties>" properties "</properties></object>"

static const char LAYERED[] = ROOM(
    LAYER("Ground", "1,2,1,0")
    "<group name='Above'><properties>" PROPERTY("high", "yes") "</properties>"
        LAYER("Props", "0,0,11,0")
        LAYER("Roof", "12,0,0,0")
    "</group>");

static const char FURNISHED[] = ROOM(
    LAYER("Walls", "0,0,1,0")
    OBJECTS("things",
        BOX("id='1' name='Spawn Point' type='pad' x='0'", PROPERTY("to", "2"))
        BOX("id='2' name='Gate' type='warp' x='24'", PROPERTY("dest", "old mine 3 4"))
        BOX("id='3' type='RedDoor' x='8'", PROPERTY("colour", "Red"))
        BOX("id='4' name='player' x='16'", "")
        BOX("id='5' type='monkey' x='80'", "")));
/* clang-format on */

static pf_status try_load(const pf_allocator *allocator, const char *text,
                          const pf_load_options *options, pf_level **level, pf_error *error) {
    pf_loader *loader = NULL;
    *level = NULL;
    PF_TRY(pf_loader_create(allocator, NULL, &loader));
    const pf_status status = pf_parse(loader, "room", text, strlen(text), options, level, error);
    pf_loader_destroy(loader);
    return status;
}

/* NULL if loading fails. */
static pf_level *load_or_fail(const char *text, const char *tile_rules, pf_error *error) {
    pf_text rules = {0};
    pf_text_format(&rules, "[tiles]\n%s", tile_rules);
    const pf_load_options options = {.config = config_of(rules.bytes)};
    pf_level *level = NULL;
    try_load(NULL, text, &options, &level, error);
    pf_config_release(options.config);
    pf_text_free(&rules);
    return level;
}

static pf_level *load(const char *text, const char *tile_rules) {
    pf_error error;
    pf_level *level = load_or_fail(text, tile_rules, &error);
    if (!level) fail_msg("%s: %s", tile_rules, error.cause);
    return level;
}

static void assert_read_as(const char *text, const char *tile_rules, const char *costs) {
    pf_level *level = load(text, tile_rules);
    assert_costs(pf_level_grid(level), costs);
    pf_level_destroy(level);
}

static void assert_refused(const char *text, const char *tile_rules, const char *want) {
    pf_error error;
    assert_null(load_or_fail(text, tile_rules, &error));
    assert_non_null(strstr(error.cause, want));
}

static void each_term_selects_tiles(void **state) {
    (void)state;
    assert_read_as(LAYERED, "solid = layer=props", "11#1");
    assert_read_as(LAYERED, "solid = layer=Ab*", "#1#1");
    assert_read_as(LAYERED, "solid = layer=Above !layer=Roof", "11#1");
    assert_read_as(LAYERED, "solid = id=2, 12", "##11");
    assert_read_as(LAYERED, "solid = tileset=things id=1", "#111");
    assert_read_as(LAYERED, "solid = class=Water", "1#11");
    assert_read_as(LAYERED, "solid = prop.depth", "1#11");
    assert_read_as(LAYERED, "solid = prop.depth=3", "1111");
    assert_read_as(LAYERED, "solid = prop.high=yes !shape", "#111");
    assert_read_as(LAYERED, "solid = shape\ncost.3 = class=water", "13#1");
}

static void walkable_judges_the_topmost_tile(void **state) {
    (void)state;
    assert_read_as(LAYERED, "walkable = 1, 2", "#1##");
    assert_read_as(LAYERED, "walkable = 1\nlayers = Ground, Props", "1###");
    assert_read_as(LAYERED, "walkable = layer=Ground id=1\nlayers = Roof", "1#1#");
    assert_read_as(LAYERED, "walkable = 2\nspawn = 1", "111#");
}

static void an_empty_cell_is_only_the_plain_id_0(void **state) {
    (void)state;
    assert_read_as(LAYERED, "walkable = 0", "###1");
    assert_read_as(LAYERED, "walkable = 0\nlayers = Props", "11#1");
    assert_read_as(LAYERED, "solid = 0", "111#");
    assert_read_as(LAYERED, "solid = layer=Props id=0\nsolid = layer=Props !id=11", "1111");
}

static void objects_cover_cells_and_open_no_walls(void **state) {
    (void)state;
    assert_read_as(FURNISHED, "solid = object class=pad\ncost.2 = object name=g*", "#112");
    assert_read_as(FURNISHED, "walkable = object class=pad\nspawn = object name=player", "1###");
}

static void captures_name_markers_and_destinations(void **state) {
    (void)state;
    pf_level *level = load(FURNISHED, "spawn = object \"name=Spawn Point\"\n"
                                      "exit = object prop.dest='{level} {x} {y}'\n"
                                      "door = object prop.colour={name}\n"
                                      "portal = object prop.to={target}\n"
                                      "[agent.thief]\nkeys = red");
    assert_markers(level, PF_SPAWN, "Spawn Point@0,0");
    assert_markers(level, PF_EXIT, "Gate@3,0>old mine:3,4");
    assert_markers(level, PF_DOOR, "red@1,0");
    assert_costs(pf_level_grid(level), "1##1");
    assert_costs(agent_named(level, "thief"), "11#1");
    assert_true(distance(pf_level_grid(level), 0, 0, 3, 0) == 1);
    assert_true(distance(pf_level_grid(level), 3, 0, 0, 0) == -1);
    pf_level_destroy(level);
}

static void an_exit_to_no_cell_is_kept_as_a_broken_link(void **state) {
    (void)state;
    pf_level *level = load(FURNISHED, "exit = object 'prop.dest={x} {y} {level}'");
    assert_markers(level, PF_EXIT, "Gate@3,0>3 4:old,mine");
    pf_level_destroy(level);
    level = load(FURNISHED, "exit = object 'prop.dest={x} {y} {level}'\n"
                            "exit = object 'prop.dest={level} 3 {entry}'");
    assert_markers(level, PF_EXIT, "Gate@3,0>old mine:4");
    pf_level_destroy(level);
}

static void a_solid_polyline_blocks_steps_and_no_cell(void **state) {
    (void)state;
    pf_level *level = load(
        ROOM(OBJECTS("Collisions", "<object x='15' y='0'><polyline points='0,0 0,8'/></object>")),
        "");
    pf_grid *grid = pf_level_grid(level);
    assert_costs(grid, "1111");
    assert_true(distance(grid, 0, 0, 1, 0) == 1 && distance(grid, 1, 0, 2, 0) == -1);
    pf_level_destroy(level);
}

static void habits_are_told_with_their_doubts(void **state) {
    (void)state;
    pf_arena arena = {0};
    pf_habits habits;
    pf_level *level = load(FURNISHED, "");
    assert_markers(level, PF_SPAWN, "Spawn Point@0,0 player@2,0");
    assert_ok(pf_level_habits(level, &arena, &habits));
    assert_int_equal(habits.guesses.count, 3);
    assert_string_equal(habits.guesses.items[0], "solid = layer=walls");
    assert_int_equal(habits.doubt_count, 2);
    assert_non_null(strstr(habits.doubts[0].message, "spawn = object name=player"));
    assert_non_null(strstr(habits.doubts[1].message, "door = object class=RedDoor"));
    pf_level_destroy(level);

    const char *cures[] = {"spawn = object name=player\ndoor = object class=RedDoor",
                           "spawn =\ndoor ="};
    for (size_t i = 0; i < PF_COUNT(cures); i++) {
        level = load(FURNISHED, cures[i]);
        assert_ok(pf_level_habits(level, &arena, &habits));
        assert_int_equal(habits.guesses.count, 1);
        assert_int_equal(habits.doubt_count, 0);
        pf_level_destroy(level);
    }
    pf_arena_free(&arena);
}

static void rules_that_do_not_fit_are_refused(void **state) {
    (void)state;
    assert_refused(LAYERED, "", "cannot tell what is solid");
    assert_refused(LAYERED, "walkable = 99", "pathfind info");
    assert_refused(MAP("orientation='staggered' staggeraxis='y' staggerindex='odd'", ""),
                   "solid =\n[movement]\nsize = 2", "size = 1");
}

static void rules_for_text_levels_decide_nothing_here(void **state) {
    (void)state;
    assert_read_as(FURNISHED, "solid = '#'", "11#1");
    assert_read_as(FURNISHED, "walkable = 1\nids = text", "11#1");
    assert_read_as(FURNISHED, "walkable = id=1\nids = text", "##1#");
    assert_refused(LAYERED, "walkable = 1\nids = text", "remove its line `ids = text`");

    pf_loader *loader = NULL;
    pf_load_options shipped = {0};
    pf_level *level = NULL;
    assert_ok(pf_loader_create(NULL, NULL, &loader));
    assert_ok(pf_load_config(loader, "config.ini", &shipped.config, NULL));
    assert_status(try_load(NULL, LAYERED, &shipped, &level, NULL), PF_BAD_INPUT);
    assert_ok(try_load(NULL, FURNISHED, &shipped, &level, NULL));
    assert_markers(level, PF_SPAWN, "Spawn Point@0,0 player@2,0");
    assert_costs(agent_named(level, "bat"), "11#1");
    pf_level_destroy(level);
    pf_config_release(shipped.config);
    pf_loader_destroy(loader);
}

static void a_hexagonal_map_sets_the_moves(void **state) {
    (void)state;
    pf_level *level = load(
        MAP("orientation='hexagonal' hexsidelength='4' staggeraxis='x' staggerindex='even'", ""),
        "solid =\n[movement]\nmoves = 8\nstagger = odd-r");
    assert_int_equal(pf_grid_movement(pf_level_grid(level)).moves, 6);
    assert_int_equal(pf_grid_movement(pf_level_grid(level)).stagger, PF_EVEN_Q);
    pf_level_destroy(level);
}

static void unmatched_selectors_can_be_told(void **state) {
    (void)state;
    pf_level *level = load(LAYERED, "solid = shape\nsolid = layer=Wals\nlayers = Roof, Rof");
    bool matched[4] = {0};
    assert_ok(pf_note_matches(pf_level_map(level), pf_level_config(level)->selectors, matched));
    assert_true(matched[0] && !matched[1] && matched[2] && !matched[3]);
    pf_level_destroy(level);
}

static pf_tile tile_at(const pf_level *level, int x, const char *layer) {
    pf_tile tile = 0;
    assert_ok(pf_level_get(level, (pf_cell){x, 0}, layer, &tile));
    return tile;
}

static void a_tile_is_set_on_its_layer(void **state) {
    (void)state;
    pf_level *level = load(LAYERED, "solid = layer=Props");
    assert_ok(pf_level_set(level, (pf_cell){0, 0}, "props", 0x80000005));
    assert_ok(pf_level_set(level, (pf_cell){2, 0}, NULL, 0));
    assert_ok(pf_level_set(level, (pf_cell){3, 0}, NULL, 7));
    assert_costs(pf_level_grid(level), "#111");
    assert_true(tile_at(level, 0, NULL) == 12 && tile_at(level, 0, "Props") == 5);
    assert_true(tile_at(level, 2, NULL) == 1 && tile_at(level, 2, "Props") == PF_NO_TILE);
    assert_true(tile_at(level, 3, "Ground") == 7);
    pf_level_destroy(level);
}

/* ---- LDtk ---- */

/* clang-format off */
#define LDTK_LEVEL(name, x, other, side, values) \
    "{\"identifier\": \"" name "\", \"iid\": \"" name "\"," \
    " \"worldX\": " x ", \"worldY\": 0, \"pxWid\": 16, \"pxHei\": 40," \
    " \"__neighbours\": [{\"levelIid\": \"" other "\", \"dir\": \"" side "\"}]," \
    " \"layerInstances\": [{\"__identifier\": \"Walls\", \"__type\": \"IntGrid\"," \
    "  \"__cWid\": 2, \"__cHei\": 5, \"__gridSize\": 8, \"layerDefUid\": 1," \
    "  \"intGridCsv\": [" values "], \"autoLayerTiles\": [{\"px\": [0, 0], \"t\": 1}]}]}"

static const char PROJECT[] =
    "{\"jsonVersion\": \"1.5.3\", \"worldLayout\": \"Free\", \"defaultGridSize\": 8,"
    " \"defs\": {\"tilesets\": [], \"layers\": []}, \"levels\": ["
    LDTK_LEVEL("West", "0", "East", "e", "0,0, 0,0, 0,0, 0,1, 0,0") ","
    LDTK_LEVEL("East", "16", "West", "w", "0,0, 0,0, 2,0, 0,0, 0,0") "]}";
/* clang-format on */

static void floor_that_meets_floor_is_an_exit(void **state) {
    (void)state;
    pf_level *level = load(PROJECT, "[agent.bat]\nsolid = layer=Walls id=1");
    assert_costs(agent_named(level, "bat"), "11/11/11/1#/11");
    assert_markers(level, PF_EXIT, "East@1,0+1,1>East:0,0 East@1,4>East:0,4");
    pf_markers exits;
    assert_ok(pf_level_agent_markers(level, "bat", PF_EXIT, &exits));
    assert_int_equal(exits.items[0].cells.count, 3);
    assert_ok(pf_level_override(level, (pf_cell){1, 0}, PF_FORCED_SOLID));
    assert_markers(level, PF_EXIT, "East@1,1>East:0,1 East@1,4>East:0,4");
    assert_ok(pf_level_set(level, (pf_cell){1, 3}, NULL, 0));
    assert_markers(level, PF_EXIT, "East@1,1>East:0,1 East@1,3+1,4>East:0,3");
    pf_level_destroy(level);
}

static void load_and_ask(const pf_allocator *allocator, void *text) {
    const pf_load_options options = {
        .config = config_of("[tiles]\nportal = object prop.to={target}\ncost.2 = object\n"
                            "exit = object prop.dest={level}\n[agent.bat]")};
    pf_arena arena = {.allocator = *allocator};
    pf_habits habits;
    pf_markers exits = {0};
    pf_level *level = NULL;
    pf_status status = try_load(allocator, text, &options, &level, NULL);
    if (status == PF_OK) status = pf_level_habits(level, &arena, &habits);
    if (status == PF_OK) status = pf_level_agent_markers(level, "bat", PF_EXIT, &exits);
    if (status != PF_OK) assert_status(status, PF_NO_MEMORY);
    assert_int_equal(exits.count > 0, status == PF_OK);
    pf_level_destroy(level);
    pf_arena_free(&arena);
    pf_config_release(options.config);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    fail_each_allocation(load_and_ask, (void *)FURNISHED);
    fail_each_allocation(load_and_ask, (void *)PROJECT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_term_selects_tiles),
        cmocka_unit_test(walkable_judges_the_topmost_tile),
        cmocka_unit_test(an_empty_cell_is_only_the_plain_id_0),
        cmocka_unit_test(objects_cover_cells_and_open_no_walls),
        cmocka_unit_test(captures_name_markers_and_destinations),
        cmocka_unit_test(an_exit_to_no_cell_is_kept_as_a_broken_link),
        cmocka_unit_test(a_solid_polyline_blocks_steps_and_no_cell),
        cmocka_unit_test(habits_are_told_with_their_doubts),
        cmocka_unit_test(rules_that_do_not_fit_are_refused),
        cmocka_unit_test(rules_for_text_levels_decide_nothing_here),
        cmocka_unit_test(a_hexagonal_map_sets_the_moves),
        cmocka_unit_test(unmatched_selectors_can_be_told),
        cmocka_unit_test(a_tile_is_set_on_its_layer),
        cmocka_unit_test(floor_that_meets_floor_is_an_exit),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
