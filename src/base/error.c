/* Statuses and error messages. */
#include "base/error.h"

#include <stdio.h>

const char *pf_status_name(pf_status status) {
    static const char *const names[] = {
        [PF_OK] = "ok",
        [PF_OUT_OF_BOUNDS] = "out_of_bounds",
        [PF_START_BLOCKED] = "start_blocked",
        [PF_GOAL_BLOCKED] = "goal_blocked",
        [PF_UNREACHABLE] = "unreachable",
        [PF_TOO_FAR] = "too_far",
        [PF_OCCUPIED] = "occupied",
        [PF_BAD_ARGUMENT] = "bad_argument",
        [PF_NOT_FOUND] = "not_found",
        [PF_BAD_INPUT] = "bad_input",
        [PF_NO_MEMORY] = "no_memory",
    };
    return status <= PF_NO_MEMORY ? names[status] : "unknown";
}

pf_status pf_fail(pf_error *error, pf_place place, const char *pattern, ...) {
    if (!error) return PF_BAD_INPUT;
    /* Written to copies first, because the arguments may quote the error that this one replaces. */
    char file[sizeof error->file], cause[sizeof error->cause];
    snprintf(file, sizeof file, "%s", place.file ? place.file : "");
    va_list arguments;
    va_start(arguments, pattern);
    const int size = vsnprintf(cause, sizeof cause, pattern, arguments);
    va_end(arguments);
    if (size >= (int)sizeof cause) {
        /* The last character may have been cut in two. */
        char *last = cause + sizeof cause - 2;
        while (last > cause && pf_continues_character(*last)) last--;
        *last = '\0';
    }
    memcpy(error->file, file, strlen(file) + 1);
    memcpy(error->cause, cause, strlen(cause) + 1);
    error->line = place.line;
    error->column = place.column;
    return PF_BAD_INPUT;
}

pf_status pf_explain_memory(pf_status status, const char *file, pf_error *error) {
    if (status == PF_NO_MEMORY) pf_fail(error, (pf_place){.file = file}, "out of memory");
    return status;
}

pf_status pf_check_file_size(uint64_t size, const char *path, pf_error *error) {
    if (size <= PF_MAX_FILE_BYTES) return PF_OK;
    return pf_fail(error, (pf_place){.file = path}, "is over the limit of %d MiB a file",
                   PF_MAX_FILE_BYTES >> 20);
}

const char *pf_error_text(const pf_error *error, char text[PF_ERROR_TEXT_SIZE]) {
    char position[32] = "";
    if (error->line > 0 && error->column > 0)
        snprintf(position, sizeof position, ":%d:%d", error->line, error->column);
    else if (error->line > 0)
        snprintf(position, sizeof position, ":%d", error->line);
    snprintf(text, PF_ERROR_TEXT_SIZE, "%s%s%s%s", error->file, position,
             error->file[0] || position[0] ? ": " : "", error->cause);
    return text;
}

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
        const char *separator = i == 0 ? "" : i + 1 < count ? ", " : " or ";
        size +=
            (size_t)snprintf(listed + size, sizeof listed - size, "%s%s", separator, choices[i]);
    }
    return pf_fail(error, place, "%s takes %s, not \"%s\"; did you mean \"%s\"?", key, listed, word,
                   pf_nearest_word(word, choices, count));
}
