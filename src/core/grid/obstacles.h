/* A query's blocked and avoided cells, as bits for each block that has any. They stand beside the
 * grid, so that no query writes to it. They only make routes costlier, so every heuristic stays
 * admissible. */
#ifndef PF_CORE_GRID_OBSTACLES_H
#define PF_CORE_GRID_OBSTACLES_H

#include "core/grid/block_table.h"
#include "core/grid/edges.h"

typedef enum {
    PF_AVOIDED,
    PF_THREATENED,
    PF_CLOSED,  /* the body would cover a blocked cell */
    PF_BLOCKED, /* the cell itself, from which PF_CLOSED is worked out */
    PF_STOP,    /* no step leaves it; only in a forward flood */
    PF_OBSTACLE_KINDS,
    PF_SURCHARGE_KINDS = PF_CLOSED,
} pf_obstacle_kind;

typedef struct {
    pf_block_bits of[PF_OBSTACLE_KINDS];
} pf_block_obstacles;

/* Zeroed, it is empty. */
typedef struct pf_obstacle_map {
    const struct pf_obstacle_map *base; /* or NULL: has the blocks that this one lacks */
    pf_block_table table;
    pf_block_obstacles *blocks;             /* by their numbers in the table */
    int32_t surcharges[PF_SURCHARGE_KINDS]; /* 0 for a kind that is not there */
} pf_obstacle_map;

/* A pf_crowd begins with this, so that queries can block its bodies and know no more of it. */
typedef struct {
    /* Both fail with PF_BAD_ARGUMENT if the grid is not of the crowd's shape. */
    pf_status (*get_map)(pf_crowd *crowd, const pf_grid_data *data, const pf_obstacle_map **map);
    pf_status (*get_cells)(pf_crowd *crowd, const pf_grid_data *data, pf_cells *cells);
} pf_obstacle_source;

PF_INLINE const pf_obstacle_source *pf_source_of(const pf_crowd *crowd) {
    return (const pf_obstacle_source *)crowd;
}

/* PF_BAD_ARGUMENT if a query's options are past their limits. */
pf_status pf_check_options(const pf_grid_data *data, const pf_options *options, size_t goal_count);

PF_INLINE bool pf_any_obstacles(pf_obstacles obstacles) {
    return obstacles.blocked.count + obstacles.avoid.count + obstacles.threats.count +
               obstacles.stop.count >
           0;
}

/* Replaces what the map holds. Nothing is blocked under a body that stands on one of the `spared`
 * lists, and nothing stops one that stands on the first. An `avoid_cost` of 0 is the default. */
pf_status pf_obstacle_map_fill(pf_obstacle_map *map, const pf_grid_data *data,
                               pf_obstacles obstacles, int32_t avoid_cost,
                               const pf_cells spared[2]);

/* The same on top of `base`, whose cells are blocked too. It must not change while this is used. */
pf_status pf_obstacle_map_fill_over(pf_obstacle_map *map, const pf_obstacle_map *base,
                                    const pf_grid_data *data, pf_obstacles obstacles,
                                    int32_t avoid_cost, const pf_cells spared[2]);

/* Blocks one cell of a map that serves as a base, or frees it. */
pf_status pf_obstacle_map_block(pf_obstacle_map *map, const pf_grid_data *data, pf_cell cell,
                                bool is_blocked);

void pf_obstacle_map_free(pf_obstacle_map *map, const pf_allocator *allocator);
size_t pf_obstacle_map_bytes(const pf_obstacle_map *map);

/* NULL if the block has none. `map` may be NULL, here and below. */
PF_INLINE const pf_block_obstacles *pf_obstacles_in(const pf_obstacle_map *map,
                                                    pf_block_position block) {
    if (!map) return NULL;
    uint32_t number = pf_block_table_find(&map->table, block);
    if (number || !map->base) return number ? &map->blocks[number] : NULL;
    number = pf_block_table_find(&map->base->table, block);
    const pf_block_obstacles *obstacles = number ? &map->base->blocks[number] : NULL;
    return obstacles && memcmp(&obstacles->of[PF_CLOSED], &(pf_block_bits){0},
                               sizeof(pf_block_bits)) != 0
               ? obstacles
               : NULL;
}

/* A bit for each pf_obstacle_kind that is at a point of the grid. */
unsigned pf_obstacles_at(const pf_obstacle_map *map, pf_axial point);

/* On square cells. */
bool pf_has_obstacle_in(const pf_obstacle_map *map, pf_box box);

/* What obstacles add to the cost of a move between two positions; negative if they forbid it. */
int32_t pf_surcharge_between(const pf_grid_data *data, const pf_obstacle_map *map, int32_t from,
                             int32_t to);

/* An obstacle on a walk can call for any jump. */
PF_INLINE pf_jump_set pf_jumps_among(const pf_obstacle_map *map) {
    return map ? PF_ALL_JUMPS : PF_NEEDED_JUMPS;
}

/* Whether a jump's cheapest arc may pass an obstacle. If not, it costs what it does without them.
 */
bool pf_may_meet_obstacles(const pf_edges *jump, const pf_obstacle_map *map);

/* The cheapest jump or fall between two positions, or PF_UNREACHED. This is slow. */
pf_cost pf_flight_cost(const pf_grid_data *data, const pf_obstacle_map *map, int32_t from,
                       int32_t to, pf_metric metric);

/* What an edge costs among the obstacles, or PF_UNREACHED if they forbid it. */
pf_cost pf_edge_cost_among(const pf_edges *edge, const pf_obstacle_map *map, pf_metric metric);

/* The cheapest far edge from one cell to another, in the grid's units; or PF_UNREACHED. */
pf_cost pf_far_edge_cost(const pf_grid_data *data, const pf_obstacle_map *map, int32_t from,
                         int32_t to);

/* The cost of `count` moves in a direction from a point of the grid or of a copy, or PF_UNREACHED
 * if one cannot be taken. They may cross seams. */
pf_cost pf_run_cost(const pf_grid_data *data, const pf_obstacle_map *map, pf_axial from,
                    int direction, int32_t count);

#endif
