/* Which arrivals count as spawns. Give each link its target, join the sites, chart each of them,
 * then spread. */
#ifndef PF_CHECK_WORLD_H
#define PF_CHECK_WORLD_H

#include "check/site.h"

typedef struct {
    pf_site **sites;
    size_t count;
} pf_world;

/* Gives each site the arrivals that links make in it. */
pf_status pf_world_join(pf_world world);

/* Whether any arrival counts only once its exit is reached, so that charting must trace. */
bool pf_world_needs_traces(pf_world world);

void pf_world_spread(pf_world world);

#endif
