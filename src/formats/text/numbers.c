/* Grids of tile IDs: CSV, pasted arrays and mazes. */
#include "formats/text/alphabet.h"
#include "formats/text/maze.h"

enum {
    COMMON_IDS = 1000,
    DIGITS_AT_ONCE = 256,
    ID_MASK = 0x0FFFFFFF, /* Tiled keeps four flip bits above it */
    LOWEST_PLAIN_ID = -(1 << 24),
};

typedef struct {
    const pf_reading *reading;
    pf_scanner scanner;
    uint32_t *next_cell;
    const char *text_end; /* past its final NUL */
    pf_alphabet digits;
    uint32_t known[1 + COMMON_IDS]; /* stacks, by ID from -1; PF_EMPTY_STACK until one is seen */
} grid_reader;

/* An ID just below zero, such as the -1 of an empty cell, is no flipped tile. */
static pf_tile without_flips(int64_t id) {
    return id < 0 && id >= LOWEST_PLAIN_ID ? id : (uint32_t)id & ID_MASK;
}

static unsigned digit_at(const char *text) {
    return (unsigned char)*text - (unsigned)'0';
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

/* Takes a row of one-digit cells such as "0,1,1,0", all but its last. */
static void take_digit_row(grid_reader *reader, const uint32_t *end) {
    pf_scanner *scanner = &reader->scanner;
    const char separator = scanner->next[1];
    const bool is_space = separator == ' ' || separator == '\t';
    if (!is_space && separator != ',' && separator != ';') return;
    while (end - reader->next_cell > 1) {
        char digits[DIGITS_AT_ONCE];
        const size_t count = PF_MIN((size_t)(end - reader->next_cell), DIGITS_AT_ONCE);
        if (2 * count > (size_t)(reader->text_end - scanner->next) ||
            !unweave(scanner->next, separator, count, digits))
            return;
        const size_t known = pf_alphabet_spell(&reader->digits, digits, count, reader->next_cell);
        if (known < 2) return;
        reader->next_cell += known - 1;
        scanner->next += 2 * (known - 1);
        if (!is_space) scanner->separator = separator;
    }
}

/* Returns the end of the ID at `text`, and its stack if it is a common one that has been seen. */
static const char *look_up(const grid_reader *reader, const char *text, uint32_t *stack) {
    if (text[0] == '-' && text[1] == '1') {
        *stack = reader->known[0];
        return text + 2;
    }
    const char *end = text;
    unsigned id = 0;
    while (digit_at(end) <= 9 && id < COMMON_IDS) id = id * 10 + digit_at(end++);
    *stack = end > text && id < COMMON_IDS ? reader->known[id + 1] : PF_EMPTY_STACK;
    return end;
}

/* Takes the cells that need no thought: a known ID, the row's separator, perhaps a space, and then
 * another number. The scanner sees to all else. */
static void take_plain_cells(grid_reader *reader, const uint32_t *end) {
    const char separator = reader->scanner.separator;
    const char *text = reader->scanner.next;
    uint32_t *cell = reader->next_cell;
    for (; cell < end; cell++) {
        const char *after = look_up(reader, text, cell);
        const bool is_parted = separator ? *after == separator : *after == ' ' || *after == '\t';
        if (*cell == PF_EMPTY_STACK || !is_parted) break;
        after += after[1] == ' ' ? 2 : 1;
        if (digit_at(after) > 9 && *after != '-') break;
        text = after;
    }
    reader->scanner.next = text;
    reader->next_cell = cell;
}

static pf_status take_cell(grid_reader *reader, bool *more) {
    int64_t id = 0;
    PF_TRY(pf_scan_number(&reader->scanner, &id, more));
    uint32_t unkept = PF_EMPTY_STACK;
    uint32_t *stack = id >= -1 && id < COMMON_IDS ? &reader->known[id + 1] : &unkept;
    if (*stack == PF_EMPTY_STACK) {
        PF_TRY(pf_map_add_stack(reader->reading->map, (pf_stack){.tile = without_flips(id)}, stack,
                                reader->reading->error));
        if (id >= 0 && id <= 9) pf_alphabet_add(&reader->digits, (char)('0' + id), *stack);
    }
    *reader->next_cell++ = *stack;
    return PF_OK;
}

static pf_status read_row(grid_reader *reader) {
    const pf_reading *reading = reader->reading;
    pf_map *map = reading->map;
    const pf_place place = pf_line_place(reading, reader->scanner.line);
    PF_TRY(pf_add_row(reading, pf_scanner_row(&reader->scanner)));
    const uint32_t *first = reader->next_cell;
    const size_t room = pf_block_size(map->cells) / sizeof *first - (size_t)(first - map->cells);
    const uint32_t *end = first + PF_MIN(room - 1, PF_MAX_SIDE);
    take_digit_row(reader, first + PF_MIN(map->width, end - first));
    for (bool more = true; more;) {
        if (reader->next_cell >= end)
            return pf_fail(reading->error, place, "the level is over the limit of %d cells a row",
                           PF_MAX_SIDE);
        take_plain_cells(reader, end - 1);
        PF_TRY(take_cell(reader, &more));
    }
    const int32_t width = (int32_t)(reader->next_cell - first);
    if (map->height == 1) map->width = width;
    if (width != map->width)
        return pf_fail(reading->error, place, "this row has %d cells, but the first row has %d",
                       (int)width, (int)map->width);
    return pf_check_size(width, map->height, place, reading->error);
}

static pf_source kept_text(const pf_map *map) {
    return (pf_source){map->file, map->text, pf_block_size(map->text) - 1};
}

static pf_place locate(const pf_map *map, pf_cell cell) {
    const pf_source text = kept_text(map);
    pf_scanner scanner = pf_scanner_at(&text, map->rows[cell.y]);
    int64_t id = 0;
    bool more = true;
    for (int32_t x = 0; x < cell.x; x++) pf_scan_number(&scanner, &id, &more);
    return pf_scanner_place(&scanner);
}

/* Room for as many cells as the text can hold, or else for a row more than the limit. */
static pf_status prepare(pf_map *map, const pf_source *source) {
    const size_t most = PF_MIN(source->size / 2 + 2, PF_MAX_CELLS + PF_MAX_SIDE + 1);
    map->cells = pf_allocate(&map->arena.allocator, most, sizeof *map->cells);
    map->text = pf_file_buffer(&map->arena.allocator, source->size);
    if (!map->cells || !map->text) return PF_NO_MEMORY;
    memcpy(map->text, source->bytes, source->size);
    map->locate = locate;
    return PF_OK;
}

static pf_status trim_cells(pf_map *map) {
    const size_t count = (size_t)map->width * (size_t)map->height;
    uint32_t *cells = pf_resize(&map->arena.allocator, map->cells, count, sizeof *cells);
    if (!cells) return PF_NO_MEMORY;
    map->cells = cells;
    return PF_OK;
}

pf_status pf_read_numbers(const pf_reading *reading) {
    pf_map *map = reading->map;
    PF_TRY(prepare(map, &reading->source));
    const pf_source text = kept_text(map);
    grid_reader reader = {.reading = reading,
                          .scanner = pf_scanner_of(&text, reading->error),
                          .next_cell = map->cells,
                          .text_end = text.bytes + text.size + 1};
    PF_TRY(pf_scan_to_row(&reader.scanner));
    if (reading->is_guessed || map->format == PF_FORMAT_MAZE)
        PF_TRY(pf_take_maze_header(reading, &reader.scanner));
    while (*reader.scanner.next != '\0') PF_TRY(read_row(&reader));
    PF_TRY(pf_check_size(map->width, map->height, pf_line_place(reading, 0), reading->error));
    return trim_cells(map);
}
