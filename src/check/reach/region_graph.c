#include "check/reach/region_graph.h"

static pf_status region_at(pf_graph *graph, pf_cell spot, uint32_t *node) {
    uint64_t region = 0;
    PF_TRY(pf_layout_region(graph->layout, spot, &region));
    return pf_graph_node(graph, region, spot, node);
}

/* Of the plain steps between two regions one is enough. Each link stays, since it may be a trap. */
static pf_status add_crossing(pf_graph *graph, uint32_t number, pf_index *joined) {
    const pf_crossing *crossing = &graph->layout->crossings[number];
    uint32_t ends[2];
    PF_TRY(region_at(graph, crossing->from, &ends[0]));
    PF_TRY(region_at(graph, crossing->to, &ends[1]));
    if (crossing->gate_count == 0 && !crossing->is_link) {
        const uint32_t known = joined->count;
        uint32_t pair = 0;
        PF_TRY(pf_index_add(joined, ends, sizeof ends, &pair));
        if (pair < known) return PF_OK;
    }
    const pf_edge edge = {.to = ends[1], .crossing = number, .one_way = crossing->one_way};
    return pf_graph_add_edge(graph, ends[0], edge);
}

pf_status pf_build_region_graph(pf_graph *graph, pf_layout *layout) {
    const pf_puzzle *puzzle = layout->puzzle;
    *graph = pf_graph_begin(layout);
    for (uint32_t i = 0, node = 0; i < puzzle->start_count; i++)
        PF_TRY(region_at(graph, puzzle->starts[i], &node));
    PF_TRY(pf_graph_mark(graph, region_at));

    pf_index joined = {.allocator = *pf_puzzle_allocator(puzzle)};
    pf_status status = PF_OK;
    for (uint32_t i = 0; i < layout->crossing_count && status == PF_OK; i++)
        status = add_crossing(graph, i, &joined);
    pf_index_free(&joined);
    PF_TRY(status);
    return pf_grid_two_way(layout->open) ? PF_OK : pf_close_loops(graph);
}

pf_status pf_find_region(const pf_graph *graph, pf_cell spot, uint32_t *node) {
    *node = PF_ABSENT;
    if (!pf_walkable(graph->layout->open, spot)) return PF_OK;
    uint64_t region = 0;
    PF_TRY(pf_layout_region(graph->layout, spot, &region));
    *node = pf_index_find(&graph->names, &region, sizeof region);
    return PF_OK;
}
