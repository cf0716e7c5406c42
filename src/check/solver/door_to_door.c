/* Routes from door to door. A player arrives on or beside most exits of a linked level, and the
 * step back out tells nothing, so each exit needs a search without its own arrivals.
 *
 * Exits share those searches. Each has a code, a set of about half the searches, which route to it
 * and leave its arrivals out. The codes are a Sperner family (Sperner 1928), so 6 searches serve 20
 * exits, and 11 serve 462.
 *
 * Invariant: no code contains another, so each exit is routed to from each other door. */
#include "check/solver/door_to_door.h"

#include <assert.h>

enum { HAS_OWN_ARRIVAL = 1, HAS_OTHER_START = 2 };

typedef struct {
    pf_solution *solution;
    pf_puzzle whole; /* as it was, with all its spawns */
    const pf_exit_routes *out;
    uint32_t *codes; /* for each exit, a bit for each of its searches; 0 if all spawns count */
    bool *wanted;
    pf_exit_routes found; /* by one search */
} shared_searches;

static pf_status find_routes(pf_solution *solution, const pf_exit_routes *out) {
    pf_puzzle *puzzle = solution->puzzle;
    return puzzle->doors.count == 0 && !puzzle->side_view
               ? pf_route_without_keys(puzzle, puzzle->grid, out)
               : pf_route_with_keys(&solution->search.partition, out);
}

/* The next higher number with as many bits (Gosper, HAKMEM item 175). */
static uint32_t next_code(uint32_t code) {
    const uint32_t lowest = code & (0U - code), carried = code + lowest;
    return carried | ((carried ^ code) >> 2) / lowest;
}

/* Returns every bit that is in some code. */
static uint32_t assign_codes(const shared_searches *self) {
    uint32_t *codes = self->codes;
    for (size_t i = 0; i < self->whole.spawn_count; i++) {
        const pf_exit_list list = self->solution->by_spawn[i];
        for (size_t k = 0; k < list.count; k++)
            codes[list.items[k]] |= self->whole.spawns[i].way_back == list.items[k] + 1
                                        ? HAS_OWN_ARRIVAL
                                        : HAS_OTHER_START;
    }
    uint64_t needed = 0, available = 2;
    for (size_t exit = 0; exit < self->whole.exits.count; exit++) {
        codes[exit] = codes[exit] == (HAS_OWN_ARRIVAL | HAS_OTHER_START);
        needed += codes[exit];
    }
    uint32_t half = 1, used = 0;
    while (available < needed) { /* it is 2 * half choose half */
        half++;
        available = available * (4 * half - 2) / half;
    }
    for (uint32_t exit = 0, code = (1U << half) - 1; exit < self->whole.exits.count; exit++) {
        if (!codes[exit]) continue;
        codes[exit] = code;
        used |= code;
        code = next_code(code);
    }
    assert(used >> 2 * half == 0);
    return used;
}

/* Gives the puzzle the spawns of one search, and returns whether they reach an exit that it wants.
 * `bit` is 0 for the search from all the spawns. */
static bool choose_spawns(const shared_searches *self, uint32_t bit) {
    pf_puzzle *puzzle = self->solution->puzzle;
    memset(self->wanted, false, puzzle->exits.count);
    puzzle->spawn_count = puzzle->starts.count = 0;
    for (size_t i = 0; i < self->whole.spawn_count; i++) {
        const pf_spawn *spawn = &self->whole.spawns[i];
        if (spawn->way_back && self->codes[spawn->way_back - 1] & bit) continue;
        puzzle->spawns[puzzle->spawn_count++] = *spawn;
        for (size_t k = 0; k < spawn->positions.count; k++)
            puzzle->starts.items[puzzle->starts.count++] = spawn->positions.items[k];
        const pf_exit_list list = self->solution->by_spawn[i];
        for (size_t k = 0; k < list.count; k++) {
            const uint32_t code = self->codes[list.items[k]];
            self->wanted[list.items[k]] = bit ? (code & bit) != 0 : code == 0;
        }
    }
    return memchr(self->wanted, true, puzzle->exits.count);
}

static pf_status run_search(const shared_searches *self, uint32_t bit) {
    const pf_exit_routes *best = self->out, *found = &self->found;
    if (!choose_spawns(self, bit)) return PF_OK;
    PF_TRY(find_routes(self->solution, found));
    for (size_t exit = 0; exit < self->whole.exits.count; exit++) {
        if (!self->wanted[exit] ||
            (best->costs[exit] >= 0 && best->costs[exit] <= found->costs[exit]))
            continue;
        best->costs[exit] = found->costs[exit];
        if (found->routes) best->routes[exit] = found->routes[exit];
    }
    return PF_OK;
}

pf_status pf_route_to_exits(pf_solution *solution, const pf_exit_routes *out) {
    if (!solution->by_spawn) return find_routes(solution, out);
    pf_puzzle *puzzle = solution->puzzle;
    pf_arena *arena = &puzzle->arena;
    const size_t count = puzzle->exits.count;
    shared_searches self = {solution, *puzzle, out,
                            .codes = pf_arena_allocate(arena, count, sizeof(uint32_t)),
                            .wanted = pf_arena_allocate(arena, count, sizeof(bool))};
    pf_cells *routes = pf_arena_allocate(arena, count, sizeof *routes);
    self.found = (pf_exit_routes){self.wanted, pf_arena_allocate(arena, count, sizeof(double)),
                                  out->routes ? routes : NULL, out->arena};
    pf_spawn *spawns = pf_arena_allocate(arena, puzzle->spawn_count, sizeof *spawns);
    pf_cell *starts = pf_arena_allocate(arena, puzzle->starts.count, sizeof *starts);
    if (!self.codes || !self.wanted || !routes || !self.found.costs || !spawns || !starts)
        return PF_NO_MEMORY;
    puzzle->spawns = spawns;
    puzzle->starts.items = starts;
    const uint32_t bits = assign_codes(&self);
    pf_status status = run_search(&self, 0);
    for (uint32_t bit = 1; bit <= bits && status == PF_OK; bit *= 2)
        status = run_search(&self, bit);
    puzzle->spawns = self.whole.spawns;
    puzzle->spawn_count = self.whole.spawn_count;
    puzzle->starts = self.whole.starts;
    return status;
}
