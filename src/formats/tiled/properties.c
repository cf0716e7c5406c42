/* Custom properties, flattened to keys and text values, with the classes and enums that the map's
 * .tiled-project defines. Tiled saves only the members that differ from their class's defaults. */
#include <stdio.h>
#include <stdlib.h>

#include "base/index.h"
#include "formats/common/json.h"
#include "formats/tiled/reader.h"

/* ---- The project ---- */

typedef struct pf_tiled_project {
    pf_tree tree;
    pf_index names; /* of the types, and as "type\nmember" of the classes' members */
    const pf_element **definitions;
} pf_tiled_project;

typedef struct pf_class_defaults {
    pf_properties properties;
    bool is_begun; /* set before they are read, so that a class may contain itself */
} pf_class_defaults;

enum { DEFINITION_KEY_SIZE = 2 * (PF_MAX_PROPERTY_NAME + 1) };

static size_t definition_key(char key[DEFINITION_KEY_SIZE], const char *type, const char *member) {
    snprintf(key, DEFINITION_KEY_SIZE, "%s\n%s", type, member);
    return strlen(key);
}

static pf_status define(pf_tiled_project *project, const char *type, const char *member,
                        const pf_element *definition) {
    char key[DEFINITION_KEY_SIZE];
    uint32_t number = 0;
    PF_TRY(PF_RESERVE(&project->names.allocator, project->definitions, project->names.count + 1));
    PF_TRY(pf_index_add(&project->names, key, definition_key(key, type, member), &number));
    project->definitions[number] = definition;
    return PF_OK;
}

/* The number of a type, or with `member` of one of its members; else PF_ABSENT. */
static uint32_t find_definition(const pf_tiled_reader *reader, const char *type,
                                const char *member) {
    char key[DEFINITION_KEY_SIZE];
    if (!reader->project || !*type) return PF_ABSENT;
    return pf_index_find(&reader->project->names, key, definition_key(key, type, member));
}

static pf_status read_project(pf_tiled_reader *reader, pf_names files, pf_tiled_project *project) {
    for (size_t i = 0; i < files.count; i++) {
        json_t *json = NULL;
        project->tree.file = pf_arena_strdup(&project->tree.arena, files.items[i]);
        if (!project->tree.file) return PF_NO_MEMORY;
        PF_TRY(pf_json_load(reader->loader, files.items[i], &json, reader->error));
        const pf_status status = pf_tree_add_project(&project->tree, json);
        json_decref(json);
        PF_TRY(status);
    }
    PF_EACH_CHILD(type, project->tree.root) {
        const char *name = pf_element_string(type, "name");
        PF_EACH_CHILD(member, type->last_child)
        PF_TRY(define(project, name, pf_element_string(member, "name"), member));
        PF_TRY(define(project, name, "", type));
    }
    return PF_OK;
}

static void free_project(void *value) {
    pf_tiled_project *project = value;
    const pf_allocator allocator = project->names.allocator;
    pf_index_free(&project->names);
    pf_free(&allocator, project->definitions);
    pf_arena_free(&project->tree.arena);
    pf_free(&allocator, project);
}

pf_status pf_find_project(pf_tiled_reader *reader) {
    if (reader->has_sought_project) return PF_OK;
    reader->has_sought_project = true;
    pf_names files = {&reader->project_path, reader->project_path && *reader->project_path};
    if (!reader->project_path) {
        reader->map->may_lack_defaults = !pf_loader_is_on_disk(reader->loader);
        PF_TRY(pf_loader_find_above(reader->loader, reader->map->file, PF_TILED_PROJECT, &files));
    }
    if (files.count == 0) return PF_OK;
    reader->project = pf_loader_cached(reader->loader, "project", files.items[0]);
    if (reader->project) return PF_OK;
    const pf_allocator allocator = reader->arena->allocator;
    const pf_tiled_project empty = {.tree = {.arena.allocator = allocator, .error = reader->error},
                                    .names.allocator = allocator};
    pf_tiled_project *project = pf_duplicate(&allocator, &empty, 1, sizeof empty);
    if (!project) return PF_NO_MEMORY;
    const pf_status status = read_project(reader, files, project);
    if (status != PF_OK) {
        free_project(project);
        /* The map itself was found. */
        return status == PF_NOT_FOUND ? PF_BAD_INPUT : status;
    }
    PF_TRY(pf_loader_cache(reader->loader, "project", files.items[0], project, free_project));
    reader->project = project;
    return PF_OK;
}

/* ---- Lists of properties ---- */

typedef struct {
    pf_tiled_reader *reader;
    const pf_element *owner;
    pf_property *items;
    size_t count;
} property_builder;

static pf_status count_against_limit(pf_tiled_reader *reader, const pf_element *owner,
                                     size_t count) {
    reader->property_count += count;
    if (reader->property_count <= PF_MAX_PROPERTIES) return PF_OK;
    return pf_element_fail(owner, reader->error,
                           "the file is over the limit of %d properties, inherited ones included",
                           PF_MAX_PROPERTIES);
}

static pf_status append(property_builder *list, pf_property property) {
    if (!property.value) return PF_NO_MEMORY;
    PF_TRY(count_against_limit(list->reader, list->owner, 1));
    PF_TRY(PF_RESERVE(&list->reader->arena->allocator, list->items, list->count + 1));
    list->items[list->count++] = property;
    return PF_OK;
}

static pf_status append_copy(property_builder *list, const char *key, const char *value,
                             size_t size) {
    return append(list, (pf_property){.key = key,
                                      .value = pf_arena_string(list->reader->arena, value, size)});
}

/* Frees the list, and if `status` is PF_OK moves its items to the arena. */
static pf_status finish(property_builder *list, pf_status status, pf_properties *properties) {
    pf_arena *arena = list->reader->arena;
    if (status == PF_OK && list->count > 0) {
        *properties = (pf_properties){
            pf_arena_duplicate(arena, list->items, list->count, sizeof *list->items), list->count};
        if (!properties->items) status = PF_NO_MEMORY;
    }
    pf_free(&arena->allocator, list->items);
    return status;
}

static pf_status make_key(property_builder *list, const char *outer, const char *name,
                          const char **key) {
    char joined[PF_MAX_PROPERTY_NAME + 1];
    const size_t size =
        *outer ? (size_t)snprintf(joined, sizeof joined, "%s.%s", outer, name) : strlen(name);
    if (size <= PF_MAX_PROPERTY_NAME)
        return pf_keep_string(list->reader, *outer ? joined : name, key);
    return pf_element_fail(list->owner, list->reader->error,
                           "a property's name is over the limit of %d bytes", PF_MAX_PROPERTY_NAME);
}

/* Adds, as members of `outer`, those of `inherited` whose keys no item from `first` on has. */
static pf_status append_absent(property_builder *list, size_t first, const char *outer,
                               pf_properties inherited) {
    pf_index keys = {.allocator = list->reader->arena->allocator};
    pf_status status = PF_OK;
    uint32_t number = 0;
    for (size_t i = first; status == PF_OK && i < list->count; i++)
        status = pf_index_add(&keys, list->items[i].key, strlen(list->items[i].key), &number);
    for (size_t i = 0; status == PF_OK && i < inherited.count; i++) {
        pf_property property = inherited.items[i];
        if (*outer) status = make_key(list, outer, property.key, &property.key);
        if (status != PF_OK) break;
        const bool is_absent =
            pf_index_find(&keys, property.key, strlen(property.key)) == PF_ABSENT;
        status =
            is_absent ? append(list, property) : count_against_limit(list->reader, list->owner, 1);
    }
    pf_index_free(&keys);
    return status;
}

pf_status pf_inherit_properties(pf_tiled_reader *reader, const pf_element *owner,
                                pf_properties *properties, pf_properties inherited) {
    if (inherited.count == 0) return PF_OK;
    if (properties->count == 0) {
        *properties = inherited;
        return count_against_limit(reader, owner, inherited.count);
    }
    property_builder list = {reader, owner,
                             pf_duplicate(&reader->arena->allocator, properties->items,
                                          properties->count, sizeof(pf_property)),
                             properties->count};
    return finish(&list, list.items ? append_absent(&list, 0, "", inherited) : PF_NO_MEMORY,
                  properties);
}

/* ---- Classes and enums ---- */

static pf_status read_defaults(pf_tiled_reader *reader, const char *class_name,
                               pf_properties *defaults) {
    *defaults = (pf_properties){0};
    if (*class_name) PF_TRY(pf_find_project(reader));
    const uint32_t number = find_definition(reader, class_name, "");
    if (number == PF_ABSENT) return PF_OK;
    if (!reader->defaults)
        reader->defaults = pf_arena_allocate(reader->arena, reader->project->names.count,
                                             sizeof *reader->defaults);
    if (!reader->defaults) return PF_NO_MEMORY;
    pf_class_defaults *known = &reader->defaults[number];
    if (!known->is_begun) {
        const pf_element *definition = reader->project->definitions[number];
        if (reader->class_depth == PF_MAX_NODE_DEPTH)
            return pf_element_fail(definition, reader->error,
                                   "classes are nested past the limit of %d deep",
                                   PF_MAX_NODE_DEPTH);
        known->is_begun = true;
        reader->class_depth++;
        PF_TRY(pf_read_properties(reader, definition, "", &known->properties));
        reader->class_depth--;
        pf_property *items = (pf_property *)known->properties.items;
        for (size_t i = 0; i < known->properties.count; i++)
            items[i].is_unset = pf_is_false(items[i].value);
    }
    *defaults = known->properties;
    return PF_OK;
}

pf_status pf_inherit_class(pf_tiled_reader *reader, const pf_element *owner,
                           pf_properties *properties, const char *class_name) {
    pf_properties defaults;
    PF_TRY(read_defaults(reader, class_name, &defaults));
    return pf_inherit_properties(reader, owner, properties, defaults);
}

static bool has_value(const pf_element *node, const char *attribute, const char *value) {
    return strcmp(pf_element_string(node, attribute), value) == 0;
}

/* Adds the name of each flag that is set, or of the one value. `type` is NULL if no project defines
 * the enum; then only a list of names can be understood. */
static pf_status append_enum_names(property_builder *list, const pf_element *type, const char *key,
                                   const char *value) {
    const bool is_flags = !type || has_value(type, "valuesAsFlags", "true");
    if (type && has_value(type, "storageType", "int")) {
        const uint64_t number = (uint64_t)strtoll(value, NULL, 10);
        uint64_t i = 0;
        for (const pf_element *each = type->first_child; each != type->last_child;
             each = each->next, i++) {
            if (is_flags ? i >= 32 || !(number >> i & 1) : number != i) continue;
            const char *name = pf_element_string(each, "name");
            PF_TRY(append_copy(list, key, name, strlen(name)));
        }
    } else if (is_flags && strchr(value, ',')) {
        for (; *value; value += *value == ',') {
            const size_t size = strcspn(value, ",");
            PF_TRY(append_copy(list, key, value, size));
            value += size;
        }
    }
    return PF_OK;
}

/* ---- Reading ---- */

static pf_status append_members(property_builder *list, const pf_element *owner, const char *outer,
                                const char *class_name);

/* A class has an empty value of its own, so that a selector can ask whether it is there.
 * `declared` is the member of the owner's class that this property sets, or NULL. */
static pf_status append_value(property_builder *list, const pf_element *node, const char *key,
                              const pf_element *declared) {
    pf_tiled_reader *reader = list->reader;
    if (pf_element_child(node, "item")) {
        PF_EACH_CHILD(item, node) {
            if (pf_element_is(item, "item")) PF_TRY(append_value(list, item, key, NULL));
        }
        return PF_OK;
    }
    const char *value = pf_element_string(node, "value");
    const bool spans_lines = !*value && node->text;
    const size_t first = list->count;
    PF_TRY(append_copy(list, key, spans_lines ? node->text : value,
                       spans_lines ? node->text_size : strlen(value)));
    const char *type = pf_element_string(node, "propertytype");
    if (!*type && declared) type = pf_element_string(declared, "propertytype");
    list->items[first].is_reference = has_value(node, "type", "object") && !pf_is_false(value);
    list->items[first].has_custom_type = *type != '\0';
    PF_TRY(append_members(list, node, key, type));
    if (!*type) return PF_OK;

    PF_TRY(pf_find_project(reader));
    const uint32_t number = find_definition(reader, type, "");
    PF_TRY(append_enum_names(
        list, number == PF_ABSENT ? NULL : reader->project->definitions[number], key, value));
    /* The owner's class may give a declared member other defaults than the member's own class. */
    pf_properties defaults;
    PF_TRY(read_defaults(reader, declared ? "" : type, &defaults));
    return append_absent(list, first, key, defaults);
}

static pf_status append_members(property_builder *list, const pf_element *owner, const char *outer,
                                const char *class_name) {
    pf_tiled_reader *reader = list->reader;
    if (*class_name) PF_TRY(pf_find_project(reader));
    PF_EACH_CHILD(group, owner) {
        if (!pf_element_is(group, "properties")) continue;
        PF_EACH_CHILD(node, group) {
            if (!pf_element_is(node, "property")) continue;
            const char *name = pf_element_string(node, "name"), *key = "";
            const uint32_t member = find_definition(reader, class_name, name);
            PF_TRY(make_key(list, outer, name, &key));
            PF_TRY(append_value(list, node, key,
                                member == PF_ABSENT ? NULL : reader->project->definitions[member]));
        }
    }
    return PF_OK;
}

pf_status pf_read_properties(pf_tiled_reader *reader, const pf_element *owner,
                             const char *class_name, pf_properties *properties) {
    *properties = (pf_properties){0};
    property_builder list = {.reader = reader, .owner = owner};
    return finish(&list, append_members(&list, owner, "", class_name), properties);
}
