/* A map's stacks, and after them those that edits have made. Stacks are only ever added, so a level
 * and its clones share one palette and what the rules made of it. */
#ifndef PF_LEVEL_PALETTE_H
#define PF_LEVEL_PALETTE_H

#include "level/map.h"

typedef struct {
    const pf_map *map;
    pf_stacks added;
} pf_palette;

static inline uint32_t pf_palette_count(const pf_palette *palette) {
    return pf_stacks_count(&palette->map->stacks) + palette->added.filled;
}

static inline pf_stack pf_palette_top(const pf_palette *palette, uint32_t stack) {
    const pf_stacks *own = &palette->map->stacks;
    return stack <= own->filled ? pf_stacks_top(own, stack)
                                : pf_stacks_top(&palette->added, stack - own->filled);
}

/* The layer that `name` means in this stack: the topmost of that name with a tile there, else the
 * first. NULL stands for any name. Fails if the map has no such layer of tiles. */
pf_status pf_palette_layer(const pf_palette *palette, uint32_t stack, const char *name,
                           uint32_t *layer);

/* PF_NO_TILE if the stack has none on that layer. */
pf_tile pf_palette_tile(const pf_palette *palette, uint32_t stack, uint32_t layer);

/* The stack that has `tile` on this layer, and is otherwise the same. */
pf_status pf_palette_replace(pf_palette *palette, uint32_t stack, uint32_t layer, pf_tile tile,
                             uint32_t *result);

#endif
