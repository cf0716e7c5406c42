#include "base/os.h"
#include "formats/reading.h"
#include "formats/text/text.h"

typedef struct {
    const char *text, *want;
} example;

static void assert_read_as(const char *text, pf_format format, const char *tiles) {
    pf_map *map = read_text("a.txt", text);
    assert_tiles(map, tiles);
    assert_string_equal(pf_format_name(map->format), pf_format_name(format));
    pf_map_release(map);
}

static void assert_place(const char *text, pf_cell cell, int line, int column) {
    pf_map *map = read_text("a.txt", text);
    const pf_place place = pf_map_place(map, cell);
    assert_string_equal(place.file, "a.txt");
    assert_int_equal(place.line, line);
    assert_int_equal(place.column, column);
    pf_map_release(map);
}

static void assert_each_refused(const example *examples, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_false(assert_refused("a.txt", examples[i].text, examples[i].want));
}

static void characters_are_read_however_they_were_saved(void **state) {
    (void)state;
    static const char *const SAVED[] = {
        "S.#\n#.E\n",
        "S.#\n#.E",
        "\xEF\xBB\xBFS.#\r\n#.E\r\n\r\n",
        "S.#\r#.E\r",
        "S.#\r\r\n#.E\r\r\n",
        "\n \n\nS.#\n#.E\n\n \t\n",
        "S.#  \n#.E\t\n",
        "// A cave\n\nS.#\n// halfway\n#.E\n\n// the end\n",
    };
    for (size_t i = 0; i < PF_COUNT(SAVED); i++)
        assert_read_as(SAVED[i], PF_FORMAT_CHARACTERS, "S,.,#/#,.,E");
}

static void each_character_is_one_cell(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"S█E\n·.·\n", "S,█,E/·,.,·"},
        {"⬜\xEF\xB8\x8F🌲\n..\n", "⬜,🌲/.,."},
        {"S..\n.\n..E", "S,.,./.,-,-/.,.,E"},
        {"0010\n0100\n", "0,0,1,0/0,1,0,0"},
        {"   \nS E\n", " , , /S, ,E"},
        {"1111\n1  1\n1  1\n1SE1\n", "1,1,1,1/1, , ,1/1, , ,1/1,S,E,1"},
        {"<.S\n{,}\n", "<,.,S/{,,,}"},
        {"WWW\nWrgb\nW.\n", "W,W,W,-/W,r,g,b/W,.,-,-"},
        {",,,\nS,E\n", ",,,,,/S,,,E"},
        {"/*.\nS.E\n", "/,*,./S,.,E"},
    };
    for (size_t i = 0; i < PF_COUNT(EXAMPLES); i++)
        assert_read_as(EXAMPLES[i].text, PF_FORMAT_CHARACTERS, EXAMPLES[i].want);
}

static void ambiguous_characters_are_refused(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"", "a.txt: the level has no cells"},
        {"// nothing\n \n", "the level has no cells"},
        {"S.\n\n.E\n", "a.txt:2: a blank line splits"},
        {"S.\n \n.E\n", "a.txt:2: a blank line splits"},
        {"The Cave\n#####\n#S.E#\n", "a.txt:1: this looks like a title"},
        {"Lv up\n#####\n#S.E#\nby a friend\n", "a.txt:4: this looks like a title"},
        {"Пещера\n#####\n#S.E#\n", "a.txt:1: this looks like a title"},
        {"#,#,#\nS,.,E\n", "a.txt:1:2: ',' seems to separate the cells"},
        {"S . .\n# # E\n", "' ' seems to separate the cells"},
        {",,,\nS.#\n#.E\n", "a.txt:1: each , looks like"},
        {"S.#\n;;\n#.E\n", "a.txt:2: each ; looks like"},
        {"S.#,\n#.E,\n", "a.txt:1: each , looks like"},
        {"\"S.#\"\n\"#.E\"\n", "a.txt:1: each \" looks like a quote"},
        {"  'S.#',\n  '#.E'\n", "each ' looks like a quote"},
        {"```\nS.#\n#.E\n```\n", "a.txt:1: each ` looks like"},
        {"  // hi\nS.#\n#.E\n", "a.txt:1: this looks like a title or a note"},
        {"###\n<<<<<<< HEAD\nS.E\n=======\nS#E\n>>>>>>> b\n", "a.txt:2: this looks like a merge"},
        {"(8,0),\n(1,9)\n", "'(8' is not a whole number"},
        {"8|10|9\n0|0|0\n", "tabs or spaces between them"},
        {"S..\n.\tE\n", "a.txt:2:2: a tab"},
        {"S.\x01\n", "a.txt:1:3: U+0001"},
        {"Se\xCC\x81\n", "a.txt:1:3: U+0301"},
        {"S.\n·\xE9\n", "a.txt:2:2: this is binary, or text in another encoding; save it as UTF-8"},
    };
    assert_each_refused(EXAMPLES, PF_COUNT(EXAMPLES));
    assert_source_refused((archived_file[]){{0}}, (pf_source){"a.txt", "S\0E\0", 4}, PF_FORMAT_AUTO,
                          "a.txt:1:2: this is binary");
}

static pf_status read_with_config(const char *text, const char *ini) {
    pf_load_options options = {0};
    assert_ok(pf_config_parse(NULL, "config.ini", ini, strlen(ini), &options.config, NULL));
    pf_map *map = NULL;
    const pf_status status =
        pf_read_text(NULL, &(pf_source){"a.txt", text, strlen(text)}, options, &map, NULL);
    pf_map_release(map);
    pf_config_release(options.config);
    return status;
}

static void a_title_is_refused_at_any_width_above_or_below(void **state) {
    (void)state;
    static const char *const TITLES[] = {
        "Sewers",
        "SEWERS",
        "Sea",
        "END",
        "Stage 1",
        "Lv 2",
        "E1M1",
        "# Sewers #",
        "-- Exit --",
        "Swamp.",
        "#Sea#",
        "# Sky",
        "#End#",
        "===\nSewers\n===",
        "Sewers\nby Andrew Ross",
    };
    static const char WALL[] = "####################", FLOOR[] = "....................";
    pf_text text = {0}, map = {0};
    for (size_t i = 0; i < PF_COUNT(TITLES); i++) {
        for (int width = 3; width <= 16; width++) {
            pf_text_clear(&map);
            pf_text_format(&map, "%.*s#\n#%.*sE\n", width - 1, FLOOR, width - 2, FLOOR);
            pf_text_format(&map, "%.*s#\n%.*s\n", width - 1, FLOOR, width, WALL);
            pf_text_clear(&text);
            pf_text_format(&text, "%s\n%s", TITLES[i], map.bytes);
            assert_refused("a.txt", text.bytes, "this looks like a title");
            pf_text_clear(&text);
            pf_text_format(&text, "%s%s\n", map.bytes, TITLES[i]);
            assert_refused("a.txt", text.bytes, "this looks like a title");
        }
    }
    pf_text_free(&text);
    pf_text_free(&map);
    assert_refused("a.txt", "Sewers\n.....E\n", "a.txt:1: this looks like a title");
    assert_refused("a.txt", "S1\n...E\n", "a.txt:1: this looks like a title");
    assert_refused("a.txt", "洞窟\nSE\n", "a.txt:1: this looks like a title");
}

static void an_outer_row_of_tiles_is_no_title(void **state) {
    (void)state;
    static const char *const LEVELS[] = {
        "#S#E#\n.....\n",
        "SE\n..\n",
        "SXE\n...\n",
        "WSWEW\n.....\n",
        "TMTMTM\nS....E\n",
        "TTTWWWMMM\nS.......E\n",
        "..TW..\nS....E\n",
        "      \n  o  c\nS    E\n######\n",
        "abbbc\ndS.Ee\nfgggh\n",
        "12223\n4S.E5\n67778\n",
        "┌──┐\n│SE│\n└──┘\n",
        "abc.\nS..E\ncab.\n",
        "######\n#hall#\n#S..E#\n######\n",
        "Sabc..E\n",
    };
    for (size_t i = 0; i < PF_COUNT(LEVELS); i++)
        if (read_with_config(LEVELS[i], "") != PF_OK) fail_msg("refused:\n%s", LEVELS[i]);
}

static void tiles_that_the_config_names_are_never_foreign(void **state) {
    (void)state;
    static const char KEYS[] = "[tiles]\nkey.r = r\nkey.g = g\n[agent.bat]\nkey.b = b\n";
    assert_status(read_with_config("Srgb\n...E\n", ""), PF_BAD_INPUT);
    assert_ok(read_with_config("Srgb\n...E\n", KEYS));
    assert_status(read_with_config("Sewers\n.....E\n", KEYS), PF_BAD_INPUT);
    assert_ok(read_with_config("0,1,2\n0,0,0\n", "[tiles]\nspawn = 1\nexit = 2"));
}

static void numbers_are_read_however_they_were_saved(void **state) {
    (void)state;
    static const char *const SAVED[] = {
        "8,0,12\n1,1,9\n",
        "8;0;12\n1;1;9",
        "8\t0\t12\t\t\n1\t1\t9\n",
        "  8  0 12\n  1  1  9\n",
        "8, 0, 12,\r\n1, 1, 9\r\n",
        "8,0,12\r1,1,9\r",
        "\xEF\xBB\xBF\"8\",\"0\",\"12\"\n\"1\",\"1\",\"9\"\n",
        "\n,,,,\n8,0,12,,\n\n1,1,9,,\n,,,,\n",
        "sep=;\n8;0;12\n1;1;9\n",
        "Level 1,,\nDrawn in a café,,\n\n8,0,12\n1,1,9\n",
        "col1,col2,col3\n8,0,12\n1,1,9\n",
        "// 1, 2\n8,0,12 // the top\n// 3\n1,1,9// the bottom",
        "8.0,0.0,12.0\n1.0,1.0,9.0\n",
        "8.000000000000000000e+00 0.0e+00 1.200000000000000000e+01\n1E+00 1E+00 9E+00\n",
        "{\n  {8,0,12},\n  {1,1,9},\n};\n",
        "int map[2][3] = {\n\t{8,\t\t0,\t12},\n\t{1, 1, 9}\n};\n",
        "return {\n  { 8, 0, 12 },\n  { 1, 1, 9 },\n}\n",
        "map = [[8, 0, 12], [1, 1, 9]]\n",
        "[[ 8 0\n   12]\n [ 1 1\n    9]]\n",
        "[\n [\n  8,\n  0,\n  12\n ],\n [\n  1,\n  1,\n  9\n ]\n]\n",
        "{8,0,12,\n 1,1,9}\n",
    };
    for (size_t i = 0; i < PF_COUNT(SAVED); i++)
        assert_read_as(SAVED[i], PF_FORMAT_NUMBERS, "8,0,12/1,1,9");
}

static void flip_bits_are_dropped(void **state) {
    (void)state;
    assert_read_as("-1,-2147483643,268435461,2147483653,-2\n", PF_FORMAT_NUMBERS, "-1,5,5,5,-2");
}

static void invalid_numbers_are_refused(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"8,0,0\n0,9\n", "a.txt:2: this row is 2 wide, but the first row is 3 wide"},
        {"8,0\n0,0,9\n", "a.txt:2: this row is 3 wide"},
        {"8,0,0\n0,O,9\n", "a.txt:2:3: 'O' is not a whole number"},
        {"S,0,0\n0,0,0\n0,0,E\n", "a.txt:1:1: 'S' is not"},
        {"wall,0,0\n0,0,0\n", "a.txt:1:1: 'wall' is not"},
        {"8,0,0\n0,1.5,9\n", "'1.5' is not a whole number"},
        {"8,0,0\n0,0,9\nThe end\n", "a.txt:3:1: 'The' is not"},
        {"8,,0\n0,,9\n", "a.txt:1:3: this cell is empty"},
        {"8,0,0\n,0,9\n", "a.txt:2:1: this cell is empty"},
        {",0,1\n0,8,9\n", "a.txt:1:1: this cell is empty"},
        {"\"\",\"0\",\"1\"\n\"\",\"8\",\"9\"\n", "this cell is empty"},
        {"8\t\t0\n0\t\t9\n", "this cell is empty"},
        {"8,0;0,0\n0,0;9,0\n", "both commas and semicolons"},
        {"8,0,0\n0,2.15E+09,9\n", "'2.15E+09' is not a whole number"},
        {"[[8, 0, 9],\n [1, 1, 1]", "a.txt:2: a bracket is never closed"},
        {"8,4294967296\n", "a.txt:1:3: '4294967296' is over the limit of 32 bits"},
        {"8,99999999999999999999999999999\n", "over the limit of 32 bits"},
    };
    assert_each_refused(EXAMPLES, PF_COUNT(EXAMPLES));
    assert_refused("a.csv", "S,.\n#,E\n", "a.csv:1:1: 'S' is not a whole number");
}

static void numbered_headings_are_refused_unless_the_format_is_named(void **state) {
    (void)state;
    static const example EXAMPLES[] = {
        {"1,2,3,4\n8,0,0,9\n", "a.txt:1: the first row counts up"},
        {"// note\n0 1 2 3\n8 0 0 9\n", "a.txt:2: the first row counts up"},
        {"0,0,1,2\n0,8,0,9\n", "the first row counts up"},
        {"0,1,2\n8,1,9\n", "the first row counts up"},
        {"1,8,0\n2,1,0\n3,9,0\n", "the first column counts up"},
        {"0,1,2\n1,8,9\n2,0,0\n", "the first row counts up"},
        {"row,tile\n1,8\n2,0\n3,0\n4,9\n", "a.txt:2: the first column counts up"},
    };
    assert_each_refused(EXAMPLES, PF_COUNT(EXAMPLES));
    assert_read_as("1,2,3,4\n5,6,7,8\n", PF_FORMAT_NUMBERS, "1,2,3,4/5,6,7,8");
    assert_read_as("1,2,3\n8,3,2\n", PF_FORMAT_NUMBERS, "1,2,3/8,3,2");
    const pf_source source = {"a.txt", EXAMPLES[0].text, strlen(EXAMPLES[0].text)};
    pf_map *map = NULL;
    assert_ok(
        pf_read_text(NULL, &source, (pf_load_options){.format = PF_FORMAT_NUMBERS}, &map, NULL));
    assert_tiles(map, "1,2,3,4/8,0,0,9");
    pf_map_release(map);
}

static void a_maze_gives_its_start_and_exit(void **state) {
    (void)state;
    pf_map *map = read_text("a.txt", "// small\n2 3 0 1 1 2\n\n1 0 0\n1 1 0\n");
    assert_int_equal(map->format, PF_FORMAT_MAZE);
    assert_tiles(map, "1,0,0/1,1,0");
    const pf_given_marker want[] = {{PF_SPAWN, {1, 0}}, {PF_EXIT, {2, 1}}};
    assert_int_equal(map->given_count, 2);
    assert_memory_equal(map->given, want, sizeof want);
    pf_map_release(map);
    assert_read_as("1 6 0 0 0 5\n0 0 0 0 0 0\n", PF_FORMAT_MAZE, "0,0,0,0,0,0");
    assert_read_as("2 6 0 0 0 5\n0 0 0 0 0 0\n", PF_FORMAT_NUMBERS, "2,6,0,0,0,5/0,0,0,0,0,0");
    assert_refused("a.txt", "3 2 0 0 1 1\n0 0\n0 0\n", "a.txt:1: the maze's header gives 3 rows");
    assert_refused("a.txt", "2 3 0 0 1 1\n0 0\n0 0\n",
                   "2 rows and 3 columns, but its grid has 2 and 2");
    assert_refused("a.txt", "1 1 1 1 1 1\n0 0\n0 0\n", "a.txt:2: this row is 2 wide");
    assert_refused("a.txt", "2 2 1 1 2 2\n0 0\n0 0\n", "the exit at row 2, column 2 is outside");
    assert_source_refused((archived_file[]){{0}}, (pf_source){"a.txt", "0 0\n", 4}, PF_FORMAT_MAZE,
                          "a maze begins with six numbers");
}

static void moving_ai_ground_is_floor(void **state) {
    (void)state;
    assert_read_as("type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.GS\r\n@TW\r\n\r\n",
                   PF_FORMAT_MOVINGAI, ".,.,./@,T,W");
    static const example EXAMPLES[] = {
        {"type octile\nheight 2\nwidth 2\nmap\n..\n",
         "is 1 high, but the header gives a height of 2"},
        {"type octile\nheight 2\nwidth 2\nmap\n..\n.\n", "a.txt:6: this row is 1 wide"},
        {"type octile\nheight 2\nmap\n..\n", "a.txt:3: a Moving AI map begins with"},
        {"type octile\nheight 5000\nwidth 5000\nmap\n", "5000x5000 cells are over the limit"},
    };
    assert_each_refused(EXAMPLES, PF_COUNT(EXAMPLES));
}

static void a_cell_is_found_in_its_file(void **state) {
    (void)state;
    assert_place("// note\n\nS█.\n// note\n·█E\n", (pf_cell){2, 1}, 5, 3);
    assert_place("Title\n8,100,0\n\n10, 200, 9\n", (pf_cell){2, 1}, 4, 10);
    assert_place("é = [[8, 0], [1, 9]]", (pf_cell){1, 1}, 1, 18);
    assert_place("[[8, // 1, 2\n  0], [1, 9]]", (pf_cell){1, 0}, 2, 3);
    assert_place("2 2 0 0 1 1\n0 0\n0 0\n", (pf_cell){1, 1}, 3, 3);
    assert_place("type octile\nheight 1\nwidth 2\nmap\n..\n", (pf_cell){1, 0}, 5, 2);
    assert_place("SE\n", (pf_cell){2, 0}, 0, 0);
}

/* The fast paths through a row must agree with the scanner. */
static void random_grids_come_back_as_written(void **state) {
    (void)state;
    static const char *const SEPARATORS[] = {",", ";", " ", "\t", ", ", "  ", " ; ", ",\t"};
    static const int BOUNDS[] = {2, 10, 13, 1200, 100000};
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        const char *separator = SEPARATORS[random_below(&seed, PF_COUNT(SEPARATORS))];
        const int bound = BOUNDS[random_below(&seed, PF_COUNT(BOUNDS))];
        const int width = 7 + random_below(&seed, round % 10 == 0 ? 600 : 40),
                  height = 1 + random_below(&seed, 6);
        const bool trails = random_percent(&seed, 30);
        pf_text text = {0}, want = {0};
        for (int i = 1; i <= width * height; i++) {
            const int id = random_below(&seed, bound) - (round % 7 == 0);
            const bool is_last = i % width == 0;
            pf_text_format(&text, "%d%s%s", id, !is_last || trails ? separator : "",
                           is_last ? "\n" : "");
            pf_text_format(&want, "%d%s", id, i == width * height ? "" : is_last ? "/" : ",");
        }
        assert_read_as(text.bytes, PF_FORMAT_NUMBERS, want.bytes);
        pf_text_free(&text);
        pf_text_free(&want);
    }
}

static pf_text repeated(const char *cell, int width, int height) {
    pf_text text = {0}, row = {0};
    for (int x = 0; x < width; x++) pf_text_add_string(&row, cell);
    pf_text_add_string(&row, "\n");
    for (int y = 0; y < height; y++) pf_text_add(&text, row.bytes, row.size);
    pf_text_free(&row);
    return text;
}

static void sizes_are_limited(void **state) {
    (void)state;
    assert_source_refused((archived_file[]){{0}}, (pf_source){"a.txt", "", PF_MAX_FILE_BYTES + 1},
                          PF_FORMAT_AUTO, "over the limit of 512 MiB");
    static const char *const CELLS[] = {".", "0,"};
    static const pf_cell OVER[] = {{PF_MAX_SIDE + 1, 1}, {2, PF_MAX_SIDE + 1}, {4096, 4097}};
    for (size_t kind = 0; kind < PF_COUNT(CELLS); kind++) {
        for (size_t i = 0; i < PF_COUNT(OVER); i++) {
            pf_text text = repeated(CELLS[kind], OVER[i].x, OVER[i].y);
            assert_refused("a.txt", text.bytes, "over the limit");
            pf_text_free(&text);
        }
        pf_text text = repeated(CELLS[kind], PF_MAX_SIDE, 2);
        pf_map *map = read_text("a.txt", text.bytes);
        assert_int_equal(map->width, PF_MAX_SIDE);
        pf_map_release(map);
        pf_text_free(&text);
    }
}

static void reading_survives_failed_allocations(void **state) {
    (void)state;
    static const char *const TEXTS[] = {"S█.!$%&*+-=?@\n..E..........\n",
                                        "2 2 0 0 1 1\n0 5000\n0 0\n",
                                        "type octile\nheight 1\nwidth 2\nmap\n.@\n"};
    for (size_t i = 0; i < PF_COUNT(TEXTS); i++)
        assert_survives_failed_allocations((archived_file[]){{"a.txt", TEXTS[i], 0}, {0}});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(characters_are_read_however_they_were_saved),
        cmocka_unit_test(each_character_is_one_cell),
        cmocka_unit_test(ambiguous_characters_are_refused),
        cmocka_unit_test(a_title_is_refused_at_any_width_above_or_below),
        cmocka_unit_test(an_outer_row_of_tiles_is_no_title),
        cmocka_unit_test(tiles_that_the_config_names_are_never_foreign),
        cmocka_unit_test(numbers_are_read_however_they_were_saved),
        cmocka_unit_test(flip_bits_are_dropped),
        cmocka_unit_test(invalid_numbers_are_refused),
        cmocka_unit_test(numbered_headings_are_refused_unless_the_format_is_named),
        cmocka_unit_test(a_maze_gives_its_start_and_exit),
        cmocka_unit_test(moving_ai_ground_is_floor),
        cmocka_unit_test(a_cell_is_found_in_its_file),
        cmocka_unit_test(random_grids_come_back_as_written),
        cmocka_unit_test(sizes_are_limited),
        cmocka_unit_test(reading_survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
