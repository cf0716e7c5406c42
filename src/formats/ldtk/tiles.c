/* IntGrid, tile and auto layers. */
#include "formats/common/tile_counter.h"
#include "formats/ldtk/project.h"

typedef struct {
    const pf_ldtk_layer *layer;
    int32_t columns, rows;
    pf_tile_counter stored;
} painter;

typedef pf_status item_reader(painter *brush, const json_t *item, size_t index);

/* The cells whose centres lie in a tile, along one axis. A small tile may hold none, and then takes
 * the cell that its own centre is in. */
static void cover(double start, double size, int32_t cell, int32_t *first, int32_t *end) {
    if (size < cell) {
        *first = pf_ldtk_floor((start + size / 2) / cell);
        *end = *first + 1;
    } else {
        *first = pf_ldtk_floor(ceil(start / cell - 0.5));
        *end = pf_ldtk_floor(ceil((start + size) / cell - 0.5));
    }
}

static pf_status lay(painter *brush, pf_point pixel, uint32_t id) {
    const pf_ldtk_layer *layer = brush->layer;
    pf_map *map = layer->map;
    pf_ldtk_box box;
    cover(pixel.x + layer->offset.x, layer->grid, map->geometry.tile_width, &box.left, &box.right);
    cover(pixel.y + layer->offset.y, layer->grid, map->geometry.tile_height, &box.top, &box.bottom);
    PF_TRY(pf_ldtk_claim(layer, &box));
    PF_TRY(pf_tile_counter_add(&brush->stored, id, 1));
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            uint32_t *cell = &map->cells[y * map->width + x];
            const pf_stack stack = {id, (uint32_t)map->layer_count - 1, *cell};
            PF_TRY(pf_map_add_stack(map, stack, cell, layer->project->error));
        }
    }
    return PF_OK;
}

static pf_status lay_at_index(painter *brush, json_int_t index, uint32_t id) {
    if (index < 0 || index >= (json_int_t)brush->columns * brush->rows)
        return pf_ldtk_fail(brush->layer, "has a cell outside its __cWid and __cHei");
    const json_int_t column = index % brush->columns, row = index / brush->columns;
    const double grid = brush->layer->grid;
    return lay(brush, (pf_point){(double)column * grid, (double)row * grid}, id);
}

static pf_status read_id(const painter *brush, const json_t *json, uint32_t *id) {
    const double value = json_number_value(json);
    *id = (uint32_t)pf_ldtk_floor(value);
    if (json_is_number(json) && value >= 0 && value == *id) return PF_OK;
    return pf_ldtk_fail(brush->layer, "has a tile or value that is not a whole number from 0 up");
}

static json_int_t coord_id(const json_t *item) {
    return pf_ldtk_floor(pf_json_number(item, "coordId", -1));
}

static pf_status read_value(painter *brush, const json_t *item, size_t index) {
    uint32_t value = 0;
    PF_TRY(read_id(brush, item, &value));
    return value == 0 ? PF_OK : lay_at_index(brush, (json_int_t)index, value);
}

/* Before version 0.8, only filled cells were listed, and their values began at 0. */
static pf_status read_sparse_value(painter *brush, const json_t *item, size_t index) {
    (void)index;
    uint32_t value = 0;
    PF_TRY(read_id(brush, json_object_get(item, "v"), &value));
    return lay_at_index(brush, coord_id(item), value + 1);
}

/* It has moved twice, and for a time was the last of the editor's own data. */
static const json_t *tile_id(const json_t *tile) {
    static const char *const KEYS[] = {"t", "tileId", "v"};
    for (size_t i = 0; i < PF_COUNT(KEYS); i++)
        if (json_object_get(tile, KEYS[i])) return json_object_get(tile, KEYS[i]);
    const json_t *data = json_object_get(tile, "d");
    return json_array_get(data, json_array_size(data) - 1);
}

static pf_status read_tile(painter *brush, const json_t *item, size_t index) {
    (void)index;
    uint32_t id = 0;
    PF_TRY(read_id(brush, tile_id(item), &id));
    const pf_point pixel = pf_ldtk_pair(item, "px", (pf_point){NAN, NAN});
    return isnan(pixel.x) ? lay_at_index(brush, coord_id(item), id) : lay(brush, pixel, id);
}

static pf_status paint_items(painter *brush, const json_t *items, item_reader *read) {
    pf_map *map = brush->layer->map;
    for (size_t i = 0; i < json_array_size(items); i++)
        PF_TRY(read(brush, json_array_get(items, i), i));
    return pf_tile_counter_store(&brush->stored, &map->arena, &map->layers[map->layer_count - 1]);
}

static painter painter_for(const pf_ldtk_layer *layer) {
    return (painter){.layer = layer,
                     .columns = pf_ldtk_floor(fmax(pf_json_number(layer->json, "__cWid", 0), 0)),
                     .rows = pf_ldtk_floor(fmax(pf_json_number(layer->json, "__cHei", 0), 0))};
}

static pf_status paint(painter *brush, const json_t *items, item_reader *read) {
    brush->stored = (pf_tile_counter){.ids.allocator = brush->layer->map->arena.allocator};
    const pf_status status = paint_items(brush, items, read);
    pf_tile_counter_free(&brush->stored);
    return status;
}

static pf_status add_layer(const pf_ldtk_layer *layer, pf_ldtk_definition *definition,
                           bool is_decoration) {
    pf_map *map = layer->map;
    pf_tileset *tileset = NULL;
    PF_TRY(pf_ldtk_tileset(layer->project, definition, &tileset));
    size_t use = 0;
    while (use < map->tileset_count && map->tilesets[use].tileset != tileset) use++;
    if (use == map->tileset_count) PF_TRY(pf_map_add_tileset(map, tileset, 0));
    return pf_ldtk_add_layer(layer, (pf_layer){.is_decoration = is_decoration, .tileset = tileset});
}

static pf_ldtk_definition *definition_of(const pf_ldtk_layer *layer) {
    return pf_ldtk_find(layer->project, PF_LDTK_LAYER, json_object_get(layer->json, "layerDefUid"));
}

/* Before version 0.6, only the layer's definition named its tileset. */
static pf_ldtk_definition *tileset_of(const pf_ldtk_layer *layer) {
    const json_t *definition = definition_of(layer)->json;
    const json_t *uid = json_object_get(layer->json, "__tilesetDefUid");
    if (!json_is_number(uid)) uid = json_object_get(definition, "tilesetDefUid");
    if (!json_is_number(uid)) uid = json_object_get(definition, "autoTilesetDefUid");
    return pf_ldtk_find(layer->project, PF_LDTK_TILESET, uid);
}

pf_status pf_ldtk_read_tiles(const pf_ldtk_layer *layer, const json_t *tiles) {
    painter brush = painter_for(layer);
    PF_TRY(add_layer(layer, tileset_of(layer), true));
    return paint(&brush, tiles, read_tile);
}

pf_status pf_ldtk_read_int_grid(const pf_ldtk_layer *layer) {
    painter brush = painter_for(layer);
    PF_TRY(add_layer(layer, definition_of(layer), false));
    const json_t *values = json_object_get(layer->json, "intGridCsv");
    const json_t *sparse = json_object_get(layer->json, "intGrid");
    if (!values && json_is_array(sparse)) return paint(&brush, sparse, read_sparse_value);
    if ((int64_t)json_array_size(values) != (int64_t)brush.columns * brush.rows || !values)
        return pf_ldtk_fail(layer,
                            "is the wrong size: its intGridCsv must hold __cWid x __cHei values");
    return paint(&brush, values, read_value);
}
