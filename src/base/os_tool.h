/* What only the tool needs of the operating system; os_tool_posix.c or os_tool_windows.c provides
 * it. It is not part of the library, which writes no files and starts no threads.
 *
 * The arguments, the environment and fopen's paths are UTF-8 on Windows too, since os_tool.manifest
 * asks for that. */
#ifndef PF_BASE_OS_TOOL_H
#define PF_BASE_OS_TOOL_H

#include <stdio.h>

#include "base/os.h"

/* Every thread gets the stack that is usual on Linux. Other systems give far less. */
enum { PF_MAX_THREADS = 256, PF_STACK_SIZE = 8 << 20 };

/* Calls `run` while the standard streams pass bytes unchanged, and a terminal takes UTF-8 and
 * escape sequences. Returns what it does. */
int pf_os_main(int (*run)(int count, char **words), int count, char **words);

bool pf_os_is_folder(const char *path);

/* The absolute path of a file that exists, with no link in it, and "/" for a separator. */
bool pf_os_real_path(const char *path, char real[PF_PATH_SIZE]);

/* Replaces the file atomically, through a temporary file that no interrupt leaves behind. Call it
 * while no other thread runs. A device or a pipe is written to, not replaced. */
pf_status pf_os_replace(const char *path, const char *bytes, size_t size, pf_error *error);

/* For stdout or stderr. */
bool pf_os_is_terminal(FILE *stream);

/* The columns that one character of valid UTF-8 takes on a terminal. */
int pf_os_character_width(const char *bytes, size_t size);

void pf_os_sleep(int milliseconds);

size_t pf_os_core_count(void);

/* Calls work(task, worker) for each of `count` workers, in parallel if threads can be started.
 * Worker 0 is the caller. */
void pf_os_run(size_t count, void (*work)(void *task, size_t worker), void *task);

#endif
