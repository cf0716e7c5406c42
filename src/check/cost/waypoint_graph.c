#include "check/cost/waypoint_graph.h"

#include <math.h>

/* Past these, as beside a very wide door, a flood from each waypoint costs more than it saves, and
 * every spot of the room becomes a node. */
enum { MOST_FLOODS = 256, MOST_LEGS_PER_SPOT = 8 };

/* What is joined with every gate shut. */
typedef struct {
    uint32_t waypoints; /* the first of a list */
    size_t waypoint_count, source_count, area;
} room;

typedef struct {
    uint32_t room; /* PF_ABSENT on a gate */
    uint32_t next;
} waypoint;

typedef struct {
    pf_graph *graph;
    pf_puzzle *puzzle;
    pf_index labels; /* numbers the rooms */
    room *rooms;
    waypoint *waypoints;
    uint32_t waypoint_count;
    pf_field *range;
    uint32_t from; /* the node whose steps are being added */
    pf_status status;
} builder;

static pf_status node_at(pf_graph *graph, pf_cell spot, uint32_t *node) {
    return pf_graph_node(graph, pf_puzzle_index(graph->layout->puzzle, spot), spot, node);
}

uint32_t pf_find_waypoint(const pf_graph *graph, pf_cell spot) {
    const uint64_t name = pf_puzzle_index(graph->layout->puzzle, spot);
    return pf_index_find(&graph->names, &name, sizeof name);
}

/* Calls `join` for each crossing that cannot be made with every gate shut. */
static pf_status each_gated(builder *build, pf_status (*join)(builder *, uint32_t, pf_edge)) {
    const pf_layout *layout = build->graph->layout;
    for (uint32_t i = 0; i < layout->crossing_count; i++) {
        const pf_crossing *step = &layout->crossings[i];
        if (step->gate_count == 0 && pf_walkable(build->puzzle->grid, step->from)) continue;
        pf_edge edge = {.cost = step->cost, .crossing = i};
        uint32_t from = 0;
        PF_TRY(node_at(build->graph, step->from, &from));
        PF_TRY(node_at(build->graph, step->to, &edge.to));
        PF_TRY(join(build, from, edge));
    }
    return PF_OK;
}

/* Whether a leg can begin here. */
static bool is_source(const pf_node *node) {
    return node->is_landing || node->keys != PF_ABSENT;
}

static pf_status add_spawns_with_keys(builder *build) {
    for (size_t i = 0; i < build->puzzle->spawn_count; i++) {
        const pf_spawn *spawn = &build->puzzle->spawns[i];
        for (uint32_t j = 0, node = 0; spawn->keys && j < spawn->spots.count; j++) {
            PF_TRY(node_at(build->graph, spawn->spots.items[j], &node));
            build->graph->nodes[node].is_landing = true;
        }
    }
    return PF_OK;
}

static pf_status note_landing(builder *build, uint32_t from, pf_edge edge) {
    (void)from;
    build->graph->nodes[edge.to].is_landing = true;
    return PF_OK;
}

static pf_status add_gated_edge(builder *build, uint32_t from, pf_edge edge) {
    return pf_graph_add_edge(build->graph, from, edge);
}

static pf_status enter_in_room(builder *build, uint32_t node) {
    waypoint *point = &build->waypoints[node];
    *point = (waypoint){PF_ABSENT, PF_ABSENT};
    const uint32_t known = build->labels.count;
    uint32_t label = 0;
    PF_TRY(pf_region(build->puzzle->grid, build->graph->nodes[node].spot, &label));
    if (!label) return PF_OK;
    PF_TRY(PF_RESERVE(&build->labels.allocator, build->rooms, known + 1));
    PF_TRY(pf_index_add(&build->labels, &label, sizeof label, &point->room));
    room *home = &build->rooms[point->room];
    if (point->room == known) *home = (room){.waypoints = PF_ABSENT};
    point->next = home->waypoints;
    home->waypoints = node;
    home->waypoint_count++;
    home->source_count += is_source(&build->graph->nodes[node]);
    return PF_OK;
}

/* Calls `visit` for each spot of each room that has a waypoint. */
static pf_status each_spot(builder *build, pf_status (*visit)(builder *, room *, pf_cell)) {
    uint32_t last_label = 0, number = PF_ABSENT;
    for (uint32_t i = 0, label = 0; i < pf_puzzle_area(build->puzzle); i++) {
        const pf_cell spot = pf_puzzle_cell(build->puzzle, i);
        PF_TRY(pf_region(build->puzzle->grid, spot, &label));
        if (label != last_label) number = pf_index_find(&build->labels, &label, sizeof label);
        last_label = label;
        if (number != PF_ABSENT) PF_TRY(visit(build, &build->rooms[number], spot));
    }
    return PF_OK;
}

static pf_status measure(builder *build, room *home, pf_cell spot) {
    (void)build, (void)spot;
    home->area++;
    return PF_OK;
}

static bool is_crowded(const room *home) {
    return home->source_count > MOST_FLOODS ||
           home->source_count * home->waypoint_count > MOST_LEGS_PER_SPOT * home->area;
}

static void add_step(void *context, pf_cell to, double cost) {
    builder *build = context;
    pf_edge edge = {.cost = cost, .crossing = PF_ABSENT};
    if (build->status == PF_OK) build->status = node_at(build->graph, to, &edge.to);
    if (build->status == PF_OK) build->status = pf_graph_add_edge(build->graph, build->from, edge);
}

static pf_status add_steps_if_crowded(builder *build, room *home, pf_cell spot) {
    if (!is_crowded(home)) return PF_OK;
    PF_TRY(node_at(build->graph, spot, &build->from));
    pf_each_step(build->puzzle->grid, spot, add_step, build);
    return build->status;
}

/* Joins two nodes, if the range reaches the second. */
static pf_status add_leg(builder *build, uint32_t from, uint32_t to) {
    pf_edge edge = {.to = to, .crossing = PF_ABSENT, .is_leg = true};
    const pf_status status = pf_field_cost(build->range, build->graph->nodes[to].spot, &edge.cost);
    if (status == PF_UNREACHABLE || from == to) return PF_OK;
    return status == PF_OK ? pf_graph_add_edge(build->graph, from, edge) : status;
}

static pf_status add_legs_from(builder *build, uint32_t from) {
    const waypoint *point = &build->waypoints[from];
    if (!is_source(&build->graph->nodes[from]) || point->room == PF_ABSENT) return PF_OK;
    const room *home = &build->rooms[point->room];
    if (is_crowded(home)) return PF_OK;
    PF_TRY(pf_puzzle_spend(build->puzzle, home->area));
    PF_TRY(pf_field_move(build->range, (pf_cells){&build->graph->nodes[from].spot, 1}));
    for (uint32_t to = home->waypoints; to != PF_ABSENT; to = build->waypoints[to].next)
        PF_TRY(add_leg(build, from, to));
    return PF_OK;
}

static pf_status find_waypoints(builder *build) {
    uint32_t origin = 0;
    PF_TRY(pf_graph_node(build->graph, UINT64_MAX, build->puzzle->starts[0], &origin));
    PF_TRY(pf_graph_mark(build->graph, node_at));

    PF_TRY(add_spawns_with_keys(build));
    PF_TRY(each_gated(build, note_landing));
    build->waypoint_count = build->graph->names.count;
    build->waypoints =
        pf_allocate(&build->labels.allocator, build->waypoint_count, sizeof *build->waypoints);
    if (!build->waypoints) return PF_NO_MEMORY;
    for (uint32_t node = 1; node < build->waypoint_count; node++)
        PF_TRY(enter_in_room(build, node));
    return each_spot(build, measure);
}

static pf_status join_waypoints(builder *build) {
    const pf_cells starts = pf_puzzle_starts(build->puzzle);
    PF_TRY(pf_range_create(build->puzzle->grid, starts, INFINITY, NULL, &build->range));
    for (uint32_t node = 1; node < build->waypoint_count; node++)
        PF_TRY(add_leg(build, PF_ORIGIN, node));
    for (uint32_t node = 1; node < build->waypoint_count; node++)
        PF_TRY(add_legs_from(build, node));
    PF_TRY(each_spot(build, add_steps_if_crowded));
    return each_gated(build, add_gated_edge);
}

pf_status pf_build_waypoint_graph(pf_graph *graph, pf_layout *layout) {
    *graph = pf_graph_begin(layout);
    builder build = {
        .graph = graph, .puzzle = layout->puzzle, .labels = {.allocator = graph->names.allocator}};
    pf_status status = find_waypoints(&build);
    if (status == PF_OK) status = join_waypoints(&build);
    pf_field_destroy(build.range);
    pf_free(&build.labels.allocator, build.rooms);
    pf_free(&build.labels.allocator, build.waypoints);
    pf_index_free(&build.labels);
    return status;
}
