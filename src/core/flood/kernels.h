/* The vector arithmetic on one block. kernel_source.h is compiled once for each instruction set
 * with 32-bit costs, and once with 64-bit ones. All give the same answers.
 *
 * A "border" is a block's 64 lanes of costs, and "cells" its 256. Both are aligned to cache lines.
 */
#ifndef PF_CORE_FLOOD_KERNELS_H
#define PF_CORE_FLOOD_KERNELS_H

#include "core/flood/blocks.h"

/* What a flood's steps cost, in the units of its lanes. */
typedef struct {
    pf_sense sense;
    bool has_diagonals;
    pf_metric metric;
    pf_metric surcharges[PF_SURCHARGE_KINDS];
} pf_weights;

enum { PF_MOST_POTENTIALS = 6 };

/* The A* heuristic on block borders: the highest of a straight-line distance and some potentials,
 * each less its offset. A potential has a block's west and north sides, block after block. */
typedef struct {
    int target_count;
    pf_axial targets[PF_MOST_COPIES]; /* the line is to the nearest */
    pf_cost longer, shorter; /* what the longer and shorter side of an offset cost, a cell */
    bool is_hexagonal;
    int count;
    const uint32_t *potentials[PF_MOST_POTENTIALS];
    uint32_t offsets[PF_MOST_POTENTIALS];
} pf_block_heuristic;

/* Where a block's sides lie in a potential. */
typedef struct {
    pf_block_position position;
    int32_t id, south_id;
} pf_block_address;

/* A side that has no block beyond it is all solid, so it may be given any potentials. */
PF_INLINE pf_block_address pf_block_address_of(const pf_blocks *blocks,
                                               pf_block_position position) {
    const int32_t id = pf_block_id(blocks, position),
                  south_id = pf_block_id(blocks, pf_block_beside(position, PF_SOUTH));
    return (pf_block_address){position, id, south_id < 0 ? id : south_id};
}

PF_INLINE size_t pf_side_start(pf_block_address block, int side) {
    const int32_t id = side == PF_SOUTH ? block.south_id : block.id + (side == PF_EAST);
    return (size_t)(2 * id + (side >= PF_SOUTH)) * PF_BLOCK_SIDE;
}

/* A border whose sides lie apart. */
typedef struct {
    const void *sides[PF_SIDES];
} pf_block_border;

PF_INLINE pf_block_border pf_border_in(const void *lanes, size_t lane_size) {
    const char *first = lanes;
    const size_t size = PF_BLOCK_SIDE * lane_size;
    return (pf_block_border){{first, first + size, first + 2 * size, first + 3 * size}};
}

PF_INLINE pf_block_border pf_border_in_potential(const uint32_t *potential,
                                                 pf_block_address block) {
    return (pf_block_border){
        {potential + pf_side_start(block, PF_EAST), potential + pf_side_start(block, PF_WEST),
         potential + pf_side_start(block, PF_SOUTH), potential + pf_side_start(block, PF_NORTH)}};
}

/* What holds for every block of one flood. */
typedef struct {
    pf_weights weights;
    const pf_block_heuristic *heuristic; /* or NULL */
    pf_cost bound;                       /* no cost plus its heuristic may exceed this */
} pf_flood_rules;

/* Finds the cost of every cell of a block from those of `border` and, if `has_values`, of `cells`.
 */
typedef struct {
    pf_block_border border;
    void *cells;
    bool has_values;
    void *result; /* gets the costs of the border's cells; may be NULL */

    /* If `cost` is set, it is known to be that of the cell at `offset`. The flood then stops once
     * it has found a path of that cost, and other cells may be left too high. */
    pf_cost cost;
    int offset;
} pf_block_flood;

struct pf_distance_map;

typedef struct {
    size_t lane_size;
    pf_cost unreached;

    /* Makes rows of 16 lanes unreached. */
    void (*clear)(void *rows, int count);

    void (*flood)(const pf_block_view *view, const pf_weights *weights, const pf_block_flood *job);

    /* Copies the costs of the border's cells. */
    void (*border_of)(const void *cells, void *border);

    /* The offsets between which every cell within the bound lies; an empty box if there is none. */
    pf_box (*extent)(const void *cells, pf_cost bound);

    /* Lowers `cells` to `others`, and leaves only the bits of those that fell. */
    void (*take_lesser)(void *cells, const void *others, pf_block_bits *bits);

    /* Expands blocks until it has done the one with this id, and returns true; or until no key is
     * at most `most`. Some that have a higher key may be expanded too. */
    bool (*expand)(struct pf_distance_map *map, pf_cost most, int32_t id);

    /* Over the lanes of two borders: the least sum, and the most by which the first exceeds the
     * second, or 0. */
    pf_cost (*least_sum)(const pf_block_border *one, const void *other);
    pf_cost (*most_excess)(const pf_block_border *one, const void *other);
} pf_kernels;

extern const pf_kernels pf_baseline_kernels, pf_wide_kernels;

#if PF_AVX
extern const pf_kernels pf_avx2_kernels, pf_avx512_kernels;
#endif

/* The quickest 32-bit kernels that this CPU runs. */
static inline const pf_kernels *pf_narrow_kernels(void) {
#if PF_AVX
    if (PF_MOST_LANES >= 16 && PF_CPU_HAS("avx512f")) return &pf_avx512_kernels;
    if (PF_CPU_HAS("avx2")) return &pf_avx2_kernels;
#endif
    return &pf_baseline_kernels;
}

/* Where every step costs a whole number, a table holds 16-bit costs, and -1 for none. */
PF_INLINE bool pf_has_short_tables(const pf_weights *weights) {
    return weights->metric.diagonal == weights->metric.straight;
}

#endif
