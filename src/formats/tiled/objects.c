/* Objects, and what they inherit from templates and tiles. */
#include "base/index.h"
#include "formats/tiled/layers.h"
#include "formats/tiled/outline.h"

enum { MOST_OBJECTS = 1 << 18, MOST_NESTED_TEMPLATES = 8 };

/* An object or a template, with what its own template adds. Its strings are the map's. */
typedef struct {
    const char *name, *class_name;
    pf_properties properties;
    pf_figure figure;
} description;

typedef struct {
    pf_tiled_reader *reader;
    pf_tilesets *tilesets;
    pf_tracer tracer;
    pf_arena polygons;
    pf_point *outline_points;
    pf_index template_paths;
    description *templates;
    int template_depth;
} object_reader;

static const char *scan_point(const char *text, pf_point *point) {
    text = pf_scan_coordinate(text, &point->x);
    return text && *text == ',' ? pf_scan_coordinate(text + 1, &point->y) : NULL;
}

static pf_status read_points(object_reader *objects, const pf_node *node, pf_figure *figure) {
    const char *text = pf_node_string(node, "points");
    size_t count = 0;
    for (const char *letter = text; *letter; letter++) count += *letter == ',';
    /* With no points, it is one point at its position. */
    figure->point_count = PF_MAX(count, 1);
    pf_point *points = pf_arena_allocate(&objects->polygons, figure->point_count, sizeof *points);
    if (!points) return PF_NO_MEMORY;
    figure->points = points;
    for (size_t i = 0; text && i < count; i++)
        text = scan_point(text + strspn(text, " "), &points[i]);
    if (text && !text[strspn(text, " ")]) return PF_OK;
    return pf_node_fail(node, objects->reader->error,
                        "the %s's points are not all pairs of numbers from %d to %d", node->tag,
                        -PF_MAX_COORDINATE, PF_MAX_COORDINATE);
}

static pf_status read_shape(object_reader *objects, const pf_node *object, pf_figure *figure) {
    PF_EACH_CHILD(node, object) {
        for (pf_shape shape = 0; shape < PF_SHAPE_COUNT; shape++) {
            if (!pf_node_is(node, pf_shape_tags[shape])) continue;
            figure->shape = shape;
            return shape == PF_POLYGON || shape == PF_POLYLINE ? read_points(objects, node, figure)
                                                               : PF_OK;
        }
    }
    return PF_OK;
}

/* `figure` comes in as the template's. */
static pf_status read_figure(object_reader *objects, const pf_node *node, pf_figure *figure) {
    pf_error *error = objects->reader->error;
    pf_point size = figure->position = (pf_point){0};
    PF_TRY(pf_node_point(node, "x", "y", &figure->position, error));
    PF_TRY(pf_node_point(node, "width", "height", &size, error));
    const bool inherits_size = (size.x <= 0 || size.y <= 0) && *pf_node_string(node, "template");
    if (!inherits_size) figure->size = size;
    PF_TRY(pf_node_number(node, "rotation", &figure->rotation, error));
    PF_TRY(read_shape(objects, node, figure));
    return pf_find_object_tile(objects->reader, objects->tilesets, node, &figure->tile);
}

static pf_status describe(object_reader *objects, const pf_node *node, description *described);

/* A template's file is parsed once for the batch, and described once for each map. */
static pf_status load_template(object_reader *objects, const pf_node *instance, const char *path,
                               description *described) {
    pf_tiled_reader *reader = objects->reader;
    if (objects->template_depth == MOST_NESTED_TEMPLATES)
        return pf_fail(reader->error, instance->place,
                       "templates refer to each other in a circle, or past the limit of %d deep",
                       MOST_NESTED_TEMPLATES);
    pf_tree *tree = pf_loader_cached(reader->loader, "template", path);
    if (!tree) {
        PF_TRY(pf_read_tree(reader, instance, path, "template", &tree));
        PF_TRY(pf_loader_cache(reader->loader, "template", path, tree, pf_free_tree));
    }
    const pf_node *object = pf_node_child(tree->root, "object");
    if (!object) return pf_node_fail(tree->root, reader->error, "the template has no object");
    objects->template_depth++;
    const pf_status status = describe(objects, object, described);
    objects->template_depth--;
    return status;
}

static pf_status find_template(object_reader *objects, const pf_node *instance, pf_text *path,
                               description *described) {
    PF_TRY(pf_referred_path(instance, "template", path));
    pf_index *paths = &objects->template_paths;
    uint32_t number = pf_index_find(paths, pf_text_string(path), path->size);
    if (number < paths->count) {
        *described = objects->templates[number];
        return PF_OK;
    }
    PF_TRY(load_template(objects, instance, pf_text_string(path), described));
    PF_TRY(PF_RESERVE(&paths->allocator, objects->templates, paths->count + 1));
    PF_TRY(pf_index_add(paths, pf_text_string(path), path->size, &number));
    objects->templates[number] = *described;
    return PF_OK;
}

static pf_status inherit(object_reader *objects, const pf_node *node, description *described) {
    *described = (description){.name = "", .class_name = ""};
    if (!*pf_node_string(node, "template")) return PF_OK;
    pf_text path = {.allocator = objects->polygons.allocator};
    const pf_status status = find_template(objects, node, &path, described);
    pf_text_free(&path);
    return status;
}

static pf_status describe(object_reader *objects, const pf_node *node, description *described) {
    pf_tiled_reader *reader = objects->reader;
    PF_TRY(inherit(objects, node, described));
    const char *name = pf_node_string(node, "name"), *class_name = pf_node_class(node);
    if (*name) PF_TRY(pf_keep_string(reader, name, &described->name));
    if (*class_name) PF_TRY(pf_keep_string(reader, class_name, &described->class_name));
    const pf_properties inherited = described->properties;
    PF_TRY(pf_read_properties(reader, node, &described->properties));
    PF_TRY(pf_inherit_properties(reader, node, &described->properties, inherited));
    return read_figure(objects, node, &described->figure);
}

static pf_status take_from_tile(pf_tiled_reader *reader, const pf_node *node, pf_tiled_tile tile,
                                pf_object *object) {
    object->tile = tile.id != 0 ? tile.id : PF_NO_TILE;
    if (!tile.facts) return PF_OK;
    if (!*object->class_name) object->class_name = tile.facts->class_name;
    return pf_inherit_properties(reader, node, &object->properties, tile.facts->properties);
}

static pf_status place(object_reader *objects, const pf_node *node, const pf_figure *figure,
                       pf_point offset, pf_object *object) {
    pf_tracer *tracer = &objects->tracer;
    pf_outline outline;
    PF_TRY(pf_outline_figure(tracer->map, figure, offset, &objects->outline_points, &outline));
    object->is_polyline = !outline.is_closed;
    pf_status status = pf_trace_cover(tracer, &outline, object);
    if (status == PF_OK && object->is_polyline) status = pf_trace_fences(tracer, &outline, object);
    if (status != PF_TOO_FAR) return status;
    return pf_node_fail(node, objects->reader->error,
                        "the map's objects are over the limit of %d cells covered or %d steps "
                        "round their outlines",
                        PF_MAX_COVERED_CELLS, PF_MAX_TRACE_WORK);
}

static pf_status add_object(object_reader *objects, const pf_node *node, uint32_t layer,
                            pf_point offset) {
    pf_map *map = objects->tracer.map;
    if (map->object_count == MOST_OBJECTS)
        return pf_fail(objects->reader->error, node->place,
                       "the map is over the limit of %d objects", MOST_OBJECTS);
    description described;
    PF_TRY(describe(objects, node, &described));
    pf_object object = {.name = described.name,
                        .class_name = described.class_name,
                        .properties = described.properties,
                        .layer = layer,
                        .line = node->place.line,
                        .column = node->place.column};
    PF_TRY(pf_keep_string(objects->reader, pf_node_string(node, "id"), &object.id));
    PF_TRY(take_from_tile(objects->reader, node, described.figure.tile, &object));
    PF_TRY(place(objects, node, &described.figure, offset, &object));
    PF_TRY(PF_RESERVE(&map->arena.allocator, map->objects, map->object_count + 1));
    map->objects[map->object_count++] = object;
    return PF_OK;
}

static pf_status add_objects(object_reader *objects, const pf_tiled_layer *layers) {
    const pf_map *map = objects->tracer.map;
    for (uint32_t i = 0; i < map->layer_count; i++) {
        PF_EACH_CHILD(node, layers[i].node) {
            if (map->layers[i].holds_objects && pf_node_is(node, "object"))
                PF_TRY(add_object(objects, node, i, layers[i].offset));
        }
    }
    return PF_OK;
}

pf_status pf_read_objects(pf_tiled_reader *reader, const pf_tiled_layer *layers,
                          pf_tilesets *tilesets) {
    const pf_allocator allocator = reader->arena->allocator;
    object_reader objects = {.reader = reader,
                             .tilesets = tilesets,
                             .tracer = pf_tracer_of(tilesets->map),
                             .polygons = {.allocator = allocator},
                             .template_paths = {.allocator = allocator}};
    const pf_status status = add_objects(&objects, layers);
    pf_tracer_free(&objects.tracer);
    pf_arena_free(&objects.polygons);
    pf_index_free(&objects.template_paths);
    pf_free(&allocator, objects.outline_points);
    pf_free(&allocator, objects.templates);
    return status;
}
