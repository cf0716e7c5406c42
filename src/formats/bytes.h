/* Looking at a file's bytes, which need not end in a NUL. */
#ifndef PF_FORMATS_BYTES_H
#define PF_FORMATS_BYTES_H

#include "base/encoding.h"
#include "formats/loader.h"

static inline pf_source pf_without_byte_order_mark(const pf_source *source) {
    const size_t mark = pf_byte_order_mark_size(source->bytes, source->size);
    return (pf_source){source->path, source->bytes + mark, source->size - mark};
}

static inline bool pf_bytes_begin_with(const char *from, const char *end, const char *prefix) {
    return (size_t)(end - from) >= strlen(prefix) && memcmp(from, prefix, strlen(prefix)) == 0;
}

static inline bool pf_is_one_of(char byte, const char *choices) {
    return byte != '\0' && strchr(choices, byte);
}

static inline bool pf_is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

#endif
