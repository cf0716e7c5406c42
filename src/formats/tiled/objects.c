/* Objects, and what they inherit from templates, tiles and classes. For their cells, see
 * object_cells.h. */
#include "base/index.h"
#include "formats/tiled/reader.h"

enum { MAX_OBJECTS = 1 << 18, MAX_TEMPLATE_DEPTH = 8 };

/* An object or a template, with what its own template adds. Its strings are the map's. */
typedef struct {
    const char *name, *class_name;
    pf_properties properties;
    pf_figure figure;
} object_fields;

typedef struct {
    pf_tiled_reader *reader;
    pf_tracer tracer;
    pf_arena polygons;
    pf_index template_paths;
    object_fields *templates;
    int template_depth;
} object_reader;

static pf_status read_fields(object_reader *objects, const pf_element *node, object_fields *fields);

/* A template's file is parsed once for the batch, and interpreted once for each map. */
static pf_status load_template(object_reader *objects, const pf_element *instance, const char *path,
                               object_fields *fields) {
    pf_tiled_reader *reader = objects->reader;
    if (objects->template_depth == MAX_TEMPLATE_DEPTH)
        return pf_fail(reader->error, instance->place,
                       "templates refer to each other in a circle, or past the limit of %d deep",
                       MAX_TEMPLATE_DEPTH);
    pf_tree *tree = pf_loader_cached(reader->loader, "template", path);
    if (!tree) {
        PF_TRY(pf_read_tree(reader, instance, path, "template", &tree));
        PF_TRY(pf_loader_cache(reader->loader, "template", path, tree, pf_free_tree));
    }
    const pf_element *object = pf_element_child(tree->root, "object");
    if (!object) return pf_element_fail(tree->root, reader->error, "the template has no object");
    objects->template_depth++;
    const pf_status status = read_fields(objects, object, fields);
    objects->template_depth--;
    return status;
}

static pf_status find_template(object_reader *objects, const pf_element *instance, pf_text *path,
                               object_fields *fields) {
    PF_TRY(pf_referred_path(instance, "template", path));
    pf_index *paths = &objects->template_paths;
    uint32_t number = pf_index_find(paths, pf_text_string(path), path->size);
    if (number < paths->count) {
        *fields = objects->templates[number];
        return PF_OK;
    }
    PF_TRY(load_template(objects, instance, pf_text_string(path), fields));
    PF_TRY(PF_RESERVE(&paths->allocator, objects->templates, paths->count + 1));
    PF_TRY(pf_index_add(paths, pf_text_string(path), path->size, &number));
    objects->templates[number] = *fields;
    return PF_OK;
}

static pf_status inherit(object_reader *objects, const pf_element *node, object_fields *fields) {
    *fields = (object_fields){.name = "", .class_name = ""};
    if (!*pf_element_string(node, "template")) return PF_OK;
    pf_text path = {.allocator = objects->polygons.allocator};
    const pf_status status = find_template(objects, node, &path, fields);
    pf_text_free(&path);
    return status;
}

static pf_status read_fields(object_reader *objects, const pf_element *node,
                             object_fields *fields) {
    pf_tiled_reader *reader = objects->reader;
    PF_TRY(inherit(objects, node, fields));
    const char *name = pf_element_string(node, "name"), *class_name = pf_element_class(node);
    if (*name) PF_TRY(pf_keep_string(reader, name, &fields->name));
    if (*class_name) PF_TRY(pf_keep_string(reader, class_name, &fields->class_name));
    const pf_properties inherited = fields->properties;
    PF_TRY(pf_read_properties(reader, node, fields->class_name, &fields->properties));
    PF_TRY(pf_inherit_properties(reader, node, &fields->properties, inherited));
    PF_TRY(pf_read_figure(node, &objects->polygons, &fields->figure, reader->error));
    return pf_find_object_tile(reader, node, &fields->figure.tile);
}

static pf_status take_from_tile(pf_tiled_reader *reader, const pf_element *node, pf_tiled_tile tile,
                                pf_object *object) {
    object->tile = tile.id != 0 ? tile.id : PF_NO_TILE;
    if (!tile.info) return PF_OK;
    if (!*object->class_name) object->class_name = tile.info->class_name;
    return pf_inherit_properties(reader, node, &object->properties, tile.info->properties);
}

static pf_status add_object(object_reader *objects, const pf_element *node, uint32_t layer,
                            pf_point offset) {
    pf_map *map = objects->reader->map;
    if (map->object_count == MAX_OBJECTS)
        return pf_fail(objects->reader->error, node->place,
                       "the map is over the limit of %d objects", MAX_OBJECTS);
    object_fields fields;
    PF_TRY(read_fields(objects, node, &fields));
    pf_object object = {.name = fields.name,
                        .class_name = fields.class_name,
                        .properties = fields.properties,
                        .layer = layer,
                        .line = node->place.line,
                        .column = node->place.column};
    PF_TRY(pf_keep_string(objects->reader, pf_element_string(node, "id"), &object.id));
    PF_TRY(take_from_tile(objects->reader, node, fields.figure.tile, &object));
    PF_TRY(pf_inherit_class(objects->reader, node, &object.properties, object.class_name));
    if (!*object.class_name && fields.figure.shape == PF_TEXT) object.class_name = "text";
    const pf_status status = pf_place_object(&objects->tracer, &fields.figure, offset, &object);
    if (status == PF_TOO_FAR)
        return pf_element_fail(
            node, objects->reader->error,
            "the map's objects are over the limit of %d cells covered or %d steps "
            "along their outlines",
            PF_MAX_COVERED_CELLS, PF_MAX_TRACE_WORK);
    PF_TRY(status);
    PF_TRY(PF_RESERVE(&map->arena.allocator, map->objects, map->object_count + 1));
    map->objects[map->object_count++] = object;
    return PF_OK;
}

static pf_status add_objects(object_reader *objects, const pf_tiled_layer *layers) {
    const pf_map *map = objects->reader->map;
    for (uint32_t i = 0; i < map->layer_count; i++) {
        PF_EACH_CHILD(node, layers[i].node) {
            if (map->layers[i].holds_objects && pf_element_is(node, "object"))
                PF_TRY(add_object(objects, node, i, layers[i].offset));
        }
    }
    return PF_OK;
}

pf_status pf_read_objects(pf_tiled_reader *reader, const pf_tiled_layer *layers) {
    const pf_map *map = reader->map;
    const pf_allocator allocator = reader->arena->allocator;
    object_reader objects = {.reader = reader,

                             .tracer = pf_tracer_create(reader->arena, map->geometry,
                                                        (pf_cell){map->width, map->height}),
                             .polygons = {.allocator = allocator},
                             .template_paths = {.allocator = allocator}};
    const pf_status status = add_objects(&objects, layers);
    pf_tracer_free(&objects.tracer);
    pf_arena_free(&objects.polygons);
    pf_index_free(&objects.template_paths);
    pf_free(&allocator, objects.templates);
    return status;
}
