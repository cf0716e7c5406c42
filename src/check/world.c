/* The levels of a world, their links, and the arrivals that those make. */
#include "check/world.h"

/* A level with so few colours of door is searched with every set of keys at once, so that its grids
 * need not stay in memory until the keys brought to it are known. */
enum { MAX_PRECOMPUTED_COLOURS = 2 };

bool pf_level_may_link(const pf_level *level) {
    const pf_config *config = pf_level_config(level);
    const pf_map *map = pf_level_map(level);
    return config->check.start_count > 0 || map->border_count > 0 ||
           (config->links_levels && map->from_editor);
}

static pf_status init_node(pf_world_node *node, const char *agent, pf_error *error) {
    pf_level *level = node->owner->level;
    const pf_profile *profile = NULL;
    PF_TRY(pf_config_profile(pf_level_config(level), agent, &profile, error));
    node->agent = profile->name;
    PF_TRY(pf_level_agent_markers(level, agent, PF_EXIT, &node->exits));
    PF_TRY(pf_level_agent_markers(level, agent, PF_SPAWN, &node->spawns));
    /* Spent keys stay in their level. */
    if (!pf_level_config(level)->check.keys_spent) {
        PF_TRY(pf_level_agent_markers(level, agent, PF_KEY, &node->keys));
        PF_TRY(pf_level_agent_markers(level, agent, PF_DOOR, &node->doors));
    }
    node->links = pf_arena_allocate(&node->owner->arena, node->exits.count, sizeof *node->links);
    if (!node->links) return PF_NO_MEMORY;
    node->link_count = node->exits.count;
    for (size_t i = 0; i < node->exits.count; i++) {
        const pf_marker *exit = &node->exits.items[i];
        node->links[i] =
            (pf_world_link){.to = exit->destination, .exit = exit, .component = PF_ABSENT};
    }
    return PF_OK;
}

static pf_status init_level(pf_world_level *level, const char *only_agent, pf_error *error) {
    const pf_config *config = pf_level_config(level->level);
    const size_t count = pf_checked_agent_count(config, only_agent);
    level->nodes = pf_arena_allocate(&level->arena, count, sizeof *level->nodes);
    level->starts =
        pf_arena_allocate(&level->arena, config->check.start_count, sizeof *level->starts);
    if (!level->nodes || !level->starts) return PF_NO_MEMORY;
    level->node_count = count;
    for (size_t i = 0; i < config->check.start_count; i++) {
        const pf_start *start = &config->check.starts[i];
        level->starts[i].to = (pf_destination){.level = start->level,
                                               .entry = start->entry,
                                               .has_cell = !start->entry,
                                               .cell = start->cell};
    }
    for (size_t i = 0; i < count; i++) {
        level->nodes[i].owner = level;
        PF_TRY(init_node(&level->nodes[i], pf_checked_agent(config, only_agent, i), error));
    }
    return PF_OK;
}

pf_status pf_world_level_create(pf_level *level, const char *only_agent, pf_world_level **made,
                                pf_error *error) {
    pf_arena arena = {.allocator = *pf_level_allocator(level)};
    *made = pf_arena_allocate(&arena, 1, sizeof **made);
    if (!*made) return PF_NO_MEMORY;
    **made = (pf_world_level){.arena = arena, .level = level};
    const pf_status status = init_level(*made, only_agent, error);
    if (status == PF_OK) return PF_OK;
    pf_world_level_destroy(*made);
    *made = NULL;
    return status;
}

void pf_release_node_search(pf_world_node *node) {
    if (!node->puzzle) return;
    const pf_allocator *allocator = &node->owner->arena.allocator;
    if (node->search) pf_reach_free(node->search);
    pf_puzzle_free(node->puzzle);
    pf_free(allocator, node->search);
    pf_free(allocator, node->puzzle);
    node->search = NULL;
    node->puzzle = NULL;
}

void pf_world_level_destroy(pf_world_level *level) {
    if (!level) return;
    for (size_t i = 0; i < level->node_count; i++) pf_release_node_search(&level->nodes[i]);
    pf_arena_free(&level->arena);
}

pf_status pf_each_world_link(pf_world_level *level, pf_link_visitor *visit, void *context) {
    for (size_t i = 0; i < pf_level_config(level->level)->check.start_count; i++)
        PF_TRY(visit(context, &level->starts[i]));
    for (const pf_world_node *node = level->nodes; node < level->nodes + level->node_count; node++)
        for (pf_world_link *link = node->links; link < node->links + node->link_count; link++)
            if (link->to.level && !link->to.missing) PF_TRY(visit(context, link));
    return PF_OK;
}

pf_status pf_each_world_node(const pf_world *world, pf_node_visitor *visit, void *context) {
    for (size_t i = 0; i < world->count; i++)
        for (size_t j = 0; j < world->levels[i]->node_count; j++)
            PF_TRY(visit(context, &world->levels[i]->nodes[j]));
    return PF_OK;
}

pf_world_place pf_place_in_world(const pf_world_level *level, const pf_marker *marker) {
    return (pf_world_place){.file = pf_level_map(level->level)->file,
                            .name = pf_level_name(level->level),
                            .has_cell = marker != NULL,
                            .cell = marker ? marker->cell : (pf_cell){0},
                            .origin = pf_level_origin(level->level),
                            .object_id = marker && marker->object ? marker->object->id : NULL};
}

pf_world_place pf_place_of_arrival(const pf_arrival *arrival) {
    const pf_marker marker = {.cell = arrival->spawn.cell, .object = arrival->spawn.object};
    const bool has_cell = !arrival->fault && arrival->spawn.kind != PF_PLACED_SPAWN;
    return pf_place_in_world(arrival->node->owner, has_cell ? &marker : NULL);
}

const char *pf_link_fault(const pf_world_link *link) {
    for (size_t i = 0; link->arrivals && i < link->target->node_count; i++)
        if (link->arrivals[i] && link->arrivals[i]->fault) return link->arrivals[i]->fault;
    return link->fault;
}

/* ---- Where a link arrives ---- */

typedef struct {
    const char *name;
    const pf_object *object; /* the first with that name */
    bool is_ambiguous;
} entry_match;

static bool is_same_place(const pf_object *one, const pf_object *other) {
    if (!pf_cells_equal(one->anchor, other->anchor) || one->spans.count != other->spans.count)
        return false;
    return one->spans.count == 0 || memcmp(one->spans.items, other->spans.items,
                                           one->spans.count * sizeof *one->spans.items) == 0;
}

/* An object that was duplicated in place is not ambiguous. */
static void match_object(entry_match *match, const pf_object *object) {
    if (!object || !pf_same_word(object->name, match->name)) return;
    if (!match->object) match->object = object;
    match->is_ambiguous |= !is_same_place(object, match->object);
}

/* An exit or a spawn of that name; else any object of that name; else the object with that ID,
 * which is how a reference to an object reads. */
static entry_match find_entry(const pf_world_node *node, const char *name) {
    const pf_map *map = pf_level_map(node->owner->level);
    entry_match match = {.name = name};
    if (!*name) return match;
    for (size_t i = 0; i < node->exits.count; i++)
        match_object(&match, node->exits.items[i].object);
    for (size_t i = 0; i < node->spawns.count; i++)
        match_object(&match, node->spawns.items[i].object);
    if (match.object) return match;
    for (size_t i = 0; i < map->object_count; i++) match_object(&match, &map->objects[i]);
    for (size_t i = 0; i < map->object_count && !match.object; i++)
        if (strcmp(map->objects[i].id, name) == 0) match.object = &map->objects[i];
    return match;
}

/* A player may come in anywhere along an exit. Any other object is one cell. */
static pf_status arrive_at_entry(pf_arrival *arrival, const char *name) {
    const pf_world_node *node = arrival->node;
    pf_spawn *spawn = &arrival->spawn;
    const entry_match match = find_entry(node, name);
    if (!match.object)
        arrival->fault = "has no object of that name; correct the name, or add the object";
    if (match.is_ambiguous) arrival->fault = "has several objects of that name; rename all but one";
    if (arrival->fault) return PF_OK;
    spawn->object = match.object;
    for (size_t i = 0; i < node->exits.count; i++) {
        if (node->exits.items[i].object != match.object) continue;
        spawn->cell = node->exits.items[i].cell;
        spawn->cells = node->exits.items[i].cells;
        spawn->need_only_touch = true;
        return PF_OK;
    }
    spawn->cells = (pf_cells){&spawn->cell, 1};
    return pf_level_standing_cell(node->owner->level, node->agent, match.object, &spawn->cell);
}

/* From the first cell of an exit over a border to its last; zero for any other link. */
static pf_cell extent_of(const pf_world_link *link) {
    if (!link->exit || !pf_is_border_exit(link->exit) || link->is_landing) return (pf_cell){0, 0};
    const pf_cell last = link->exit->cells.items[link->exit->cells.count - 1];
    return (pf_cell){last.x - link->exit->cell.x, last.y - link->exit->cell.y};
}

/* The clamp leaves room to add an extent and a body. */
static int32_t from_corner(int32_t coordinate, int32_t corner) {
    return (int32_t)PF_MAX(PF_MIN((int64_t)coordinate - corner, INT32_MAX / 2), INT32_MIN / 2);
}

static pf_status arrive_at_cells(pf_arrival *arrival, const pf_world_link *link) {
    const pf_map *map = pf_level_map(arrival->node->owner->level);
    const pf_cell extent = extent_of(link);
    const pf_cell first = {from_corner(link->to.cell.x, map->geometry.corner.x),
                           from_corner(link->to.cell.y, map->geometry.corner.y)};
    const int32_t length = PF_MAX(extent.x, extent.y) + 1;
    pf_spawn *spawn = &arrival->spawn;
    spawn->over_border = link->exit && pf_is_border_exit(link->exit);
    spawn->is_landing = link->is_landing;
    spawn->need_only_touch = spawn->over_border && !link->is_landing;
    spawn->doors = link->doors;
    spawn->cell = first;
    pf_cell *cells = pf_arena_allocate(&arrival->node->owner->arena, (size_t)length, sizeof *cells);
    if (!cells) return PF_NO_MEMORY;
    spawn->cells = (pf_cells){cells, 0};
    for (int32_t i = 0; i < length; i++) {
        const pf_cell cell = {first.x + PF_MIN(i, extent.x), first.y + PF_MIN(i, extent.y)};
        if (pf_map_holds(map, cell)) cells[spawn->cells.count++] = cell;
    }
    return PF_OK;
}

/* To the box between an exit's first and last cells. */
static int64_t distance_to_exit(const pf_marker *exit, pf_cell cell) {
    if (exit->cells.count == 0) return INT64_MAX;
    const pf_cell first = exit->cell, last = exit->cells.items[exit->cells.count - 1];
    const int32_t left = PF_MIN(first.x, last.x), right = PF_MAX(first.x, last.x);
    const int64_t across = PF_MAX((int64_t)left - cell.x, (int64_t)cell.x - right);
    const int64_t down = PF_MAX((int64_t)first.y - cell.y, (int64_t)cell.y - last.y);
    return PF_MAX(across, 0) + PF_MAX(down, 0);
}

/* The exit that the arrival is on, or else the nearest that leads to where it came from. */
static void find_way_back(pf_arrival *arrival, const pf_world_level *source) {
    const pf_world_node *node = arrival->node;
    pf_spawn *spawn = &arrival->spawn;
    int64_t nearest = INT64_MAX;
    for (uint32_t i = 0; i < node->exits.count; i++) {
        const pf_marker *exit = &node->exits.items[i];
        int64_t distance = distance_to_exit(exit, spawn->cell);
        if (spawn->object && spawn->object == exit->object) distance = -1;
        const bool is_on_it = distance <= 0 && exit->object && !spawn->over_border;
        if (distance >= nearest || (node->links[i].target != source && !is_on_it)) continue;
        nearest = distance;
        spawn->way_back = i + 1;
    }
}

static pf_arrival *new_arrival(pf_world_node *node, pf_spawn_kind kind) {
    pf_arrival *arrival = pf_arena_allocate(&node->owner->arena, 1, sizeof *arrival);
    if (!arrival) return NULL;
    *arrival = (pf_arrival){.spawn.kind = kind, .node = node, .first_label = PF_ABSENT};
    *(node->arrivals ? &node->last_arrival->next : &node->arrivals) = arrival;
    return node->last_arrival = arrival;
}

/* The placed spawns together make the first of the node's arrivals. */
static pf_status add_placed_arrival(pf_world_node *node) {
    size_t count = 0;
    for (size_t i = 0; i < node->spawns.count; i++) count += node->spawns.items[i].cells.count;
    pf_cell *cells = pf_arena_allocate(&node->owner->arena, count, sizeof *cells);
    pf_arrival *arrival = new_arrival(node, PF_PLACED_SPAWN);
    if (!cells || !arrival) return PF_NO_MEMORY;
    arrival->spawn.cells = (pf_cells){cells, count};
    for (size_t i = 0; i < node->spawns.count; i++)
        for (size_t j = 0; j < node->spawns.items[i].cells.count; j++)
            *cells++ = node->spawns.items[i].cells.items[j];
    arrival->is_reached = node->spawns.count > 0;
    if (!arrival->is_reached)
        arrival->fault = "has no spawn; place one there, or give the exit an {entry} or a cell";
    return PF_OK;
}

/* ---- Connecting the levels ---- */

typedef struct {
    pf_index places; /* numbers the arrivals */
    pf_arrival **arrivals;
    pf_text key;
} arrival_table;

static pf_status find_arrival(arrival_table *table, pf_world_node *node,
                              const pf_world_node *source, const pf_world_link *link,
                              pf_arrival **found) {
    const pf_destination *to = &link->to;
    *found = node->arrivals;
    if (!to->entry && !to->has_cell) return PF_OK;
    const uintptr_t owner = (uintptr_t)node;
    const pf_cell place[] = {to->cell, extent_of(link)};
    /* Landings beyond doors differ in the keys that they need. */
    const uintptr_t beyond_doors = link->doors.count > 0 ? (uintptr_t)link : 0;
    pf_text_clear(&table->key);
    pf_text_add(&table->key, (const char *)&owner, sizeof owner);
    pf_text_add(&table->key, (const char *)&beyond_doors, sizeof beyond_doors);
    pf_text_add_string(&table->key, to->entry ? "entry" : "cells");
    pf_text_add(&table->key, to->entry ? to->entry : (const char *)place,
                to->entry ? strlen(to->entry) : sizeof place);
    PF_TRY(table->key.status);
    const uint32_t known = table->places.count;
    uint32_t number = 0;
    PF_TRY(PF_RESERVE(&table->places.allocator, table->arrivals, known + 1));
    PF_TRY(pf_index_add(&table->places, table->key.bytes, table->key.size, &number));
    if (number == known) table->arrivals[number] = new_arrival(node, PF_ARRIVAL);
    *found = table->arrivals[number];
    if (!*found) return PF_NO_MEMORY;
    if (number < known) return PF_OK;
    PF_TRY(to->entry ? arrive_at_entry(*found, to->entry) : arrive_at_cells(*found, link));
    if (link->exit && !(*found)->fault) find_way_back(*found, source->owner);
    return PF_OK;
}

/* A level whose config lacks the agent sends its first one instead. */
static const pf_world_node *node_for_agent(const pf_world_level *level, const char *agent) {
    for (size_t i = 1; agent && i < level->node_count; i++)
        if (strcmp(level->nodes[i].agent, agent) == 0) return &level->nodes[i];
    return &level->nodes[0];
}

void pf_reach_arrival(pf_arrival *arrival, const pf_world_level *source,
                      const pf_world_link *link) {
    if (arrival->fault) return;
    const bool was_reached = arrival->is_reached;
    arrival->is_reached = true;
    if (!link->exit) arrival->spawn.kind = PF_CONFIG_START;
    if (!link->exit || was_reached) return;
    arrival->spawn.from = pf_place_in_world(source, link->exit);
    arrival->spawn.is_reported_at_exit = source->is_reported;
}

/* If a link arrives on an exit that names no level that exists, that one should lead back. */
static void match_broken_exit(const pf_arrival *arrival, pf_world_node *source) {
    if (!arrival->spawn.way_back) return;
    pf_world_link *back = &arrival->node->links[arrival->spawn.way_back - 1];
    if (!back->target && pf_is_broken(back)) back->meant_for = source;
}

/* A start belongs to every agent. */
static pf_status connect_link(arrival_table *table, pf_world_node *source, pf_world_link *link) {
    pf_world_level *target = link->target;
    if (!target || link->has_landings) return PF_OK;
    link->arrivals =
        pf_arena_allocate(&source->owner->arena, target->node_count, sizeof(pf_arrival *));
    if (!link->arrivals) return PF_NO_MEMORY;
    for (size_t i = 0; i < target->node_count; i++) {
        if (link->exit && source != node_for_agent(source->owner, target->nodes[i].agent)) continue;
        PF_TRY(find_arrival(table, &target->nodes[i], source, link, &link->arrivals[i]));
        if (link->exit) match_broken_exit(link->arrivals[i], source);
        if (!link->exit || pf_level_config(target->level)->check.start_at_arrivals)
            pf_reach_arrival(link->arrivals[i], source->owner, link);
    }
    return PF_OK;
}

static pf_status connect_level(arrival_table *table, pf_world_level *level) {
    for (size_t i = 0; i < pf_level_config(level->level)->check.start_count; i++)
        PF_TRY(connect_link(table, level->nodes, &level->starts[i]));
    for (pf_world_node *node = level->nodes; node < level->nodes + level->node_count; node++)
        for (size_t i = 0; i < node->link_count; i++)
            PF_TRY(connect_link(table, node, &node->links[i]));
    return PF_OK;
}

pf_status pf_connect_world(pf_world *world) {
    for (uint32_t i = 0; i < world->count; i++) {
        pf_world_level *level = world->levels[i];
        level->number = i;
        for (size_t j = 0; j < level->node_count; j++) PF_TRY(add_placed_arrival(&level->nodes[j]));
    }
    PF_TRY(pf_each_world_node(world, pf_join_side_view_levels, world));
    arrival_table table = {.places.allocator = *world->allocator,
                           .key.allocator = *world->allocator};
    pf_status status = PF_OK;
    for (size_t i = 0; i < world->count && status == PF_OK; i++)
        status = connect_level(&table, world->levels[i]);
    world->has_arrivals = table.places.count > 0;
    pf_index_free(&table.places);
    pf_free(world->allocator, table.arrivals);
    pf_text_free(&table.key);
    return status == PF_OK && world->has_arrivals ? pf_number_colours(world) : status;
}

/* ---- Preparing one level ---- */

/* `colours` has a bit for each colour of door that the arrivals have the key to. */
static pf_status precompute_exits(pf_world_node *node, uint64_t colours) {
    pf_puzzle *puzzle = node->puzzle;
    pf_arena *arena = &node->owner->arena;
    pf_exit_list *lists = pf_arena_allocate(&puzzle->arena, puzzle->spawn_count, sizeof *lists);
    pf_known_exits *known = pf_arena_allocate(arena, puzzle->spawn_count, sizeof *known);
    uint64_t *keys = pf_arena_allocate(arena, pf_bitset_words(node->colours.count), sizeof *keys);
    if (!lists || !known || !keys) return PF_NO_MEMORY;
    *keys = colours;
    for (size_t i = 0; i < puzzle->spawn_count; i++) {
        known[i].keys = puzzle->spawns[i].keys = colours ? keys : NULL;
        PF_TRY(pf_place_spawn(puzzle, &puzzle->spawns[i]));
        known[i].has_room = puzzle->spawns[i].positions.count > 0;
    }
    const pf_status status = pf_list_exits_by_spawn(node->search, arena, lists);
    for (pf_arrival *arrival = node->arrivals; arrival; arrival = arrival->next) {
        known->exits = *lists++;
        known->next = arrival->known;
        arrival->known = known++;
    }
    node->is_past_limit |= status == PF_PAST_LIMIT;
    return status == PF_NO_MEMORY ? status : PF_OK;
}

/* An arrival on an exit is that exit's own fault. Any other is the fault of the exits that lead to
 * it. Only a level with no report of its own needs to know of those that are walled in. */
static pf_status find_obstruction(pf_arrival *arrival, const pf_spawn *placed) {
    const pf_puzzle *puzzle = arrival->node->puzzle;
    pf_world_level *level = arrival->node->owner;
    if (arrival->fault || placed->over_border) return PF_OK;
    if (!level->is_reported) {
        PF_TRY(pf_is_walled_in(puzzle, placed, &arrival->is_blocked));
        arrival->is_blocked |= placed->positions.count == 0;
    }
    if (placed->positions.count > 0 || !pf_is_placed_by_exit(placed)) return PF_OK;
    pf_text text = {.allocator = level->arena.allocator};
    pf_describe_obstruction(puzzle, placed, &text);
    arrival->obstruction = pf_move_to_arena(&level->arena, &text);
    return arrival->obstruction ? PF_OK : PF_NO_MEMORY;
}

/* Each arrival is added with every key, so that the search has nodes for all its positions. */
static pf_status add_all_arrivals(pf_world_node *node) {
    pf_puzzle *puzzle = node->puzzle;
    uint64_t *every_key = NULL;
    if (node->colours.count > 0) {
        every_key = pf_arena_allocate(&puzzle->arena, pf_bitset_words(node->colours.count),
                                      sizeof *every_key);
        if (!every_key) return PF_NO_MEMORY;
    }
    for (size_t i = 0; i < node->colours.count; i++) pf_bitset_add(every_key, i);
    puzzle->carried = node->colours;
    puzzle->exports_keys = every_key != NULL;
    for (pf_arrival *arrival = node->arrivals; arrival; arrival = arrival->next) {
        pf_spawn spawn = arrival->spawn;
        spawn.keys = every_key;
        PF_TRY(pf_add_spawn(puzzle, spawn));
        PF_TRY(find_obstruction(arrival, &puzzle->spawns[puzzle->spawn_count - 1]));
    }
    return PF_OK;
}

static pf_status prepare_node(pf_world_node *node) {
    const pf_allocator *allocator = &node->owner->arena.allocator;
    node->puzzle = pf_allocate(allocator, 1, sizeof *node->puzzle);
    if (!node->puzzle) return PF_NO_MEMORY;
    pf_crossings crossings = node->crossings;
    crossings.exits.count = node->link_count;
    PF_TRY(pf_puzzle_init(node->puzzle, node->owner->level, node->agent, &crossings, NULL));
    PF_TRY(add_all_arrivals(node));
    if (node->puzzle->usable_spawn_count == 0) return PF_UNREACHABLE;
    node->search = pf_allocate(allocator, 1, sizeof *node->search);
    if (!node->search) return PF_NO_MEMORY;
    PF_TRY(pf_reach_init(node->search, node->puzzle, (pf_cells){0}));
    if (node->door_colour_count > MAX_PRECOMPUTED_COLOURS) return PF_OK;
    for (uint64_t colours = 0; colours >> node->door_colour_count == 0; colours++)
        PF_TRY(precompute_exits(node, colours));
    pf_release_node_search(node);
    return PF_OK;
}

/* A level that an agent cannot play says so in its own report. */
pf_status pf_prepare_world_level(const pf_world *world, pf_world_level *level) {
    if (!world->has_arrivals && level->is_reported) return PF_OK;
    for (pf_world_node *node = level->nodes; node < level->nodes + level->node_count; node++) {
        const pf_status status = prepare_node(node);
        if (status != PF_OK) pf_release_node_search(node);
        if (status == PF_NO_MEMORY) return status;
        node->is_past_limit |= status == PF_PAST_LIMIT;
    }
    return PF_OK;
}

/* ---- Checking one level ---- */

bool pf_is_stranded(const pf_arrival *arrival) {
    bool has_room = false;
    for (const pf_known_exits *known = arrival->known; known; known = known->next) {
        if (known->is_brought && known->exits.count > 0) return false;
        has_room |= known->is_brought && known->has_room;
    }
    if (!has_room || !pf_is_placed_by_exit(&arrival->spawn) || arrival->node->owner->is_undecided)
        return false;
    for (size_t i = 0; i < arrival->node->exits.count; i++)
        if (arrival->node->links[i].is_reached) return true;
    return false;
}

static bool has_better_keys(const pf_arrival *arrival, const pf_known_exits *known) {
    const size_t words = pf_bitset_words(arrival->node->colours.count);
    for (const pf_known_exits *other = arrival->known; other; other = other->next)
        if (other != known && other->is_brought && other->keys &&
            (!known->keys || pf_bitset_contains(other->keys, known->keys, words)))
            return true;
    return false;
}

static pf_status add_arrival(pf_puzzle *puzzle, pf_spawn *spawn) {
    PF_TRY(pf_add_spawn(puzzle, *spawn));
    /* A shut door on a border is no fault. It only keeps the player out. */
    if (spawn->over_border && puzzle->spawns[puzzle->spawn_count - 1].positions.count == 0 &&
        (spawn->is_landing || pf_marker_at(puzzle->doors, spawn->cell)))
        puzzle->spawn_count--;
    else
        spawn->is_alternative = true;
    return PF_OK;
}

pf_status pf_add_starts(const pf_world_node *node, pf_puzzle *puzzle) {
    PF_TRY(pf_add_placed_spawns(puzzle));
    if (!node) return PF_OK;
    for (const pf_arrival *arrival = node->arrivals->next; arrival; arrival = arrival->next) {
        if (!arrival->is_reached) continue;
        pf_spawn spawn = arrival->spawn;
        spawn.is_reported_at_exit &= arrival->obstruction || pf_is_stranded(arrival);
        puzzle->carried = (pf_names){node->colours.items, node->door_colour_count};
        bool is_added = false;
        for (const pf_known_exits *known = arrival->known; known; known = known->next) {
            if (!known->is_brought || has_better_keys(arrival, known)) continue;
            spawn.keys = known->keys;
            is_added = true;
            PF_TRY(add_arrival(puzzle, &spawn));
        }
        if (!is_added) PF_TRY(add_arrival(puzzle, &spawn));
    }
    return PF_OK;
}
