/* Reading a text level: checking its encoding, detecting its format, and calling that reader. */
#include "formats/text/text.h"

#include "formats/text/reader.h"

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
    const char *invalid = source->bytes + pf_text_prefix(source->bytes, source->size);
    if (invalid == source->bytes + source->size) return PF_OK;
    pf_lines lines = pf_lines_of(source);
    pf_line line = {.text = source->bytes};
    while (lines.next <= invalid && pf_next_line(&lines, &line)) continue;
    const size_t before = pf_count_characters(line.text, (size_t)(invalid - line.text));
    return pf_fail_encoding(error, (pf_place){source->path, line.number, (int)before + 1});
}

static pf_format detect_format(const pf_source *source) {
    if (pf_looks_like_movingai(source)) return PF_FORMAT_MOVINGAI;
    return pf_looks_like_numbers(source) ? PF_FORMAT_NUMBERS : PF_FORMAT_CHARACTERS;
}

static pf_status read_into_map(const pf_text_reader *reader) {
    PF_TRY(pf_map_add_layer(reader->map, (pf_layer){.name = "tiles"}, reader->error));
    switch (reader->map->format) {
    case PF_FORMAT_CHARACTERS: return pf_read_characters(reader);
    case PF_FORMAT_MOVINGAI: return pf_read_movingai(reader);
    case PF_FORMAT_NUMBERS:
    case PF_FORMAT_MAZE: return pf_read_numbers(reader);
    default:
        pf_fail(reader->error, pf_line_place(reader, 0), "there is no such format");
        return PF_BAD_ARGUMENT;
    }
}

pf_status pf_read_text(const pf_allocator *allocator, const pf_source *source,
                       pf_load_options options, pf_map **map, pf_error *error) {
    *map = NULL;
    pf_text_reader reader = {.source = *source,
                             .config = options.config,
                             .is_ascii = is_plain_ascii(source),
                             .is_autodetected = options.format == PF_FORMAT_AUTO,
                             .error = error};
    if (!reader.is_ascii) PF_TRY(check_encoding(source, error));
    const pf_format format = reader.is_autodetected ? detect_format(source) : options.format;
    PF_TRY(pf_map_create(allocator, source->path, format, &reader.map));
    pf_status status = read_into_map(&reader);
    if (status == PF_OK && reader.is_autodetected) status = pf_check_ambiguities(&reader);
    if (status == PF_OK)
        *map = reader.map;
    else
        pf_map_release(reader.map);
    return status;
}
