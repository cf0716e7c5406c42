/* The priority queue of floods and searches: a ring of buckets, each last in, first out.
 * A key must not be lower than the last one taken, other than within its bucket. */
#ifndef PF_CORE_QUEUE_H
#define PF_CORE_QUEUE_H

#include "core/compiler.h"
#include "core/cost.h"
#include "core/memory.h"

enum { PF_BUCKETS = 1024 };

typedef struct {
    pf_cost key;
    int32_t item;
    uint32_t next; /* in its bucket or among the spare entries; 0 ends the list */
} pf_queued;

typedef struct {
    const pf_allocator *allocator;
    pf_queued *entries;
    uint32_t used, capacity, spare;
    int shift;        /* a bucket is 2^shift wide */
    uint64_t bucket;  /* the one being emptied, counted from key 0 */
    pf_status status; /* a push that fails is noted here, to be checked at the end */
    uint64_t filled_words;
    uint64_t filled[PF_BUCKETS / 64];
    uint32_t heads[PF_BUCKETS];
} pf_queue;

/* Empties the queue, for keys from `least` up in buckets at most `width` wide. */
void pf_queue_begin(pf_queue *queue, pf_cost least, pf_cost width);

bool pf_queue_grow(pf_queue *queue);

/* A key beyond the ring waits in the last bucket, and is filed again from there. */
PF_INLINE void pf_queue_file(pf_queue *queue, uint32_t entry, pf_cost key) {
    const uint64_t bucket = PF_MIN(key >> queue->shift, queue->bucket + PF_BUCKETS - 1);
    const uint32_t slot = bucket % PF_BUCKETS;
    const uint64_t word = queue->filled[slot / 64];
    queue->entries[entry].next = queue->heads[slot] & -(uint32_t)(word >> slot % 64 & 1);
    queue->heads[slot] = entry;
    queue->filled[slot / 64] = word | UINT64_C(1) << slot % 64;
    queue->filled_words |= UINT64_C(1) << slot / 64;
}

PF_INLINE void pf_queue_push(pf_queue *queue, pf_cost key, int32_t item) {
    uint32_t entry = queue->spare;
    if (entry) {
        queue->spare = queue->entries[entry].next;
    } else {
        if (PF_RARELY(queue->used >= queue->capacity) && !pf_queue_grow(queue)) return;
        entry = queue->used++;
    }
    queue->entries[entry].key = key;
    queue->entries[entry].item = item;
    pf_queue_file(queue, entry, key);
}

/* Moves on to the first bucket that holds anything, and returns its slot. There must be one. */
PF_INLINE uint32_t pf_queue_advance(pf_queue *queue) {
    const uint32_t from = queue->bucket % PF_BUCKETS;
    const uint64_t ahead = queue->filled[from / 64] >> from % 64;
    uint32_t slot = 0;
    if (PF_RARELY(!ahead)) {
        const uint64_t later = queue->filled_words & ~UINT64_C(1) << from / 64;
        const int word = pf_lowest_bit(later ? later : queue->filled_words);
        slot = (uint32_t)(64 * word + pf_lowest_bit(queue->filled[word]));
    } else {
        slot = from + (uint32_t)pf_lowest_bit(ahead);
    }
    queue->bucket += (slot - from) % PF_BUCKETS;
    return slot;
}

/* Makes `head` the first entry of the bucket in `slot`, which was not empty. */
PF_INLINE void pf_queue_behead(pf_queue *queue, uint32_t slot, uint32_t head) {
    queue->heads[slot] = head;
    queue->filled[slot / 64] ^= (uint64_t)!head << slot % 64;
    queue->filled_words ^= (uint64_t)!queue->filled[slot / 64] << slot / 64;
}

/* Frees an entry that has left its bucket, unless it was only waiting there. */
PF_INLINE bool pf_queue_release(pf_queue *queue, uint32_t entry, pf_cost key) {
    if (PF_RARELY(key >> queue->shift > queue->bucket)) {
        pf_queue_file(queue, entry, key);
        return false;
    }
    queue->entries[entry].next = queue->spare;
    queue->spare = entry;
    return true;
}

/* Takes an entry of the lowest bucket. Fails once no key is left that is at most `limit`. */
PF_INLINE bool pf_queue_pop(pf_queue *queue, pf_cost limit, pf_queued *taken) {
    while (queue->filled_words) {
        const uint32_t slot = pf_queue_advance(queue);
        if (queue->bucket > limit >> queue->shift) return false;
        const uint32_t entry = queue->heads[slot];
        *taken = queue->entries[entry];
        pf_queue_behead(queue, slot, taken->next);
        if (pf_queue_release(queue, entry, taken->key) && taken->key <= limit) return true;
    }
    return false;
}

/* Takes the whole of the lowest bucket, as a list for pf_queue_unlist; 0 if there is none. */
PF_INLINE uint32_t pf_queue_take_bucket(pf_queue *queue) {
    if (!queue->filled_words) return 0;
    const uint32_t slot = pf_queue_advance(queue), list = queue->heads[slot];
    pf_queue_behead(queue, slot, 0);
    return list;
}

PF_INLINE bool pf_queue_unlist(pf_queue *queue, uint32_t *list, pf_queued *taken) {
    while (*list) {
        const uint32_t entry = *list;
        *taken = queue->entries[entry];
        *list = taken->next;
        if (pf_queue_release(queue, entry, taken->key)) return true;
    }
    return false;
}

#endif
