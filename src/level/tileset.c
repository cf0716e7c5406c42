#include "level/tileset.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/text.h"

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
    const pf_tile_facts *first = one, *second = other;
    return (first->id > second->id) - (first->id < second->id);
}

pf_status pf_tileset_set_tiles(pf_tileset *tileset, const pf_tile_facts *tiles, size_t count) {
    pf_tile_facts *sorted = pf_arena_duplicate(&tileset->arena, tiles, count, sizeof *tiles);
    if (!sorted) return PF_NO_MEMORY;
    qsort(sorted, count, sizeof *sorted, by_id);
    tileset->tiles = sorted;
    tileset->tile_count = count;
    return PF_OK;
}

const pf_tile_facts *pf_tileset_tile(const pf_tileset *tileset, uint32_t id) {
    if (tileset->tile_count == 0) return NULL;
    const pf_tile_facts wanted = {.id = id};
    return bsearch(&wanted, tileset->tiles, tileset->tile_count, sizeof wanted, by_id);
}
