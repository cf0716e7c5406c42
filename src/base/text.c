#include "base/text.h"

#include <stdio.h>
#include <string.h>

/* Where `size` more bytes go, or NULL once an allocation has failed. */
static char *extend(pf_text *text, size_t size) {
    if (text->status == PF_OK)
        text->status = PF_RESERVE(&text->allocator, text->bytes, text->size + size + 1);
    if (text->status != PF_OK) return NULL;
    char *room = text->bytes + text->size;
    text->size += size;
    room[size] = '\0';
    return room;
}

void pf_text_add(pf_text *text, const char *bytes, size_t size) {
    char *room = extend(text, size);
    if (room && size > 0) memcpy(room, bytes, size);
}

void pf_text_add_string(pf_text *text, const char *string) {
    pf_text_add(text, string, strlen(string));
}

void pf_text_format_list(pf_text *text, const char *pattern, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    const int size = vsnprintf(NULL, 0, pattern, measured);
    va_end(measured);
    char *room = size < 0 ? NULL : extend(text, (size_t)size);
    if (room) vsnprintf(room, (size_t)size + 1, pattern, arguments);
}

void pf_text_format(pf_text *text, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    pf_text_format_list(text, pattern, arguments);
    va_end(arguments);
}

const char *pf_text_string(const pf_text *text) {
    return text->bytes ? text->bytes : "";
}

void pf_text_clear(pf_text *text) {
    if (text->bytes) text->bytes[0] = '\0';
    text->size = 0;
    text->status = PF_OK;
}

void pf_text_free(pf_text *text) {
    pf_free(&text->allocator, text->bytes);
    *text = (pf_text){.allocator = text->allocator};
}
