/* Chooses the algorithm for a question. Where a route is wanted, the choice depends on the present
 * cells and the question alone, never on the caches. */
#ifndef PF_CORE_SEARCH_DISPATCH_H
#define PF_CORE_SEARCH_DISPATCH_H

#include "core/search/request.h"

typedef struct {
    pf_cell start;
    pf_cells goals;
    const pf_options *options;

    size_t chosen; /* the goal that the route leads to */
    bool partial;
} pf_route_question;

/* `data` is the request's. The question's overlay is written to it, and removed again. */
pf_status pf_dispatch(pf_grid_data *data, pf_request *request, pf_route_question *question);

#endif
