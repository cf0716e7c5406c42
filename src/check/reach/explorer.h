/* The search over regions and keys. It walks each "zone" once: the regions that a walker can go to
 * and fro between with one holding. A move leaves a zone for good, by a one-way step, by picking up
 * a key or by spending one. A zone is known by the first move into it. */
#ifndef PF_CHECK_REACH_EXPLORER_H
#define PF_CHECK_REACH_EXPLORER_H

#include "check/puzzle/agenda.h"
#include "check/reach/region_graph.h"

/* What a search is for. It stops once nothing more can be learnt of that. */
typedef enum {
    PF_SEEK_GOAL,
    PF_SEEK_EXITS,
    PF_SEEK_FAULTS, /* exits, keys and dead ends */
    PF_SEEK_ALL,    /* every region, with every key that can be brought to it */
} pf_aim;

typedef struct {
    pf_aim aim;
    const pf_spawn *spawn; /* NULL to begin from all */
    uint32_t goal;         /* an exit */
    bool careless; /* also follow a walker who leaves keys lying; this reaches nothing more */
} pf_quest;

/* The keys or the exits that the last search reached. */
typedef struct {
    uint32_t *rounds; /* for each marker, when it was last seen */
    uint64_t *held;   /* and the first word of the holding then */
    uint32_t *items;
    uint32_t count;
} pf_sightings;

typedef struct {
    uint32_t zone;
    bool has_exit; /* set on a zone's first move */
} pf_move_outcome;

typedef struct {
    uint32_t round; /* when it was last walked */
    uint32_t zone;
} pf_region_visit;

/* Each holding of each search is one round, so nothing has to be cleared in between. */
typedef struct {
    pf_layout layout;
    pf_graph graph;
    bool has_one_way_edge;
    pf_agenda agenda;
    pf_quest quest;
    pf_move_outcome *outcomes; /* for each of the agenda's moves */
    pf_region_visit *visits;
    uint32_t *zone; /* the regions of the zone being walked */
    uint32_t zone_size;
    uint32_t round, first_round;
    pf_sightings exits, keys;
} pf_explorer;

/* `walls` are as for a layout. The explorer must not move, and be freed even if this fails. */
pf_status pf_explorer_init(pf_explorer *explorer, pf_puzzle *puzzle, pf_cells walls);
void pf_explorer_free(pf_explorer *explorer);

/* What it has reached when it gives PF_PAST_LIMIT can truly be reached. */
pf_status pf_explore(pf_explorer *explorer, pf_quest quest);

static inline bool pf_explored_exit(const pf_explorer *explorer, size_t exit) {
    return explorer->exits.rounds[exit] >= explorer->first_round;
}

static inline bool pf_explored_key(const pf_explorer *explorer, size_t key) {
    return explorer->keys.rounds[key] >= explorer->first_round;
}

/* Whether the last search reached every exit and every key. */
bool pf_explored_all(const pf_explorer *explorer);

pf_status pf_explored_spot(const pf_explorer *explorer, pf_cell spot, bool *reached);

#endif
