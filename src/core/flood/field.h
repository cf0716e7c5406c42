/* What a crowd needs of a field: to use one for many goals in turn, and to copy out the blocks that
 * its actors will cross. */
#ifndef PF_CORE_FLOOD_FIELD_H
#define PF_CORE_FLOOD_FIELD_H

#include "core/flood/distance_map.h"

/* Makes it a flow field or a flee field of one cell, in the same memory. The grid must have the
 * allocator of its old one, and the options must be valid. */
pf_status pf_field_reset(pf_field *field, pf_grid *grid, pf_cell source, const pf_options *options,
                         bool flees);

const pf_grid *pf_field_grid(const pf_field *field);

/* Exchanges its distance map with another, and so forgets its values. */
void pf_field_swap_memory(pf_field *field, pf_distance_map *map);

typedef struct {
    pf_metric metric; /* the units of its values */
    pf_cost most;     /* values up to this are final, and higher ones mean nothing */
    bool is_wide;     /* a value takes 64 bits, not 32 */
    bool is_complete; /* no way leads from a cell with a higher value */
} pf_field_extent;

/* Floods until it is `margin` steps of plain floor past `cell`, or to the end if that has no way.
 * The body must fit on `cell`. */
pf_status pf_field_flood_past(pf_field *field, pf_cell cell, int32_t margin,
                              pf_field_extent *extent);

/* The values of a block's cells, or NULL if the flood has not reached it. They last until the field
 * is next read. */
pf_status pf_field_block_values(pf_field *field, pf_block_position position, const void **values);

#endif
