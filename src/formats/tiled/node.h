/* A Tiled file as a tree of TMX's elements. Each syntax is turned into this, so that the code which
 * gives it meaning is written once. */
#ifndef PF_FORMATS_TILED_NODE_H
#define PF_FORMATS_TILED_NODE_H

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

typedef struct pf_node pf_node;

struct pf_node {
    const char *tag;
    pf_place place; /* only XML has lines */
    int depth, attribute_count;
    pf_node *parent, *next, *first_child, *last_child;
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
    pf_node *root;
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
    for (const pf_node *(child) = (node)->first_child; (child); (child) = (child)->next)

/* ---- Building ---- */

/* Adds the last child of `parent`, or the root if that is NULL. */
pf_status pf_tree_add(pf_tree *tree, pf_node *parent, const char *tag, pf_place place,
                      pf_node **node);

/* Copies both strings. The last value that a name is given stands. */
pf_status pf_tree_set(pf_tree *tree, pf_node *node, const char *name, const char *value);
pf_status pf_tree_set_text(pf_tree *tree, pf_node *node, const char *text, size_t size);

/* ---- Reading ---- */

static inline bool pf_node_is(const pf_node *node, const char *tag) {
    return strcmp(node->tag, tag) == 0;
}

/* The first child with this tag, or NULL. */
const pf_node *pf_node_child(const pf_node *node, const char *tag);

/* Whether it has tiles, or text that is not blank. */
bool pf_node_has_content(const pf_node *node);

/* "" if the attribute is missing. */
const char *pf_node_string(const pf_node *node, const char *name);

/* Tiled 1.9 wrote `class` where the versions before and after it write `type`. */
const char *pf_node_class(const pf_node *node);

/* These leave the result as it is if the attribute is missing. */
pf_status pf_node_number(const pf_node *node, const char *name, double *number, pf_error *error);
pf_status pf_node_point(const pf_node *node, const char *x_name, const char *y_name,
                        pf_point *point, pf_error *error);
pf_status pf_node_integer(const pf_node *node, const char *name, int32_t least, int32_t *integer,
                          pf_error *error);
pf_status pf_node_choice(const pf_node *node, const char *name, const char *const *choices,
                         size_t count, size_t *choice, pf_error *error);

/* Reads a number of at most PF_MAX_COORDINATE, and returns what follows it; NULL if there is none.
 */
const char *pf_scan_coordinate(const char *text, double *number);

/* Whether the text is a tile ID, which may have flip bits. "" is 0. */
bool pf_parse_tile_id(const char *text, uint32_t *id);

static inline uint32_t pf_unflipped(uint32_t id) {
    return id & PF_TILED_ID_MASK;
}

/* Like pf_fail, and names the object, layer or tileset that the node belongs to. */
pf_status pf_node_fail(const pf_node *node, pf_error *error, const char *pattern, ...)
    PF_PRINTF(3, 4);

#endif
