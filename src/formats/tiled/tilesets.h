/* A map's tilesets, with what is needed to place a tile object. */
#ifndef PF_FORMATS_TILED_TILESETS_H
#define PF_FORMATS_TILED_TILESETS_H

#include "formats/tiled/reader.h"

enum { PF_MAX_TILESETS = 2048 };

typedef struct {
    pf_tileset *facts;
    pf_point tile_size, tile_offset;
    const pf_point *sizes; /* of each of facts->tiles */
    bool is_aligned;
    pf_point alignment; /* where a tile object's position lies in it, from 0,0 to 1,1 */
} pf_tiled_tileset;

/* One tile of one of a map's tilesets. Zeroed, it is no tile. */
typedef struct {
    uint32_t id; /* in the map */
    pf_tiled_tileset tileset;
    const pf_tile_facts *facts;
    pf_point size;
} pf_tiled_tile;

/* Begin with `(pf_tilesets){.map = ...}`, and free `details` with pf_free. */
typedef struct {
    pf_map *map;
    pf_tiled_tileset *details; /* for each of map->tilesets */
} pf_tilesets;

/* A file is parsed once for the loader's batch. The caller releases tileset->facts. */
pf_status pf_read_tileset(const pf_tiled_reader *reader, const pf_node *node,
                          pf_tiled_tileset *tileset);

/* Gives the map its tilesets. */
pf_status pf_read_tilesets(pf_tiled_reader *reader, const pf_node *root, pf_tilesets *tilesets);

/* Finds the tile of an object in the map, or in a template, which numbers tiles in its own way.
 * If the object names none, *tile is left as it is. */
pf_status pf_find_object_tile(pf_tiled_reader *reader, pf_tilesets *tilesets, const pf_node *object,
                              pf_tiled_tile *tile);

#endif
