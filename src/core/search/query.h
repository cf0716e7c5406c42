/* The query object, which owns the working memory of searches. A grid and all its clones share one,
 * since they belong to one thread at a time. */
#ifndef PF_CORE_SEARCH_QUERY_H
#define PF_CORE_SEARCH_QUERY_H

#include "core/search/jump_graph.h"
#include "core/search/queue.h"

typedef struct pf_query {
    size_t references;
    pf_flood_memory flood_memory;
    pf_queue queue;
    pf_route route;             /* for a question that needs a route but returns none */
    pf_jump_graph detour_graph; /* used while blocked cells are walls, so the cached one is kept */
} pf_query;

static inline pf_query *pf_query_create(const pf_allocator *allocator) {
    pf_query *query = pf_allocate_zeroed(allocator, 1, sizeof *query);
    if (!query) return NULL;
    query->references = 1;
    query->flood_memory.allocator = *allocator;
    query->queue.allocator = &query->flood_memory.allocator;
    return query;
}

static inline pf_query *pf_query_retain(pf_query *query) {
    query->references++;
    return query;
}

static inline void pf_query_release(pf_query *query) {
    if (!query || --query->references > 0) return;
    const pf_allocator *allocator = &query->flood_memory.allocator;
    pf_flood_memory_free(&query->flood_memory);
    pf_free(allocator, query->queue.entries);
    pf_route_free(&query->route);
    pf_jump_graph_free(&query->detour_graph, allocator);
    pf_free(allocator, query);
}

static inline size_t pf_query_bytes(const pf_query *query) {
    return sizeof *query + pf_flood_memory_bytes(&query->flood_memory) +
           pf_block_size(query->queue.entries) + pf_block_size(query->route.turns) +
           pf_jump_graph_bytes(&query->detour_graph);
}

#endif
