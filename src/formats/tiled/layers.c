/* A map's layers and their tiles. Groups are flattened. Tile layers are first measured, which
 * refuses an oversized map before anything is decoded, and then painted. Cells are in the editor's
 * coordinates until they are put on the map. */
#include <stdlib.h>

#include "formats/tiled/reader.h"

/* ---- Layers and groups ---- */

typedef struct {
    pf_tiled_reader *reader;
    pf_map *map;
    pf_tiled_layer **layers;
    size_t group_count;
} layer_collector;

/* A layer or a group, with what it takes from the groups around it. */
typedef struct {
    pf_layer layer;
    pf_point offset;
} group_member;

static pf_status read_member(pf_tiled_reader *reader, const pf_element *node,
                             const group_member *group, group_member *read) {
    *read = (group_member){.layer = {.groups = group->layer.groups,
                                     .group_count = group->layer.group_count,
                                     .holds_objects = pf_element_is(node, "objectgroup"),
                                     .line = node->place.line}};
    pf_layer *layer = &read->layer;
    PF_TRY(pf_keep_string(reader, pf_element_string(node, "name"), &layer->name));
    PF_TRY(pf_keep_string(reader, pf_element_string(node, "class"), &layer->class_name));
    PF_TRY(pf_read_properties(reader, node, layer->class_name, &layer->properties));
    PF_TRY(pf_inherit_class(reader, node, &layer->properties, layer->class_name));
    if (!*layer->class_name && group->layer.class_name) layer->class_name = group->layer.class_name;
    PF_TRY(pf_inherit_properties(reader, node, &layer->properties, group->layer.properties));
    PF_TRY(pf_element_point(node, "offsetx", "offsety", &read->offset, reader->error));
    read->offset.x += group->offset.x;
    read->offset.y += group->offset.y;
    return PF_OK;
}

static pf_status add_layer(layer_collector *list, const pf_element *node,
                           const group_member *group) {
    pf_map *map = list->map;
    group_member read;
    PF_TRY(read_member(list->reader, node, group, &read));
    PF_TRY(PF_RESERVE(&map->arena.allocator, *list->layers, map->layer_count + 1));
    (*list->layers)[map->layer_count] = (pf_tiled_layer){node, read.offset};
    return pf_map_add_layer(map, read.layer, list->reader->error);
}

static pf_status add_members(layer_collector *list, const pf_element *parent,
                             const group_member *group);

static pf_status add_group(layer_collector *list, const pf_element *node,
                           const group_member *outer) {
    if (++list->group_count > PF_MAX_LAYERS)
        return pf_fail(list->reader->error, node->place, "the map is over the limit of %d groups",
                       PF_MAX_LAYERS);
    group_member group;
    PF_TRY(read_member(list->reader, node, outer, &group));
    const size_t depth = outer->layer.group_count;
    const char **names = pf_arena_allocate(list->reader->arena, depth + 1, sizeof *names);
    if (!names) return PF_NO_MEMORY;
    for (size_t i = 0; i < depth; i++) names[i] = outer->layer.groups[i];
    names[depth] = group.layer.name;
    group.layer.groups = names;
    group.layer.group_count++;
    return add_members(list, node, &group);
}

static pf_status add_members(layer_collector *list, const pf_element *parent,
                             const group_member *group) {
    PF_EACH_CHILD(node, parent) {
        if (pf_element_is(node, "group")) PF_TRY(add_group(list, node, group));
        if (pf_element_is(node, "layer") || pf_element_is(node, "objectgroup"))
            PF_TRY(add_layer(list, node, group));
    }
    return PF_OK;
}

/* ---- Blocks of tiles ---- */

enum { MAX_LARGE_TILES = 1 << 22, SHAPE_GRID_SIDE = 2 * (PF_MAX_SIDE + 1) };

typedef struct {
    int64_t left, top, right, bottom;
} tile_bounds;

typedef struct {
    pf_map *map;
    pf_error *error;
    pf_geometry editor;
    pf_cell declared_size;
    tile_bounds used;
    int64_t tile_count;

    uint32_t layer;
    pf_cell shifts[2][2]; /* what the layer's offset adds to a cell, by its parities */
    bool is_shifted;
    pf_tile_counter stored; /* a shifted layer's tiles, some of which may fall off the map */

    bool has_large_tiles;
    pf_tracer tracer;
    pf_tile_shapes shapes;
} tile_reader;

/* The rectangle of tiles that one <data> or <chunk> holds. */
typedef struct {
    tile_reader *reader;
    const pf_element *node;
    pf_cell corner, size;
} tile_block;

/* A tile goes to the cell that holds its centre. On a border, it goes the shorter way. */
static pf_status find_shifts(tile_reader *reader, const pf_tiled_layer *layer) {
    const double almost = 1 - 1e-9;
    pf_cell position = {0};
    PF_TRY(pf_element_integer(layer->node, "x", INT32_MIN, &position.x, reader->error));
    PF_TRY(pf_element_integer(layer->node, "y", INT32_MIN, &position.y, reader->error));
    reader->is_shifted = false;

    for (int32_t i = 0; i < 4; i++) {
        const pf_cell from = {i % 2, i / 2};
        const pf_point centre = pf_geometry_centre(
            &reader->editor, (pf_cell){from.x + position.x, from.y + position.y});
        const pf_cell to =
            pf_geometry_cell(&reader->editor, (pf_point){centre.x + layer->offset.x * almost,
                                                         centre.y + layer->offset.y * almost});
        reader->shifts[from.y][from.x] = (pf_cell){to.x - from.x, to.y - from.y};
        const pf_point held = pf_geometry_centre(&reader->editor, to);
        reader->map->layers[reader->layer].tile_offset =
            (pf_point){centre.x + layer->offset.x - held.x, centre.y + layer->offset.y - held.y};
        reader->is_shifted |= to.x != from.x || to.y != from.y;
    }
    return PF_OK;
}

static pf_status read_block(const pf_element *layer, tile_block *read) {
    const tile_reader *reader = read->reader;
    pf_error *error = reader->error;
    const bool is_chunk = pf_element_is(read->node, "chunk");
    const pf_element *owner = is_chunk ? read->node : layer;
    if (is_chunk && !reader->map->is_infinite)
        return pf_element_fail(owner, error, "there are chunks, but the map is not infinite");
    if (!is_chunk) read->size = reader->declared_size;
    PF_TRY(pf_element_integer(owner, "width", 1, &read->size.x, error));
    PF_TRY(pf_element_integer(owner, "height", 1, &read->size.y, error));
    if (reader->map->is_infinite) {
        PF_TRY(pf_element_integer(owner, is_chunk ? "x" : "startx", INT32_MIN, &read->corner.x,
                                  error));
        return pf_element_integer(owner, is_chunk ? "y" : "starty", INT32_MIN, &read->corner.y,
                                  error);
    }
    const pf_cell size = reader->declared_size;
    if (read->size.x == size.x && read->size.y == size.y) return PF_OK;
    return pf_element_fail(layer, error, "its size is %dx%d, but the map's is %dx%d", read->size.x,
                           read->size.y, size.x, size.y);
}

typedef pf_status block_visitor(tile_block *visited);

static pf_status visit_block(tile_block visited, const pf_element *layer, block_visitor *visit) {
    PF_TRY(read_block(layer, &visited));
    return visit(&visited);
}

static pf_status each_block(tile_reader *reader, const pf_tiled_layer *layer,
                            block_visitor *visit) {
    const pf_element *data = pf_element_child(layer->node, "data");
    if (!data) return pf_element_fail(layer->node, reader->error, "there is no data");
    PF_TRY(find_shifts(reader, layer));
    PF_EACH_CHILD(chunk, data) {
        if (pf_element_is(chunk, "chunk"))
            PF_TRY(visit_block((tile_block){.reader = reader, .node = chunk}, layer->node, visit));
    }
    if (reader->map->is_infinite && !pf_element_has_content(data)) return PF_OK;
    return visit_block((tile_block){.reader = reader, .node = data}, layer->node, visit);
}

/* ---- Measuring ---- */

static void include(tile_bounds *used, int64_t left, int64_t top, pf_cell size) {
    *used = (tile_bounds){PF_MIN(used->left, left), PF_MIN(used->top, top),
                          PF_MAX(used->right, left + size.x), PF_MAX(used->bottom, top + size.y)};
}

static pf_status measure_block(tile_block *tiles) {
    tile_reader *reader = tiles->reader;
    tile_bounds *used = &reader->used;
    for (int i = 0; reader->map->is_infinite && i < 4; i++) {
        const pf_cell shift = reader->shifts[i / 2][i % 2];
        include(used, (int64_t)tiles->corner.x + shift.x, (int64_t)tiles->corner.y + shift.y,
                tiles->size);
    }
    PF_TRY(pf_check_size(used->right - used->left, used->bottom - used->top, tiles->node->place,
                         reader->error));
    if (PF_MAX(PF_MAX(used->right, -used->left), PF_MAX(used->bottom, -used->top)) >
        PF_MAX_COORDINATE)
        return pf_element_fail(tiles->node, reader->error, "tiles lie over %d cells from 0,0",
                               PF_MAX_COORDINATE);
    reader->tile_count += (int64_t)tiles->size.x * tiles->size.y;
    if (reader->tile_count <= PF_MAX_TILES) return PF_OK;
    return pf_element_fail(tiles->node, reader->error,
                           "the map is over the limit of %d tiles on all its layers", PF_MAX_TILES);
}

static pf_status read_declared_size(tile_reader *reader, const pf_element *root) {
    const char *infinite = pf_element_string(root, "infinite");
    reader->map->is_infinite = strcmp(infinite, "1") == 0 || strcmp(infinite, "true") == 0;
    const int32_t least = reader->map->is_infinite ? 0 : 1;
    pf_cell *size = &reader->declared_size;
    PF_TRY(pf_element_integer(root, "width", least, &size->x, reader->error));
    PF_TRY(pf_element_integer(root, "height", least, &size->y, reader->error));
    reader->used = reader->map->is_infinite
                       ? (tile_bounds){INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN}
                       : (tile_bounds){0, 0, size->x, size->y};
    return reader->map->is_infinite ? PF_OK
                                    : pf_check_size(size->x, size->y, root->place, reader->error);
}

static pf_status measure(tile_reader *reader, const pf_element *root,
                         const pf_tiled_layer *layers) {
    pf_map *map = reader->map;
    PF_TRY(read_declared_size(reader, root));
    for (reader->layer = 0; reader->layer < map->layer_count; reader->layer++)
        if (!map->layers[reader->layer].holds_objects)
            PF_TRY(each_block(reader, &layers[reader->layer], measure_block));
    const tile_bounds used = reader->used;
    if (used.left > used.right)
        return pf_element_fail(root, reader->error,
                               "the map is infinite and has no tiles, so no size");
    map->geometry.corner = (pf_cell){(int32_t)used.left, (int32_t)used.top};
    map->geometry.stagger = pf_stagger_from(map->geometry.corner, map->geometry.stagger);
    return pf_map_set_size(map, used.right - used.left, used.bottom - used.top, root->place,
                           reader->error);
}

/* ---- The collision shapes of large tiles ---- */

static bool has_large_tiles(const pf_map *map) {
    for (size_t i = 0; i < map->tileset_count; i++) {
        const pf_tileset *tileset = map->tilesets[i].tileset;
        for (size_t n = 0; n < tileset->tile_count; n++)
            if (pf_is_large_tile(map, tileset, &tileset->tiles[n])) return true;
    }
    return false;
}

/* Shapes are traced in the middle of a grid that is too large to clip them. */
static pf_tracer create_shape_tracer(const pf_map *map, pf_arena *arena) {
    pf_geometry geometry = map->geometry;
    geometry.corner = (pf_cell){0};
    return pf_tracer_create(arena, geometry, (pf_cell){SHAPE_GRID_SIDE, SHAPE_GRID_SIDE});
}

/* Sets the tile's shape, and takes the flip bits off its ID. */
static pf_status find_shape(const pf_map *map, pf_large_tile *large, pf_tile_shapes *known,
                            pf_tracer *tracer) {
    const pf_tiled_tile tile = pf_map_tile(map, (uint32_t)large->tile);
    const int32_t odd = pf_is_staggered(&map->geometry);
    const pf_cell middle = {SHAPE_GRID_SIDE / 2 + (large->cell.x & odd),
                            SHAPE_GRID_SIDE / 2 + (large->cell.y & odd)};
    const int64_t key[] = {large->layer, large->tile, middle.x, middle.y};
    uint32_t number = pf_index_find(&known->keys, key, sizeof key);
    if (number == PF_ABSENT) {
        pf_spans *shape = pf_arena_allocate(tracer->arena, 1, sizeof *shape);
        if (!shape) return PF_NO_MEMORY;
        PF_TRY(pf_place_tile_shapes(tracer, tile, middle, map->layers[large->layer].tile_offset,
                                    shape));
        PF_TRY(PF_RESERVE(&known->keys.allocator, known->items, known->keys.count + 1));
        PF_TRY(pf_index_add(&known->keys, key, sizeof key, &number));
        known->items[number] = shape;
    }
    large->tile = tile.id;
    large->shape = known->items[number];
    return PF_OK;
}

/* A map's `trace_tile`. */
static pf_status trace_tile(const pf_map *map, pf_large_tile *tile, pf_tile_shapes *known,
                            pf_arena *arena) {
    pf_tracer tracer = create_shape_tracer(map, arena);
    const pf_status status = find_shape(map, tile, known, &tracer);
    pf_tracer_free(&tracer);
    return status == PF_TOO_FAR ? PF_BAD_INPUT : status;
}

static pf_status add_large_tile(tile_reader *reader, uint32_t saved_id, pf_cell cell) {
    pf_map *map = reader->map;
    pf_large_tile tile = {saved_id, reader->layer, cell, NULL};
    PF_TRY(find_shape(map, &tile, &reader->shapes, &reader->tracer));
    for (size_t i = 0; i < tile.shape->count; i++)
        reader->tracer.covered += (size_t)tile.shape->items[i].length;
    if (map->large_tile_count == MAX_LARGE_TILES || reader->tracer.covered > PF_MAX_COVERED_CELLS)
        return PF_TOO_FAR;
    PF_TRY(PF_RESERVE(&map->arena.allocator, map->large_tiles, map->large_tile_count + 1));
    map->large_tiles[map->large_tile_count++] = tile;
    return PF_OK;
}

/* ---- Painting ---- */

static pf_status add_stack(const tile_block *tiles, pf_stack stack, uint32_t *number) {
    const tile_reader *reader = tiles->reader;
    if (stack.below != PF_EMPTY_STACK &&
        pf_stacks_top(&reader->map->stacks, stack.below).layer == stack.layer)
        return pf_element_fail(tiles->node, reader->error, "two chunks overlap");
    return pf_map_add_stack(reader->map, stack, number, reader->error);
}

/* Replaces the stack at `cell` for as long as it repeats, and returns where that ends. */
static uint32_t *replace_run(uint32_t *cell, const uint32_t *end, uint32_t top) {
    enum { STRIDE = 8 };
    const uint32_t below = *cell;
    for (; end - cell >= STRIDE; cell += STRIDE) {
        uint32_t differing = 0;
        for (int i = 0; i < STRIDE; i++) differing |= cell[i] ^ below;
        if (differing) break;
        for (int i = 0; i < STRIDE; i++) cell[i] = top;
    }
    while (cell < end && *cell == below) *cell++ = top;
    return cell;
}

/* Lays a tile on `count` cells, row after row. Neighbours mostly have the same stack below. */
static pf_status paint_cells(const tile_block *tiles, uint32_t saved_id, size_t first,
                             size_t count) {
    const tile_reader *reader = tiles->reader;
    pf_map *map = reader->map;
    pf_stack stack = {pf_unflipped(saved_id), (uint16_t)reader->layer, pf_flips_of(saved_id), 0};
    for (uint32_t *cell = map->cells + first, *end = cell + count; cell < end;) {
        stack.below = *cell;
        uint32_t top = pf_stacks_find(&map->stacks, stack);
        if (top == PF_EMPTY_STACK) PF_TRY(add_stack(tiles, stack, &top));
        cell = replace_run(cell, end, top);
    }
    return PF_OK;
}

static pf_status paint_tile(const tile_block *tiles, uint32_t saved_id, bool is_large,
                            pf_cell from) {
    const pf_map *map = tiles->reader->map;
    const pf_cell shift = tiles->reader->shifts[from.y % 2 != 0][from.x % 2 != 0];
    const int64_t x = (int64_t)from.x + shift.x - map->geometry.corner.x;
    const int64_t y = (int64_t)from.y + shift.y - map->geometry.corner.y;
    /* A large tile may reach the map from off it. */
    if (is_large && llabs(x) < SHAPE_GRID_SIDE && llabs(y) < SHAPE_GRID_SIDE)
        PF_TRY(add_large_tile(tiles->reader, saved_id, (pf_cell){(int32_t)x, (int32_t)y}));
    if (x < 0 || y < 0 || x >= map->width || y >= map->height) return PF_OK;
    return paint_cells(tiles, saved_id, (size_t)(y * map->width + x), 1);
}

/* Whether the layer is one block that lies exactly on the map. */
static bool lies_in_place(const tile_reader *reader) {
    return !reader->map->is_infinite && !reader->is_shifted;
}

static pf_status take_in_place(void *tiles, uint32_t id, size_t first, size_t count) {
    return paint_cells(tiles, id, first, count);
}

static pf_status take_one_by_one(void *context, uint32_t id, size_t first, size_t count) {
    const tile_block *tiles = context;
    tile_reader *reader = tiles->reader;
    const pf_tiled_tile tile = reader->has_large_tiles ? pf_map_tile(reader->map, id)
                                                       : (pf_tiled_tile){.id = pf_unflipped(id)};
    const bool is_large = pf_is_large_tile(reader->map, tile.tileset, tile.info);
    if (reader->is_shifted) PF_TRY(pf_tile_counter_add(&reader->stored, tile.id, count));
    if (!is_large && lies_in_place(reader)) return paint_cells(tiles, id, first, count);
    for (int32_t i = (int32_t)first; count > 0; count--, i++) {
        const pf_cell cell = {tiles->corner.x + i % tiles->size.x,
                              tiles->corner.y + i / tiles->size.x};
        PF_TRY(paint_tile(tiles, id, is_large, cell));
    }
    return PF_OK;
}

static pf_status paint_block(tile_block *tiles) {
    const bool is_in_place = lies_in_place(tiles->reader) && !tiles->reader->has_large_tiles;
    return pf_decode(&(pf_decoding){.allocator = &tiles->reader->map->arena.allocator,
                                    .node = tiles->node,
                                    .width = tiles->size.x,
                                    .height = tiles->size.y,
                                    .take = is_in_place ? take_in_place : take_one_by_one,
                                    .context = tiles,
                                    .error = tiles->reader->error});
}

static pf_status paint_layer(tile_reader *reader, const pf_tiled_layer *layer) {
    pf_map *map = reader->map;
    reader->stored = (pf_tile_counter){.ids.allocator = map->arena.allocator};
    pf_status status = each_block(reader, layer, paint_block);
    if (status == PF_OK)
        status = pf_tile_counter_store(&reader->stored, &map->arena, &map->layers[reader->layer]);
    pf_tile_counter_free(&reader->stored);
    if (status != PF_TOO_FAR) return status;
    return pf_element_fail(
        layer->node, reader->error,
        "the collision shapes of tiles larger than a cell are over the limit of %d tiles, "
        "%d cells covered or %d steps along their outlines",
        MAX_LARGE_TILES, PF_MAX_COVERED_CELLS, PF_MAX_TRACE_WORK);
}

pf_status pf_read_layers(pf_tiled_reader *reader, const pf_element *root, pf_tiled_layer **layers) {
    pf_map *map = reader->map;
    PF_TRY(add_members(&(layer_collector){.reader = reader, .map = map, .layers = layers}, root,
                       &(group_member){0}));
    tile_reader tiles = {.map = map,
                         .error = reader->error,
                         .editor = map->geometry,
                         .has_large_tiles = has_large_tiles(map),
                         .shapes.keys.allocator = map->arena.allocator};
    PF_TRY(measure(&tiles, root, *layers));
    tiles.tracer = create_shape_tracer(map, &map->arena);
    if (tiles.has_large_tiles) map->trace_tile = trace_tile;
    pf_status status = PF_OK;
    for (tiles.layer = 0; status == PF_OK && tiles.layer < map->layer_count; tiles.layer++)
        if (!map->layers[tiles.layer].holds_objects)
            status = paint_layer(&tiles, &(*layers)[tiles.layer]);
    pf_tracer_free(&tiles.tracer);
    pf_tile_shapes_free(&tiles.shapes);
    return status;
}

/* ---- The padding of an infinite map ----
 *
 * Chunks are filled out with empty cells, but a map may also leave its floor empty. Padding is what
 * lies outside the box around all tiles and objects. If objects stand on tiles, so that the floor
 * is painted, it is also each empty area that reaches that box's edge and holds no object. */

enum { PADDING, EMPTY, USED };

static tile_bounds used_bounds(const pf_map *map) {
    tile_bounds used = {INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN};
    for (int32_t y = 0; y < map->height; y++) {
        const uint32_t *row = map->cells + y * map->width;
        int32_t first = 0, end = map->width;
        while (first < end && row[first] == PF_EMPTY_STACK) first++;
        while (first < end && row[end - 1] == PF_EMPTY_STACK) end--;
        if (first < end) include(&used, first, y, (pf_cell){end - first, 1});
    }
    for (const pf_object *object = map->objects; object < map->objects + map->object_count;
         object++)
        if (pf_map_holds(map, object->pivot))
            include(&used, object->pivot.x, object->pivot.y, (pf_cell){1, 1});
    return used;
}

static pf_status label_cells(const pf_map *map, tile_bounds used, uint8_t *labels) {
    for (int64_t y = used.top; y < used.bottom; y++)
        for (int64_t i = y * map->width + used.left; i < y * map->width + used.right; i++)
            labels[i] = map->cells[i] == PF_EMPTY_STACK ? EMPTY : USED;
    bool floor_is_painted = false;
    for (size_t i = 0; i < map->object_count; i++) {
        const pf_cell cell = map->objects[i].pivot;
        floor_is_painted |=
            pf_map_holds(map, cell) && map->cells[cell.y * map->width + cell.x] != PF_EMPTY_STACK;
        PF_TRY(pf_map_flood_fill(map, labels, cell, EMPTY, USED));
    }
    for (int64_t y = used.top; floor_is_painted && y < used.bottom; y++) {
        const bool is_edge = y == used.top || y == used.bottom - 1;
        for (int64_t x = used.left; x < used.right;
             x += is_edge ? 1 : PF_MAX(used.right - used.left - 1, 1))
            PF_TRY(
                pf_map_flood_fill(map, labels, (pf_cell){(int32_t)x, (int32_t)y}, EMPTY, PADDING));
    }
    return PF_OK;
}

pf_status pf_mark_padding(pf_tiled_reader *reader) {
    pf_map *map = reader->map;
    if (!map->is_infinite || map->stacks.filled == 0) return PF_OK;
    uint32_t padding = 0;
    PF_TRY(pf_map_add_stack(map, (pf_stack){.tile = PF_NO_TILE}, &padding, reader->error));
    const size_t count = (size_t)map->width * (size_t)map->height;
    uint8_t *labels = pf_allocate_zeroed(&map->arena.allocator, count, 1);
    const tile_bounds used = used_bounds(map);
    if (used.left < used.right)
        map->bounds = (pf_box){{(int32_t)used.left, (int32_t)used.top},
                               {(int32_t)used.right - 1, (int32_t)used.bottom - 1}};
    const pf_status status = labels ? label_cells(map, used, labels) : PF_NO_MEMORY;
    for (size_t i = 0; status == PF_OK && i < count; i++)
        if (labels[i] == PADDING) map->cells[i] = padding;
    pf_free(&map->arena.allocator, labels);
    return status;
}
