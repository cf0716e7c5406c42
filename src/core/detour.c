#include "core/detour.h"

#include "core/jumps.h"
#include "core/moves.h"
#include "core/patches.h"

enum { MOST_ROUNDS = 6, MOST_WALLS = 32 };

typedef struct {
    pf_board *board;
    int32_t walls[MOST_WALLS];
    int count;
    bool has_avoided; /* some wall stands for a cell that is only dear */
} wall_list;

/* Unlike an overlay's walls, these must show to the quick searches. */
static void set_ground(pf_board *board, int32_t index, int32_t cost) {
    const pf_cell cell = pf_cell_of(&board->lattice, index);
    const pf_box box = pf_box_affected_by(board, cell);
    pf_old_stops old;
    pf_jumps_before_change(board, box, &old);
    pf_set_ground(board, cell, (uint8_t)cost);
    pf_jumps_after_change(board, &old);
    pf_patches_update(board, box);
}

/* Returns whether the cell has one of these marks. */
PF_INLINE bool wall_off_if(wall_list *list, int32_t index, uint8_t marks) {
    pf_board *board = list->board;
    if (!PF_RARELY(board->traits[index] & marks)) return false;
    if (list->count < MOST_WALLS && board->ground[index]) {
        list->walls[list->count++] = index;
        list->has_avoided |= !(board->traits[index] & PF_BLOCKED);
        set_ground(board, index, 0);
    }
    return true;
}

/* Returns whether the route ran into anything. */
static bool wall_off_obstacles(wall_list *list, const pf_route *route) {
    const pf_lattice *lattice = &list->board->lattice;
    bool any = false;
    for (const pf_turn *turn = route->turns; turn + 1 < route->turns + route->turn_count; turn++) {
        const int32_t count = turn[1].step - turn->step;
        const int32_t across = (turn[1].cell.x - turn->cell.x) / count;
        const int32_t down = (turn[1].cell.y - turn->cell.y) / count * lattice->offsets[PF_SOUTH];
        int32_t index = pf_index_of(lattice, turn->cell);
        for (int32_t step = 0; step < count; step++, index += across + down) {
            any |= wall_off_if(list, index + across + down, PF_BLOCKED | PF_AVOIDED);
            if (!across || !down) continue;
            any |= wall_off_if(list, index + across, PF_BLOCKED);
            any |= wall_off_if(list, index + down, PF_BLOCKED);
        }
    }
    return any;
}

/* A route that misses every marked cell is a cheapest one if only blocked cells were walled off.
 * If avoided ones were too, it must beat the least that a route through one of them could cost. */
static pf_status go_round(wall_list *list, pf_trip *trip, pf_cost avoid_cost) {
    for (int round = 0; round < MOST_ROUNDS && list->count < MOST_WALLS; round++) {
        const pf_status status = pf_search(list->board, trip);
        if (status != PF_OK)
            return status == PF_UNREACHABLE && list->has_avoided ? PF_NOT_FOUND : status;
        if (!wall_off_obstacles(list, trip->route)) return PF_OK;
        if (!list->has_avoided) continue;
        /* A wall would also forbid the diagonals that pass an avoided cell. */
        if (list->board->lattice.moves == 8) break;
        trip->limit = PF_MIN(trip->limit, trip->cost + avoid_cost);
    }
    return PF_NOT_FOUND;
}

pf_status pf_search_by_detours(pf_board *board, pf_trip *trip, const pf_overlay *overlay) {
    const pf_cost avoid_cost = (pf_cost)overlay->avoid_cost * PF_UNIT, limit = trip->limit;
    wall_list list = {.board = board};
    pf_overlay_mark(board, overlay, true);
    /* With four moves, every route pays alike to enter an avoided goal. */
    const bool pays_toll = board->traits[trip->goal] & PF_AVOIDED && trip->start != trip->goal;
    pf_status status = PF_NOT_FOUND;
    if (!pays_toll || board->lattice.moves == 4) {
        board->traits[trip->goal] &= (uint8_t)~PF_AVOIDED;
        status = go_round(&list, trip, avoid_cost);
    }
    for (int i = 0; i < list.count; i++) set_ground(board, list.walls[i], board->census.cheapest);
    pf_overlay_mark(board, overlay, false);
    trip->limit = limit;
    if (status != PF_OK) return status;
    trip->cost += pays_toll ? avoid_cost : 0;
    trip->route->cost = pf_cost_value(trip->cost);
    return trip->cost <= limit ? PF_OK : PF_UNREACHABLE;
}
