#include "formats/text/maze.h"

#include <inttypes.h>

enum { ROWS, COLUMNS, START_ROW, START_COLUMN, EXIT_ROW, EXIT_COLUMN, HEADER_SIZE };

/* Counts the numbers of a row, no further than `most`, and keeps the first few. */
static pf_status scan_row(pf_scanner *scanner, int64_t most, int64_t first[HEADER_SIZE],
                          int64_t *count) {
    *count = 0;
    for (bool more = *scanner->next != '\0'; more && *count < most; ++*count) {
        int64_t value = 0;
        PF_TRY(pf_scan_number(scanner, &value, &more));
        if (*count < HEADER_SIZE) first[*count] = value;
    }
    return PF_OK;
}

/* The width of the first row, and the number of rows. Neither counts far past its limit. */
static pf_status measure_grid(pf_scanner scanner, int64_t *width, int64_t *height) {
    int64_t ignored[HEADER_SIZE], cells = 0;
    *width = *height = 0;
    for (int64_t count = 0; *scanner.next && cells <= PF_MAX_CELLS; cells += count) {
        PF_TRY(scan_row(&scanner, PF_MAX_CELLS + 1, ignored, &count));
        if (++*height == 1) *width = count;
    }
    return PF_OK;
}

static pf_status give_markers(const pf_reading *reading, const int64_t header[HEADER_SIZE],
                              pf_place place) {
    pf_given_marker *given = pf_arena_allocate(&reading->map->arena, 2, sizeof *given);
    if (!given) return PF_NO_MEMORY;
    for (int i = 0; i < 2; i++) {
        const int64_t row = header[START_ROW + 2 * i], column = header[START_COLUMN + 2 * i];
        if (row < 0 || row >= header[ROWS] || column < 0 || column >= header[COLUMNS])
            return pf_fail(reading->error, place,
                           "the %s at row %" PRId64 ", column %" PRId64 " is outside the maze; "
                           "rows and columns count from 0",
                           i == 0 ? "start" : "exit", row, column);
        given[i] = (pf_given_marker){i == 0 ? PF_SPAWN : PF_EXIT, {(int32_t)column, (int32_t)row}};
    }
    reading->map->format = PF_FORMAT_MAZE;
    reading->map->given = given;
    reading->map->given_count = 2;
    return PF_OK;
}

pf_status pf_take_maze_header(const pf_reading *reading, pf_scanner *scanner) {
    const pf_place place = pf_line_place(reading, scanner->line);
    pf_scanner below = *scanner;
    int64_t header[HEADER_SIZE] = {0}, count = 0, width = 0, height = 0;
    PF_TRY(scan_row(&below, HEADER_SIZE + 1, header, &count));
    if (count != HEADER_SIZE && reading->is_guessed) return PF_OK;
    if (count != HEADER_SIZE)
        return pf_fail(reading->error, place,
                       "a maze begins with six numbers: rows columns start_row start_column "
                       "exit_row exit_column");
    PF_TRY(measure_grid(below, &width, &height));
    if (height > 0 && header[ROWS] == height && header[COLUMNS] == width) {
        *scanner = below;
        return give_markers(reading, header, place);
    }
    const bool is_plain_row =
        height == 0 || width == HEADER_SIZE || (header[ROWS] != height && header[COLUMNS] != width);
    if (reading->is_guessed && is_plain_row) return PF_OK;
    PF_TRY(pf_check_size(header[COLUMNS], header[ROWS], place, reading->error));
    return pf_fail(reading->error, place,
                   "the maze's header gives %" PRId64 " rows of %" PRId64
                   " cells, but below it are %" PRId64 " rows, the first of %" PRId64,
                   header[ROWS], header[COLUMNS], height, width);
}
