#include "formats/tiled/tmx.h"

pf_map *read_files(archived_file *files) {
    pf_maps maps = read_archive(files, NULL);
    pf_map *map = pf_map_retain(maps.items[0]);
    pf_maps_free(NULL, &maps);
    return map;
}

void assert_map_tiles(const char *text, const char *want) {
    pf_map *map = read_text("a.tmx", text);
    assert_tiles(map, want);
    pf_map_release(map);
}

void describe_properties(pf_properties properties, pf_text *text) {
    for (size_t i = 0; i < properties.count; i++)
        pf_text_format(text, "%s=%s ", properties.items[i].key, properties.items[i].value);
}

void describe_object(const pf_object *object, pf_text *text) {
    pf_text_format(text, "%s %s/%s %d ", object->id, object->name, object->class_name,
                   object->tile == PF_NO_TILE ? 0 : (int)object->tile);
    describe_properties(object->properties, text);
    for (size_t i = 0; i < object->spans.count; i++)
        pf_text_format(text, "%s%d,%d+%d", i > 0 ? " " : "", object->spans.items[i].x,
                       object->spans.items[i].y, object->spans.items[i].length);
}

void assert_properties(pf_properties properties, const char *want) {
    pf_text text = {0};
    describe_properties(properties, &text);
    assert_string_equal(pf_text_string(&text), want);
    pf_text_free(&text);
}

void assert_object(const pf_object *object, const char *want) {
    pf_text text = {0};
    describe_object(object, &text);
    assert_string_equal(pf_text_string(&text), want);
    pf_text_free(&text);
}
