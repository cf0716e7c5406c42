/* The cheapest walk to each exit that fetches keys on the way: Dijkstra's search over the
 * waypoints, one holding at a time. Each move of its agenda picks up a key or spends one. */
#ifndef PF_CHECK_COST_TOURS_H
#define PF_CHECK_COST_TOURS_H

#include "check/cost/waypoint_graph.h"
#include "check/puzzle/agenda.h"

typedef struct {
    double cost;   /* INFINITY if there is none */
    uint32_t move; /* its last */
    pf_cell end;
} pf_tour;

typedef struct {
    pf_graph graph;
    pf_agenda agenda;
    pf_tour *tours; /* for each exit; in the puzzle's arena */
} pf_tours;

/* `reached` says which exits can be. Free the tours even if this fails. */
pf_status pf_tours_find(pf_tours *tours, pf_layout *layout, const bool *reached);
void pf_tours_free(pf_tours *tours);

#endif
