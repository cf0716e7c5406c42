/* One line on a terminal that counts the files of a long batch. Times are in nanoseconds. */
#ifndef PF_CLI_PROGRESS_H
#define PF_CLI_PROGRESS_H

#include <stdint.h>
#include <stdio.h>

enum { PF_PROGRESS_DELAY = 300000000, PF_PROGRESS_INTERVAL = 100000000 };

typedef struct {
    FILE *terminal;
    int64_t next_time; /* when the line is next drawn */
    int width;         /* of the line, or 0 if it has not been drawn */
} pf_progress;

/* Nothing is drawn at first, so a short batch shows no progress. */
static inline pf_progress pf_progress_begin(FILE *terminal, int64_t now) {
    return (pf_progress){.terminal = terminal, .next_time = now + PF_PROGRESS_DELAY};
}

static inline void pf_progress_update(pf_progress *progress, int64_t now, size_t done,
                                      size_t total) {
    if (now < progress->next_time) return;
    progress->width = fprintf(progress->terminal, "\rChecked %zu of %zu files", done, total) - 1;
    progress->next_time = now + PF_PROGRESS_INTERVAL;
}

/* Erases the line. */
static inline void pf_progress_end(const pf_progress *progress) {
    if (progress->width > 0) fprintf(progress->terminal, "\r%*s\r", progress->width, "");
}

#endif
