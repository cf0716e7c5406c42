#include "core/flood/nodes.h"

void pf_nodes_free(pf_flood_nodes *nodes, const pf_allocator *allocator) {
    pf_free(allocator, nodes->memory);
    *nodes = (pf_flood_nodes){0};
}

void pf_nodes_clear(pf_flood_nodes *nodes) {
    for (; nodes->reached_count > 0; nodes->reached_count--) {
        pf_flood_node *node = pf_reached_node(nodes, nodes->reached_count - 1);
        pf_blank_node(node);
        nodes->kernels->clear(pf_side_of(nodes, node, PF_WEST), 2);
        nodes->kernels->clear(pf_side_of(nodes, node, PF_EAST), 1);
        nodes->kernels->clear(pf_side_of(nodes, node, PF_SOUTH), 1);
    }
}

static pf_block_position position_at(const pf_flood_nodes *nodes, int32_t x, int32_t y) {
    return (pf_block_position){(int16_t)(x - nodes->shear * y), (int16_t)y};
}

static int32_t shear_for(const pf_blocks *blocks) {
    if (!blocks->data->topology.stagger) return 0;
    return blocks->rows[blocks->row_count - 1].first_column < blocks->rows->first_column ? 1 : -1;
}

/* Every block, and one more on each side. */
static pf_box widest_box(const pf_blocks *blocks, int32_t shear) {
    pf_box box = {{INT32_MAX, -1}, {INT32_MIN, blocks->row_count}};
    for (int32_t y = 0; y < blocks->row_count; y++) {
        const int32_t first = blocks->rows[y].first_column + shear * y;
        box.first.x = PF_MIN(box.first.x, first - 1);
        box.last.x = PF_MAX(box.last.x, first + blocks->rows[y].columns);
    }
    return box;
}

/* It doubles, so that the nodes are seldom moved. */
static pf_box grown_box(const pf_flood_nodes *nodes, const pf_blocks *blocks,
                        pf_block_position position) {
    const pf_cell block = {position.column + nodes->shear * position.row, position.row},
                  last = {nodes->first.x + nodes->columns - 1, nodes->first.y + nodes->rows - 1};
    const pf_box box = pf_box_with(
                     nodes->memory ? (pf_box){nodes->first, last} : (pf_box){block, block}, block),
                 widest = widest_box(blocks, nodes->shear);
    const int32_t margin = 2 + PF_MAX(nodes->columns, nodes->rows) / 2;
    return (pf_box){
        {PF_MAX(box.first.x - margin, widest.first.x),
         PF_MAX(box.first.y - margin, widest.first.y)},
        {PF_MIN(box.last.x + margin, widest.last.x), PF_MIN(box.last.y + margin, widest.last.y)}};
}

static pf_status allocate(pf_flood_nodes *nodes, const pf_blocks *blocks, pf_box box) {
    nodes->first = box.first;
    nodes->columns = box.last.x - box.first.x + 1;
    nodes->rows = box.last.y - box.first.y + 1;
    const size_t count = (size_t)nodes->columns * (size_t)nodes->rows,
                 size = sizeof(pf_flood_node) + 2 * PF_BLOCK_SIDE * nodes->kernels->lane_size;
    nodes->memory = pf_allocate(&blocks->data->allocator, count + 1, size + sizeof *nodes->reached);
    if (!nodes->memory) return PF_NO_MEMORY;
    char *bytes = pf_cache_aligned(nodes->memory);
    nodes->node_size = (ptrdiff_t)size;
    nodes->south = (nodes->columns + nodes->shear) * nodes->node_size;
    nodes->origin = bytes - (char *)nodes->memory -
                    ((ptrdiff_t)box.first.y * nodes->columns + box.first.x) * nodes->node_size;
    nodes->reached = (pf_block_position *)(bytes + count * size);
    for (int32_t y = box.first.y; y <= box.last.y; y++) {
        for (int32_t x = box.first.x; x <= box.last.x; x++) {
            pf_flood_node *node = pf_node_at(nodes, position_at(nodes, x, y));
            node->address = pf_block_address_of(blocks, position_at(nodes, x, y));
            pf_blank_node(node);
            nodes->kernels->clear(pf_side_of(nodes, node, PF_WEST), 2);
        }
    }
    return PF_OK;
}

pf_status pf_nodes_grow(pf_flood_nodes *nodes, const pf_blocks *blocks,
                        pf_block_position position) {
    nodes->shear = shear_for(blocks);
    pf_flood_nodes grown = *nodes;
    PF_TRY(allocate(&grown, blocks, grown_box(nodes, blocks, position)));
    for (int32_t y = nodes->first.y; y < nodes->first.y + nodes->rows; y++) {
        const pf_block_position first = position_at(nodes, nodes->first.x, y);
        memcpy(pf_node_at(&grown, first), pf_node_at(nodes, first),
               (size_t)(nodes->columns * nodes->node_size));
    }
    for (uint32_t i = 0; i < nodes->reached_count; i++) grown.reached[i] = nodes->reached[i];
    pf_free(&blocks->data->allocator, nodes->memory);
    *nodes = grown;
    return PF_OK;
}
