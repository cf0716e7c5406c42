/* Tiled's JSON files, and its Lua export, which spells a few things differently. */
#include "formats/json.h"

#include <math.h>

#include "formats/tiled/syntax.h"
#include "formats/tiled/tiled.h"

typedef struct {
    pf_tree *tree;
    const json_t *root;
    bool is_lua, is_sti;
    const json_t *layer; /* the one whose objects are being added */
} json_reader;

typedef pf_status adder(json_reader *reader, pf_node *parent, const json_t *value);

/* Jansson has no iterator over a const object. */
#define EACH_MEMBER(object, key, value) json_object_foreach((json_t *)(object), key, value)

static pf_status add_node(json_reader *reader, pf_node *parent, const char *tag, pf_node **node) {
    return pf_tree_add(reader->tree, parent, tag, (pf_place){.file = reader->tree->file}, node);
}

static pf_status set_value(json_reader *reader, pf_node *node, const char *name,
                           const json_t *value) {
    if (!value || json_is_null(value)) return PF_OK;
    const char *text = json_is_string(value)   ? json_string_value(value)
                       : json_is_array(value)  ? "[...]"
                       : json_is_object(value) ? "{...}"
                                               : pf_json_text(&reader->tree->arena, value);
    return text ? pf_tree_set(reader->tree, node, name, text) : PF_NO_MEMORY;
}

/* Adds each item of the list under `key`, if there is one. */
static pf_status add_list(json_reader *reader, pf_node *parent, const json_t *owner,
                          const char *key, adder *add) {
    const json_t *list = json_object_get(owner, key);
    if (list && !json_is_null(list) && !json_is_array(list))
        return pf_node_fail(parent, reader->tree->error, "\"%s\" is not a list", key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_is_object(json_array_get(list, i)))
            return pf_node_fail(parent, reader->tree->error, "item %zu of \"%s\" is not an object",
                                i + 1, key);
        PF_TRY(add(reader, parent, json_array_get(list, i)));
    }
    return PF_OK;
}

/* ---- Properties ---- */

static adder add_members;

static pf_status add_value(json_reader *reader, pf_node *node, const json_t *value) {
    const json_t *id = json_object_get(value, "id");
    const bool is_lua_reference =
        reader->is_lua && json_is_number(id) && json_object_size(value) == 1;
    if (is_lua_reference) return set_value(reader, node, "value", id);
    if (json_is_object(value)) return add_members(reader, node, value);
    if (!json_is_array(value)) return set_value(reader, node, "value", value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        const json_t *typed = reader->is_lua ? NULL : json_object_get(item, "value");
        pf_node *child;
        PF_TRY(add_node(reader, node, "item", &child));
        PF_TRY(add_value(reader, child, typed ? typed : item));
    }
    return PF_OK;
}

static pf_status add_property(json_reader *reader, pf_node *list, const char *name,
                              const json_t *value) {
    pf_node *node;
    PF_TRY(add_node(reader, list, "property", &node));
    PF_TRY(pf_tree_set(reader->tree, node, "name", name));
    return add_value(reader, node, value);
}

/* The members of a class. Lua, and JSON before Tiled 1.2, write all properties so. */
static pf_status add_members(json_reader *reader, pf_node *parent, const json_t *members) {
    pf_node *list;
    PF_TRY(add_node(reader, parent, "properties", &list));
    const char *name;
    const json_t *value;
    EACH_MEMBER(members, name, value) {
        PF_TRY(add_property(reader, list, name, value));
    }
    return PF_OK;
}

static pf_status add_listed_property(json_reader *reader, pf_node *list, const json_t *property) {
    return add_property(reader, list, pf_json_string(property, "name"),
                        json_object_get(property, "value"));
}

static pf_status add_properties(json_reader *reader, pf_node *parent, const json_t *owner) {
    const json_t *properties = json_object_get(owner, "properties");
    if (!properties) return PF_OK;
    if (json_is_object(properties)) return add_members(reader, parent, properties);
    pf_node *list;
    PF_TRY(add_node(reader, parent, "properties", &list));
    return add_list(reader, list, owner, "properties", add_listed_property);
}

/* Adds a node with an object's members as its attributes, and with its properties. */
static pf_status add_element(json_reader *reader, pf_node *parent, const char *tag,
                             const json_t *object, pf_node **node) {
    PF_TRY(add_node(reader, parent, tag, node));
    const char *name;
    const json_t *value;
    EACH_MEMBER(object, name, value) {
        if (strcmp(name, "data") != 0) PF_TRY(set_value(reader, *node, name, value));
    }
    return add_properties(reader, *node, object);
}

/* ---- Objects ---- */

static pf_status add_coordinate(json_reader *reader, double number, char separator, pf_text *text) {
    json_t *value = json_real(isfinite(number) ? number : 2.0 * PF_MAX_COORDINATE);
    const char *digits = value ? pf_json_text(&reader->tree->arena, value) : NULL;
    json_decref(value);
    if (digits) pf_text_format(text, "%s%c", digits, separator);
    return digits ? text->status : PF_NO_MEMORY;
}

static pf_status write_points(json_reader *reader, const json_t *object, const json_t *points,
                              pf_text *text) {
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *item = json_array_get(points, i);
        pf_point point = {pf_json_number(item, "x", NAN), pf_json_number(item, "y", NAN)};
        if (reader->is_sti) point = pf_sti_saved_point(reader->root, reader->layer, object, point);
        PF_TRY(add_coordinate(reader, point.x, ',', text));
        PF_TRY(add_coordinate(reader, point.y, ' ', text));
    }
    return PF_OK;
}

static pf_status add_shape(json_reader *reader, pf_node *parent, const json_t *object,
                           const char *shape) {
    const json_t *value = json_object_get(object, shape);
    const bool has_shape = reader->is_lua ? strcmp(pf_json_string(object, "shape"), shape) == 0
                                          : value && !json_is_false(value) && !json_is_null(value);
    if (!has_shape) return PF_OK;
    pf_node *node;
    PF_TRY(add_node(reader, parent, shape, &node));
    pf_text points = {.allocator = reader->tree->arena.allocator};
    pf_status status = write_points(reader, object, value, &points);
    if (status == PF_OK)
        status = pf_tree_set(reader->tree, node, "points", pf_text_string(&points));
    pf_text_free(&points);
    return status;
}

static pf_status add_object(json_reader *reader, pf_node *parent, const json_t *object) {
    pf_node *node;
    PF_TRY(add_element(reader, parent, "object", object, &node));
    for (size_t shape = 0; shape < PF_SHAPE_COUNT; shape++)
        PF_TRY(add_shape(reader, node, object, pf_shape_tags[shape]));
    return PF_OK;
}

static pf_status add_object_group(json_reader *reader, pf_node *parent, const json_t *layer) {
    pf_node *node;
    PF_TRY(add_element(reader, parent, "objectgroup", layer, &node));
    reader->layer = layer;
    return add_list(reader, node, layer, "objects", add_object);
}

/* ---- Layers ---- */

static pf_status copy_tiles(json_reader *reader, pf_node *node, const json_t *list, uint32_t *ids) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const double id = json_is_number(item) ? json_number_value(item) : -1;
        if (id < 0 || id > UINT32_MAX || id != (uint32_t)id)
            return pf_node_fail(node, reader->tree->error, "item %zu of the data is not a tile ID",
                                i + 1);
        ids[i] = (uint32_t)id;
    }
    return PF_OK;
}

static pf_status make_tiles(json_reader *reader, pf_node *node, size_t count) {
    node->tile_count = count;
    node->tiles = pf_arena_allocate(&reader->tree->arena, count, sizeof *node->tiles);
    return node->tiles ? PF_OK : PF_NO_MEMORY;
}

/* STI's rows stop at their last tile. */
static pf_status copy_rows(json_reader *reader, pf_node *node, const json_t *rows,
                           const json_t *owner) {
    const size_t width = (size_t)fmin(fmax(pf_json_number(owner, "width", 0), 0), INT32_MAX);
    const size_t height = json_array_size(rows);
    PF_TRY(pf_check_size((int64_t)width, (int64_t)height, node->place, reader->tree->error));
    PF_TRY(make_tiles(reader, node, width * height));
    for (size_t y = 0; y < height; y++) {
        const json_t *row = json_array_get(rows, y);
        if (!json_is_array(row) || json_array_size(row) > width)
            return pf_node_fail(node, reader->tree->error, "row %zu does not fit the layer", y + 1);
        PF_TRY(copy_tiles(reader, node, row, node->tiles + y * width));
    }
    return PF_OK;
}

static pf_status set_tiles(json_reader *reader, pf_node *node, const json_t *owner) {
    const json_t *data = json_object_get(owner, "data");
    if (json_is_string(data))
        return pf_tree_set_text(reader->tree, node, json_string_value(data),
                                json_string_length(data));
    if (reader->is_sti && json_is_array(json_array_get(data, 0)))
        return copy_rows(reader, node, data, owner);
    if (json_array_size(data) == 0) return PF_OK;
    PF_TRY(make_tiles(reader, node, json_array_size(data)));
    return copy_tiles(reader, node, data, node->tiles);
}

static pf_status add_chunk(json_reader *reader, pf_node *parent, const json_t *chunk) {
    pf_node *node;
    PF_TRY(add_element(reader, parent, "chunk", chunk, &node));
    return set_tiles(reader, node, chunk);
}

static pf_status add_tile_layer(json_reader *reader, pf_node *parent, const json_t *layer) {
    pf_node *node, *data;
    PF_TRY(add_element(reader, parent, "layer", layer, &node));
    if (reader->is_sti) { /* which keeps the layer's offset here, in pixels */
        PF_TRY(pf_tree_set(reader->tree, node, "x", ""));
        PF_TRY(pf_tree_set(reader->tree, node, "y", ""));
    }
    /* A Lua export has no other way to say so. */
    if (reader->is_lua && json_object_get(layer, "chunks"))
        PF_TRY(pf_tree_set(reader->tree, reader->tree->root, "infinite", "true"));
    PF_TRY(add_node(reader, node, "data", &data));
    PF_TRY(set_value(reader, data, "encoding", json_object_get(layer, "encoding")));
    PF_TRY(set_value(reader, data, "compression", json_object_get(layer, "compression")));
    PF_TRY(add_list(reader, data, layer, "chunks", add_chunk));
    return set_tiles(reader, data, layer);
}

static pf_status add_layer(json_reader *reader, pf_node *parent, const json_t *layer) {
    const char *type = pf_json_string(layer, "type"), *name = pf_json_string(layer, "name");
    if (strcmp(type, "imagelayer") == 0 || strcmp(type, "customlayer") == 0) return PF_OK;
    if (reader->is_sti) PF_TRY(pf_sti_add_groups(reader->tree, name, &parent));
    if (strcmp(type, "tilelayer") == 0) return add_tile_layer(reader, parent, layer);
    if (strcmp(type, "objectgroup") == 0) return add_object_group(reader, parent, layer);
    if (strcmp(type, "group") != 0)
        return pf_fail(reader->tree->error, parent->place, "layer \"%s\": unknown type \"%s\"",
                       name, type);
    pf_node *group;
    PF_TRY(add_element(reader, parent, "group", layer, &group));
    return add_list(reader, group, layer, "layers", add_layer);
}

/* ---- Tilesets ---- */

static pf_status add_tile(json_reader *reader, pf_node *parent, const json_t *tile) {
    pf_node *node, *image;
    PF_TRY(add_element(reader, parent, "tile", tile, &node));
    PF_TRY(add_node(reader, node, "image", &image));
    PF_TRY(set_value(reader, image, "width", json_object_get(tile, "imagewidth")));
    PF_TRY(set_value(reader, image, "height", json_object_get(tile, "imageheight")));
    const json_t *shapes = json_object_get(tile, reader->is_lua ? "objectGroup" : "objectgroup");
    return json_is_object(shapes) ? add_object_group(reader, node, shapes) : PF_OK;
}

static pf_status add_tile_properties(json_reader *reader, pf_node *parent, const json_t *members) {
    pf_node *node;
    PF_TRY(add_node(reader, parent, "tile", &node));
    return add_members(reader, node, members);
}

/* Before Tiled 1.2, tiles and their properties were in two objects, with IDs for keys. */
static pf_status add_by_id(json_reader *reader, pf_node *tileset, const json_t *tiles, adder *add) {
    const char *id;
    const json_t *tile;
    EACH_MEMBER(tiles, id, tile) {
        PF_TRY(add(reader, tileset, tile));
        PF_TRY(pf_tree_set(reader->tree, tileset->last_child, "id", id));
    }
    return PF_OK;
}

static pf_status add_tileset(json_reader *reader, pf_node *parent, const json_t *tileset) {
    pf_node *node, *offset;
    PF_TRY(add_element(reader, parent, "tileset", tileset, &node));
    if (reader->is_lua)
        PF_TRY(set_value(reader, node, "source", json_object_get(tileset, "filename")));
    PF_TRY(
        add_element(reader, node, "tileoffset", json_object_get(tileset, "tileoffset"), &offset));
    const json_t *old_properties = json_object_get(tileset, "tileproperties");
    PF_TRY(add_by_id(reader, node, old_properties, add_tile_properties));
    const json_t *tiles = json_object_get(tileset, "tiles");
    return json_is_object(tiles) ? add_by_id(reader, node, tiles, add_tile)
                                 : add_list(reader, node, tileset, "tiles", add_tile);
}

/* ---- Documents ---- */

static pf_status add_template(json_reader *reader, const json_t *root) {
    pf_node *node;
    PF_TRY(add_node(reader, NULL, "template", &node));
    const json_t *tileset = json_object_get(root, "tileset");
    const json_t *object = json_object_get(root, "object");
    if (json_is_object(tileset)) PF_TRY(add_tileset(reader, node, tileset));
    return json_is_object(object) ? add_object(reader, node, object) : PF_OK;
}

static pf_status add_map(json_reader *reader, const json_t *root) {
    pf_node *node;
    PF_TRY(add_element(reader, NULL, "map", root, &node));
    PF_TRY(add_list(reader, node, root, "tilesets", add_tileset));
    return add_list(reader, node, root, "layers", add_layer);
}

pf_status pf_tree_from_json(pf_tree *tree, const json_t *root) {
    json_reader reader = {.tree = tree,
                          .root = root,
                          .is_lua = json_object_get(root, "luaversion"),
                          .is_sti = pf_is_sti_map(root)};
    if (pf_is_tiled_map(root)) return add_map(&reader, root);
    if (json_object_get(root, "object")) return add_template(&reader, root);
    if (json_object_get(root, "tilewidth")) return add_tileset(&reader, NULL, root);
    return pf_fail(tree->error, (pf_place){.file = tree->file}, "this is not a file of Tiled's");
}

bool pf_is_tiled_map(const json_t *root) {
    if (strcmp(pf_json_string(root, "type"), "map") == 0) return true;
    return json_object_get(root, "layers") &&
           (json_object_get(root, "orientation") || json_object_get(root, "tilewidth"));
}

bool pf_tiled_needs(const char *owner, const char *key) {
    static const char *const tables[][2] = {{"", "layers"},
                                            {"", "tilesets"},
                                            {"layers", "layers"},
                                            {"layers", "data"},
                                            {"layers", "chunks"},
                                            {"chunks", "data"},
                                            {"layers", "objects"},
                                            {"objects", "polygon"},
                                            {"objects", "polyline"},
                                            {"tilesets", "tiles"},
                                            {"tilesets", "tileoffset"},
                                            {"tiles", "objectGroup"},
                                            {"objectGroup", "objects"}};
    for (size_t i = 0; i < PF_COUNT(tables); i++)
        if (strcmp(owner, tables[i][0]) == 0 && strcmp(key, tables[i][1]) == 0) return true;
    return strcmp(key, "properties") == 0;
}
