#include "check/cost/tours.h"

#include <math.h>

#include "check/cost/heap.h"

/* What settling a node counts for, beside its edges. */
enum { WORK_PER_NODE = 32 };

/* The best way to a node with the current holding. */
typedef struct {
    double cost;
    uint32_t round;
    uint32_t move; /* the last one made */
    bool by_leg;
    bool is_put_off; /* it is listed in `put_off` */
} approach;

typedef struct {
    pf_tours *found;
    pf_puzzle *puzzle;
    const bool *reached;
    approach *approaches;
    double *remaining; /* from each node to the nearest exit, were every gate open */
    pf_heap heap;
    uint32_t *put_off; /* nodes that lead no further, and so need no place in the heap */
    uint32_t put_off_count;
    uint32_t round;
    double bound; /* the dearest of the tours so far: a dearer walk improves none */
    bool improved;
} tour_search;

static pf_status read_remaining(tour_search *search, pf_field *field) {
    const pf_graph *graph = &search->found->graph;
    for (uint32_t node = 1; node < graph->names.count; node++) {
        double *remaining = &search->remaining[node];
        const pf_status status = pf_field_cost(field, graph->nodes[node].spot, remaining);
        if (status == PF_NO_MEMORY) return status;
        if (status != PF_OK) *remaining = INFINITY;
    }
    return PF_OK;
}

static pf_status estimate_remaining(tour_search *search) {
    const pf_graph *graph = &search->found->graph;
    pf_cell *goals = pf_allocate(&graph->names.allocator, graph->names.count, sizeof *goals);
    if (!goals) return PF_NO_MEMORY;
    size_t count = 0;
    for (uint32_t node = 0; node < graph->names.count; node++)
        if (graph->nodes[node].exits != PF_ABSENT) goals[count++] = graph->nodes[node].spot;
    pf_field *field = NULL;
    pf_status status = pf_field_create(graph->layout->open, (pf_cells){goals, count}, NULL, &field);
    if (status == PF_OK) status = read_remaining(search, field);
    pf_field_destroy(field);
    pf_free(&graph->names.allocator, goals);
    return status;
}

static bool is_promising(const tour_search *search, uint32_t node, double cost) {
    return cost + search->remaining[node] < search->bound;
}

static bool has_only_legs(const pf_graph *graph, uint32_t node) {
    const uint32_t first = graph->nodes[node].edges;
    return first == PF_ABSENT || graph->edges[first].is_leg;
}

static inline pf_status offer(tour_search *search, uint32_t node, approach way) {
    approach *best = &search->approaches[node];
    if (best->round == search->round && best->cost <= way.cost) return PF_OK;
    if (!is_promising(search, node, way.cost)) return PF_OK;
    way.round = search->round;
    way.is_put_off = best->is_put_off;
    *best = way;
    if (!way.by_leg || !has_only_legs(&search->found->graph, node))
        return pf_heap_push(pf_puzzle_allocator(search->puzzle), &search->heap,
                            (pf_queued){way.cost, node});
    if (!best->is_put_off) search->put_off[search->put_off_count++] = node;
    best->is_put_off = true;
    return PF_OK;
}

static void note_exits(tour_search *search, const pf_node *node, approach way) {
    const pf_mark *marks = search->found->graph.marks;
    for (uint32_t mark = node->exits; mark != PF_ABSENT; mark = marks[mark].next) {
        pf_tour *tour = &search->found->tours[marks[mark].marker];
        if (tour->cost <= way.cost) continue;
        *tour = (pf_tour){way.cost, way.move, node->spot};
        search->improved = true;
    }
}

/* Two legs in a row are never cheaper than the one leg between their ends. */
static pf_status follow_edges(tour_search *search, uint32_t node, approach way) {
    const pf_graph *graph = &search->found->graph;
    pf_agenda *agenda = &search->found->agenda;
    size_t steps = 0;
    for (uint32_t i = graph->nodes[node].edges; i != PF_ABSENT; i = graph->edges[i].next, steps++) {
        const pf_edge *edge = &graph->edges[i];
        if (edge->is_leg && way.by_leg) break;
        const double cost = way.cost + edge->cost;
        const pf_passage passage = pf_graph_pass(graph, edge, agenda->held, agenda->scratch);
        if (passage == PF_FREE)
            PF_TRY(offer(search, edge->to,
                         (approach){.cost = cost, .move = way.move, .by_leg = edge->is_leg}));
        else if (passage == PF_SPENDS && is_promising(search, edge->to, cost))
            PF_TRY(pf_agenda_add(
                agenda, agenda->scratch,
                (pf_move){.cost = cost, .node = edge->to, .edge = i, .parent = way.move}));
    }
    return pf_puzzle_spend(search->puzzle, (steps + WORK_PER_NODE) * agenda->locks->word_count);
}

static pf_status settle(tour_search *search, pf_queued next) {
    const pf_graph *graph = &search->found->graph;
    pf_agenda *agenda = &search->found->agenda;
    const approach way = search->approaches[next.node];
    if (next.cost > way.cost) return PF_OK;
    note_exits(search, &graph->nodes[next.node], way);
    if (graph->nodes[next.node].keys == PF_ABSENT ||
        !pf_graph_pick_up(graph, next.node, pf_agenda_copy_held(agenda)))
        return follow_edges(search, next.node, way);
    const pf_move move = {
        .cost = way.cost, .node = next.node, .edge = PF_ABSENT, .parent = way.move};
    return pf_agenda_add(agenda, agenda->scratch, move);
}

static pf_status settle_all(tour_search *search) {
    while (search->heap.count > 0) PF_TRY(settle(search, pf_heap_pop(&search->heap)));
    while (search->put_off_count > 0) {
        const uint32_t node = search->put_off[--search->put_off_count];
        approach *way = &search->approaches[node];
        way->is_put_off = false;
        if (way->by_leg) PF_TRY(settle(search, (pf_queued){way->cost, node}));
    }
    return PF_OK;
}

static void tighten_bound(tour_search *search) {
    search->improved = false;
    search->bound = 0;
    for (size_t exit = 0; exit < search->puzzle->exits.count; exit++)
        if (search->reached[exit])
            search->bound = PF_MAX(search->bound, search->found->tours[exit].cost);
    search->puzzle->work -= (int64_t)search->puzzle->exits.count;
}

static pf_status set_out(pf_tours *tours, const pf_puzzle *puzzle) {
    pf_agenda *agenda = &tours->agenda;
    pf_move move = {.node = PF_ORIGIN, .edge = PF_ABSENT, .parent = PF_ABSENT};
    PF_TRY(pf_agenda_add(agenda, agenda->held, move));
    for (size_t i = 0; i < puzzle->spawn_count; i++) {
        const pf_spawn *spawn = &puzzle->spawns[i];
        for (size_t j = 0; spawn->keys && j < spawn->spots.count; j++) {
            move.node = pf_find_waypoint(&tours->graph, spawn->spots.items[j]);
            PF_TRY(pf_agenda_add(agenda, pf_agenda_first_holding(agenda, spawn), move));
        }
    }
    return PF_OK;
}

static pf_status search_holdings(tour_search *search) {
    pf_agenda *agenda = &search->found->agenda;
    PF_TRY(set_out(search->found, search->puzzle));
    while (pf_agenda_advance(agenda)) {
        search->round++;
        for (uint32_t move; (move = pf_agenda_take(agenda)) != PF_ABSENT;) {
            const approach way = {.cost = agenda->moves[move].cost, .move = move};
            PF_TRY(offer(search, agenda->moves[move].node, way));
        }
        PF_TRY(settle_all(search));
        if (search->improved) tighten_bound(search);
    }
    return PF_OK;
}

static pf_status prepare(pf_tours *tours, pf_layout *layout) {
    pf_puzzle *puzzle = layout->puzzle;
    *tours = (pf_tours){
        .tours = pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof *tours->tours)};
    if (!tours->tours) return PF_NO_MEMORY;
    for (size_t exit = 0; exit < puzzle->exits.count; exit++) tours->tours[exit].cost = INFINITY;
    PF_TRY(pf_build_waypoint_graph(&tours->graph, layout));
    return pf_agenda_init(&tours->agenda, pf_puzzle_allocator(puzzle), &layout->locks);
}

pf_status pf_tours_find(pf_tours *tours, pf_layout *layout, const bool *reached) {
    PF_TRY(prepare(tours, layout));
    const pf_allocator *allocator = pf_puzzle_allocator(layout->puzzle);
    const uint32_t count = tours->graph.names.count;
    tour_search search = {.found = tours,
                          .puzzle = layout->puzzle,
                          .reached = reached,
                          .approaches = pf_allocate_zeroed(allocator, count, sizeof(approach)),
                          .remaining = pf_allocate_zeroed(allocator, count, sizeof(double)),
                          .heap.items = pf_allocate(allocator, count, sizeof(pf_queued)),
                          .put_off = pf_allocate(allocator, count, sizeof(uint32_t)),
                          .bound = INFINITY};
    const bool has_room =
        search.approaches && search.remaining && search.heap.items && search.put_off;
    pf_status status = has_room ? estimate_remaining(&search) : PF_NO_MEMORY;
    if (status == PF_OK) status = search_holdings(&search);
    pf_free(allocator, search.approaches);
    pf_free(allocator, search.remaining);
    pf_free(allocator, search.heap.items);
    pf_free(allocator, search.put_off);
    return status;
}

void pf_tours_free(pf_tours *tours) {
    pf_graph_free(&tours->graph);
    pf_agenda_free(&tours->agenda);
}
