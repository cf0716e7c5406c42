/* The graph of a layout's regions, which decides what can be reached. */
#ifndef PF_CHECK_REACH_REGION_GRAPH_H
#define PF_CHECK_REACH_REGION_GRAPH_H

#include "check/puzzle/graph.h"

/* Free the graph even if this fails. */
pf_status pf_build_region_graph(pf_graph *graph, pf_layout *layout);

/* The node of a spot; PF_ABSENT if it is solid, or in a region that nothing leads to. */
pf_status pf_find_region(const pf_graph *graph, pf_cell spot, uint32_t *node);

/* Clears `one_way` on each edge that has a way back through no gate. */
pf_status pf_close_loops(pf_graph *graph);

#endif
