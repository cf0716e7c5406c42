/* Layer data, in any of its encodings, to tile IDs. */
#ifndef PF_FORMATS_TILED_DECODE_H
#define PF_FORMATS_TILED_DECODE_H

#include "formats/tiled/node.h"

/* The tiles of one <data> or <chunk>, and where they go. */
typedef struct pf_decoding pf_decoding;

struct pf_decoding {
    const pf_allocator *allocator;
    const pf_node *node;
    int32_t width, height;
    /* Takes the IDs from number `first` on, and may change them. Zeros may be left out. */
    pf_status (*take)(void *context, size_t first, uint32_t *ids, size_t count);
    void *context;
    pf_error *error;
};

/* Fails unless there are exactly width * height tiles, and never hands over more. */
pf_status pf_decode(const pf_decoding *decoding);

/* ---- For the decoders ---- */

static inline size_t pf_tiles_wanted(const pf_decoding *decoding) {
    return (size_t)decoding->width * (size_t)decoding->height;
}

/* Refuses any count but the right one. */
pf_status pf_check_tile_count(const pf_decoding *decoding, size_t count);

typedef enum { PF_UNCOMPRESSED, PF_ZLIB, PF_GZIP, PF_ZSTD } pf_compression;

pf_status pf_decode_csv(const pf_decoding *decoding);
pf_status pf_decode_base64(const pf_decoding *decoding, pf_compression compression);

#endif
