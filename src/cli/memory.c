#include "cli/memory.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/request.h"

_Noreturn void pf_out_of_memory(void) {
    fputs("pathfind: out of memory\n", stderr);
    fflush(stdout);
    _Exit(PF_TROUBLE);
}

void pf_need_memory(pf_status status) {
    if (status != PF_OK) pf_out_of_memory();
}

static void *resize_or_stop(void *context, void *block, size_t old_size, size_t new_size) {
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

const pf_allocator pf_tool_memory = {.resize = resize_or_stop};

const char *pf_keep_text(pf_arena *arena, pf_text *text) {
    const char *kept = pf_arena_string(arena, text->bytes, text->size);
    pf_text_free(text);
    return kept;
}

const char *pf_phrase(pf_arena *arena, const char *pattern, ...) {
    pf_text text = {.allocator = pf_tool_memory};
    va_list arguments;
    va_start(arguments, pattern);
    pf_text_format_list(&text, pattern, arguments);
    va_end(arguments);
    return pf_keep_text(arena, &text);
}
