/* Entities as objects, and their fields as properties. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "formats/ldtk/project.h"

typedef struct {
    const pf_ldtk_layer *layer;
    pf_property *items;
    size_t count;
} property_list;

static const char *copy(const property_list *list, const char *text) {
    return pf_arena_string(&list->layer->map->arena, text, strlen(text));
}

/* `key` and `value` are in the map's arena, or are NULL because memory ran out. */
static pf_status add(property_list *list, const char *key, const char *value) {
    if (!key || !value) return PF_NO_MEMORY;
    PF_TRY(PF_RESERVE(&list->layer->map->arena.allocator, list->items, list->count + 1));
    list->items[list->count++] = (pf_property){.key = key, .value = value};
    return PF_OK;
}

/* The keys of a field's values and of their members, made once for all the items of an array. */
typedef struct {
    const char *whole, *x, *y, *level;
} field_keys;

static const char *member_key(const property_list *list, const char *key, const char *member,
                              const char **made) {
    if (*made) return *made;
    const size_t size = strlen(key) + strlen(member) + sizeof ".";
    char *joined = pf_arena_allocate(&list->layer->map->arena, size, 1);
    if (joined) snprintf(joined, size, "%s.%s", key, member);
    return *made = joined;
}

/* A point is on its layer's grid, which may not be the map's. */
static pf_status add_point(property_list *list, field_keys *keys, const json_t *point) {
    const pf_ldtk_layer *layer = list->layer;
    const double cell = layer->map->geometry.tile_width, half = fmin(layer->grid, cell) / 2;
    const int x = pf_ldtk_floor(
        (pf_json_number(point, "cx", 0) * layer->grid + layer->offset.x + half) / cell);
    const int y = pf_ldtk_floor(
        (pf_json_number(point, "cy", 0) * layer->grid + layer->offset.y + half) / cell);
    char text[32];
    snprintf(text, sizeof text, "%d,%d", x, y);
    PF_TRY(add(list, keys->whole, copy(list, text)));
    char *comma = strchr(text, ',');
    *comma = '\0';
    PF_TRY(add(list, member_key(list, keys->whole, "x", &keys->x), copy(list, text)));
    return add(list, member_key(list, keys->whole, "y", &keys->y), copy(list, comma + 1));
}

/* A level that is gone is known by its ID, so that the link is reported as broken. */
static pf_status add_reference(property_list *list, field_keys *keys, const json_t *reference) {
    const pf_ldtk_level *level = pf_ldtk_referred_level(list->layer->project, reference);
    PF_TRY(add(list, keys->whole, copy(list, pf_json_string(reference, "entityIid"))));
    return add(list, member_key(list, keys->whole, "level", &keys->level),
               copy(list, level ? level->name : pf_json_string(reference, "levelIid")));
}

/* Nulls and pictures are left out. */
static pf_status add_value(property_list *list, field_keys *keys, const json_t *value) {
    if (json_object_get(value, "entityIid")) return add_reference(list, keys, value);
    if (json_object_get(value, "cx")) return add_point(list, keys, value);
    if (!json_is_string(value) && !json_is_number(value) && !json_is_boolean(value)) return PF_OK;
    return add(list, keys->whole, pf_json_text(&list->layer->map->arena, value));
}

static pf_status add_field(property_list *list, const char *name, const json_t *value) {
    field_keys keys = {.whole = copy(list, name)};
    if (!keys.whole) return PF_NO_MEMORY;
    for (size_t i = 0; i < json_array_size(value); i++)
        PF_TRY(add_value(list, &keys, json_array_get(value, i)));
    return add_value(list, &keys, value);
}

static pf_status read_properties(property_list *list, const json_t *entity, pf_object *object) {
    list->count = 0;
    const json_t *fields = json_object_get(entity, "fieldInstances");
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *field = json_array_get(fields, i);
        PF_TRY(add_field(list, pf_json_string(field, "__identifier"),
                         json_object_get(field, "__value")));
    }
    PF_TRY(add_field(list, "tag", json_object_get(entity, "__tags")));
    object->properties = (pf_properties){
        pf_arena_duplicate(&list->layer->map->arena, list->items, list->count, sizeof *list->items),
        list->count};
    return object->properties.items ? PF_OK : PF_NO_MEMORY;
}

/* LDtk has no names for entities, so games add a field for one. */
static const char *name_of(const pf_object *object) {
    for (size_t i = 0; i < object->properties.count; i++) {
        const pf_property property = object->properties.items[i];
        if (pf_same_word(property.key, "name") && *property.value) return property.value;
    }
    return object->class_name;
}

/* The cells whose insides it overlaps. Old versions keep the size and pivot in the definition. */
static pf_ldtk_box box_of(const pf_ldtk_layer *layer, const json_t *entity, pf_cell *pivot_cell) {
    const json_t *kind =
        pf_ldtk_find(layer->project, PF_LDTK_ENTITY, json_object_get(entity, "defUid"))->json;
    const pf_point at = pf_ldtk_pair(
        entity, "px", (pf_point){pf_json_number(entity, "x", 0), pf_json_number(entity, "y", 0)});
    const pf_point pivot = pf_ldtk_pair(
        entity, "__pivot",
        (pf_point){pf_json_number(kind, "pivotX", 0), pf_json_number(kind, "pivotY", 0)});
    const double width = pf_json_number(entity, "width", pf_json_number(kind, "width", 0));
    const double height = pf_json_number(entity, "height", pf_json_number(kind, "height", 0));
    const double left = at.x + layer->offset.x - pivot.x * width;
    const double top = at.y + layer->offset.y - pivot.y * height;
    const double cell = layer->map->geometry.tile_width;
    *pivot_cell = (pf_cell){pf_ldtk_floor((at.x + layer->offset.x) / cell),
                            pf_ldtk_floor((at.y + layer->offset.y) / cell)};
    pf_ldtk_box box = {pf_ldtk_floor(left / cell), pf_ldtk_floor(top / cell),
                       pf_ldtk_floor(ceil((left + width) / cell)),
                       pf_ldtk_floor(ceil((top + height) / cell))};
    box.right = PF_MAX(box.right, box.left + 1);
    box.bottom = PF_MAX(box.bottom, box.top + 1);
    return box;
}

static pf_status place(const pf_ldtk_layer *layer, const json_t *entity, pf_object *object) {
    pf_ldtk_box box = box_of(layer, entity, &object->pivot);
    object->anchor = (pf_cell){box.left, box.top};
    PF_TRY(pf_ldtk_claim(layer, &box));
    object->span_count = (size_t)(box.bottom - box.top);
    if (object->span_count > 0) {
        object->anchor = (pf_cell){box.left, box.top};
        /* A pivot on the right or bottom edge belongs to the cell inside it. */
        object->pivot = (pf_cell){PF_MIN(object->pivot.x, box.right - 1),
                                  PF_MIN(object->pivot.y, box.bottom - 1)};
    }
    pf_span *spans = pf_arena_allocate(&layer->map->arena, object->span_count, sizeof *spans);
    if (!spans) return PF_NO_MEMORY;
    for (int32_t y = box.top; y < box.bottom; y++)
        spans[y - box.top] = (pf_span){box.left, y, box.right - box.left};
    object->spans = spans;
    return PF_OK;
}

static pf_status read_entity(property_list *list, const json_t *entity) {
    pf_map *map = list->layer->map;
    pf_object object = {.id = copy(list, pf_json_string(entity, "iid")),
                        .class_name = copy(list, pf_json_string(entity, "__identifier")),
                        .layer = (uint32_t)map->layer_count - 1,
                        .tile = PF_NO_TILE};
    if (!object.id || !object.class_name) return PF_NO_MEMORY;
    if (!json_object_get(entity, "px") && !json_object_get(entity, "x"))
        return pf_ldtk_fail(list->layer, "has an entity with no position");
    PF_TRY(read_properties(list, entity, &object));
    PF_TRY(place(list->layer, entity, &object));
    object.name = name_of(&object);
    PF_TRY(PF_RESERVE(&map->arena.allocator, map->objects, map->object_count + 1));
    map->objects[map->object_count++] = object;
    return PF_OK;
}

pf_status pf_ldtk_read_entities(const pf_ldtk_layer *layer) {
    const json_t *entities = json_object_get(layer->json, "entityInstances");
    property_list list = {.layer = layer};
    pf_status status = pf_ldtk_add_layer(layer, (pf_layer){.holds_objects = true});
    for (size_t i = 0; status == PF_OK && i < json_array_size(entities); i++)
        status = read_entity(&list, json_array_get(entities, i));
    pf_free(&layer->map->arena.allocator, list.items);
    return status;
}
