/* The flood's inner loop: the expansion of one block. It is compiled with each set of kernels, so
 * that a border stays in registers from the table to the neighbours. */
#include "core/flood/block_queue.h"
#include "core/flood/lanes.h"

/* The work of expanding a block by its table. */
enum { TABLE_WORK = 100 };

/* A block whose key is within this many steps of the least is likely to be expanded. */
enum { NEAR_KEYS = 4 };

enum { ROWS_AT_ONCE = PART_LANES == 16 ? 4 : 1 };

LANES_INLINE lanes *border_lanes(pf_flood_node *node) {
    return pf_border_of(node);
}

/* ---- Tables ---- */

/* Each cost in the table is worth `unit`. */
LANES_INLINE void look_up(const void *table, const lane *border, uint64_t rows, bool is_short,
                          lane unit, lanes *sides) {
    for (int side = 0; side < PF_SIDES; side++) sides[side] = splat(UNREACHED);
    /* Taking the last row again costs less than guessing wrongly how many there are. */
    for (const uint64_t last = UINT64_C(1) << pf_highest_bit(rows | 1); rows;) {
        PF_UNROLL(4)
        for (int i = 0; i < ROWS_AT_ONCE; i++, rows &= rows - 1) {
            const int row = pf_lowest_bit(rows | last);
            const lanes cost = splat(border[row]);
            PF_UNROLL(4)
            for (int side = 0; side < PF_SIDES; side++) {
                const int first = row * PF_SIDES + side;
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
LANES_INLINE void prefetch_rows(const pf_distance_map *map, int32_t id, uint64_t rows,
                                bool is_short) {
    const pf_table_address table = map->blocks->tables[id];
    const size_t size = PF_BORDER_LANES * (is_short ? sizeof(int16_t) : sizeof(uint32_t));
    rows &= table.built;
    if (!rows) return;
    PF_PREFETCH(map->blocks->by_id[id]->border_cost);
    PF_PREFETCH(map->blocks->by_id[id]->border_moves);
    for (const uint64_t last = UINT64_C(1) << pf_highest_bit(rows); rows;) {
        PF_UNROLL(4)
        for (int i = 0; i < ROWS_AT_ONCE; i++, rows &= rows - 1) {
            const char *row = (const char *)table.rows + (size_t)pf_lowest_bit(rows | last) * size;
            for (size_t line = 0; line < size; line += PF_CACHE_LINE) PF_PREFETCH(row + line);
        }
    }
}

LANES_INLINE void prefetch_potentials(const pf_block_heuristic *heuristic, pf_block_address block) {
    for (int i = 0; i < heuristic->count; i++) {
        PF_UNROLL(4)
        for (int side = 0; side < PF_SIDES; side++)
            PF_PREFETCH(heuristic->potentials[i] + pf_side_start(block, side));
    }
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

/* Potentials are 32 bits wide, so a search with wider lanes has none. */
LANES_INLINE lanes estimate(const pf_block_heuristic *heuristic, pf_block_address block, int side) {
    lanes best = heuristic->longer
                     ? line_distance(heuristic, block.position, side, heuristic->targets[0])
                     : splat(0);
    for (int i = 1; PF_RARELY(i < heuristic->target_count); i++)
        best = lesser(best, line_distance(heuristic, block.position, side, heuristic->targets[i]));
    const size_t first = pf_side_start(block, side);
    for (int i = 0; i < heuristic->count; i++)
        best = greater(best, excess(*(const lanes *)(heuristic->potentials[i] + first),
                                    splat(heuristic->offsets[i])));
    return best;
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

/* Copies a side, of which `fallen` were lowered, to the block that shares it, and queues that. */
LANES_INLINE void share_side(pf_distance_map *map, const pf_flood_node *node, int side, lanes costs,
                             unsigned fallen, unsigned news, pf_cost key, bool has_heuristic,
                             bool is_short) {
    const pf_block_address address =
        pf_block_address_of(map->blocks, pf_block_beside(node->address.position, side));
    if (address.id < 0) return;
    if (!has_heuristic || key <= map->key + NEAR_KEYS * map->rules.weights.metric.straight) {
        prefetch_rows(map, address.id, (uint64_t)news << pf_opposite(side) * PF_BLOCK_SIDE,
                      is_short);
        if (has_heuristic) prefetch_potentials(map->rules.heuristic, address);
    }
    pf_flood_node *fresh = pf_flood_node_at(map, map->table.count + 1);
    *fresh = (pf_flood_node){.key = PF_UNREACHED, .address = address};
    for (int i = 0; i < PF_SIDES; i++) border_lanes(fresh)[i] = splat(UNREACHED);
    const uint32_t number = pf_block_table_put(&map->table, address.position);
    pf_flood_node *other = pf_flood_node_at(map, number);
    border_lanes(other)[pf_opposite(side)] = costs;
    other->changed |= (uint64_t)news << pf_opposite(side) * PF_BLOCK_SIDE;
    other->produced &= ~((uint64_t)fallen << pf_opposite(side) * PF_BLOCK_SIDE);
    other->is_flooded = false;
    if (has_heuristic && key <= map->key)
        pf_add_tie(map, other, number);
    else
        pf_heap_push(map, other, number, key);
}

/* Lowers the border to `offered`, where that plus the heuristic is within the bound. */
LANES_INLINE void lower(pf_distance_map *map, pf_flood_node *node, const lanes *offered,
                        bool has_heuristic, bool is_short) {
    const pf_block *block = map->blocks->by_id[node->address.id];
    lanes *sides = border_lanes(node);
    node->changed = 0;
    PF_UNROLL(4)
    for (int side = 0; side < PF_SIDES; side++) {
        const unsigned cheaper = less_than(offered[side], sides[side]);
        if (!cheaper) continue;
        const lanes keys =
            has_heuristic ? add(offered[side], estimate(map->rules.heuristic, node->address, side))
                          : offered[side];
        const unsigned fallen = cheaper & ~less_than(splat((lane)map->rules.bound), keys);
        map->was_bounded |= fallen != cheaper;
        if (!fallen) continue;
        const lanes costs = sides[side] = choose(fallen, offered[side], sides[side]);
        node->produced |= (uint64_t)fallen << side * PF_BLOCK_SIDE;
        share_side(map, node, side, costs, fallen,
                   fallen &
                       undominated(block, (lane)map->rules.weights.metric.straight, costs, side),
                   least(choose(fallen, keys, splat(UNREACHED))), has_heuristic, is_short);
    }
}

LANES_INLINE uint32_t expand_as(pf_distance_map *map, pf_cost most, bool has_heuristic,
                                bool is_short) {
    if (PF_RARELY(map->table.count + PF_SIDES > map->node_room ||
                  map->queue_size + PF_SIDES > map->queue_room) &&
        !pf_flood_make_room(map))
        return 0;
    const uint32_t number = pf_take_block(map, most);
    if (!number) return 0;
    pf_flood_node *node = pf_flood_node_at(map, number);
    const pf_table_address *known = &map->blocks->tables[node->address.id];
    const bool is_ready = map->uses_tables && !map->options.obstacles && !node->interior &&
                          !(node->changed & ~known->built) && known->rows;
    const void *table = is_ready ? known->rows : pf_flood_table_for(map, node);
    lanes offered[PF_SIDES];
    if (table) {
        if (is_short && !has_heuristic && PF_RARELY(map->options.has_fractions))
            look_up(table, pf_border_of(node), node->changed, true, PF_NARROW_UNIT, offered);
        else
            look_up(table, pf_border_of(node), node->changed, is_short, 1, offered);
        map->work += TABLE_WORK;
    } else {
        lanes flooded[PF_SIDES];
        if (!pf_flood_cross(map, number, flooded)) return 0;
        for (int side = 0; side < PF_SIDES; side++) offered[side] = flooded[side];
    }
    lower(map, node, offered, has_heuristic, is_short);
    if (!table && map->blocks->by_id[node->address.id]->has_links)
        pf_flood_follow_far_edges(map, number);
    return map->status == PF_OK ? number : 0;
}

KERNEL uint32_t expand(pf_distance_map *map, pf_cost most) {
    const bool is_short = pf_has_short_tables(&map->rules.weights);
    if (map->rules.heuristic)
        return is_short ? expand_as(map, most, true, true) : expand_as(map, most, true, false);
    return is_short ? expand_as(map, most, false, true) : expand_as(map, most, false, false);
}
