/* Tarjan's strongly connected components, without recursion. A ledge that can be walked round, or
 * a ring of conveyors, then costs the search over keys nothing. */
#include "check/reach/region_graph.h"

typedef struct {
    uint32_t order, lowest; /* from 1; order is 0 until the node is met */
    uint32_t edge;          /* the next to follow */
    uint32_t caller, below; /* in the walk, and in the stack of unfinished nodes */
    uint32_t loop;          /* the order of its component's root, or 0 while unfinished */
} node_visit;

typedef struct {
    const pf_graph *graph;
    node_visit *visits;
    uint32_t met, unfinished;
} loop_search;

static uint32_t enter(loop_search *search, uint32_t node, uint32_t caller) {
    search->met++;
    search->visits[node] = (node_visit){.order = search->met,
                                        .lowest = search->met,
                                        .edge = search->graph->nodes[node].edges,
                                        .caller = caller,
                                        .below = search->unfinished};
    search->unfinished = node;
    return node;
}

static uint32_t leave(loop_search *search, uint32_t node) {
    node_visit *visits = search->visits;
    const node_visit *visit = &visits[node];
    if (visit->lowest < visit->order)
        visits[visit->caller].lowest = PF_MIN(visits[visit->caller].lowest, visit->lowest);
    else
        for (; !visit->loop; search->unfinished = visits[search->unfinished].below)
            visits[search->unfinished].loop = visit->order;
    return visit->caller;
}

/* Follows one edge of the node, and gives the node to go on from. */
static uint32_t advance(loop_search *search, uint32_t node) {
    node_visit *visit = &search->visits[node];
    if (visit->edge == PF_ABSENT) return leave(search, node);
    const pf_edge *edge = &search->graph->edges[visit->edge];
    const node_visit *target = &search->visits[edge->to];
    visit->edge = edge->next;
    if (pf_crossing_need(search->graph->layout, edge->crossing).count > 0) return node;
    if (!target->order) return enter(search, edge->to, node);
    if (!target->loop) visit->lowest = PF_MIN(visit->lowest, target->order);
    return node;
}

pf_status pf_close_loops(pf_graph *graph) {
    const uint32_t count = graph->names.count;
    node_visit *visits = pf_allocate_zeroed(&graph->names.allocator, count, sizeof *visits);
    if (!visits) return PF_NO_MEMORY;
    loop_search search = {.graph = graph, .visits = visits, .unfinished = PF_ABSENT};
    for (uint32_t root = 0; root < count; root++) {
        if (visits[root].order) continue;
        uint32_t node = enter(&search, root, PF_ABSENT);
        while (node != PF_ABSENT) node = advance(&search, node);
    }
    for (uint32_t node = 0; node < count; node++)
        for (uint32_t i = graph->nodes[node].edges; i != PF_ABSENT; i = graph->edges[i].next)
            if (visits[graph->edges[i].to].loop == visits[node].loop)
                graph->edges[i].one_way = false;
    pf_free(&graph->names.allocator, visits);
    return PF_OK;
}
