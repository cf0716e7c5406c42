/* Filling in a pf_error. */
#ifndef PF_BASE_ERROR_H
#define PF_BASE_ERROR_H

#include "base/text.h"
#include "pathfind_base.h"

/* A spot in a file. Any part may be missing. */
typedef struct {
    const char *file;
    int line, column;
} pf_place;

/* Says what is wrong at `place`, and returns PF_BAD_INPUT. */
pf_status pf_fail(pf_error *error, pf_place place, const char *pattern, ...) PF_PRINTF(3, 4);

/* Returns `status`, having put PF_NO_MEMORY into words. Public entry points end with this, so the
 * code below them can return that status bare. */
pf_status pf_explain_memory(pf_status status, const char *file, pf_error *error);

/* Refuses a file that is over PF_MAX_FILE_BYTES. */
pf_status pf_check_file_size(uint64_t size, const char *path, pf_error *error);

#endif
