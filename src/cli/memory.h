/* The tool's own memory. Where the library must survive a failed allocation, the tool just stops,
 * so nothing taken from this allocator needs checking. */
#ifndef PF_CLI_MEMORY_H
#define PF_CLI_MEMORY_H

#include "base/index.h"
#include "base/memory.h"
#include "base/text.h"

extern const pf_allocator pf_tool_memory;

_Noreturn void pf_out_of_memory(void);

/* For a call to the library that can fail only for want of memory. */
void pf_need_memory(pf_status status);

/* Gives the array, which is NULL at first, with room for `count` items. */
void *pf_grow(void *array, size_t count, size_t size);

#define PF_APPEND(array, count, ...)                                                               \
    ((array) = pf_grow(array, (count) + 1, sizeof((array)[0])), (array)[(count)++] = __VA_ARGS__)

/* Gives the key its number in an index of the tool's, and says whether it had none before. */
bool pf_is_new(pf_index *index, const void *key, size_t size, uint32_t *number);

/* A formatted string that lasts as long as the arena. */
const char *pf_phrase(pf_arena *arena, const char *pattern, ...) PF_PRINTF(2, 3);

/* Moves the text into the arena. */
const char *pf_keep_text(pf_arena *arena, pf_text *text);

#endif
