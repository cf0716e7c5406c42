/* One map, as Tiled saves it in every encoding and syntax. */
#include "formats/formats.h"
#include "formats/tiled/tmx.h"
#include "helpers/failing_allocator.h"

#define FIXTURE(name) "tests/fixtures/tiled/" name

static const char *const FINITE[] = {
    FIXTURE("csv.tmx"),   FIXTURE("xml.tmx"),   FIXTURE("base64.tmx"),
    FIXTURE("zlib.tmx"),  FIXTURE("gzip.tmx"),  FIXTURE("zstd.tmx"),
    FIXTURE("mixed.tmx"), FIXTURE("array.tmj"), FIXTURE("gzip.tmj")};
static const char *const INFINITE[] = {FIXTURE("infinite.tmx"), FIXTURE("infinite.tmj")};

static pf_status read_fixture(const pf_allocator *allocator, const char *path, pf_maps *maps) {
    pf_loader *loader = NULL;
    PF_TRY(pf_loader_create(allocator, NULL, &loader));
    pf_source source;
    pf_status status = pf_loader_read(loader, path, &source, NULL);
    if (status == PF_OK) status = pf_read_maps(loader, source, (pf_load_options){0}, maps, NULL);
    pf_free(allocator, source.bytes);
    pf_loader_destroy(loader);
    return status;
}

static void assert_the_layers(const pf_map *map) {
    assert_int_equal(map->layer_count, 3);
    assert_string_equal(map->layers[1].name, "Walls");
    assert_string_equal(map->layers[1].groups[0], "Keep");
    assert_properties(map->layers[1].properties, "storey=1 ");
    assert_true(map->layers[2].holds_objects);
}

static void assert_the_tilesets(const pf_map *map) {
    assert_int_equal(map->tileset_count, 2);
    assert_int_equal(map->tilesets[1].first_id, 2);
    assert_string_equal(map->tilesets[1].tileset->name, "stone");
    const pf_tile_info *wall = pf_tileset_tile(map->tilesets[1].tileset, 1);
    assert_string_equal(wall->class_name, "wall");
    assert_properties(wall->properties, "collides=true ");
    assert_true(wall->has_shape);
    assert_false(pf_tileset_tile(map->tilesets[1].tileset, 3)->has_shape);
}

static void assert_the_objects(const pf_map *map) {
    static const char *const objects[] = {"1 Hero/spawn 0 0,1+1",
                                          "2 Gate/exit 0 guard=6 sign=Way\nout 5,1+1 5,2+1",
                                          "3 Pool/ 0 0,2+1 0,3+1",
                                          "4 Rug/ 0 2,1+2 2,2+1",
                                          "5 Rail/ 0 4,3+1",
                                          "6 /statue 1 3,2+1 3,3+1",
                                          "7 Chest/chest 5 gold=20 weight=1.5 1,1+1"};
    assert_int_equal(map->object_count, PF_COUNT(objects));
    for (size_t i = 0; i < PF_COUNT(objects); i++) assert_object(&map->objects[i], objects[i]);
    assert_int_equal(map->objects[4].fence_count, 3);
}

static void assert_the_map(const char *path, const char *tiles) {
    pf_maps maps = {0};
    assert_ok(read_fixture(NULL, path, &maps));
    for (size_t i = 0; i < maps.count; i++) {
        assert_tiles(maps.items[i], tiles);
        assert_the_layers(maps.items[i]);
        assert_the_tilesets(maps.items[i]);
        assert_the_objects(maps.items[i]);
    }
    assert_int_equal(maps.count, 1);
    pf_maps_free(NULL, &maps);
}

static void every_encoding_gives_the_same_map(void **state) {
    (void)state;
    for (size_t i = 0; i < PF_COUNT(FINITE); i++)
        assert_the_map(FINITE[i], "3,3,3,3,3,3/2,2,2,4,2,2/2,2,3,2,2,2/2,2,2,2,2,3");
    for (size_t i = 0; i < PF_COUNT(INFINITE); i++)
        assert_the_map(INFINITE[i],
                       "3,3,3,3,3,3,-,-/2,2,2,4,2,2,-,-/2,2,3,2,2,2,-,-/2,2,2,2,2,3,-,-");
}

static void read_or_run_out(const pf_allocator *allocator, void *path) {
    pf_maps maps = {0};
    const pf_status status = read_fixture(allocator, path, &maps);
    if (status == PF_OK)
        assert_the_objects(maps.items[0]);
    else
        assert_status(status, PF_NO_MEMORY);
    pf_maps_free(allocator, &maps);
}

static void every_encoding_survives_failed_allocations(void **state) {
    (void)state;
    for (size_t i = 0; i < PF_COUNT(FINITE); i++)
        fail_each_allocation(read_or_run_out, (void *)FINITE[i]);
    for (size_t i = 0; i < PF_COUNT(INFINITE); i++)
        fail_each_allocation(read_or_run_out, (void *)INFINITE[i]);
}

static void xml_may_be_written_any_way(void **state) {
    (void)state;
    static const char *const maps[] = {
        "\xEF\xBB\xBF" ROW(CSV("\r\n 1, 0 ,\r\n\t2,\r\n")),
        "<!DOCTYPE map SYSTEM 'map.dtd'>" ROW(CSV("1,0,2")),
        ROW(CSV("<![CDATA[1,0,2]]>")),
        ROW(CSV("1,<!-- door -->0,2")),
        ROW(CSV("1,&#10;0,2")),
        ROW("<!-- <data encoding='csv'>9,9,9</data> -->" CSV("1,0,2")),
        ROW("<layer><data note='a>b' encoding='csv'>1,0,2</data></layer>"),
        ROW("<layer><data> <tile gid='1'/> <tile/> <tile gid='2'></tile> </data></layer>"),
        ROW("<layer><data encoding='base64'>AQAA AAAA\nAAACAAAA</data></layer>"),
        ROW("<imagelayer><image><data encoding='base64'>AAAA</data></image></imagelayer>" CSV(
            "1,0,2")),
    };
    for (size_t i = 0; i < PF_COUNT(maps); i++) assert_map_tiles(maps[i], "1,-,2");
}

static void places_count_the_lines_of_layer_data(void **state) {
    (void)state;
    pf_map *map =
        read_text("a.tmx", ROW(CSV("\n1,\n0,\n2") OBJECTS("<object name='é'/><object/>")));
    assert_int_equal(map->objects[1].line, 4);
    assert_int_equal(map->objects[1].column,
                     sizeof "2</data></layer><objectgroup name='b'><object name='e'/>");
    pf_map_release(map);
}

static void old_json_keeps_tiles_by_id(void **state) {
    (void)state;
    pf_map *map = read_text(
        "a.json", TMJ("\"tilesets\":[{\"firstgid\":1,\"tiles\":{\"7\":{\"type\":\"wall\"}},"
                      "\"tileproperties\":{\"7\":{\"collides\":true},\"2\":{\"cost\":2.0}}}],"
                      "\"layers\":[{\"type\":\"tilelayer\",\"data\":[8,0,3],"
                      "\"properties\":{\"depth\":0.1}}]"));
    const pf_tileset *tileset = map->tilesets[0].tileset;
    assert_string_equal(pf_tileset_tile(tileset, 7)->class_name, "wall");
    assert_properties(pf_tileset_tile(tileset, 7)->properties, "collides=true ");
    assert_properties(pf_tileset_tile(tileset, 2)->properties, "cost=2 ");
    assert_properties(map->layers[0].properties, "depth=0.1 ");
    pf_map_release(map);
}

static void classes_and_lists_are_flattened_alike(void **state) {
    (void)state;
    static const char *const maps[] = {
        ROW(OBJECTS(PROPERTIES(
            "<property name='lock' type='class'><properties><property name='key' value='red'/>"
            "</properties></property><property name='loot' type='list'><item value='1'/>"
            "<item type='list'><item value='2'/></item></property>"))),
        TMJ("\"layers\":[{\"type\":\"objectgroup\",\"properties\":["
            "{\"name\":\"lock\",\"type\":\"class\",\"value\":{\"key\":\"red\"}},"
            "{\"name\":\"loot\",\"type\":\"list\",\"value\":[{\"type\":\"int\",\"value\":1},"
            "{\"type\":\"list\",\"value\":[{\"type\":\"int\",\"value\":2}]}]}]}]"),
        TMJ("\"luaversion\":\"5.1\",\"layers\":[{\"type\":\"objectgroup\","
            "\"properties\":{\"lock\":{\"key\":\"red\"},\"loot\":[{\"id\":1},[2]]}}]"),
    };
    for (size_t i = 0; i < PF_COUNT(maps); i++) {
        pf_map *map = read_text("a", maps[i]);
        assert_properties(map->layers[0].properties, "lock= lock.key=red loot=1 loot=2 ");
        pf_map_release(map);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_map),
        cmocka_unit_test(every_encoding_survives_failed_allocations),
        cmocka_unit_test(xml_may_be_written_any_way),
        cmocka_unit_test(places_count_the_lines_of_layer_data),
        cmocka_unit_test(old_json_keeps_tiles_by_id),
        cmocka_unit_test(classes_and_lists_are_flattened_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
