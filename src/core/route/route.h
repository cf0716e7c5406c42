/* Writing routes, and following them. A route is stored as its turns. */
#ifndef PF_CORE_ROUTE_ROUTE_H
#define PF_CORE_ROUTE_ROUTE_H

#include "core/grid/obstacles.h"

/* A failed allocation is remembered, and pf_route_end reports it. */
typedef struct {
    pf_route *route;
    const pf_topology *topology;
    pf_axial point; /* where the route has reached */
    int direction;  /* of its last step */
    pf_status status;
} pf_route_writer;

PF_INLINE pf_route_writer pf_route_begin(pf_route *route, const pf_grid_data *data,
                                         pf_axial start) {
    *route = (pf_route){.turns = route->turns,
                        .stagger = data->topology.stagger,
                        .allocator = route->turns ? route->allocator : data->allocator};
    return (pf_route_writer){route, &data->topology, start, PF_NO_DIRECTION, PF_OK};
}

/* Ends the route's last run at the point that it has reached. */
PF_INLINE void pf_route_add_turn(pf_route_writer *writer) {
    pf_route *route = writer->route;
    if (PF_RARELY(PF_RESERVE(&route->allocator, route->turns, route->turn_count + 1) != PF_OK))
        writer->status = PF_NO_MEMORY;
    else
        route->turns[route->turn_count++] =
            (pf_turn){pf_cell_at(writer->topology, writer->point), route->length};
}

PF_INLINE void pf_route_add_run(pf_route_writer *writer, int direction, int32_t count) {
    if (count == 0) return;
    if (direction != writer->direction) pf_route_add_turn(writer);
    writer->point = pf_moved(writer->point, pf_vector_on(writer->topology, direction), count);
    writer->direction = direction;
    writer->route->length += count;
}

/* The same for a run that may cross seams. Each step across one has a turn at both its ends. */
void pf_route_add_wrapping_run(pf_route_writer *writer, int direction, int32_t count);

/* Adds any far edge. */
PF_INLINE void pf_route_add_link(pf_route_writer *writer, pf_axial to) {
    pf_route_add_turn(writer);
    writer->point = to;
    writer->direction = PF_NO_DIRECTION;
    writer->route->length++;
}

/* The caller sets the route's cost. */
PF_INLINE pf_status pf_route_end(pf_route_writer *writer) {
    pf_route_add_turn(writer);
    return writer->status;
}

void pf_route_reverse(pf_route *route);

/* Takes off the last step, which must not be a link. */
void pf_route_shorten(pf_route *route);

/* The last turn at or before `step`. */
size_t pf_route_turn_at(const pf_route *route, int32_t step);

/* What the route costs now from `step` on, or PF_UNREACHED if it cannot be walked. `obstacles` may
 * be NULL, here and below. */
pf_cost pf_route_cost(const pf_grid_data *data, const pf_obstacle_map *obstacles,
                      const pf_route *route, int32_t step);

/* Replaces the route by one of the same cost that looks more natural, where that is quick. */
pf_status pf_route_straighten(const pf_grid_data *data, const pf_obstacle_map *obstacles,
                              pf_route *route);

/* ---- Direct paths ---- */

/* The fewest moves between two points, walls aside, in two runs: a diagonal one (or, where no
 * diagonal serves, a horizontal one), and then a straight one. */
typedef struct {
    int directions[2];
    int32_t counts[2];
} pf_direct_path;

PF_INLINE pf_direct_path pf_direct_path_between(int moves, pf_axial from, pf_axial to) {
    const int across = PF_EAST + (to.a < from.a), down = PF_SOUTH + (to.b < from.b);
    const int32_t wide = abs(to.a - from.a), tall = abs(to.b - from.b);
    if (moves == 4) return (pf_direct_path){{across, down}, {wide, tall}};
    const int diagonal = pf_diagonal_of(across, down);
    if (moves == 6 && diagonal < PF_SOUTHWEST)
        return (pf_direct_path){{across, down}, {wide, tall}};
    return (pf_direct_path){
        {moves == 6 ? diagonal - 2 : diagonal, down + (across - down) * (wide > tall)},
        {PF_MIN(wide, tall), abs(wide - tall)}};
}

/* It crosses a seam if that is shorter, and the grid has a move across one. */
PF_INLINE pf_direct_path pf_direct_path_to(const pf_grid_data *data, pf_cell from, pf_cell to) {
    const pf_topology *topology = &data->topology;
    if (PF_RARELY(data->stats.seam_cells > 0)) to = pf_nearest_copy(topology, from, to);
    return pf_direct_path_between(topology->moves, pf_point_of(topology, from),
                                  pf_point_of(topology, to));
}

PF_INLINE pf_direct_path pf_other_way_around(pf_direct_path path) {
    return (pf_direct_path){{path.directions[1], path.directions[0]},
                            {path.counts[1], path.counts[0]}};
}

PF_INLINE bool pf_run_is_clear(const pf_grid_data *data, int32_t from, int direction,
                               int32_t count) {
    const int32_t offset = data->topology.offsets[direction];
    const uint8_t move = (uint8_t)(1 << direction), *moves = data->moves + from;
    if (abs(offset) == 1) {
        for (moves -= offset < 0 ? count - 1 : 0; count > 0; count -= PF_BYTES, moves += PF_BYTES)
            if (pf_mask_bits(pf_where_zero(pf_bytes_at(moves) & move) & pf_first_lanes(count)))
                return false;
        return true;
    }
    for (; count > 0; count--, moves += offset)
        if (!(*moves & move)) return false;
    return true;
}

PF_INLINE bool pf_direct_path_is_clear(const pf_grid_data *data, int32_t from,
                                       pf_direct_path path) {
    const int32_t corner = from + path.counts[0] * data->topology.offsets[path.directions[0]];
    return pf_run_is_clear(data, from, path.directions[0], path.counts[0]) &&
           pf_run_is_clear(data, corner, path.directions[1], path.counts[1]);
}

/* What it would cost on the cheapest ground, and so the least that any route without links can. */
PF_INLINE pf_cost pf_least_cost(const pf_grid_data *data, pf_direct_path path) {
    return (pf_cost)data->stats.cheapest *
           ((pf_cost)path.counts[0] * pf_move_unit(data->metric, path.directions[0]) +
            (pf_cost)path.counts[1] * pf_move_unit(data->metric, path.directions[1]));
}

/* PF_UNREACHED if it cannot be walked. It may cross seams. */
pf_cost pf_direct_path_cost(const pf_grid_data *data, const pf_obstacle_map *obstacles,
                            pf_axial from, pf_direct_path path);

PF_INLINE void pf_route_add_path(pf_route_writer *writer, pf_direct_path path) {
    for (int run = 0; run < 2; run++)
        if (PF_RARELY(writer->topology->wrap))
            pf_route_add_wrapping_run(writer, path.directions[run], path.counts[run]);
        else
            pf_route_add_run(writer, path.directions[run], path.counts[run]);
}

#endif
