/* How a level differs from its map: new stacks, edited rows, large tiles, and the user's links and
 * fences. */
#ifndef PF_LEVEL_EDITS_H
#define PF_LEVEL_EDITS_H

#include "level/map.h"
#include "level/pairs.h"

/* A map's stacks, and after them those that edits have made. Stacks are only ever added, so a level
 * and its clones share one palette, and the rules' results for it. */
typedef struct {
    const pf_map *map;
    pf_stacks added;
    pf_tile_shapes shapes; /* of the large tiles that edits have laid */
    pf_arena arena;        /* for those shapes */
} pf_palette;

static inline uint32_t pf_palette_count(const pf_palette *palette) {
    return pf_stacks_count(&palette->map->stacks) + palette->added.filled;
}

static inline pf_stack pf_palette_top(const pf_palette *palette, uint32_t stack) {
    const pf_stacks *own = &palette->map->stacks;
    return stack <= own->filled ? pf_stacks_top(own, stack)
                                : pf_stacks_top(&palette->added, stack - own->filled);
}

/* A stack's number, with a pf_override in the top two bits, and below them a flag that an edit has
 * moved a large tile's shape onto or off the cell. A map's cells have neither. */
typedef uint32_t pf_content;
enum { PF_OVERRIDE_SHIFT = 30, PF_RESHAPED = 1 << 29 };

static inline pf_content pf_with_override(pf_content content, pf_override override) {
    return (content & ((1U << PF_OVERRIDE_SHIFT) - 1)) | (uint32_t) override << PF_OVERRIDE_SHIFT;
}
static inline uint32_t pf_content_stack(pf_content content) {
    return content & (PF_RESHAPED - 1);
}
static inline pf_override pf_content_override(pf_content content) {
    return (pf_override)(content >> PF_OVERRIDE_SHIFT);
}

typedef struct {
    const pf_map *map;
    pf_content **rows;    /* NULL until a cell is edited, and then for each row with no edit */
    size_t row_count;     /* of those that are not NULL */
    pf_pair_table links;  /* their costs */
    pf_pair_table fences; /* see fences.c */
    /* Each stands in for any large tile that the map has on the same cell and layer. */
    pf_large_tile *large_tiles;
    size_t large_tile_count;
} pf_edits;

static inline pf_edits pf_edits_none(const pf_map *map) {
    const pf_pair_table empty = {.pairs.allocator = map->arena.allocator};
    return (pf_edits){.map = map, .links = empty, .fences = empty};
}

pf_status pf_edits_copy(const pf_edits *edits, pf_edits *copy);
void pf_edits_free(pf_edits *edits);
size_t pf_edits_bytes(const pf_edits *edits);

static inline bool pf_row_is_edited(const pf_edits *edits, int32_t y) {
    return edits->rows && edits->rows[y];
}

static inline const pf_content *pf_edits_row(const pf_edits *edits, int32_t y) {
    const pf_map *map = edits->map;
    return pf_row_is_edited(edits, y) ? edits->rows[y] : map->cells + y * map->width;
}

static inline pf_content pf_edits_content(const pf_edits *edits, pf_cell cell) {
    return pf_edits_row(edits, cell.y)[cell.x];
}

/* The one of the tiles that is on the same cell and layer as `place`, or NULL. */
static inline pf_large_tile *pf_large_tile_at(pf_large_tile *tiles, size_t count,
                                              const pf_large_tile *place) {
    for (size_t i = 0; i < count; i++)
        if (pf_cells_equal(tiles[i].cell, place->cell) && tiles[i].layer == place->layer)
            return &tiles[i];
    return NULL;
}

#endif
