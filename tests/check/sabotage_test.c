/* Sound levels and worlds must pass, and each must fail once it is broken at random. */
#include <stdio.h>

#include "base/text.h"
#include "check/batch.h"
#include "helpers/archive.h"
#include "helpers/test.h"

enum { SIDE = 11, AREA = SIDE * SIDE, LEVELS = 4, ROUNDS = 40, LEAST_ROUTE = 12 };

/* The ways to mark a wall in Tiled. Tile 1 is plain, and the others have what their names say. */
enum { PLAIN_TILE = 1, SOLID_TILE, SHAPED_TILE, WALL_CLASS_TILE };

static const struct {
    const char *layer, *properties, *object_class;
    int tile; /* 0 for a rectangle */
} WALL_MARKS[] = {
    {"Walls", "", NULL, PLAIN_TILE},
    {"Walls2", "", NULL, PLAIN_TILE},
    {"Collision", "", NULL, PLAIN_TILE},
    {"Rocks", "<properties><property name='collidable' type='bool' value='true'/></properties>",
     NULL, PLAIN_TILE},
    {"Props", "", NULL, SOLID_TILE},
    {"Props", "", NULL, SHAPED_TILE},
    {"Props", "", NULL, WALL_CLASS_TILE},
    {"Collision", "", "", 0},
    {"Props", "", "wall", 0},
    {"Props", "", "", SHAPED_TILE},
};

static const char CONFIG[] =
    "[tiles]\nproject =\nsolid = layer=Walls*\nsolid = layer=Collision\nsolid = object "
    "layer=Collision\n"
    "solid = prop.collidable=true\nsolid = prop.solid=true\nsolid = shape\nsolid = object shape\n"
    "solid = class=wall\nsolid = object class=wall\n"
    "spawn = object name=Spawn\nexit = object name=Exit\n"
    "exit = object class=warp prop.map={level} prop.to={entry}\n"
    "key = object class=key name={name}\ndoor = object class=door name={name}\n"
    "key = object class=button name={target}\nopens = object class=rubble\n";

/* A perfect maze, so that its one route from corner to corner can be cut anywhere. */
typedef struct {
    int route[AREA], length;
    int wall, wall_mark; /* a cell of the route that is walled, or 0 */
    int key, door;       /* cells, or 0 */
    int button, rubble;  /* likewise; the button is for the door of its own level */
    int key_colour, door_colour;
    const char *map_property, *entry; /* of the way on to the next level */
    int next_level;
    bool is_floor[AREA];
} maze_level;

static void carve(maze_level *maze, uint64_t *seed, int cell, int *path, int depth) {
    static const int STEPS[] = {1, -1, SIDE, -SIDE};
    maze->is_floor[path[depth] = cell] = true;
    if (cell == AREA - SIDE - 2) {
        maze->length = depth + 1;
        memcpy(maze->route, path, sizeof maze->route);
    }
    for (int i = 0, first = random_below(seed, 4); i < 4; i++) {
        const int between = cell + STEPS[(first + i) % 4], x = between % SIDE, y = between / SIDE;
        const int next = 2 * between - cell;
        if (x == 0 || y == 0 || x == SIDE - 1 || y == SIDE - 1 || maze->is_floor[next]) continue;
        maze->is_floor[path[depth + 1] = between] = true;
        carve(maze, seed, next, path, depth + 2);
    }
}

static maze_level random_maze(uint64_t *seed, int number) {
    maze_level maze = {.map_property = "map", .entry = "in", .next_level = number + 1};
    int path[AREA] = {0};
    carve(&maze, seed, SIDE + 1, path, 0);
    assert_true(maze.length >= LEAST_ROUTE);
    return maze;
}

/* A cell in one third of the route, clear of its ends. */
static int cell_in_third(const maze_level *maze, uint64_t *seed, int third) {
    const int size = (maze->length - 4) / 3;
    return maze->route[2 + third * size + random_below(seed, size)];
}

static void write_layer(pf_text *text, const char *name, const char *properties,
                        const maze_level *maze, int cell, int tile) {
    pf_text_format(text, "<layer name='%s' width='%d' height='%d'>%s<data encoding='csv'>", name,
                   SIDE, SIDE, properties);
    for (int i = 0; i < AREA; i++)
        pf_text_format(text, "%s%d", i ? "," : "",
                       (maze && !maze->is_floor[i]) || i == cell ? tile : 0);
    pf_text_add_string(text, "</data></layer>\n");
}

static void open_object(pf_text *text, int cell, const char *class_name, const char *name,
                        int tile) {
    pf_text_format(text, "<object id='%d' type='%s' name='%s' x='%d' y='%d' width='8' height='8'",
                   strcmp(class_name, "door") == 0 ? 1 : 2 + cell, class_name, name,
                   cell % SIDE * 8, (cell / SIDE + (tile > 0)) * 8);
    if (tile) pf_text_format(text, " gid='%d'", tile);
    pf_text_add_string(text, ">");
}

static void write_object(pf_text *text, int cell, const char *class_name, const char *name,
                         int tile) {
    open_object(text, cell, class_name, name, tile);
    pf_text_add_string(text, "</object>\n");
}

static void write_warp(pf_text *text, int cell, const char *name, const char *property, int level,
                       const char *entry) {
    open_object(text, cell, "warp", name, 0);
    pf_text_format(text,
                   "<properties><property name='%s' value='%d'/><property name='to' value='%s'/>"
                   "</properties></object>\n",
                   property, level, entry);
}

static void write_walls(pf_text *text, const maze_level *maze) {
    const int mark = maze->wall_mark;
    write_layer(text, "Walls", "", maze, mark == 0 ? maze->wall : 0, PLAIN_TILE);
    if (!maze->wall || mark == 0) return;
    if (!WALL_MARKS[mark].object_class) {
        write_layer(text, WALL_MARKS[mark].layer, WALL_MARKS[mark].properties, NULL, maze->wall,
                    WALL_MARKS[mark].tile);
        return;
    }
    pf_text_format(text, "<objectgroup name='%s'>", WALL_MARKS[mark].layer);
    write_object(text, maze->wall, WALL_MARKS[mark].object_class, "", WALL_MARKS[mark].tile);
    pf_text_add_string(text, "</objectgroup>");
}

static void write_map(pf_text *text, const maze_level *maze, int number, int count) {
    static const char *const COLOURS[] = {"red", "green", "blue", "gold"};
    pf_text_format(
        text,
        "<map orientation='orthogonal' width='%d' height='%d' tilewidth='8' tileheight='8'>"
        "<tileset firstgid='1' name='t' tilewidth='8' tileheight='8' tilecount='4'>"
        "<tile id='1'><properties><property name='solid' type='bool' "
        "value='true'/></properties></tile>"
        "<tile id='2'><objectgroup><object x='0' y='0' width='8' height='8'/></objectgroup></tile>"
        "<tile id='3' type='wall'/></tileset>\n",
        SIDE, SIDE);
    write_walls(text, maze);
    pf_text_add_string(text, "<objectgroup name='Things'>\n");
    const int first = maze->route[0], last = maze->route[maze->length - 1];
    if (number == 0) write_object(text, first, "", "Spawn", 0);
    if (number > 0) write_warp(text, first, "in", "map", number - 1, "out");
    if (number + 1 == count) write_object(text, last, "", "Exit", 0);
    if (number + 1 < count)
        write_warp(text, last, "out", maze->map_property, maze->next_level, maze->entry);
    if (maze->key) write_object(text, maze->key, "key", COLOURS[maze->key_colour], 0);
    if (maze->door) write_object(text, maze->door, "door", COLOURS[maze->door_colour], 0);
    if (maze->button) write_object(text, maze->button, "button", "1", 0);
    if (maze->rubble) write_object(text, maze->rubble, "rubble", "", 0);
    pf_text_add_string(text, "</objectgroup></map>\n");
}

/* `settings` is NULL for no config, or else is added to CONFIG. */
static pf_batch *check_mazes(const maze_level *mazes, int count, const char *settings) {
    pf_text texts[LEVELS + 1] = {0};
    char names[LEVELS][16];
    archived_file files[LEVELS + 2] = {0};
    pf_batch_file named[LEVELS];
    for (int i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "%d.tmx", i);
        write_map(&texts[i], &mazes[i], i, count);
        files[i] = (archived_file){.path = names[i], .text = texts[i].bytes};
        named[i] = (pf_batch_file){.path = names[i], .found_in_folder = true};
    }
    if (settings) {
        pf_text_format(&texts[count], "%s[check]\n%s\n", CONFIG, settings);
        files[count] = (archived_file){.path = "config.ini", .text = texts[count].bytes};
    }
    const pf_batch_options options = {.files =
                                          &(pf_files){.read = read_archived, .context = files}};
    pf_batch *batch = NULL;
    assert_ok(pf_batch_check(NULL, named, (size_t)count, &options, &batch));
    for (int i = 0; i <= count; i++) pf_text_free(&texts[i]);
    return batch;
}

/* Counts the errors of one rule, or of all. */
static size_t count_errors(const maze_level *mazes, int count, const char *settings,
                           const char *rule) {
    pf_batch *batch = check_mazes(mazes, count, settings);
    size_t errors = 0;
    for (size_t i = 0; i < pf_batch_count(batch); i++) {
        const pf_subject subject = pf_batch_subject(batch, i);
        assert_true(subject == PF_ABOUT_LEVEL || subject == PF_ABOUT_CONFIG);
        const pf_report *report = pf_batch_report(batch, i);
        for (size_t j = 0; j < report->finding_count; j++)
            errors += report->findings[j].severity == PF_SEVERITY_ERROR &&
                      (!rule || strcmp(report->findings[j].rule, rule) == 0);
    }
    pf_batch_destroy(batch);
    return errors;
}

static bool passes(const maze_level *mazes, int count, const char *settings) {
    return count_errors(mazes, count, settings, NULL) == 0;
}

/* Links and keys are never guessed, so with no config the tool asks about them. */
static void assert_passes(const maze_level *mazes, int count) {
    const bool needs_config = count > 1 || mazes->key;
    assert_int_equal(passes(mazes, count, NULL), !needs_config);
    assert_int_equal(count_errors(mazes, count, NULL, "unsure") > 0, needs_config);
    assert_int_equal(count_errors(mazes, count, NULL, "exit-unreachable"), 0);
    assert_true(passes(mazes, count, ""));
    assert_true(passes(mazes, count, "warps = optional"));
    assert_true(passes(mazes, count, "start = arrivals"));
}

static void assert_fails(const maze_level *mazes, int count) {
    assert_false(passes(mazes, count, NULL));
    assert_false(passes(mazes, count, ""));
    assert_false(passes(mazes, count, "warps = optional"));
    assert_false(passes(mazes, count, "start = arrivals"));
}

/* The only error is in that level, and cuts off all those after it. */
static void assert_blames(const maze_level *mazes, const maze_level *broken) {
    const size_t number = (size_t)(broken - mazes);
    pf_batch *batch = check_mazes(mazes, LEVELS, "");
    for (size_t i = 0; i < LEVELS; i++) {
        const pf_report *report = pf_batch_report(batch, i);
        assert_int_equal(report->errors, i == number);
        assert_int_equal(report->cut_off_by.file != NULL, i > number);
    }
    const pf_finding *error = pf_batch_report(batch, number)->findings;
    assert_int_equal(error->cuts_off_count, LEVELS - 1 - number);
    for (size_t i = 0; i < error->cuts_off_count; i++)
        assert_int_equal(*error->cuts_off[i].name - '0', number + 1 + i);
    pf_batch_destroy(batch);
}

static void random_world(maze_level *mazes, uint64_t *seed) {
    for (int i = 0; i < LEVELS; i++) mazes[i] = random_maze(seed, i);
}

static void a_wall_of_any_kind_fails_a_level(void **state) {
    (void)state;
    uint64_t seed = 8;
    for (int round = 0; round < ROUNDS; round++) {
        maze_level maze = random_maze(&seed, 0);
        assert_passes(&maze, 1);
        for (maze.wall_mark = 0; maze.wall_mark < (int)PF_COUNT(WALL_MARKS); maze.wall_mark++) {
            maze.wall = cell_in_third(&maze, &seed, round % 3);
            assert_fails(&maze, 1);
        }
    }
}

static void a_wall_of_any_kind_fails_a_world(void **state) {
    (void)state;
    uint64_t seed = 9;
    for (int round = 0; round < ROUNDS; round++) {
        maze_level mazes[LEVELS];
        random_world(mazes, &seed);
        assert_passes(mazes, LEVELS);
        maze_level *broken = &mazes[random_below(&seed, LEVELS)];
        broken->wall = cell_in_third(broken, &seed, round % 3);
        broken->wall_mark = round % (int)PF_COUNT(WALL_MARKS);
        assert_fails(mazes, LEVELS);
        assert_blames(mazes, broken);
    }
}

static void two_walls_are_two_errors(void **state) {
    (void)state;
    uint64_t seed = 13;
    for (int round = 0; round < ROUNDS; round++) {
        maze_level mazes[LEVELS];
        random_world(mazes, &seed);
        const int first = random_below(&seed, LEVELS - 1);
        maze_level *second = &mazes[first + 1 + random_below(&seed, LEVELS - 1 - first)];
        mazes[first].wall = cell_in_third(&mazes[first], &seed, round % 3);
        second->wall = cell_in_third(second, &seed, round % 3);
        assert_int_equal(count_errors(mazes, LEVELS, "", NULL), 2);
        assert_int_equal(count_errors(mazes, LEVELS, "", "exit-unreachable"), 2);
    }
}

static void only_the_wall_that_opens_is_passed(void **state) {
    (void)state;
    uint64_t seed = 14;
    for (int round = 0; round < ROUNDS; round++) {
        maze_level mazes[LEVELS];
        random_world(mazes, &seed);
        maze_level *broken = &mazes[random_below(&seed, LEVELS)];
        broken->wall_mark = round % (int)PF_COUNT(WALL_MARKS);
        broken->rubble = broken->wall = cell_in_third(broken, &seed, 0);
        pf_batch *batch = check_mazes(mazes, LEVELS, "");
        for (int i = 0; i < LEVELS; i++) {
            assert_int_equal(pf_batch_report(batch, (size_t)i)->errors, 0);
            assert_int_equal(pf_batch_report(batch, (size_t)i)->opened_count, &mazes[i] == broken);
        }
        pf_batch_destroy(batch);
        broken->wall = cell_in_third(broken, &seed, 2);
        assert_blames(mazes, broken);
    }
}

/* Every level's door has the same ID. */
static void a_button_behind_its_door_fails(void **state) {
    (void)state;
    uint64_t seed = 15;
    for (int round = 0; round < ROUNDS; round++) {
        maze_level mazes[LEVELS];
        random_world(mazes, &seed);
        for (maze_level *maze = mazes; maze < mazes + LEVELS; maze++) {
            maze->button = cell_in_third(maze, &seed, 0);
            maze->door = cell_in_third(maze, &seed, 1);
        }
        assert_true(passes(mazes, LEVELS, ""));
        maze_level *broken = &mazes[random_below(&seed, LEVELS)];
        broken->button = cell_in_third(broken, &seed, 2);
        assert_fails(mazes, LEVELS);
        assert_blames(mazes, broken);
    }
}

static void a_level_filled_solid_but_for_its_doors_fails(void **state) {
    (void)state;
    uint64_t seed = 10;
    for (int number = 0; number < LEVELS; number++) {
        maze_level mazes[LEVELS], *filled = &mazes[number];
        random_world(mazes, &seed);
        memset(filled->is_floor, false, sizeof filled->is_floor);
        filled->is_floor[filled->route[0]] = filled->is_floor[filled->route[filled->length - 1]] =
            true;
        assert_fails(mazes, LEVELS);
        assert_false(
            passes(mazes, LEVELS, "start = arrivals\nwarps = optional\ndisconnected = off"));
    }
}

static void a_misspelt_link_fails(void **state) {
    (void)state;
    uint64_t seed = 11;
    for (int round = 0; round < ROUNDS; round++) {
        maze_level mazes[LEVELS];
        random_world(mazes, &seed);
        maze_level *broken = &mazes[random_below(&seed, LEVELS - 1)];
        if (round % 3 == 0) broken->next_level += 10;
        if (round % 3 == 1) broken->entry = "inn";
        if (round % 3 == 2) broken->map_property = "mpa";
        assert_fails(mazes, LEVELS);
        assert_blames(mazes, broken);
    }
}

static void a_key_behind_its_door_fails(void **state) {
    (void)state;
    uint64_t seed = 12;
    for (int round = 0; round < 2 * ROUNDS; round++) {
        maze_level mazes[LEVELS];
        random_world(mazes, &seed);
        const int count = round % 2 ? LEVELS : 1, locked = random_below(&seed, count);
        maze_level *before = &mazes[random_below(&seed, locked + 1)];
        maze_level *behind = &mazes[locked + random_below(&seed, count - locked)];
        const int colour = random_below(&seed, 4);
        mazes[locked].door = cell_in_third(&mazes[locked], &seed, 1);
        before->key = cell_in_third(before, &seed, 0);
        mazes[locked].door_colour = before->key_colour = behind->key_colour = colour;
        assert_passes(mazes, count);
        before->key = 0;
        behind->key = cell_in_third(behind, &seed, 2);
        assert_fails(mazes, count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_of_any_kind_fails_a_level),
        cmocka_unit_test(a_wall_of_any_kind_fails_a_world),
        cmocka_unit_test(a_level_filled_solid_but_for_its_doors_fails),
        cmocka_unit_test(two_walls_are_two_errors),
        cmocka_unit_test(only_the_wall_that_opens_is_passed),
        cmocka_unit_test(a_button_behind_its_door_fails),
        cmocka_unit_test(a_misspelt_link_fails),
        cmocka_unit_test(a_key_behind_its_door_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
