#include "core/overlay.h"

#include "core/moves.h"

static bool is_small_area(const pf_lattice *lattice, int32_t within, size_t goal_count) {
    const int64_t side = 2 * (int64_t)within + 1;
    const int64_t area = PF_MIN(side, lattice->width) * PF_MIN(side, lattice->height);
    return goal_count <= (size_t)(PF_MAX_GOAL_AREA / area);
}

pf_status pf_check_options(const pf_board *board, const pf_options *options, size_t goal_count) {
    const bool valid =
        options->avoid_cost >= 0 && options->avoid_cost <= PF_MAX_PRICE &&
        options->avoid.count <= PF_MAX_LIST && options->within >= 0 &&
        (!options->has_max_cost || options->max_cost >= 0) &&
        (options->within == 0 || is_small_area(&board->lattice, options->within, goal_count));
    return valid ? PF_OK : PF_BAD_ARGUMENT;
}

static void mark(pf_board *board, pf_cells cells, uint8_t trait, bool on) {
    const pf_lattice lattice = board->lattice;
    for (size_t i = 0; i < cells.count; i++) {
        if (!pf_contains(&lattice, cells.items[i])) continue;
        uint8_t *traits = &board->traits[pf_index_of(&lattice, cells.items[i])];
        *traits = on ? *traits | trait : *traits & (uint8_t)~trait;
    }
}

static void spare(pf_board *board, pf_cells places) {
    for (size_t i = 0; i < places.count; i++) {
        const pf_cell cell = places.items[i];
        if (!pf_contains(&board->lattice, cell)) continue;
        const pf_box body =
            pf_box_grown(&board->lattice, (pf_box){cell, cell}, 0, board->movement.size - 1);
        for (pf_rows rows = pf_rows_of(&board->lattice, body); pf_rows_next(&rows);)
            for (int32_t index = rows.first; index < rows.first + rows.length; index++)
                board->traits[index] &= (uint8_t)~PF_BLOCKED;
    }
}

void pf_overlay_mark(pf_board *board, const pf_overlay *overlay, bool on) {
    mark(board, overlay->avoid, PF_AVOIDED, on);
    mark(board, overlay->blocked, PF_BLOCKED, on);
    for (size_t i = 0; on && overlay->blocked.count > 0 && i < PF_COUNT(overlay->spared); i++)
        spare(board, overlay->spared[i]);
}

void pf_overlay_threaten(pf_board *board, pf_indices threats, bool on) {
    for (size_t i = 0; i < threats.count; i++) {
        uint8_t *traits = &board->traits[threats.items[i]];
        *traits = on ? *traits | PF_THREAT : *traits & (uint8_t)~PF_THREAT;
    }
    board->has_threats = board->overlaid = on;
}

bool pf_overlay_next_box(const pf_board *board, const pf_overlay *overlay, size_t *cursor,
                         pf_box *box) {
    const size_t side = (size_t)board->movement.size + 2;
    if (overlay->blocked.count > (size_t)board->lattice.size / (side * side)) {
        *box = pf_whole_box(board);
        return (*cursor)++ == 0;
    }
    while (*cursor < overlay->blocked.count) {
        const pf_cell cell = overlay->blocked.items[(*cursor)++];
        if (!pf_contains(&board->lattice, cell)) continue;
        *box = pf_box_affected_by(board, cell);
        return true;
    }
    return false;
}

static void derive_moves(pf_board *board, const pf_overlay *overlay) {
    pf_box box;
    for (size_t cursor = 0; pf_overlay_next_box(board, overlay, &cursor, &box);)
        pf_derive_moves(board, box);
}

/* Returns what the cell cost, or 0 if it was left alone. */
static uint8_t block(pf_board *board, pf_cell cell) {
    if (!pf_contains(&board->lattice, cell)) return 0;
    const int32_t index = pf_index_of(&board->lattice, cell);
    const uint8_t old_cost = board->traits[index] & PF_BLOCKED ? board->ground[index] : 0;
    if (old_cost) board->ground[index] = 0;
    return old_cost;
}

pf_status pf_overlay_lay(pf_board *board, const pf_overlay *overlay) {
    PF_TRY(PF_RESERVE(&board->allocator, board->scratch->old_costs, overlay->blocked.count));
    pf_overlay_mark(board, overlay, true);
    for (size_t i = 0; i < overlay->blocked.count; i++)
        board->scratch->old_costs[i] = block(board, overlay->blocked.items[i]);
    derive_moves(board, overlay);
    board->avoid_cost = overlay->avoid.count > 0 ? overlay->avoid_cost : 0;
    board->overlaid = !pf_overlay_is_empty(overlay);
    return PF_OK;
}

void pf_overlay_lift(pf_board *board, const pf_overlay *overlay) {
    const uint8_t *old_costs = board->scratch->old_costs;
    for (size_t i = 0; i < overlay->blocked.count; i++)
        if (old_costs[i])
            board->ground[pf_index_of(&board->lattice, overlay->blocked.items[i])] = old_costs[i];
    derive_moves(board, overlay);
    pf_overlay_mark(board, overlay, false);
    board->avoid_cost = 0;
    board->overlaid = false;
}
