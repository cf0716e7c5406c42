#include "base/choice.h"

#include <stdio.h>

#include "base/words.h"

pf_status pf_choose(const char *word, const char *const *choices, size_t count, const char *noun,
                    pf_place place, size_t *choice, pf_error *error) {
    for (*choice = 0; *choice < count; ++*choice)
        if (pf_same_word(word, choices[*choice])) return PF_OK;
    return pf_fail(error, place, "unknown %s \"%s\"; did you mean \"%s\"?", noun, word,
                   pf_nearest_word(word, choices, count));
}

pf_status pf_choose_listed(const char *word, const char *const *choices, size_t count,
                           const char *key, pf_place place, size_t *choice, pf_error *error) {
    if (pf_choose(word, choices, count, key, place, choice, NULL) == PF_OK) return PF_OK;
    char listed[128] = "";
    for (size_t i = 0, size = 0; i < count && size < sizeof listed; i++) {
        const char *joint = i == 0 ? "" : i + 1 < count ? ", " : " or ";
        size += (size_t)snprintf(listed + size, sizeof listed - size, "%s%s", joint, choices[i]);
    }
    return pf_fail(error, place, "%s takes %s, not \"%s\"; did you mean \"%s\"?", key, listed, word,
                   pf_nearest_word(word, choices, count));
}
