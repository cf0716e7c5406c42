/* Which lines of a text are the rows of a character map. */
#include "formats/text/readers.h"

static size_t trimmed_size(const pf_reading *reading, int32_t y) {
    return pf_trimmed_size(pf_row_text(reading, y), reading->map->rows[y].size);
}

/* Lines of spaces are kept for now, since a space may be a tile. */
static pf_status gather_rows(const pf_reading *reading) {
    pf_lines lines = pf_lines_of(&reading->source);
    bool has_begun = false;
    int gap = 0;
    for (pf_line line; pf_next_line(&lines, &line);) {
        while (line.size > 0 && line.text[line.size - 1] == '\t') line.size--;
        if (line.size == 0 && has_begun && gap == 0) gap = line.number;
        if (line.size == 0 || pf_is_comment(line)) continue;
        const bool is_blank = pf_trimmed_size(line.text, line.size) == 0;
        if (gap > 0 && !is_blank)
            return pf_fail(reading->error, pf_line_place(reading, gap),
                           "a blank line splits the level; remove it or fill it with tiles, "
                           "and start any title or note with //");
        has_begun |= !is_blank;
        if (gap == 0) PF_TRY(pf_add_line(reading, line));
    }
    return PF_OK;
}

static size_t widest_drawn_row(const pf_reading *reading) {
    size_t widest = 0;
    for (int32_t y = 0; y < reading->map->height; y++) {
        const size_t width = pf_row_width(reading, y, reading->map->rows[y].size);
        if (width > widest && trimmed_size(reading, y) > 0) widest = width;
    }
    return widest;
}

/* A line of spaces above or below the level is a row only if it is just as wide. */
static void drop_blank_ends(const pf_reading *reading) {
    pf_map *map = reading->map;
    int32_t first = 0, end = map->height;
    if (end == 0 || (trimmed_size(reading, 0) > 0 && trimmed_size(reading, end - 1) > 0)) return;
    const size_t width = widest_drawn_row(reading);
    while (first < end && trimmed_size(reading, first) == 0 && map->rows[first].size != width)
        first++;
    while (first < end && trimmed_size(reading, end - 1) == 0 && map->rows[end - 1].size != width)
        end--;
    map->height = end - first;
    memmove(map->rows, map->rows + first, (size_t)map->height * sizeof *map->rows);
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
    drop_blank_ends(reading);
    drop_stray_spaces(reading);
    PF_TRY(pf_fill_from_characters(reading));
    return reading->is_guessed ? pf_refuse_doubtful_characters(reading) : PF_OK;
}
