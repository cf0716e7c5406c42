/* Memory from the host's allocator: blocks, growable arrays and arenas. A block stores its own
 * size, because that allocator must be told it. */
#ifndef PF_BASE_MEMORY_H
#define PF_BASE_MEMORY_H

#include <string.h>

#include "pathfind_base.h"

#define PF_COUNT(array) (sizeof(array) / sizeof *(array))
#define PF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PF_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Returns a failing status from the calling function. */
#define PF_TRY(call)                                                                               \
    do {                                                                                           \
        const pf_status tried = (call);                                                            \
        if (tried != PF_OK) return tried;                                                          \
    } while (0)

/* Two words, so that the block after it keeps the allocator's alignment. */
typedef struct {
    size_t size, padding;
} pf_allocation_header;

/* The allocator to keep for one that a caller passed, which may be NULL. */
static inline pf_allocator pf_allocator_copy(const pf_allocator *allocator) {
    return allocator ? *allocator : (pf_allocator){0};
}

/* These return NULL if memory runs out or count * size overflows; pf_resize then keeps `block`. */
void *pf_allocate(const pf_allocator *allocator, size_t count, size_t size);
void *pf_allocate_zeroed(const pf_allocator *allocator, size_t count, size_t size);
void *pf_duplicate(const pf_allocator *allocator, const void *items, size_t count, size_t size);
void *pf_resize(const pf_allocator *allocator, void *block, size_t count, size_t size);

/* `allocator` may lie inside the block. */
void pf_free(const pf_allocator *allocator, const void *block);

/* 0 for NULL. */
static inline size_t pf_allocation_size(const void *block) {
    return block ? ((const pf_allocation_header *)block - 1)->size : 0;
}

/* ---- Growable arrays ---- */

/* The slow path of pf_make_room. */
pf_status pf_enlarge(const pf_allocator *allocator, void *pointer_to_array, size_t count,
                     size_t size);

/* Makes the array that `pointer_to_array` points at hold `count` items, with room to grow. */
static inline pf_status pf_make_room(const pf_allocator *allocator, void *pointer_to_array,
                                     size_t count, size_t size) {
    void *array = NULL;
    memcpy(&array, pointer_to_array, sizeof array);
    if (count <= pf_allocation_size(array) / size) return PF_OK;
    return pf_enlarge(allocator, pointer_to_array, count, size);
}

/* `array` is a pointer variable, NULL at first. */
#define PF_RESERVE(allocator, array, count)                                                        \
    pf_make_room(allocator, &(array), count, sizeof *(array))

/* Sorts an array, keeps one of each run of equal items, and returns how many are left. */
size_t pf_sort_unique(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *));

/* ---- Arenas ---- */

/* Many small allocations that are freed together. Begin with `(pf_arena){.allocator = ...}`. */
typedef struct {
    pf_allocator allocator;
    struct pf_arena_chunk *chunk;
    size_t used;  /* of the newest chunk */
    size_t bytes; /* of all chunks */
} pf_arena;

/* Zeroed memory. Like the functions below, it returns NULL if memory runs out. */
void *pf_arena_allocate(pf_arena *arena, size_t count, size_t size);
void *pf_arena_duplicate(pf_arena *arena, const void *items, size_t count, size_t size);

/* A copy of `size` bytes, with a final NUL. */
char *pf_arena_string(pf_arena *arena, const char *text, size_t size);

static inline char *pf_arena_strdup(pf_arena *arena, const char *text) {
    return pf_arena_string(arena, text, strlen(text));
}

/* Leaves the arena empty and usable. */
void pf_arena_free(pf_arena *arena);

#endif
