/* Blocks of 16 by 16 cells, and a hash table keyed by them.
 *
 * Neighbouring blocks share their border rows and columns, so every move lies inside one block. A
 * cell's home block is the one that does not have it on its last row or column. Blocks are laid out
 * on a grid's points (see pf_point_of), where each direction is one fixed vector. */
#ifndef PF_CORE_GRID_BLOCK_TABLE_H
#define PF_CORE_GRID_BLOCK_TABLE_H

#include "core/grid/topology.h"

enum { PF_BLOCK_SIDE = 16, PF_BLOCK_PERIOD = 15, PF_BLOCK_CELLS = 256 };

typedef struct {
    int16_t column, row;
} pf_block_position;

PF_INLINE pf_block_position pf_home_block(pf_axial point) {
    return (pf_block_position){(int16_t)((uint32_t)point.a / PF_BLOCK_PERIOD),
                               (int16_t)((uint32_t)point.b / PF_BLOCK_PERIOD)};
}

/* The first block, in both directions, that holds the point. */
PF_INLINE pf_block_position pf_first_block(pf_axial point) {
    return pf_home_block((pf_axial){PF_MAX(point.a - 1, 0), PF_MAX(point.b - 1, 0)});
}

PF_INLINE pf_axial pf_block_corner(pf_block_position block) {
    return (pf_axial){block.column * PF_BLOCK_PERIOD, block.row * PF_BLOCK_PERIOD};
}

/* A point's number among the cells of a block that holds it, row by row. */
PF_INLINE int pf_offset_in(pf_block_position block, pf_axial point) {
    const pf_axial corner = pf_block_corner(block);
    return (point.b - corner.b) * PF_BLOCK_SIDE + point.a - corner.a;
}

PF_INLINE pf_axial pf_point_in(pf_block_position block, int offset) {
    const pf_axial corner = pf_block_corner(block);
    return (pf_axial){corner.a + offset % PF_BLOCK_SIDE, corner.b + offset / PF_BLOCK_SIDE};
}

/* The block that holds a move by `vector`, which must end on a point of the grid. */
PF_INLINE pf_block_position pf_block_of_move(pf_axial from, pf_axial vector) {
    return pf_home_block((pf_axial){from.a - (vector.a < 0), from.b - (vector.b < 0)});
}

/* How many moves by `vector` stay inside the block. */
PF_INLINE int32_t pf_moves_left_in(pf_block_position block, pf_axial from, pf_axial vector) {
    const pf_axial corner = pf_block_corner(block);
    const int32_t across =
        vector.a < 0 ? from.a - corner.a : PF_BLOCK_PERIOD - vector.a * (from.a - corner.a);
    const int32_t down =
        vector.b < 0 ? from.b - corner.b : PF_BLOCK_PERIOD - vector.b * (from.b - corner.b);
    return PF_MIN(across, down);
}

/* A bit for each cell of a block. */
typedef struct {
    uint16_t rows[PF_BLOCK_SIDE];
} pf_block_bits;

PF_INLINE bool pf_has_bit(const pf_block_bits *bits, int offset) {
    return bits->rows[offset / PF_BLOCK_SIDE] >> offset % PF_BLOCK_SIDE & 1;
}

/* Moves `offset` on to the first set bit from there. Fails if there is none. */
PF_INLINE bool pf_seek_bit(const pf_block_bits *bits, int *offset) {
    for (; *offset < PF_BLOCK_CELLS; *offset = (*offset | (PF_BLOCK_SIDE - 1)) + 1) {
        const unsigned row = bits->rows[*offset / PF_BLOCK_SIDE];
        const unsigned rest = row >> *offset % PF_BLOCK_SIDE;
        if (!rest) continue;
        *offset += pf_lowest_bit(rest);
        return true;
    }
    return false;
}

typedef struct {
    uint32_t key, number;
} pf_block_slot;

/* Numbers blocks from 1, in the order that they are added. Zeroed, it is empty. */
typedef struct {
    pf_block_slot *slots;
    uint32_t slot_count, count;
} pf_block_table;

PF_INLINE pf_block_slot *pf_block_slot_of(const pf_block_table *table, uint32_t key) {
    uint32_t probe = (uint32_t)((uint64_t)(key * 0x9E3779B1U) * table->slot_count >> 32);
    while (PF_RARELY((table->slots[probe].number != 0) & (table->slots[probe].key != key)))
        probe = (probe + 1) & (table->slot_count - 1);
    return &table->slots[probe];
}

PF_INLINE uint32_t pf_block_key(pf_block_position block) {
    return (uint32_t)(uint16_t)block.row * 40503U + (uint16_t)block.column;
}

/* 0 if the block has not been added. */
PF_INLINE uint32_t pf_block_table_find(const pf_block_table *table, pf_block_position block) {
    return table->count ? pf_block_slot_of(table, pf_block_key(block))->number : 0;
}

static inline bool pf_block_table_grow(pf_block_table *table, const pf_allocator *allocator) {
    pf_block_table grown = {NULL, PF_MAX(2 * table->slot_count, 32U), table->count};
    grown.slots = pf_allocate_zeroed(allocator, grown.slot_count, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (const pf_block_slot *slot = table->slots; table->slot_count > 0;
         table->slot_count--, slot++)
        if (slot->number) *pf_block_slot_of(&grown, slot->key) = *slot;
    pf_free(allocator, table->slots);
    *table = grown;
    return true;
}

/* The table is kept at most a quarter full. */
PF_INLINE uint32_t pf_block_table_room(const pf_block_table *table) {
    return table->slot_count / 4;
}

/* The block's number, which is `count` if it is new. There must be room for it. */
PF_INLINE uint32_t pf_block_table_put(pf_block_table *table, pf_block_position block) {
    pf_block_slot *slot = pf_block_slot_of(table, pf_block_key(block));
    const uint32_t is_new = !slot->number;
    table->count += is_new;
    *slot = (pf_block_slot){pf_block_key(block), slot->number | (table->count & -is_new)};
    return slot->number;
}

/* Likewise, but makes room; 0 if memory runs out. */
PF_INLINE uint32_t pf_block_table_add(pf_block_table *table, const pf_allocator *allocator,
                                      pf_block_position block) {
    if (PF_RARELY(table->count >= pf_block_table_room(table)) &&
        !pf_block_table_grow(table, allocator))
        return 0;
    return pf_block_table_put(table, block);
}

/* Keeps the memory, but shrinks the slots in use, so that clearing stays cheap. */
static inline void pf_block_table_clear(pf_block_table *table) {
    if (table->count == 0) return;
    while (table->slot_count > 512 && table->slot_count > 64 * table->count) table->slot_count /= 2;
    memset(table->slots, 0, table->slot_count * sizeof *table->slots);
    table->count = 0;
}

#endif
