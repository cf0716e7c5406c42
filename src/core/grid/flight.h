/* Flights: the jumps and falls of a body that is seen from the side. flight.c states the model. */
#ifndef PF_CORE_GRID_FLIGHT_H
#define PF_CORE_GRID_FLIGHT_H

#include "core/grid/footing.h"

/* ---- The parabola ---- */

enum { PF_DRIFT_BITS = 16 };

/* The highest that a jump rises. A hop that reaches no ledge still needs a row of headroom. */
PF_INLINE int pf_highest_apex(const pf_grid_data *data) {
    return data->movement.jump > 0 ? data->movement.jump : data->movement.leap > 0;
}

/* How far a run carries the body while it falls so many rows from rest, in fixed point. */
int64_t pf_drift(const pf_grid_data *data, int32_t rows);

/* The whole columns in a sum or difference of two drifts, which were each rounded down. */
PF_INLINE int32_t pf_whole_columns(int64_t drift) {
    return (int32_t)((drift + 2) >> PF_DRIFT_BITS);
}

/* The most columns that a flight can have crossed once it is so many rows below its start. */
int32_t pf_flight_reach(const pf_grid_data *data, int32_t drop);

/* The part of a row from which a flight could get as far as a box. */
PF_INLINE pf_boxes pf_take_offs_near(const pf_grid_data *data, pf_box box, int32_t y) {
    const int32_t reach = pf_flight_reach(data, box.last.y - y);
    return pf_boxes_grown(&data->topology,
                          (pf_box){{box.first.x - reach, y}, {box.last.x + reach, y}}, 0, 0);
}

/* ---- Flying ---- */

/* A position on an arc. Those of one arc are chained backwards, from any end to its start. */
typedef struct {
    int32_t index;
    uint32_t previous; /* numbered from 1; 0 for none */
} pf_arc_point;

/* Zeroed, it is empty. */
typedef struct {
    pf_arc_point *points;
    uint32_t count;
    pf_status status;
} pf_arc_log;

typedef struct {
    int32_t from, to;
    int height;
    int64_t cost;        /* in whole steps */
    uint32_t last_point; /* in the log, if there is one */
} pf_flight;

typedef void pf_flight_visitor(void *context, const pf_flight *flight);

/* Positions, in the order of pf_compare_indices. */
typedef struct {
    const int32_t *items;
    size_t count;
} pf_indices;

int pf_compare_indices(const void *one, const void *other);

/* Which flights are wanted. With no targets, those are all that land, or end where a link begins.
 */
typedef struct {
    const pf_grid_data *data;
    const struct pf_obstacle_map *obstacles; /* or NULL */
    pf_cells blocked;                        /* but for the cells under the body at its start */
    pf_indices targets;   /* if there are any, it ends on one, if only in passing */
    pf_indices via;       /* if there are any, it passes one, and may end where it began */
    bool skips_dominated; /* a flight may be left out if a walk and another flight cost no more */

    pf_arc_log *log; /* or NULL */
    pf_flight_visitor *visit;
    void *context;
} pf_flight_query;

/* No flight need be followed below this. */
PF_INLINE int32_t pf_last_row_for(const pf_flight_query *query) {
    const pf_topology *topology = &query->data->topology;
    const pf_indices targets = query->targets;
    return targets.count > 0 ? pf_cell_of(topology, targets.items[targets.count - 1]).y
                             : topology->height - 1;
}

/* Visits the wanted flights from a position where the body fits. An end may come many times, and
 * its cheapest flight is among them. Returns the lowest row that any flight entered. */
int32_t pf_fly_from(const pf_flight_query *query, int32_t from);

/* The same from every cell with edges that is near enough to `via`, or else to the targets. */
void pf_fly_from_near(const pf_flight_query *query);

/* The cheapest flight between two positions, and the lowest on a tie; its cost is 0 if there is
 * none. The query needs no targets or visitor. */
pf_flight pf_cheapest_flight(pf_flight_query query, int32_t from, int32_t to);

/* The same, but only if a route could take it as a step. */
PF_INLINE pf_flight pf_flight_step(pf_flight_query query, int32_t from, int32_t to) {
    const uint8_t *footing = query.data->footing;
    enum { ENDS = PF_LINK_ENTRY | PF_LINK_EXIT };
    if ((footing[from] & ENDS) == PF_LINK_ENTRY || (footing[to] & ENDS) == PF_LINK_EXIT)
        return (pf_flight){.cost = 0};
    return pf_cheapest_flight(query, from, to);
}

/* Flights, with those of each start together and in the order of their ends. */
typedef struct {
    pf_flight *items;
    size_t count;
    const pf_allocator *allocator;
    pf_status status;
} pf_flight_list;

/* A visitor that adds to a pf_flight_list. It keeps the cheapest flight between two cells. */
void pf_list_flight(void *list, const pf_flight *flight);

#endif
