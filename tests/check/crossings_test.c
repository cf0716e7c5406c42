/* A level that is seen from the side, cut into LDtk levels, must be judged as it was in one piece.
 */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "check/batch.h"
#include "helpers/failing_allocator.h"
#include "helpers/random.h"
#include "helpers/test.h"

enum { WIDTH = 14, HEIGHT = 9, LEVEL_COUNT = 1200 };

typedef struct {
    char rows[HEIGHT][WIDTH + 1];
    int xs[4], ys[4]; /* where each piece begins, and then where the last ends */
    int across, down;
    char config[320];
    bool is_plain; /* a body of one cell, and no door */
} cut_level;

static void draw_line(cut_level *level, uint64_t *seed, char tile) {
    const bool is_upright = strchr("HR", tile) || random_percent(seed, 30);
    pf_cell cell = {random_below(seed, WIDTH), random_below(seed, HEIGHT)};
    for (int left = 1 + random_below(seed, 5); left > 0 && cell.x < WIDTH && cell.y < HEIGHT;
         left--) {
        level->rows[cell.y][cell.x] = tile;
        ++*(is_upright ? &cell.y : &cell.x);
    }
}

static void put(cut_level *level, uint64_t *seed, char tile, int percent_in_air) {
    for (;;) {
        const int x = random_below(seed, WIDTH), y = random_below(seed, HEIGHT - 1);
        if (level->rows[y][x] != '.' ||
            (level->rows[y + 1][x] != '#' && !random_percent(seed, percent_in_air)))
            continue;
        level->rows[y][x] = tile;
        return;
    }
}

static int cut(uint64_t *seed, int length, int *starts) {
    const int count = 1 + random_below(seed, 3);
    for (int i = 1; i < count; i++) starts[i] = i * length / count - random_below(seed, 2);
    starts[count] = length;
    return count;
}

static cut_level random_level(uint64_t *seed) {
    cut_level level = {.is_plain = random_percent(seed, 50)};
    for (int y = 0; y < HEIGHT; y++) memset(level.rows[y], y + 1 < HEIGHT ? '.' : '#', WIDTH);
    for (int i = 4 + random_below(seed, 9); i > 0; i--)
        draw_line(&level, seed, "####=H^.RR"[random_below(seed, level.is_plain ? 8 : 10)]);
    put(&level, seed, 'S', 1);
    put(&level, seed, 'E', 3);
    put(&level, seed, 'r', 1);
    level.across = cut(seed, WIDTH, level.xs);
    level.down = cut(seed, HEIGHT, level.ys);
    const int jump = 1 + random_below(seed, 3), leap = 1 + random_below(seed, 4);
    const int max_fall = random_percent(seed, 30) ? 3 + random_below(seed, 3) : 99;
    const int height = 1 + (!level.is_plain && random_percent(seed, 40));
    const int size = 1 + (!level.is_plain && random_percent(seed, 20));
    snprintf(level.config, sizeof level.config,
             "[tiles]\nsolid = 1\nladder = 2\nplatform = 3\nhazard = 4\ndoor.red = 5\nkey.red = 6\n"
             "spawn = 7\nexit = 8\n[movement]\nview = side\njump = %d\nleap = %d\nmax_fall = %d\n"
             "height = %d\nsize = %d\n",
             jump, leap, max_fall, height, size);
    return level;
}

/* An entity in a corner keeps the piece from being taken for the space outside a level's walls. */
static void write_piece(pf_text *text, const cut_level *level, int column, int row) {
    static const char TILES[] = ".#H=^RrSE";
    const int left = level->xs[column], top = level->ys[row];
    const int width = level->xs[column + 1] - left, height = level->ys[row + 1] - top;
    pf_text_format(text,
                   "{\"identifier\": \"L%d\", \"iid\": \"%d\", \"worldX\": %d, \"worldY\": %d, "
                   "\"pxWid\": %d, \"pxHei\": %d, \"__neighbours\": [",
                   row * 3 + column, row * 3 + column, left, top, width, height);
    for (int i = 0; i < 9; i++) pf_text_format(text, "%s{\"levelIid\": \"%d\"}", i ? "," : "", i);
    pf_text_format(text,
                   "], \"layerInstances\": [{\"__identifier\": \"Things\", \"__type\": "
                   "\"Entities\", \"__cWid\": %d, \"__cHei\": %d, \"__gridSize\": 1, "
                   "\"entityInstances\": [",
                   width, height);
    for (int i = 0; i < 4; i++)
        pf_text_format(text,
                       "%s{\"__identifier\": \"Lamp\", \"px\": [%d, %d], \"__pivot\": [0, 0], "
                       "\"width\": 1, \"height\": 1}",
                       i ? "," : "", i % 2 * (width - 1), i / 2 * (height - 1));
    pf_text_format(text,
                   "]}, {\"__identifier\": \"Ground\", \"__type\": \"IntGrid\", \"layerDefUid\": 1,"
                   "\"__cWid\": %d, \"__cHei\": %d, \"__gridSize\": 1, \"intGridCsv\": [",
                   width, height);
    for (int i = 0; i < width * height; i++)
        pf_text_format(
            text, "%s%d", i ? "," : "",
            (int)(strchr(TILES, level->rows[top + i / width][left + i % width]) - TILES));
    pf_text_add_string(text, "]}]}");
}

static pf_status check(const pf_allocator *allocator, const cut_level *level, pf_batch **batch) {
    pf_text text = {0};
    pf_text_add_string(&text, "{\"jsonVersion\": \"1.5.3\", \"defaultGridSize\": 1, \"defs\": "
                              "{\"layers\": [{\"uid\": 1, \"identifier\": \"Ground\"}]}, "
                              "\"worldLayout\": \"Free\", \"levels\": [");
    for (int i = 0; i < level->across * level->down; i++) {
        if (i > 0) pf_text_add_string(&text, ",");
        write_piece(&text, level, i % level->across, i / level->across);
    }
    pf_text_add_string(&text, "]}");
    pf_batch_options options = {0};
    assert_ok(pf_config_parse(NULL, "config.ini", level->config, strlen(level->config),
                              &options.load.config, NULL));
    const pf_batch_file file = {.path = "a.ldtk", .bytes = text.bytes, .size = text.size};
    const pf_status status = pf_batch_check(allocator, &file, 1, &options, batch);
    pf_config_release(options.load.config);
    pf_text_free(&text);
    return status;
}

typedef enum { IS_UNREADABLE, IS_CUT_OFF, IS_REACHED } verdict;

/* A piece with no floor is refused. */
static verdict judge(const cut_level *level) {
    pf_batch *batch = NULL;
    assert_ok(check(NULL, level, &batch));
    bool is_reached = false, is_read = true;
    for (size_t i = 0; i < pf_batch_count(batch); i++) {
        const pf_report *report = pf_batch_report(batch, i);
        is_read &= pf_batch_subject(batch, i) != PF_ABOUT_UNREADABLE;
        for (size_t k = 0; k < report->exit_count && !report->cut_off_by.file; k++)
            is_reached |= report->exits[k].reachable && !*report->exits[k].name;
    }
    pf_batch_destroy(batch);
    return !is_read ? IS_UNREADABLE : is_reached ? IS_REACHED : IS_CUT_OFF;
}

static void cutting_a_level_never_helps_and_with_a_plain_body_never_hurts(void **state) {
    (void)state;
    int counts[IS_REACHED + 1] = {0};
    for (uint64_t number = 0; number < LEVEL_COUNT; number++) {
        uint64_t seed = number;
        const cut_level level = random_level(&seed);
        cut_level whole = level;
        whole.across = whole.down = 1;
        whole.xs[1] = WIDTH;
        whole.ys[1] = HEIGHT;
        const verdict found = judge(&level), wanted = judge(&whole);
        counts[found]++;
        if (found == IS_UNREADABLE || found == wanted || (found < wanted && !level.is_plain))
            continue;
        for (int y = 0; y < HEIGHT; y++) print_error("%s\n", level.rows[y]);
        fail_msg("level %d, cut at x %d %d and y %d %d, is judged %d and not %d with\n%s",
                 (int)number, level.xs[1], level.xs[2], level.ys[1], level.ys[2], found, wanted,
                 level.config);
    }
    assert_true(counts[IS_CUT_OFF] > LEVEL_COUNT / 5 && counts[IS_REACHED] > LEVEL_COUNT / 5);
}

static void check_with(const pf_allocator *allocator, void *level) {
    pf_batch *batch = NULL;
    const pf_status status = check(allocator, level, &batch);
    assert_true(status == PF_OK || status == PF_NO_MEMORY);
    pf_batch_destroy(batch);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    uint64_t seed = 0;
    cut_level level = random_level(&seed);
    while (level.is_plain || level.across != 2 || level.down != 2 || judge(&level) != IS_REACHED)
        level = random_level(&seed);
    fail_each_allocation(check_with, &level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cutting_a_level_never_helps_and_with_a_plain_body_never_hurts),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
