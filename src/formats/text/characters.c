/* Which lines of a text are the rows of a character map. */
#include "formats/text/readers.h"

static size_t trimmed_size(const pf_reading *reading, int32_t y) {
    return pf_trimmed_size(pf_row_text(reading, y), reading->map->rows[y].size);
}

static bool is_blank(const pf_reading *reading, int32_t y) {
    return trimmed_size(reading, y) == 0;
}

/* Of a run of empty lines, only the first is kept, and none at the top. */
static pf_status gather_rows(const pf_reading *reading) {
    pf_lines lines = pf_lines_of(&reading->source);
    size_t last_size = 0;
    for (pf_line line; pf_next_line(&lines, &line);) {
        while (line.size > 0 && line.text[line.size - 1] == '\t') line.size--;
        const bool is_full = reading->map->height == PF_MAX_SIDE;
        if (pf_is_comment(line) || (line.size == 0 && (last_size == 0 || is_full))) continue;
        last_size = line.size;
        PF_TRY(pf_add_line(reading, line));
    }
    return PF_OK;
}

static size_t widest_drawn_row(const pf_reading *reading) {
    size_t widest = 0;
    for (int32_t y = 0; y < reading->map->height; y++) {
        const size_t width = pf_row_width(reading, y, reading->map->rows[y].size);
        if (width > widest && !is_blank(reading, y)) widest = width;
    }
    return widest;
}

/* A space may be a tile, so a line of spaces is a row if it is just as wide as the level. */
static bool is_gap(const pf_reading *reading, int32_t y, size_t width) {
    return is_blank(reading, y) && (width == 0 || reading->map->rows[y].size != width);
}

static pf_status drop_gaps(const pf_reading *reading) {
    pf_map *map = reading->map;
    const size_t width = widest_drawn_row(reading);
    int32_t first = 0, end = map->height;
    while (first < end && is_gap(reading, first, width)) first++;
    while (first < end && is_gap(reading, end - 1, width)) end--;
    for (int32_t y = first; y < end; y++)
        if (is_gap(reading, y, width))
            return pf_fail(reading->error, pf_line_place(reading, map->rows[y].line),
                           "a blank line splits the level; remove it or fill it with tiles, "
                           "and start any title or note with //");
    map->height = end - first;
    if (first > 0) memmove(map->rows, map->rows + first, (size_t)map->height * sizeof *map->rows);
    return PF_OK;
}

/* Whether the rows are a full rectangle with no space in it, once trailing spaces are gone. */
static bool spaces_only_overhang(const pf_reading *reading) {
    const size_t width = pf_row_width(reading, 0, trimmed_size(reading, 0));
    for (int32_t y = 0; y < reading->map->height; y++) {
        const size_t size = trimmed_size(reading, y);
        if (pf_row_width(reading, y, size) != width || memchr(pf_row_text(reading, y), ' ', size))
            return false;
    }
    return true;
}

static void drop_stray_spaces(const pf_reading *reading) {
    pf_map *map = reading->map;
    int32_t y = 0;
    while (y < map->height && pf_row_text(reading, y)[map->rows[y].size - 1] != ' ') y++;
    if (y == map->height || !spaces_only_overhang(reading)) return;
    for (y = 0; y < map->height; y++) map->rows[y].size = (uint32_t)trimmed_size(reading, y);
}

pf_status pf_read_characters(const pf_reading *reading) {
    PF_TRY(gather_rows(reading));
    PF_TRY(drop_gaps(reading));
    drop_stray_spaces(reading);
    PF_TRY(pf_fill_from_characters(reading));
    return reading->is_guessed ? pf_refuse_doubtful_characters(reading) : PF_OK;
}
