/* A query's blocked and avoided cells. They are written into the board for as long as the query
 * runs, so that no flood or search needs to know of them. The caches stay true as bounds, because
 * an overlay only makes routes dearer. */
#ifndef PF_CORE_OVERLAY_H
#define PF_CORE_OVERLAY_H

#include "core/indices.h"

typedef struct {
    pf_cells blocked, avoid;
    int32_t avoid_cost;
    pf_cells spared[2]; /* places where the body stands, and nothing is blocked */
} pf_overlay;

pf_status pf_check_options(const pf_board *board, const pf_options *options, size_t goal_count);

static inline pf_overlay pf_overlay_of(const pf_options *options, pf_cells starts, pf_cells goals) {
    const int32_t avoid_cost = options->avoid_cost ? options->avoid_cost : PF_DEFAULT_AVOID_COST;
    return (pf_overlay){options->blocked, options->avoid, avoid_cost, {starts, goals}};
}

static inline bool pf_overlay_is_empty(const pf_overlay *overlay) {
    return overlay->blocked.count == 0 && overlay->avoid.count == 0;
}

/* Only sets, or clears, the cells' traits. */
void pf_overlay_mark(pf_board *board, const pf_overlay *overlay, bool on);

void pf_overlay_threaten(pf_board *board, pf_indices threats, bool on);

/* Visits boxes that hold every place whose steps the blocked cells change. Zero `cursor` first. */
bool pf_overlay_next_box(const pf_board *board, const pf_overlay *overlay, size_t *cursor,
                         pf_box *box);

pf_status pf_overlay_lay(pf_board *board, const pf_overlay *overlay);
void pf_overlay_lift(pf_board *board, const pf_overlay *overlay);

#endif
