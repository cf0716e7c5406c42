#include "core/flood/distance_map.h"

#include <assert.h>

#include "core/flood/air.h"
#include "core/flood/sparse.h"
#include "core/grid/footing.h"

/* The work of flooding a block. */
enum { FLOOD_WORK = 250 };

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

void pf_flood_clear(pf_distance_map *map) {
    pf_queue_clear(&map->open, &map->nodes);
    pf_nodes_clear(&map->nodes);
}

void pf_flood_begin(pf_distance_map *map, pf_blocks *blocks, pf_flood_options flood) {
    const pf_grid_data *data = blocks->data;
    const pf_metric own = pf_narrow_metric(data), metric = metric_for(data, flood);
    map->blocks = blocks;
    map->options = flood;
    map->kernels = flood.is_wide ? &pf_wide_kernels : pf_narrow_kernels();
    pf_flood_clear(map);
    /* A flood that ran out of memory has lost track of its nodes. */
    if (map->status != PF_OK || map->nodes.kernels != map->kernels)
        pf_nodes_free(&map->nodes, &data->allocator);
    map->nodes.kernels = map->kernels;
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
    map->work = 0;
    map->interior_size = PF_BLOCK_CELLS * map->kernels->lane_size + PF_CACHE_LINE;
    map->interior_count = 0;
    map->queue_size = 0;
}

void pf_flood_free(pf_distance_map *map, const pf_allocator *allocator) {
    pf_nodes_free(&map->nodes, allocator);
    pf_free(allocator, map->open.near_pile);
    pf_free(allocator, map->open.far_pile);
    pf_free(allocator, map->interiors.memory);
    pf_free(allocator, map->queue);
    pf_free(allocator, map->air_sources);
    *map = (pf_distance_map){0};
}

size_t pf_flood_bytes(const pf_distance_map *map) {
    return pf_allocation_size(map->nodes.memory) + pf_allocation_size(map->open.near_pile) +
           pf_allocation_size(map->open.far_pile) + pf_allocation_size(map->interiors.memory) +
           pf_allocation_size(map->queue) + pf_allocation_size(map->air_sources);
}

static const pf_allocator *allocator_of(const pf_distance_map *map) {
    return &map->blocks->data->allocator;
}

void *pf_flood_fail(pf_distance_map *map) {
    map->status = PF_NO_MEMORY;
    map->open.near_first = map->open.near_end;
    map->open.least_far = PF_UNREACHED;
    map->queue_size = 0;
    return NULL;
}

/* ---- Nodes ---- */

static pf_status grow(pf_distance_map *map, pf_block_position position) {
    PF_TRY(pf_nodes_grow(&map->nodes, map->blocks, position));
    const uint32_t room = (uint32_t)pf_node_count(&map->nodes) + 2 * PF_SIDES;
    PF_TRY(PF_RESERVE(allocator_of(map), map->open.near_pile, room));
    PF_TRY(PF_RESERVE(allocator_of(map), map->open.far_pile, room));
    map->open.room = room;
    return PF_OK;
}

pf_flood_node *pf_flood_add_node(pf_distance_map *map, pf_block_position position) {
    if (map->status != PF_OK ||
        (!pf_nodes_hold(&map->nodes, position, 1) && grow(map, position) != PF_OK))
        return pf_flood_fail(map);
    pf_flood_node *node = pf_node_at(&map->nodes, position);
    assert(node->address.id >= 0 && node->address.id == pf_block_id(map->blocks, position));
    pf_mark_reached(&map->nodes, node);
    return node;
}

pf_flood_node *pf_flood_first_block(const pf_distance_map *map) {
    pf_flood_node *first = NULL;
    for (uint32_t i = 0; i < map->nodes.reached_count && map->status == PF_OK; i++) {
        pf_flood_node *node = pf_reached_node(&map->nodes, i);
        if (node->key < (first ? first->key : PF_UNREACHED)) first = node;
    }
    return first;
}

/* A wider range of near keys expands some blocks too soon, and a narrower one looks through the far
 * pile more often. With a heuristic, most blocks past the least key need never be expanded. */
bool pf_flood_advance(pf_distance_map *map, pf_cost most) {
    enum { NEAR_STEPS = 24, FAR_TO_A_NEAR = 8, FEW_FAR = 32 };
    pf_block_queue *open = &map->open;
    const pf_cost step =
        map->rules.weights.metric.straight * (pf_cost)map->blocks->data->stats.cheapest;
    const bool was_narrow = open->far_count > FAR_TO_A_NEAR * open->near_end + FEW_FAR;
    open->spread = was_narrow ? PF_MIN(2 * open->spread + step, PF_COST_LIMIT) : open->spread / 2;
    const pf_cost range = open->spread + (map->rules.heuristic ? 0 : NEAR_STEPS * step);
    while (open->near_first == open->near_end) {
        if (open->least_far > most || open->least_far == PF_UNREACHED) return false;
        map->key = open->least_far;
        pf_queue_advance(open, &map->nodes, PF_MIN(map->key + range, most));
    }
    return true;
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

void *pf_flood_keep_cells(pf_distance_map *map, pf_flood_node *node) {
    if (!node) return NULL;
    if (node->interior) return pf_cells_of(map, node);
    void *cells = add_interior(map, &node->interior);
    if (cells) map->kernels->clear(cells, PF_BLOCK_SIDE);
    node->is_flooded |= cells && map->is_sparse;
    return cells;
}

void pf_flood_seed(pf_distance_map *map, pf_flood_node *node, pf_cost key) {
    if (PF_RARELY(map->is_sparse)) {
        pf_sparse_seed(map, node->address.position);
        return;
    }
    node->is_flooded = false;
    if (map->status != PF_OK) return;
    pf_queue_make_room(&map->open);
    pf_queue_block(&map->open, node, key);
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
    pf_flood_node *node = pf_flood_add_node(map, position);
    if (!pf_flood_keep_cells(map, node)) return;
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
        pf_flood_seed(map, node, value + key);
    else if (pf_fits(data, cell) &&
             !(pf_obstacles_at(map->options.obstacles, point) >> PF_CLOSED & 1))
        pf_sparse_reach(map, pf_index_of(&data->topology, cell), value);
}

bool pf_flood_begins_at(const pf_distance_map *map, pf_axial point, pf_cost value) {
    if (map->air_source_count > 0 &&
        pf_air_source_value(map, pf_index_at(&map->blocks->data->topology, point)) == value)
        return true;
    const pf_block_position position = pf_home_block(point);
    const pf_flood_node *node = pf_find_node(&map->nodes, position);
    const int offset = pf_offset_in(position, point);
    return node && node->sources && pf_has_bit(sources_of(map, node), offset) &&
           pf_value_in(map, starting_values(map, node), offset) == value;
}

const pf_block *pf_flood_view(pf_distance_map *map, const pf_flood_node *node,
                              pf_block_view *view) {
    const pf_block *block = pf_flood_block_of(map, node);
    pf_prefetch_block(block);
    if (block)
        pf_view_block(view, map->blocks->data, block,
                      pf_obstacles_in(map->options.obstacles, node->address.position),
                      map->options.sense);
    return block;
}

/* ---- Expanding a block ---- */

bool pf_flood_block(pf_distance_map *map, const pf_flood_node *node, const pf_block_flood *job) {
    pf_block_view view;
    if (!pf_flood_view(map, node, &view)) return false;
    for (int offset = 0; node->sources && pf_seek_bit(sources_of(map, node), &offset); offset++) {
        const pf_cost value = pf_value_in(map, starting_values(map, node), offset);
        if (view.planes->cost[offset] && value < pf_value_in(map, job->cells, offset))
            pf_set_value(map, job->cells, offset, value);
    }
    map->kernels->flood(&view, &map->rules.weights, job);
    map->work += FLOOD_WORK;
    return true;
}

static const void *flood_interior(pf_distance_map *map, pf_flood_node *node, void *result) {
    const bool has_values = node->interior;
    void *cells = has_values ? pf_cells_of(map, node) : add_interior(map, &node->interior);
    const pf_block_flood job = {pf_border_of(&map->nodes, node), cells, has_values,
                                .result = result};
    node->is_flooded = cells && pf_flood_block(map, node, &job);
    return node->is_flooded ? cells : NULL;
}

const void *pf_flood_fill_cells(pf_distance_map *map, pf_flood_node *node) {
    return flood_interior(map, node, NULL);
}

bool pf_flood_preview(pf_distance_map *map, pf_flood_node *node, void *border) {
    if (!node->is_flooded) return flood_interior(map, node, border);
    map->kernels->border_of(pf_cells_of(map, node), border);
    return true;
}

bool pf_flood_cross(pf_distance_map *map, pf_flood_node *node, void *border) {
    const pf_block *block = pf_flood_block_of(map, node);
    if (!block) return false;
    if (node->interior || block->has_links || map->options.keeps_cells)
        return pf_flood_preview(map, node, border);
    pf_cell_buffer cells;
    return pf_flood_block(
        map, node, &(pf_block_flood){pf_border_of(&map->nodes, node), &cells, .result = border});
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
    pf_flood_node *node = pf_flood_add_node(map, position);
    void *cells = pf_flood_keep_cells(map, node);
    if (!cells || value >= pf_value_in(map, cells, pf_offset_in(position, point))) return;
    pf_set_value(map, cells, pf_offset_in(position, point), value);
    /* The heuristic knows only borders, but no key falls along a path. */
    pf_flood_seed(map, node, PF_MAX(value, map->key));
}

void pf_flood_follow_far_edges(pf_distance_map *map, pf_flood_node *node) {
    const pf_grid_data *data = map->blocks->data;
    const pf_block_position position = node->address.position;
    const pf_block *block = map->blocks->by_id[node->address.id];
    if (!node->followed) {
        if (!add_interior(map, &node->followed)) return;
        map->kernels->clear(pf_interior_at(map, node->followed), PF_BLOCK_SIDE);
    }
    pf_block_bits fallen = block->linked;
    map->kernels->take_lesser(pf_interior_at(map, node->followed), pf_cells_of(map, node), &fallen);
    for (int offset = 0; pf_seek_bit(&fallen, &offset); offset++) {
        node = pf_node_at(&map->nodes, position);
        const pf_cost value = pf_value_in(map, pf_cells_of(map, node), offset);
        if (value == PF_UNREACHED) continue;
        const int32_t index = pf_index_at(&data->topology, pf_point_in(position, offset));
        for (pf_edges edges = pf_seams_and_links_at(data, index, map->options.sense);
             pf_edges_next(&edges);)
            follow_edge(map, &edges, value);
    }
}

void pf_flood_up_to(pf_distance_map *map, pf_cost most) {
    if (PF_RARELY(map->is_sparse))
        pf_sparse_flood_up_to(map, most);
    else
        map->kernels->expand(map, most, -1);
}

void pf_flood_finish(pf_distance_map *map) {
    pf_flood_up_to(map, PF_UNREACHED);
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
    for (;;) {
        /* Flooding the cells is wasted while the border is still changing. */
        pf_flood_node *node = pf_find_node(&map->nodes, position);
        if (!node || node->key != PF_UNREACHED) {
            if (map->kernels->expand(map, PF_UNREACHED, pf_block_id(map->blocks, position)))
                continue;
            return PF_UNREACHED;
        }
        const void *cells = map->status == PF_OK ? pf_flood_cells(map, node) : NULL;
        if (!cells) return PF_UNREACHED;
        const pf_cost value = pf_value_in(map, cells, pf_offset_in(position, point));
        if (map->key > value || !map->kernels->expand(map, value, node->address.id)) return value;
    }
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
    for (uint32_t i = 0; i < map->nodes.reached_count; i++) {
        const pf_box box = box_of(map, pf_reached_node(&map->nodes, i));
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
    if (map->was_bounded || map->queue_size > 0 || map->open.least_far != PF_UNREACHED) return true;
    const pf_weights *weights = &map->rules.weights;
    pf_cost costliest = UINT8_MAX, highest = 0;
    while (costliest > 0 && map->blocks->data->stats.by_cost[costliest] == 0) costliest--;
    for (uint32_t i = 0; i < map->nodes.reached_count; i++) {
        const pf_block_border border = pf_border_of(&map->nodes, pf_reached_node(&map->nodes, i));
        int32_t most = 0;
        for (int side = 0; side < PF_SIDES; side++)
            for (int lane = 0; lane < PF_BLOCK_SIDE; lane++)
                most = PF_MAX(most, (int32_t)(((const uint32_t *)border.sides[side])[lane] + 1));
        highest = PF_MAX(highest, (pf_cost)most);
    }
    const pf_cost step =
        costliest * weights->metric.diagonal + weights->surcharges[PF_AVOIDED].diagonal;
    return PF_MAX(highest, map->key) + PF_BLOCK_CELLS * step > PF_NARROW_LIMIT;
}
