/* The costs of exits where keys must be fetched: Dijkstra's algorithm over (waypoint, key set)
 * states, one key set at a time, with branch and bound.
 *
 * Waypoints are the keys, the exits and both ends of each step that passes a gate or a warp. A room
 * is what is connected while all of those are solid. As in HPA* (Botea, Müller and Schaeffer 2004),
 * the waypoints of a room are joined by shortcuts, whose costs the core's flood measures.
 *
 * From the side there are no rooms, since few cells can be stood on: every transition is an edge,
 * and so is the walk between two waypoints of a ledge.
 *
 * Invariant: the lower bound of a node never exceeds its true cost to an exit. */
#include <assert.h>
#include <math.h>

#include "check/solver/costs.h"
#include "check/solver/frontier.h"
#include "check/solver/jumps.h"

enum {
    ORIGIN = 0, /* the node that stands for every start inside a room */
    /* Past either of these, as beside a very wide door, a flood from each waypoint costs more than
     * it saves, and every position of the room becomes a node. */
    MAX_FLOODS = 256,
    MAX_SHORTCUTS_PER_POSITION = 8,
    WORK_PER_NODE = 32, /* what settling a node counts for, besides its edges */
};

/* ---- The graph ---- */

typedef struct {
    uint32_t waypoints; /* the first of a list */
    size_t waypoint_count, source_count, area;
} room_summary;

typedef struct {
    uint32_t room; /* PF_ABSENT on a gate or a warp */
    uint32_t next;
} room_member;

typedef struct {
    const pf_partition *partition;
    pf_puzzle *puzzle;
    pf_digraph *graph;
    pf_index labels; /* numbers the rooms */
    room_summary *rooms;
    room_member *waypoints;
    uint32_t waypoint_count;
    pf_field *range;
} waypoint_builder;

static pf_status node_at(const pf_partition *partition, pf_digraph *graph, uint32_t vertex,
                         uint32_t *node) {
    (void)partition;
    return pf_digraph_add_vertex(graph, vertex, node);
}

static pf_status node_standing_at(const pf_puzzle *puzzle, pf_digraph *graph, pf_cell position,
                                  uint32_t *node) {
    return node_at(NULL, graph, pf_puzzle_index(puzzle, position), node);
}

static pf_cell position_of(const pf_puzzle *puzzle, const pf_digraph *graph, uint32_t node) {
    return pf_puzzle_cell(puzzle, graph->nodes[node].vertex);
}

/* Whether a start needs a node of its own, because ORIGIN cannot stand for it. */
static bool needs_start_node(const pf_puzzle *puzzle, const pf_spawn *spawn, pf_cell position) {
    return spawn->keys || puzzle->side_view || pf_is_on_warp(puzzle, position);
}

static pf_status add_start_nodes(waypoint_builder *build, const pf_spawn *spawn) {
    for (uint32_t i = 0, node = 0; i < spawn->positions.count; i++) {
        if (!needs_start_node(build->puzzle, spawn, spawn->positions.items[i])) continue;
        PF_TRY(node_standing_at(build->puzzle, build->graph, spawn->positions.items[i], &node));
        build->graph->nodes[node].is_source = true;
    }
    return PF_OK;
}

/* The edges come last, so that they are ahead of the shortcuts in each node's list. */
static pf_status add_transitions(waypoint_builder *build, bool with_edges) {
    for (uint32_t i = 0, from = 0; i < build->partition->transition_count; i++) {
        const pf_transition *step = &build->partition->transitions[i];
        if (step->gate_count == 0 && !step->touches_warp && !build->puzzle->side_view &&
            pf_walkable(build->puzzle->closed, step->from))
            continue;
        pf_digraph_edge edge;
        PF_TRY(pf_transition_edge(build->partition, build->graph, node_at, i, &from, &edge));
        build->graph->nodes[edge.to].is_source = true;
        if (with_edges) PF_TRY(pf_digraph_add_edge(build->graph, from, edge));
    }
    return PF_OK;
}

static pf_status add_to_room(waypoint_builder *build, uint32_t number) {
    pf_digraph_node *node = &build->graph->nodes[number];
    room_member *member = &build->waypoints[number];
    *member = (room_member){PF_ABSENT, PF_ABSENT};
    node->is_source |= node->keys != PF_ABSENT;
    const uint32_t known = build->labels.count;
    uint32_t label = 0;
    PF_TRY(pf_region(build->puzzle->closed, pf_puzzle_cell(build->puzzle, node->vertex), &label));
    if (!label) return PF_OK;
    PF_TRY(PF_RESERVE(&build->labels.allocator, build->rooms, known + 1));
    PF_TRY(pf_index_add(&build->labels, &label, sizeof label, &member->room));
    room_summary *room = &build->rooms[member->room];
    if (member->room == known) *room = (room_summary){.waypoints = PF_ABSENT};
    member->next = room->waypoints;
    room->waypoints = number;
    room->waypoint_count++;
    room->source_count += node->is_source;
    return PF_OK;
}

static bool is_crowded(const room_summary *room) {
    return room->source_count > MAX_FLOODS ||
           room->source_count * room->waypoint_count > MAX_SHORTCUTS_PER_POSITION * room->area;
}

static pf_status add_single_steps(waypoint_builder *build, pf_cell position) {
    uint32_t from = 0;
    PF_TRY(node_standing_at(build->puzzle, build->graph, position, &from));
    for (pf_step_iterator step = {.from = position}; pf_next_step(build->puzzle->closed, &step);) {
        pf_digraph_edge edge = {.cost = step.cost, .transition = PF_ABSENT};
        PF_TRY(node_standing_at(build->puzzle, build->graph, step.to, &edge.to));
        PF_TRY(pf_digraph_add_edge(build->graph, from, edge));
    }
    return PF_OK;
}

typedef enum { MEASURE_ROOMS, CONNECT_CROWDED_ROOMS } room_pass;

static pf_status scan_rooms(waypoint_builder *build, room_pass pass) {
    uint32_t last_label = 0, room = PF_ABSENT;
    for (uint32_t i = 0, label = 0; i < build->puzzle->area; i++) {
        const pf_cell position = pf_puzzle_cell(build->puzzle, i);
        PF_TRY(pf_region(build->puzzle->closed, position, &label));
        if (label != last_label) room = pf_index_find(&build->labels, &label, sizeof label);
        last_label = label;
        if (room == PF_ABSENT) continue;
        if (pass == MEASURE_ROOMS)
            build->rooms[room].area++;
        else if (is_crowded(&build->rooms[room]))
            PF_TRY(add_single_steps(build, position));
    }
    return PF_OK;
}

/* Joins two nodes, if the range reaches the second. */
static pf_status add_shortcut(waypoint_builder *build, uint32_t from, uint32_t to) {
    pf_digraph_edge edge = {.to = to, .transition = PF_ABSENT, .is_shortcut = true};
    const pf_status status =
        pf_field_cost(build->range, position_of(build->puzzle, build->graph, to), &edge.cost);
    if (status == PF_UNREACHABLE || from == to) return PF_OK;
    return status == PF_OK ? pf_digraph_add_edge(build->graph, from, edge) : status;
}

static pf_status add_shortcuts_from(waypoint_builder *build, uint32_t from) {
    const uint32_t number = build->waypoints[from].room;
    if (!build->graph->nodes[from].is_source || number == PF_ABSENT) return PF_OK;
    const room_summary *room = &build->rooms[number];
    if (is_crowded(room)) return PF_OK;
    const pf_cell position = position_of(build->puzzle, build->graph, from);
    PF_TRY(pf_spend_work(build->puzzle, room->area));
    PF_TRY(pf_field_move(build->range, (pf_cells){&position, 1}));
    for (uint32_t to = room->waypoints; to != PF_ABSENT; to = build->waypoints[to].next)
        PF_TRY(add_shortcut(build, from, to));
    return PF_OK;
}

/* Joins a waypoint to the next one to the west on its ledge, if there is one. */
static pf_status join_along_ledge(waypoint_builder *build, uint32_t node) {
    pf_digraph *graph = build->graph;
    const uint32_t vertex = graph->nodes[node].vertex,
                   first = pf_ledge_of(build->partition, vertex);
    uint32_t west = vertex;
    while (west > first && !graph->by_vertex[west - 1]) west--;
    if (west-- == first) return PF_OK;
    const pf_cell own = pf_puzzle_cell(build->puzzle, vertex),
                  other = {own.x - (int32_t)(vertex - west), own.y};
    const pf_grid *grid = build->partition->interior;
    const uint32_t to = graph->by_vertex[west] - 1;
    PF_TRY(pf_digraph_add_edge(
        graph, node,
        (pf_digraph_edge){pf_walk_cost(grid, own, other), to, .transition = PF_ABSENT}));
    return pf_digraph_add_edge(
        graph, to,
        (pf_digraph_edge){pf_walk_cost(grid, other, own), node, .transition = PF_ABSENT});
}

static pf_status find_waypoints(waypoint_builder *build) {
    uint32_t origin = 0;
    const size_t steps = build->puzzle->side_view ? build->partition->transition_count : 0;
    PF_TRY(PF_RESERVE(&build->labels.allocator, build->graph->nodes, steps));
    PF_TRY(PF_RESERVE(&build->labels.allocator, build->graph->edges, 3 * steps));
    PF_TRY(pf_digraph_add_node(build->graph, UINT64_MAX, 0, &origin));
    PF_TRY(pf_add_objectives(build->partition, build->graph, node_at));
    for (size_t i = 0; i < build->puzzle->spawn_count; i++)
        PF_TRY(add_start_nodes(build, &build->puzzle->spawns[i]));
    PF_TRY(add_transitions(build, build->puzzle->side_view));
    for (uint32_t node = 1; build->puzzle->side_view && node < build->graph->node_count; node++)
        PF_TRY(join_along_ledge(build, node));
    if (build->puzzle->side_view) return PF_OK;
    build->waypoint_count = build->graph->node_count;
    build->waypoints =
        pf_allocate(&build->labels.allocator, build->waypoint_count, sizeof *build->waypoints);
    if (!build->waypoints) return PF_NO_MEMORY;
    for (uint32_t node = 1; node < build->waypoint_count; node++) PF_TRY(add_to_room(build, node));
    return scan_rooms(build, MEASURE_ROOMS);
}

static pf_status range_from_starts(const pf_puzzle *puzzle, pf_field **range) {
    return pf_range_create(puzzle->closed, pf_vector_cells(puzzle->starts), INFINITY, NULL, range);
}

static pf_status join_waypoints(waypoint_builder *build) {
    PF_TRY(range_from_starts(build->puzzle, &build->range));
    for (uint32_t node = 1; node < build->waypoint_count; node++)
        PF_TRY(add_shortcut(build, ORIGIN, node));
    for (uint32_t node = 1; node < build->waypoint_count; node++)
        PF_TRY(add_shortcuts_from(build, node));
    PF_TRY(scan_rooms(build, CONNECT_CROWDED_ROOMS));
    return add_transitions(build, true);
}

static pf_status build_graph(const pf_partition *partition, pf_digraph *graph) {
    waypoint_builder build = {.partition = partition,
                              .puzzle = partition->puzzle,
                              .graph = graph,
                              .labels.allocator = graph->names.allocator};
    pf_status status = pf_digraph_index_vertices(graph, partition->puzzle);
    if (status == PF_OK) status = find_waypoints(&build);
    if (status == PF_OK && !build.puzzle->side_view) status = join_waypoints(&build);
    pf_field_destroy(build.range);
    pf_free(&build.labels.allocator, build.rooms);
    pf_free(&build.labels.allocator, build.waypoints);
    pf_index_free(&build.labels);
    return status;
}

/* ---- The search ---- */

/* The best way to a node with the current key set. */
typedef struct {
    double cost;
    uint32_t stamp;
    uint32_t state; /* the last on the way */
    bool by_shortcut;
    bool is_deferred;
} waypoint_label;

typedef struct {
    double cost;
    uint32_t state, node;
} route_end;

typedef struct {
    const pf_partition *partition;
    pf_puzzle *puzzle;
    const pf_exit_routes *out;
    pf_arena arena;
    pf_digraph graph;
    pf_key_frontier frontier;
    route_end *ends; /* for each exit */
    waypoint_label *labels;
    double *lower_bounds; /* from each node to the nearest exit, if every gate were open */
    pf_node_heap heap;
    uint32_t *deferred; /* nodes that lead no further, and so need no place in the heap */
    uint32_t deferred_count;
    uint32_t stamp;
    double upper_bound; /* the costliest of the best routes so far: nothing above it helps */
    bool has_improved;
} waypoint_search;

static pf_status find_lower_bounds(waypoint_search *search) {
    const pf_digraph *graph = &search->graph;
    pf_cell *goals = pf_arena_allocate(&search->arena, graph->node_count, sizeof *goals);
    if (!goals) return PF_NO_MEMORY;
    size_t count = 0;
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (graph->nodes[node].exits != PF_ABSENT)
            goals[count++] = position_of(search->puzzle, graph, node);
    pf_field *field = NULL;
    pf_status status =
        pf_field_create(search->partition->open, (pf_cells){goals, count}, NULL, &field);
    for (uint32_t node = 1; node < graph->node_count && status != PF_NO_MEMORY; node++) {
        double *bound = &search->lower_bounds[node];
        const pf_cell position = position_of(search->puzzle, graph, node);
        if (search->puzzle->side_view && (pf_is_sink(search->puzzle, graph->nodes[node].vertex) ||
                                          !pf_can_stand(search->partition->open, position)))
            continue;
        status = pf_field_cost(field, position, bound);
        if (status != PF_OK) *bound = INFINITY;
    }
    pf_field_destroy(field);
    return status == PF_NO_MEMORY ? status : PF_OK;
}

static bool can_improve(const waypoint_search *search, uint32_t node, double cost) {
    return cost + search->lower_bounds[node] < search->upper_bound;
}

static inline bool improves(const waypoint_search *search, uint32_t node, double cost) {
    const waypoint_label *best = &search->labels[node];
    return (best->stamp != search->stamp || cost < best->cost) && can_improve(search, node, cost);
}

static inline pf_status set_label(waypoint_search *search, uint32_t node, waypoint_label label) {
    waypoint_label *best = &search->labels[node];
    const uint32_t first_edge = search->graph.nodes[node].edges;
    label.stamp = search->stamp;
    label.is_deferred = best->is_deferred;
    *best = label;
    if (!label.by_shortcut ||
        (first_edge != PF_ABSENT && !search->graph.edges[first_edge].is_shortcut))
        return pf_node_heap_push(&search->arena.allocator, &search->heap,
                                 (pf_queued_node){label.cost, node});
    if (!best->is_deferred) search->deferred[search->deferred_count++] = node;
    best->is_deferred = true;
    return PF_OK;
}

/* The core cannot retrace a step that touches a warp, or a jump for a key, so a route needs a state
 * for each. */
static inline pf_status follow_edge(waypoint_search *search, uint32_t number, waypoint_label from) {
    const pf_digraph_edge *edge = &search->graph.edges[number];
    pf_key_frontier *frontier = &search->frontier;
    const double cost = from.cost + edge->cost;
    const pf_gate_result result =
        pf_pass_edge(search->partition, edge, frontier->held, frontier->scratch);
    const pf_key_state state = {
        .cost = cost, .node = edge->to, .edge = number, .parent = from.state};
    if (result == PF_GATES_SPEND_KEYS && can_improve(search, edge->to, cost))
        return pf_push_state(frontier, state);
    if (result != PF_GATES_OPEN || !improves(search, edge->to, cost)) return PF_OK;
    waypoint_label label = {.cost = cost, .state = from.state, .by_shortcut = edge->is_shortcut};
    if (edge->transition != PF_ABSENT &&
        (search->partition->transitions[edge->transition].touches_warp ||
         (search->puzzle->side_view && search->out->routes))) {
        label.state = frontier->state_count;
        PF_TRY(pf_record_state(frontier, state));
    }
    return set_label(search, edge->to, label);
}

static void note_exits(waypoint_search *search, uint32_t node, waypoint_label label) {
    const pf_node_marker *markers = search->graph.markers;
    for (uint32_t i = search->graph.nodes[node].exits; i != PF_ABSENT; i = markers[i].next) {
        route_end *end = &search->ends[markers[i].marker];
        assert(search->lower_bounds[node] == 0);
        if (end->cost <= label.cost) continue;
        *end = (route_end){label.cost, label.state, node};
        search->has_improved = true;
    }
}

static pf_status settle(waypoint_search *search, pf_queued_node next) {
    const pf_digraph *graph = &search->graph;
    const pf_locks *locks = &search->partition->locks;
    const waypoint_label label = search->labels[next.node];
    if (next.cost > label.cost) return PF_OK;
    note_exits(search, next.node, label);
    if (graph->nodes[next.node].keys != PF_ABSENT &&
        pf_pick_up_keys_at(graph, next.node, locks, pf_load_held_keys(&search->frontier)))
        return pf_push_state(&search->frontier, (pf_key_state){.cost = label.cost,
                                                               .node = next.node,
                                                               .edge = PF_ABSENT,
                                                               .parent = label.state});
    size_t steps = 0;
    for (uint32_t i = graph->nodes[next.node].edges; i != PF_ABSENT; i = graph->edges[i].next) {
        /* Two shortcuts in a row are never cheaper than the one between their ends. */
        if (graph->edges[i].is_shortcut && label.by_shortcut) break;
        PF_TRY(follow_edge(search, i, label));
        steps++;
    }
    return pf_spend_work(search->puzzle, (steps + WORK_PER_NODE) * locks->word_count);
}

static pf_status search_key_set(waypoint_search *search) {
    search->stamp++;
    for (uint32_t number; (number = pf_pop_state(&search->frontier)) != PF_ABSENT;) {
        const pf_key_state *state = &search->frontier.states[number];
        if (improves(search, state->node, state->cost))
            PF_TRY(set_label(search, state->node,
                             (waypoint_label){.cost = state->cost, .state = number}));
    }
    while (search->heap.count > 0) PF_TRY(settle(search, pf_node_heap_pop(&search->heap)));
    while (search->deferred_count > 0) {
        const uint32_t node = search->deferred[--search->deferred_count];
        waypoint_label *label = &search->labels[node];
        label->is_deferred = false;
        if (label->by_shortcut) PF_TRY(settle(search, (pf_queued_node){label->cost, node}));
    }
    return PF_OK;
}

static void tighten_upper_bound(waypoint_search *search) {
    search->has_improved = false;
    search->upper_bound = 0;
    for (size_t exit = 0; exit < search->puzzle->exits.count; exit++)
        if (search->out->wanted[exit])
            search->upper_bound = PF_MAX(search->upper_bound, search->ends[exit].cost);
    search->puzzle->work -= (int64_t)search->puzzle->exits.count;
}

static pf_status push_starts(waypoint_search *search) {
    const pf_puzzle *puzzle = search->puzzle;
    pf_key_state state = {.node = ORIGIN, .edge = PF_ABSENT, .parent = PF_ABSENT};
    PF_TRY(pf_push_state(&search->frontier, state));
    for (size_t i = 0; i < puzzle->spawn_count; i++) {
        const pf_spawn *spawn = &puzzle->spawns[i];
        for (size_t j = 0; j < spawn->positions.count; j++) {
            if (!needs_start_node(puzzle, spawn, spawn->positions.items[j])) continue;
            PF_TRY(
                node_standing_at(puzzle, &search->graph, spawn->positions.items[j], &state.node));
            pf_load_spawn_keys(&search->frontier, puzzle, spawn);
            PF_TRY(pf_push_state(&search->frontier, state));
        }
    }
    return PF_OK;
}

static pf_status find_route_ends(waypoint_search *search) {
    const size_t exit_count = search->puzzle->exits.count;
    PF_TRY(build_graph(search->partition, &search->graph));
    PF_TRY(pf_key_frontier_init(&search->frontier, search->puzzle, &search->partition->locks));
    const uint32_t count = search->graph.node_count;
    search->ends = pf_arena_allocate(&search->arena, exit_count, sizeof *search->ends);
    search->labels = pf_arena_allocate(&search->arena, count, sizeof *search->labels);
    search->lower_bounds = pf_arena_allocate(&search->arena, count, sizeof(double));
    search->deferred = pf_arena_allocate(&search->arena, count, sizeof *search->deferred);
    if (!search->ends || !search->labels || !search->lower_bounds || !search->deferred)
        return PF_NO_MEMORY;
    for (size_t exit = 0; exit < exit_count; exit++) search->ends[exit].cost = INFINITY;
    /* The level's grid knows nothing of crossings. */
    if ((search->partition->locks.gate_count > 0 || !search->puzzle->side_view) &&
        search->puzzle->crossings.count == 0)
        PF_TRY(find_lower_bounds(search));
    PF_TRY(push_starts(search));
    while (pf_next_key_set(&search->frontier)) {
        PF_TRY(search_key_set(search));
        if (search->has_improved) tighten_upper_bound(search);
    }
    for (size_t exit = 0; exit < exit_count; exit++)
        if (search->out->wanted[exit]) search->out->costs[exit] = search->ends[exit].cost;
    return PF_OK;
}

/* ---- From states back to cells ---- */

typedef struct {
    const waypoint_search *search;
    pf_field *range; /* from the starts */
    pf_grid *grid;   /* with the gates open that the player can pass so far */
    pf_route leg;
    pf_cell_vector cells;
    uint32_t *states;
} route_tracer;

static pf_status add_cell(route_tracer *trace, pf_cell cell) {
    return pf_append_cells(&trace->search->arena.allocator, &trace->cells, (pf_cells){&cell, 1});
}

static pf_status walk_along_ledge(route_tracer *trace, pf_cell here, pf_cell position) {
    assert(here.y == position.y);
    while (here.x != position.x) {
        here.x += here.x < position.x ? 1 : -1;
        PF_TRY(add_cell(trace, here));
    }
    return PF_OK;
}

static pf_status walk_to(route_tracer *trace, pf_cell position) {
    const bool has_begun = trace->cells.count > 0;
    const pf_cell here = has_begun ? trace->cells.items[trace->cells.count - 1] : position;
    if (has_begun && pf_cells_equal(here, position)) return PF_OK;
    if (trace->search->puzzle->side_view) return walk_along_ledge(trace, here, position);
    PF_TRY(has_begun ? pf_find_route(trace->grid, here, position, NULL, &trace->leg)
                     : pf_field_route(trace->range, position, &trace->leg));
    for (int32_t step = has_begun; step <= trace->leg.length; step++)
        PF_TRY(add_cell(trace, pf_route_at(&trace->leg, step)));
    return PF_OK;
}

static pf_status open_gates(route_tracer *trace, uint32_t state) {
    const pf_partition *partition = trace->search->partition;
    const pf_locks *locks = &partition->locks;
    const uint64_t *key_set = pf_load_state_keys(&trace->search->frontier, state);
    for (uint32_t i = 0; i < locks->gate_count; i++) {
        const pf_cell cell = locks->gates[i].cell;
        uint32_t gate = locks->gate_at[pf_puzzle_index(partition->puzzle, cell)];
        while (gate != PF_ABSENT && pf_gate_is_open(locks, key_set, gate))
            gate = locks->gates[gate].next;
        if (gate == PF_ABSENT)
            PF_TRY(pf_grid_set(trace->grid, cell, pf_grid_get(partition->open, cell)));
    }
    return pf_block_warps(partition->puzzle, trace->grid);
}

static pf_status walk_to_state(route_tracer *trace, uint32_t number) {
    const waypoint_search *search = trace->search;
    const pf_key_state *state = &search->frontier.states[number];
    if (state->node == ORIGIN) return PF_OK;
    const pf_cell position = position_of(search->puzzle, &search->graph, state->node);
    if (state->edge != PF_ABSENT) {
        const pf_transition *step =
            &search->partition->transitions[search->graph.edges[state->edge].transition];
        if (pf_midair_of(search->puzzle, step->source)) return PF_OK;
        PF_TRY(walk_to(trace, step->from));
        if (search->puzzle->side_view)
            return pf_append_transition_cells(search->partition, step, &trace->cells);
    }
    const bool is_there = state->edge != PF_ABSENT || state->parent == PF_ABSENT;
    PF_TRY(is_there ? add_cell(trace, position) : walk_to(trace, position));
    return search->puzzle->side_view ? PF_OK : open_gates(trace, number);
}

static pf_status trace_route(route_tracer *trace, size_t exit) {
    const waypoint_search *search = trace->search;
    const route_end end = search->ends[exit];
    size_t count = 0;
    for (uint32_t i = end.state; i != PF_ABSENT; i = search->frontier.states[i].parent) {
        PF_TRY(PF_RESERVE(&search->arena.allocator, trace->states, count + 1));
        trace->states[count++] = i;
    }
    pf_grid_destroy(trace->grid);
    trace->grid = NULL;
    trace->cells.count = 0;
    PF_TRY(pf_grid_clone(search->puzzle->closed, &trace->grid));
    while (count > 0) PF_TRY(walk_to_state(trace, trace->states[--count]));
    if (!pf_midair_of(search->puzzle, search->graph.nodes[end.node].vertex))
        PF_TRY(walk_to(trace, position_of(search->puzzle, &search->graph, end.node)));
    return pf_copy_cells(search->out->arena, pf_vector_cells(trace->cells),
                         &search->out->routes[exit]);
}

static pf_status trace_routes(const waypoint_search *search) {
    route_tracer trace = {.search = search};
    pf_status status = range_from_starts(search->puzzle, &trace.range);
    for (size_t exit = 0; exit < search->puzzle->exits.count && status == PF_OK; exit++)
        if (search->out->wanted[exit]) status = trace_route(&trace, exit);
    pf_field_destroy(trace.range);
    pf_grid_destroy(trace.grid);
    pf_route_free(&trace.leg);
    pf_free(&search->arena.allocator, trace.cells.items);
    pf_free(&search->arena.allocator, trace.states);
    return status;
}

pf_status pf_route_with_keys(const pf_partition *partition, const pf_exit_routes *out) {
    const pf_allocator *allocator = pf_puzzle_allocator(partition->puzzle);
    waypoint_search search = {.partition = partition,
                              .puzzle = partition->puzzle,
                              .out = out,
                              .arena.allocator = *allocator,
                              .graph.names.allocator = *allocator,
                              .upper_bound = INFINITY};
    pf_reset_work(partition->puzzle);
    pf_status status = find_route_ends(&search);
    if (status == PF_OK && out->routes) status = trace_routes(&search);
    pf_free(allocator, search.heap.items);
    pf_key_frontier_free(&search.frontier);
    pf_digraph_free(&search.graph);
    pf_arena_free(&search.arena);
    return status;
}
