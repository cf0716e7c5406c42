/* What a level is made of, and which parts it shares.
 *
 *   level --> family     the map, config and palette: shared by all clones, for good
 *         --> version    the edits: shared by clones until one of them is edited
 *         --> agents     a grid handle each, with a shared rulebook */
#ifndef PF_LEVEL_STATE_H
#define PF_LEVEL_STATE_H

#include "level/markers.h"

enum { PF_SHELF_SIZE = 8 };

typedef struct {
    size_t references;
    pf_map *map;
    pf_config *config;
    pf_palette palette;
    bool *floor_beyond; /* as in pf_view, for each of the config's profiles in turn */
    size_t border_cell_count;
} pf_family;

typedef struct {
    pf_rulebook *book;
    pf_grid *grid;
    pf_marker_set *markers;      /* found on demand, once a cell has been edited */
    pf_marker_set *next_markers; /* during an edit that moves a portal */
    bool *unmarked_edits;        /* as in pf_view; made along with `markers` */
    size_t uses;
    uint64_t released_at;
} pf_agent;

typedef struct {
    size_t references;
    pf_edits edits;
    /* Agents that one level of this version has built, for the others to clone. Newest last. */
    pf_agent shelf[PF_SHELF_SIZE];
    size_t shelf_count;
} pf_version;

struct pf_level {
    pf_family *family;
    pf_version *version;
    pf_agent *agents; /* the default one first */
    size_t agent_count;
    uint64_t release_count;
};

/* Gives the level a version that it alone holds and may edit. */
pf_status pf_level_own_version(pf_level *level);

#endif
