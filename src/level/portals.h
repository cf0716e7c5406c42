/* The steps that portals give. */
#ifndef PF_LEVEL_PORTALS_H
#define PF_LEVEL_PORTALS_H

#include "level/markers.h"

/* A name joins each of its cells to every other, so its links grow with the square of this. */
enum { PF_MAX_PORTAL_CELLS = 256, PF_PORTAL_COST = 1 };

/* Fills in the set's links, and the cell that each {target} leads to. */
pf_status pf_link_portals(pf_marker_set *set, const pf_rulebook *book, pf_error *error);

bool pf_portals_join(const pf_marker_set *set, pf_pair pair);

/* For qsort. */
int pf_compare_pairs(const void *one, const void *other);

#endif
