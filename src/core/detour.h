/* Lets the quick searches serve a query with blocked or avoided cells. Few of those cells are ever
 * in the way, so only the ones that a route runs into are walled off, and the search is run again.
 */
#ifndef PF_CORE_DETOUR_H
#define PF_CORE_DETOUR_H

#include "core/overlay.h"
#include "core/search.h"

/* For a plain board and a body of one cell. PF_NOT_FOUND means that this way cannot tell. */
pf_status pf_search_by_detours(pf_board *board, pf_trip *trip, const pf_overlay *overlay);

#endif
