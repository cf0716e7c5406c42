/* An allocator that exits when memory runs out, and the helpers that rely on it. */
#include "cli/memory.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/cli.h"

_Noreturn void pf_out_of_memory(void) {
    fputs("pathfind: out of memory\n", stderr);
    fflush(stdout);
    _Exit(PF_RESULT_ERROR);
}

void pf_require_memory(pf_status status) {
    if (status != PF_OK) pf_out_of_memory();
}

static void *resize_or_exit(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    void *resized = realloc(block, new_size);
    if (!resized) pf_out_of_memory();
    return resized;
}

const pf_allocator pf_tool_memory = {.resize = resize_or_exit};

void *pf_grow(void *array, size_t count, size_t size) {
    pf_require_memory(pf_make_room(&pf_tool_memory, &array, count, size));
    return array;
}

bool pf_add_if_new(pf_index *index, const void *key, size_t size, uint32_t *number) {
    const uint32_t known = index->count;
    pf_require_memory(pf_index_add(index, key, size, number));
    return *number == known;
}
