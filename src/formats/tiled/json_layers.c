/* JSON layers, with their tiles and objects. */
#include <math.h>

#include "formats/tiled/json_reader.h"

/* ---- Objects ---- */

static pf_status add_coordinate(pf_json_reader *reader, double number, char separator,
                                pf_text *text) {
    json_t *value = json_real(isfinite(number) ? number : 2.0 * PF_MAX_COORDINATE);
    const char *digits = value ? pf_json_text(&reader->tree->arena, value) : NULL;
    json_decref(value);
    if (digits) pf_text_format(text, "%s%c", digits, separator);
    return digits ? text->status : PF_NO_MEMORY;
}

static pf_status write_points(pf_json_reader *reader, const json_t *object, const json_t *points,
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

static pf_status add_shape(pf_json_reader *reader, pf_node *parent, const json_t *object,
                           const char *shape) {
    const json_t *value = json_object_get(object, shape);
    const bool has_shape = reader->is_lua ? strcmp(pf_json_string(object, "shape"), shape) == 0
                                          : value && !json_is_false(value) && !json_is_null(value);
    if (!has_shape) return PF_OK;
    pf_node *node;
    PF_TRY(pf_json_add_node(reader, parent, shape, &node));
    pf_text points = {.allocator = reader->tree->arena.allocator};
    pf_status status = write_points(reader, object, value, &points);
    if (status == PF_OK)
        status = pf_tree_set(reader->tree, node, "points", pf_text_string(&points));
    pf_text_free(&points);
    return status;
}

pf_status pf_json_add_object(pf_json_reader *reader, pf_node *parent, const json_t *object) {
    pf_node *node;
    PF_TRY(pf_json_add_element(reader, parent, "object", object, &node));
    for (size_t shape = 0; shape < PF_SHAPE_COUNT; shape++)
        PF_TRY(add_shape(reader, node, object, pf_shape_tags[shape]));
    return PF_OK;
}

pf_status pf_json_add_object_group(pf_json_reader *reader, pf_node *parent, const json_t *layer) {
    pf_node *node;
    PF_TRY(pf_json_add_element(reader, parent, "objectgroup", layer, &node));
    reader->layer = layer;
    return pf_json_add_list(reader, node, layer, "objects", pf_json_add_object);
}

/* ---- Layers ---- */

static pf_status copy_tiles(pf_json_reader *reader, pf_node *node, const json_t *list,
                            uint32_t *ids) {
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

static pf_status make_tiles(pf_json_reader *reader, pf_node *node, size_t count) {
    node->tile_count = count;
    node->tiles = pf_arena_allocate(&reader->tree->arena, count, sizeof *node->tiles);
    return node->tiles ? PF_OK : PF_NO_MEMORY;
}

/* STI's rows stop at their last tile. */
static pf_status copy_rows(pf_json_reader *reader, pf_node *node, const json_t *rows,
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

static pf_status set_tiles(pf_json_reader *reader, pf_node *node, const json_t *owner) {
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

static pf_status add_chunk(pf_json_reader *reader, pf_node *parent, const json_t *chunk) {
    pf_node *node;
    PF_TRY(pf_json_add_element(reader, parent, "chunk", chunk, &node));
    return set_tiles(reader, node, chunk);
}

static pf_status add_tile_layer(pf_json_reader *reader, pf_node *parent, const json_t *layer) {
    pf_node *node, *data;
    PF_TRY(pf_json_add_element(reader, parent, "layer", layer, &node));
    if (reader->is_sti) { /* which keeps the layer's offset here, in pixels */
        PF_TRY(pf_tree_set(reader->tree, node, "x", ""));
        PF_TRY(pf_tree_set(reader->tree, node, "y", ""));
    }
    /* A Lua export has no other way to say so. */
    if (reader->is_lua && json_object_get(layer, "chunks"))
        PF_TRY(pf_tree_set(reader->tree, reader->tree->root, "infinite", "true"));
    PF_TRY(pf_json_add_node(reader, node, "data", &data));
    PF_TRY(pf_json_set_value(reader, data, "encoding", json_object_get(layer, "encoding")));
    PF_TRY(pf_json_set_value(reader, data, "compression", json_object_get(layer, "compression")));
    PF_TRY(pf_json_add_list(reader, data, layer, "chunks", add_chunk));
    return set_tiles(reader, data, layer);
}

pf_status pf_json_add_layer(pf_json_reader *reader, pf_node *parent, const json_t *layer) {
    const char *type = pf_json_string(layer, "type"), *name = pf_json_string(layer, "name");
    if (strcmp(type, "imagelayer") == 0 || strcmp(type, "customlayer") == 0) return PF_OK;
    if (reader->is_sti) PF_TRY(pf_sti_add_groups(reader->tree, name, &parent));
    if (strcmp(type, "tilelayer") == 0) return add_tile_layer(reader, parent, layer);
    if (strcmp(type, "objectgroup") == 0) return pf_json_add_object_group(reader, parent, layer);
    if (strcmp(type, "group") != 0)
        return pf_fail(reader->tree->error, parent->place, "layer \"%s\": unknown type \"%s\"",
                       name, type);
    pf_node *group;
    PF_TRY(pf_json_add_element(reader, parent, "group", layer, &group));
    return pf_json_add_list(reader, group, layer, "layers", pf_json_add_layer);
}
