/* Working out a field's costs. */
#include "core/field.h"
#include "core/moves.h"
#include "core/overlay.h"

/* Notes what the overlay does, so that steps can be chosen later without laying it again. */
static pf_status note_overlay(pf_field *field, const pf_overlay *overlay) {
    const pf_board *board = field->grid->board;
    field->closed.count = field->avoided.count = 0;
    pf_box box;
    for (size_t cursor = 0; pf_overlay_next_box(board, overlay, &cursor, &box);)
        for (pf_rows rows = pf_rows_of(&board->lattice, box); pf_rows_next(&rows);)
            for (int32_t index = rows.first; index < rows.first + rows.length; index++)
                if (!board->cost[index]) PF_TRY(pf_indices_add(board, &field->closed, index));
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
    /* What the fugitive avoids does not slow the threat. */
    const int32_t avoid_cost = flood.board->avoid_cost;
    flood.board->avoid_cost = 0;
    PF_TRY(pf_flood_board(&flood, threats, &field->survey.whole));
    flood.board->avoid_cost = avoid_cost;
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
    field->threats.count = 0;
    PF_TRY(pf_indices_add_near(flood.board, &field->threats, pf_cells_of(field->cells), 0));
    pf_indices_sort(&field->threats);
    pf_overlay_threaten(flood.board, field->threats, true);
    const pf_status status = pf_flood_again(&flood, costs);
    pf_overlay_threaten(flood.board, field->threats, false);
    return status;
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
    const pf_overlay overlay = pf_overlay_of(&options, pf_cells_of(field->cells), (pf_cells){0});
    const pf_status status = flood_under(field, &overlay);
    field->is_current = status == PF_OK;
    field->revision = field->grid->revision;
    return status;
}
