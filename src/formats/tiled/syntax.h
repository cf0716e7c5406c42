/* The front ends, which turn each syntax into a tree. Free the tree even if they fail. */
#ifndef PF_FORMATS_TILED_SYNTAX_H
#define PF_FORMATS_TILED_SYNTAX_H

#include <jansson.h>

#include "formats/tiled/node.h"

/* Layer data stays in `bytes`, which must outlive its use. */
pf_status pf_tree_from_xml(pf_tree *tree, const char *bytes, size_t size);

pf_status pf_tree_from_json(pf_tree *tree, const json_t *root);

#endif
