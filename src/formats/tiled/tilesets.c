/* A map's tilesets, embedded or in files of their own, and the tiles that its IDs name. */

#include "base/index.h"
#include "base/path.h"
#include "formats/common/json.h"
#include "formats/common/loader.h"
#include "formats/tiled/reader.h"

/* ---- The files that a map refers to ---- */

pf_status pf_referred_path(const pf_element *node, const char *attribute, pf_text *path) {
    return pf_path_resolve(path, node->place.file, pf_element_string(node, attribute));
}

/* Either syntax may have any extension, as .json and .xml show. */
static pf_status parse(const pf_source *source, pf_tree *tree) {
    if (pf_first_visible_byte(source) != '{')
        return pf_tree_from_xml(tree, source->bytes, source->size);
    json_t *root;
    PF_TRY(pf_json_parse(source, &root, tree->error));
    const pf_status status = pf_tree_from_json(tree, root);
    json_decref(root);
    return status;
}

static pf_status create_tree(const pf_tiled_reader *reader, const char *path, pf_tree **tree) {
    pf_arena arena = {.allocator = reader->arena->allocator};
    const char *file = pf_arena_strdup(&arena, path);
    *tree = file ? pf_arena_allocate(&arena, 1, sizeof **tree) : NULL;
    if (!*tree) {
        pf_arena_free(&arena);
        return PF_NO_MEMORY;
    }
    **tree = (pf_tree){.arena = arena, .file = file, .error = reader->error};
    return PF_OK;
}

pf_status pf_read_tree(const pf_tiled_reader *reader, const pf_element *referrer, const char *path,
                       const char *tag, pf_tree **tree) {
    *tree = NULL;
    pf_source source;
    pf_error why;
    pf_status status = pf_loader_read(reader->loader, path, &source, &why);
    if (status == PF_NO_MEMORY) return status;
    if (status != PF_OK) {
        pf_fail(reader->error, referrer->place, "%s %s: %s", tag, path, why.cause);
        return PF_BAD_INPUT;
    }
    status = create_tree(reader, path, tree);
    if (status == PF_OK) status = parse(&source, *tree);
    pf_free(pf_loader_allocator(reader->loader), source.bytes);
    if (status == PF_OK && !pf_element_is((*tree)->root, tag))
        status = pf_fail(reader->error, referrer->place, "%s is not a %s", path, tag);
    if (status == PF_OK) return PF_OK;
    pf_free_tree(*tree);
    *tree = NULL;
    return status;
}

void pf_free_tree(void *tree) {
    if (tree) pf_arena_free(&((pf_tree *)tree)->arena);
}

/* ---- One tileset ---- */

/* A tile may be described more than once. */
typedef struct {
    pf_index ids;
    pf_tile_info *items;
    pf_point usual_size;
} tile_table;

static pf_status find_or_add_tile(tile_table *list, uint32_t id, pf_tile_info **tile) {
    const uint32_t count = list->ids.count;
    uint32_t number;
    PF_TRY(PF_RESERVE(&list->ids.allocator, list->items, count + 1));
    PF_TRY(pf_index_add(&list->ids, &id, sizeof id, &number));
    *tile = &list->items[number];
    if (number == count)
        **tile = (pf_tile_info){.id = id, .name = "", .class_name = "", .size = list->usual_size};
    return PF_OK;
}

static pf_status override_properties(pf_tiled_reader *reader, const pf_element *owner,
                                     pf_tile_info *tile) {
    const pf_properties earlier = tile->properties;
    PF_TRY(pf_read_properties(reader, owner, tile->class_name, &tile->properties));
    return pf_inherit_properties(reader, owner, &tile->properties, earlier);
}

static pf_status read_shapes(pf_tiled_reader *reader, const pf_element *group, pf_tile_info *tile) {
    size_t count = 0;
    PF_EACH_CHILD(node, group) count += pf_element_is(node, "object");
    pf_figure *shapes = pf_arena_allocate(reader->arena, count, sizeof *shapes);
    if (!shapes) return PF_NO_MEMORY;
    tile->shapes = shapes;
    tile->shape_count = count;
    tile->has_shape = count > 0;
    PF_EACH_CHILD(node, group) {
        if (pf_element_is(node, "object"))
            PF_TRY(pf_read_figure(node, reader->arena, shapes++, reader->error));
    }
    /* Before 1.1 the shapes' group could have properties, which Tiled now gives to the tile. */
    return override_properties(reader, group, tile);
}

static pf_status read_tile(pf_tiled_reader *reader, const pf_element *node, tile_table *list) {
    int32_t id = -1;
    pf_tile_info *tile;
    PF_TRY(pf_element_integer(node, "id", 0, &id, reader->error));
    PF_TRY(find_or_add_tile(list, (uint32_t)id, &tile));
    if (*pf_element_class(node))
        PF_TRY(pf_keep_string(reader, pf_element_class(node), &tile->class_name));
    /* In a collection of images each tile has a size of its own: its image's, or a part of that. */
    const pf_element *image = pf_element_child(node, "image"),
                     *shapes = pf_element_child(node, "objectgroup");
    if (image) PF_TRY(pf_element_point(image, "width", "height", &tile->size, reader->error));
    PF_TRY(pf_element_point(node, "width", "height", &tile->size, reader->error));
    if (shapes) PF_TRY(read_shapes(reader, shapes, tile));
    PF_TRY(override_properties(reader, node, tile));
    return pf_inherit_class(reader, node, &tile->properties, tile->class_name);
}

static pf_status read_tiles(pf_tiled_reader *reader, const pf_element *root, pf_tileset *info) {
    tile_table list = {.ids = {.allocator = reader->arena->allocator},
                       .usual_size = info->tile_size};
    pf_status status = PF_OK;
    PF_EACH_CHILD(node, root) {
        if (status == PF_OK && pf_element_is(node, "tile")) status = read_tile(reader, node, &list);
    }
    if (status == PF_OK) status = pf_tileset_set_tiles(info, list.items, list.ids.count);

    pf_free(&reader->arena->allocator, list.items);
    pf_index_free(&list.ids);
    return status;
}

static pf_status read_placement(const pf_element *root, pf_tileset *tileset, pf_error *error) {
    enum { UNSPECIFIED = 9 };
    static const char *const alignments[] = {"topleft",     "top",        "topright",   "left",
                                             "center",      "right",      "bottomleft", "bottom",
                                             "bottomright", "unspecified"};
    size_t choice = UNSPECIFIED;
    PF_TRY(pf_element_choice(root, "objectalignment", alignments, PF_COUNT(alignments), &choice,
                             error));
    const int column = (int)choice % 3, row = (int)choice / 3;
    tileset->is_aligned = choice != UNSPECIFIED;
    tileset->alignment = (pf_point){column / 2.0, row / 2.0};
    const pf_element *offset = pf_element_child(root, "tileoffset");
    if (offset) PF_TRY(pf_element_point(offset, "x", "y", &tileset->tile_offset, error));
    tileset->scales_to_cell = strcmp(pf_element_string(root, "tilerendersize"), "grid") == 0;
    const pf_element *grid = pf_element_child(root, "grid");
    if (grid && strcmp(pf_element_string(grid, "orientation"), "isometric") == 0)
        PF_TRY(pf_element_point(grid, "width", "height", &tileset->isometric_grid, error));
    return pf_element_point(root, "tilewidth", "tileheight", &tileset->tile_size, error);
}

/* The caller releases *tileset, even on failure. */
static pf_status read_embedded(const pf_tiled_reader *outer, const pf_element *root,
                               pf_tileset **tileset) {
    PF_TRY(pf_tileset_create(&outer->arena->allocator, tileset));
    pf_tileset *made = *tileset;
    pf_tiled_reader reader = {.loader = outer->loader,
                              .map = outer->map,
                              .arena = &made->arena,
                              .error = outer->error,
                              .project_path = outer->project_path};
    PF_TRY(pf_keep_string(&reader, pf_element_string(root, "name"), &made->name));
    PF_TRY(read_placement(root, made, reader.error));
    PF_TRY(read_tiles(&reader, root, made));
    made->uses_classes = reader.has_sought_project;
    made->project = reader.project;
    return PF_OK;
}

static void release_tileset(void *tileset) {
    pf_tileset_release(tileset);
}

/* A file is parsed once for the loader's batch, unless maps of different projects share it. */
static pf_status read_external(pf_tiled_reader *reader, const pf_element *node, const char *path,
                               pf_tileset **tileset) {
    pf_tileset *kept = pf_loader_cached(reader->loader, "tileset", path);
    if (kept && kept->uses_classes) PF_TRY(pf_find_project(reader));
    if (kept && (!kept->uses_classes || kept->project == reader->project)) {
        *tileset = pf_tileset_retain(kept);
        return PF_OK;
    }
    pf_tree *tree;
    PF_TRY(pf_read_tree(reader, node, path, "tileset", &tree));
    pf_status status = PF_BAD_INPUT;
    if (*pf_element_string(tree->root, "source"))
        pf_element_fail(tree->root, reader->error, "a tileset's file may not refer to another");
    else
        status = read_embedded(reader, tree->root, tileset);
    pf_free_tree(tree);
    PF_TRY(status);
    return pf_loader_cache(reader->loader, "tileset", path, pf_tileset_retain(*tileset),
                           release_tileset);
}

/* The caller releases *tileset, even on failure. */
static pf_status read_tileset(pf_tiled_reader *reader, const pf_element *node,
                              pf_tileset **tileset) {
    const char *source = pf_element_string(node, "source");
    const bool is_built_into_tiled = source[0] == ':' && source[1] == '/';
    if (!*source || is_built_into_tiled) return read_embedded(reader, node, tileset);
    pf_text path = {.allocator = reader->arena->allocator};
    pf_status status = pf_referred_path(node, "source", &path);
    if (status == PF_OK) status = read_external(reader, node, pf_text_string(&path), tileset);
    pf_text_free(&path);
    return status;
}

/* ---- The map's tilesets ---- */

/* A tileset that only a template names is numbered past every ID that a layer can hold. */
enum { FIRST_SPARE_ID = 1 << 28, SPARE_ID_STEP = 1 << 20 };

/* Tiled saves tilesets in order, but reads them in any. */
static pf_status add_to_map(pf_tiled_reader *reader, const pf_element *node, pf_tileset *tileset,
                            uint32_t first_id) {
    pf_map *map = reader->map;
    if (map->tileset_count == PF_MAX_TILESETS)
        return pf_fail(reader->error, node->place, "the map is over the limit of %d tilesets",
                       PF_MAX_TILESETS);
    PF_TRY(pf_map_add_tileset(map, tileset, first_id));
    size_t at = map->tileset_count - 1;
    for (; at > 0 && map->tilesets[at - 1].first_id > first_id; at--)
        map->tilesets[at] = map->tilesets[at - 1];
    map->tilesets[at] = (pf_tileset_use){tileset, first_id};
    return PF_OK;
}

static pf_status read_first_id(const pf_element *node, uint32_t *first_id, pf_error *error) {
    int32_t number = 0;
    PF_TRY(pf_element_integer(node, "firstgid", 1, &number, error));
    *first_id = (uint32_t)number;
    return PF_OK;
}

pf_status pf_read_tilesets(pf_tiled_reader *reader, const pf_element *root) {
    PF_EACH_CHILD(node, root) {
        if (!pf_element_is(node, "tileset")) continue;
        uint32_t first_id;
        pf_tileset *tileset = NULL;
        PF_TRY(read_first_id(node, &first_id, reader->error));
        pf_status status = read_tileset(reader, node, &tileset);
        if (status == PF_OK) status = add_to_map(reader, node, tileset, first_id);
        pf_tileset_release(tileset);
        PF_TRY(status);
    }
    return PF_OK;
}

pf_tiled_tile pf_map_tile(const pf_map *map, uint32_t saved_id) {
    pf_tiled_tile tile = {.id = pf_unflipped(saved_id), .flips = pf_flips_of(saved_id)};
    uint32_t local_id = 0;
    tile.tileset = pf_tile_source(map, 0, tile.id, &local_id);
    if (tile.tileset) tile.info = pf_tileset_tile(tile.tileset, local_id);
    return tile;
}

/* The map's first ID for a template's tileset, which is added if the map lacks it. */
static pf_status adopt_tileset(pf_tiled_reader *reader, const pf_element *node, pf_tileset *tileset,
                               uint32_t *first_id) {
    const pf_map *map = reader->map;
    *first_id = 0;
    for (size_t i = 0; i < map->tileset_count; i++) {
        *first_id = map->tilesets[i].first_id;
        if (map->tilesets[i].tileset == tileset) return PF_OK;
    }
    *first_id = PF_MAX(*first_id + SPARE_ID_STEP, FIRST_SPARE_ID);
    return add_to_map(reader, node, tileset, *first_id);
}

static pf_status find_template_tile(pf_tiled_reader *reader, const pf_element *object,
                                    uint32_t saved_id, pf_tiled_tile *tile) {
    const pf_element *node = pf_element_child(object->parent, "tileset");
    const uint32_t id = pf_unflipped(saved_id);
    uint32_t first_in_template = UINT32_MAX, first_in_map = 0;
    if (node) PF_TRY(read_first_id(node, &first_in_template, reader->error));
    if (id < first_in_template)
        return pf_element_fail(object, reader->error, "the template has no tileset for tile %u",
                               id);
    const uint32_t local_id = id - first_in_template;
    pf_tileset *tileset = NULL;
    pf_status status = read_tileset(reader, node, &tileset);
    if (status == PF_OK) status = adopt_tileset(reader, node, tileset, &first_in_map);
    if (status == PF_OK)
        *tile = (pf_tiled_tile){first_in_map + local_id, pf_flips_of(saved_id), tileset,
                                pf_tileset_tile(tileset, local_id)};
    pf_tileset_release(tileset);
    return status;
}

pf_status pf_find_object_tile(pf_tiled_reader *reader, const pf_element *object,
                              pf_tiled_tile *tile) {
    const char *text = pf_element_string(object, "gid");
    uint32_t id;
    if (!pf_parse_tile_id(text, &id))
        return pf_element_fail(object, reader->error, "\"%s\" is not a tile ID", text);
    if (pf_unflipped(id) == 0) return PF_OK;
    if (pf_element_is(object->parent, "template"))
        return find_template_tile(reader, object, id, tile);
    *tile = pf_map_tile(reader->map, id);
    return PF_OK;
}
