/* Building a tree of TMX elements, and reading its attributes as typed values. */
#include "formats/tiled/tree.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"

struct pf_attribute {
    const struct pf_attribute *older;
    const char *value;
    char name[];
};

const char *const pf_shape_tags[PF_SHAPE_COUNT] = {"rectangle", "ellipse",  "capsule", "point",
                                                   "polygon",   "polyline", "text"};

static void adopt(pf_element *parent, pf_element *child) {
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
}

pf_status pf_tree_add(pf_tree *tree, pf_element *parent, const char *tag, pf_place place,
                      pf_element **node) {
    const int depth = parent ? parent->depth + 1 : 1;
    if (depth > PF_MAX_NODE_DEPTH)
        return pf_fail(tree->error, place, "nesting is deeper than the limit of %d",
                       PF_MAX_NODE_DEPTH);
    if (++tree->node_count > PF_MAX_NODES)
        return pf_fail(tree->error, place, "there are more elements than the limit of %d",
                       PF_MAX_NODES);
    const char *copy = pf_arena_strdup(&tree->arena, tag);
    *node = pf_arena_allocate(&tree->arena, 1, sizeof **node);
    if (!copy || !*node) return PF_NO_MEMORY;
    **node = (pf_element){.tag = copy, .place = place, .depth = depth, .parent = parent};
    if (parent)
        adopt(parent, *node);
    else
        tree->root = *node;
    return PF_OK;
}

pf_status pf_tree_set(pf_tree *tree, pf_element *node, const char *name, const char *value) {
    if (++node->attribute_count > PF_MAX_ATTRIBUTES)
        return pf_element_fail(node, tree->error, "there are more attributes than the limit of %d",
                               PF_MAX_ATTRIBUTES);
    const size_t name_size = strlen(name) + 1, value_size = strlen(value) + 1;
    struct pf_attribute *attribute =
        pf_arena_allocate(&tree->arena, 1, sizeof *attribute + name_size + value_size);
    if (!attribute) return PF_NO_MEMORY;
    memcpy(attribute->name, name, name_size);
    attribute->value = memcpy(attribute->name + name_size, value, value_size);
    attribute->older = node->attributes;
    node->attributes = attribute;
    return PF_OK;
}

pf_status pf_tree_set_text(pf_tree *tree, pf_element *node, const char *text, size_t size) {
    node->text = pf_arena_string(&tree->arena, text, size);
    node->text_size = size;
    return node->text ? PF_OK : PF_NO_MEMORY;
}

const pf_element *pf_element_child(const pf_element *node, const char *tag) {
    PF_EACH_CHILD(child, node) {
        if (pf_element_is(child, tag)) return child;
    }
    return NULL;
}

bool pf_element_has_content(const pf_element *node) {
    for (size_t i = 0; i < node->text_size; i++)
        if (!pf_is_space(node->text[i])) return true;
    return node->tile_count > 0;
}

const char *pf_element_string(const pf_element *node, const char *name) {
    for (const struct pf_attribute *each = node->attributes; each; each = each->older)
        if (each->name[0] == name[0] && strcmp(each->name, name) == 0) return each->value;
    return "";
}

const char *pf_element_class(const pf_element *node) {
    const char *name = pf_element_string(node, "class");
    return *name ? name : pf_element_string(node, "type");
}

const char *pf_scan_coordinate(const char *text, double *number) {
    const char *rest = pf_scan_decimal(text, number);
    return rest && fabs(*number) <= PF_MAX_COORDINATE ? rest : NULL;
}

pf_status pf_element_number(const pf_element *node, const char *name, double *number,
                            pf_error *error) {
    const char *text = pf_element_string(node, name);
    const char *rest = *text ? pf_scan_coordinate(text, number) : text;
    if (rest && !*rest) return PF_OK;
    return pf_element_fail(node, error, "%s is \"%s\", which is not a number from %d to %d", name,
                           text, -PF_MAX_COORDINATE, PF_MAX_COORDINATE);
}

pf_status pf_element_point(const pf_element *node, const char *x_name, const char *y_name,
                           pf_point *point, pf_error *error) {
    PF_TRY(pf_element_number(node, x_name, &point->x, error));
    return pf_element_number(node, y_name, &point->y, error);
}

pf_status pf_element_integer(const pf_element *node, const char *name, int32_t least,
                             int32_t *integer, pf_error *error) {
    double number = *integer;
    PF_TRY(pf_element_number(node, name, &number, error));
    const char *text = pf_element_string(node, name);
    if (number != floor(number))
        return pf_element_fail(node, error, "%s is %s, which is not a whole number", name, text);
    if (number < least && !*text) return pf_element_fail(node, error, "%s is missing", name);
    if (number < least)
        return pf_element_fail(node, error, "%s is %s, but must be at least %d", name, text, least);
    *integer = (int32_t)number;
    return PF_OK;
}

pf_status pf_element_choice(const pf_element *node, const char *name, const char *const *choices,
                            size_t count, size_t *choice, pf_error *error) {
    const char *text = pf_element_string(node, name);
    if (!*text) return PF_OK;
    if (pf_choose(text, choices, count, name, node->place, choice, error) == PF_OK) return PF_OK;
    return pf_element_fail(node, error, "%s", error ? error->cause : "");
}

bool pf_parse_tile_id(const char *text, uint32_t *id) {
    int64_t value = 0;
    const bool is_id = !*text || pf_integer_between(text, 0, UINT32_MAX, &value);
    *id = (uint32_t)value;
    return is_id;
}

static const char *kind_of_owner(const pf_element *node) {
    if (pf_element_is(node, "layer") || pf_element_is(node, "objectgroup")) return "layer";
    const bool owns = pf_element_is(node, "object") || pf_element_is(node, "group") ||
                      pf_element_is(node, "tileset");
    return owns ? node->tag : NULL;
}

pf_status pf_element_fail(const pf_element *node, pf_error *error, const char *pattern, ...) {
    char cause[sizeof error->cause];
    va_list arguments;
    va_start(arguments, pattern);
    (void)vsnprintf(cause, sizeof cause, pattern, arguments);
    va_end(arguments);
    const pf_place place = node->place;
    for (; node; node = node->parent) {
        const char *kind = kind_of_owner(node);
        const char *name = pf_element_string(node, "name"), *id = pf_element_string(node, "id");
        if (kind && *name) return pf_fail(error, place, "%s \"%s\": %s", kind, name, cause);
        if (kind && *id) return pf_fail(error, place, "%s %s: %s", kind, id, cause);
    }
    return pf_fail(error, place, "%s", cause);
}
