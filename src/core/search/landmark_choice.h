/* Where the next landmark goes: far from the others, and on the map's rim. One flood serves every
 * region, from a source in each. */
#ifndef PF_CORE_SEARCH_LANDMARK_CHOICE_H
#define PF_CORE_SEARCH_LANDMARK_CHOICE_H

#include "core/flood/distance_map.h"
#include "core/flood/regions.h"

enum { PF_LANDMARKS = 16 };

/* Gives a cell's distances from the other landmarks, and how many. It may move the cell to one
 * nearby, or refuse it with a negative count. */
typedef int pf_landmark_distances(const void *landmarks, const pf_blocks *blocks, pf_cell *cell,
                                  float distances[PF_LANDMARKS]);

/* Floods a map that has just begun from the next landmark. The regions must be current. */
pf_status pf_flood_next_landmark(pf_distance_map *map, pf_regions *regions,
                                 pf_landmark_distances *distances_of, const void *landmarks);

/* About how long a flood of the whole grid takes, in the units that searches count their work in.
 */
PF_INLINE int64_t pf_flood_work(const pf_grid_data *data) {
    return data->stats.floor + data->topology.size / 8;
}

#endif
