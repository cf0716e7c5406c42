/* JSON maps, tilesets and templates. */
#include "formats/tiled/json_reader.h"
#include "formats/tiled/tiled.h"

/* ---- Tilesets ---- */

static pf_status add_tile(pf_json_reader *reader, pf_node *parent, const json_t *tile) {
    pf_node *node, *image;
    PF_TRY(pf_json_add_element(reader, parent, "tile", tile, &node));
    PF_TRY(pf_json_add_node(reader, node, "image", &image));
    PF_TRY(pf_json_set_value(reader, image, "width", json_object_get(tile, "imagewidth")));
    PF_TRY(pf_json_set_value(reader, image, "height", json_object_get(tile, "imageheight")));
    const json_t *shapes = json_object_get(tile, reader->is_lua ? "objectGroup" : "objectgroup");
    return json_is_object(shapes) ? pf_json_add_object_group(reader, node, shapes) : PF_OK;
}

static pf_status add_tile_properties(pf_json_reader *reader, pf_node *parent,
                                     const json_t *members) {
    pf_node *node;
    PF_TRY(pf_json_add_node(reader, parent, "tile", &node));
    return pf_json_add_members(reader, node, members);
}

/* Before Tiled 1.2, tiles and their properties were in two objects, with IDs for keys. */
static pf_status add_by_id(pf_json_reader *reader, pf_node *tileset, const json_t *tiles,
                           pf_json_adder *add) {
    const char *id;
    const json_t *tile;
    PF_EACH_MEMBER(tiles, id, tile) {
        PF_TRY(add(reader, tileset, tile));
        PF_TRY(pf_tree_set(reader->tree, tileset->last_child, "id", id));
    }
    return PF_OK;
}

static pf_status add_tileset(pf_json_reader *reader, pf_node *parent, const json_t *tileset) {
    pf_node *node, *offset;
    PF_TRY(pf_json_add_element(reader, parent, "tileset", tileset, &node));
    const json_t *tiles = json_object_get(tileset, "tiles");
    /* Older Lua exports name the tileset's file even where they embed all of it. */
    if (reader->is_lua && !tiles)
        PF_TRY(pf_json_set_value(reader, node, "source", json_object_get(tileset, "filename")));
    PF_TRY(pf_json_add_element(reader, node, "tileoffset", json_object_get(tileset, "tileoffset"),
                               &offset));
    const json_t *old_properties = json_object_get(tileset, "tileproperties");
    PF_TRY(add_by_id(reader, node, old_properties, add_tile_properties));
    return json_is_object(tiles) ? add_by_id(reader, node, tiles, add_tile)
                                 : pf_json_add_list(reader, node, tileset, "tiles", add_tile);
}

/* ---- Documents ---- */

static pf_status add_template(pf_json_reader *reader, const json_t *root) {
    pf_node *node;
    PF_TRY(pf_json_add_node(reader, NULL, "template", &node));
    const json_t *tileset = json_object_get(root, "tileset");
    const json_t *object = json_object_get(root, "object");
    if (json_is_object(tileset)) PF_TRY(add_tileset(reader, node, tileset));
    return json_is_object(object) ? pf_json_add_object(reader, node, object) : PF_OK;
}

static pf_status add_map(pf_json_reader *reader, const json_t *root) {
    pf_node *node;
    PF_TRY(pf_json_add_element(reader, NULL, "map", root, &node));
    PF_TRY(pf_json_add_list(reader, node, root, "tilesets", add_tileset));
    return pf_json_add_list(reader, node, root, "layers", pf_json_add_layer);
}

pf_status pf_tree_from_json(pf_tree *tree, const json_t *root) {
    pf_json_reader reader = {.tree = tree,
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
