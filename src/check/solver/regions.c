/* Finding the regions of a puzzle and the transitions between them, and making a graph of those. */
#include "check/solver/regions.h"

#include "check/solver/jumps.h"

typedef struct {
    pf_partition *partition;
    bool *has_start;  /* for each exit: a player starts on it, and so may stand on it */
    uint32_t *labels; /* of the interior's regions, where every position is scanned; else NULL */
    bool *is_near;    /* otherwise, the positions to scan */
} transition_scan;

/* ---- Transitions ---- */

static bool can_step_back(const pf_grid *grid, const pf_transition *step) {
    if (step->is_jump) return false;
    if (step->is_link) return pf_grid_link_cost(grid, step->to, step->from) > 0;
    if (pf_grid_two_way(grid)) return true;
    for (pf_step_iterator back = {.from = step->to}; pf_next_step(grid, &back);)
        if (pf_cells_equal(back.to, step->from)) return true;
    return false;
}

static pf_status need_gates_under(pf_partition *partition, pf_cell position) {
    pf_puzzle *puzzle = partition->puzzle;
    const pf_locks *locks = &partition->locks;
    if (!locks->gate_at || pf_walkable(puzzle->grid, position)) return PF_OK;
    PF_TRY(pf_spend_work(puzzle, (size_t)pf_body_area(puzzle)));
    for (int32_t nth = 0; nth < pf_body_area(puzzle); nth++) {
        const uint32_t index = pf_puzzle_index(puzzle, pf_body_cell(puzzle, position, nth));
        for (uint32_t i = locks->gate_at[index]; i != PF_ABSENT; i = locks->gates[i].next) {
            PF_TRY(PF_RESERVE(pf_puzzle_allocator(puzzle), partition->needed_gates,
                              partition->needed_gate_count + 1));
            partition->needed_gates[partition->needed_gate_count++] = i;
        }
    }
    return PF_OK;
}

pf_status pf_finish_transition(pf_partition *partition, pf_cells passed) {
    if (partition->needed_gate_count >= 4 * PF_MAX_STORED) return PF_PAST_LIMIT;
    pf_transition *step = &partition->transitions[partition->transition_count - 1];
    step->is_one_way = !can_step_back(partition->open, step);
    step->first_gate = partition->needed_gate_count;
    PF_TRY(need_gates_under(partition, step->to));
    for (size_t i = 0; i < passed.count; i++) PF_TRY(need_gates_under(partition, passed.items[i]));
    step->gate_count = partition->needed_gate_count - step->first_gate;
    return PF_OK;
}

static bool touches_warp(const pf_partition *partition, const pf_step_iterator *step) {
    const pf_puzzle *puzzle = partition->puzzle;
    if (!puzzle->has_warps) return false;
    for (int i = 0; i < step->clearance.count; i++) {
        const pf_cell passed = step->clearance.cells[i];
        if (pf_walkable(partition->open, passed) && pf_is_on_warp(puzzle, passed)) return true;
    }
    return pf_is_on_warp(puzzle, step->from) || pf_is_on_warp(puzzle, step->to);
}

/* With only two-way steps, the interior is cut by nothing but gates and warps. */
static bool stays_in_region(const transition_scan *scan, const pf_step_iterator *step) {
    const pf_puzzle *puzzle = scan->partition->puzzle;
    const pf_grid *interior = scan->partition->interior;
    if (!scan->labels) return pf_walkable(interior, step->from) && pf_walkable(interior, step->to);
    const uint32_t label = scan->labels[pf_puzzle_index(puzzle, step->to)];
    return label && label == scan->labels[pf_puzzle_index(puzzle, step->from)];
}

static pf_status scan_step(const transition_scan *scan, const pf_step_iterator *step) {
    pf_partition *partition = scan->partition;
    const pf_puzzle *puzzle = partition->puzzle;
    const pf_clearance *clearance = &step->clearance;
    const pf_transition transition = {.from = step->from,
                                      .to = step->to,
                                      .source = pf_puzzle_index(puzzle, step->from),
                                      .target = pf_step_target(puzzle, step->from, step->to),
                                      .cost = step->cost,
                                      .is_link = step->kind == PF_STEP_LINK,
                                      .touches_warp = touches_warp(partition, step)};
    if (pf_has_clearance(puzzle->grid, clearance)) {
        if (!transition.touches_warp && stays_in_region(scan, step)) return PF_OK;
        return pf_add_transition(partition, transition, (pf_cells){0});
    }
    if (clearance->needed == clearance->count)
        return pf_add_transition(partition, transition,
                                 (pf_cells){clearance->cells, (size_t)clearance->count});
    for (int i = 0; i < clearance->count; i++)
        if (pf_walkable(partition->open, clearance->cells[i]))
            PF_TRY(pf_add_transition(partition, transition, (pf_cells){&clearance->cells[i], 1}));
    return PF_OK;
}

static pf_status scan_position(const transition_scan *scan, uint32_t index) {
    const pf_puzzle *puzzle = scan->partition->puzzle;
    const uint32_t entry = puzzle->has_warps ? puzzle->warp_position_at[index] : 0;
    if (entry && !scan->has_start[puzzle->warp_positions[entry - 1].exit]) return PF_OK;
    pf_step_iterator step = {.from = pf_puzzle_cell(puzzle, index)};
    while (pf_next_step(scan->partition->open, &step)) PF_TRY(scan_step(scan, &step));
    return PF_OK;
}

static pf_status scan_everywhere(transition_scan *scan) {
    const pf_puzzle *puzzle = scan->partition->puzzle;
    scan->labels = pf_allocate(pf_puzzle_allocator(puzzle), puzzle->area, sizeof *scan->labels);
    if (!scan->labels) return PF_NO_MEMORY;
    for (uint32_t i = 0; i < puzzle->area; i++)
        PF_TRY(pf_region(scan->partition->interior, pf_puzzle_cell(puzzle, i), &scan->labels[i]));
    for (uint32_t i = 0; i < puzzle->area; i++) PF_TRY(scan_position(scan, i));
    return PF_OK;
}

static void mark_near(const transition_scan *scan, pf_cell position) {
    const pf_puzzle *puzzle = scan->partition->puzzle;
    pf_cell neighbours[8];
    scan->is_near[pf_puzzle_index(puzzle, position)] = true;
    for (int i = pf_neighbours(puzzle->grid, position, neighbours); i-- > 0;)
        scan->is_near[pf_puzzle_index(puzzle, neighbours[i])] = true;
    for (pf_step_iterator step = {.from = position}; pf_next_step(scan->partition->open, &step);)
        scan->is_near[pf_puzzle_index(puzzle, step.to)] = true;
}

/* Where every step can be reversed, each transition begins within a step of a gate or a warp. */
static pf_status scan_near_gates_and_warps(transition_scan *scan) {
    const pf_puzzle *puzzle = scan->partition->puzzle;
    const pf_locks *locks = &scan->partition->locks;
    scan->is_near = pf_allocate_zeroed(pf_puzzle_allocator(puzzle), puzzle->area, sizeof(bool));
    if (!scan->is_near) return PF_NO_MEMORY;
    for (uint32_t i = 0; i < locks->gate_count; i++) mark_near(scan, locks->gates[i].cell);
    for (uint32_t i = 0; puzzle->has_warps && i < puzzle->warp_position_count; i++)
        mark_near(scan, puzzle->warp_positions[i].position);
    const bool *end = scan->is_near + puzzle->area;
    for (const bool *at = scan->is_near; (at = memchr(at, true, (size_t)(end - at))); at++)
        PF_TRY(scan_position(scan, (uint32_t)(at - scan->is_near)));
    return PF_OK;
}

static pf_status find_transitions(pf_partition *partition) {
    pf_puzzle *puzzle = partition->puzzle;
    transition_scan scan = {
        .partition = partition,
        .has_start = pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof(bool))};
    if (!scan.has_start) return PF_NO_MEMORY;
    for (size_t i = 0; puzzle->has_warps && i < puzzle->starts.count; i++) {
        uint32_t entry = puzzle->warp_position_at[pf_puzzle_index(puzzle, puzzle->starts.items[i])];
        for (; entry; entry = puzzle->warp_positions[entry - 1].next)
            scan.has_start[puzzle->warp_positions[entry - 1].exit] = true;
    }
    const bool is_local = pf_grid_two_way(partition->open) &&
                          (pf_body_area(puzzle) == 1 || partition->locks.gate_count == 0);
    const pf_status status = is_local ? scan_near_gates_and_warps(&scan) : scan_everywhere(&scan);
    pf_free(pf_puzzle_allocator(puzzle), scan.labels);
    pf_free(pf_puzzle_allocator(puzzle), scan.is_near);
    return status;
}

/* ---- The partition ---- */

static pf_status make_interior(pf_partition *partition) {
    const pf_puzzle *puzzle = partition->puzzle;
    pf_terrain *terrain = pf_allocate(pf_puzzle_allocator(puzzle), puzzle->area, sizeof *terrain);
    if (!terrain) return PF_NO_MEMORY;
    for (uint32_t i = 0; i < puzzle->area; i++) {
        terrain[i] = pf_grid_get(puzzle->closed, pf_puzzle_cell(puzzle, i));
        if (terrain[i].traits & PF_ANY_ONEWAY) terrain[i] = (pf_terrain){0};
    }
    for (size_t key = 0; key < puzzle->keys.count; key++) {
        const pf_cells cells = puzzle->keys.items[key].cells;
        for (size_t i = 0; partition->locks.keys[key].bit != PF_ABSENT && i < cells.count; i++)
            terrain[pf_puzzle_index(puzzle, cells.items[i])] = (pf_terrain){0};
    }
    const pf_status status = pf_grid_remake(puzzle->grid, terrain, false, &partition->interior);
    pf_free(pf_puzzle_allocator(puzzle), terrain);
    return status;
}

static pf_status open_walls(pf_partition *partition, pf_cells walls) {
    const pf_puzzle *puzzle = partition->puzzle;
    PF_TRY(pf_grid_clone(puzzle->open, &partition->open));
    for (size_t i = 0; i < walls.count; i++) {
        pf_terrain opened = pf_grid_get(puzzle->open, walls.items[i]);
        if (opened.cost) continue;
        PF_TRY(
            pf_level_opened_terrain(puzzle->level, puzzle->profile->name, walls.items[i], &opened));
        PF_TRY(pf_grid_set(partition->open, walls.items[i], opened));
    }
    return PF_OK;
}

pf_status pf_partition_init(pf_partition *partition, pf_puzzle *puzzle, pf_cells walls) {
    *partition = (pf_partition){.puzzle = puzzle, .open = puzzle->open, .interior = puzzle->closed};
    PF_TRY(pf_locks_init(&partition->locks, puzzle, walls));
    if (puzzle->side_view) return pf_find_side_view_transitions(partition);
    if (walls.count > 0) PF_TRY(open_walls(partition, walls));
    if (!pf_grid_two_way(partition->open))
        PF_TRY(make_interior(partition));
    else if (partition->locks.gate_count == 0 && !puzzle->has_warps)
        return PF_OK;
    return find_transitions(partition);
}

void pf_partition_free(pf_partition *partition) {
    const pf_puzzle *puzzle = partition->puzzle;
    if (partition->open != puzzle->open) pf_grid_destroy(partition->open);
    if (partition->interior != puzzle->closed) pf_grid_destroy(partition->interior);
    pf_locks_free(&partition->locks, puzzle);
    pf_free(pf_puzzle_allocator(puzzle), partition->transitions);
    pf_free(pf_puzzle_allocator(puzzle), partition->needed_gates);
    pf_free(pf_puzzle_allocator(puzzle), partition->ledges);
    pf_free(pf_puzzle_allocator(puzzle), partition->passed);
}

/* ---- Graphs ---- */

static bool is_walkable_vertex(const pf_partition *partition, uint32_t vertex) {
    return pf_walkable(partition->open, pf_puzzle_cell(partition->puzzle, vertex));
}

static pf_status add_marker(const pf_partition *partition, pf_digraph *graph,
                            pf_node_finder *node_at, pf_passed_marker passed) {
    uint32_t number = 0;
    PF_TRY(node_at(partition, graph, passed.vertex, &number));
    pf_digraph_node *node = &graph->nodes[number];
    return pf_digraph_add_marker(graph, passed.kind == PF_KEY ? &node->keys : &node->exits,
                                 passed.marker);
}

static pf_status add_objective(const pf_partition *partition, pf_digraph *graph,
                               pf_node_finder *node_at, pf_marker_kind kind, uint32_t marker) {
    const pf_puzzle *puzzle = partition->puzzle;
    const pf_objective *objective =
        kind == PF_KEY ? &puzzle->key_objectives[marker] : &puzzle->exit_objectives[marker];
    uint32_t vertex = 0;
    for (size_t cursor = 0; pf_next_objective_vertex(puzzle, objective, &cursor, &vertex);)
        if (is_walkable_vertex(partition, vertex))
            PF_TRY(add_marker(partition, graph, node_at, (pf_passed_marker){vertex, kind, marker}));
    return PF_OK;
}

pf_status pf_add_objectives(const pf_partition *partition, pf_digraph *graph,
                            pf_node_finder *node_at) {
    for (uint32_t key = 0; key < partition->puzzle->keys.count; key++)
        PF_TRY(add_objective(partition, graph, node_at, PF_KEY, key));
    for (uint32_t exit = 0; exit < partition->puzzle->exits.count; exit++)
        PF_TRY(add_objective(partition, graph, node_at, PF_EXIT, exit));
    for (size_t i = 0; i < partition->passed_count; i++)
        PF_TRY(add_marker(partition, graph, node_at, partition->passed[i]));
    return PF_OK;
}

static pf_status name_region(const pf_partition *partition, uint32_t vertex, uint64_t *name) {
    uint32_t label = 0;
    PF_TRY(pf_region(partition->interior, pf_puzzle_cell(partition->puzzle, vertex), &label));
    *name = label ? (uint64_t)label << 32 : vertex;
    return PF_OK;
}

static pf_status region_at(const pf_partition *partition, pf_digraph *graph, uint32_t vertex,
                           uint32_t *node) {
    if (partition->ledges)
        return pf_digraph_add_vertex(graph, pf_ledge_of(partition, vertex), node);
    *node = graph->by_vertex ? graph->by_vertex[vertex] - 1 : PF_ABSENT;
    if (*node != PF_ABSENT) return PF_OK;
    uint64_t name = 0;
    PF_TRY(name_region(partition, vertex, &name));
    PF_TRY(pf_digraph_add_node(graph, name, vertex, node));
    if (graph->by_vertex) graph->by_vertex[vertex] = *node + 1;
    return PF_OK;
}

pf_status pf_find_region(const pf_partition *partition, const pf_digraph *graph, uint32_t vertex,
                         uint32_t *node) {
    uint64_t name = 0;
    *node = PF_ABSENT;
    if (!is_walkable_vertex(partition, vertex)) return PF_OK;
    if (partition->ledges) {
        *node = graph->by_vertex[pf_ledge_of(partition, vertex)] - 1;
        return PF_OK;
    }
    PF_TRY(name_region(partition, vertex, &name));
    *node = pf_index_find(&graph->names, &name, sizeof name);
    return PF_OK;
}

/* A sink leads nowhere, so unless it has a key it can count as part of the area around it. */
static bool is_one_way(const pf_partition *partition, const pf_transition *step,
                       const pf_digraph_node *target) {
    if (pf_is_sink(partition->puzzle, target->vertex)) return target->keys != PF_ABSENT;
    return step->is_one_way ||
           pf_warp_entered(partition->puzzle, step->to, step->from) != PF_ABSENT;
}

/* A link never is, since each may be a trap. */
static bool is_free(const pf_partition *partition, const pf_digraph_edge *edge) {
    return !edge->has_gates && !partition->transitions[edge->transition].is_link;
}

static pf_status add_region_edge(const pf_partition *partition, pf_digraph *graph,
                                 uint32_t transition) {
    const pf_transition *step = &partition->transitions[transition];
    if (partition->ledges &&
        pf_ledge_of(partition, step->source) == pf_ledge_of(partition, step->target))
        return PF_OK;
    uint32_t from = 0;
    pf_digraph_edge edge;
    PF_TRY(pf_transition_edge(partition, graph, region_at, transition, &from, &edge));
    if (edge.to == from && is_free(partition, &edge)) return PF_OK;
    edge.is_one_way = is_one_way(partition, step, &graph->nodes[edge.to]);
    return pf_digraph_add_edge(graph, from, edge);
}

/* One free step between two regions is enough. `oldest` has room for a number for each region. */
static void unlink_parallel_edges(const pf_partition *partition, pf_digraph *graph,
                                  uint32_t *oldest) {
    for (pf_digraph_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        for (uint32_t i = node->edges; i != PF_ABSENT; i = graph->edges[i].next)
            if (is_free(partition, &graph->edges[i])) oldest[graph->edges[i].to] = i;
        for (uint32_t *link = &node->edges; *link != PF_ABSENT;) {
            pf_digraph_edge *edge = &graph->edges[*link];
            if (!is_free(partition, edge) || oldest[edge->to] == *link) {
                link = &edge->next;
                continue;
            }
            edge->is_one_way = false;
            *link = edge->next;
        }
    }
}

/* A ledge that can be walked around, or a ring of conveyors, then costs the search nothing. */
static pf_status clear_one_way_in_cycles(pf_digraph *graph, uint32_t *components) {
    PF_TRY(pf_strong_components(graph, components, NULL));
    for (uint32_t node = 0; node < graph->node_count; node++)
        for (uint32_t i = graph->nodes[node].edges; i != PF_ABSENT; i = graph->edges[i].next)
            if (components[graph->edges[i].to] == components[node])
                graph->edges[i].is_one_way = false;
    return PF_OK;
}

pf_status pf_build_region_graph(const pf_partition *partition, pf_digraph *graph) {
    const pf_puzzle *puzzle = partition->puzzle;
    *graph = (pf_digraph){.names.allocator = *pf_puzzle_allocator(puzzle)};
    PF_TRY(pf_digraph_index_vertices(graph, puzzle));
    for (uint32_t i = 0, node = 0; i < puzzle->starts.count; i++)
        PF_TRY(
            region_at(partition, graph, pf_puzzle_index(puzzle, puzzle->starts.items[i]), &node));
    PF_TRY(pf_add_objectives(partition, graph, region_at));
    PF_TRY(PF_RESERVE(&graph->names.allocator, graph->edges, partition->transition_count));
    for (uint32_t i = 0; i < partition->transition_count; i++)
        PF_TRY(add_region_edge(partition, graph, i));

    uint32_t *scratch = pf_allocate(&graph->names.allocator, graph->node_count, sizeof *scratch);
    if (!scratch) return PF_NO_MEMORY;
    unlink_parallel_edges(partition, graph, scratch);
    const pf_status status =
        pf_grid_two_way(partition->open) ? PF_OK : clear_one_way_in_cycles(graph, scratch);
    pf_free(&graph->names.allocator, scratch);
    return status;
}
