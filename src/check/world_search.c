/* Walking a world from arrival to arrival, and finding the parts of each level that no walk joins.
 *
 * The walk is a multi-label search with dominance, as for resource-constrained shortest paths
 * (Irnich and Desaulniers 2005). Each label is the keys of one real walk, so keys from routes that
 * exclude each other never add up. The largest key set is expanded first: it soon dominates the
 * rest, and a world whose keys can all be collected is crossed only a few times.
 *
 * Invariant: the labels of an arrival are an antichain: none contains another. */
#include <assert.h>

#include "check/world.h"

typedef struct {
    pf_arrival *arrival; /* NULL once another label dominates it */
    uint32_t next;       /* another of the same arrival */
} key_label;

struct pf_world_walk {
    const pf_world *world;
    pf_arena arena;
    size_t words; /* of a key set */
    key_label *labels;
    uint64_t *key_sets; /* for each label */
    uint32_t label_count;
    pf_node_heap heap;
    uint64_t *leaving, *arriving; /* key sets, on their way through a link */
    uint64_t *local; /* a key set in one node's numbering of colours, which is never larger */
    int64_t work;
    bool is_trial;             /* it only finds out which arrivals have labels */
    pf_cause *cause;           /* the fault that it has last been let past, or NULL */
    pf_world_node *approached; /* the first of a list */
};

static uint64_t *keys_of(const pf_world_walk *walk, uint32_t label) {
    return walk->key_sets + label * walk->words;
}

/* Adds the key set `arriving` to the arrival's labels, unless one of those contains it. */
static pf_status add_label(pf_world_walk *walk, pf_arrival *arrival) {
    bool dominates = false;
    for (uint32_t *label = &arrival->first_label; *label != PF_ABSENT;) {
        key_label *other = &walk->labels[*label];
        walk->work -= (int64_t)walk->words;
        if (pf_bitset_contains(keys_of(walk, *label), walk->arriving, walk->words)) {
            assert(!dominates);
            return PF_OK;
        }
        if (pf_bitset_contains(walk->arriving, keys_of(walk, *label), walk->words)) {
            dominates = true;
            other->arrival = NULL;
            *label = other->next;
        } else {
            label = &other->next;
        }
    }
    (void)dominates;
    const uint32_t label = walk->label_count;
    if (label >= PF_MAX_STORED || label * walk->words >= 4 * PF_MAX_STORED) return PF_PAST_LIMIT;
    PF_TRY(PF_RESERVE(&walk->arena.allocator, walk->labels, label + 1));
    PF_TRY(PF_RESERVE(&walk->arena.allocator, walk->key_sets, (label + 1) * walk->words));
    memcpy(keys_of(walk, label), walk->arriving, walk->words * sizeof(uint64_t));
    walk->labels[label] = (key_label){arrival, arrival->first_label};
    arrival->first_label = walk->label_count++;
    const double size = pf_bitset_count(walk->arriving, walk->words);
    return pf_node_heap_push(&walk->arena.allocator, &walk->heap, (pf_queued_node){-size, label});
}

static void approach(pf_world_walk *walk, pf_world_node *node, pf_world_node *source,
                     pf_world_link *link) {
    if (!node || node->is_approached || walk->is_trial) return;
    node->is_approached = true;
    node->came_from = source;
    node->way_in = link;
    node->next_approached = walk->approached;
    walk->approached = node;
}

/* A player who is sent to a level's placed spawns starts afresh, and those are already reached. */
static pf_status take_link(pf_world_walk *walk, pf_world_node *node, pf_world_link *link) {
    approach(walk, link->meant_for, node, link);
    if (!link->arrivals) return PF_OK;
    const uint32_t live = link->target->live_colours;
    memset(walk->arriving, 0, walk->words * sizeof(uint64_t));
    memcpy(walk->arriving, walk->leaving, pf_bitset_words(live) * sizeof(uint64_t));
    walk->arriving[live / 64] &= (UINT64_C(1) << live % 64) - 1;
    for (size_t i = 0; i < link->target->node_count; i++) {
        pf_arrival *arrival = link->arrivals[i];
        if (arrival) approach(walk, arrival->node, node, link);
        if (!arrival || arrival->fault || arrival->spawn.kind == PF_PLACED_SPAWN) continue;
        if (!arrival->node->is_settled) pf_reach_arrival(arrival, node->owner, link);
        PF_TRY(add_label(walk, arrival));
    }
    walk->work -= (int64_t)(walk->words + node->colours.count);
    return walk->work < 0 ? PF_PAST_LIMIT : PF_OK;
}

static pf_status search_level(pf_world_walk *walk, pf_arrival *arrival, const uint64_t *keys) {
    pf_world_node *node = arrival->node;
    pf_arena *arena = &node->owner->arena;
    pf_spawn spawn = arrival->spawn;
    pf_known_exits *known = pf_arena_allocate(arena, 1, sizeof *known);
    if (keys)
        spawn.keys =
            pf_arena_duplicate(arena, keys, pf_bitset_words(node->colours.count), sizeof *keys);
    if (!known || (keys && !spawn.keys)) return PF_NO_MEMORY;
    *known = (pf_known_exits){.keys = spawn.keys, .next = arrival->known};
    arrival->known = known;
    PF_TRY(pf_place_spawn(node->puzzle, &spawn));
    known->has_room = spawn.positions.count > 0;
    node->puzzle->work = walk->work;
    const pf_status status = pf_list_exits(node->search, &spawn, arena, &known->exits);
    walk->work = node->puzzle->work;
    return status;
}

/* Only the keys to its own doors change what a level leads to, so its search is cached by those. */
static pf_status find_exits(pf_world_walk *walk, uint32_t label, pf_known_exits **found) {
    pf_arrival *arrival = walk->labels[label].arrival;
    const pf_world_node *node = arrival->node;
    *found = arrival->known;
    const size_t words = pf_bitset_words(node->colours.count);
    const uint64_t *keys = NULL;
    memset(walk->local, 0, words * sizeof *walk->local);
    for (size_t i = 0; i < node->door_colour_count; i++) {
        if (!pf_bitset_has(keys_of(walk, label), node->colour_bits[i])) continue;
        pf_bitset_add(walk->local, i);
        keys = walk->local;
    }
    for (; *found; *found = (*found)->next, walk->work--) {
        const uint64_t *known = (*found)->keys;
        if (known && keys ? memcmp(known, keys, words * sizeof *keys) == 0 : known == keys)
            return PF_OK;
    }
    if (!node->search) return PF_OK;
    PF_TRY(search_level(walk, arrival, keys));
    *found = arrival->known;
    return PF_OK;
}

static void take_every_key_of(pf_world_walk *walk, const pf_world_node *node) {
    for (size_t i = 0; i < node->key_bit_count; i++)
        pf_bitset_add(walk->leaving, node->key_bits[i]);
}

static pf_status bypass_level(pf_world_walk *walk, uint32_t label, pf_world_node *node) {
    memcpy(walk->leaving, keys_of(walk, label), walk->words * sizeof(uint64_t));
    take_every_key_of(walk, node);
    for (size_t i = 0; i < node->link_count; i++)
        if (node->links[i].is_taken) PF_TRY(take_link(walk, node, &node->links[i]));
    return PF_OK;
}

static void reach_exit(const pf_world_walk *walk, const pf_world_node *node, pf_world_link *link) {
    if (walk->is_trial || link->is_taken) return;
    link->is_taken = true;
    link->is_reached = !node->is_settled;
    if (node->is_settled) link->cut_off_by = walk->cause;
}

static pf_status expand_label(pf_world_walk *walk, uint32_t label) {
    pf_world_node *node = walk->labels[label].arrival->node;
    if (node->is_bypassed) return bypass_level(walk, label, node);
    pf_known_exits *known = NULL;
    PF_TRY(find_exits(walk, label, &known));
    if (!known) return PF_OK;
    known->is_brought |= !node->is_settled;
    if (known->has_room && !node->is_entered && !walk->is_trial) {
        node->is_entered = true;
        node->cut_off_by = walk->cause;
    }
    const size_t local_words = pf_bitset_words(node->colours.count);
    for (size_t i = 0; i < known->exits.count; i++) {
        memcpy(walk->leaving, keys_of(walk, label), walk->words * sizeof(uint64_t));
        for (size_t colour = 0; colour < node->colours.count; colour++)
            if (pf_bitset_has(known->exits.keys + i * local_words, colour))
                pf_bitset_add(walk->leaving, node->colour_bits[colour]);
        reach_exit(walk, node, &node->links[known->exits.items[i]]);
        PF_TRY(take_link(walk, node, &node->links[known->exits.items[i]]));
    }
    return PF_OK;
}

static pf_status add_starts(void *context, pf_world_node *node) {
    for (pf_arrival *arrival = node->arrivals; arrival; arrival = arrival->next) {
        if (!arrival->is_reached) continue;
        approach(context, node, NULL, NULL);
        PF_TRY(add_label(context, arrival));
    }
    return PF_OK;
}

static pf_status add_spawns_and_named_starts(void *context, pf_world_node *node) {
    for (pf_arrival *arrival = node->arrivals; arrival; arrival = arrival->next)
        if (arrival->is_reached && arrival->spawn.kind != PF_ARRIVAL)
            PF_TRY(add_label(context, arrival));
    return PF_OK;
}

static pf_status expand_labels(pf_world_walk *walk) {
    while (walk->heap.count > 0) {
        const uint32_t label = pf_node_heap_pop(&walk->heap).node;
        if (walk->labels[label].arrival) PF_TRY(expand_label(walk, label));
    }
    return PF_OK;
}

static pf_status unreach_labelled_arrivals(void *context, pf_world_node *node) {
    (void)context;
    for (pf_arrival *arrival = node->arrivals; arrival; arrival = arrival->next) {
        if (arrival->first_label != PF_ABSENT && arrival->spawn.kind == PF_ARRIVAL)
            arrival->is_reached = false;
        arrival->first_label = PF_ABSENT;
        for (pf_known_exits *known = arrival->known; known; known = known->next)
            known->is_brought = false;
    }
    return PF_OK;
}

/* With `start = arrivals`, a walk could begin behind a locked door and fetch its key from there.
 * So an arrival is no start if a walk with every key leads to it from a spawn or a named start. */
static pf_status drop_starts_behind_doors(pf_world_walk *walk) {
    memset(walk->arriving, 0xFF, walk->words * sizeof(uint64_t));
    walk->is_trial = true;
    PF_TRY(pf_each_world_node(walk->world, add_spawns_and_named_starts, walk));
    const pf_status status = expand_labels(walk);
    pf_each_world_node(walk->world, unreach_labelled_arrivals, NULL);
    memset(walk->arriving, 0, walk->words * sizeof(uint64_t));
    walk->label_count = 0;
    walk->is_trial = false;
    return status;
}

static bool starts_at_arrivals(const pf_world *world) {
    for (size_t i = 0; i < world->count; i++)
        if (pf_level_config(world->levels[i]->level)->check.start_at_arrivals) return true;
    return false;
}

static pf_status walk_world(pf_world_walk *walk) {
    walk->leaving = pf_arena_allocate(&walk->arena, 3 * walk->words, sizeof(uint64_t));
    if (!walk->leaving) return PF_NO_MEMORY;
    walk->arriving = walk->leaving + walk->words;
    walk->local = walk->arriving + walk->words;
    if (walk->world->colour_count > 0 && starts_at_arrivals(walk->world))
        PF_TRY(drop_starts_behind_doors(walk));
    PF_TRY(pf_each_world_node(walk->world, add_starts, walk));
    return expand_labels(walk);
}

/* ---- Walking on past a fault ---- */

pf_world_node *pf_next_approached(pf_world_walk *walk) {
    pf_world_node *node = walk->approached;
    if (node) walk->approached = node->next_approached;
    return node;
}

/* Nothing is known of how a player comes to a level that has no labels, so they get every key. */
static void take_keys_held_in(pf_world_walk *walk, const pf_world_node *node) {
    bool has_labels = false;
    memset(walk->leaving, 0, walk->words * sizeof(uint64_t));
    for (const pf_arrival *arrival = node->arrivals; arrival; arrival = arrival->next) {
        for (uint32_t label = arrival->first_label; label != PF_ABSENT;
             label = walk->labels[label].next, walk->work -= (int64_t)walk->words) {
            for (size_t i = 0; i < walk->words; i++) walk->leaving[i] |= keys_of(walk, label)[i];
            has_labels = true;
        }
    }
    if (!has_labels) memset(walk->leaving, 0xFF, walk->words * sizeof(uint64_t));
    take_every_key_of(walk, node);
}

pf_status pf_walk_past(pf_world_walk *walk, pf_cause *cause, const pf_world_node *holder,
                       pf_world_node *node, pf_world_link *link) {
    walk->cause = cause;
    take_keys_held_in(walk, holder);
    take_every_key_of(walk, node);
    link->is_taken = true;
    PF_TRY(take_link(walk, node, link));
    for (size_t i = node->exits.count; i < node->link_count; i++) {
        if (node->links[i].exit != link->exit) continue;
        node->links[i].is_taken = true;
        PF_TRY(take_link(walk, node, &node->links[i]));
    }
    return expand_labels(walk);
}

/* ---- The connected components of a level's exits ----
 *
 * Two exits are joined if one place in the world leads to both. A breadth-first search runs
 * backwards from all of a level's exits at once, and merges two components where their frontiers
 * meet. That is usually one step away, at an arrival that reaches both. */

typedef struct {
    const pf_world_node *node; /* whose search last visited it */
    uint32_t exit;             /* from which */
} backward_visit;

typedef struct {
    pf_digraph graph; /* of exits, lists of exits and arrivals, with its edges reversed */
    backward_visit *visits;
    uint32_t *queue;
    int64_t work;
} component_search;

static pf_status add_reverse_edge(component_search *search, const void *from, const void *to) {
    return pf_digraph_join(&search->graph, (uintptr_t)to, (uintptr_t)from);
}

static pf_status add_list_edges(component_search *search, const pf_arrival *arrival,
                                pf_exit_list list) {
    if (list.count == 0) return PF_OK;
    const bool is_shared = pf_digraph_find(&search->graph, list.items) != PF_ABSENT;
    for (size_t i = 0; i < list.count && !is_shared; i++) {
        pf_world_link *link = &arrival->node->links[list.items[i]];
        link->component = list.items[i];
        PF_TRY(add_reverse_edge(search, list.items, link));
    }
    return add_reverse_edge(search, arrival, list.items);
}

static pf_status add_arrival_edges(component_search *search, const void *from,
                                   const pf_world_link *link) {
    for (size_t i = 0; link->arrivals && i < link->target->node_count; i++)
        if (link->arrivals[i]) PF_TRY(add_reverse_edge(search, from, link->arrivals[i]));
    return PF_OK;
}

/* Named starts count as joined, so one extra node, keyed by the search's address, leads to each. */
static pf_status add_node_edges(void *context, pf_world_node *node) {
    for (const pf_arrival *arrival = node->arrivals; arrival; arrival = arrival->next)
        for (const pf_known_exits *known = arrival->known; known; known = known->next)
            if (known->is_brought) PF_TRY(add_list_edges(context, arrival, known->exits));
    for (const pf_world_link *link = node->links; link < node->links + node->link_count; link++)
        if (link->component != PF_ABSENT) PF_TRY(add_arrival_edges(context, link, link));
    for (size_t i = 0; i < pf_level_config(node->owner->level)->check.start_count; i++)
        PF_TRY(add_arrival_edges(context, context, &node->owner->starts[i]));
    return PF_OK;
}

/* Union-find, with path halving. */
static uint32_t find_component(pf_world_link *links, uint32_t exit) {
    while (links[exit].component != exit)
        exit = links[exit].component = links[links[exit].component].component;
    return exit;
}

static bool merge_components(pf_world_link *links, uint32_t one, uint32_t other) {
    one = find_component(links, one);
    other = find_component(links, other);
    links[PF_MAX(one, other)].component = PF_MIN(one, other);
    return one != other;
}

static pf_status find_node_components(void *context, pf_world_node *node) {
    component_search *search = context;
    const pf_digraph *graph = &search->graph;
    uint32_t end = 0;
    for (uint32_t exit = 0; exit < node->exits.count; exit++) {
        if (node->links[exit].component == PF_ABSENT) continue;
        search->queue[end] = pf_digraph_find(&search->graph, &node->links[exit]);
        search->visits[search->queue[end++]] = (backward_visit){node, exit};
    }
    for (uint32_t next = 0, component_count = end; next < end && component_count > 1; next++) {
        const backward_visit from = search->visits[search->queue[next]];
        uint32_t edge = graph->nodes[search->queue[next]].edges;
        for (; edge != PF_ABSENT; edge = graph->edges[edge].next, search->work--) {
            backward_visit *visit = &search->visits[graph->edges[edge].to];
            if (visit->node == node) {
                component_count -= merge_components(node->links, from.exit, visit->exit);
            } else {
                *visit = from;
                search->queue[end++] = graph->edges[edge].to;
            }
        }
    }
    for (uint32_t exit = 0; exit < node->exits.count; exit++)
        if (node->links[exit].component != PF_ABSENT)
            node->links[exit].component = find_component(node->links, exit);
    return search->work < 0 ? PF_PAST_LIMIT : PF_OK;
}

static pf_status find_components(const pf_world *world) {
    component_search search = {.graph.names.allocator = *world->allocator, .work = PF_MAX_WORK};
    pf_status status = pf_each_world_node(world, add_node_edges, &search);
    const uint32_t count = search.graph.node_count;
    search.visits = pf_allocate_zeroed(world->allocator, count, sizeof *search.visits);
    search.queue = pf_allocate(world->allocator, count, sizeof *search.queue);
    if (!search.visits || !search.queue) status = PF_NO_MEMORY;
    if (status == PF_OK) status = pf_each_world_node(world, find_node_components, &search);
    pf_free(world->allocator, search.visits);
    pf_free(world->allocator, search.queue);
    pf_digraph_free(&search.graph);
    return status;
}

/* ---- The whole search ---- */

static pf_status find_past_limit(void *context, pf_world_node *node) {
    (void)context;
    return node->is_past_limit ? PF_PAST_LIMIT : PF_OK;
}

static pf_status release_search(void *context, pf_world_node *node) {
    (void)context;
    pf_release_node_search(node);
    return PF_OK;
}

/* A search for causes that is past the limit leaves the remaining levels to fail by themselves. */
static pf_status search_world(const pf_world *world, pf_world_walk *walk) {
    pf_status status = walk_world(walk);
    if (status == PF_OK) status = pf_each_world_node(world, find_past_limit, NULL);
    if (status == PF_NO_MEMORY) return status;
    const pf_status joined = find_components(world);
    if (joined != PF_OK) status = joined;
    for (size_t i = 0; i < world->count; i++) world->levels[i]->is_undecided = status != PF_OK;
    walk->work = PF_MAX_WORK;
    return status == PF_OK ? pf_find_causes(world, walk) : status;
}

pf_status pf_search_world(const pf_world *world) {
    if (!world->has_arrivals) return PF_OK;
    pf_world_walk walk = {.world = world,
                          .arena.allocator = *world->allocator,
                          .words = pf_bitset_words(world->colour_count),
                          .work = PF_MAX_WORK};
    const pf_status status = search_world(world, &walk);
    pf_free(world->allocator, walk.labels);
    pf_free(world->allocator, walk.key_sets);
    pf_free(world->allocator, walk.heap.items);
    pf_arena_free(&walk.arena);
    pf_each_world_node(world, release_search, NULL);
    return status == PF_NO_MEMORY ? status : PF_OK;
}
