/* Dijkstra's algorithm or A* over cells. Invariant: a cell that has been expanded has its value in
 * every block that holds it; any other has it only in its home block. */
#include "core/flood/sparse.h"

#include "core/flood/block_queue.h"

enum { CELL_WORK = 12, MOST_TIES = 256 };

typedef struct {
    pf_distance_map *map;
    const pf_grid_data *data;
    const pf_block_heuristic *heuristic;
    pf_block_position position; /* of the block last looked at */
    void *cells;

    /* Cells whose key is that of the one being expanded need not wait in the queue. */
    int tie_count;
    pf_flood_entry ties[MOST_TIES];
} sparse_flood;

static void begin(sparse_flood *flood, pf_distance_map *map) {
    flood->map = map;
    flood->data = map->blocks->data;
    flood->heuristic = map->rules.heuristic;
    flood->position = (pf_block_position){-1, -1};
    flood->cells = NULL;
    flood->tie_count = 0;
}

/* NULL if memory runs out. */
PF_INLINE void *cells_at(sparse_flood *flood, pf_block_position position) {
    if (pf_block_key(position) == pf_block_key(flood->position)) return flood->cells;
    pf_distance_map *map = flood->map;
    const uint32_t number = pf_block_table_find(&map->table, position);
    const pf_flood_node *node = number ? pf_flood_node_at(map, number) : NULL;
    flood->position = position;
    return flood->cells = node && node->is_flooded
                              ? pf_cells_of(map, node)
                              : pf_flood_keep_cells(map, pf_flood_add_node(map, position));
}

PF_INLINE pf_axial point_at(const sparse_flood *flood, int32_t index) {
    const pf_topology *topology = &flood->data->topology;
    const int32_t row =
        (int32_t)((uint64_t)(2 * index) * topology->reciprocal >> PF_RECIPROCAL_BITS);
    return (pf_axial){index - row * topology->offsets[PF_SOUTH], row - topology->top};
}

PF_INLINE pf_cost estimate(const pf_block_heuristic *heuristic, int32_t index, pf_axial point) {
    int32_t moves = INT32_MAX;
    for (const pf_axial *to = heuristic->targets; to < heuristic->targets + heuristic->target_count;
         to++) {
        const int32_t apart = pf_moves_between(4, point, *to);
        moves = PF_MIN(moves, apart);
    }
    int64_t best = (int64_t)heuristic->longer * moves;
    for (int i = 0; i < heuristic->count; i++) {
        const int64_t bound = (int64_t)heuristic->potentials[i][index] - heuristic->offsets[i];
        best = PF_MAX(best, bound);
    }
    return (pf_cost)best;
}

PF_INLINE void enqueue(sparse_flood *flood, pf_flood_entry entry) {
    pf_distance_map *map = flood->map;
    if (flood->heuristic && entry.key <= map->key && flood->tie_count < MOST_TIES)
        flood->ties[flood->tie_count++] = entry;
    else if (map->queue_size < map->queue_room || pf_flood_make_room(map))
        pf_heap_insert(map, entry);
}

/* Obstacles take long to weigh, so `edge` is asked about them only if it might lower the cell. */
PF_INLINE void relax(sparse_flood *flood, int32_t index, pf_cost before, pf_cost cost,
                     const pf_edges *edge) {
    pf_distance_map *map = flood->map;
    const pf_axial point = point_at(flood, index);
    const pf_block_position position = pf_home_block(point);
    const int offset = pf_offset_in(position, point);
    void *cells = cells_at(flood, position);
    if (!cells || before + cost >= pf_value_in(map, cells, offset)) return;
    const pf_cost ahead = flood->heuristic ? estimate(flood->heuristic, index, point) : 0;
    if (edge && before + cost + ahead <= map->rules.bound) {
        cost = pf_edge_cost_among(edge, map->options.obstacles, map->rules.weights.metric);
        if (cost == PF_UNREACHED || before + cost >= pf_value_in(map, cells, offset)) return;
    }
    const pf_cost value = before + cost;
    if (value + ahead > map->rules.bound) {
        map->was_bounded = true;
        return;
    }
    pf_set_value(map, cells, offset, value);
    enqueue(flood, (pf_flood_entry){value + ahead, (uint32_t)index, (uint32_t)value});
}

void pf_sparse_reach(pf_distance_map *map, int32_t index, pf_cost value) {
    sparse_flood flood;
    begin(&flood, map);
    relax(&flood, index, value, 0, NULL);
}

void pf_sparse_seed(pf_distance_map *map, uint32_t number) {
    sparse_flood flood;
    begin(&flood, map);
    for (int offset = 0; offset < PF_BLOCK_CELLS; offset++) {
        const pf_flood_node *node = pf_flood_node_at(map, number);
        const pf_cost value = pf_value_in(map, pf_cells_of(map, node), offset);
        const pf_axial point = pf_point_in(node->address.position, offset);
        if (value != PF_UNREACHED)
            enqueue(&flood,
                    (pf_flood_entry){value, (uint32_t)pf_index_at(&flood.data->topology, point),
                                     (uint32_t)value});
    }
}

/* Copies the value of a cell on a border to the other blocks that hold it. */
static void share(sparse_flood *flood, pf_axial point, pf_cost value) {
    const pf_block_position first = pf_first_block(point), last = pf_home_block(point);
    for (pf_block_position block = first; block.row <= last.row; block.row++) {
        for (block.column = first.column; block.column <= last.column; block.column++) {
            void *cells = cells_at(flood, block);
            if (cells) pf_set_value(flood->map, cells, pf_offset_in(block, point), value);
        }
    }
}

PF_INLINE void expand(sparse_flood *flood, pf_flood_entry entry) {
    pf_distance_map *map = flood->map;
    const pf_grid_data *data = flood->data;
    const int32_t index = (int32_t)entry.number;
    const pf_axial point = point_at(flood, index);
    const pf_block_position position = pf_home_block(point);
    const void *cells = cells_at(flood, position);
    const pf_cost value =
        cells ? pf_value_in(map, cells, pf_offset_in(position, point)) : PF_UNREACHED;
    if (value == PF_UNREACHED || (uint32_t)value != entry.value) return;
    if (point.a % PF_BLOCK_PERIOD == 0 || point.b % PF_BLOCK_PERIOD == 0)
        share(flood, point, value);
    map->work += CELL_WORK;

    const pf_obstacle_map *obstacles = map->options.obstacles;
    const pf_metric metric = map->rules.weights.metric;
    pf_edges edges = pf_far_edges_at(data, pf_jumps_among(obstacles), index, map->options.sense);
    edges.moves |= pf_moves_in(data, data->moves, index, edges.sense);
    const pf_jump_edge *jump = edges.jump;
    if (!obstacles) edges.jump = NULL;
    while (pf_edges_next(&edges))
        relax(flood, edges.other, value, pf_edge_cost(&edges, metric), obstacles ? &edges : NULL);
    for (; !obstacles && jump->other; jump++)
        relax(flood, jump->other, value, (pf_cost)jump->cost * metric.straight, NULL);
}

PF_INLINE bool expand_next(sparse_flood *flood, pf_cost most) {
    pf_distance_map *map = flood->map;
    if (map->queue_size == 0 || map->queue->key > most) return false;
    pf_flood_entry entry = *map->queue;
    map->key = PF_MAX(map->key, entry.key);
    pf_heap_pop(map);
    for (;; entry = flood->ties[--flood->tie_count]) {
        expand(flood, entry);
        if (flood->tie_count == 0) return map->status == PF_OK;
    }
}

uint32_t pf_sparse_expand_next(pf_distance_map *map, pf_cost most) {
    sparse_flood flood;
    begin(&flood, map);
    return expand_next(&flood, most);
}

pf_cost pf_sparse_read(pf_distance_map *map, pf_axial point) {
    sparse_flood flood;
    begin(&flood, map);
    const pf_block_position position = pf_home_block(point);
    const int offset = pf_offset_in(position, point);
    for (uint32_t number = 0;;) {
        if (!number) number = pf_block_table_find(&map->table, position);
        const pf_flood_node *node = number ? pf_flood_node_at(map, number) : NULL;
        const pf_cost value = node && node->is_flooded
                                  ? pf_value_in(map, pf_cells_of(map, node), offset)
                                  : PF_UNREACHED;
        if (flood.heuristic) map->rules.bound = PF_MIN(map->rules.bound, value);
        if (!expand_next(&flood, value)) return value;
    }
}
