/* A bucket queue of key sets by size, each with a stack of its waiting states. */
#include "check/solver/frontier.h"

#include <assert.h>

static size_t key_set_bytes(const pf_key_frontier *frontier) {
    return frontier->locks->word_count * sizeof(uint64_t);
}

pf_status pf_key_frontier_init(pf_key_frontier *frontier, const pf_puzzle *puzzle,
                               const pf_locks *locks) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    *frontier = (pf_key_frontier){
        .locks = locks,
        .key_sets = {.allocator = *allocator},
        .by_size = pf_allocate(allocator, locks->bit_count + 1, sizeof *frontier->by_size),
        .held = pf_allocate_zeroed(allocator, 2 * locks->word_count, sizeof *frontier->held),
    };
    if (!frontier->by_size || !frontier->held) return PF_NO_MEMORY;
    memset(frontier->by_size, 0xFF, (locks->bit_count + 1) * sizeof *frontier->by_size);
    frontier->scratch = frontier->held + locks->word_count;
    return PF_OK;
}

void pf_key_frontier_free(pf_key_frontier *frontier) {
    const pf_allocator allocator = frontier->key_sets.allocator;
    pf_free(&allocator, frontier->buckets);
    pf_free(&allocator, frontier->by_size);
    pf_free(&allocator, frontier->held);
    pf_free(&allocator, frontier->states);
    pf_index_free(&frontier->key_sets);
    *frontier = (pf_key_frontier){0};
}

static pf_status intern_scratch(pf_key_frontier *frontier, uint32_t *number) {
    const uint32_t known = frontier->key_sets.count;
    PF_TRY(pf_index_add(&frontier->key_sets, frontier->scratch, key_set_bytes(frontier), number));
    if (*number < known) return PF_OK;
    PF_TRY(PF_RESERVE(&frontier->key_sets.allocator, frontier->buckets, known + 1));
    const uint32_t size = pf_bitset_count(frontier->scratch, frontier->locks->word_count);
    assert(size >= frontier->size);
    frontier->buckets[known] = (pf_key_bucket){PF_ABSENT, frontier->by_size[size]};
    frontier->by_size[size] = known;
    return PF_OK;
}

pf_status pf_record_state(pf_key_frontier *frontier, pf_key_state state) {
    const size_t words = (size_t)frontier->key_sets.count * frontier->locks->word_count;
    if (frontier->state_count + words >= PF_MAX_STORED) return PF_PAST_LIMIT;
    PF_TRY(PF_RESERVE(&frontier->key_sets.allocator, frontier->states, frontier->state_count + 1));
    state.key_set = frontier->current;
    frontier->states[frontier->state_count++] = state;
    return PF_OK;
}

pf_status pf_push_state(pf_key_frontier *frontier, pf_key_state state) {
    PF_TRY(pf_record_state(frontier, state));
    pf_key_state *added = &frontier->states[frontier->state_count - 1];
    PF_TRY(intern_scratch(frontier, &added->key_set));
    added->next = frontier->buckets[added->key_set].waiting;
    frontier->buckets[added->key_set].waiting = frontier->state_count - 1;
    return PF_OK;
}

static uint64_t *load(const pf_key_frontier *frontier, uint32_t key_set, uint64_t *words) {
    return memcpy(words, pf_index_key(&frontier->key_sets, key_set, NULL), key_set_bytes(frontier));
}

bool pf_next_key_set(pf_key_frontier *frontier) {
    for (; frontier->by_size[frontier->size] == PF_ABSENT; frontier->size++)
        if (frontier->size == frontier->locks->bit_count) return false;
    frontier->current = frontier->by_size[frontier->size];
    frontier->by_size[frontier->size] = frontier->buckets[frontier->current].next;
    load(frontier, frontier->current, frontier->held);
    return true;
}

uint32_t pf_pop_state(pf_key_frontier *frontier) {
    uint32_t *waiting = &frontier->buckets[frontier->current].waiting;
    const uint32_t state = *waiting;
    if (state != PF_ABSENT) *waiting = frontier->states[state].next;
    return state;
}

uint64_t *pf_load_spawn_keys(const pf_key_frontier *frontier, const pf_puzzle *puzzle,
                             const pf_spawn *spawn) {
    const size_t carried_bytes = pf_bitset_words(puzzle->carried.count) * sizeof(uint64_t);
    memset(frontier->scratch, 0, key_set_bytes(frontier));
    return spawn->keys ? memcpy(frontier->scratch, spawn->keys, carried_bytes) : frontier->scratch;
}

uint64_t *pf_load_held_keys(const pf_key_frontier *frontier) {
    return memcpy(frontier->scratch, frontier->held, key_set_bytes(frontier));
}

uint64_t *pf_load_state_keys(const pf_key_frontier *frontier, uint32_t state) {
    return load(frontier, frontier->states[state].key_set, frontier->scratch);
}
