/* What a flood knows of each block, in a two-dimensional array. That holds only the rows and
 * columns of blocks that the flood has come near, so a small flood of a large grid needs little
 * memory, even if it follows a link or crosses a seam.
 *
 * A node is followed in memory by the values of its block's west and north sides. Its other sides
 * are those of its neighbours. Invariant: the array holds all four of a node that is reached. */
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

/* A row or a column of blocks. */
typedef struct {
    int32_t offset; /* the bytes that it adds to a node's place in the array */
    int32_t depth;  /* 0 if it is not held, 1 if it is, and 2 if those on both sides are too */
} pf_node_line;

/* Every row or every column, with one more at each end. */
typedef struct {
    pf_node_line *lines;
    int32_t first, count, held_count;
} pf_node_axis;

/* Zeroed, it has none. It serves grids of one shape. */
typedef struct {
    void *memory;
    char *array;
    const pf_kernels *kernels;
    ptrdiff_t node_size, south; /* the bytes from a node to the next, and to the one south of it */
    int32_t shear; /* columns that each row is moved by: a staggered grid's blocks lie aslant */
    pf_node_axis columns, rows;
    pf_block_position *reached; /* in order; it has room for one more than the array holds */
    uint32_t reached_count;
} pf_flood_nodes;

void pf_nodes_free(pf_flood_nodes *nodes, const pf_allocator *allocator);

/* Makes every node that was reached blank again, with its sides. */
void pf_nodes_clear(pf_flood_nodes *nodes);

/* Adds rows and columns to surround the block, which moves every node. */
pf_status pf_nodes_grow(pf_flood_nodes *nodes, const pf_blocks *blocks, pf_block_position position);

PF_INLINE size_t pf_node_count(const pf_flood_nodes *nodes) {
    return (size_t)nodes->columns.held_count * (size_t)nodes->rows.held_count;
}

PF_INLINE bool pf_axis_holds(const pf_node_axis *axis, int32_t line, int margin) {
    return (uint32_t)(line - axis->first) < (uint32_t)axis->count &&
           axis->lines[line - axis->first].depth > margin;
}

PF_INLINE int32_t pf_sheared_column(const pf_flood_nodes *nodes, pf_block_position position) {
    return position.column + nodes->shear * position.row;
}

/* Whether the array holds the block and, if `margin` is 1, those round it. */
PF_INLINE bool pf_nodes_hold(const pf_flood_nodes *nodes, pf_block_position position, int margin) {
    return pf_axis_holds(&nodes->rows, position.row, margin) &&
           pf_axis_holds(&nodes->columns, pf_sheared_column(nodes, position), margin);
}

/* The array must hold the block. */
PF_INLINE pf_flood_node *pf_node_at(const pf_flood_nodes *nodes, pf_block_position position) {
    const pf_node_line row = nodes->rows.lines[position.row - nodes->rows.first],
                       column =
                           nodes->columns
                               .lines[pf_sheared_column(nodes, position) - nodes->columns.first];
    return (pf_flood_node *)(nodes->array + row.offset + column.offset);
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
