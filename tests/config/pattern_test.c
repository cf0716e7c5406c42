#include <string.h>

#include "config/config.h"
#include "config/selector.h"
#include "config/tiles.h"
#include "helpers/test.h"

static void assert_captured(const pf_captures *captures, pf_capture capture, const char *want) {
    assert_int_equal(captures->parts[capture].size, strlen(want));
    assert_memory_equal(captures->parts[capture].start, want, strlen(want));
}

static void wildcards_match_any_run_in_any_case(void **state) {
    (void)state;
    static const struct {
        const char *pattern, *text;
        bool matches;
    } cases[] = {
        {"walls", "WALLS", true}, {"walls", "walls2", false}, {"walls", "wall", false},
        {"", "", true},           {"", "a", false},           {"*", "", true},
        {"col*", "Col", true},    {"*ion", "ionion", true},   {"a*b*c", "abbcbc", true},
        {"a*b*c", "abcb", false}, {"{x}", "-12", true},       {"{x}", "12.0", true},
        {"{x}", "12.5", false},   {"{x}", "", false},         {"{x}", "12345678901", false},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (pf_pattern_matches(cases[i].pattern, cases[i].text, NULL) != cases[i].matches)
            fail_msg("\"%s\" against \"%s\"", cases[i].pattern, cases[i].text);
}

static void a_written_term_matches_the_name_that_it_was_made_from(void **state) {
    (void)state;
    static const char *const PIECES[] = {
        "'",  "\"",   " ",        ";",        "#",    "\n",   "\r",
        "\t", ",",    "=",        "!",        "{x}",  "{",    "*",
        "a",  " id=", "\xC2\xA0", "\xC3\xA9", "\xFF", "\x80", "a rather longer piece"};
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        pf_text name = {0}, text = {0};
        for (int i = random_below(&seed, round % 10 ? 5 : 150); i >= 0; i--)
            pf_text_add_string(&name, PIECES[random_below(&seed, PF_COUNT(PIECES))]);
        pf_text_add_string(&text, "[tiles]\nsolid = object");
        pf_selector_add_term(&text, "prop.", name.bytes, name.bytes);
        pf_text_add_string(&text, " ; a note\n");
        pf_config *config = NULL;
        assert_ok(pf_config_parse(NULL, "c.ini", text.bytes, text.size, &config, NULL));
        const pf_rule *rule = config->selectors.items[0];
        assert_int_equal(rule->term_count, 1);
        assert_true(pf_pattern_matches(rule->terms->property, name.bytes, NULL));
        assert_true(pf_pattern_matches(rule->terms->pattern, name.bytes, NULL));
        pf_config_release(config);
        pf_text_free(&name);
        pf_text_free(&text);
    }
}

static void captures_split_a_value(void **state) {
    (void)state;
    pf_captures captures = {0};
    assert_true(pf_pattern_matches("{level} {x} {y}", "Cave 2 east 12 -3", &captures));
    assert_captured(&captures, PF_CAPTURE_LEVEL, "Cave 2 east");
    assert_captured(&captures, PF_CAPTURE_X, "12");
    assert_captured(&captures, PF_CAPTURE_Y, "-3");
    assert_true(pf_pattern_matches("*/{level}.tmx#{entry}", "maps/town.tmx#gate", &captures));
    assert_false(pf_pattern_matches("{level}!", "cave", &captures));
    assert_captured(&captures, PF_CAPTURE_LEVEL, "town");
    assert_captured(&captures, PF_CAPTURE_ENTRY, "gate");
}

static void many_wildcards_take_no_exponential_time(void **state) {
    (void)state;
    char text[4000] = "";
    memset(text, 'a', sizeof text - 1);
    assert_false(pf_pattern_matches("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", text, NULL));
}

static void every_character_survives_the_round_trip(void **state) {
    (void)state;
    int characters = 0;
    for (int code = 0; code <= 0x110000; code++) {
        char text[5];
        const size_t size = pf_tile_character(PF_CHARACTER(code), text);
        const bool digit = code >= '0' && code <= '9';
        characters += size > 0;
        if (size > 0 &&
            pf_tile_of_character(text, size) != (digit ? code - '0' : PF_CHARACTER(code)))
            fail_msg("U+%X", code);
    }
    assert_int_equal(characters, 0x110000 - 0x800);
    assert_true(pf_tile_of_character("█", 3) == PF_CHARACTER(0x2588));
}

static void what_is_not_one_character_is_no_tile(void **state) {
    (void)state;
    const char *texts[] = {
        "", "ab", "\xC3", "\x80", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_true(pf_tile_of_character(texts[i], strlen(texts[i])) == PF_NO_TILE);
    char text[5];
    assert_int_equal(pf_tile_character(65, text), 0);
    assert_int_equal(pf_tile_character(PF_NO_TILE, text), 0);
}

static void a_tile_set_joins_its_ranges(void **state) {
    (void)state;
    pf_tile_range ranges[] = {{9, 9}, {2, 5}, {-1, -1}, {3, 4}, {6, 7}};
    const pf_tile_set set = pf_tile_set_of(ranges, 5);
    assert_int_equal(set.count, 3);
    for (pf_tile tile = -3; tile < 12; tile++)
        assert_int_equal(pf_tile_set_has(set, tile),
                         tile == -1 || tile == 9 || (tile >= 2 && tile <= 7));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wildcards_match_any_run_in_any_case),
        cmocka_unit_test(captures_split_a_value),
        cmocka_unit_test(a_written_term_matches_the_name_that_it_was_made_from),
        cmocka_unit_test(many_wildcards_take_no_exponential_time),
        cmocka_unit_test(every_character_survives_the_round_trip),
        cmocka_unit_test(what_is_not_one_character_is_no_tile),
        cmocka_unit_test(a_tile_set_joins_its_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
