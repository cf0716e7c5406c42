/* A level's size, and its layers in order. */
#include <string.h>

#include "formats/ldtk/project.h"

enum { USUAL_GRID = 16, LARGEST_GRID = 65536 };

pf_status pf_ldtk_fail(const pf_ldtk_layer *layer, const char *problem) {
    return pf_fail(layer->project->error, (pf_place){.file = layer->file},
                   "layer '%s' of level '%s' %s", pf_json_string(layer->json, "__identifier"),
                   layer->map->name, problem);
}

static pf_status spend(pf_ldtk_project *project, int64_t cells) {
    project->cells_spent += cells;
    if (project->cells_spent <= PF_MAX_PROJECT_CELLS) return PF_OK;
    return pf_fail(project->error, (pf_place){.file = project->path},
                   "the levels, tiles and entities are over the limit of %d cells together",
                   PF_MAX_PROJECT_CELLS);
}

pf_status pf_ldtk_claim(const pf_ldtk_layer *layer, pf_ldtk_box *box) {
    *box = (pf_ldtk_box){PF_MAX(box->left, 0), PF_MAX(box->top, 0),
                         PF_MIN(box->right, layer->map->width),
                         PF_MIN(box->bottom, layer->map->height)};
    if (box->left >= box->right || box->top >= box->bottom) *box = (pf_ldtk_box){0};
    return spend(layer->project, (int64_t)(box->right - box->left) * (box->bottom - box->top));
}

pf_status pf_ldtk_add_layer(const pf_ldtk_layer *layer, pf_layer model) {
    model.name = pf_json_text(&layer->map->arena, json_object_get(layer->json, "__identifier"));
    return model.name ? pf_map_add_layer(layer->map, model, layer->project->error) : PF_NO_MEMORY;
}

static bool has_type(const json_t *layer, const char *type) {
    return strcmp(pf_json_string(layer, "__type"), type) == 0;
}

static bool is_grid_size(double size) {
    return size >= 1 && size <= LARGEST_GRID;
}

/* The finest grid of the IntGrid layers, where walls are drawn; or failing those, of the others. */
static int32_t cell_size(const json_t *layers) {
    static const char *const TYPES[] = {"IntGrid", "Tiles", "AutoLayer", "Entities"};
    double finest = INFINITY;
    for (size_t type = 0; type < PF_COUNT(TYPES) && isinf(finest); type++) {
        for (size_t i = 0; i < json_array_size(layers); i++) {
            const json_t *layer = json_array_get(layers, i);
            const double size = pf_json_number(layer, "__gridSize", 0);
            if (has_type(layer, TYPES[type]) && is_grid_size(size)) finest = fmin(finest, size);
        }
    }
    return isinf(finest) ? USUAL_GRID : (int32_t)finest;
}

static pf_status size_map(pf_ldtk_project *project, const json_t *level, int32_t cell,
                          pf_place place, pf_map *map) {
    const int64_t width = pf_ldtk_floor(ceil(pf_json_number(level, "pxWid", 0) / cell));
    const int64_t height = pf_ldtk_floor(ceil(pf_json_number(level, "pxHei", 0) / cell));
    if (width <= 0 || height <= 0)
        return pf_fail(project->error, place, "level '%s' has no usable pxWid and pxHei",
                       map->name);
    pf_error fault;
    if (pf_check_size(width, height, place, &fault) != PF_OK)
        return pf_fail(project->error, place, "level '%s': %s", map->name, fault.cause);
    PF_TRY(spend(project, width * height));
    map->geometry.tile_width = map->geometry.tile_height = cell;
    return pf_map_set_size(map, width, height, place, project->error);
}

static pf_status read_layer(pf_ldtk_layer *layer) {
    const json_t *json = layer->json;
    layer->grid = pf_json_number(json, "__gridSize", 0);
    layer->offset =
        (pf_point){pf_json_number(json, "__pxTotalOffsetX", pf_json_number(json, "pxOffsetX", 0)),
                   pf_json_number(json, "__pxTotalOffsetY", pf_json_number(json, "pxOffsetY", 0))};
    if (!is_grid_size(layer->grid)) return pf_ldtk_fail(layer, "has no usable __gridSize");
    const json_t *automatic = json_object_get(json, "autoLayerTiles");
    if (has_type(json, "Entities")) return pf_ldtk_read_entities(layer);
    if (has_type(json, "Tiles"))
        return pf_ldtk_read_tiles(layer, json_object_get(json, "gridTiles"));
    if (has_type(json, "AutoLayer")) return pf_ldtk_read_tiles(layer, automatic);
    if (!has_type(json, "IntGrid")) return pf_ldtk_fail(layer, "is of an unknown __type");
    /* Its pictures go beneath it, so that a cell's topmost tile is the value that was painted. */
    if (json_array_size(automatic) > 0) PF_TRY(pf_ldtk_read_tiles(layer, automatic));
    return pf_ldtk_read_int_grid(layer);
}

pf_status pf_ldtk_read_layers(pf_ldtk_project *project, const json_t *level, const char *file,
                              pf_map *map) {
    const pf_place place = {.file = file};
    const json_t *layers = json_object_get(level, "layerInstances");
    if (!json_is_array(layers))
        return pf_fail(project->error, place, "level '%s' has no layerInstances", map->name);
    PF_TRY(size_map(project, level, cell_size(layers), place, map));
    /* LDtk lists the top layer first. */
    for (size_t i = json_array_size(layers); i-- > 0;) {
        pf_ldtk_layer layer = {
            .project = project, .map = map, .file = file, .json = json_array_get(layers, i)};
        PF_TRY(read_layer(&layer));
    }
    return PF_OK;
}
