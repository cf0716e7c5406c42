#include "level/palette.h"

#include <string.h>

#include "base/text.h"

/* Its own name, or that after its groups', as in "Upstairs/Walls". */
static bool is_called(const pf_layer *layer, const char *name) {
    if (pf_same_word(name, layer->name)) return true;
    for (size_t i = 0; i < layer->group_count; i++) {
        if (!pf_starts_with_word(name, layer->groups[i])) return false;
        name += strlen(layer->groups[i]);
        if (*name++ != '/') return false;
    }
    return pf_same_word(name, layer->name);
}

static bool answers_to(const pf_layer *layer, const char *name, bool decoration) {
    return !layer->holds_objects && layer->is_decoration == decoration &&
           (!name || is_called(layer, name));
}

static bool find_layer(const pf_palette *palette, uint32_t stack, const char *name, bool decoration,
                       uint32_t *layer) {
    const pf_map *map = palette->map;
    for (; stack != PF_EMPTY_STACK; stack = pf_palette_top(palette, stack).below) {
        *layer = pf_palette_top(palette, stack).layer;
        if (answers_to(&map->layers[*layer], name, decoration)) return true;
    }
    for (*layer = 0; *layer < map->layer_count; ++*layer)
        if (answers_to(&map->layers[*layer], name, decoration)) return true;
    return false;
}

pf_status pf_palette_layer(const pf_palette *palette, uint32_t stack, const char *name,
                           uint32_t *layer) {
    const bool found = find_layer(palette, stack, name, false, layer) ||
                       find_layer(palette, stack, name, true, layer);
    return found ? PF_OK : PF_NOT_FOUND;
}

pf_tile pf_palette_tile(const pf_palette *palette, uint32_t stack, uint32_t layer) {
    for (; stack != PF_EMPTY_STACK; stack = pf_palette_top(palette, stack).below)
        if (pf_palette_top(palette, stack).layer == layer)
            return pf_palette_top(palette, stack).tile;
    return PF_NO_TILE;
}

/* Lays a tile on `stack`, which becomes the result. */
static pf_status lay(pf_palette *palette, uint32_t *stack, uint32_t layer, pf_tile tile) {
    const pf_stack top = {tile, layer, *stack};
    *stack = pf_stacks_find(&palette->map->stacks, top);
    if (*stack != PF_EMPTY_STACK) return PF_OK;
    PF_TRY(pf_stacks_add(&palette->added, top, stack));
    *stack += palette->map->stacks.filled;
    return PF_OK;
}

pf_status pf_palette_replace(pf_palette *palette, uint32_t stack, uint32_t layer, pf_tile tile,
                             uint32_t *result) {
    uint32_t lifted[PF_MAX_LAYERS];
    size_t count = 0;
    while (stack != PF_EMPTY_STACK && pf_palette_top(palette, stack).layer >= layer) {
        const pf_stack top = pf_palette_top(palette, stack);
        if (top.layer > layer && count < PF_COUNT(lifted)) lifted[count++] = stack;
        stack = top.below;
    }
    if (tile != PF_NO_TILE) PF_TRY(lay(palette, &stack, layer, tile));
    while (count > 0) {
        const pf_stack top = pf_palette_top(palette, lifted[--count]);
        PF_TRY(lay(palette, &stack, top.layer, top.tile));
    }
    *result = stack;
    return PF_OK;
}
