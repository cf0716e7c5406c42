#include "cli/progress.h"

enum { QUIET_NANOSECONDS = 300000000, REDRAW_NANOSECONDS = 100000000 };

pf_progress pf_progress_begin(FILE *terminal, int64_t now) {
    return (pf_progress){.terminal = terminal, .next_time = now + QUIET_NANOSECONDS};
}

void pf_progress_update(pf_progress *progress, int64_t now, size_t done, size_t total) {
    if (now < progress->next_time) return;
    progress->width = fprintf(progress->terminal, "\rChecked %zu of %zu files", done, total) - 1;
    progress->next_time = now + REDRAW_NANOSECONDS;
}

void pf_progress_end(const pf_progress *progress) {
    if (progress->width > 0) fprintf(progress->terminal, "\r%*s\r", progress->width, "");
}
