/* The `info` command: what a map or a folder of them holds, and which rules each part matches. The
 * answer is built as JSON, and the text form is printed from that. */
#include <inttypes.h>
#include <string.h>

#include "base/os_tool.h"
#include "cli/level_file.h"
#include "cli/output.h"
#include "cli/report.h"
#include "config/selector.h"
#include "level/map.h"
#include "level/matcher.h"

/* ---- Selectors, as a config would write them ---- */

static void add_term(pf_text *selector, const char *key, const char *value) {
    if (*value) pf_selector_add_term(selector, "", key, value);
}

static void add_property_terms(pf_text *selector, pf_properties properties) {
    for (size_t i = 0; i < properties.count; i++)
        pf_selector_add_term(selector, "prop.", properties.items[i].key, properties.items[i].value);
}

/* An ID, or the character itself. */
static const char *tile_text(pf_arena *arena, pf_tile tile) {
    char character[5];
    return pf_tile_character(tile, character) > 0 ? pf_arena_strdup(arena, character)
                                                  : pf_arena_printf(arena, "%" PRId64, tile);
}

/* Adds the layer, and what the tileset says of the tile. Returns the ID to go with those terms. */
static pf_tile add_tile_terms(pf_text *selector, const pf_map_item *tile) {
    add_term(selector, "layer", tile->layer->name);
    if (!tile->tileset) return tile->tile;
    add_term(selector, "tileset", tile->tileset->name);
    add_term(selector, "name", tile->name);
    add_term(selector, "class", tile->class_name);
    add_property_terms(selector, tile->properties);
    if (tile->info && tile->info->has_shape) pf_selector_add_term(selector, "", "shape", "");
    return *tile->tileset->name ? tile->local_id : tile->tile;
}

/* ---- The inventory, as JSON ---- */

/* The tiles or objects of one layer that the same terms and rules apply to. */
typedef struct {
    json_t *json;
    pf_text selector;
    pf_tile_range *ids; /* not yet in the selector */
    size_t id_count;
} inventory_row;

/* Of one map, or of several whose layers are merged by name. */
typedef struct {
    pf_arena arena;
    json_t *layers, *rules;
    bool merges;
    pf_index layer_numbers, rule_numbers, row_numbers;
    inventory_row *rows;
    size_t row_count;

    /* These are about the map being added. */
    const pf_map *map;
    pf_matcher matcher;
    bool *used;          /* for each rule */
    uint32_t *merged_as; /* for each layer, its index in `layers` */
} map_inventory;

static void add_to_count(map_inventory *self, json_t *counts, const char *key, size_t more) {
    const json_t *before = json_object_get(counts, pf_escape_non_utf8(&self->arena, key));
    pf_json_set(counts, key, json_integer(json_integer_value(before) + (json_int_t)more));
}

static json_t *member_object(json_t *object, const char *key) {
    json_t *found = json_object_get(object, key);
    return found ? found : pf_json_set(object, key, json_object());
}

/* The keys of the rules that match. */
static json_t *rules_matching(map_inventory *self, const pf_map_item *item) {
    json_t *keys = json_array(), *seen = json_object();
    for (size_t i = 0; i < self->matcher.rules.count; i++) {
        const pf_rule *rule = self->matcher.rules.items[i];
        if (!pf_matches(&self->matcher, i, item, NULL)) continue;
        self->used[i] = true;
        if (rule->role == PF_ROLE_LAYERS || json_object_get(seen, rule->key)) continue;
        pf_json_set(seen, rule->key, json_true());
        pf_json_append(keys, pf_json_of_text(rule->key));
    }
    json_decref(seen);
    return keys;
}

/* Finds or adds the row. Takes ownership of the selector and the rules. */
static inventory_row *find_row(map_inventory *self, uint32_t layer, pf_text selector,
                               json_t *rules) {
    layer = self->merged_as[layer];
    pf_text key = {.allocator = pf_tool_memory};
    pf_text_format(&key, "%" PRIu32 " %s", layer, pf_text_string(&selector));
    pf_json_write(&key, rules);
    uint32_t number = 0;
    const bool is_new = pf_add_if_new(&self->row_numbers, key.bytes, key.size, &number);
    pf_text_free(&key);
    if (is_new) {
        json_t *kinds = json_object_get(json_array_get(self->layers, layer), "kinds");
        json_t *json = json_pack("{sn si sO}", "selector", "count", 0, "rules", rules);
        PF_APPEND(self->rows, self->row_count,
                  (inventory_row){.json = pf_json_append(kinds, json), .selector = selector});
    } else {
        pf_text_free(&selector);
    }
    json_decref(rules);
    return &self->rows[number];
}

static void finish_row(inventory_row *row) {
    const pf_tile_set ids = row->ids ? pf_tile_set_of(row->ids, row->id_count) : (pf_tile_set){0};
    const char *opening = row->selector.size > 0 ? " id=" : "id=";
    for (size_t i = 0; i < ids.count; i++) {
        const pf_tile_range range = ids.ranges[i];
        pf_text_format(&row->selector, "%s%" PRId64, i > 0 ? "," : opening, range.first);
        if (range.last > range.first) pf_text_format(&row->selector, "-%" PRId64, range.last);
    }
    pf_json_set(row->json, "selector", pf_json_of_text(pf_text_string(&row->selector)));
    pf_text_free(&row->selector);
    pf_free(&pf_tool_memory, row->ids);
}

static void add_tile(map_inventory *self, uint32_t layer, pf_tile_count tiles) {
    const pf_map_item item = pf_tile_item(self->map, layer, tiles.tile);
    pf_text selector = {.allocator = pf_tool_memory};
    pf_tile id = PF_NO_TILE;
    if (self->map->from_editor)
        id = add_tile_terms(&selector, &item);
    else
        pf_list_add_tile(&selector, tiles.tile);
    inventory_row *row = find_row(self, layer, selector, rules_matching(self, &item));
    if (id != PF_NO_TILE) PF_APPEND(row->ids, row->id_count, (pf_tile_range){id, id});
    add_to_count(self, row->json, "count", tiles.count);
    if (self->merges) return; /* each file numbers its tiles in its own way */
    const char *name = tile_text(&self->arena, tiles.tile);
    add_to_count(self, member_object(row->json, "tiles"), name, tiles.count);
    add_to_count(self, member_object(json_array_get(self->layers, layer), "tiles"), name,
                 tiles.count);
}

static void add_object(map_inventory *self, const pf_object *object) {
    pf_text selector = {.allocator = pf_tool_memory};
    pf_text_add_string(&selector, "object");
    add_term(&selector, "layer", self->map->layers[object->layer].name);
    add_term(&selector, "class", object->class_name);
    const pf_map_item item = pf_object_item(self->map, object);
    json_t *json = find_row(self, object->layer, selector, rules_matching(self, &item))->json;
    add_to_count(self, json, "count", 1);
    if (*object->name && strcmp(object->name, object->class_name) != 0)
        add_to_count(self, member_object(json, "names"), object->name, 1);
    for (size_t i = 0; i < object->properties.count; i++) {
        const pf_property *property = &object->properties.items[i];
        add_to_count(self, member_object(member_object(json, "properties"), property->key),
                     property->value, 1);
    }
}

static json_t *json_of_layer(const pf_layer *layer) {
    json_t *json = json_pack("{so so ss}", "name", pf_json_of_text(layer->name), "class",
                             pf_json_of_text(layer->class_name), "holds",
                             layer->holds_objects   ? "objects"
                             : layer->is_decoration ? "decoration"
                                                    : "tiles");
    json_t *groups = pf_json_set(json, "groups", json_array());
    for (size_t i = 0; i < layer->group_count; i++)
        pf_json_append(groups, pf_json_of_text(layer->groups[i]));
    json_t *properties = member_object(json, "properties");
    for (size_t i = 0; i < layer->properties.count; i++) {
        const pf_property *property = &layer->properties.items[i];
        if (!json_object_get(properties, property->key))
            pf_json_set(properties, property->key, pf_json_of_text(property->value));
    }
    pf_json_set(json, "tiles", json_object());
    pf_json_set(json, "kinds", json_array());
    return json;
}

static void add_layers(map_inventory *self) {
    const pf_map *map = self->map;
    const pf_tile_histogram *counts = NULL;
    pf_require_memory(pf_map_histograms(map, &self->arena, &counts));
    for (uint32_t layer = 0; layer < map->layer_count; layer++) {
        const pf_layer *own = &map->layers[layer];
        const char *key = self->merges ? pf_arena_printf(&self->arena, "%d%d%s", own->holds_objects,
                                                         own->is_decoration, own->name)
                                       : pf_arena_printf(&self->arena, "%" PRIu32, layer);
        if (pf_add_if_new(&self->layer_numbers, key, strlen(key), &self->merged_as[layer]))
            pf_json_append(self->layers, json_of_layer(own));
        for (size_t i = 0; i < counts[layer].count; i++)
            add_tile(self, layer, counts[layer].items[i]);
    }
    for (size_t i = 0; i < map->object_count; i++) add_object(self, &map->objects[i]);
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

/* An autodetection rule that matches nothing decides nothing, so it is left out. */
static void add_rules(map_inventory *self) {
    static const char *const SOURCES[] = {[PF_FROM_CONFIG] = "config",
                                          [PF_FROM_DEFAULTS] = "default",
                                          [PF_FROM_AUTODETECTION] = "guess"};
    for (size_t i = 0; i < self->matcher.rules.count; i++) {
        const pf_rule *rule = self->matcher.rules.items[i];
        if (rule->source == PF_FROM_AUTODETECTION && !self->used[i]) continue;
        const uintptr_t key = (uintptr_t)rule;
        uint32_t number = 0;
        if (pf_add_if_new(&self->rule_numbers, &key, sizeof key, &number))
            pf_json_append(self->rules,
                           json_pack("{so ss si sb}", "text", pf_json_of_text(rule->text), "source",
                                     SOURCES[rule->source], "line", rule->line, "matches", false));
        if (self->used[i] || (rule->edge && pf_matches_anything(&self->matcher, i)))
            pf_json_set(json_array_get(self->rules, number), "matches", json_true());
    }
}

/* Gives the object "layers" and "rules". */
static map_inventory begin_inventory(json_t *object, bool merges) {
    const pf_index empty = {.allocator = pf_tool_memory};
    map_inventory self = {.arena.allocator = pf_tool_memory,
                          .merges = merges,
                          .layer_numbers = empty,
                          .rule_numbers = empty,
                          .row_numbers = empty};
    self.layers = pf_json_set(object, "layers", json_array());
    self.rules = pf_json_set(object, "rules", json_array());
    return self;
}

static void add_map(map_inventory *self, const pf_map *map, const pf_profile *profile) {
    self->map = map;
    pf_require_memory(pf_matcher_init(&self->matcher, map, pf_rules_in_force(profile, map)));
    self->used = pf_arena_allocate(&self->arena, self->matcher.rules.count, sizeof *self->used);
    self->merged_as = pf_arena_allocate(&self->arena, map->layer_count, sizeof *self->merged_as);
    add_layers(self);
    add_rules(self);
    pf_matcher_free(&self->matcher);
    pf_arena_free(&self->arena);
}

static void finish_inventory(map_inventory *self) {
    for (size_t i = 0; i < self->row_count; i++) finish_row(&self->rows[i]);
    pf_free(&pf_tool_memory, self->rows);
    pf_index_free(&self->layer_numbers);
    pf_index_free(&self->rule_numbers);
    pf_index_free(&self->row_numbers);
}

/* ---- The inventory, as a table ---- */

enum { RULES_WIDTH = 12, INDENT = 26, LINE_WIDTH = 100, MAX_VALUES = 6 };

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static long long number_of(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* Prints "label: one (3), other (1)", wrapped, with no more than `limit` values. */
static void print_counts(const pf_cli_options *options, const char *label, json_t *counts,
                         size_t limit) {
    if (json_object_size(counts) == 0) return;
    pf_print(options, PF_FAINT, "%*s%s:", INDENT, "", label);
    size_t column = INDENT + strlen(label), shown = 0;
    const char *value = NULL;
    json_t *count = NULL;
    json_object_foreach(counts, value, count) {
        if (shown == limit) break;
        const size_t width = strlen(value) + 8;
        if (shown++ > 0) putchar(',');
        if (shown > 1 && column + width > LINE_WIDTH) column = (size_t)printf("\n%*s", INDENT, "");
        pf_print(options, PF_PLAIN, " %s", *value ? value : "\"\"");
        pf_print(options, PF_FAINT, " (%lld)", (long long)json_integer_value(count));
        column += width;
    }
    if (json_object_size(counts) > shown) printf(" and %zu more", json_object_size(counts) - shown);
    putchar('\n');
}

static void print_row(const pf_cli_options *options, const json_t *row, bool from_editor) {
    pf_text text = {.allocator = pf_tool_memory};
    const json_t *rules = json_object_get(row, "rules");
    for (size_t i = 0; i < json_array_size(rules); i++)
        pf_text_format(&text, "%s%s", i ? ", " : "", json_string_value(json_array_get(rules, i)));
    printf("%8lld  ", number_of(row, "count"));
    pf_print(options, text.size ? PF_GREEN : PF_FAINT, "%-*s  ", RULES_WIDTH,
             text.size ? text.bytes : "-");
    pf_print(options, PF_CYAN, "%s\n", text_of(row, "selector"));
    if (from_editor)
        print_counts(options, "IDs in this file", json_object_get(row, "tiles"), SIZE_MAX);
    print_counts(options, "name", json_object_get(row, "names"), MAX_VALUES);
    const char *key = NULL;
    json_t *values = NULL;
    json_object_foreach(json_object_get(row, "properties"), key, values) {
        pf_text_clear(&text);
        pf_text_format(&text, "prop.%s", key);
        print_counts(options, text.bytes, values, MAX_VALUES);
    }
    pf_text_free(&text);
}

static void print_layer_heading(const pf_cli_options *options, const json_t *layer) {
    pf_text text = {.allocator = pf_tool_memory};
    add_term(&text, "layer", text_of(layer, "name"));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(layer, "properties"), key, value) {
        pf_selector_add_term(&text, "prop.", key, json_string_value(value));
    }
    pf_print(options, PF_BOLD, "%s", text.size ? text.bytes : "a layer with no name");
    pf_print(options, PF_FAINT, "  %s", text_of(layer, "holds"));
    if (*text_of(layer, "class"))
        pf_print(options, PF_FAINT, ", of class %s", text_of(layer, "class"));
    const json_t *groups = json_object_get(layer, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++)
        pf_print(options, PF_FAINT, ", in %s", json_string_value(json_array_get(groups, i)));
    putchar('\n');
    pf_text_free(&text);
}

static void print_rule(const pf_cli_options *options, const json_t *rule) {
    pf_print(options, PF_PLAIN, "  %-40s", text_of(rule, "text"));
    pf_print(options, PF_FAINT, "  ; %s", text_of(rule, "source"));
    if (number_of(rule, "line") > 0)
        pf_print(options, PF_FAINT, " line %lld", number_of(rule, "line"));
    pf_print(options, PF_FAINT, "%s\n",
             json_is_true(json_object_get(rule, "matches")) ? "" : ", matches nothing here");
}

static void print_inventory(const pf_cli_options *options, const json_t *level, bool from_editor) {
    pf_print(options, PF_FAINT, "%8s  %-*s  %s\n", "count", RULES_WIDTH, "rules",
             from_editor ? "selector" : "tile");
    const json_t *layers = json_object_get(level, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        if (from_editor) print_layer_heading(options, json_array_get(layers, i));
        const json_t *kinds = json_object_get(json_array_get(layers, i), "kinds");
        for (size_t k = 0; k < json_array_size(kinds); k++)
            print_row(options, json_array_get(kinds, k), from_editor);
    }
    const json_t *rules = json_object_get(level, "rules");
    if (json_array_size(rules) > 0) pf_print(options, PF_BOLD, "rules in force\n");
    for (size_t i = 0; i < json_array_size(rules); i++)
        print_rule(options, json_array_get(rules, i));
}

/* ---- The command ---- */

static const char *const ORIENTATIONS[] = {[PF_ORTHOGONAL] = "orthogonal",
                                           [PF_ISOMETRIC] = "isometric",
                                           [PF_STAGGERED] = "staggered",
                                           [PF_HEXAGONAL] = "hexagonal"};

/* Negative, with the reason in `error`, if the map does not load under these rules. */
static int count_walkable(const pf_level_file *file, size_t index, pf_error *error) {
    const pf_map *map = file->maps.items[index];
    pf_level *level = NULL;
    pf_grid *grid = NULL;
    int count = pf_level_file_build(file, index, &level, &grid, error) == PF_OK ? 0 : -1;
    for (pf_cell cell = {0, 0}; count >= 0 && cell.y < map->height; cell.y++)
        for (cell.x = 0; cell.x < map->width; cell.x++) count += pf_walkable(grid, cell);
    pf_level_destroy(level);
    return count;
}

static void print_level_info(const pf_cli_options *options, const pf_level_file *file, size_t index,
                             pf_json_stream *levels) {
    const pf_map *map = file->maps.items[index];
    const pf_report heading = pf_level_file_heading(file, index);
    const char *format = pf_format_name(map->format);
    const char *orientation = ORIENTATIONS[map->geometry.orientation];
    pf_error error;
    const int walkable = count_walkable(file, index, &error);

    json_t *level = pf_json_of_heading(&heading);
    pf_json_set(level, "format", json_string(format));
    pf_json_set(level, "orientation", json_string(orientation));
    pf_json_set(level, "walkable", walkable < 0 ? json_null() : json_integer(walkable));
    pf_json_set(level, "problem", pf_json_of_text(walkable < 0 ? error.cause : NULL));
    pf_json_set(level, "tilesets", json_of_tilesets(map));
    map_inventory inventory = begin_inventory(level, false);
    add_map(&inventory, map, file->profile);
    finish_inventory(&inventory);
    if (options->output == PF_JSON) {
        pf_json_print_level(levels, level);
        return;
    }
    if (index > 0) putchar('\n');
    pf_print_heading(options, &heading);
    printf("read as %s%s%s\n", format, map->from_editor ? ", " : "",
           map->from_editor ? orientation : "");
    print_inventory(options, level, map->from_editor);
    if (walkable < 0)
        pf_print(options, PF_YELLOW, "does not load yet: %s\n", error.cause);
    else
        printf("%d of %d cells can be walked on\n", walkable, map->width * map->height);
    json_decref(level);
}

static void print_level_line(const pf_cli_options *options, const pf_level_file *file,
                             size_t index) {
    const pf_map *map = file->maps.items[index];
    const pf_report heading = pf_level_file_heading(file, index);
    pf_arena arena = {.allocator = pf_tool_memory};
    pf_print(options, PF_PLAIN, "%s: %dx%d, %s\n", pf_describe_level(&arena, &heading), map->width,
             map->height, pf_format_name(map->format));
    pf_arena_free(&arena);
}

/* JSON has each level as it would be by itself. Text has a line for each, and then one table. */
static pf_cli_result print_folder_info(const pf_cli_options *options) {
    const bool is_json = options->output == PF_JSON;
    pf_level_file file;
    pf_level_file_find(&file, options);
    size_t failures = file.inputs.failure_count, level_count = 0;
    for (size_t i = 0; i < failures; i++) pf_print_failure(&file.inputs.failures[i]);
    pf_json_stream levels = {0};
    json_t *merged = json_object();
    map_inventory inventory = begin_inventory(merged, true);
    bool from_editor = false;
    for (size_t input = 0; input < file.inputs.count; input++) {
        pf_error error;
        if (pf_level_file_read(&file, options, input, &error) != PF_OK) {
            failures++;
            pf_print_failure(&error);
            if (is_json) pf_json_print_level(&levels, pf_json_of_unreadable(&error));
        }
        if (file.skipped && !is_json)
            pf_print(options, PF_FAINT, "%s: skipped (%s)\n", file.inputs.files[input].path,
                     file.skipped);
        level_count += file.maps.count;
        for (size_t i = 0; i < file.maps.count && is_json; i++)
            print_level_info(options, &file, i, &levels);
        for (size_t i = 0; i < file.maps.count && !is_json; i++) {
            print_level_line(options, &file, i);
            add_map(&inventory, file.maps.items[i], file.profile);
            from_editor |= file.maps.items[i]->from_editor;
        }
    }
    finish_inventory(&inventory);
    if (is_json) {
        pf_json_end_levels(&levels, NULL);
    } else if (level_count > 0) {
        pf_print(options, PF_BOLD, "%zu level%s in all\n", level_count, pf_plural(level_count));
        print_inventory(options, merged, from_editor);
    }
    if (level_count + failures == 0) pf_print_error("found no levels in %s", options->operands[0]);
    json_decref(merged);
    pf_level_file_close(&file);
    return failures == 0 && level_count > 0 ? PF_RESULT_PASS : PF_RESULT_ERROR;
}

pf_cli_result pf_command_info(const pf_cli_options *options) {
    const char *path = options->operands[0];
    if (pf_os_is_folder(path) || pf_ends_with_word(path, PF_TILED_WORLD))
        return print_folder_info(options);
    pf_level_file file;
    const bool opened = pf_level_file_open(&file, options);
    if (opened) {
        pf_json_stream levels = {0};
        for (size_t i = 0; i < file.maps.count; i++) print_level_info(options, &file, i, &levels);
        if (options->output == PF_JSON)
            pf_json_end_levels(&levels, NULL);
        else
            pf_print_config(options, &file);
    }
    pf_level_file_close(&file);
    return opened ? PF_RESULT_PASS : PF_RESULT_ERROR;
}
