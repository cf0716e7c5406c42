/* A Tiled file as a tree of TMX elements. XML, JSON and Lua are all parsed into this, so the code
 * that interprets a map is written once. */
#ifndef PF_FORMATS_TILED_TREE_H
#define PF_FORMATS_TILED_TREE_H

#include <jansson.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "level/map.h"

enum {
    PF_MAX_NODE_DEPTH = 100,
    PF_MAX_NODES = 1 << 21,
    PF_MAX_ATTRIBUTES = 256,
    PF_MAX_COORDINATE = 1000000000,
};

typedef struct pf_element pf_element;

struct pf_element {
    const char *tag;
    pf_place place; /* only XML has lines */
    int depth, attribute_count;
    pf_element *parent, *next, *first_child, *last_child;
    const struct pf_attribute *attributes;
    const char *text; /* what stands between the tags, with no final NUL; or NULL */
    size_t text_size;
    uint32_t *tiles; /* layer data that is listed tile by tile, flip bits and all; or NULL */
    size_t tile_count;
};

/* Begin with the arena's allocator, `file` and `error`. Freeing the arena frees the nodes. */
typedef struct {
    pf_arena arena;
    const char *file;
    pf_error *error;
    pf_element *root;
    size_t node_count;
} pf_tree;

/* The tags that give an object its shape. With none, it is a rectangle. */
typedef enum {
    PF_RECTANGLE,
    PF_ELLIPSE,
    PF_CAPSULE,
    PF_POINT,
    PF_POLYGON,
    PF_POLYLINE,
    PF_TEXT,
    PF_SHAPE_COUNT,
} pf_shape;

extern const char *const pf_shape_tags[PF_SHAPE_COUNT];

#define PF_EACH_CHILD(child, node)                                                                 \
    for (const pf_element *(child) = (node)->first_child; (child); (child) = (child)->next)

/* ---- Building ---- */

/* Adds the last child of `parent`, or the root if that is NULL. */
pf_status pf_tree_add(pf_tree *tree, pf_element *parent, const char *tag, pf_place place,
                      pf_element **node);

/* Copies both strings. The last value that a name is given stands. */
pf_status pf_tree_set(pf_tree *tree, pf_element *node, const char *name, const char *value);
pf_status pf_tree_set_text(pf_tree *tree, pf_element *node, const char *text, size_t size);

/* Free the tree even if these fail. XML's layer data is not copied, and points into `bytes`. */
pf_status pf_tree_from_xml(pf_tree *tree, const char *bytes, size_t size);
pf_status pf_tree_from_json(pf_tree *tree, const json_t *root);

/* Adds a <type> to the root for each class and enum of a .tiled-project. A class's members are its
 * properties, and an enum has a <value> for each name. */
pf_status pf_tree_add_project(pf_tree *tree, const json_t *project);

/* ---- Reading ---- */

static inline bool pf_element_is(const pf_element *node, const char *tag) {
    return strcmp(node->tag, tag) == 0;
}

/* The first child with this tag, or NULL. */
const pf_element *pf_element_child(const pf_element *node, const char *tag);

/* Whether it has tiles, or text that is not blank. */
bool pf_element_has_content(const pf_element *node);

/* "" if the attribute is missing. */
const char *pf_element_string(const pf_element *node, const char *name);

/* Tiled 1.9 wrote `class` where the versions before and after it write `type`. */
const char *pf_element_class(const pf_element *node);

/* These leave the result as it is if the attribute is missing. */
pf_status pf_element_number(const pf_element *node, const char *name, double *number,
                            pf_error *error);
pf_status pf_element_point(const pf_element *node, const char *x_name, const char *y_name,
                           pf_point *point, pf_error *error);
pf_status pf_element_integer(const pf_element *node, const char *name, int32_t least,
                             int32_t *integer, pf_error *error);
pf_status pf_element_choice(const pf_element *node, const char *name, const char *const *choices,
                            size_t count, size_t *choice, pf_error *error);

/* As pf_scan_decimal, for a number of at most PF_MAX_COORDINATE. */
const char *pf_scan_coordinate(const char *text, double *number);

/* Whether the text is a tile ID, which may have flip bits. "" is 0. */
bool pf_parse_tile_id(const char *text, uint32_t *id);

static inline uint32_t pf_unflipped(uint32_t id) {
    return id & PF_TILED_ID_MASK;
}

/* Like pf_fail, and names the object, layer or tileset that the node belongs to. */
pf_status pf_element_fail(const pf_element *node, pf_error *error, const char *pattern, ...)
    PF_PRINTF(3, 4);

#endif
