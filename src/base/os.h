/* What the library needs of the operating system; os_posix.c or os_windows.c provides it. Paths are
 * UTF-8. */
#ifndef PF_BASE_OS_H
#define PF_BASE_OS_H

#include "base/error.h"

enum { PF_PATH_SIZE = 4096 };

/* What changes when a file does. All zero if nothing has that name. */
typedef struct {
    uint64_t device, inode, size;
    int64_t modified, changed; /* nanoseconds since 1970 */
} pf_file_stamp;

/* A symbolic link has the stamp of its target or, if it is dangling, its own. */
pf_file_stamp pf_os_stamp(const char *path);

/* The time on the clock of the stamps. */
int64_t pf_os_now(void);

/* Reads a regular file into a pf_file_buffer. This fits pf_files, and ignores `context`.
 * PF_NOT_FOUND means that nothing has that name, so a dangling link is PF_BAD_INPUT. */
pf_status pf_os_read(void *context, const pf_allocator *allocator, const char *path, char **bytes,
                     size_t *size, pf_error *error);

/* Visits each entry but "." and "..", in no order. A link counts as its target. */
typedef void pf_entry_visitor(void *context, const char *name, bool is_folder);
pf_status pf_os_list(const char *folder, pf_entry_visitor *visit, void *context, pf_error *error);

/* Its separator is "/" on every system. Fails if the name does not fit. */
bool pf_os_current_folder(char *name, size_t size);

/* How many of the first bytes are valid UTF-8, whatever the locale is. */
size_t pf_os_utf8_prefix(const char *bytes, size_t size);

/* Keeps the shared library that holds this code in memory until the process ends. */
void pf_os_stay_loaded(void);

/* Reports why the latest call to the system failed, and returns its status. `action` is "read" or
 * "written". */
pf_status pf_os_fail(const char *path, const char *action, pf_error *error);

/* ---- Checking that bytes are UTF-8, as configs and level files must be ---- */

/* 0 if the bytes begin with none. */
static inline size_t pf_byte_order_mark_size(const char *bytes, size_t size) {
    return pf_bytes_begin_with(bytes, bytes + size, "\xEF\xBB\xBF") ? 3 : 0;
}

/* How many of the first bytes are UTF-8 with no NUL. */
static inline size_t pf_text_prefix(const char *bytes, size_t size) {
    const char *nul = memchr(bytes, '\0', size);
    return pf_os_utf8_prefix(bytes, nul ? (size_t)(nul - bytes) : size);
}

static inline pf_status pf_fail_encoding(pf_error *error, pf_place place) {
    return pf_fail(error, place, "this is binary, or text in another encoding; save it as UTF-8");
}

#endif
