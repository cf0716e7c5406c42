#include "cli/terms.h"

#include <inttypes.h>
#include <string.h>

#include "level/matcher.h"

static void add_pair(pf_text *selector, const char *prefix, const char *key, const char *value) {
    static const char SPECIALS[] = " \t,;#'\"";
    const char *quote = strchr(key, '"') || strchr(value, '"') ? "'" : "\"";
    if (!strpbrk(key, SPECIALS) && !strpbrk(value, SPECIALS)) quote = "";
    pf_text_format(selector, "%s%s%s%s%s%s%s", selector->size > 0 ? " " : "", quote, prefix, key,
                   *value ? "=" : "", value, quote);
}

void pf_add_term(pf_text *selector, const char *key, const char *value) {
    if (*value) add_pair(selector, "", key, value);
}

void pf_add_property_terms(pf_text *selector, pf_properties properties) {
    for (size_t i = 0; i < properties.count; i++)
        add_pair(selector, "prop.", properties.items[i].key, properties.items[i].value);
}

const char *pf_tile_text(pf_arena *arena, pf_tile tile) {
    char character[5];
    return pf_tile_character(tile, character) > 0 ? pf_phrase(arena, "%s", character)
                                                  : pf_phrase(arena, "%" PRId64, tile);
}

void pf_add_tile(pf_text *list, pf_tile tile) {
    char character[5];
    if (pf_tile_character(tile, character) == 0)
        pf_text_format(list, "%" PRId64, tile);
    else
        pf_text_format(list, *character == '\'' ? "\"%s\"" : "'%s'", character);
}

pf_tile pf_add_tile_terms(pf_text *selector, const pf_map *map, uint32_t layer, pf_tile tile) {
    pf_add_term(selector, "layer", map->layers[layer].name);
    uint32_t local_id = 0;
    const pf_tileset *tileset = pf_tile_source(map, layer, tile, &local_id);
    if (!tileset) return tile;
    pf_add_term(selector, "tileset", tileset->name);
    const pf_tile_facts *facts = pf_tileset_tile(tileset, local_id);
    if (facts) {
        pf_add_term(selector, "name", facts->name);
        pf_add_term(selector, "class", facts->class_name);
        pf_add_property_terms(selector, facts->properties);
        if (facts->has_shape) add_pair(selector, "", "shape", "");
    }
    return *tileset->name ? local_id : tile;
}
