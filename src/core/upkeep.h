/* Queries pay for the caches: a piece is built once searches have spent its price in work.
 * So no query stalls, and a grid that is asked little builds little. */
#ifndef PF_CORE_UPKEEP_H
#define PF_CORE_UPKEEP_H

#include "core/search.h"

/* Call with no overlay laid. `regions_might_tell` is set if they could have spared the search. */
void pf_upkeep(pf_board *board, const pf_trip *trip, bool regions_might_tell);

#endif
