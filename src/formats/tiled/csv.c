/* CSV layer data. A real map is mostly runs of one tile, and the text of a run repeats itself. So
 * only the first tile of a run is parsed, and the rest is compared several bytes at a time. */
#include "base/compiler.h"
#include "base/text.h"
#include "formats/common/loader.h"
#include "formats/tiled/decode.h"

enum { WORD_SIZE = sizeof(uint64_t) };

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && pf_is_space(*at)) at++;
    return at;
}

/* Compilers make one load of this. */
static uint64_t little_endian_word(const char *at) {
    const uint8_t *bytes = (const uint8_t *)at;
    return bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
           (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

/* How many more times the text from `first` to `next` follows. It may miss the last few. */
static uint32_t count_repeats(const char *first, const char *next, const char *end) {
    uint32_t same = 0;
    for (; end - next - same >= WORD_SIZE; same += WORD_SIZE) {
        const uint64_t differing =
            little_endian_word(first + same) ^ little_endian_word(next + same);
        if (differing == 0) continue;
        same += (uint32_t)pf_lowest_bit(differing) / 8;
        break;
    }
    const uint32_t period = (uint32_t)(next - first);
    return same < period ? 0 : same / period;
}

static pf_status refuse(const pf_decoding *decoding, const char *at, const char *cause) {
    pf_node spot = *decoding->node;
    if (spot.place.line > 0) {
        spot.place.column = 0;
        for (const char *byte = spot.text; byte < at; byte++) spot.place.line += *byte == '\n';
    }
    return pf_node_fail(&spot, decoding->error, "%s", cause);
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

pf_status pf_decode_csv(const pf_decoding *decoding) {
    const char *at = decoding->node->text, *end = at + decoding->node->text_size;
    const size_t wanted = pf_tiles_wanted(decoding);
    size_t total = 0;
    while ((at = skip_spaces(at, end)) < end) {
        const char *first = at;
        uint32_t id = 0;
        const char *cause = read_tile(&at, end, &id);
        if (cause) return refuse(decoding, at, cause);
        const size_t count = 1 + count_repeats(first, at, end);
        at = first + count * (size_t)(at - first);
        /* Tiles past the wanted number are only counted, for the message. */
        if (total + count <= wanted) PF_TRY(pf_take_run(decoding, id, total, count));
        total += count;
    }
    return pf_check_tile_count(decoding, total);
}
