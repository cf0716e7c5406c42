/* Everything that depends on the operating system. Paths are UTF-8. */
#ifndef PF_SUPPORT_OS_H
#define PF_SUPPORT_OS_H

#include "pathfind_level.h"

enum { PF_MAX_FILE_BYTES = 512 * 1024 * 1024 };

/* What changes when a file does. All zero for a file that is not there. */
typedef struct {
    uint64_t device, inode, size;
    int64_t modified, changed; /* nanoseconds since 1970 */
} pf_file_stamp;

pf_file_stamp pf_os_stamp(const char *path);

/* Reads a regular file into a pf_file_buffer. This fits pf_files, and ignores `context`. */
pf_status pf_os_read(void *context, const pf_allocator *allocator, const char *path, char **bytes,
                     size_t *size, pf_error *error);

/* Fails if the name does not fit. */
bool pf_os_current_folder(char *name, size_t size);

/* How many of the first bytes are valid UTF-8. */
size_t pf_os_utf8_prefix(const char *bytes, size_t size);

#endif
