#include "formats/tiled/tilesets.h"

/* A tileset that only a template names is numbered past every ID that a layer can hold. */
enum { FIRST_SPARE_ID = 1 << 28, SPARE_ID_STEP = 1 << 20 };

/* Tiled saves tilesets in order, but reads them in any. */
static pf_status add(pf_tiled_reader *reader, pf_tilesets *tilesets, const pf_node *node,
                     pf_tiled_tileset tileset, uint32_t first_id) {
    pf_map *map = tilesets->map;
    if (map->tileset_count == PF_MAX_TILESETS)
        return pf_fail(reader->error, node->place, "the map is over the limit of %d tilesets",
                       PF_MAX_TILESETS);
    PF_TRY(PF_RESERVE(&map->arena.allocator, tilesets->details, map->tileset_count + 1));
    PF_TRY(pf_map_add_tileset(map, tileset.facts, first_id));
    size_t at = map->tileset_count - 1;
    for (; at > 0 && map->tilesets[at - 1].first_id > first_id; at--) {
        map->tilesets[at] = map->tilesets[at - 1];
        tilesets->details[at] = tilesets->details[at - 1];
    }
    map->tilesets[at] = (pf_tileset_use){tileset.facts, first_id};
    tilesets->details[at] = tileset;
    return PF_OK;
}

static pf_status read_first_id(const pf_node *node, uint32_t *first_id, pf_error *error) {
    int32_t number = 0;
    PF_TRY(pf_node_integer(node, "firstgid", 1, &number, error));
    *first_id = (uint32_t)number;
    return PF_OK;
}

pf_status pf_read_tilesets(pf_tiled_reader *reader, const pf_node *root, pf_tilesets *tilesets) {
    PF_EACH_CHILD(node, root) {
        if (!pf_node_is(node, "tileset")) continue;
        uint32_t first_id;
        pf_tiled_tileset tileset;
        PF_TRY(read_first_id(node, &first_id, reader->error));
        PF_TRY(pf_read_tileset(reader, node, &tileset));
        const pf_status status = add(reader, tilesets, node, tileset, first_id);
        pf_tileset_release(tileset.facts);
        PF_TRY(status);
    }
    return PF_OK;
}

static pf_tiled_tile tile_of(const pf_tilesets *tilesets, size_t number, uint32_t local_id) {
    const pf_tiled_tileset tileset = tilesets->details[number];
    const pf_tile_facts *facts = pf_tileset_tile(tileset.facts, local_id);
    return (pf_tiled_tile){tilesets->map->tilesets[number].first_id + local_id, tileset, facts,
                           facts ? tileset.sizes[facts - tileset.facts->tiles] : tileset.tile_size};
}

static pf_tiled_tile map_tile(const pf_tilesets *tilesets, uint32_t id) {
    const pf_tileset_use *uses = tilesets->map->tilesets;
    size_t count = tilesets->map->tileset_count;
    while (count > 0 && uses[count - 1].first_id > id) count--;
    if (count == 0) return (pf_tiled_tile){.id = id};
    return tile_of(tilesets, count - 1, id - uses[count - 1].first_id);
}

static pf_status find_or_add(pf_tiled_reader *reader, pf_tilesets *tilesets, const pf_node *node,
                             pf_tiled_tileset tileset, size_t *number) {
    const size_t count = tilesets->map->tileset_count;
    for (*number = 0; *number < count; ++*number)
        if (tilesets->details[*number].facts == tileset.facts) return PF_OK;
    const uint32_t last_id = count > 0 ? tilesets->map->tilesets[count - 1].first_id : 0;
    return add(reader, tilesets, node, tileset, PF_MAX(last_id + SPARE_ID_STEP, FIRST_SPARE_ID));
}

static pf_status template_tile(pf_tiled_reader *reader, pf_tilesets *tilesets,
                               const pf_node *object, uint32_t id, pf_tiled_tile *tile) {
    const pf_node *node = pf_node_child(object->parent, "tileset");
    uint32_t first_id = UINT32_MAX;
    if (node) PF_TRY(read_first_id(node, &first_id, reader->error));
    if (id < first_id)
        return pf_node_fail(object, reader->error, "the template has no tileset for tile %u", id);
    pf_tiled_tileset tileset;
    size_t number;
    PF_TRY(pf_read_tileset(reader, node, &tileset));
    const pf_status status = find_or_add(reader, tilesets, node, tileset, &number);
    pf_tileset_release(tileset.facts);
    if (status == PF_OK) *tile = tile_of(tilesets, number, id - first_id);
    return status;
}

pf_status pf_find_object_tile(pf_tiled_reader *reader, pf_tilesets *tilesets, const pf_node *object,
                              pf_tiled_tile *tile) {
    const char *text = pf_node_string(object, "gid");
    uint32_t id;
    if (!pf_parse_tile_id(text, &id))
        return pf_node_fail(object, reader->error, "\"%s\" is not a tile ID", text);
    id = pf_unflipped(id);
    if (id == 0) return PF_OK;
    if (pf_node_is(object->parent, "template"))
        return template_tile(reader, tilesets, object, id, tile);
    *tile = map_tile(tilesets, id);
    return PF_OK;
}
