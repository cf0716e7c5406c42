/* Each rule on small text levels. */
#include <string.h>

#include "check/summary.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"

#define KEPT                                                                                       \
    "[tiles]\nkey.red = r\ndoor.red = R\nkey.blue = b\ndoor.blue = B\noneway.east = >\n"           \
    "portal.a = T\n"
#define SPENT KEPT "[check]\nkeys = spent\n"
#define OPENS "[tiles]\nopens = %\n"
#define GIANT "[movement]\nsize = 2\n"
#define BAT "[agent.bat]\nwalkable = . ~\n[agent.ogre]\nsize = 2\n[check]\nagents = bat, ogre\n"

typedef struct {
    const char *rows, *config, *summary;
} example;

static const example EXAMPLES[] = {
    {"E.S#E", "", "2 - exit-unreachable@5,1[4,1]"},
    {"S.E/..E", "", "2"},
    {"..E", "", "- no-spawn"},
    {"S..", "", "no-exit"},
    {"S.##E/..#../..###", "", "- exit-unreachable@5,1[3,2]"},
    {"S#S.E", "", "2 spawn-stranded@1,1"},
    {"SE#SE", "", "1 1 exit-partial@5,1 exit-partial@2,1"},
    {"S#E", "[movement]\norigin = 0\n", "- exit-unreachable@2,0[1,0]"},

    {"rSRE", KEPT, "4"},
    {"SRrE", KEPT, "- exit-unreachable@4,1[2,1] key-unreachable@3,1"},
    {"SbRE", KEPT, "- exit-unreachable@4,1[3,1]"},
    {"r#SRE", KEPT, "- exit-unreachable@5,1[2,1] key-unreachable@1,1"},
    {"SRE/.#.", KEPT, "- exit-unreachable@3,1[2,2]"},
    {"SrR.RE", KEPT, "5"},
    {"SrR.RE", SPENT, "- exit-unreachable@6,1[5,1]"},
    {"SrRRE", SPENT, "4"},
    {".RSrRE", SPENT, "3 soft-lock@2,1"},
    {"rRSrRE", SPENT, "3"},
    {"SRE", KEPT "[agent.warden]\nkeys = red\n[check]\nagents = warden\n",
     "- exit-unreachable@3,1[2,1]"},

    {"S%E", OPENS, "2"},
    {"S%#E", OPENS, "- exit-unreachable@4,1[3,1]"},
    {"S%RE/.%r#", KEPT OPENS, "5"},
    {"S.E/#%#", OPENS "[movement]\nview = side\n", "2"},
    {"S.%E/####", OPENS "[agent.cat]\nopens =\n[check]\nagents = cat\n",
     "3 exit-unreachable@4,1/cat[3,1]"},

    {"E.S>.", KEPT, "2 trap@4,1"},
    {"E.S>./...>./...>.", KEPT, "2 trap@4,1"},
    {"E.S>./...#./...>.", KEPT, "2 trap@4,1 trap@4,3"},
    {"E.S>./...#./...>.", KEPT "[movement]\nwrap = y\n", "2 trap@4,1"},
    {"E.S>./...>./...>.", KEPT "[movement]\nwrap = y\n", "2 trap@4,1"},
    {"S>.E", KEPT, "3"},
    {"E.S>./.....", KEPT, "2"},
    {"rS>RE", KEPT, "5 trap@3,1"},
    {"Sr>RE", KEPT, "4"},
    {"E>S", KEPT, "- exit-unreachable@1,1"},
    {"ST#TE", KEPT, "3"},
    {"S#T#TE", KEPT, "- exit-unreachable@6,1[2,1]"},

    {"S..E/....", GIANT, "2"},
    {"S.#.E/.....", GIANT, "- exit-unreachable@5,1[3,1]"},
    {"S.E/#..", GIANT, "- spawn-blocked@1,1"},
    {"S.~.E/.....", BAT, "6 exit-unreachable@5,1/ogre[3,1]"},
    {"..E", BAT, "- no-spawn"},
    {"S#E", "[check]\nexit-unreachable = off\n", "-"},
    {"S#/#E", "[movement]\nmoves = 8\ncorners = both\n", "1.41421"},
};

static void assert_summary(const pf_report *report, const char *want) {
    pf_text text = {0};
    summarise(&text, report);
    assert_string_equal(pf_text_string(&text), want);
    pf_text_free(&text);
}

/* After a failed allocation, the level must still give the right answer. */
static void validate_example(const pf_allocator *allocator, void *context) {
    const example *known = context;
    pf_level *level = NULL;
    pf_report *report = NULL;
    if (level_of(allocator, known->rows, known->config, &level) != PF_OK) return;
    const pf_status status = pf_validate(level, &report);
    if (status != PF_OK) {
        assert_status(status, PF_NO_MEMORY);
        assert_ok(pf_validate(level, &report));
    }
    pf_level_destroy(level);
    assert_summary(report, known->summary);
    pf_report_destroy(report);
}

static void examples_hold_whichever_allocation_fails(void **state) {
    (void)state;
    for (size_t i = 0; i < PF_COUNT(EXAMPLES); i++) {
        example known = EXAMPLES[i];
        fail_each_allocation(validate_example, &known);
    }
}

static void assert_says(const char *rows, const char *config, const char *words) {
    pf_report *report = report_of(rows, config);
    assert_true(report->finding_count > 0);
    if (!strstr(report->findings[0].message, words))
        fail_msg("\"%s\" lacks \"%s\"", report->findings[0].message, words);
    pf_report_destroy(report);
}

static void messages_name_the_cause(void **state) {
    (void)state;
    assert_says("SbRE", KEPT, "the level has no red key");
    assert_says("SRrE", KEPT, "the red key at 3,1 cannot be picked up");
    assert_says("SrR.RE", SPENT, "too few red keys");
    assert_says("SR.BE", KEPT, ", and the level has no blue key");
    assert_says("ERS>r", KEPT, "no red key can be brought");
    assert_says("ER.RSrrR.R.", SPENT, "opening the red door at 8,1 leaves");
    assert_says("ERSrrR.R.R", SPENT, "the red door at 6,1, then the red door at 8,1 leaves");
    assert_says("rS>RE", KEPT, "without the right keys");
    assert_says("S######E", "", "the 6 cells at 2,1 3,1 4,1 5,1 and 2 more");
    assert_says("S.E/#..", GIANT, "no room for a 2x2 body");
}

static void severities_come_from_the_config(void **state) {
    (void)state;
    pf_report *report = report_of("S#S>.#E/##.####/##E####",
                                  KEPT "[check]\ntrap = error\n"
                                       "exit-unreachable = warning\nspawn-stranded = warning\n");
    assert_int_equal(report->errors, 1);
    assert_int_equal(report->warnings, 2);
    assert_string_equal(report->findings[2].rule, "trap");
    assert_int_equal(report->findings[2].severity, PF_SEVERITY_ERROR);
    pf_report_destroy(report);
}

static void a_finding_has_its_line_and_column(void **state) {
    (void)state;
    pf_report *report = report_of("/S../###/..E", "");
    assert_int_equal(report->findings[0].line, 4);
    assert_int_equal(report->findings[0].column, 3);
    pf_report_destroy(report);
}

static void assert_validates(pf_level *level, const char *want) {
    pf_report *report = NULL;
    assert_ok(pf_validate(level, &report));
    assert_summary(report, want);
    pf_report_destroy(report);
}

static void a_level_is_checked_as_edited(void **state) {
    (void)state;
    pf_level *level = NULL;
    assert_ok(level_of(NULL, "S.RE#.", KEPT, &level));
    assert_ok(pf_level_override(level, (pf_cell){2, 0}, PF_FORCED_FLOOR));
    assert_validates(level, "3");
    assert_ok(pf_level_link(level, (pf_cell){1, 0}, (pf_cell){5, 0}, 1, true));
    assert_validates(level, "3 trap@2,1");
    assert_ok(pf_level_override(level, (pf_cell){3, 0}, PF_FORCED_SOLID));
    assert_validates(level, "- exit-unreachable@4,1[4,1]");
    assert_ok(pf_level_override(level, (pf_cell){0, 0}, PF_FORCED_SOLID));
    assert_validates(level, "- spawn-blocked@1,1");
    pf_level_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_hold_whichever_allocation_fails),
        cmocka_unit_test(messages_name_the_cause),
        cmocka_unit_test(severities_come_from_the_config),
        cmocka_unit_test(a_finding_has_its_line_and_column),
        cmocka_unit_test(a_level_is_checked_as_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
