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
    pf_block_header *header = block ? (pf_block_header *)block - 1 : NULL;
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
    pf_block_header *header = (pf_block_header *)block - 1;
    call_allocator(pf_allocator_copy(allocator), header, sizeof *header + header->size, 0);
}

pf_status pf_enlarge(const pf_allocator *allocator, void *pointer_to_array, size_t count,
                     size_t size) {
    void *array = NULL;
    memcpy(&array, pointer_to_array, sizeof array);
    const size_t capacity = pf_block_size(array) / size;
    array = pf_resize(allocator, array,
                      PF_MAX(count, PF_MAX(capacity + capacity / 2, FIRST_CAPACITY)), size);
    if (!array) return PF_NO_MEMORY;
    memcpy(pointer_to_array, &array, sizeof array);
    return PF_OK;
}
