#include "core/overlay.h"

#include "core/moves.h"

pf_status pf_check_options(const pf_options *options) {
    const bool valid = options->avoid_cost >= 0 && options->avoid_cost <= PF_MAX_PRICE &&
                       options->avoid.count <= PF_MAX_LIST && options->within >= 0 &&
                       (!options->has_max_cost || options->max_cost >= 0);
    return valid ? PF_OK : PF_BAD_ARGUMENT;
}

/* Sets or clears a trait on the squares of `size` whose top-left cells are `cells`. */
static void mark(pf_board *board, pf_cells cells, int32_t size, uint8_t trait, bool on) {
    for (size_t i = 0; i < cells.count; i++) {
        const pf_cell cell = cells.items[i];
        if (!pf_contains(&board->lattice, cell)) continue;
        const pf_box square = pf_box_grown(&board->lattice, (pf_box){cell, cell}, 0, size - 1);
        for (pf_rows rows = pf_rows_of(&board->lattice, square); pf_rows_next(&rows);)
            for (int32_t index = rows.first; index < rows.first + rows.length; index++)
                board->traits[index] =
                    (uint8_t)((board->traits[index] & ~trait) | (on ? trait : 0));
    }
}

static void mark_spared(pf_board *board, const pf_overlay *overlay, bool on) {
    for (size_t i = 0; i < PF_COUNT(overlay->spared); i++)
        mark(board, overlay->spared[i], board->movement.size, PF_SPARED, on);
}

static void set_ground(pf_board *board, pf_cell cell, uint8_t cost) {
    board->ground[pf_index_of(&board->lattice, cell)] = cost;
    pf_derive_moves(board, pf_box_affected_by(board, cell));
}

/* Notes what each cell cost, or 0 if it was left alone. */
static void block(pf_board *board, pf_cells cells, uint8_t *old_costs) {
    for (size_t i = 0; i < cells.count; i++) {
        old_costs[i] = 0;
        if (!pf_contains(&board->lattice, cells.items[i])) continue;
        const int32_t index = pf_index_of(&board->lattice, cells.items[i]);
        if (!board->ground[index] || board->traits[index] & PF_SPARED) continue;
        old_costs[i] = board->ground[index];
        set_ground(board, cells.items[i], 0);
    }
}

pf_status pf_overlay_lay(pf_board *board, const pf_overlay *overlay) {
    if (overlay->blocked.count > 0) {
        PF_TRY(PF_RESERVE(&board->allocator, board->scratch->old_costs, overlay->blocked.count));
        mark_spared(board, overlay, true);
        block(board, overlay->blocked, board->scratch->old_costs);
        mark_spared(board, overlay, false);
    }
    mark(board, overlay->avoid, 1, PF_AVOIDED, true);
    board->avoid_cost = overlay->avoid.count > 0 ? overlay->avoid_cost : 0;
    board->overlaid = !pf_overlay_is_empty(overlay);
    return PF_OK;
}

void pf_overlay_lift(pf_board *board, const pf_overlay *overlay) {
    const uint8_t *old_costs = board->scratch->old_costs;
    for (size_t i = 0; i < overlay->blocked.count; i++)
        if (old_costs[i]) set_ground(board, overlay->blocked.items[i], old_costs[i]);
    mark(board, overlay->avoid, 1, PF_AVOIDED, false);
    board->avoid_cost = 0;
    board->overlaid = false;
}
