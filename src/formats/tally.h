/* How many of each tile a layer stores, counted a run at a time. */
#ifndef PF_FORMATS_TALLY_H
#define PF_FORMATS_TALLY_H

#include "base/index.h"
#include "level/map.h"

/* Begin with `(pf_tally){.ids.allocator = ...}`. */
typedef struct {
    pf_index ids;
    pf_tile_count *counts;
} pf_tally;

pf_status pf_tally_add(pf_tally *tally, uint32_t id, size_t count);

/* Sets the layer's stored_tiles, unless nothing was counted. */
pf_status pf_tally_store(pf_tally *tally, pf_arena *arena, pf_layer *layer);

void pf_tally_free(pf_tally *tally);

#endif
