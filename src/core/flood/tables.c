/* Building blocks' tables: all at once, or each row when floods have paid for it. Invariant: a row
 * holds what a flood of the block from that one lane gives, so a table never changes an answer. */
#include "core/flood/distance_map.h"

/* A table is new memory, whose first use costs about this many floods of its block. */
enum { FIRST_ROW_FLOODS = 96 };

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
        uint32_t *result = is_short ? costs : (uint32_t *)block->table + row * PF_BORDER_LANES;
        map->kernels->flood(
            &view, &weights,
            &(pf_block_flood){pf_border_in(border, sizeof *border), cells, .result = result});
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
    pf_block *block = pf_flood_block_of(map, node);
    if (!block || block->has_links) return NULL;
    const uint64_t missing = node->changed & ~block->built_rows;
    if (missing && !add_rows(map, block, missing)) return NULL;
    *table = (pf_table_address){block->table, block->built_rows};
    return table->rows;
}
