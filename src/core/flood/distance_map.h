/* The flood: the cost between some sources and every cell, worked out only as far as it is read.
 *
 * It is a label-correcting form of Dijkstra's algorithm over blocks or, with a heuristic, of A*. A
 * block waits in the queue while some lane of its border has been lowered by a neighbour. Expanding
 * it lowers the rest of its border, by its table or by flooding its cells. Invariant: every cost is
 * that of a real path, and one that is no higher than the least key in the queue, less its
 * heuristic, is the cheapest.
 *
 * Costs are "values" here: whole numbers in the map's own units. They take 32 bits while those rank
 * routes exactly, and else 64, so the width never changes an answer. */
#ifndef PF_CORE_FLOOD_DISTANCE_MAP_H
#define PF_CORE_FLOOD_DISTANCE_MAP_H

#include "core/flood/block_queue.h"
#include "core/grid/aligned.h"

/* In the queue of a sparse map. */
typedef struct {
    pf_cost key;
    uint32_t number; /* the index of a cell */
    uint32_t value;  /* the low half of that cell's, which tells if the entry is old */
} pf_flood_entry;

typedef struct {
    pf_sense sense; /* PF_FORWARD gives the costs from the sources, and PF_BACKWARD those to them */
    pf_cost limit;  /* in the grid's units */
    const pf_obstacle_map *obstacles; /* or NULL */
    bool is_wide;
    bool has_fractions; /* of a step, in its sources' costs; PF_NARROW_UNIT is then its unit */
    bool keeps_cells;   /* all its cells will be read */
    bool has_one_route; /* will be read, so no cells need be kept for another */
    int32_t last_block; /* the id of the one in which that route probably ends */
    bool builds_rows;   /* of tables, as soon as they are needed */
    pf_metric metric;   /* zeroed for the map's own; if set, `limit` is in these units */
} pf_flood_options;

/* See air.h. */
typedef struct {
    int32_t index;
    pf_cost value;
} pf_air_source;

/* Zeroed, it is ready for pf_flood_begin. It keeps its memory from one flood to the next. */
typedef struct pf_distance_map {
    pf_blocks *blocks;
    pf_flood_options options;
    const pf_kernels *kernels;
    pf_flood_rules rules;
    pf_cost key;    /* no waiting block has a lower one */
    bool is_sparse; /* see sparse.h */
    bool uses_tables, was_bounded;
    bool has_costly_sources; /* some begin above 0 */
    pf_status status; /* once memory has run out, the map is of no use until it begins again */
    int64_t work; /* rises by about one for each cell that a plain BFS would reach in the time */

    pf_flood_nodes nodes;
    pf_block_queue open;
    pf_aligned interiors;
    size_t interior_size;
    uint32_t interior_count;
    pf_flood_entry *queue; /* of a sparse map */
    size_t queue_size;
    pf_air_source *air_sources;
    size_t air_source_count;
} pf_distance_map;

void pf_flood_begin(pf_distance_map *map, pf_blocks *blocks, pf_flood_options flood);

/* Forgets the last flood, so that the next one need not spend the time. */
void pf_flood_clear(pf_distance_map *map);

void pf_flood_free(pf_distance_map *map, const pf_allocator *allocator);
size_t pf_flood_bytes(const pf_distance_map *map);

/* The source begins at `cost`, in the grid's units. `key` is a lower bound on the value that any
 * route from it adds to that. A solid source takes effect if an edit opens it. */
void pf_flood_add_source(pf_distance_map *map, pf_cell cell, pf_cost cost, pf_cost key);

/* Whether a source at this point begins at this value. */
bool pf_flood_begins_at(const pf_distance_map *map, pf_axial point, pf_cost value);

/* Expands blocks until no key is at most `most`. */
void pf_flood_up_to(pf_distance_map *map, pf_cost most);

void pf_flood_finish(pf_distance_map *map);

/* The final value of a point of the grid, or PF_UNREACHED. This floods as far as it must. */
pf_cost pf_flood_read(pf_distance_map *map, pf_axial point);

/* Every cell that a finished map has reached is in `box`, and in no column or row of `gap`. The gap
 * keeps this small for a map that has crossed a seam. */
typedef struct {
    pf_box box, gap;
} pf_flood_extent;

pf_flood_extent pf_flood_extent_of(const pf_distance_map *map);

/* Builds every table, as far as their share of memory allows. `map` is working memory. */
pf_status pf_flood_build_tables(pf_distance_map *map, pf_blocks *blocks);

/* Whether a map that can expand no more may have left cells unreached only because its lanes are
 * narrow. */
bool pf_flood_may_have_overflowed(const pf_distance_map *map);

/* Takes back what the grid's edits since `edit_count` have made untrue, and queues their blocks.
 * Fails near links, among jumps, if memory runs out, or if it is as quick to begin again. */
bool pf_flood_repair(pf_distance_map *map, uint64_t edit_count);

/* Between the grid's units and the map's own. The second rounds up. */
pf_cost pf_flood_cost(const pf_distance_map *map, pf_cost value);
pf_cost pf_flood_value(const pf_distance_map *map, pf_cost cost);

/* ---- Blocks. Adding or expanding one may move every node. ---- */

PF_INLINE void *pf_interior_at(const pf_distance_map *map, uint32_t number) {
    return map->interiors.bytes + (number - 1) * map->interior_size;
}

PF_INLINE void *pf_cells_of(const pf_distance_map *map, const pf_flood_node *node) {
    return pf_interior_at(map, node->interior);
}

/* The waiting block that has the least key, among those that have been reached; or NULL. */
pf_flood_node *pf_flood_first_block(const pf_distance_map *map);

/* Marks the block as reached. NULL if memory runs out. */
pf_flood_node *pf_flood_add_node(pf_distance_map *map, pf_block_position position);

/* Gives the block somewhere to keep its cells' values, and so has it flooded when it is expanded.
 * `node` may be NULL, and so may the result. */
void *pf_flood_keep_cells(pf_distance_map *map, pf_flood_node *node);

/* Queues a block whose cells the caller has lowered, the lowest of them to `key`. */
void pf_flood_seed(pf_distance_map *map, pf_flood_node *node, pf_cost key);

/* Records that memory has run out. Returns NULL. */
void *pf_flood_fail(pf_distance_map *map);

/* These give NULL or false if memory runs out. */
PF_INLINE pf_block *pf_flood_block_of(pf_distance_map *map, const pf_flood_node *node) {
    pf_block *block = pf_get_block(map->blocks, node->address.id, node->address.position);
    return block ? block : pf_flood_fail(map);
}

const pf_block *pf_flood_view(pf_distance_map *map, const pf_flood_node *node, pf_block_view *view);

/* If the block has sources, the job must have values, and those are lowered to the sources' own. */
bool pf_flood_block(pf_distance_map *map, const pf_flood_node *node, const pf_block_flood *job);

/* The cells' values that follow from the border as it is now. */
const void *pf_flood_fill_cells(pf_distance_map *map, pf_flood_node *node);

/* Floods the block's cells, and gives the values that expanding it would offer its border. */
bool pf_flood_preview(pf_distance_map *map, pf_flood_node *node, void *border);

PF_INLINE const void *pf_flood_cells(pf_distance_map *map, pf_flood_node *node) {
    return node->is_flooded ? pf_cells_of(map, node) : pf_flood_fill_cells(map, node);
}

/* One of a border's or an interior's values. */
PF_INLINE pf_cost pf_lane_in(const pf_distance_map *map, const void *values, int i) {
    return map->options.is_wide ? ((const uint64_t *)values)[i] : ((const uint32_t *)values)[i];
}

/* The same, but PF_UNREACHED if it is past the bound. */
PF_INLINE pf_cost pf_value_in(const pf_distance_map *map, const void *values, int i) {
    const pf_cost value = pf_lane_in(map, values, i);
    return value <= map->rules.bound ? value : PF_UNREACHED;
}

PF_INLINE void pf_set_value(const pf_distance_map *map, void *values, int i, pf_cost value) {
    if (map->options.is_wide)
        ((uint64_t *)values)[i] = value;
    else
        ((uint32_t *)values)[i] = (uint32_t)value;
}

/* ---- The parts of an expansion that are not in its inner loop ---- */

/* Refills the near pile. Fails if no key is at most `most`. */
bool pf_flood_advance(pf_distance_map *map, pf_cost most);

/* The block's table, if that may be used, and has or can be given the rows of its changed lanes. */
const void *pf_flood_table_for(pf_distance_map *map, const pf_flood_node *node);

/* Floods the block, and gives the values that it offers its border. */
bool pf_flood_cross(pf_distance_map *map, pf_flood_node *node, void *border);
void pf_flood_follow_far_edges(pf_distance_map *map, pf_flood_node *node);

/* Room for a border, or for cells, of either width. */
typedef struct {
    _Alignas(PF_CACHE_LINE) uint64_t room[PF_BORDER_LANES];
} pf_border_buffer;

typedef struct {
    _Alignas(PF_CACHE_LINE) uint64_t room[PF_BLOCK_CELLS];
} pf_cell_buffer;

/* A convergent of the square root of 2. It ranks routes exactly while what they pay for diagonals
 * is less than its denominator, and so while they cost less than its numerator. */
enum { PF_NARROW_UNIT = 33461, PF_NARROW_ROOT_TWO = 47321 };
#define PF_NARROW_LIMIT ((pf_cost)PF_NARROW_UNIT * PF_NARROW_ROOT_TWO - 1)

/* Only diagonals leave a remainder, so it tells how much was paid for them, modulo the unit. */
PF_INLINE uint32_t pf_narrow_residue(pf_cost value) {
    /* The inverse of PF_NARROW_ROOT_TWO, modulo PF_NARROW_UNIT. */
    enum { INVERSE = 2 * PF_NARROW_UNIT - PF_NARROW_ROOT_TWO };
    return (uint32_t)(value % PF_NARROW_UNIT) * INVERSE % PF_NARROW_UNIT;
}

PF_INLINE pf_metric pf_narrow_metric(const pf_grid_data *data) {
    return data->metric.diagonal == PF_UNIT ? (pf_metric){1, 1}
                                            : (pf_metric){PF_NARROW_UNIT, PF_NARROW_ROOT_TWO};
}

#endif
