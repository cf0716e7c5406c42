/* Base64 layer data. It is inflated to the size that its layer declares, and no further. */
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "formats/tiled/decode.h"

enum { ID_SIZE = 4, ZLIB_OR_GZIP = MAX_WBITS + 32 };

typedef struct {
    uint8_t *bytes;
    size_t size;
} buffer;

static int digit_value(char digit) {
    if (digit >= 'A' && digit <= 'Z') return digit - 'A';
    if (digit >= 'a' && digit <= 'z') return digit - 'a' + 26;
    if (digit >= '0' && digit <= '9') return digit - '0' + 52;
    if (digit == '+') return 62;
    return digit == '/' ? 63 : -1;
}

static pf_status decode_digits(const pf_decoding *decoding, buffer *out) {
    const pf_node *node = decoding->node;
    uint32_t bits = 0;
    int bit_count = 0;
    bool is_padded = false;
    for (size_t i = 0; i < node->text_size; i++) {
        const char digit = node->text[i];
        const int value = is_padded ? -1 : digit_value(digit);
        if (value < 0) {
            is_padded |= digit == '=';
            if (digit && strchr("= \t\r\n", digit)) continue;
            return pf_node_fail(node, decoding->error, "the data is not valid base64");
        }
        bits = bits << 6 | (uint32_t)value;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        out->bytes[out->size++] = (uint8_t)(bits >> bit_count);
    }
    return PF_OK;
}

static pf_status refuse_excess(const pf_decoding *decoding) {
    return pf_node_fail(decoding->node, decoding->error,
                        "the compressed data holds more than the %zu tiles of a size of %dx%d",
                        pf_tiles_wanted(decoding), decoding->width, decoding->height);
}

static pf_status refuse_damage(const pf_decoding *decoding) {
    return pf_node_fail(decoding->node, decoding->error,
                        "the compressed data is truncated or corrupt");
}

static void *allocate_for_zlib(void *allocator, unsigned count, unsigned size) {
    return pf_allocate(allocator, count, size);
}

static void free_for_zlib(void *allocator, void *block) {
    pf_free(allocator, block);
}

/* Like expand_zstd, this takes the room in out->size and leaves the size used. */
static pf_status expand_zlib(const pf_decoding *decoding, buffer in, buffer *out) {
    pf_allocator allocator = *decoding->allocator;
    z_stream stream = {.next_in = in.bytes,
                       .avail_in = (unsigned)in.size,
                       .next_out = out->bytes,
                       .avail_out = (unsigned)out->size,
                       .zalloc = allocate_for_zlib,
                       .zfree = free_for_zlib,
                       .opaque = &allocator};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) return PF_NO_MEMORY;
    const int result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    out->size -= stream.avail_out;
    if (result == Z_MEM_ERROR) return PF_NO_MEMORY;
    if (stream.avail_out == 0) return refuse_excess(decoding);
    return result == Z_STREAM_END ? PF_OK : refuse_damage(decoding);
}

/* Zstd's stable interface takes no allocator. In one call, it needs little and keeps nothing. */
static pf_status expand_zstd(const pf_decoding *decoding, buffer in, buffer *out) {
    out->size = ZSTD_decompress(out->bytes, out->size, in.bytes, in.size);
    switch (ZSTD_getErrorCode(out->size)) {
    case ZSTD_error_no_error: return PF_OK;
    case ZSTD_error_memory_allocation: return PF_NO_MEMORY;
    case ZSTD_error_dstSize_tooSmall: return refuse_excess(decoding);
    default: return refuse_damage(decoding);
    }
}

/* Turns little-endian bytes into IDs where they lie. */
static pf_status hand_over(const pf_decoding *decoding, buffer data) {
    const size_t count = data.size / ID_SIZE;
    if (data.size % ID_SIZE != 0)
        return pf_node_fail(decoding->node, decoding->error, "the data ends in part of a tile");
    uint32_t *ids = (void *)data.bytes;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *id = data.bytes + i * ID_SIZE;
        ids[i] = id[0] | (uint32_t)id[1] << 8 | (uint32_t)id[2] << 16 | (uint32_t)id[3] << 24;
    }
    return pf_take_tiles(decoding, ids, count);
}

static pf_status expand(const pf_decoding *decoding, pf_compression compression, buffer in) {
    /* The spare byte tells too much data from just enough. */
    const size_t room = pf_tiles_wanted(decoding) * ID_SIZE + 1;
    buffer out = {pf_allocate(decoding->allocator, room, 1), room};
    if (!out.bytes) return PF_NO_MEMORY;
    pf_status status = (compression == PF_ZSTD ? expand_zstd : expand_zlib)(decoding, in, &out);
    if (status == PF_OK) status = hand_over(decoding, out);
    pf_free(decoding->allocator, out.bytes);
    return status;
}

pf_status pf_decode_base64(const pf_decoding *decoding, pf_compression compression) {
    buffer data = {pf_allocate(decoding->allocator, decoding->node->text_size / 4 + 1, 3), 0};
    if (!data.bytes) return PF_NO_MEMORY;
    pf_status status = decode_digits(decoding, &data);
    if (status == PF_OK)
        status = compression == PF_UNCOMPRESSED ? hand_over(decoding, data)
                                                : expand(decoding, compression, data);
    pf_free(decoding->allocator, data.bytes);
    return status;
}
