#include "core/queue.h"

enum { FIRST_CAPACITY = 64 };

void pf_queue_begin(pf_queue *queue, pf_cost least, pf_cost width) {
    for (int word = 0; word < PF_BUCKETS / 64; word++) {
        if (queue->filled[word]) memset(queue->heads + 64 * word, 0, 64 * sizeof *queue->heads);
        queue->filled[word] = 0;
    }
    queue->used = 1;
    queue->spare = 0;
    queue->shift = pf_highest_bit(width);
    queue->bucket = least >> queue->shift;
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
