/* A number for each of some pairs of cells: the costs of links, or what was done to fences. */
#ifndef PF_LEVEL_PAIRS_H
#define PF_LEVEL_PAIRS_H

#include "base/index.h"
#include "pathfind.h"

/* A step from one cell to another. */
typedef struct {
    pf_cell from, to;
} pf_pair;

/* Begin with `(pf_pair_table){.pairs.allocator = ...}`. A pair that is not there has the value 0.
 */
typedef struct {
    pf_index pairs;
    int32_t *values; /* by the pairs' numbers */
    size_t count;    /* of those that are not 0 */
} pf_pair_table;

int32_t pf_pair_value(const pf_pair_table *table, pf_pair pair);
pf_pair pf_pair_at(const pf_pair_table *table, uint32_t number);

/* Makes sure that each of the pairs can be given to pf_set_pair, which cannot fail. */
pf_status pf_reserve_pairs(pf_pair_table *table, const pf_pair *pairs, size_t count);
void pf_set_pair(pf_pair_table *table, pf_pair pair, int32_t value);

/* `copy` must be empty. Free it even if this fails. */
pf_status pf_pair_table_copy(const pf_pair_table *table, pf_pair_table *copy);
void pf_pair_table_free(pf_pair_table *table);
size_t pf_pair_table_bytes(const pf_pair_table *table);

#endif
