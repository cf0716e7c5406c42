#include "check/puzzle/graph.h"

pf_graph pf_graph_begin(pf_layout *layout) {
    return (pf_graph){.layout = layout,
                      .names = {.allocator = *pf_puzzle_allocator(layout->puzzle)}};
}

void pf_graph_free(pf_graph *graph) {
    pf_free(&graph->names.allocator, graph->nodes);
    pf_free(&graph->names.allocator, graph->edges);
    pf_free(&graph->names.allocator, graph->marks);
    pf_index_free(&graph->names);
}

pf_status pf_graph_node(pf_graph *graph, uint64_t name, pf_cell spot, uint32_t *node) {
    const uint32_t count = graph->names.count;
    PF_TRY(PF_RESERVE(&graph->names.allocator, graph->nodes, count + 1));
    PF_TRY(pf_index_add(&graph->names, &name, sizeof name, node));
    if (*node == count)
        graph->nodes[count] =
            (pf_node){.spot = spot, .edges = PF_ABSENT, .keys = PF_ABSENT, .exits = PF_ABSENT};
    return PF_OK;
}

pf_status pf_graph_add_edge(pf_graph *graph, uint32_t from, pf_edge edge) {
    if (graph->edge_count >= PF_MAX_STORED) return PF_PAST_LIMIT;
    PF_TRY(PF_RESERVE(&graph->names.allocator, graph->edges, graph->edge_count + 1));
    edge.next = graph->nodes[from].edges;
    graph->edges[graph->edge_count] = edge;
    graph->nodes[from].edges = graph->edge_count++;
    return PF_OK;
}

static pf_status add_mark(pf_graph *graph, uint32_t *list, uint32_t marker) {
    if (*list != PF_ABSENT && graph->marks[*list].marker == marker) return PF_OK;
    PF_TRY(PF_RESERVE(&graph->names.allocator, graph->marks, graph->mark_count + 1));
    graph->marks[graph->mark_count] = (pf_mark){marker, *list};
    *list = graph->mark_count++;
    return PF_OK;
}

static pf_status mark_spots(pf_graph *graph, pf_node_finder *node_at, pf_marker_kind kind,
                            uint32_t marker, pf_cells spots) {
    for (size_t i = 0; i < spots.count; i++) {
        if (!pf_walkable(graph->layout->open, spots.items[i])) continue;
        uint32_t number = 0;
        PF_TRY(node_at(graph, spots.items[i], &number));
        pf_node *node = &graph->nodes[number];
        PF_TRY(add_mark(graph, kind == PF_KEY ? &node->keys : &node->exits, marker));
    }
    return PF_OK;
}

pf_status pf_graph_mark(pf_graph *graph, pf_node_finder *node_at) {
    const pf_puzzle *puzzle = graph->layout->puzzle;
    for (uint32_t key = 0; key < puzzle->keys.count; key++)
        PF_TRY(mark_spots(graph, node_at, PF_KEY, key, puzzle->key_spots[key]));
    for (uint32_t exit = 0; exit < puzzle->exits.count; exit++)
        PF_TRY(mark_spots(graph, node_at, PF_EXIT, exit, puzzle->exit_spots[exit]));
    return PF_OK;
}

bool pf_graph_pick_up(const pf_graph *graph, uint32_t node, uint64_t *holding) {
    bool gained = false;
    for (uint32_t mark = graph->nodes[node].keys; mark != PF_ABSENT; mark = graph->marks[mark].next)
        gained |= pf_pick_up(&graph->layout->locks, holding, graph->marks[mark].marker);
    return gained;
}
