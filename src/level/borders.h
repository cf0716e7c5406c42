/* Where the levels of an LDtk project meet, floor that faces floor is an exit. */
#ifndef PF_LEVEL_BORDERS_H
#define PF_LEVEL_BORDERS_H

#include "level/view.h"

/* The cells of all a map's borders together. */
size_t pf_border_cell_count(const pf_map *map);

/* Sets, for each of those cells, whether this agent would find floor over the edge. A neighbour
 * that is not in `project` has none. */
pf_status pf_look_over_borders(const pf_map *map, const pf_profile *profile, pf_map *const *project,
                               size_t project_count, bool *floor_beyond, pf_error *error);

#endif
