/* Level files are UTF-8. */
#ifndef PF_FORMATS_ENCODING_H
#define PF_FORMATS_ENCODING_H

#include "formats/loader.h"
#include "support/encoding.h"

static inline pf_source pf_without_byte_order_mark(const pf_source *source) {
    const size_t mark = pf_byte_order_mark_size(source->bytes, source->size);
    return (pf_source){source->path, source->bytes + mark, source->size - mark};
}

#endif
