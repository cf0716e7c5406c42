/* One line on a terminal that counts the files of a long batch. Times are in nanoseconds. */
#ifndef PF_CLI_PROGRESS_H
#define PF_CLI_PROGRESS_H

#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *terminal;
    int64_t next_time; /* when the line is next drawn */
    int width;         /* of the line, or 0 if it has not been drawn */
} pf_progress;

/* Nothing is drawn at first, so a short batch shows no progress. */
pf_progress pf_progress_begin(FILE *terminal, int64_t now);
void pf_progress_update(pf_progress *progress, int64_t now, size_t done, size_t total);

/* Rubs the line out. */
void pf_progress_end(const pf_progress *progress);

#endif
