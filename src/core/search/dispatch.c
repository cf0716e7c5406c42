#include "core/search/dispatch.h"

#include "core/flood/distance_map.h"
#include "core/flood/overlay.h"
#include "core/search/direct_path.h"
#include "core/search/heuristic.h"

/* ---- Which algorithm ---- */

/* Square cells of one cost, with only walls in the way and no corner to be cut. */
static inline bool is_plain(const pf_grid_data *data) {
    return pf_has_one_entry_cost(data) && data->links.count == 0 && data->stats.oneways == 0 &&
           !data->fences && !data->overlaid && data->topology.stagger == PF_UNSTAGGERED &&
           (data->topology.moves == 4 || data->movement.corners == PF_CORNERS_NEVER);
}

/* Whether the walls of plain floor are so many, or so small, that jumps gain little. */
static inline bool is_cluttered(const pf_grid_data *data) {
    enum { FLOOR_TO_AN_ISLAND = 28, WALL_TO_AN_ISLAND = 12 };
    const pf_grid_stats *stats = &data->stats;
    const int32_t walls = data->topology.width * data->topology.height - stats->floor;
    return data->topology.moves == 4 && (stats->islands > stats->floor / FLOOR_TO_AN_ISLAND ||
                                         stats->islands > walls / WALL_TO_AN_ISLAND);
}

static pf_status take_direct_path(pf_request *request, pf_direct_path line) {
    const pf_grid_data *data = request->data;
    if (!request->route) return PF_OK;
    pf_route_writer writer = pf_route_begin(request->route, data, request->start);
    pf_direct_path_write(&writer, line);
    return pf_route_end(&writer, request->cost);
}

/* A cost is the same whichever search finds it, and Hadlock's is the quickest to set up. */
static bool suits_hadlock(const pf_request *request) {
    const pf_grid_data *data = request->data;
    const bool is_first =
        !request->route && !request->caches->jump_bits.words && !request->caches->bitboard;
    return is_cluttered(data) || (is_first && data->topology.moves == 4);
}

/* For a request whose `within` is 0. */
static pf_status search_to_goal(pf_request *request) {
    const pf_grid_data *data = request->data;
    if (pf_known_apart(&request->caches->regions, request->start, request->goal))
        return PF_UNREACHABLE;
    if (!is_plain(data)) return pf_astar_search(request);

    const pf_direct_path line =
        pf_direct_path_between(data, pf_cell_of(&data->topology, request->start),
                               pf_cell_of(&data->topology, request->goal));
    request->cost = pf_direct_path_cost(data, line);
    if (request->cost > request->limit) return PF_UNREACHABLE;
    if (pf_direct_path_is_clear(data, request->start, line)) return take_direct_path(request, line);
    if (request->is_local) return pf_astar_search(request);
    return suits_hadlock(request) ? pf_hadlock_search(request) : pf_jump_search(request);
}

/* ---- Several goals, or none that can be reached ---- */

static pf_status search_nearest(pf_request *request, pf_cells goals, size_t *chosen);

enum {
    MOST_SEARCHES = 8, /* beyond this, one flood is quicker than a search for each goal */
    NEARBY = 8,        /* how far from a goal to look for floor before flooding instead */
    MOST_ENDS = 32,    /* around a goal, that are worth treating as goals of their own */
};

typedef struct {
    size_t goal;
    pf_cost cost;
} goal_choice;

static bool is_better(goal_choice one, goal_choice other) {
    return one.cost < other.cost || (one.cost == other.cost && one.goal < other.goal);
}

typedef pf_cost cost_source(const void *source, int32_t index);

static pf_cost estimated_cost(const void *bound, int32_t index) {
    return pf_estimate(bound, index);
}

static pf_cost flooded_cost(const void *map, int32_t index) {
    return pf_distance_map_at(map, index);
}

/* The least cost of the cells at which a route to this goal may stop. */
static pf_cost least_near(const pf_request *request, pf_cell goal, cost_source *cost_at,
                          const void *source) {
    const pf_grid_data *data = request->data;
    pf_cost least = PF_UNREACHED;
    if (!pf_contains(&data->topology, goal)) return least;
    pf_disc disc = pf_disc_around(&data->topology, goal, request->within);
    for (int32_t index = 0; least > 0 && pf_next_end(request, &disc, &index);) {
        const pf_cost cost = cost_at(source, index);
        least = PF_MIN(least, cost);
    }
    return least;
}

static pf_status flood_from_start(pf_request *request, pf_cost limit, pf_distance_map *map) {
    const pf_grid_data *data = request->data;
    const pf_flood flood = {data, &request->query->flood_memory, PF_FORWARD, data->metric, limit};
    return pf_distance_map_fill(map, &flood, (pf_indices){&request->start, 1});
}

static pf_status choose_by_flood(pf_request *request, pf_cells goals, goal_choice *best) {
    const pf_grid_data *data = request->data;
    pf_distance_map map = {0};
    const pf_status status = flood_from_start(request, PF_MIN(request->limit, best->cost), &map);
    for (size_t i = 0; i < goals.count && status == PF_OK; i++) {
        const goal_choice found = {i, least_near(request, goals.items[i], flooded_cost, &map)};
        if (is_better(found, *best)) *best = found;
    }
    pf_distance_map_free(data, &map);
    return status;
}

/* Fills `candidates` with the goals of the lowest bounds, in order. */
static void list_candidates(pf_request *request, pf_cells goals,
                            goal_choice candidates[MOST_SEARCHES + 1]) {
    const pf_grid_data *data = request->data;
    pf_heuristic bound;
    pf_heuristic_init(&bound, data, &request->caches->landmarks, (pf_indices){&request->start, 1},
                      PF_FORWARD);
    for (int i = 0; i <= MOST_SEARCHES; i++) candidates[i] = (goal_choice){0, PF_UNREACHED};
    for (size_t i = 0; i < goals.count; i++) {
        const goal_choice candidate = {i,
                                       least_near(request, goals.items[i], estimated_cost, &bound)};
        for (int place = MOST_SEARCHES; place >= 0 && candidate.cost < candidates[place].cost;
             place--) {
            if (place < MOST_SEARCHES) candidates[place + 1] = candidates[place];
            candidates[place] = candidate;
        }
    }
}

/* The quick searches take one goal, so the few ends around a goal are tried as goals themselves. */
static pf_status search_near(pf_request *request, pf_cell goal) {
    const pf_grid_data *data = request->data;
    const int32_t within = request->within;
    request->goal = pf_index_of(&data->topology, goal);
    if (within == 0) return data->cost[request->goal] ? search_to_goal(request) : PF_UNREACHABLE;
    if (within > NEARBY || request->is_local || !is_plain(data)) return pf_astar_search(request);

    pf_cell ends[MOST_ENDS];
    size_t count = 0, chosen = 0;
    pf_disc disc = pf_disc_around(&data->topology, goal, within);
    for (int32_t index = 0; pf_disc_next(&disc, &index);) {
        if (!data->cost[index]) continue;
        if (count == MOST_ENDS) return pf_astar_search(request);
        ends[count++] = pf_cell_of(&data->topology, index);
    }
    request->within = 0;
    const pf_status status = search_nearest(request, (pf_cells){ends, count}, &chosen);
    request->within = within;
    return status;
}

/* Tries the goals in order of their bounds, until no other can be better. */
static pf_status choose(pf_request *request, pf_cells goals, goal_choice *best) {
    const pf_grid_data *data = request->data;
    goal_choice candidates[MOST_SEARCHES + 1];
    list_candidates(request, goals, candidates);
    const int64_t most_work = pf_all_work(request) + pf_flood_work(data) / 2;
    for (int i = 0; is_better(candidates[i], *best) && candidates[i].cost <= request->limit; i++) {
        if (i == MOST_SEARCHES || pf_all_work(request) > most_work)
            return choose_by_flood(request, goals, best);
        pf_request trial = *request;
        trial.limit = PF_MIN(request->limit, best->cost);
        trial.route = NULL;
        const pf_status status = search_near(&trial, goals.items[candidates[i].goal]);
        request->work = trial.work;
        request->blind_work = trial.blind_work;
        if (status == PF_NO_MEMORY) return status;
        const goal_choice found = {candidates[i].goal, trial.cost};
        if (status == PF_OK && is_better(found, *best)) *best = found;
    }
    return PF_OK;
}

/* Searches for the cheapest of `goals`, the first on a tie. */
static pf_status search_nearest(pf_request *request, pf_cells goals, size_t *chosen) {
    goal_choice best = {0, PF_UNREACHED};
    if (goals.count != 1) {
        PF_TRY(choose(request, goals, &best));
        if (best.cost == PF_UNREACHED) return PF_UNREACHABLE;
        request->cost = best.cost;
    }
    *chosen = best.goal;
    return goals.count == 1 || request->route ? search_near(request, goals.items[best.goal])
                                              : PF_OK;
}

typedef struct {
    int32_t moves;
    goal_choice chosen;
} goal_approach;

/* Tries the cells of a run from the one abreast of the goal outwards, while they come no farther
 * from it. On a staggered grid the nearest may be one to the side, so that one is always tried. */
static void approach_along(const pf_grid_data *data, const pf_distance_map *map, pf_cell_run run,
                           pf_cells goals, size_t goal, goal_approach *best) {
    const pf_topology *topology = &data->topology;
    const int32_t along = pf_as_rows(topology->stagger, goals.items[goal]).x -
                          pf_as_rows(topology->stagger, pf_cell_of(topology, run.first)).x;
    const int32_t abreast = run.first + PF_MAX(0, PF_MIN(along, run.length - 1));
    for (int32_t way = -1; way <= 1; way += 2) {
        for (int32_t index = abreast; index >= run.first && index < run.first + run.length;
             index += way) {
            const goal_approach found = {
                pf_moves_apart(topology, pf_cell_of(topology, index), goals.items[goal]),
                {goal, pf_distance_map_at(map, index)}};
            if (found.moves > best->moves && index != abreast) break;
            if (found.moves < best->moves ||
                (found.moves == best->moves && is_better(found.chosen, best->chosen)))
                *best = found;
        }
    }
}

static goal_approach closest_approach(const pf_grid_data *data, const pf_distance_map *map,
                                      pf_cells goals) {
    goal_approach best = {INT32_MAX, {0, PF_UNREACHED}};
    for (pf_cell_run run = {0}; pf_distance_map_seek(data, map, &run.first);
         run.first += run.length) {
        for (run.length = 1; pf_distance_map_at(map, run.first + run.length) != PF_UNREACHED;)
            run.length++;
        for (size_t goal = 0; goal < goals.count; goal++)
            if (pf_contains(&data->topology, goals.items[goal]))
                approach_along(data, map, run, goals, goal, &best);
    }
    return best;
}

/* The same, with `within` raised to the least that lets one be reached. */
static pf_status search_closest(pf_request *request, pf_cells goals, size_t *chosen) {
    const pf_grid_data *data = request->data;
    /* A search with no floor to aim for fails at once. After one that had, stop guessing. */
    const int64_t work = pf_all_work(request);
    while (request->within < NEARBY && pf_all_work(request) == work) {
        request->within++;
        const pf_status status = search_nearest(request, goals, chosen);
        if (status != PF_UNREACHABLE) return status;
    }
    pf_distance_map map = {0};
    const pf_status status = flood_from_start(request, request->limit, &map);
    const goal_approach best =
        status == PF_OK ? closest_approach(data, &map, goals) : (goal_approach){0};
    pf_distance_map_free(data, &map);
    PF_TRY(status);
    request->within = best.moves;
    request->cost = best.chosen.cost;
    *chosen = best.chosen.goal;
    return request->route ? search_near(request, goals.items[*chosen]) : PF_OK;
}

/* ---- Blocked and avoided cells on plain floor ---- */

/* Few of them are ever in the way, so only those that a route runs into are made walls, and the
 * search is run again. */
enum { MOST_ROUNDS = 6, MOST_WALLS = 32 };

typedef struct {
    pf_grid_data *data;
    pf_request *request;
    int32_t walls[MOST_WALLS];
    int count;
    bool has_avoided; /* some wall stands for a cell that is only costly */
} wall_list;

/* Unlike an overlay's walls, these must show to the quick searches. */
static void set_ground(wall_list *list, int32_t index, int32_t cost) {
    pf_request *request = list->request;
    const pf_box box = pf_box_affected_by(list->data, pf_cell_of(&list->data->topology, index));
    list->data->ground[index] = (uint8_t)cost;
    pf_derive_moves(list->data, box);
    pf_jump_bits_update(&request->caches->jump_bits, list->data, box);
    pf_bitboard_update(request->caches->bitboard, list->data, box);
    request->jump_graph = &request->query->detour_graph;
    request->jump_graph->is_current = false;
}

/* Returns whether the cell has one of these marks. */
PF_INLINE bool wall_off_if(wall_list *list, int32_t index, uint8_t marks) {
    pf_grid_data *data = list->data;
    if (!PF_RARELY(data->traits[index] & marks)) return false;
    if (list->count < MOST_WALLS && data->ground[index]) {
        list->walls[list->count++] = index;
        list->has_avoided |= !(data->traits[index] & PF_BLOCKED);
        set_ground(list, index, 0);
    }
    return true;
}

/* Returns whether the route ran into anything. */
static bool wall_off_obstacles(wall_list *list, const pf_route *route) {
    const pf_topology *topology = &list->data->topology;
    bool any = false;
    for (const pf_turn *turn = route->turns; turn + 1 < route->turns + route->turn_count; turn++) {
        const int32_t count = turn[1].step - turn->step;
        const int32_t across = (turn[1].cell.x - turn->cell.x) / count;
        const int32_t down = (turn[1].cell.y - turn->cell.y) / count * topology->offsets[PF_SOUTH];
        int32_t index = pf_index_of(topology, turn->cell);
        for (int32_t step = 0; step < count; step++, index += across + down) {
            any |= wall_off_if(list, index + across + down, PF_BLOCKED | PF_AVOIDED);
            if (!across || !down) continue;
            any |= wall_off_if(list, index + across, PF_BLOCKED);
            any |= wall_off_if(list, index + down, PF_BLOCKED);
        }
    }
    return any;
}

/* A route that misses every marked cell is a cheapest one if only blocked cells were walled off.
 * If avoided ones were too, it must beat the least that a route through one of them could cost. */
static pf_status go_around(wall_list *list, pf_request *request, pf_cost avoid_cost) {
    for (int round = 0; round < MOST_ROUNDS && list->count < MOST_WALLS; round++) {
        const pf_status status = search_to_goal(request);
        if (status != PF_OK)
            return status == PF_UNREACHABLE && list->has_avoided ? PF_NOT_FOUND : status;
        if (!wall_off_obstacles(list, request->route)) return PF_OK;
        if (!list->has_avoided) continue;
        /* A wall would also forbid the diagonals that pass an avoided cell. */
        if (list->data->topology.moves == 8) break;
        request->limit = PF_MIN(request->limit, request->cost + avoid_cost);
    }
    return PF_NOT_FOUND;
}

/* For a body of one cell. PF_NOT_FOUND means that this way cannot tell. */
static pf_status search_by_detours(pf_grid_data *data, pf_request *request,
                                   const pf_overlay *overlay) {
    const pf_cost avoid_cost = (pf_cost)overlay->avoid_cost * PF_UNIT, limit = request->limit;
    wall_list list = {.data = data, .request = request};
    pf_overlay_mark(data, overlay, true);
    /* With four moves, every route pays alike to enter an avoided goal. */
    const bool goal_is_avoided =
        data->traits[request->goal] & PF_AVOIDED && request->start != request->goal;
    pf_status status = PF_NOT_FOUND;
    if (!goal_is_avoided || data->topology.moves == 4) {
        data->traits[request->goal] &= (uint8_t)~PF_AVOIDED;
        status = go_around(&list, request, avoid_cost);
    }
    for (int i = 0; i < list.count; i++) set_ground(&list, list.walls[i], data->stats.cheapest);
    pf_overlay_mark(data, overlay, false);
    request->limit = limit;
    request->jump_graph = &request->caches->jump_graph;
    if (status != PF_OK) return status;
    request->cost += goal_is_avoided ? avoid_cost : 0;
    request->route->cost = pf_cost_value(request->cost);
    return request->cost <= limit ? PF_OK : PF_UNREACHABLE;
}

/* ---- Entry points ---- */

static pf_status search(pf_request *request, pf_route_question *question) {
    const pf_status status = search_nearest(request, question->goals, &question->chosen);
    if (status != PF_UNREACHABLE || !question->options->closest) return status;
    question->partial = true;
    return search_closest(request, question->goals, &question->chosen);
}

pf_status pf_dispatch(pf_grid_data *data, pf_request *request, pf_route_question *question) {
    const pf_cells goals = question->goals;
    const pf_overlay overlay =
        pf_overlay_of(question->options, (pf_cells){&question->start, 1}, goals);
    if (pf_overlay_is_empty(&overlay)) return search(request, question);
    if (is_plain(data) && data->movement.size == 1 && goals.count == 1 && request->within == 0 &&
        pf_fits(data, goals.items[0])) {
        pf_route *route = request->route;
        request->goal = pf_index_of(&data->topology, goals.items[0]);
        request->route = route ? route : &request->query->route;
        const pf_status status = search_by_detours(data, request, &overlay);
        request->route = route;
        if (status != PF_NOT_FOUND && (status != PF_UNREACHABLE || !question->options->closest))
            return status;
    }
    PF_TRY(pf_overlay_apply(data, &request->query->flood_memory, &overlay));
    const pf_status status = search(request, question);
    pf_overlay_remove(data, &request->query->flood_memory, &overlay);
    return status;
}

pf_status pf_grid_prepare(pf_grid *grid) {
    const pf_grid_data *data = grid->data;
    pf_caches *caches = grid->caches;
    PF_TRY(pf_caches_update_regions(caches, data));
    PF_TRY(pf_g_costs_open(grid->flood_memory, data->topology.size));
    while (pf_landmarks_price(&caches->landmarks, data) >= 0)
        PF_TRY(pf_caches_build_landmarks(caches, data, grid->flood_memory));
    if (!is_plain(data)) return PF_OK;
    if (is_cluttered(data)) return pf_bitboard_prepare(&caches->bitboard, data);
    PF_TRY(pf_jump_graph_open(&caches->jump_graph, data, &caches->jump_bits, &caches->landmarks));
    PF_TRY(pf_jump_graph_prepare(&caches->jump_graph));
    pf_jump_graph_trim(&caches->jump_graph);
    return PF_OK;
}
