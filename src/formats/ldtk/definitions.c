/* Indexes of an LDtk project's levels, and of its definitions of layers, entities and tilesets. */

#include <stdlib.h>
#include <string.h>

#include "formats/ldtk/project.h"

/* ---- Definitions ---- */

static const char *const LISTS[PF_LDTK_KINDS] = {"layers", "entities", "tilesets"};

pf_status pf_ldtk_index_definitions(pf_ldtk_project *project) {
    pf_ldtk_definitions *all = &project->definitions;
    for (json_int_t kind = 0; kind < PF_LDTK_KINDS; kind++) {
        const json_t *list = json_object_get(json_object_get(project->root, "defs"), LISTS[kind]);
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *json = json_array_get(list, i);
            const json_int_t key[] = {kind, pf_clamped_floor(pf_json_number(json, "uid", 0))};
            uint32_t number = 0;
            PF_TRY(PF_RESERVE(&project->arena.allocator, all->items, all->uids.count + 1));
            PF_TRY(pf_index_add(&all->uids, key, sizeof key, &number));
            all->items[number] = (pf_ldtk_definition){.json = json};
        }
    }
    return PF_OK;
}

void pf_ldtk_free_definitions(pf_ldtk_project *project) {
    pf_ldtk_definitions *all = &project->definitions;
    for (uint32_t i = 0; i < all->uids.count; i++) pf_tileset_release(all->items[i].tileset);
    pf_tileset_release(all->missing.tileset);
    pf_free(&project->arena.allocator, all->items);
    pf_index_free(&all->uids);
}

pf_ldtk_definition *pf_ldtk_find(pf_ldtk_project *project, pf_ldtk_kind kind, const json_t *uid) {
    pf_ldtk_definitions *all = &project->definitions;
    const json_int_t key[] = {kind, pf_clamped_floor(json_number_value(uid))};
    const uint32_t number = pf_index_find(&all->uids, key, sizeof key);
    return json_is_number(uid) && number != PF_ABSENT ? &all->items[number] : &all->missing;
}

/* ---- IntGrid values and tiles, as tilesets ---- */

static const char *identifier_in(pf_arena *arena, const json_t *json) {
    return pf_json_text(arena, json_object_get(json, "identifier"));
}

/* The named groups of an IntGrid layer's values. */
typedef struct {
    pf_index uids;
    const char **names;
} value_groups;

static pf_status list_groups(const json_t *layer, pf_arena *arena, value_groups *groups) {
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

static const char *group_of(const value_groups *groups, const json_t *value) {
    const double uid = pf_json_number(value, "groupUid", 0);
    const uint32_t number = pf_index_find(&groups->uids, &uid, sizeof uid);
    return number == PF_ABSENT ? "" : groups->names[number];
}

/* Before version 0.8, a value was its place in the list. */
static pf_status describe_values(pf_arena *scratch, const json_t *layer, const value_groups *groups,
                                 pf_tileset *tileset) {
    const json_t *values = json_object_get(layer, "intGridValues");
    pf_tile_info *info = pf_arena_allocate(scratch, json_array_size(values), sizeof *info);
    if (!info) return PF_NO_MEMORY;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        info[i].id = (uint32_t)pf_clamped_floor(pf_json_number(value, "value", (double)i + 1));
        info[i].name = identifier_in(&tileset->arena, value);
        info[i].class_name = group_of(groups, value);
        if (!info[i].name) return PF_NO_MEMORY;
    }
    return pf_tileset_set_tiles(tileset, info, json_array_size(values));
}

static pf_status describe_layer(pf_arena *scratch, const json_t *layer, pf_tileset *tileset) {
    value_groups groups = {.uids.allocator = scratch->allocator};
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
} tile_note;

typedef struct {
    pf_tileset *tileset;
    tile_note *items;
    size_t count;
} tile_notes;

static pf_status add_note(tile_notes *notes, const json_t *id, pf_property property, bool is_tag) {
    if (!property.key || !property.value) return PF_NO_MEMORY;
    notes->items[notes->count] = (tile_note){(uint32_t)pf_clamped_floor(json_number_value(id)),
                                             notes->count, property, is_tag};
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

static pf_status gather_notes(const json_t *definition, tile_notes *notes) {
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
    const tile_note *first = one, *second = other;
    if (first->id != second->id) return first->id > second->id ? 1 : -1;
    return (first->order > second->order) - (first->order < second->order);
}

/* A tile's first tag is also its class. */
static pf_status describe_tiles(pf_arena *scratch, const tile_notes *notes) {
    qsort(notes->items, notes->count, sizeof *notes->items, by_tile);
    pf_tile_info *info = pf_arena_allocate(scratch, notes->count, sizeof *info);
    pf_property *properties =
        pf_arena_allocate(&notes->tileset->arena, notes->count, sizeof *properties);
    if (!info || !properties) return PF_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < notes->count; i++) {
        const tile_note *next = &notes->items[i];
        if (count == 0 || info[count - 1].id != next->id)
            info[count++] = (pf_tile_info){.id = next->id,
                                           .name = "",
                                           .class_name = next->is_tag ? next->property.key : "",
                                           .properties.items = &properties[i]};
        properties[i] = next->property;
        info[count - 1].properties.count++;
    }
    return pf_tileset_set_tiles(notes->tileset, info, count);
}

static pf_status describe(pf_arena *scratch, const json_t *definition, pf_tileset *tileset) {
    if (json_object_get(definition, "intGridValues"))
        return describe_layer(scratch, definition, tileset);
    tileset->name = identifier_in(&tileset->arena, definition);
    tile_notes notes = {tileset,
                        pf_arena_allocate(scratch, count_notes(definition), sizeof(tile_note)), 0};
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

/* ---- Levels, their names, and the IDs by which they refer to each other ---- */

static pf_status list_world(pf_ldtk_project *project, const json_t *world) {
    const json_t *levels = json_object_get(world, "levels");
    const pf_place place = {.file = project->path};
    if (project->level_count + json_array_size(levels) > PF_MAX_PROJECT_LEVELS)
        return pf_fail(project->error, place, "the project is over the limit of %d levels",
                       PF_MAX_PROJECT_LEVELS);
    PF_TRY(PF_RESERVE(&project->arena.allocator, project->levels,
                      project->level_count + json_array_size(levels)));
    for (size_t i = 0; i < json_array_size(levels); i++) {
        const json_t *json = json_array_get(levels, i);
        const pf_ldtk_level level = {.json = json,
                                     .world = pf_json_string(world, "identifier"),
                                     .name = pf_json_string(json, "identifier")};
        if (strlen(level.world) > PF_MAX_LEVEL_NAME || strlen(level.name) > PF_MAX_LEVEL_NAME)
            return pf_fail(project->error, place,
                           "the name of a level or world is over the limit of %d bytes",
                           PF_MAX_LEVEL_NAME);
        project->levels[project->level_count++] = level;
    }
    return PF_OK;
}

/* LDtk keeps names apart only within a world. */
static pf_status qualify_shared_names(pf_ldtk_project *project, pf_index *names) {
    uint32_t *uses = pf_arena_allocate(&project->arena, project->level_count, sizeof *uses);
    if (!uses) return PF_NO_MEMORY;
    pf_ldtk_level *levels = project->levels;
    for (size_t i = 0; i < project->level_count; i++) {
        uint32_t number = 0;
        PF_TRY(pf_index_add(names, levels[i].name, strlen(levels[i].name), &number));
        uses[number]++;
    }
    for (pf_ldtk_level *level = levels; level < levels + project->level_count; level++) {
        if (*level->world && uses[pf_index_find(names, level->name, strlen(level->name))] > 1)
            level->name = pf_arena_printf(&project->arena, "%s/%s", level->world, level->name);
        if (!level->name) return PF_NO_MEMORY;
    }
    return PF_OK;
}

static pf_status add_id(pf_ldtk_project *project, const void *id, size_t size, uint32_t level) {
    uint32_t number = 0;
    PF_TRY(pf_index_add(&project->level_ids, id, size, &number));
    project->level_of_id[number] = level;
    return PF_OK;
}

/* Before version 1.0, levels were known only by a number. */
static pf_status index_ids(pf_ldtk_project *project) {
    project->level_of_id =
        pf_arena_allocate(&project->arena, 2 * project->level_count, sizeof *project->level_of_id);
    if (!project->level_of_id) return PF_NO_MEMORY;
    for (uint32_t i = 0; i < project->level_count; i++) {
        const char *iid = pf_json_string(project->levels[i].json, "iid");
        const double uid = pf_json_number(project->levels[i].json, "uid", -1);
        if (*iid) PF_TRY(add_id(project, iid, strlen(iid), i));
        if (uid >= 0) PF_TRY(add_id(project, &uid, sizeof uid, i));
    }
    return PF_OK;
}

pf_status pf_ldtk_list_levels(pf_ldtk_project *project) {
    PF_TRY(list_world(project, project->root));
    const json_t *worlds = json_object_get(project->root, "worlds");
    for (size_t i = 0; i < json_array_size(worlds); i++)
        PF_TRY(list_world(project, json_array_get(worlds, i)));
    pf_index names = {.allocator = project->arena.allocator};
    const pf_status status = qualify_shared_names(project, &names);
    pf_index_free(&names);
    return status == PF_OK ? index_ids(project) : status;
}

pf_ldtk_level *pf_ldtk_referred_level(const pf_ldtk_project *project, const json_t *reference) {
    const char *iid = pf_json_string(reference, "levelIid");
    const double uid = pf_json_number(reference, "levelUid", -1);
    const uint32_t number = *iid ? pf_index_find(&project->level_ids, iid, strlen(iid))
                                 : pf_index_find(&project->level_ids, &uid, sizeof uid);
    return number == PF_ABSENT ? NULL : &project->levels[project->level_of_id[number]];
}
