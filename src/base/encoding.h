/* Configs and level files are UTF-8. */
#ifndef PF_BASE_ENCODING_H
#define PF_BASE_ENCODING_H

#include <string.h>

#include "base/error.h"
#include "base/os.h"

static inline bool pf_continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static inline size_t pf_count_characters(const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += !pf_continues_character(text[i]);
    return count;
}

/* 0 if the bytes begin with none. */
static inline size_t pf_byte_order_mark_size(const char *bytes, size_t size) {
    static const char mark[] = "\xEF\xBB\xBF";
    const size_t mark_size = sizeof mark - 1;
    return size >= mark_size && memcmp(bytes, mark, mark_size) == 0 ? mark_size : 0;
}

/* How many of the first bytes are UTF-8 with no NUL. */
static inline size_t pf_text_prefix(const char *bytes, size_t size) {
    const char *nul = memchr(bytes, '\0', size);
    return pf_os_utf8_prefix(bytes, nul ? (size_t)(nul - bytes) : size);
}

static inline pf_status pf_fail_encoding(pf_error *error, pf_place place) {
    return pf_fail(error, place, "this is binary, or text in another encoding; save it as UTF-8");
}

#endif
