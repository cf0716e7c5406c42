/* The tool's own memory. Where the library must survive a failed allocation, the tool just exits,
 * so nothing taken from this allocator needs checking. */
#ifndef PF_CLI_MEMORY_H
#define PF_CLI_MEMORY_H

#include "base/index.h"
#include "base/memory.h"
#include "base/text.h"

extern const pf_allocator pf_tool_memory;

_Noreturn void pf_out_of_memory(void);

/* For a call to the library that can fail only by running out of memory. */
void pf_require_memory(pf_status status);

/* Returns the array, which is NULL at first, with room for `count` items. */
void *pf_grow(void *array, size_t count, size_t size);

#define PF_APPEND(array, count, ...)                                                               \
    ((array) = pf_grow(array, (count) + 1, sizeof((array)[0])), (array)[(count)++] = __VA_ARGS__)

/* Finds the key's number, adding the key if need be. Returns whether it was added. */
bool pf_add_if_new(pf_index *index, const void *key, size_t size, uint32_t *number);

#endif
