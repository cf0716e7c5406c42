/* The flood's inner loop: the expansion of one block. It is compiled with each set of kernels, so
 * that a border stays in registers from the table to the neighbours. */
#include "core/flood/distance_map.h"
#include "core/flood/lanes.h"

/* The work of expanding a block by its table. */
enum { TABLE_WORK = 100 };

enum { ROWS_AT_ONCE = PART_LANES == 16 ? 4 : 1, PREFETCHED_ROWS = 8 };

/* ---- Tables ---- */

/* Each cost in the table is worth `unit`. */
LANES_INLINE void look_up(const void *table, const lane *border, uint64_t rows, bool is_short,
                          lane unit, lanes *sides) {
    EACH_SIDE sides[side] = splat(UNREACHED);
    /* Taking the last row again costs less than guessing wrongly how many there are. */
    for (const uint64_t last = UINT64_C(1) << pf_highest_bit(rows | 1); rows;) {
        PF_UNROLL(4)
        for (int i = 0; i < ROWS_AT_ONCE; i++, rows &= rows - 1) {
            const size_t row = (unsigned)pf_lowest_bit(rows | last);
            const lanes cost = splat(border[row]);
            EACH_SIDE {
                const size_t first = row * PF_SIDES + (size_t)side;
                lanes inside = is_short
                                   ? from_shorts((const int16_t *)table + first * PF_BLOCK_SIDE)
                                   : ((const lanes *)table)[first];
                if (unit > 1) inside = multiply(lesser(inside, splat(UNREACHED / unit + 1)), unit);
                sides[side] = lesser(sides[side], add(cost, inside));
            }
        }
    }
}

/* A large grid's tables and potentials are seldom in the CPU's cache, and waiting for them would
 * take longer than all the rest. */
LANES_INLINE void prefetch(const pf_distance_map *map, const pf_flood_node *node,
                           bool has_heuristic, bool is_short) {
    const pf_block_address address = node->address;
    const pf_block *block = map->blocks->by_id[address.id];
    const char *table = map->blocks->tables[address.id].rows;
    if (!table) {
        pf_prefetch_block(block);
        return;
    }
    PF_PREFETCH(block->border_cost);
    PF_PREFETCH(block->border_moves);
    const size_t size = PF_BORDER_LANES * (is_short ? sizeof(int16_t) : sizeof(uint32_t));
    uint64_t rows = node->changed;
    const uint64_t last = UINT64_C(1) << pf_highest_bit(rows | 1);
    PF_UNROLL(8)
    for (int i = 0; i < PREFETCHED_ROWS; i++, rows &= rows - 1)
        for (size_t line = 0; line < size; line += PF_CACHE_LINE)
            PF_PREFETCH(table + (unsigned)pf_lowest_bit(rows | last) * size + line);
    for (int i = 0; has_heuristic && i < map->rules.heuristic->count; i++)
        EACH_SIDE PF_PREFETCH(map->rules.heuristic->potentials[i] + pf_side_start(address, side));
}

/* ---- The heuristic ---- */

LANES_INLINE lanes line_distance(const pf_block_heuristic *heuristic, pf_block_position block,
                                 int side, pf_axial target) {
    static const uint8_t numbers[PF_BLOCK_SIDE] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                   8, 9, 10, 11, 12, 13, 14, 15};
    /* A copy of the target can lie at negative points, which lanes cannot hold. */
    const pf_axial shift = {4 * PF_MAX_SIDE, 4 * PF_MAX_SIDE};
    const pf_axial first =
        pf_moved(pf_point_in(block, pf_lane_offset(side * PF_BLOCK_SIDE)), shift, 1);
    target = pf_moved(target, shift, 1);
    const lanes along = from_bytes(numbers);
    const lanes a = add(splat((lane)first.a), side < PF_SOUTH ? splat(0) : along),
                target_a = splat((lane)target.a);
    const lanes b = add(splat((lane)first.b), side < PF_SOUTH ? along : splat(0)),
                target_b = splat((lane)target.b);
    const lanes wide = subtract(greater(a, target_a), lesser(a, target_a));
    const lanes tall = subtract(greater(b, target_b), lesser(b, target_b));
    lanes shorter = lesser(wide, tall);
    /* On hexagons, a move serves both axes only where they run opposite ways. */
    if (heuristic->is_hexagonal)
        shorter = choose(less_than(a, target_a) ^ less_than(b, target_b), splat(0), shorter);
    return add(multiply(greater(wide, tall), (lane)heuristic->longer),
               multiply(shorter, (lane)heuristic->shorter));
}

/* Adds the heuristic to each side. Potentials are 32 bits wide, so a search with wider lanes has
 * none. The estimates are raised by UNREACHED while they are compared, so that none is negative. */
LANES_INLINE void add_estimates(const pf_block_heuristic *heuristic, pf_block_address block,
                                lanes *sides) {
    lanes best[PF_SIDES];
    EACH_SIDE best[side] = splat(heuristic->longer ? (lane)-1 : UNREACHED);
    for (int i = 0; heuristic->longer && i < heuristic->target_count; i++) {
        EACH_SIDE best[side] = lesser(
            best[side], add(line_distance(heuristic, block.position, side, heuristic->targets[i]),
                            splat(UNREACHED)));
    }
    for (int i = 0; i < heuristic->count; i++) {
        const lanes raise = splat(UNREACHED - heuristic->offsets[i]);
        EACH_SIDE best[side] = greater(
            best[side],
            add(*(const lanes *)(heuristic->potentials[i] + pf_side_start(block, side)), raise));
    }
    EACH_SIDE sides[side] = add(sides[side], subtract(best[side], splat(UNREACHED)));
}

/* ---- Lowering a border ---- */

/* In a backward flood, a lane is dominated if it costs no less than a step along its side to a
 * neighbour. The next block gains nothing from it that it does not from that neighbour. */
LANES_INLINE unsigned undominated(const pf_block *block, lane unit, lanes costs, int side) {
    const lanes entering =
        add(costs, multiply(from_bytes(block->border_cost + side * PF_BLOCK_SIDE), unit));
    const lanes allowed = from_bytes(block->border_moves + side * PF_BLOCK_SIDE);
    const lanes by_next = lesser_if(splat(UNREACHED), from_next(entering), allowed, PF_EAST);
    return less_than(costs, lesser_if(by_next, from_previous(entering), allowed, PF_WEST));
}

/* Lowers the border to `offered`, where that plus the heuristic is within the bound, and queues the
 * blocks that share the sides that fall. All four are worked out and written, since that is quicker
 * than guessing which have fallen. */
LANES_INLINE void lower(pf_distance_map *map, const pf_flood_nodes *nodes, pf_block_queue *queue,
                        pf_flood_node *node, const lanes *offered, bool has_heuristic) {
    const pf_block *block = map->blocks->by_id[node->address.id];
    const lanes bound = splat((lane)map->rules.bound);
    const lane unit = (lane)map->rules.weights.metric.straight;
    lanes keys[PF_SIDES];
    unsigned fallen[PF_SIDES], refused = 0;
    uint64_t produced = 0;
    EACH_SIDE keys[side] = offered[side];
    if (has_heuristic) add_estimates(map->rules.heuristic, node->address, keys);
    EACH_SIDE {
        lanes *own = pf_side_of(nodes, node, side);
        const unsigned cheaper = less_than(offered[side], *own);
        fallen[side] = cheaper & ~less_than(bound, keys[side]);
        refused |= cheaper ^ fallen[side];
        const lanes costs = *own = choose(fallen[side], offered[side], *own);
        keys[side] = choose(fallen[side], keys[side], splat(UNREACHED));

        pf_flood_node *other = pf_node_beside(nodes, node, side);
        const int shift = pf_opposite(side) * PF_BLOCK_SIDE;
        other->changed |= (uint64_t)(fallen[side] & undominated(block, unit, costs, side)) << shift;
        other->is_flooded &= !fallen[side];
        if (!has_heuristic) other->produced &= ~((uint64_t)fallen[side] << shift);
        produced |= (uint64_t)fallen[side] << side * PF_BLOCK_SIDE;
    }
    map->was_bounded |= refused != 0;
    node->changed = 0;
    if (!has_heuristic) node->produced |= produced;
    lane least_keys[PF_SIDES];
    least_of_sides(keys, least_keys);
    EACH_SIDE pf_queue_block(queue, pf_node_beside(nodes, node, side),
                             least_keys[side] | -(pf_cost)!fallen[side]);
}

/* ---- The loop ---- */

/* Gives the values that the block offers its border. Fails if memory runs out. */
LANES_INLINE bool cross(pf_distance_map *map, const pf_flood_nodes *nodes, pf_flood_node *node,
                        bool has_heuristic, bool is_short, lanes *offered) {
    const pf_table_address *known = &map->blocks->tables[node->address.id];
    const bool is_ready = map->uses_tables && !map->options.obstacles && !node->interior &&
                          !(node->changed & ~known->built) && known->rows;
    const void *table = is_ready ? known->rows : pf_flood_table_for(map, node);
    lanes border[PF_SIDES];
    if (!table) {
        if (!pf_flood_cross(map, node, border)) return false;
        EACH_SIDE offered[side] = border[side];
        return true;
    }
    EACH_SIDE border[side] = *(const lanes *)pf_side_of(nodes, node, side);
    if (is_short && !has_heuristic && PF_RARELY(map->options.has_fractions))
        look_up(table, (const lane *)border, node->changed, true, PF_NARROW_UNIT, offered);
    else
        look_up(table, (const lane *)border, node->changed, is_short, 1, offered);
    map->work += TABLE_WORK;
    return true;
}

LANES_INLINE bool expand_as(pf_distance_map *map, pf_cost most, int32_t last_id, bool has_heuristic,
                            bool is_short) {
    pf_block_queue *queue = &map->open;
    for (int32_t id = INT32_MIN; id != last_id;) {
        if ((queue->near_first == queue->near_end && !pf_flood_advance(map, most)) ||
            map->key > most)
            return false;
        pf_queue_make_room(queue);
        const pf_block_position position = queue->near_pile[queue->near_first++],
                                next =
                                    queue
                                        ->near_pile[PF_MIN(queue->near_first, queue->near_end - 1)];
        if (PF_RARELY(!pf_nodes_hold(&map->nodes, position, 1)) &&
            !pf_flood_add_node(map, position))
            return false;
        /* Copies can stay in registers, since no store to a node could change them. */
        pf_flood_nodes nodes = map->nodes;
        nodes.node_size = sizeof(pf_flood_node) + 2 * sizeof(lanes);
        prefetch(map, pf_node_at(&nodes, next), has_heuristic, is_short);
        pf_flood_node *node = pf_node_at(&nodes, position);
        pf_mark_reached(&map->nodes, node);
        node->key = PF_UNREACHED;
        id = node->address.id;
        lanes offered[PF_SIDES];
        if (!cross(map, &nodes, node, has_heuristic, is_short, offered)) return false;
        pf_block_queue copy = *queue;
        lower(map, &nodes, &copy, node, offered, has_heuristic);
        queue->near_end = copy.near_end;
        queue->far_count = copy.far_count;
        queue->least_far = copy.least_far;
        if (node->interior && map->blocks->by_id[id]->has_links)
            pf_flood_follow_far_edges(map, node);
    }
    return map->status == PF_OK;
}

KERNEL bool expand(pf_distance_map *map, pf_cost most, int32_t id) {
    const bool is_short = pf_has_short_tables(&map->rules.weights);
    if (map->rules.heuristic)
        return is_short ? expand_as(map, most, id, true, true)
                        : expand_as(map, most, id, true, false);
    return is_short ? expand_as(map, most, id, false, true)
                    : expand_as(map, most, id, false, false);
}
