/* What objects inherit, and the files that they inherit it from. */
#include "formats/formats.h"
#include "formats/tiled/tmx.h"

#define TILESET                                                                                    \
    "<tileset name='t' tilewidth='10' tileheight='10'><tile id='1' class='tile'><properties>"      \
    "<property name='a' value='tile'/><property name='b' value='tile'/>"                           \
    "<property name='c' value='tile'/></properties></tile></tileset>"

#define TEMPLATE                                                                                   \
    "<template><tileset firstgid='10' source='../t.tsx'/>"                                         \
    "<object name='kit' gid='11' width='20' height='10'><properties>"                              \
    "<property name='a' value='kit'/><property name='b' value='kit'/>"                             \
    "</properties></object></template>"

#define USING_TILESET(objects) ROW("<tileset firstgid='5' source='t.tsx'/>" OBJECTS(objects))

static void assert_first_object(const char *text, const char *want) {
    archived_file files[] = {
        {"a.tmx", text, 0},
        {"t.tsx", TILESET, 0},
        {"kit/k.tx", TEMPLATE, 0},
        {"kit/outer.tx", "<template><object type='outer' template='k.tx'/></template>", 0},
        {"line.tx",
         "<template><object rotation='-90'><polyline points='0,0 0,9'/></object></template>", 0},
        {0}};
    pf_map *map = read_files(files);
    assert_object(&map->objects[0], want);
    pf_map_release(map);
    assert_survives_failed_allocations(files);
}

static void a_class_has_two_spellings(void **state) {
    (void)state;
    assert_first_object(ROW(OBJECTS("<object type='door'/>")), " /door 0 0,0+1");
    assert_first_object(ROW(OBJECTS("<object class='door'/>")), " /door 0 0,0+1");
}

static void a_tile_object_inherits_from_its_tile(void **state) {
    (void)state;
    assert_first_object(USING_TILESET("<object gid='2147483654' y='10'/>"),
                        " /tile 6 a=tile b=tile c=tile 0,0+1");
}

static void an_instance_may_hold_only_its_place(void **state) {
    (void)state;
    assert_first_object(USING_TILESET("<object id='3' template='kit/k.tx' x='10' y='10'/>"),
                        "3 kit/tile 6 a=kit b=kit c=tile 1,0+2");
    assert_first_object(ROW(OBJECTS("<object template='line.tx' x='5' y='5'/>")), " / 0 0,0+2");
}

static void an_instance_overrides_its_template(void **state) {
    (void)state;
    assert_first_object(
        USING_TILESET("<object template='kit/k.tx' name='own' type='own' y='10' width='30' "
                      "height='5'>" PROPERTIES("<property name='a' value='own'/>") "</object>"),
        " own/own 6 a=own b=kit c=tile 0,0+3");
    assert_first_object(USING_TILESET("<object template='kit/k.tx' gid='5' y='10'/>"),
                        " kit/ 5 a=kit b=kit 0,0+2");
    assert_first_object(ROW(OBJECTS("<object template='line.tx' x='5' y='5' rotation='0'/>")),
                        " / 0 0,0+1");
}

static void a_template_may_have_a_template(void **state) {
    (void)state;
    assert_first_object(USING_TILESET("<object template='kit/outer.tx' y='10'/>"),
                        " kit/outer 6 a=kit b=kit c=tile 0,0+2");
}

static void a_template_brings_a_tileset_that_the_map_lacks(void **state) {
    (void)state;
    assert_first_object(ROW(OBJECTS("<object template='kit/k.tx' y='10'/>")),
                        " kit/tile 268435457 a=kit b=kit c=tile 0,0+2");
}

static void tilesets_may_come_in_any_order(void **state) {
    (void)state;
    assert_first_object(ROW("<tileset firstgid='5' source='t.tsx'/>"
                            "<tileset firstgid='1' source=':/automap-tiles.tsx'/>" //
                            OBJECTS("<object gid='6' y='10'/>")),
                        " /tile 6 a=tile b=tile c=tile 0,0+1");
}

static void a_batch_reads_each_file_once(void **state) {
    (void)state;
    archived_file files[] = {{"t.tsx", TILESET, 0}, {"kit/k.tx", TEMPLATE, 0}, {0}};
    static const char text[] = USING_TILESET("<object template='kit/k.tx'/>"
                                             "<object template='./kit/k.tx'/>");
    pf_loader *loader = NULL;
    assert_ok(archive_loader(NULL, files, &loader));
    for (int i = 0; i < 3; i++) {
        pf_maps maps;
        const pf_source source = {"a.tmx", text, sizeof text - 1};
        assert_ok(pf_read_maps(loader, source, (pf_load_options){0}, &maps, NULL));
        pf_maps_free(NULL, &maps);
    }
    pf_loader_destroy(loader);
    assert_int_equal(files[0].reads, 1);
    assert_int_equal(files[1].reads, 1);
    assert_int_equal(files[2].reads, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_class_has_two_spellings),
        cmocka_unit_test(a_tile_object_inherits_from_its_tile),
        cmocka_unit_test(an_instance_may_hold_only_its_place),
        cmocka_unit_test(an_instance_overrides_its_template),
        cmocka_unit_test(a_template_may_have_a_template),
        cmocka_unit_test(a_template_brings_a_tileset_that_the_map_lacks),
        cmocka_unit_test(tilesets_may_come_in_any_order),
        cmocka_unit_test(a_batch_reads_each_file_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
