/* A grid's links. Changes are appended, and sorted into place when a query next needs them. */
#ifndef PF_CORE_LINKS_H
#define PF_CORE_LINKS_H

#include "base/memory.h"
#include "pathfind.h"

/* Each link has two: one at the cell it leaves, and one at the cell it enters. */
typedef struct {
    int32_t key; /* twice the cell's index, plus 1 if the link enters it */
    int32_t other;
    int32_t cost;
    uint32_t order; /* of two changes to one link, the later wins */
} pf_link_end;

typedef enum {
    PF_LINKS_UNJUDGED,
    PF_LINKS_ONE_WAY, /* some link has none that leads back */
    PF_LINKS_TWO_WAY,
    PF_LINKS_ALIKE_BOTH_WAYS, /* in cost too */
} pf_symmetry;

typedef struct {
    pf_link_end *ends;
    size_t count, sorted_count;
    pf_symmetry symmetry;
} pf_links;

typedef struct {
    const pf_link_end *next, *end;
} pf_link_range;

pf_status pf_links_reserve(const pf_allocator *allocator, pf_links *links, size_t more);

/* A cost of 0 removes the link. Only adding one can fail. */
pf_status pf_links_set(const pf_allocator *allocator, pf_links *links, int32_t from, int32_t to,
                       int32_t cost);

void pf_links_sort(pf_links *links);

/* The links that leave a cell, or enter it, in the order of their other ends. */
pf_link_range pf_links_at(pf_links *links, int32_t index, bool entering);

/* 0 if there is no such link. */
int32_t pf_links_cost(pf_links *links, int32_t from, int32_t to);

pf_symmetry pf_links_symmetry(pf_links *links);

#endif
