/* Files held in memory, for a loader to read. */
#ifndef TESTS_HELPERS_ARCHIVE_H
#define TESTS_HELPERS_ARCHIVE_H

#include <string.h>

#include "pathfind_level.h"

typedef struct {
    const char *path, *text;
    int reads;
} archived_file;

static inline pf_status read_archived(void *context, const pf_allocator *allocator,
                                      const char *path, char **bytes, size_t *size,
                                      pf_error *error) {
    (void)error;
    archived_file *file = context;
    while (file->path && strcmp(file->path, path) != 0) file++;
    file->reads++;
    if (!file->path) return PF_NOT_FOUND;
    *size = strlen(file->text);
    *bytes = pf_file_buffer(allocator, *size);
    if (!*bytes) return PF_NO_MEMORY;
    memcpy(*bytes, file->text, *size);
    return PF_OK;
}

/* A zeroed file ends `files`, and counts the reads of paths that are not there. */
static inline pf_status archive_loader(const pf_allocator *allocator, archived_file *files,
                                       pf_loader **loader) {
    return pf_loader_create(allocator, &(pf_files){.read = read_archived, .context = files},
                            loader);
}

#endif
