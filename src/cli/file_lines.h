/* The lines of the text file that a report is about. */
#ifndef PF_CLI_FILE_LINES_H
#define PF_CLI_FILE_LINES_H

#include "cli/run.h"

/* How many lines either side of a finding are shown with it. */
enum { PF_LINES_OF_CONTEXT = 2 };

typedef struct {
    pf_arena arena;
    const char **items; /* without their line ends */
    size_t count;
} pf_file_lines;

/* Whether the finding points into a text level, a config or a file that could not be loaded. */
bool pf_points_at_text(const pf_finding *finding);

/* There are none unless a finding points at them and the file is still there, as UTF-8. */
pf_file_lines pf_file_lines_read(const pf_run *run, const pf_report *report, int lines_after);
void pf_file_lines_free(pf_file_lines *lines);

/* `number` counts from 1. NULL if there is no such line. */
const char *pf_file_line(const pf_file_lines *lines, int number);

#endif
