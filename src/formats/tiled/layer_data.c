/* Decodes a tile layer's data, from CSV, base64, zlib, gzip or zstd, to runs of tile IDs. */
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/compiler.h"
#include "base/text.h"
#include "formats/common/loader.h"
#include "formats/tiled/reader.h"

typedef enum { UNCOMPRESSED, ZLIB, GZIP, ZSTD } compression_method;

static size_t tiles_wanted(const pf_decoding *decoding) {
    return (size_t)decoding->width * (size_t)decoding->height;
}

static pf_status take_run(const pf_decoding *decoding, uint32_t id, size_t first, size_t count) {
    return pf_unflipped(id) ? decoding->take(decoding->context, id, first, count) : PF_OK;
}

static pf_status check_tile_count(const pf_decoding *decoding, size_t count) {
    const size_t wanted = tiles_wanted(decoding);
    if (count == wanted) return PF_OK;
    return pf_element_fail(decoding->node, decoding->error,
                           "the data has %zu tile%s, but a size of %dx%d needs %zu", count,
                           count == 1 ? "" : "s", decoding->width, decoding->height, wanted);
}

/* Passes on all the tiles, if there are as many as there should be. */
static pf_status take_tiles(const pf_decoding *decoding, const uint32_t *ids, size_t count) {
    PF_TRY(check_tile_count(decoding, count));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && ids[end] == ids[first]) end++;
        PF_TRY(take_run(decoding, ids[first], first, end - first));
    }
    return PF_OK;
}

/* ---- CSV ---- */

/* A real map is mostly runs of one tile, and the text of a run repeats itself. So only the first
 * tile of a run is parsed, and the rest is compared several bytes at a time. */

enum { WORD_SIZE = sizeof(uint64_t) };

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && pf_is_space(*at)) at++;
    return at;
}

/* How many more times the text from `first` to `next` follows. It may miss the last few. */
static uint32_t count_repeats(const char *first, const char *next, const char *end) {
    uint32_t same = 0;
    for (; end - next - same >= WORD_SIZE; same += WORD_SIZE) {
        const uint64_t differing =
            pf_little_endian_word(first + same) ^ pf_little_endian_word(next + same);
        if (differing == 0) continue;
        same += (uint32_t)pf_lowest_bit(differing) / 8;
        break;
    }
    const uint32_t period = (uint32_t)(next - first);
    return same < period ? 0 : same / period;
}

static pf_status refuse_csv(const pf_decoding *decoding, const char *at, const char *cause) {
    pf_element located = *decoding->node;
    if (located.place.line > 0) {
        located.place.column = 0;
        for (const char *byte = located.text; byte < at; byte++)
            located.place.line += *byte == '\n';
    }
    return pf_element_fail(&located, decoding->error, "%s", cause);
}

/* Reads an ID and its comma, and moves *at past them. On failure, gives the cause. */
static const char *read_tile(const char **at, const char *end, uint32_t *id) {
    const char *byte = *at;
    uint64_t value = 0;
    for (; byte < end && pf_is_digit(*byte) && value <= UINT32_MAX; byte++)
        value = value * 10 + (uint64_t)(*byte - '0');
    if (byte == *at || value > UINT32_MAX)
        return "the CSV data holds something that is not a tile ID";
    *id = (uint32_t)value;
    if (byte == end || *byte != ',') {
        byte = skip_spaces(byte, end);
        if (byte < end && *byte != ',') return "a tile ID in the CSV data has no comma after it";
    }
    *at = byte < end ? byte + 1 : end;
    return NULL;
}

static pf_status decode_csv(const pf_decoding *decoding) {
    const char *at = decoding->node->text, *end = at + decoding->node->text_size;
    const size_t wanted = tiles_wanted(decoding);
    size_t total = 0;
    while ((at = skip_spaces(at, end)) < end) {
        const char *first = at;
        uint32_t id = 0;
        const char *cause = read_tile(&at, end, &id);
        if (cause) return refuse_csv(decoding, at, cause);
        const size_t count = 1 + count_repeats(first, at, end);
        at = first + count * (size_t)(at - first);
        /* Tiles past the wanted number are only counted, for the message. */
        if (total + count <= wanted) PF_TRY(take_run(decoding, id, total, count));
        total += count;
    }
    return check_tile_count(decoding, total);
}

/* ---- Base64, inflated to the size that the layer declares and no further ---- */

enum { ID_SIZE = 4, ZLIB_OR_GZIP = MAX_WBITS + 32 };

typedef struct {
    uint8_t *bytes;
    size_t size;
} layer_bytes;

static int digit_value(char digit) {
    if (digit >= 'A' && digit <= 'Z') return digit - 'A';
    if (digit >= 'a' && digit <= 'z') return digit - 'a' + 26;
    if (digit >= '0' && digit <= '9') return digit - '0' + 52;
    if (digit == '+') return 62;
    return digit == '/' ? 63 : -1;
}

static pf_status decode_digits(const pf_decoding *decoding, layer_bytes *out) {
    const pf_element *node = decoding->node;
    uint32_t bits = 0;
    int bit_count = 0;
    bool is_padded = false;
    for (size_t i = 0; i < node->text_size; i++) {
        const char digit = node->text[i];
        const int value = is_padded ? -1 : digit_value(digit);
        if (value < 0) {
            is_padded |= digit == '=';
            if (digit == '=' || pf_is_space(digit)) continue;
            return pf_element_fail(node, decoding->error, "the data is not valid base64");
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
    return pf_element_fail(decoding->node, decoding->error,
                           "the compressed data holds more than the %zu tiles of a size of %dx%d",
                           tiles_wanted(decoding), decoding->width, decoding->height);
}

static pf_status refuse_damage(const pf_decoding *decoding) {
    return pf_element_fail(decoding->node, decoding->error,
                           "the compressed data is truncated or corrupt");
}

static void *allocate_for_zlib(void *allocator, unsigned count, unsigned size) {
    return pf_allocate(allocator, count, size);
}

static void free_for_zlib(void *allocator, void *block) {
    pf_free(allocator, block);
}

/* Like inflate_zstd, this takes the room in out->size and leaves the size used. */
static pf_status inflate_zlib(const pf_decoding *decoding, layer_bytes in, layer_bytes *out) {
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
static pf_status inflate_zstd(const pf_decoding *decoding, layer_bytes in, layer_bytes *out) {
    out->size = ZSTD_decompress(out->bytes, out->size, in.bytes, in.size);
    switch (ZSTD_getErrorCode(out->size)) {
    case ZSTD_error_no_error: return PF_OK;
    case ZSTD_error_memory_allocation: return PF_NO_MEMORY;
    case ZSTD_error_dstSize_tooSmall: return refuse_excess(decoding);
    default: return refuse_damage(decoding);
    }
}

/* Turns little-endian bytes into IDs where they lie. */
static pf_status take_bytes(const pf_decoding *decoding, layer_bytes data) {
    const size_t count = data.size / ID_SIZE;
    if (data.size % ID_SIZE != 0)
        return pf_element_fail(decoding->node, decoding->error, "the data ends in part of a tile");
    uint32_t *ids = (void *)data.bytes;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *id = data.bytes + i * ID_SIZE;
        ids[i] = id[0] | (uint32_t)id[1] << 8 | (uint32_t)id[2] << 16 | (uint32_t)id[3] << 24;
    }
    return take_tiles(decoding, ids, count);
}

static pf_status inflate_tiles(const pf_decoding *decoding, compression_method compression,
                               layer_bytes in) {
    /* The spare byte tells too much data from just enough. */
    const size_t room = tiles_wanted(decoding) * ID_SIZE + 1;
    layer_bytes out = {pf_allocate(decoding->allocator, room, 1), room};
    if (!out.bytes) return PF_NO_MEMORY;
    pf_status status = (compression == ZSTD ? inflate_zstd : inflate_zlib)(decoding, in, &out);
    if (status == PF_OK) status = take_bytes(decoding, out);
    pf_free(decoding->allocator, out.bytes);
    return status;
}

static pf_status decode_base64(const pf_decoding *decoding, compression_method compression) {
    layer_bytes data = {pf_allocate(decoding->allocator, decoding->node->text_size / 4 + 1, 3), 0};
    if (!data.bytes) return PF_NO_MEMORY;
    pf_status status = decode_digits(decoding, &data);
    if (status == PF_OK)
        status = compression == UNCOMPRESSED ? take_bytes(decoding, data)
                                             : inflate_tiles(decoding, compression, data);
    pf_free(decoding->allocator, data.bytes);
    return status;
}

/* ---- Choosing the decoder ---- */

pf_status pf_decode(const pf_decoding *decoding) {
    enum { CSV, BASE64, UNSTATED };
    static const char *const encodings[] = {[CSV] = "csv", [BASE64] = "base64"};
    static const char *const compressions[] = {
        [UNCOMPRESSED] = "none", [ZLIB] = "zlib", [GZIP] = "gzip", [ZSTD] = "zstd"};
    const pf_element *node = decoding->node;
    if (node->tiles) return take_tiles(decoding, node->tiles, node->tile_count);
    if (!pf_element_has_content(node)) return check_tile_count(decoding, 0);
    const pf_element *data = pf_element_is(node, "chunk") ? node->parent : node;
    size_t encoding = UNSTATED, compression = UNCOMPRESSED;
    pf_error *error = decoding->error;
    PF_TRY(pf_element_choice(data, "encoding", encodings, PF_COUNT(encodings), &encoding, error));
    if (encoding == UNSTATED)
        return pf_element_fail(node, error, "the data lists no tiles and names no encoding");
    if (encoding == CSV) return decode_csv(decoding);
    PF_TRY(pf_element_choice(data, "compression", compressions, PF_COUNT(compressions),
                             &compression, error));
    return decode_base64(decoding, (compression_method)compression);
}
