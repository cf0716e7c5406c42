/* Finding a level's spawns, exits, keys, doors and portals. */
#ifndef PF_LEVEL_MARKERS_H
#define PF_LEVEL_MARKERS_H

#include "level/view.h"

typedef struct {
    pf_marker *items;
    size_t count;
} pf_marker_list;

typedef struct pf_marker_set {
    pf_arena arena;
    pf_marker_list lists[PF_MARKER_KINDS];
    pf_pair *links; /* the steps that portals give, each once, in the order of pf_compare_pairs */
    size_t link_count;
} pf_marker_set;

pf_status pf_marker_set_create(pf_view view, pf_marker_set **set, pf_error *error);

/* Both accept NULL. */
void pf_marker_set_destroy(pf_marker_set *set);
size_t pf_marker_set_bytes(const pf_marker_set *set);

/* Adds a marker with room for `cell_count` cells, for the caller to fill in. Its `cell` is set
 * from them later. */
pf_status pf_marker_set_add(pf_marker_set *set, const pf_mark *mark, size_t cell_count,
                            pf_cell **cells);

/* Each of these adds the markers of one origin. */
pf_status pf_add_tile_markers(pf_marker_set *set, pf_view view);
pf_status pf_add_border_exits(pf_marker_set *set, pf_view view);

#endif
