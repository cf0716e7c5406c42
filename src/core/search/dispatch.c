#include "core/search/dispatch.h"

#include "core/search/heuristic.h"

enum {
    /* Beyond this, one search for all goals is quicker than one for each. */
    MOST_SEPARATE_GOALS = 8,
    NEARBY = 8, /* how far from a goal to look for floor before flooding instead */
};

/* ---- One goal ----
 *
 * The searches of plain floor may decline a request, and leave it to the block search. */

/* Whether the walls of plain floor are so many, or so small, that jumps gain little. */
static bool is_cluttered(const pf_grid_data *data) {
    enum { FLOOR_TO_AN_ISLAND = 28, WALL_TO_AN_ISLAND = 12, MANY_ISLANDS = 1024 };
    const pf_grid_stats *stats = &data->stats;
    const int32_t walls = data->topology.width * data->topology.height - stats->floor;
    const bool is_dense = stats->islands > stats->floor / FLOOR_TO_AN_ISLAND;
    return data->topology.moves == 4 ? is_dense || stats->islands > walls / WALL_TO_AN_ISLAND
                                     : is_dense && stats->islands > MANY_ISLANDS;
}

static bool has_plain_search(const pf_grid_data *data) {
    return pf_is_plain(data) && (!is_cluttered(data) || pf_allows_hadlock(data));
}

static bool suits_plain_searches(const pf_request *request) {
    return has_plain_search(request->data) && !request->is_local && request->within <= NEARBY;
}

/* A cost is the same whichever search finds it, and Hadlock's is the quickest to set up. */
static bool suits_hadlock(const pf_request *request) {
    const bool is_first =
        !request->route && !request->caches->jump_bits.words && !request->caches->bitboard;
    return is_cluttered(request->data) || (is_first && pf_allows_hadlock(request->data));
}

static pf_status search_plain_to_cell(pf_request *request, pf_cell goal) {
    const pf_grid_data *data = request->data;
    const pf_cell start = request->start;
    if (!pf_may_end_at(request, goal)) return PF_UNREACHABLE;
    const pf_landmark_row *rows = pf_cell_landmarks_rows(&request->caches->cell_landmarks, data);
    if (rows) {
        PF_PREFETCH(&rows[pf_index_of(&data->topology, start)]);
        PF_PREFETCH(&rows[pf_index_of(&data->topology, goal)]);
    }
    const pf_direct_path path = pf_direct_path_to(data, start, goal);
    const pf_cost least = pf_least_cost(data, path);
    if (least > request->limit) return PF_UNREACHABLE;
    if (data->stats.seam_cells > 0
            ? pf_direct_path_cost(data, NULL, (pf_axial){start.x, start.y}, path) != PF_UNREACHED
            : pf_direct_path_is_clear(data, pf_index_of(&data->topology, start), path))
        return pf_answer_directly(request, path, least);
    return suits_hadlock(request) ? pf_hadlock_search(request, goal)
                                  : pf_jump_search(request, goal, (pf_cells){0});
}

/* With four moves and no fence, each neighbour of the goal is one step from it, so the route to the
 * goal passes through the cheapest of them. */
static pf_status search_plain_to_neighbour(pf_request *request, pf_cell goal) {
    const pf_cost step = (pf_cost)request->data->stats.cheapest * PF_UNIT;
    request->limit += step;
    const pf_status status = search_plain_to_cell(request, goal);
    request->limit -= step;
    if (status != PF_OK || request->cost == 0) return status;
    request->cost -= step;
    if (request->route) pf_route_shorten(request->route);
    return PF_OK;
}

pf_status pf_plain_search(pf_request *request, pf_cell goal, bool *declined) {
    const pf_grid_data *data = request->data;
    *declined = !suits_plain_searches(request);
    if (*declined) return PF_OK;
    if (request->within == 0) return search_plain_to_cell(request, goal);
    if (request->within == 1 && data->topology.moves == 4 && pf_fits(data, goal) &&
        !(data->fences && data->fences[pf_index_of(&data->topology, goal)]))
        return search_plain_to_neighbour(request, goal);
    *declined = is_cluttered(data);
    if (*declined) return PF_OK;
    pf_cell ends[PF_MOST_ENDS], end;
    size_t count = 0, floor = 0;
    for (pf_disc disc = pf_disc_around(&data->topology, goal, request->within);
         pf_disc_next(&disc, &end);) {
        *declined = pf_fits(data, end) && floor++ == PF_MOST_ENDS;
        if (*declined) return PF_OK;
        if (pf_may_end_near(request, goal, end)) ends[count++] = end;
    }
    return count > 0 ? pf_jump_search(request, goal, (pf_cells){ends, count}) : PF_UNREACHABLE;
}

/* The goal's cost is left out. */
static pf_status search_to_goal(pf_request *request, pf_cell goal) {
    request->costs.items = NULL;
    bool declined = false;
    PF_TRY(request->obstacles ? pf_lazy_search(request, goal, &declined)
                              : pf_plain_search(request, goal, &declined));
    return declined ? pf_block_search(request, (pf_cells){&goal, 1}) : PF_OK;
}

/* ---- Several goals ---- */

typedef struct {
    size_t goal;
    pf_cost cost;
} goal_choice;

static bool is_better(goal_choice one, goal_choice other) {
    return one.cost < other.cost || (one.cost == other.cost && one.goal < other.goal);
}

/* Fills `candidates` with the goals of the lowest estimates, in order. */
static void list_candidates(pf_request *request, pf_cells goals,
                            goal_choice candidates[MOST_SEPARATE_GOALS + 1]) {
    pf_cell_heuristic heuristic;
    pf_cell_heuristic_init(&heuristic, request->data, &request->caches->cell_landmarks,
                           (pf_cells){&request->start, 1});
    for (int i = 0; i <= MOST_SEPARATE_GOALS; i++) candidates[i] = (goal_choice){0, PF_UNREACHED};
    for (size_t i = 0; i < goals.count; i++) {
        goal_choice candidate = {i, PF_UNREACHED};
        pf_disc disc = pf_disc_around(&request->data->topology, goals.items[i], request->within);
        for (pf_cell end; pf_disc_next(&disc, &end);) {
            const pf_cost estimate =
                pf_may_end_near(request, goals.items[i], end)
                    ? pf_cell_estimate(&heuristic, request->data, request->start, end)
                    : PF_UNREACHED;
            candidate.cost = PF_MIN(candidate.cost, estimate);
        }
        if (candidate.cost != PF_UNREACHED) candidate.cost += pf_extra_cost(&request->costs, i);
        for (int rank = MOST_SEPARATE_GOALS; rank >= 0 && candidate.cost < candidates[rank].cost;
             rank--) {
            if (rank < MOST_SEPARATE_GOALS) candidates[rank + 1] = candidates[rank];
            candidates[rank] = candidate;
        }
    }
}

/* Tries the goals in order of their estimates, until no other can be better. Declines to go on if
 * that takes too long. `request` is a copy, whose limit falls. The route is written for the first
 * goal tried, which is most often the best; `routed` is then set to that. */
static pf_status choose_one_by_one(pf_request *request, pf_cells goals, goal_choice *best,
                                   size_t *routed, bool *declined) {
    goal_choice candidates[MOST_SEPARATE_GOALS + 1];
    list_candidates(request, goals, candidates);
    const int64_t most_work = pf_all_work(request->work) + pf_flood_work(request->data) / 8;
    for (int i = 0; is_better(candidates[i], *best) && candidates[i].cost <= request->limit; i++) {
        /* One search for all takes at least as long as two more of these. */
        const bool has_many = i + 2 > MOST_SEPARATE_GOALS || is_better(candidates[i + 2], *best);
        *declined =
            i == MOST_SEPARATE_GOALS || (has_many && pf_all_work(request->work) > most_work);
        if (*declined) break;
        const pf_cost extra = pf_extra_cost(&request->costs, candidates[i].goal);
        pf_request trial = *request;
        if (i > 0) trial.route = NULL;
        trial.limit -= extra;
        const pf_status status = search_to_goal(&trial, goals.items[candidates[i].goal]);
        request->work = trial.work;
        if (status == PF_NO_MEMORY) return status;
        const goal_choice found = {candidates[i].goal, trial.cost + extra};
        if (status != PF_OK || !is_better(found, *best)) continue;
        *best = found;
        request->limit = found.cost;
        if (i == 0) *routed = found.goal;
    }
    return PF_OK;
}

/* Searches for any of the first `count` goals, and makes `best` the first that its route serves. */
static pf_status try_first_goals(pf_request *request, pf_cells goals, size_t count,
                                 goal_choice *best) {
    const pf_route *route = request->route = &request->query->route;
    PF_TRY(pf_block_search(request, (pf_cells){goals.items, count}));
    const pf_cell end = route->turns[route->turn_count - 1].cell;
    *best = (goal_choice){0, request->limit = request->cost};
    pf_cost least = PF_UNREACHED;
    for (size_t goal = 0; goal < count && least > 0; goal++) {
        if (pf_whole_extra_cost(request, goal) >= least ||
            !pf_is_within_reach(request, goals.items[goal], end))
            continue;
        least = pf_whole_extra_cost(request, goal);
        best->goal = goal;
    }
    return PF_OK;
}

/* One search finds the cost. An earlier goal seldom ties, so all of them are ruled out at once; if
 * one does, they are halved. */
static pf_status choose_by_whole_costs(pf_request *request, pf_cells goals, goal_choice *best) {
    PF_TRY(try_first_goals(request, goals, goals.count, best));
    for (size_t ruled_out = 0, count = best->goal; ruled_out < best->goal;
         count = (ruled_out + best->goal + 1) / 2) {
        const pf_status status = try_first_goals(request, goals, count, best);
        if (status == PF_NO_MEMORY) return status;
        if (status != PF_OK) ruled_out = count;
    }
    return PF_OK;
}

/* The block search leaves out the fractions of goals' costs. Only a goal with a smaller fraction
 * than the one that it chose can then be better, so those are searched again. */
static pf_status choose_among_all(pf_request *request, pf_cells goals, goal_choice *best) {
    pf_cost limit = request->limit;
    for (request->fraction_limit = PF_UNIT; request->fraction_limit > 0; request->limit = limit) {
        goal_choice found;
        const pf_status status = choose_by_whole_costs(request, goals, &found);
        if (status == PF_NO_MEMORY) return status;
        if (status != PF_OK) break;
        request->fraction_limit = pf_extra_cost(&request->costs, found.goal) % PF_UNIT;
        found.cost += request->fraction_limit;
        if (found.cost > limit || !is_better(found, *best)) continue;
        *best = found;
        limit = found.cost;
    }
    return PF_OK;
}

/* Finds the first goal that has no extra cost, and is within reach of the start itself. */
static bool is_there_already(const pf_request *request, pf_cells goals, size_t *chosen) {
    for (*chosen = 0; request->within > 0 && *chosen < goals.count; ++*chosen)
        if (pf_is_within_reach(request, goals.items[*chosen], request->start) &&
            pf_extra_cost(&request->costs, *chosen) == 0)
            return true;
    return false;
}

static pf_status search_nearest(pf_request *request, pf_cells goals, size_t *chosen) {
    if (is_there_already(request, goals, chosen))
        return pf_answer_directly(request, (pf_direct_path){0}, 0);
    goal_choice best = {0, PF_UNREACHED};
    size_t routed = SIZE_MAX;
    if (goals.count != 1) {
        pf_request trial = *request;
        bool declined = !suits_plain_searches(request);
        if (!declined) PF_TRY(choose_one_by_one(&trial, goals, &best, &routed, &declined));
        if (declined) PF_TRY(choose_among_all(&trial, goals, &best));
        request->work = trial.work;
        if (best.cost == PF_UNREACHED) return PF_UNREACHABLE;
        request->cost = best.cost - pf_extra_cost(&request->costs, best.goal);
    }
    *chosen = best.goal;
    const bool is_answered = goals.count != 1 && (!request->route || routed == best.goal);
    return is_answered ? PF_OK : search_to_goal(request, goals.items[best.goal]);
}

/* ---- None that can be reached ---- */

/* The fewest moves from a goal at which a route might end, if that is few; else INT32_MAX. */
static int32_t nearest_floor(pf_request *request, pf_cells goals) {
    const pf_topology *topology = &request->data->topology;
    for (int32_t radius = 1; radius <= NEARBY; radius *= 2) {
        int32_t nearest = INT32_MAX;
        for (size_t i = 0; i < goals.count; i++) {
            pf_disc disc = pf_disc_around(topology, goals.items[i], radius);
            for (pf_cell end; pf_disc_next(&disc, &end);)
                if (pf_may_end_at(request, end))
                    nearest = PF_MIN(nearest, pf_moves_apart(topology, end, goals.items[i]));
        }
        if (nearest <= radius) return nearest;
    }
    return INT32_MAX;
}

static pf_status search_closest(pf_request *request, pf_cells goals, size_t *chosen) {
    const int32_t nearest = nearest_floor(request, goals);
    if (nearest > request->within && nearest <= NEARBY) {
        request->within = nearest;
        const pf_status status = search_nearest(request, goals, chosen);
        if (status != PF_UNREACHABLE) return status;
    }
    return pf_closest_search(request, goals, chosen);
}

pf_status pf_dispatch(pf_request *request, pf_cells goals, bool closest, size_t *chosen) {
    pf_regions *regions = &request->caches->regions;
    /* What the regions say decides how a closest route is found, so it always asks them. */
    const bool asks_regions = !request->is_local && pf_fits(request->data, request->start) &&
                              (closest || pf_caches_regions_pay(request->caches, request->blocks));
    if (asks_regions) {
        PF_TRY(pf_regions_update(regions, request->blocks));
        request->region = pf_region_of(regions, request->blocks, request->start);
    }
    pf_status status = search_nearest(request, goals, chosen);
    if (!request->is_local)
        pf_caches_pay(request->caches, request->blocks, &request->query->map, request->work,
                      status == PF_UNREACHABLE);
    if (status == PF_UNREACHABLE && closest) status = search_closest(request, goals, chosen);
    return status == PF_OK && request->route
               ? pf_route_straighten(request->data, request->obstacles, request->route)
               : status;
}

/* ---- Building every cache that the searches of this grid use ---- */

pf_status pf_grid_prepare(pf_grid *grid) {
    const pf_grid_data *data = grid->data;
    pf_caches *caches = grid->caches;
    pf_distance_map *map = &grid->query->map;
    const bool is_plain = has_plain_search(data), uses_jps = is_plain && !is_cluttered(data);
    PF_TRY(pf_regions_update(&caches->regions, grid->blocks));
    /* Beside four-way JPS, few rows are ever used, and the landmarks' floods find them. */
    if (!data->jumps && (!uses_jps || data->topology.moves == 8))
        PF_TRY(pf_flood_build_tables(map, grid->blocks));
    while (uses_jps && pf_cell_landmarks_price(&caches->cell_landmarks, data) >= 0)
        PF_TRY(pf_caches_build_cell_landmarks(caches, grid->blocks, true));
    while (pf_block_landmarks_price(&caches->block_landmarks, data) >= 0)
        PF_TRY(pf_block_landmarks_build(&caches->block_landmarks, grid->blocks, &caches->regions,
                                        map));
    pf_flood_clear(map);
    if (!uses_jps) return is_plain ? pf_bitboard_prepare(&caches->bitboard, data) : PF_OK;
    PF_TRY(
        pf_jump_graph_open(&caches->jump_graph, data, &caches->jump_bits, &caches->cell_landmarks));
    PF_TRY(pf_jump_graph_prepare(&caches->jump_graph));
    pf_jump_graph_trim(&caches->jump_graph);
    return PF_OK;
}
