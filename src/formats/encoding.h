/* Level files are UTF-8. */
#ifndef PF_FORMATS_ENCODING_H
#define PF_FORMATS_ENCODING_H

#include <string.h>

#include "formats/loader.h"

static inline pf_source pf_without_byte_order_mark(const pf_source *source) {
    static const char MARK[] = "\xEF\xBB\xBF";
    const size_t size = sizeof MARK - 1;
    if (source->size < size || memcmp(source->bytes, MARK, size) != 0) return *source;
    return (pf_source){source->path, source->bytes + size, source->size - size};
}

static inline pf_status pf_fail_encoding(pf_error *error, pf_place place) {
    return pf_fail(error, place, "this is binary, or text in another encoding; save it as UTF-8");
}

#endif
