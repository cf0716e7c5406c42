/* The moves that a search over keys has yet to follow, grouped by the holding that they end with.
 * Holdings only grow, so by taking the smallest first a search meets each one once, with every move
 * into it known, and needs memory for just one holding's nodes. */
#ifndef PF_CHECK_PUZZLE_AGENDA_H
#define PF_CHECK_PUZZLE_AGENDA_H

#include "check/puzzle/locks.h"

typedef struct {
    double cost;
    uint32_t node;
    uint32_t edge;          /* that led to the node, or PF_ABSENT */
    uint32_t parent;        /* the move that it followed on from, or PF_ABSENT */
    uint32_t holding, next; /* set by the agenda */
} pf_move;

typedef struct {
    uint32_t moves; /* those that wait */
    uint32_t next;  /* another holding of the same size */
} pf_holding_lists;

typedef struct {
    const pf_locks *locks;
    pf_index holdings;
    pf_holding_lists *lists;
    uint32_t *by_size; /* the holdings that wait, for each number of bits */
    uint32_t size, current;
    uint64_t *held;    /* the current holding */
    uint64_t *scratch; /* room for another */
    pf_move *moves;
    uint32_t move_count;
} pf_agenda;

/* `held` begins empty. Free the agenda even if this fails. */
pf_status pf_agenda_init(pf_agenda *agenda, const pf_allocator *allocator, const pf_locks *locks);
void pf_agenda_free(pf_agenda *agenda);

/* The holding must be the current one, or larger. */
pf_status pf_agenda_add(pf_agenda *agenda, const uint64_t *holding, pf_move move);

/* Makes the next holding current, if there is one. */
bool pf_agenda_advance(pf_agenda *agenda);

/* The next move into the current holding, or PF_ABSENT. */
uint32_t pf_agenda_take(pf_agenda *agenda);

/* These fill `scratch` and return it: with a spawn's holding, the current one, and a move's. */
uint64_t *pf_agenda_first_holding(const pf_agenda *agenda, const pf_spawn *spawn);
uint64_t *pf_agenda_copy_held(const pf_agenda *agenda);
const uint64_t *pf_agenda_recall(const pf_agenda *agenda, uint32_t move);

#endif
