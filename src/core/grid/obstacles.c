#include "core/grid/obstacles.h"

/* A threat's own cell costs this much more, so that a fugitive steps around it where it can. */
enum { THREAT_COST = 3 };

static bool is_small_area(const pf_topology *topology, int32_t within, size_t goal_count) {
    const int64_t side = 2 * (int64_t)within + 1;
    const int64_t area = PF_MIN(side, topology->width) * PF_MIN(side, topology->height);
    return goal_count <= (size_t)(PF_MAX_GOAL_AREA / area);
}

static bool are_goal_costs(const double *costs, size_t count) {
    for (size_t i = 0; costs && i < count; i++)
        if (!(costs[i] >= -PF_MAX_GOAL_COST && costs[i] <= PF_MAX_GOAL_COST)) return false;
    return true;
}

pf_status pf_check_options(const pf_grid_data *data, const pf_options *options, size_t goal_count) {
    const bool valid =
        options->avoid_cost >= 0 && options->avoid_cost <= PF_MAX_PRICE &&
        options->avoid.count <= PF_MAX_LIST && options->within >= 0 &&
        (!options->has_max_cost || options->max_cost >= 0) &&
        are_goal_costs(options->costs, goal_count) &&
        (options->within == 0 || is_small_area(&data->topology, options->within, goal_count));
    return valid ? PF_OK : PF_BAD_ARGUMENT;
}

/* ---- Marking ---- */

typedef struct {
    pf_axial first, last;
} point_box;

static pf_block_obstacles *add_block(pf_obstacle_map *map, const pf_allocator *allocator,
                                     pf_block_position block) {
    const uint32_t count = map->table.count;
    if (PF_RESERVE(allocator, map->blocks, count + 2) != PF_OK) return NULL;
    const uint32_t number = pf_block_table_add(&map->table, allocator, block);
    if (number > count) map->blocks[number] = (pf_block_obstacles){0};
    return number ? &map->blocks[number] : NULL;
}

PF_INLINE void paint(pf_block_bits *bits, pf_block_position block, point_box box, bool on) {
    const pf_axial corner = pf_block_corner(block);
    const unsigned columns = (2U << PF_MIN(box.last.a - corner.a, PF_BLOCK_PERIOD)) -
                             (1U << PF_MAX(box.first.a - corner.a, 0));
    const int32_t last_row = PF_MIN(box.last.b - corner.b, PF_BLOCK_PERIOD);
    for (int32_t row = PF_MAX(box.first.b - corner.b, 0); row <= last_row; row++)
        bits->rows[row] = (uint16_t)(on ? bits->rows[row] | columns : bits->rows[row] & ~columns);
}

/* Sets or clears the box in every block that holds part of it. */
PF_INLINE pf_status mark(pf_obstacle_map *map, const pf_allocator *allocator, point_box box,
                         pf_obstacle_kind kind, bool on) {
    const pf_block_position first = pf_first_block(box.first), last = pf_home_block(box.last);
    for (pf_block_position block = first; block.row <= last.row; block.row++) {
        for (block.column = first.column; block.column <= last.column; block.column++) {
            if (!on && !pf_obstacles_in(map, block)) continue;
            pf_block_obstacles *obstacles = add_block(map, allocator, block);
            if (!obstacles) return PF_NO_MEMORY;
            paint(&obstacles->of[kind], block, box, on);
        }
    }
    return PF_OK;
}

static pf_status mark_squares(pf_obstacle_map *map, const pf_grid_data *data, pf_cells corners,
                              int32_t side, pf_obstacle_kind kind, bool on) {
    for (size_t i = 0; i < corners.count; i++) {
        if (!pf_contains(&data->topology, corners.items[i])) continue;
        const pf_axial point = pf_point_of(&data->topology, corners.items[i]);
        PF_TRY(mark(map, &data->allocator,
                    (point_box){point, {point.a + side - 1, point.b + side - 1}}, kind, on));
    }
    return PF_OK;
}

/* Marks the positions from which the body would cover a point. */
static pf_status mark_covering(pf_obstacle_map *map, const pf_grid_data *data, pf_axial point,
                               pf_obstacle_kind kind) {
    const int32_t reach = data->movement.size - 1;
    return mark(map, &data->allocator, (point_box){{point.a - reach, point.b - reach}, point}, kind,
                true);
}

static pf_status mark_stops(pf_obstacle_map *map, const pf_grid_data *data, pf_cells stops,
                            pf_cells starts) {
    for (size_t i = 0; i < stops.count; i++)
        if (pf_contains(&data->topology, stops.items[i]))
            PF_TRY(mark_covering(map, data, pf_point_of(&data->topology, stops.items[i]), PF_STOP));
    return mark_squares(map, data, starts, 1, PF_STOP, false);
}

static pf_status close_cells(pf_obstacle_map *map, const pf_grid_data *data, pf_cells blocked,
                             const pf_cells spared[2]) {
    const int32_t size = data->movement.size;
    const pf_obstacle_kind kind = size == 1 ? PF_CLOSED : PF_BLOCKED;
    PF_TRY(mark_squares(map, data, blocked, 1, kind, true));
    for (int i = 0; i < 2; i++) PF_TRY(mark_squares(map, data, spared[i], size, kind, false));
    for (size_t i = 0; size > 1 && i < blocked.count; i++) {
        if (!pf_contains(&data->topology, blocked.items[i])) continue;
        const pf_axial point = pf_point_of(&data->topology, blocked.items[i]);
        if (pf_obstacles_at(map, point) >> PF_BLOCKED & 1)
            PF_TRY(mark_covering(map, data, point, PF_CLOSED));
    }
    return PF_OK;
}

pf_status pf_obstacle_map_fill(pf_obstacle_map *map, const pf_grid_data *data,
                               pf_obstacles obstacles, int32_t avoid_cost,
                               const pf_cells spared[2]) {
    pf_block_table_clear(&map->table);
    if (avoid_cost == 0) avoid_cost = PF_DEFAULT_AVOID_COST;
    map->surcharges[PF_AVOIDED] = obstacles.avoid.count > 0 ? avoid_cost : 0;
    map->surcharges[PF_THREATENED] = obstacles.threats.count > 0 ? THREAT_COST : 0;
    if (obstacles.blocked.count > 0) PF_TRY(close_cells(map, data, obstacles.blocked, spared));
    if (obstacles.stop.count > 0) PF_TRY(mark_stops(map, data, obstacles.stop, spared[0]));
    PF_TRY(mark_squares(map, data, obstacles.avoid, 1, PF_AVOIDED, true));
    return mark_squares(map, data, obstacles.threats, 1, PF_THREATENED, true);
}

void pf_obstacle_map_free(pf_obstacle_map *map, const pf_allocator *allocator) {
    pf_free(allocator, map->table.slots);
    pf_free(allocator, map->blocks);
}

size_t pf_obstacle_map_bytes(const pf_obstacle_map *map) {
    return pf_allocation_size(map->table.slots) + pf_allocation_size(map->blocks);
}

unsigned pf_obstacles_at(const pf_obstacle_map *map, pf_axial point) {
    const pf_block_position block = pf_home_block(point);
    const pf_block_obstacles *obstacles = pf_obstacles_in(map, block);
    unsigned kinds = 0;
    for (int kind = 0; obstacles && kind < PF_OBSTACLE_KINDS; kind++)
        kinds |= (unsigned)pf_has_bit(&obstacles->of[kind], pf_offset_in(block, point)) << kind;
    return kinds;
}

/* ---- Runs ---- */

static bool is_free(const pf_grid_data *data, const pf_obstacle_map *map, pf_axial point) {
    return data->cost[pf_index_at(&data->topology, point)] &&
           !(pf_obstacles_at(map, point) >> PF_CLOSED & 1);
}

/* What obstacles add to the entry cost of a move that the grid allows; negative if they forbid it.
 */
static int32_t surcharge_of(const pf_grid_data *data, const pf_obstacle_map *map, pf_axial from,
                            int direction) {
    const pf_axial to = pf_moved(from, pf_vector_on(&data->topology, direction), 1);
    const unsigned kinds = pf_obstacles_at(map, to);
    if (kinds >> PF_CLOSED & 1 || pf_obstacles_at(map, from) >> PF_STOP & 1) return -1;
    if (pf_is_diagonal(&data->topology, direction) &&
        !pf_may_pass(data, is_free(data, map, (pf_axial){from.a, to.b}) +
                               is_free(data, map, (pf_axial){to.a, from.b})))
        return -1;
    return (kinds >> PF_AVOIDED & 1 ? map->surcharges[PF_AVOIDED] : 0) +
           (kinds >> PF_THREATENED & 1 ? map->surcharges[PF_THREATENED] : 0);
}

/* The same for a whole run. Most blocks have no obstacles, and are crossed in one go. */
static int64_t run_surcharge(const pf_grid_data *data, const pf_obstacle_map *map, pf_axial from,
                             int direction, int32_t count) {
    const pf_axial vector = pf_vector_on(&data->topology, direction);
    int64_t sum = 0;
    for (int32_t moves = 0; count > 0; count -= moves) {
        const pf_block_position block = pf_block_of_move(from, vector);
        moves = PF_MIN(count, pf_moves_left_in(block, from, vector));
        for (int32_t i = pf_obstacles_in(map, block) ? 0 : moves; i < moves; i++) {
            const int32_t surcharge = surcharge_of(data, map, pf_moved(from, vector, i), direction);
            if (surcharge < 0) return -1;
            sum += surcharge;
        }
        from = pf_moved(from, vector, moves);
    }
    return sum;
}

pf_cost pf_run_cost(const pf_grid_data *data, const pf_obstacle_map *map, pf_axial from,
                    int direction, int32_t count) {
    const int32_t offset = data->topology.offsets[direction];
    const unsigned move = 1U << direction;
    pf_cost sum = 0;
    for (int32_t left = count, index = pf_index_at(&data->topology, from); left > 0; left--) {
        if (!(data->moves[index] & move)) return PF_UNREACHED;
        sum += data->cost[index += offset];
    }
    const int64_t surcharge = map ? run_surcharge(data, map, from, direction, count) : 0;
    if (surcharge < 0) return PF_UNREACHED;
    return (sum + (pf_cost)surcharge) * pf_move_unit(data->metric, direction);
}
