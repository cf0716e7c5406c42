/* Root causes: the faults that keep a player from the rest of a world, and what each cuts off.
 *
 * Once the walk from the starts has ended, one level that it is stuck in is blamed, and the walk
 * goes on from that level's exits as though it had been fixed. That is repeated until the walk has
 * been everywhere. What it reaches meanwhile is cut off by that level, and is not itself at fault.
 *
 * Levels are blamed in topological order of what each one's exits could lead to, by strongly
 * connected components (Tarjan 1972). Within a component any of them could be the fault, and the
 * one with the fewest cells to open comes first. Levels that nothing leads to come last.
 *
 * Invariant: a cause lies in a level that was blamed before any that it cuts off. */
#include <assert.h>

#include "check/solver/repair.h"
#include "check/world.h"

enum {
    MAX_CAUSES_OF_A_LEVEL = 64, /* with more walls in a row, it is listed by the nearest */
    NO_FIX = PF_MAX_SIDE * 4,
};

typedef struct {
    const pf_world *world;
    pf_world_walk *walk;
    pf_arena arena;
    pf_digraph graph;      /* of the nodes that the walk left unfinished, and colours of key */
    uint32_t *components;  /* of each of those */
    uint32_t *order;       /* by rising component */
    uint32_t *sizes;       /* of each component */
    pf_world_node **nodes; /* NULL for a colour */
    pf_node_heap candidates;
} cause_search;

static bool is_unfinished(const pf_world_node *node) {
    for (size_t i = 0; i < node->exits.count; i++)
        if (!node->links[i].is_taken) return true;
    return !node->is_entered && !node->is_bypassed;
}

/* ---- What could lead to what ---- */

/* A node's name is its address, which is never as high as this. */
static uint64_t name_of_colour(uint32_t bit) {
    return UINT64_MAX - bit;
}

static pf_status add_edges(void *context, pf_world_node *node) {
    cause_search *search = context;
    const uint64_t name = (uintptr_t)node;
    node->is_settled = node->is_entered;
    if (!is_unfinished(node)) return PF_OK;
    PF_TRY(pf_digraph_join(&search->graph, name, name));
    for (const pf_world_link *link = node->links; link < node->links + node->link_count; link++)
        for (size_t i = 0; link->arrivals && i < link->target->node_count; i++)
            if (link->arrivals[i] && !link->arrivals[i]->is_reached)
                PF_TRY(pf_digraph_join(&search->graph, name, (uintptr_t)link->arrivals[i]->node));
    for (size_t i = 0; i < node->key_bit_count; i++)
        PF_TRY(pf_digraph_join(&search->graph, name, name_of_colour(node->key_bits[i])));
    for (size_t i = 0; i < node->door_colour_count; i++)
        PF_TRY(pf_digraph_join(&search->graph, name_of_colour(node->colour_bits[i]), name));
    return PF_OK;
}

static pf_status note_node(void *context, pf_world_node *node) {
    cause_search *search = context;
    const uint32_t number = pf_digraph_find(&search->graph, node);
    if (number == PF_ABSENT) return PF_OK;
    search->nodes[number] = node;
    search->sizes[search->components[number]]++;
    return PF_OK;
}

static pf_status order_nodes(cause_search *search) {
    PF_TRY(pf_each_world_node(search->world, add_edges, search));
    const size_t count = search->graph.node_count;
    search->components = pf_arena_allocate(&search->arena, 3 * count, sizeof(uint32_t));
    search->nodes = pf_arena_allocate(&search->arena, count, sizeof(pf_world_node *));
    if (!search->components || !search->nodes) return PF_NO_MEMORY;
    search->order = search->components + count;
    search->sizes = search->order + count;
    PF_TRY(pf_strong_components(&search->graph, search->components, search->order));
    return pf_each_world_node(search->world, note_node, search);
}

/* ---- Which level to blame next ---- */

static pf_status find_smallest_fix(const pf_world_node *node, pf_solution *solution,
                                   size_t *cells) {
    pf_exit_repair *repairs =
        pf_arena_allocate(&solution->puzzle->arena, node->exits.count, sizeof *repairs);
    if (!repairs) return PF_NO_MEMORY;
    size_t count = 0;
    for (uint32_t i = 0; i < node->exits.count && count < PF_MAX_REPAIRS; i++)
        if (solution->exits_unreachable[i] && node->links[i].target) repairs[count++].exit = i;
    if (count > 0) PF_TRY(pf_find_repairs(solution, repairs, count));
    for (size_t i = 0; i < count; i++) {
        const size_t size = repairs[i].fix.count + repairs[i].blocks.count;
        if (size > 0) *cells = PF_MIN(*cells, size);
    }
    return PF_OK;
}

static pf_status measure_fault(const pf_world_node *node, size_t *cells) {
    pf_puzzle puzzle;
    pf_solution solution = {0};
    *cells = NO_FIX;
    pf_status status =
        pf_puzzle_init(&puzzle, node->owner->level, node->agent, &node->crossings, NULL);
    if (status == PF_OK) status = pf_add_starts(node, &puzzle);
    if (status == PF_OK) status = pf_solve(&solution, &puzzle, NULL, NULL);
    if (status == PF_OK) status = find_smallest_fix(node, &solution, cells);
    pf_solution_free(&solution);
    pf_puzzle_free(&puzzle);
    return status;
}

/* A level that cannot be entered at all is at fault beyond doubt. */
static pf_status add_candidate(cause_search *search, const pf_world_node *node) {
    const uint32_t number = pf_digraph_find(&search->graph, node);
    const uint32_t component = search->components[number];
    size_t cells = 0;
    if (node->is_entered && search->sizes[component] > 1) PF_TRY(measure_fault(node, &cells));
    const double rank = (double)cells - (double)component * (NO_FIX + 1);
    return pf_node_heap_push(&search->arena.allocator, &search->candidates,
                             (pf_queued_node){rank, number});
}

/* ---- Blaming a level ---- */

static pf_status make_cause(pf_world_node *node, const pf_marker *exit, pf_check_rule rule,
                            pf_cause **cause) {
    if (*cause) return PF_OK;
    *cause = pf_arena_duplicate(&node->owner->arena,
                                &(pf_cause){.node = node, .exit = exit, .rule = rule}, 1,
                                sizeof **cause);
    return *cause ? PF_OK : PF_NO_MEMORY;
}

/* The fault may hide a key as well, so the exits that were reached are then taken again. */
static pf_status blame_exits(cause_search *search, pf_world_node *node) {
    pf_cause *last = NULL;
    for (pf_world_link *link = node->links; link < node->links + node->exits.count; link++) {
        if (link->is_taken) continue;
        PF_TRY(make_cause(node, link->exit, PF_RULE_EXIT_UNREACHABLE, &link->cause));
        last = link->cause;
        PF_TRY(pf_walk_past(search->walk, last, node, node, link));
    }
    for (size_t i = 0; node->key_bit_count > 0 && i < node->exits.count; i++)
        PF_TRY(pf_walk_past(search->walk, last, node, node, &node->links[i]));
    return PF_OK;
}

static bool leads_into_obstruction(const pf_world_link *link, const pf_world_node *node) {
    const pf_arrival *arrival = link->arrivals[node - node->owner->nodes];
    return link->is_reached && arrival->obstruction;
}

/* A level that nobody can stand in is cut off by the exit that should lead there, if that is at
 * fault. Otherwise it is at fault itself. */
static pf_status blame_way_in(cause_search *search, pf_world_node *node) {
    pf_world_link *way_in = node->way_in;
    if (way_in && (pf_is_broken(way_in) || leads_into_obstruction(way_in, node))) {
        PF_TRY(make_cause(node->came_from, way_in->exit,
                          pf_is_broken(way_in) ? PF_RULE_LINK_BROKEN : PF_RULE_SPAWN_BLOCKED,
                          &way_in->cause));
        node->cut_off_by = way_in->cause;
    } else {
        const bool has_spawn = way_in ? !pf_is_border_exit(way_in->exit) : node->is_approached;
        PF_TRY(make_cause(node, NULL, has_spawn ? PF_RULE_SPAWN_BLOCKED : PF_RULE_NO_SPAWN,
                          &node->cause));
        if (way_in) node->cut_off_by = way_in->cause ? way_in->cause : way_in->cut_off_by;
        if (way_in && !node->cut_off_by) node->cut_off_by = node->came_from->cut_off_by;
    }
    for (pf_world_link *link = node->links; link < node->links + node->exits.count; link++)
        PF_TRY(pf_walk_past(search->walk, node->cause ? node->cause : node->cut_off_by,
                            way_in ? node->came_from : node, node, link));
    return PF_OK;
}

static pf_status blame(cause_search *search, pf_world_node *node) {
    if (!node || !is_unfinished(node)) return PF_OK;
    node->is_settled = node->is_bypassed = true;
    return node->is_entered ? blame_exits(search, node) : blame_way_in(search, node);
}

static pf_status blame_candidates(cause_search *search) {
    for (;;) {
        for (pf_world_node *node; (node = pf_next_approached(search->walk));)
            if (is_unfinished(node)) PF_TRY(add_candidate(search, node));
        if (search->candidates.count == 0) return PF_OK;
        PF_TRY(blame(search, search->nodes[pf_node_heap_pop(&search->candidates).node]));
    }
}

static pf_status blame_levels(cause_search *search) {
    PF_TRY(order_nodes(search));
    PF_TRY(blame_candidates(search));
    for (uint32_t i = search->graph.node_count; i-- > 0;) {
        PF_TRY(blame(search, search->nodes[search->order[i]]));
        PF_TRY(blame_candidates(search));
    }
    return PF_OK;
}

/* ---- What each cause cuts off ---- */

/* The first pass counts the levels, and the second lists them. */
static pf_status add_to_causes(void *is_listing, pf_world_node *node) {
    pf_cause *cause = node->cut_off_by;
    for (int i = 0; cause && i < MAX_CAUSES_OF_A_LEVEL; i++, cause = cause->node->cut_off_by) {
        assert(cause->node != node);
        if (is_listing && !cause->cuts_off) {
            cause->cuts_off = pf_arena_allocate(&cause->node->owner->arena, cause->cuts_off_count,
                                                sizeof *cause->cuts_off);
            cause->cuts_off_count = 0;
            if (!cause->cuts_off) return PF_NO_MEMORY;
        }
        if (is_listing)
            cause->cuts_off[cause->cuts_off_count] = pf_place_in_world(node->owner, NULL);
        cause->cuts_off_count++;
    }
    return PF_OK;
}

pf_status pf_find_causes(const pf_world *world, pf_world_walk *walk) {
    cause_search search = {.world = world,
                           .walk = walk,
                           .arena.allocator = *world->allocator,
                           .graph.names.allocator = *world->allocator};
    const pf_status status = blame_levels(&search);
    pf_free(world->allocator, search.candidates.items);
    pf_digraph_free(&search.graph);
    pf_arena_free(&search.arena);
    if (status == PF_NO_MEMORY) return status;
    PF_TRY(pf_each_world_node(world, add_to_causes, NULL));
    return pf_each_world_node(world, add_to_causes, &search);
}
