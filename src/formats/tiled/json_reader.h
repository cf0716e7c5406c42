/* The parts of the front end for JSON, and for the Lua export, which spells a few things its own
 * way. */
#ifndef PF_FORMATS_TILED_JSON_READER_H
#define PF_FORMATS_TILED_JSON_READER_H

#include "formats/common/json.h"
#include "formats/tiled/syntax.h"

typedef struct {
    pf_tree *tree;
    const json_t *root;
    bool is_lua, is_sti;
    const json_t *layer; /* the one whose objects are being added */
} pf_json_reader;

typedef pf_status pf_json_adder(pf_json_reader *reader, pf_node *parent, const json_t *value);

/* Jansson has no iterator over a const object. */
#define PF_EACH_MEMBER(object, key, value) json_object_foreach((json_t *)(object), key, value)

/* ---- json_values.c ---- */

pf_status pf_json_add_node(pf_json_reader *reader, pf_node *parent, const char *tag,
                           pf_node **node);

/* Sets an attribute, unless `value` is NULL. */
pf_status pf_json_set_value(pf_json_reader *reader, pf_node *node, const char *name,
                            const json_t *value);

/* Adds a node with an object's members as its attributes, and with its properties. */
pf_status pf_json_add_element(pf_json_reader *reader, pf_node *parent, const char *tag,
                              const json_t *object, pf_node **node);

/* Adds each item of the list under `key`, if there is one. */
pf_status pf_json_add_list(pf_json_reader *reader, pf_node *parent, const json_t *owner,
                           const char *key, pf_json_adder *add);

/* Adds the members of a class. Lua, and JSON before Tiled 1.2, write all properties so. */
pf_json_adder pf_json_add_members;

/* ---- json_layers.c ---- */

pf_json_adder pf_json_add_object, pf_json_add_object_group, pf_json_add_layer;

/* ---- sti.c ---- */

bool pf_is_sti_map(const json_t *root);

/* STI flattens groups, and names a layer "Group.Layer". This adds a group under *parent for each
 * part of such a name, so that any of them selects the layer. *parent becomes the innermost. */
pf_status pf_sti_add_groups(pf_tree *tree, const char *name, pf_node **parent);

/* STI turns a polygon's points into pixels on the screen. This gives one as Tiled saved it. */
pf_point pf_sti_saved_point(const json_t *root, const json_t *layer, const json_t *object,
                            pf_point point);

#endif
