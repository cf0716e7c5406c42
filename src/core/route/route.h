/* Writing routes, and following them. A route is stored as its turns. */
#ifndef PF_CORE_ROUTE_ROUTE_H
#define PF_CORE_ROUTE_ROUTE_H

#include "core/grid/data.h"

/* A failed allocation is remembered, and pf_route_end reports it. */
typedef struct {
    pf_route *route;
    const pf_grid_data *data;
    pf_cell cell;  /* where the route has reached */
    int direction; /* of its last step */
    pf_status status;
} pf_route_writer;

pf_route_writer pf_route_begin(pf_route *route, const pf_grid_data *data, int32_t start);

/* Ends the route's last run at the cell it has reached. */
PF_INLINE void pf_route_add_turn(pf_route_writer *writer) {
    pf_route *route = writer->route;
    if (PF_RARELY(PF_RESERVE(&route->allocator, route->turns, route->turn_count + 1) != PF_OK))
        writer->status = PF_NO_MEMORY;
    else
        route->turns[route->turn_count++] = (pf_turn){writer->cell, route->length};
}

/* Adds `count` steps in one direction, on square cells. */
PF_INLINE void pf_route_add_run(pf_route_writer *writer, int direction, int32_t count) {
    if (count == 0) return;
    if (direction != writer->direction) pf_route_add_turn(writer);
    const pf_axial vector = pf_vector_of(direction);
    writer->cell = (pf_cell){writer->cell.x + count * vector.a, writer->cell.y + count * vector.b};
    writer->direction = direction;
    writer->route->length += count;
}

/* Adds one step, along a link if `direction` is PF_NO_DIRECTION. */
PF_INLINE void pf_route_add_step(pf_route_writer *writer, int direction, int32_t to) {
    if (direction != writer->direction || direction == PF_NO_DIRECTION) pf_route_add_turn(writer);
    writer->cell = pf_cell_of(&writer->data->topology, to);
    writer->direction = direction;
    writer->route->length++;
}

pf_status pf_route_end(pf_route_writer *writer, pf_cost cost);

void pf_route_reverse(pf_route *route);

/* The last turn at or before `step`. */
size_t pf_route_turn_at(const pf_route *route, int32_t step);

#endif
