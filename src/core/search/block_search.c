/* A* over blocks: a distance map from the goals, steered by the heuristic towards the start, and
 * then a walk down it. Invariant: for a route, every block whose key is at most the route's cost is
 * expanded, so each lane on any cheapest route has its true cost, however good the heuristic is. */
#include "core/flood/descent.h"
#include "core/flood/sparse.h"
#include "core/search/heuristic.h"
#include "core/search/request.h"

/* Negative off the grid. */
static int32_t block_id_of(const pf_request *request, pf_cell cell) {
    const pf_topology *topology = &request->data->topology;
    return pf_contains(topology, cell)
               ? pf_block_id(request->blocks, pf_home_block(pf_point_of(topology, cell)))
               : -1;
}

/* Asks the CPU for what the search first reads of a block at one of its ends. */
static void prefetch_end(const pf_request *request, int32_t id) {
    if (id < 0 || request->data->jumps) return;
    const pf_block_landmarks *landmarks = &request->caches->block_landmarks;
    const pf_block_address address = {.id = id};
    pf_prefetch_block(request->blocks->by_id[id]);
    for (int i = 0; i < landmarks->count; i++) {
        PF_PREFETCH(landmarks->values[i] + pf_side_start(address, PF_WEST));
        PF_PREFETCH(landmarks->values[i] + pf_side_start(address, PF_NORTH));
    }
}

static void add_ends(pf_request *request, pf_cells goals) {
    const pf_grid_data *data = request->data;
    pf_distance_map *map = &request->query->map;
    for (size_t i = 0; i < goals.count; i++) {
        const pf_cost extra = pf_whole_extra_cost(request, i);
        if (extra == PF_UNREACHED) continue;
        pf_disc disc = pf_disc_around(&data->topology, goals.items[i], request->within);
        for (pf_cell end; pf_disc_next(&disc, &end);) {
            if (!pf_may_end_near(request, goals.items[i], end)) continue;
            /* Its block need not be flooded before a route could be that long. */
            const pf_cost least =
                data->links.count > 0
                    ? 0
                    : pf_least_cost(data, pf_direct_path_to(data, request->start, end));
            if (extra + least <= map->options.limit)
                pf_flood_add_source(map, end, extra,
                                    least / PF_UNIT * map->rules.weights.metric.straight);
        }
    }
}

/* Fails if memory runs out. */
static bool flood_start_block(pf_distance_map *map, pf_search_start *start) {
    start->address = pf_block_address_of(map->blocks, pf_home_block(start->point));
    const pf_block *block = pf_get_block(map->blocks, start->address.id, start->address.position);
    if (!block) return pf_flood_fail(map);
    pf_weights weights = map->rules.weights;
    weights.sense = start->sense = block->has_links ? PF_BACKWARD : PF_FORWARD;
    pf_block_view view;
    pf_view_block(&view, map->blocks->data, block,
                  pf_obstacles_in(map->options.obstacles, start->address.position), weights.sense);
    pf_cell_buffer cells;
    map->kernels->clear(&cells, PF_BLOCK_SIDE);
    map->kernels->clear(&start->border, PF_SIDES);
    pf_set_value(map, &cells, pf_offset_in(start->address.position, start->point), 0);
    map->kernels->flood(&view, &weights,
                        &(pf_block_flood){pf_border_in(&start->border, map->kernels->lane_size),
                                          &cells, true, .result = &start->border});
    return true;
}

/* The start's value as far as is known. Without a source or a link in its block, every route from
 * it crosses the border. */
static pf_cost value_of_start(pf_distance_map *map, const pf_search_start *start) {
    pf_flood_node *node = pf_node_at(&map->nodes, start->address.position);
    if (!node->interior) {
        const pf_block_border border = pf_border_of(&map->nodes, node);
        const pf_cost value = map->kernels->least_sum(&border, &start->border);
        return value <= map->rules.bound ? value : PF_UNREACHED;
    }
    const void *cells = pf_flood_cells(map, node);
    return cells ? pf_value_in(map, cells, pf_offset_in(start->address.position, start->point))
                 : PF_UNREACHED;
}

/* Gives the start's value, or PF_UNREACHED. */
static pf_cost find_start(pf_distance_map *map, const pf_search_start *start, bool needs_route) {
    pf_cost best = PF_UNREACHED, most = map->rules.bound;
    while (map->kernels->expand(map, most, start->address.id)) {
        if ((best = value_of_start(map, start)) == PF_UNREACHED) continue;
        if (best == 0) break;
        map->rules.bound = best;
        most = needs_route ? best : best - 1;
    }
    return best;
}

/* A search that fails is made again if narrow lanes may be why. A landmark that cannot reach the
 * start gives estimates so high that they look like that, so it is first tried without them. */
typedef enum { WITH_LANDMARKS, WITHOUT_LANDMARKS, IN_WIDE_LANES } search_attempt;

static pf_status search(pf_request *request, pf_cells goals, pf_cost limit,
                        search_attempt attempt) {
    pf_distance_map *map = &request->query->map;
    pf_search_start start;
    start.point = pf_point_of(&request->data->topology, request->start);
    const int32_t goal_block = goals.count == 1 ? block_id_of(request, goals.items[0]) : -1;
    pf_flood_begin(map, request->blocks,
                   (pf_flood_options){.sense = PF_BACKWARD,
                                      .limit = limit,
                                      .obstacles = request->obstacles,
                                      .is_wide = attempt == IN_WIDE_LANES,
                                      .has_one_route = !request->data->jumps,
                                      .last_block = goal_block});
    PF_TRY(map->status);
    prefetch_end(request, block_id_of(request, request->start));
    prefetch_end(request, goal_block);
    add_ends(request, goals);
    const bool is_sparse = map->is_sparse;
    pf_cost value = PF_UNREACHED;
    if (!pf_fits(request->data, request->start)) {
        value = pf_flood_read(map, start.point);
    } else if (is_sparse ? map->queue_size > 0
                         : pf_flood_first_block(map) && flood_start_block(map, &start)) {
        pf_block_heuristic heuristic;
        pf_block_heuristic_init(
            &heuristic, map, attempt == WITH_LANDMARKS ? &request->caches->block_landmarks : NULL,
            &start);
        map->rules.heuristic = &heuristic;
        value =
            is_sparse ? pf_sparse_read(map, start.point) : find_start(map, &start, request->route);
        map->rules.heuristic = NULL;
    }
    request->work.blocks += map->work;
    PF_TRY(map->status);
    if (value == PF_UNREACHED)
        return pf_flood_may_have_overflowed(map) ? search(request, goals, limit, attempt + 1)
                                                 : PF_UNREACHABLE;
    request->cost = pf_flood_cost(map, value);
    if (request->cost > limit) return PF_UNREACHABLE;
    return request->route ? pf_descend(map, start.point, value, request->route) : PF_OK;
}

/* What the path costs if all its ground is alike, and else PF_UNREACHED. */
static pf_cost even_cost(const pf_request *request, pf_axial start, pf_direct_path path) {
    const pf_grid_data *data = request->data;
    int32_t index = pf_index_at(&data->topology, start);
    const uint8_t ground = data->cost[index];
    for (int run = 0; run < 2; run++)
        for (int32_t left = path.counts[run]; left > 0; left--)
            if (data->cost[index = pf_neighbour(data, index, path.directions[run])] != ground)
                return PF_UNREACHED;
    return pf_direct_path_cost(data, request->obstacles, start, path);
}

/* A direct path on even ground is taken if nothing is cheaper. In the open, that spares the search
 * the many routes that cost the same. */
pf_status pf_block_search(pf_request *request, pf_cells goals) {
    const pf_grid_data *data = request->data;
    if (goals.count != 1 || request->costs.items || request->within > 0 ||
        !pf_fits(data, goals.items[0]))
        return search(request, goals, request->limit, WITH_LANDMARKS);
    const pf_axial start = pf_point_of(&data->topology, request->start);
    pf_direct_path path = pf_direct_path_to(data, request->start, goals.items[0]);
    const pf_cost least = data->links.count > 0 ? 0 : pf_least_cost(data, path);
    if (least > request->limit) return PF_UNREACHABLE;
    pf_cost cost = even_cost(request, start, path);
    const pf_cost other_cost =
        cost > least ? even_cost(request, start, pf_other_way_around(path)) : cost;
    if (other_cost < cost) path = pf_other_way_around(path);
    cost = PF_MIN(cost, other_cost);
    const pf_status status =
        cost > least ? search(request, goals, PF_MIN(request->limit, cost - 1), WITH_LANDMARKS)
                     : PF_UNREACHABLE;
    return status == PF_UNREACHABLE && cost <= request->limit
               ? pf_answer_directly(request, path, cost)
               : status;
}

/* ---- As near as can be ---- */

typedef struct {
    int32_t moves;
    pf_cost value;
    size_t goal;
    pf_axial end;
} closest_cell;

static bool is_closer(closest_cell one, closest_cell other) {
    if (one.moves != other.moves) return one.moves < other.moves;
    return one.value != other.value ? one.value < other.value : one.goal < other.goal;
}

static void try_block(const pf_request *request, pf_flood_node *node, size_t goal, pf_axial target,
                      closest_cell *best) {
    const pf_distance_map *map = &request->query->map;
    const pf_topology *topology = &request->data->topology;
    for (int offset = 0; offset < PF_BLOCK_CELLS; offset++) {
        closest_cell cell = {0, pf_value_in(map, pf_cells_of(map, node), offset), goal,
                             pf_point_in(node->address.position, offset)};
        if (cell.value == PF_UNREACHED) continue;
        cell.moves = pf_moves_between(topology->moves, cell.end, target);
        if (is_closer(cell, *best) && pf_flood_cost(map, cell.value) <= request->limit)
            *best = cell;
    }
}

/* The blocks that were reached last are tried first, as the likeliest to rule out the others. */
static closest_cell find_closest(const pf_request *request, pf_cells goals) {
    const pf_distance_map *map = &request->query->map;
    const pf_topology *topology = &request->data->topology;
    closest_cell best = {.moves = INT32_MAX};
    for (uint32_t left = map->nodes.reached_count; left > 0; left--) {
        pf_flood_node *node = pf_reached_node(&map->nodes, left - 1);
        const pf_axial first = pf_block_corner(node->address.position);
        for (size_t goal = 0; goal < goals.count; goal++) {
            if (!pf_contains(topology, goals.items[goal])) continue;
            pf_axial copies[PF_MOST_COPIES];
            for (int i = pf_copies_of(topology, goals.items[goal], copies); i-- > 0;) {
                const pf_axial target = copies[i];
                const pf_axial nearest = {
                    PF_MAX(first.a, PF_MIN(target.a, first.a + PF_BLOCK_PERIOD)),
                    PF_MAX(first.b, PF_MIN(target.b, first.b + PF_BLOCK_PERIOD))};
                if (pf_moves_between(topology->moves, nearest, target) <= best.moves)
                    try_block(request, node, goal, target, &best);
            }
        }
    }
    return best;
}

static pf_status flood_from_start(pf_request *request, bool is_wide) {
    pf_distance_map *map = &request->query->map;
    pf_flood_begin(map, request->blocks,
                   (pf_flood_options){.sense = PF_FORWARD,
                                      .limit = request->limit,
                                      .obstacles = request->obstacles,
                                      .is_wide = is_wide,
                                      .keeps_cells = true});
    pf_flood_add_source(map, request->start, 0, 0);
    pf_flood_finish(map);
    PF_TRY(map->status);
    return pf_flood_may_have_overflowed(map) ? flood_from_start(request, true) : PF_OK;
}

pf_status pf_closest_search(pf_request *request, pf_cells goals, size_t *chosen) {
    pf_distance_map *map = &request->query->map;
    PF_TRY(flood_from_start(request, false));
    const closest_cell best = find_closest(request, goals);
    if (best.moves == INT32_MAX) return PF_UNREACHABLE; /* it falls, and has nowhere to land */
    *chosen = best.goal;
    request->within = best.moves;
    request->cost = pf_flood_cost(map, best.value);
    if (!request->route) return PF_OK;
    PF_TRY(pf_descend(map, best.end, best.value, request->route));
    pf_route_reverse(request->route);
    return PF_OK;
}
