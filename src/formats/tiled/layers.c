#include "formats/tiled/layers.h"

typedef struct {
    pf_tiled_reader *reader;
    pf_map *map;
    pf_tiled_layer **layers;
    size_t group_count;
} layer_list;

/* A layer or a group, with what it takes from the groups round it. */
typedef struct {
    pf_layer layer;
    pf_point offset;
} member;

static pf_status read_member(pf_tiled_reader *reader, const pf_node *node, const member *group,
                             member *read) {
    *read = (member){.layer = {.groups = group->layer.groups,
                               .group_count = group->layer.group_count,
                               .holds_objects = pf_node_is(node, "objectgroup"),
                               .line = node->place.line}};
    pf_layer *layer = &read->layer;
    PF_TRY(pf_keep_string(reader, pf_node_string(node, "name"), &layer->name));
    PF_TRY(pf_keep_string(reader, pf_node_string(node, "class"), &layer->class_name));
    PF_TRY(pf_read_properties(reader, node, &layer->properties));
    PF_TRY(pf_inherit_properties(reader, node, &layer->properties, group->layer.properties));
    PF_TRY(pf_node_point(node, "offsetx", "offsety", &read->offset, reader->error));
    read->offset.x += group->offset.x;
    read->offset.y += group->offset.y;
    return PF_OK;
}

static pf_status add_layer(layer_list *list, const pf_node *node, const member *group) {
    pf_map *map = list->map;
    member read;
    PF_TRY(read_member(list->reader, node, group, &read));
    PF_TRY(PF_RESERVE(&map->arena.allocator, *list->layers, map->layer_count + 1));
    (*list->layers)[map->layer_count] = (pf_tiled_layer){node, read.offset};
    return pf_map_add_layer(map, read.layer, list->reader->error);
}

static pf_status add_members(layer_list *list, const pf_node *parent, const member *group);

static pf_status add_group(layer_list *list, const pf_node *node, const member *outer) {
    if (++list->group_count > PF_MAX_LAYERS)
        return pf_fail(list->reader->error, node->place, "the map is over the limit of %d groups",
                       PF_MAX_LAYERS);
    member group;
    PF_TRY(read_member(list->reader, node, outer, &group));
    const size_t depth = outer->layer.group_count;
    const char **names = pf_arena_allocate(list->reader->arena, depth + 1, sizeof *names);
    if (!names) return PF_NO_MEMORY;
    for (size_t i = 0; i < depth; i++) names[i] = outer->layer.groups[i];
    names[depth] = group.layer.name;
    group.layer.groups = names;
    group.layer.group_count++;
    return add_members(list, node, &group);
}

static pf_status add_members(layer_list *list, const pf_node *parent, const member *group) {
    PF_EACH_CHILD(node, parent) {
        if (pf_node_is(node, "group")) PF_TRY(add_group(list, node, group));
        if (pf_node_is(node, "layer") || pf_node_is(node, "objectgroup"))
            PF_TRY(add_layer(list, node, group));
    }
    return PF_OK;
}

pf_status pf_read_layers(pf_tiled_reader *reader, const pf_node *root, pf_map *map,
                         pf_tiled_layer **layers) {
    layer_list list = {.reader = reader, .map = map, .layers = layers};
    return add_members(&list, root, &(member){0});
}
