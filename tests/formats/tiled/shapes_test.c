/* The cells that each kind of object covers, on maps of 4x4. */
#include "formats/tiled/tmx.h"

#define SQUARES "tilewidth='10' tileheight='10'"
#define ISOMETRIC "orientation='isometric' tilewidth='30' tileheight='10'"
#define OBLIQUE "orientation='oblique' skewx='10' " SQUARES
#define DIAMONDS "orientation='staggered' tilewidth='20' tileheight='10'"
#define HEXAGONS "orientation='hexagonal' hexsidelength='10' tilewidth='20' tileheight='20'"

/* Tiles 1, 2 and 3 are 10x20: plain, centred, and drawn 10 pixels to the right. Tile 4 is 20x10. */
static pf_map *read_object(const char *map_attributes, const char *object) {
    pf_text text = {0};
    pf_text_format(
        &text,
        "<map width='4' height='4' %s><tileset firstgid='1' tilewidth='10' tileheight='20'/>"
        "<tileset firstgid='2' tilewidth='10' tileheight='20' objectalignment='center'/>"
        "<tileset firstgid='3' tilewidth='10' tileheight='20'><tileoffset x='10'/></tileset>"
        "<tileset firstgid='4'><tile id='0'><image width='20' height='10'/></tile></tileset>"
        "<objectgroup><object %s</object></objectgroup></map>",
        map_attributes, object);
    pf_map *map = read_text("a.tmx", text.bytes);
    pf_text_free(&text);
    return map;
}

static void assert_covers(const char *map_attributes, const char *object, const char *want) {
    pf_map *map = read_object(map_attributes, object);
    char picture[] = "..../..../..../....";
    for (size_t i = 0; i < map->objects[0].spans.count; i++) {
        const pf_span span = map->objects[0].spans.items[i];
        memset(&picture[span.y * 5 + span.x], '#', (size_t)span.length);
    }
    if (strcmp(picture, want) != 0) fail_msg("%s covers %s, not %s", object, picture, want);
    pf_map_release(map);
}

static void a_rectangle_covers_what_it_overlaps(void **state) {
    (void)state;
    assert_covers(SQUARES, "x='10' y='10' width='20' height='10'>", "..../.##./..../....");
    assert_covers(SQUARES, "x='9.9' y='10' width='20.2' height='1'>", "..../####/..../....");
    assert_covers(SQUARES, "x='-1e+06' y='30' width='1e9' height='99'>", "..../..../..../####");
    assert_covers(SQUARES, "x='20' y='10' width='-20' height='-10'>", "##../..../..../....");
    assert_covers(SQUARES, "x='10' width='20' height='10'><text>Hi</text>", ".##./..../..../....");
}

static void an_object_turns_about_its_position(void **state) {
    (void)state;
    assert_covers(SQUARES, "x='20' y='10' width='20' height='10' rotation='90'>",
                  "..../.#../.#../....");
    assert_covers(SQUARES, "x='20' y='20' width='14' height='14' rotation='-315'>",
                  "..../..../.##./.##.");
    assert_covers(SQUARES, "gid='1' x='10' y='10' rotation='90'>", "..../.##./..../....");
}

static void points_and_lines_take_the_cells_that_hold_them(void **state) {
    (void)state;
    assert_covers(SQUARES, "x='10' y='19.9999'><point/>", "..../.#../..../....");
    assert_covers(SQUARES, "x='10' y='10'>", "..../.#../..../....");
    assert_covers(SQUARES, "x='10' y='10' width='20'>", "..../.##./..../....");
    assert_covers(SQUARES, "><polyline points='0,0 30,30'/>", "#.../.#../..#./....");
    assert_covers(SQUARES, "x='5' y='5'><polygon points=''/>", "#.../..../..../....");
}

static void curves_and_polygons_leave_their_corners(void **state) {
    (void)state;
    assert_covers(SQUARES, "x='6' y='6' width='28' height='28'><ellipse/>", ".##./####/####/.##.");
    assert_covers(SQUARES, "x='6' y='6' width='58' height='28'><capsule/>", ".###/####/####/.###");
    assert_covers(SQUARES, "><polygon points='0,0 40,0 0,40'/>", "####/###./##../#...");
    assert_covers(SQUARES, "><polygon points='0,0 30,0 30,30 20,30 20,10 10,10 10,30 0,30'/>",
                  "###./#.#./#.#./....");
}

static void a_tile_object_hangs_from_its_anchor(void **state) {
    (void)state;
    assert_covers(SQUARES, "gid='1' x='10' y='30'>", "..../.#../.#../....");
    assert_covers(SQUARES, "gid='2' x='15' y='30'>", "..../..../.#../.#..");
    assert_covers(SQUARES, "gid='3' y='30' width='20' height='10'>", "..../..../..##/....");
    assert_covers(SQUARES, "gid='4' x='10' y='30'>", "..../..../.##./....");
}

static void slanted_maps_lay_shapes_flat_and_stand_tiles_up(void **state) {
    (void)state;
    assert_covers(ISOMETRIC, "x='10' y='20' width='20' height='10'>", "..../..../.##./....");
    assert_covers(ISOMETRIC, "x='10' y='30'><point/>", "..../..../..../.#..");
    assert_covers(ISOMETRIC, "gid='1' x='28' y='28' width='2' height='10'>", "..../.##./.##./....");
    assert_covers(OBLIQUE, "x='10' y='20' width='20' height='10'>", "..../..../.##./....");
    assert_covers(OBLIQUE, "gid='1' x='10' y='30'>", "..../..##/.##./....");
}

static void staggered_maps_have_their_own_cells(void **state) {
    (void)state;
    assert_covers(DIAMONDS, "x='20' y='10' width='20' height='10'>", "..../##../.#../##..");
    assert_covers(DIAMONDS, "x='21' y='11'><point/>", "..../#.../..../....");
    assert_covers(HEXAGONS, "x='10' y='20' width='40' height='10'>", "..../##../..../....");
    assert_covers(HEXAGONS " staggeraxis='x'", "x='20' y='10' width='10' height='40'>",
                  ".#../.#../..../....");
}

static void an_object_off_the_map_is_anchored_off_it(void **state) {
    (void)state;
    pf_map *map = read_object(SQUARES, "x='-10' width='10' height='10'>");
    assert_int_equal(map->objects[0].spans.count, 0);
    assert_true(map->objects[0].anchor.x < 0);
    pf_map_release(map);
}

static void a_fence_stops_the_diagonals_at_its_ends(void **state) {
    (void)state;
    pf_map *map = read_object(SQUARES, "x='20' y='10'><polyline points='0,0 0,5 0,10'/>");
    static const pf_pair want[] = {
        {{1, 0}, {2, 1}}, {{2, 0}, {1, 1}}, {{1, 1}, {2, 1}}, {{1, 1}, {2, 2}}, {{2, 1}, {1, 2}}};
    assert_true(map->objects[0].is_polyline);
    assert_int_equal(map->objects[0].fence_count, PF_COUNT(want));
    assert_memory_equal(map->objects[0].fences, want, sizeof want);
    pf_map_release(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rectangle_covers_what_it_overlaps),
        cmocka_unit_test(an_object_turns_about_its_position),
        cmocka_unit_test(points_and_lines_take_the_cells_that_hold_them),
        cmocka_unit_test(curves_and_polygons_leave_their_corners),
        cmocka_unit_test(a_tile_object_hangs_from_its_anchor),
        cmocka_unit_test(slanted_maps_lay_shapes_flat_and_stand_tiles_up),
        cmocka_unit_test(staggered_maps_have_their_own_cells),
        cmocka_unit_test(an_object_off_the_map_is_anchored_off_it),
        cmocka_unit_test(a_fence_stops_the_diagonals_at_its_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
