/* What the files that interpret a tree of TMX elements share. */
#ifndef PF_FORMATS_TILED_READER_H
#define PF_FORMATS_TILED_READER_H

#include "formats/common/loader.h"
#include "formats/tiled/object_cells.h"

enum { PF_MAX_PROPERTIES = 1 << 22, PF_MAX_PROPERTY_NAME = 255, PF_MAX_TILESETS = 2048 };

/* Reads one map, or one of its tilesets. */
typedef struct {
    pf_loader *loader;
    pf_map *map;
    pf_arena *arena; /* the map's or tileset's, for all that outlives the tree */
    pf_error *error;
    size_t property_count; /* inherited ones included */

    /* The map's .tiled-project is looked for only when a class or an enum is met. */
    const char *project_path; /* as in pf_config */
    bool has_sought_project;
    const struct pf_tiled_project *project;
    struct pf_class_defaults *defaults; /* for each of its definitions */
    int class_depth;
} pf_tiled_reader;

static inline pf_status pf_keep_string(pf_tiled_reader *reader, const char *text,
                                       const char **copy) {
    *copy = *text ? pf_arena_strdup(reader->arena, text) : "";
    return *copy ? PF_OK : PF_NO_MEMORY;
}

/* ---- properties.c ---- */

/* Sets reader->project, to NULL if the map has none. */
pf_status pf_find_project(pf_tiled_reader *reader);

/* The owner's own properties, without the defaults of its class. */
pf_status pf_read_properties(pf_tiled_reader *reader, const pf_element *owner,
                             const char *class_name, pf_properties *properties);

/* Both add what `properties` lacks: from `inherited`, or from the class's defaults. */
pf_status pf_inherit_properties(pf_tiled_reader *reader, const pf_element *owner,
                                pf_properties *properties, pf_properties inherited);
pf_status pf_inherit_class(pf_tiled_reader *reader, const pf_element *owner,
                           pf_properties *properties, const char *class_name);

/* ---- tilesets.c ---- */

pf_status pf_read_tilesets(pf_tiled_reader *reader, const pf_element *root);

/* The tile of an ID as a layer or an object saves it, flip bits included. */
pf_tiled_tile pf_map_tile(const pf_map *map, uint32_t saved_id);

/* Finds the tile of an object in the map, or in a template, which numbers tiles in its own way.
 * If the object names none, *tile is left as it is. */
pf_status pf_find_object_tile(pf_tiled_reader *reader, const pf_element *object,
                              pf_tiled_tile *tile);

/* Sets `path` to the file that one of the node's attributes names. */
pf_status pf_referred_path(const pf_element *node, const char *attribute, pf_text *path);

/* Reads the file that `referrer` names, in either syntax; its root must be `tag`. The caller frees
 * the tree, with pf_free_tree. The text of any layer data in it is gone. */
pf_status pf_read_tree(const pf_tiled_reader *reader, const pf_element *referrer, const char *path,
                       const char *tag, pf_tree **tree);
void pf_free_tree(void *tree);

/* ---- layers.c and objects.c ---- */

/* Each is the map's layer of the same number. */
typedef struct {
    const pf_element *node;
    pf_point offset; /* in pixels, its groups' included */
} pf_tiled_layer;

/* Gives the map its layers, size, corner and tiles. The caller frees *layers, even on failure. */
pf_status pf_read_layers(pf_tiled_reader *reader, const pf_element *root, pf_tiled_layer **layers);
pf_status pf_read_objects(pf_tiled_reader *reader, const pf_tiled_layer *layers);

/* If the map is infinite, marks the empty cells that only pad its chunks. It needs the objects. */
pf_status pf_mark_padding(pf_tiled_reader *reader);

/* ---- layer_data.c ---- */

/* The tiles of one <data> or <chunk>, and where they go. */
typedef struct {
    const pf_allocator *allocator;
    const pf_element *node;
    int32_t width, height;
    /* Takes `count` tiles of one ID with its flip bits, from number `first` on. Empty ones are left
     * out. */
    pf_status (*take)(void *context, uint32_t id, size_t first, size_t count);
    void *context;
    pf_error *error;
} pf_decoding;

/* Fails unless there are exactly width * height tiles, and never passes on more. */
pf_status pf_decode(const pf_decoding *decoding);

#endif
