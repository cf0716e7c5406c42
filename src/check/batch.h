/* Checking many files at once, and the world that their exits join them into. */
#ifndef PF_CHECK_BATCH_H
#define PF_CHECK_BATCH_H

#include "pathfind_check.h"

/* With `bytes`, the file is not read and `path` only names it. They must outlast the batch. */
typedef struct {
    const char *path;
    const char *bytes;
    size_t size;
    bool found_in_folder; /* gets no report if it is no level, or lacks the level asked for */
    bool is_context; /* gets no report, but may be part of the others' world; these come last */
} pf_batch_file;

/* `run` calls work(task, worker) once for each worker from 0 to count - 1, each on a thread of its
 * own if it can, and returns when all have. Workers share the tasks out among themselves, so
 * calling them one after another is right too. */
typedef void pf_work(void *task, size_t worker);
typedef void pf_runner(size_t count, pf_work *work, void *task);

/* Zero means none. What these point to must outlast the batch. */
typedef struct {
    pf_load_options load;    /* its `level` picks the one level of a project to report on */
    const char *config_path; /* used for every level, unless `load` has a config */
    const char *agent;       /* checked in place of the default agent and [check] agents */
    const pf_files *files;   /* like the allocator, every worker calls it */
    pf_runner *run;
    size_t jobs; /* the most workers to ask `run` for */
    /* Called by worker 0 alone. `total` grows as links lead to more files. */
    void (*progress)(void *context, size_t done, size_t total);
    void *progress_context;
    bool lists_files_read;
} pf_batch_options;

typedef enum {
    PF_ABOUT_LEVEL,      /* a level that was checked */
    PF_ABOUT_UNREADABLE, /* a file that could not be loaded */
    PF_ABOUT_BAD_CONFIG, /* a config that could not be read, or that lacks the agent asked for */
    PF_ABOUT_CONFIG,     /* a config with a broken start, or selectors that matched nothing */
} pf_subject;

typedef struct pf_batch pf_batch;

/* Fails only if memory runs out: anything else that goes wrong is a report. */
pf_status pf_batch_check(const pf_allocator *allocator, const pf_batch_file *files, size_t count,
                         const pf_batch_options *options, pf_batch **batch);
void pf_batch_destroy(pf_batch *batch);

/* There is a report for each level, in the order of the files and of the levels within them.
 * A file that cannot be loaded has one, with no size and an `unreadable` finding; a bad config has
 * one under its own name, in place of its levels. Reports PF_ABOUT_CONFIG come last. */
size_t pf_batch_count(const pf_batch *batch);
const pf_report *pf_batch_report(const pf_batch *batch, size_t index);
pf_subject pf_batch_subject(const pf_batch *batch, size_t index);

/* If files[index] was found in a folder and skipped, its kind, such as "LDtk's backups"; or NULL.
 */
const char *pf_batch_skipped(const pf_batch *batch, size_t index);

/* With lists_files_read: each path that was read or looked for, once. NULL past the last. */
const char *pf_batch_file_read(const pf_batch *batch, size_t index);

/* ---- One level in full, for pictures and routes ---- */

typedef enum {
    PF_GROUND_SOLID,
    PF_GROUND_CUT_OFF, /* floor, or a door, that no spawn reaches */
    PF_GROUND_REACHED, /* under the body somewhere that it can get to, picking up keys */
    PF_GROUND_AIR,     /* from the side, where a body cannot stand: it is neither of those */
} pf_ground;

typedef struct {
    pf_level *level;
    pf_grid *grid;         /* the agent's, as pf_level_agent gives it */
    pf_markers exits;      /* from the side, an edge is one only where it can be crossed */
    pf_cells starts;       /* the usable spawns, and the arrivals that count */
    pf_cells openable;     /* solid in `grid`, and open to the validator */
    const uint8_t *ground; /* a pf_ground for each cell, row by row */
    /* For each of the report's exits, every cell of a cheapest walk from a start, fetching keys
     * included. It is empty if there is none, and may cross itself. */
    const pf_cells *walks;
    size_t walk_count;
} pf_level_detail;

/* For a report PF_ABOUT_LEVEL. A batch does not keep a level that has no links, so this reads its
 * file again, and fails if it cannot. One thread at a time may call this. */
pf_status pf_batch_detail(pf_batch *batch, size_t index, pf_level_detail **detail, pf_error *error);
void pf_level_detail_destroy(pf_level_detail *detail);

#endif
