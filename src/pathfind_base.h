/* What all of the library shares: statuses, errors, and the host's memory and files. */
#ifndef PATHFIND_BASE_H
#define PATHFIND_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PF_VERSION "0.1.0"

typedef enum {
    PF_OK,
    PF_OUT_OF_BOUNDS,
    PF_START_BLOCKED,
    PF_GOAL_BLOCKED,
    PF_UNREACHABLE,
    PF_TOO_FAR,
    PF_OCCUPIED, /* another actor of the crowd holds the cell */
    PF_BAD_ARGUMENT,
    PF_NOT_FOUND, /* a file, or something asked for by name */
    PF_BAD_INPUT, /* a level or config that cannot be read */
    PF_NO_MEMORY,
} pf_status;

/* "ok", "out_of_bounds" and so on. */
const char *pf_status_name(pf_status status);

/* `resize` works as lua_Alloc does: it frees when new_size is 0, and returns NULL on failure.
 * Wherever an allocator is asked for, NULL or a zeroed one means realloc and free. */
typedef struct {
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} pf_allocator;

/* Why a call failed. `line` and `column` count from 1, and are 0 where unknown.
 * Wherever one is asked for, NULL may be passed. */
typedef struct {
    char file[1024];
    int line, column;
    char cause[1024];
} pf_error;

enum { PF_ERROR_TEXT_SIZE = 2112 };

/* Writes "file:line:column: cause", without the unknown parts, and returns `text`. */
const char *pf_error_text(const pf_error *error, char text[PF_ERROR_TEXT_SIZE]);

/* Stands in for the file system. `read` allocates the bytes through `allocator`, with
 * pf_file_buffer. It returns PF_NOT_FOUND for a file that is not there. */
typedef struct {
    pf_status (*read)(void *context, const pf_allocator *allocator, const char *path, char **bytes,
                      size_t *size, pf_error *error);
    void *context;
    /* Relative paths start in the current folder, and config.ini is looked for above that too.
     * Otherwise they start at the top of an archive. */
    bool on_disk;
} pf_files;

/* Room for `size` bytes and a final NUL, which it writes; NULL if memory runs out. */
char *pf_file_buffer(const pf_allocator *allocator, size_t size);

#ifdef __cplusplus
}
#endif

#endif
