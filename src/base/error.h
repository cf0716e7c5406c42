/* Filling in a pf_error. */
#ifndef PF_BASE_ERROR_H
#define PF_BASE_ERROR_H

#include "base/text.h"

enum { PF_MAX_FILE_BYTES = 512 * 1024 * 1024 };

/* A position in a file. Any part may be missing. */
typedef struct {
    const char *file;
    int line, column;
} pf_place;

/* Says what is wrong at `place`, and returns PF_BAD_INPUT. */
pf_status pf_fail(pf_error *error, pf_place place, const char *pattern, ...) PF_PRINTF(3, 4);

/* Returns `status`, and fills in the error if it is PF_NO_MEMORY. Public entry points end with
 * this, so the code below them can return that status without a message. */
pf_status pf_explain_memory(pf_status status, const char *file, pf_error *error);

/* Refuses a file that is over PF_MAX_FILE_BYTES. */
pf_status pf_check_file_size(uint64_t size, const char *path, pf_error *error);

/* Sets `choice` to the index of `word` in `choices`, ignoring letter case. If it is not there, the
 * error calls it an unknown `noun` and suggests the nearest. */
pf_status pf_choose(const char *word, const char *const *choices, size_t count, const char *noun,
                    pf_place place, size_t *choice, pf_error *error);

/* The same, but the error also lists every value that `key` takes. */
pf_status pf_choose_listed(const char *word, const char *const *choices, size_t count,
                           const char *key, pf_place place, size_t *choice, pf_error *error);

#endif
