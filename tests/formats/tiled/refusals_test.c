/* Broken files, and each limit. */
#include "formats/tiled/tmx.h"

#define PACKED(compression, text)                                                                  \
    ROW("<layer name='a'><data encoding='base64' compression='" compression "'>" text              \
        "</data></layer>")
#define CHUNK(x) "<chunk x='" #x "' y='0' width='2' height='1'>1,1</chunk>"
#define JSON_TILES(data)                                                                           \
    TMJ("\"layers\":[{\"type\":\"tilelayer\",\"name\":\"a\",\"data\":" data "}]")

/* 16,000 and 1,000,000 zero bytes. */
#define ZLIB_BOMB "eNrtwQEBAAAAgJD+r+4ICgAAAAAAAAAAAAAAAAAAAGo+gAAB"
#define ZSTD_BOMB "KLUv/QRoTAAACAABAPz/ORACAgAQAAIAEAACABAAAgAQAAIAEAACABAAAxIKAMyuyjk="

typedef struct {
    const char *text, *message;
} refusal;

static void assert_all_refused(const refusal *refusals, size_t count) {
    archived_file files[] = {{"one.tx", "<template>\n<object template='two.tx'/></template>", 0},
                             {"two.tx", "<template>\n<object template='one.tx'/></template>", 0},
                             {"empty.tx", "<template/>", 0},
                             {"tile.tx", "<template><object gid='1'/></template>", 0},
                             {"loop.tsx", "<tileset source='loop.tsx'/>", 0},
                             {"cut.tsx", "<tileset>\n<tile", 0},
                             {"other.json", "{\"name\":1}", 0},
                             {0}};
    for (size_t i = 0; i < count; i++) {
        const pf_source source = {"a", refusals[i].text, strlen(refusals[i].text)};
        assert_false(assert_source_refused(files, source, PF_FORMAT_AUTO, refusals[i].message));
    }
}

static void bad_layer_data_is_refused(void **state) {
    (void)state;
    static const refusal refusals[] = {
        {ROW("\n" CSV("1,2")),
         "a:2:17: layer \"a\": the data has 2 tiles, but a size of 3x1 needs 3"},
        {ROW(CSV("0,0,0,0,0,0,0,0,1")), "has 9 tiles"},
        {ROW(CSV("")), "has 0 tiles"},
        {ROW(CSV("1,\n2\n3")), "a:2: layer \"a\": a tile ID in the CSV data has no comma"},
        {ROW(CSV("1,\n\n-1,3")), "a:3: layer \"a\": the CSV data holds something that is not"},
        {ROW(CSV("1,,3")), "not a tile ID"},
        {ROW(CSV("1,4294967296,3")), "not a tile ID"},
        {ROW("<layer name='a'/>"), "there is no data"},
        {ROW("<layer><data><tile/></data></layer>"), "has 1 tile"},
        {ROW("<layer><data><tile gid='x'/></data></layer>"), "\"x\" is not a tile ID"},
        {ROW("<layer><data><tile><tile/></tile></data></layer>"), "does not belong"},
        {ROW("<layer><data>1,2,3</data></layer>"), "names no encoding"},
        {ROW("<layer><data encoding='cvs'>1</data></layer>"), "did you mean \"csv\""},
        {ROW("<layer width='2'><data encoding='csv'>1,2</data></layer>"), "is 2x1, but the map's"},
        {ROW(CSV(CHUNK(0))), "the map is not infinite"},
        {TMX("infinite='1'", CSV(CHUNK(0) CHUNK(1))), "two chunks overlap"},
        {TMX("infinite='1'", CSV("")), "has no tiles"},
        {PACKED("", "AQAAAA=="), "has 1 tile"},
        {PACKED("", "AAAAAAAAAAAAAAAAAA=="), "part of a tile"},
        {PACKED("", "AQ*A"), "not valid base64"},
        {PACKED("lzma", "AAAA"), "unknown compression"},
        {PACKED("zlib", "eNpjYIAAAAAIAAE="), "has 2 tiles"},
        {PACKED("zlib", "eNpjYEAAAAA="), "truncated or corrupt"},
        {PACKED("zstd", "KLUv/SBgvQAAYAIA"), "truncated or corrupt"},
        {PACKED("zlib", ZLIB_BOMB), "more than the 3 tiles"},
        {PACKED("zstd", ZSTD_BOMB), "more than the 3 tiles"},
        {JSON_TILES("[1,2]"), "a: layer \"a\": the data has 2 tiles"},
        {JSON_TILES("[1,2.5,3]"), "item 2 of the data is not a tile ID"},
        {JSON_TILES("[1,2,\"3\"]"), "item 3 of the data is not a tile ID"},
    };
    assert_all_refused(refusals, PF_COUNT(refusals));
}

static void bad_maps_are_refused(void **state) {
    (void)state;
    static const refusal refusals[] = {
        {"<map>\n<layer><data encoding='csv'>1,\n2", "a:3:2: the XML ends too soon"},
        {ROW(CSV("\n\n") "</b>"), "a:3:18: bad XML: mismatched tag"},
        {ROW("<group name='caf\xE9'/>"), "save it as UTF-8"},
        {"<!DOCTYPE map [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]>" ROW("&b;"), "XML entity"},
        {"<map width='1' height='1'/>", "a:1:1: tilewidth is missing"},
        {TMX("width='1.5' height='1'", ""), "not a whole number"},
        {TMX("width='0' height='1'", ""), "must be at least 1"},
        {TMX("width='5000' height='5000'", ""), "over the limit"},
        {TMX("orientation='hex'", ""), "unknown orientation \"hex\""},
        {TMX("orientation='oblique' skewx='10' skewy='10'", ""), "flattens the map"},
        {TMX("infinite='1'", CSV(CHUNK(0) CHUNK(900000000))), "900000002x1 cells are over"},
        {TMX("infinite='1'", CSV(CHUNK(1000000000))), "cells from 0,0"},
        {TMJ("\"layers\":7"), "\"layers\" is not a list"},
        {TMJ("\"layers\":[7]"), "item 1 of \"layers\" is not an object"},
        {TMJ("\"layers\":[{\"type\":\"tiles\"}]"), "unknown type \"tiles\""},
    };
    assert_all_refused(refusals, PF_COUNT(refusals));
}

static void bad_objects_and_references_are_refused(void **state) {
    (void)state;
    static const refusal refusals[] = {
        {ROW(OBJECTS("<object id='4' width='NaN'/>")), "object 4: width is \"NaN\", which is not"},
        {ROW(OBJECTS("<object name='c' x='1e300'/>")), "object \"c\": x is \"1e300\""},
        {ROW(OBJECTS("<object x='1,5'/>")), "not a number"},
        {ROW(OBJECTS("<object gid='-1'/>")), "not a tile ID"},
        {ROW(OBJECTS("<object><polygon points='0,0 1 2,2'/></object>")), "not all pairs"},
        {ROW("\n<tileset firstgid='1' source='gone.tsx'/>"), "a:2:1: tileset gone.tsx: cannot be"},
        {ROW("<tileset source='cut.tsx'/>"), "firstgid is missing"},
        {ROW("<tileset firstgid='1' source='cut.tsx'/>"), "cut.tsx:2:1: the XML ends too soon"},
        {ROW("<tileset firstgid='1' source='loop.tsx'/>"), "may not refer to another"},
        {ROW("<tileset firstgid='1' source='one.tx'/>"), "one.tx is not a tileset"},
        {ROW("<tileset firstgid='1' source='other.json'/>"), "other.json: this is not a file of"},
        {ROW(OBJECTS("<object template='gone.tx'/>")), "template gone.tx: cannot be read"},
        {ROW(OBJECTS("<object template='one.tx'/>")), "two.tx:2:1: templates refer to each other"},
        {ROW(OBJECTS("<object template='empty.tx'/>")), "has no object"},
        {ROW(OBJECTS("<object template='tile.tx'/>")), "has no tileset for tile 1"},
    };
    assert_all_refused(refusals, PF_COUNT(refusals));
}

/* A map of 4096x4096 that holds `before`, then `count` times `item`, then `after`. */
static void assert_too_many(const char *before, const char *item, int count, const char *after,
                            const char *message) {
    pf_text text = {0};
    pf_text_format(&text, "<map tilewidth='1' tileheight='1' width='4096' height='4096'>%s",
                   before);
    for (int i = 0; i < count; i++) pf_text_add_string(&text, item);
    pf_text_format(&text, "%s</map>", after);
    assert_refused("a.tmx", text.bytes, message);
    pf_text_free(&text);
}

static void too_much_of_anything_is_refused(void **state) {
    (void)state;
    assert_too_many("", "<group>", 100, "", "deeper than the limit of 100");
    assert_too_many("", "<a/>", 1 << 21, "", "limit of 2097152");
    assert_too_many("", "<group/>", 4097, "", "limit of 4096 groups");
    assert_too_many("", "<objectgroup/>", 4097, "", "limit of 4096 layers");
    assert_too_many("", "<tileset firstgid='1'/>", 2049, "", "limit of 2048 tilesets");
    assert_too_many("", "<layer><data/></layer>", 17, "", "limit of 268435456 tiles");
    assert_too_many("<group><properties><property name='", "a", 256, "'/></properties></group>",
                    "limit of 255 bytes");
    assert_too_many("<objectgroup>", "<object/>", (1 << 18) + 1, "</objectgroup>",
                    "limit of 262144 objects");
    assert_too_many("<objectgroup>", "<object width='1e9' height='1e9'/>", 9, "</objectgroup>",
                    "limit of 134217728 cells covered");
    assert_too_many("<objectgroup><object><polyline points='", "0,0 4096,4096 ", 1000,
                    "'/></object></objectgroup>", "8388608 steps");
}

static void attributes_are_limited(void **state) {
    (void)state;
    pf_text group = {0};
    pf_text_add_string(&group, "<group");
    for (int i = 0; i <= 256; i++) pf_text_format(&group, " a%d=''", i);
    assert_too_many(group.bytes, "", 0, "/>", "attributes than the limit of 256");
    pf_text_free(&group);
}

static void inherited_properties_are_limited(void **state) {
    (void)state;
    pf_text group = {0};
    pf_text_add_string(&group, "<group><properties>");
    for (int i = 0; i < 2048; i++) pf_text_add_string(&group, "<property/>");
    pf_text_add_string(&group, "</properties>");
    assert_too_many(group.bytes, "<objectgroup/>", 2048, "</group>", "limit of 4194304 properties");
    pf_text_free(&group);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_layer_data_is_refused),
        cmocka_unit_test(bad_maps_are_refused),
        cmocka_unit_test(bad_objects_and_references_are_refused),
        cmocka_unit_test(too_much_of_anything_is_refused),
        cmocka_unit_test(attributes_are_limited),
        cmocka_unit_test(inherited_properties_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
