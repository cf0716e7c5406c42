#include <string.h>

#include "base/text.h"
#include "config/config.h"
#include "config/document.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"

static const char EVERYTHING[] = "[tiles]\n"
                                 "walkable = 0, 2-5, '.', '~'   ; IDs, ranges and characters\n"
                                 "solid = layer=Collision tileset=collision id=1, 7\n"
                                 "cost.5 = '~'\n"
                                 "exit = object class=warp \"prop.to={level} {x} {y}\"\n"
                                 "door.Red = 'R'\n"
                                 "oneway.east = '>'\n"
                                 "layers = Ground, \"Upper floor\"\n"
                                 "[agent.Bat]\n"
                                 "moves = 8\n"
                                 "keys = Red blue\n"
                                 "[agent.ghost]\n"
                                 "[movement]\n"
                                 "corners = one\n"
                                 "diagonal_cost = 1\n"
                                 "size = 2\n"
                                 "origin = 0\n"
                                 "[check]\n"
                                 "keys = spent\n"
                                 "agents = bat, BAT, ghost\n"
                                 "start = town 12,30\n"
                                 "start = 'old mine' gate\n"
                                 "no-exit = warning\n"
                                 "[cache]\n"
                                 "memory = 3M\n";

static pf_config *parse(const char *text) {
    pf_config *config = NULL;
    pf_error error;
    if (pf_config_parse(NULL, "config.ini", text, strlen(text), &config, &error) != PF_OK)
        fail_msg("line %d: %s", error.line, error.cause);
    return config;
}

static pf_tile_set walkable_of(const pf_config *config) {
    const pf_rules rules = config->profiles[0].text_rules;
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i]->role == PF_ROLE_WALKABLE) return rules.items[i]->tiles;
    return (pf_tile_set){0};
}

/* `want` has a character for each tile. */
static void assert_walkable(const char *text, const char *want) {
    pf_config *config = parse(text);
    const pf_tile_set set = walkable_of(config);
    pf_tile count = 0;
    for (size_t i = 0; i < set.count; i++) count += set.ranges[i].last - set.ranges[i].first + 1;
    if (count != (pf_tile)strlen(want)) fail_msg("%d tiles in %s", (int)count, text);
    for (; *want; want++)
        if (!pf_tile_set_has(set, pf_tile_of_character(want, 1))) fail_msg("%c in %s", *want, text);
    pf_config_release(config);
}

static void an_empty_config_gives_the_defaults(void **state) {
    (void)state;
    assert_walkable("", "0.");
    pf_config *config = NULL;
    assert_ok(pf_config_create(NULL, NULL, 0, &config, NULL));
    assert_null(pf_config_name(config));
    assert_int_equal(config->profiles[0].movement.moves, 4);
    assert_int_equal(config->origin, 1);
    assert_int_equal(pf_config_cache_budget(config), 256 << 20);
    assert_int_equal(config->check.severities[PF_RULE_TRAP], PF_SEVERITY_WARNING);
    pf_config_release(config);
}

static void agents_inherit_from_later_sections_too(void **state) {
    (void)state;
    pf_config *config = parse(EVERYTHING);
    const pf_profile *bat = NULL;
    assert_ok(pf_config_profile(config, "BAT", &bat, NULL));
    assert_int_equal(config->profiles[0].movement.moves, 4);
    assert_int_equal(bat->movement.moves, 8);
    assert_int_equal(bat->movement.corners, PF_CORNERS_ONE);
    assert_int_equal(bat->movement.size, 2);
    assert_true(bat->movement.unit_diagonals);
    assert_int_equal(bat->keys.count, 2);
    assert_string_equal(bat->keys.items[0], "red");
    pf_error error;
    assert_status(pf_config_profile(config, "gost", &bat, &error), PF_NOT_FOUND);
    assert_non_null(strstr(error.cause, "did you mean \"ghost\""));
    pf_config_release(config);
}

static void check_and_cache_are_read(void **state) {
    (void)state;
    pf_config *config = parse(EVERYTHING);
    const pf_check_settings *check = &config->check;
    assert_true(check->keys_spent && config->links_levels && !check->start_at_arrivals);
    assert_int_equal(check->agents.count, 2);
    assert_int_equal(check->start_count, 2);
    assert_string_equal(check->starts[0].level, "town");
    assert_int_equal(check->starts[0].cell.y, 30);
    assert_string_equal(check->starts[1].level, "old mine");
    assert_string_equal(check->starts[1].entry, "gate");
    assert_int_equal(check->severities[PF_RULE_NO_EXIT], PF_SEVERITY_WARNING);
    assert_int_equal(pf_config_cache_budget(config), 3 << 20);
    assert_int_equal(config->selectors.count, 4);
    assert_int_equal(config->selectors.items[0]->line, 3);
    assert_string_equal(config->selectors.items[0]->text,
                        "solid = layer=Collision tileset=collision id=1, 7");
    pf_config_release(config);

    config = parse("[check]\nstart = town 1 1\nstart = Arrivals\n[cache]\nmemory = 2 KiB");
    assert_true(config->check.start_at_arrivals);
    assert_int_equal(config->check.starts[0].cell.x, 0);
    assert_int_equal(pf_config_cache_budget(config), 2048);
    pf_config_release(config);
}

static void lists_are_read_as_people_write_them(void **state) {
    (void)state;
    assert_walkable("[tiles]\nwalkable = 1 3,5-7, .,", "13567.");
    assert_walkable("[tiles]\nwalkable = ' ', ',', ';', '#', '\"', \"'\" ; note", " ,;#\"'");
    assert_walkable("[tiles]\nwalkable = ''' = ! - [ : '5'", "'=!-[:5");
    assert_walkable("[tiles]\nwalkable = 1 # don't count 2", "1");
    assert_walkable("[tiles]\nwalkable = 1\nspawn = 8\n[tiles]\nwalkable: 2", "12");
    assert_walkable("[tiles]\nwalkable = 1, ; first\n\n  2, =\n\t':'\n", "12=:");
    assert_walkable("[tiles]\nwalkable = ; nothing", "");
}

static void files_are_read_as_people_save_them(void **state) {
    (void)state;
    assert_walkable("\xEF\xBB\xBF[tiles]\r\nwalkable = 1\r\n", "1");
    assert_walkable("\u00A0[tiles]\n\u00A0walkable\u00A0=\u00A0x,\u00A0'.'\u00A0; pasted", "x.");
    assert_walkable("[tiles]\rwalkable = 1\r", "1");
    assert_walkable("[movement]\nmoves = 8\n  [ Tiles ] ; é\n  spawn = 8\n  WALKABLE = 1\n", "1");
    assert_walkable("title = Game\n[video\nfull screen\n[files]\nsave = 'x\n[tiles]\nwalkable=1",
                    "1");
}

static void long_lines_are_read_whole(void **state) {
    (void)state;
    pf_text text = {0};
    pf_text_format(&text, "; %0500d\n[%0300d]\n%0300d = 1\n[tiles]\nwalkable =", 1, 2, 3);
    for (int id = 1000; id < 101000; id += 2) pf_text_format(&text, " %d,", id);
    for (int id = 101000; id < 121000; id += 2) pf_text_format(&text, "\nwalkable = %d", id);
    pf_config *config = parse(pf_text_string(&text));
    assert_int_equal(walkable_of(config).count, 60000);
    assert_false(pf_tile_set_has(walkable_of(config), 103));
    pf_config_release(config);
    pf_text_free(&text);
}

static bool are_ours(const char *bytes, size_t size) {
    bool ours = false;
    assert_ok(pf_document_is_ours(NULL, bytes, size, &ours));
    return ours;
}

static bool is_ours(const char *text) {
    return are_ours(text, strlen(text));
}

static void another_programs_file_is_not_ours(void **state) {
    (void)state;
    assert_false(is_ours(""));
    assert_false(is_ours("[video]\nwidth = 800\nnonsense\n[files]\nsave = caf\xE9\n; [tiles]"));
    assert_true(is_ours("[video]\nnonsense\n  [Movement]"));
    assert_true(is_ours("[agent.bat]"));
    assert_true(is_ours("[tiels]\nwalkable = 1"));
    assert_true(is_ours("[tiles\n"));
    static const char utf16[] = "\xFF\xFE[\0t\0i\0l\0e\0s\0]\0\r\0\n";
    assert_true(are_ours(utf16, sizeof utf16));
}

static bool same_key(pf_config *one, pf_config *other) {
    const bool same = strcmp(pf_config_key(one), pf_config_key(other)) == 0;
    pf_config_release(one);
    pf_config_release(other);
    return same;
}

static void keys_are_equal_only_for_the_same_meaning(void **state) {
    (void)state;
    pf_config *created = NULL;
    assert_ok(pf_config_create(NULL, &(pf_setting){"tiles", "walkable", "1"}, 1, &created, NULL));
    assert_true(same_key(created, parse("; note\n[Tiles]\nwalkable=1 ; note\n[game]\nlives=3")));
    assert_false(same_key(parse("[tiles]\nwalkable = a"), parse("[tiles]\nwalkable = A")));
    assert_false(same_key(parse("[tiles]\nsolid ="), parse("[tiles]")));
    assert_false(same_key(parse("[agent.a]"), parse("[agent.b]")));
    assert_false(
        same_key(parse("[agent.a]\nsize = 2\n[agent.b]"), parse("[agent.a]\n[agent.b]\nsize = 2")));
}

static void parse_everything(const pf_allocator *allocator, void *context) {
    (void)context;
    pf_config *config = NULL;
    pf_error error;
    const pf_status status =
        pf_config_parse(allocator, "a.ini", EVERYTHING, strlen(EVERYTHING), &config, &error);
    if (status == PF_OK) {
        assert_int_equal(config->selectors.count, 4);
    } else {
        assert_status(status, PF_NO_MEMORY);
        assert_string_equal(error.cause, "out of memory");
    }
    pf_config_release(config);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    fail_each_allocation(parse_everything, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_config_gives_the_defaults),
        cmocka_unit_test(agents_inherit_from_later_sections_too),
        cmocka_unit_test(check_and_cache_are_read),
        cmocka_unit_test(lists_are_read_as_people_write_them),
        cmocka_unit_test(files_are_read_as_people_save_them),
        cmocka_unit_test(long_lines_are_read_whole),
        cmocka_unit_test(another_programs_file_is_not_ours),
        cmocka_unit_test(keys_are_equal_only_for_the_same_meaning),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
