/* The line above a maze: rows, columns, and the row and column of its start and of its exit. */
#ifndef PF_FORMATS_TEXT_MAZE_H
#define PF_FORMATS_TEXT_MAZE_H

#include "formats/text/readers.h"
#include "formats/text/scanner.h"

enum { PF_MAZE_HEADER_SIZE = 6 };

typedef struct {
    int64_t numbers[PF_MAZE_HEADER_SIZE];
    int line;
} pf_maze_header;

/* If the row at the scanner is a maze's header, moves past it and makes the map a maze. Unless the
 * format was guessed, there must be one. */
pf_status pf_take_maze_header(const pf_reading *reading, pf_scanner *scanner,
                              pf_maze_header *header);

/* Checks the header against the grid that has been read, and gives the map its spawn and exit. */
pf_status pf_finish_maze(const pf_reading *reading, const pf_maze_header *header);

#endif
