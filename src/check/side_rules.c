/* The wording, and the one rule, that only a level seen from the side needs. */
#include <stdlib.h>

#include "check/rules.h"

/* ---- Jumps that cannot be made ---- */

static void say_climb(pf_report_builder *out, const pf_puzzle *puzzle, pf_failed_jump jump) {
    const int rise = jump.from.y - jump.to.y;
    if (pf_can_stand(puzzle->open, jump.to)) {
        pf_say_named(out, "ledge", "", (pf_cell){jump.to.x, jump.to.y + 1});
        pf_say(out, " is %d high", rise);
    } else {
        pf_say(out, "it takes a jump %d high from ", rise);
        pf_say_cell(out, jump.from);
    }
    pf_say(out, ", and `jump` is %d", pf_grid_movement(puzzle->grid).jump);
}

/* Whether there is only air, with nothing to stand on, between the ends at the higher's level. */
static bool is_gap(const pf_puzzle *puzzle, pf_failed_jump jump, int across) {
    const int32_t way = across > 0 ? 1 : -1, y = PF_MIN(jump.from.y, jump.to.y);
    for (int32_t x = jump.from.x + way; x != jump.from.x + across; x += way) {
        const pf_cell beside = pf_grid_wrapped(puzzle->grid, (pf_cell){x, jump.from.y});
        if (!pf_walkable(puzzle->open, (pf_cell){beside.x, y}) ||
            (x == jump.from.x + way && !pf_walkable(puzzle->open, beside)) ||
            pf_can_stand(puzzle->open, beside))
            return false;
    }
    return abs(across) > 1 && pf_can_stand(puzzle->open, jump.to);
}

/* A gap is named by its first cell, in the row of the near side's ground. */
static void say_gap(pf_report_builder *out, const pf_puzzle *puzzle, pf_failed_jump jump,
                    int across) {
    const pf_movement movement = pf_grid_movement(puzzle->grid);
    const int gap = abs(across) - 1 + (puzzle->body.width - 1), rise = jump.from.y - jump.to.y;
    const pf_cell first = {jump.from.x + (across > 0 ? 1 : puzzle->body.width - 2),
                           PF_MIN(jump.from.y + 1, puzzle->height - 1)};
    pf_say_named(out, "gap", "", pf_grid_wrapped(puzzle->grid, first));
    pf_say(out, " is %d wide", gap);
    if (gap > movement.leap)
        pf_say(out, ", and `leap` is %d", movement.leap);
    else if (rise > 0)
        pf_say(out, " and its far side %d higher, too much for `jump` %d and `leap` %d", rise,
               movement.jump, movement.leap);
    else
        pf_say(out, ", with no room to jump it");
}

void pf_say_failed_jump(pf_report_builder *out, const pf_puzzle *puzzle, pf_failed_jump jump) {
    const pf_movement movement = pf_grid_movement(puzzle->grid);
    const int across = pf_grid_nearest_copy(puzzle->grid, jump.from, jump.to).x - jump.from.x;
    const int rise = jump.from.y - jump.to.y;
    if (movement.has_max_fall && -rise > movement.max_fall) {
        pf_say(out, "the fall from ");
        pf_say_cell(out, jump.from);
        pf_say(out, " is %d deep, and `max_fall` is %d", -rise, movement.max_fall);
    } else if (!pf_can_stand(puzzle->open, jump.from)) {
        pf_say(out, "a player who starts in the air at ");
        pf_say_cell(out, jump.from);
        pf_say(out, " falls short of ");
        pf_say_cell(out, jump.to);
    } else if (rise > movement.jump) {
        say_climb(out, puzzle, jump);
    } else if (is_gap(puzzle, jump, across)) {
        say_gap(out, puzzle, jump, across);
    } else {
        pf_say(out, "no jump from ");
        pf_say_cell(out, jump.from);
        pf_say(out, " gets to ");
        pf_say_cell(out, jump.to);
        pf_say(out, " with `jump` %d and `leap` %d", movement.jump, movement.leap);
    }
}

/* ---- Arrivals over an LDtk edge ----
 *
 * The world knows that a stretch of edge is reached, but not where. From above, a player can walk
 * along it. From the side they cannot, so an exit is certain only if every crossing leads to it.
 * Nor does it know how much of a jump is left there, so a crossing in the air must do without. */

typedef struct {
    pf_solution *solution;
    bool *is_certain;   /* for each exit */
    uint32_t *leads_to; /* for each exit: how many crossings of one arrival do */
    uint32_t *doubted;  /* for each exit: a spawn that only may, numbered from 1 */
    pf_cell *positions;
} crossing_search;

/* A jump from below is anywhere in the column, or on a ledge beside it. */
static bool belongs_to_crossing(const pf_puzzle *puzzle, const pf_spawn *spawn, pf_cell crossing,
                                pf_cell position) {
    if (!spawn->over_border) return true;
    if (!spawn->is_rising) return pf_grid_body_covers(puzzle->grid, position, crossing);
    return abs(position.x - crossing.x) < puzzle->body.width + pf_can_stand(puzzle->grid, position);
}

/* Where a fall with no steering ends, even if that is the mouth of a pit. */
static pf_cell foot_of_fall(const pf_grid *grid, pf_cell position) {
    while (!pf_can_stand(grid, position) &&
           pf_walkable(grid, (pf_cell){position.x, position.y + 1}))
        position.y++;
    return position;
}

/* An arrival is no proof that the edge it came in by is reached: the two sides of an edge would
 * prove each other. */
static bool came_in_by(const pf_spawn *spawn, const pf_marker *exit) {
    if (!spawn->over_border || !pf_is_border_exit(exit)) return false;
    for (size_t i = 0; i < exit->cells.count; i++)
        if (pf_compare_cells(&exit->cells.items[i], &spawn->cell) == 0) return true;
    return false;
}

static pf_status find_exits(crossing_search *self, const pf_spawn *spawn) {
    return pf_reach_run(&self->solution->search,
                        (pf_reach_query){.aim = PF_FIND_EXITS, .spawn = spawn});
}

static pf_status follow_crossings(crossing_search *self, uint32_t number) {
    const pf_puzzle *puzzle = self->solution->puzzle;
    const pf_reached_markers *reached = &self->solution->search.exits;
    const pf_spawn *spawn = &puzzle->spawns[number];
    const bool falls = spawn->over_border && !spawn->is_rising;
    uint32_t crossings = 0;
    memset(self->leads_to, 0, puzzle->exits.count * sizeof *self->leads_to);
    for (size_t i = 0; i < (spawn->over_border ? spawn->cells.count : 1); i++) {
        pf_spawn part = *spawn;
        part.positions = (pf_cells){self->positions, 0};
        for (size_t k = 0; k < spawn->positions.count; k++) {
            const pf_cell position = spawn->positions.items[k];
            if (belongs_to_crossing(puzzle, spawn, spawn->cells.items[i], position))
                self->positions[part.positions.count++] =
                    falls ? foot_of_fall(puzzle->grid, position) : position;
        }
        if (part.positions.count == 0) continue;
        crossings++;
        PF_TRY(find_exits(self, &part));
        for (uint32_t k = 0; k < reached->count; k++) self->leads_to[reached->items[k]]++;
    }
    if (crossings == 0) return PF_OK;
    PF_TRY(find_exits(self, spawn));
    for (uint32_t k = 0; k < reached->count; k++) {
        const uint32_t exit = reached->items[k];
        if (came_in_by(spawn, &puzzle->exits.items[exit])) continue;
        self->is_certain[exit] |= self->leads_to[exit] == crossings;
        self->doubted[exit] = number + 1;
    }
    return PF_OK;
}

pf_status pf_check_crossings(pf_report_builder *out, pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    bool has_crossings = false;
    for (size_t i = 0; i < puzzle->spawn_count; i++) has_crossings |= puzzle->spawns[i].over_border;
    if (!puzzle->side_view || !has_crossings || solution->undecided.reach) return PF_OK;
    pf_arena *arena = &puzzle->arena;
    crossing_search self = {solution, pf_arena_allocate(arena, puzzle->exits.count, sizeof(bool)),
                            pf_arena_allocate(arena, puzzle->exits.count, sizeof(uint32_t)),
                            pf_arena_allocate(arena, puzzle->exits.count, sizeof(uint32_t)),
                            pf_arena_allocate(arena, puzzle->starts.count, sizeof(pf_cell))};
    if (!self.is_certain || !self.leads_to || !self.doubted || !self.positions) return PF_NO_MEMORY;
    pf_reset_work(puzzle);
    for (uint32_t i = 0; i < puzzle->spawn_count; i++) {
        const pf_status status = follow_crossings(&self, i);
        solution->undecided.spawns |= status == PF_PAST_LIMIT;
        if (status != PF_OK) return status == PF_PAST_LIMIT ? PF_OK : status;
    }
    for (size_t exit = 0; exit < puzzle->exits.count; exit++) {
        if (self.is_certain[exit] || !self.doubted[exit]) continue;
        const pf_spawn *spawn = &puzzle->spawns[self.doubted[exit] - 1];
        pf_say(out, "whether ");
        pf_say_exit(out, &puzzle->exits.items[exit]);
        pf_say(out, " is reached depends on where a player crosses from \"%s\", along the edge at ",
               spawn->from.name ? spawn->from.name : "");
        pf_say_cell(out, spawn->cell);
        pf_say(out, "; narrow that opening, or give the exit a way from all of it");
        pf_finding_details details = pf_at_marker(&puzzle->exits.items[exit]);
        details.question = "edges";
        pf_add_finding(out, PF_RULE_UNDECIDED, details);
    }
    return PF_OK;
}
