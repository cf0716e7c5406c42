/* A baseline on disk: JSON with one finding to a line, sorted, so that changes make small diffs. */
#ifndef PF_CLI_BASELINE_FILE_H
#define PF_CLI_BASELINE_FILE_H

#include "cli/json.h"

/* Gives the list of entries, or NULL after a complaint. An empty file has none, and so has a
 * missing one if it `may_be_missing`. */
json_t *pf_baseline_read(const char *path, bool may_be_missing);

/* Complains and returns false if it cannot. */
bool pf_baseline_write(const char *path, const json_t *entries);

/* What the baseline calls a file: the way there from its own folder, whatever the working one. */
const char *pf_baseline_name(pf_arena *arena, const char *baseline, const char *file);

/* Whether there is still a file of that name. */
bool pf_baseline_name_exists(pf_arena *arena, const char *baseline, const char *name);

#endif
