/* What a level is made of, and which parts it shares.
 *
 *   level --> shared     the map, config and palette: shared by all clones, always
 *         --> version    the edits: shared by clones until one of them is edited
 *         --> agents     a grid handle each, with shared compiled rules */
#ifndef PF_LEVEL_STATE_H
#define PF_LEVEL_STATE_H

#include "level/markers.h"

typedef struct {
    size_t references;
    pf_map *map;
    pf_config *config;
    pf_palette palette;
    uint8_t *crossings; /* as in pf_level_view, for each of the config's profiles in turn */
    size_t border_cell_count;
} pf_shared_state;

typedef struct {
    pf_compiled_rules *compiled;
    pf_grid *grid;
    pf_marker_set *markers;      /* found on demand, once a cell has been edited */
    pf_marker_set *next_markers; /* during an edit that moves a portal */
    bool *edits_without_markers; /* as in pf_level_view; made along with `markers` */
    size_t uses;
    uint64_t released_at;
} pf_agent;

typedef struct {
    size_t references;
    pf_edits edits;
    pf_level *source; /* the level that the others of this version were cloned from, or NULL */
} pf_version;

struct pf_level {
    pf_shared_state *shared;
    pf_version *version;
    pf_agent *agents; /* the default one first */
    size_t agent_count;
    uint64_t release_count;
};

/* Gives the level a version that it alone holds and may edit. */
pf_status pf_level_own_version(pf_level *level);

/* ---- agents.c ---- */

/* The agent that serves `spec`, made if need be. It moves when the level gains or loses another. */
pf_status pf_find_agent(pf_level *level, pf_agent_spec spec, pf_agent **agent, pf_error *error);

static inline pf_content pf_level_content(const pf_level *level, pf_cell cell) {
    return pf_edits_content(&level->version->edits, cell);
}

pf_level_view pf_agent_view(const pf_level *level, const pf_agent *agent);
pf_status pf_agent_markers(const pf_level *level, pf_agent *agent, const pf_marker_set **markers,
                           pf_error *error);

/* A handle of its own on the same compiled rules and grid. */
pf_status pf_agent_clone(const pf_agent *agent, pf_agent *clone);
void pf_agent_free(pf_agent *agent);

size_t pf_agents_bytes(const pf_level *level);

/* ---- fences.c ---- */

/* To a grid from pf_view_grid. */
pf_status pf_add_fences(pf_level_view view, pf_grid *grid);

/* The first comes before a cell's content changes, so that the second, after it, cannot fail. */
pf_status pf_prepare_tile_fences(pf_level *level, pf_cell cell, pf_content before,
                                 pf_content after);
void pf_update_tile_fences(pf_level *level, pf_cell cell, pf_content before, pf_content after);

#endif
