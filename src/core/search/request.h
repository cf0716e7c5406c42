/* What the searches are asked, and their entry points. dispatch.c chooses among them. */
#ifndef PF_CORE_SEARCH_REQUEST_H
#define PF_CORE_SEARCH_REQUEST_H

#include "core/route/route.h"
#include "core/search/caches.h"
#include "core/search/query.h"

typedef struct {
    const pf_grid_data *data;
    pf_caches *caches;
    pf_query *query;
    pf_jump_graph *jump_graph;

    int32_t start, goal;
    int32_t within;
    pf_cost limit;
    bool is_local;   /* it must take no longer on a bigger grid */
    pf_route *route; /* NULL if the cost is enough */

    pf_cost cost; /* the answer */

    /* These rise by about one for each cell that a flood would reach in the time. */
    int64_t work;
    int64_t blind_work; /* which landmarks would not lessen */
} pf_request;

PF_INLINE int64_t pf_all_work(const pf_request *request) {
    return request->work + request->blind_work;
}

/* Each finds the same route whatever is cached, or fails with PF_UNREACHABLE if none is within the
 * limit. The first serves any grid and request; the others need plain floor and one goal. */
pf_status pf_astar_search(pf_request *request);
pf_status pf_jump_search(pf_request *request);
pf_status pf_hadlock_search(pf_request *request);

/* The next cell of the disc at which the route could end. */
PF_INLINE bool pf_next_end(const pf_request *request, pf_disc *disc, int32_t *index) {
    while (pf_disc_next(disc, index))
        if (request->data->cost[*index] &&
            !pf_known_apart(&request->caches->regions, request->start, *index))
            return true;
    return false;
}

/* Fine enough that A* seldom takes a cell out of order. */
PF_INLINE pf_cost pf_bucket_width(const pf_grid_data *data) {
    return data->metric.diagonal == PF_UNIT ? PF_UNIT : PF_UNIT / 8;
}

#endif
