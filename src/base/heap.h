/* A priority queue of numbered nodes. */
#ifndef PF_BASE_HEAP_H
#define PF_BASE_HEAP_H

#include "base/memory.h"

typedef struct {
    double cost;
    uint32_t node;
} pf_queued_node;

/* A binary min-heap. Begin with `(pf_node_heap){0}`, and free `items` at the end. */
typedef struct {
    pf_queued_node *items;
    uint32_t count;
} pf_node_heap;

static inline pf_status pf_node_heap_push(const pf_allocator *allocator, pf_node_heap *heap,
                                          pf_queued_node item) {
    PF_TRY(PF_RESERVE(allocator, heap->items, (size_t)heap->count + 1));
    if (!heap->items) return PF_NO_MEMORY;
    size_t slot = heap->count++;
    for (; slot > 0 && heap->items[(slot - 1) / 2].cost > item.cost; slot = (slot - 1) / 2)
        heap->items[slot] = heap->items[(slot - 1) / 2];
    heap->items[slot] = item;
    return PF_OK;
}

static inline pf_queued_node pf_node_heap_pop(pf_node_heap *heap) {
    pf_queued_node *items = heap->items;
    const pf_queued_node cheapest = items[0], last = items[--heap->count];
    size_t slot = 0;
    for (size_t child = 1; child < heap->count; slot = child, child = 2 * slot + 1) {
        if (child + 1 < heap->count && items[child + 1].cost < items[child].cost) child++;
        if (last.cost <= items[child].cost) break;
        items[slot] = items[child];
    }
    items[slot] = last;
    return cheapest;
}

#endif
