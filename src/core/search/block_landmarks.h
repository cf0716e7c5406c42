/* ALT landmarks (Goldberg and Harrelson, 2005) for the block search, kept only on blocks' borders.
 *
 * Each is a potential: the cost from a landmark, or a constant less the cost to one. Invariant: no
 * path raises a potential by more than its own cost plus that potential's slack. So a difference of
 * potentials, less the slack, is a lower bound on a route, with links and one-way steps too. Walls
 * and costlier ground keep that true, and an edit that shortens routes adds to the slack. */
#ifndef PF_CORE_SEARCH_BLOCK_LANDMARKS_H
#define PF_CORE_SEARCH_BLOCK_LANDMARKS_H

#include "core/search/landmark_choice.h"

enum { PF_POTENTIALS = 2 * PF_LANDMARKS, PF_MOST_SHORTCUTS = 32 };

/* Shared by a grid's copies. The first of them to open a solid lane sets its value, which cannot
 * matter to the others until they open it too, and check it. Nothing else is ever changed. */
typedef struct {
    size_t references;
    uint32_t *
        values; /* in this allocation, laid out as pf_side_start says, or from the side, by index */
} pf_potential;

/* A block in which an edit may have shortened routes. */
typedef struct {
    pf_block_position position;
    uint32_t saving;    /* the most that a route can have gained */
    uint32_t crossings; /* how often a route can gain there; 0 if that has no bound */
} pf_shortcut;

/* Zeroed, there are none. */
typedef struct {
    int count;
    pf_potential *potentials[PF_POTENTIALS];
    uint32_t *values[PF_POTENTIALS];
    uint32_t slack[PF_POTENTIALS]; /* at PF_NARROW_LIMIT, the potential is of no use */
    uint32_t stale;                /* a bit for each that was flooded before the last edit */
    int shortcut_count;            /* yet to be added to the slack */
    pf_shortcut shortcuts[PF_MOST_SHORTCUTS];
} pf_block_landmarks;

void pf_block_landmarks_share(pf_block_landmarks *landmarks);
void pf_block_landmarks_free(pf_block_landmarks *landmarks, const pf_allocator *allocator);
size_t pf_block_landmarks_bytes(const pf_block_landmarks *landmarks);

/* The edit has just put `block_count` blocks in the log of `blocks`. */
void pf_block_landmarks_notice_edit(pf_block_landmarks *landmarks, const pf_blocks *blocks,
                                    const pf_grid_edit *edit, int block_count);

/* Adds the shortcuts to the slack of each potential that they break. Call it before any is used. */
void pf_block_landmarks_check(pf_block_landmarks *landmarks, pf_blocks *blocks);

/* The search work that the next potential to build or renew is worth; negative if there is none. */
int64_t pf_block_landmarks_price(const pf_block_landmarks *landmarks, const pf_grid_data *data);

/* Builds it, by one flood of `map`. The regions must be current. */
pf_status pf_block_landmarks_build(pf_block_landmarks *landmarks, pf_blocks *blocks,
                                   pf_regions *regions, pf_distance_map *map);

#endif
