/* The cheapest path between two square cells of one cost, if nothing is in the way: a run that is
 * diagonal (or, with four moves, horizontal), and then a straight one. */
#ifndef PF_CORE_SEARCH_DIRECT_PATH_H
#define PF_CORE_SEARCH_DIRECT_PATH_H

#include "core/route/route.h"

typedef struct {
    int directions[2];
    int32_t counts[2];
} pf_direct_path;

PF_INLINE pf_direct_path pf_direct_path_between(const pf_grid_data *data, pf_cell from,
                                                pf_cell to) {
    const int across = PF_EAST + (to.x < from.x), down = PF_SOUTH + (to.y < from.y);
    const int32_t wide = abs(to.x - from.x), tall = abs(to.y - from.y);
    if (data->topology.moves == 4) return (pf_direct_path){{across, down}, {wide, tall}};
    return (pf_direct_path){{pf_diagonal_of(across, down), down + (across - down) * (wide > tall)},
                            {PF_MIN(wide, tall), abs(wide - tall)}};
}

PF_INLINE bool pf_direct_path_is_clear(const pf_grid_data *data, int32_t from,
                                       pf_direct_path path) {
    const uint8_t *moves = data->moves + from;
    for (int run = 0; run < 2; run++) {
        const int32_t offset = data->topology.offsets[path.directions[run]];
        const unsigned move = 1U << path.directions[run];
        for (int32_t left = path.counts[run]; left > 0; left--, moves += offset)
            if (!(*moves & move)) return false;
    }
    return true;
}

PF_INLINE pf_cost pf_direct_path_cost(const pf_grid_data *data, pf_direct_path path) {
    return (pf_cost)data->stats.cheapest * ((pf_cost)path.counts[0] * data->metric.diagonal +
                                            (pf_cost)path.counts[1] * data->metric.straight);
}

PF_INLINE void pf_direct_path_write(pf_route_writer *writer, pf_direct_path path) {
    pf_route_add_run(writer, path.directions[0], path.counts[0]);
    pf_route_add_run(writer, path.directions[1], path.counts[1]);
}

#endif
