/* One LDtk level's layers and entities, read into a map. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "formats/ldtk/project.h"

/* A layer instance that is being read. */
typedef struct {
    pf_ldtk_project *project;
    pf_map *map;
    const char *file; /* the project's, or the level's own */
    const json_t *json;
    double grid;     /* the side of its cells, in pixels */
    pf_point offset; /* in pixels */
} layer_instance;

/* A rectangle of cells. It is empty unless left < right and top < bottom. */
typedef struct {
    int32_t left, top, right, bottom;
} cell_box;

/* An [x, y] member. */
static pf_point read_pair(const json_t *object, const char *key, pf_point fallback) {
    const json_t *pair = json_object_get(object, key);
    if (json_array_size(pair) != 2) return fallback;
    return (pf_point){json_number_value(json_array_get(pair, 0)),
                      json_number_value(json_array_get(pair, 1))};
}

/* Says that something is wrong with the layer. */
static pf_status refuse_layer(const layer_instance *layer, const char *problem) {
    return pf_fail(layer->project->error, (pf_place){.file = layer->file},
                   "layer '%s' of level '%s' %s", pf_json_string(layer->json, "__identifier"),
                   layer->map->name, problem);
}

static pf_status count_cells(pf_ldtk_project *project, int64_t cells) {
    project->cell_count += cells;
    if (project->cell_count <= PF_MAX_PROJECT_CELLS) return PF_OK;
    return pf_fail(project->error, (pf_place){.file = project->path},
                   "the levels, tiles and entities are over the limit of %d cells together",
                   PF_MAX_PROJECT_CELLS);
}

/* Clips the box to the map, and counts its cells against PF_MAX_PROJECT_CELLS. */
static pf_status clip_and_count(const layer_instance *layer, cell_box *box) {
    *box =
        (cell_box){PF_MAX(box->left, 0), PF_MAX(box->top, 0), PF_MIN(box->right, layer->map->width),
                   PF_MIN(box->bottom, layer->map->height)};
    if (box->left >= box->right || box->top >= box->bottom) *box = (cell_box){0};
    return count_cells(layer->project,
                       (int64_t)(box->right - box->left) * (box->bottom - box->top));
}

/* Adds `model` to the map under the layer's name. */
static pf_status add_map_layer(const layer_instance *layer, pf_layer model) {
    model.name = pf_json_text(&layer->map->arena, json_object_get(layer->json, "__identifier"));
    return model.name ? pf_map_add_layer(layer->map, model, layer->project->error) : PF_NO_MEMORY;
}

/* ---- IntGrid, tile and auto layers ---- */

typedef struct {
    const layer_instance *layer;
    int32_t columns, rows;
    pf_tile_counter stored;
} layer_painter;

typedef pf_status item_reader(layer_painter *painter, const json_t *item, size_t index);

/* The cells whose centres lie in a tile, along one axis. A small tile may hold none, and then takes
 * the cell that its own centre is in. */
static void cells_of_tile(double start, double size, int32_t cell, int32_t *first, int32_t *end) {
    if (size < cell) {
        *first = pf_clamped_floor((start + size / 2) / cell);
        *end = *first + 1;
    } else {
        *first = pf_clamped_floor(ceil(start / cell - 0.5));
        *end = pf_clamped_floor(ceil((start + size) / cell - 0.5));
    }
}

static pf_status paint_tile(layer_painter *painter, pf_point pixel, uint32_t id, uint8_t flips) {
    const layer_instance *layer = painter->layer;
    pf_map *map = layer->map;
    cell_box box;
    cells_of_tile(pixel.x + layer->offset.x, layer->grid, map->geometry.tile_width, &box.left,
                  &box.right);
    cells_of_tile(pixel.y + layer->offset.y, layer->grid, map->geometry.tile_height, &box.top,
                  &box.bottom);
    PF_TRY(clip_and_count(layer, &box));
    PF_TRY(pf_tile_counter_add(&painter->stored, id, 1));
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            uint32_t *cell = &map->cells[y * map->width + x];
            const pf_stack stack = {id, (uint16_t)(map->layer_count - 1), flips, *cell};
            PF_TRY(pf_map_add_stack(map, stack, cell, layer->project->error));
        }
    }
    return PF_OK;
}

static pf_status paint_at_index(layer_painter *painter, json_int_t index, uint32_t id,
                                uint8_t flips) {
    if (index < 0 || index >= (json_int_t)painter->columns * painter->rows)
        return refuse_layer(painter->layer, "has a cell outside its __cWid and __cHei");
    const json_int_t column = index % painter->columns, row = index / painter->columns;
    const double grid = painter->layer->grid;
    return paint_tile(painter, (pf_point){(double)column * grid, (double)row * grid}, id, flips);
}

static pf_status read_id(const layer_painter *painter, const json_t *json, uint32_t *id) {
    const double value = json_number_value(json);
    *id = (uint32_t)pf_clamped_floor(value);
    if (json_is_number(json) && value >= 0 && value == *id) return PF_OK;
    return refuse_layer(painter->layer, "has a tile or value that is not a whole number from 0 up");
}

static json_int_t coord_id(const json_t *item) {
    return pf_clamped_floor(pf_json_number(item, "coordId", -1));
}

static pf_status read_value(layer_painter *painter, const json_t *item, size_t index) {
    uint32_t value = 0;
    PF_TRY(read_id(painter, item, &value));
    return value == 0 ? PF_OK : paint_at_index(painter, (json_int_t)index, value, 0);
}

/* Before version 0.8, only filled cells were listed, and their values began at 0. */
static pf_status read_sparse_value(layer_painter *painter, const json_t *item, size_t index) {
    (void)index;
    uint32_t value = 0;
    PF_TRY(read_id(painter, json_object_get(item, "v"), &value));
    return paint_at_index(painter, coord_id(item), value + 1, 0);
}

/* Its key has changed twice, and some versions keep it as the last item of "d". */
static const json_t *tile_id(const json_t *tile) {
    static const char *const KEYS[] = {"t", "tileId", "v"};
    for (size_t i = 0; i < PF_COUNT(KEYS); i++)
        if (json_object_get(tile, KEYS[i])) return json_object_get(tile, KEYS[i]);
    const json_t *data = json_object_get(tile, "d");
    return json_array_get(data, json_array_size(data) - 1);
}

static pf_status read_tile(layer_painter *painter, const json_t *item, size_t index) {
    (void)index;
    uint32_t id = 0;
    PF_TRY(read_id(painter, tile_id(item), &id));
    const pf_point pixel = read_pair(item, "px", (pf_point){NAN, NAN});
    const json_int_t bits = json_integer_value(json_object_get(item, "f"));
    const uint8_t flips = (bits & 1 ? PF_FLIP_X : 0) | (bits & 2 ? PF_FLIP_Y : 0);
    return isnan(pixel.x) ? paint_at_index(painter, coord_id(item), id, flips)
                          : paint_tile(painter, pixel, id, flips);
}

static pf_status paint_items(layer_painter *painter, const json_t *items, item_reader *read) {
    pf_map *map = painter->layer->map;
    for (size_t i = 0; i < json_array_size(items); i++)
        PF_TRY(read(painter, json_array_get(items, i), i));
    return pf_tile_counter_store(&painter->stored, &map->arena, &map->layers[map->layer_count - 1]);
}

static layer_painter painter_for(const layer_instance *layer) {
    return (layer_painter){
        .layer = layer,
        .columns = pf_clamped_floor(fmax(pf_json_number(layer->json, "__cWid", 0), 0)),
        .rows = pf_clamped_floor(fmax(pf_json_number(layer->json, "__cHei", 0), 0))};
}

static pf_status paint(layer_painter *painter, const json_t *items, item_reader *read) {
    painter->stored = (pf_tile_counter){.ids.allocator = painter->layer->map->arena.allocator};
    const pf_status status = paint_items(painter, items, read);
    pf_tile_counter_free(&painter->stored);
    return status;
}

static pf_status add_tile_layer(const layer_instance *layer, pf_ldtk_definition *definition,
                                bool is_decoration) {
    pf_map *map = layer->map;
    pf_tileset *tileset = NULL;
    PF_TRY(pf_ldtk_tileset(layer->project, definition, &tileset));
    size_t use = 0;
    while (use < map->tileset_count && map->tilesets[use].tileset != tileset) use++;
    if (use == map->tileset_count) PF_TRY(pf_map_add_tileset(map, tileset, 0));
    return add_map_layer(layer, (pf_layer){.is_decoration = is_decoration, .tileset = tileset});
}

static pf_ldtk_definition *definition_of(const layer_instance *layer) {
    return pf_ldtk_find(layer->project, PF_LDTK_LAYER, json_object_get(layer->json, "layerDefUid"));
}

/* Before version 0.6, only the layer's definition named its tileset. */
static pf_ldtk_definition *tileset_of(const layer_instance *layer) {
    const json_t *definition = definition_of(layer)->json;
    const json_t *uid = json_object_get(layer->json, "__tilesetDefUid");
    if (!json_is_number(uid)) uid = json_object_get(definition, "tilesetDefUid");
    if (!json_is_number(uid)) uid = json_object_get(definition, "autoTilesetDefUid");
    return pf_ldtk_find(layer->project, PF_LDTK_TILESET, uid);
}

static pf_status read_tiles(const layer_instance *layer, const json_t *tiles) {
    layer_painter painter = painter_for(layer);
    PF_TRY(add_tile_layer(layer, tileset_of(layer), true));
    return paint(&painter, tiles, read_tile);
}

static pf_status read_int_grid(const layer_instance *layer) {
    layer_painter painter = painter_for(layer);
    PF_TRY(add_tile_layer(layer, definition_of(layer), false));
    const json_t *values = json_object_get(layer->json, "intGridCsv");
    const json_t *sparse = json_object_get(layer->json, "intGrid");
    if (!values && json_is_array(sparse)) return paint(&painter, sparse, read_sparse_value);
    if ((int64_t)json_array_size(values) != (int64_t)painter.columns * painter.rows || !values)
        return refuse_layer(layer,
                            "is the wrong size: its intGridCsv must hold __cWid x __cHei values");
    return paint(&painter, values, read_value);
}

/* ---- Entities as objects, and their fields as properties ---- */

typedef struct {
    const layer_instance *layer;
    pf_property *items;
    size_t count;
} field_list;

static const char *copy_text(const field_list *list, const char *text) {
    return pf_arena_strdup(&list->layer->map->arena, text);
}

/* `key` and `value` are in the map's arena, or are NULL because memory ran out. */
static pf_status add_property(field_list *list, const char *key, const char *value) {
    if (!key || !value) return PF_NO_MEMORY;
    PF_TRY(PF_RESERVE(&list->layer->map->arena.allocator, list->items, list->count + 1));
    list->items[list->count++] = (pf_property){.key = key, .value = value};
    return PF_OK;
}

/* The keys of a field's values and of their members, made once for all the items of an array. */
typedef struct {
    const char *whole, *x, *y, *level;
} field_keys;

static const char *member_key(const field_list *list, const char *key, const char *member,
                              const char **made) {
    if (!*made) *made = pf_arena_printf(&list->layer->map->arena, "%s.%s", key, member);
    return *made;
}

/* A point is on its layer's grid, which may not be the map's. */
static pf_status add_point(field_list *list, field_keys *keys, const json_t *point) {
    const layer_instance *layer = list->layer;
    const double cell = layer->map->geometry.tile_width, half = fmin(layer->grid, cell) / 2;
    const int x = pf_clamped_floor(
        (pf_json_number(point, "cx", 0) * layer->grid + layer->offset.x + half) / cell);
    const int y = pf_clamped_floor(
        (pf_json_number(point, "cy", 0) * layer->grid + layer->offset.y + half) / cell);
    pf_arena *arena = &layer->map->arena;
    PF_TRY(add_property(list, keys->whole, pf_arena_printf(arena, "%d,%d", x, y)));
    PF_TRY(add_property(list, member_key(list, keys->whole, "x", &keys->x),
                        pf_arena_printf(arena, "%d", x)));
    return add_property(list, member_key(list, keys->whole, "y", &keys->y),
                        pf_arena_printf(arena, "%d", y));
}

/* A level that is gone is known by its ID, so that the link is reported as broken. */
static pf_status add_reference(field_list *list, field_keys *keys, const json_t *reference) {
    const pf_ldtk_level *level = pf_ldtk_referred_level(list->layer->project, reference);
    PF_TRY(
        add_property(list, keys->whole, copy_text(list, pf_json_string(reference, "entityIid"))));
    list->items[list->count - 1].is_reference = level && level->map == list->layer->map;
    return add_property(
        list, member_key(list, keys->whole, "level", &keys->level),
        copy_text(list, level ? level->name : pf_json_string(reference, "levelIid")));
}

/* Nulls and pictures are left out. */
static pf_status add_value(field_list *list, field_keys *keys, const json_t *value) {
    if (json_object_get(value, "entityIid")) return add_reference(list, keys, value);
    if (json_object_get(value, "cx")) return add_point(list, keys, value);
    if (!json_is_string(value) && !json_is_number(value) && !json_is_boolean(value)) return PF_OK;
    return add_property(list, keys->whole, pf_json_text(&list->layer->map->arena, value));
}

static pf_status add_field(field_list *list, const char *name, const json_t *value) {
    field_keys keys = {.whole = copy_text(list, name)};
    if (!keys.whole) return PF_NO_MEMORY;
    for (size_t i = 0; i < json_array_size(value); i++)
        PF_TRY(add_value(list, &keys, json_array_get(value, i)));
    return add_value(list, &keys, value);
}

static pf_status read_properties(field_list *list, const json_t *entity, pf_object *object) {
    list->count = 0;
    const json_t *fields = json_object_get(entity, "fieldInstances");
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *field = json_array_get(fields, i);
        PF_TRY(add_field(list, pf_json_string(field, "__identifier"),
                         json_object_get(field, "__value")));
    }
    PF_TRY(add_field(list, "tag", json_object_get(entity, "__tags")));
    object->properties = (pf_properties){
        pf_arena_duplicate(&list->layer->map->arena, list->items, list->count, sizeof *list->items),
        list->count};
    return object->properties.items ? PF_OK : PF_NO_MEMORY;
}

/* LDtk has no names for entities, so games add a field for one. */
static const char *name_of(const pf_object *object) {
    for (size_t i = 0; i < object->properties.count; i++) {
        const pf_property property = object->properties.items[i];
        if (pf_same_word(property.key, "name") && *property.value) return property.value;
    }
    return object->class_name;
}

/* The cells whose insides it overlaps. Old versions keep the size and pivot in the definition. */
static cell_box box_of(const layer_instance *layer, const json_t *entity, pf_cell *pivot_cell) {
    const json_t *kind =
        pf_ldtk_find(layer->project, PF_LDTK_ENTITY, json_object_get(entity, "defUid"))->json;
    const pf_point at = read_pair(
        entity, "px", (pf_point){pf_json_number(entity, "x", 0), pf_json_number(entity, "y", 0)});
    const pf_point pivot =
        read_pair(entity, "__pivot",
                  (pf_point){pf_json_number(kind, "pivotX", 0), pf_json_number(kind, "pivotY", 0)});
    const double width = pf_json_number(entity, "width", pf_json_number(kind, "width", 0));
    const double height = pf_json_number(entity, "height", pf_json_number(kind, "height", 0));
    const double left = at.x + layer->offset.x - pivot.x * width;
    const double top = at.y + layer->offset.y - pivot.y * height;
    const double cell = layer->map->geometry.tile_width;
    *pivot_cell = (pf_cell){pf_clamped_floor((at.x + layer->offset.x) / cell),
                            pf_clamped_floor((at.y + layer->offset.y) / cell)};
    cell_box box = {pf_clamped_floor(left / cell), pf_clamped_floor(top / cell),
                    pf_clamped_floor(ceil((left + width) / cell)),
                    pf_clamped_floor(ceil((top + height) / cell))};
    box.right = PF_MAX(box.right, box.left + 1);
    box.bottom = PF_MAX(box.bottom, box.top + 1);
    return box;
}

static pf_status place_entity(const layer_instance *layer, const json_t *entity,
                              pf_object *object) {
    cell_box box = box_of(layer, entity, &object->pivot);
    object->anchor = (pf_cell){box.left, box.top};
    PF_TRY(clip_and_count(layer, &box));
    object->spans.count = (size_t)(box.bottom - box.top);
    if (object->spans.count > 0) {
        object->anchor = (pf_cell){box.left, box.top};
        /* A pivot on the right or bottom edge belongs to the cell inside it. */
        object->pivot = (pf_cell){PF_MIN(object->pivot.x, box.right - 1),
                                  PF_MIN(object->pivot.y, box.bottom - 1)};
    }
    pf_span *spans = pf_arena_allocate(&layer->map->arena, object->spans.count, sizeof *spans);
    if (!spans) return PF_NO_MEMORY;
    for (int32_t y = box.top; y < box.bottom; y++)
        spans[y - box.top] = (pf_span){box.left, y, box.right - box.left};
    object->spans.items = spans;
    return PF_OK;
}

static pf_status read_entity(field_list *list, const json_t *entity) {
    pf_map *map = list->layer->map;
    pf_object object = {.id = copy_text(list, pf_json_string(entity, "iid")),
                        .class_name = copy_text(list, pf_json_string(entity, "__identifier")),
                        .layer = (uint32_t)map->layer_count - 1,
                        .tile = PF_NO_TILE};
    if (!object.id || !object.class_name) return PF_NO_MEMORY;
    if (!json_object_get(entity, "px") && !json_object_get(entity, "x"))
        return refuse_layer(list->layer, "has an entity with no position");
    PF_TRY(read_properties(list, entity, &object));
    PF_TRY(place_entity(list->layer, entity, &object));
    object.name = name_of(&object);
    PF_TRY(PF_RESERVE(&map->arena.allocator, map->objects, map->object_count + 1));
    map->objects[map->object_count++] = object;
    return PF_OK;
}

static pf_status read_entities(const layer_instance *layer) {
    const json_t *entities = json_object_get(layer->json, "entityInstances");
    field_list list = {.layer = layer};
    pf_status status = add_map_layer(layer, (pf_layer){.holds_objects = true});
    for (size_t i = 0; status == PF_OK && i < json_array_size(entities); i++)
        status = read_entity(&list, json_array_get(entities, i));
    pf_free(&layer->map->arena.allocator, list.items);
    return status;
}

/* ---- A level's size, and its layers in order ---- */

enum { DEFAULT_GRID = 16, MAX_GRID = 65536 };

static bool has_type(const json_t *layer, const char *type) {
    return strcmp(pf_json_string(layer, "__type"), type) == 0;
}

static bool is_grid_size(double size) {
    return size >= 1 && size <= MAX_GRID;
}

/* The finest grid of the IntGrid layers, where walls are drawn; or failing those, of the others. */
static int32_t cell_size(const json_t *layers) {
    static const char *const TYPES[] = {"IntGrid", "Tiles", "AutoLayer", "Entities"};
    double finest = INFINITY;
    for (size_t type = 0; type < PF_COUNT(TYPES) && isinf(finest); type++) {
        for (size_t i = 0; i < json_array_size(layers); i++) {
            const json_t *layer = json_array_get(layers, i);
            const double size = pf_json_number(layer, "__gridSize", 0);
            if (has_type(layer, TYPES[type]) && is_grid_size(size)) finest = fmin(finest, size);
        }
    }
    return isinf(finest) ? DEFAULT_GRID : (int32_t)finest;
}

static pf_status size_map(pf_ldtk_project *project, const json_t *level, int32_t cell,
                          pf_place place, pf_map *map) {
    const int64_t width = pf_clamped_floor(ceil(pf_json_number(level, "pxWid", 0) / cell));
    const int64_t height = pf_clamped_floor(ceil(pf_json_number(level, "pxHei", 0) / cell));
    if (width <= 0 || height <= 0)
        return pf_fail(project->error, place, "level '%s' has no usable pxWid and pxHei",
                       map->name);
    pf_error fault;
    if (pf_check_size(width, height, place, &fault) != PF_OK)
        return pf_fail(project->error, place, "level '%s': %s", map->name, fault.cause);
    PF_TRY(count_cells(project, width * height));
    map->geometry.tile_width = map->geometry.tile_height = cell;
    return pf_map_set_size(map, width, height, place, project->error);
}

static pf_status read_layer(layer_instance *layer) {
    const json_t *json = layer->json;
    layer->grid = pf_json_number(json, "__gridSize", 0);
    layer->offset =
        (pf_point){pf_json_number(json, "__pxTotalOffsetX", pf_json_number(json, "pxOffsetX", 0)),
                   pf_json_number(json, "__pxTotalOffsetY", pf_json_number(json, "pxOffsetY", 0))};
    if (!is_grid_size(layer->grid)) return refuse_layer(layer, "has no usable __gridSize");
    const json_t *automatic = json_object_get(json, "autoLayerTiles");
    if (has_type(json, "Entities")) return read_entities(layer);
    if (has_type(json, "Tiles")) return read_tiles(layer, json_object_get(json, "gridTiles"));
    if (has_type(json, "AutoLayer")) return read_tiles(layer, automatic);
    if (!has_type(json, "IntGrid")) return refuse_layer(layer, "is of an unknown __type");
    /* Its pictures go beneath it, so that a cell's topmost tile is the value that was painted. */
    if (json_array_size(automatic) > 0) PF_TRY(read_tiles(layer, automatic));
    return read_int_grid(layer);
}

pf_status pf_ldtk_read_layers(pf_ldtk_project *project, const json_t *level, const char *file,
                              pf_map *map) {
    const pf_place place = {.file = file};
    const json_t *layers = json_object_get(level, "layerInstances");
    if (!json_is_array(layers))
        return pf_fail(project->error, place, "level '%s' has no layerInstances", map->name);
    PF_TRY(size_map(project, level, cell_size(layers), place, map));
    /* LDtk lists the top layer first. */
    for (size_t i = json_array_size(layers); i-- > 0;) {
        layer_instance layer = {
            .project = project, .map = map, .file = file, .json = json_array_get(layers, i)};
        PF_TRY(read_layer(&layer));
    }
    return PF_OK;
}
