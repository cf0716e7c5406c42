/* The patterns of a .world file, and a world that is read through the host's own reader. */
#include <stdio.h>

#include "formats/common/regex.h"
#include "formats/formats.h"
#include "formats/reading.h"
#include "helpers/failing_allocator.h"

static void a_pattern_captures_as_in_perl(void **state) {
    (void)state;
    static const char *const EXAMPLES[][3] = {
        {"ow-p0*(\\d+)-n0*(\\d+)\\.tmx", "ow-p0012-n0000.tmx", "12 0"},
        {"(-?\\d+)_(-?[0-9]+)", "map-3_-14.tmj", "-3 -14"},
        {"^(\\d{2})(\\d{1,2})\\.(?:tmx|tmj)$", "0712.tmj", "07 12"},
        {"^(\\d{2})(\\d{1,2})\\.(?:tmx|tmj)$", "x0712.tmj", ""},
        {"^(\\d+)x(\\d+)\\.tmx$", "1x2.tmx.bak", ""},
        {".*(\\d+)\\D(\\d+)", "a12_34", "2 34"},
        {".*?(\\d+)[^\\d](\\d+)", "a12_34", "12 34"},
        {"(?:old_)?\\w+?_(\\d)[(|)](\\d)", "cave_1|2", "1 2"},
        {"a(\\d)x|b(\\d)", "a1b2", "x"},
    };
    for (size_t i = 0; i < PF_COUNT(EXAMPLES); i++) {
        pf_regex_group at[PF_REGEX_GROUPS];
        char got[32] = "";
        assert_int_equal(pf_regex_group_count(EXAMPLES[i][0]), 2);
        if (pf_regex_search(EXAMPLES[i][0], EXAMPLES[i][1], at) == PF_REGEX_MATCH && !at[0].start)
            strcpy(got, "x");
        else if (at[0].start)
            snprintf(got, sizeof got, "%.*s %.*s", (int)(at[0].end - at[0].start), at[0].start,
                     (int)(at[1].end - at[1].start), at[1].start);
        assert_string_equal(got, EXAMPLES[i][2]);
    }
}

static void other_syntax_is_refused(void **state) {
    (void)state;
    static const char *const PATTERNS[] = {"(a",      "a)",          "[a",   "a\\",
                                           "*a",      "a**",         "(a)+", "\\b1",
                                           "(?<x>a)", "[[:digit:]]", "a{x}", "a{1,"};
    for (size_t i = 0; i < PF_COUNT(PATTERNS); i++)
        assert_int_equal(pf_regex_group_count(PATTERNS[i]), -1);
}

static void a_pattern_that_would_never_end_is_stopped(void **state) {
    (void)state;
    pf_regex_group groups[PF_REGEX_GROUPS];
    assert_int_equal(pf_regex_search(".*.*.*.*.*.*.*.*.*.*.*.*(x)(y)",
                                     "a name that is long enough to matter.tmx", groups),
                     PF_REGEX_TOO_SLOW);
}

/* Whatever passes the syntax check must be safe to run. */
static void random_patterns_capture_within_the_text(void **state) {
    (void)state;
    static const char *const PIECES[] = {"(", ")", "(?:", "|", "?", "*", "+",     "\\d", "\\",
                                         "[", "]", "^",   "$", "1", "-", "{1,2}", ".",   "(1)"};
    static const char TEXT[] = "1-11]";
    uint64_t seed = 1;
    int matches = 0;
    for (int round = 0; round < 100000; round++) {
        pf_text pattern = {0};
        for (int i = random_below(&seed, 10); i >= 0; i--)
            pf_text_add_string(&pattern, PIECES[random_below(&seed, PF_COUNT(PIECES))]);
        pf_regex_group at[PF_REGEX_GROUPS];
        if (pf_regex_group_count(pattern.bytes) == PF_REGEX_GROUPS &&
            pf_regex_search(pattern.bytes, TEXT, at) == PF_REGEX_MATCH) {
            matches++;
            for (size_t i = 0; i < PF_REGEX_GROUPS; i++)
                assert_true(!at[i].start || (at[i].start <= at[i].end && at[i].end <= TEXT + 5));
        }
        pf_text_free(&pattern);
    }
    assert_true(matches > 100);
}

#define ROOM                                                                                       \
    "<map width='2' height='1' tilewidth='8' tileheight='8'><layer name='Walls' width='2' "        \
    "height='1'><data encoding='csv'>0,0</data></layer></map>"

static void load_from_a_world(const pf_allocator *allocator, void *context) {
    (void)context;
    archived_file files[] = {
        {"config.ini", "[tiles]\nsolid =\nworld = art/w.world\n[check]\nignore = old\n", 0},
        {"art/w.world",
         "{\"maps\": [{\"fileName\": \"../a.tmx\"}, {\"fileName\": \"../cave/b.tmx\", \"x\": 16}]}",
         0},
        {"a.tmx", ROOM, 0},
        {"cave/b.tmx", ROOM, 0},
        {0}};
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    pf_markers exits;
    pf_status status = archive_loader(allocator, files, &loader);
    if (status == PF_OK) status = pf_load(loader, "cave/b.tmx", NULL, &level, NULL);
    if (status == PF_OK) status = pf_level_markers(level, PF_EXIT, &exits);
    if (status == PF_OK) {
        assert_int_equal(exits.count, 1);
        assert_string_equal(exits.items[0].destination.level, "../a");
        assert_int_equal(exits.items[0].destination.cell.x, 1);
    } else {
        assert_status(status, PF_NO_MEMORY);
    }
    pf_level_destroy(level);
    pf_loader_destroy(loader);
}

static void a_named_world_survives_failed_allocations(void **state) {
    fail_each_allocation(load_from_a_world, state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_captures_as_in_perl),
        cmocka_unit_test(other_syntax_is_refused),
        cmocka_unit_test(a_pattern_that_would_never_end_is_stopped),
        cmocka_unit_test(random_patterns_capture_within_the_text),
        cmocka_unit_test(a_named_world_survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
