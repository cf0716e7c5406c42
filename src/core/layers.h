/* The flood where all steps are equal: BFS, which only counts them. */
#ifndef PF_CORE_LAYERS_H
#define PF_CORE_LAYERS_H

#include "core/flood.h"

/* Fills `steps` for every index. Fails with PF_TOO_FAR if the count outgrows 16 bits before it
 * passes `most`. */
pf_status pf_count_steps(const pf_flood *flood, pf_indices sources, uint64_t most, uint16_t *steps);

#endif
