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

/* A copy of a field's block. */
typedef struct pf_distance_block {
    pf_cost most; /* a value above this is not known */
    struct pf_distance_block *next_spare;
    uint64_t values[]; /* of 32 bits each, unless the order's extent is wide */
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
    pf_block_table table;
    pf_distance_block **blocks; /* by their numbers in the table */
    pf_field_extent extent;     /* the widest flood since `revision` */
    uint64_t revision;          /* the grid's, when the blocks were copied */
    bool has_obstacles;
    pf_order_key key;

    uint32_t users, hash;
    uint32_t floods;       /* since `revision` */
    int field;             /* the number of the field that it last used */
    int64_t paid;          /* the work of that field's flood so far */
    struct pf_order *next; /* in its bucket, or among the spare orders */
    pf_cell *cells;        /* the memory of the key's lists */
    pf_obstacle_map obstacles;
    pf_places places;
} pf_order;

enum { PF_MOST_KEPT_FIELDS = 64 };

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
    pf_distance_block *spare_blocks[2]; /* narrow and wide */
    size_t block_bytes;
    pf_kept_field *fields; /* the first keeps nothing, and borrows the query's memory */
    int field_count;
    uint64_t use_count;
    /* The planning that may still be done in this update, in cells flooded. It is reckoned from
     * costs alone, so that no cache can change when an actor sets off. */
    int64_t budget;
} pf_orders;

enum { PF_WORK_IN_AN_UPDATE = 600000 };

/* An actor cannot stay in the air, so a goal there stands for the cell that it would fall to. */
PF_INLINE pf_cell pf_goal_on_ground(const pf_grid *grid, pf_cell goal) {
    if (PF_RARELY(grid->data->footing) && !pf_fits(grid->data, goal)) pf_landing(grid, goal, &goal);
    return goal;
}

/* Finds or makes the order, and counts one more user. Its options must be valid. */
pf_status pf_order_acquire(pf_orders *orders, const pf_order_key *key, pf_order **order);

/* Accepts NULL, and leaves it in `*order`. */
void pf_order_release(pf_orders *orders, pf_order **order);

bool pf_order_matches(const pf_order *order, const pf_order_key *key);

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

/* Reads an order's distances, quickest when each cell is near the last. A flood spoils it. */
typedef struct {
    const pf_order *order;
    const pf_distance_block *block; /* or NULL */
    pf_axial corner;
} pf_distance_reader;

typedef struct {
    pf_cost value; /* PF_UNREACHED if there is no way */
    bool is_known; /* if not, `value` is a lower bound */
} pf_known_distance;

PF_INLINE pf_known_distance pf_read_distance(pf_distance_reader *reader, pf_cell cell) {
    const pf_order *order = reader->order;
    const pf_axial point = pf_point_of(&order->key.grid->data->topology, cell);
    if (!reader->block || ((uint32_t)(point.a - reader->corner.a) |
                           (uint32_t)(point.b - reader->corner.b)) >= PF_BLOCK_SIDE) {
        const pf_block_position position = pf_home_block(point);
        const uint32_t number = pf_block_table_find(&order->table, position);
        if (!number) return (pf_known_distance){0, false};
        reader->block = order->blocks[number];
        reader->corner = pf_block_corner(position);
    }
    const pf_distance_block *block = reader->block;
    const int offset = (point.b - reader->corner.b) * PF_BLOCK_SIDE + point.a - reader->corner.a;
    const pf_cost value = PF_RARELY(order->extent.is_wide)
                              ? block->values[offset]
                              : ((const uint32_t *)block->values)[offset];
    if (value <= block->most) return (pf_known_distance){value, true};
    if (order->extent.is_complete && block->most == order->extent.most)
        return (pf_known_distance){PF_UNREACHED, true};
    return (pf_known_distance){block->most + 1, false};
}

PF_INLINE pf_known_distance pf_known_distance_at(const pf_order *order, pf_cell cell) {
    return pf_read_distance(&(pf_distance_reader){.order = order}, cell);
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
