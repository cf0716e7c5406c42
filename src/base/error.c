#include "base/error.h"

#include <stdio.h>
#include <string.h>

#include "base/os.h"

pf_status pf_fail(pf_error *error, pf_place place, const char *pattern, ...) {
    if (!error) return PF_BAD_INPUT;
    /* Built apart, because the arguments may quote the error that this one replaces. */
    pf_error built = {.line = place.line, .column = place.column};
    snprintf(built.file, sizeof built.file, "%s", place.file ? place.file : "");
    va_list arguments;
    va_start(arguments, pattern);
    const int size = vsnprintf(built.cause, sizeof built.cause, pattern, arguments);
    va_end(arguments);
    if (size >= (int)sizeof built.cause)
        built.cause[pf_os_utf8_prefix(built.cause, strlen(built.cause))] = '\0';
    *error = built;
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
    char spot[32] = "";
    if (error->line > 0 && error->column > 0)
        snprintf(spot, sizeof spot, ":%d:%d", error->line, error->column);
    else if (error->line > 0)
        snprintf(spot, sizeof spot, ":%d", error->line);
    snprintf(text, PF_ERROR_TEXT_SIZE, "%s%s%s%s", error->file, spot,
             error->file[0] || spot[0] ? ": " : "", error->cause);
    return text;
}
