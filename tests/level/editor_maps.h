/* Writing small Tiled maps, and loading an editor's file under some rules. */
#ifndef TESTS_LEVEL_EDITOR_MAPS_H
#define TESTS_LEVEL_EDITOR_MAPS_H

#include <string.h>

#include "level/sketch.h"

/* clang-format off */
#define PROPERTY(key, value) "<property name='" key "' value='" value "'/>"
#define MAP(attributes, body) \
    "<map " attributes " width='4' height='1' tilewidth='8' tileheight='8'>" \
    "<tileset firstgid='1' name='ground' tilewidth='8' tileheight='8'>" \
    "<tile id='1' type='water'><properties>" PROPERTY("depth", "2") "</properties></tile>" \
    "</tileset><tileset firstgid='11' name='things' tilewidth='8' tileheight='8'>" \
    "<tile id='0'><objectgroup><object width='8' height='8'/></objectgroup></tile>" \
    "</tileset>" body "</map>"
#define ROOM(body) MAP("orientation='orthogonal'", body)
#define LAYER(name, tiles) \
    "<layer name='" name "' width='4' height='1'><data encoding='csv'>" tiles "</data></layer>"
#define OBJECTS(name, objects) "<objectgroup name='" name "'>" objects "</objectgroup>"
#define BOX(attributes, properties) \
    "<object " attributes " y='0' width='8' height='8'>" \
    "<properties>" properties "</properties></object>"
/* clang-format on */

static inline pf_status try_load(const pf_allocator *allocator, const char *text,
                                 const pf_load_options *options, pf_level **level,
                                 pf_error *error) {
    pf_loader *loader = NULL;
    *level = NULL;
    PF_TRY(pf_loader_create(allocator, NULL, &loader));
    const pf_status status = pf_parse(loader, "room", text, strlen(text), options, level, error);
    pf_loader_destroy(loader);
    return status;
}

/* NULL if loading fails. */
static inline pf_level *load_or_fail(const char *text, const char *tile_rules, pf_error *error) {
    pf_text rules = {0};
    pf_text_format(&rules, "[tiles]\n%s", tile_rules);
    const pf_load_options options = {.config = config_of(rules.bytes)};
    pf_level *level = NULL;
    try_load(NULL, text, &options, &level, error);
    pf_config_release(options.config);
    pf_text_free(&rules);
    return level;
}

static inline pf_level *load(const char *text, const char *tile_rules) {
    pf_error error;
    pf_level *level = load_or_fail(text, tile_rules, &error);
    if (!level) fail_msg("%s: %s", tile_rules, error.cause);
    return level;
}

static inline void assert_read_as(const char *text, const char *tile_rules, const char *costs) {
    pf_level *level = load(text, tile_rules);
    assert_costs(pf_level_grid(level), costs);
    pf_level_destroy(level);
}

static inline void assert_refused(const char *text, const char *tile_rules, const char *want) {
    pf_error error;
    assert_null(load_or_fail(text, tile_rules, &error));
    assert_non_null(strstr(error.cause, want));
}

#endif
