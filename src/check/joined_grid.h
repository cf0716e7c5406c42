/* Levels that are seen from the side and meet at their edges, as one grid. */
#ifndef PF_CHECK_JOINED_GRID_H
#define PF_CHECK_JOINED_GRID_H

#include "check/world.h"

/* Where a crossing ends. */
typedef struct {
    uint32_t exit; /* that it leaves by */
    pf_world_node *target;
    pf_cell cell;
    pf_cells doors; /* as a spawn's */
} pf_landing_place;

typedef struct {
    pf_world_node *node;
    pf_cell corner; /* where its cell 0,0 is on the joined grid */
    pf_puzzle puzzle;
    pf_crossing *crossings;
    pf_landing_place *landings;
    size_t crossing_count, landing_count;
} pf_joined_level;

typedef struct {
    const pf_allocator *allocator;
    pf_joined_level *levels;
    size_t count;
    int32_t width, height;
    uint32_t *owners; /* for each cell, its level from 1; or 0 */
    /* Warps, and the space between the levels, are hazards. `open` is NULL if there is no door. */
    pf_grid *shut, *open;
} pf_joined_grid;

static inline pf_cell pf_joined_cell(const pf_joined_level *level, pf_cell cell) {
    return (pf_cell){cell.x + level->corner.x, cell.y + level->corner.y};
}

static inline pf_cell pf_cell_in_level(const pf_joined_level *level, pf_cell joined) {
    return (pf_cell){joined.x - level->corner.x, joined.y - level->corner.y};
}

/* NULL if there is none. */
static inline pf_joined_level *pf_level_under(const pf_joined_grid *joined, pf_cell cell) {
    if (cell.x < 0 || cell.y < 0 || cell.x >= joined->width || cell.y >= joined->height)
        return NULL;
    const uint32_t owner = joined->owners[cell.y * joined->width + cell.x];
    return owner ? &joined->levels[owner - 1] : NULL;
}

/* The exit at one of a level's cells that leads over its edge into `neighbour`; or PF_ABSENT. */
uint32_t pf_border_exit_at(const pf_joined_level *level, const pf_joined_level *neighbour,
                           pf_cell cell);

/* In crossings.c. Fills in each level's `crossings` and `landings`. */
pf_status pf_find_crossings(pf_joined_grid *joined);

#endif
