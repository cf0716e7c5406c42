/* A grid as blocks: the overlay of Customizable Route Planning (Delling and others, 2011), laid out
 * for vectors. A block is gathered from the grid when it is first needed, and never changes. Equal
 * blocks are one object, so they share their table. An edit forgets the blocks that it touches. */
#ifndef PF_CORE_FLOOD_BLOCKS_H
#define PF_CORE_FLOOD_BLOCKS_H

#include "core/grid/obstacles.h"

/* A block's sides are numbered as the straight directions. Its border is their 64 lanes in that
 * order, with each corner in two of them. */
enum { PF_SIDES = 4, PF_BORDER_LANES = PF_SIDES * PF_BLOCK_SIDE };

PF_INLINE int pf_lane_offset(int lane) {
    static const uint8_t firsts[PF_SIDES] = {PF_BLOCK_PERIOD, 0, PF_BLOCK_PERIOD * PF_BLOCK_SIDE,
                                             0};
    const int side = lane / PF_BLOCK_SIDE;
    return firsts[side] + lane % PF_BLOCK_SIDE * (side < PF_SOUTH ? PF_BLOCK_SIDE : 1);
}

/* Moves that leave the block are left out, and directions are numbered as on squares. */
typedef struct {
    uint8_t cost[PF_BLOCK_CELLS], moves[PF_BLOCK_CELLS];
} pf_block_planes;

enum { PF_BY_ROWS, PF_BY_COLUMNS };

typedef struct pf_block {
    /* The cheapest cost inside the block from each border lane to each other: a row for each
     * destination. Rows are built as they are needed. */
    void *table_memory, *table;
    uint64_t built_rows;
    int32_t floods; /* done for want of rows, and not yet spent on building them */

    bool is_regular; /* it has no one-way cell or fence */
    bool has_links;
    int16_t component_count; /* negative until regions.c has labelled it */
    uint32_t references, hash;
    struct pf_block *next; /* in the same bucket */
    void *memory;

    /* Along the sides, east is the next lane and west the previous one. */
    _Alignas(PF_CACHE_LINE) uint8_t border_cost[PF_BORDER_LANES];
    uint8_t border_moves[PF_BORDER_LANES];
    pf_block_planes planes[2]; /* the second is mirrored in the diagonal */
    pf_block_bits linked;      /* of the cells whose home this is */
    uint8_t components[PF_BLOCK_CELLS];
} pf_block;

/* A copy of what a block has of its table, or less. A large grid's blocks are seldom in the CPU's
 * cache, and this lets a search fetch the rows without first waiting for the block. */
typedef struct {
    const void *rows;
    uint64_t built;
} pf_table_address;

enum { PF_EDIT_LOG_SIZE = 128 };

typedef struct {
    int32_t first_column, columns;
    int32_t first_id;
} pf_block_row;

typedef struct pf_blocks {
    const pf_grid_data *data;
    struct pf_block_pool *pool; /* the distinct blocks, shared by all clones */
    int32_t count, row_count;
    pf_block **by_id;         /* NULL until any is needed */
    pf_table_address *tables; /* by id too, in the same allocation */

    /* The last blocks to be edited, so that fields and regions can catch up when they are read. */
    uint64_t edit_count;
    pf_block_position edit_log[PF_EDIT_LOG_SIZE];

    pf_block_row rows[]; /* on a staggered grid, each begins at another column */
} pf_blocks;

/* `kin` may be NULL. Else it is of a grid of the same shape, and its pool is shared. Both give NULL
 * if memory runs out. */
pf_blocks *pf_blocks_create(const pf_grid_data *data, const pf_blocks *kin);
pf_blocks *pf_blocks_copy(const pf_blocks *blocks, const pf_grid_data *data);

void pf_blocks_destroy(pf_blocks *blocks);
size_t pf_blocks_bytes(const pf_blocks *blocks);

/* Blocks are numbered row by row. Negative if there is none at that position. */
PF_INLINE int32_t pf_block_id(const pf_blocks *blocks, pf_block_position position) {
    if ((uint32_t)position.row >= (uint32_t)blocks->row_count) return -1;
    const pf_block_row *row = &blocks->rows[position.row];
    const int32_t column = position.column - row->first_column;
    return (uint32_t)column < (uint32_t)row->columns ? row->first_id + column : -1;
}

PF_INLINE pf_block_position pf_block_beside(pf_block_position position, int side) {
    const pf_axial vector = pf_vector_of(side);
    return (pf_block_position){(int16_t)(position.column + vector.a),
                               (int16_t)(position.row + vector.b)};
}

/* Visits every block in order. Begin with an `id` of -1. */
bool pf_next_block(const pf_blocks *blocks, int32_t *id, pf_block_position *position);

/* Allocates `by_id` and `tables`, if need be. */
bool pf_blocks_open(pf_blocks *blocks);

pf_block *pf_gather_block(pf_blocks *blocks, int32_t id, pf_block_position position);

/* NULL if memory runs out. */
PF_INLINE pf_block *pf_get_block(pf_blocks *blocks, int32_t id, pf_block_position position) {
    pf_block *block = blocks->by_id ? blocks->by_id[id] : NULL;
    return PF_RARELY(!block) ? pf_gather_block(blocks, id, position) : block;
}

/* Asks the CPU for all that a flood of the block reads, so that it waits only once. */
PF_INLINE void pf_prefetch_block(const pf_block *block) {
    PF_PREFETCH(block);
    for (size_t line = 0; block && line < sizeof block->planes; line += PF_CACHE_LINE)
        PF_PREFETCH((const char *)block->planes + line);
}

/* Gives the block the memory for its table. Fails if the tables have had their share. */
bool pf_add_table(pf_blocks *blocks, pf_block *block, size_t bytes);

/* Forgets and logs the blocks that the edit touches. Returns how many. */
int pf_blocks_notice_edit(pf_blocks *blocks, const pf_grid_edit *edit);

/* For each cell of a plane of moves, the directions of the neighbours that can step to it. */
void pf_reverse_moves(const uint8_t *moves, uint8_t *reversed);

/* A block as one flood sees it. In a forward flood, `moves` are those that enter each cell. */
typedef struct {
    const pf_block_planes *planes;
    const uint8_t *surcharges; /* by rows and then by columns, a bit for each kind; or NULL */
    bool is_regular;

    pf_block_planes own_planes[2];
    uint8_t own_surcharges[2 * PF_BLOCK_CELLS];
} pf_block_view;

void pf_patch_view(pf_block_view *view, const pf_grid_data *data,
                   const pf_block_obstacles *obstacles, pf_sense sense);

/* `obstacles` may be NULL. */
PF_INLINE void pf_view_block(pf_block_view *view, const pf_grid_data *data, const pf_block *block,
                             const pf_block_obstacles *obstacles, pf_sense sense) {
    view->planes = block->planes;
    view->surcharges = NULL;
    view->is_regular = block->is_regular;
    if (PF_RARELY(obstacles || (sense == PF_FORWARD && !block->is_regular)))
        pf_patch_view(view, data, obstacles, sense);
}

#endif
