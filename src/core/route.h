/* Writing routes, and following them. */
#ifndef PF_CORE_ROUTE_H
#define PF_CORE_ROUTE_H

#include "core/board.h"

/* A failed allocation is remembered, and pf_route_end reports it. */
typedef struct {
    pf_route *route;
    const pf_board *board;
    int32_t index; /* where the route has got to */
    int direction; /* of its last step */
    pf_status status;
} pf_route_writer;

pf_route_writer pf_route_begin(pf_route *route, const pf_board *board, int32_t start);

/* Adds `count` steps in one direction. */
void pf_route_run(pf_route_writer *writer, int direction, int32_t count);

/* Adds one step, along a link if `direction` is PF_NO_DIRECTION. */
void pf_route_hop(pf_route_writer *writer, int direction, int32_t to);

pf_status pf_route_end(pf_route_writer *writer, pf_cost cost);

void pf_route_reverse(pf_route *route);

/* The last turn at or before `step`. */
size_t pf_route_turn_at(const pf_route *route, int32_t step);

/* Whether the route can be walked from `step` on, without entering an avoided cell. */
bool pf_route_is_open(pf_board *board, const pf_route *route, int32_t step);

#endif
