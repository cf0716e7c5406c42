/* The validator: whether a level can be finished and, if not, why and what to change.
 * Cells are 0-based; messages count from the level's origin. */
#ifndef PATHFIND_CHECK_H
#define PATHFIND_CHECK_H

#include "pathfind_level.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { PF_SEVERITY_OFF, PF_SEVERITY_WARNING, PF_SEVERITY_ERROR } pf_severity;

/* "off", "warning" or "error". */
const char *pf_severity_name(pf_severity severity);

/* One of the levels that exits join, and perhaps a cell of it. `file` is NULL for none. */
typedef struct {
    const char *file, *name; /* as in its report */
    bool has_cell;
    pf_cell cell, origin;
    const char *object_id; /* of what lies there, or NULL */
} pf_world_place;

typedef struct {
    const char *rule; /* "exit-unreachable" and so on */
    pf_severity severity;
    const char *message;
    const char *agent; /* NULL for the default agent */
    bool has_cell;
    pf_cell cell;
    int line, column;           /* in the report's file; 0 where unknown */
    const char *layer, *object; /* names in an editor file, or NULL */
    const char *object_id;      /* or NULL */
    pf_cells fix;               /* solid cells to open */
    pf_cells blocks;            /* from the side: empty cells to make solid, as part of that fix */
    const char *question;       /* of an `undecided` finding: which was left open; else NULL */
    const char *target;         /* what a `link-broken` or `unsure` finding is about; else NULL */
    /* If the finding leaves the level unchecked, a hash of its floor and markers; else 0. To excuse
     * such a finding after the hash has changed could hide a new fault. */
    uint32_t layout;
    const pf_world_place *cuts_off; /* the levels that cannot be reached because of it */
    size_t cuts_off_count;
    /* Where its cause lies, if in another level; or the arrival that an exit is blamed for. */
    pf_world_place related;
} pf_finding;

typedef struct {
    pf_cell cell;
    const char *name;
    bool reachable;
    /* The cheapest from any spawn or arrival, fetching keys included; negative if unknown. An
     * arrival by this same exit counts only if no other reaches it. */
    double cost;
    pf_world_place leads_to;
} pf_exit_report;

/* Cells under `opens` that touch. */
typedef struct {
    pf_cell cell;                   /* the first */
    const char *object, *object_id; /* of what opens it, or NULL */
} pf_opened_wall;

typedef struct {
    const char *file, *name;
    const char *config; /* the config's file, or NULL for the defaults */
    int32_t width, height;
    pf_cell origin;
    pf_view view; /* that of the first agent checked */
    const pf_exit_report *exits;
    size_t exit_count;
    const pf_finding *findings;
    size_t finding_count;
    const char *const *guesses; /* what autodetection decided, each as a line of config */
    size_t guess_count;
    size_t errors, warnings;
    bool has_start;            /* a spawn or a [check] start */
    pf_world_place cut_off_by; /* if no walk from a start enters the level: the nearest cause */
    /* Findings that only follow from one that is reported in another level. They do not count. */
    const pf_finding *consequences;
    size_t consequence_count;
    const pf_opened_wall *opened; /* those that the check relied on */
    size_t opened_count;
    pf_cell corner; /* what the editor calls the cell 0,0; only an infinite map's is not 0,0 */
} pf_report;

/* Checks the level as edited. It reads the levels that are linked with it through `files` (NULL for
 * the disk), by the level's own config. The report outlives the level. */
pf_status pf_validate_linked(pf_level *level, const pf_files *files, pf_report **report);

/* The same, for a level that pf_load read from the disk. For any other it reads no files, and an
 * exit to another level gives an `undecided` finding whose question is "links". */
pf_status pf_validate(pf_level *level, pf_report **report);
void pf_report_destroy(pf_report *report);

#ifdef __cplusplus
}
#endif

#endif
