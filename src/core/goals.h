/* Trips with several goals, or with none that can be reached. */
#ifndef PF_CORE_GOALS_H
#define PF_CORE_GOALS_H

#include "core/search.h"

/* Searches for the cheapest of `goals`, the first on a tie, and sets trip->goal to it. */
pf_status pf_search_nearest(pf_board *board, pf_trip *trip, pf_cells goals, size_t *chosen);

/* The same, with trip->within raised to the least that lets one be reached. */
pf_status pf_search_closest(pf_board *board, pf_trip *trip, pf_cells goals, size_t *chosen);

#endif
