/* Character tiles, which are PF_CHARACTER(code point), and sets of tiles. */
#include "config/tiles.h"

#include <stdlib.h>

#include "base/text.h"

enum { LAST_CODE_POINT = 0x10FFFF, FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF };

/* By a character's size in bytes: the bits that begin it, and those that hold its code. */
static const unsigned char LEAD_BITS[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
static const unsigned char CODE_BITS[] = {0, 0x7F, 0x1F, 0x0F, 0x07};

static size_t encoded_size(int64_t code) {
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

static bool is_character(pf_tile tile) {
    if (tile < PF_CHARACTER(0) || tile > PF_CHARACTER(LAST_CODE_POINT)) return false;
    return tile < PF_CHARACTER(FIRST_SURROGATE) || tile > PF_CHARACTER(LAST_SURROGATE);
}

bool pf_tile_is_valid(pf_tile tile) {
    return pf_tile_is_id(tile) || is_character(tile) || tile == PF_NO_TILE;
}

pf_tile pf_tile_of_character(const char *text, size_t size) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (size < 1 || size > 4 || (bytes[0] & ~CODE_BITS[size]) != LEAD_BITS[size]) return PF_NO_TILE;
    int64_t code = bytes[0] & CODE_BITS[size];
    for (size_t i = 1; i < size; i++) {
        if (!pf_continues_character(text[i])) return PF_NO_TILE;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (encoded_size(code) != size || !is_character(PF_CHARACTER(code))) return PF_NO_TILE;
    return code >= '0' && code <= '9' ? code - '0' : PF_CHARACTER(code);
}

size_t pf_tile_character(pf_tile tile, char text[5]) {
    text[0] = '\0';
    if (!is_character(tile)) return 0;
    int64_t code = tile - PF_CHARACTER(0);
    const size_t size = encoded_size(code);
    text[size] = '\0';
    for (size_t i = size - 1; i > 0; i--, code >>= 6) text[i] = (char)(0x80 | (code & 0x3F));
    text[0] = (char)(LEAD_BITS[size] | code);
    return size;
}

static int compare_ranges(const void *one, const void *other) {
    const pf_tile first = ((const pf_tile_range *)one)->first;
    const pf_tile second = ((const pf_tile_range *)other)->first;
    return (first > second) - (first < second);
}

pf_tile_set pf_tile_set_of(pf_tile_range *ranges, size_t count) {
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && ranges[i].first <= ranges[kept - 1].last + 1)
            ranges[kept - 1].last = PF_MAX(ranges[kept - 1].last, ranges[i].last);
        else
            ranges[kept++] = ranges[i];
    }
    return (pf_tile_set){ranges, kept};
}

bool pf_tile_set_has(pf_tile_set set, pf_tile tile) {
    for (size_t low = 0, high = set.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (tile < set.ranges[middle].first)
            high = middle;
        else if (tile > set.ranges[middle].last)
            low = middle + 1;
        else
            return true;
    }
    return false;
}
