/* Arrays that begin on a cache line, which the host's allocator does not promise. */
#ifndef PF_CORE_GRID_ALIGNED_H
#define PF_CORE_GRID_ALIGNED_H

#include "base/compiler.h"
#include "base/memory.h"

/* Zeroed, it is empty. Free `memory`. */
typedef struct {
    void *memory;
    char *bytes;
    size_t room;
} pf_aligned;

static inline pf_status pf_aligned_grow(pf_aligned *array, const pf_allocator *allocator,
                                        size_t size) {
    const size_t room = PF_MAX(size, array->room + array->room / 2);
    const ptrdiff_t old_start = array->memory ? array->bytes - (char *)array->memory : 0;
    char *memory = pf_resize(allocator, array->memory, 1, room + PF_CACHE_LINE);
    if (!memory) return PF_NO_MEMORY;
    char *bytes = pf_cache_aligned(memory);
    if (bytes != memory + old_start) memmove(bytes, memory + old_start, array->room);
    *array = (pf_aligned){memory, bytes, room};
    return PF_OK;
}

/* Makes room for `size` bytes, and keeps those that it has. */
PF_INLINE pf_status pf_aligned_reserve(pf_aligned *array, const pf_allocator *allocator,
                                       size_t size) {
    return PF_RARELY(size > array->room) ? pf_aligned_grow(array, allocator, size) : PF_OK;
}

#endif
