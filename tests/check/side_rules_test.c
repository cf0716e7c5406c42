/* Each rule on small levels that are seen from the side, and what its findings say. */
#include <string.h>

#include "check/summary.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"

#define TILES                                                                                      \
    "[tiles]\nladder = H\nrope = -\nplatform = '='\nhazard = ^\nkey.red = r\ndoor.red = R\n"       \
    "portal.a = T\n[movement]\nview = side\n"
#define HERO TILES "jump = 3\nleap = 4\n"
#define SKY(ROW) ROW "/" ROW "/" ROW "/" ROW "/"

typedef struct {
    const char *rows, *config;
    const char *rule, *words; /* of the first finding; NULL if there is none */
} example;

static const example EXAMPLES[] = {
    {"..../...E/..##/..##/S.##/####", HERO, NULL, NULL},
    {"..../...E/..##/..##/..##/S.##/####", HERO, "exit-unreachable",
     "the ledge at 3,3 is 4 high, and `jump` is 3; add a block at"},
    {"...E/.H##/.H##/.H##/.H##/SH##/####", TILES, NULL, NULL},
    {"...E/..##/..##/S.##/####", TILES, "exit-unreachable", "3 high, and `jump` is 0"},
    {SKY("........") "S......E/##....##", HERO, NULL, NULL},
    {SKY(".........") "S.......E/##.....##", HERO, "exit-unreachable",
     "the gap at 3,6 is 5 wide, and `leap` is 4; add a block at"},
    {SKY(".........") "E.......S/##.....##", HERO, "exit-unreachable", "the gap at 7,6 is 5 wide"},
    {SKY(".......") "S.....E/##^^^##", HERO, NULL, NULL},
    {"S.....E/##^^^##", TILES, "exit-unreachable", "the gap at 3,2 is 3 wide, and `leap` is 0"},
    {"S-----E/#.....#", TILES, NULL, NULL},
    {"#######/S.....E/##...##", HERO, "exit-unreachable", "3 wide, with no room to jump it"},
    {SKY(".........") "........E/.......##/.......##/S......##/###....##", HERO, "exit-unreachable",
     "4 wide and its far side 3 higher"},
    {"#E#/#=#/#.#/#.#/#=#/#.#/#S#/###", HERO, NULL, NULL},
    {"#E#/#.#/#.#/#.#/#.#/#S#/###", HERO, "exit-unreachable", "it takes a jump 5 high from 2,6"},
    {"S../#../#../#../#.E/###", TILES "max_fall = 4\n", NULL, NULL},
    {"S../#../#../#../#.E/###", TILES "max_fall = 3\n", "exit-unreachable",
     "the fall from 1,1 is 4 deep, and `max_fall` is 3"},
    {"..#../S...E/#####", TILES "height = 2\n", "exit-unreachable",
     "for a 1x2 body; open the cell at 3,1"},
    {"#.../S..E/####", TILES "height = 2\n", "spawn-blocked", "no room for a 1x2 body"},
    {"S#E/###", HERO, "exit-unreachable", "cut off from the spawn; open the cell at 2,1"},

    {"......./......./...^.../S..^..E/#######", TILES "jump = 2\nleap = 4\n", "exit-unreachable",
     "no jump from 3,4 gets to 5,4 with `jump` 2 and `leap` 4"},
    {"......./S..R..E/#######", TILES "leap = 4\n", "exit-unreachable", "locked away"},

    /* The air. */
    {"S../.../..E/###", TILES, NULL, NULL},
    {"S.#../#.#../..#../E.#../..###", TILES "jump = 2\nleap = 3\n", NULL, NULL},
    {"S..../...../....E/....#", TILES, "exit-unreachable", "starts in the air at 1,1"},
    {"S./#./#E/#.", TILES, NULL, NULL},
    {".T#../..#../S.#../###T./###.E/#####", HERO, NULL, NULL},

    /* Traps. */
    {SKY(".....") "S...E/##.##/##.##/##.##/##.##/#####", HERO, "trap",
     "the drop to 3,9 leads where"},
    {SKY("......") "S....E/##..#R/##r.##/##..##/##..##/##..##/######", HERO, "trap", "the drop to"},
    {SKY(".....") "S...E/##.##/##.##/##.##/##.##/##^##", HERO, NULL, NULL},
    {SKY(".....") "S...E/##.##/##.##/##.##/##.##/##.##", HERO, NULL, NULL},
    {SKY(".....") "S...E/##.##/##.##/##.##/##.##/##.##/##.##/#####", HERO "max_fall = 5\n", NULL,
     NULL},

    /* Keys and doors. */
    {".r.#./...#./...#./S..RE/#####", HERO, NULL, NULL},
    {".r.#./...#./...#./...#./S..RE/#####", HERO, "exit-unreachable",
     "the red key at 2,1 cannot be picked up"},
    {"S.###/#.###/#r###/#.###/#..RE/#####", TILES, NULL, NULL},
    {"S..##/#..##/#r.##/#..##/#..RE/#####", TILES "leap = 4\n", "trap", "without the right keys"},
    {"..S.RE/#.####/#r####/#.####", HERO, "exit-unreachable", "cannot be picked up"},
    {"S.R../###R./####./#.E../#####", TILES, "exit-unreachable", "the level has no red key"},
    {"S..r/#R##/#E##/####", TILES, NULL, NULL},
    {"...#.../...R.../...#.../Sr.#..E/#######", HERO, NULL, NULL},
    {"...#.../...R.../...#.../S..#r.E/#######", HERO, "exit-unreachable", "locked away"},

    /* Agents. */
    {"..E/S.#/###", HERO "[agent.slug]\njump = 0\n[check]\nagents = slug\n", "exit-unreachable",
     "`jump` is 0; give it a way, such as a ladder, or move it (agent slug)"},
    {"S^E/#.#", TILES "[agent.bat]\nview = top\n[check]\nagents = bat\n", "exit-unreachable", ""},
};

static void findings_say_what_is_wrong(void **state) {
    (void)state;
    int failures = 0;
    for (const example *each = EXAMPLES; each < EXAMPLES + PF_COUNT(EXAMPLES); each++) {
        pf_report *report = report_of(each->rows, each->config);
        const pf_finding *first = report->finding_count > 0 ? report->findings : NULL;
        assert_int_equal(report->view, PF_SIDE_VIEW);
        if (first ? !each->rule || strcmp(first->rule, each->rule) != 0 ||
                        !strstr(first->message, each->words)
                  : each->rule != NULL) {
            print_error("%s gave: %s\n", each->rows, first ? first->message : "nothing");
            failures++;
        }
        pf_report_destroy(report);
    }
    assert_int_equal(failures, 0);
}

/* ---- Sabotage ---- */

enum { WIDTH = 90, HEIGHT = 16, STRIDE = WIDTH + 1, ROUNDS = 60, HURDLE_SPACING = 16 };

typedef enum { GAP, SPIKES, WALL, HIGH_KEY, HURDLE_KINDS } hurdle_kind;

static void fill(char *rows, char tile, int left, int top, int width, int height) {
    for (int y = top; y < top + height; y++) memset(rows + y * STRIDE + left, tile, (size_t)width);
}

/* Each is as hard as HERO can manage, and then `excess` more. */
static void build_hurdle(char *rows, hurdle_kind kind, int x, int excess) {
    const int ground = HEIGHT - 1;
    if (kind == WALL) fill(rows, '#', x, ground - 3 - excess, 2, 3 + excess);
    if (kind == GAP || kind == SPIKES)
        fill(rows, kind == GAP ? '.' : '^', x, ground, 4 + excess, 1);
    if (kind != HIGH_KEY) return;
    fill(rows, 'r', x, ground - 4 - excess, 1, 1);
    fill(rows, '#', x + 3, 0, 1, ground);
    fill(rows, 'R', x + 3, ground - 1, 1, 1);
}

/* `broken` is the number of the hurdle that is too hard, or negative. */
static pf_level *course(uint64_t seed, int broken) {
    char rows[HEIGHT * STRIDE];
    memset(rows, '/', sizeof rows);
    rows[sizeof rows - 1] = '\0';
    fill(rows, '.', 0, 0, WIDTH, HEIGHT - 1);
    fill(rows, '#', 0, HEIGHT - 1, WIDTH, 1);
    bool has_key = false;
    for (int i = 0; (i + 1) * HURDLE_SPACING < WIDTH; i++) {
        const hurdle_kind kind = (hurdle_kind)random_below(&seed, HURDLE_KINDS - has_key);
        has_key |= kind == HIGH_KEY;
        build_hurdle(rows, kind, i * HURDLE_SPACING + 8 + random_below(&seed, 3), i == broken);
    }
    fill(rows, 'S', 1, HEIGHT - 2, 1, 1);
    fill(rows, 'E', WIDTH - 1, HEIGHT - 2, 1, 1);
    pf_level *level = NULL;
    assert_ok(level_of(NULL, rows, HERO, &level));
    return level;
}

/* Makes the edits that the findings suggest, and returns how many errors there were. */
static size_t check_and_fix(pf_level *level) {
    pf_report *report = NULL;
    assert_ok(pf_validate(level, &report));
    for (size_t i = 0; i < report->finding_count; i++) {
        const pf_cells fix = report->findings[i].fix, blocks = report->findings[i].blocks;
        assert_true(fix.count + blocks.count <= 1);
        if (fix.count > 0) assert_ok(pf_level_override(level, fix.items[0], PF_FORCED_FLOOR));
        if (blocks.count > 0) assert_ok(pf_level_override(level, blocks.items[0], PF_FORCED_SOLID));
    }
    const size_t errors = report->errors;
    pf_report_destroy(report);
    return errors;
}

static void one_cell_too_many_fails_a_course_and_one_edit_fixes_it(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        for (int broken = -1; broken < (WIDTH - 1) / HURDLE_SPACING; broken++) {
            pf_level *level = course(seed, broken);
            assert_int_equal(check_and_fix(level), broken >= 0);
            assert_int_equal(check_and_fix(level), 0);
            pf_level_destroy(level);
        }
    }
}

/* ---- Memory ---- */

static void check_with(const pf_allocator *allocator, void *rows) {
    pf_level *level = NULL;
    pf_report *report = NULL;
    pf_status status = level_of(allocator, rows, HERO, &level);
    if (status == PF_OK) status = pf_validate(level, &report);
    assert_true(status == PF_NO_MEMORY || (status == PF_OK && report->errors == 1));
    pf_report_destroy(report);
    pf_level_destroy(level);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    char rows[] = ".r.#.#E/S..#E##/...R.##/#######";
    char too_high[] = "..E/..#/..#/..#/S.#/###";
    fail_each_allocation(check_with, rows);
    fail_each_allocation(check_with, too_high);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(findings_say_what_is_wrong),
        cmocka_unit_test(one_cell_too_many_fails_a_course_and_one_edit_fixes_it),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
