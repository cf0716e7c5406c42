/* Making fields, and reading their costs. */
#include "core/field.h"

#include "core/overlay.h"

static const pf_allocator *allocator_of(const pf_field *field) {
    return &field->grid->board->allocator;
}

static pf_status copy_cells(const pf_field *field, pf_cells cells, pf_cell_list *list) {
    PF_TRY(PF_RESERVE(allocator_of(field), list->items, cells.count));
    if (cells.count > 0) memcpy(list->items, cells.items, cells.count * sizeof *cells.items);
    list->count = cells.count;
    return PF_OK;
}

/* `plan` gives all but the three lists. */
static pf_status create(pf_field plan, pf_cells cells, pf_cells blocked, pf_cells avoid,
                        pf_field **field) {
    pf_field *made = pf_duplicate(allocator_of(&plan), &plan, 1, sizeof plan);
    *field = NULL;
    if (!made) return PF_NO_MEMORY;
    if (copy_cells(made, cells, &made->cells) != PF_OK ||
        copy_cells(made, blocked, &made->blocked) != PF_OK ||
        copy_cells(made, avoid, &made->avoid) != PF_OK || pf_field_refresh(made) != PF_OK) {
        pf_field_destroy(made);
        return PF_NO_MEMORY;
    }
    *field = made;
    return PF_OK;
}

static pf_status create_with(pf_field plan, pf_cells cells, const pf_options *options,
                             pf_field **field) {
    const pf_options chosen = options ? *options : (pf_options){0};
    *field = NULL;
    PF_TRY(pf_check_options(plan.grid->board, &chosen, cells.count));
    plan.avoid_cost = chosen.avoid_cost;
    if (plan.kind == PF_FIELD_OF_GOALS) plan.within = chosen.within;
    if (chosen.has_max_cost) plan.limit = PF_MIN(plan.limit, pf_cost_at_most(chosen.max_cost));
    return create(plan, cells, chosen.blocked, chosen.avoid, field);
}

pf_status pf_field_create(pf_grid *grid, pf_cells goals, const pf_options *options,
                          pf_field **field) {
    const pf_field plan = {.grid = grid, .kind = PF_FIELD_OF_GOALS, .limit = PF_COST_LIMIT};
    return create_with(plan, goals, options, field);
}

pf_status pf_range_create(pf_grid *grid, pf_cells centres, double budget, const pf_options *options,
                          pf_field **field) {
    *field = NULL;
    if (!(budget >= 0)) return PF_BAD_ARGUMENT;
    const pf_field plan = {
        .grid = grid, .kind = PF_FIELD_OF_RANGE, .limit = pf_cost_at_most(budget)};
    return create_with(plan, centres, options, field);
}

pf_status pf_field_flee(const pf_field *threat, pf_field **field) {
    const pf_field plan = {.grid = threat->grid,
                           .kind = PF_FIELD_OF_FLIGHT,
                           .avoid_cost = threat->avoid_cost,
                           .within = threat->within,
                           .limit = threat->limit};
    return create(plan, pf_cells_of(threat->cells), pf_cells_of(threat->blocked),
                  pf_cells_of(threat->avoid), field);
}

void pf_field_destroy(pf_field *field) {
    if (!field) return;
    const pf_allocator *allocator = allocator_of(field);
    pf_free(allocator, field->cells.items);
    pf_free(allocator, field->blocked.items);
    pf_free(allocator, field->avoid.items);
    pf_free(allocator, field->closed.items);
    pf_free(allocator, field->avoided.items);
    pf_free(allocator, field->threats.items);
    pf_survey_free(field->grid->board, &field->survey);
    pf_free(allocator, field);
}

size_t pf_field_bytes(const pf_field *field) {
    return sizeof *field + pf_block_size(field->cells.items) + pf_block_size(field->blocked.items) +
           pf_block_size(field->avoid.items) + pf_block_size(field->closed.items) +
           pf_block_size(field->avoided.items) + pf_survey_bytes(&field->survey);
}

pf_obstacles pf_field_obstacles(const pf_field *field) {
    const pf_cells threats =
        field->kind == PF_FIELD_OF_FLIGHT ? pf_cells_of(field->cells) : (pf_cells){0};
    return (pf_obstacles){pf_cells_of(field->blocked), pf_cells_of(field->avoid), threats};
}

pf_status pf_field_move(pf_field *field, pf_cells cells) {
    PF_TRY(
        pf_check_options(field->grid->board, &(pf_options){.within = field->within}, cells.count));
    PF_TRY(copy_cells(field, cells, &field->cells));
    field->is_current = false;
    return PF_OK;
}

static double value_of(const pf_field *field, pf_cost cost) {
    if (field->kind != PF_FIELD_OF_FLIGHT) return pf_cost_value(cost);
    return ((double)cost - (double)field->depth) / (double)PF_UNIT;
}

pf_status pf_field_cost(pf_field *field, pf_cell cell, double *cost) {
    const pf_lattice *lattice = &field->grid->board->lattice;
    if (!pf_contains(lattice, cell)) return PF_OUT_OF_BOUNDS;
    PF_TRY(pf_field_update(field));
    const pf_cost found = pf_survey_at(&field->survey, pf_index_of(lattice, cell));
    if (found == PF_UNREACHED) return PF_UNREACHABLE;
    *cost = value_of(field, found);
    return PF_OK;
}

pf_status pf_field_each(pf_field *field, size_t *cursor, pf_cell *cell, double *cost) {
    const pf_lattice *lattice = &field->grid->board->lattice;
    PF_TRY(pf_field_update(field));
    int32_t index = (int32_t)PF_MIN(*cursor, (size_t)lattice->size);
    if (!pf_survey_seek(field->grid->board, &field->survey, &index)) return PF_NOT_FOUND;
    *cursor = (size_t)index + 1;
    *cell = pf_cell_of(lattice, index);
    *cost = value_of(field, pf_survey_at(&field->survey, index));
    return PF_OK;
}
