/* Which arrivals count as spawns, and the keys that they bring. Give each link its target and join
 * the sites. Then chart those that need it and spread, until none does. */
#ifndef PF_CHECK_WORLD_WORLD_H
#define PF_CHECK_WORLD_WORLD_H

#include "check/world/site.h"

typedef struct {
    pf_site **sites;
    size_t count;
} pf_world;

/* Gives each site the arrivals that links make in it. */
pf_status pf_world_join(pf_world world);

/* Follows the charted exits as far as they go. Says whether some site needs charting again, because
 * other keys have been brought to it. */
bool pf_world_spread(pf_world world);

#endif
