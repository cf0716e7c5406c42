#include "cli/terms.h"

#include <inttypes.h>
#include <string.h>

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

static pf_tileset_use tileset_of(const pf_map *map, pf_tile tile) {
    size_t low = 0, high = map->tileset_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (map->tilesets[middle].first_id <= tile)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? map->tilesets[low - 1] : (pf_tileset_use){0};
}

pf_tile pf_add_tile_terms(pf_text *selector, const pf_map *map, const pf_layer *layer,
                          pf_tile tile) {
    pf_add_term(selector, "layer", layer->name);
    const pf_tileset_use use = layer->tileset ? (pf_tileset_use){0} : tileset_of(map, tile);
    const pf_tileset *tileset = layer->tileset ? layer->tileset : use.tileset;
    if (!tileset) return tile;
    pf_add_term(selector, "tileset", tileset->name);
    const pf_tile_facts *facts = pf_tileset_tile(tileset, (uint32_t)(tile - use.first_id));
    if (facts) {
        pf_add_term(selector, "name", facts->name);
        pf_add_term(selector, "class", facts->class_name);
        pf_add_property_terms(selector, facts->properties);
        if (facts->has_shape) add_pair(selector, "", "shape", "");
    }
    return *tileset->name ? tile - use.first_id : tile;
}
