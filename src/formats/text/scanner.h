/* Walks a grid of numbers, row by row and number by number. A row is a line, or an inner pair of
 * brackets. The text must be followed by a NUL. */
#ifndef PF_FORMATS_TEXT_SCANNER_H
#define PF_FORMATS_TEXT_SCANNER_H

#include "formats/text/text.h"

typedef struct {
    const char *file, *text;
    char newline;
    const char *next;
    int line;
    const char *mark; /* a place in this line, at or before `next`, whose column is known */
    int mark_column;
    int depth;      /* of brackets */
    char separator; /* the row's comma or semicolon, once one has parted two numbers */
    pf_error *error;
} pf_scanner;

/* Starts below any titles. */
pf_scanner pf_scanner_of(const pf_source *source, pf_error *error);

/* Starts at a row that an earlier scan has found. */
pf_scanner pf_scanner_at(const pf_source *source, pf_text_row row);

/* The row that begins at `next`. */
pf_text_row pf_scanner_row(pf_scanner *scanner);
pf_place pf_scanner_place(pf_scanner *scanner);

/* Moves to the first number, or to the NUL at the end of the text. */
pf_status pf_scan_to_row(pf_scanner *scanner);

/* Reads the number at `next`, and moves to the one after it. `more` says if that is in this row. */
pf_status pf_scan_number(pf_scanner *scanner, int64_t *value, bool *more);

#endif
