/* A map's layers, out of their groups. */
#ifndef PF_FORMATS_TILED_LAYERS_H
#define PF_FORMATS_TILED_LAYERS_H

#include "formats/tiled/tilesets.h"

/* Each is the map's layer of the same number. */
typedef struct {
    const pf_node *node;
    pf_point offset; /* in pixels, its groups' included */
} pf_tiled_layer;

/* Gives the map its layers, empty so far. The caller frees *layers, even on failure. */
pf_status pf_read_layers(pf_tiled_reader *reader, const pf_node *root, pf_map *map,
                         pf_tiled_layer **layers);

/* Gives the map its size, its corner and its tiles. Its geometry must be the editor's. */
pf_status pf_read_tile_layers(const pf_node *root, const pf_tiled_layer *layers, pf_map *map,
                              pf_error *error);

/* Gives a map its objects, once it has its size. */
pf_status pf_read_objects(pf_tiled_reader *reader, const pf_tiled_layer *layers,
                          pf_tilesets *tilesets);

#endif
