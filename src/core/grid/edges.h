/* The grid as a graph, for the core's own inner loops: the edges that leave a cell, or enter it.
 * Moves come in the order of the directions, and then links and jumps. steps.h shows the same to
 * other layers.
 *
 * Most edges are bits of the `moves` plane, which vector code reads by itself. The rest are "far"
 * edges: links, jumps, and moves across a seam. Both ends of one are marked PF_LINKED, and whatever
 * reads the plane follows them through pf_far_edges_at, without knowing their kind. */
#ifndef PF_CORE_GRID_EDGES_H
#define PF_CORE_GRID_EDGES_H

#include "core/grid/jumps.h"

typedef struct {
    const pf_grid_data *data;
    int32_t index;
    pf_sense sense;
    unsigned moves;
    const pf_link_end *link;
    const pf_jump_edge *jump;

    /* The edge being visited. */
    int32_t other; /* its other end */
    int direction; /* from `index` to `other`; PF_NO_DIRECTION for a link or a jump */
    int32_t far_cost;
    bool is_jump; /* or a fall */
} pf_edges;

/* A bit for each direction in which a neighbour lies that can be stepped to, or from, by a plane of
 * moves. */
PF_INLINE unsigned pf_moves_in(const pf_grid_data *data, const uint8_t *plane, int32_t index,
                               pf_sense sense) {
    if (sense == PF_FORWARD || !PF_RARELY(data->stats.oneways > 0)) return plane[index];
    unsigned moves = 0;
    for (int direction = 0; direction < data->topology.moves; direction++) {
        const unsigned theirs = plane[pf_neighbour(data, index, direction)];
        moves |= (theirs >> pf_opposite(direction) & 1) << direction;
    }
    return moves;
}

PF_INLINE pf_edges pf_seams_and_links_at(const pf_grid_data *data, int32_t index, pf_sense sense) {
    pf_edges edges = {.data = data, .index = index, .sense = sense};
    if (!PF_RARELY(data->traits[index] & PF_LINKED) || !data->cost[index]) return edges;
    if (data->seam_moves) edges.moves = pf_moves_in(data, data->seam_moves, index, sense);
    if (data->links.count > 0) edges.link = pf_links_first(&data->links, index, sense);
    return edges;
}

PF_INLINE pf_edges pf_moves_and_links_at(const pf_grid_data *data, int32_t index) {
    pf_edges edges = pf_seams_and_links_at(data, index, PF_FORWARD);
    edges.moves |= data->moves[index];
    return edges;
}

/* pf_find_jumps must have found the set. */
PF_INLINE pf_edges pf_far_edges_at(const pf_grid_data *data, pf_jump_set set, int32_t index,
                                   pf_sense sense) {
    pf_edges edges = pf_seams_and_links_at(data, index, sense);
    if (PF_RARELY(data->jumps)) edges.jump = pf_jumps_at(data, set, index, sense);
    return edges;
}

/* These include PF_ALL_JUMPS. */
PF_INLINE pf_edges pf_edges_at(const pf_grid_data *data, int32_t index, pf_sense sense) {
    pf_edges edges = pf_far_edges_at(data, PF_ALL_JUMPS, index, sense);
    edges.moves |= pf_moves_in(data, data->moves, index, sense);
    return edges;
}

/* The body fits at both ends of every edge that this gives. */
PF_INLINE bool pf_edges_next(pf_edges *edges) {
    if (edges->moves) {
        edges->direction = pf_lowest_bit(edges->moves);
        edges->moves &= edges->moves - 1;
        edges->other = pf_neighbour(edges->data, edges->index, edges->direction);
        return true;
    }
    while (PF_RARELY(edges->link)) {
        edges->direction = PF_NO_DIRECTION;
        edges->far_cost = edges->link->cost;
        edges->other = edges->link->other;
        edges->link = pf_links_next(&edges->data->links, edges->link);
        if (edges->data->cost[edges->other]) return true;
    }
    if (!PF_RARELY(edges->jump) || !edges->jump->other) return false;
    edges->direction = PF_NO_DIRECTION;
    edges->is_jump = true;
    edges->far_cost = edges->jump->cost;
    edges->other = edges->jump++->other;
    return true;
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
        return (pf_cost)edges->far_cost * metric.straight;
    return edges->data->cost[pf_edge_head(edges)] * pf_move_unit(metric, edges->direction);
}

/* For a forward edge. A fall is taken to be a jump; only its arc tells them apart. */
PF_INLINE pf_step_kind pf_kind_of_edge(const pf_edges *edges) {
    if (edges->direction == PF_NO_DIRECTION) return edges->is_jump ? PF_STEP_JUMP : PF_STEP_LINK;
    return edges->data->footing && edges->direction >= PF_SOUTH ? PF_STEP_CLIMB : PF_STEP_WALK;
}

/* Cells on the way from one end of an edge to the other. The body must fit on `needed` of them. */
typedef struct {
    int32_t cells[2];
    int count, needed;
} pf_edge_clearance;

PF_INLINE pf_edge_clearance pf_clearance_of(const pf_edges *edges) {
    const pf_grid_data *data = edges->data;
    if (!pf_is_diagonal(&data->topology, edges->direction) ||
        data->movement.corners == PF_CORNERS_BOTH)
        return (pf_edge_clearance){0};
    return (pf_edge_clearance){{pf_neighbour(data, edges->index, pf_side_across(edges->direction)),
                                pf_neighbour(data, edges->index, pf_side_down(edges->direction))},
                               2,
                               2 - (int)data->movement.corners};
}

/* The edge of a move from a cell, whether or not the grid allows it. */
PF_INLINE pf_edges pf_move_edge(const pf_grid_data *data, int32_t index, int direction) {
    return (pf_edges){data, index, PF_FORWARD, .other = pf_neighbour(data, index, direction),
                      .direction = direction};
}

#endif
