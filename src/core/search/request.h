/* What the searches are asked, and their entry points. dispatch.c chooses among them. */
#ifndef PF_CORE_SEARCH_REQUEST_H
#define PF_CORE_SEARCH_REQUEST_H

#include "core/flood/goal_costs.h"
#include "core/route/route.h"
#include "core/search/caches.h"
#include "core/search/query.h"

typedef struct {
    const pf_grid_data *data;
    pf_blocks *blocks;
    pf_caches *caches;
    pf_query *query;

    pf_cell start;
    int32_t within;
    bool needs_sight; /* a goal is within reach only where it is visible */
    pf_goal_costs costs;
    pf_cost fraction_limit; /* with costs: a goal counts only if its extra's fraction is less */
    pf_cost limit;          /* on a route plus its goal's extra cost */
    const pf_obstacle_map *obstacles; /* or NULL */
    bool is_local;                    /* it must take no longer on a bigger grid */
    pf_route *route;                  /* NULL if the cost is enough */

    uint32_t region; /* the start's; 0 if the regions are not being asked */
    pf_search_work work;
    pf_cost cost; /* the answer */
} pf_request;

/* Whether a route could end here, as far as is known without a search. */
PF_INLINE bool pf_may_end_at(pf_request *request, pf_cell cell) {
    if (!pf_fits(request->data, cell)) return false;
    if (!request->region ||
        request->region == pf_region_of(&request->caches->regions, request->blocks, cell))
        return true;
    request->work.was_refused = true;
    return false;
}

/* The same for a cell of the disc round a goal. Only the goal itself may be in the air. */
PF_INLINE bool pf_may_end_near(pf_request *request, pf_cell goal, pf_cell cell) {
    if (PF_RARELY(request->data->footing) && !pf_fits(request->data, cell))
        return pf_cells_equal(cell, goal) && pf_has_room(request->data, cell);
    return pf_may_end_at(request, cell) &&
           (!request->needs_sight ||
            pf_sees_goal(&request->query->window, request->data, goal, request->within, cell));
}

PF_INLINE bool pf_is_within_reach(const pf_request *request, pf_cell goal, pf_cell cell) {
    if (PF_RARELY(request->data->footing) && !pf_fits(request->data, cell))
        return pf_cells_equal(cell, goal);
    return pf_disc_holds(&request->data->topology, goal, request->within, cell) &&
           (!request->needs_sight || pf_is_visible(request->data, cell, goal));
}

/* The whole steps of a goal's extra cost, or PF_UNREACHED if the goal does not count. */
PF_INLINE pf_cost pf_whole_extra_cost(const pf_request *request, size_t goal) {
    if (!request->costs.items) return 0;
    const pf_cost extra = pf_extra_cost(&request->costs, goal);
    return extra % PF_UNIT < request->fraction_limit ? extra - extra % PF_UNIT : PF_UNREACHED;
}

/* Each finds the same route whatever is cached, or fails with PF_UNREACHABLE if none is within the
 * limit. This one serves any ground, and ends within reach of any of the goals. Its cost
 * includes that goal's pf_whole_extra_cost. */
pf_status pf_block_search(pf_request *request, pf_cells goals);

/* These may decline, and leave the request to the block search. The first ignores obstacles. */
pf_status pf_plain_search(pf_request *request, pf_cell goal, bool *declined);
pf_status pf_lazy_search(pf_request *request, pf_cell goal, bool *declined);

/* These need plain floor, and ignore obstacles. `ends` are the cells within reach of the goal; if
 * there are none, the route ends on the goal itself. */
enum { PF_MOST_ENDS = 128 };
pf_status pf_jump_search(pf_request *request, pf_cell goal, pf_cells ends);
pf_status pf_hadlock_search(pf_request *request, pf_cell goal);
bool pf_allows_hadlock(const pf_grid_data *data);

/* Goes as near to one of the goals as can be, and sets `within` to how near that is. */
pf_status pf_closest_search(pf_request *request, pf_cells goals, size_t *chosen);

/* Answers with a direct path from the start. */
PF_INLINE pf_status pf_answer_directly(pf_request *request, pf_direct_path path, pf_cost cost) {
    request->cost = cost;
    if (!request->route) return PF_OK;
    pf_route_writer writer = pf_route_begin(request->route, request->data,
                                            pf_point_of(&request->data->topology, request->start));
    pf_route_add_path(&writer, path);
    return pf_route_end(&writer);
}

#endif
