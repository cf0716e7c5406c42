/* A string that grows. A failed allocation is remembered, so check once, at the end. */
#ifndef PF_BASE_TEXT_H
#define PF_BASE_TEXT_H

#include <stdarg.h>

#include "base/memory.h"

#if defined(__MINGW32__)
#define PF_PRINTF(pattern, first) __attribute__((format(gnu_printf, pattern, first)))
#elif defined(__GNUC__)
#define PF_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define PF_PRINTF(pattern, first)
#endif

/* Begin with `(pf_text){.allocator = ...}`. */
typedef struct {
    pf_allocator allocator;
    char *bytes; /* NULL, or ends in a NUL */
    size_t size;
    pf_status status;
} pf_text;

void pf_text_add(pf_text *text, const char *bytes, size_t size);
void pf_text_add_string(pf_text *text, const char *string);
void pf_text_format(pf_text *text, const char *pattern, ...) PF_PRINTF(2, 3);
void pf_text_format_list(pf_text *text, const char *pattern, va_list arguments) PF_PRINTF(2, 0);

/* Never NULL. */
const char *pf_text_string(const pf_text *text);

/* Empties the text and keeps its memory. */
void pf_text_clear(pf_text *text);
void pf_text_free(pf_text *text);

#endif
