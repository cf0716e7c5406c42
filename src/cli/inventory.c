#include "cli/inventory.h"

#include <inttypes.h>
#include <string.h>

#include "cli/escape.h"
#include "cli/terms.h"
#include "level/census.h"

/* The tiles or objects of one layer that the same terms and rules apply to. */
typedef struct {
    json_t *json;
    pf_text selector;
    pf_tile first_id, last_id; /* the run of IDs that the selector is yet to be given */
    bool has_ids, lists_ids;
} kind;

typedef struct {
    const pf_map *map;
    pf_matcher matcher;
    pf_arena arena;
    bool *used; /* for each rule */
    json_t *layers;
    pf_index kind_numbers;
    kind *kinds;
    size_t kind_count;
} inventory;

static void add_to_count(inventory *self, json_t *counts, const char *key, size_t more) {
    const json_t *before = json_object_get(counts, pf_as_utf8(&self->arena, key));
    pf_json_set(counts, key, json_integer(json_integer_value(before) + (json_int_t)more));
}

static json_t *member(json_t *object, const char *key) {
    json_t *found = json_object_get(object, key);
    return found ? found : pf_json_set(object, key, json_object());
}

/* ---- Kinds ---- */

/* The keys of the rules that match the object or, if that is NULL, the tile. */
static json_t *rules_matching(inventory *self, uint32_t layer, pf_tile tile,
                              const pf_object *object) {
    json_t *keys = json_array(), *seen = json_object();
    for (size_t i = 0; i < self->matcher.rules.count; i++) {
        const pf_rule *rule = self->matcher.rules.items[i];
        if (object ? !pf_matches_object(&self->matcher, i, object, NULL)
                   : !pf_matches_tile(&self->matcher, i, layer, tile, NULL))
            continue;
        self->used[i] = true;
        if (rule->role == PF_ROLE_LAYERS || json_object_get(seen, rule->key)) continue;
        pf_json_set(seen, rule->key, json_true());
        pf_json_append(keys, pf_json_of_text(rule->key));
    }
    json_decref(seen);
    return keys;
}

/* Takes over the selector and the rules. */
static kind *find_kind(inventory *self, uint32_t layer, pf_text selector, json_t *rules) {
    pf_text key = {.allocator = pf_tool_memory};
    pf_text_format(&key, "%" PRIu32 " %s", layer, pf_text_string(&selector));
    pf_json_write(&key, rules);
    uint32_t number = 0;
    const bool is_new = pf_is_new(&self->kind_numbers, key.bytes, key.size, &number);
    pf_text_free(&key);
    if (is_new) {
        json_t *kinds = json_object_get(json_array_get(self->layers, layer), "kinds");
        json_t *json = json_pack("{sn si sO}", "selector", "count", 0, "rules", rules);
        PF_APPEND(self->kinds, self->kind_count,
                  (kind){.json = pf_json_append(kinds, json), .selector = selector});
    } else {
        pf_text_free(&selector);
    }
    json_decref(rules);
    return &self->kinds[number];
}

static void write_ids(kind *tiles) {
    if (!tiles->has_ids) return;
    const char *opening = tiles->selector.size > 0 ? " id=" : "id=";
    pf_text_format(&tiles->selector, "%s%" PRId64, tiles->lists_ids ? "," : opening,
                   tiles->first_id);
    if (tiles->last_id > tiles->first_id)
        pf_text_format(&tiles->selector, "-%" PRId64, tiles->last_id);
    tiles->lists_ids = true;
}

/* IDs come in rising order. */
static void add_id(kind *tiles, pf_tile id) {
    if (!tiles->has_ids || id != tiles->last_id + 1) {
        write_ids(tiles);
        tiles->first_id = id;
    }
    tiles->last_id = id;
    tiles->has_ids = true;
}

static void finish_kind(kind *each) {
    write_ids(each);
    pf_json_set(each->json, "selector", pf_json_of_text(pf_text_string(&each->selector)));
    pf_text_free(&each->selector);
}

static void add_tile(inventory *self, uint32_t layer, pf_tile_count tiles) {
    const pf_map *map = self->map;
    pf_text selector = {.allocator = pf_tool_memory};
    pf_tile id = PF_NO_TILE;
    if (map->from_editor)
        id = pf_add_tile_terms(&selector, map, layer, tiles.tile);
    else
        pf_add_tile(&selector, tiles.tile);
    kind *alike = find_kind(self, layer, selector, rules_matching(self, layer, tiles.tile, NULL));
    if (id != PF_NO_TILE) add_id(alike, id);
    const char *name = pf_tile_text(&self->arena, tiles.tile);
    add_to_count(self, alike->json, "count", tiles.count);
    add_to_count(self, member(alike->json, "tiles"), name, tiles.count);
    add_to_count(self, member(json_array_get(self->layers, layer), "tiles"), name, tiles.count);
}

static void add_object(inventory *self, const pf_object *object) {
    pf_text selector = {.allocator = pf_tool_memory};
    pf_text_add_string(&selector, "object");
    pf_add_term(&selector, "layer", self->map->layers[object->layer].name);
    pf_add_term(&selector, "class", object->class_name);
    json_t *rules = rules_matching(self, object->layer, PF_NO_TILE, object);
    json_t *json = find_kind(self, object->layer, selector, rules)->json;
    add_to_count(self, json, "count", 1);
    if (*object->name && strcmp(object->name, object->class_name) != 0)
        add_to_count(self, member(json, "names"), object->name, 1);
    for (size_t i = 0; i < object->properties.count; i++) {
        const pf_property *property = &object->properties.items[i];
        add_to_count(self, member(member(json, "properties"), property->key), property->value, 1);
    }
}

/* ---- The map ---- */

static json_t *json_of_layer(const pf_layer *layer) {
    json_t *json = json_pack("{so so ss}", "name", pf_json_of_text(layer->name), "class",
                             pf_json_of_text(layer->class_name), "holds",
                             layer->holds_objects   ? "objects"
                             : layer->is_decoration ? "decoration"
                                                    : "tiles");
    json_t *groups = pf_json_set(json, "groups", json_array());
    for (size_t i = 0; i < layer->group_count; i++)
        pf_json_append(groups, pf_json_of_text(layer->groups[i]));
    json_t *properties = member(json, "properties");
    for (size_t i = 0; i < layer->properties.count; i++) {
        const pf_property *property = &layer->properties.items[i];
        if (!json_object_get(properties, property->key))
            pf_json_set(properties, property->key, pf_json_of_text(property->value));
    }
    pf_json_set(json, "tiles", json_object());
    pf_json_set(json, "kinds", json_array());
    return json;
}

static void add_layers(inventory *self) {
    const pf_map *map = self->map;
    const pf_census *censuses = NULL;
    pf_need_memory(pf_map_census(map, &self->arena, &censuses));
    for (uint32_t layer = 0; layer < map->layer_count; layer++) {
        pf_json_append(self->layers, json_of_layer(&map->layers[layer]));
        for (size_t i = 0; i < censuses[layer].count; i++)
            add_tile(self, layer, censuses[layer].items[i]);
    }
    for (size_t i = 0; i < map->object_count; i++) add_object(self, &map->objects[i]);
    for (size_t i = 0; i < self->kind_count; i++) finish_kind(&self->kinds[i]);
}

static json_t *json_of_tilesets(const pf_map *map) {
    json_t *tilesets = json_array();
    for (size_t i = 0; i < map->tileset_count; i++) {
        const pf_tileset_use *use = &map->tilesets[i];
        pf_json_append(tilesets, json_pack("{so sI}", "name", pf_json_of_text(use->tileset->name),
                                           "first_id", (json_int_t)use->first_id));
    }
    return tilesets;
}

/* A habit that matches nothing decides nothing, so it is left out. */
static json_t *json_of_rules(const inventory *self) {
    static const char *const SOURCES[] = {
        [PF_FROM_CONFIG] = "config", [PF_FROM_DEFAULTS] = "default", [PF_FROM_HABITS] = "guess"};
    json_t *rules = json_array();
    for (size_t i = 0; i < self->matcher.rules.count; i++) {
        const pf_rule *rule = self->matcher.rules.items[i];
        if (rule->source == PF_FROM_HABITS && !self->used[i]) continue;
        pf_json_append(rules, json_pack("{so ss si sb}", "text", pf_json_of_text(rule->text),
                                        "source", SOURCES[rule->source], "line", rule->line,
                                        "matches", self->used[i]));
    }
    return rules;
}

void pf_json_add_inventory(json_t *object, const pf_map *map, pf_rules rules) {
    inventory self = {
        .map = map, .arena.allocator = pf_tool_memory, .kind_numbers.allocator = pf_tool_memory};
    pf_need_memory(pf_matcher_init(&self.matcher, map, rules));
    self.used = pf_arena_allocate(&self.arena, rules.count, sizeof *self.used);
    pf_json_set(object, "tilesets", json_of_tilesets(map));
    self.layers = pf_json_set(object, "layers", json_array());
    add_layers(&self);
    pf_json_set(object, "rules", json_of_rules(&self));
    pf_free(&pf_tool_memory, self.kinds);
    pf_index_free(&self.kind_numbers);
    pf_matcher_free(&self.matcher);
    pf_arena_free(&self.arena);
}
