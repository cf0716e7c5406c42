/* Flow fields, movement ranges and flee fields: a distance map that follows its grid's edits. */
#include "core/flood/field.h"

#include "core/flood/descent.h"
#include "core/flood/goal_costs.h"
#include "core/sight/fov.h"

typedef enum { FLOW_FIELD, RANGE_FIELD, FLEE_FIELD } field_kind;

/* In a flee field, a cell is worth 6 for each 5 that the threat pays to reach it. */
enum { FLEE_STEP = 5, FLEE_WORTH = 6 };

typedef struct {
    pf_cell *items;
    size_t count;
} owned_cells;

struct pf_field {
    pf_grid *grid;
    field_kind kind;
    owned_cells sources, blocked, avoid, stop;
    double *own_costs; /* the memory of `costs` */
    pf_goal_costs costs;
    int32_t avoid_cost, within;
    bool needs_sight;
    pf_cost max_cost;

    pf_cost limit; /* on a route plus its goal's extra cost */
    pf_goal_fractions fractions;
    bool has_begun;
    uint64_t edit_count; /* of the grid's blocks, when the map was last brought up to date */
    pf_obstacle_map obstacles;
    pf_sight_window window;
    pf_distance_map map;
    pf_distance_map threat; /* of a flee field: the costs from the threats, kept for its memory */
    pf_cost depth; /* in a flee field, what is added to each value to keep it from being negative */
    bool has_extent; /* the map is finished */
    pf_flood_extent extent;
    owned_cells reached; /* listed only when they are asked for */
};

static const pf_allocator *allocator_of(const pf_field *field) {
    return &field->grid->data->allocator;
}

static pf_cells view_of(owned_cells cells) {
    return (pf_cells){cells.items, cells.count};
}

pf_obstacles pf_field_obstacles(const pf_field *field) {
    return (pf_obstacles){view_of(field->blocked), view_of(field->avoid),
                          field->kind == FLEE_FIELD ? view_of(field->sources) : (pf_cells){0},
                          view_of(field->stop)};
}

/* ---- Flooding ---- */

static pf_status begin_map(pf_field *field, pf_distance_map *map, pf_obstacles obstacles,
                           pf_flood_options flood) {
    const pf_cells spared[] = {view_of(field->sources), {0}};
    if (pf_any_obstacles(obstacles)) {
        PF_TRY(pf_obstacle_map_fill(&field->obstacles, field->grid->data, obstacles,
                                    field->avoid_cost, spared));
        flood.obstacles = &field->obstacles;
    }
    pf_flood_begin(map, field->grid->blocks, flood);
    return PF_OK;
}

/* For a cell of the disc round a goal. One that is solid counts where an edit could open it without
 * the field beginning again. */
PF_INLINE bool is_source(pf_field *field, pf_cell goal, pf_cell cell) {
    const pf_grid_data *data = field->grid->data;
    if (data->footing && !pf_fits(data, cell)) return pf_cells_equal(cell, goal);
    if (!field->needs_sight) return true;
    return pf_fits(data, cell) && pf_sees_goal(&field->window, data, goal, field->within, cell);
}

static pf_status begin_flood(pf_field *field, pf_distance_map *map, pf_obstacles obstacles,
                             bool is_wide) {
    field->limit = field->max_cost;
    const size_t count =
        pf_limit_extra_costs(&field->costs, &field->limit) ? field->sources.count : 0;
    PF_TRY(pf_list_fractions(&field->fractions, allocator_of(field), &field->costs, count));
    const pf_flood_options flood = {.sense = field->kind == FLOW_FIELD ? PF_BACKWARD : PF_FORWARD,
                                    .limit = field->limit,
                                    .is_wide = is_wide,
                                    .has_fractions = field->fractions.has_fractions,
                                    .keeps_cells = field->kind != FLOW_FIELD};
    PF_TRY(begin_map(field, map, obstacles, flood));
    const pf_grid_data *data = field->grid->data;
    field->window.is_cast = false;
    for (size_t i = 0; i < count; i++) {
        const pf_cost extra = pf_extra_cost(&field->costs, i);
        const pf_cell source = field->sources.items[i];
        pf_disc disc = pf_disc_around(&data->topology, source, field->within);
        for (pf_cell cell; pf_disc_next(&disc, &cell);)
            if (is_source(field, source, cell)) pf_flood_add_source(map, cell, extra, 0);
    }
    return map->status;
}

/* A map's own bound is rounded up. */
PF_INLINE pf_cost within_limit(pf_field *field, const pf_distance_map *map, pf_cost value) {
    if (field->limit == PF_COST_LIMIT || value == PF_UNREACHED) return value;
    const pf_cost cost = field->costs.items
                             ? pf_weighted_cost_of(&field->fractions, map, value).extra
                             : pf_flood_cost(map, value);
    return cost <= field->limit ? value : PF_UNREACHED;
}

static pf_cost cell_value(pf_field *field, const pf_distance_map *map, const void *cells,
                          int offset) {
    return within_limit(field, map, pf_value_in(map, cells, offset));
}

static pf_cost farthest_value(pf_field *field, pf_distance_map *map) {
    pf_cost farthest = 0;
    for (uint32_t i = 0; i < map->nodes.reached_count; i++) {
        const void *cells = pf_flood_cells(map, pf_reached_node(&map->nodes, i));
        for (int offset = 0; cells && offset < PF_BLOCK_CELLS; offset++)
            farthest = PF_MAX(farthest, cell_value(field, map, cells, offset) + 1);
    }
    return farthest - (farthest > 0);
}

static pf_status seed_with_worth(pf_field *field, pf_distance_map *threat) {
    pf_distance_map *map = &field->map;
    for (uint32_t i = 0; i < threat->nodes.reached_count; i++) {
        const void *distances = pf_flood_cells(threat, pf_reached_node(&threat->nodes, i));
        pf_flood_node *seeded = pf_flood_add_node(map, threat->nodes.reached[i]);
        void *cells = pf_flood_keep_cells(map, seeded);
        if (!distances || !cells) return PF_NO_MEMORY;
        pf_cost least = PF_UNREACHED;
        for (int offset = 0; offset < PF_BLOCK_CELLS; offset++) {
            const pf_cost distance = cell_value(field, threat, distances, offset);
            if (distance == PF_UNREACHED) continue;
            pf_set_value(map, cells, offset, field->depth - FLEE_WORTH * distance);
            least = PF_MIN(least, field->depth - FLEE_WORTH * distance);
        }
        pf_flood_seed(map, seeded, least);
    }
    return map->status;
}

/* Brogue's safety map: each cell is worth 1.2 times its distance from the threat, and a second
 * flood weighs that against the walk there. So a far refuge can win over a near dead end. What the
 * fugitive avoids does not slow the threat. */
static pf_status begin_flee_field(pf_field *field, bool is_wide) {
    pf_distance_map *threat = &field->threat;
    PF_TRY(begin_flood(field, threat, (pf_obstacles){.blocked = view_of(field->blocked)}, is_wide));
    pf_flood_finish(threat);
    field->depth = FLEE_WORTH * farthest_value(field, threat);
    PF_TRY(threat->status);
    if (!is_wide && (field->depth > PF_NARROW_LIMIT / 2 || pf_flood_may_have_overflowed(threat)))
        return begin_flee_field(field, true);

    const pf_metric metric = {FLEE_STEP * threat->rules.weights.metric.straight,
                              FLEE_STEP * threat->rules.weights.metric.diagonal};
    PF_TRY(begin_map(field, &field->map, pf_field_obstacles(field),
                     (pf_flood_options){.sense = PF_BACKWARD,
                                        .limit = field->depth,
                                        .is_wide = is_wide,
                                        .keeps_cells = true,
                                        .metric = metric}));
    return seed_with_worth(field, threat);
}

static pf_status begin(pf_field *field, bool is_wide) {
    const pf_status status =
        field->kind == FLEE_FIELD
            ? begin_flee_field(field, is_wide)
            : begin_flood(field, &field->map, pf_field_obstacles(field), is_wide);
    field->has_begun = status == PF_OK;
    field->has_extent = false;
    field->edit_count = field->grid->blocks->edit_count;
    return status;
}

PF_INLINE pf_status update(pf_field *field) {
    pf_blocks *blocks = field->map.blocks = field->grid->blocks;
    const bool is_usable = field->has_begun && field->map.status == PF_OK;
    if (is_usable && field->edit_count == blocks->edit_count) return PF_OK;
    if (!is_usable || field->kind == FLEE_FIELD || field->needs_sight ||
        !pf_flood_repair(&field->map, field->edit_count))
        return begin(field, false);
    field->edit_count = blocks->edit_count;
    field->has_extent = false;
    return PF_OK;
}

/* Floods to the end, in wider lanes if those would reach more. */
static pf_status finish(pf_field *field) {
    if (field->has_extent) return PF_OK;
    pf_flood_finish(&field->map);
    if (field->map.status == PF_OK && field->kind != FLEE_FIELD &&
        pf_flood_may_have_overflowed(&field->map)) {
        PF_TRY(begin(field, true));
        pf_flood_finish(&field->map);
    }
    PF_TRY(field->map.status);
    field->extent = pf_flood_extent_of(&field->map);
    field->has_extent = true;
    field->reached.count = 0;
    return PF_OK;
}

/* `value` is PF_UNREACHED where the field has no cost. */
PF_INLINE pf_status read_value(pf_field *field, pf_cell cell, pf_axial *point, pf_cost *value) {
    const pf_grid_data *data = field->grid->data;
    if (!pf_contains(&data->topology, cell)) return PF_OUT_OF_BOUNDS;
    PF_TRY(update(field));
    *point = pf_point_of(&data->topology, cell);
    *value = PF_UNREACHED;
    if (!pf_has_room(data, cell)) return PF_OK;
    *value = pf_flood_read(&field->map, *point);
    if (PF_RARELY(*value == PF_UNREACHED && !field->has_extent && field->map.status == PF_OK)) {
        PF_TRY(finish(field));
        *value = pf_flood_read(&field->map, *point);
    }
    if (field->kind != FLEE_FIELD) *value = within_limit(field, &field->map, *value);
    return field->map.status;
}

/* ---- Making fields ---- */

static pf_status copy_cells(const pf_field *field, pf_cells cells, owned_cells *copy) {
    PF_TRY(PF_RESERVE(allocator_of(field), copy->items, cells.count));
    if (cells.count > 0) memmove(copy->items, cells.items, cells.count * sizeof *cells.items);
    copy->count = cells.count;
    return PF_OK;
}

/* Changes nothing if memory runs out. */
static pf_status set_sources(pf_field *field, pf_cells sources, const double *costs) {
    if (sources.count == 0) costs = NULL;
    if (costs) PF_TRY(PF_RESERVE(allocator_of(field), field->own_costs, sources.count));
    PF_TRY(copy_cells(field, sources, &field->sources));
    if (costs) costs = memcpy(field->own_costs, costs, sources.count * sizeof *costs);
    field->costs = pf_goal_costs_of(costs, sources.count);
    field->has_begun = false;
    return PF_OK;
}

/* `model` gives all but the lists. */
static pf_status create(const pf_field *model, pf_cells sources, const double *costs,
                        pf_obstacles obstacles, pf_field **result) {
    pf_field *field = pf_duplicate(allocator_of(model), model, 1, sizeof *model);
    *result = NULL;
    if (!field) return PF_NO_MEMORY;
    if (set_sources(field, sources, costs) != PF_OK ||
        copy_cells(field, obstacles.blocked, &field->blocked) != PF_OK ||
        copy_cells(field, obstacles.avoid, &field->avoid) != PF_OK ||
        copy_cells(field, obstacles.stop, &field->stop) != PF_OK) {
        pf_field_destroy(field);
        return PF_NO_MEMORY;
    }
    *result = field;
    return PF_OK;
}

static pf_status block_crowd(pf_field *field, pf_crowd *crowd) {
    pf_cells bodies;
    owned_cells *blocked = &field->blocked;
    PF_TRY(pf_source_of(crowd)->get_cells(crowd, field->grid->data, &bodies));
    PF_TRY(PF_RESERVE(allocator_of(field), blocked->items, blocked->count + bodies.count));
    for (size_t i = 0; i < bodies.count; i++) blocked->items[blocked->count++] = bodies.items[i];
    return PF_OK;
}

static pf_status create_with(pf_field *model, pf_cells sources, const pf_options *options,
                             pf_field **field) {
    const pf_options chosen = options ? *options : (pf_options){0};
    *field = NULL;
    PF_TRY(pf_check_options(model->grid->data, &chosen, sources.count));
    model->avoid_cost = chosen.avoid_cost;
    const bool is_range = model->kind == RANGE_FIELD;
    model->within = is_range ? 0 : chosen.within;
    model->needs_sight = chosen.sight && model->within > 0;
    if (chosen.has_max_cost)
        model->max_cost = PF_MIN(model->max_cost, pf_cost_at_most(chosen.max_cost));
    const pf_obstacles obstacles = {chosen.blocked, chosen.avoid,
                                    .stop = is_range ? chosen.stop : (pf_cells){0}};
    PF_TRY(create(model, sources, chosen.costs, obstacles, field));
    const pf_status status = chosen.crowd ? block_crowd(*field, chosen.crowd) : PF_OK;
    if (status == PF_OK) return PF_OK;
    pf_field_destroy(*field);
    *field = NULL;
    return status;
}

pf_status pf_field_create(pf_grid *grid, pf_cells goals, const pf_options *options,
                          pf_field **field) {
    return create_with(&(pf_field){.grid = grid, .kind = FLOW_FIELD, .max_cost = PF_COST_LIMIT},
                       goals, options, field);
}

pf_status pf_range_create(pf_grid *grid, pf_cells centres, double budget, const pf_options *options,
                          pf_field **field) {
    *field = NULL;
    if (!(budget >= 0)) return PF_BAD_ARGUMENT;
    return create_with(
        &(pf_field){.grid = grid, .kind = RANGE_FIELD, .max_cost = pf_cost_at_most(budget)},
        centres, options, field);
}

pf_status pf_field_flee(const pf_field *threat, pf_field **field) {
    const pf_field model = {.grid = threat->grid,
                            .kind = FLEE_FIELD,
                            .avoid_cost = threat->avoid_cost,
                            .within = threat->within,
                            .needs_sight = threat->needs_sight,
                            .max_cost = threat->max_cost};
    return create(
        &model, view_of(threat->sources), threat->costs.items,
        (pf_obstacles){.blocked = view_of(threat->blocked), .avoid = view_of(threat->avoid)},
        field);
}

void pf_field_destroy(pf_field *field) {
    if (!field) return;
    const pf_allocator *allocator = allocator_of(field);
    pf_free(allocator, field->sources.items);
    pf_free(allocator, field->blocked.items);
    pf_free(allocator, field->avoid.items);
    pf_free(allocator, field->stop.items);
    pf_free(allocator, field->reached.items);
    pf_free(allocator, field->own_costs);
    pf_free(allocator, field->fractions.items);
    pf_flood_free(&field->threat, allocator);
    pf_sight_window_free(&field->window, allocator);
    pf_obstacle_map_free(&field->obstacles, allocator);
    pf_flood_free(&field->map, allocator);
    pf_free(allocator, field);
}

size_t pf_field_bytes(const pf_field *field) {
    return sizeof *field + pf_allocation_size(field->sources.items) +
           pf_allocation_size(field->blocked.items) + pf_allocation_size(field->avoid.items) +
           pf_allocation_size(field->stop.items) + pf_allocation_size(field->own_costs) +
           pf_allocation_size(field->fractions.items) + pf_flood_bytes(&field->threat) +
           pf_allocation_size(field->reached.items) + pf_sight_window_bytes(&field->window) +
           pf_obstacle_map_bytes(&field->obstacles) + pf_flood_bytes(&field->map);
}

pf_status pf_field_move_with_costs(pf_field *field, pf_cells cells, const double *costs) {
    PF_TRY(pf_check_options(field->grid->data,
                            &(pf_options){.within = field->within, .costs = costs}, cells.count));
    return set_sources(field, cells, costs);
}

pf_status pf_field_move(pf_field *field, pf_cells cells) {
    return pf_field_move_with_costs(field, cells, NULL);
}

/* ---- Reading fields ---- */

static double cost_of(pf_field *field, pf_cost value) {
    const pf_goal_costs *costs = &field->costs;
    if (field->kind == FLEE_FIELD) {
        const double lowest = costs->items ? costs->items[costs->lowest_goal] : 0;
        return ((double)value - (double)field->depth) /
                   (double)field->map.rules.weights.metric.straight -
               lowest * FLEE_WORTH / FLEE_STEP;
    }
    if (costs->items) return pf_weighted_cost_of(&field->fractions, &field->map, value).total;
    return pf_cost_value(pf_flood_cost(&field->map, value));
}

pf_status pf_field_cost(pf_field *field, pf_cell cell, double *cost) {
    pf_axial point;
    pf_cost value = 0;
    PF_TRY(read_value(field, cell, &point, &value));
    if (value == PF_UNREACHED) return PF_UNREACHABLE;
    *cost = cost_of(field, value);
    return PF_OK;
}

/* The cursor counts the cells of the grid by stored rows. */
pf_status pf_field_each(pf_field *field, size_t *cursor, pf_cell *cell, double *cost) {
    const pf_topology *topology = &field->grid->data->topology;
    PF_TRY(update(field));
    PF_TRY(finish(field));
    const pf_cell first = pf_as_rows(topology->stagger, field->extent.box.first),
                  last = pf_as_rows(topology->stagger, field->extent.box.last),
                  gap_first = pf_as_rows(topology->stagger, field->extent.gap.first),
                  gap_last = pf_as_rows(topology->stagger, field->extent.gap.last);
    pf_cell at = {(int32_t)(*cursor % (PF_MAX_SIDE + 1)),
                  (int32_t)PF_MIN(*cursor / (PF_MAX_SIDE + 1), PF_MAX_SIDE)};
    for (at = at.y < first.y ? first : at; at.y <= last.y; at = (pf_cell){first.x, at.y + 1}) {
        if (at.y >= gap_first.y && at.y <= gap_last.y) {
            at.y = gap_last.y;
            continue;
        }
        for (at.x = PF_MAX(at.x, first.x); at.x <= last.x; at.x++) {
            if (at.x >= gap_first.x && at.x <= gap_last.x) {
                at.x = gap_last.x;
                continue;
            }
            if (PF_RARELY(field->grid->data->footing) && !pf_fits(field->grid->data, at)) continue;
            const pf_status status = pf_field_cost(field, pf_as_rows(topology->stagger, at), cost);
            if (status == PF_UNREACHABLE) continue;
            *cell = pf_as_rows(topology->stagger, at);
            if (status == PF_OK) *cursor = (size_t)at.y * (PF_MAX_SIDE + 1) + (size_t)at.x + 1;
            return status;
        }
    }
    return PF_NOT_FOUND;
}

static pf_status list_cells(pf_field *field) {
    size_t count = 0;
    for (size_t cursor = 0;; count++) {
        double cost = 0;
        PF_TRY(PF_RESERVE(allocator_of(field), field->reached.items, count + 1));
        const pf_status status = pf_field_each(field, &cursor, &field->reached.items[count], &cost);
        if (status == PF_NOT_FOUND) break;
        PF_TRY(status);
    }
    field->reached.count = count;
    return PF_OK;
}

pf_status pf_field_cells(pf_field *field, pf_cells *cells) {
    PF_TRY(update(field));
    PF_TRY(finish(field));
    if (field->reached.count == 0) PF_TRY(list_cells(field));
    *cells = view_of(field->reached);
    return PF_OK;
}

static bool is_closed(const pf_field *field, pf_cell cell, pf_axial point) {
    return !pf_has_room(field->grid->data, cell) ||
           pf_obstacles_at(field->map.options.obstacles, point) >> PF_CLOSED & 1;
}

pf_status pf_field_next(pf_field *field, pf_cell cell, pf_cells blocked, pf_cell *next) {
    pf_axial point, to = {0};
    pf_cost value = 0;
    PF_TRY(read_value(field, cell, &point, &value));
    if (blocked.count > 0) PF_TRY(pf_find_jumps(field->grid->data, PF_ALL_JUMPS, PF_BACKWARD));
    bool found = false;
    if (value != PF_UNREACHED) {
        found = pf_best_step(&field->map, point, value, blocked, &to);
    } else if (field->kind != RANGE_FIELD && is_closed(field, cell, point)) {
        PF_TRY(finish(field)); /* the best neighbour may be one that needs wider lanes */
        found = pf_best_step_out(&field->map, point, blocked, &to);
    }
    PF_TRY(field->map.status);
    if (!found) return PF_UNREACHABLE;
    *next = pf_cell_at(&field->grid->data->topology, to);
    return PF_OK;
}

pf_status pf_field_route(pf_field *field, pf_cell cell, pf_route *route) {
    pf_axial point;
    pf_cost value = 0;
    PF_TRY(read_value(field, cell, &point, &value));
    if (value == PF_UNREACHED && is_closed(field, cell, point))
        return field->kind == RANGE_FIELD ? PF_GOAL_BLOCKED : PF_START_BLOCKED;
    if (value == PF_UNREACHED) return field->limit < PF_COST_LIMIT ? PF_TOO_FAR : PF_UNREACHABLE;
    PF_TRY(pf_descend(&field->map, point, value, route));
    if (field->kind == RANGE_FIELD) pf_route_reverse(route);
    const pf_grid_data *data = field->grid->data;
    const pf_obstacle_map *obstacles = field->map.options.obstacles;
    route->cost = pf_cost_value(field->kind == FLEE_FIELD || field->costs.items
                                    ? pf_route_cost(data, obstacles, route, 0)
                                    : pf_flood_cost(&field->map, value));
    route->has_obstacles = obstacles;
    return pf_route_straighten(data, obstacles, route);
}

/* ---- For crowds ---- */

pf_status pf_field_reset(pf_field *field, pf_grid *grid, pf_cell source, const pf_options *options,
                         bool flees) {
    field->grid = grid;
    field->kind = flees ? FLEE_FIELD : FLOW_FIELD;
    field->avoid_cost = options->avoid_cost;
    field->within = options->within;
    field->needs_sight = options->sight && options->within > 0;
    field->max_cost = options->has_max_cost ? pf_cost_at_most(options->max_cost) : PF_COST_LIMIT;
    PF_TRY(set_sources(field, (pf_cells){&source, 1}, NULL));
    PF_TRY(copy_cells(field, options->blocked, &field->blocked));
    return copy_cells(field, options->avoid, &field->avoid);
}

const pf_grid *pf_field_grid(const pf_field *field) {
    return field->grid;
}

void pf_field_swap_memory(pf_field *field, pf_distance_map *map) {
    const pf_distance_map own = field->map;
    field->map = *map;
    *map = own;
    field->has_begun = false;
}

pf_status pf_field_flood_past(pf_field *field, pf_cell cell, int32_t margin,
                              pf_field_extent *extent) {
    pf_distance_map *map = &field->map;
    pf_axial point;
    pf_cost value = 0;
    PF_TRY(read_value(field, cell, &point, &value));
    const pf_metric metric = map->rules.weights.metric;
    pf_cost most = map->rules.bound;
    if (value != PF_UNREACHED) most = PF_MIN(most, value + (pf_cost)margin * metric.straight);
    pf_flood_up_to(map, most);
    *extent = (pf_field_extent){metric, most, map->options.is_wide, value == PF_UNREACHED};
    return map->status;
}

pf_status pf_field_block_values(pf_field *field, pf_block_position position, const void **values) {
    pf_flood_node *node = pf_find_node(&field->map.nodes, position);
    *values = node ? pf_flood_cells(&field->map, node) : NULL;
    return field->map.status;
}
