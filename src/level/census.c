#include "level/census.h"

#include <stdlib.h>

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

/* Adds to a census whose items end at `end`, and returns their new end. Tiles come in order. */
static pf_tile_count *tally(pf_census *census, pf_tile_count *end, pf_tile tile, size_t count) {
    if (census->count == 0) census->items = end;
    if (census->count == 0 || end[-1].tile != tile) {
        (end++)->tile = tile;
        census->count++;
    }
    end[-1].count += count;
    return end;
}

pf_status pf_map_census(const pf_map *map, pf_arena *arena, const pf_census **layers) {
    const uint32_t stack_count = pf_stacks_count(&map->stacks);
    pf_census *made = pf_arena_allocate(arena, map->layer_count, sizeof *made);
    pf_tile_count *end = pf_arena_allocate(arena, stack_count, sizeof *end);
    stack_use *uses = pf_arena_allocate(arena, stack_count, sizeof *uses);
    if (!made || !end || !uses) return PF_NO_MEMORY;
    count_uses(map, uses);
    qsort(uses + 1, stack_count - 1, sizeof *uses, by_layer_and_tile);
    for (const stack_use *use = uses + 1; use < uses + stack_count; use++)
        if (use->cells > 0 && use->top.tile != PF_NO_TILE)
            end = tally(&made[use->top.layer], end, use->top.tile, use->cells);
    for (size_t i = 0; i < map->layer_count; i++)
        if (map->layers[i].stored_tiles)
            made[i] = (pf_census){map->layers[i].stored_tiles, map->layers[i].stored_tile_count};
    *layers = made;
    return PF_OK;
}
