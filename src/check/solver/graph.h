/* A directed graph with keys and exits on its nodes, and a priority queue for searching one.
 * Every list is linked, newest first, and ends with PF_ABSENT. */
#ifndef PF_CHECK_SOLVER_GRAPH_H
#define PF_CHECK_SOLVER_GRAPH_H

#include "base/compiler.h"
#include "base/heap.h"
#include "check/solver/keys.h"

typedef struct {
    uint32_t vertex; /* one of the puzzle's that it stands for */
    uint32_t edges, keys, exits;
    bool is_source; /* of waypoints: a route through its room can begin here */
} pf_digraph_node;

typedef struct {
    double cost;
    uint32_t to, next;
    uint32_t transition; /* the step that it stands for, or PF_ABSENT */
    bool has_gates;
    bool is_one_way;  /* of regions: there may be no way back */
    bool is_shortcut; /* of waypoints: a whole cheapest route through a room */
} pf_digraph_edge;

/* A key or an exit in a node's list. */
typedef struct {
    uint32_t marker, next;
} pf_node_marker;

/* Begin with `(pf_digraph){.names.allocator = ...}`. */
typedef struct {
    pf_index names;      /* numbers the nodes that have names, which come first */
    uint32_t *by_vertex; /* NULL, or the node of each vertex, from 1 */
    pf_digraph_node *nodes;
    pf_digraph_edge *edges;
    pf_node_marker *markers;
    uint32_t node_count, edge_count, marker_count;
} pf_digraph;

void pf_digraph_free(pf_digraph *graph);

/* The node of this name, which is added if it is new. */
pf_status pf_digraph_add_node(pf_digraph *graph, uint64_t name, uint32_t vertex, uint32_t *node);

static inline pf_status pf_digraph_append_node(pf_digraph *graph, uint32_t vertex) {
    PF_TRY(PF_RESERVE(&graph->names.allocator, graph->nodes, graph->node_count + 1));
    graph->nodes[graph->node_count++] = (pf_digraph_node){
        .vertex = vertex, .edges = PF_ABSENT, .keys = PF_ABSENT, .exits = PF_ABSENT};
    return PF_OK;
}

/* The node of a vertex, which is added if it is new. */
static inline pf_status pf_digraph_add_vertex(pf_digraph *graph, uint32_t vertex, uint32_t *node) {
    if (!graph->by_vertex) return pf_digraph_add_node(graph, vertex, vertex, node);
    if (!graph->by_vertex[vertex]) {
        PF_TRY(pf_digraph_append_node(graph, vertex));
        graph->by_vertex[vertex] = graph->node_count;
    }
    *node = graph->by_vertex[vertex] - 1;
    return PF_OK;
}

/* From the side, and round warps, every step is an edge, so it pays to find nodes without hashing.
 */
pf_status pf_digraph_index_vertices(pf_digraph *graph, const pf_puzzle *puzzle);

PF_INLINE pf_status pf_digraph_add_edge(pf_digraph *graph, uint32_t from, pf_digraph_edge edge) {
    if (graph->edge_count >= PF_MAX_STORED) return PF_PAST_LIMIT;
    PF_TRY(PF_RESERVE(&graph->names.allocator, graph->edges, graph->edge_count + 1));
    edge.next = graph->nodes[from].edges;
    graph->edges[graph->edge_count] = edge;
    graph->nodes[from].edges = graph->edge_count++;
    return PF_OK;
}

/* Adds a plain edge, and any of its ends that is new. */
pf_status pf_digraph_join(pf_digraph *graph, uint64_t from, uint64_t to);

/* The node that is named by this address, or PF_ABSENT. */
static inline uint32_t pf_digraph_find(const pf_digraph *graph, const void *address) {
    const uint64_t name = (uintptr_t)address;
    return pf_index_find(&graph->names, &name, sizeof name);
}

/* Adds a marker to a node's `keys` or `exits`. */
pf_status pf_digraph_add_marker(pf_digraph *graph, uint32_t *list, uint32_t marker);

/* Picks up every key on the node, and says whether that changed the key set. */
bool pf_pick_up_keys_at(const pf_digraph *graph, uint32_t node, const pf_locks *locks,
                        uint64_t *key_set);

/* Gives each node the number of its strongly connected component, by the edges without gates.
 * No such edge leads to a higher number. `order` may be NULL, or gets the nodes by rising number.
 */
pf_status pf_strong_components(const pf_digraph *graph, uint32_t *components, uint32_t *order);

#endif
