#include "core/flood/distance_map.h"

#include <assert.h>

#include "core/flood/air.h"
#include "core/flood/block_queue.h"
#include "core/flood/sparse.h"
#include "core/grid/footing.h"

/* The work of flooding a block. */
enum { FLOOD_WORK = 250 };

/* A table is new memory, whose first use costs about this many floods of its block. */
enum { FIRST_ROW_FLOODS = 96 };

/* ---- Units ---- */

pf_cost pf_flood_cost(const pf_distance_map *map, pf_cost value) {
    const pf_cost unit = map->rules.weights.metric.straight;
    if (unit != PF_NARROW_UNIT) return unit == 1 ? value * PF_UNIT : value;
    const pf_cost diagonals = pf_narrow_residue(value);
    return (value - diagonals * PF_NARROW_ROOT_TWO) / PF_NARROW_UNIT * PF_UNIT +
           diagonals * PF_ROOT_TWO;
}

static pf_cost value_at_most(const pf_distance_map *map, pf_cost cost) {
    const pf_cost unit = map->rules.weights.metric.straight;
    return cost / PF_UNIT * unit + cost % PF_UNIT * unit / PF_UNIT;
}

pf_cost pf_flood_value(const pf_distance_map *map, pf_cost cost) {
    return value_at_most(map, cost) + (map->rules.weights.metric.straight == PF_NARROW_UNIT);
}

/* Fractions are rounded alike at either width. */
static pf_metric metric_for(const pf_grid_data *data, pf_flood_options flood) {
    const pf_metric narrow = pf_narrow_metric(data);
    if (flood.metric.straight) return flood.metric;
    if (!flood.has_fractions) return flood.is_wide ? data->metric : narrow;
    return narrow.straight == 1 ? (pf_metric){PF_NARROW_UNIT, PF_NARROW_UNIT} : narrow;
}

void pf_flood_begin(pf_distance_map *map, pf_blocks *blocks, pf_flood_options flood) {
    const pf_grid_data *data = blocks->data;
    const pf_metric own = pf_narrow_metric(data), metric = metric_for(data, flood);
    map->blocks = blocks;
    map->options = flood;
    map->kernels = flood.is_wide ? &pf_wide_kernels : pf_narrow_kernels();
    map->rules.weights = (pf_weights){flood.sense, data->topology.moves > 4, metric, {{0}}};
    for (int kind = 0; flood.obstacles && kind < PF_SURCHARGE_KINDS; kind++) {
        const pf_cost surcharge = (pf_cost)flood.obstacles->surcharges[kind];
        map->rules.weights.surcharges[kind] =
            (pf_metric){surcharge * metric.straight, surcharge * metric.diagonal};
    }
    map->rules.heuristic = NULL;
    map->rules.bound = flood.metric.straight ? flood.limit : pf_flood_value(map, flood.limit);
    if (!flood.is_wide) map->rules.bound = PF_MIN(map->rules.bound, PF_NARROW_LIMIT);
    map->key = 0;
    map->uses_tables = flood.sense == PF_BACKWARD && !flood.is_wide && !flood.keeps_cells &&
                       (flood.has_fractions ||
                        (metric.straight == own.straight && metric.diagonal == own.diagonal));
    map->was_bounded = map->has_costly_sources = false;
    map->status = pf_blocks_open(blocks)
                      ? pf_find_jumps(data, pf_jumps_among(flood.obstacles), PF_BACKWARD)
                      : PF_NO_MEMORY;
    map->air_source_count = 0;
    map->is_sparse = data->jumps;
    if (map->is_sparse) memset(map->recent, 0xFF, sizeof map->recent);
    map->work = 0;
    pf_block_table_clear(&map->table);
    map->node_size = sizeof(pf_flood_node) + PF_BORDER_LANES * map->kernels->lane_size;
    map->interior_size = PF_BLOCK_CELLS * map->kernels->lane_size + PF_CACHE_LINE;
    map->interior_count = 0;
    map->node_room = map->queue_size = map->queue_room = map->first_tie = 0;
}

void pf_flood_free(pf_distance_map *map, const pf_allocator *allocator) {
    pf_free(allocator, map->table.slots);
    pf_free(allocator, map->nodes.memory);
    pf_free(allocator, map->interiors.memory);
    pf_free(allocator, map->queue);
    pf_free(allocator, map->air_sources);
    *map = (pf_distance_map){0};
}

size_t pf_flood_bytes(const pf_distance_map *map) {
    return pf_allocation_size(map->table.slots) + pf_allocation_size(map->nodes.memory) +
           pf_allocation_size(map->interiors.memory) + pf_allocation_size(map->queue) +
           pf_allocation_size(map->air_sources);
}

static const pf_allocator *allocator_of(const pf_distance_map *map) {
    return &map->blocks->data->allocator;
}

void *pf_flood_fail(pf_distance_map *map) {
    map->status = PF_NO_MEMORY;
    map->node_room = map->queue_size = map->queue_room = map->first_tie = 0;
    return NULL;
}

/* ---- Nodes ---- */

bool pf_flood_make_room(pf_distance_map *map) {
    const pf_allocator *allocator = allocator_of(map);
    const size_t count = map->table.count + PF_SIDES;
    if (map->status != PF_OK ||
        pf_aligned_reserve(&map->nodes, allocator, count * map->node_size) != PF_OK ||
        (count > pf_block_table_room(&map->table) &&
         !pf_block_table_grow(&map->table, allocator)) ||
        PF_RESERVE(allocator, map->queue, map->queue_size + PF_SIDES) != PF_OK)
        return pf_flood_fail(map);
    map->node_room = PF_MIN(map->nodes.room / map->node_size, pf_block_table_room(&map->table));
    map->queue_room = pf_allocation_size(map->queue) / sizeof *map->queue;
    return true;
}

static void enqueue(pf_distance_map *map, uint32_t number, pf_cost key) {
    if (map->queue_size < map->queue_room || pf_flood_make_room(map))
        pf_heap_push(map, pf_flood_node_at(map, number), number, key);
}

uint32_t pf_flood_add_node(pf_distance_map *map, pf_block_position position) {
    const uint32_t count = map->table.count;
    if (count >= map->node_room && !pf_flood_make_room(map)) return 0;
    const uint32_t number = pf_block_table_put(&map->table, position);
    if (number <= count) return number;
    pf_flood_node *node = pf_flood_node_at(map, number);
    *node =
        (pf_flood_node){.key = PF_UNREACHED, .address = pf_block_address_of(map->blocks, position)};
    assert(node->address.id >= 0);
    map->kernels->clear(pf_border_of(node), PF_SIDES);
    return number;
}

/* Only the values of the cells in sources_of are set. */
static void *starting_values(const pf_distance_map *map, const pf_flood_node *node) {
    return pf_interior_at(map, node->sources);
}

static pf_block_bits *sources_of(const pf_distance_map *map, const pf_flood_node *node) {
    return (pf_block_bits *)((char *)starting_values(map, node) + map->interior_size -
                             PF_CACHE_LINE);
}

/* Leaves the values unset. */
static void *add_interior(pf_distance_map *map, uint32_t *number) {
    if (pf_aligned_reserve(&map->interiors, allocator_of(map),
                           (map->interior_count + 1) * map->interior_size) != PF_OK)
        return pf_flood_fail(map);
    *number = ++map->interior_count;
    return pf_interior_at(map, *number);
}

void *pf_flood_keep_cells(pf_distance_map *map, uint32_t number) {
    if (!number) return NULL;
    pf_flood_node *node = pf_flood_node_at(map, number);
    if (node->interior) return pf_cells_of(map, node);
    void *cells = add_interior(map, &node->interior);
    if (cells) map->kernels->clear(cells, PF_BLOCK_SIDE);
    node->is_flooded |= cells && map->is_sparse;
    return cells;
}

void pf_flood_seed(pf_distance_map *map, uint32_t number, pf_cost key) {
    if (PF_RARELY(map->is_sparse)) {
        pf_sparse_seed(map, number);
        return;
    }
    pf_flood_node_at(map, number)->is_flooded = false;
    enqueue(map, number, key);
}

void pf_flood_add_source(pf_distance_map *map, pf_cell cell, pf_cost cost, pf_cost key) {
    const pf_cost value = cost ? value_at_most(map, cost) : 0;
    map->has_costly_sources |= value > 0;
    /* No key or border need show how near to the bound such a source's own block has come. */
    map->was_bounded |= value > map->rules.bound / 2;
    if (value > map->rules.bound) return;
    const pf_grid_data *data = map->blocks->data;
    if (PF_RARELY(map->is_sparse) && pf_is_in_air(data, pf_index_of(&data->topology, cell))) {
        pf_flood_add_air_source(map, pf_index_of(&data->topology, cell), value);
        return;
    }
    const pf_axial point = pf_point_of(&data->topology, cell);
    const pf_block_position position = pf_home_block(point);
    const uint32_t number = pf_flood_add_node(map, position);
    if (!pf_flood_keep_cells(map, number)) return;
    pf_flood_node *node = pf_flood_node_at(map, number);
    if (!node->sources) {
        if (!add_interior(map, &node->sources)) return;
        *sources_of(map, node) = (pf_block_bits){0};
    }
    const int offset = pf_offset_in(position, point);
    if (!pf_has_bit(sources_of(map, node), offset) ||
        value < pf_value_in(map, starting_values(map, node), offset))
        pf_set_value(map, starting_values(map, node), offset, value);
    sources_of(map, node)->rows[offset / PF_BLOCK_SIDE] |= (uint16_t)(1 << offset % PF_BLOCK_SIDE);
    if (!PF_RARELY(map->is_sparse))
        pf_flood_seed(map, number, value + key);
    else if (pf_fits(data, cell) &&
             !(pf_obstacles_at(map->options.obstacles, point) >> PF_CLOSED & 1))
        pf_sparse_reach(map, pf_index_of(&data->topology, cell), value);
}

bool pf_flood_begins_at(const pf_distance_map *map, pf_axial point, pf_cost value) {
    if (map->air_source_count > 0 &&
        pf_air_source_value(map, pf_index_at(&map->blocks->data->topology, point)) == value)
        return true;
    const pf_block_position position = pf_home_block(point);
    const uint32_t number = pf_block_table_find(&map->table, position);
    const pf_flood_node *node = number ? pf_flood_node_at(map, number) : NULL;
    const int offset = pf_offset_in(position, point);
    return node && node->sources && pf_has_bit(sources_of(map, node), offset) &&
           pf_value_in(map, starting_values(map, node), offset) == value;
}

PF_INLINE pf_block *block_of(pf_distance_map *map, const pf_flood_node *node) {
    pf_block *block = pf_get_block(map->blocks, node->address.id, node->address.position);
    return block ? block : pf_flood_fail(map);
}

const pf_block *pf_flood_view(pf_distance_map *map, const pf_flood_node *node,
                              pf_block_view *view) {
    const pf_block *block = block_of(map, node);
    if (block)
        pf_view_block(view, map->blocks->data, block,
                      pf_obstacles_in(map->options.obstacles, node->address.position),
                      map->options.sense);
    return block;
}

/* ---- Expanding a block ---- */

static void flood_block(pf_distance_map *map, const pf_flood_node *node, const void *border,
                        void *cells, bool has_values, void *result) {
    pf_block_view view;
    pf_prefetch_block(map->blocks->by_id[node->address.id]);
    if (!pf_flood_view(map, node, &view)) return;
    for (int offset = 0; node->sources && pf_seek_bit(sources_of(map, node), &offset); offset++) {
        const pf_cost value = pf_value_in(map, starting_values(map, node), offset);
        if (view.planes->cost[offset] && value < pf_value_in(map, cells, offset))
            pf_set_value(map, cells, offset, value);
    }
    map->kernels->flood(&view, &map->rules.weights, border, cells, has_values, result);
    map->work += FLOOD_WORK;
}

static const void *flood_interior(pf_distance_map *map, pf_flood_node *node, void *result) {
    const bool has_values = node->interior;
    void *cells = has_values ? pf_cells_of(map, node) : add_interior(map, &node->interior);
    if (cells) flood_block(map, node, pf_border_of(node), cells, has_values, result);
    node->is_flooded = map->status == PF_OK;
    return node->is_flooded ? cells : NULL;
}

const void *pf_flood_fill_cells(pf_distance_map *map, uint32_t number) {
    return flood_interior(map, pf_flood_node_at(map, number), NULL);
}

bool pf_flood_preview(pf_distance_map *map, uint32_t number, void *border) {
    pf_flood_node *node = pf_flood_node_at(map, number);
    if (!node->is_flooded) return flood_interior(map, node, border);
    map->kernels->border_of(pf_cells_of(map, node), border);
    return true;
}

static bool store_short_row(pf_block *block, int row, const uint32_t *costs) {
    int16_t *shorts = (int16_t *)block->table + row * PF_BORDER_LANES;
    uint32_t overflow = 0;
    for (int lane = 0; lane < PF_BORDER_LANES; lane++) {
        shorts[lane] = (int16_t)(costs[lane] > INT16_MAX ? -1 : (int32_t)costs[lane]);
        overflow |= costs[lane] > INT16_MAX && costs[lane] != INT32_MAX;
    }
    return !overflow;
}

PF_INLINE size_t row_size(const pf_distance_map *map) {
    return PF_BORDER_LANES *
           (pf_has_short_tables(&map->rules.weights) ? sizeof(int16_t) : sizeof(uint32_t));
}

static bool build_rows(pf_distance_map *map, pf_block *block, uint64_t rows) {
    const bool is_short = pf_has_short_tables(&map->rules.weights);
    if (!block->table && !pf_add_table(map->blocks, block, PF_BORDER_LANES * row_size(map)))
        return false;
    _Alignas(PF_CACHE_LINE) uint32_t border[PF_BORDER_LANES], costs[PF_BORDER_LANES],
        cells[PF_BLOCK_CELLS];
    pf_block_view view;
    pf_view_block(&view, map->blocks->data, block, NULL, PF_BACKWARD);
    pf_weights weights = map->rules.weights;
    weights.metric = pf_narrow_metric(map->blocks->data);
    for (rows &= ~block->built_rows; rows; rows &= rows - 1) {
        const int row = pf_lowest_bit(rows);
        map->kernels->clear(border, PF_SIDES);
        border[row] = 0;
        map->kernels->flood(&view, &weights, border, cells, false,
                            is_short ? costs : (uint32_t *)block->table + row * PF_BORDER_LANES);
        if (is_short && !store_short_row(block, row, costs)) return false;
        block->built_rows |= UINT64_C(1) << row;
    }
    return true;
}

pf_status pf_flood_build_tables(pf_distance_map *map, pf_blocks *blocks) {
    pf_flood_begin(map, blocks, (pf_flood_options){.sense = PF_BACKWARD});
    pf_block_position position;
    for (int32_t id = -1; pf_next_block(blocks, &id, &position);) {
        pf_block *block = pf_get_block(blocks, id, position);
        if (!block) return PF_NO_MEMORY;
        uint64_t floor = 0;
        for (int lane = 0; lane < PF_BORDER_LANES; lane++)
            floor |= (uint64_t)(block->planes->cost[pf_lane_offset(lane)] > 0) << lane;
        if (floor && !block->has_links) build_rows(map, block, floor);
        blocks->tables[id] = (pf_table_address){block->table, block->built_rows};
    }
    return PF_OK;
}

/* A row of the table costs one flood, so missing rows are built once the block has had a flood for
 * each of them. */
static bool add_rows(pf_distance_map *map, pf_block *block, uint64_t missing) {
    const int32_t count = map->options.builds_rows ? 0 : pf_count_bits(missing);
    if (block->floods++ < count + (block->table || !count ? 0 : FIRST_ROW_FLOODS)) return false;
    block->floods -= count + 1;
    return build_rows(map, block, missing);
}

const void *pf_flood_table_for(pf_distance_map *map, const pf_flood_node *node) {
    if (!map->uses_tables || node->interior ||
        pf_obstacles_in(map->options.obstacles, node->address.position))
        return NULL;
    pf_table_address *table = &map->blocks->tables[node->address.id];
    if (table->rows && !(node->changed & ~table->built)) return table->rows;
    pf_block *block = block_of(map, node);
    if (!block || block->has_links) return NULL;
    const uint64_t missing = node->changed & ~block->built_rows;
    if (missing && !add_rows(map, block, missing)) return NULL;
    *table = (pf_table_address){block->table, block->built_rows};
    return table->rows;
}

bool pf_flood_cross(pf_distance_map *map, uint32_t number, void *border) {
    pf_flood_node *node = pf_flood_node_at(map, number);
    const pf_block *block = block_of(map, node);
    if (!block) return false;
    if (node->interior || block->has_links || map->options.keeps_cells)
        return pf_flood_preview(map, number, border);
    pf_cell_buffer cells;
    flood_block(map, node, pf_border_of(node), &cells, false, border);
    return map->status == PF_OK;
}

static void follow_edge(pf_distance_map *map, const pf_edges *edge, pf_cost value) {
    const pf_cost cost =
        pf_edge_cost_among(edge, map->options.obstacles, map->rules.weights.metric);
    if (cost == PF_UNREACHED) return;
    value += cost;
    map->was_bounded |= value > map->rules.bound;
    if (value > map->rules.bound) return;
    const pf_axial point = pf_point_at(&edge->data->topology, edge->other);
    const pf_block_position position = pf_home_block(point);
    const uint32_t number = pf_flood_add_node(map, position);
    void *cells = pf_flood_keep_cells(map, number);
    if (!cells || value >= pf_value_in(map, cells, pf_offset_in(position, point))) return;
    pf_set_value(map, cells, pf_offset_in(position, point), value);
    /* The heuristic knows only borders, but no key falls along a path. */
    pf_flood_seed(map, number, PF_MAX(value, map->key));
}

void pf_flood_follow_far_edges(pf_distance_map *map, uint32_t number) {
    const pf_grid_data *data = map->blocks->data;
    pf_flood_node *node = pf_flood_node_at(map, number);
    const pf_block *block = map->blocks->by_id[node->address.id];
    if (!node->followed) {
        if (!add_interior(map, &node->followed)) return;
        map->kernels->clear(pf_interior_at(map, node->followed), PF_BLOCK_SIDE);
    }
    pf_block_bits fallen = block->linked;
    map->kernels->take_lesser(pf_interior_at(map, node->followed), pf_cells_of(map, node), &fallen);
    for (int offset = 0; pf_seek_bit(&fallen, &offset); offset++) {
        node = pf_flood_node_at(map, number);
        const pf_cost value = pf_value_in(map, pf_cells_of(map, node), offset);
        if (value == PF_UNREACHED) continue;
        const int32_t index =
            pf_index_at(&data->topology, pf_point_in(node->address.position, offset));
        for (pf_edges edges = pf_seams_and_links_at(data, index, map->options.sense);
             pf_edges_next(&edges);)
            follow_edge(map, &edges, value);
    }
}

void pf_flood_finish(pf_distance_map *map) {
    while (pf_flood_expand_next(map, PF_UNREACHED)) continue;
}

/* ---- Reading ---- */

pf_cost pf_flood_read(pf_distance_map *map, pf_axial point) {
    assert(!map->rules.heuristic);
    if (PF_RARELY(map->is_sparse)) {
        const int32_t index = pf_index_at(&map->blocks->data->topology, point);
        return pf_is_in_air(map->blocks->data, index) ? pf_flood_read_air(map, index)
                                                      : pf_sparse_read(map, point);
    }
    const pf_block_position position = pf_home_block(point);
    uint32_t number = pf_block_table_find(&map->table, position);
    while (!number && pf_flood_expand_next(map, PF_UNREACHED))
        number = pf_block_table_find(&map->table, position);
    while (number) {
        /* Flooding the cells is wasted while the border is still changing. */
        while (pf_flood_node_at(map, number)->key != PF_UNREACHED &&
               pf_flood_expand_next(map, PF_UNREACHED))
            continue;
        const void *cells = map->status == PF_OK ? pf_flood_cells(map, number) : NULL;
        if (!cells) break;
        const pf_cost value = pf_value_in(map, cells, pf_offset_in(position, point));
        while (pf_flood_node_at(map, number)->is_flooded)
            if (!pf_flood_expand_next(map, value)) return value;
    }
    return PF_UNREACHED;
}

/* Holds the cells of a block that the map has reached; it is empty if there are none. */
static pf_box box_of(const pf_distance_map *map, const pf_flood_node *node) {
    const pf_box inside = node->is_flooded
                              ? map->kernels->extent(pf_cells_of(map, node), map->rules.bound)
                              : (pf_box){{0, 0}, {PF_BLOCK_PERIOD, PF_BLOCK_PERIOD}};
    const pf_axial corner = pf_block_corner(node->address.position);
    pf_box box = {{INT32_MAX, INT32_MAX}, {-1, -1}};
    for (int i = 0; i < 4 && inside.first.x <= inside.last.x; i++)
        box = pf_box_with(
            box, pf_cell_at(&map->blocks->data->topology,
                            (pf_axial){corner.a + (i % 2 ? inside.last.x : inside.first.x),
                                       corner.b + (i / 2 ? inside.last.y : inside.first.y)}));
    return box;
}

pf_flood_extent pf_flood_extent_of(const pf_distance_map *map) {
    const pf_topology *topology = &map->blocks->data->topology;
    const pf_cell middle = {topology->width / 2, topology->height / 2};
    pf_box all = {{INT32_MAX, INT32_MAX}, {-1, -1}}, gap = pf_whole_box(topology);
    for (uint32_t number = 1; number <= map->table.count; number++) {
        const pf_box box = box_of(map, pf_flood_node_at(map, number));
        if (box.first.x > box.last.x) continue;
        all = pf_box_with(pf_box_with(all, box.first), box.last);
        if (box.first.x <= middle.x) gap.first.x = PF_MAX(gap.first.x, box.last.x + 1);
        if (box.last.x >= middle.x) gap.last.x = PF_MIN(gap.last.x, box.first.x - 1);
        if (box.first.y <= middle.y) gap.first.y = PF_MAX(gap.first.y, box.last.y + 1);
        if (box.last.y >= middle.y) gap.last.y = PF_MIN(gap.last.y, box.first.y - 1);
    }
    return (pf_flood_extent){pf_box_grown(topology, all, 0, 0), gap};
}

/* A block is left in the queue if its key is past the bound. A value that overflows inside a block
 * is simply unreached, so allow for a path through all its cells. */
bool pf_flood_may_have_overflowed(const pf_distance_map *map) {
    if (map->options.is_wide || pf_flood_value(map, map->options.limit) <= PF_NARROW_LIMIT)
        return false;
    if (map->was_bounded || map->queue_size > 0) return true;
    const pf_weights *weights = &map->rules.weights;
    pf_cost costliest = UINT8_MAX, highest = 0;
    while (costliest > 0 && map->blocks->data->stats.by_cost[costliest] == 0) costliest--;
    for (uint32_t number = 1; number <= map->table.count; number++) {
        const uint32_t *border = pf_border_of(pf_flood_node_at(map, number));
        int32_t most = 0;
        for (int lane = 0; lane < PF_BORDER_LANES; lane++)
            most = PF_MAX(most, (int32_t)(border[lane] + 1));
        highest = PF_MAX(highest, (pf_cost)most);
    }
    const pf_cost step =
        costliest * weights->metric.diagonal + weights->surcharges[PF_AVOIDED].diagonal;
    return PF_MAX(highest, map->key) + PF_BLOCK_CELLS * step > PF_NARROW_LIMIT;
}

/* ---- Repairing after edits, in the manner of Ramalingam and Reps (1996) ---- */

typedef struct {
    uint32_t *items;
    size_t first, count;
} node_list;

static void queue_check(pf_distance_map *map, node_list *unchecked, uint32_t number) {
    if (!number || pf_flood_node_at(map, number)->needs_check) return;
    if (PF_RESERVE(allocator_of(map), unchecked->items, unchecked->count + 1) != PF_OK) {
        pf_flood_fail(map);
        return;
    }
    pf_flood_node_at(map, number)->needs_check = true;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it cannot see into PF_RESERVE */
    unchecked->items[unchecked->count++] = number;
}

/* The lanes that the block produced, and no longer would from those that came from outside it. */
static uint64_t unsupported_lanes(pf_distance_map *map, pf_flood_node *node) {
    const void *border = pf_border_of(node);
    pf_border_buffer given, offered;
    uint64_t lost = 0;
    for (int lane = 0; lane < PF_BORDER_LANES; lane++) {
        const pf_cost value =
            node->produced >> lane & 1 ? PF_UNREACHED : pf_value_in(map, border, lane);
        pf_set_value(map, &given, lane, PF_MIN(value, map->kernels->unreached));
    }
    if (node->interior) map->kernels->clear(pf_cells_of(map, node), PF_BLOCK_SIDE);
    pf_cell_buffer cells;
    flood_block(map, node, &given, node->sources ? pf_cells_of(map, node) : &cells, node->sources,
                &offered);
    if (map->status != PF_OK) return 0;
    if (node->sources) map->kernels->clear(pf_cells_of(map, node), PF_BLOCK_SIDE);
    for (uint64_t left = node->produced; left; left &= left - 1)
        if (pf_value_in(map, &offered, pf_lowest_bit(left)) >
            pf_value_in(map, border, pf_lowest_bit(left)))
            lost |= left & -left;
    return lost;
}

/* Copies a side to the block that shares it, and gives that block's number; 0 if there is none. */
static uint32_t copy_side(pf_distance_map *map, pf_flood_node *node, int side) {
    const uint32_t other =
        pf_block_table_find(&map->table, pf_block_beside(node->address.position, side));
    const size_t size = PF_BLOCK_SIDE * map->kernels->lane_size;
    if (other)
        memcpy((char *)pf_border_of(pf_flood_node_at(map, other)) +
                   (size_t)pf_opposite(side) * size,
               (char *)pf_border_of(node) + (size_t)side * size, size);
    return other;
}

/* Makes the lanes that have lost their path unreached, and queues the block to find them again. */
static void check_node(pf_distance_map *map, node_list *unchecked, uint32_t number) {
    pf_flood_node *node = pf_flood_node_at(map, number);
    const uint64_t lost = unsupported_lanes(map, node);
    pf_cost key = node->sources ? 0 : PF_UNREACHED;
    node->produced &= ~lost;
    node->changed = 0;
    node->needs_check = node->is_flooded = false;
    for (int lane = 0; lane < PF_BORDER_LANES; lane++) {
        if (lost >> lane & 1) pf_set_value(map, pf_border_of(node), lane, map->kernels->unreached);
        const pf_cost value = pf_value_in(map, pf_border_of(node), lane);
        node->changed |= (uint64_t)(value != PF_UNREACHED) << lane;
        key = PF_MIN(key, value);
    }
    enqueue(map, number, key);
    for (int side = 0; side < PF_SIDES; side++)
        if ((uint16_t)(lost >> side * PF_BLOCK_SIDE))
            queue_check(map, unchecked, copy_side(map, node, side));
}

/* What a link has carried is not recorded, so it cannot be taken back. */
static bool repair(pf_distance_map *map, uint64_t edit_count, node_list *unchecked) {
    pf_blocks *blocks = map->blocks;
    for (; edit_count < blocks->edit_count; edit_count++) {
        const pf_block_position position = blocks->edit_log[edit_count % PF_EDIT_LOG_SIZE];
        const pf_block *block = pf_get_block(blocks, pf_block_id(blocks, position), position);
        if (!block || block->has_links) return false;
        queue_check(map, unchecked, pf_block_table_find(&map->table, position));
    }
    for (; unchecked->first < unchecked->count && map->status == PF_OK; unchecked->first++) {
        const uint32_t number = unchecked->items[unchecked->first];
        pf_block *block = block_of(map, pf_flood_node_at(map, number));
        if (!block || block->has_links || unchecked->first > 8 + map->table.count / 2) return false;
        check_node(map, unchecked, number);
    }
    map->key = 0;
    return map->status == PF_OK;
}

bool pf_flood_repair(pf_distance_map *map, uint64_t edit_count) {
    node_list unchecked = {0};
    const bool repaired = !map->is_sparse &&
                          map->blocks->edit_count - edit_count <= PF_EDIT_LOG_SIZE &&
                          repair(map, edit_count, &unchecked);
    pf_free(allocator_of(map), unchecked.items);
    return repaired;
}
