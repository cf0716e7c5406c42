/* Tile layers. They are first measured, which refuses an oversized map before anything is decoded,
 * and then painted. Cells here are the editor's, until they are put on the map. */
#include "formats/common/tile_counter.h"
#include "formats/tiled/decode.h"
#include "formats/tiled/layers.h"

typedef struct {
    int64_t left, top, right, bottom;
} bounds;

typedef struct {
    pf_map *map;
    pf_error *error;
    pf_geometry editor;
    bool is_infinite;
    pf_cell declared_size;
    bounds used;
    int64_t tile_count;

    uint32_t layer;
    pf_cell shifts[2][2]; /* what the layer's offset adds to a cell, by its parities */
    bool is_shifted;
    pf_tile_counter stored; /* a shifted layer's tiles, some of which may fall off the map */
} tile_reader;

/* The rectangle of tiles that one <data> or <chunk> holds. */
typedef struct {
    tile_reader *reader;
    const pf_node *node;
    pf_cell corner, size;
} block;

/* A tile goes to the cell that holds its centre. On a border, it goes the shorter way. */
static pf_status find_shifts(tile_reader *reader, const pf_tiled_layer *layer) {
    const double almost = 1 - 1e-9;
    pf_cell position = {0};
    PF_TRY(pf_node_integer(layer->node, "x", INT32_MIN, &position.x, reader->error));
    PF_TRY(pf_node_integer(layer->node, "y", INT32_MIN, &position.y, reader->error));
    reader->is_shifted = false;
    for (int32_t i = 0; i < 4; i++) {
        const pf_cell from = {i % 2, i / 2};
        const pf_point centre = pf_geometry_centre(
            &reader->editor, (pf_cell){from.x + position.x, from.y + position.y});
        const pf_cell to =
            pf_geometry_cell(&reader->editor, (pf_point){centre.x + layer->offset.x * almost,
                                                         centre.y + layer->offset.y * almost});
        reader->shifts[from.y][from.x] = (pf_cell){to.x - from.x, to.y - from.y};
        reader->is_shifted |= to.x != from.x || to.y != from.y;
    }
    return PF_OK;
}

static pf_status read_block(const pf_node *layer, block *read) {
    const tile_reader *reader = read->reader;
    pf_error *error = reader->error;
    const bool is_chunk = pf_node_is(read->node, "chunk");
    const pf_node *owner = is_chunk ? read->node : layer;
    if (is_chunk && !reader->is_infinite)
        return pf_node_fail(owner, error, "there are chunks, but the map is not infinite");
    if (!is_chunk) read->size = reader->declared_size;
    PF_TRY(pf_node_integer(owner, "width", 1, &read->size.x, error));
    PF_TRY(pf_node_integer(owner, "height", 1, &read->size.y, error));
    if (reader->is_infinite) {
        PF_TRY(
            pf_node_integer(owner, is_chunk ? "x" : "startx", INT32_MIN, &read->corner.x, error));
        return pf_node_integer(owner, is_chunk ? "y" : "starty", INT32_MIN, &read->corner.y, error);
    }
    const pf_cell size = reader->declared_size;
    if (read->size.x == size.x && read->size.y == size.y) return PF_OK;
    return pf_node_fail(layer, error, "its size is %dx%d, but the map's is %dx%d", read->size.x,
                        read->size.y, size.x, size.y);
}

typedef pf_status block_visitor(block *visited);

static pf_status visit_block(block visited, const pf_node *layer, block_visitor *visit) {
    PF_TRY(read_block(layer, &visited));
    return visit(&visited);
}

static pf_status each_block(tile_reader *reader, const pf_tiled_layer *layer,
                            block_visitor *visit) {
    const pf_node *data = pf_node_child(layer->node, "data");
    if (!data) return pf_node_fail(layer->node, reader->error, "there is no data");
    PF_TRY(find_shifts(reader, layer));
    PF_EACH_CHILD(chunk, data) {
        if (pf_node_is(chunk, "chunk"))
            PF_TRY(visit_block((block){.reader = reader, .node = chunk}, layer->node, visit));
    }
    if (reader->is_infinite && !pf_node_has_content(data)) return PF_OK;
    return visit_block((block){.reader = reader, .node = data}, layer->node, visit);
}

/* ---- Measuring ---- */

static void include(bounds *used, const block *tiles, pf_cell shift) {
    const int64_t left = (int64_t)tiles->corner.x + shift.x;
    const int64_t top = (int64_t)tiles->corner.y + shift.y;
    *used = (bounds){PF_MIN(used->left, left), PF_MIN(used->top, top),
                     PF_MAX(used->right, left + tiles->size.x),
                     PF_MAX(used->bottom, top + tiles->size.y)};
}

static pf_status measure_block(block *tiles) {
    tile_reader *reader = tiles->reader;
    bounds *used = &reader->used;
    for (int i = 0; reader->is_infinite && i < 4; i++)
        include(used, tiles, reader->shifts[i / 2][i % 2]);
    PF_TRY(pf_check_size(used->right - used->left, used->bottom - used->top, tiles->node->place,
                         reader->error));
    if (PF_MAX(PF_MAX(used->right, -used->left), PF_MAX(used->bottom, -used->top)) >
        PF_MAX_COORDINATE)
        return pf_node_fail(tiles->node, reader->error, "tiles lie over %d cells from 0,0",
                            PF_MAX_COORDINATE);
    reader->tile_count += (int64_t)tiles->size.x * tiles->size.y;
    if (reader->tile_count <= PF_MAX_TILES) return PF_OK;
    return pf_node_fail(tiles->node, reader->error,
                        "the map is over the limit of %d tiles on all its layers", PF_MAX_TILES);
}

static pf_status read_declared_size(tile_reader *reader, const pf_node *root) {
    const char *infinite = pf_node_string(root, "infinite");
    reader->is_infinite = strcmp(infinite, "1") == 0 || strcmp(infinite, "true") == 0;
    const int32_t least = reader->is_infinite ? 0 : 1;
    pf_cell *size = &reader->declared_size;
    PF_TRY(pf_node_integer(root, "width", least, &size->x, reader->error));
    PF_TRY(pf_node_integer(root, "height", least, &size->y, reader->error));
    reader->used = reader->is_infinite ? (bounds){INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN}
                                       : (bounds){0, 0, size->x, size->y};
    return reader->is_infinite ? PF_OK
                               : pf_check_size(size->x, size->y, root->place, reader->error);
}

static void move_corner(pf_geometry *geometry, pf_cell corner) {
    static const pf_stagger opposites[] = {[PF_ODD_R] = PF_EVEN_R,
                                           [PF_EVEN_R] = PF_ODD_R,
                                           [PF_ODD_Q] = PF_EVEN_Q,
                                           [PF_EVEN_Q] = PF_ODD_Q};
    geometry->corner = corner;
    if ((pf_shifts_columns(geometry) ? corner.x : corner.y) % 2 != 0)
        geometry->stagger = opposites[geometry->stagger];
}

static pf_status measure(tile_reader *reader, const pf_node *root, const pf_tiled_layer *layers) {
    pf_map *map = reader->map;
    PF_TRY(read_declared_size(reader, root));
    for (size_t i = 0; i < map->layer_count; i++)
        if (!map->layers[i].holds_objects) PF_TRY(each_block(reader, &layers[i], measure_block));
    const bounds used = reader->used;
    if (used.left > used.right)
        return pf_node_fail(root, reader->error,
                            "the map is infinite and has no tiles, so no size");
    move_corner(&map->geometry, (pf_cell){(int32_t)used.left, (int32_t)used.top});
    return pf_map_set_size(map, used.right - used.left, used.bottom - used.top, root->place,
                           reader->error);
}

/* ---- Painting ---- */

static pf_status add_stack(const block *tiles, pf_stack stack, uint32_t *number) {
    const tile_reader *reader = tiles->reader;
    if (stack.below != PF_EMPTY_STACK &&
        pf_stacks_top(&reader->map->stacks, stack.below).layer == stack.layer)
        return pf_node_fail(tiles->node, reader->error, "two chunks overlap");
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
static pf_status paint_cells(const block *tiles, uint32_t id, size_t first, size_t count) {
    const tile_reader *reader = tiles->reader;
    pf_map *map = reader->map;
    for (uint32_t *cell = map->cells + first, *end = cell + count; cell < end;) {
        const pf_stack stack = {id, reader->layer, *cell};
        uint32_t top = pf_stacks_find(&map->stacks, stack);
        if (top == PF_EMPTY_STACK) PF_TRY(add_stack(tiles, stack, &top));
        cell = replace_run(cell, end, top);
    }
    return PF_OK;
}

static pf_status paint_tile(const block *tiles, uint32_t id, pf_cell from) {
    const pf_map *map = tiles->reader->map;
    const pf_cell shift = tiles->reader->shifts[from.y % 2 != 0][from.x % 2 != 0];
    const int64_t x = (int64_t)from.x + shift.x - map->geometry.corner.x;
    const int64_t y = (int64_t)from.y + shift.y - map->geometry.corner.y;
    if (x < 0 || y < 0 || x >= map->width || y >= map->height) return PF_OK;
    return paint_cells(tiles, id, (size_t)(y * map->width + x), 1);
}

/* For a block that lies exactly on the map. */
static pf_status take_in_place(void *tiles, uint32_t id, size_t first, size_t count) {
    return paint_cells(tiles, id, first, count);
}

static pf_status take_one_by_one(void *context, uint32_t id, size_t first, size_t count) {
    const block *tiles = context;
    tile_reader *reader = tiles->reader;
    if (reader->is_shifted) PF_TRY(pf_tile_counter_add(&reader->stored, id, count));
    for (int32_t i = (int32_t)first; count > 0; count--, i++) {
        const pf_cell cell = {tiles->corner.x + i % tiles->size.x,
                              tiles->corner.y + i / tiles->size.x};
        PF_TRY(paint_tile(tiles, id, cell));
    }
    return PF_OK;
}

static pf_status paint_block(block *tiles) {
    const bool is_in_place = !tiles->reader->is_infinite && !tiles->reader->is_shifted;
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
    return status;
}

pf_status pf_read_tile_layers(const pf_node *root, const pf_tiled_layer *layers, pf_map *map,
                              pf_error *error) {
    tile_reader reader = {.map = map, .error = error, .editor = map->geometry};
    PF_TRY(measure(&reader, root, layers));
    for (; reader.layer < map->layer_count; reader.layer++)
        if (!map->layers[reader.layer].holds_objects)
            PF_TRY(paint_layer(&reader, &layers[reader.layer]));
    return PF_OK;
}
