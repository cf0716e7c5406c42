#include "formats/text/text.h"

#include "base/encoding.h"
#include "formats/text/readers.h"

enum { USUAL_ROWS = 64 };

pf_status pf_add_row(const pf_reading *reading, pf_text_row row) {
    pf_map *map = reading->map;
    if (map->height == PF_MAX_SIDE)
        return pf_fail(reading->error, pf_line_place(reading, row.line),
                       "the level is over the limit of %d rows", PF_MAX_SIDE);
    if (map->height % USUAL_ROWS == 0)
        PF_TRY(PF_RESERVE(&map->arena.allocator, map->rows, (size_t)map->height + USUAL_ROWS));
    map->rows[map->height++] = row;
    return PF_OK;
}

pf_status pf_add_line(const pf_reading *reading, pf_line line) {
    const uint32_t offset = (uint32_t)(line.text - reading->source.bytes);
    return pf_add_row(reading, (pf_text_row){offset, (uint32_t)line.size, line.number, 1});
}

/* Whether every byte is from 1 to 127. The loop has no early exit, so that it is vectorised. */
static bool is_plain_ascii(const pf_source *source) {
    const unsigned char *bytes = (const unsigned char *)source->bytes;
    unsigned char highest = 0;
    for (size_t i = 0; i < source->size; i++) {
        const unsigned char shifted = (unsigned char)(bytes[i] - 1);
        highest = PF_MAX(highest, shifted);
    }
    return highest < 127;
}

static pf_status check_encoding(const pf_source *source, pf_error *error) {
    const char *fault = source->bytes + pf_text_prefix(source->bytes, source->size);
    if (fault == source->bytes + source->size) return PF_OK;
    pf_lines lines = pf_lines_of(source);
    pf_line line = {.text = source->bytes};
    while (lines.next <= fault && pf_next_line(&lines, &line)) continue;
    const size_t before = pf_count_characters(line.text, (size_t)(fault - line.text));
    return pf_fail_encoding(error, (pf_place){source->path, line.number, (int)before + 1});
}

static pf_format guess_format(const pf_source *source) {
    if (pf_looks_like_movingai(source)) return PF_FORMAT_MOVINGAI;
    return pf_looks_like_numbers(source) ? PF_FORMAT_NUMBERS : PF_FORMAT_CHARACTERS;
}

static pf_status read_into_map(const pf_reading *reading) {
    PF_TRY(pf_map_add_layer(reading->map, (pf_layer){.name = "tiles"}, reading->error));
    switch (reading->map->format) {
    case PF_FORMAT_CHARACTERS: return pf_read_characters(reading);
    case PF_FORMAT_MOVINGAI: return pf_read_movingai(reading);
    case PF_FORMAT_NUMBERS:
    case PF_FORMAT_MAZE: return pf_read_numbers(reading);
    default:
        pf_fail(reading->error, pf_line_place(reading, 0), "there is no such format");
        return PF_BAD_ARGUMENT;
    }
}

pf_status pf_read_text(const pf_allocator *allocator, const pf_source *source, pf_format format,
                       pf_map **map, pf_error *error) {
    *map = NULL;
    pf_reading reading = {*source, is_plain_ascii(source), format == PF_FORMAT_AUTO, NULL, error};
    if (!reading.is_ascii) PF_TRY(check_encoding(source, error));
    if (reading.is_guessed) format = guess_format(source);
    PF_TRY(pf_map_create(allocator, source->path, format, &reading.map));
    const pf_status status = read_into_map(&reading);
    if (status == PF_OK)
        *map = reading.map;
    else
        pf_map_release(reading.map);
    return status;
}
