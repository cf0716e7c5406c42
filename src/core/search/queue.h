/* The open list of A*: a ring of buckets, each last in, first out. Invariant: no key is lower than
 * the last one taken, other than within its bucket. */
#ifndef PF_CORE_SEARCH_QUEUE_H
#define PF_CORE_SEARCH_QUEUE_H

#include <assert.h>

#include "base/compiler.h"
#include "base/memory.h"
#include "core/grid/cost.h"

enum { PF_BUCKETS = 1024 };

typedef struct {
    pf_cost key;
    int32_t item;
    uint32_t next; /* in its bucket or among the spare entries; 0 ends the list */
} pf_queue_entry;

typedef struct {
    const pf_allocator *allocator;
    pf_queue_entry *entries;
    uint32_t used, capacity, spare;
    int shift;        /* a bucket is 2^shift wide */
    uint64_t bucket;  /* the one being emptied, counted from key 0 */
    pf_status status; /* a push that fails is noted here, to be checked at the end */
    uint64_t filled[PF_BUCKETS / 64]; /* the slots that hold something, and maybe the present one */
    uint32_t heads[PF_BUCKETS];       /* meaningless but for those slots and the present one */
} pf_queue;

/* Empties the queue, for keys from `least` up in buckets at most `width` wide. */
static inline void pf_queue_begin(pf_queue *queue, pf_cost least, pf_cost width) {
    memset(queue->filled, 0, sizeof queue->filled);
    queue->used = 1;
    queue->spare = 0;
    queue->shift = pf_highest_bit(width);
    queue->bucket = least >> queue->shift;
    queue->heads[queue->bucket % PF_BUCKETS] = 0;
    queue->status = PF_OK;
}

static inline bool pf_queue_grow(pf_queue *queue) {
    if (PF_RESERVE(queue->allocator, queue->entries, queue->capacity + 64) != PF_OK) {
        queue->status = PF_NO_MEMORY;
        return false;
    }
    queue->entries[0].next = 0;
    queue->capacity = (uint32_t)(pf_allocation_size(queue->entries) / sizeof *queue->entries);
    return true;
}

/* A key beyond the ring waits in the last bucket, and is inserted again from there. */
PF_INLINE void pf_queue_insert(pf_queue *queue, uint32_t entry, pf_cost key) {
    const uint32_t slot = PF_MIN(key >> queue->shift, queue->bucket + PF_BUCKETS - 1) % PF_BUCKETS;
    assert(key >> queue->shift >= queue->bucket);
    const uint64_t word = queue->filled[slot / 64];
    queue->entries[entry].next = queue->heads[slot] & -(uint32_t)(word >> slot % 64 & 1);
    queue->heads[slot] = entry;
    queue->filled[slot / 64] = word | UINT64_C(1) << slot % 64;
}

PF_INLINE void pf_queue_push(pf_queue *queue, pf_cost key, int32_t item) {
    if (PF_RARELY(queue->used >= queue->capacity) && !pf_queue_grow(queue)) return;
    /* Entry 0 is its own successor, so there is no need to ask whether any is spare. */
    const uint32_t spare = queue->spare, is_new = spare == 0;
    const uint32_t entry = spare | (queue->used & -is_new);
    queue->used += is_new;
    queue->spare = queue->entries[spare].next;
    queue->entries[entry].key = key;
    queue->entries[entry].item = item;
    pf_queue_insert(queue, entry, key);
}

/* Moves on from an empty bucket to the next that holds anything. Fails if none does. */
PF_INLINE bool pf_queue_advance(pf_queue *queue) {
    const uint32_t slot = queue->bucket % PF_BUCKETS;
    queue->filled[slot / 64] &= ~(UINT64_C(1) << slot % 64);
    uint64_t ahead = queue->filled[slot / 64] >> slot % 64;
    for (int words = 0; !ahead; words++) {
        if (words == PF_BUCKETS / 64) return false;
        queue->bucket = (queue->bucket | 63) + 1;
        ahead = queue->filled[queue->bucket % PF_BUCKETS / 64];
    }
    queue->bucket += (uint64_t)pf_lowest_bit(ahead);
    return true;
}

/* Takes an entry of the lowest bucket. Fails once no key is left that is at most `limit`. */
PF_INLINE bool pf_queue_pop(pf_queue *queue, pf_cost limit, pf_queue_entry *taken) {
    for (;;) {
        if (!queue->heads[queue->bucket % PF_BUCKETS] &&
            (!pf_queue_advance(queue) || queue->bucket > limit >> queue->shift))
            return false;
        uint32_t *head = &queue->heads[queue->bucket % PF_BUCKETS];
        const uint32_t entry = *head;
        *taken = queue->entries[entry];
        *head = taken->next;
        if (PF_RARELY(taken->key >> queue->shift > queue->bucket)) {
            pf_queue_insert(queue, entry, taken->key);
            continue;
        }
        queue->entries[entry].next = queue->spare;
        queue->spare = entry;
        if (taken->key <= limit) return true;
    }
}

#endif
