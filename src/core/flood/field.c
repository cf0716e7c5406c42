/* Flow fields, movement ranges and flee fields: a distance map that follows its grid's edits, and
 * the walk down it. Invariant: every cell with a cost, but a goal, has a step to a lower one. */
#include "core/flood/distance_map.h"
#include "core/flood/overlay.h"
#include "core/route/route.h"

typedef enum { PF_FLOW_FIELD, PF_RANGE_FIELD, PF_FLEE_FIELD } field_kind;

typedef struct {
    pf_cell *items;
    size_t count;
} field_cells;

PF_INLINE pf_cells cells_of(field_cells list) {
    return (pf_cells){list.items, list.count};
}

struct pf_field {
    pf_grid *grid;
    field_kind kind;
    field_cells cells, blocked, avoid;
    int32_t avoid_cost, within;
    pf_cost limit;

    /* The answer, as of `revision` of the grid. */
    bool is_current;
    uint64_t revision;
    pf_distance_map map;
    pf_cost depth; /* in a flee field, what is added to each cost to keep it from being negative */
    pf_indices closed, avoided, threats; /* the places that its options changed, in order */
    int32_t avoided_cost;
};

/* ---- Flooding ---- */

/* Notes what the overlay does, so that steps can be chosen later without applying it again. */
static pf_status note_overlay(pf_field *field, const pf_overlay *overlay) {
    const pf_grid_data *data = field->grid->data;
    field->closed.count = field->avoided.count = 0;
    pf_box box;
    for (size_t cursor = 0; pf_overlay_next_box(data, overlay, &cursor, &box);)
        for (pf_rows rows = pf_rows_of(&data->topology, box); pf_rows_next(&rows);)
            for (int32_t index = rows.first; index < rows.first + rows.length; index++)
                if (!data->cost[index]) PF_TRY(pf_indices_add(data, &field->closed, index));
    PF_TRY(pf_indices_add_near(data, &field->avoided, overlay->avoid, 0));
    field->avoided_cost = overlay->avoid_cost;
    pf_indices_sort(&field->closed);
    pf_indices_sort(&field->avoided);
    return PF_OK;
}

/* Each cell is worth 1.2 times its distance from the threat, and a second flood lets a fugitive
 * weigh that against the walk there. So a far refuge can win over a near dead end. */
static pf_status flood_flee_field(pf_field *field, pf_flood flood, pf_indices threats) {
    pf_grid_data *data = field->grid->data;
    const int32_t size = data->topology.size;
    field->map.is_whole = true;
    /* What the fugitive avoids does not slow the threat. */
    const int32_t avoid_cost = data->avoid_cost;
    data->avoid_cost = 0;
    PF_TRY(pf_flood_grid(&flood, threats, &field->map.whole));
    data->avoid_cost = avoid_cost;
    PF_TRY(pf_distances_widen(data, &field->map.whole));
    pf_cost *costs = field->map.whole.values, farthest = 0;
    for (int32_t index = 0; index < size; index++)
        if (costs[index] != PF_UNREACHED) farthest = PF_MAX(farthest, costs[index]);
    field->depth = farthest + farthest / 5;
    for (int32_t index = 0; index < size; index++)
        if (costs[index] != PF_UNREACHED)
            costs[index] = field->depth - costs[index] - costs[index] / 5;
    flood.sense = PF_BACKWARD;
    flood.limit = field->depth;
    field->threats.count = 0;
    PF_TRY(pf_indices_add_near(data, &field->threats, cells_of(field->cells), 0));
    pf_indices_sort(&field->threats);
    pf_overlay_threaten(data, field->threats, true);
    const pf_status status = pf_flood_again(&flood, costs);
    pf_overlay_threaten(data, field->threats, false);
    return status;
}

static pf_status flood_from(pf_field *field, pf_indices sources) {
    pf_grid_data *data = field->grid->data;
    const pf_sense sense = field->kind == PF_FLOW_FIELD ? PF_BACKWARD : PF_FORWARD;
    const pf_flood flood = {data, field->grid->flood_memory, sense, data->metric, field->limit};
    if (field->kind == PF_FLEE_FIELD) return flood_flee_field(field, flood, sources);
    return pf_distance_map_fill(&field->map, &flood, sources);
}

static pf_status flood_under(pf_field *field, const pf_overlay *overlay) {
    pf_grid_data *data = field->grid->data;
    pf_indices sources = {0};
    PF_TRY(pf_overlay_apply(data, field->grid->flood_memory, overlay));
    pf_status status = note_overlay(field, overlay);
    if (status == PF_OK)
        status = pf_indices_add_near(data, &sources, cells_of(field->cells), field->within);
    if (status == PF_OK) status = flood_from(field, sources);
    pf_overlay_remove(data, field->grid->flood_memory, overlay);
    pf_free(&data->allocator, sources.items);
    return status;
}

static pf_status refresh(pf_field *field) {
    const pf_options options = {.blocked = cells_of(field->blocked),
                                .avoid = cells_of(field->avoid),
                                .avoid_cost = field->avoid_cost};
    const pf_overlay overlay = pf_overlay_of(&options, cells_of(field->cells), (pf_cells){0});
    const pf_status status = flood_under(field, &overlay);
    field->is_current = status == PF_OK;
    field->revision = field->grid->revision;
    return status;
}

/* Floods again if the grid, or the field's cells, have changed. */
PF_INLINE pf_status update(pf_field *field) {
    const bool is_current = field->is_current && field->revision == field->grid->revision;
    return is_current ? PF_OK : refresh(field);
}

/* ---- Making and reading ---- */

static const pf_allocator *allocator_of(const pf_field *field) {
    return &field->grid->data->allocator;
}

static pf_status copy_cells(const pf_field *field, pf_cells cells, field_cells *list) {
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
        copy_cells(made, avoid, &made->avoid) != PF_OK || refresh(made) != PF_OK) {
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
    PF_TRY(pf_check_options(plan.grid->data, &chosen, cells.count));
    plan.avoid_cost = chosen.avoid_cost;
    if (plan.kind == PF_FLOW_FIELD) plan.within = chosen.within;
    if (chosen.has_max_cost) plan.limit = PF_MIN(plan.limit, pf_cost_at_most(chosen.max_cost));
    return create(plan, cells, chosen.blocked, chosen.avoid, field);
}

pf_status pf_field_create(pf_grid *grid, pf_cells goals, const pf_options *options,
                          pf_field **field) {
    const pf_field plan = {.grid = grid, .kind = PF_FLOW_FIELD, .limit = PF_COST_LIMIT};
    return create_with(plan, goals, options, field);
}

pf_status pf_range_create(pf_grid *grid, pf_cells centres, double budget, const pf_options *options,
                          pf_field **field) {
    *field = NULL;
    if (!(budget >= 0)) return PF_BAD_ARGUMENT;
    const pf_field plan = {.grid = grid, .kind = PF_RANGE_FIELD, .limit = pf_cost_at_most(budget)};
    return create_with(plan, centres, options, field);
}

pf_status pf_field_flee(const pf_field *threat, pf_field **field) {
    const pf_field plan = {.grid = threat->grid,
                           .kind = PF_FLEE_FIELD,
                           .avoid_cost = threat->avoid_cost,
                           .within = threat->within,
                           .limit = threat->limit};
    return create(plan, cells_of(threat->cells), cells_of(threat->blocked), cells_of(threat->avoid),
                  field);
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
    pf_distance_map_free(field->grid->data, &field->map);
    pf_free(allocator, field);
}

size_t pf_field_bytes(const pf_field *field) {
    return sizeof *field + pf_block_size(field->cells.items) + pf_block_size(field->blocked.items) +
           pf_block_size(field->avoid.items) + pf_block_size(field->closed.items) +
           pf_block_size(field->avoided.items) + pf_distance_map_bytes(&field->map);
}

pf_obstacles pf_field_obstacles(const pf_field *field) {
    const pf_cells threats = field->kind == PF_FLEE_FIELD ? cells_of(field->cells) : (pf_cells){0};
    return (pf_obstacles){cells_of(field->blocked), cells_of(field->avoid), threats};
}

pf_status pf_field_move(pf_field *field, pf_cells cells) {
    PF_TRY(
        pf_check_options(field->grid->data, &(pf_options){.within = field->within}, cells.count));
    PF_TRY(copy_cells(field, cells, &field->cells));
    field->is_current = false;
    return PF_OK;
}

static double value_of(const pf_field *field, pf_cost cost) {
    if (field->kind != PF_FLEE_FIELD) return pf_cost_value(cost);
    return ((double)cost - (double)field->depth) / (double)PF_UNIT;
}

pf_status pf_field_cost(pf_field *field, pf_cell cell, double *cost) {
    const pf_topology *topology = &field->grid->data->topology;
    if (!pf_contains(topology, cell)) return PF_OUT_OF_BOUNDS;
    PF_TRY(update(field));
    const pf_cost found = pf_distance_map_at(&field->map, pf_index_of(topology, cell));
    if (found == PF_UNREACHED) return PF_UNREACHABLE;
    *cost = value_of(field, found);
    return PF_OK;
}

pf_status pf_field_each(pf_field *field, size_t *cursor, pf_cell *cell, double *cost) {
    const pf_topology *topology = &field->grid->data->topology;
    PF_TRY(update(field));
    int32_t index = (int32_t)PF_MIN(*cursor, (size_t)topology->size);
    if (!pf_distance_map_seek(field->grid->data, &field->map, &index)) return PF_NOT_FOUND;
    *cursor = (size_t)index + 1;
    *cell = pf_cell_of(topology, index);
    *cost = value_of(field, pf_distance_map_at(&field->map, index));
    return PF_OK;
}

/* ---- Walking downhill ---- */

typedef struct {
    const pf_field *field;
    pf_grid_data *data;
    pf_cells blocked;
    int32_t index;

    /* The best step found. */
    int32_t next;
    int direction;
    pf_cost step_cost;
} field_walker;

/* The cells under the walker do not block it, since it is usually in the list itself. */
static bool is_free(const field_walker *walker, int32_t index) {
    const pf_grid_data *data = walker->data;
    if (!data->cost[index] || pf_indices_hold(walker->field->closed, index)) return false;
    const pf_cell here = pf_cell_of(&data->topology, walker->index);
    const pf_cell place = pf_cell_of(&data->topology, index);
    for (size_t i = 0; i < walker->blocked.count; i++) {
        const pf_cell cell = walker->blocked.items[i];
        if (pf_body_covers(data, place, cell) && !pf_body_covers(data, here, cell)) return false;
    }
    return true;
}

static bool can_take(const field_walker *walker, const pf_edges *steps) {
    const pf_grid_data *data = walker->data;
    if (!is_free(walker, steps->other)) return false;
    if (!pf_is_diagonal(&data->topology, steps->direction)) return true;
    const int32_t across = data->topology.offsets[pf_side_across(steps->direction)];
    const int32_t down = data->topology.offsets[pf_side_down(steps->direction)];
    return pf_may_pass(data, is_free(walker, steps->index + across) +
                                 is_free(walker, steps->index + down));
}

PF_INLINE pf_cost entry_cost(const pf_field *field, int32_t index) {
    const bool avoided = pf_indices_hold(field->avoided, index);
    return field->grid->data->cost[index] + (pf_cost)(avoided ? field->avoided_cost : 0) +
           (pf_indices_hold(field->threats, index) ? PF_THREAT_COST : 0);
}

/* Of the steps to a lower cell, finds the first that is cheapest in total. */
static bool choose_step(field_walker *walker) {
    const pf_field *field = walker->field;
    pf_grid_data *data = walker->data;
    const pf_sense sense = field->kind == PF_RANGE_FIELD ? PF_BACKWARD : PF_FORWARD;
    const pf_cost here = pf_distance_map_at(&field->map, walker->index);
    const bool is_obstructed = walker->blocked.count > 0 || field->closed.count > 0;
    pf_edges steps = pf_edges_at(data, walker->index, sense);
    if (here == PF_UNREACHED) {
        if (sense == PF_BACKWARD) return false;
        if (!data->cost[walker->index])
            steps.moves = pf_moves_out_of_wall(data, walker->index);
        else if (!pf_indices_hold(field->closed, walker->index))
            return false;
    }
    pf_cost best = PF_UNREACHED;
    while (pf_edges_next(&steps)) {
        const pf_cost there = pf_distance_map_at(&field->map, steps.other);
        if (there >= here) continue;
        const pf_cost cost =
            pf_edge_cost_at(&steps, data->metric, entry_cost(field, pf_edge_head(&steps)));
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
    pf_grid_data *data = field->grid->data;
    if (!pf_contains(&data->topology, cell)) return PF_OUT_OF_BOUNDS;
    walker->field = field;
    walker->data = data;
    walker->index = pf_index_of(&data->topology, cell);
    return update(field);
}

pf_status pf_field_next(pf_field *field, pf_cell cell, pf_cells blocked, pf_cell *next) {
    field_walker walker = {.blocked = blocked};
    PF_TRY(begin_walk(field, cell, &walker));
    if (!choose_step(&walker)) return PF_UNREACHABLE;
    *next = pf_cell_of(&walker.data->topology, walker.next);
    return PF_OK;
}

static pf_status why_no_cost(const field_walker *walker) {
    const pf_field *field = walker->field;
    if (!walker->data->cost[walker->index] || pf_indices_hold(field->closed, walker->index))
        return field->kind == PF_RANGE_FIELD ? PF_GOAL_BLOCKED : PF_START_BLOCKED;
    return field->limit < PF_COST_LIMIT ? PF_TOO_FAR : PF_UNREACHABLE;
}

pf_status pf_field_route(pf_field *field, pf_cell cell, pf_route *route) {
    field_walker walker = {0};
    PF_TRY(begin_walk(field, cell, &walker));
    if (pf_distance_map_at(&field->map, walker.index) == PF_UNREACHED) return why_no_cost(&walker);
    pf_route_writer writer = pf_route_begin(route, walker.data, walker.index);
    pf_cost cost = 0;
    for (; choose_step(&walker); walker.index = walker.next) {
        pf_route_add_step(&writer, walker.direction, walker.next);
        cost += walker.step_cost;
    }
    PF_TRY(pf_route_end(&writer, cost));
    route->has_obstacles = field->blocked.count + field->avoid.count + field->threats.count > 0;
    if (field->kind == PF_RANGE_FIELD) pf_route_reverse(route);
    return PF_OK;
}
