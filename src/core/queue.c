#include "core/queue.h"

enum { FIRST_CAPACITY = 64 };

void pf_queue_begin(pf_queue *queue, pf_cost least, pf_cost width) {
    memset(queue->filled, 0, sizeof queue->filled);
    queue->used = 1;
    queue->spare = 0;
    queue->shift = pf_highest_bit(width);
    queue->bucket = least >> queue->shift;
    queue->heads[queue->bucket % PF_BUCKETS] = 0;
    queue->status = PF_OK;
}

bool pf_queue_grow(pf_queue *queue) {
    if (PF_RESERVE(queue->allocator, queue->entries, queue->capacity + FIRST_CAPACITY) != PF_OK) {
        queue->status = PF_NO_MEMORY;
        return false;
    }
    queue->entries[0].next = 0;
    queue->capacity = (uint32_t)(pf_block_size(queue->entries) / sizeof *queue->entries);
    return true;
}
