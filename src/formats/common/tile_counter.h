/* How many of each tile a layer stores, counted a run at a time. */
#ifndef PF_FORMATS_COMMON_TILE_COUNTER_H
#define PF_FORMATS_COMMON_TILE_COUNTER_H

#include "base/index.h"
#include "level/map.h"

/* Begin with `(pf_tile_counter){.ids.allocator = ...}`. */
typedef struct {
    pf_index ids;
    pf_tile_count *counts;
} pf_tile_counter;

pf_status pf_tile_counter_add(pf_tile_counter *counter, uint32_t id, size_t count);

/* Sets the layer's stored_tiles, unless nothing was counted. */
pf_status pf_tile_counter_store(pf_tile_counter *counter, pf_arena *arena, pf_layer *layer);

void pf_tile_counter_free(pf_tile_counter *counter);

#endif
