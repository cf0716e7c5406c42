#include "level/stacks.h"

enum { FIRST_SLOT_COUNT = 32, SLOTS_PER_STACK = 4 };

static pf_status double_slots(pf_stacks *stacks) {
    const uint32_t slot_count = PF_MAX(2 * stacks->slot_count, FIRST_SLOT_COUNT);
    PF_TRY(PF_RESERVE(&stacks->allocator, stacks->tops, slot_count / SLOTS_PER_STACK + 1));
    uint32_t *slots = pf_allocate_zeroed(&stacks->allocator, slot_count, sizeof *slots);
    if (!slots) return PF_NO_MEMORY;
    pf_free(&stacks->allocator, stacks->slots);
    stacks->slots = slots;
    stacks->slot_count = slot_count;
    for (uint32_t number = 1; number <= stacks->filled; number++)
        *pf_stacks_slot(stacks, stacks->tops[number]) = number;
    return PF_OK;
}

pf_status pf_stacks_add(pf_stacks *stacks, pf_stack stack, uint32_t *number) {
    uint32_t found = pf_stacks_find(stacks, stack);
    if (found == PF_EMPTY_STACK) {
        if (stacks->filled == PF_MAX_STACKS) return PF_BAD_INPUT;
        if (stacks->filled == stacks->slot_count / SLOTS_PER_STACK) PF_TRY(double_slots(stacks));
        found = ++stacks->filled;
        stacks->tops[found] = stack;
        *pf_stacks_slot(stacks, stack) = found;
    }
    *number = found;
    return PF_OK;
}

size_t pf_stacks_bytes(const pf_stacks *stacks) {
    return pf_block_size(stacks->slots) + pf_block_size(stacks->tops);
}

void pf_stacks_free(pf_stacks *stacks) {
    pf_free(&stacks->allocator, stacks->slots);
    pf_free(&stacks->allocator, stacks->tops);
    *stacks = (pf_stacks){.allocator = stacks->allocator};
}
