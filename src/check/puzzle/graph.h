/* Places, the ways between them, and the keys and exits that lie on them. Every list is linked,
 * newest first, and ends with PF_ABSENT. */
#ifndef PF_CHECK_PUZZLE_GRAPH_H
#define PF_CHECK_PUZZLE_GRAPH_H

#include "check/puzzle/layout.h"

typedef struct {
    pf_cell spot;
    uint32_t edges, keys, exits;
    bool is_landing; /* among waypoints: a walker can get here other than by a leg */
} pf_node;

typedef struct {
    double cost;
    uint32_t to, next;
    uint32_t crossing; /* PF_ABSENT for a way that needs no gate */
    bool one_way;      /* between regions: there may be no way back */
    bool is_leg;       /* between waypoints: a whole cheapest route */
} pf_edge;

typedef struct {
    uint32_t marker, next;
} pf_mark;

typedef struct {
    pf_layout *layout;
    pf_index names; /* numbers the nodes, and counts them */
    pf_node *nodes;
    pf_edge *edges;
    pf_mark *marks;
    uint32_t edge_count, mark_count;
} pf_graph;

pf_graph pf_graph_begin(pf_layout *layout);
void pf_graph_free(pf_graph *graph);

/* The node of this name, which is added at `spot` if it is new. */
pf_status pf_graph_node(pf_graph *graph, uint64_t name, pf_cell spot, uint32_t *node);
pf_status pf_graph_add_edge(pf_graph *graph, uint32_t from, pf_edge edge);

/* Marks each key and exit on the nodes that `node_at` gives for its spots. */
typedef pf_status pf_node_finder(pf_graph *graph, pf_cell spot, uint32_t *node);
pf_status pf_graph_mark(pf_graph *graph, pf_node_finder *node_at);

/* Adds the node's keys to the holding, and says whether that changed it. */
bool pf_graph_pick_up(const pf_graph *graph, uint32_t node, uint64_t *holding);

static inline pf_passage pf_graph_pass(const pf_graph *graph, const pf_edge *edge,
                                       const uint64_t *holding, uint64_t *after) {
    if (edge->crossing == PF_ABSENT) return PF_FREE;
    const pf_need need = pf_crossing_need(graph->layout, edge->crossing);
    return need.count ? pf_pass(&graph->layout->locks, holding, need, after) : PF_FREE;
}

#endif
