#include <stdio.h>

#include "base/index.h"
#include "formats/tiled/reader.h"

typedef struct {
    pf_tiled_reader *reader;
    pf_property *items;
    size_t count;
} property_list;

static pf_status count_against_limit(pf_tiled_reader *reader, const pf_node *owner, size_t count) {
    reader->property_count += count;
    if (reader->property_count <= PF_MAX_PROPERTIES) return PF_OK;
    return pf_node_fail(owner, reader->error,
                        "the file is over the limit of %d properties, inherited ones included",
                        PF_MAX_PROPERTIES);
}

static size_t count_nodes(const pf_node *node) {
    size_t count = 0;
    PF_EACH_CHILD(child, node) count += 1 + count_nodes(child);
    return count;
}

static pf_status make_key(pf_tiled_reader *reader, const pf_node *node, const char *outer,
                          const char **key) {
    const char *name = pf_node_string(node, "name");
    char joined[PF_MAX_PROPERTY_NAME + 1];
    const size_t size =
        *outer ? (size_t)snprintf(joined, sizeof joined, "%s.%s", outer, name) : strlen(name);
    if (size <= PF_MAX_PROPERTY_NAME) return pf_keep_string(reader, *outer ? joined : name, key);
    return pf_node_fail(node, reader->error, "a property's name is over the limit of %d bytes",
                        PF_MAX_PROPERTY_NAME);
}

static pf_status add_members(property_list *list, const pf_node *owner, const char *outer);

/* A class has an empty value of its own, so that a selector can ask whether it is there. */
static pf_status add_value(property_list *list, const pf_node *node, const char *key) {
    if (pf_node_child(node, "item")) {
        PF_EACH_CHILD(item, node) {
            if (pf_node_is(item, "item")) PF_TRY(add_value(list, item, key));
        }
        return PF_OK;
    }
    const char *value = pf_node_string(node, "value");
    const bool spans_lines = !*value && node->text;
    value = pf_arena_string(list->reader->arena, spans_lines ? node->text : value,
                            spans_lines ? node->text_size : strlen(value));
    if (!value) return PF_NO_MEMORY;
    list->items[list->count++] = (pf_property){key, value};
    return add_members(list, node, key);
}

static pf_status add_members(property_list *list, const pf_node *owner, const char *outer) {
    PF_EACH_CHILD(group, owner) {
        if (!pf_node_is(group, "properties")) continue;
        PF_EACH_CHILD(node, group) {
            if (!pf_node_is(node, "property")) continue;
            const char *key = "";
            PF_TRY(make_key(list->reader, node, outer, &key));
            PF_TRY(add_value(list, node, key));
        }
    }
    return PF_OK;
}

pf_status pf_read_properties(pf_tiled_reader *reader, const pf_node *owner,
                             pf_properties *properties) {
    *properties = (pf_properties){0};
    size_t most = 0;
    PF_EACH_CHILD(group, owner) {
        if (pf_node_is(group, "properties")) most += count_nodes(group);
    }
    if (most == 0) return PF_OK;
    property_list list = {reader, pf_arena_allocate(reader->arena, most, sizeof *list.items), 0};
    if (!list.items) return PF_NO_MEMORY;
    PF_TRY(add_members(&list, owner, ""));
    *properties = (pf_properties){list.items, list.count};
    return count_against_limit(reader, owner, list.count);
}

static pf_status merge(property_list *list, pf_properties own, pf_properties inherited,
                       pf_index *own_keys) {
    for (size_t i = 0; i < own.count; i++) {
        uint32_t number;
        PF_TRY(pf_index_add(own_keys, own.items[i].key, strlen(own.items[i].key), &number));
        list->items[list->count++] = own.items[i];
    }
    for (size_t i = 0; i < inherited.count; i++) {
        const char *key = inherited.items[i].key;
        if (pf_index_find(own_keys, key, strlen(key)) == PF_ABSENT)
            list->items[list->count++] = inherited.items[i];
    }
    return PF_OK;
}

pf_status pf_inherit_properties(pf_tiled_reader *reader, const pf_node *owner,
                                pf_properties *properties, pf_properties inherited) {
    PF_TRY(count_against_limit(reader, owner, inherited.count));
    if (inherited.count == 0) return PF_OK;
    if (properties->count == 0) {
        *properties = inherited;
        return PF_OK;
    }
    const size_t most = properties->count + inherited.count;
    property_list list = {reader, pf_arena_allocate(reader->arena, most, sizeof *list.items), 0};
    if (!list.items) return PF_NO_MEMORY;
    pf_index own_keys = {.allocator = reader->arena->allocator};
    const pf_status status = merge(&list, *properties, inherited, &own_keys);
    pf_index_free(&own_keys);
    *properties = (pf_properties){list.items, list.count};
    return status;
}
