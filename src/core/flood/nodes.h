/* What a flood knows of each block, in a plain array over a box of blocks. The box grows as the
 * flood spreads, so a small flood of a large grid needs little memory.
 *
 * A node is followed in memory by the values of its block's west and north sides. Its other sides
 * are those of its neighbours. Invariant: a node that has been reached has all four in the box. */
#ifndef PF_CORE_FLOOD_NODES_H
#define PF_CORE_FLOOD_NODES_H

#include "core/flood/kernels.h"

typedef struct {
    /* Undominated lanes that were lowered since it was last expanded. */
    _Alignas(PF_CACHE_LINE) uint64_t changed;
    uint64_t produced; /* lanes whose value was found inside it */
    pf_cost key; /* PF_UNREACHED if it is not waiting; 0 off the grid, so that it never waits */
    uint32_t interior; /* the number of its cells' values, or 0 if it has none */
    uint32_t sources;  /* likewise, of its sources' starting values */
    uint32_t followed; /* and of the values with which its far edges were last followed */
    bool is_reached;   /* it has been expanded or added */
    bool is_flooded;   /* its cells' values follow from its border as that is now */
    bool is_in_far_pile;
    bool needs_check; /* during a repair: its lanes are yet to be checked */
    pf_block_address address;
} pf_flood_node;

/* Zeroed, it has none. It serves grids of one shape. */
typedef struct {
    void *memory;
    ptrdiff_t origin; /* where in that the node of block 0,0 would be */
    const pf_kernels *kernels;
    ptrdiff_t node_size, south; /* the bytes from a node to the next, and to the one south of it */
    int32_t shear; /* columns that each row is moved by: a staggered grid's blocks lie aslant */
    pf_cell first; /* the box, in those columns */
    int32_t columns, rows;
    pf_block_position *reached; /* in order; it has room for one more than the box holds */
    uint32_t reached_count;
} pf_flood_nodes;

void pf_nodes_free(pf_flood_nodes *nodes, const pf_allocator *allocator);

/* Makes every node that was reached blank again, with its sides. */
void pf_nodes_clear(pf_flood_nodes *nodes);

/* Widens the box to surround the block, which moves every node. */
pf_status pf_nodes_grow(pf_flood_nodes *nodes, const pf_blocks *blocks, pf_block_position position);

/* Whether the box holds the block, and those within `margin` of it. */
PF_INLINE bool pf_nodes_hold(const pf_flood_nodes *nodes, pf_block_position position, int margin) {
    const int32_t column = position.column + nodes->shear * position.row - nodes->first.x,
                  row = position.row - nodes->first.y;
    return ((column - margin) | (nodes->columns - 1 - margin - column) | (row - margin) |
            (nodes->rows - 1 - margin - row)) >= 0;
}

/* The box must hold the block. */
PF_INLINE pf_flood_node *pf_node_at(const pf_flood_nodes *nodes, pf_block_position position) {
    return (pf_flood_node *)((char *)nodes->memory + (nodes->origin + position.row * nodes->south +
                                                      position.column * nodes->node_size));
}

/* NULL if the block has not been reached. */
PF_INLINE pf_flood_node *pf_find_node(const pf_flood_nodes *nodes, pf_block_position position) {
    pf_flood_node *node = pf_nodes_hold(nodes, position, 1) ? pf_node_at(nodes, position) : NULL;
    return node && node->is_reached ? node : NULL;
}

PF_INLINE pf_flood_node *pf_reached_node(const pf_flood_nodes *nodes, uint32_t i) {
    return pf_node_at(nodes, nodes->reached[i]);
}

PF_INLINE void pf_mark_reached(pf_flood_nodes *nodes, pf_flood_node *node) {
    nodes->reached[nodes->reached_count] = node->address.position;
    nodes->reached_count += !node->is_reached;
    node->is_reached = true;
}

PF_INLINE pf_flood_node *pf_node_beside(const pf_flood_nodes *nodes, const pf_flood_node *node,
                                        int side) {
    const pf_axial vector = pf_vector_of(side);
    return (pf_flood_node *)((char *)node + vector.a * nodes->node_size + vector.b * nodes->south);
}

PF_INLINE void *pf_side_of(const pf_flood_nodes *nodes, const pf_flood_node *node, int side) {
    if (side == PF_EAST || side == PF_SOUTH) node = pf_node_beside(nodes, node, side);
    return (char *)(node + 1) +
           (side < PF_SOUTH ? 0 : ((size_t)nodes->node_size - sizeof *node) / 2);
}

PF_INLINE pf_block_border pf_border_of(const pf_flood_nodes *nodes, const pf_flood_node *node) {
    return (pf_block_border){{pf_side_of(nodes, node, PF_EAST), pf_side_of(nodes, node, PF_WEST),
                              pf_side_of(nodes, node, PF_SOUTH),
                              pf_side_of(nodes, node, PF_NORTH)}};
}

/* All but its sides. */
PF_INLINE void pf_blank_node(pf_flood_node *node) {
    memset(node, 0, offsetof(pf_flood_node, address));
    node->key = node->address.id < 0 ? 0 : PF_UNREACHED;
}

#endif
