/* Building a graph, and its strongly connected components by Tarjan's algorithm (Tarjan 1972,
 * "Depth-first search and linear graph algorithms"), without recursion.
 *
 * Invariant: a component is finished only after every component that it leads to. */
#include "check/solver/graph.h"

#include <assert.h>

void pf_digraph_free(pf_digraph *graph) {
    pf_free(&graph->names.allocator, graph->nodes);
    pf_free(&graph->names.allocator, graph->edges);
    pf_free(&graph->names.allocator, graph->markers);
    pf_free(&graph->names.allocator, graph->by_vertex);
    pf_index_free(&graph->names);
}

pf_status pf_digraph_index_vertices(pf_digraph *graph, const pf_puzzle *puzzle) {
    if (!puzzle->side_view && !puzzle->has_warps) return PF_OK;
    graph->by_vertex = pf_allocate_zeroed(
        &graph->names.allocator, pf_vertex_count(puzzle) + puzzle->midair_count, sizeof(uint32_t));
    return graph->by_vertex ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_digraph_add_node(pf_digraph *graph, uint64_t name, uint32_t vertex, uint32_t *node) {
    assert(graph->names.count == graph->node_count);
    PF_TRY(pf_index_add(&graph->names, &name, sizeof name, node));
    return *node < graph->node_count ? PF_OK : pf_digraph_append_node(graph, vertex);
}

pf_status pf_digraph_join(pf_digraph *graph, uint64_t from, uint64_t to) {
    pf_digraph_edge edge = {0};
    uint32_t node = 0;
    PF_TRY(pf_digraph_add_node(graph, to, 0, &edge.to));
    PF_TRY(pf_digraph_add_node(graph, from, 0, &node));
    return pf_digraph_add_edge(graph, node, edge);
}

pf_status pf_digraph_add_marker(pf_digraph *graph, uint32_t *list, uint32_t marker) {
    if (*list != PF_ABSENT && graph->markers[*list].marker == marker) return PF_OK;
    PF_TRY(PF_RESERVE(&graph->names.allocator, graph->markers, graph->marker_count + 1));
    graph->markers[graph->marker_count] = (pf_node_marker){marker, *list};
    *list = graph->marker_count++;
    return PF_OK;
}

bool pf_pick_up_keys_at(const pf_digraph *graph, uint32_t node, const pf_locks *locks,
                        uint64_t *key_set) {
    bool gained = false;
    for (uint32_t i = graph->nodes[node].keys; i != PF_ABSENT; i = graph->markers[i].next)
        gained |= pf_pick_up_key(locks, key_set, graph->markers[i].marker);
    return gained;
}

/* ---- Strongly connected components ---- */

typedef struct {
    uint32_t index, low_link; /* from 1; the index is 0 until the node is visited */
    uint32_t edge;            /* the next to follow */
    uint32_t caller, below;   /* in the depth-first walk, and in the stack of unfinished nodes */
} tarjan_node;

typedef struct {
    const pf_digraph *graph;
    tarjan_node *nodes;
    uint32_t *components, *order;
    uint32_t visited, finished, top;
} tarjan_search;

static uint32_t enter(tarjan_search *search, uint32_t node, uint32_t caller) {
    search->visited++;
    search->nodes[node] = (tarjan_node){.index = search->visited,
                                        .low_link = search->visited,
                                        .edge = search->graph->nodes[node].edges,
                                        .caller = caller,
                                        .below = search->top};
    search->components[node] = PF_ABSENT;
    search->top = node;
    return node;
}

static uint32_t leave(tarjan_search *search, uint32_t node) {
    tarjan_node *nodes = search->nodes;
    const uint32_t caller = nodes[node].caller, component = search->finished;
    if (nodes[node].low_link < nodes[node].index) {
        nodes[caller].low_link = PF_MIN(nodes[caller].low_link, nodes[node].low_link);
        return caller;
    }
    for (; search->components[node] == PF_ABSENT; search->top = nodes[search->top].below) {
        search->components[search->top] = component;
        if (search->order) search->order[search->finished] = search->top;
        search->finished++;
    }
    return caller;
}

/* Follows one edge of the node, and returns the node to continue from. */
static uint32_t advance(tarjan_search *search, uint32_t node) {
    tarjan_node *visit = &search->nodes[node];
    if (visit->edge == PF_ABSENT) return leave(search, node);
    const pf_digraph_edge *edge = &search->graph->edges[visit->edge];
    visit->edge = edge->next;
    if (edge->has_gates) return node;
    if (!search->nodes[edge->to].index) return enter(search, edge->to, node);
    if (search->components[edge->to] == PF_ABSENT)
        visit->low_link = PF_MIN(visit->low_link, search->nodes[edge->to].index);
    return node;
}

pf_status pf_strong_components(const pf_digraph *graph, uint32_t *components, uint32_t *order) {
    const uint32_t count = graph->node_count;
    tarjan_search search = {.graph = graph, .top = PF_ABSENT};
    search.components = components;
    search.order = order;
    search.nodes = pf_allocate_zeroed(&graph->names.allocator, count, sizeof *search.nodes);
    if (!search.nodes) return PF_NO_MEMORY;
    for (uint32_t root = 0; root < count; root++) {
        if (search.nodes[root].index) continue;
        uint32_t node = enter(&search, root, PF_ABSENT);
        while (node != PF_ABSENT) node = advance(&search, node);
        assert(search.top == PF_ABSENT && search.finished == search.visited);
    }
    pf_free(&graph->names.allocator, search.nodes);
    return PF_OK;
}
