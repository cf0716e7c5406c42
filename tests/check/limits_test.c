/* Large puzzles that must be decided, and what happens to those past the limits. */
#include <string.h>

#include "check/solver/repair.h"
#include "check/summary.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"

enum { SIDE = 512, COLOURS = 16, ROOM = 24 };

static const char KEYS[] = "abcdfghijklmnopqrtuwxyz", DOORS[] = "ABCDFGHIJKLMNOPQRTUWXYZ";

typedef struct {
    char rows[SIDE][SIDE + 1];
} canvas;

static canvas *blank_canvas(void) {
    static canvas blank;
    memset(&blank, '.', sizeof blank);
    for (int y = 0; y < SIDE; y++) blank.rows[y][SIDE] = y + 1 < SIDE ? '/' : '\0';
    blank.rows[0][0] = 'S';
    blank.rows[0][SIDE - 1] = 'E';
    return &blank;
}

/* One wall for each colour, with its door at the top. They stand `apart`, near the exit. */
static void add_walls(canvas *level, int colours, int apart, int door_width) {
    for (int i = 0; i < colours; i++)
        for (int y = 0; y < SIDE; y++)
            level->rows[y][SIDE - 1 - (colours - i) * apart] =
                (char)(y < door_width ? DOORS[i] : '#');
}

static void assert_checks_as(const char *rows, const char *settings, const char *want,
                             size_t errors) {
    pf_text config = {0}, text = {0};
    pf_text_add_string(&config, "[tiles]\noneway.east = >\n");
    for (int i = 0; KEYS[i]; i++)
        pf_text_format(&config, "key.k%d = %c\ndoor.k%d = %c\n", i, KEYS[i], i, DOORS[i]);
    pf_text_add_string(&config, settings);
    pf_report *report = report_of(rows, config.bytes);
    summarise(&text, report);
    assert_string_equal(pf_text_string(&text), want);
    assert_int_equal(report->errors, errors);
    pf_report_destroy(report);
    pf_text_free(&config);
    pf_text_free(&text);
}

static canvas *chain_of_rooms(int door_width) {
    canvas *level = blank_canvas();
    add_walls(level, COLOURS, ROOM, door_width);
    for (int i = 0; i < COLOURS; i++) level->rows[100][SIDE - 5 - (COLOURS - i) * ROOM] = KEYS[i];
    return level;
}

static void each_key_lies_behind_the_last_door(void **state) {
    (void)state;
    assert_checks_as((char *)chain_of_rooms(1), "", "3711", 0);
    assert_checks_as((char *)chain_of_rooms(1), "[check]\nkeys = spent\n", "3711", 0);
}

static void doors_may_be_as_wide_as_the_level(void **state) {
    (void)state;
    assert_checks_as((char *)chain_of_rooms(SIDE), "", "711", 0);
}

static canvas *hall_of_keys(int colours) {
    canvas *level = blank_canvas();
    add_walls(level, colours, 2, 1);
    for (int i = 0; i < colours; i++) level->rows[50][10 + i * 7 % colours * 10] = KEYS[i];
    return level;
}

static void sixteen_keys_may_be_fetched_in_any_order(void **state) {
    (void)state;
    canvas *level = hall_of_keys(COLOURS);
    assert_checks_as((char *)level, "", "611", 0);
    level->rows[0][SIDE - 2 - 2 * COLOURS] = '>';
    level->rows[1][SIDE - 2 - 2 * COLOURS] = '#';
    assert_checks_as((char *)level, "", "611 trap@479,1", 0);
}

static void a_cost_past_the_limit_is_a_warning(void **state) {
    (void)state;
    assert_checks_as((char *)hall_of_keys((int)strlen(KEYS)), "", "? undecided", 0);
}

#define THIRTY_DOORS "A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A#A###/"
#define SPENT "[check]\nkeys = spent\n"

static void a_puzzle_past_the_limit_never_passes(void **state) {
    (void)state;
    assert_checks_as(THIRTY_DOORS "Saaaaaaaaaaaaaaa..........................................AE",
                     SPENT, "59 undecided", 1);
}

static void a_sealed_exit_is_unreachable_past_the_limit(void **state) {
    (void)state;
    assert_checks_as(THIRTY_DOORS "Saaaaaaaaaaaaaaa..........................................#E",
                     SPENT, "- exit-unreachable@60,2[59,2] undecided", 2);
}

static void choices_that_cannot_matter_are_not_tried(void **state) {
    (void)state;
    assert_checks_as(THIRTY_DOORS "Saaaaaaaaaaaaaaaaaaaaaaaaaaaaaa...........................AE",
                     SPENT, "59", 0);
    assert_checks_as(THIRTY_DOORS "SEaaaaaaaaaaaaaaa.........................................A.",
                     SPENT, "1", 0);
}

static void only_so_many_exits_get_a_fix(void **state) {
    (void)state;
    pf_text rows = {0};
    pf_text_add_string(&rows, "S#E");
    for (int i = 0; i < PF_MAX_REPAIRS; i++) pf_text_add_string(&rows, ".E");
    pf_report *report = report_of(rows.bytes, "");
    assert_int_equal(report->errors, PF_MAX_REPAIRS + 1);
    assert_int_equal(report->findings[PF_MAX_REPAIRS - 1].fix.count, 1);
    assert_int_equal(report->findings[PF_MAX_REPAIRS].fix.count, 0);
    pf_report_destroy(report);
    pf_text_free(&rows);
}

static size_t peak_of_batch(size_t count) {
    canvas *level = blank_canvas();
    for (int y = 0; y < SIDE; y++) level->rows[y][SIDE] = '\n';
    pf_batch_file files[20];
    for (size_t i = 0; i < count; i++)
        files[i] =
            (pf_batch_file){.path = "big.txt", .bytes = (char *)level, .size = sizeof *level};
    allocation_log log = {0};
    const pf_allocator allocator = failing_allocator(&log);
    pf_batch *batch = NULL;
    assert_ok(pf_batch_check(&allocator, files, count, NULL, &batch));
    assert_int_equal(pf_batch_count(batch), count);
    assert_true(pf_batch_report(batch, count - 1)->exits[0].reachable);
    pf_batch_destroy(batch);
    return log.peak;
}

static void a_batch_keeps_little_of_each_level(void **state) {
    (void)state;
    assert_in_range(peak_of_batch(20) - peak_of_batch(1), 0, 19 * 2048);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_lies_behind_the_last_door),
        cmocka_unit_test(doors_may_be_as_wide_as_the_level),
        cmocka_unit_test(sixteen_keys_may_be_fetched_in_any_order),
        cmocka_unit_test(a_cost_past_the_limit_is_a_warning),
        cmocka_unit_test(a_puzzle_past_the_limit_never_passes),
        cmocka_unit_test(a_sealed_exit_is_unreachable_past_the_limit),
        cmocka_unit_test(choices_that_cannot_matter_are_not_tried),
        cmocka_unit_test(only_so_many_exits_get_a_fix),
        cmocka_unit_test(a_batch_keeps_little_of_each_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
