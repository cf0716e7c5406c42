/* JSON values, as attributes and properties. */
#include "formats/tiled/json_reader.h"

pf_status pf_json_add_node(pf_json_reader *reader, pf_node *parent, const char *tag,
                           pf_node **node) {
    return pf_tree_add(reader->tree, parent, tag, (pf_place){.file = reader->tree->file}, node);
}

pf_status pf_json_set_value(pf_json_reader *reader, pf_node *node, const char *name,
                            const json_t *value) {
    if (!value) return PF_OK;
    /* From Lua, null stands for a number that JSON cannot hold. */
    if (json_is_null(value))
        return pf_tree_set(reader->tree, node, name, reader->is_lua ? "nan" : "");
    const char *text = json_is_string(value)   ? json_string_value(value)
                       : json_is_array(value)  ? "[...]"
                       : json_is_object(value) ? "{...}"
                                               : pf_json_text(&reader->tree->arena, value);
    return text ? pf_tree_set(reader->tree, node, name, text) : PF_NO_MEMORY;
}

pf_status pf_json_add_list(pf_json_reader *reader, pf_node *parent, const json_t *owner,
                           const char *key, pf_json_adder *add) {
    const json_t *list = json_object_get(owner, key);
    if (list && !json_is_null(list) && !json_is_array(list))
        return pf_node_fail(parent, reader->tree->error, "\"%s\" is not a list", key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_is_object(json_array_get(list, i)))
            return pf_node_fail(parent, reader->tree->error, "item %zu of \"%s\" is not an object",
                                i + 1, key);
        PF_TRY(add(reader, parent, json_array_get(list, i)));
    }
    return PF_OK;
}

static pf_status add_value(pf_json_reader *reader, pf_node *node, const json_t *value) {
    const json_t *id = json_object_get(value, "id");
    const bool is_lua_reference =
        reader->is_lua && json_is_number(id) && json_object_size(value) == 1;
    if (is_lua_reference) return pf_json_set_value(reader, node, "value", id);
    if (json_is_object(value)) return pf_json_add_members(reader, node, value);
    if (!json_is_array(value)) return pf_json_set_value(reader, node, "value", value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        const json_t *typed = reader->is_lua ? NULL : json_object_get(item, "value");
        pf_node *child;
        PF_TRY(pf_json_add_node(reader, node, "item", &child));
        PF_TRY(add_value(reader, child, typed ? typed : item));
    }
    return PF_OK;
}

static pf_status add_property(pf_json_reader *reader, pf_node *list, const char *name,
                              const json_t *value) {
    pf_node *node;
    PF_TRY(pf_json_add_node(reader, list, "property", &node));
    PF_TRY(pf_tree_set(reader->tree, node, "name", name));
    return add_value(reader, node, value);
}

pf_status pf_json_add_members(pf_json_reader *reader, pf_node *parent, const json_t *members) {
    pf_node *list;
    PF_TRY(pf_json_add_node(reader, parent, "properties", &list));
    const char *name;
    const json_t *value;
    PF_EACH_MEMBER(members, name, value) {
        PF_TRY(add_property(reader, list, name, value));
    }
    return PF_OK;
}

static pf_status add_listed_property(pf_json_reader *reader, pf_node *list,
                                     const json_t *property) {
    return add_property(reader, list, pf_json_string(property, "name"),
                        json_object_get(property, "value"));
}

static pf_status add_properties(pf_json_reader *reader, pf_node *parent, const json_t *owner) {
    const json_t *properties = json_object_get(owner, "properties");
    if (!properties) return PF_OK;
    if (json_is_object(properties)) return pf_json_add_members(reader, parent, properties);
    pf_node *list;
    PF_TRY(pf_json_add_node(reader, parent, "properties", &list));
    return pf_json_add_list(reader, list, owner, "properties", add_listed_property);
}

pf_status pf_json_add_element(pf_json_reader *reader, pf_node *parent, const char *tag,
                              const json_t *object, pf_node **node) {
    PF_TRY(pf_json_add_node(reader, parent, tag, node));
    const char *name;
    const json_t *value;
    PF_EACH_MEMBER(object, name, value) {
        if (strcmp(name, "data") != 0) PF_TRY(pf_json_set_value(reader, *node, name, value));
    }
    return add_properties(reader, *node, object);
}
