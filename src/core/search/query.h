/* The query object, which owns the working memory of searches. A grid and all its clones share one,
 * since they belong to one thread at a time. */
#ifndef PF_CORE_SEARCH_QUERY_H
#define PF_CORE_SEARCH_QUERY_H

#include "core/flood/distance_map.h"
#include "core/sight/fov.h"

typedef struct pf_query {
    size_t references;
    pf_allocator allocator;
    pf_distance_map map;
    pf_obstacle_map obstacles;
    pf_sight_window window;
    pf_route route;   /* for a question that needs a route but returns none */
    void *list;       /* for any one search to use as it likes */
    void *fringes[2]; /* of jump point search: the present pass's, and the next */
} pf_query;

static inline pf_query *pf_query_create(const pf_allocator *allocator) {
    pf_query *query = pf_allocate_zeroed(allocator, 1, sizeof *query);
    if (!query) return NULL;
    query->references = 1;
    query->allocator = *allocator;
    return query;
}

static inline pf_query *pf_query_retain(pf_query *query) {
    query->references++;
    return query;
}

static inline void pf_query_release(pf_query *query) {
    if (!query || --query->references > 0) return;
    pf_flood_free(&query->map, &query->allocator);
    pf_obstacle_map_free(&query->obstacles, &query->allocator);
    pf_sight_window_free(&query->window, &query->allocator);
    pf_route_free(&query->route);
    pf_free(&query->allocator, query->list);
    for (int i = 0; i < 2; i++) pf_free(&query->allocator, query->fringes[i]);
    pf_free(&query->allocator, query);
}

static inline size_t pf_query_bytes(const pf_query *query) {
    return sizeof *query + pf_flood_bytes(&query->map) + pf_obstacle_map_bytes(&query->obstacles) +
           pf_sight_window_bytes(&query->window) + pf_allocation_size(query->route.turns) +
           pf_allocation_size(query->list) + pf_allocation_size(query->fringes[0]) +
           pf_allocation_size(query->fringes[1]);
}

/* Makes the list hold `count` items, and returns it; NULL if memory runs out. */
PF_INLINE void *pf_query_list(pf_query *query, size_t count, size_t size) {
    if (count * size >= pf_allocation_size(query->list) &&
        pf_make_room(&query->allocator, &query->list, count + 1, size) != PF_OK)
        return NULL;
    return query->list;
}

#endif
