/* The frontier of a search over (node, key set) states, grouped by key set.
 *
 * Key sets only grow. So by taking the smallest first, a search meets each key set once, with every
 * way into it already known, and needs memory for the nodes of just one. */
#ifndef PF_CHECK_SOLVER_FRONTIER_H
#define PF_CHECK_SOLVER_FRONTIER_H

#include "check/solver/keys.h"

typedef struct {
    double cost;
    uint32_t node;
    uint32_t edge;          /* that led to the node, or PF_ABSENT */
    uint32_t parent;        /* the state that it came from, or PF_ABSENT */
    uint32_t key_set, next; /* set by the frontier */
} pf_key_state;

typedef struct {
    uint32_t waiting; /* its first state that has not been taken */
    uint32_t next;    /* another key set of the same size */
} pf_key_bucket;

typedef struct {
    const pf_locks *locks;
    pf_index key_sets;
    pf_key_bucket *buckets; /* for each key set */
    uint32_t *by_size;      /* the first waiting key set with each number of bits */
    uint32_t size, current;
    uint64_t *held;    /* the current key set */
    uint64_t *scratch; /* room for another */
    pf_key_state *states;
    uint32_t state_count;
} pf_key_frontier;

/* `held` begins empty. Free the frontier even if this fails. */
pf_status pf_key_frontier_init(pf_key_frontier *frontier, const pf_puzzle *puzzle,
                               const pf_locks *locks);
void pf_key_frontier_free(pf_key_frontier *frontier);

/* Adds a state whose key set is in `scratch`. It must be the current one, or larger. */
pf_status pf_push_state(pf_key_frontier *frontier, pf_key_state state);

/* Stores a state of the current key set, to be a parent. It is never taken. */
pf_status pf_record_state(pf_key_frontier *frontier, pf_key_state state);

/* Makes the next key set current, if there is one. */
bool pf_next_key_set(pf_key_frontier *frontier);

/* Takes a state of the current key set, or returns PF_ABSENT. */
uint32_t pf_pop_state(pf_key_frontier *frontier);

/* These fill `scratch` and return it. */
uint64_t *pf_load_spawn_keys(const pf_key_frontier *frontier, const pf_puzzle *puzzle,
                             const pf_spawn *spawn);
uint64_t *pf_load_held_keys(const pf_key_frontier *frontier);
uint64_t *pf_load_state_keys(const pf_key_frontier *frontier, uint32_t state);

#endif
