/* What the text readers share. */
#ifndef PF_FORMATS_TEXT_READERS_H
#define PF_FORMATS_TEXT_READERS_H

#include "formats/text/text.h"

/* Ends a message about a text that may be a character map after all. */
#define PF_OR_AS_CHARACTERS "If every character is a cell, give the format as 'characters'"

/* A text that is known to be UTF-8, on its way into a map. */
typedef struct {
    pf_source source;
    bool is_ascii;
    bool is_guessed; /* the caller named no format */
    pf_map *map;
    pf_error *error;
} pf_reading;

pf_status pf_read_characters(const pf_reading *reading);
pf_status pf_read_movingai(const pf_reading *reading);

/* Reads mazes too. */
pf_status pf_read_numbers(const pf_reading *reading);

bool pf_looks_like_movingai(const pf_source *source);
bool pf_looks_like_numbers(const pf_source *source);

/* Notes where the next row lies, and counts it in the map's height. */
pf_status pf_add_row(const pf_reading *reading, pf_text_row row);
pf_status pf_add_line(const pf_reading *reading, pf_line line);

static inline const char *pf_row_text(const pf_reading *reading, int32_t y) {
    return reading->source.bytes + reading->map->rows[y].offset;
}

static inline pf_place pf_line_place(const pf_reading *reading, int line) {
    return (pf_place){reading->source.path, line, 0};
}

/* How many cells the first `size` bytes of a row of characters make. */
size_t pf_row_width(const pf_reading *reading, int32_t y, size_t size);

/* Sizes the map to its rows, and makes a cell of each of their characters. */
pf_status pf_fill_from_characters(const pf_reading *reading);

/* Refuses a character map that was more likely meant as something else. */
pf_status pf_refuse_doubtful_characters(const pf_reading *reading);

/* Refuses a grid of numbers whose first row or column only numbers the others. */
pf_status pf_refuse_numbered_headings(const pf_reading *reading);

#endif
