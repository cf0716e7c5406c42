/* The line above a maze: rows, columns, and the row and column of its start and of its exit. */
#ifndef PF_FORMATS_TEXT_MAZE_H
#define PF_FORMATS_TEXT_MAZE_H

#include "formats/text/readers.h"
#include "formats/text/scanner.h"

/* If the row at the scanner is a maze's header, moves past it, makes the map a maze and gives it
 * its spawn and exit. Unless the format was guessed, there must be one. */
pf_status pf_take_maze_header(const pf_reading *reading, pf_scanner *scanner);

#endif
