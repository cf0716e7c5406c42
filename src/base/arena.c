#include "base/arena.h"

#include <string.h>

#include "base/words.h"

enum { SMALLEST_CHUNK = 960, LARGEST_CHUNK = 1 << 20 };

struct pf_arena_chunk {
    struct pf_arena_chunk *older;
    size_t capacity;
    uint64_t data[];
};

static bool add_chunk(pf_arena *arena, size_t needed) {
    const size_t usual = PF_MIN(PF_MAX(arena->bytes, SMALLEST_CHUNK), LARGEST_CHUNK);
    const size_t capacity = PF_MAX(needed, usual);
    struct pf_arena_chunk *chunk = pf_allocate(&arena->allocator, 1, sizeof *chunk + capacity);
    if (!chunk) return false;
    chunk->older = arena->chunk;
    chunk->capacity = capacity;
    arena->chunk = chunk;
    arena->used = 0;
    arena->bytes += capacity;
    return true;
}

void *pf_arena_allocate(pf_arena *arena, size_t count, size_t size) {
    if (size > 0 && count > (SIZE_MAX / 2) / size) return NULL;
    const size_t needed = (count * size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
    const bool fits = arena->chunk && needed <= arena->chunk->capacity - arena->used;
    if (!fits && !add_chunk(arena, needed)) return NULL;
    void *block = (char *)arena->chunk->data + arena->used;
    arena->used += needed;
    return memset(block, 0, needed);
}

void *pf_arena_duplicate(pf_arena *arena, const void *items, size_t count, size_t size) {
    void *block = pf_arena_allocate(arena, count, size);
    return block && count > 0 ? memcpy(block, items, count * size) : block;
}

char *pf_arena_string(pf_arena *arena, const char *text, size_t size) {
    char *copy = pf_arena_allocate(arena, size + 1, 1);
    return copy && size > 0 ? memcpy(copy, text, size) : copy;
}

char *pf_arena_lower_case(pf_arena *arena, const char *text, size_t size) {
    char *copy = pf_arena_string(arena, text, size);
    for (size_t i = 0; copy && i < size; i++) copy[i] = pf_lower(copy[i]);
    return copy;
}

void pf_arena_free(pf_arena *arena) {
    /* The arena itself may live in one of its chunks. */
    const pf_arena old = *arena;
    *arena = (pf_arena){.allocator = old.allocator};
    for (struct pf_arena_chunk *chunk = old.chunk, *older = NULL; chunk; chunk = older) {
        older = chunk->older;
        pf_free(&old.allocator, chunk);
    }
}
