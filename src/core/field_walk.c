/* Walking down a field. */
#include "core/field.h"
#include "core/moves.h"
#include "core/route.h"

typedef struct {
    const pf_field *field;
    pf_board *board;
    pf_cells blocked;
    int32_t index;

    /* The best step found. */
    int32_t next;
    int direction;
    pf_cost step_cost;
} field_walker;

static bool covers(const pf_board *board, pf_cell place, pf_cell cell) {
    const uint32_t size = (uint32_t)board->movement.size;
    return (uint32_t)cell.x - (uint32_t)place.x < size &&
           (uint32_t)cell.y - (uint32_t)place.y < size;
}

/* The cells under the walker do not block it, since it is usually in the list itself. */
static bool is_free(const field_walker *walker, int32_t index) {
    const pf_board *board = walker->board;
    if (!board->cost[index] || pf_indices_hold(walker->field->closed, index)) return false;
    const pf_cell here = pf_cell_of(&board->lattice, walker->index);
    const pf_cell place = pf_cell_of(&board->lattice, index);
    for (size_t i = 0; i < walker->blocked.count; i++) {
        const pf_cell cell = walker->blocked.items[i];
        if (covers(board, place, cell) && !covers(board, here, cell)) return false;
    }
    return true;
}

static bool can_take(const field_walker *walker, const pf_steps *steps) {
    const pf_board *board = walker->board;
    if (!is_free(walker, steps->other)) return false;
    if (!pf_is_diagonal(board, steps->direction)) return true;
    const int32_t across = board->lattice.offsets[pf_side_across(steps->direction)];
    const int32_t down = board->lattice.offsets[pf_side_down(steps->direction)];
    return pf_may_pass(board, is_free(walker, steps->index + across) +
                                  is_free(walker, steps->index + down));
}

PF_INLINE pf_cost price_of(const pf_field *field, int32_t index) {
    const bool avoided = pf_indices_hold(field->avoided, index);
    return field->grid->board->cost[index] + (pf_cost)(avoided ? field->avoided_cost : 0) +
           (pf_indices_hold(field->threats, index) ? PF_THREAT_COST : 0);
}

/* Of the steps to a lower cell, finds the first that is cheapest all told. */
static bool choose_step(field_walker *walker) {
    const pf_field *field = walker->field;
    pf_board *board = walker->board;
    const pf_sense sense = field->kind == PF_FIELD_OF_RANGE ? PF_ENTERING : PF_LEAVING;
    const pf_cost here = pf_survey_at(&field->survey, walker->index);
    const bool is_obstructed = walker->blocked.count > 0 || field->closed.count > 0;
    pf_steps steps = pf_steps_at(board, walker->index, sense);
    if (here == PF_UNREACHED) {
        if (sense == PF_ENTERING) return false;
        if (!board->cost[walker->index])
            steps.moves = pf_moves_out_of_wall(board, walker->index);
        else if (!pf_indices_hold(field->closed, walker->index))
            return false;
    }
    pf_cost best = PF_UNREACHED;
    while (pf_steps_next(&steps)) {
        const pf_cost there = pf_survey_at(&field->survey, steps.other);
        if (there >= here) continue;
        const pf_cost cost =
            pf_step_cost_at(&steps, board->metric, price_of(field, pf_step_entered(&steps)));
        if (there + cost >= best || (is_obstructed && !can_take(walker, &steps))) continue;
        best = there + cost;
        walker->next = steps.other;
        walker->direction = steps.direction;
        walker->step_cost = cost;
        if (best == here) break;
    }
    return best != PF_UNREACHED;
}

static pf_status begin_walk(pf_field *field, pf_cell cell, field_walker *walker) {
    pf_board *board = field->grid->board;
    if (!pf_contains(&board->lattice, cell)) return PF_OUT_OF_BOUNDS;
    walker->field = field;
    walker->board = board;
    walker->index = pf_index_of(&board->lattice, cell);
    return pf_field_update(field);
}

pf_status pf_field_next(pf_field *field, pf_cell cell, pf_cells blocked, pf_cell *next) {
    field_walker walker = {.blocked = blocked};
    PF_TRY(begin_walk(field, cell, &walker));
    if (!choose_step(&walker)) return PF_UNREACHABLE;
    *next = pf_cell_of(&walker.board->lattice, walker.next);
    return PF_OK;
}

static pf_status why_no_cost(const field_walker *walker) {
    const pf_field *field = walker->field;
    if (!walker->board->cost[walker->index] || pf_indices_hold(field->closed, walker->index))
        return field->kind == PF_FIELD_OF_RANGE ? PF_GOAL_BLOCKED : PF_START_BLOCKED;
    return field->limit < PF_COST_LIMIT ? PF_TOO_FAR : PF_UNREACHABLE;
}

pf_status pf_field_route(pf_field *field, pf_cell cell, pf_route *route) {
    field_walker walker = {0};
    PF_TRY(begin_walk(field, cell, &walker));
    if (pf_survey_at(&field->survey, walker.index) == PF_UNREACHED) return why_no_cost(&walker);
    pf_route_writer writer = pf_route_begin(route, walker.board, walker.index);
    pf_cost cost = 0;
    for (; choose_step(&walker); walker.index = walker.next) {
        pf_route_hop(&writer, walker.direction, walker.next);
        cost += walker.step_cost;
    }
    PF_TRY(pf_route_end(&writer, cost));
    route->has_obstacles = field->blocked.count + field->avoid.count + field->threats.count > 0;
    if (field->kind == PF_FIELD_OF_RANGE) pf_route_reverse(route);
    return PF_OK;
}
