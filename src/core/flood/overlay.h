/* A query's blocked and avoided cells. They are written into the grid's data for as long as the
 * query runs, and nothing else that a query does writes to it. The heuristics stay admissible,
 * because an overlay only makes routes costlier. */
#ifndef PF_CORE_FLOOD_OVERLAY_H
#define PF_CORE_FLOOD_OVERLAY_H

#include "core/flood/flood.h"

typedef struct {
    pf_cells blocked, avoid;
    int32_t avoid_cost;
    pf_cells spared[2]; /* cells where the body stands, and nothing is blocked */
} pf_overlay;

pf_status pf_check_options(const pf_grid_data *data, const pf_options *options, size_t goal_count);

static inline pf_overlay pf_overlay_of(const pf_options *options, pf_cells starts, pf_cells goals) {
    const int32_t avoid_cost = options->avoid_cost ? options->avoid_cost : PF_DEFAULT_AVOID_COST;
    return (pf_overlay){options->blocked, options->avoid, avoid_cost, {starts, goals}};
}

static inline bool pf_overlay_is_empty(const pf_overlay *overlay) {
    return overlay->blocked.count == 0 && overlay->avoid.count == 0;
}

/* Only sets, or clears, the cells' traits. */
void pf_overlay_mark(pf_grid_data *data, const pf_overlay *overlay, bool on);

void pf_overlay_threaten(pf_grid_data *data, pf_indices threats, bool on);

/* Visits boxes that hold every cell whose steps the blocked cells change. Zero `cursor` first. */
bool pf_overlay_next_box(const pf_grid_data *data, const pf_overlay *overlay, size_t *cursor,
                         pf_box *box);

pf_status pf_overlay_apply(pf_grid_data *data, pf_flood_memory *memory, const pf_overlay *overlay);
void pf_overlay_remove(pf_grid_data *data, const pf_flood_memory *memory,
                       const pf_overlay *overlay);

#endif
