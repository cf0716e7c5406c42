/* Text levels in which each character is a cell: plain character maps, and the maps of the Moving
 * AI benchmarks, which have a header. */
#include <assert.h>

#include "formats/text/reader.h"

/* ---- From rows to cells ---- */

static pf_status add_line(const pf_text_reader *reader, pf_line line) {
    const uint32_t offset = (uint32_t)(line.text - reader->source.bytes);
    return pf_add_row(reader, (pf_text_row){offset, (uint32_t)line.size, line.number, 1});
}

/* U+FE0E and U+FE0F choose text or emoji style for the character before them, and are no cell. */
static bool is_variation_selector(const char *text, size_t size) {
    return size == 3 &&
           (memcmp(text, "\xEF\xB8\x8E", 3) == 0 || memcmp(text, "\xEF\xB8\x8F", 3) == 0);
}

/* Control characters, combining accents and invisible marks would shift the cells after them. */
static bool has_no_width(pf_tile tile) {
    const int64_t code = tile - PF_CHARACTER(0);
    return (code >= 0 && code < ' ') || (code >= 0x7F && code < 0xA0) ||
           (code >= 0x300 && code < 0x370) || (code >= 0x200B && code < 0x2010) || code == 0xFEFF;
}

static pf_status refuse_character(const pf_text_reader *reader, pf_tile tile, pf_cell cell) {
    const pf_place place = pf_map_place(reader->map, cell);
    if (tile == PF_CHARACTER('\t'))
        return pf_fail(reader->error, place,
                       "a tab has no fixed width; write one character for each cell");
    return pf_fail(reader->error, place,
                   "U+%04X is a control character or a mark with no width, so it cannot be a cell",
                   (unsigned)(tile - PF_CHARACTER(0)));
}

static pf_status add_character(const pf_text_reader *reader, const char *text, size_t size,
                               pf_cell cell, uint32_t *stack) {
    const bool is_ground =
        reader->map->format == PF_FORMAT_MOVINGAI && (*text == 'G' || *text == 'S');
    const pf_tile tile = is_ground ? PF_CHARACTER('.') : pf_tile_of_character(text, size);
    assert(tile != PF_NO_TILE);
    if (has_no_width(tile)) return refuse_character(reader, tile, cell);
    return pf_map_add_stack(reader->map, (pf_stack){.tile = tile}, stack, reader->error);
}

static pf_status fill_row(const pf_text_reader *reader, int32_t y, pf_byte_table *known) {
    const pf_map *map = reader->map;
    const char *text = pf_row_text(reader, y), *end = text + map->rows[y].size;
    uint32_t *cells = map->cells + (size_t)y * (size_t)map->width;
    for (size_t x = 0;;) {
        const size_t copied = pf_translate_bytes(known, text, (size_t)(end - text), cells + x);
        text += copied;
        x += copied;
        if (text == end) return PF_OK;
        size_t size = 1;
        while (text + size < end && pf_continues_character(text[size])) size++;
        if (!is_variation_selector(text, size)) {
            PF_TRY(add_character(reader, text, size, (pf_cell){(int32_t)x, y}, &cells[x]));
            if (size == 1) known->stacks[(unsigned char)*text] = cells[x];
            x++;
        }
        text += size;
    }
}

/* How many cells the first `size` bytes of a row make. */
static size_t count_cells(const pf_text_reader *reader, int32_t y, size_t size) {
    if (reader->is_ascii) return size;
    const char *text = pf_row_text(reader, y);
    size_t width = pf_count_characters(text, size);
    for (size_t i = 0; i + 3 <= size; i++) width -= is_variation_selector(text + i, 3);
    return width;
}

/* Sizes the map to its rows, and makes a cell of each of their characters. */
static pf_status fill_cells(const pf_text_reader *reader) {
    pf_map *map = reader->map;
    size_t width = 0;
    pf_place widest = pf_line_place(reader, 0);
    for (int32_t y = 0; y < map->height; y++) {
        const size_t row_width = count_cells(reader, y, map->rows[y].size);
        if (row_width <= width) continue;
        width = row_width;
        widest.line = map->rows[y].line;
    }
    PF_TRY(pf_map_set_size(map, (int64_t)width, map->height, widest, reader->error));
    pf_byte_table known = {0};
    for (int32_t y = 0; y < map->height; y++) PF_TRY(fill_row(reader, y, &known));
    return PF_OK;
}

/* ---- Character maps ---- */

static size_t trimmed_size(const pf_text_reader *reader, int32_t y) {
    return pf_trimmed_size(pf_row_text(reader, y), reader->map->rows[y].size);
}

static bool is_all_spaces(const pf_text_reader *reader, int32_t y) {
    return trimmed_size(reader, y) == 0;
}

/* Of a run of empty lines, only the first is kept, and none at the top. */
static pf_status collect_rows(const pf_text_reader *reader) {
    pf_lines lines = pf_lines_of(&reader->source);
    size_t last_size = 0;
    for (pf_line line; pf_next_line(&lines, &line);) {
        while (line.size > 0 && line.text[line.size - 1] == '\t') line.size--;
        const bool is_full = reader->map->height == PF_MAX_SIDE;
        if (pf_is_comment(line) || (line.size == 0 && (last_size == 0 || is_full))) continue;
        last_size = line.size;
        PF_TRY(add_line(reader, line));
    }
    return PF_OK;
}

static size_t widest_row(const pf_text_reader *reader) {
    size_t widest = 0;
    for (int32_t y = 0; y < reader->map->height; y++) {
        const size_t width = count_cells(reader, y, reader->map->rows[y].size);
        if (width > widest && !is_all_spaces(reader, y)) widest = width;
    }
    return widest;
}

/* A space may be a tile, so a line of spaces is a row if it is exactly as wide as the level. */
static bool is_blank_line(const pf_text_reader *reader, int32_t y, size_t width) {
    return is_all_spaces(reader, y) && (width == 0 || reader->map->rows[y].size != width);
}

static pf_status drop_blank_lines(const pf_text_reader *reader) {
    pf_map *map = reader->map;
    const size_t width = widest_row(reader);
    int32_t first = 0, end = map->height;
    while (first < end && is_blank_line(reader, first, width)) first++;
    while (first < end && is_blank_line(reader, end - 1, width)) end--;
    for (int32_t y = first; y < end; y++)
        if (is_blank_line(reader, y, width))
            return pf_fail(reader->error, pf_line_place(reader, map->rows[y].line),
                           "a blank line splits the level; remove it or fill it with tiles, "
                           "and start any title or note with //");
    map->height = end - first;
    if (first > 0) memmove(map->rows, map->rows + first, (size_t)map->height * sizeof *map->rows);
    return PF_OK;
}

/* Whether the rows are a full rectangle with no space in it, once trailing spaces are gone. */
static bool has_only_trailing_spaces(const pf_text_reader *reader) {
    const size_t width = count_cells(reader, 0, trimmed_size(reader, 0));
    for (int32_t y = 0; y < reader->map->height; y++) {
        const size_t size = trimmed_size(reader, y);
        if (count_cells(reader, y, size) != width || memchr(pf_row_text(reader, y), ' ', size))
            return false;
    }
    return true;
}

static void drop_trailing_spaces(const pf_text_reader *reader) {
    pf_map *map = reader->map;
    int32_t y = 0;
    while (y < map->height && pf_row_text(reader, y)[map->rows[y].size - 1] != ' ') y++;
    if (y == map->height || !has_only_trailing_spaces(reader)) return;
    for (y = 0; y < map->height; y++) map->rows[y].size = (uint32_t)trimmed_size(reader, y);
}

pf_status pf_read_characters(const pf_text_reader *reader) {
    PF_TRY(collect_rows(reader));
    PF_TRY(drop_blank_lines(reader));
    drop_trailing_spaces(reader);
    return fill_cells(reader);
}

/* ---- Moving AI maps ---- */

enum { MAX_HEADER_LINE = 63 };

typedef struct {
    int64_t width, height;
} movingai_header;

/* Copies the next line that is not blank, as a string. */
static bool next_header_line(pf_lines *lines, char text[MAX_HEADER_LINE + 1]) {
    for (pf_line line; pf_next_line(lines, &line);) {
        const size_t size = PF_MIN(pf_trimmed_size(line.text, line.size), MAX_HEADER_LINE);
        memcpy(text, line.text, size);
        text[size] = '\0';
        if (size > 0) return true;
    }
    return false;
}

/* What follows the key on a line, or NULL if the line has another key. */
static const char *value_of(const char *line, const char *key) {
    if (!pf_starts_with_word(line, key)) return NULL;
    const size_t spaces = strspn(line + strlen(key), " \t");
    return spaces > 0 ? line + strlen(key) + spaces : NULL;
}

static bool read_dimension(const char *line, const char *key, int64_t *dimension) {
    const char *value = value_of(line, key);
    return value && pf_integer_between(value, 0, INT64_MAX, dimension);
}

bool pf_looks_like_movingai(const pf_source *source) {
    pf_lines lines = pf_lines_of(source);
    char line[MAX_HEADER_LINE + 1];
    return next_header_line(&lines, line) && value_of(line, "type") &&
           next_header_line(&lines, line) && (value_of(line, "height") || value_of(line, "width"));
}

static pf_status read_header(const pf_text_reader *reader, pf_lines *lines, movingai_header *size) {
    *size = (movingai_header){-1, -1};
    for (char line[MAX_HEADER_LINE + 1]; next_header_line(lines, line);) {
        if (pf_same_word(line, "map") && size->width >= 0 && size->height >= 0)
            return pf_check_size(size->width, size->height, pf_line_place(reader, lines->number),
                                 reader->error);
        if (!value_of(line, "type") && !read_dimension(line, "height", &size->height) &&
            !read_dimension(line, "width", &size->width))
            break;
    }
    return pf_fail(reader->error, pf_line_place(reader, lines->number),
                   "a Moving AI map begins with the lines 'type octile', 'height N', 'width N' "
                   "and 'map'");
}

pf_status pf_read_movingai(const pf_text_reader *reader) {
    const pf_map *map = reader->map;
    pf_lines lines = pf_lines_of(&reader->source);
    movingai_header size;
    PF_TRY(read_header(reader, &lines, &size));
    for (pf_line line; pf_next_line(&lines, &line);) {
        line.size = pf_trimmed_size(line.text, line.size);
        if (line.size == 0) continue;
        PF_TRY(add_line(reader, line));
        const size_t width = count_cells(reader, map->height - 1, line.size);
        if ((int64_t)width != size.width)
            return pf_fail(reader->error, pf_line_place(reader, line.number),
                           "this row is %d wide, but the header gives a width of %d", (int)width,
                           (int)size.width);
    }
    if (map->height != size.height)
        return pf_fail(reader->error, pf_line_place(reader, lines.number),
                       "the map is %d high, but the header gives a height of %d", (int)map->height,
                       (int)size.height);
    return fill_cells(reader);
}
