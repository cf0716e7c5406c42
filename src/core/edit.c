/* Changing a grid, and telling its caches. */
#include "core/census.h"
#include "core/jumps.h"
#include "core/landmarks.h"
#include "core/moves.h"
#include "core/patches.h"
#include "core/regions.h"

static pf_status own_board(pf_grid *grid) {
    if (grid->board->references == 1) return PF_OK;
    pf_board *copy = NULL;
    PF_TRY(pf_board_copy(grid->board, &copy));
    pf_board_release(grid->board);
    grid->board = copy;
    return PF_OK;
}

pf_status pf_grid_reserve(pf_grid *grid, size_t new_links) {
    PF_TRY(own_board(grid));
    return pf_links_reserve(&grid->board->allocator, &grid->board->links, new_links);
}

static void note_change(pf_grid *grid) {
    pf_landmarks *landmarks = grid->board->landmarks;
    if (landmarks) landmarks->stale_count = landmarks->count;
    grid->board->last_closing.index = 0;
    grid->revision++;
}

static void begin_change(pf_board *board, pf_box box, pf_old_stops *old_stops) {
    pf_census_count(board, box, -1);
    pf_jumps_before_change(board, box, old_stops);
}

static void end_change(pf_grid *grid, pf_box box, const pf_old_stops *old_stops) {
    pf_board *board = grid->board;
    pf_derive_moves(board, box);
    pf_census_count(board, box, 1);
    pf_jumps_after_change(board, old_stops);
    pf_patches_update(board, box);
    note_change(grid);
}

static bool is_same(pf_terrain one, pf_terrain other) {
    return one.cost == other.cost && one.traits == other.traits;
}

static void change_terrain(pf_grid *grid, pf_cell cell, pf_terrain old, pf_terrain terrain) {
    pf_board *board = grid->board;
    const int32_t index = pf_index_of(&board->lattice, cell);
    const pf_box box = pf_box_affected_by(board, cell);
    pf_old_stops old_stops;
    begin_change(board, box, &old_stops);
    board->ground[index] = terrain.cost;
    board->traits[index] = (board->traits[index] & (uint8_t)~PF_PUBLIC_TRAITS) | terrain.traits;
    board->census.oneways += !!(terrain.traits & PF_ANY_ONEWAY) - !!(old.traits & PF_ANY_ONEWAY);
    end_change(grid, box, &old_stops);
}

/* After a change that may have added steps, or made some cheaper. */
static void note_shortcuts(pf_board *board, pf_cell cell, bool has_new_steps) {
    /* Without corners or a big body, every step that changed begins or ends at the cell. */
    const bool is_lone = board->lattice.moves != 8 && board->movement.size == 1;
    const pf_box box = is_lone ? (pf_box){cell, cell} : pf_box_affected_by(board, cell);
    if (has_new_steps) pf_regions_open(board, box, pf_index_of(&board->lattice, cell));
    pf_landmarks_check(board, box);
}

pf_status pf_grid_set(pf_grid *grid, pf_cell cell, pf_terrain terrain) {
    if (!pf_contains(&grid->board->lattice, cell)) return PF_OUT_OF_BOUNDS;
    if (terrain.traits & ~PF_PUBLIC_TRAITS) return PF_BAD_ARGUMENT;
    const pf_terrain old = pf_grid_get(grid, cell);
    if (is_same(old, terrain)) return PF_OK;
    PF_TRY(own_board(grid));

    pf_board *board = grid->board;
    const int32_t index = pf_index_of(&board->lattice, cell);
    const unsigned old_moves = board->moves[index];
    const pf_closing last = board->last_closing;
    const pf_closing closing = {index, old, board->regions_in_doubt,
                                board->landmarks ? board->landmarks->stale_count : 0};
    change_terrain(grid, cell, old, terrain);
    if (last.index == index && is_same(last.terrain, terrain)) {
        board->regions_in_doubt = last.regions_in_doubt;
        if (board->landmarks) board->landmarks->stale_count = last.stale_lanes;
    } else if ((old.traits ^ terrain.traits) & PF_ANY_ONEWAY) {
        pf_regions_doubt(board);
        note_shortcuts(board, cell, true);
    } else if (old.cost && !terrain.cost) {
        pf_regions_close(board, index, old_moves);
        board->last_closing = closing;
    } else if (terrain.cost && (!old.cost || terrain.cost < old.cost)) {
        note_shortcuts(board, cell, !old.cost);
    }
    return PF_OK;
}

pf_status pf_grid_link(pf_grid *grid, pf_cell from, pf_cell to, int32_t cost) {
    const pf_lattice *lattice = &grid->board->lattice;
    if (!pf_contains(lattice, from) || !pf_contains(lattice, to)) return PF_OUT_OF_BOUNDS;
    if (cost < 0 || cost > PF_MAX_PRICE) return PF_BAD_ARGUMENT;
    const int32_t source = pf_index_of(lattice, from), target = pf_index_of(lattice, to);
    if (source == target) return PF_OK;
    if (cost == 0 && !pf_grid_link_cost(grid, from, to)) return PF_OK;
    PF_TRY(own_board(grid));

    pf_board *board = grid->board;
    PF_TRY(pf_links_set(&board->allocator, &board->links, source, target, cost));
    board->traits[source] |= PF_LINKED;
    board->traits[target] |= PF_LINKED;
    if (cost == 0) {
        pf_regions_doubt(board);
    } else {
        pf_regions_link(board, source, target);
        pf_landmarks_suspect(board, source);
    }
    note_change(grid);
    return PF_OK;
}

pf_status pf_grid_fence(pf_grid *grid, pf_cell one, pf_cell other) {
    const pf_lattice *lattice = &grid->board->lattice;
    if (!pf_contains(lattice, one) || !pf_contains(lattice, other)) return PF_OUT_OF_BOUNDS;
    const int32_t from = pf_index_of(lattice, one), to = pf_index_of(lattice, other);
    const int direction = pf_direction_between(lattice, from, to);
    if (direction == PF_NO_DIRECTION) return PF_OK;
    PF_TRY(own_board(grid));

    pf_board *board = grid->board;
    if (!board->fences)
        board->fences = pf_allocate_zeroed(&board->allocator, (size_t)board->lattice.size, 1);
    if (!board->fences) return PF_NO_MEMORY;
    const pf_box box = pf_box_grown(&board->lattice, pf_box_affected_by(board, one), 2, 2);
    pf_old_stops old_stops;
    begin_change(board, box, &old_stops);
    board->fences[from] |= (uint8_t)(1 << direction);
    board->fences[to] |= (uint8_t)(1 << pf_opposite(direction));
    end_change(grid, box, &old_stops);
    pf_regions_doubt(board);
    return PF_OK;
}
