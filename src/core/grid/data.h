/* A grid's data: its terrain, links and fences, and the moves that follow from them. Clones share
 * one until either is edited.
 *
 * A big body is placed by its top-left cell. Its size, the corner rule, one-way cells and fences
 * are all folded into `cost` and `moves`, which are all that a search reads of the terrain. A seam
 * is where two edges of a grid that wraps join. The moves across one are kept apart, so that each
 * of the others is a fixed offset.
 *
 * Seen from the side, a body is placed by its bottom-left cell. `cost` and `moves` are then cut
 * down to the cells that hold it (footing.h), and jumps join those (jumps.h). */
#ifndef PF_CORE_GRID_DATA_H
#define PF_CORE_GRID_DATA_H

#include "core/grid/bytes.h"
#include "core/grid/cost.h"
#include "core/grid/links.h"
#include "core/grid/topology.h"

/* Traits beside the public ones. */
enum {
    PF_PUBLIC_TRAITS = PF_ANY_ONEWAY | PF_OPAQUE,
    PF_LINKED = 32,  /* a link or a move across a seam may begin or end here */
    PF_AT_SEAM = 64, /* it has pf_seam_directions */
};

/* The search is chosen by these, so they describe the present cells and nothing of their past. */
typedef struct {
    int32_t floor; /* cells where the body fits */
    int32_t by_cost[UINT8_MAX + 1];
    int32_t cheapest;
    int32_t oneways;    /* and one more for gravity, if the grid is seen from the side */
    int32_t fenced;     /* cells with a bit in `fences` */
    int32_t lone_steps; /* with 8 moves, the ends of forbidden steps and of fences on diagonals */
    int32_t seam_cells; /* that have a move across a seam */
    int32_t islands;    /* separate walls in the floor, less the floor's own separate parts */
} pf_grid_stats;

typedef struct {
    uint8_t *cost, *moves, *seam_moves;
} pf_move_planes;

typedef struct {
    size_t references;
    pf_allocator allocator;
    pf_movement movement;
    pf_topology topology;
    pf_metric metric;

    /* Planes of a byte for each index. All but `fences` lie in the allocation of `ground`. */
    uint8_t *ground; /* the terrain's cost */
    uint8_t *traits;
    uint8_t *cost;       /* `ground` where the body fits, else 0 */
    uint8_t *moves;      /* a bit for each direction in which a step can be taken */
    uint8_t *seam_moves; /* the same for pf_seam_directions; NULL if the grid does not wrap */
    uint8_t *fences;     /* a bit for each direction that is closed (see fences.h); may be NULL */
    pf_links links;
    pf_grid_stats stats;

    /* The three planes as they are for a body that flies, which is what `stats` count. From above
     * they are the same planes, and the rest is NULL. */
    pf_move_planes flying;
    uint8_t *features, *footing, *footing_bits;
    struct pf_jump_lists *jumps; /* one for each pf_jump_set; queries fill them in */
} pf_grid_data;

/* The blocks and caches are derived from the data, and shared with it. The query object is shared
 * by all clones. */
struct pf_grid {
    pf_grid_data *data;
    struct pf_blocks *blocks;
    struct pf_caches *caches;
    struct pf_query *query;
    uint64_t revision;
};

/* `terrain` is as for pf_grid_create. `fences` and `links` are copied, and may be NULL. */
pf_status pf_data_create(const pf_allocator *allocator, const pf_topology *topology,
                         pf_movement movement, const pf_terrain *terrain, const uint8_t *fences,
                         const pf_links *links, pf_grid_data **result);
pf_status pf_data_copy(const pf_grid_data *data, pf_grid_data **copy);

/* Accepts NULL. */
void pf_data_destroy(pf_grid_data *data);
size_t pf_data_bytes(const pf_grid_data *data);

/* What an edit changed. The caches are told nothing else. */
typedef struct {
    enum { PF_TERRAIN_EDIT, PF_LINK_EDIT, PF_FENCE_EDIT } kind;
    pf_cell cell, other;      /* `other` is the end of a link */
    pf_boxes boxes;           /* hold every cell whose `cost` or moves may have changed */
    pf_terrain before, after; /* of a link or a fence, the costs say only if a way opens */
    bool cuts_nothing_off;    /* it is known that cells which were joined still are */
} pf_grid_edit;

PF_INLINE bool pf_may_add_steps(const pf_grid_edit *edit) {
    return (edit->before.traits ^ edit->after.traits) & PF_ANY_ONEWAY ||
           (edit->after.cost && !edit->before.cost);
}

PF_INLINE bool pf_may_shorten_routes(const pf_grid_edit *edit) {
    return pf_may_add_steps(edit) || (edit->after.cost && edit->after.cost < edit->before.cost);
}

/* These take cells of the grid, and fill in `edit`. */
void pf_data_set_terrain(pf_grid_data *data, pf_cell cell, pf_terrain terrain, pf_grid_edit *edit);
pf_status pf_data_set_link(pf_grid_data *data, pf_cell from, pf_cell to, int32_t cost,
                           pf_grid_edit *edit);

/* The index one move away, across a seam too. Off the grid, it is one that is solid. */
PF_INLINE int32_t pf_neighbour(const pf_grid_data *data, int32_t index, int direction) {
    if (PF_RARELY(data->traits[index] & PF_AT_SEAM))
        return pf_wrapped_neighbour(&data->topology, index, direction);
    return index + data->topology.offsets[direction];
}

/* A bit for each direction from one cell to another. Only a grid that wraps, and is at most two
 * moves around, has more than one. */
unsigned pf_directions_between(const pf_grid_data *data, int32_t from, int32_t to);

/* The moves that a cell would have if the body fitted there. */
unsigned pf_moves_out_of_wall(const pf_grid_data *data, int32_t index);

PF_INLINE pf_terrain pf_terrain_at(const pf_grid_data *data, int32_t index) {
    const uint8_t feature = PF_RARELY(data->features) ? data->features[index] : 0;
    return (pf_terrain){data->ground[index], (data->traits[index] & PF_PUBLIC_TRAITS) | feature};
}

/* The terrain as the grid would keep it. */
PF_INLINE pf_terrain pf_kept_terrain(const pf_grid_data *data, pf_terrain terrain) {
    if (!data->features) return (pf_terrain){terrain.cost, terrain.traits & PF_PUBLIC_TRAITS};
    return (pf_terrain){(terrain.traits & PF_FEATURE) == PF_HAZARD ? 0 : terrain.cost,
                        terrain.traits};
}

PF_INLINE bool pf_same_terrain(pf_terrain one, pf_terrain other) {
    return one.cost == other.cost && one.traits == other.traits;
}

/* The cells that a body covers, as offsets from its position. */
PF_INLINE pf_box pf_body_box(const pf_movement *movement) {
    const pf_body body = pf_body_of(*movement);
    return (pf_box){{0, -body.rise}, {body.width - 1, body.height - 1 - body.rise}};
}

/* The positions at which the body would cover a cell, as offsets from that. */
PF_INLINE pf_box pf_covering_box(const pf_movement *movement) {
    const pf_box body = pf_body_box(movement);
    return (pf_box){{-body.last.x, -body.last.y}, {-body.first.x, -body.first.y}};
}

PF_INLINE bool pf_is_big(const pf_movement *movement) {
    return movement->size > 1 || movement->height > 1;
}

PF_INLINE pf_boxes pf_boxes_covering(const pf_grid_data *data, pf_cell cell) {
    return pf_boxes_grown(&data->topology,
                          pf_box_sum((pf_box){cell, cell}, pf_covering_box(&data->movement)), 0, 0);
}

PF_INLINE bool pf_body_covers(const pf_grid_data *data, pf_cell position, pf_cell cell) {
    const pf_box body = pf_body_box(&data->movement);
    if (PF_RARELY(data->topology.wrap) && pf_contains(&data->topology, cell)) {
        cell = pf_wrapped(&data->topology, (pf_cell){cell.x - position.x, cell.y - position.y});
        position = (pf_cell){0, 0};
    }
    return (uint32_t)cell.x - (uint32_t)position.x <= (uint32_t)body.last.x &&
           (uint32_t)cell.y - (uint32_t)position.y - (uint32_t)body.first.y <=
               (uint32_t)(body.last.y - body.first.y);
}

/* The corner rule: whether a diagonal step may pass between two cells, this many of them free. */
PF_INLINE bool pf_may_pass(const pf_grid_data *data, int free_sides) {
    return free_sides + (int)data->movement.corners >= 2;
}

PF_INLINE bool pf_has_one_cost(const pf_grid_data *data) {
    return data->stats.by_cost[data->stats.cheapest] == data->stats.floor;
}

/* Whether moves cross a seam of a grid so small that two cells may not tell which move joins them.
 */
PF_INLINE bool pf_wraps_tightly(const pf_grid_data *data) {
    enum { LEAST_AROUND = 5 };
    const pf_topology *topology = &data->topology;
    return PF_RARELY(data->stats.seam_cells > 0) &&
           ((topology->wrap & PF_WRAP_X && topology->width < LEAST_AROUND) ||
            (topology->wrap & PF_WRAP_Y && topology->height < LEAST_AROUND));
}

/* Whether the searches of plain floor can take the fences for walls with no thickness. */
PF_INLINE bool pf_has_plain_fences(const pf_grid_data *data) {
    return data->stats.fenced == 0 || (data->stats.lone_steps == 0 && data->stats.seam_cells == 0);
}

/* Square cells of one cost, with only walls and fences in the way and no corner to be cut. */
PF_INLINE bool pf_is_plain(const pf_grid_data *data) {
    return pf_has_one_cost(data) && data->links.count == 0 && data->stats.oneways == 0 &&
           !pf_wraps_tightly(data) && pf_has_plain_fences(data) &&
           data->topology.stagger == PF_UNSTAGGERED &&
           (data->topology.moves == 4 || data->movement.corners == PF_CORNERS_NEVER);
}

/* The moves of sixteen cells that lead to floor and keep to the corner rule. */
PF_INLINE pf_bytes pf_open_moves(const uint8_t *costs, const int32_t *offsets, int directions,
                                 pf_corners corners) {
    pf_bytes open[PF_DIRECTIONS], moves = {0};
    PF_UNROLL(8)
    for (int direction = 0; direction < directions; direction++) {
        open[direction] = pf_where_set(pf_bytes_at(costs + offsets[direction]));
        if (direction >= PF_SOUTHEAST && corners != PF_CORNERS_BOTH) {
            const pf_bytes across = open[pf_side_across(direction)],
                           down = open[pf_side_down(direction)];
            open[direction] &= corners == PF_CORNERS_ONE ? across | down : across & down;
        }
        moves |= open[direction] & (uint8_t)(1 << direction);
    }
    return moves;
}

/* Hexagons have no corners to cut. */
PF_INLINE pf_corners pf_corner_rule(const pf_grid_data *data) {
    return data->topology.moves == 6 ? PF_CORNERS_BOTH : data->movement.corners;
}

/* Whether the cell is on the grid and the body fits there, if only in the air. */
PF_INLINE bool pf_has_room(const pf_grid_data *data, pf_cell cell) {
    return pf_contains(&data->topology, cell) &&
           data->flying.cost[pf_index_of(&data->topology, cell)];
}

/* The same, but not in the air. Only such a cell has edges. */
PF_INLINE bool pf_fits(const pf_grid_data *data, pf_cell cell) {
    return pf_contains(&data->topology, cell) && data->cost[pf_index_of(&data->topology, cell)];
}

#endif
