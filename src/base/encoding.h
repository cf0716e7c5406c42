/* Checking that bytes are UTF-8, as configs and level files must be. */
#ifndef PF_BASE_ENCODING_H
#define PF_BASE_ENCODING_H

#include "base/os.h"

/* 0 if the bytes begin with none. */
static inline size_t pf_byte_order_mark_size(const char *bytes, size_t size) {
    return pf_bytes_begin_with(bytes, bytes + size, "\xEF\xBB\xBF") ? 3 : 0;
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
