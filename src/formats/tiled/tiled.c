/* Reads a Tiled map: its geometry here, then its tilesets, layers and objects. */
#include "formats/tiled/tiled.h"

#include "config/selector.h"
#include "formats/other_files.h"
#include "formats/tiled/reader.h"

static pf_status read_stagger(const pf_element *root, pf_geometry *geometry, pf_error *error) {
    static const char *const axes[] = {"y", "x"}, *const indices[] = {"odd", "even"};
    static const pf_stagger staggers[2][2] = {{PF_ODD_R, PF_EVEN_R}, {PF_ODD_Q, PF_EVEN_Q}};
    size_t axis = 0, index = 0;
    PF_TRY(pf_element_choice(root, "staggeraxis", axes, PF_COUNT(axes), &axis, error));
    PF_TRY(pf_element_choice(root, "staggerindex", indices, PF_COUNT(indices), &index, error));
    geometry->stagger = staggers[axis][index];
    if (geometry->orientation != PF_HEXAGONAL) return PF_OK;
    return pf_element_integer(root, "hexsidelength", 0, &geometry->hex_side, error);
}

static pf_status read_skew(const pf_element *root, pf_geometry *geometry, pf_error *error) {
    pf_cell skew = {0};
    PF_TRY(pf_element_integer(root, "skewx", INT32_MIN, &skew.x, error));
    PF_TRY(pf_element_integer(root, "skewy", INT32_MIN, &skew.y, error));
    geometry->skew = (pf_point){skew.x, skew.y};
    if (geometry->skew.x * geometry->skew.y != (double)geometry->tile_width * geometry->tile_height)
        return PF_OK;
    return pf_element_fail(root, error, "this skew flattens the map to a line");
}

/* Tiled draws the map's left corner at x = 0, going by the declared height. */
static pf_status read_apex(const pf_element *root, pf_geometry *geometry, pf_error *error) {
    int32_t height = 0;
    PF_TRY(pf_element_integer(root, "height", 0, &height, error));
    const int64_t apex = (int64_t)height * geometry->tile_width / 2;
    geometry->apex = (double)apex;
    return PF_OK;
}

static pf_status read_geometry(const pf_element *root, pf_geometry *geometry, pf_error *error) {
    enum { OBLIQUE = PF_HEXAGONAL + 1 };
    static const char *const orientations[] = {[PF_ORTHOGONAL] = "orthogonal",
                                               [PF_ISOMETRIC] = "isometric",
                                               [PF_STAGGERED] = "staggered",
                                               [PF_HEXAGONAL] = "hexagonal",
                                               [OBLIQUE] = "oblique"};
    size_t choice = PF_ORTHOGONAL;
    PF_TRY(pf_element_choice(root, "orientation", orientations, PF_COUNT(orientations), &choice,
                             error));
    PF_TRY(pf_element_integer(root, "tilewidth", 1, &geometry->tile_width, error));
    PF_TRY(pf_element_integer(root, "tileheight", 1, &geometry->tile_height, error));
    if (choice == OBLIQUE) return read_skew(root, geometry, error);
    geometry->orientation = (pf_orientation)choice;
    if (choice == PF_ISOMETRIC) return read_apex(root, geometry, error);
    return pf_is_staggered(geometry) ? read_stagger(root, geometry, error) : PF_OK;
}

static pf_status fill_map(pf_loader *loader, const pf_config *config, const pf_element *root,
                          pf_map *map, pf_error *error) {
    pf_tiled_reader reader = {.loader = loader,
                              .map = map,
                              .arena = &map->arena,
                              .error = error,
                              .project_path = config ? config->project : NULL};
    PF_TRY(read_geometry(root, &map->geometry, error));
    PF_TRY(pf_read_tilesets(&reader, root));
    pf_tiled_layer *layers = NULL;
    pf_status status = pf_read_layers(&reader, root, &layers);
    if (status == PF_OK) status = pf_read_objects(&reader, layers);
    pf_free(&map->arena.allocator, layers);
    return status == PF_OK ? pf_mark_padding(&reader) : status;
}

/* ---- Maps of automapping rules ---- */

typedef struct {
    bool has_input, has_output, has_other;
} layer_kinds;

static void find_layer_kinds(const pf_element *parent, layer_kinds *kinds) {
    PF_EACH_CHILD(child, parent) {
        if (pf_element_is(child, "group")) find_layer_kinds(child, kinds);
        const bool has_objects = pf_element_is(child, "objectgroup") && child->first_child;
        if (!pf_element_is(child, "layer") && !has_objects) continue;
        const char *name = pf_element_string(child, "name");
        if (pf_pattern_matches("input*_*", name, NULL))
            kinds->has_input = true;
        else if (pf_pattern_matches("output*_*", name, NULL))
            kinds->has_output = true;
        else if (!pf_starts_with_word(name, "regions") && !pf_starts_with_word(name, "//"))
            kinds->has_other |= !pf_same_word(name, "rule_options");
    }
}

/* This comes before the tilesets, since such a map may use one that is built into Tiled. */
static pf_status refuse_rule_map(const pf_tree *tree, const char **not_a_level) {
    layer_kinds kinds = {0};
    find_layer_kinds(tree->root, &kinds);
    if (!kinds.has_input || !kinds.has_output || kinds.has_other) return PF_OK;
    *not_a_level = PF_AUTOMAPPING_RULES;
    return pf_fail(tree->error, (pf_place){.file = tree->file},
                   "this map holds " PF_AUTOMAPPING_RULES ", and is not a level");
}

/* Frees the tree. `status` is that of parsing it. */
static pf_status read_map(pf_loader *loader, const pf_config *config, pf_tree *tree,
                          pf_status status, pf_format format, pf_map **map,
                          const char **not_a_level) {
    *map = NULL;
    if (status == PF_OK && !pf_element_is(tree->root, "map"))
        status = pf_fail(tree->error, tree->root->place, "this is a <%s>, not a Tiled map",
                         tree->root->tag);
    if (status == PF_OK && not_a_level) status = refuse_rule_map(tree, not_a_level);
    if (status == PF_OK) status = pf_map_create(&tree->arena.allocator, tree->file, format, map);
    if (status == PF_OK) status = fill_map(loader, config, tree->root, *map, tree->error);
    pf_arena_free(&tree->arena);
    if (status == PF_OK) return PF_OK;
    pf_map_release(*map);
    *map = NULL;
    return status;
}

pf_status pf_read_tmx(pf_loader *loader, const pf_config *config, const pf_source *source,
                      pf_map **map, const char **not_a_level, pf_error *error) {
    pf_tree tree = {
        .arena.allocator = *pf_loader_allocator(loader), .file = source->path, .error = error};
    return read_map(loader, config, &tree, pf_tree_from_xml(&tree, source->bytes, source->size),
                    PF_FORMAT_TMX, map, not_a_level);
}

pf_status pf_read_tiled_json(pf_loader *loader, const pf_config *config, const char *path,
                             const json_t *root, pf_map **map, const char **not_a_level,
                             pf_error *error) {
    pf_tree tree = {.arena.allocator = *pf_loader_allocator(loader), .file = path, .error = error};
    return read_map(loader, config, &tree, pf_tree_from_json(&tree, root), PF_FORMAT_TMJ, map,
                    not_a_level);
}
