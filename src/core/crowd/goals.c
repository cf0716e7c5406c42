/* What each actor heads for. Its order may be to go, to flee or to join a group, or it may have
 * none and belong where it was left. Each of these comes down to a "way": an order whose distances
 * it walks down. A detour is a way that has the pinned actors near it blocked too.
 *
 * A group's members share the way to their point until they are near it. Each then claims the free
 * place that is nearest to the point, and members that are in each other's way trade places, as in
 * TSWAP (Okumura and Defago, 2022). Invariant: no cell is claimed twice, unless by an actor that
 * has given up and stays where it is. */
#include <math.h>

#include "core/crowd/state.h"

enum {
    CLAIM_MARGIN = 3,  /* a member claims a place once it is this many steps from the group's rim */
    FIRST_RADIUS = 8,  /* in steps, of the places that are listed at first */
    DETOUR_REACH = 12, /* how far round it an actor looks for pinned ones */
    SEARCH_WORK = 64,  /* a route search costs about this share of a flood */
    BIG_GRID = 1 << 15, /* in cells of floor */
    LEG = 40,           /* the steps to a waypoint */
    MOST_CLAIMS = 16,   /* after which a member stays where it is */
    PLACE_WORK = 100,
};

static bool is_sent(const pf_actor_data *actor) {
    return actor->order && actor->order->key.kind == PF_SEND;
}

static pf_status acquire_way(pf_crowd *crowd, const pf_actor_data *actor, pf_order_kind kind,
                             pf_cell cell, pf_order **way) {
    return pf_order_acquire(&crowd->orders, &(pf_order_key){kind, actor->grid, .cell = cell}, way);
}

static void drop_detour(pf_crowd *crowd, pf_actor_data *actor) {
    pf_order_release(&crowd->orders, &actor->detour);
    actor->takes_detour = false;
}

static void drop_way(pf_crowd *crowd, pf_actor_data *actor) {
    pf_order_release(&crowd->orders, &actor->way);
    drop_detour(crowd, actor);
    actor->lost = 0;
    actor->is_on_goal = actor->has_waypoint = false;
    actor->holdup = PF_NO_HOLDUP;
}

/* ---- Places in a group ---- */

static void claim(pf_crowd *crowd, pf_actor_data *actor, pf_cell place) {
    drop_way(crowd, actor);
    actor->home = place;
    actor->has_place = true;
    for (pf_body_cursor body =
             pf_body_at(crowd, actor->shape, pf_index_of(&crowd->topology, place));
         pf_body_next(&body);)
        pf_cell_map_add(&crowd->places, body.index, pf_number_of(crowd, actor));
}

static void unclaim(pf_crowd *crowd, pf_actor_data *actor) {
    if (!actor->has_place) return;
    actor->has_place = false;
    for (pf_body_cursor body =
             pf_body_at(crowd, actor->shape, pf_index_of(&crowd->topology, actor->home));
         pf_body_next(&body);)
        pf_cell_map_remove(&crowd->places, body.index, pf_number_of(crowd, actor));
}

static void give_up_place(pf_crowd *crowd, pf_actor_data *actor) {
    crowd->releases += actor->has_place;
    unclaim(crowd, actor);
    drop_way(crowd, actor);
}

void pf_stay_here(pf_crowd *crowd, pf_actor_data *actor) {
    give_up_place(crowd, actor);
    actor->home = actor->cell;
    if (is_sent(actor)) claim(crowd, actor, actor->cell);
}

/* Its place is of no use to it. Walking to another counts as gaining ground, which renews others'
 * tries, so without the limit two members could take one cell from each other for ever. */
static void leave_place(pf_crowd *crowd, pf_actor_data *actor) {
    if (actor->order && actor->claims < MOST_CLAIMS)
        give_up_place(crowd, actor);
    else
        pf_stay_here(crowd, actor);
}

static bool stands_for_good(const pf_crowd *crowd, const pf_actor_data *actor) {
    return !actor->is_active || actor->holdup == PF_GAVE_UP || pf_is_frozen(crowd, actor);
}

static bool is_vacant(const pf_crowd *crowd, const pf_actor_data *actor, pf_cell place) {
    for (pf_body_cursor body =
             pf_body_at(crowd, actor->shape, pf_index_of(&crowd->topology, place));
         pf_body_next(&body);) {
        const pf_actor_data *holder = pf_holder_of(crowd, body.index, actor);
        if (pf_cell_map_first(&crowd->places, body.index) ||
            (holder && stands_for_good(crowd, holder)))
            return false;
    }
    return true;
}

static pf_status sort_places(pf_crowd *crowd, pf_field *range, pf_places *places) {
    pf_cells cells;
    PF_TRY(pf_field_cells(range, &cells));
    PF_TRY(PF_RESERVE(&crowd->allocator, places->items, cells.count));
    crowd->heap.count = 0;
    for (uint32_t i = 0; i < cells.count; i++) {
        double cost = 0;
        PF_TRY(pf_field_cost(range, cells.items[i], &cost));
        PF_TRY(pf_node_heap_push(&crowd->allocator, &crowd->heap, (pf_queued_node){cost, i}));
    }
    for (size_t i = 0; i < cells.count; i++)
        places->items[i] = cells.items[pf_node_heap_pop(&crowd->heap).node];
    places->count = cells.count;
    crowd->orders.budget -= PLACE_WORK * (int64_t)cells.count;
    return PF_OK;
}

static pf_status list_places(pf_crowd *crowd, pf_order *group, double radius) {
    pf_places *places = &group->places;
    const pf_cell centre = pf_goal_on_ground(group->key.grid, group->key.cell);
    pf_field *range = NULL;
    PF_TRY(pf_range_create(group->key.grid, (pf_cells){&centre, 1}, radius, NULL, &range));
    const pf_status status = sort_places(crowd, range, places);
    pf_field_destroy(range);
    PF_TRY(status);
    places->radius = radius;
    places->revision = group->key.grid->revision;
    places->first_free = 0;
    return PF_OK;
}

/* PF_NOT_FOUND if all that can be reached are taken. */
static pf_status find_place(pf_crowd *crowd, const pf_actor_data *actor, pf_cell *place) {
    pf_places *places = &actor->way->places;
    if (places->releases != crowd->releases) places->first_free = 0;
    places->releases = crowd->releases;
    if (places->radius == 0) PF_TRY(list_places(crowd, actor->way, FIRST_RADIUS));
    for (;;) {
        for (; places->first_free < places->count; places->first_free++) {
            *place = places->items[places->first_free];
            if (pf_fits(actor->grid->data, *place) && is_vacant(crowd, actor, *place)) return PF_OK;
        }
        const size_t count = places->count;
        if (places->radius == INFINITY) return PF_NOT_FOUND;
        PF_TRY(list_places(crowd, actor->way, places->radius * 3 / 2));
        /* No step costs more than this, so if none was added there are no more. */
        if (places->count == count && places->radius > 4.0 * PF_MAX_PRICE)
            places->radius = INFINITY;
    }
}

static pf_status take_place(pf_crowd *crowd, pf_actor_data *actor) {
    const pf_places *places = &actor->way->places;
    if (places->radius > 0 && places->revision != actor->grid->revision)
        PF_TRY(list_places(crowd, actor->way, places->radius));
    pf_cell place;
    const pf_status status = find_place(crowd, actor, &place);
    if (status == PF_NO_MEMORY) return status;
    if (actor->claims < MOST_CLAIMS) actor->claims++;
    if (status != PF_OK || actor->claims == MOST_CLAIMS) actor->searches = PF_MOST_SEARCHES;
    claim(crowd, actor, actor->searches == PF_MOST_SEARCHES ? actor->cell : place);
    return PF_OK;
}

/* Claims a place if it is about as near to the point as the next one is. */
static pf_status claim_if_near(pf_crowd *crowd, pf_actor_data *actor, pf_cost here) {
    pf_cell place;
    pf_cost rim = 0;
    const pf_status status = find_place(crowd, actor, &place);
    if (status == PF_NO_MEMORY) return status;
    const pf_cost margin =
        CLAIM_MARGIN * actor->way->extent.metric.diagonal * actor->grid->data->cost[actor->index];
    if (status == PF_OK) PF_TRY(pf_order_distance(&crowd->orders, actor->way, place, &rim));
    return here <= margin + (rim == PF_UNREACHED ? 0 : rim) ? take_place(crowd, actor) : PF_OK;
}

/* ---- Finding a way ---- */

static void charge_search(pf_crowd *crowd, const pf_actor_data *actor) {
    crowd->orders.budget -= actor->grid->data->stats.floor / SEARCH_WORK;
}

/* How near to the goal a route with `closest` comes, in moves. */
static pf_status find_closest(pf_crowd *crowd, const pf_actor_data *actor, pf_cell goal,
                              const pf_options *options, int32_t *within) {
    pf_route *route = &crowd->route;
    PF_TRY(pf_find_route(actor->grid, actor->cell, goal, options, route));
    if (route->partial)
        *within =
            pf_moves_apart(&actor->grid->data->topology, goal, pf_route_at(route, route->length));
    return PF_OK;
}

/* A route may begin on a blocked cell, but distances cannot. */
static pf_status unblock_body(pf_crowd *crowd, const pf_actor_data *actor, pf_cells *blocked) {
    if (blocked->count == 0) return PF_OK;
    PF_TRY(PF_RESERVE(&crowd->allocator, crowd->cells, blocked->count));
    size_t count = 0;
    for (size_t i = 0; i < blocked->count; i++)
        if (!pf_body_covers(actor->grid->data, actor->cell, blocked->items[i]))
            crowd->cells[count++] = blocked->items[i];
    *blocked = (pf_cells){crowd->cells, count};
    return PF_OK;
}

pf_status pf_find_way(pf_crowd *crowd, const pf_actor_data *actor, const pf_order *order,
                      pf_order **way) {
    pf_order_key key = order->key;
    pf_options *options = &key.options;
    *way = NULL;
    /* From inside a wall only the goal can be checked. The rest waits until it has walked out. */
    const bool is_in_wall = actor->index && !pf_fits(actor->grid->data, actor->cell);
    if (is_in_wall && !pf_contains(&crowd->topology, key.cell)) return PF_OUT_OF_BOUNDS;
    const pf_cell goal = pf_goal_on_ground(actor->grid, key.cell);
    if (is_in_wall && options->within == 0 && !options->closest &&
        !pf_has_room(actor->grid->data, goal))
        return PF_GOAL_BLOCKED;
    if (!pf_fits(actor->grid->data, goal) && pf_has_room(actor->grid->data, goal) &&
        options->within == 0 && !options->closest)
        return PF_UNREACHABLE; /* it is over a pit */
    if (!is_in_wall)
        PF_TRY(options->closest ? find_closest(crowd, actor, goal, options, &options->within)
                                : pf_reachable(actor->grid, actor->cell, goal, options));
    options->closest = options->has_max_cost = false;
    PF_TRY(unblock_body(crowd, actor, &options->blocked));
    return pf_order_acquire(&crowd->orders, &key, way);
}

void pf_set_way(pf_crowd *crowd, pf_actor_data *actor, pf_order *way, pf_status status) {
    if (way == actor->way) {
        pf_order_release(&crowd->orders, &way);
    } else {
        drop_way(crowd, actor);
        actor->way = way;
    }
    /* An order that was checked from inside a wall must be checked again. */
    actor->revision = actor->grid->revision - !pf_fits(actor->grid->data, actor->cell);
    if (status != PF_OK)
        pf_set_state(crowd, actor, PF_STUCK, status);
    else if (actor->state == PF_STUCK)
        pf_set_state(crowd, actor, PF_WALKING, PF_OK);
}

/* Of the cells that the actor can reach, one of the nearest to the point, on its own side. */
static pf_status find_centre(pf_crowd *crowd, const pf_actor_data *actor, pf_cell point,
                             pf_cell *centre) {
    const pf_topology *topology = &actor->grid->data->topology;
    int32_t radius = 0, least = INT32_MAX;
    PF_TRY(find_closest(crowd, actor, point, &(pf_options){.closest = true}, &radius));
    pf_disc disc = pf_disc_around(topology, point, radius);
    for (pf_cell cell; pf_disc_next(&disc, &cell);) {
        const int32_t moves = pf_moves_apart(topology, actor->cell, cell);
        if (moves >= least || !pf_fits(actor->grid->data, cell) ||
            pf_moves_apart(topology, point, cell) < radius)
            continue;
        const pf_status status = pf_reachable(actor->grid, actor->cell, cell, NULL);
        if (status == PF_NO_MEMORY) return status;
        if (status != PF_OK) continue;
        least = moves;
        *centre = cell;
    }
    return PF_OK;
}

/* For a member that has no way to its group's point, or to what stood in for that. */
static pf_status change_centre(pf_crowd *crowd, pf_actor_data *actor) {
    pf_places *places = &actor->order->places;
    if (!places->has_centre || pf_cells_equal(places->centre, actor->way->key.cell)) {
        charge_search(crowd, actor);
        PF_TRY(find_centre(crowd, actor, actor->order->key.cell, &places->centre));
        places->has_centre = true;
    }
    drop_way(crowd, actor);
    return acquire_way(crowd, actor, PF_SEND, places->centre, &actor->way);
}

/* An actor that is already farther than `max_cost` from its threat has no need of a way. */
static pf_status find_refuge(pf_crowd *crowd, pf_actor_data *actor) {
    pf_order_key key = actor->order->key;
    pf_options *options = &key.options;
    /* A threat that stands where this body cannot is fled from the cells beside it. */
    if (options->within == 0 && !pf_fits(actor->grid->data, key.cell))
        options->within = actor->size;
    const pf_options reach = {
        .within = options->within, .has_max_cost = true, .max_cost = options->max_cost};
    const pf_status status = !options->has_max_cost ? PF_OK
                             : options->within > 0
                                 ? pf_reachable(actor->grid, actor->cell, key.cell, &reach)
                                 : pf_reachable(actor->grid, key.cell, actor->cell, &reach);
    if (status != PF_OK) return status == PF_NO_MEMORY ? status : PF_OK;
    return pf_order_acquire(&crowd->orders, &key, &actor->way);
}

static pf_status check_order(pf_crowd *crowd, pf_actor_data *actor) {
    const pf_options *options = &actor->order->key.options;
    if (options->closest || options->has_max_cost || options->blocked.count > 0 ||
        !pf_grid_two_way(actor->grid))
        charge_search(crowd, actor);
    pf_order *way = NULL;
    const pf_status status = pf_find_way(crowd, actor, actor->order, &way);
    if (status == PF_NO_MEMORY) return status;
    pf_set_way(crowd, actor, way, status);
    return PF_OK;
}

/* On a big grid, a route is much quicker to find than a flood from a far goal. Unless many share
 * that flood, the way leads only to a waypoint on the route. */
PF_INLINE bool needs_waypoint(const pf_actor_data *actor) {
    const pf_order *way = actor->way;
    return actor->grid->data->stats.floor > BIG_GRID && way && way == actor->order &&
           way->table.count == 0 && way->key.kind == PF_GO && !pf_order_is_shared(way) &&
           !actor->detour &&
           pf_moves_apart(&actor->grid->data->topology, actor->cell, way->key.cell) > 2 * LEG;
}

static pf_status take_waypoint(pf_crowd *crowd, pf_actor_data *actor) {
    pf_order_key key = actor->order->key;
    pf_route *route = &crowd->route;
    charge_search(crowd, actor);
    const pf_status status = pf_find_route(actor->grid, actor->cell, key.cell, &key.options, route);
    if (status != PF_OK || route->length <= 2 * LEG) return status == PF_NO_MEMORY ? status : PF_OK;
    key.cell = pf_route_at(route, LEG);
    key.options.within = 0;
    pf_order *way = NULL;
    PF_TRY(pf_order_acquire(&crowd->orders, &key, &way));
    pf_set_way(crowd, actor, way, PF_OK);
    actor->has_waypoint = true;
    return PF_OK;
}

PF_INLINE bool is_near_waypoint(const pf_actor_data *actor) {
    return actor->has_waypoint && pf_moves_apart(&actor->grid->data->topology, actor->cell,
                                                 actor->way->key.cell) <= LEG / 8;
}

/* Whether an edit may have changed what its order comes to, in a way that distances do not show. */
PF_INLINE bool needs_check(const pf_actor_data *actor) {
    return (actor->way != actor->order || PF_RARELY(actor->grid->data->footing)) && actor->order &&
           actor->order->key.kind == PF_GO &&
           (actor->revision != actor->grid->revision || is_near_waypoint(actor) ||
            (!actor->way && actor->state != PF_STUCK));
}

static pf_status make_way(pf_crowd *crowd, pf_actor_data *actor) {
    const pf_order *order = actor->order;
    if (!order || actor->has_place)
        return acquire_way(crowd, actor, PF_GO, actor->home, &actor->way);
    if (order->key.kind == PF_FLEE) return find_refuge(crowd, actor);
    if (order->key.kind == PF_GO) return PF_OK;
    return acquire_way(crowd, actor, PF_SEND, order->key.cell, &actor->way);
}

/* Its guide has no distance for its cell. It takes the next best thing, which may be none. */
static pf_status lose_way(pf_crowd *crowd, pf_actor_data *actor) {
    if (actor->takes_detour) {
        drop_detour(crowd, actor);
    } else if (!actor->order || actor->has_place) {
        leave_place(crowd, actor);
    } else if (is_sent(actor)) {
        return change_centre(crowd, actor);
    } else {
        const pf_order *lost = actor->way;
        if (actor->order->key.kind == PF_FLEE) return PF_NOT_FOUND;
        PF_TRY(check_order(crowd, actor));
        if (actor->way == lost) pf_set_way(crowd, actor, NULL, PF_UNREACHABLE);
    }
    return PF_OK;
}

static bool prepare_in_wall(pf_crowd *crowd, pf_actor_data *actor, pf_moves *moves) {
    const pf_listing listing = pf_list_moves_out(crowd, actor, moves);
    if (listing == PF_NO_WAY && actor->order)
        pf_set_state(crowd, actor, PF_STUCK, actor->index ? PF_START_BLOCKED : PF_OUT_OF_BOUNDS);
    return listing != PF_NOT_YET;
}

bool pf_prepare(pf_crowd *crowd, pf_actor_data *actor, pf_moves *moves) {
    enum { MOST_CHANGES = 6 };
    actor->must_retry = false;
    if (PF_RARELY(!actor->grid->data->cost[actor->index]))
        return prepare_in_wall(crowd, actor, moves);
    if (PF_RARELY(actor->searches == PF_MOST_SEARCHES) && pf_has_loose_goal(actor) &&
        !pf_is_travelling(actor) && !actor->plan && !pf_cells_equal(actor->cell, actor->home))
        pf_stay_here(crowd, actor);
    const bool may_plan = crowd->orders.budget > 0;
    if (PF_RARELY(needs_check(actor)) &&
        (may_plan ? !pf_succeeds(crowd, check_order(crowd, actor)) : is_near_waypoint(actor)))
        return false;
    if (PF_RARELY(needs_waypoint(actor)) &&
        !(may_plan && pf_succeeds(crowd, take_waypoint(crowd, actor))))
        return false;
    for (int changes = 0; changes < MOST_CHANGES; changes++) {
        if (PF_RARELY(!actor->way) &&
            (needs_check(actor) || !pf_succeeds(crowd, make_way(crowd, actor))))
            return false;
        const pf_listing listing = pf_list_moves(crowd, actor, pf_guide_of(actor), moves);
        if (listing == PF_NOT_YET) return false;
        if (listing == PF_LISTED && !pf_is_travelling(actor)) return true;
        if (listing == PF_NO_WAY && crowd->orders.budget <= 0) return false;
        const pf_status status = listing == PF_NO_WAY ? lose_way(crowd, actor)
                                                      : claim_if_near(crowd, actor, moves->here);
        if (status == PF_NOT_FOUND) return pf_list_moves(crowd, actor, NULL, moves) == PF_LISTED;
        if (!pf_succeeds(crowd, status)) return false;
        if (listing == PF_LISTED && !actor->has_place) return true;
    }
    return false;
}

/* ---- Orders ---- */

void pf_set_order(pf_crowd *crowd, pf_actor_data *actor, pf_order *order) {
    give_up_place(crowd, actor);
    pf_order_release(&crowd->orders, &actor->order);
    actor->order = order;
    actor->home = actor->cell;
    actor->setbacks = actor->searches = actor->failures = actor->claims = actor->fresh_starts = 0;
    actor->skips_safety_search = false;
    crowd->events++;
    pf_set_state(crowd, actor, order ? PF_WALKING : PF_IDLE, PF_OK);
}

void pf_wake_if_affected(pf_crowd *crowd, pf_actor_data *actor) {
    const bool is_in_wall = actor->index && !actor->grid->data->cost[actor->index];
    if (actor->state == PF_STUCK || (is_in_wall && (actor->order || !actor->is_pinned)))
        pf_activate(crowd, actor);
}

void pf_settle(pf_crowd *crowd, pf_actor_data *actor) {
    actor->is_active = false;
    actor->holdup = PF_NO_HOLDUP;
    actor->effort = 0;
    actor->waited = 0;
    if (!pf_is_stuck(actor)) pf_set_state(crowd, actor, actor->order ? PF_ARRIVED : PF_IDLE, PF_OK);
    drop_detour(crowd, actor);
    if (pf_has_loose_goal(actor)) pf_order_release(&crowd->orders, &actor->way);
    if (actor->way && actor->way->users <= 2 && actor->way->table.count > 4)
        pf_order_forget(&crowd->orders, actor->way);
}

/* ---- Detours ---- */

bool pf_has_taken_a_goal_cell(const pf_actor_data *actor, const pf_actor_data *other) {
    return actor->way && actor->way->key.kind == PF_GO && actor->way->key.options.within > 0 &&
           other->state == PF_ARRIVED &&
           pf_cells_equal(other->order->key.cell, actor->way->key.cell);
}

static bool is_fixed_at(const pf_crowd *crowd, const pf_actor_data *actor, pf_cell cell) {
    if (!pf_contains(&crowd->topology, cell)) return false;
    const pf_actor_data *holder = pf_holder_of(crowd, pf_index_of(&crowd->topology, cell), actor);
    return holder && (pf_is_fixed(crowd, holder) || pf_has_taken_a_goal_cell(actor, holder)) &&
           !pf_body_covers(actor->grid->data, actor->cell, cell);
}

/* Its way, with the pinned actors blocked that are within `reach`, or that `old` has blocked.
 * Without the old ones it could pace between two doors that are both blocked. */
static pf_status make_detour(pf_crowd *crowd, const pf_actor_data *actor, const pf_order *old,
                             int32_t reach, pf_order **detour) {
    const pf_topology *topology = &actor->grid->data->topology;
    pf_order_key key = actor->way->key;
    const pf_cells given = key.options.blocked,
                   earlier = old ? old->key.options.blocked : (pf_cells){0};
    size_t count = 0;
    for (size_t i = 0; i < given.count; i++) PF_TRY(pf_list_cell(crowd, &count, given.items[i]));
    for (size_t i = 0; i < earlier.count; i++) {
        const pf_cell cell = earlier.items[i];
        if (is_fixed_at(crowd, actor, cell) && !pf_disc_holds(topology, actor->cell, reach, cell))
            PF_TRY(pf_list_cell(crowd, &count, cell));
    }
    pf_disc disc = pf_disc_around(topology, actor->cell, reach);
    for (pf_cell cell; pf_disc_next(&disc, &cell);)
        if (is_fixed_at(crowd, actor, cell)) PF_TRY(pf_list_cell(crowd, &count, cell));
    key.options.blocked = (pf_cells){crowd->cells, count};
    return count > given.count ? pf_order_acquire(&crowd->orders, &key, detour) : PF_OK;
}

static bool is_beside_fixed_goal(const pf_crowd *crowd, const pf_actor_data *actor) {
    const pf_order_key *key = &actor->way->key;
    return key->kind == PF_GO && key->options.within == 0 && is_fixed_at(crowd, actor, key->cell) &&
           pf_moves_apart(&actor->grid->data->topology, actor->cell, key->cell) == 1;
}

bool pf_try_detour(pf_crowd *crowd, pf_actor_data *actor, pf_cost here) {
    pf_order *detour = NULL;
    if (actor->has_waypoint && crowd->orders.budget > 0) {
        /* The way round may not lead past its waypoint. */
        if (!pf_succeeds(crowd, check_order(crowd, actor)) || !actor->way ||
            !pf_succeeds(crowd, pf_order_distance(&crowd->orders, actor->way, actor->cell, &here)))
            return false;
    }
    if (!actor->way || here == PF_UNREACHED || is_beside_fixed_goal(crowd, actor) ||
        crowd->orders.budget <= 0 ||
        !pf_succeeds(crowd,
                     make_detour(crowd, actor, actor->detour, DETOUR_REACH + actor->size, &detour)))
        return false;
    const bool took_one = actor->takes_detour, is_new = !took_one || detour != actor->detour;
    const pf_cost unit = pf_guide_of(actor)->extent.metric.straight;
    drop_detour(crowd, actor);
    actor->detour = detour;
    if (!detour) return false;
    pf_cost value = 0;
    if (pf_order_is_stale(detour)) pf_order_forget(&crowd->orders, detour);
    if (!pf_succeeds(crowd, pf_order_distance(&crowd->orders, detour, actor->cell, &value)) ||
        value == PF_UNREACHED)
        return false;
    actor->takes_detour =
        took_one || actor->waited >= actor->patience ||
        value / detour->extent.metric.straight <= here / PF_MAX(unit, 1) + PF_DEFAULT_AVOID_COST;
    /* The nearest that it has been stays the mark to beat. */
    if (actor->takes_detour && is_new && value > here) actor->lost += value - here;
    return actor->takes_detour && is_new;
}

void pf_carry_detour(pf_crowd *crowd, pf_actor_data *actor, const pf_order *old) {
    /* If memory runs out, it finds the detour again when it meets the pinned actor. */
    actor->takes_detour =
        actor->way && make_detour(crowd, actor, old, 0, &actor->detour) == PF_OK && actor->detour;
}

/* ---- Meetings ---- */

static void share_detour(pf_crowd *crowd, const pf_actor_data *from, pf_actor_data *to) {
    drop_detour(crowd, to);
    to->detour = from->detour;
    to->detour->users++;
    to->takes_detour = true;
    to->holdup = PF_NO_HOLDUP;
}

/* What is known of the way to a place goes with it, so that trading is never taken for a gain. */
static void trade_places(pf_crowd *crowd, pf_actor_data *one, pf_actor_data *other) {
    const pf_actor_data old[] = {*one, *other};
    pf_actor_data *owners[] = {other, one};
    one->way = other->way = one->detour = other->detour = NULL;
    unclaim(crowd, one);
    unclaim(crowd, other);
    for (int i = 0; i < 2; i++) {
        pf_actor_data *owner = owners[i];
        claim(crowd, owner, old[i].home);
        owner->way = old[i].way;
        owner->detour = old[i].detour;
        owner->takes_detour = old[i].takes_detour;
        owner->setbacks = old[i].setbacks;
        owner->searches = old[i].searches;
        owner->failures = old[i].failures;
        owner->lost = pf_cells_equal(old[i].cell, old[i].home) ? PF_COST_LIMIT : old[i].lost;
        owner->was_advancing = true;
    }
    pf_activate(crowd, other);
    pf_set_state(crowd, other, PF_WALKING, PF_OK);
}

/* Whether `other` has reached its place, or would rather be where `actor` is. */
static bool should_trade(const pf_actor_data *actor, const pf_actor_data *other) {
    if (pf_cells_equal(actor->home, other->home)) return false;
    if (pf_cells_equal(other->cell, other->home)) return true;
    if (!other->way || other->takes_detour) return false;
    const pf_known_distance there = pf_known_distance_at(other->way, other->cell),
                            here = pf_known_distance_at(other->way, actor->cell);
    return there.is_known && here.is_known && here.value < there.value;
}

/* Whether `other` belongs on a cell that `actor` needs at its goal. */
static bool has_taken_home(const pf_crowd *crowd, const pf_actor_data *actor,
                           const pf_actor_data *other) {
    return stands_for_good(crowd, other) && !pf_is_travelling(actor) &&
           pf_bodies_meet(crowd, actor, pf_index_of(&crowd->topology, actor->home), other,
                          other->index);
}

bool pf_meet(pf_crowd *crowd, pf_actor_data *actor, const pf_move *move, pf_actor_data *other) {
    if (!actor->way || actor->plan || other->plan || other->is_searching) return true;
    if (actor->way == other->way && actor->takes_detour != other->takes_detour) {
        const bool leads = actor->takes_detour;
        share_detour(crowd, leads ? actor : other, leads ? other : actor);
        return leads;
    }
    const bool is_peer = is_sent(actor) && actor->order == other->order && other->has_place &&
                         !pf_is_fixed(crowd, other);
    if (is_peer && !actor->has_place) {
        if (other->is_active && other->holdup != PF_GAVE_UP) return true;
        if (crowd->orders.budget > 0) pf_succeeds(crowd, take_place(crowd, actor));
        return false;
    }
    if (is_peer && move->to == other->index && should_trade(actor, other)) {
        trade_places(crowd, actor, other);
        actor->must_retry = true;
        return pf_cells_equal(actor->home, other->cell);
    }
    if (!pf_has_loose_goal(actor) || !has_taken_home(crowd, actor, other)) return true;
    leave_place(crowd, actor);
    return false;
}
