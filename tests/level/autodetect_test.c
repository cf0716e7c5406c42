/* With no config, what looks like a wall, a spawn or an exit is taken or reported. */
#include <stdio.h>

#include "level/editor_maps.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): string literals are joined */
#define WITH(body) ROOM(LAYER("Walls", "0,0,0,1") body)
#define THING(attributes, properties) WITH(OBJECTS("Things", BOX(attributes " x='8'", properties)))

typedef struct {
    bool is_taken;
    char line[200]; /* that the first ambiguity suggests, or "" */
} detection;

static detection detect(const char *text, const char *tile_rules, pf_role role) {
    detection result = {0};
    pf_arena arena = {0};
    pf_autodetection found;
    pf_markers markers = {0};
    pf_level *level = load(text, tile_rules);
    assert_ok(pf_level_autodetection(level, &arena, &found));
    if (found.ambiguity_count > 0)
        snprintf(result.line, sizeof result.line, "%s",
                 strrchr(found.ambiguities[0].message, ':') + 2);
    if (role != PF_ROLE_SOLID) assert_ok(pf_level_markers(level, (pf_marker_kind)role, &markers));
    result.is_taken = role == PF_ROLE_SOLID
                          ? pf_grid_get(pf_level_grid(level), (pf_cell){1, 0}).cost == 0
                          : markers.count > 0;
    pf_level_destroy(level);
    pf_arena_free(&arena);
    return result;
}

static void assert_outcome(const char *text, pf_role role, bool is_taken) {
    const detection result = detect(text, "", role);
    assert_string_equal(result.line, "");
    if (result.is_taken != is_taken) fail_msg("%s", text);
}

/* The line that is suggested must take the thing, and end the question. */
static void assert_reported(const char *text, pf_role role, const char *line) {
    const detection before = detect(text, "[movement]\nmoves = 8", role),
                    after = detect(text, line, role);
    assert_string_equal(before.line, line);
    assert_false(before.is_taken);
    assert_string_equal(after.line, "");
    assert_true(after.is_taken);
}

static void plain_walls_are_taken(void **state) {
    (void)state;
    assert_outcome(WITH(LAYER("Collision 2", "0,1,0,0")), PF_ROLE_SOLID, true);
    assert_outcome(THING("", PROPERTY("collidable", "true")), PF_ROLE_SOLID, true);
    assert_outcome(THING("type='collision'", ""), PF_ROLE_SOLID, true);
    assert_outcome(THING("type='Wall'", ""), PF_ROLE_SOLID, true);
}

static void other_likely_walls_are_reported(void **state) {
    (void)state;
    assert_reported(WITH(LAYER("Walls2", "0,1,0,0")), PF_ROLE_SOLID, "solid = layer=Walls2");
    assert_reported(WITH(LAYER("Inner wall", "0,1,0,0")), PF_ROLE_SOLID,
                    "solid = \"layer=Inner wall\"");
    assert_reported(WITH(LAYER("Walkable", "0,1,0,0")), PF_ROLE_SOLID, "solid = layer=Walkable");
    assert_reported(WITH(LAYER("Props", "1,11,0,0")), PF_ROLE_SOLID, "solid = shape");
    assert_reported(WITH(OBJECTS("Obstacles", BOX("x='8'", ""))), PF_ROLE_SOLID,
                    "solid = object layer=Obstacles");
    assert_reported(WITH(LAYER("Hitboxes", "0,1,0,0")), PF_ROLE_SOLID, "solid = layer=Hitboxes");
    assert_reported(WITH(LAYER("Bounds", "0,1,0,0")), PF_ROLE_SOLID, "solid = layer=Bounds");
    assert_reported(THING("", PROPERTY("solid", "")), PF_ROLE_SOLID, "solid = object prop.solid");
    assert_reported(THING("", PROPERTY("traversable", "false")), PF_ROLE_SOLID,
                    "solid = object prop.traversable=false");
    assert_reported(THING("name='BoxCollider'", ""), PF_ROLE_SOLID,
                    "solid = object name=BoxCollider");
    assert_reported(THING("", PROPERTY("isSolid", "1")), PF_ROLE_SOLID,
                    "solid = object prop.isSolid=1");
    assert_reported(THING("", PROPERTY("walkable", "false")), PF_ROLE_SOLID,
                    "solid = object prop.walkable=false");
}

static void what_cannot_block_the_way_is_left_alone(void **state) {
    (void)state;
    assert_outcome(WITH(LAYER("Walls2", "0,0,0,1")), PF_ROLE_SOLID, false);
    assert_outcome(WITH(LAYER("Wall_shadows", "0,1,0,0")), PF_ROLE_SOLID, false);
    assert_outcome(WITH(LAYER("CameraBounds", "0,1,0,0")), PF_ROLE_SOLID, false);
    assert_outcome(WITH(LAYER("Wallpaper", "0,1,0,0")), PF_ROLE_SOLID, false);
    assert_outcome(THING("", PROPERTY("hitbox", "12")), PF_ROLE_SOLID, false);
    assert_outcome(THING("type='SecretWall'", ""), PF_ROLE_SOLID, false);
    assert_outcome(THING("gid='11'", PROPERTY("collides", "false")), PF_ROLE_SOLID, false);
    assert_string_equal(
        detect(WITH(LAYER("Walls2", "0,1,0,0")), "solid = layer=Walls", PF_ROLE_SOLID).line, "");
}

static void only_a_plain_spawn_is_the_players(void **state) {
    (void)state;
    assert_outcome(THING("name='Spawn Point'", ""), PF_ROLE_SPAWN, true);
    assert_outcome(THING("name='playerstart' type='Location'", ""), PF_ROLE_SPAWN, true);
    assert_outcome(THING("name='Bob' type='Player'", ""), PF_ROLE_SPAWN, true);
    assert_outcome(THING("name='Hero'", ""), PF_ROLE_SPAWN, true);
    assert_outcome(THING("name='SpawnEnemy'", ""), PF_ROLE_SPAWN, false);
    assert_outcome(THING("name='Spawn' type='NPC'", ""), PF_ROLE_SPAWN, false);
    assert_reported(THING("name='rat' type='spawn'", ""), PF_ROLE_SPAWN,
                    "spawn = object class=spawn name=rat");
    assert_reported(THING("type='spawn'", PROPERTY("monster", "rat")), PF_ROLE_SPAWN,
                    "spawn = object class=spawn");
    assert_reported(THING("name='LevelStart'", ""), PF_ROLE_SPAWN,
                    "spawn = object name=LevelStart");
    assert_reported(WITH(LAYER("start", "0,1,0,0")), PF_ROLE_SPAWN, "spawn = layer=start");
}

static void a_sign_is_not_the_exit(void **state) {
    (void)state;
    assert_outcome(THING("name='exit_cave'", ""), PF_ROLE_EXIT, true);
    assert_outcome(THING("name='Exit' type='trigger'", ""), PF_ROLE_EXIT, true);
    assert_outcome(THING("name='Exit sign'", ""), PF_ROLE_EXIT, false);
    assert_outcome(THING("name='Exit' type='Sign'", ""), PF_ROLE_EXIT, false);
    assert_outcome(WITH(OBJECTS("b", "<object name='Exit' x='8' y='0'><text>Exit</text></object>")),
                   PF_ROLE_EXIT, false);
    assert_reported(THING("name='Exit'", PROPERTY("text", "This way")), PF_ROLE_EXIT,
                    "exit = object name=Exit");
    assert_reported(THING("type='LevelExit'", ""), PF_ROLE_EXIT, "exit = object class=LevelExit");
    assert_reported(WITH(OBJECTS("Exits", BOX("x='8'", ""))), PF_ROLE_EXIT,
                    "exit = object layer=Exits");
}

static void keys_doors_and_portals_are_reported(void **state) {
    (void)state;
    assert_reported(THING("name='red_key'", ""), PF_ROLE_KEY, "key = object name=red_key");
    assert_outcome(THING("name='monkey'", ""), PF_ROLE_KEY, false);
    assert_reported(WITH(OBJECTS("Doors", BOX("x='8'", ""))), PF_ROLE_DOOR,
                    "door = object layer=Doors");
    assert_reported(THING("type='Teleporter'", PROPERTY("to", "2")), PF_ROLE_PORTAL,
                    "portal = object class=Teleporter prop.to={target}");
}

#define LINK(key) "<property name='" key "' type='object' value='2'/>"

static void a_teleporter_with_a_reference_is_a_portal(void **state) {
    (void)state;
    assert_outcome(THING("type='Teleporter'", LINK("destination")), PF_ROLE_PORTAL, true);
    assert_outcome(THING("type='Button'", LINK("target")), PF_ROLE_PORTAL, false);
    assert_false(detect(THING("type='Teleporter'", LINK("light")), "", PF_ROLE_PORTAL).is_taken);
    assert_false(
        detect(THING("type='Warp'", LINK("to")), "exit = object class=Warp", PF_ROLE_PORTAL)
            .is_taken);
}

#define HALL(first, second, third)                                                                 \
    WITH(OBJECTS("Things", BOX("x='0' type='" first "'", "") BOX("x='8' type='" second "'", "")    \
                               BOX("x='16' type='" third "'", "")))

static void a_door_is_reported_only_if_it_could_bar_an_exit(void **state) {
    (void)state;
    assert_outcome(HALL("Door", "Player", "Exit"), PF_ROLE_DOOR, false);
    assert_reported(HALL("Player", "Gate", "Exit"), PF_ROLE_DOOR, "door = object class=Gate");
    assert_reported(HALL("Player", "Door", "Exit"), PF_ROLE_DOOR, "door = object class=Door");
}

static void a_guess_is_listed_with_its_exceptions(void **state) {
    (void)state;
    pf_arena arena = {0};
    pf_autodetection found;
    pf_level *level = load(WITH(OBJECTS("b", BOX("type='spawn' x='0'", "")
                                                 BOX("type='spawn' name='cave rat' x='8'", ""))),
                           "");
    assert_ok(pf_level_autodetection(level, &arena, &found));
    assert_string_equal(found.guesses.items[1], "spawn = object class=spawn* \"!name=cave rat\"");
    assert_non_null(strstr(found.ambiguities[0].message, found.guesses.items[1]));
    pf_level_destroy(level);
    pf_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_walls_are_taken),
        cmocka_unit_test(other_likely_walls_are_reported),
        cmocka_unit_test(what_cannot_block_the_way_is_left_alone),
        cmocka_unit_test(only_a_plain_spawn_is_the_players),
        cmocka_unit_test(a_sign_is_not_the_exit),
        cmocka_unit_test(keys_doors_and_portals_are_reported),
        cmocka_unit_test(a_teleporter_with_a_reference_is_a_portal),
        cmocka_unit_test(a_door_is_reported_only_if_it_could_bar_an_exit),
        cmocka_unit_test(a_guess_is_listed_with_its_exceptions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
