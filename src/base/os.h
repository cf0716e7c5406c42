/* Everything that depends on the operating system. Paths are UTF-8. */
#ifndef PF_BASE_OS_H
#define PF_BASE_OS_H

#include <stdio.h>

#include "pathfind_base.h"

enum { PF_MAX_FILE_BYTES = 512 * 1024 * 1024, PF_PATH_SIZE = 4096 };

/* What changes when a file does. All zero for a file that is not there. */
typedef struct {
    uint64_t device, inode, size;
    int64_t modified, changed; /* nanoseconds since 1970 */
} pf_file_stamp;

pf_file_stamp pf_os_stamp(const char *path);

/* The time on the clock of the stamps. */
int64_t pf_os_now(void);

/* Reads a regular file into a pf_file_buffer. This fits pf_files, and ignores `context`. */
pf_status pf_os_read(void *context, const pf_allocator *allocator, const char *path, char **bytes,
                     size_t *size, pf_error *error);

/* Its parts are parted by "/" on every system. Fails if the name does not fit. */
bool pf_os_current_folder(char *name, size_t size);

/* How many of the first bytes are valid UTF-8. */
size_t pf_os_utf8_prefix(const char *bytes, size_t size);

/* ---- For the tool alone: compiled with PF_OS_TOOL, and only on POSIX systems ---- */

enum { PF_MAX_THREADS = 256 };

bool pf_os_is_folder(const char *path);

/* Visits each entry but "." and "..", in no order. A link counts as what it leads to. */
typedef void pf_entry_visitor(void *context, const char *name, bool is_folder);
pf_status pf_os_list(const char *folder, pf_entry_visitor *visit, void *context, pf_error *error);

/* The absolute path of a file that exists, with no link in it. */
bool pf_os_real_path(const char *path, char real[PF_PATH_SIZE]);

/* Gives the file these bytes, or leaves it as it was: no reader ever sees a part.
 * A device or a pipe is written to, not replaced. */
pf_status pf_os_replace(const char *path, const char *bytes, size_t size, pf_error *error);

bool pf_os_is_terminal(FILE *stream);

/* The columns that the first character of valid UTF-8 takes on a terminal. */
int pf_os_character_width(const char *bytes, size_t size);

void pf_os_sleep(int milliseconds);

size_t pf_os_core_count(void);

/* Calls work(task, worker) for each of `count` workers, at once where threads can be had.
 * Worker 0 is the caller. */
void pf_os_run(size_t count, void (*work)(void *task, size_t worker), void *task);

#endif
