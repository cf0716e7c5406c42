/* Jump point search (JPS) on the graph of jump_graph.h, by fringe search (Björnsson, Enzenberger,
 * Holte and Schaeffer, 2005). Each pass goes depth first, trying a point's successors in their
 * fixed order. A jump whose estimate is over the pass's threshold waits in the fringe for a later
 * one. A route finishes by a direct path from its last jump point.
 *
 * Invariant: the fringe is in depth-first order. The heuristic is consistent, so it is the first of
 * the cheapest routes in that order that is found, whatever the heuristic and the thresholds. */
#include <assert.h>

#include "core/search/heuristic.h"
#include "core/search/request.h"

enum { POINT_WORK = 6, SPARE_NODES = 16 };

/* A node and the start of a pass each take as long as scanning this many entries of the fringe. */
enum { ENTRIES_TO_A_NODE = 16, ENTRIES_TO_A_PASS = 128 };

/* The inner loops are compiled once for each. TO_AREA may end on any of several cells, and so
 * may ACROSS_SEAMS. */
typedef enum { FOUR_WAYS, EIGHT_WAYS, TO_AREA, ACROSS_SEAMS } jump_kind;

/* A jump point as one route arrives at it. These form a tree. */
typedef struct {
    pf_cell cell;
    pf_cost cost;
    uint32_t parent;
    uint32_t position; /* of the jump that led here, in the graph's lists */
} jump_node;

enum { NO_NODE, START };

/* A jump from a node or, if `position` is FINISH plus an end's number, a direct path to that. */
typedef struct {
    pf_cost key; /* the least that a route this way can cost */
    uint32_t node, position;
} fringe_entry;

#define FINISH (UINT32_C(1) << 31)

typedef struct {
    jump_node *nodes;
    fringe_entry *later; /* the fringe of the next pass */
    uint32_t node_count, later_count;
    uint32_t most_nodes; /* at this many, the pass has gone too far, and its threshold falls */
    pf_cost least;       /* that any route can cost */
    pf_cost slack;       /* of the threshold over that */
    pf_cost threshold, limit;
    fringe_entry best; /* its node is NO_NODE until a route is found */
} fringe_search;

typedef struct {
    const pf_grid_data *data;
    pf_jump_graph *graph;
    pf_request *request;
    pf_cell goal;
    pf_cells ends;
    int32_t within;
    pf_cost spread;           /* how much farther one end can be than the nearest */
    int32_t first_index, row; /* to find a cell's index without asking the topology */
    pf_cell period; /* of the grid's copies; too long to matter along an axis that does not wrap */
    pf_cell_heuristic heuristic;
    int16_t rays[PF_MOST_ENDS][PF_HEADINGS]; /* how far the floor is known to run from each end */
} jump_search;

typedef struct {
    pf_cost best;
    bool may_finish; /* the landmarks do not rule out a direct path to an end */
} jump_estimate;

PF_INLINE bool has_diagonals(const jump_search *search, jump_kind kind) {
    return kind >= TO_AREA ? search->data->topology.moves == 8 : kind == EIGHT_WAYS;
}

PF_INLINE pf_cell end_of(pf_jump jump) {
    return (pf_cell){jump.x, jump.y};
}

/* Where a jump across a seam comes back onto the grid. */
PF_INLINE pf_cell landing_of(const jump_search *search, pf_jump jump, jump_kind kind) {
    if (kind != ACROSS_SEAMS) return end_of(jump);
    const pf_cell period = search->period;
    return (pf_cell){jump.x + period.x * ((jump.x < 0) - (jump.x == period.x)),
                     jump.y + period.y * ((jump.y < 0) - (jump.y == period.y))};
}

PF_INLINE int32_t index_of(const jump_search *search, pf_cell cell) {
    return search->first_index + cell.y * search->row + cell.x;
}

PF_INLINE pf_direct_path path_between(const jump_search *search, pf_cell from, pf_cell to,
                                      jump_kind kind) {
    return pf_direct_path_between(has_diagonals(search, kind) ? 8 : 4, (pf_axial){from.x, from.y},
                                  (pf_axial){to.x, to.y});
}

PF_INLINE pf_cost cost_between(const jump_search *search, pf_cell one, pf_cell other,
                               jump_kind kind) {
    const int32_t wide = abs(one.x - other.x), tall = abs(one.y - other.y);
    if (kind == FOUR_WAYS) return (uint32_t)(wide + tall) * search->heuristic.longer;
    return pf_line_estimate(&search->heuristic, wide, tall);
}

/* From a cell that lies so far from the goal. */
PF_INLINE pf_cost line_to_ends(const jump_search *search, int32_t wide, int32_t tall,
                               jump_kind kind) {
    const int32_t within = search->within;
    if (kind < TO_AREA) return cost_between(search, (pf_cell){0, 0}, (pf_cell){wide, tall}, kind);
    if (search->data->topology.moves == 4)
        return pf_line_estimate(&search->heuristic, PF_MAX(wide + tall - within, 0), 0);
    return pf_line_estimate(&search->heuristic, PF_MAX(wide - within, 0), PF_MAX(tall - within, 0));
}

/* A route finishes without crossing a seam, but may come nearer by crossing one first. */
PF_INLINE jump_estimate estimate_after(const jump_search *search, pf_jump jump, jump_kind kind) {
    const pf_cell cell = landing_of(search, jump, kind);
    const int32_t wide = abs(cell.x - search->goal.x), tall = abs(cell.y - search->goal.y);
    const pf_cost direct = line_to_ends(search, wide, tall, kind);
    const pf_cost by_line = kind == ACROSS_SEAMS
                                ? line_to_ends(search, PF_MIN(wide, search->period.x - wide),
                                               PF_MIN(tall, search->period.y - tall), kind)
                                : direct;
    if (!search->heuristic.rows) return (jump_estimate){by_line, true};
    const pf_landmark_row *row = jump.point ? &search->graph->points[jump.point].landmarks
                                            : &search->heuristic.rows[index_of(search, cell)];
    const pf_cost by_landmarks = pf_landmark_estimate(&search->heuristic, row);
    return (jump_estimate){PF_MAX(by_line, by_landmarks),
                           by_landmarks <= direct + (kind >= TO_AREA ? search->spread : 0)};
}

/* Every direct path to an end arrives along one of four rays, so each is walked only once. */
PF_INLINE bool sees_end(jump_search *search, pf_cell cell, size_t end, jump_kind kind) {
    pf_direct_path path = path_between(search, cell, search->ends.items[end], kind);
    const int heading = pf_opposite(path.directions[1]);
    const int32_t offset = search->data->topology.offsets[heading];
    const uint8_t *moves = search->data->moves + index_of(search, search->ends.items[end]);
    int32_t ray = search->rays[end][heading];
    while (ray < path.counts[1] && moves[ray * offset] >> heading & 1) ray++;
    search->rays[end][heading] = (int16_t)ray;
    if (ray < path.counts[1]) return false;
    path.counts[1] = 0;
    return pf_direct_path_is_clear(search->data, index_of(search, cell), path);
}

/* The cost of the cheapest clear direct path to an end, the first on a tie, if it is at most
 * `most`. Else PF_UNREACHED. */
PF_INLINE pf_cost finish_from(jump_search *search, pf_cell cell, jump_estimate left, pf_cost most,
                              size_t *end, jump_kind kind) {
    if (!left.may_finish) return PF_UNREACHED;
    if (kind < TO_AREA) return sees_end(search, cell, 0, kind) ? left.best : PF_UNREACHED;
    pf_cost best = PF_UNREACHED;
    for (size_t i = 0; i < search->ends.count && best != left.best; i++) {
        const pf_cost cost = cost_between(search, cell, search->ends.items[i], kind);
        if (cost < left.best || cost > most || cost >= best || !sees_end(search, cell, i, kind))
            continue;
        best = cost;
        *end = i;
    }
    return best;
}

/* Whether no way to the point is known that is cheaper, or as cheap and with the same heading. */
PF_INLINE bool is_first_arrival(const pf_jump_graph *graph, pf_jump_point *point, int heading,
                                pf_cost cost) {
    if (point->visit != graph->visit || cost < point->cost) {
        point->visit = graph->visit;
        point->headings = 0;
        point->cost = cost;
    }
    if (cost > point->cost || point->headings >> heading & 1) return false;
    point->headings |= (uint8_t)(1 << heading);
    return true;
}

/* The entry is always written, and counted only if it is wanted: a branch would be slower. */
PF_INLINE pf_status defer(pf_query *query, fringe_search *fringe, fringe_entry entry,
                          bool is_wanted) {
    if (PF_RARELY((fringe->later_count + 1) * sizeof entry > pf_allocation_size(fringe->later))) {
        PF_TRY(pf_enlarge(&query->allocator, &query->fringes[1], fringe->later_count + 64,
                          sizeof entry));
        fringe->later = query->fringes[1];
    }
    fringe->later[fringe->later_count] = entry;
    fringe->later_count += is_wanted & (entry.key <= fringe->limit);
    return PF_OK;
}

PF_INLINE void keep_best(fringe_search *fringe, fringe_entry finish) {
    fringe->best = finish;
    fringe->limit = finish.key - 1;
    fringe->threshold = PF_MIN(fringe->threshold, fringe->limit);
}

/* The pass may add only `more_nodes`, since under a high threshold it can reach a point many times,
 * each more cheaply than the last. */
PF_INLINE void set_threshold(fringe_search *fringe, pf_cost slack, uint32_t more_nodes) {
    fringe->slack = slack;
    fringe->threshold = PF_MIN(fringe->least + slack, fringe->limit);
    fringe->most_nodes = fringe->node_count + more_nodes + SPARE_NODES;
}

/* Takes the jumps of a node from the one at `position` on, and all that lie below them, until it
 * is back at `root`. */
PF_INLINE pf_status descend(jump_search *search, fringe_search *fringe, uint32_t root,
                            uint32_t node, uint32_t position, jump_kind kind) {
    pf_jump_graph *graph = search->graph;
    pf_query *query = search->request->query;
    do {
        const jump_node *from = &fringe->nodes[node];
        const pf_jump jump = graph->lists[position];
        if (jump.heading == PF_END_OF_JUMPS) {
            position = from->position;
            node = from->parent;
            continue;
        }
        const jump_node here = {landing_of(search, jump, kind),
                                from->cost + cost_between(search, from->cell, end_of(jump), kind),
                                node, position};
        const jump_estimate left = estimate_after(search, jump, kind);
        /* A dead end is worth a visit only if the route may finish from it. */
        const bool is_wanted = !jump.is_dead_end | left.may_finish;
        if (!is_wanted | (here.cost + left.best > fringe->threshold)) {
            PF_TRY(defer(query, fringe, (fringe_entry){here.cost + left.best, node, position},
                         is_wanted));
            continue;
        }
        if (!jump.point) PF_TRY(pf_jump_graph_number(graph, position));
        pf_jump_point *point = &graph->points[graph->lists[position].point];
        if (!is_first_arrival(graph, point, jump.heading, here.cost)) continue;
        fringe->nodes = pf_query_list(query, fringe->node_count + 1, sizeof here);
        if (!fringe->nodes) return PF_NO_MEMORY;
        fringe->nodes[fringe->node_count++] = here;
        if (PF_RARELY(fringe->node_count == fringe->most_nodes))
            set_threshold(fringe, fringe->slack / 2, fringe->later_count);

        size_t end = 0;
        const pf_cost rest =
            finish_from(search, here.cell, left, fringe->limit - here.cost, &end, kind);
        if (rest != PF_UNREACHED) {
            const fringe_entry finish = {here.cost + rest, fringe->node_count - 1,
                                         FINISH | (uint32_t)end};
            if (rest == left.best || finish.key <= fringe->threshold)
                keep_best(fringe, finish);
            else
                PF_TRY(defer(query, fringe, finish, true));
            if (fringe->limit < fringe->least) break;
            if (rest == left.best) continue;
        }
        if (!point->lists[jump.heading])
            PF_TRY(pf_jump_graph_find(graph, graph->lists[position], &search->request->work.jumps));
        node = fringe->node_count - 1;
        position = point->lists[jump.heading] - 1;
    } while (position++, node != root);
    return PF_OK;
}

/* Gives the path's new end. */
static pf_cell take_last_step_off(pf_direct_path *path, pf_cell end) {
    const int run = path->counts[1] > 0;
    const pf_axial vector = pf_vector_of(path->directions[run]);
    path->counts[run]--;
    return (pf_cell){end.x - vector.a, end.y - vector.b};
}

/* Each run is written, and kept only if it turns: a branch would often be mispredicted. */
PF_INLINE pf_status write_route(const jump_search *search, jump_node *nodes, fringe_entry finish,
                                jump_kind kind) {
    pf_route *route = search->request->route;
    /* Reverses the parent links, to walk from the start. NO_NODE's slot then holds the end. */
    nodes[NO_NODE].cell = search->ends.items[finish.position - FINISH];
    size_t count = 0;
    for (uint32_t node = finish.node, next = NO_NODE; node != NO_NODE; count++) {
        const uint32_t parent = nodes[node].parent;
        nodes[node].parent = next;
        next = node;
        node = parent;
    }
    pf_route_begin(route, search->data, (pf_axial){0});
    PF_TRY(PF_RESERVE(&route->allocator, route->turns, 3 * count + 2));
    pf_turn *last = route->turns, at = *last = (pf_turn){nodes[START].cell, 0};
    int heading = PF_NO_DIRECTION;
    for (const jump_node *node = &nodes[START]; count-- > 0;) {
        node = &nodes[node->parent];
        pf_cell to = kind == ACROSS_SEAMS && count > 0
                         ? end_of(search->graph->lists[node->position])
                         : node->cell;
        pf_direct_path path = path_between(search, at.cell, to, kind);
        const bool crosses = !pf_cells_equal(to, node->cell);
        if (PF_RARELY(crosses)) to = take_last_step_off(&path, to);
        const pf_axial vector = pf_vector_of(path.directions[0]);
        const pf_cell corner = {at.cell.x + path.counts[0] * vector.a,
                                at.cell.y + path.counts[0] * vector.b};
        PF_UNROLL(2)
        for (int run = 0; run < 2; run++) {
            const int is_step = path.counts[run] > 0;
            last += is_step & (path.directions[run] != heading);
            heading ^= (heading ^ path.directions[run]) & -is_step;
            *last = at = (pf_turn){run ? to : corner, at.step + path.counts[run]};
        }
        if (!PF_RARELY(crosses)) continue;
        *++last = at = (pf_turn){node->cell, at.step + 1};
        heading = PF_NO_DIRECTION;
    }
    route->turn_count = (size_t)(last - route->turns) + 1;
    route->length = at.step;
    return PF_OK;
}

/* Makes the next pass's fringe the present one, and gives it. Its threshold is high enough that the
 * pass does more than look through it. */
PF_INLINE const fringe_entry *begin_pass(pf_query *query, fringe_search *fringe,
                                         uint32_t last_nodes) {
    fringe_entry *now = fringe->later;
    const uint32_t count = fringe->later_count;
    fringe->later = query->fringes[1] = query->fringes[0];
    fringe->later_count = 0;
    query->fringes[0] = now;
    pf_cost least = PF_UNREACHED;
    for (uint32_t i = 0; i < count; i++) least = PF_MIN(least, now[i].key);
    assert(least >= fringe->least);
    fringe->least = least;
    const bool was_short = last_nodes < (count + ENTRIES_TO_A_PASS) / ENTRIES_TO_A_NODE;
    set_threshold(fringe, was_short ? 2 * fringe->slack + PF_UNIT / 4 : fringe->slack / 2, count);
    return now;
}

/* No route costs less than `least`. */
PF_INLINE pf_status find_route(jump_search *search, pf_cost least, pf_cost limit, jump_kind kind) {
    pf_request *request = search->request;
    pf_query *query = request->query;
    fringe_search fringe = {pf_query_list(query, START + 1, sizeof(jump_node)), query->fringes[1],
                            START + 1, .least = least, .limit = limit};
    if (!fringe.nodes) return PF_NO_MEMORY;
    fringe.nodes[START] = (jump_node){.cell = request->start};
    pf_jump_graph_start(search->graph, request->start, &request->work.jumps);
    /* The landmarks' bound is often exact, but for its rounding of diagonals. */
    set_threshold(&fringe, search->data->metric.diagonal == PF_UNIT ? 0 : least / 2048,
                  (uint32_t)(least / search->heuristic.longer));
    PF_TRY(descend(search, &fringe, NO_NODE, START, 0, kind));
    for (uint32_t before = 0; fringe.later_count > 0 && fringe.least <= fringe.limit;) {
        const uint32_t count = fringe.later_count;
        const fringe_entry *now = begin_pass(query, &fringe, fringe.node_count - before);
        before = fringe.node_count;
        request->work.jumps += count;
        for (const fringe_entry *entry = now; entry < now + count; entry++) {
            if (entry->key > fringe.threshold) {
                PF_TRY(defer(query, &fringe, *entry, true));
                continue;
            }
            if (kind >= TO_AREA && entry->position >= FINISH)
                keep_best(&fringe, *entry);
            else
                PF_TRY(descend(search, &fringe, entry->node, entry->node, entry->position, kind));
            if (fringe.limit < fringe.least) break;
        }
    }
    request->work.jumps += POINT_WORK * (int64_t)fringe.node_count;
    if (fringe.best.node == NO_NODE) return PF_UNREACHABLE;
    request->cost = fringe.best.key;
    return request->route ? write_route(search, fringe.nodes, fringe.best, kind) : PF_OK;
}

/* The dispatcher has tried the direct path to a single goal. */
PF_INLINE pf_status search_to_cell(jump_search *search, jump_kind kind) {
    const pf_request *request = search->request;
    return find_route(search, estimate_after(search, pf_jump_to(request->start, 0), kind).best,
                      request->limit, kind);
}

PF_INLINE pf_status search_to_area(jump_search *search, jump_kind kind) {
    pf_request *request = search->request;
    const jump_estimate left = estimate_after(search, pf_jump_to(request->start, 0), kind);
    if (left.best > request->limit) return PF_UNREACHABLE;
    size_t end = 0;
    const pf_cost direct = finish_from(search, request->start, left, request->limit, &end, kind);
    const pf_status status =
        direct > left.best ? find_route(search, left.best, PF_MIN(request->limit, direct - 1), kind)
                           : PF_UNREACHABLE;
    if (status != PF_UNREACHABLE || direct == PF_UNREACHED) return status;
    return pf_answer_directly(
        request, path_between(search, request->start, search->ends.items[end], kind), direct);
}

pf_status pf_jump_search(pf_request *request, pf_cell goal, pf_cells ends) {
    const pf_grid_data *data = request->data;
    pf_caches *caches = request->caches;
    jump_search search;
    search.data = data;
    search.graph = data == caches->scratch_data ? &caches->scratch_graph : &caches->jump_graph;
    search.request = request;
    search.goal = goal;
    search.ends = ends.count > 0 ? ends : (pf_cells){&goal, 1};
    search.within = request->within;
    search.first_index = data->topology.origin;
    search.row = data->topology.offsets[PF_SOUTH];
    memset(search.rays, 0, search.ends.count * sizeof *search.rays);
    pf_cell_heuristic_init(&search.heuristic, data, &caches->cell_landmarks, search.ends);
    search.spread = pf_line_estimate(&search.heuristic, 2 * search.within,
                                     data->topology.moves == 4 ? 0 : 2 * search.within);
    const pf_topology *topology = &data->topology;
    search.period = (pf_cell){topology->wrap & PF_WRAP_X ? topology->width : 4 * PF_MAX_SIDE,
                              topology->wrap & PF_WRAP_Y ? topology->height : 4 * PF_MAX_SIDE};
    /* Some ends may be on the far side of the grid from the goal. */
    if (search.within > 0 &&
        pf_boxes_grown(topology, (pf_box){goal, goal}, search.within, search.within).crosses_seam)
        search.spread = PF_COST_LIMIT;
    PF_TRY(pf_jump_graph_open(search.graph, data, &caches->jump_bits, &caches->cell_landmarks));
    const pf_status status = data->stats.seam_cells > 0 || search.spread == PF_COST_LIMIT
                                 ? search_to_area(&search, ACROSS_SEAMS)
                             : ends.count > 0            ? search_to_area(&search, TO_AREA)
                             : data->topology.moves == 4 ? search_to_cell(&search, FOUR_WAYS)
                                                         : search_to_cell(&search, EIGHT_WAYS);
    pf_jump_graph_trim(search.graph);
    return status;
}
