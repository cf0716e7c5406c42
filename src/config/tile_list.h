/* Reading a plain list of IDs, ranges and characters. */
#ifndef PF_CONFIG_TILE_LIST_H
#define PF_CONFIG_TILE_LIST_H

#include "config/tiles.h"
#include "config/value.h"

pf_status pf_read_range(const char *word, pf_place place, pf_tile_range *range, pf_error *error);

/* Reads `count` of the value's words, from `first`, into as many ranges. */
pf_status pf_read_tiles(const pf_value *value, size_t first, size_t count, pf_tile_range *ranges,
                        pf_error *error);

#endif
