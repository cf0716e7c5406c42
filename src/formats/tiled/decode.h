/* Layer data, in any of its encodings, to tile IDs. */
#ifndef PF_FORMATS_TILED_DECODE_H
#define PF_FORMATS_TILED_DECODE_H

#include "formats/tiled/node.h"

/* The tiles of one <data> or <chunk>, and where they go. */
typedef struct {
    const pf_allocator *allocator;
    const pf_node *node;
    int32_t width, height;
    /* Takes `count` tiles of one ID, from number `first` on. Empty ones are left out. */
    pf_status (*take)(void *context, uint32_t id, size_t first, size_t count);
    void *context;
    pf_error *error;
} pf_decoding;

/* Fails unless there are exactly width * height tiles, and never hands over more. */
pf_status pf_decode(const pf_decoding *decoding);

/* ---- For the decoders ---- */

static inline size_t pf_tiles_wanted(const pf_decoding *decoding) {
    return (size_t)decoding->width * (size_t)decoding->height;
}

static inline pf_status pf_take_run(const pf_decoding *decoding, uint32_t id, size_t first,
                                    size_t count) {
    return pf_unflipped(id) ? decoding->take(decoding->context, pf_unflipped(id), first, count)
                            : PF_OK;
}

/* Hands over all the tiles, if there are as many as there should be. */
pf_status pf_take_tiles(const pf_decoding *decoding, const uint32_t *ids, size_t count);

/* Refuses any count but the right one. */
pf_status pf_check_tile_count(const pf_decoding *decoding, size_t count);

typedef enum { PF_UNCOMPRESSED, PF_ZLIB, PF_GZIP, PF_ZSTD } pf_compression;

pf_status pf_decode_csv(const pf_decoding *decoding);
pf_status pf_decode_base64(const pf_decoding *decoding, pf_compression compression);

#endif
