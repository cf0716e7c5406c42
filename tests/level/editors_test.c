#include <string.h>

#include "helpers/failing_allocator.h"
#include "level/editor_maps.h"
#include "level/matcher.h"

#define QUARRY "tests/fixtures/project/maps/quarry.tmx"

/* clang-format off */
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

static void walkable_looks_at_the_topmost_tile(void **state) {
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
    assert_ok(pf_level_unfence(level, (pf_cell){1, 0}, (pf_cell){2, 0}));
    assert_true(distance(grid, 1, 0, 2, 0) == 1);
    pf_level_destroy(level);
}

static void tiles_and_objects_may_close_a_side(void **state) {
    (void)state;
    pf_level *level =
        load(ROOM(LAYER("Ground", "1,1,1,1") LAYER("Rails", "2,0,0,0")
                      OBJECTS("things", BOX("type='rail' x='24'", ""))),
             "walkable = layer=Ground\nfence.east = class=water\nfence.west = object class=rail");
    pf_grid *grid = pf_level_grid(level);
    assert_true(distance(grid, 0, 0, 1, 0) == -1 && distance(grid, 1, 0, 2, 0) == 1);
    assert_true(distance(grid, 2, 0, 3, 0) == -1);
    assert_ok(pf_level_set(level, (pf_cell){0, 0}, "Rails", PF_NO_TILE));
    assert_ok(pf_level_set(level, (pf_cell){1, 0}, "Rails", 2));
    assert_true(distance(grid, 0, 0, 1, 0) == 1 && distance(grid, 1, 0, 2, 0) == -1);
    pf_level_destroy(level);
}

static void guesses_and_ambiguities_are_listed(void **state) {
    (void)state;
    pf_arena arena = {0};
    pf_autodetection detected;
    pf_level *level = load(FURNISHED, "");
    assert_markers(level, PF_SPAWN, "Spawn Point@0,0 player@2,0");
    assert_ok(pf_level_autodetection(level, &arena, &detected));
    assert_int_equal(detected.guesses.count, 3);
    assert_string_equal(detected.guesses.items[0], "solid = layer=walls");
    assert_int_equal(detected.ambiguity_count, 3);
    assert_non_null(strstr(detected.ambiguities[0].message, "spawn = object name=player"));
    assert_non_null(strstr(detected.ambiguities[2].message, "door = object class=RedDoor"));
    pf_level_destroy(level);

    const char *fixes[] = {"spawn = object name=player\ndoor = object class=RedDoor\nportal =",
                           "spawn =\ndoor =\nportal ="};
    for (size_t i = 0; i < PF_COUNT(fixes); i++) {
        level = load(FURNISHED, fixes[i]);
        assert_ok(pf_level_autodetection(level, &arena, &detected));
        assert_int_equal(detected.guesses.count, 1);
        assert_int_equal(detected.ambiguity_count, 0);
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

static void unmatched_selectors_are_found(void **state) {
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
#define LDTK_LEVEL(name, x, other, side, values, entities) \
    "{\"identifier\": \"" name "\", \"iid\": \"" name "\"," \
    " \"worldX\": " x ", \"worldY\": 0, \"pxWid\": 16, \"pxHei\": 40," \
    " \"__neighbours\": [{\"levelIid\": \"" other "\", \"dir\": \"" side "\"}]," \
    " \"layerInstances\": [{\"__identifier\": \"Walls\", \"__type\": \"IntGrid\"," \
    "  \"__cWid\": 2, \"__cHei\": 5, \"__gridSize\": 8, \"layerDefUid\": 1," \
    "  \"intGridCsv\": [" values "], \"autoLayerTiles\": [{\"px\": [0, 0], \"t\": 1}]}," \
    " {\"__identifier\": \"Things\", \"__type\": \"Entities\", \"__gridSize\": 8," \
    "  \"entityInstances\": [" entities "]}]}"
#define LDTK_PROJECT(west, entities, east) \
    "{\"jsonVersion\": \"1.5.3\", \"defs\": {\"layers\": [{\"uid\": 1, \"intGridValues\":" \
    " [{\"value\": 3, \"identifier\": \"ladder\"}, {\"value\": 4, \"identifier\": \"deep_water\"}]}]}," \
    " \"levels\": [" LDTK_LEVEL("West", "0", "East", "e", west, entities) "," \
    LDTK_LEVEL("East", "16", "West", "w", east, "") "]}"
#define PLAYER(foot, height) \
    "{\"__identifier\": \"Player\", \"px\": [4, " #foot "], \"__pivot\": [0.5, 1]," \
    " \"width\": 8, \"height\": " #height "}"

static const char PROJECT[] =
    LDTK_PROJECT("0,0, 0,0, 0,0, 0,1, 0,0", "", "0,0, 0,0, 2,0, 0,0, 0,0");
static const char WALLED[] =
    LDTK_PROJECT("0,0, 1,1, 0,0, 1,1, 0,0", PLAYER(24, 8), "0,0, 1,1, 0,1, 1,1, 0,0");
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

static void assert_found(const char *text, const char *tile_rules, pf_marker_kind kind,
                         const char *want) {
    pf_level *level = load(text, tile_rules);
    assert_markers(level, kind, want);
    pf_level_destroy(level);
}

static void a_fence_on_either_side_closes_a_border(void **state) {
    (void)state;
    const char *project =
        LDTK_PROJECT("0,3, 0,4, 0,0, 0,0, 1,1", PLAYER(24, 8), "0,0, 0,0, 3,0, 4,0, 1,1");
    assert_found(project, "solid = id=1\nfence.northeast = id=3\nfence.west = id=4", PF_EXIT,
                 "East@1,1+1,2>East:0,1");
}

static void the_space_outside_the_walls_is_no_exit(void **state) {
    (void)state;
    assert_found(WALLED, "", PF_EXIT, "East@1,2>East:0,2");
    /* A field that a wall cuts off is still an exit, since the neighbour is all field. */
    assert_found(LDTK_PROJECT("0,0, 1,1, 0,1, 1,1, 1,1", PLAYER(24, 8), "0,0, 0,0, 0,0, 0,0, 0,0"),
                 "", PF_EXIT, "East@1,0>East:0,0");
}

static void a_ladder_among_the_walls_is_floor(void **state) {
    (void)state;
    pf_arena arena = {0};
    pf_autodetection found;
    pf_level *level = load(LDTK_PROJECT("0,0, 3,4, 0,0, 1,1, 1,1", "", "0,0, 0,0, 0,0, 0,0, 0,0"),
                           "[movement]\nview = top\n");
    assert_costs(pf_level_grid(level), "11/1#/11/##/##");
    assert_ok(pf_level_autodetection(level, &arena, &found));
    assert_string_equal(found.guesses.items[0], "solid = layer=walls !name=ladder");
    assert_int_equal(found.ambiguity_count, 0);
    pf_level_destroy(level);
    pf_arena_free(&arena);
}

#define TALL_PLAYER(walls) LDTK_PROJECT(walls, PLAYER(32, 24), "0,0, 0,0, 0,0, 0,0, 0,0")

static void a_spawn_stands_at_its_pivot_or_beside_it(void **state) {
    (void)state;
    assert_found(TALL_PLAYER("1,1, 0,0, 1,1, 0,0, 1,1"), "", PF_SPAWN, "Player@0,3");
    assert_found(TALL_PLAYER("1,1, 0,0, 0,0, 1,1, 1,1"), "", PF_SPAWN, "Player@0,2");
    /* Its head is beyond a wall whose near side is below it. */
    assert_found(TALL_PLAYER("1,1, 0,0, 1,1, 1,1, 0,0"), "", PF_SPAWN, "Player@0,3");
    assert_found(TALL_PLAYER("1,1, 0,0, 0,0, 0,0, 1,1"), "[movement]\nsize = 2", PF_SPAWN,
                 "Player@0,2");
    assert_found(ROOM(LAYER("Walls", "1,0,0,0")
                          OBJECTS("b", "<object name='Spawn' x='6' y='0' width='16' height='8'/>")),
                 "", PF_SPAWN, "Spawn@1,0");
    assert_found(ROOM(LAYER("Walls", "0,0,0,1") OBJECTS(
                     "b", "<object name='Spawn' gid='1' x='0' y='8' width='24' height='8'/>")),
                 "", PF_SPAWN, "Spawn@1,0");
}

/* Each exit as its name and the property that it lacks. */
static void assert_missing(const char *tile_rules, const char *want) {
    pf_level *level = load(
        ROOM(LAYER("Walls", "0,0,0,1") OBJECTS(
            "b", BOX("name='a' type='warp' x='0'", PROPERTY("map", "cave") PROPERTY("too", "in"))
                     BOX("name='b' type='warp' x='8'", PROPERTY("map", "") PROPERTY("to", "in"))
                         BOX("name='c' type='rat' x='16'", ""))),
        tile_rules);
    pf_markers exits;
    pf_text text = {0};
    assert_ok(pf_level_markers(level, PF_EXIT, &exits));
    for (const pf_marker *exit = exits.items; exit < exits.items + exits.count; exit++)
        pf_text_format(&text, "%s:%s ", exit->name,
                       exit->destination.missing ? exit->destination.missing : "");
    assert_string_equal(pf_text_string(&text), want);
    pf_text_free(&text);
    pf_level_destroy(level);
}

static void an_exit_that_lacks_a_property_names_it(void **state) {
    (void)state;
    assert_missing("exit = object class=warp prop.map={level} prop.to={entry}", "a:to b:map ");
    assert_missing("exit = object prop.map={level} prop.to={entry}", "a:to b:map ");
    assert_missing("exit = object prop.map={level}", "a: ");
    assert_missing("exit = object layer=b prop.map={level}\nspawn = object name=c", "a: b:map ");
    assert_missing("exit = object class=warp prop.map={level}\nexit = object name=b", "a: b: ");
}

static void a_layer_lends_its_class(void **state) {
    (void)state;
    const char *text = ROOM("<layer name='Rocks' class='Collision' width='4' height='1'><data "
                            "encoding='csv'>0,2,1,0</data></layer>");
    assert_read_as(text, "", "1##1");
    assert_read_as(text, "solid = class=collision", "1##1");
    assert_read_as(text, "solid = class=water", "1#11");
}

static void each_flag_of_an_enum_matches(void **state) {
    (void)state;
    const char *text = ROOM(OBJECTS(
        "b", BOX("x='0'", "<property name='blocks' propertytype='Who' value='Player,Enemy'/>")
                 BOX("x='8'", PROPERTY("blocks", "Player,Enemy"))));
    assert_read_as(text, "solid = object prop.blocks=Enemy", "#111");
    assert_read_as(text, "solid = object \"prop.blocks=Player,Enemy\"", "##11");
}

static void assert_quarry(const char *config, const char *costs) {
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    const pf_load_options options = {.config = config_of(config)};
    assert_ok(pf_loader_create(NULL, NULL, &loader));
    assert_ok(pf_load(loader, QUARRY, &options, &level, NULL));
    assert_costs(pf_level_grid(level), costs);
    pf_level_destroy(level);
    pf_loader_destroy(loader);
    pf_config_release(options.config);
}

static void classes_take_their_defaults_from_the_project(void **state) {
    (void)state;
    assert_quarry("[tiles]", "#1##1");
    assert_quarry("[tiles]\nsolid = prop.body.mass=9", "###11");
    assert_quarry("[tiles]\nsolid = prop.body.blocks=Bullet", "1#111");
    assert_quarry("[tiles]\nsolid = prop.body.blocks=Enemy", "11111");
    assert_quarry("[tiles]\nsolid = prop.ignore\nsolid = object prop.ignore=false", "111#1");
}

/* clang-format off */
/* Tile 1 is three cells wide and two high, and its shape is its bottom-left cell. */
#define YARD(tileset, tiles, objects) \
    "<map width='4' height='3' tilewidth='8' tileheight='8'>" \
    "<tileset firstgid='1' tilewidth='24' tileheight='16'>" tileset "<tile id='0'><objectgroup>" \
    "<object x='0' y='8' width='8' height='8'/></objectgroup></tile></tileset>" \
    "<layer><data encoding='csv'>0,0,0,0,0,0,0,0," tiles "</data></layer>" \
    OBJECTS("b", objects) "</map>"
#define CHUNK(name, tiles) \
    "<layer name='" name "'><data encoding='csv'>" \
    "<chunk x='0' y='0' width='4' height='3'>" tiles "</chunk></data></layer>"
#define INFINITE(body) "<map infinite='1' tilewidth='8' tileheight='8'>" body "</map>"
/* clang-format on */

static void shape_blocks_the_cells_under_the_shape(void **state) {
    (void)state;
    const char *rule = "solid = shape";
    assert_read_as(YARD("", "0,1,0,0", ""), rule, "1111/1111/1#11");
    assert_read_as(YARD("", "0,2147483649,0,0", ""), rule, "1111/1111/111#");
    assert_read_as(YARD("", "0,1073741825,0,0", ""), rule, "1111/1#11/1111");
    assert_read_as(YARD("", "0,536870913,0,0", ""), rule, "11#1/1111/1111");
    assert_read_as(YARD("<tileoffset x='-8' y='-8'/>", "1,0,1,0", ""), rule, "1111/1#11/1111");
    assert_read_as(YARD("", "0,2147483649,0,0", ""), "solid = id=1", "1111/1111/1#11");
    assert_read_as(YARD("", "0,0,0,0", "<object gid='1' x='8' y='16'/>"), rule, "1111/1#11/1111");
    assert_read_as(YARD("", "0,0,0,0", "<object gid='1' x='0' y='16' width='48' height='16'/>"),
                   "solid = object shape", "1111/##11/1111");
    assert_read_as(YARD("", "0,0,0,0", "<object gid='1' x='8' y='8' rotation='90'/>"), rule,
                   "1111/1#11/1111");
    assert_read_as(YARD("", "0,0,0,0", "<object name='Player' gid='1' x='8' y='16'/>"), rule,
                   "1111/1111/1111");
}

static void setting_a_large_tile_moves_its_shape(void **state) {
    (void)state;
    pf_level *level = load(YARD("", "0,1,0,0", ""), "solid = shape"), *clone = NULL;
    pf_grid *grid = pf_level_grid(level), *later = NULL;
    assert_ok(pf_level_set(level, (pf_cell){1, 2}, NULL, 0x40000001)); /* flipped upside down */
    assert_costs(grid, "1111/1#11/1111");
    assert_ok(pf_level_set(level, (pf_cell){1, 1}, NULL, 1)); /* a second shape on that cell */
    assert_ok(pf_level_clone(level, &clone));
    assert_ok(pf_level_set(level, (pf_cell){1, 2}, NULL, 0));
    assert_costs(grid, "1111/1#11/1111");
    assert_ok(pf_level_override(level, (pf_cell){1, 2}, PF_FORCED_SOLID));
    assert_ok(pf_level_override(level, (pf_cell){1, 2}, PF_BY_RULES));
    assert_ok(pf_level_set(level, (pf_cell){1, 1}, NULL, 0));
    assert_costs(grid, "1111/1111/1111");
    assert_ok(pf_level_set(level, (pf_cell){0, 0}, NULL, 0x80000001)); /* flipped left to right */
    assert_ok(pf_level_agent(level, NULL, &(pf_setting){"", "moves", "8"}, 1, &later, NULL));
    assert_costs(grid, "11#1/1111/1111");
    assert_costs(later, "11#1/1111/1111");
    assert_costs(pf_level_grid(clone), "1111/1#11/1111");
    pf_level_destroy(clone);
    pf_level_destroy(level);
}

/* The tile is two cells high, and its shape is a point in the middle of its upper half. */
static void a_shape_lands_on_the_cell_that_tiled_draws_it_over(void **state) {
    (void)state;
    static const char *const GRIDS[][2] = {
        {"orientation='isometric'", "111/#11/111"},
        {"orientation='staggered' staggeraxis='y' staggerindex='odd'", "1#1/111/111"},
        {"orientation='hexagonal' staggeraxis='x' staggerindex='odd' hexsidelength='8'",
         "111/1#1/111"}};
    for (size_t i = 0; i < PF_COUNT(GRIDS); i++) {
        pf_text map = {0};
        pf_text_format(
            &map,
            "<map %s width='3' height='3' tilewidth='16' tileheight='8'>"
            "<tileset firstgid='1' tilewidth='16' tileheight='16'><tile id='0'><objectgroup>"
            "<object x='8' y='4'/></objectgroup></tile></tileset>"
            "<layer><data encoding='csv'>0,0,0,0,0,0,0,1,0</data></layer></map>",
            GRIDS[i][0]);
        assert_read_as(map.bytes, "solid = shape", GRIDS[i][1]);
        pf_text_free(&map);
    }
}

static void the_padding_of_chunks_is_not_floor(void **state) {
    (void)state;
    assert_read_as(INFINITE(CHUNK("Walls", "1,1,1,0, 0,0,1,0, 0,0,0,0")), "", "####/11##/####");
    assert_read_as(INFINITE(CHUNK("Walls", "0,1,0,0, 0,0,0,0, 0,0,0,0")
                                OBJECTS("b", "<object x='4' y='4'/><object x='20' y='12'/>")),
                   "", "1#1#/111#/####");
    pf_level *level = load(INFINITE(CHUNK("Ground", "1,1,1,0, 1,0,0,0, 0,0,0,0")
                                        OBJECTS("b", "<object x='4' y='4'/>")),
                           "solid =");
    assert_costs(pf_level_grid(level), "111#/1###/####");
    assert_true(tile_at(level, 3, NULL) == PF_NO_TILE);
    assert_ok(pf_level_set(level, (pf_cell){3, 0}, NULL, 1));
    assert_ok(pf_level_set(level, (pf_cell){3, 1}, NULL, 0));
    assert_costs(pf_level_grid(level), "1111/1###/####");
    pf_level_destroy(level);
}

static void markers_that_cover_too_much_are_refused(void **state) {
    (void)state;
    assert_refused("<map width='2049' height='2048' tilewidth='1' tileheight='1'>" OBJECTS(
                       "b", "<object name='Exit' width='2049' height='2048'/>") "</map>",
                   "solid =", "limit of 4194304 cells");
}

static void load_quarry(const pf_allocator *allocator, void *path) {
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    pf_status status = pf_loader_create(allocator, NULL, &loader);
    if (status == PF_OK) status = pf_load(loader, path, NULL, &level, NULL);
    if (status != PF_OK) assert_status(status, PF_NO_MEMORY);
    pf_level_destroy(level);
    pf_loader_destroy(loader);
}

static void load_and_ask(const pf_allocator *allocator, void *text) {
    const pf_load_options options = {
        .config = config_of("[tiles]\nportal = object prop.to={target}\ncost.2 = object\n"
                            "exit = object prop.dest={level}\n[agent.bat]")};
    pf_arena arena = {.allocator = *allocator};
    pf_autodetection detected;
    pf_markers exits = {0};
    pf_level *level = NULL;
    pf_status status = try_load(allocator, text, &options, &level, NULL);
    if (status == PF_OK) status = pf_level_autodetection(level, &arena, &detected);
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
    fail_each_allocation(load_and_ask, (void *)WALLED);
    fail_each_allocation(
        load_and_ask, (void *)YARD("", "0,1,0,0",
                                   "<object gid='1' x='8' y='16'><properties>" PROPERTY("dest", "a")
                                       PROPERTY("solid", "true") "</properties></object>"));
    fail_each_allocation(load_quarry, (void *)QUARRY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_term_selects_tiles),
        cmocka_unit_test(walkable_looks_at_the_topmost_tile),
        cmocka_unit_test(an_empty_cell_is_only_the_plain_id_0),
        cmocka_unit_test(objects_cover_cells_and_open_no_walls),
        cmocka_unit_test(captures_name_markers_and_destinations),
        cmocka_unit_test(an_exit_to_no_cell_is_kept_as_a_broken_link),
        cmocka_unit_test(a_solid_polyline_blocks_steps_and_no_cell),
        cmocka_unit_test(tiles_and_objects_may_close_a_side),
        cmocka_unit_test(guesses_and_ambiguities_are_listed),
        cmocka_unit_test(rules_that_do_not_fit_are_refused),
        cmocka_unit_test(rules_for_text_levels_decide_nothing_here),
        cmocka_unit_test(a_hexagonal_map_sets_the_moves),
        cmocka_unit_test(unmatched_selectors_are_found),
        cmocka_unit_test(a_tile_is_set_on_its_layer),
        cmocka_unit_test(floor_that_meets_floor_is_an_exit),
        cmocka_unit_test(a_fence_on_either_side_closes_a_border),
        cmocka_unit_test(the_space_outside_the_walls_is_no_exit),
        cmocka_unit_test(a_ladder_among_the_walls_is_floor),
        cmocka_unit_test(a_spawn_stands_at_its_pivot_or_beside_it),
        cmocka_unit_test(an_exit_that_lacks_a_property_names_it),
        cmocka_unit_test(a_layer_lends_its_class),
        cmocka_unit_test(each_flag_of_an_enum_matches),
        cmocka_unit_test(classes_take_their_defaults_from_the_project),
        cmocka_unit_test(shape_blocks_the_cells_under_the_shape),
        cmocka_unit_test(setting_a_large_tile_moves_its_shape),
        cmocka_unit_test(a_shape_lands_on_the_cell_that_tiled_draws_it_over),
        cmocka_unit_test(the_padding_of_chunks_is_not_floor),
        cmocka_unit_test(markers_that_cover_too_much_are_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
