/* Working out a field's costs. */
#include "core/field.h"
#include "core/moves.h"
#include "core/overlay.h"

/* A threat's own cell costs this much more, so that a fugitive steps round it where it can. */
enum { THREAT_COST = 3 };

/* Notes what the overlay does, so that steps can be chosen later without laying it again. */
static pf_status note_overlay(pf_field *field, const pf_overlay *overlay) {
    const pf_board *board = field->grid->board;
    const pf_lattice *lattice = &board->lattice;
    field->closed.count = field->avoided.count = 0;
    for (size_t i = 0; i < overlay->blocked.count; i++) {
        const pf_cell cell = overlay->blocked.items[i];
        if (!pf_contains(lattice, cell) || board->ground[pf_index_of(lattice, cell)]) continue;
        const pf_box box = pf_box_covering(board, cell);
        for (pf_rows rows = pf_rows_of(lattice, box); pf_rows_next(&rows);)
            for (int32_t index = rows.first; index < rows.first + rows.length; index++)
                PF_TRY(pf_indices_add(board, &field->closed, index));
    }
    PF_TRY(pf_indices_add_near(board, &field->avoided, overlay->avoid, 0));
    field->avoided_cost = overlay->avoid_cost;
    pf_indices_sort(&field->closed);
    pf_indices_sort(&field->avoided);
    return PF_OK;
}

/* Each cell is worth 1.2 times its distance from the threat, and a second flood lets a fugitive
 * weigh that against the walk there. So a far refuge can outbid a near dead end. */
static pf_status flood_flight(pf_field *field, pf_flood flood, pf_indices threats) {
    const int32_t size = flood.board->lattice.size;
    field->survey.is_whole = true;
    PF_TRY(pf_flood_board(&flood, threats, &field->survey.whole));
    PF_TRY(pf_distances_widen(flood.board, &field->survey.whole));
    pf_cost *costs = field->survey.whole.values, farthest = 0;
    for (int32_t index = 0; index < size; index++)
        if (costs[index] != PF_UNREACHED) farthest = PF_MAX(farthest, costs[index]);
    field->depth = farthest + farthest / 5;
    for (int32_t index = 0; index < size; index++)
        if (costs[index] != PF_UNREACHED)
            costs[index] = field->depth - costs[index] - costs[index] / 5;
    flood.sense = PF_ENTERING;
    flood.limit = field->depth;
    return pf_flood_again(&flood, costs);
}

static pf_status flood_from(pf_field *field, pf_indices sources) {
    pf_board *board = field->grid->board;
    const pf_sense sense = field->kind == PF_FIELD_OF_GOALS ? PF_ENTERING : PF_LEAVING;
    const pf_flood flood = {board, sense, board->metric, field->limit};
    if (field->kind == PF_FIELD_OF_FLIGHT) return flood_flight(field, flood, sources);
    return pf_survey_take(&field->survey, &flood, sources);
}

static pf_status flood_under(pf_field *field, const pf_overlay *overlay) {
    pf_board *board = field->grid->board;
    pf_indices sources = {0};
    PF_TRY(pf_overlay_lay(board, overlay));
    pf_status status = note_overlay(field, overlay);
    if (status == PF_OK)
        status = pf_indices_add_near(board, &sources, pf_cells_of(field->cells), field->within);
    if (status == PF_OK) status = flood_from(field, sources);
    pf_overlay_lift(board, overlay);
    pf_free(&board->allocator, sources.items);
    return status;
}

pf_status pf_field_refresh(pf_field *field) {
    const pf_options options = {.blocked = pf_cells_of(field->blocked),
                                .avoid = pf_cells_of(field->avoid),
                                .avoid_cost = field->avoid_cost};
    pf_overlay overlay = pf_overlay_of(&options, pf_cells_of(field->cells), (pf_cells){0});
    if (field->kind == PF_FIELD_OF_FLIGHT && overlay.avoid.count == 0) {
        overlay.avoid = pf_cells_of(field->cells);
        overlay.avoid_cost = THREAT_COST;
    }
    const pf_status status = flood_under(field, &overlay);
    field->is_current = status == PF_OK;
    field->revision = field->grid->revision;
    return status;
}
