/* Which exits and keys a player can reach, and where a player can get stuck. */
#ifndef PF_CHECK_SOLVER_REACHABILITY_H
#define PF_CHECK_SOLVER_REACHABILITY_H

#include "check/solver/frontier.h"
#include "check/solver/regions.h"

/* What a search is for. It stops once it can learn no more about that. */
typedef enum {
    PF_FIND_ONE_EXIT,
    PF_FIND_EXITS,
    PF_FIND_DEAD_ENDS,  /* and the exits and keys */
    PF_FIND_EVERYTHING, /* every region, with every key that can be brought to it */
} pf_reach_aim;

typedef struct {
    pf_reach_aim aim;
    const pf_spawn *spawn; /* NULL to start from all */
    uint32_t exit;         /* for PF_FIND_ONE_EXIT */
    bool may_skip_keys;    /* also follow a player who leaves keys behind */
} pf_reach_query;

/* The keys or the exits that the last search reached. */
typedef struct {
    uint32_t *stamps; /* for each marker: when it was last reached */
    uint32_t *items;
    uint32_t count;
} pf_reached_markers;

typedef struct {
    uint32_t component; /* named by the first state in it */
    bool has_exit;      /* set on that first state */
} pf_state_component;

typedef struct {
    uint32_t stamp; /* when it was last visited */
    uint32_t component;
} pf_region_visit;

typedef struct {
    uint32_t exit, state;
} pf_exit_visit;

/* Each key set of each search has a new stamp, so nothing has to be cleared in between. */
typedef struct {
    pf_partition partition;
    pf_digraph graph;
    bool has_one_way_step; /* besides those on to and off a warp */
    pf_key_frontier frontier;
    pf_reach_query query;
    pf_state_component *components; /* for each of the frontier's states */
    pf_region_visit *visits;
    uint32_t *members; /* the regions of the current component */
    uint32_t member_count;
    uint32_t stamp, first_stamp;
    pf_reached_markers exits, keys;
    pf_exit_visit *exit_visits; /* kept if the puzzle exports keys */
    size_t exit_visit_count;
} pf_reach;

/* `walls` are as for a partition. The search must not move, and be freed even if this fails. */
pf_status pf_reach_init(pf_reach *search, pf_puzzle *puzzle, pf_cells walls);
void pf_reach_free(pf_reach *search);

/* Even with PF_PAST_LIMIT, whatever it has reached can truly be reached. */
pf_status pf_reach_run(pf_reach *search, pf_reach_query query);

static inline bool pf_reached_exit(const pf_reach *search, size_t exit) {
    return search->exits.stamps[exit] >= search->first_stamp;
}

static inline bool pf_reached_key(const pf_reach *search, size_t key) {
    return search->keys.stamps[key] >= search->first_stamp;
}

bool pf_reached_every_objective(const pf_reach *search);
pf_status pf_reached_vertex(const pf_reach *search, uint32_t vertex, bool *reached);

/* ---- The exits of each spawn ---- */

typedef struct {
    const uint32_t *items;
    size_t count;
    /* If the puzzle exports keys: a bit set of its `carried` for each item. An exit is then listed
     * for each key set that it can be reached with, though one that another contains may not be. */
    const uint64_t *keys;
} pf_exit_list;

/* The list is made in `arena`. With PF_PAST_LIMIT it holds what was found. */
pf_status pf_list_exits(pf_reach *search, const pf_spawn *spawn, pf_arena *arena,
                        pf_exit_list *list);

/* Fills in a zeroed list for each of the puzzle's spawns. Equal lists often share their items. */
pf_status pf_list_exits_by_spawn(pf_reach *search, pf_arena *arena, pf_exit_list *lists);

/* ---- Dead ends ---- */

/* A step after which no exit can be reached, though one could be before. */
typedef struct {
    pf_transition step;
    uint32_t area;         /* the same for steps that lead into one component */
    bool needs_other_keys; /* with those, a player could get out */
    /* For a soft-lock, the doors that keys were spent on, in order. Empty for a trap. */
    const uint32_t *doors;
    size_t door_count;
} pf_dead_end;

typedef struct {
    pf_dead_end *items;
    size_t count;
} pf_dead_ends;

/* Lists those of a search that ran to its end: each one-way step once, and each last door once,
 * with the shortest order that leads to it. The caller frees `items`, even on failure. */
pf_status pf_find_dead_ends(const pf_reach *search, pf_dead_ends *dead_ends);

#endif
