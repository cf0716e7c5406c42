#include "check/reach/dead_ends.h"

#include <string.h>

typedef struct {
    const pf_explorer *explorer;
    pf_arena arena;
    bool *hopeful;   /* for each zone: an exit can be reached from it */
    bool *escapable; /* for each region: it lies in some hopeful zone's doorway */
    bool *edge_told, *door_told;
    uint32_t *order; /* room for every door */
} analysis;

/* Works back from the zones with exits, along the moves into each. */
static pf_status spread_hope(analysis *work) {
    const pf_explorer *explorer = work->explorer;
    const uint32_t count = explorer->agenda.move_count;
    uint32_t *first_into = pf_arena_allocate(&work->arena, 3 * (size_t)count, sizeof(uint32_t));
    if (!first_into) return PF_NO_MEMORY;
    uint32_t *next_into = first_into + count, *pending = next_into + count, pending_count = 0;
    memset(first_into, 0xFF, count * sizeof *first_into);
    for (uint32_t move = 0; move < count; move++) {
        next_into[move] = first_into[explorer->outcomes[move].zone];
        first_into[explorer->outcomes[move].zone] = move;
        work->hopeful[move] = explorer->outcomes[move].has_exit;
        if (work->hopeful[move]) pending[pending_count++] = move;
    }
    while (pending_count > 0) {
        uint32_t move = first_into[pending[--pending_count]];
        for (; move != PF_ABSENT; move = next_into[move]) {
            const uint32_t parent = explorer->agenda.moves[move].parent;
            work->escapable[explorer->agenda.moves[move].node] = true;
            if (parent == PF_ABSENT || work->hopeful[parent]) continue;
            work->hopeful[parent] = true;
            pending[pending_count++] = parent;
        }
    }
    return PF_OK;
}

static bool is_listed(const uint32_t *doors, size_t count, uint32_t door) {
    for (size_t i = 0; i < count; i++)
        if (doors[i] == door) return true;
    return false;
}

/* Writes the doors that one move spent keys on, and returns how many. */
static size_t list_unlocked(const pf_explorer *explorer, const pf_move *move, uint32_t *doors) {
    if (move->edge == PF_ABSENT) return 0;
    const pf_layout *layout = &explorer->layout;
    const pf_need need = pf_crossing_need(layout, explorer->graph.edges[move->edge].crossing);
    const uint64_t *before = pf_agenda_recall(&explorer->agenda, move->parent);
    size_t count = 0;
    for (uint32_t i = 0; i < need.count; i++) {
        const uint32_t door = layout->locks.gates[need.gates[i]].door;
        if (!pf_gate_is_open(&layout->locks, before, need.gates[i]) &&
            !is_listed(doors, count, door))
            doors[count++] = door;
    }
    return count;
}

static pf_status trace_order(analysis *work, uint32_t move, pf_dead_end *dead_end) {
    const pf_explorer *explorer = work->explorer;
    size_t count = 0;
    for (; move != PF_ABSENT; move = explorer->agenda.moves[move].parent)
        count += list_unlocked(explorer, &explorer->agenda.moves[move], work->order + count);
    uint32_t *doors = pf_arena_allocate(&explorer->layout.puzzle->arena, count, sizeof *doors);
    if (!doors) return PF_NO_MEMORY;
    for (size_t i = 0; i < count; i++) doors[i] = work->order[count - 1 - i];
    dead_end->doors = doors;
    dead_end->door_count = count;
    return PF_OK;
}

static pf_status add_dead_end(analysis *work, uint32_t number, pf_dead_ends *dead_ends) {
    const pf_explorer *explorer = work->explorer;
    const pf_move *move = &explorer->agenda.moves[number];
    const bool spends = list_unlocked(explorer, move, work->order) > 0;
    bool *told = spends ? &work->door_told[work->order[0]] : &work->edge_told[move->edge];
    if (*told) return PF_OK;
    *told = true;
    const uint32_t crossing = explorer->graph.edges[move->edge].crossing;
    pf_dead_end dead_end = {.step = explorer->layout.crossings[crossing],
                            .escapable = work->escapable[move->node]};
    if (spends) PF_TRY(trace_order(work, number, &dead_end));
    PF_TRY(PF_RESERVE(&work->arena.allocator, dead_ends->items, dead_ends->count + 1));
    dead_ends->items[dead_ends->count++] = dead_end;
    return PF_OK;
}

static pf_status analyse(analysis *work, pf_dead_ends *dead_ends) {
    const pf_explorer *explorer = work->explorer;
    const size_t door_count = explorer->layout.puzzle->doors.count;
    work->hopeful = pf_arena_allocate(&work->arena, explorer->agenda.move_count, sizeof(bool));
    work->escapable = pf_arena_allocate(&work->arena, explorer->graph.names.count, sizeof(bool));
    work->edge_told = pf_arena_allocate(&work->arena, explorer->graph.edge_count, sizeof(bool));
    work->door_told = pf_arena_allocate(&work->arena, door_count, sizeof(bool));
    work->order = pf_arena_allocate(&work->arena, door_count, sizeof *work->order);
    if (!work->hopeful || !work->escapable || !work->edge_told || !work->door_told || !work->order)
        return PF_NO_MEMORY;
    PF_TRY(spread_hope(work));
    for (uint32_t move = 0; move < explorer->agenda.move_count; move++) {
        const uint32_t parent = explorer->agenda.moves[move].parent;
        if (parent != PF_ABSENT && work->hopeful[parent] &&
            !work->hopeful[explorer->outcomes[move].zone])
            PF_TRY(add_dead_end(work, move, dead_ends));
    }
    return PF_OK;
}

pf_status pf_find_dead_ends(const pf_explorer *explorer, pf_dead_ends *dead_ends) {
    analysis work = {.explorer = explorer, .arena = {.allocator = explorer->graph.names.allocator}};
    dead_ends->count = 0;
    const pf_status status = explorer->graph.edge_count > 0 ? analyse(&work, dead_ends) : PF_OK;
    pf_arena_free(&work.arena);
    return status;
}
