/* Orders, and the distances that lead to their goals. Equal orders are one object, so all the
 * actors that have one share its distances.
 *
 * A whole field for each goal would take too much memory. So an order keeps copies of only the
 * blocks along its actors' ways, and a few fields are flooded for all orders in turn. The copies
 * also serve after an edit, until there is time to flood again. */
#ifndef PF_CORE_CROWD_ORDERS_H
#define PF_CORE_CROWD_ORDERS_H

#include "core/flood/field.h"
#include "core/grid/edges.h"

typedef enum { PF_GO, PF_FLEE, PF_SEND } pf_order_kind;

typedef struct {
    pf_order_kind kind;
    pf_grid *grid;
    pf_cell cell;
    pf_options options;
} pf_order_key;

/* The size of a value, as a shift. Narrow values take less of the CPU's cache. */
typedef enum { PF_16_BITS = 1, PF_32_BITS, PF_64_BITS } pf_value_width;

/* A copy of a field's block. */
typedef struct pf_distance_block {
    const struct pf_order *owner; /* NULL while it is spare */
    pf_axial corner;
    pf_cost most; /* a value above this is not known */
    pf_value_width width;
    struct pf_distance_block *next_spare;
    uint64_t values[];
} pf_distance_block;

/* Where a group may stand: the cells round its point, nearest first. */
typedef struct {
    pf_cell *items;
    size_t count, first_free;
    double radius;               /* the cost up to which cells are listed; 0 before any are */
    uint64_t revision, releases; /* the grid's and the crowd's, when they were last looked at */
    bool has_centre;
    pf_cell centre; /* what stands in for a point that cannot be reached */
} pf_places;

typedef struct pf_order {
    pf_field_extent extent; /* the widest flood since `revision` */
    uint64_t revision;      /* the grid's, when the blocks were copied */
    bool has_obstacles;
    pf_axial point; /* of the key's cell */
    pf_order_key key;
    pf_block_table table;
    pf_distance_block **blocks; /* by their numbers in the table */

    uint32_t users, hash;
    uint32_t floods;       /* since `revision` */
    int field;             /* the number of the field that it last used */
    int64_t paid;          /* the work of that field's flood so far */
    struct pf_order *next; /* in its bucket, or among the spare orders */
    pf_cell *cells;        /* the memory of the key's lists */
    pf_obstacle_map obstacles;
    pf_places places;
} pf_order;

typedef struct {
    pf_field *field;
    pf_order *owner; /* or NULL */
    uint64_t last_use;
} pf_kept_field;

/* Begin with `(pf_orders){.grid = ...}`. */
typedef struct {
    pf_grid *grid; /* the crowd's */
    pf_order **buckets, *spare;
    uint32_t bucket_count, count;
    pf_distance_block *spare_blocks[PF_64_BITS + 1];
    size_t block_bytes;
    pf_kept_field *fields; /* the first keeps nothing, and borrows the query's memory */
    int field_count;
    uint64_t use_count;
    /* The planning that may still be done in this update, in cells flooded. It is reckoned from
     * costs alone, so that no cache can change when an actor sets off. */
    int64_t budget;
} pf_orders;

enum { PF_WORK_IN_AN_UPDATE = 250000 };

/* An actor cannot stay in the air, so a goal there stands for the cell that it would fall to. */
PF_INLINE pf_cell pf_goal_on_ground(const pf_grid *grid, pf_cell goal) {
    if (PF_RARELY(grid->data->footing) && !pf_fits(grid->data, goal)) pf_landing(grid, goal, &goal);
    return goal;
}

/* Finds or makes the order, and counts one more user. Its options must be valid. */
pf_status pf_order_acquire(pf_orders *orders, const pf_order_key *key, pf_order **result);

/* Accepts NULL, and leaves it in `*released`. */
void pf_order_release(pf_orders *orders, pf_order **released);

bool pf_order_matches(const pf_order *order, const pf_order_key *key);

/* Whether several actors have it. Most use it both as their order and as their way. */
PF_INLINE bool pf_order_is_shared(const pf_order *order) {
    return order->users > 6;
}

/* Gives back the memory of its distances. */
void pf_order_forget(pf_orders *orders, pf_order *order);

/* Every order must have been released. */
void pf_orders_free(pf_orders *orders);
size_t pf_orders_bytes(const pf_orders *orders);

/* ---- Distances ---- */

PF_INLINE bool pf_order_is_stale(const pf_order *order) {
    return order->revision != order->key.grid->revision;
}

/* Makes known the distances of `cell`, where the body must fit, of the neighbours that are nearer
 * the goal, and of a way from there. */
pf_status pf_order_flood(pf_orders *orders, pf_order *order, pf_cell cell);

typedef struct {
    pf_cost value; /* PF_UNREACHED if there is no way */
    bool is_known; /* if not, `value` is a lower bound */
} pf_known_distance;

/* The offset of a point in the block, or PF_BLOCK_CELLS or more if it is not there. */
PF_INLINE uint32_t pf_offset_in_copy(const pf_distance_block *block, pf_axial point) {
    const uint32_t across = (uint32_t)(point.a - block->corner.a),
                   down = (uint32_t)(point.b - block->corner.b);
    return (across | down) < PF_BLOCK_SIDE ? down * PF_BLOCK_SIDE + across : PF_BLOCK_CELLS;
}

PF_INLINE pf_cost pf_value_in_copy(const pf_distance_block *block, uint32_t offset) {
    return block->width == PF_16_BITS   ? ((const uint16_t *)block->values)[offset]
           : block->width == PF_32_BITS ? ((const uint32_t *)block->values)[offset]
                                        : block->values[offset];
}

/* Reads the point's home block, and leaves that in `last` if there is one. */
pf_known_distance pf_look_up_distance(const pf_order *order, pf_axial point,
                                      const pf_distance_block **last);

/* `last` is NULL, or any block of the crowd's, which is tried first. */
PF_INLINE pf_known_distance pf_read_distance(const pf_order *order, pf_axial point,
                                             const pf_distance_block **last) {
    const pf_distance_block *block = *last;
    const uint32_t offset =
        block && block->owner == order ? pf_offset_in_copy(block, point) : PF_BLOCK_CELLS;
    const pf_cost value = offset < PF_BLOCK_CELLS ? pf_value_in_copy(block, offset) : PF_UNREACHED;
    if (PF_RARELY(offset == PF_BLOCK_CELLS || value > block->most))
        return pf_look_up_distance(order, point, last);
    return (pf_known_distance){value, true};
}

PF_INLINE pf_known_distance pf_known_distance_at(const pf_order *order, pf_cell cell) {
    const pf_distance_block *last = NULL;
    return pf_read_distance(order, pf_point_of(&order->key.grid->data->topology, cell), &last);
}

/* The end of an edge from `point`. Most are one vector away, which is quicker to work out. */
PF_INLINE pf_axial pf_point_across(const pf_edges *edges, pf_axial point) {
    const pf_topology *topology = &edges->data->topology;
    return PF_RARELY(edges->data->traits[edges->index] & PF_LINKED)
               ? pf_point_at(topology, edges->other)
               : pf_moved(point, pf_vector_on(topology, edges->direction), 1);
}

/* Of two steps that are equally good, the one that shortens the longer side of the way to the goal
 * leaves a choice of steps for longest. This is that side's length after a step to `point`. */
PF_INLINE int32_t pf_longer_side(const pf_order *order, pf_axial point) {
    const int32_t across = abs(order->point.a - point.a), down = abs(order->point.b - point.b);
    return order->key.kind == PF_FLEE ? 0 : PF_MAX(across, down);
}

/* In the units of its distances, with its obstacles; PF_UNREACHED if they forbid the step. */
PF_INLINE pf_cost pf_order_step_cost(const pf_order *order, const pf_edges *edges) {
    return PF_RARELY(order->has_obstacles)
               ? pf_edge_cost_among(edges, &order->obstacles, order->extent.metric)
               : pf_edge_cost(edges, order->extent.metric);
}

/* The distance of a cell where the body fits, flooding if it must, whatever the budget. */
pf_status pf_order_distance(pf_orders *orders, pf_order *order, pf_cell cell, pf_cost *value);

#endif
