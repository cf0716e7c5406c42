/* The moves after which no exit is left, though one could be reached before. */
#ifndef PF_CHECK_REACH_DEAD_ENDS_H
#define PF_CHECK_REACH_DEAD_ENDS_H

#include "check/reach/explorer.h"

typedef struct {
    pf_crossing step;
    bool escapable; /* a walker who holds other keys can get out */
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
pf_status pf_find_dead_ends(const pf_explorer *explorer, pf_dead_ends *dead_ends);

#endif
