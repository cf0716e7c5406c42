/* Repairing a distance map after edits, in the manner of Ramalingam and Reps (1996). An edited
 * block is checked for lanes that have lost their path, and so is each block that shares one of
 * those. Invariant: once no block waits for a check, every value is again that of a real path. */
#include "core/flood/distance_map.h"

typedef struct {
    pf_block_position *items;
    size_t first, count;
} block_list;

/* A block that is only waiting has no values of its own, but which lanes it takes as dominated may
 * have changed. */
static void queue_check(pf_distance_map *map, block_list *unchecked, pf_block_position position) {
    if (pf_block_id(map->blocks, position) < 0 || !pf_nodes_hold(&map->nodes, position, 0)) return;
    pf_flood_node *node = pf_node_at(&map->nodes, position);
    if (node->needs_check || (!node->is_reached && node->key == PF_UNREACHED)) return;
    node = pf_flood_add_node(map, position);
    if (!node || PF_RESERVE(&map->blocks->data->allocator, unchecked->items,
                            unchecked->count + 1) != PF_OK) {
        pf_flood_fail(map);
        return;
    }
    node->needs_check = true;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it cannot see into PF_RESERVE */
    unchecked->items[unchecked->count++] = position;
}

static pf_cost lane_of(const pf_distance_map *map, const pf_flood_node *node, int lane) {
    return pf_value_in(map, pf_side_of(&map->nodes, node, lane / PF_BLOCK_SIDE),
                       lane % PF_BLOCK_SIDE);
}

/* The lanes that the block produced, and no longer would from those that came from outside it. */
static uint64_t unsupported_lanes(pf_distance_map *map, pf_flood_node *node) {
    pf_border_buffer given, offered;
    uint64_t lost = 0;
    for (int lane = 0; lane < PF_BORDER_LANES; lane++) {
        const pf_cost value = node->produced >> lane & 1 ? PF_UNREACHED : lane_of(map, node, lane);
        pf_set_value(map, &given, lane, PF_MIN(value, map->kernels->unreached));
    }
    if (node->interior) map->kernels->clear(pf_cells_of(map, node), PF_BLOCK_SIDE);
    pf_cell_buffer cells;
    map->kernels->clear(&cells, PF_BLOCK_SIDE);
    const pf_block_flood job = {pf_border_in(&given, map->kernels->lane_size), &cells, true,
                                .result = &offered};
    if (!pf_flood_block(map, node, &job)) return 0;
    for (uint64_t left = node->produced; left; left &= left - 1)
        if (pf_value_in(map, &offered, pf_lowest_bit(left)) >
            lane_of(map, node, pf_lowest_bit(left)))
            lost |= left & -left;
    return lost;
}

/* Makes the lanes that have lost their path unreached, and queues the block to find them again. */
static void check_node(pf_distance_map *map, block_list *unchecked, pf_flood_node *node) {
    const pf_block_position position = node->address.position;
    const uint64_t lost = unsupported_lanes(map, node);
    pf_cost key = node->sources ? 0 : PF_UNREACHED;
    node->produced &= ~lost;
    node->changed = 0;
    node->needs_check = false;
    for (int lane = 0; lane < PF_BORDER_LANES; lane++) {
        if (lost >> lane & 1)
            pf_set_value(map, pf_side_of(&map->nodes, node, lane / PF_BLOCK_SIDE),
                         lane % PF_BLOCK_SIDE, map->kernels->unreached);
        const pf_cost value = lane_of(map, node, lane);
        node->changed |= (uint64_t)(value != PF_UNREACHED) << lane;
        key = PF_MIN(key, value);
    }
    pf_flood_seed(map, node, key);
    for (int side = 0; side < PF_SIDES; side++)
        if ((uint16_t)(lost >> side * PF_BLOCK_SIDE))
            queue_check(map, unchecked, pf_block_beside(position, side));
}

/* What a link has carried is not recorded, so it cannot be taken back. */
static bool repair(pf_distance_map *map, uint64_t edit_count, block_list *unchecked) {
    pf_blocks *blocks = map->blocks;
    pf_queue_rewind(&map->open, &map->nodes);
    map->key = 0;
    for (; edit_count < blocks->edit_count; edit_count++) {
        const pf_block_position position = blocks->edit_log[edit_count % PF_EDIT_LOG_SIZE];
        const pf_block *block = pf_get_block(blocks, pf_block_id(blocks, position), position);
        if (!block || block->has_links) return false;
        queue_check(map, unchecked, position);
    }
    for (; unchecked->first < unchecked->count && map->status == PF_OK; unchecked->first++) {
        pf_flood_node *node = pf_node_at(&map->nodes, unchecked->items[unchecked->first]);
        pf_block *block = pf_flood_block_of(map, node);
        if (!block || block->has_links || unchecked->first > 8 + map->nodes.reached_count / 2)
            return false;
        check_node(map, unchecked, node);
    }
    return map->status == PF_OK;
}

bool pf_flood_repair(pf_distance_map *map, uint64_t edit_count) {
    block_list unchecked = {0};
    const bool repaired = !map->is_sparse &&
                          map->blocks->edit_count - edit_count <= PF_EDIT_LOG_SIZE &&
                          repair(map, edit_count, &unchecked);
    pf_free(&map->blocks->data->allocator, unchecked.items);
    return repaired;
}
