#include "core/flood/descent.h"

#include <assert.h>

#include "core/flood/air.h"
#include "core/grid/flight.h"

typedef struct {
    pf_distance_map *map;
    const pf_grid_data *data;
    pf_axial point;
    pf_cost value;

    /* The block last looked at. */
    pf_block_position position;
    pf_flood_node *node; /* NULL if the flood has not reached it */
    pf_block_view view;
} map_walker;

typedef struct {
    pf_axial to;
    pf_cost cost, value; /* of the step, and of its end */
} map_step;

PF_INLINE int stride_of(pf_axial vector) {
    return vector.a + vector.b * PF_BLOCK_SIDE;
}

static void begin(map_walker *walker, pf_distance_map *map, pf_axial point, pf_cost value) {
    walker->map = map;
    walker->data = map->blocks->data;
    walker->point = point;
    walker->value = value;
    walker->position = (pf_block_position){-1, -1};
    walker->node = NULL;
}

PF_INLINE bool look_at(map_walker *walker, pf_block_position position) {
    if (position.column == walker->position.column && position.row == walker->position.row)
        return walker->node;
    pf_distance_map *map = walker->map;
    walker->position = position;
    walker->node = pf_find_node(&map->nodes, position);
    if (walker->node && !pf_flood_view(map, walker->node, &walker->view)) walker->node = NULL;
    return walker->node;
}

/* A cell of the border needs no flood. */
PF_INLINE pf_cost value_at(map_walker *walker, int offset) {
    pf_distance_map *map = walker->map;
    pf_flood_node *node = walker->node;
    const int x = offset % PF_BLOCK_SIDE, y = offset / PF_BLOCK_SIDE;
    if (!node->is_flooded && x % PF_BLOCK_PERIOD == 0)
        return pf_value_in(map, pf_side_of(&map->nodes, node, x ? PF_EAST : PF_WEST), y);
    if (!node->is_flooded && y % PF_BLOCK_PERIOD == 0)
        return pf_value_in(map, pf_side_of(&map->nodes, node, y ? PF_SOUTH : PF_NORTH), x);
    const void *cells = pf_flood_cells(map, walker->node);
    return cells ? pf_value_in(map, cells, offset) : PF_UNREACHED;
}

PF_INLINE pf_cost entry_cost(const map_walker *walker, int offset, int direction) {
    const pf_weights *weights = &walker->map->rules.weights;
    pf_cost cost = walker->view.planes->cost[offset] * pf_move_unit(weights->metric, direction);
    for (int kind = 0; PF_RARELY(walker->view.surcharges) && kind < PF_SURCHARGE_KINDS; kind++)
        cost += (walker->view.surcharges[offset] >> kind & 1) *
                pf_move_unit(weights->surcharges[kind], direction);
    return cost;
}

/* Looks at the block in which a move lies, and gives the walker's offset there; or -1. */
PF_INLINE int locate_move(map_walker *walker, pf_axial vector) {
    const pf_axial to = pf_moved(walker->point, vector, 1);
    if ((to.a | to.b) < 0 || !look_at(walker, pf_block_of_move(walker->point, vector))) return -1;
    return pf_offset_in(walker->position, walker->point);
}

/* The cost of `count` moves inside the block, or PF_UNREACHED. In a forward map they are taken the
 * other way, and so enter the cell that the walker leaves. */
PF_INLINE pf_cost run_cost(const map_walker *walker, int offset, int direction, int32_t count) {
    const pf_axial vector = pf_vector_on(&walker->data->topology, direction);
    const int stride = stride_of(vector),
              entered = walker->map->options.sense == PF_BACKWARD ? stride : 0;
    unsigned allowed = 1U << pf_square_direction(&walker->data->topology, direction);
    const pf_block_planes *planes = walker->view.planes;
    pf_cost cost = 0;
    if (PF_RARELY(walker->view.surcharges)) {
        for (; count > 0; count--, offset += stride) {
            allowed &= planes->moves[offset];
            cost += entry_cost(walker, offset + entered, direction);
        }
        return allowed ? cost : PF_UNREACHED;
    }
    for (; count > 0; count--, offset += stride) {
        allowed &= planes->moves[offset];
        cost += planes->cost[offset + entered];
    }
    return allowed ? cost * pf_move_unit(walker->map->rules.weights.metric, direction)
                   : PF_UNREACHED;
}

PF_INLINE bool try_move(map_walker *walker, int direction, map_step *step) {
    const pf_axial vector = pf_vector_on(&walker->data->topology, direction);
    const int offset = locate_move(walker, vector);
    if (offset < 0 || (step->cost = run_cost(walker, offset, direction, 1)) == PF_UNREACHED)
        return false;
    step->to = pf_moved(walker->point, vector, 1);
    step->value = value_at(walker, offset + stride_of(vector));
    return step->value < walker->value;
}

/* Obstacles take long to weigh, so an edge must first be under `total` without them. */
static bool try_far_edge(map_walker *walker, const pf_edges *edge, pf_cost total, map_step *step) {
    const pf_distance_map *map = walker->map;
    step->to = pf_point_at(&walker->data->topology, edge->other);
    if (!look_at(walker, pf_home_block(step->to))) return false;
    step->value = value_at(walker, pf_offset_in(walker->position, step->to));
    if (step->value >= walker->value ||
        step->value + pf_edge_cost(edge, map->rules.weights.metric) >= total)
        return false;
    step->cost = pf_edge_cost_among(edge, map->options.obstacles, map->rules.weights.metric);
    return step->cost != PF_UNREACHED;
}

/* ---- One step ---- */

PF_INLINE bool has_arrived(const map_walker *walker) {
    return walker->value == 0 || (PF_RARELY(walker->map->has_costly_sources) &&
                                  pf_flood_begins_at(walker->map, walker->point, walker->value));
}

/* The cells under the walker do not block it, since it is usually in the list itself. */
static bool is_free(const map_walker *walker, pf_cells blocked, int32_t index) {
    const pf_grid_data *data = walker->data;
    if (!data->cost[index]) return false;
    const pf_cell here = pf_cell_at(&data->topology, walker->point),
                  there = pf_cell_of(&data->topology, index);
    if (pf_obstacles_at(walker->map->options.obstacles, pf_point_of(&data->topology, there)) >>
            PF_CLOSED &
        1)
        return false;
    for (size_t i = 0; i < blocked.count; i++)
        if (pf_body_covers(data, there, blocked.items[i]) &&
            !pf_body_covers(data, here, blocked.items[i]))
            return false;
    return true;
}

static bool can_take(const map_walker *walker, pf_cells blocked, pf_edges edge) {
    pf_edge_clearance clearance = pf_clearance_of(&edge);
    for (int i = 0; i < clearance.count; i++)
        clearance.needed -= is_free(walker, blocked, clearance.cells[i]);
    return clearance.needed <= 0 && is_free(walker, blocked, edge.other);
}

/* The blocked cells may leave the jump only a costlier arc. */
static bool can_take_far_edge(const map_walker *walker, pf_cells blocked, const pf_edges *edge,
                              map_step *step) {
    if (!edge->is_jump) return can_take(walker, blocked, *edge);
    const pf_distance_map *map = walker->map;
    const pf_flight flight = pf_cheapest_flight(
        (pf_flight_query){walker->data, map->options.obstacles, .blocked = blocked},
        pf_edge_tail(edge), pf_edge_head(edge));
    step->cost = (pf_cost)flight.cost * map->rules.weights.metric.straight;
    return flight.cost > 0 && is_free(walker, blocked, edge->other);
}

/* Takes the first that is cheapest, if that is under `total`. */
PF_INLINE bool try_far_edges(map_walker *walker, pf_jump_set set, pf_cells blocked, pf_cost *total,
                             map_step *best) {
    const int32_t index = pf_index_at(&walker->data->topology, walker->point);
    const pf_sense sense = walker->map->options.sense == PF_BACKWARD ? PF_FORWARD : PF_BACKWARD;
    const pf_cost before = *total;
    map_step step;
    for (pf_edges edges = pf_far_edges_at(walker->data, set, index, sense);
         *total != walker->value && pf_edges_next(&edges);) {
        if (!try_far_edge(walker, &edges, *total, &step) ||
            (blocked.count > 0 && !can_take_far_edge(walker, blocked, &edges, &step)) ||
            step.cost + step.value >= *total)
            continue;
        *best = step;
        *total = step.cost + step.value;
    }
    return *total < before;
}

static bool try_air(const map_walker *walker, int32_t index, pf_cells blocked, map_step *step) {
    const pf_air_step best = pf_best_air_step(walker->map, index, walker->value, blocked);
    *step = (map_step){pf_point_at(&walker->data->topology, best.to), best.cost, best.value};
    return best.value != PF_UNREACHED;
}

/* Returns the step's direction: PF_NO_DIRECTION for a far edge, and -1 if there is none. */
PF_INLINE int best_step(map_walker *walker, pf_cells blocked, map_step *best) {
    const int32_t index = pf_index_at(&walker->data->topology, walker->point);
    int chosen = -1;
    pf_cost total = PF_UNREACHED;
    map_step step;
    for (int direction = 0; direction < walker->data->topology.moves && total != walker->value;
         direction++) {
        if (!try_move(walker, direction, &step) || step.cost + step.value >= total) continue;
        if (blocked.count > 0 &&
            !can_take(walker, blocked, pf_move_edge(walker->data, index, direction)))
            continue;
        *best = step;
        total = step.cost + step.value;
        chosen = direction;
    }
    if (total == walker->value) return chosen;
    const pf_jump_set set = pf_jumps_among(walker->map->options.obstacles);
    if (try_far_edges(walker, set, blocked, &total, best)) chosen = PF_NO_DIRECTION;
    if (!walker->data->footing || total == walker->value) return chosen;
    if (blocked.count > 0 && try_far_edges(walker, PF_ALL_JUMPS, blocked, &total, best))
        chosen = PF_NO_DIRECTION;
    if (!try_air(walker, index, blocked, &step) || step.cost + step.value >= total) return chosen;
    *best = step;
    return PF_NO_DIRECTION;
}

bool pf_best_step(pf_distance_map *map, pf_axial from, pf_cost value, pf_cells blocked,
                  pf_axial *to) {
    map_walker walker;
    map_step step = {.to = from};
    begin(&walker, map, from, value);
    const bool found = !has_arrived(&walker) && best_step(&walker, blocked, &step) >= 0;
    *to = step.to;
    return found;
}

bool pf_best_step_out(pf_distance_map *map, pf_axial from, pf_cells blocked, pf_axial *to) {
    map_walker walker;
    begin(&walker, map, from, PF_UNREACHED);
    const pf_topology *topology = &walker.data->topology;
    const int32_t index = pf_index_at(topology, from);
    const unsigned moves = pf_moves_out_of_wall(walker.data, index);
    pf_cost best = PF_UNREACHED;
    for (int direction = 0; direction < topology->moves; direction++) {
        const pf_edges move = pf_move_edge(walker.data, index, direction);
        if (!(moves >> direction & 1) || !can_take(&walker, blocked, move)) continue;
        const pf_axial next = pf_point_at(topology, move.other);
        const pf_cost value = pf_flood_read(map, next);
        begin(&walker, map, from, PF_UNREACHED); /* reading may have moved the nodes */
        if (value == PF_UNREACHED || !look_at(&walker, pf_home_block(next))) continue;
        const pf_cost total =
            value + entry_cost(&walker, pf_offset_in(walker.position, next), direction);
        if (total >= best) continue;
        best = total;
        *to = next;
    }
    return best != PF_UNREACHED;
}

/* ---- A whole route ---- */

typedef struct {
    map_walker walker;
    pf_route_writer writer;
} route_walker;

PF_INLINE void take_run(route_walker *route, int direction, int32_t count, pf_cost value) {
    pf_route_add_run(&route->writer, direction, count);
    route->walker.point = route->writer.point;
    route->walker.value = value;
}

/* Most runs go on to the block's border, and then its cells need no flood. */
PF_INLINE bool run_to_border(route_walker *route, int offset, int direction) {
    map_walker *walker = &route->walker;
    const pf_axial vector = pf_vector_on(&walker->data->topology, direction);
    const int32_t count = pf_moves_left_in(walker->position, walker->point, vector);
    const pf_cost cost = run_cost(walker, offset, direction, count);
    if (cost > walker->value ||
        value_at(walker, offset + count * stride_of(vector)) != walker->value - cost)
        return false;
    take_run(route, direction, count, walker->value - cost);
    return true;
}

/* Values that lead from the walker, at `offset`, through its block. For one route, a flood from the
 * border that stops at the first cheapest path is enough, if there is such a path. That may give
 * other steps than a whole flood, so the choice must not depend on which cells happen to be kept.
 */
PF_INLINE const void *cells_ahead(map_walker *walker, int offset, pf_cell_buffer *buffer) {
    pf_distance_map *map = walker->map;
    if (map->options.has_one_route && walker->node->address.id != map->options.last_block) {
        map->kernels->flood(&walker->view, &map->rules.weights,
                            &(pf_block_flood){pf_border_of(&map->nodes, walker->node), buffer,
                                              .cost = walker->value, .offset = offset});
        if (pf_lane_in(map, buffer, offset) == walker->value) return buffer;
    }
    return pf_flood_cells(map, walker->node);
}

/* Whether the move from `offset`, of this value, is on a cheapest route. It is worked out for a
 * move that is not allowed too, since that is quicker than guessing. */
PF_INLINE bool is_cheapest(const map_walker *walker, const void *cells, int offset, int square,
                           pf_cost value) {
    const int next = (offset + stride_of(pf_vector_of(square))) & (PF_BLOCK_CELLS - 1);
    const int entered = walker->map->options.sense == PF_BACKWARD ? next : offset;
    return (walker->view.planes->moves[offset] >> square & 1) &
           (pf_lane_in(walker->map, cells, next) + entry_cost(walker, entered, square) == value);
}

/* The first direction of a cheapest route inside the block, or PF_NO_DIRECTION. */
PF_INLINE int first_cheapest(const map_walker *walker, const void *cells, int offset) {
    const int moves = walker->data->topology.moves;
    unsigned cheapest = 0;
    PF_UNROLL(8)
    for (int square = 0; square < PF_DIRECTIONS; square++)
        if (square < PF_SIDES || moves > 4)
            cheapest |= (unsigned)is_cheapest(walker, cells, offset, square, walker->value)
                        << square;
    if (moves == 6) cheapest = (cheapest & 0x0F) | cheapest >> PF_SOUTHWEST << PF_SOUTHEAST;
    return pf_lowest_bit(cheapest | 1U << PF_NO_DIRECTION);
}

/* Where a diagonal costs no more than a straight step, keeping to it would overshoot. */
PF_INLINE bool may_keep(const pf_grid_data *data, int direction) {
    return direction != PF_NO_DIRECTION &&
           !(data->movement.unit_diagonals && pf_is_diagonal(&data->topology, direction));
}

/* Walks through the block ahead. Returns whether it has come out on the border, heading away. */
PF_INLINE bool cross_block(route_walker *route) {
    map_walker *walker = &route->walker;
    const pf_topology *topology = &walker->data->topology;
    int direction = route->writer.direction;
    int offset = locate_move(
        walker, direction == PF_NO_DIRECTION ? (pf_axial){0} : pf_vector_on(topology, direction));
    if (offset < 0) return false;
    bool keeps = may_keep(walker->data, direction);
    if (keeps && run_to_border(route, offset, direction)) return true;
    pf_cell_buffer buffer;
    const void *cells = cells_ahead(walker, offset, &buffer);
    for (; cells && !has_arrived(walker); keeps = false) {
        if (!keeps && (direction = first_cheapest(walker, cells, offset)) == PF_NO_DIRECTION) break;
        const int square = pf_square_direction(topology, direction);
        const pf_axial vector = pf_vector_of(square);
        const int32_t left = pf_moves_left_in(walker->position, walker->point, vector),
                      most = may_keep(walker->data, direction) ? left : 1;
        int32_t count = 0;
        pf_cost value = walker->value;
        for (; count < most && is_cheapest(walker, cells, offset, square, value); count++)
            value = pf_lane_in(walker->map, cells, offset += stride_of(vector));
        take_run(route, direction, count, value);
        if (count == left) return true;
    }
    return false;
}

pf_status pf_descend(pf_distance_map *map, pf_axial from, pf_cost value, pf_route *result) {
    route_walker route;
    map_walker *walker = &route.walker;
    begin(walker, map, from, value);
    route.writer = pf_route_begin(result, walker->data, from);
    while (!has_arrived(walker)) {
        if (cross_block(&route) || has_arrived(walker)) continue;
        map_step step = {.to = from};
        const int direction = best_step(walker, (pf_cells){0}, &step);
        if (direction < 0) break;
        assert(map->options.metric.straight || map->status != PF_OK ||
               step.cost + step.value == walker->value);
        if (direction == PF_NO_DIRECTION)
            pf_route_add_link(&route.writer, step.to);
        else
            pf_route_add_run(&route.writer, direction, 1);
        walker->point = step.to;
        walker->value = step.value;
    }
    PF_TRY(map->status);
    return pf_route_end(&route.writer);
}
