/* What a project says of its IntGrid values and its tiles, as tilesets. */
#include <stdlib.h>

#include "formats/ldtk/project.h"

static const char *identifier_in(pf_arena *arena, const json_t *json) {
    return pf_json_text(arena, json_object_get(json, "identifier"));
}

/* The named groups of an IntGrid layer's values. */
typedef struct {
    pf_index uids;
    const char **names;
} group_list;

static pf_status list_groups(const json_t *layer, pf_arena *arena, group_list *groups) {
    const json_t *list = json_object_get(layer, "intGridValuesGroups");
    groups->names = pf_arena_allocate(arena, json_array_size(list), sizeof *groups->names);
    if (!groups->names) return PF_NO_MEMORY;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const double uid = pf_json_number(json_array_get(list, i), "uid", -1);
        uint32_t number = 0;
        PF_TRY(pf_index_add(&groups->uids, &uid, sizeof uid, &number));
        groups->names[number] = identifier_in(arena, json_array_get(list, i));
        if (!groups->names[number]) return PF_NO_MEMORY;
    }
    return PF_OK;
}

static const char *group_of(const group_list *groups, const json_t *value) {
    const double uid = pf_json_number(value, "groupUid", 0);
    const uint32_t number = pf_index_find(&groups->uids, &uid, sizeof uid);
    return number == PF_ABSENT ? "" : groups->names[number];
}

/* Before version 0.8, a value was its place in the list. */
static pf_status describe_values(pf_arena *scratch, const json_t *layer, const group_list *groups,
                                 pf_tileset *tileset) {
    const json_t *values = json_object_get(layer, "intGridValues");
    pf_tile_facts *facts = pf_arena_allocate(scratch, json_array_size(values), sizeof *facts);
    if (!facts) return PF_NO_MEMORY;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        facts[i].id = (uint32_t)pf_ldtk_floor(pf_json_number(value, "value", (double)i + 1));
        facts[i].name = identifier_in(&tileset->arena, value);
        facts[i].class_name = group_of(groups, value);
        if (!facts[i].name) return PF_NO_MEMORY;
    }
    return pf_tileset_set_tiles(tileset, facts, json_array_size(values));
}

static pf_status describe_layer(pf_arena *scratch, const json_t *layer, pf_tileset *tileset) {
    group_list groups = {.uids.allocator = scratch->allocator};
    pf_status status = list_groups(layer, &tileset->arena, &groups);
    if (status == PF_OK) status = describe_values(scratch, layer, &groups, tileset);
    pf_index_free(&groups.uids);
    return status;
}

/* One thing that a tileset says of one tile. */
typedef struct {
    uint32_t id;
    size_t order;
    pf_property property;
    bool is_tag;
} note;

typedef struct {
    pf_tileset *tileset;
    note *items;
    size_t count;
} note_list;

static pf_status add_note(note_list *notes, const json_t *id, pf_property property, bool is_tag) {
    if (!property.key || !property.value) return PF_NO_MEMORY;
    notes->items[notes->count] =
        (note){(uint32_t)pf_ldtk_floor(json_number_value(id)), notes->count, property, is_tag};
    notes->count++;
    return PF_OK;
}

static size_t count_notes(const json_t *definition) {
    const json_t *tags = json_object_get(definition, "enumTags");
    size_t count = json_array_size(json_object_get(definition, "customData"));
    for (size_t i = 0; i < json_array_size(tags); i++)
        count += json_array_size(json_object_get(json_array_get(tags, i), "tileIds"));
    return count;
}

static pf_status gather_notes(const json_t *definition, note_list *notes) {
    pf_arena *arena = &notes->tileset->arena;
    const json_t *tags = json_object_get(definition, "enumTags");
    for (size_t i = 0; i < json_array_size(tags); i++) {
        const json_t *tag = json_array_get(tags, i), *ids = json_object_get(tag, "tileIds");
        const pf_property property = {
            .key = pf_json_text(arena, json_object_get(tag, "enumValueId")), .value = "true"};
        for (size_t j = 0; j < json_array_size(ids); j++)
            PF_TRY(add_note(notes, json_array_get(ids, j), property, true));
    }
    const json_t *custom = json_object_get(definition, "customData");
    for (size_t i = 0; i < json_array_size(custom); i++) {
        const json_t *item = json_array_get(custom, i);
        const pf_property property = {.key = "data",
                                      .value = pf_json_text(arena, json_object_get(item, "data"))};
        PF_TRY(add_note(notes, json_object_get(item, "tileId"), property, false));
    }
    return PF_OK;
}

static int by_tile(const void *one, const void *other) {
    const note *first = one, *second = other;
    if (first->id != second->id) return first->id > second->id ? 1 : -1;
    return (first->order > second->order) - (first->order < second->order);
}

/* A tile's first tag is also its class. */
static pf_status describe_tiles(pf_arena *scratch, const note_list *notes) {
    qsort(notes->items, notes->count, sizeof *notes->items, by_tile);
    pf_tile_facts *facts = pf_arena_allocate(scratch, notes->count, sizeof *facts);
    pf_property *properties =
        pf_arena_allocate(&notes->tileset->arena, notes->count, sizeof *properties);
    if (!facts || !properties) return PF_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < notes->count; i++) {
        const note *next = &notes->items[i];
        if (count == 0 || facts[count - 1].id != next->id)
            facts[count++] = (pf_tile_facts){.id = next->id,
                                             .name = "",
                                             .class_name = next->is_tag ? next->property.key : "",
                                             .properties.items = &properties[i]};
        properties[i] = next->property;
        facts[count - 1].properties.count++;
    }
    return pf_tileset_set_tiles(notes->tileset, facts, count);
}

static pf_status describe(pf_arena *scratch, const json_t *definition, pf_tileset *tileset) {
    if (json_object_get(definition, "intGridValues"))
        return describe_layer(scratch, definition, tileset);
    tileset->name = identifier_in(&tileset->arena, definition);
    note_list notes = {tileset, pf_arena_allocate(scratch, count_notes(definition), sizeof(note)),
                       0};
    if (!tileset->name || !notes.items) return PF_NO_MEMORY;
    PF_TRY(gather_notes(definition, &notes));
    return describe_tiles(scratch, &notes);
}

pf_status pf_ldtk_tileset(pf_ldtk_project *project, pf_ldtk_definition *definition,
                          pf_tileset **tileset) {
    if (!definition->tileset) {
        PF_TRY(pf_tileset_create(&project->arena.allocator, &definition->tileset));
        PF_TRY(describe(&project->arena, definition->json, definition->tileset));
    }
    *tileset = definition->tileset;
    return PF_OK;
}
