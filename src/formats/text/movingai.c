/* The maps of the Moving AI benchmarks: a few lines of header, then rows of characters. */
#include "base/text.h"
#include "formats/text/readers.h"

enum { LONGEST_HEADER_LINE = 63 };

typedef struct {
    int64_t width, height;
} header;

/* Copies the next line that is not blank, as a string. */
static bool next_header_line(pf_lines *lines, char text[LONGEST_HEADER_LINE + 1]) {
    for (pf_line line; pf_next_line(lines, &line);) {
        const size_t size = PF_MIN(pf_trimmed_size(line.text, line.size), LONGEST_HEADER_LINE);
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

static bool read_side(const char *line, const char *key, int64_t *side) {
    const char *value = value_of(line, key);
    return value && pf_integer_between(value, 0, INT64_MAX, side);
}

bool pf_looks_like_movingai(const pf_source *source) {
    pf_lines lines = pf_lines_of(source);
    char line[LONGEST_HEADER_LINE + 1];
    return next_header_line(&lines, line) && value_of(line, "type") &&
           next_header_line(&lines, line) && (value_of(line, "height") || value_of(line, "width"));
}

static pf_status read_header(const pf_reading *reading, pf_lines *lines, header *size) {
    *size = (header){-1, -1};
    for (char line[LONGEST_HEADER_LINE + 1]; next_header_line(lines, line);) {
        if (pf_same_word(line, "map") && size->width >= 0 && size->height >= 0)
            return pf_check_size(size->width, size->height, pf_line_place(reading, lines->number),
                                 reading->error);
        if (!value_of(line, "type") && !read_side(line, "height", &size->height) &&
            !read_side(line, "width", &size->width))
            break;
    }
    return pf_fail(reading->error, pf_line_place(reading, lines->number),
                   "a Moving AI map begins with the lines 'type octile', 'height N', 'width N' "
                   "and 'map'");
}

pf_status pf_read_movingai(const pf_reading *reading) {
    const pf_map *map = reading->map;
    pf_lines lines = pf_lines_of(&reading->source);
    header size;
    PF_TRY(read_header(reading, &lines, &size));
    for (pf_line line; pf_next_line(&lines, &line);) {
        line.size = pf_trimmed_size(line.text, line.size);
        if (line.size == 0) continue;
        PF_TRY(pf_add_line(reading, line));
        const size_t width = pf_row_width(reading, map->height - 1, line.size);
        if ((int64_t)width != size.width)
            return pf_fail(reading->error, pf_line_place(reading, line.number),
                           "this row is %d wide, but the header gives a width of %d", (int)width,
                           (int)size.width);
    }
    if (map->height != size.height)
        return pf_fail(reading->error, pf_line_place(reading, lines.number),
                       "the map is %d high, but the header gives a height of %d", (int)map->height,
                       (int)size.height);
    return pf_fill_from_characters(reading);
}
