/* CSV layer data. Most of a real map is "0,", so that is passed over several tiles at a time. */
#include "formats/tiled/decode.h"

enum { RUN_SIZE = 256 };

static const char EMPTY_TILES[] = "0,0,0,0,";
enum { EMPTY_SIZE = sizeof EMPTY_TILES - 1, EMPTY_COUNT = EMPTY_SIZE / 2 };

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && (*at == '\n' || *at == ' ' || *at == '\r' || *at == '\t')) at++;
    return at;
}

static bool at_empty_tiles(const char *at, const char *end) {
    return end - at >= EMPTY_SIZE && memcmp(at, EMPTY_TILES, EMPTY_SIZE) == 0;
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
    for (; byte < end && is_digit(*byte) && value <= UINT32_MAX; byte++)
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

/* Tiles past the wanted number are only counted, for the message. */
static pf_status hand_over(const pf_decoding *decoding, size_t first, uint32_t *ids, size_t count) {
    if (count == 0 || first + count > pf_tiles_wanted(decoding)) return PF_OK;
    return decoding->take(decoding->context, first, ids, count);
}

pf_status pf_decode_csv(const pf_decoding *decoding) {
    const char *at = decoding->node->text, *end = at + decoding->node->text_size;
    size_t total = 0;
    while ((at = skip_spaces(at, end)) < end) {
        for (; at_empty_tiles(at, end); at += EMPTY_SIZE) total += EMPTY_COUNT;
        uint32_t run[RUN_SIZE];
        size_t count = 0;
        while (count < RUN_SIZE && at < end && !at_empty_tiles(at, end)) {
            if (!is_digit(*at) && skip_spaces(at, end) != at) break;
            const char *cause = read_tile(&at, end, &run[count++]);
            if (cause) return refuse(decoding, at, cause);
        }
        PF_TRY(hand_over(decoding, total, run, count));
        total += count;
    }
    return pf_check_tile_count(decoding, total);
}
