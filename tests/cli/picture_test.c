/* Reads back the pictures of `show --png`. */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include "helpers/test.h"

enum {
    FLOOR = 0xF6F3EC,
    WALL = 0x434A57,
    CUT_OFF = 0xF8D489,
    STRIPES = 0xE69F00,
    ROUTE = 0x0072B2,
    REPAIR = 0xF0E442,
    FAULT = 0xD55E00,
    SPAWN = 0x009E73,
    FENCE = 0x1B1F27,
};

/* Where the map begins, and how far apart the cells of a small one are. */
enum { LEFT = 48, TOP = 26, CELL = 32 };

typedef struct {
    png_image image;
    unsigned char *pixels;
} picture;

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static picture draw(const char *level, const char *config) {
    write_file(SCRATCH "/level.txt", level);
    write_file(SCRATCH "/config.ini", config);
    remove(SCRATCH "/level.png");
    assert_int_equal(system("cd '" SCRATCH "' && '" TOOL "' show level.txt --png level.png"
                            " >/dev/null; test $? -lt 2"),
                     0);
    picture drawn = {.image.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&drawn.image, SCRATCH "/level.png"));
    drawn.image.format = PNG_FORMAT_RGB;
    drawn.pixels = malloc(PNG_IMAGE_SIZE(drawn.image));
    assert_true(png_image_finish_read(&drawn.image, NULL, drawn.pixels, 0, NULL));
    return drawn;
}

static int pixel(const picture *drawn, int x, int y) {
    const unsigned char *bytes = drawn->pixels + 3 * ((size_t)y * drawn->image.width + x);
    return bytes[0] << 16 | bytes[1] << 8 | bytes[2];
}

static bool box_has(const picture *drawn, int left, int top, int width, int height, int colour) {
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            if (pixel(drawn, x, y) == colour) return true;
    return false;
}

static bool cell_has(const picture *drawn, int x, int y, int colour) {
    return box_has(drawn, LEFT + x * CELL, TOP + y * CELL, CELL, CELL, colour);
}

static void each_thing_is_on_its_cell_and_in_the_legend(void **state) {
    (void)state;
    static const struct {
        int x, y, colour;
    } THINGS[] = {{0, 0, SPAWN},  {1, 0, ROUTE},   {0, 1, FLOOR},   {1, 1, WALL},
                  {1, 3, REPAIR}, {2, 3, CUT_OFF}, {2, 3, STRIPES}, {4, 3, FAULT}};
    const picture drawn = draw("S.E##\n.####\n.####\n.#..E\n", "[tiles]\n");
    const int below = TOP + 4 * CELL;
    for (size_t i = 0; i < sizeof THINGS / sizeof *THINGS; i++) {
        assert_true(cell_has(&drawn, THINGS[i].x, THINGS[i].y, THINGS[i].colour));
        assert_true(box_has(&drawn, 0, below, (int)drawn.image.width,
                            (int)drawn.image.height - below, THINGS[i].colour));
    }
    assert_false(cell_has(&drawn, 0, 1, ROUTE));
    assert_false(cell_has(&drawn, 0, 2, CUT_OFF));
    free(drawn.pixels);
}

static void other_findings_are_ringed(void **state) {
    (void)state;
    const picture drawn = draw("E..S..#..k\n", "[tiles]\nkey.gold = k\n");
    assert_true(cell_has(&drawn, 9, 0, FAULT));
    assert_false(cell_has(&drawn, 0, 0, FAULT));
    free(drawn.pixels);
}

static void a_fence_is_a_line_between_its_cells(void **state) {
    (void)state;
    const picture drawn = draw(".].\n...\n", "[tiles]\nfence.east = ]\n");
    assert_int_equal(pixel(&drawn, LEFT + 2 * CELL, TOP + CELL / 2), FENCE);
    assert_int_not_equal(pixel(&drawn, LEFT + CELL, TOP + CELL / 2), FENCE);
    assert_int_not_equal(pixel(&drawn, LEFT + 2 * CELL, TOP + 3 * CELL / 2), FENCE);
    free(drawn.pixels);
}

static void a_jump_is_an_arc_and_only_ledges_are_shaded(void **state) {
    (void)state;
    const picture drawn = draw("......\n.....#\n.....#\nS...E#\n#...##\n",
                               "[movement]\nview = side\njump = 1\nleap = 3\n");
    assert_int_equal(pixel(&drawn, LEFT + 5 * CELL / 2, TOP + 22 * CELL / 10), ROUTE);
    assert_int_not_equal(pixel(&drawn, LEFT + 5 * CELL / 2, TOP + 5 * CELL / 2), ROUTE);
    assert_false(cell_has(&drawn, 2, 3, ROUTE));
    assert_true(cell_has(&drawn, 5, 0, CUT_OFF));
    assert_false(cell_has(&drawn, 4, 0, CUT_OFF));
    free(drawn.pixels);
}

static void hexagons_interlock(void **state) {
    (void)state;
    const picture rows = draw("#.\n.#\n", "[movement]\nmoves = 6\nstagger = odd-r\n");
    assert_int_equal(pixel(&rows, LEFT + 16, TOP + 18), WALL);
    assert_int_equal(pixel(&rows, LEFT + 1, TOP + 1), 0xFFFFFF);
    assert_int_equal(pixel(&rows, LEFT + 32, TOP + 46), FLOOR);
    assert_int_equal(pixel(&rows, LEFT + 70, TOP + 46), WALL);
    const picture columns = draw("#.\n.#\n", "[movement]\nmoves = 6\nstagger = odd-q\n");
    assert_int_equal(pixel(&columns, LEFT + 46, TOP + 32), FLOOR);
    assert_int_equal(pixel(&columns, LEFT + 46, TOP + 70), WALL);
    free(rows.pixels);
    free(columns.pixels);
}

/* 300 cells are three strips of 100. */
static void a_long_level_is_cut_into_strips(void **state) {
    (void)state;
    enum { LENGTH = 300, SMALL = 12, MARGIN = 16 };
    for (int is_tall = 0; is_tall <= 1; is_tall++) {
        char level[2 * LENGTH + 1] = "";
        for (int i = 0, size = 0; i < LENGTH; i++) {
            level[size++] = (char)(i == 0 ? 'S' : i == 250 ? 'E' : i == LENGTH - 1 ? '#' : '.');
            if (is_tall) level[size++] = '\n';
        }
        const picture drawn = draw(level, "[tiles]\n");
        const int pitch = (is_tall ? LEFT : TOP) + SMALL + MARGIN;
        static const struct {
            int cell, colour;
        } CELLS[] = {{0, SPAWN},   {99, ROUTE},  {100, ROUTE},
                     {249, ROUTE}, {251, FLOOR}, {299, WALL}};
        for (size_t i = 0; i < sizeof CELLS / sizeof *CELLS; i++) {
            const int along = CELLS[i].cell % 100 * SMALL + SMALL / 2;
            const int across = CELLS[i].cell / 100 * pitch + SMALL / 2;
            assert_int_equal(
                pixel(&drawn, LEFT + (is_tall ? across : along), TOP + (is_tall ? along : across)),
                CELLS[i].colour);
        }
        const int past = 100 * SMALL + MARGIN / 2;
        assert_int_equal(
            pixel(&drawn, LEFT + (is_tall ? SMALL / 2 : past), TOP + (is_tall ? past : SMALL / 2)),
            0xFFFFFF);
        free(drawn.pixels);
    }
}

static void the_widest_level_is_about_square(void **state) {
    (void)state;
    char level[PF_MAX_SIDE + 1] = "";
    for (int x = 0; x < PF_MAX_SIDE; x++) level[x] = x % 2 ? '#' : '.';
    const picture drawn = draw(level, "[tiles]\n");
    assert_in_range(drawn.image.width, drawn.image.height / 2, drawn.image.height * 2);
    assert_int_equal(pixel(&drawn, LEFT + 6, TOP + 6), FLOOR);
    assert_int_equal(pixel(&drawn, LEFT + 18, TOP + 6), WALL);
    free(drawn.pixels);
}

static void the_ruler_makes_room_for_long_numbers(void **state) {
    (void)state;
    enum { ROWS = 10100 };
    char level[2 * ROWS + 1] = "";
    for (int i = 0; i < 2 * ROWS; i++) level[i] = i % 2 ? '\n' : '#';
    const picture drawn = draw(level, "[tiles]\n");
    assert_int_equal(pixel(&drawn, LEFT + 6, TOP + 6), 0xFFFFFF);
    assert_int_equal(pixel(&drawn, LEFT + 12, TOP + 6), WALL);
    free(drawn.pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thing_is_on_its_cell_and_in_the_legend),
        cmocka_unit_test(other_findings_are_ringed),
        cmocka_unit_test(a_fence_is_a_line_between_its_cells),
        cmocka_unit_test(a_jump_is_an_arc_and_only_ledges_are_shaded),
        cmocka_unit_test(hexagons_interlock),
        cmocka_unit_test(a_long_level_is_cut_into_strips),
        cmocka_unit_test(the_widest_level_is_about_square),
        cmocka_unit_test(the_ruler_makes_room_for_long_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
