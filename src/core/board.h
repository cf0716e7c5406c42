/* All that a grid holds. Clones point at one board until one of them is edited. */
#ifndef PF_CORE_BOARD_H
#define PF_CORE_BOARD_H

#include "core/lattice.h"
#include "core/links.h"
#include "core/scratch.h"

/* Traits beside the public ones. */
enum {
    PF_PUBLIC_TRAITS = PF_ANY_ONEWAY | PF_OPAQUE,
    PF_LINKED = 32,  /* a link may begin or end here */
    PF_AVOIDED = 64, /* during a query */
    PF_BLOCKED = 128,
    PF_THREAT = 128, /* on floor, which a blocked cell is not */
};

/* A threat's own cell costs this much more, so that a fugitive steps around it where it can. */
enum { PF_THREAT_COST = 3 };

/* Counts that edits keep up to date. They choose the search, so they describe the present cells
 * and nothing of their past. */
typedef struct {
    int32_t floor; /* places where the body fits */
    int32_t by_cost[UINT8_MAX + 1];
    int32_t cheapest;
    int32_t oneways;
    int32_t islands; /* of wall in the floor, less the floor's own pieces */
} pf_census;

/* A cell that the last edit closed, and how things stood before. If it reopens before any cache
 * has been built on, as a door or a trial wall does, the caches are as good as they were. */
typedef struct {
    int32_t index; /* 0 if there is none */
    pf_terrain terrain;
    bool regions_in_doubt;
    int stale_lanes;
} pf_closing;

typedef struct {
    size_t references;
    pf_allocator allocator;
    pf_movement movement;
    pf_lattice lattice;
    pf_metric metric;

    /* A byte for each index, all in the block of `ground` but for `fences`. */
    uint8_t *ground; /* the terrain's cost */
    uint8_t *traits;
    uint8_t *cost;   /* `ground` where the body fits, else 0 */
    uint8_t *moves;  /* a bit for each direction in which a step can be taken */
    uint8_t *fences; /* a bit for each direction that is fenced off; NULL if none is */
    pf_links links;
    pf_census census;
    int32_t avoid_cost; /* 0, but during a query that avoids cells */
    bool has_threats;
    bool overlaid; /* a query has blocked or avoided cells */

    /* Caches, each NULL until it is built. Any can be dropped at any time. */
    struct pf_regions *regions;
    struct pf_landmarks *landmarks;
    struct pf_jumps *jumps;
    struct pf_patches *patches;
    pf_closing last_closing;
    bool regions_in_doubt;
    uint64_t landmarks_edition;       /* rises whenever their rows may have changed */
    int64_t search_work, wasted_work; /* what queries have paid towards landmarks and regions */
    pf_scratch *scratch;
} pf_board;

struct pf_grid {
    pf_board *board;
    uint64_t revision;
};

/* A board of solid cells. */
pf_status pf_board_create(const pf_allocator *allocator, const pf_lattice *lattice,
                          pf_movement movement, pf_board **board);

/* A board that can be edited apart from `board`. */
pf_status pf_board_copy(const pf_board *board, pf_board **copy);
void pf_board_drop_caches(pf_board *board);
void pf_board_release(pf_board *board);
size_t pf_board_bytes(const pf_board *board);

PF_INLINE bool pf_has_one_cost(const pf_board *board) {
    return board->census.by_cost[board->census.cheapest] == board->census.floor;
}

/* Whether every cell costs the same to enter, avoided ones included. */
PF_INLINE bool pf_has_one_price(const pf_board *board) {
    return pf_has_one_cost(board) && board->avoid_cost == 0 && !board->has_threats;
}

/* Whether all steps cost the same, so that counting them is enough. */
PF_INLINE bool pf_has_equal_steps(const pf_board *board) {
    return pf_has_one_price(board) && board->links.count == 0 &&
           board->metric.diagonal == board->metric.straight;
}

/* Whether a search or flood up to `limit` stays in a small part of the board. */
PF_INLINE bool pf_is_local(const pf_board *board, pf_cost limit) {
    const int32_t span = (board->lattice.width + board->lattice.height) / 2;
    return limit < PF_UNIT * (pf_cost)(span * board->census.cheapest);
}

PF_INLINE pf_box pf_whole_box(const pf_board *board) {
    return (pf_box){{0, 0}, {board->lattice.width - 1, board->lattice.height - 1}};
}

/* Whether the cell is on the board and the body fits there. */
PF_INLINE bool pf_fits(const pf_board *board, pf_cell cell) {
    return pf_contains(&board->lattice, cell) && board->cost[pf_index_of(&board->lattice, cell)];
}

#endif
