/* A grid's links: one-way steps between any two cells. */
#ifndef PF_CORE_GRID_LINKS_H
#define PF_CORE_GRID_LINKS_H

#include "base/memory.h"
#include "pathfind.h"

/* Whether a search follows steps from their start to their end, or the other way. */
typedef enum { PF_FORWARD, PF_BACKWARD } pf_sense;

/* A link has two: one for following it forward, and one for following it backward. */
typedef struct {
    int32_t key; /* twice the index of the cell at this end, plus the sense */
    int32_t other, cost;
    uint32_t children[2], next; /* in the tree, and in order; 0 for none */
} pf_link_end;

/* Zeroed, it is empty. */
typedef struct {
    pf_link_end *ends; /* the first holds the root and the lowest end, as its child and its next */
    uint32_t used, spare;
    size_t count;
    size_t unpaired; /* links that have none leading back */
} pf_links;

pf_status pf_links_copy(const pf_allocator *allocator, const pf_links *links, pf_links *copy);
pf_status pf_links_reserve(const pf_allocator *allocator, pf_links *links, size_t more);

/* A cost of 0 removes the link. Only adding one can fail. */
pf_status pf_links_set(const pf_allocator *allocator, pf_links *links, int32_t from, int32_t to,
                       int32_t cost);

/* NULL, or 0, if there is no such link. */
const pf_link_end *pf_links_find(const pf_links *links, int32_t from, int32_t to);
int32_t pf_links_cost(const pf_links *links, int32_t from, int32_t to);

/* The links at a cell come in the order of their other ends. Both give NULL past the last. */
const pf_link_end *pf_links_first(const pf_links *links, int32_t index, pf_sense sense);

static inline const pf_link_end *pf_links_next(const pf_links *links, const pf_link_end *end) {
    return links->ends[end->next].key == end->key ? &links->ends[end->next] : NULL;
}

#endif
