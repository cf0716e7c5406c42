/* Any text can be read as a character map, so here are the usual ways of doing so by mistake. */
#include "formats/text/readers.h"

enum { SHORTEST_WORD = 3, MOST_LETTERS_COMPARED = 16 };

static const uint32_t *row_of(const pf_map *map, int32_t y) {
    return map->cells + (size_t)y * (size_t)map->width;
}

/* The stack's code point; negative for digits and for no tile. */
static int64_t code_of(const pf_map *map, uint32_t stack) {
    if (stack == PF_EMPTY_STACK) return -1;
    return pf_stacks_top(&map->stacks, stack).tile - PF_CHARACTER(0);
}

/* Roughly: the alphabets and the East Asian scripts, without the symbols that maps are drawn in. */
static bool is_letter(int64_t code) {
    return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') ||
           (code >= 0xC0 && code < 0x2000) || (code >= 0x3040 && code < 0xD7B0);
}

static bool row_holds(const pf_map *map, int32_t y, uint32_t stack) {
    for (int32_t x = 0; x < map->width; x++)
        if (row_of(map, y)[x] == stack) return true;
    return false;
}

static bool other_rows_hold(const pf_map *map, int32_t but, uint32_t stack) {
    for (int32_t y = 0; y < map->height; y++)
        if (y != but && row_holds(map, y, stack)) return true;
    return false;
}

/* Whether the row has a word of several letters that are found in no other row. */
static bool has_strange_word(const pf_map *map, int32_t y) {
    const uint32_t *row = row_of(map, y);
    int strange = 0, compared = 0;
    for (int32_t x = 0; x < map->width && compared < MOST_LETTERS_COMPARED; x++) {
        if (!is_letter(code_of(map, row[x]))) {
            strange = 0;
        } else if (x == 0 || row[x] != row[x - 1]) {
            compared++;
            if (!other_rows_hold(map, y, row[x]) && ++strange == SHORTEST_WORD) return true;
        }
    }
    return false;
}

static bool has_space(const pf_reading *reading, int32_t y) {
    return memchr(pf_row_text(reading, y), ' ', reading->map->rows[y].size) != NULL;
}

static bool is_unlike(const pf_reading *reading, int32_t y, int32_t neighbour) {
    const pf_text_row *rows = reading->map->rows;
    return pf_row_width(reading, y, rows[y].size) !=
               pf_row_width(reading, neighbour, rows[neighbour].size) ||
           (has_space(reading, y) && !has_space(reading, neighbour));
}

static pf_status refuse_title(const pf_reading *reading, int32_t y, int32_t neighbour) {
    if (!is_unlike(reading, y, neighbour) || !has_strange_word(reading->map, y)) return PF_OK;
    return pf_fail(reading->error, pf_line_place(reading, reading->map->rows[y].line),
                   "this looks like a title or a note; start it with //. " PF_OR_AS_CHARACTERS);
}

/* Whether a comma, a semicolon or a space follows every cell, as in "#,S,.,E". */
static bool is_separated(const pf_map *map) {
    if (map->width < 5) return false;
    const uint32_t separator = map->cells[1];
    const int64_t code = code_of(map, separator);
    if (code != ',' && code != ';' && code != ' ') return false;
    for (int32_t y = 0; y < map->height; y++)
        for (int32_t x = 1; x < map->width; x += 2)
            if (row_of(map, y)[x] != PF_EMPTY_STACK &&
                (row_of(map, y)[x] != separator || row_of(map, y)[x - 1] == separator))
                return false;
    return true;
}

pf_status pf_refuse_doubtful_characters(const pf_reading *reading) {
    const pf_map *map = reading->map;
    if (map->height < 2) return PF_OK;
    if (is_separated(map))
        return pf_fail(reading->error, pf_map_place(map, (pf_cell){1, 0}),
                       "'%c' seems to part the cells, but only numbers may be parted; remove it, "
                       "or use numbers. " PF_OR_AS_CHARACTERS,
                       (char)code_of(map, map->cells[1]));
    PF_TRY(refuse_title(reading, 0, 1));
    return refuse_title(reading, map->height - 1, map->height - 2);
}
