/* What the readers of text levels share. */
#ifndef PF_FORMATS_TEXT_READER_H
#define PF_FORMATS_TEXT_READER_H

#include "formats/text/text.h"

/* Ends a message about a text that may be a character map after all. */
#define PF_OR_AS_CHARACTERS "If every character is a cell, give the format as 'characters'"

/* A text that is known to be UTF-8, and the map that it is being read into. */
typedef struct {
    pf_source source;
    const pf_config *config; /* NULL for the defaults */
    bool is_ascii;
    bool is_autodetected; /* the caller named no format */
    pf_map *map;
    pf_error *error;
} pf_text_reader;

/* characters.c */
pf_status pf_read_movingai(const pf_text_reader *reader);
pf_status pf_read_characters(const pf_text_reader *reader);

/* numbers.c, which reads mazes too */
bool pf_looks_like_numbers(const pf_source *source);
pf_status pf_read_numbers(const pf_text_reader *reader);

/* ambiguities.c: refuses a map if some of its cells are probably not meant as tiles. */
pf_status pf_check_ambiguities(const pf_text_reader *reader);

static inline bool pf_is_comment(pf_line line) {
    return line.size >= 2 && line.text[0] == '/' && line.text[1] == '/';
}

/* The size of the text without the spaces and tabs at its end. */
static inline size_t pf_trimmed_size(const char *text, size_t size) {
    while (size > 0 && (text[size - 1] == ' ' || text[size - 1] == '\t')) size--;
    return size;
}

static inline const char *pf_row_text(const pf_text_reader *reader, int32_t y) {
    return reader->source.bytes + reader->map->rows[y].offset;
}

static inline pf_place pf_line_place(const pf_text_reader *reader, int line) {
    return (pf_place){reader->source.path, line, 0};
}

/* Records where the next row is in the text, and counts it in the map's height. */
static inline pf_status pf_add_row(const pf_text_reader *reader, pf_text_row row) {
    enum { ROWS_PER_RESERVE = 64 };
    pf_map *map = reader->map;
    if (map->height == PF_MAX_SIDE)
        return pf_fail(reader->error, pf_line_place(reader, row.line),
                       "the level is over the limit of %d rows", PF_MAX_SIDE);
    if (map->height % ROWS_PER_RESERVE == 0)
        PF_TRY(
            PF_RESERVE(&map->arena.allocator, map->rows, (size_t)map->height + ROWS_PER_RESERVE));
    map->rows[map->height++] = row;
    return PF_OK;
}

/* The tile stack of each one-byte cell, or PF_EMPTY_STACK for a byte not yet seen. */
typedef struct {
    uint32_t stacks[256];
} pf_byte_table;

/* Writes a cell for each byte up to the first that has not been seen, and returns how many.
 * Text levels spend most of their time here. */
static inline size_t pf_translate_bytes(const pf_byte_table *table, const char *text, size_t size,
                                        uint32_t *cells) {
    size_t done = 0;
    PF_UNROLL(8)
    for (; done < size; done++) {
        const uint32_t stack = table->stacks[(unsigned char)text[done]];
        if (stack == PF_EMPTY_STACK) break;
        cells[done] = stack;
    }
    return done;
}

#endif
