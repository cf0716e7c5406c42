/* A level's spawns, exits, keys, doors and portals, and the links that the portals make. */
#ifndef PF_LEVEL_MARKERS_H
#define PF_LEVEL_MARKERS_H

#include "level/rules.h"

/* A name joins each of its cells to every other, so its links grow with the square of this. */
enum { PF_MAX_PORTAL_CELLS = 256, PF_PORTAL_COST = 1 };

typedef struct {
    pf_marker *items;
    size_t count;
} pf_marker_list;

typedef struct pf_marker_set {
    pf_arena arena;
    pf_marker_list lists[PF_MARKER_KINDS];
    pf_pair *links; /* the steps that portals give, each once, sorted */
    size_t link_count;
} pf_marker_set;

pf_status pf_marker_set_create(pf_level_view view, pf_marker_set **set, pf_error *error);

/* Both accept NULL. */
void pf_marker_set_destroy(pf_marker_set *set);
size_t pf_marker_set_bytes(const pf_marker_set *set);

/* Adds a marker with room for `cell_count` cells, for the caller to fill in. Its `cell` is set
 * from them later. */
pf_status pf_marker_set_add(pf_marker_set *set, const pf_marker_tag *tag, size_t cell_count,
                            pf_cell **cells);

/* Whether a portal gives this step. */
bool pf_portals_join(const pf_marker_set *set, pf_pair pair);

/* ---- borders.c ---- */

/* A door counts, since its key may be found. */
bool pf_is_floor(pf_level_view view, pf_cell cell);

/* The cells of all a map's borders together. */
size_t pf_border_cell_count(const pf_map *map);

/* Sets, for each of those cells, what this agent finds over the edge. That is floor where the
 * neighbour is not in `project`, so that the link is reported. */
pf_status pf_find_border_crossings(const pf_map *map, const pf_profile *profile,
                                   pf_map *const *project, size_t project_count, uint8_t *crossings,
                                   pf_error *error);

pf_status pf_add_border_exits(pf_marker_set *set, pf_level_view view);

/* As pf_level_has_floor_below. */
bool pf_has_floor_below(const pf_map *map, const uint8_t *crossings, int32_t x);

#endif
