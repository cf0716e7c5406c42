/* Many small allocations that are freed together. */
#ifndef PF_BASE_ARENA_H
#define PF_BASE_ARENA_H

#include "base/memory.h"

/* Begin with `(pf_arena){.allocator = ...}`. */
typedef struct {
    pf_allocator allocator;
    struct pf_arena_chunk *chunk;
    size_t used;  /* of the newest chunk */
    size_t bytes; /* of all chunks */
} pf_arena;

/* Zeroed memory. Like the functions below, it gives NULL if memory runs out. */
void *pf_arena_allocate(pf_arena *arena, size_t count, size_t size);
void *pf_arena_duplicate(pf_arena *arena, const void *items, size_t count, size_t size);

/* Copies of `size` bytes, with a final NUL. */
char *pf_arena_string(pf_arena *arena, const char *text, size_t size);
char *pf_arena_lower_case(pf_arena *arena, const char *text, size_t size);

/* Leaves the arena empty and usable. */
void pf_arena_free(pf_arena *arena);

#endif
