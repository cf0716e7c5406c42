/* The wording that only a level seen from the side needs. */
#include <stdlib.h>

#include "check/rules.h"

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
