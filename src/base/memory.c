/* Blocks, growable arrays and arenas. */
#include "base/memory.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 8 };

static void *call_allocator(pf_allocator allocator, void *block, size_t old_size, size_t new_size) {
    if (allocator.resize) return allocator.resize(allocator.context, block, old_size, new_size);
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

void *pf_resize(const pf_allocator *allocator, void *block, size_t count, size_t size) {
    if (size > 0 && count > (SIZE_MAX / 2) / size) return NULL;
    pf_allocation_header *header = block ? (pf_allocation_header *)block - 1 : NULL;
    header =
        call_allocator(pf_allocator_copy(allocator), header,
                       header ? sizeof *header + header->size : 0, sizeof *header + count * size);
    if (!header) return NULL;
    header->size = count * size;
    return header + 1;
}

void *pf_allocate(const pf_allocator *allocator, size_t count, size_t size) {
    return pf_resize(allocator, NULL, count, size);
}

void *pf_allocate_zeroed(const pf_allocator *allocator, size_t count, size_t size) {
    void *block = pf_allocate(allocator, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *pf_duplicate(const pf_allocator *allocator, const void *items, size_t count, size_t size) {
    void *block = pf_allocate(allocator, count, size);
    return block && count > 0 ? memcpy(block, items, count * size) : block;
}

void pf_free(const pf_allocator *allocator, const void *block) {
    if (!block) return;
    pf_allocation_header *header = (pf_allocation_header *)block - 1;
    call_allocator(pf_allocator_copy(allocator), header, sizeof *header + header->size, 0);
}

char *pf_file_buffer(const pf_allocator *allocator, size_t size) {
    char *buffer = pf_allocate(allocator, size + 1, 1);
    if (buffer) buffer[size] = '\0';
    return buffer;
}

pf_status pf_enlarge(const pf_allocator *allocator, void *pointer_to_array, size_t count,
                     size_t size) {
    void *array = NULL;
    memcpy(&array, pointer_to_array, sizeof array);
    const size_t capacity = pf_allocation_size(array) / size;
    array = pf_resize(allocator, array,
                      PF_MAX(count, PF_MAX(capacity + capacity / 2, FIRST_CAPACITY)), size);
    if (!array) return PF_NO_MEMORY;
    memcpy(pointer_to_array, &array, sizeof array);
    return PF_OK;
}

size_t pf_sort_unique(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *)) {
    if (count < 2) return count;
    qsort(items, count, size, compare);
    char *bytes = items;
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (compare(bytes + i * size, bytes + (kept - 1) * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}

/* ---- Arenas ---- */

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

void pf_arena_free(pf_arena *arena) {
    /* The arena itself may live in one of its chunks. */
    const pf_arena old = *arena;
    *arena = (pf_arena){.allocator = old.allocator};
    for (struct pf_arena_chunk *chunk = old.chunk, *older = NULL; chunk; chunk = older) {
        older = chunk->older;
        pf_free(&old.allocator, chunk);
    }
}
