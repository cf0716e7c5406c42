/* The colours of a world's keys and doors, numbered for its key sets. */
#include "check/world.h"

typedef struct {
    pf_arena arena;
    pf_digraph graph; /* of the levels */
    uint32_t source;
    pf_index names;                  /* of every door */
    pf_text name;                    /* of the marker that is being looked up */
    const pf_world_node **last_node; /* of each colour */
} colour_table;

static pf_status add_link_edge(void *context, pf_world_link *link) {
    colour_table *table = context;
    if (!link->exit || !link->target) return PF_OK;
    return pf_digraph_add_edge(&table->graph, table->source,
                               (pf_digraph_edge){.to = link->target->number});
}

/* A button is named by an ID, which other levels use too. */
static pf_status write_name(colour_table *table, const pf_world_level *level,
                            const pf_marker *marker) {
    pf_text_clear(&table->name);
    pf_text_add(&table->name, marker->name, strlen(marker->name) + 1);
    if (marker->destination.entry) pf_text_format(&table->name, "%u", (unsigned)level->number);
    return table->name.status;
}

static pf_status number_door_colours(colour_table *table, const pf_world_level *level) {
    for (const pf_world_node *node = level->nodes; node < level->nodes + level->node_count;
         node++) {
        for (uint32_t i = 0, number = 0; i < node->doors.count; i++) {
            PF_TRY(write_name(table, level, &node->doors.items[i]));
            PF_TRY(pf_index_add(&table->names, table->name.bytes, table->name.size, &number));
        }
    }
    return PF_OK;
}

/* Colours are numbered from the far end of the world, so that the ones that can still open a door
 * come first. The search drops the rest, which would otherwise multiply its key sets. */
static pf_status number_colours(colour_table *table, const pf_world *world) {
    for (uint32_t i = 0, node = 0; i < world->count; i++)
        PF_TRY(pf_digraph_add_node(&table->graph, i, i, &node));
    for (table->source = 0; table->source < world->count; table->source++)
        PF_TRY(pf_each_world_link(world->levels[table->source], add_link_edge, table));
    uint32_t *components = pf_arena_allocate(&table->arena, world->count, 3 * sizeof(uint32_t));
    if (!components) return PF_NO_MEMORY;
    uint32_t *order = components + world->count, *live_colours = order + world->count;
    PF_TRY(pf_strong_components(&table->graph, components, order));
    for (size_t i = 0; i < world->count; i++) {
        PF_TRY(number_door_colours(table, world->levels[order[i]]));
        live_colours[components[order[i]]] = table->names.count;
    }
    for (size_t i = 0; i < world->count; i++)
        world->levels[i]->live_colours = live_colours[components[i]];
    return PF_OK;
}

/* A key that has no door is left out. */
static pf_status add_node_colour(colour_table *table, pf_world_node *node, const pf_marker *marker,
                                 const char **names, uint32_t *bit) {
    PF_TRY(write_name(table, node->owner, marker));
    *bit = pf_index_find(&table->names, table->name.bytes, table->name.size);
    if (*bit == PF_ABSENT || table->last_node[*bit] == node) return PF_OK;
    table->last_node[*bit] = node;
    node->colour_bits[node->colours.count] = *bit;
    names[node->colours.count++] = marker->name;
    return PF_OK;
}

static pf_status list_node_colours(void *context, pf_world_node *node) {
    colour_table *table = context;
    const size_t most = PF_MIN(node->doors.count + node->keys.count, table->names.count);
    const char **names = pf_arena_allocate(&node->owner->arena, most, sizeof *names);
    node->colour_bits = pf_arena_allocate(&node->owner->arena, most, sizeof *node->colour_bits);
    node->key_bits = pf_arena_allocate(&node->owner->arena, node->keys.count, sizeof(uint32_t));
    if (!names || !node->colour_bits || !node->key_bits) return PF_NO_MEMORY;
    node->colours.items = names;
    uint32_t bit = 0;
    for (size_t i = 0; i < node->doors.count; i++)
        PF_TRY(add_node_colour(table, node, &node->doors.items[i], names, &bit));
    node->door_colour_count = node->colours.count;
    for (size_t i = 0; i < node->keys.count; i++) {
        PF_TRY(add_node_colour(table, node, &node->keys.items[i], names, &bit));
        if (bit != PF_ABSENT) node->key_bits[node->key_bit_count++] = bit;
    }
    return PF_OK;
}

static pf_status list_colours(colour_table *table, pf_world *world) {
    PF_TRY(number_colours(table, world));
    world->colour_count = table->names.count;
    table->last_node =
        pf_arena_allocate(&table->arena, table->names.count, sizeof(pf_world_node *));
    if (!table->last_node) return PF_NO_MEMORY;
    return pf_each_world_node(world, list_node_colours, table);
}

pf_status pf_number_colours(pf_world *world) {
    colour_table table = {.arena.allocator = *world->allocator,
                          .graph.names.allocator = *world->allocator,
                          .names.allocator = *world->allocator,
                          .name.allocator = *world->allocator};
    const pf_status status = list_colours(&table, world);
    pf_digraph_free(&table.graph);
    pf_index_free(&table.names);
    pf_text_free(&table.name);
    pf_arena_free(&table.arena);
    /* Past the limit on links no colours are listed, and pf_search_world leaves all undecided. */
    world->levels[0]->nodes[0].is_past_limit = status == PF_PAST_LIMIT;
    return status == PF_NO_MEMORY ? status : PF_OK;
}
