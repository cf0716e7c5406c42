/* Building a map, with its tilesets and its stacks of tiles. */
#include "level/map.h"

#include <assert.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"

/* ---- Tilesets ---- */

bool pf_is_false(const char *value) {
    return !*value || pf_same_word(value, "false") || pf_same_word(value, "0") ||
           pf_same_word(value, "no") || pf_same_word(value, "none");
}

pf_status pf_tileset_create(const pf_allocator *allocator, pf_tileset **tileset) {
    pf_arena arena = {.allocator = pf_allocator_copy(allocator)};
    pf_tileset *made = pf_arena_allocate(&arena, 1, sizeof *made);
    *tileset = made;
    if (!made) return PF_NO_MEMORY;
    atomic_init(&made->references, 1);
    made->arena = arena;
    made->name = "";
    return PF_OK;
}

pf_tileset *pf_tileset_retain(pf_tileset *tileset) {
    atomic_fetch_add(&tileset->references, 1);
    return tileset;
}

void pf_tileset_release(pf_tileset *tileset) {
    if (tileset && atomic_fetch_sub(&tileset->references, 1) == 1) pf_arena_free(&tileset->arena);
}

static int by_id(const void *one, const void *other) {
    const pf_tile_info *first = one, *second = other;
    return (first->id > second->id) - (first->id < second->id);
}

pf_status pf_tileset_set_tiles(pf_tileset *tileset, const pf_tile_info *tiles, size_t count) {
    pf_tile_info *sorted = pf_arena_duplicate(&tileset->arena, tiles, count, sizeof *tiles);
    if (!sorted) return PF_NO_MEMORY;
    qsort(sorted, count, sizeof *sorted, by_id);
    tileset->tiles = sorted;
    tileset->tile_count = count;
    return PF_OK;
}

const pf_tile_info *pf_tileset_tile(const pf_tileset *tileset, uint32_t id) {
    if (tileset->tile_count == 0) return NULL;
    const pf_tile_info wanted = {.id = id};
    return bsearch(&wanted, tileset->tiles, tileset->tile_count, sizeof wanted, by_id);
}

/* ---- Stacks: a hash set with linear probing, at most a quarter full ---- */

enum { FIRST_SLOT_COUNT = 32, SLOTS_PER_STACK = 4 };

static pf_status double_slots(pf_stacks *stacks) {
    const uint32_t slot_count = PF_MAX(2 * stacks->slot_count, FIRST_SLOT_COUNT);
    PF_TRY(PF_RESERVE(&stacks->allocator, stacks->tops, slot_count / SLOTS_PER_STACK + 1));
    uint32_t *slots = pf_allocate_zeroed(&stacks->allocator, slot_count, sizeof *slots);
    if (!slots) return PF_NO_MEMORY;
    pf_free(&stacks->allocator, stacks->slots);
    stacks->slots = slots;
    stacks->slot_count = slot_count;
    for (uint32_t number = 1; number <= stacks->filled; number++)
        *pf_stacks_slot(stacks, stacks->tops[number]) = number;
    return PF_OK;
}

pf_status pf_stacks_add(pf_stacks *stacks, pf_stack stack, uint32_t *number) {
    uint32_t found = pf_stacks_find(stacks, stack);
    if (found == PF_EMPTY_STACK) {
        if (stacks->filled == PF_MAX_STACKS) return PF_BAD_INPUT;
        if (stacks->filled == stacks->slot_count / SLOTS_PER_STACK) PF_TRY(double_slots(stacks));
        found = ++stacks->filled;
        stacks->tops[found] = stack;
        *pf_stacks_slot(stacks, stack) = found;
    }
    *number = found;
    return PF_OK;
}

size_t pf_stacks_bytes(const pf_stacks *stacks) {
    return pf_allocation_size(stacks->slots) + pf_allocation_size(stacks->tops);
}

void pf_stacks_free(pf_stacks *stacks) {
    pf_free(&stacks->allocator, stacks->slots);
    pf_free(&stacks->allocator, stacks->tops);
    *stacks = (pf_stacks){.allocator = stacks->allocator};
}

/* ---- Maps ---- */

pf_status pf_map_create(const pf_allocator *allocator, const char *file, pf_format format,
                        pf_map **map) {
    *map = NULL;
    pf_arena arena = {.allocator = pf_allocator_copy(allocator)};
    pf_map *made = pf_arena_allocate(&arena, 1, sizeof *made);
    if (!made) return PF_NO_MEMORY;
    made->file = made->full_path = pf_arena_strdup(&arena, file);
    made->name = pf_arena_string(&arena, pf_path_name(file), pf_path_stem_size(file));
    if (!made->file || !made->name) {
        pf_arena_free(&arena);
        return PF_NO_MEMORY;
    }
    atomic_init(&made->references, 1);
    made->arena = arena;
    made->stacks.allocator = arena.allocator;
    made->format = format;
    made->from_editor =
        format == PF_FORMAT_TMX || format == PF_FORMAT_TMJ || format == PF_FORMAT_LDTK;
    *map = made;
    return PF_OK;
}

pf_map *pf_map_retain(pf_map *map) {
    atomic_fetch_add(&map->references, 1);
    return map;
}

/* Everything that a map holds outside its arena, stacks and tilesets. */
#define BLOCKS_OF(map)                                                                             \
    (map)->cells, (map)->layers, (map)->tilesets, (map)->objects, (map)->borders, (map)->rows,     \
        (map)->text, (map)->large_tiles

void pf_map_release(pf_map *map) {
    if (!map || atomic_fetch_sub(&map->references, 1) > 1) return;
    for (size_t i = 0; i < map->tileset_count; i++) pf_tileset_release(map->tilesets[i].tileset);
    const void *blocks[] = {BLOCKS_OF(map)};
    for (size_t i = 0; i < PF_COUNT(blocks); i++) pf_free(&map->arena.allocator, blocks[i]);
    pf_stacks_free(&map->stacks);
    pf_arena_free(&map->arena);
}

size_t pf_map_bytes(const pf_map *map) {
    size_t bytes = map->arena.bytes + pf_stacks_bytes(&map->stacks);
    const void *blocks[] = {BLOCKS_OF(map)};
    for (size_t i = 0; i < PF_COUNT(blocks); i++) bytes += pf_allocation_size(blocks[i]);
    return bytes;
}

pf_status pf_check_size(int64_t width, int64_t height, pf_place place, pf_error *error) {
    if (width <= 0 || height <= 0) return pf_fail(error, place, "the level has no cells");
    if (width > PF_MAX_SIDE || height > PF_MAX_SIDE || width * height > PF_MAX_CELLS)
        return pf_fail(error, place,
                       "%" PRId64 "x%" PRId64
                       " cells are over the limit of %d a side and %d in all",
                       width, height, PF_MAX_SIDE, PF_MAX_CELLS);
    return PF_OK;
}

pf_status pf_map_set_size(pf_map *map, int64_t width, int64_t height, pf_place place,
                          pf_error *error) {
    PF_TRY(pf_check_size(width, height, place, error));
    pf_free(&map->arena.allocator, map->cells);
    map->cells =
        pf_allocate_zeroed(&map->arena.allocator, (size_t)(width * height), sizeof *map->cells);
    map->width = (int32_t)width;
    map->height = (int32_t)height;
    map->bounds = (pf_box){.last = {map->width - 1, map->height - 1}};
    return map->cells ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_map_add_layer(pf_map *map, pf_layer layer, pf_error *error) {
    if (map->layer_count == PF_MAX_LAYERS)
        return pf_fail(error, (pf_place){.file = map->file, .line = layer.line},
                       "the level is over the limit of %d layers", PF_MAX_LAYERS);
    PF_TRY(PF_RESERVE(&map->arena.allocator, map->layers, map->layer_count + 1));
    if (!layer.name) layer.name = "";
    if (!layer.class_name) layer.class_name = "";
    map->layers[map->layer_count++] = layer;
    return PF_OK;
}

pf_status pf_map_add_tileset(pf_map *map, pf_tileset *tileset, uint32_t first_id) {
    PF_TRY(PF_RESERVE(&map->arena.allocator, map->tilesets, map->tileset_count + 1));
    map->tilesets[map->tileset_count++] = (pf_tileset_use){pf_tileset_retain(tileset), first_id};
    return PF_OK;
}

pf_status pf_map_add_stack(pf_map *map, pf_stack stack, uint32_t *number, pf_error *error) {
    assert(stack.below < pf_stacks_count(&map->stacks));
    const pf_status status = pf_stacks_add(&map->stacks, stack, number);
    if (status != PF_BAD_INPUT) return status;
    return pf_fail(error, (pf_place){.file = map->file},
                   "the level is over the limit of %d different stacks of tiles", PF_MAX_STACKS);
}

pf_status pf_map_flood_fill(const pf_map *map, uint8_t *labels, pf_cell start, uint8_t from,
                            uint8_t to) {
    if (!pf_map_holds(map, start) || labels[start.y * map->width + start.x] != from) return PF_OK;
    const int32_t width = map->width, cell_count = width * map->height;
    int32_t *pending = NULL;
    size_t count = 0;
    pf_status status = PF_OK;
    /* Scanline fill: relabel a whole run, then queue each run above and below it. */
    for (int32_t at = start.y * width + start.x; status == PF_OK; at = pending[--count]) {
        const int32_t row = at - at % width;
        int32_t first = at, end = at;
        while (end < row + width && labels[end] == from) labels[end++] = to;
        while (end > at && first > row && labels[first - 1] == from) labels[--first] = to;
        status = PF_RESERVE(&map->arena.allocator, pending, count + (size_t)(end - first) + 2);
        for (int32_t step = -width; pending && status == PF_OK && step <= width; step += 2 * width)
            for (int32_t i = PF_MAX(first + step, 0); i < PF_MIN(end + step, cell_count); i++)
                if (labels[i] == from && (i == first + step || labels[i - 1] != from))
                    pending[count++] = i;
        if (count == 0) break;
    }
    pf_free(&map->arena.allocator, pending);
    return status;
}

pf_place pf_map_place(const pf_map *map, pf_cell cell) {
    if (!map->rows || !pf_map_holds(map, cell)) return (pf_place){.file = map->file};
    if (map->locate) return map->locate(map, cell);
    return (pf_place){map->file, map->rows[cell.y].line, map->rows[cell.y].column + cell.x};
}

const pf_tileset *pf_tile_source(const pf_map *map, uint32_t layer, pf_tile tile,
                                 uint32_t *local_id) {
    *local_id = (uint32_t)tile;
    if (tile < 0 || tile > UINT32_MAX) return NULL;
    if (map->layers[layer].tileset || map->format == PF_FORMAT_LDTK)
        return map->layers[layer].tileset;
    size_t after = 0;
    for (size_t high = map->tileset_count; after < high;) {
        const size_t middle = after + (high - after) / 2;
        if (map->tilesets[middle].first_id <= tile)
            after = middle + 1;
        else
            high = middle;
    }
    if (after == 0) return NULL;
    *local_id -= map->tilesets[after - 1].first_id;
    return map->tilesets[after - 1].tileset;
}

/* ---- Counting tiles ---- */

typedef struct {
    pf_stack top;
    size_t cells; /* those whose stack is this one, or is built on it */
} stack_use;

static int by_layer_and_tile(const void *one, const void *other) {
    const pf_stack *first = &((const stack_use *)one)->top;
    const pf_stack *second = &((const stack_use *)other)->top;
    if (first->layer != second->layer) return first->layer > second->layer ? 1 : -1;
    return (first->tile > second->tile) - (first->tile < second->tile);
}

static void count_uses(const pf_map *map, stack_use *uses) {
    const size_t cell_count = (size_t)map->width * (size_t)map->height;
    for (size_t i = 0; i < cell_count; i++) uses[map->cells[i]].cells++;
    for (uint32_t number = map->stacks.filled; number > PF_EMPTY_STACK; number--) {
        uses[number].top = pf_stacks_top(&map->stacks, number);
        uses[uses[number].top.below].cells += uses[number].cells;
    }
}

/* Adds to a histogram whose items end at `end`, and returns their new end. Tiles come in order. */
static pf_tile_count *add_to_histogram(pf_tile_histogram *histogram, pf_tile_count *end,
                                       pf_tile tile, size_t count) {
    if (histogram->count == 0) histogram->items = end;
    if (histogram->count == 0 || end[-1].tile != tile) {
        (end++)->tile = tile;
        histogram->count++;
    }
    end[-1].count += count;
    return end;
}

pf_status pf_map_histograms(const pf_map *map, pf_arena *arena, const pf_tile_histogram **layers) {
    const uint32_t stack_count = pf_stacks_count(&map->stacks);
    pf_tile_histogram *made = pf_arena_allocate(arena, map->layer_count, sizeof *made);
    pf_tile_count *end = pf_arena_allocate(arena, stack_count, sizeof *end);
    stack_use *uses = pf_arena_allocate(arena, stack_count, sizeof *uses);
    if (!made || !end || !uses) return PF_NO_MEMORY;
    count_uses(map, uses);
    qsort(uses + 1, stack_count - 1, sizeof *uses, by_layer_and_tile);
    for (const stack_use *use = uses + 1; use < uses + stack_count; use++)
        if (use->cells > 0 && use->top.tile != PF_NO_TILE)
            end = add_to_histogram(&made[use->top.layer], end, use->top.tile, use->cells);
    for (size_t i = 0; i < map->layer_count; i++)
        if (map->layers[i].stored_tiles.items) made[i] = map->layers[i].stored_tiles;
    *layers = made;
    return PF_OK;
}

pf_status pf_tile_counter_add(pf_tile_counter *counter, uint32_t id, size_t count) {
    const uint32_t unused = counter->ids.count;
    PF_TRY(PF_RESERVE(&counter->ids.allocator, counter->counts, unused + 1));
    counter->counts[unused] = (pf_tile_count){id, 0};
    uint32_t number;
    PF_TRY(pf_index_add(&counter->ids, &id, sizeof id, &number));
    counter->counts[number].count += count;
    return PF_OK;
}

static int compare_tiles(const void *one, const void *other) {
    const pf_tile_count *first = one, *second = other;
    return (first->tile > second->tile) - (first->tile < second->tile);
}

pf_status pf_tile_counter_store(pf_tile_counter *counter, pf_arena *arena, pf_layer *layer) {
    const size_t count = counter->ids.count;
    if (count == 0) return PF_OK;
    qsort(counter->counts, count, sizeof *counter->counts, compare_tiles);
    layer->stored_tiles = (pf_tile_histogram){
        pf_arena_duplicate(arena, counter->counts, count, sizeof *counter->counts), count};
    return layer->stored_tiles.items ? PF_OK : PF_NO_MEMORY;
}

void pf_tile_counter_free(pf_tile_counter *counter) {
    pf_free(&counter->ids.allocator, counter->counts);
    pf_index_free(&counter->ids);
}
