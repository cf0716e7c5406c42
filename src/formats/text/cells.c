#include "formats/text/cells.h"

#include "base/text.h"
#include "formats/text/tokens.h"

enum {
    CHUNK = 256,
    LOWEST_PLAIN_ID = -(1 << 24),
};

/* An ID just below zero, such as the -1 of an empty cell, is no flipped tile. */
static pf_stack stack_of(int64_t id) {
    return (pf_stack){.tile =
                          id < 0 && id >= LOWEST_PLAIN_ID ? id : (uint32_t)id & PF_TILED_ID_MASK};
}

static pf_status read_cell(pf_cell_reader *reader, bool *more) {
    int64_t id = 0;
    PF_TRY(pf_scan_number(&reader->scanner, &id, more));
    PF_TRY(pf_map_add_stack(reader->map, stack_of(id), reader->next, reader->scanner.error));
    if (id >= 0 && id <= 9) pf_alphabet_add(&reader->digits, (char)('0' + id), *reader->next);
    reader->next++;
    return PF_OK;
}

/* What follows the number at the scanner, if it may part this row's cells; or else NUL. */
static char next_separator(const pf_scanner *scanner) {
    const char *after = scanner->next;
    while (!pf_is_punctuation(*after)) after++;
    if (*after == ' ' || *after == '\t') return *after;
    const bool fits =
        scanner->separator ? *after == scanner->separator : *after == ',' || *after == ';';
    return (char)(fits ? *after : '\0');
}

/* Moves past `count` cells that have been written, to the number at `text`. */
static void advance(pf_cell_reader *reader, size_t count, const char *text, char separator) {
    reader->next += count;
    reader->scanner.next = text;
    if (separator == ',' || separator == ';') reader->scanner.separator = separator;
}

/* Copies every second byte, and says whether `separator` is all that lies between them. */
static bool unweave(const char *text, char separator, size_t count, char *digits) {
    int strays = 0;
    for (size_t i = 0; i < count; i++) {
        digits[i] = text[2 * i];
        strays += text[2 * i + 1] != separator;
    }
    return strays == (text[2 * count - 1] != separator);
}

/* Takes one-digit cells such as "0,1,1,0", if the next `count` all look so, but not the last. */
static bool take_digits(pf_cell_reader *reader, char separator, size_t count) {
    const char *text = reader->scanner.next;
    char digits[CHUNK];
    if (count < 2 || 2 * count - 1 > (size_t)(reader->text_end - text) || text[1] != separator ||
        text[3] != separator || !unweave(text, separator, count, digits))
        return false;
    const size_t known = pf_alphabet_spell(&reader->digits, digits, count, reader->next);
    if (known < 2) return false;
    advance(reader, known - 1, text + 2 * (known - 1), separator);
    return true;
}

static const char *past_spaces(const char *text) {
    while (*text == ' ') text++;
    return text;
}

/* PF_EMPTY_STACK unless the text is an ID that the scanner has seen, perhaps after spaces. */
static uint32_t parse_spelling(const pf_cell_reader *reader, const char *text, const char *end) {
    int64_t id = 0;
    text = past_spaces(text);
    if (text >= end || !pf_parse_whole_number(text, (size_t)(end - text), &id) ||
        !pf_is_tile_id(id))
        return PF_EMPTY_STACK;
    return pf_stacks_find(&reader->map->stacks, stack_of(id));
}

/* The same through the memo, with no branch that depends on how many digits there are. */
static uint32_t look_up_spelling(pf_cell_reader *reader, const char *text, size_t size) {
    static const unsigned char MASKS[16] = {255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t spelling = 0, mask = 0;
    if (size > sizeof spelling) return parse_spelling(reader, text, text + size);
    memcpy(&spelling, text, sizeof spelling);
    memcpy(&mask, MASKS + sizeof mask - size, sizeof mask);
    spelling &= mask;
    const size_t slot =
        (size_t)(spelling * UINT64_C(0x9E3779B97F4A7C15) >> (64 - PF_SPELLING_BITS));
    if (reader->spellings[slot] != spelling || reader->stacks[slot] == PF_EMPTY_STACK) {
        reader->spellings[slot] = spelling;
        reader->stacks[slot] = parse_spelling(reader, text, text + size);
    }
    return reader->stacks[slot];
}

/* Lists where the cells of a chunk of one line begin: at 0, and after each separator. Returns how
 * many separators there are. Of a run of spaces, only the first is one. */
static size_t split_chunk(const pf_cell_reader *reader, char separator, uint16_t *starts) {
    const char *text = reader->scanner.next;
    size_t size = PF_MIN((size_t)(reader->text_end - text), CHUNK), count = 0;
    const char *newline = memchr(text, reader->scanner.newline, size);
    if (newline) size = (size_t)(newline - text);
    starts[0] = 0;
#pragma GCC unroll 4
    for (size_t i = 1; i < size; i++) {
        starts[count + 1] = (uint16_t)(i + 1);
        count += (text[i] == separator) & (text[i - 1] != ' ');
    }
    return count;
}

static bool begins_number(const char *text) {
    return pf_is_digit(*text) || *text == '-';
}

/* Takes up to `most` cells of any length, each followed by the separator and another number. */
static bool take_numbers(pf_cell_reader *reader, char separator, size_t most) {
    const char *text = reader->scanner.next;
    uint16_t starts[CHUNK + 1];
    const size_t parted = split_chunk(reader, separator, starts);
    size_t count = 0;
    for (uint32_t *cells = reader->next; count < PF_MIN(parted, most); count++) {
        const size_t start = starts[count];
        cells[count] = look_up_spelling(reader, text + start, starts[count + 1] - start - 1);
        if (cells[count] == PF_EMPTY_STACK) break;
    }
    while (count > 0 && !begins_number(past_spaces(text + starts[count]))) count--;
    if (count > 0) advance(reader, count, past_spaces(text + starts[count]), separator);
    return count > 0;
}

/* Stops at a number, with room left for it. */
static void take_plain_cells(pf_cell_reader *reader, const uint32_t *likely_end,
                             const uint32_t *end) {
    for (char separator = 0; (separator = next_separator(&reader->scanner));) {
        const size_t likely = likely_end > reader->next ? (size_t)(likely_end - reader->next) : 0;
        if (!take_digits(reader, separator, PF_MIN(likely, CHUNK)) &&
            !take_numbers(reader, separator, (size_t)(end - reader->next) - 1))
            return;
    }
}

pf_status pf_read_cells(pf_cell_reader *reader, const uint32_t *end, bool *more) {
    const uint32_t *likely_end = reader->next + PF_MIN(reader->map->width, end - reader->next);
    for (*more = true; *more && reader->next < end;) {
        take_plain_cells(reader, likely_end, end);
        PF_TRY(read_cell(reader, more));
    }
    return PF_OK;
}
