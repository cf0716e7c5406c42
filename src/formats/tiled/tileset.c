/* One tileset, embedded or in a file of its own. */
#include "base/index.h"
#include "formats/tiled/tilesets.h"

/* A tile may be described more than once. */
typedef struct {
    pf_index ids;
    pf_tile_facts *items;
} tile_list;

static pf_status find_or_add(tile_list *list, uint32_t id, pf_tile_facts **tile) {
    const uint32_t count = list->ids.count;
    uint32_t number;
    PF_TRY(PF_RESERVE(&list->ids.allocator, list->items, count + 1));
    PF_TRY(pf_index_add(&list->ids, &id, sizeof id, &number));
    *tile = &list->items[number];
    if (number == count) **tile = (pf_tile_facts){.id = id, .name = "", .class_name = ""};
    return PF_OK;
}

static pf_status override_properties(pf_tiled_reader *reader, const pf_node *owner,
                                     pf_tile_facts *tile) {
    const pf_properties earlier = tile->properties;
    PF_TRY(pf_read_properties(reader, owner, &tile->properties));
    return pf_inherit_properties(reader, owner, &tile->properties, earlier);
}

static pf_status read_id(const pf_node *node, uint32_t *id, pf_error *error) {
    int32_t number = -1;
    PF_TRY(pf_node_integer(node, "id", 0, &number, error));
    *id = (uint32_t)number;
    return PF_OK;
}

static pf_status read_tile(pf_tiled_reader *reader, const pf_node *node, tile_list *list) {
    uint32_t id;
    pf_tile_facts *tile;
    PF_TRY(read_id(node, &id, reader->error));
    PF_TRY(find_or_add(list, id, &tile));
    if (*pf_node_class(node))
        PF_TRY(pf_keep_string(reader, pf_node_class(node), &tile->class_name));
    const pf_node *shapes = pf_node_child(node, "objectgroup");
    if (shapes) {
        tile->has_shape = pf_node_child(shapes, "object");
        /* Before 1.1 the shapes' group could have properties, which Tiled now gives to the tile. */
        PF_TRY(override_properties(reader, shapes, tile));
    }
    return override_properties(reader, node, tile);
}

static pf_status read_tiles(pf_tiled_reader *reader, const pf_node *root, pf_tileset *facts) {
    tile_list list = {.ids = {.allocator = reader->arena->allocator}};
    pf_status status = PF_OK;
    PF_EACH_CHILD(node, root) {
        if (status == PF_OK && pf_node_is(node, "tile")) status = read_tile(reader, node, &list);
    }
    if (status == PF_OK) status = pf_tileset_set_tiles(facts, list.items, list.ids.count);
    pf_free(&reader->arena->allocator, list.items);
    pf_index_free(&list.ids);
    return status;
}

/* In a collection of images each tile has a size of its own: its image's, or a part of that. */
static pf_status read_sizes(pf_tiled_reader *reader, const pf_node *root,
                            pf_tiled_tileset *tileset) {
    const pf_tileset *facts = tileset->facts;
    pf_point *sizes = pf_arena_allocate(reader->arena, facts->tile_count, sizeof *sizes);
    if (!sizes) return PF_NO_MEMORY;
    tileset->sizes = sizes;
    for (size_t i = 0; i < facts->tile_count; i++) sizes[i] = tileset->tile_size;
    PF_EACH_CHILD(node, root) {
        if (!pf_node_is(node, "tile")) continue;
        uint32_t id;
        PF_TRY(read_id(node, &id, reader->error));
        pf_point *size = &sizes[pf_tileset_tile(facts, id) - facts->tiles];
        const pf_node *image = pf_node_child(node, "image");
        if (image) PF_TRY(pf_node_point(image, "width", "height", size, reader->error));
        PF_TRY(pf_node_point(node, "width", "height", size, reader->error));
    }
    return PF_OK;
}

static pf_status read_placement(const pf_node *root, pf_tiled_tileset *tileset, pf_error *error) {
    enum { UNSPECIFIED = 9 };
    static const char *const alignments[] = {"topleft",     "top",        "topright",   "left",
                                             "center",      "right",      "bottomleft", "bottom",
                                             "bottomright", "unspecified"};
    size_t choice = UNSPECIFIED;
    PF_TRY(
        pf_node_choice(root, "objectalignment", alignments, PF_COUNT(alignments), &choice, error));
    const int column = (int)choice % 3, row = (int)choice / 3;
    tileset->is_aligned = choice != UNSPECIFIED;
    tileset->alignment = (pf_point){column / 2.0, row / 2.0};
    const pf_node *offset = pf_node_child(root, "tileoffset");
    if (offset) PF_TRY(pf_node_point(offset, "x", "y", &tileset->tile_offset, error));
    return pf_node_point(root, "tilewidth", "tileheight", &tileset->tile_size, error);
}

static pf_status fill(pf_tiled_reader *reader, const pf_node *root, pf_tiled_tileset *tileset) {
    PF_TRY(pf_keep_string(reader, pf_node_string(root, "name"), &tileset->facts->name));
    PF_TRY(read_placement(root, tileset, reader->error));
    PF_TRY(read_tiles(reader, root, tileset->facts));
    return read_sizes(reader, root, tileset);
}

static pf_status read_embedded(const pf_tiled_reader *outer, const pf_node *root,
                               pf_tiled_tileset *tileset) {
    *tileset = (pf_tiled_tileset){0};
    PF_TRY(pf_tileset_create(&outer->arena->allocator, &tileset->facts));
    pf_tiled_reader reader = {.arena = &tileset->facts->arena, .error = outer->error};
    const pf_status status = fill(&reader, root, tileset);
    if (status != PF_OK) pf_tileset_release(tileset->facts);
    return status;
}

static void release(void *tileset) {
    pf_tileset_release(((pf_tiled_tileset *)tileset)->facts);
}

/* Gives the caller's reference to the loader. */
static pf_status keep(pf_loader *loader, const char *path, pf_tiled_tileset *tileset) {
    void *kept = pf_arena_duplicate(&tileset->facts->arena, tileset, 1, sizeof *tileset);
    if (kept) return pf_loader_cache(loader, "tileset", path, kept, release);
    release(tileset);
    return PF_NO_MEMORY;
}

static pf_status read_external(const pf_tiled_reader *reader, const pf_node *node, const char *path,
                               pf_tiled_tileset *tileset) {
    const pf_tiled_tileset *kept = pf_loader_cached(reader->loader, "tileset", path);
    if (kept) {
        *tileset = *kept;
        return PF_OK;
    }
    pf_tree *tree;
    PF_TRY(pf_read_tree(reader, node, path, "tileset", &tree));
    pf_status status = PF_BAD_INPUT;
    if (*pf_node_string(tree->root, "source"))
        pf_node_fail(tree->root, reader->error, "a tileset's file may not refer to another");
    else
        status = read_embedded(reader, tree->root, tileset);
    pf_free_tree(tree);
    return status == PF_OK ? keep(reader->loader, path, tileset) : status;
}

pf_status pf_read_tileset(const pf_tiled_reader *reader, const pf_node *node,
                          pf_tiled_tileset *tileset) {
    const char *source = pf_node_string(node, "source");
    const bool is_built_into_tiled = strncmp(source, ":/", 2) == 0;
    if (!*source || is_built_into_tiled) return read_embedded(reader, node, tileset);
    pf_text path = {.allocator = reader->arena->allocator};
    pf_status status = pf_referred_path(node, "source", &path);
    if (status == PF_OK) status = read_external(reader, node, pf_text_string(&path), tileset);
    if (status == PF_OK) pf_tileset_retain(tileset->facts);
    pf_text_free(&path);
    return status;
}
