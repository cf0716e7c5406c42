/* The graph that prices a walk with keys. Its nodes are single spots: keys, exits and both sides of
 * each gate. Those of one room are joined by "legs", which the core's flood measures. */
#ifndef PF_CHECK_COST_WAYPOINT_GRAPH_H
#define PF_CHECK_COST_WAYPOINT_GRAPH_H

#include "check/puzzle/graph.h"

/* The node that stands for every start. Where a spawn brings keys, its spots are nodes too. */
enum { PF_ORIGIN = 0 };

/* A node's legs come last among its edges. Free the graph even if this fails. */
pf_status pf_build_waypoint_graph(pf_graph *graph, pf_layout *layout);

/* The node of a spot that is a waypoint. */
uint32_t pf_find_waypoint(const pf_graph *graph, pf_cell spot);

#endif
