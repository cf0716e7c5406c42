/* The distinct piles of tiles in a map. A cell holds only its stack's number, so rules are judged
 * once for each stack and not for each cell. */
#ifndef PF_LEVEL_STACKS_H
#define PF_LEVEL_STACKS_H

#include "pathfind_level.h"
#include "support/index.h"

enum { PF_EMPTY_STACK = 0 };

/* A tile on top of an earlier stack. */
typedef struct {
    pf_tile tile;
    uint32_t layer, below;
} pf_stack;

typedef struct {
    pf_index index;
} pf_stacks;

/* The number of the stack, which is added if it is new. */
pf_status pf_stacks_add(pf_stacks *stacks, pf_stack stack, uint32_t *number);

/* Counts the empty stack too. */
uint32_t pf_stacks_count(const pf_stacks *stacks);

/* The top of any stack but the empty one. */
pf_stack pf_stacks_top(const pf_stacks *stacks, uint32_t number);

#endif
