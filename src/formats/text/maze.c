#include "formats/text/maze.h"

#include <inttypes.h>

enum { ROWS, COLUMNS, START_ROW, START_COLUMN, EXIT_ROW, EXIT_COLUMN };

/* Counts the numbers of a row, no further than `most`, and keeps the first few. */
static pf_status scan_row(pf_scanner *scanner, int64_t most, int64_t first[PF_MAZE_HEADER_SIZE],
                          int64_t *count) {
    *count = 0;
    for (bool more = *scanner->next != '\0'; more && *count < most; ++*count) {
        int64_t value = 0;
        PF_TRY(pf_scan_number(scanner, &value, &more));
        if (*count < PF_MAZE_HEADER_SIZE) first[*count] = value;
    }
    return PF_OK;
}

/* Whether six numbers above these rows were meant as a header. Above rows of six they could be a
 * row themselves, and must fit exactly; elsewhere, half a fit is reported as a faulty header. */
static pf_status fits_rows(pf_scanner below, const int64_t header[PF_MAZE_HEADER_SIZE],
                           bool *fits) {
    int64_t ignored[PF_MAZE_HEADER_SIZE], width = 0, height = 1;
    PF_TRY(scan_row(&below, PF_MAX_SIDE, ignored, &width));
    const bool width_fits = header[COLUMNS] == width, could_be_row = width == PF_MAZE_HEADER_SIZE;
    *fits = width_fits && width > 0;
    if (width == 0 || width_fits != could_be_row) return PF_OK;
    for (int64_t cells = 0, count = 0; *below.next && cells <= PF_MAX_CELLS; cells += count) {
        PF_TRY(scan_row(&below, PF_MAX_SIDE, ignored, &count));
        height++;
    }
    *fits = header[ROWS] == height;
    return PF_OK;
}

pf_status pf_take_maze_header(const pf_reading *reading, pf_scanner *scanner,
                              pf_maze_header *header) {
    pf_scanner below = *scanner;
    int64_t count = 0;
    header->line = scanner->line;
    PF_TRY(scan_row(&below, PF_MAZE_HEADER_SIZE + 1, header->numbers, &count));
    bool is_header = count == PF_MAZE_HEADER_SIZE;
    if (!is_header && !reading->is_guessed)
        return pf_fail(reading->error, pf_line_place(reading, header->line),
                       "a maze begins with six numbers: rows columns start_row start_column "
                       "exit_row exit_column");
    if (is_header && reading->is_guessed) PF_TRY(fits_rows(below, header->numbers, &is_header));
    if (!is_header) return PF_OK;
    *scanner = below;
    reading->map->format = PF_FORMAT_MAZE;
    return PF_OK;
}

static pf_status mark(const pf_reading *reading, const pf_maze_header *header, pf_marker_kind kind,
                      pf_given_marker *marker) {
    const int64_t row = header->numbers[kind == PF_SPAWN ? START_ROW : EXIT_ROW];
    const int64_t column = header->numbers[kind == PF_SPAWN ? START_COLUMN : EXIT_COLUMN];
    if (row < 0 || row >= reading->map->height || column < 0 || column >= reading->map->width)
        return pf_fail(reading->error, pf_line_place(reading, header->line),
                       "the %s at row %" PRId64 ", column %" PRId64 " is outside the maze; "
                       "rows and columns count from 0",
                       kind == PF_SPAWN ? "start" : "exit", row, column);
    *marker = (pf_given_marker){kind, {(int32_t)column, (int32_t)row}};
    return PF_OK;
}

pf_status pf_finish_maze(const pf_reading *reading, const pf_maze_header *header) {
    pf_map *map = reading->map;
    const int64_t rows = header->numbers[ROWS], columns = header->numbers[COLUMNS];
    if (rows != map->height || columns != map->width)
        return pf_fail(reading->error, pf_line_place(reading, header->line),
                       "the maze's header gives %" PRId64 " rows and %" PRId64
                       " columns, but its grid has %d and %d",
                       rows, columns, (int)map->height, (int)map->width);
    pf_given_marker given[2];
    PF_TRY(mark(reading, header, PF_SPAWN, &given[0]));
    PF_TRY(mark(reading, header, PF_EXIT, &given[1]));
    map->given = pf_arena_duplicate(&map->arena, given, PF_COUNT(given), sizeof *given);
    map->given_count = PF_COUNT(given);
    return map->given ? PF_OK : PF_NO_MEMORY;
}
