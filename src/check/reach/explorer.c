#include "check/reach/explorer.h"

static pf_status make_sightings(pf_puzzle *puzzle, size_t count, pf_sightings *seen) {
    seen->rounds = pf_arena_allocate(&puzzle->arena, count, sizeof *seen->rounds);
    seen->items = pf_arena_allocate(&puzzle->arena, count, sizeof *seen->items);
    seen->held = pf_arena_allocate(&puzzle->arena, count, sizeof *seen->held);
    return seen->rounds && seen->items && seen->held ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_explorer_init(pf_explorer *explorer, pf_puzzle *puzzle, pf_cells walls) {
    *explorer = (pf_explorer){0};
    const pf_graph *graph = &explorer->graph;
    PF_TRY(pf_layout_init(&explorer->layout, puzzle, walls));
    PF_TRY(pf_build_region_graph(&explorer->graph, &explorer->layout));
    for (uint32_t i = 0; i < graph->edge_count; i++)
        explorer->has_one_way_edge |= graph->edges[i].one_way;
    explorer->visits =
        pf_arena_allocate(&puzzle->arena, graph->names.count, sizeof *explorer->visits);
    explorer->zone = pf_arena_allocate(&puzzle->arena, graph->names.count, sizeof *explorer->zone);
    if (!explorer->visits || !explorer->zone) return PF_NO_MEMORY;
    PF_TRY(make_sightings(puzzle, puzzle->exits.count, &explorer->exits));
    return make_sightings(puzzle, puzzle->keys.count, &explorer->keys);
}

void pf_explorer_free(pf_explorer *explorer) {
    if (!explorer->layout.puzzle) return;
    pf_free(pf_puzzle_allocator(explorer->layout.puzzle), explorer->outcomes);
    pf_agenda_free(&explorer->agenda);
    pf_graph_free(&explorer->graph);
    pf_layout_free(&explorer->layout);
    *explorer = (pf_explorer){0};
}

/* `holding` is what the walker has just before it arrives, in the agenda's scratch. */
static pf_status add_move(pf_explorer *explorer, uint64_t *holding, pf_move move) {
    pf_graph_pick_up(&explorer->graph, move.node, holding);
    PF_TRY(pf_agenda_add(&explorer->agenda, holding, move));
    return PF_RESERVE(&explorer->graph.names.allocator, explorer->outcomes,
                      explorer->agenda.move_count);
}

static void sight(pf_explorer *explorer, pf_sightings *seen, uint32_t first_mark) {
    const pf_mark *marks = explorer->graph.marks;
    for (uint32_t i = first_mark; i != PF_ABSENT; i = marks[i].next) {
        const uint32_t marker = marks[i].marker;
        if (seen->rounds[marker] < explorer->first_round) seen->items[seen->count++] = marker;
        seen->rounds[marker] = explorer->round;
        seen->held[marker] = explorer->agenda.held[0];
        explorer->layout.puzzle->work--;
    }
}

static void join_zone(pf_explorer *explorer, uint32_t region, uint32_t zone) {
    const pf_node *node = &explorer->graph.nodes[region];
    explorer->visits[region] = (pf_region_visit){explorer->round, zone};
    explorer->zone[explorer->zone_size++] = region;
    explorer->outcomes[zone].has_exit |= node->exits != PF_ABSENT;
    sight(explorer, &explorer->exits, node->exits);
    sight(explorer, &explorer->keys, node->keys);
}

static bool has_new_key(const pf_explorer *explorer, uint32_t region) {
    return explorer->graph.nodes[region].keys != PF_ABSENT &&
           pf_graph_pick_up(&explorer->graph, region, pf_agenda_copy_held(&explorer->agenda));
}

static bool stays_in_zone(const pf_explorer *explorer, const pf_edge *edge) {
    const pf_agenda *agenda = &explorer->agenda;
    return !edge->one_way &&
           pf_graph_pass(&explorer->graph, edge, agenda->held, agenda->scratch) == PF_FREE &&
           !(explorer->quest.careless && has_new_key(explorer, edge->to));
}

static bool is_walked(const pf_explorer *explorer, uint32_t region) {
    return explorer->visits[region].round == explorer->round;
}

static pf_status gather_zone(pf_explorer *explorer, uint32_t zone) {
    const pf_graph *graph = &explorer->graph;
    size_t steps = 0;
    explorer->zone_size = 0;
    join_zone(explorer, explorer->agenda.moves[zone].node, zone);
    for (uint32_t i = 0; i < explorer->zone_size; i++) {
        uint32_t number = graph->nodes[explorer->zone[i]].edges;
        for (; number != PF_ABSENT; number = graph->edges[number].next, steps++) {
            const pf_edge *edge = &graph->edges[number];
            if (!is_walked(explorer, edge->to) && stays_in_zone(explorer, edge))
                join_zone(explorer, edge->to, zone);
        }
    }
    return pf_puzzle_spend(explorer->layout.puzzle,
                           (2 * steps + 1) * graph->layout->locks.word_count);
}

static pf_status leave_by(pf_explorer *explorer, uint32_t zone, uint32_t number) {
    const pf_agenda *agenda = &explorer->agenda;
    const pf_edge *edge = &explorer->graph.edges[number];
    const pf_passage passage = pf_graph_pass(&explorer->graph, edge, agenda->held, agenda->scratch);
    if (passage == PF_BARRED) return PF_OK;
    if (passage == PF_FREE) {
        if (is_walked(explorer, edge->to) && explorer->visits[edge->to].zone == zone) return PF_OK;
        pf_agenda_copy_held(agenda);
    }
    const pf_move move = {.node = edge->to, .edge = number, .parent = zone};
    return add_move(explorer, agenda->scratch, move);
}

/* A key that can be fetched and brought back never hurts, so a careful walker takes them all
 * before it does anything that it cannot undo. */
static pf_status leave_zone(pf_explorer *explorer, uint32_t zone) {
    const pf_graph *graph = &explorer->graph;
    uint64_t *holding = pf_agenda_copy_held(&explorer->agenda);
    bool gained = false;
    for (uint32_t i = 0; i < explorer->zone_size; i++)
        gained |= pf_graph_pick_up(graph, explorer->zone[i], holding);
    if (gained) {
        const pf_move move = {.node = explorer->zone[0], .edge = PF_ABSENT, .parent = zone};
        return add_move(explorer, holding, move);
    }
    for (uint32_t i = 0; i < explorer->zone_size; i++) {
        uint32_t edge = graph->nodes[explorer->zone[i]].edges;
        for (; edge != PF_ABSENT; edge = graph->edges[edge].next)
            PF_TRY(leave_by(explorer, zone, edge));
    }
    return PF_OK;
}

bool pf_explored_all(const pf_explorer *explorer) {
    const pf_puzzle *puzzle = explorer->layout.puzzle;
    return explorer->exits.count == puzzle->exits.count &&
           explorer->keys.count == puzzle->keys.count;
}

/* Where every step can be taken back, no dead end lies beyond a zone with an exit. */
static bool is_worth_leaving(const pf_explorer *explorer, uint32_t zone) {
    return explorer->quest.aim != PF_SEEK_FAULTS || explorer->has_one_way_edge ||
           !explorer->outcomes[zone].has_exit || !pf_explored_all(explorer);
}

static bool is_done(const pf_explorer *explorer) {
    const pf_quest *quest = &explorer->quest;
    if (quest->aim == PF_SEEK_GOAL) return pf_explored_exit(explorer, quest->goal);
    return quest->aim == PF_SEEK_EXITS &&
           explorer->exits.count == explorer->layout.puzzle->exits.count;
}

static pf_status follow(pf_explorer *explorer, uint32_t move) {
    const uint32_t region = explorer->agenda.moves[move].node;
    const bool is_new = !is_walked(explorer, region);
    explorer->outcomes[move] =
        (pf_move_outcome){.zone = is_new ? move : explorer->visits[region].zone};
    if (!is_new) return PF_OK;
    PF_TRY(gather_zone(explorer, move));
    return is_worth_leaving(explorer, move) ? leave_zone(explorer, move) : PF_OK;
}

static pf_status set_out(pf_explorer *explorer, const pf_spawn *spawn) {
    for (uint32_t i = 0, last = PF_ABSENT; i < spawn->spots.count; i++) {
        pf_move move = {.edge = PF_ABSENT, .parent = PF_ABSENT};
        PF_TRY(pf_find_region(&explorer->graph, spawn->spots.items[i], &move.node));
        if (move.node != last)
            PF_TRY(add_move(explorer, pf_agenda_first_holding(&explorer->agenda, spawn), move));
        last = move.node;
    }
    return pf_puzzle_spend(explorer->layout.puzzle, spawn->spots.count);
}

static pf_status begin(pf_explorer *explorer, pf_quest quest) {
    pf_puzzle *puzzle = explorer->layout.puzzle;
    explorer->quest = quest;
    explorer->first_round = explorer->round + 1;
    explorer->exits.count = explorer->keys.count = 0;
    pf_agenda_free(&explorer->agenda);
    PF_TRY(pf_agenda_init(&explorer->agenda, pf_puzzle_allocator(puzzle), &explorer->layout.locks));
    PF_TRY(pf_puzzle_spend(puzzle, explorer->layout.locks.bit_count));
    if (quest.spawn) return set_out(explorer, quest.spawn);
    for (size_t i = 0; i < puzzle->spawn_count; i++) PF_TRY(set_out(explorer, &puzzle->spawns[i]));
    return PF_OK;
}

pf_status pf_explore(pf_explorer *explorer, pf_quest quest) {
    PF_TRY(begin(explorer, quest));
    while (pf_agenda_advance(&explorer->agenda)) {
        explorer->round++;
        for (uint32_t move; (move = pf_agenda_take(&explorer->agenda)) != PF_ABSENT;) {
            PF_TRY(follow(explorer, move));
            if (is_done(explorer)) return PF_OK;
        }
    }
    return PF_OK;
}

pf_status pf_explored_spot(const pf_explorer *explorer, pf_cell spot, bool *reached) {
    uint32_t region = 0;
    PF_TRY(pf_find_region(&explorer->graph, spot, &region));
    *reached = region != PF_ABSENT && explorer->visits[region].round >= explorer->first_round;
    return PF_OK;
}
