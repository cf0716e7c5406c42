/* Grids of tile IDs: CSV, pasted arrays and mazes. */
#include "formats/text/cells.h"
#include "formats/text/maze.h"

static pf_status read_row(const pf_reading *reading, pf_cell_reader *reader) {
    pf_map *map = reading->map;
    const pf_place place = pf_line_place(reading, reader->scanner.line);
    PF_TRY(pf_add_row(reading, pf_scanner_row(&reader->scanner)));
    const uint32_t *first = reader->next;
    const size_t room = pf_block_size(map->cells) / sizeof *first - (size_t)(first - map->cells);
    bool is_unfinished = false;
    PF_TRY(pf_read_cells(reader, first + PF_MIN(room, PF_MAX_SIDE), &is_unfinished));
    if (is_unfinished)
        return pf_fail(reading->error, place, "the level is over the limit of %d cells a row",
                       PF_MAX_SIDE);
    const int32_t width = (int32_t)(reader->next - first);
    if (map->height == 1) map->width = width;
    if (width != map->width)
        return pf_fail(reading->error, place, "this row is %d wide, but the first row is %d wide",
                       (int)width, (int)map->width);
    return pf_check_size(width, map->height, place, reading->error);
}

static pf_source kept_text(const pf_map *map) {
    return (pf_source){map->file, map->text, pf_block_size(map->text) - PF_CELL_PADDING};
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
    map->text = pf_allocate(&map->arena.allocator, source->size + PF_CELL_PADDING, 1);
    if (!map->cells || !map->text) return PF_NO_MEMORY;
    memcpy(map->text, source->bytes, source->size);
    memset(map->text + source->size, 0, PF_CELL_PADDING);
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
    pf_cell_reader reader = {.map = map,
                             .scanner = pf_scanner_of(&text, reading->error),
                             .text_end = text.bytes + text.size,
                             .next = map->cells};
    PF_TRY(pf_scan_to_row(&reader.scanner));
    pf_maze_header header = {0};
    if (reading->is_guessed || map->format == PF_FORMAT_MAZE)
        PF_TRY(pf_take_maze_header(reading, &reader.scanner, &header));
    while (*reader.scanner.next != '\0') PF_TRY(read_row(reading, &reader));
    if (map->format == PF_FORMAT_MAZE) PF_TRY(pf_finish_maze(reading, &header));
    PF_TRY(pf_check_size(map->width, map->height, pf_line_place(reading, 0), reading->error));
    if (reading->is_guessed && map->format == PF_FORMAT_NUMBERS)
        PF_TRY(pf_refuse_numbered_headings(reading));
    return trim_cells(map);
}
