/* The exits that each spawn reaches by itself. */
#ifndef PF_CHECK_REACH_EXIT_LISTS_H
#define PF_CHECK_REACH_EXIT_LISTS_H

#include "check/reach/explorer.h"

typedef struct {
    const uint32_t *items;
    /* The most that can be taken through each, if the puzzle tracks keys. */
    const pf_key_ring *keys;
    size_t count;
} pf_exit_list;

/* Fills in a list for each of the puzzle's spawns, made in `arena`. Like spawns share theirs. */
pf_status pf_list_exits_by_spawn(pf_explorer *explorer, pf_arena *arena, pf_exit_list *lists);

#endif
