/* The front ends, which turn each syntax into a tree. Free the tree even if they fail. */
#ifndef PF_FORMATS_TILED_SYNTAX_H
#define PF_FORMATS_TILED_SYNTAX_H

#include <jansson.h>

#include "formats/tiled/node.h"

/* Layer data stays in `bytes`, which must outlive its use. */
pf_status pf_tree_from_xml(pf_tree *tree, const char *bytes, size_t size);

pf_status pf_tree_from_json(pf_tree *tree, const json_t *root);

/* ---- What STI changes in a map that it loads ---- */

bool pf_is_sti_map(const json_t *root);

/* STI flattens groups, and names a layer "Group.Layer". This adds a group under *parent for each
 * part of such a name, so that any of them selects the layer. *parent becomes the innermost. */
pf_status pf_sti_add_groups(pf_tree *tree, const char *name, pf_node **parent);

/* STI turns a polygon's points into pixels on the screen. This gives one as Tiled saved it. */
pf_point pf_sti_saved_point(const json_t *root, const json_t *layer, const json_t *object,
                            pf_point point);

#endif
