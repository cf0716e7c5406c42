/* Chooses the algorithm for a request. Where a route is wanted, its cells depend on the present
 * grid and the request alone, never on the caches. */
#ifndef PF_CORE_SEARCH_DISPATCH_H
#define PF_CORE_SEARCH_DISPATCH_H

#include "core/search/request.h"

/* Searches for the cheapest of `goals`, the first on a tie. With `closest`, if none can be reached,
 * it raises request->within to the least that lets one be. */
pf_status pf_dispatch(pf_request *request, pf_cells goals, bool closest, size_t *chosen);

#endif
