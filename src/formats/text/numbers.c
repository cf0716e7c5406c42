/* Grids of tile IDs: CSV, pasted arrays and mazes. */
#include "formats/text/maze.h"

enum {
    COMMON_IDS = 1000,
    ID_MASK = 0x0FFFFFFF, /* Tiled keeps four flip bits above it */
    LOWEST_PLAIN_ID = -(1 << 24),
};

typedef struct {
    const pf_reading *reading;
    pf_scanner scanner;
    uint32_t *next_cell;
    uint32_t known[COMMON_IDS]; /* stacks, by ID; PF_EMPTY_STACK until one is seen */
} grid_reader;

/* An ID just below zero, such as the -1 of an empty cell, is no flipped tile. */
static pf_tile without_flips(int64_t id) {
    return id < 0 && id >= LOWEST_PLAIN_ID ? id : (uint32_t)id & ID_MASK;
}

static uint64_t word_at(const char *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static unsigned digit_at(const char *text) {
    return (unsigned char)*text - (unsigned)'0';
}

/* The hottest loop: four one-digit cells at a time, such as "0,1,1,0,". */
static const char *take_digits(const grid_reader *reader, const char *text, char separator,
                               uint32_t **cells, const uint32_t *end) {
    const uint64_t mask = word_at("\xF0\xFF\xF0\xFF\xF0\xFF\xF0\xFF");
    const uint64_t shape =
        word_at((char[]){'0', separator, '0', separator, '0', separator, '0', separator});
    uint32_t digits[16] = {0};
    memcpy(digits, reader->known, 10 * sizeof *digits);
    uint32_t *cell = *cells;
    for (; end - cell >= 4 && (word_at(text) & mask) == shape && digit_at(text + 8) <= 9;
         text += 8, cell += 4) {
        const uint32_t stacks[4] = {digits[text[0] & 15], digits[text[2] & 15],
                                    digits[text[4] & 15], digits[text[6] & 15]};
        if (!stacks[0] || !stacks[1] || !stacks[2] || !stacks[3]) break;
        memcpy(cell, stacks, sizeof stacks);
    }
    *cells = cell;
    return text;
}

/* Takes the cells that need no thought: a common ID that has been seen, the row's separator,
 * perhaps a space, and then another number. The scanner sees to all else. */
static void take_plain_cells(grid_reader *reader, const uint32_t *end) {
    const char separator = reader->scanner.separator ? reader->scanner.separator : ' ';
    uint32_t *cell = reader->next_cell;
    const char *text = take_digits(reader, reader->scanner.next, separator, &cell, end);
    while (cell < end && digit_at(text) <= 9) {
        const char *after = text;
        unsigned id = 0;
        while (digit_at(after) <= 9 && id < COMMON_IDS) id = id * 10 + digit_at(after++);
        if (*after != separator || id >= COMMON_IDS || reader->known[id] == PF_EMPTY_STACK) break;
        after += after[1] == ' ' ? 2 : 1;
        if (digit_at(after) > 9) break;
        *cell++ = reader->known[id];
        text = after;
    }
    reader->scanner.next = text;
    reader->next_cell = cell;
}

static pf_status take_cell(grid_reader *reader, bool *more) {
    int64_t id = 0;
    PF_TRY(pf_scan_number(&reader->scanner, &id, more));
    const bool is_common = id >= 0 && id < COMMON_IDS;
    uint32_t stack = is_common ? reader->known[id] : PF_EMPTY_STACK;
    if (stack == PF_EMPTY_STACK)
        PF_TRY(pf_map_add_stack(reader->reading->map, (pf_stack){.tile = without_flips(id)}, &stack,
                                reader->reading->error));
    if (is_common) reader->known[id] = stack;
    *reader->next_cell++ = stack;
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
    return (pf_source){map->file, map->text, pf_block_size(map->text) - PF_SCANNER_PADDING};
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
    map->text = pf_allocate(&map->arena.allocator, source->size + PF_SCANNER_PADDING, 1);
    if (!map->cells || !map->text) return PF_NO_MEMORY;
    memcpy(map->text, source->bytes, source->size);
    memset(map->text + source->size, 0, PF_SCANNER_PADDING);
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
    grid_reader reader = {reading, pf_scanner_of(&text, reading->error), map->cells, {0}};
    PF_TRY(pf_scan_to_row(&reader.scanner));
    if (reading->is_guessed || map->format == PF_FORMAT_MAZE)
        PF_TRY(pf_take_maze_header(reading, &reader.scanner));
    while (*reader.scanner.next != '\0') PF_TRY(read_row(&reader));
    PF_TRY(pf_check_size(map->width, map->height, pf_line_place(reading, 0), reading->error));
    return trim_cells(map);
}
