#include "formats/tiled/tmx.h"

#define CHUNK(x, y, tiles) "<chunk x='" #x "' y='" #y "' width='2' height='1'>" tiles "</chunk>"
#define MOVED(offset, tiles) "<group " offset ">" CSV(tiles) "</group>"

static void all_four_flip_bits_are_dropped(void **state) {
    (void)state;
    assert_map_tiles(ROW(CSV("4026531841,268435456,268435455")), "1,-,268435455");
}

static void random_csv_is_read_tile_for_tile(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        const int width = 1 + random_below(&seed, 400), height = 1 + random_below(&seed, 4);
        static const int ids[] = {0, 1, 11, 10, 111, 1111111, 11111111, 111111111};
        const int changes = random_below(&seed, 101);
        pf_text text = {0}, want = {0};
        pf_text_format(&text, "<map tilewidth='1' tileheight='1' width='%d' height='%d'>", width,
                       height);
        pf_text_add_string(&text, "<layer><data encoding='csv'>");
        for (int i = 0, id = 0; i < width * height; i++) {
            if (random_percent(&seed, changes)) id = ids[random_below(&seed, PF_COUNT(ids))];
            const char *row_end = i % width == 0 ? "/" : ",";
            pf_text_format(&text, "%s%s%d", i ? "," : "", random_percent(&seed, 1) ? "\n" : "", id);
            pf_text_format(&want, id ? "%s%d" : "%s-", i ? row_end : "", id);
        }
        pf_text_add_string(&text, "</data></layer></map>");
        assert_map_tiles(text.bytes, want.bytes);
        pf_text_free(&text);
        pf_text_free(&want);
    }
}

static void a_tile_goes_to_the_cell_under_its_centre(void **state) {
    (void)state;
    assert_map_tiles(ROW(MOVED("offsetx='4' offsety='-4'", "1,2,3")), "1,2,3");
    assert_map_tiles(ROW(MOVED("offsetx='5' offsety='-5'", "1,2,3")), "1,2,3");
    assert_map_tiles(ROW(MOVED("offsetx='6'", "1,2,3")), "-,1,2");
    assert_map_tiles(ROW("<group offsetx='-3'>" MOVED("offsetx='-3'", "1,2,3") "</group>"),
                     "2,3,-");
    assert_map_tiles(
        TMX("orientation='isometric' width='2' height='2'", MOVED("offsety='-10'", "1,2,3,4")),
        "4,-/-,-");
    assert_map_tiles(TMX("orientation='staggered' width='2' height='3'",
                         MOVED("offsetx='5' offsety='5'", "1,2,3,4,5,6")),
                     "-,-/1,2/-,3");
}

static void a_moved_layer_remembers_its_stored_tiles(void **state) {
    (void)state;
    archived_file files[] = {{"a.tmx", ROW(MOVED("offsetx='20'", "7,5,7")), 0}, {0}};
    pf_map *map = read_files(files);
    assert_tiles(map, "-,-,7");
    assert_int_equal(map->layers[0].stored_tiles.count, 2);
    assert_int_equal(map->layers[0].stored_tiles.items[1].tile, 7);
    assert_int_equal(map->layers[0].stored_tiles.items[1].count, 2);
    pf_map_release(map);
    assert_survives_failed_allocations(files);
}

static void groups_hand_down_names_and_properties(void **state) {
    (void)state;
    pf_map *map = read_text(
        "a.tmx",
        ROW("<group name='outer'>" PROPERTIES("<property name='a' value='1'/>"
                                              "<property name='b' value='1'/>")              //
            "<group name='inner'>" CSV("0,0,0") PROPERTIES("<property name='b' value='2'/>") //
            "</group></group>" CSV("0,0,0")));
    assert_int_equal(map->layers[0].group_count, 2);
    assert_string_equal(map->layers[0].groups[1], "inner");
    assert_properties(map->layers[0].properties, "b=2 a=1 ");
    assert_int_equal(map->layers[1].group_count + map->layers[1].properties.count, 0);
    pf_map_release(map);
}

static void an_infinite_map_is_as_big_as_its_chunks(void **state) {
    (void)state;
    pf_map *map = read_text("a.tmx", TMX("infinite='1' width='99' height='99'",
                                         CSV(CHUNK(-2, -1, "1,2")) CSV("\n") CSV(CHUNK(0, 0, "3,0"))
                                             OBJECTS("<object x='-15' y='5'/>")));
    assert_tiles(map, "1,2,-,-/-,-,3,-");
    assert_int_equal(map->geometry.corner.x, -2);
    assert_int_equal(map->geometry.corner.y, -1);
    assert_object(&map->objects[0], " / 0 0,1+1");
    pf_map_release(map);
    assert_map_tiles(
        TMX("infinite='1'", CSV(CHUNK(0, 0, "1,2")) MOVED("offsetx='-20'", CHUNK(0, 0, "3,4"))),
        "3,4,1,2");
}

static void assert_stagger(const char *text, pf_stagger want) {
    pf_map *map = read_text("a.tmx", text);
    assert_int_equal(map->geometry.stagger, want);
    pf_map_release(map);
}

#define HEXAGONS(axis, index, chunk)                                                               \
    TMX("infinite='1' orientation='hexagonal' staggeraxis='" axis "' staggerindex='" index "'",    \
        CSV(chunk))

static void stagger_counts_from_the_corner(void **state) {
    (void)state;
    assert_stagger(HEXAGONS("y", "odd", CHUNK(-1, -2, "1,1")), PF_ODD_R);
    assert_stagger(HEXAGONS("y", "odd", CHUNK(0, -1, "1,1")), PF_EVEN_R);
    assert_stagger(HEXAGONS("x", "even", CHUNK(0, 1, "1,1")), PF_EVEN_Q);
    assert_stagger(HEXAGONS("x", "even", CHUNK(3, 0, "1,1")), PF_ODD_Q);
    assert_stagger(TMX("width='1' height='1' staggeraxis='x'", ""), PF_UNSTAGGERED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_four_flip_bits_are_dropped),
        cmocka_unit_test(random_csv_is_read_tile_for_tile),
        cmocka_unit_test(a_tile_goes_to_the_cell_under_its_centre),
        cmocka_unit_test(a_moved_layer_remembers_its_stored_tiles),
        cmocka_unit_test(groups_hand_down_names_and_properties),
        cmocka_unit_test(an_infinite_map_is_as_big_as_its_chunks),
        cmocka_unit_test(stagger_counts_from_the_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
