/* What the parts that give a tree its meaning have in common. */
#ifndef PF_FORMATS_TILED_READER_H
#define PF_FORMATS_TILED_READER_H

#include "formats/common/loader.h"
#include "formats/tiled/node.h"

enum { PF_MAX_PROPERTIES = 1 << 22, PF_MAX_PROPERTY_NAME = 255 };

/* Reads one map, or one tileset. */
typedef struct {
    pf_loader *loader;
    pf_arena *arena; /* the map's or tileset's, for all that outlives the tree */
    pf_error *error;
    size_t property_count; /* inherited ones included */
} pf_tiled_reader;

static inline pf_status pf_keep_string(pf_tiled_reader *reader, const char *text,
                                       const char **copy) {
    *copy = *text ? pf_arena_string(reader->arena, text, strlen(text)) : "";
    return *copy ? PF_OK : PF_NO_MEMORY;
}

/* ---- properties.c ---- */

pf_status pf_read_properties(pf_tiled_reader *reader, const pf_node *owner,
                             pf_properties *properties);

/* Adds those of `inherited` whose keys `properties` lacks. */
pf_status pf_inherit_properties(pf_tiled_reader *reader, const pf_node *owner,
                                pf_properties *properties, pf_properties inherited);

/* ---- files.c ---- */

/* Sets `path` to the file that one of the node's attributes names. */
pf_status pf_referred_path(const pf_node *node, const char *attribute, pf_text *path);

/* Reads the file that `referrer` names, in either syntax; its root must be `tag`. The caller frees
 * the tree, with pf_free_tree. The text of any layer data in it is gone. */
pf_status pf_read_tree(const pf_tiled_reader *reader, const pf_node *referrer, const char *path,
                       const char *tag, pf_tree **tree);
void pf_free_tree(void *tree);

#endif
