/* Dijkstra's algorithm or A* over cells. Invariant: a cell that has been expanded has its value in
 * every block that holds it; any other has it only in its home block. */
#include "core/flood/sparse.h"

enum { CELL_WORK = 12, MOST_TIES = 256 };

#define UNWEIGHED (UINT32_C(1) << 31)

typedef struct {
    pf_distance_map *map;
    const pf_grid_data *data;
    const pf_block_heuristic *heuristic;
    void *cells; /* of the block last looked at */
    int offset;  /* and the cell there */

    /* Cells whose key is that of the one being expanded need not wait in the queue. */
    int tie_count;
    pf_flood_entry ties[MOST_TIES];
} sparse_flood;

/* ---- The open list: a binary heap ---- */

PF_INLINE bool comes_before(pf_flood_entry one, pf_flood_entry other) {
    return one.key < other.key + (one.number < other.number);
}

/* The heap must have room. */
PF_INLINE void heap_insert(pf_distance_map *map, pf_flood_entry entry) {
    pf_flood_entry *queue = map->queue;
    size_t at = map->queue_size++;
    for (; at > 0 && comes_before(entry, queue[(at - 1) / 2]); at = (at - 1) / 2)
        queue[at] = queue[(at - 1) / 2];
    queue[at] = entry;
}

/* The gap is moved to the bottom first, which takes no unpredictable branch. */
PF_INLINE void heap_pop(pf_distance_map *map) {
    pf_flood_entry *queue = map->queue;
    const size_t size = --map->queue_size;
    size_t at = 0;
    for (size_t child = 1; child < size; at = child, child = 2 * at + 1) {
        child += comes_before(queue[child + 1], queue[child]);
        queue[at] = queue[child];
    }
    const pf_flood_entry last = queue[size];
    if (at == size) return;
    for (; at > 0 && comes_before(last, queue[(at - 1) / 2]); at = (at - 1) / 2)
        queue[at] = queue[(at - 1) / 2];
    queue[at] = last;
}

/* ---- The search ---- */

static void begin(sparse_flood *flood, pf_distance_map *map) {
    flood->map = map;
    flood->data = map->blocks->data;
    flood->heuristic = map->rules.heuristic;
    flood->tie_count = 0;
}

/* NULL if memory runs out. */
PF_INLINE void *cells_at(pf_distance_map *map, pf_block_position position) {
    if (pf_nodes_hold(&map->nodes, position, 0)) {
        const pf_flood_node *node = pf_node_at(&map->nodes, position);
        if (node->interior) return pf_cells_of(map, node);
    }
    return pf_flood_keep_cells(map, pf_flood_add_node(map, position));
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
    if (flood->heuristic && entry.key <= map->key && !(entry.number & UNWEIGHED) &&
        flood->tie_count < MOST_TIES)
        flood->ties[flood->tie_count++] = entry;
    else if (map->status == PF_OK &&
             PF_RESERVE(&flood->data->allocator, map->queue, map->queue_size + 1) == PF_OK)
        heap_insert(map, entry);
    else
        pf_flood_fail(map);
}

/* PF_UNREACHED if memory runs out, too. */
PF_INLINE pf_cost value_at(sparse_flood *flood, pf_axial point) {
    const pf_block_position position = pf_home_block(point);
    flood->cells = cells_at(flood->map, position);
    flood->offset = pf_offset_in(position, point);
    return flood->cells ? pf_value_in(flood->map, flood->cells, flood->offset) : PF_UNREACHED;
}

/* The key with which a cell would be queued; PF_UNREACHED if the value would be of no use. */
PF_INLINE pf_cost key_for(sparse_flood *flood, int32_t index, pf_cost value) {
    const pf_axial point = point_at(flood, index);
    if (value >= value_at(flood, point) || !flood->cells) return PF_UNREACHED;
    const pf_cost key = value + (flood->heuristic ? estimate(flood->heuristic, index, point) : 0);
    flood->map->was_bounded |= key > flood->map->rules.bound;
    return key > flood->map->rules.bound ? PF_UNREACHED : key;
}

PF_INLINE void relax(sparse_flood *flood, int32_t index, pf_cost value) {
    const pf_cost key = key_for(flood, index, value);
    if (key == PF_UNREACHED) return;
    pf_set_value(flood->map, flood->cells, flood->offset, value);
    enqueue(flood, (pf_flood_entry){key, (uint32_t)index, (uint32_t)value});
}

/* A jump near obstacles takes long to weigh, and a walk usually beats it. So it waits in the queue
 * at its least cost, in an entry that has UNWEIGHED in its number and its own end for a value. */
static void relax_among_obstacles(sparse_flood *flood, const pf_edges *edge, pf_cost value) {
    const pf_obstacle_map *obstacles = flood->map->options.obstacles;
    const pf_metric metric = flood->map->rules.weights.metric;
    const pf_cost least = pf_edge_cost(edge, metric),
                  key = key_for(flood, edge->other, value + least);
    if (key == PF_UNREACHED) return;
    if (edge->is_jump && pf_may_meet_obstacles(edge, obstacles)) {
        enqueue(flood,
                (pf_flood_entry){key, (uint32_t)edge->other | UNWEIGHED, (uint32_t)edge->index});
        return;
    }
    const pf_cost cost = edge->is_jump ? least : pf_edge_cost_among(edge, obstacles, metric);
    if (cost != PF_UNREACHED) relax(flood, edge->other, value + cost);
}

static void weigh_jump(sparse_flood *flood, pf_flood_entry entry) {
    const pf_distance_map *map = flood->map;
    const int32_t own = (int32_t)entry.value, other = (int32_t)(entry.number & ~UNWEIGHED);
    const pf_axial point = point_at(flood, other);
    const pf_cost least =
                      entry.key - (flood->heuristic ? estimate(flood->heuristic, other, point) : 0),
                  value = value_at(flood, point_at(flood, own));
    if (value == PF_UNREACHED || value_at(flood, point) <= least) return;
    const bool is_forward = map->options.sense == PF_FORWARD;
    const pf_cost cost =
        pf_flight_cost(flood->data, map->options.obstacles, is_forward ? own : other,
                       is_forward ? other : own, map->rules.weights.metric);
    if (cost != PF_UNREACHED) relax(flood, other, value + cost);
}

void pf_sparse_reach(pf_distance_map *map, int32_t index, pf_cost value) {
    sparse_flood flood;
    begin(&flood, map);
    relax(&flood, index, value);
}

void pf_sparse_seed(pf_distance_map *map, pf_block_position position) {
    sparse_flood flood;
    begin(&flood, map);
    for (int offset = 0; offset < PF_BLOCK_CELLS; offset++) {
        const pf_flood_node *node = pf_node_at(&map->nodes, position);
        const pf_cost value = pf_value_in(map, pf_cells_of(map, node), offset);
        const pf_axial point = pf_point_in(position, offset);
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
            void *cells = cells_at(flood->map, block);
            if (cells) pf_set_value(flood->map, cells, pf_offset_in(block, point), value);
        }
    }
}

PF_INLINE void expand(sparse_flood *flood, pf_flood_entry entry) {
    pf_distance_map *map = flood->map;
    const pf_grid_data *data = flood->data;
    const int32_t index = (int32_t)entry.number;
    const pf_axial point = point_at(flood, index);
    const pf_cost value = value_at(flood, point);
    if (value == PF_UNREACHED || (uint32_t)value != entry.value) return;
    if (point.a % PF_BLOCK_PERIOD == 0 || point.b % PF_BLOCK_PERIOD == 0)
        share(flood, point, value);
    map->work += CELL_WORK;

    const pf_obstacle_map *obstacles = map->options.obstacles;
    const pf_metric metric = map->rules.weights.metric;
    pf_edges edges = pf_far_edges_at(data, pf_jumps_among(obstacles), index, map->options.sense);
    edges.moves |= pf_moves_in(data, data->moves, index, edges.sense);
    while (PF_RARELY(obstacles) && pf_edges_next(&edges))
        relax_among_obstacles(flood, &edges, value);
    const pf_jump_edge *jump = edges.jump;
    for (edges.jump = NULL; pf_edges_next(&edges);)
        relax(flood, edges.other, value + pf_edge_cost(&edges, metric));
    for (; jump && jump->other; jump++)
        relax(flood, jump->other, value + (pf_cost)jump->cost * metric.straight);
}

PF_INLINE bool expand_next(sparse_flood *flood, pf_cost most) {
    pf_distance_map *map = flood->map;
    if (map->queue_size == 0 || map->queue->key > most) return false;
    pf_flood_entry entry = *map->queue;
    map->key = PF_MAX(map->key, entry.key);
    heap_pop(map);
    for (;; entry = flood->ties[--flood->tie_count]) {
        if (PF_RARELY(entry.number & UNWEIGHED))
            weigh_jump(flood, entry);
        else
            expand(flood, entry);
        if (flood->tie_count == 0) return map->status == PF_OK;
    }
}

void pf_sparse_flood_up_to(pf_distance_map *map, pf_cost most) {
    sparse_flood flood;
    begin(&flood, map);
    while (expand_next(&flood, most)) continue;
}

pf_cost pf_sparse_read(pf_distance_map *map, pf_axial point) {
    sparse_flood flood;
    begin(&flood, map);
    const pf_block_position position = pf_home_block(point);
    const int offset = pf_offset_in(position, point);
    for (;;) {
        const pf_flood_node *node = pf_find_node(&map->nodes, position);
        const pf_cost value = node && node->is_flooded
                                  ? pf_value_in(map, pf_cells_of(map, node), offset)
                                  : PF_UNREACHED;
        if (flood.heuristic) map->rules.bound = PF_MIN(map->rules.bound, value);
        if (!expand_next(&flood, value)) return value;
    }
}
