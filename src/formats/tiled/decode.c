#include "formats/tiled/decode.h"

pf_status pf_check_tile_count(const pf_decoding *decoding, size_t count) {
    const size_t wanted = pf_tiles_wanted(decoding);
    if (count == wanted) return PF_OK;
    return pf_node_fail(decoding->node, decoding->error,
                        "the data has %zu tile%s, but a size of %dx%d needs %zu", count,
                        count == 1 ? "" : "s", decoding->width, decoding->height, wanted);
}

pf_status pf_take_tiles(const pf_decoding *decoding, const uint32_t *ids, size_t count) {
    PF_TRY(pf_check_tile_count(decoding, count));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && ids[end] == ids[first]) end++;
        PF_TRY(pf_take_run(decoding, ids[first], first, end - first));
    }
    return PF_OK;
}

pf_status pf_decode(const pf_decoding *decoding) {
    enum { CSV, BASE64, UNSTATED };
    static const char *const encodings[] = {[CSV] = "csv", [BASE64] = "base64"};
    static const char *const compressions[] = {
        [PF_UNCOMPRESSED] = "none", [PF_ZLIB] = "zlib", [PF_GZIP] = "gzip", [PF_ZSTD] = "zstd"};
    const pf_node *node = decoding->node;
    if (node->tiles) return pf_take_tiles(decoding, node->tiles, node->tile_count);
    if (!pf_node_has_content(node)) return pf_check_tile_count(decoding, 0);
    const pf_node *data = pf_node_is(node, "chunk") ? node->parent : node;
    size_t encoding = UNSTATED, compression = PF_UNCOMPRESSED;
    pf_error *error = decoding->error;
    PF_TRY(pf_node_choice(data, "encoding", encodings, PF_COUNT(encodings), &encoding, error));
    if (encoding == UNSTATED)
        return pf_node_fail(node, error, "the data lists no tiles and names no encoding");
    if (encoding == CSV) return pf_decode_csv(decoding);
    PF_TRY(pf_node_choice(data, "compression", compressions, PF_COUNT(compressions), &compression,
                          error));
    return pf_decode_base64(decoding, (pf_compression)compression);
}
