/* The grid as a graph, for the core's own inner loops: the edges that leave a cell, or enter it.
 * Moves come in the order of the directions, and then links. steps.h shows the same to other
 * layers. */
#ifndef PF_CORE_GRID_EDGES_H
#define PF_CORE_GRID_EDGES_H

#include "core/grid/data.h"

typedef struct {
    const pf_grid_data *data;
    int32_t index;
    pf_sense sense;
    unsigned moves;
    const pf_link_end *link;

    /* The edge being visited. */
    int32_t other; /* its other end */
    int direction; /* from `index` to `other`; PF_NO_DIRECTION for a link */
    int32_t link_cost;
} pf_edges;

/* A bit for each direction in which a neighbour lies that can be stepped to, or from. */
PF_INLINE unsigned pf_moves_at(const pf_grid_data *data, int32_t index, pf_sense sense) {
    if (sense == PF_FORWARD || !PF_RARELY(data->stats.oneways > 0)) return data->moves[index];
    unsigned moves = 0;
    for (int direction = 0; direction < data->topology.moves; direction++) {
        const unsigned theirs = data->moves[index + data->topology.offsets[direction]];
        moves |= (theirs >> pf_opposite(direction) & 1) << direction;
    }
    return moves;
}

PF_INLINE pf_edges pf_edges_at(const pf_grid_data *data, int32_t index, pf_sense sense) {
    pf_edges edges = {
        .data = data, .index = index, .sense = sense, .moves = pf_moves_at(data, index, sense)};
    if (PF_RARELY(data->links.count > 0 && data->traits[index] & PF_LINKED) && data->cost[index])
        edges.link = pf_links_first(&data->links, index, sense);
    return edges;
}

PF_INLINE bool pf_edges_next(pf_edges *edges) {
    if (edges->moves) {
        edges->direction = pf_lowest_bit(edges->moves);
        edges->moves &= edges->moves - 1;
        edges->other = edges->index + edges->data->topology.offsets[edges->direction];
        return true;
    }
    while (PF_RARELY(edges->link)) {
        edges->direction = PF_NO_DIRECTION;
        edges->link_cost = edges->link->cost;
        edges->other = edges->link->other;
        edges->link = pf_links_next(&edges->data->links, edges->link);
        if (edges->data->cost[edges->other]) return true;
    }
    return false;
}

/* The cell that the step enters, and the one that it leaves. */
PF_INLINE int32_t pf_edge_head(const pf_edges *edges) {
    return edges->sense == PF_FORWARD ? edges->other : edges->index;
}

PF_INLINE int32_t pf_edge_tail(const pf_edges *edges) {
    return edges->sense == PF_FORWARD ? edges->index : edges->other;
}

PF_INLINE pf_cost pf_edge_cost(const pf_edges *edges, pf_metric metric) {
    if (PF_RARELY(edges->direction == PF_NO_DIRECTION))
        return (pf_cost)edges->link_cost * metric.straight;
    return edges->data->cost[pf_edge_head(edges)] * pf_move_unit(metric, edges->direction);
}

#endif
