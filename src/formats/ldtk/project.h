/* What the parts of the LDtk reader share. */
#ifndef PF_FORMATS_LDTK_PROJECT_H
#define PF_FORMATS_LDTK_PROJECT_H

#include <math.h>

#include "base/index.h"
#include "formats/ldtk/ldtk.h"

typedef enum { PF_LDTK_LAYER, PF_LDTK_ENTITY, PF_LDTK_TILESET, PF_LDTK_KINDS } pf_ldtk_kind;

typedef struct {
    const json_t *json;
    pf_tileset *tileset; /* made on first use */
} pf_ldtk_definition;

typedef struct {
    pf_index uids;
    pf_ldtk_definition *items; /* by number in `uids` */
    pf_ldtk_definition missing;
} pf_ldtk_definitions;

typedef struct pf_ldtk_level {
    const json_t *json; /* in the project's own file */
    const char *world, *name;
    pf_map *map;                           /* once it is read; `maps` owns it */
    const struct pf_ldtk_level *joined_to; /* the last level that was given a border with it */
} pf_ldtk_level;

typedef struct {
    pf_loader *loader;
    const char *path;
    const json_t *root;
    pf_error *error;
    pf_arena arena;
    pf_ldtk_definitions definitions;
    pf_ldtk_level *levels;
    size_t level_count;
    pf_index level_ids;
    uint32_t *level_of_id;
    pf_index level_files; /* those that have been read */
    int64_t cells_spent;
} pf_ldtk_project;

/* A layer instance on its way into a map. */
typedef struct {
    pf_ldtk_project *project;
    pf_map *map;
    const char *file; /* the project's, or the level's own */
    const json_t *json;
    double grid;     /* the side of its cells, in pixels */
    pf_point offset; /* in pixels */
} pf_ldtk_layer;

/* A rectangle of cells. It is empty unless left < right and top < bottom. */
typedef struct {
    int32_t left, top, right, bottom;
} pf_ldtk_box;

/* ---- definitions.c and tilesets.c ---- */

pf_status pf_ldtk_index_definitions(pf_ldtk_project *project);
void pf_ldtk_free_definitions(pf_ldtk_project *project);

/* Never NULL: an unknown `uid` gives a definition with no JSON. */
pf_ldtk_definition *pf_ldtk_find(pf_ldtk_project *project, pf_ldtk_kind kind, const json_t *uid);

/* What a tileset says of its tiles, or a layer of its IntGrid values. The project owns it. */
pf_status pf_ldtk_tileset(pf_ldtk_project *project, pf_ldtk_definition *definition,
                          pf_tileset **tileset);

/* ---- levels.c ---- */

/* Lists and names the levels of every world. */
pf_status pf_ldtk_list_levels(pf_ldtk_project *project);

/* The level that a neighbour or an entity reference points to, or NULL. */
pf_ldtk_level *pf_ldtk_referred_level(const pf_ldtk_project *project, const json_t *reference);

/* ---- layers.c, tiles.c and entities.c ---- */

/* Fills a new map from a level's JSON, which is in `file`. */
pf_status pf_ldtk_read_layers(pf_ldtk_project *project, const json_t *level, const char *file,
                              pf_map *map);

/* These add the map's layers for one layer instance. */
pf_status pf_ldtk_read_tiles(const pf_ldtk_layer *layer, const json_t *tiles);
pf_status pf_ldtk_read_int_grid(const pf_ldtk_layer *layer);
pf_status pf_ldtk_read_entities(const pf_ldtk_layer *layer);

/* Adds `model` to the map under the layer's name. */
pf_status pf_ldtk_add_layer(const pf_ldtk_layer *layer, pf_layer model);

/* Clips the box to the map, and counts its cells against PF_MAX_PROJECT_CELLS. */
pf_status pf_ldtk_claim(const pf_ldtk_layer *layer, pf_ldtk_box *box);

/* Says that something is wrong with the layer. */
pf_status pf_ldtk_fail(const pf_ldtk_layer *layer, const char *problem);

/* ---- borders.c ---- */

/* Gives a level's map its borders. Its neighbours must have been read. */
pf_status pf_ldtk_add_borders(const pf_ldtk_project *project, const pf_ldtk_level *level);

/* ---- Numbers ---- */

/* Rounds down, and brings a number that is far off any map near enough for safe arithmetic. */
static inline int32_t pf_ldtk_floor(double number) {
    return (int32_t)fmin(fmax(floor(number), -1e9), 1e9);
}

/* An [x, y] member. */
static inline pf_point pf_ldtk_pair(const json_t *object, const char *key, pf_point fallback) {
    const json_t *pair = json_object_get(object, key);
    if (json_array_size(pair) != 2) return fallback;
    return (pf_point){json_number_value(json_array_get(pair, 0)),
                      json_number_value(json_array_get(pair, 1))};
}

#endif
