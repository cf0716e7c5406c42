/* Nodes, cheapest first. */
#ifndef PF_CHECK_COST_HEAP_H
#define PF_CHECK_COST_HEAP_H

#include "base/memory.h"

typedef struct {
    double cost;
    uint32_t node;
} pf_queued;

/* `items` is a block of any size, which grows. Free it at the end. */
typedef struct {
    pf_queued *items;
    uint32_t count;
} pf_heap;

static inline pf_status pf_heap_push(const pf_allocator *allocator, pf_heap *heap, pf_queued item) {
    PF_TRY(PF_RESERVE(allocator, heap->items, (size_t)heap->count + 1));
    size_t slot = heap->count++;
    for (; slot > 0 && heap->items[(slot - 1) / 2].cost > item.cost; slot = (slot - 1) / 2)
        heap->items[slot] = heap->items[(slot - 1) / 2];
    heap->items[slot] = item;
    return PF_OK;
}

static inline pf_queued pf_heap_pop(pf_heap *heap) {
    pf_queued *items = heap->items;
    const pf_queued cheapest = items[0], last = items[--heap->count];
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
