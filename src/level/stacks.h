/* The distinct piles of tiles in a map. A cell holds only its stack's number, so rules are judged
 * once for each stack and not for each cell. */
#ifndef PF_LEVEL_STACKS_H
#define PF_LEVEL_STACKS_H

#include "base/memory.h"
#include "pathfind_level.h"

enum { PF_EMPTY_STACK = 0, PF_MAX_STACKS = 4194304 };

/* A tile on top of an earlier stack, whose number is always lower. The padding of an infinite
 * map is a stack whose tile is PF_NO_TILE. */
typedef struct {
    pf_tile tile;
    uint32_t layer, below;
} pf_stack;

/* Begin with `(pf_stacks){.allocator = ...}`. It is not a pf_index, because a look-up for each tile
 * of a map must be a few instructions, inlined. */
typedef struct {
    pf_allocator allocator;
    uint32_t filled;     /* the stacks besides the empty one */
    uint32_t slot_count; /* 0, or a power of two */
    uint32_t *slots;     /* stack numbers, by hash */
    pf_stack *tops;      /* by number */
} pf_stacks;

/* The slot that holds the stack, or the empty one where it belongs. There must be slots. */
static inline uint32_t *pf_stacks_slot(const pf_stacks *stacks, pf_stack stack) {
    const uint64_t key = (uint64_t)stack.tile * UINT64_C(0x9E3779B97F4A7C15) +
                         ((uint64_t)stack.layer << 24 | stack.below) * UINT64_C(0xC2B2AE3D27D4EB4F);
    for (uint32_t probe = (uint32_t)(key >> 40);; probe++) {
        uint32_t *slot = &stacks->slots[probe & (stacks->slot_count - 1)];
        if (*slot == PF_EMPTY_STACK) return slot;
        const pf_stack held = stacks->tops[*slot];
        if (held.tile == stack.tile && held.layer == stack.layer && held.below == stack.below)
            return slot;
    }
}

/* PF_EMPTY_STACK if it has not been added. */
static inline uint32_t pf_stacks_find(const pf_stacks *stacks, pf_stack stack) {
    return stacks->filled > 0 ? *pf_stacks_slot(stacks, stack) : PF_EMPTY_STACK;
}

/* The number of the stack, which is added if it is new. PF_BAD_INPUT past PF_MAX_STACKS. */
pf_status pf_stacks_add(pf_stacks *stacks, pf_stack stack, uint32_t *number);

/* Counts the empty stack too. */
static inline uint32_t pf_stacks_count(const pf_stacks *stacks) {
    return stacks->filled + 1;
}

/* The top of any stack but the empty one. */
static inline pf_stack pf_stacks_top(const pf_stacks *stacks, uint32_t number) {
    return stacks->tops[number];
}

size_t pf_stacks_bytes(const pf_stacks *stacks);
void pf_stacks_free(pf_stacks *stacks);

#endif
