/* Splitting, joining and normalising paths. */
#include "base/path.h"

static const char SEPARATORS[] = "/\\";

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

/* The size of "/", "//" (a network share) or "C:/"; 0 for a relative path. */
static size_t root_size(const char *path) {
    if (is_separator(path[0])) return is_separator(path[1]) ? 2 : 1;
    const char drive = pf_lower(path[0]);
    return drive >= 'a' && drive <= 'z' && path[1] == ':' && is_separator(path[2]) ? 3 : 0;
}

bool pf_path_is_absolute(const char *path) {
    return root_size(path) > 0;
}

size_t pf_path_folder_size(const char *path) {
    size_t size = strlen(path);
    while (size > 0 && !is_separator(path[size - 1])) size--;
    return size;
}

const char *pf_path_name(const char *path) {
    return path + pf_path_folder_size(path);
}

const char *pf_path_extension(const char *path) {
    const char *name = pf_path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

size_t pf_path_stem_size(const char *path) {
    return (size_t)(pf_path_extension(path) - pf_path_name(path));
}

/* Where the path ends without its last part, which must begin after `limit`. */
static char *drop_part(char *end, const char *limit) {
    while (end > limit && *--end != '/') continue;
    return end;
}

size_t pf_path_normalise_in_place(char *path) {
    char *const start = path + root_size(path);
    for (char *root = path; root < start; root++)
        if (is_separator(*root)) *root = '/';
    char *end = start;
    const char *limit = start; /* the end of the leading ".." parts */
    for (const char *part = start; *(part += strspn(part, SEPARATORS));) {
        const size_t size = strcspn(part, SEPARATORS);
        const bool is_dot = size == 1 && part[0] == '.';
        const bool is_dot_dot = size == 2 && part[0] == '.' && part[1] == '.';
        if (is_dot_dot && (end > limit || start > path)) {
            end = drop_part(end, limit);
        } else if (!is_dot) {
            if (end > start) *end++ = '/';
            end = (char *)memmove(end, part, size) + size;
            if (is_dot_dot) limit = end;
        }
        part += size;
    }
    *end = '\0';
    return (size_t)(end - path);
}

pf_status pf_path_resolve(pf_text *result, const char *file, const char *reference) {
    pf_text_clear(result);
    if (!pf_path_is_absolute(reference)) pf_text_add(result, file, pf_path_folder_size(file));
    pf_text_add_string(result, reference);
    if (result->status == PF_OK) result->size = pf_path_normalise_in_place(result->bytes);
    return result->status;
}

pf_status pf_path_normalise(pf_text *result, const char *path) {
    return pf_path_resolve(result, "", path);
}

pf_status pf_path_relative(pf_text *result, const char *file, const char *target) {
    size_t shared = 0;
    for (size_t i = 0; file[i] && file[i] == target[i]; i++)
        if (file[i] == '/') shared = i + 1;
    pf_text_clear(result);
    for (const char *rest = file + shared; *rest && shared >= root_size(target); rest++)
        if (*rest == '/') pf_text_add_string(result, "../");
    pf_text_add_string(result, target + shared);
    return result->status;
}
