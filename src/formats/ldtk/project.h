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
    uint32_t map_number;                   /* in `maps` */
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
    int64_t cell_count;
} pf_ldtk_project;

/* ---- definitions.c ---- */

pf_status pf_ldtk_index_definitions(pf_ldtk_project *project);
void pf_ldtk_free_definitions(pf_ldtk_project *project);

/* Never NULL: an unknown `uid` gives a definition with no JSON. */
pf_ldtk_definition *pf_ldtk_find(pf_ldtk_project *project, pf_ldtk_kind kind, const json_t *uid);

/* What a tileset says of its tiles, or a layer of its IntGrid values. The project owns it. */
pf_status pf_ldtk_tileset(pf_ldtk_project *project, pf_ldtk_definition *definition,
                          pf_tileset **tileset);

/* Lists and names the levels of every world. */
pf_status pf_ldtk_list_levels(pf_ldtk_project *project);

/* The level that a neighbour or an entity reference points to, or NULL. */
pf_ldtk_level *pf_ldtk_referred_level(const pf_ldtk_project *project, const json_t *reference);

/* ---- layers.c ---- */

/* Fills a new map from a level's JSON, which is in `file`. */
pf_status pf_ldtk_read_layers(pf_ldtk_project *project, const json_t *level, const char *file,
                              pf_map *map);

#endif
