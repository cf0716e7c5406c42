/* The flood where steps are unequal. A layer is a bucket of costs one cheapest step wide: its cells
 * cannot improve each other, so they need no order and no heap. */
#ifndef PF_CORE_BUCKETS_H
#define PF_CORE_BUCKETS_H

#include "core/flood.h"

/* Lowers `costs` outwards from the sources, which have theirs already and are all different.
 * If `costs` belongs to a ledger, pass that too, and each cell reached is noted in it. */
pf_status pf_spread_costs(const pf_flood *flood, pf_indices sources, pf_cost *costs,
                          pf_ledger *ledger);

#endif
