/* Undoing what Simple Tiled Implementation does to a Lua export when it loads one. */
#include "formats/tiled/json_reader.h"
#include "formats/tiled/rotation.h"

static double number_at(const json_t *object, const char *key) {
    return pf_json_number(object, key, 0);
}

bool pf_is_sti_map(const json_t *root) {
    return json_object_get(root, "luaversion") && json_object_get(root, "offsetx");
}

static pf_status add_group(pf_tree *tree, const char *name, size_t size, pf_node **parent) {
    const char *copy = pf_arena_string(&tree->arena, name, size);
    if (!copy) return PF_NO_MEMORY;
    PF_TRY(pf_tree_add(tree, *parent, "group", (*parent)->place, parent));
    return pf_tree_set(tree, *parent, "name", copy);
}

pf_status pf_sti_add_groups(pf_tree *tree, const char *name, pf_node **parent) {
    if (!strchr(name, '.')) return PF_OK;
    for (;; name++) {
        const size_t size = strcspn(name, ".");
        PF_TRY(add_group(tree, name, size, parent));
        name += size;
        if (!*name) return PF_OK;
    }
}

pf_point pf_sti_saved_point(const json_t *root, const json_t *layer, const json_t *object,
                            pf_point point) {
    const bool is_isometric = strcmp(pf_json_string(root, "orientation"), "isometric") == 0;
    const double width = number_at(root, "tilewidth"), height = number_at(root, "tileheight");
    pf_point origin = {number_at(layer, "x") + number_at(object, "x"),
                       number_at(layer, "y") + number_at(object, "y")};
    if (is_isometric)
        origin = (pf_point){((origin.x - origin.y) / height + number_at(root, "width")) * width / 2,
                            (origin.x + origin.y) / 2};
    point = pf_rotated((pf_point){point.x - origin.x, point.y - origin.y},
                       pf_rotation_by(-number_at(object, "rotation")));
    if (!is_isometric) return point;
    return (pf_point){point.y + point.x * height / width, point.y - point.x * height / width};
}
