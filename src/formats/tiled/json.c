/* Turns Tiled's JSON, or its Lua export copied to JSON, into a tree of TMX elements. */
#include <math.h>

#include "formats/common/json.h"
#include "formats/tiled/object_cells.h"
#include "formats/tiled/tiled.h"

typedef struct {
    pf_tree *tree;
    const json_t *root;
    bool is_lua, is_sti;
    const json_t *layer; /* the one whose objects are being added; NULL in a tileset */
} tiled_json_reader;

typedef pf_status element_adder(tiled_json_reader *reader, pf_element *parent, const json_t *value);

/* Jansson has no iterator over a const object. */
#define EACH_MEMBER(object, key, value) json_object_foreach((json_t *)(object), key, value)

/* ---- Values, attributes and properties ---- */

static element_adder add_members;

static pf_status add_node(tiled_json_reader *reader, pf_element *parent, const char *tag,
                          pf_element **node) {
    return pf_tree_add(reader->tree, parent, tag, (pf_place){.file = reader->tree->file}, node);
}

/* Sets an attribute, unless `value` is NULL. */
static pf_status set_attribute(tiled_json_reader *reader, pf_element *node, const char *name,
                               const json_t *value) {
    if (!value) return PF_OK;
    /* From Lua, null stands for a number that JSON cannot hold. */
    if (json_is_null(value))
        return pf_tree_set(reader->tree, node, name, reader->is_lua ? "nan" : "");
    const char *text = json_is_string(value)   ? json_string_value(value)
                       : json_is_array(value)  ? "[...]"
                       : json_is_object(value) ? "{...}"
                                               : pf_json_text(&reader->tree->arena, value);
    return text ? pf_tree_set(reader->tree, node, name, text) : PF_NO_MEMORY;
}

/* Adds each item of the list under `key`, if there is one. */
static pf_status add_list(tiled_json_reader *reader, pf_element *parent, const json_t *owner,
                          const char *key, element_adder *add) {
    const json_t *list = json_object_get(owner, key);
    if (list && !json_is_null(list) && !json_is_array(list))
        return pf_element_fail(parent, reader->tree->error, "\"%s\" is not a list", key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_is_object(json_array_get(list, i)))
            return pf_element_fail(parent, reader->tree->error,
                                   "item %zu of \"%s\" is not an object", i + 1, key);
        PF_TRY(add(reader, parent, json_array_get(list, i)));
    }
    return PF_OK;
}

static pf_status add_value(tiled_json_reader *reader, pf_element *node, const json_t *value) {
    const json_t *id = json_object_get(value, "id");
    const bool is_lua_reference =
        reader->is_lua && json_is_number(id) && json_object_size(value) == 1;
    if (is_lua_reference) {
        PF_TRY(pf_tree_set(reader->tree, node, "type", "object"));
        return set_attribute(reader, node, "value", id);
    }
    if (json_is_object(value)) return add_members(reader, node, value);
    if (!json_is_array(value)) return set_attribute(reader, node, "value", value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        const json_t *typed = reader->is_lua ? NULL : json_object_get(item, "value");
        pf_element *child = NULL;
        PF_TRY(add_node(reader, node, "item", &child));
        PF_TRY(add_value(reader, child, typed ? typed : item));
    }
    return PF_OK;
}

static pf_status add_property(tiled_json_reader *reader, pf_element *list, const char *name,
                              const json_t *value) {
    pf_element *node;
    PF_TRY(add_node(reader, list, "property", &node));
    PF_TRY(pf_tree_set(reader->tree, node, "name", name));
    return add_value(reader, node, value);
}

/* The members of a class. Lua, and JSON before Tiled 1.2, write all properties this way. */
static pf_status add_members(tiled_json_reader *reader, pf_element *parent, const json_t *members) {
    pf_element *list;
    PF_TRY(add_node(reader, parent, "properties", &list));
    const char *name;
    const json_t *value;
    EACH_MEMBER(members, name, value) {
        PF_TRY(add_property(reader, list, name, value));
    }
    return PF_OK;
}

/* A project spells the type's key in its own way. */
static pf_status add_listed_property(tiled_json_reader *reader, pf_element *list,
                                     const json_t *property) {
    PF_TRY(add_property(reader, list, pf_json_string(property, "name"),
                        json_object_get(property, "value")));
    PF_TRY(set_attribute(reader, list->last_child, "type", json_object_get(property, "type")));
    const json_t *type = json_object_get(property, "propertytype");
    return set_attribute(reader, list->last_child, "propertytype",
                         type ? type : json_object_get(property, "propertyType"));
}

static pf_status add_properties(tiled_json_reader *reader, pf_element *parent,
                                const json_t *owner) {
    const json_t *properties = json_object_get(owner, "properties");
    if (!properties) return PF_OK;
    if (json_is_object(properties)) return add_members(reader, parent, properties);
    pf_element *list;
    PF_TRY(add_node(reader, parent, "properties", &list));
    return add_list(reader, list, owner, "properties", add_listed_property);
}

/* Adds a node with an object's members as its attributes, and with its properties. */
static pf_status add_element(tiled_json_reader *reader, pf_element *parent, const char *tag,
                             const json_t *object, pf_element **node) {
    PF_TRY(add_node(reader, parent, tag, node));
    const char *name;
    const json_t *value;
    EACH_MEMBER(object, name, value) {
        if (strcmp(name, "data") != 0) PF_TRY(set_attribute(reader, *node, name, value));
    }
    return add_properties(reader, *node, object);
}

/* ---- Undoing what Simple Tiled Implementation (STI) does to a Lua export ---- */

static double number_at(const json_t *object, const char *key) {
    return pf_json_number(object, key, 0);
}

static bool is_sti_map(const json_t *root) {
    return json_object_get(root, "luaversion") && json_object_get(root, "offsetx");
}

static pf_status add_group(pf_tree *tree, const char *name, size_t size, pf_element **parent) {
    const char *copy = pf_arena_string(&tree->arena, name, size);
    if (!copy) return PF_NO_MEMORY;
    PF_TRY(pf_tree_add(tree, *parent, "group", (*parent)->place, parent));
    return pf_tree_set(tree, *parent, "name", copy);
}

/* STI flattens groups, and names a layer "Group.Layer". This adds a group under *parent for each
 * part of such a name, so that any of them selects the layer. *parent becomes the innermost. */
static pf_status add_sti_groups(pf_tree *tree, const char *name, pf_element **parent) {
    if (!strchr(name, '.')) return PF_OK;
    for (;; name++) {
        const size_t size = strcspn(name, ".");
        PF_TRY(add_group(tree, name, size, parent));
        name += size;
        if (!*name) return PF_OK;
    }
}

/* STI turns a polygon's points into pixels on the screen. This gives one as Tiled saved it. */
static pf_point point_before_sti(const json_t *root, const json_t *layer, const json_t *object,
                                 pf_point point) {
    const bool is_isometric = strcmp(pf_json_string(root, "orientation"), "isometric") == 0;
    const double width = number_at(root, "tilewidth"), height = number_at(root, "tileheight");
    pf_point origin = {number_at(layer, "x") + number_at(object, "x"),
                       number_at(layer, "y") + number_at(object, "y")};
    if (is_isometric)
        origin = (pf_point){((origin.x - origin.y) / height + number_at(root, "width")) * width / 2,
                            (origin.x + origin.y) / 2};
    point = pf_rotated((pf_point){point.x - origin.x, point.y - origin.y},
                       -number_at(object, "rotation"));
    if (!is_isometric) return point;
    return (pf_point){point.y + point.x * height / width, point.y - point.x * height / width};
}

/* ---- Objects ---- */

static pf_status add_coordinate(tiled_json_reader *reader, double number, char separator,
                                pf_text *text) {
    json_t *value = json_real(isfinite(number) ? number : 2.0 * PF_MAX_COORDINATE);
    const char *digits = value ? pf_json_text(&reader->tree->arena, value) : NULL;
    json_decref(value);
    if (digits) pf_text_format(text, "%s%c", digits, separator);
    return digits ? text->status : PF_NO_MEMORY;
}

static pf_status write_points(tiled_json_reader *reader, const json_t *object, const json_t *points,
                              pf_text *text) {
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *item = json_array_get(points, i);
        pf_point point = {pf_json_number(item, "x", NAN), pf_json_number(item, "y", NAN)};
        if (reader->is_sti && reader->layer)
            point = point_before_sti(reader->root, reader->layer, object, point);
        PF_TRY(add_coordinate(reader, point.x, ',', text));
        PF_TRY(add_coordinate(reader, point.y, ' ', text));
    }
    return PF_OK;
}

static pf_status add_shape(tiled_json_reader *reader, pf_element *parent, const json_t *object,
                           const char *shape) {
    const json_t *value = json_object_get(object, shape);
    const bool has_shape = reader->is_lua ? strcmp(pf_json_string(object, "shape"), shape) == 0
                                          : value && !json_is_false(value) && !json_is_null(value);
    if (!has_shape) return PF_OK;
    pf_element *node;
    PF_TRY(add_node(reader, parent, shape, &node));
    pf_text points = {.allocator = reader->tree->arena.allocator};
    pf_status status = write_points(reader, object, value, &points);
    if (status == PF_OK)
        status = pf_tree_set(reader->tree, node, "points", pf_text_string(&points));
    pf_text_free(&points);
    return status;
}

static pf_status add_object(tiled_json_reader *reader, pf_element *parent, const json_t *object) {
    pf_element *node;
    PF_TRY(add_element(reader, parent, "object", object, &node));
    for (size_t shape = 0; shape < PF_SHAPE_COUNT; shape++)
        PF_TRY(add_shape(reader, node, object, pf_shape_tags[shape]));
    return PF_OK;
}

static pf_status add_object_group(tiled_json_reader *reader, pf_element *parent,
                                  const json_t *layer) {
    pf_element *node;
    PF_TRY(add_element(reader, parent, "objectgroup", layer, &node));
    return add_list(reader, node, layer, "objects", add_object);
}

/* ---- Layers ---- */

static pf_status copy_tiles(tiled_json_reader *reader, pf_element *node, const json_t *list,
                            uint32_t *ids) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const double id = json_is_number(item) ? json_number_value(item) : -1;
        if (id < 0 || id > UINT32_MAX || id != (uint32_t)id)
            return pf_element_fail(node, reader->tree->error,
                                   "item %zu of the data is not a tile ID", i + 1);
        ids[i] = (uint32_t)id;
    }
    return PF_OK;
}

static pf_status make_tiles(tiled_json_reader *reader, pf_element *node, size_t count) {
    node->tile_count = count;
    node->tiles = pf_arena_allocate(&reader->tree->arena, count, sizeof *node->tiles);
    return node->tiles ? PF_OK : PF_NO_MEMORY;
}

/* STI's rows stop at their last tile. */
static pf_status copy_rows(tiled_json_reader *reader, pf_element *node, const json_t *rows,
                           const json_t *owner) {
    const size_t width = (size_t)fmin(fmax(pf_json_number(owner, "width", 0), 0), INT32_MAX);
    const size_t height = json_array_size(rows);
    PF_TRY(pf_check_size((int64_t)width, (int64_t)height, node->place, reader->tree->error));
    PF_TRY(make_tiles(reader, node, width * height));
    for (size_t y = 0; y < height; y++) {
        const json_t *row = json_array_get(rows, y);
        if (!json_is_array(row) || json_array_size(row) > width)
            return pf_element_fail(node, reader->tree->error, "row %zu does not fit the layer",
                                   y + 1);
        PF_TRY(copy_tiles(reader, node, row, node->tiles + y * width));
    }
    return PF_OK;
}

static pf_status set_tiles(tiled_json_reader *reader, pf_element *node, const json_t *owner) {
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

static pf_status add_chunk(tiled_json_reader *reader, pf_element *parent, const json_t *chunk) {
    pf_element *node;
    PF_TRY(add_element(reader, parent, "chunk", chunk, &node));
    return set_tiles(reader, node, chunk);
}

static pf_status add_tile_layer(tiled_json_reader *reader, pf_element *parent,
                                const json_t *layer) {
    pf_element *node, *data;
    PF_TRY(add_element(reader, parent, "layer", layer, &node));
    if (reader->is_sti) { /* which keeps the layer's offset here, in pixels */
        PF_TRY(pf_tree_set(reader->tree, node, "x", ""));
        PF_TRY(pf_tree_set(reader->tree, node, "y", ""));
    }
    /* A Lua export has no other way to say so. */
    if (reader->is_lua && json_object_get(layer, "chunks"))
        PF_TRY(pf_tree_set(reader->tree, reader->tree->root, "infinite", "true"));
    PF_TRY(add_node(reader, node, "data", &data));
    PF_TRY(set_attribute(reader, data, "encoding", json_object_get(layer, "encoding")));
    PF_TRY(set_attribute(reader, data, "compression", json_object_get(layer, "compression")));
    PF_TRY(add_list(reader, data, layer, "chunks", add_chunk));
    return set_tiles(reader, data, layer);
}

static pf_status add_layer(tiled_json_reader *reader, pf_element *parent, const json_t *layer) {
    const char *type = pf_json_string(layer, "type"), *name = pf_json_string(layer, "name");
    if (strcmp(type, "imagelayer") == 0 || strcmp(type, "customlayer") == 0) return PF_OK;
    if (reader->is_sti) PF_TRY(add_sti_groups(reader->tree, name, &parent));
    if (strcmp(type, "tilelayer") == 0) return add_tile_layer(reader, parent, layer);
    reader->layer = layer;
    if (strcmp(type, "objectgroup") == 0) return add_object_group(reader, parent, layer);
    if (strcmp(type, "group") != 0)
        return pf_fail(reader->tree->error, parent->place, "layer \"%s\": unknown type \"%s\"",
                       name, type);
    pf_element *group;
    PF_TRY(add_element(reader, parent, "group", layer, &group));
    return add_list(reader, group, layer, "layers", add_layer);
}

/* ---- Tilesets ---- */

static pf_status add_tile(tiled_json_reader *reader, pf_element *parent, const json_t *tile) {
    pf_element *node, *image;
    PF_TRY(add_element(reader, parent, "tile", tile, &node));
    PF_TRY(add_node(reader, node, "image", &image));
    PF_TRY(set_attribute(reader, image, "width", json_object_get(tile, "imagewidth")));
    PF_TRY(set_attribute(reader, image, "height", json_object_get(tile, "imageheight")));
    const json_t *shapes = json_object_get(tile, reader->is_lua ? "objectGroup" : "objectgroup");
    return json_is_object(shapes) ? add_object_group(reader, node, shapes) : PF_OK;
}

static pf_status add_tile_properties(tiled_json_reader *reader, pf_element *parent,
                                     const json_t *members) {
    pf_element *node;
    PF_TRY(add_node(reader, parent, "tile", &node));
    return add_members(reader, node, members);
}

/* Before Tiled 1.2, tiles and their properties were in two objects, with IDs for keys. */
static pf_status add_by_id(tiled_json_reader *reader, pf_element *tileset, const json_t *tiles,
                           element_adder *add) {
    const char *id;
    const json_t *tile;
    EACH_MEMBER(tiles, id, tile) {
        PF_TRY(add(reader, tileset, tile));
        PF_TRY(pf_tree_set(reader->tree, tileset->last_child, "id", id));
    }
    return PF_OK;
}

static pf_status add_tileset(tiled_json_reader *reader, pf_element *parent, const json_t *tileset) {
    pf_element *node, *child;
    PF_TRY(add_element(reader, parent, "tileset", tileset, &node));
    const json_t *tiles = json_object_get(tileset, "tiles");
    /* Older Lua exports name the tileset's file even where they embed all of it. */
    if (reader->is_lua && !tiles)
        PF_TRY(set_attribute(reader, node, "source", json_object_get(tileset, "filename")));
    PF_TRY(add_element(reader, node, "tileoffset", json_object_get(tileset, "tileoffset"), &child));
    PF_TRY(add_element(reader, node, "grid", json_object_get(tileset, "grid"), &child));
    const json_t *old_properties = json_object_get(tileset, "tileproperties");
    PF_TRY(add_by_id(reader, node, old_properties, add_tile_properties));
    return json_is_object(tiles) ? add_by_id(reader, node, tiles, add_tile)
                                 : add_list(reader, node, tileset, "tiles", add_tile);
}

/* ---- Documents ---- */

static pf_status add_template(tiled_json_reader *reader, const json_t *root) {
    pf_element *node;
    PF_TRY(add_node(reader, NULL, "template", &node));
    const json_t *tileset = json_object_get(root, "tileset");
    const json_t *object = json_object_get(root, "object");
    if (json_is_object(tileset)) PF_TRY(add_tileset(reader, node, tileset));
    return json_is_object(object) ? add_object(reader, node, object) : PF_OK;
}

static pf_status add_map(tiled_json_reader *reader, const json_t *root) {
    pf_element *node;
    PF_TRY(add_element(reader, NULL, "map", root, &node));
    PF_TRY(add_list(reader, node, root, "tilesets", add_tileset));
    return add_list(reader, node, root, "layers", add_layer);
}

pf_status pf_tree_from_json(pf_tree *tree, const json_t *root) {
    tiled_json_reader reader = {.tree = tree,
                                .root = root,
                                .is_lua = json_object_get(root, "luaversion"),
                                .is_sti = is_sti_map(root)};
    if (pf_is_tiled_map(root)) return add_map(&reader, root);
    if (json_object_get(root, "object")) return add_template(&reader, root);
    if (json_object_get(root, "tilewidth")) return add_tileset(&reader, NULL, root);
    return pf_fail(tree->error, (pf_place){.file = tree->file}, "this is not a file of Tiled's");
}

static pf_status add_custom_type(tiled_json_reader *reader, pf_element *parent,
                                 const json_t *type) {
    pf_element *node, *child;
    PF_TRY(add_element(reader, parent, "type", type, &node));
    const json_t *values = json_object_get(type, "values");
    for (size_t i = 0; i < json_array_size(values); i++) {
        PF_TRY(add_node(reader, node, "value", &child));
        PF_TRY(set_attribute(reader, child, "name", json_array_get(values, i)));
    }
    PF_TRY(add_node(reader, node, "properties", &child));
    return add_list(reader, child, type, "members", add_listed_property);
}

pf_status pf_tree_add_project(pf_tree *tree, const json_t *project) {
    tiled_json_reader reader = {.tree = tree, .root = project};
    if (!tree->root) PF_TRY(add_node(&reader, NULL, "project", &tree->root));
    return add_list(&reader, tree->root, project, "propertyTypes", add_custom_type);
}

bool pf_is_tiled_map(const json_t *root) {
    if (strcmp(pf_json_string(root, "type"), "map") == 0) return true;
    return json_object_get(root, "layers") &&
           (json_object_get(root, "orientation") || json_object_get(root, "tilewidth"));
}

bool pf_tiled_needs(const char *owner, const char *key) {
    static const char *const tables[][2] = {
        {"", "layers"},           {"", "tilesets"},           {"layers", "layers"},
        {"layers", "data"},       {"layers", "chunks"},       {"chunks", "data"},
        {"layers", "objects"},    {"objects", "polygon"},     {"objects", "polyline"},
        {"tilesets", "tiles"},    {"tilesets", "tileoffset"}, {"tilesets", "grid"},
        {"tiles", "objectGroup"}, {"objectGroup", "objects"}};
    for (size_t i = 0; i < PF_COUNT(tables); i++)
        if (strcmp(owner, tables[i][0]) == 0 && strcmp(key, tables[i][1]) == 0) return true;
    return strcmp(key, "properties") == 0;
}
