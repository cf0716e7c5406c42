/* A grid's data: its terrain, links and fences, and the moves that follow from them. Clones share
 * one until either is edited.
 *
 * A big body is placed by its top-left cell. Its size, the corner rule, one-way cells and fences
 * are all folded into `cost` and `moves`, which are all that a search reads of the terrain. */
#ifndef PF_CORE_GRID_DATA_H
#define PF_CORE_GRID_DATA_H

#include "core/grid/cost.h"
#include "core/grid/links.h"
#include "core/grid/topology.h"

/* Traits beside the public ones. */
enum {
    PF_PUBLIC_TRAITS = PF_ANY_ONEWAY | PF_OPAQUE,
    PF_LINKED = 32,  /* a link may begin or end here */
    PF_AVOIDED = 64, /* these three are set only by flood/overlay.c */
    PF_BLOCKED = 128,
    PF_THREAT = 128, /* on floor, which a blocked cell is not */
};

/* A threat's own cell costs this much more, so that a fugitive steps around it where it can. */
enum { PF_THREAT_COST = 3 };

/* The search is chosen by these, so they describe the present cells and nothing of their past. */
typedef struct {
    int32_t floor; /* cells where the body fits */
    int32_t by_cost[UINT8_MAX + 1];
    int32_t cheapest;
    int32_t oneways;
    int32_t islands; /* separate walls in the floor, less the floor's own separate parts */
} pf_grid_stats;

typedef struct {
    size_t references;
    pf_allocator allocator;
    pf_movement movement;
    pf_topology topology;
    pf_metric metric;

    /* Planes of a byte for each index. All but `fences` lie in the allocation of `ground`. */
    uint8_t *ground; /* the terrain's cost */
    uint8_t *traits;
    uint8_t *cost;   /* `ground` where the body fits, else 0 */
    uint8_t *moves;  /* a bit for each direction in which a step can be taken */
    uint8_t *fences; /* a bit for each direction that is fenced off; NULL if none is */
    pf_links links;
    pf_grid_stats stats;

    /* Set only by flood/overlay.c. */
    int32_t avoid_cost;
    bool has_threats, overlaid;
} pf_grid_data;

/* The caches belong with the data, and are shared as long as it is. All clones share the rest. */
struct pf_grid {
    pf_grid_data *data;
    struct pf_caches *caches;
    struct pf_query *query;
    struct pf_flood_memory *flood_memory; /* the query's */
    uint64_t revision;
};

/* `terrain` is as for pf_grid_create. `fences` and `links` are copied, and may be NULL. */
pf_status pf_data_create(const pf_allocator *allocator, const pf_topology *topology,
                         pf_movement movement, const pf_terrain *terrain, const uint8_t *fences,
                         const pf_links *links, pf_grid_data **data);
pf_status pf_data_copy(const pf_grid_data *data, pf_grid_data **copy);

/* Accepts NULL. */
void pf_data_destroy(pf_grid_data *data);
size_t pf_data_bytes(const pf_grid_data *data);

/* What an edit changed. The caches are told nothing else. */
typedef struct {
    enum { PF_TERRAIN_EDIT, PF_LINK_EDIT, PF_FENCE_EDIT } kind;
    pf_cell cell, other;      /* `other` is the end of a link */
    pf_box box;               /* holds every cell whose `cost` or `moves` may have changed */
    pf_terrain before, after; /* of a link, the costs say only whether it exists */
    unsigned moves_before;
} pf_grid_edit;

/* These take cells of the grid, and fill in `edit`. A fence goes between neighbours. */
void pf_data_set_terrain(pf_grid_data *data, pf_cell cell, pf_terrain terrain, pf_grid_edit *edit);
pf_status pf_data_set_link(pf_grid_data *data, pf_cell from, pf_cell to, int32_t cost,
                           pf_grid_edit *edit);
pf_status pf_data_add_fence(pf_grid_data *data, pf_cell cell, int direction, pf_grid_edit *edit);

/* Works out `cost` and `moves` again for the cells in `box`. */
void pf_derive_moves(pf_grid_data *data, pf_box box);

/* The cells whose `cost` or `moves` depend on this cell's terrain. */
pf_box pf_box_affected_by(const pf_grid_data *data, pf_cell cell);

/* The moves that a cell would have if the body fitted there. */
unsigned pf_moves_out_of_wall(const pf_grid_data *data, int32_t index);

PF_INLINE pf_terrain pf_terrain_at(const pf_grid_data *data, int32_t index) {
    return (pf_terrain){data->ground[index], data->traits[index] & PF_PUBLIC_TRAITS};
}

PF_INLINE bool pf_same_terrain(pf_terrain one, pf_terrain other) {
    return one.cost == other.cost && one.traits == other.traits;
}

/* The positions at which the body would cover this cell. */
PF_INLINE pf_box pf_box_covering(const pf_grid_data *data, pf_cell cell) {
    return pf_box_grown(&data->topology, (pf_box){cell, cell}, data->movement.size - 1, 0);
}

PF_INLINE bool pf_body_covers(const pf_grid_data *data, pf_cell position, pf_cell cell) {
    const uint32_t size = (uint32_t)data->movement.size;
    return (uint32_t)cell.x - (uint32_t)position.x < size &&
           (uint32_t)cell.y - (uint32_t)position.y < size;
}

/* The corner rule: whether a diagonal step may pass between two cells, this many of them free. */
PF_INLINE bool pf_may_pass(const pf_grid_data *data, int free_sides) {
    return free_sides + (int)data->movement.corners >= 2;
}

PF_INLINE bool pf_has_one_cost(const pf_grid_data *data) {
    return data->stats.by_cost[data->stats.cheapest] == data->stats.floor;
}

/* Whether every cell costs the same to enter, avoided ones included. */
PF_INLINE bool pf_has_one_entry_cost(const pf_grid_data *data) {
    return pf_has_one_cost(data) && data->avoid_cost == 0 && !data->has_threats;
}

/* Whether all steps cost the same, so that counting them is enough. */
PF_INLINE bool pf_has_equal_steps(const pf_grid_data *data) {
    return pf_has_one_entry_cost(data) && data->links.count == 0 &&
           data->metric.diagonal == data->metric.straight;
}

/* Whether a search or flood up to `limit` stays in a small part of the grid. */
PF_INLINE bool pf_is_local(const pf_grid_data *data, pf_cost limit) {
    const int32_t span = (data->topology.width + data->topology.height) / 2;
    return limit < PF_UNIT * (pf_cost)(span * data->stats.cheapest);
}

/* Whether the cell is on the grid and the body fits there. */
PF_INLINE bool pf_fits(const pf_grid_data *data, pf_cell cell) {
    return pf_contains(&data->topology, cell) && data->cost[pf_index_of(&data->topology, cell)];
}

#endif
