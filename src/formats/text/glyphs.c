/* Making a cell of each character in a map's rows. */
#include "formats/common/loader.h"
#include "formats/text/alphabet.h"
#include "formats/text/readers.h"

/* It asks for a character's text or emoji look, and takes no room of its own. */
static bool is_variation_selector(const char *text, size_t size) {
    return size == 3 &&
           (memcmp(text, "\xEF\xB8\x8E", 3) == 0 || memcmp(text, "\xEF\xB8\x8F", 3) == 0);
}

/* Control characters, combining accents and invisible marks would shift the cells after them. */
static bool takes_no_room(pf_tile tile) {
    const int64_t code = tile - PF_CHARACTER(0);
    return (code >= 0 && code < ' ') || (code >= 0x7F && code < 0xA0) ||
           (code >= 0x300 && code < 0x370) || (code >= 0x200B && code < 0x2010) || code == 0xFEFF;
}

static pf_status refuse(const pf_reading *reading, pf_tile tile, pf_cell cell) {
    const pf_place place = pf_map_place(reading->map, cell);
    if (tile == PF_NO_TILE) return pf_fail_encoding(reading->error, place);
    if (tile == PF_CHARACTER('\t'))
        return pf_fail(reading->error, place,
                       "a tab has no set width; write one character for each cell");
    return pf_fail(reading->error, place,
                   "U+%04X is a control character or a mark with no width, so it cannot be a cell",
                   (unsigned)(tile - PF_CHARACTER(0)));
}

static pf_status stack_of(const pf_reading *reading, const char *text, size_t size, pf_cell cell,
                          uint32_t *stack) {
    const bool is_ground =
        reading->map->format == PF_FORMAT_MOVINGAI && (*text == 'G' || *text == 'S');
    const pf_tile tile = is_ground ? PF_CHARACTER('.') : pf_tile_of_character(text, size);
    if (tile == PF_NO_TILE || takes_no_room(tile)) return refuse(reading, tile, cell);
    return pf_map_add_stack(reading->map, (pf_stack){.tile = tile}, stack, reading->error);
}

static pf_status fill_row(const pf_reading *reading, int32_t y, pf_alphabet *known) {
    const pf_map *map = reading->map;
    const char *text = pf_row_text(reading, y), *end = text + map->rows[y].size;
    uint32_t *cells = map->cells + (size_t)y * (size_t)map->width;
    for (size_t x = 0;;) {
        const size_t copied = pf_alphabet_spell(known, text, (size_t)(end - text), cells + x);
        text += copied;
        x += copied;
        if (text == end) return PF_OK;
        size_t size = 1;
        while (text + size < end && pf_continues_character(text[size])) size++;
        if (!is_variation_selector(text, size)) {
            PF_TRY(stack_of(reading, text, size, (pf_cell){(int32_t)x, y}, &cells[x]));
            if (size == 1) pf_alphabet_add(known, *text, cells[x]);
            x++;
        }
        text += size;
    }
}

size_t pf_row_width(const pf_reading *reading, int32_t y, size_t size) {
    if (reading->is_ascii) return size;
    const char *text = pf_row_text(reading, y);
    size_t width = pf_count_characters(text, size);
    for (size_t i = 0; i + 3 <= size; i++) width -= is_variation_selector(text + i, 3);
    return width;
}

pf_status pf_fill_from_characters(const pf_reading *reading) {
    pf_map *map = reading->map;
    size_t width = 0;
    pf_place widest = pf_line_place(reading, 0);
    for (int32_t y = 0; y < map->height; y++) {
        const size_t row_width = pf_row_width(reading, y, map->rows[y].size);
        if (row_width <= width) continue;
        width = row_width;
        widest.line = map->rows[y].line;
    }
    PF_TRY(pf_map_set_size(map, (int64_t)width, map->height, widest, reading->error));
    pf_alphabet known = {0};
    for (int32_t y = 0; y < map->height; y++) PF_TRY(fill_row(reading, y, &known));
    return PF_OK;
}
