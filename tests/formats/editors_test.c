#include "formats/common/json.h"
#include "formats/reading.h"

static void other_files_are_skipped(void **state) {
    (void)state;
    static const char *const EXAMPLES[][3] = {
        {"a.lua", "return {\n  version = \"1.10\",\n  luaversion = \"5.1\",\n}", "use the .tmx"},
        {"a.tsx", "<?xml version=\"1.0\"?>\n<tileset name=\"t\"/>", "a Tiled tileset"},
        {"a.tx", "<template><tileset firstgid=\"1\"/></template>", "a Tiled template"},
        {"a.json", "{\"tilecount\": 4}", "a Tiled tileset"},
        {"a.json", "{\"type\": \"template\"}", "a Tiled template"},
        {"a.ldtkl", "{\"layerInstances\": []}", "name the .ldtk file"},
        {"a.json", "{\"width\": 3, \"collisions\": [1]}", "not a Tiled map or an LDtk project"},
        {"a.json", "[1, 2, 3]", "not a Tiled map or an LDtk project"},
        {"a.json", "{\n// settings\n}", "a.json:2:1: the JSON is not valid"},
        {"a.json", "{\"url\": \"a\\\"//b\", /* c */ \"d\": [1,],}", "the JSON is not valid"},
        {"a.json", "{\"seed\": 18446744073709551615}", "the JSON is not valid"},
        {"a.json", "null", "the JSON is not valid"},
    };
    for (size_t i = 0; i < PF_COUNT(EXAMPLES); i++)
        assert_true(assert_refused(EXAMPLES[i][0], EXAMPLES[i][1], EXAMPLES[i][2]));
}

static void damaged_levels_are_not_skipped(void **state) {
    (void)state;
    assert_false(assert_refused("a.json", "{\"height\": 2, \"layers\": [", "cut short"));
    assert_false(assert_refused("a.json", "", "cut short"));
    assert_false(assert_refused("a.json", "{\"compressionlevel\": -1, \"hei", "cut short"));
    assert_false(assert_refused("a.json", "{ // town\n\"height\": 2,", "not valid"));
    assert_false(assert_refused("a.json", "{\"type\": \"map\",}", "not valid"));
    assert_false(assert_refused("a.json", "{\n<<<<<<< HEAD\n}", "a.json:2:1: the JSON is not"));
    assert_false(assert_refused("a.json", "version https://git-lfs.github.com/spec/v1", "Git LFS"));
    assert_false(assert_refused("a.TMJ", "{}", "not a Tiled map"));
    assert_false(assert_refused("a.ldtk", "", "cut short"));
    assert_false(assert_refused("a.ldtk", "{\"caf\xE9\": 1}", "save it as UTF-8"));
    assert_false(assert_refused("a.txt", "{\n\"S.#\",\n\"#.E\"\n}", "the JSON is not valid"));
    assert_false(assert_refused("-", "// town\n{\"layers\": []}", "no comments or fences"));
    assert_false(assert_refused("-", "{ /* town */ \"layers\": []}", "no comments or fences"));
    assert_false(assert_refused("-", "```json\n{\"layers\": []}\n```\n", "no comments or fences"));
    assert_false(assert_refused("a.tmx", "S.E\n", "a.tmx:1"));
}

static void content_tells_the_format(void **state) {
    (void)state;
    static const char *const EXAMPLES[][3] = {
        {"a.json", "[[0, 1], [1, 0]]", "numbers"},
        {"a.lua", "return {{0, 1}, {1, 0}}", "numbers"},
        {"-",
         "\xEF\xBB\xBF<map orientation=\"orthogonal\" width=\"1\" height=\"1\" tilewidth=\"8\" "
         "tileheight=\"8\"/>",
         "tmx"},
        {"-",
         "\xEF\xBB\xBF{\"defs\": {}, \"levels\": [{\"pxWid\": 8, \"pxHei\": 8, \"layerInstances\": "
         "[]}]}",
         "ldtk"},
    };
    for (size_t i = 0; i < PF_COUNT(EXAMPLES); i++) {
        pf_map *map = read_text(EXAMPLES[i][0], EXAMPLES[i][1]);
        assert_string_equal(pf_format_name(map->format), EXAMPLES[i][2]);
        pf_map_release(map);
    }
}

static void json_is_limited_in_size(void **state) {
    (void)state;
    json_t *root = NULL;
    pf_error error;
    const pf_source unread = {"a.json", "", PF_MAX_JSON_BYTES + 1};
    assert_status(pf_json_parse(&unread, &root, &error), PF_BAD_INPUT);
    assert_string_equal(error.cause, "is over the limit of 128 MiB for JSON");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_files_are_skipped),
        cmocka_unit_test(damaged_levels_are_not_skipped),
        cmocka_unit_test(content_tells_the_format),
        cmocka_unit_test(json_is_limited_in_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
