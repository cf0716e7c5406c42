#include "core/grid/obstacles.h"

#include "core/grid/flight.h"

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

static const pf_block_obstacles none; /* compilers copy this faster than they clear it */

/* The next block is made ready whether or not it is needed: a branch would be slower. */
PF_INLINE pf_block_obstacles *add_block(pf_obstacle_map *map, const pf_allocator *allocator,
                                        pf_block_position block) {
    if (PF_RESERVE(allocator, map->blocks, map->table.count + 2) != PF_OK) return NULL;
    const pf_block_obstacles *inherited = pf_obstacles_in(map->base, block);
    memcpy(&map->blocks[map->table.count + 1], inherited ? inherited : &none, sizeof none);
    const uint32_t number = pf_block_table_add(&map->table, allocator, block);
    return number ? &map->blocks[number] : NULL;
}

/* A bit for each of a block's columns, or rows, from `first` to `last`. These may lie outside it.
 */
PF_INLINE uint16_t lines_between(int32_t first, int32_t last) {
    return (uint16_t)((2U << PF_MIN(last, PF_BLOCK_PERIOD)) - (1U << PF_MAX(first, 0)));
}

PF_INLINE void paint(pf_block_bits *bits, pf_block_position block, point_box box, bool on) {
    const pf_axial corner = pf_block_corner(block);
    const unsigned columns = lines_between(box.first.a - corner.a, box.last.a - corner.a);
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

/* On square cells, where a cell is its own point. */
static pf_status mark_boxes(pf_obstacle_map *map, const pf_allocator *allocator, pf_boxes boxes,
                            pf_obstacle_kind kind, bool on) {
    for (const pf_box *box = boxes.items; box < boxes.items + boxes.count; box++)
        PF_TRY(mark(map, allocator,
                    (point_box){{box->first.x, box->first.y}, {box->last.x, box->last.y}}, kind,
                    on));
    return PF_OK;
}

static const pf_box itself;

/* Marks the cells at some offsets from each cell. Only on square cells may that be more than
 * itself.
 */
static pf_status mark_cells(pf_obstacle_map *map, const pf_grid_data *data, pf_cells cells,
                            pf_box offsets, pf_obstacle_kind kind, bool on) {
    const pf_topology *topology = &data->topology;
    const bool is_one_cell = pf_cells_equal(offsets.first, offsets.last);
    for (size_t i = 0; i < cells.count; i++) {
        const pf_cell cell = cells.items[i];
        if (!pf_contains(topology, cell)) continue;
        const pf_axial point = pf_point_of(topology, cell);
        PF_TRY(is_one_cell
                   ? mark(map, &data->allocator, (point_box){point, point}, kind, on)
                   : mark_boxes(
                         map, &data->allocator,
                         pf_boxes_grown(topology, pf_box_sum((pf_box){cell, cell}, offsets), 0, 0),
                         kind, on));
    }
    return PF_OK;
}

/* Closes each position at which a big body would cover this cell, if it is blocked. */
static pf_status close_if_blocked(pf_obstacle_map *map, const pf_grid_data *data, pf_cell cell) {
    cell = pf_wrapped(&data->topology, cell);
    if (!pf_contains(&data->topology, cell) ||
        !(pf_obstacles_at(map, pf_point_of(&data->topology, cell)) >> PF_BLOCKED & 1))
        return PF_OK;
    return mark_cells(map, data, (pf_cells){&cell, 1}, pf_covering_box(&data->movement), PF_CLOSED,
                      true);
}

/* Works out again what is closed to a big body, after the cells at some offsets from one have been
 * freed. */
static pf_status reopen(pf_obstacle_map *map, const pf_grid_data *data, pf_cell cell,
                        pf_box freed) {
    if (!pf_contains(&data->topology, cell)) return PF_OK;
    const pf_box positions = pf_box_sum(freed, pf_covering_box(&data->movement)),
                 near = pf_box_sum(positions, pf_body_box(&data->movement));
    PF_TRY(mark_cells(map, data, (pf_cells){&cell, 1}, positions, PF_CLOSED, false));
    for (int32_t y = near.first.y; y <= near.last.y; y++)
        for (int32_t x = near.first.x; x <= near.last.x; x++)
            PF_TRY(close_if_blocked(map, data, (pf_cell){cell.x + x, cell.y + y}));
    return PF_OK;
}

pf_status pf_obstacle_map_block(pf_obstacle_map *map, const pf_grid_data *data, pf_cell cell,
                                bool is_blocked) {
    const bool is_big = pf_is_big(&data->movement);
    PF_TRY(mark_cells(map, data, (pf_cells){&cell, 1}, itself, is_big ? PF_BLOCKED : PF_CLOSED,
                      is_blocked));
    if (!is_big) return PF_OK;
    return is_blocked ? close_if_blocked(map, data, cell) : reopen(map, data, cell, itself);
}

static pf_status close_cells(pf_obstacle_map *map, const pf_grid_data *data, pf_cells blocked,
                             const pf_cells spared[2]) {
    const bool is_big = pf_is_big(&data->movement);
    const pf_box body = pf_body_box(&data->movement);
    const pf_obstacle_kind kind = is_big ? PF_BLOCKED : PF_CLOSED;
    PF_TRY(mark_cells(map, data, blocked, itself, kind, true));
    for (int i = 0; i < 2; i++) PF_TRY(mark_cells(map, data, spared[i], body, kind, false));
    for (int i = 0; i < 2 && is_big && map->base; i++)
        for (size_t j = 0; j < spared[i].count; j++)
            PF_TRY(reopen(map, data, spared[i].items[j], body));
    for (size_t i = 0; is_big && i < blocked.count; i++)
        PF_TRY(close_if_blocked(map, data, blocked.items[i]));
    return PF_OK;
}

pf_status pf_obstacle_map_fill(pf_obstacle_map *map, const pf_grid_data *data,
                               pf_obstacles obstacles, int32_t avoid_cost,
                               const pf_cells spared[2]) {
    return pf_obstacle_map_fill_over(map, NULL, data, obstacles, avoid_cost, spared);
}

pf_status pf_obstacle_map_fill_over(pf_obstacle_map *map, const pf_obstacle_map *base,
                                    const pf_grid_data *data, pf_obstacles obstacles,
                                    int32_t avoid_cost, const pf_cells spared[2]) {
    pf_block_table_clear(&map->table);
    map->base = base;
    if (avoid_cost == 0) avoid_cost = PF_DEFAULT_AVOID_COST;
    map->surcharges[PF_AVOIDED] = obstacles.avoid.count > 0 ? avoid_cost : 0;
    map->surcharges[PF_THREATENED] = obstacles.threats.count > 0 ? THREAT_COST : 0;
    if (obstacles.blocked.count > 0 || base)
        PF_TRY(close_cells(map, data, obstacles.blocked, spared));
    if (obstacles.stop.count > 0) {
        PF_TRY(
            mark_cells(map, data, obstacles.stop, pf_covering_box(&data->movement), PF_STOP, true));
        PF_TRY(mark_cells(map, data, spared[0], itself, PF_STOP, false));
    }
    PF_TRY(mark_cells(map, data, obstacles.avoid, itself, PF_AVOIDED, true));
    return mark_cells(map, data, obstacles.threats, itself, PF_THREATENED, true);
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

/* ---- Edges and runs ---- */

PF_INLINE unsigned obstacles_on(const pf_grid_data *data, const pf_obstacle_map *map,
                                int32_t index) {
    return pf_obstacles_at(map, pf_point_at(&data->topology, index));
}

int32_t pf_surcharge_between(const pf_grid_data *data, const pf_obstacle_map *map, int32_t from,
                             int32_t to) {
    const unsigned kinds = obstacles_on(data, map, to);
    if (kinds >> PF_CLOSED & 1 || obstacles_on(data, map, from) & (1 << PF_CLOSED | 1 << PF_STOP))
        return -1;
    return (kinds >> PF_AVOIDED & 1 ? map->surcharges[PF_AVOIDED] : 0) +
           (kinds >> PF_THREATENED & 1 ? map->surcharges[PF_THREATENED] : 0);
}

/* What obstacles add to the entry cost of an edge of the grid; negative if they forbid it. */
static int32_t surcharge_of(const pf_edges *edge, const pf_obstacle_map *map) {
    const pf_grid_data *data = edge->data;
    const int32_t surcharge =
        pf_surcharge_between(data, map, pf_edge_tail(edge), pf_edge_head(edge));
    if (surcharge < 0) return -1;
    pf_edge_clearance clearance = pf_clearance_of(edge);
    for (int i = 0; i < clearance.count; i++)
        clearance.needed -= data->cost[clearance.cells[i]] &&
                            !(obstacles_on(data, map, clearance.cells[i]) >> PF_CLOSED & 1);
    if (clearance.needed > 0) return -1;
    return edge->direction == PF_NO_DIRECTION ? 0 : surcharge;
}

pf_cost pf_flight_cost(const pf_grid_data *data, const pf_obstacle_map *map, int32_t from,
                       int32_t to, pf_metric metric) {
    const pf_flight flight = pf_flight_step((pf_flight_query){data, .obstacles = map}, from, to);
    return flight.cost > 0 ? (pf_cost)flight.cost * metric.straight : PF_UNREACHED;
}

/* The columns that have an obstacle in any of these rows. It is written so as to be vectorised. */
PF_INLINE unsigned columns_met(const pf_block_obstacles *obstacles, uint16_t rows) {
    static const uint16_t bits[PF_BLOCK_SIDE] = {1,   2,   4,    8,    16,   32,   64,    128,
                                                 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint16_t columns = 0;
    PF_UNROLL(1)
    for (int row = 0; row < PF_BLOCK_SIDE; row++) {
        uint16_t cells = 0;
        for (int kind = 0; kind < PF_OBSTACLE_KINDS; kind++) cells |= obstacles->of[kind].rows[row];
        columns |= cells & (uint16_t) - ((uint16_t)(rows & bits[row]) != 0);
    }
    return columns;
}

bool pf_has_obstacle_in(const pf_obstacle_map *map, pf_box box) {
    const pf_block_position first = pf_home_block((pf_axial){box.first.x, box.first.y}),
                            last = pf_home_block((pf_axial){box.last.x, box.last.y});
    for (pf_block_position block = first; block.row <= last.row; block.row++) {
        for (block.column = first.column; block.column <= last.column; block.column++) {
            const pf_block_obstacles *obstacles = pf_obstacles_in(map, block);
            if (!obstacles) continue;
            const pf_axial corner = pf_block_corner(block);
            if (columns_met(obstacles,
                            lines_between(box.first.y - corner.b, box.last.y - corner.b)) &
                lines_between(box.first.x - corner.a, box.last.x - corner.a))
                return true;
        }
    }
    return false;
}

/* Its cost bounds how far that arc strays from between its ends. */
bool pf_may_meet_obstacles(const pf_edges *jump, const pf_obstacle_map *map) {
    const pf_topology *topology = &jump->data->topology;
    const pf_cell from = pf_cell_of(topology, pf_edge_tail(jump)),
                  to = pf_nearest_copy(topology, from, pf_cell_of(topology, pf_edge_head(jump)));
    const int32_t moves = jump->far_cost / jump->data->stats.cheapest,
                  spare = (moves - abs(to.x - from.x) - abs(to.y - from.y)) / 2;
    /* It may go the long way round a narrow grid. */
    const int32_t wide = topology->wrap && 2 * moves >= topology->width ? moves : spare;
    const pf_box arcs =
        pf_box_sum(pf_box_with((pf_box){from, from}, to), (pf_box){{-wide, -spare}, {wide, 0}});
    const pf_boxes near = pf_boxes_grown(topology, arcs, 0, 0);
    for (int i = 0; i < near.count; i++)
        if (pf_has_obstacle_in(map, near.items[i])) return true;
    return false;
}

pf_cost pf_edge_cost_among(const pf_edges *edge, const pf_obstacle_map *map, pf_metric metric) {
    const int32_t surcharge = map ? surcharge_of(edge, map) : 0;
    if (surcharge < 0) return PF_UNREACHED;
    if (PF_RARELY(edge->is_jump) && map && pf_may_meet_obstacles(edge, map))
        return pf_flight_cost(edge->data, map, pf_edge_tail(edge), pf_edge_head(edge), metric);
    return pf_edge_cost(edge, metric) + (pf_cost)surcharge * pf_move_unit(metric, edge->direction);
}

pf_cost pf_far_edge_cost(const pf_grid_data *data, const pf_obstacle_map *map, int32_t from,
                         int32_t to) {
    pf_edges edges = pf_seams_and_links_at(data, from, PF_FORWARD);
    if (edges.link) edges.link = pf_links_find(&data->links, from, to);
    pf_cost least =
        data->footing ? pf_flight_cost(data, map, from, to, data->metric) : PF_UNREACHED;
    while (pf_edges_next(&edges) && (edges.other == to || edges.direction != PF_NO_DIRECTION)) {
        const pf_cost cost =
            edges.other == to ? pf_edge_cost_among(&edges, map, data->metric) : PF_UNREACHED;
        least = PF_MIN(least, cost);
    }
    return least;
}

/* Whether any obstacle lies on the cells of a move inside the block, or beside a diagonal one. */
PF_INLINE bool is_near_move(const pf_block_obstacles *obstacles, int offset, pf_axial vector) {
    const int x = offset % PF_BLOCK_SIDE, y = offset / PF_BLOCK_SIDE;
    unsigned rows = 0;
    for (int kind = 0; kind < PF_OBSTACLE_KINDS; kind++)
        rows |= obstacles->of[kind].rows[y] | obstacles->of[kind].rows[y + vector.b];
    return rows & (1U << x | 1U << (x + vector.a));
}

/* The surcharges of a whole run. Most blocks have no obstacles, and are crossed in one go. */
static int64_t run_surcharge(const pf_grid_data *data, const pf_obstacle_map *map, pf_axial from,
                             int direction, int32_t count) {
    const pf_axial vector = pf_vector_on(&data->topology, direction);
    int64_t sum = 0;
    for (int32_t moves = 0; count > 0; count -= moves) {
        const pf_block_position block = pf_block_of_move(from, vector);
        const pf_block_obstacles *obstacles = pf_obstacles_in(map, block);
        moves = PF_MIN(count, pf_moves_left_in(block, from, vector));
        for (int32_t i = 0; obstacles && i < moves; i++) {
            const pf_axial point = pf_moved(from, vector, i);
            if (!is_near_move(obstacles, pf_offset_in(block, point), vector)) continue;
            const pf_edges move =
                pf_move_edge(data, pf_index_at(&data->topology, point), direction);
            const int32_t surcharge = surcharge_of(&move, map);
            if (surcharge < 0) return -1;
            sum += surcharge;
        }
        from = pf_moved(from, vector, moves);
    }
    return sum;
}

pf_cost pf_run_cost(const pf_grid_data *data, const pf_obstacle_map *map, pf_axial from,
                    int direction, int32_t count) {
    const pf_topology *topology = &data->topology;
    const int32_t offset = topology->offsets[direction];
    const unsigned move = 1U << direction;
    from = pf_wrapped_point(topology, from);
    for (pf_cost total = 0;;) {
        int32_t index = pf_index_at(topology, from), left = count;
        pf_cost sum = 0;
        for (; left > 0 && data->moves[index] & move; left--) sum += data->cost[index += offset];
        if (left > 0 && !(data->seam_moves && data->seam_moves[index] & move)) return PF_UNREACHED;
        const int64_t surcharge = map ? run_surcharge(data, map, from, direction, count - left) : 0;
        if (surcharge < 0) return PF_UNREACHED;
        total += (sum + (pf_cost)surcharge) * pf_move_unit(data->metric, direction);
        if (left == 0) return total;

        const pf_edges across = pf_move_edge(data, index, direction);
        const pf_cost cost = pf_edge_cost_among(&across, map, data->metric);
        if (cost == PF_UNREACHED) return cost;
        total += cost;
        from = pf_point_at(topology, across.other);
        count = left - 1;
    }
}
