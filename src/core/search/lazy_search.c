/* Routes past obstacles on plain floor, by lazy search (as in Lazy PRM: Bohlin and Kavraki, 2000).
 * Few obstacles are ever in the way, so the search ignores them. Those that its route meets become
 * walls in a copy of the grid's data, and it is run again there.
 *
 * Invariant: only obstacles are walled off. So a route that meets none is a cheapest one, if it
 * costs no more than any route through the avoided cells among those walls could. */
#include "core/search/request.h"

enum { MOST_ROUNDS = 6, MOST_WALLS = 32 };

/* The obstacles that routes have met. */
typedef struct {
    const pf_grid_data *data;
    const pf_obstacle_map *obstacles;
    pf_cell cells[MOST_WALLS];
    int count; /* with those that there was no room for */
    bool has_avoided;
} wall_list;

static void add_if(wall_list *walls, pf_cell cell, unsigned kinds) {
    kinds &= pf_obstacles_at(walls->obstacles, (pf_axial){cell.x, cell.y});
    if (!kinds) return;
    if (walls->count < MOST_WALLS) walls->cells[walls->count] = cell;
    walls->count++;
    walls->has_avoided |= !(kinds >> PF_CLOSED & 1);
}

/* A step across a seam has a turn at both its ends, and so is a run of its own. */
static void add_from_run(wall_list *walls, pf_turn from, pf_turn to) {
    const pf_cell vector = {pf_sign_of(to.cell.x - from.cell.x),
                            pf_sign_of(to.cell.y - from.cell.y)};
    for (pf_cell cell = from.cell; from.step++ < to.step;) {
        const pf_cell next =
            from.step == to.step ? to.cell : (pf_cell){cell.x + vector.x, cell.y + vector.y};
        add_if(walls, next, 1 << PF_CLOSED | 1 << PF_AVOIDED);
        if (vector.x && vector.y) {
            add_if(walls, (pf_cell){cell.x, next.y}, 1 << PF_CLOSED);
            add_if(walls, (pf_cell){next.x, cell.y}, 1 << PF_CLOSED);
        }
        cell = next;
    }
}

static void add_from_route(wall_list *walls, const pf_route *route) {
    for (const pf_turn *to = route->turns + 1; to < route->turns + route->turn_count; to++) {
        const pf_box box = pf_box_with((pf_box){to[-1].cell, to[-1].cell}, to->cell);
        const bool is_long_diagonal =
            PF_MIN(box.last.x - box.first.x, box.last.y - box.first.y) > 4 * PF_BLOCK_PERIOD;
        if (is_long_diagonal || pf_has_obstacle_in(walls->obstacles, box))
            add_from_run(walls, to[-1], *to);
    }
}

/* The grid's own jump bits and bitboard are updated to match the copy. Removing the walls restores
 * them. */
static void set_cost(const pf_request *request, pf_cell cell, uint8_t cost) {
    pf_caches *caches = request->caches;
    pf_grid_data *copy = caches->scratch_data;
    const pf_terrain terrain = pf_terrain_at(copy, pf_index_of(&copy->topology, cell));
    pf_grid_edit edit;
    pf_data_set_terrain(copy, cell, (pf_terrain){cost, terrain.traits}, &edit);
    pf_caches_update_bits(caches, copy, &edit.boxes);
    caches->scratch_graph.is_current = false;
}

/* `request` is a copy, whose data and limit change. The caller must remove the first `*applied`
 * walls. */
static pf_status search_again(pf_request *request, pf_cell goal, wall_list *walls, int *applied,
                              bool *declined) {
    const pf_grid_data *data = walls->data;
    pf_caches *caches = request->caches;
    for (int round = 1;; round++) {
        add_from_route(walls, request->route);
        if (walls->count == *applied) return PF_OK;
        /* A wall would forbid the diagonals past an avoided cell, and more than one position of a
         * big body. */
        *declined = round == MOST_ROUNDS || walls->count > MOST_WALLS ||
                    (walls->has_avoided && data->topology.moves == 8) || pf_is_big(&data->movement);
        if (*declined) return PF_OK;
        if (!caches->scratch_data) PF_TRY(pf_data_copy(data, &caches->scratch_data));
        request->data = caches->scratch_data;
        while (*applied < walls->count) set_cost(request, walls->cells[(*applied)++], 0);
        const pf_cost surcharge = (pf_cost)walls->obstacles->surcharges[PF_AVOIDED] * PF_UNIT;
        if (walls->has_avoided) request->limit = PF_MIN(request->limit, request->cost + surcharge);
        const pf_status status = pf_plain_search(request, goal, declined);
        *declined |= status == PF_UNREACHABLE && walls->has_avoided;
        if (*declined) return PF_OK;
        PF_TRY(status);
    }
}

pf_status pf_lazy_search(pf_request *request, pf_cell goal, bool *declined) {
    pf_request trial = *request;
    if (!trial.route) trial.route = &request->query->route;
    wall_list walls = {request->data, .obstacles = request->obstacles};
    int applied = 0;
    pf_status status = pf_plain_search(&trial, goal, declined);
    if (status == PF_OK && !*declined)
        status = search_again(&trial, goal, &walls, &applied, declined);
    while (applied > 0)
        set_cost(request, walls.cells[--applied], (uint8_t)walls.data->stats.cheapest);
    request->work = trial.work;
    request->cost = trial.cost;
    return status;
}
