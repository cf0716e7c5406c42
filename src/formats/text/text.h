/* Levels written as plain text, and the lines of any text. */
#ifndef PF_FORMATS_TEXT_TEXT_H
#define PF_FORMATS_TEXT_TEXT_H

#include "formats/common/loader.h"

/* The map has one layer. `options.format` is one of the text formats, or PF_FORMAT_AUTO. */
pf_status pf_read_text(const pf_allocator *allocator, const pf_source *source,
                       pf_load_options options, pf_map **map, pf_error *error);

bool pf_looks_like_movingai(const pf_source *source);

typedef struct {
    const char *text;
    size_t size; /* without the line's end */
    int number;
} pf_line;

typedef struct {
    const char *next, *end;
    char newline;
    int number; /* of the line before `next` */
} pf_lines;

/* Spreadsheets on a Mac can end lines with a carriage return alone. */
static inline char pf_newline_of(const char *text, size_t size) {
    return memchr(text, '\n', size) ? '\n' : '\r';
}

static inline pf_lines pf_lines_of(const pf_source *source) {
    return (pf_lines){source->bytes, source->bytes + source->size,
                      pf_newline_of(source->bytes, source->size), 0};
}

static inline bool pf_next_line(pf_lines *lines, pf_line *line) {
    if (lines->next == lines->end) return false;
    const char *stop = memchr(lines->next, lines->newline, (size_t)(lines->end - lines->next));
    *line =
        (pf_line){lines->next, (size_t)((stop ? stop : lines->end) - lines->next), ++lines->number};
    lines->next = stop ? stop + 1 : lines->end;
    while (line->size > 0 && line->text[line->size - 1] == '\r') line->size--;
    return true;
}

#endif
