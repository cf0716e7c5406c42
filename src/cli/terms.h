/* A map's layers, tiles and objects in the words that a config would select them by. */
#ifndef PF_CLI_TERMS_H
#define PF_CLI_TERMS_H

#include "cli/memory.h"
#include "level/map.h"

/* Adds `key=value` after a space if need be, quoted if need be; nothing if the value is empty. */
void pf_add_term(pf_text *selector, const char *key, const char *value);
void pf_add_property_terms(pf_text *selector, pf_properties properties);

/* An ID, or the character itself. */
const char *pf_tile_text(pf_arena *arena, pf_tile tile);

/* Adds the tile as a list of tiles would have it. */
void pf_add_tile(pf_text *list, pf_tile tile);

/* Adds the layer, and what its tileset says of a tile. Returns the ID to go with those terms. */
pf_tile pf_add_tile_terms(pf_text *selector, const pf_map *map, uint32_t layer, pf_tile tile);

#endif
