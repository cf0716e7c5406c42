/* Picking one of a few words, in any letter case, with an error that helps when it is none. */
#ifndef PF_BASE_CHOICE_H
#define PF_BASE_CHOICE_H

#include "base/error.h"

/* Sets `choice` to the word's index. The error calls it an unknown `noun`, and gives the nearest.
 */
pf_status pf_choose(const char *word, const char *const *choices, size_t count, const char *noun,
                    pf_place place, size_t *choice, pf_error *error);

/* The same, but the error also lists all that `key` takes. */
pf_status pf_choose_listed(const char *word, const char *const *choices, size_t count,
                           const char *key, pf_place place, size_t *choice, pf_error *error);

#endif
