/* A search over (region, key set) states.
 *
 * With one key set, the regions that a player can walk between in both directions form a component.
 * The search flood-fills a whole component at once, and makes a new state only for what cannot be
 * undone: a one-way step, picking up a key or spending one.
 *
 * Invariant: each region is visited at most once with each key set. */
#include "check/solver/reachability.h"

#include <assert.h>

/* Charged for each exit that is stored, so that the work limit also limits memory. */
enum { WORK_PER_STORED_EXIT = 16 };

static pf_status make_reached(pf_puzzle *puzzle, size_t count, pf_reached_markers *reached) {
    reached->stamps = pf_arena_allocate(&puzzle->arena, count, sizeof *reached->stamps);
    reached->items = pf_arena_allocate(&puzzle->arena, count, sizeof *reached->items);
    return reached->stamps && reached->items ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_reach_init(pf_reach *search, pf_puzzle *puzzle, pf_cells walls) {
    *search = (pf_reach){0};
    const pf_digraph *graph = &search->graph;
    pf_reset_work(puzzle);
    PF_TRY(pf_partition_init(&search->partition, puzzle, walls));
    PF_TRY(pf_build_region_graph(&search->partition, &search->graph));
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const pf_digraph_edge *edge = &graph->edges[i];
        search->has_one_way_step |= edge->is_one_way &&
                                    search->partition.transitions[edge->transition].is_one_way &&
                                    !pf_is_sink(puzzle, graph->nodes[edge->to].vertex);
    }
    search->visits = pf_arena_allocate(&puzzle->arena, graph->node_count, sizeof *search->visits);
    search->members = pf_arena_allocate(&puzzle->arena, graph->node_count, sizeof(uint32_t));
    if (!search->visits || !search->members) return PF_NO_MEMORY;
    PF_TRY(make_reached(puzzle, puzzle->exits.count, &search->exits));
    return make_reached(puzzle, puzzle->keys.count, &search->keys);
}

void pf_reach_free(pf_reach *search) {
    if (!search->partition.puzzle) return;
    pf_free(pf_puzzle_allocator(search->partition.puzzle), search->components);
    pf_free(pf_puzzle_allocator(search->partition.puzzle), search->exit_visits);
    pf_key_frontier_free(&search->frontier);
    pf_digraph_free(&search->graph);
    pf_partition_free(&search->partition);
    *search = (pf_reach){0};
}

/* ---- The search ---- */

static bool pick_up_keys(const pf_reach *search, uint32_t region, uint64_t *key_set) {
    return pf_pick_up_keys_at(&search->graph, region, &search->partition.locks, key_set);
}

/* The frontier's scratch holds the player's keys just before arriving. */
static pf_status add_state(pf_reach *search, pf_key_state state) {
    pick_up_keys(search, state.node, search->frontier.scratch);
    PF_TRY(pf_push_state(&search->frontier, state));
    return PF_RESERVE(&search->graph.names.allocator, search->components,
                      search->frontier.state_count);
}

static void note_reached(pf_reach *search, pf_reached_markers *reached, uint32_t first) {
    const pf_node_marker *markers = search->graph.markers;
    for (uint32_t i = first; i != PF_ABSENT; i = markers[i].next) {
        const uint32_t marker = markers[i].marker;
        if (reached->stamps[marker] < search->first_stamp)
            reached->items[reached->count++] = marker;
        reached->stamps[marker] = search->stamp;
        search->partition.puzzle->work--;
    }
}

static bool is_visited(const pf_reach *search, uint32_t region) {
    return search->visits[region].stamp == search->stamp;
}

static void visit_region(pf_reach *search, uint32_t region, uint32_t component) {
    const pf_digraph_node *node = &search->graph.nodes[region];
    assert(!is_visited(search, region));
    search->visits[region] = (pf_region_visit){search->stamp, component};
    search->members[search->member_count++] = region;
    search->components[component].has_exit |= node->exits != PF_ABSENT;
    note_reached(search, &search->exits, node->exits);
    note_reached(search, &search->keys, node->keys);
}

static bool stays_in_component(const pf_reach *search, const pf_digraph_edge *edge) {
    const pf_key_frontier *frontier = &search->frontier;
    if (edge->is_one_way ||
        pf_pass_edge(&search->partition, edge, frontier->held, frontier->scratch) != PF_GATES_OPEN)
        return false;
    return !search->query.may_skip_keys || search->graph.nodes[edge->to].keys == PF_ABSENT ||
           !pick_up_keys(search, edge->to, pf_load_held_keys(frontier));
}

static pf_status fill_component(pf_reach *search, uint32_t component) {
    const pf_digraph *graph = &search->graph;
    size_t steps = 0;
    search->member_count = 0;
    visit_region(search, search->frontier.states[component].node, component);
    for (uint32_t i = 0; i < search->member_count; i++) {
        uint32_t number = graph->nodes[search->members[i]].edges;
        for (; number != PF_ABSENT; number = graph->edges[number].next, steps++) {
            const pf_digraph_edge *edge = &graph->edges[number];
            if (!is_visited(search, edge->to) && stays_in_component(search, edge))
                visit_region(search, edge->to, component);
        }
    }
    return pf_spend_work(search->partition.puzzle,
                         (2 * steps + 1) * search->partition.locks.word_count);
}

static pf_status leave_by_edge(pf_reach *search, uint32_t component, uint32_t number) {
    const pf_key_frontier *frontier = &search->frontier;
    const pf_digraph_edge *edge = &search->graph.edges[number];
    const pf_gate_result result =
        pf_pass_edge(&search->partition, edge, frontier->held, frontier->scratch);
    if (result == PF_GATES_LOCKED) return PF_OK;
    if (result == PF_GATES_OPEN) {
        if (is_visited(search, edge->to) && search->visits[edge->to].component == component)
            return PF_OK;
        pf_load_held_keys(frontier);
    }
    return add_state(search, (pf_key_state){.node = edge->to, .edge = number, .parent = component});
}

static pf_status note_exit_visits(pf_reach *search, const pf_digraph_node *node, uint32_t state) {
    pf_puzzle *puzzle = search->partition.puzzle;
    const pf_node_marker *markers = search->graph.markers;
    for (uint32_t i = node->exits; i != PF_ABSENT; i = markers[i].next) {
        if (search->exit_visit_count * search->partition.locks.word_count >= PF_MAX_STORED)
            return PF_PAST_LIMIT;
        PF_TRY(PF_RESERVE(pf_puzzle_allocator(puzzle), search->exit_visits,
                          search->exit_visit_count + 1));
        search->exit_visits[search->exit_visit_count++] = (pf_exit_visit){markers[i].marker, state};
    }
    return PF_OK;
}

/* A key that can be fetched and brought back never hurts, so the player takes all of those before
 * doing anything that cannot be undone. */
static pf_status leave_component(pf_reach *search, uint32_t component) {
    const pf_digraph *graph = &search->graph;
    uint64_t *key_set = pf_load_held_keys(&search->frontier);
    bool gained = false;
    for (uint32_t i = 0; i < search->member_count; i++)
        gained |= pick_up_keys(search, search->members[i], key_set);
    if (gained)
        return add_state(
            search,
            (pf_key_state){.node = search->members[0], .edge = PF_ABSENT, .parent = component});
    for (uint32_t i = 0; i < search->member_count; i++) {
        const pf_digraph_node *node = &graph->nodes[search->members[i]];
        if (search->partition.puzzle->exports_keys)
            PF_TRY(note_exit_visits(search, node, component));
        for (uint32_t edge = node->edges; edge != PF_ABSENT; edge = graph->edges[edge].next)
            PF_TRY(leave_by_edge(search, component, edge));
    }
    return PF_OK;
}

bool pf_reached_every_objective(const pf_reach *search) {
    const pf_puzzle *puzzle = search->partition.puzzle;
    return search->exits.count == puzzle->exits.count && search->keys.count == puzzle->keys.count;
}

/* Where every step can be reversed, no dead end lies beyond a component with an exit. */
static bool is_worth_leaving(const pf_reach *search, uint32_t component) {
    return search->query.aim != PF_FIND_DEAD_ENDS || search->has_one_way_step ||
           !search->components[component].has_exit || !pf_reached_every_objective(search);
}

static bool is_done(const pf_reach *search) {
    const pf_reach_query *query = &search->query;
    if (query->aim == PF_FIND_ONE_EXIT) return pf_reached_exit(search, query->exit);
    return query->aim == PF_FIND_EXITS &&
           search->exits.count == search->partition.puzzle->exits.count;
}

static pf_status expand_state(pf_reach *search, uint32_t state) {
    const uint32_t region = search->frontier.states[state].node;
    const bool is_new = !is_visited(search, region);
    search->components[state] =
        (pf_state_component){.component = is_new ? state : search->visits[region].component};
    if (!is_new) return PF_OK;
    PF_TRY(fill_component(search, state));
    return is_worth_leaving(search, state) ? leave_component(search, state) : PF_OK;
}

static pf_status find_region_at(const pf_reach *search, pf_cell position, uint32_t *region) {
    const uint32_t vertex = pf_puzzle_index(search->partition.puzzle, position);
    return pf_find_region(&search->partition, &search->graph, vertex, region);
}

static pf_status add_start_states(pf_reach *search, const pf_spawn *spawn) {
    pf_puzzle *puzzle = search->partition.puzzle;
    for (uint32_t i = 0, last = PF_ABSENT; i < spawn->positions.count; i++) {
        pf_key_state state = {.edge = PF_ABSENT, .parent = PF_ABSENT};
        PF_TRY(find_region_at(search, spawn->positions.items[i], &state.node));
        if (state.node == last) continue;
        last = state.node;
        pf_load_spawn_keys(&search->frontier, puzzle, spawn);
        PF_TRY(add_state(search, state));
    }
    return pf_spend_work(puzzle, spawn->positions.count);
}

static pf_status begin_search(pf_reach *search, pf_reach_query query) {
    pf_puzzle *puzzle = search->partition.puzzle;
    search->query = query;
    search->first_stamp = search->stamp + 1;
    search->exit_visit_count = search->exits.count = search->keys.count = 0;
    pf_key_frontier_free(&search->frontier);
    PF_TRY(pf_key_frontier_init(&search->frontier, puzzle, &search->partition.locks));
    PF_TRY(pf_spend_work(puzzle, search->partition.locks.bit_count));
    if (query.spawn) return add_start_states(search, query.spawn);
    for (size_t i = 0; i < puzzle->spawn_count; i++)
        PF_TRY(add_start_states(search, &puzzle->spawns[i]));
    return PF_OK;
}

pf_status pf_reach_run(pf_reach *search, pf_reach_query query) {
    PF_TRY(begin_search(search, query));
    while (pf_next_key_set(&search->frontier)) {
        search->stamp++;
        for (uint32_t state; (state = pf_pop_state(&search->frontier)) != PF_ABSENT;) {
            PF_TRY(expand_state(search, state));
            if (is_done(search)) return PF_OK;
        }
    }
    return PF_OK;
}

pf_status pf_reached_vertex(const pf_reach *search, uint32_t vertex, bool *reached) {
    uint32_t region = 0;
    PF_TRY(pf_find_region(&search->partition, &search->graph, vertex, &region));
    *reached = region != PF_ABSENT && search->visits[region].stamp >= search->first_stamp;
    return PF_OK;
}

/* ---- The exits of each spawn ---- */

static pf_status list_exits_with_keys(const pf_reach *search, pf_arena *arena, pf_exit_list *list) {
    const size_t count = search->exit_visit_count;
    const size_t words = pf_bitset_words(search->partition.puzzle->carried.count);
    uint32_t *items = pf_arena_allocate(arena, count, sizeof *items);
    uint64_t *keys = pf_arena_allocate(arena, count, words * sizeof *keys);
    if (!items || !keys) return PF_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const pf_exit_visit visit = search->exit_visits[i];
        items[i] = visit.exit;
        memcpy(keys + i * words, pf_load_state_keys(&search->frontier, visit.state),
               words * sizeof *keys);
    }
    *list = (pf_exit_list){items, count, keys};
    return PF_OK;
}

/* If `list` already holds the same exits it is kept, so that spawns share their lists. */
pf_status pf_list_exits(pf_reach *search, const pf_spawn *spawn, pf_arena *arena,
                        pf_exit_list *list) {
    pf_puzzle *puzzle = search->partition.puzzle;
    const pf_reach_aim aim = puzzle->exports_keys ? PF_FIND_EVERYTHING : PF_FIND_EXITS;
    const pf_status status = pf_reach_run(search, (pf_reach_query){.aim = aim, .spawn = spawn});
    if (status == PF_NO_MEMORY) return status;
    if (puzzle->exports_keys) {
        PF_TRY(list_exits_with_keys(search, arena, list));
        puzzle->work -= (int64_t)list->count * WORK_PER_STORED_EXIT;
        return status;
    }
    bool is_right = list->count == search->exits.count;
    for (size_t i = 0; i < list->count && is_right; i++)
        is_right = pf_reached_exit(search, list->items[i]);
    if (is_right) return status;
    list->count = search->exits.count;
    list->items = pf_arena_duplicate(arena, search->exits.items, list->count, sizeof(uint32_t));
    puzzle->work -= (int64_t)list->count * WORK_PER_STORED_EXIT;
    return list->items ? status : PF_NO_MEMORY;
}

/* PF_ABSENT if the positions lie in several. */
static pf_status find_only_region(const pf_reach *search, pf_cells positions, uint32_t *only) {
    PF_TRY(find_region_at(search, positions.items[0], only));
    for (uint32_t i = 1, region = 0; i < positions.count && *only != PF_ABSENT; i++) {
        PF_TRY(find_region_at(search, positions.items[i], &region));
        if (region != *only) *only = PF_ABSENT;
    }
    return PF_OK;
}

pf_status pf_list_exits_by_spawn(pf_reach *search, pf_arena *arena, pf_exit_list *lists) {
    pf_puzzle *puzzle = search->partition.puzzle;
    const pf_exit_list **by_region =
        pf_arena_allocate(&puzzle->arena, search->graph.node_count, sizeof(pf_exit_list *));
    if (!by_region) return PF_NO_MEMORY;
    pf_reset_work(puzzle);
    pf_exit_list latest = {0};
    for (size_t i = 0; i < puzzle->spawn_count; i++) {
        const pf_spawn *spawn = &puzzle->spawns[i];
        if (spawn->positions.count == 0) continue;
        uint32_t region = PF_ABSENT;
        if (!spawn->keys) PF_TRY(find_only_region(search, spawn->positions, &region));
        if (region != PF_ABSENT && by_region[region]) {
            lists[i] = *by_region[region];
            continue;
        }
        const pf_status status = pf_list_exits(search, spawn, arena, &latest);
        lists[i] = latest;
        PF_TRY(status);
        if (region != PF_ABSENT) by_region[region] = &lists[i];
    }
    return PF_OK;
}

/* ---- Dead ends ---- */

typedef struct {
    const pf_reach *search;
    pf_arena arena;
    bool *can_finish; /* for each component: an exit can be reached from it */
    bool *has_escape; /* for each region: some state that enters it can finish */
    bool *edge_listed, *door_listed;
    uint32_t *doors; /* room for every door */
} dead_end_search;

/* Searches backwards from the components with exits. */
static pf_status mark_finishable(dead_end_search *work) {
    const pf_reach *search = work->search;
    const uint32_t count = search->frontier.state_count;
    uint32_t *first_into = pf_arena_allocate(&work->arena, 3 * (size_t)count, sizeof(uint32_t));
    if (!first_into) return PF_NO_MEMORY;
    uint32_t *next_into = first_into + count, *stack = next_into + count, stack_size = 0;
    memset(first_into, 0xFF, count * sizeof *first_into);
    for (uint32_t state = 0; state < count; state++) {
        next_into[state] = first_into[search->components[state].component];
        first_into[search->components[state].component] = state;
        work->can_finish[state] = search->components[state].has_exit;
        if (work->can_finish[state]) stack[stack_size++] = state;
    }
    while (stack_size > 0) {
        for (uint32_t i = first_into[stack[--stack_size]]; i != PF_ABSENT; i = next_into[i]) {
            const pf_key_state *state = &search->frontier.states[i];
            work->has_escape[state->node] = true;
            if (state->parent == PF_ABSENT || work->can_finish[state->parent]) continue;
            work->can_finish[state->parent] = true;
            stack[stack_size++] = state->parent;
        }
    }
    return PF_OK;
}

/* Writes the doors that the step into a state spent keys on, and returns how many. */
static size_t list_unlocked(const pf_reach *search, const pf_key_state *state, uint32_t *doors) {
    if (state->edge == PF_ABSENT) return 0;
    const pf_locks *locks = &search->partition.locks;
    const pf_gate_list gates = pf_edge_gates(&search->partition, &search->graph.edges[state->edge]);
    uint64_t *key_set = pf_load_state_keys(&search->frontier, state->parent);
    size_t count = 0;
    for (uint32_t i = 0; i < gates.count; i++) {
        if (pf_gate_is_open(locks, key_set, gates.items[i])) continue;
        doors[count] = locks->gates[gates.items[i]].door;
        pf_bitset_add(key_set, locks->doors[doors[count++]].bit);
    }
    return count;
}

static pf_status list_door_order(dead_end_search *work, uint32_t state, pf_dead_end *dead_end) {
    const pf_reach *search = work->search;
    size_t count = 0;
    for (; state != PF_ABSENT; state = search->frontier.states[state].parent)
        count += list_unlocked(search, &search->frontier.states[state], work->doors + count);
    uint32_t *doors = pf_arena_allocate(&search->partition.puzzle->arena, count, sizeof *doors);
    if (!doors) return PF_NO_MEMORY;
    for (size_t i = 0; i < count; i++) doors[i] = work->doors[count - 1 - i];
    dead_end->doors = doors;
    dead_end->door_count = count;
    return PF_OK;
}

static pf_status add_dead_end(dead_end_search *work, uint32_t number, pf_dead_ends *dead_ends) {
    const pf_reach *search = work->search;
    const pf_key_state *state = &search->frontier.states[number];
    const bool spends = list_unlocked(search, state, work->doors) > 0;
    bool *listed = spends ? &work->door_listed[work->doors[0]] : &work->edge_listed[state->edge];
    if (*listed) return PF_OK;
    *listed = true;
    const uint32_t transition = search->graph.edges[state->edge].transition;
    pf_dead_end dead_end = {.step = search->partition.transitions[transition],
                            .area =
                                search->frontier.states[search->components[number].component].node,
                            .needs_other_keys = work->has_escape[state->node]};
    /* A jump that picks up a key leads into the area where it lands. */
    uint32_t landing = PF_ABSENT;
    if (pf_midair_of(search->partition.puzzle, dead_end.step.target))
        PF_TRY(find_region_at(search, dead_end.step.to, &landing));
    if (landing != PF_ABSENT) dead_end.area = landing;
    if (spends) PF_TRY(list_door_order(work, number, &dead_end));
    PF_TRY(PF_RESERVE(&work->arena.allocator, dead_ends->items, dead_ends->count + 1));
    dead_ends->items[dead_ends->count++] = dead_end;
    return PF_OK;
}

static pf_status list_dead_ends(dead_end_search *work, pf_dead_ends *dead_ends) {
    const pf_reach *search = work->search;
    const size_t door_count = search->partition.puzzle->doors.count;
    work->can_finish = pf_arena_allocate(&work->arena, search->frontier.state_count, sizeof(bool));
    work->has_escape = pf_arena_allocate(&work->arena, search->graph.node_count, sizeof(bool));
    work->edge_listed = pf_arena_allocate(&work->arena, search->graph.edge_count, sizeof(bool));
    work->door_listed = pf_arena_allocate(&work->arena, door_count, sizeof(bool));
    work->doors = pf_arena_allocate(&work->arena, door_count, sizeof *work->doors);
    if (!work->can_finish || !work->has_escape || !work->edge_listed || !work->door_listed ||
        !work->doors)
        return PF_NO_MEMORY;
    PF_TRY(mark_finishable(work));
    for (uint32_t state = 0; state < search->frontier.state_count; state++) {
        const uint32_t parent = search->frontier.states[state].parent;
        if (parent != PF_ABSENT && work->can_finish[parent] &&
            !work->can_finish[search->components[state].component])
            PF_TRY(add_dead_end(work, state, dead_ends));
    }
    return PF_OK;
}

pf_status pf_find_dead_ends(const pf_reach *search, pf_dead_ends *dead_ends) {
    dead_end_search work = {.search = search, .arena.allocator = search->graph.names.allocator};
    dead_ends->count = 0;
    const pf_status status =
        search->graph.edge_count > 0 ? list_dead_ends(&work, dead_ends) : PF_OK;
    pf_arena_free(&work.arena);
    return status;
}
