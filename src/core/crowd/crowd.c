/* The public calls on a crowd's actors and their orders. Each first gets all the memory that it
 * needs, and only then changes anything. */
#include "core/crowd/state.h"

pf_status pf_crowd_create(pf_grid *grid, pf_crowd **crowd) {
    const pf_allocator *allocator = &grid->data->allocator;
    const pf_crowd empty = {.source = pf_crowd_source(),
                            .grid = grid,
                            .topology = grid->data->topology,
                            .allocator = *allocator,
                            .orders = {.grid = grid, .budget = PF_WORK_IN_AN_UPDATE},
                            .round = 1,
                            .updates = 1,
                            .fastest = 1,
                            .search.states.allocator = *allocator};
    *crowd = pf_duplicate(allocator, &empty, 1, sizeof empty);
    return *crowd ? PF_OK : PF_NO_MEMORY;
}

void pf_crowd_destroy(pf_crowd *crowd) {
    if (!crowd) return;
    const pf_allocator *allocator = &crowd->allocator;
    pf_drop_body_maps(crowd);
    for (pf_actor number = crowd->highest; number > 0; number--) pf_crowd_remove(crowd, number);
    for (uint32_t plan = 1; plan <= crowd->plan_count; plan++)
        pf_free(allocator, crowd->plans[plan].moves);
    const void *arrays[] = {PF_CROWD_ARRAYS(crowd)};
    for (size_t i = 0; i < PF_COUNT(arrays); i++) pf_free(allocator, arrays[i]);
    pf_route_free(&crowd->route);
    pf_index_free(&crowd->search.states);
    pf_cell_map_free(&crowd->bodies, allocator);
    pf_cell_map_free(&crowd->places, allocator);
    pf_orders_free(&crowd->orders);
    pf_free(allocator, crowd);
}

size_t pf_crowd_bytes(const pf_crowd *crowd) {
    size_t bytes = sizeof *crowd + pf_index_bytes(&crowd->search.states) +
                   pf_cell_map_bytes(&crowd->bodies) + pf_cell_map_bytes(&crowd->places) +
                   pf_orders_bytes(&crowd->orders) + pf_allocation_size(crowd->route.turns);
    for (uint32_t plan = 1; plan <= crowd->plan_count; plan++)
        bytes += pf_allocation_size(crowd->plans[plan].moves);
    for (size_t i = 0; i < crowd->body_map_count; i++)
        bytes += pf_obstacle_map_bytes(&crowd->body_maps[i].map);
    const void *arrays[] = {PF_CROWD_ARRAYS(crowd)};
    for (size_t i = 0; i < PF_COUNT(arrays); i++) bytes += pf_allocation_size(arrays[i]);
    return bytes;
}

/* ---- Actors ---- */

pf_actor_options pf_actor_defaults(void) {
    return (pf_actor_options){.speed = 1, .patience = 1};
}

static pf_status choose_options(const pf_crowd *crowd, const pf_actor_options *given,
                                pf_actor_options *options) {
    *options = given ? *given : pf_actor_defaults();
    if (!options->grid) options->grid = crowd->grid;
    const pf_allocator *allocator = &options->grid->data->allocator;
    const bool is_valid = pf_has_shape_of(crowd, options->grid->data) &&
                          allocator->resize == crowd->allocator.resize &&
                          allocator->context == crowd->allocator.context && options->speed >= 0 &&
                          options->patience >= 0;
    return is_valid ? PF_OK : PF_BAD_ARGUMENT;
}

static int32_t index_or_0(const pf_crowd *crowd, pf_cell cell) {
    return pf_contains(&crowd->topology, cell) ? pf_index_of(&crowd->topology, cell) : 0;
}

static size_t area_of(const pf_grid *grid) {
    const pf_body shape = pf_body_of(grid->data->movement);
    return (size_t)shape.width * shape.height;
}

/* Whether anyone but `self`, which may be NULL, holds a cell of this grid's body there, or has yet
 * to get clear of one. */
static bool is_occupied(const pf_crowd *crowd, const pf_actor_data *self, const pf_grid *grid,
                        pf_cell cell) {
    if (crowd->count == 0) return false;
    for (pf_body_cursor body =
             pf_body_at(crowd, pf_body_of(grid->data->movement), index_or_0(crowd, cell));
         pf_body_next(&body);)
        for (pf_occupants each = pf_occupants_of(crowd, body.index); pf_occupants_next(&each);)
            if (each.actor != self &&
                (each.holds || 4 * each.actor->done < 3 * each.actor->cost * PF_WHOLE))
                return true;
    return false;
}

static pf_status check_cell(const pf_crowd *crowd, const pf_actor_data *self, const pf_grid *grid,
                            pf_cell cell) {
    if (!pf_contains(&crowd->topology, cell)) return PF_OUT_OF_BOUNDS;
    if (!pf_has_room(grid->data, cell)) return PF_START_BLOCKED;
    return is_occupied(crowd, self, grid, cell) ? PF_OCCUPIED : PF_OK;
}

/* A body has entries for its old cells and its new ones while it moves. */
static pf_status reserve_body(pf_crowd *crowd, const pf_grid *grid) {
    const size_t area = crowd->area + area_of(grid);
    PF_TRY(PF_RESERVE(&crowd->allocator, crowd->grids, crowd->grid_count + 1));
    PF_TRY(pf_cell_map_reserve(&crowd->bodies, &crowd->allocator, 2 * area, crowd->topology.size));
    return pf_cell_map_reserve(&crowd->places, &crowd->allocator, area, crowd->topology.size);
}

static pf_crowd_grid *find_grid(const pf_crowd *crowd, const pf_grid *grid) {
    pf_crowd_grid *entry = crowd->grids;
    while (entry < crowd->grids + crowd->grid_count && entry->grid != grid) entry++;
    return entry;
}

static void use_grid(pf_crowd *crowd, pf_actor_data *actor, pf_grid *grid) {
    pf_crowd_grid *entry = find_grid(crowd, grid);
    if (entry == crowd->grids + crowd->grid_count)
        crowd->grids[crowd->grid_count++] = (pf_crowd_grid){grid, .revision = grid->revision};
    entry->users++;
    crowd->area += area_of(grid);
    actor->grid = grid;
    actor->shape = pf_body_of(grid->data->movement);
    actor->size = PF_MAX(actor->shape.width, actor->shape.height);
}

static void stop_using_grid(pf_crowd *crowd, pf_actor_data *actor) {
    pf_crowd_grid *entry = find_grid(crowd, actor->grid);
    if (--entry->users == 0) *entry = crowd->grids[--crowd->grid_count];
    crowd->area -= area_of(actor->grid);
    actor->grid = NULL;
}

static void put_down(pf_crowd *crowd, pf_actor_data *actor, pf_cell cell) {
    actor->cell = actor->home = cell;
    actor->index = actor->from = index_or_0(crowd, cell);
    pf_hold_cells(crowd, actor);
    pf_note_change(crowd, actor);
    crowd->events++;
}

static void lift(pf_crowd *crowd, pf_actor_data *actor) {
    pf_end_step(crowd, actor);
    pf_release_cells(crowd, actor);
}

/* Takes over one use of `order`, which may be NULL. */
static void give_order(pf_crowd *crowd, pf_actor_data *actor, pf_order *order) {
    pf_leave_plans(crowd, actor);
    pf_set_order(crowd, actor, order);
    if (!order) return;
    pf_activate(crowd, actor);
    actor->last_update = crowd->updates;
}

static void set_traits(pf_crowd *crowd, pf_actor_data *actor, const pf_actor_options *options) {
    if (options->pinned != actor->is_pinned) pf_leave_plans(crowd, actor);
    crowd->unpinned += (uint32_t)actor->is_pinned - (uint32_t)options->pinned;
    crowd->fastest = PF_MAX(crowd->fastest, options->speed);
    actor->speed = options->speed;
    actor->patience = options->patience;
    actor->is_pinned = options->pinned;
    actor->is_unchecked = options->unchecked;
    pf_wake_if_affected(crowd, actor);
}

static pf_status reserve_actor(pf_crowd *crowd) {
    const size_t count = (size_t)crowd->highest + 2;
    pf_actor **lists[] = {&crowd->spare, &crowd->active, &crowd->changed, &crowd->ready};
    for (size_t i = 0; i < PF_COUNT(lists); i++)
        PF_TRY(PF_RESERVE(&crowd->allocator, *lists[i], count));
    PF_TRY(
        pf_aligned_reserve(&crowd->actor_memory, &crowd->allocator, count * sizeof *crowd->actors));
    crowd->actors = (pf_actor_data *)crowd->actor_memory.bytes;
    crowd->actors[0] = crowd->actors[count - 1] = (pf_actor_data){0};
    return PF_OK;
}

pf_status pf_crowd_add(pf_crowd *crowd, pf_cell cell, const pf_actor_options *options,
                       pf_actor *number) {
    pf_actor_options chosen;
    *number = 0;
    PF_TRY(choose_options(crowd, options, &chosen));
    if (crowd->count == PF_MAX_ACTORS) return PF_BAD_ARGUMENT;
    if (!chosen.unchecked) PF_TRY(check_cell(crowd, NULL, chosen.grid, cell));
    PF_TRY(reserve_body(crowd, chosen.grid));
    const uint32_t spare_count = crowd->highest - crowd->count;
    if (spare_count == 0) PF_TRY(reserve_actor(crowd));
    *number = spare_count > 0 ? crowd->spare[spare_count - 1] : ++crowd->highest;
    crowd->count++;
    pf_actor_data *actor = &crowd->actors[*number];
    *actor = (pf_actor_data){
        .is_pinned = true, .is_listed = actor->is_listed, .has_changed = actor->has_changed};
    use_grid(crowd, actor, chosen.grid);
    put_down(crowd, actor, cell);
    set_traits(crowd, actor, &chosen);
    if (chosen.grid->data->footing) pf_wake_if_affected(crowd, actor);
    return PF_OK;
}

void pf_crowd_remove(pf_crowd *crowd, pf_actor number) {
    pf_actor_data *actor = pf_actor_numbered(crowd, number);
    if (!actor) return;
    give_order(crowd, actor, NULL);
    lift(crowd, actor);
    stop_using_grid(crowd, actor);
    actor->is_active = false;
    crowd->unpinned -= !actor->is_pinned;
    crowd->spare[crowd->highest - crowd->count--] = number;
}

static pf_status change_grid(pf_crowd *crowd, pf_actor_data *actor, pf_grid *grid) {
    pf_order *order = NULL;
    PF_TRY(reserve_body(crowd, grid));
    if (actor->order) {
        pf_order_key key = actor->order->key;
        key.grid = grid;
        PF_TRY(pf_order_acquire(&crowd->orders, &key, &order));
    }
    const bool resizes = !pf_same_shape(pf_body_of(grid->data->movement), actor->shape);
    give_order(crowd, actor, order);
    if (resizes) lift(crowd, actor);
    stop_using_grid(crowd, actor);
    use_grid(crowd, actor, grid);
    if (resizes) put_down(crowd, actor, actor->cell);
    return PF_OK;
}

pf_status pf_actor_configure(pf_crowd *crowd, pf_actor number, const pf_actor_options *options) {
    pf_actor_data *actor = pf_actor_numbered(crowd, number);
    pf_actor_options chosen;
    if (!actor) return PF_BAD_ARGUMENT;
    PF_TRY(choose_options(crowd, options, &chosen));
    const pf_body shape = pf_body_of(chosen.grid->data->movement);
    const bool grows = shape.width > actor->shape.width || shape.rise > actor->shape.rise ||
                       shape.height - shape.rise > actor->shape.height - actor->shape.rise;
    if (grows && !chosen.unchecked && is_occupied(crowd, actor, chosen.grid, actor->cell))
        return PF_OCCUPIED;
    if (chosen.grid != actor->grid) PF_TRY(change_grid(crowd, actor, chosen.grid));
    set_traits(crowd, actor, &chosen);
    return PF_OK;
}

pf_status pf_actor_place(pf_crowd *crowd, pf_actor number, pf_cell cell) {
    pf_actor_data *actor = pf_actor_numbered(crowd, number);
    if (!actor) return PF_BAD_ARGUMENT;
    if (!actor->is_unchecked) PF_TRY(check_cell(crowd, actor, actor->grid, cell));
    give_order(crowd, actor, NULL);
    lift(crowd, actor);
    put_down(crowd, actor, cell);
    pf_wake_if_affected(crowd, actor);
    return PF_OK;
}

/* `copy` stands where `actor` began its step. */
static void copy_step(pf_crowd *crowd, pf_actor_data *copy, const pf_actor_data *actor) {
    copy->cell = copy->home = actor->cell;
    copy->cost = actor->cost;
    copy->done = actor->done;
    copy->direction = actor->direction;
    copy->take_off = actor->take_off;
    if (copy->index == actor->index) return;
    copy->index = actor->index;
    copy->side ^= 1;
    pf_hold_cells(crowd, copy);
}

pf_status pf_crowd_transfer(pf_crowd *from, pf_actor number, pf_crowd *to, pf_actor *moved) {
    const pf_actor_data *actor = pf_actor_numbered(from, number);
    if (!actor || from == to) return PF_BAD_ARGUMENT;
    const pf_actor_options options = {actor->grid, actor->speed, actor->patience, actor->is_pinned,
                                      .unchecked = true};
    const pf_cell start = actor->cost ? pf_cell_of(&from->topology, actor->from) : actor->cell;
    pf_order *order = NULL;
    PF_TRY(pf_crowd_add(to, start, &options, moved));
    if (actor->order && pf_order_acquire(&to->orders, &actor->order->key, &order) != PF_OK) {
        pf_crowd_remove(to, *moved);
        return PF_NO_MEMORY;
    }
    pf_actor_data *copy = &to->actors[*moved];
    copy_step(to, copy, actor);
    give_order(to, copy, order);
    pf_activate(to, copy);
    pf_crowd_remove(from, number);
    return PF_OK;
}

/* ---- Orders ---- */

static pf_status make_key(const pf_actor_data *actor, pf_order_kind kind, pf_cell cell,
                          const pf_options *options, pf_order_key *key) {
    if (!actor) return PF_BAD_ARGUMENT;
    *key = (pf_order_key){kind, actor->grid, .cell = cell};
    if (options) key->options = *options;
    key->options.crowd = NULL;
    key->options.costs = NULL;
    key->options.stop = (pf_cells){0};
    if (key->options.blocked.count == 0) key->options.blocked.items = NULL;
    if (key->options.avoid.count == 0) key->options.avoid.items = NULL;
    return options ? pf_check_options(actor->grid->data, &key->options, 1) : PF_OK;
}

static bool has_order(const pf_actor_data *actor, const pf_order_key *key) {
    return actor->order && pf_order_matches(actor->order, key);
}

pf_status pf_actor_go(pf_crowd *crowd, pf_actor number, pf_cell goal, const pf_options *options) {
    pf_actor_data *actor = pf_actor_numbered(crowd, number);
    pf_order_key key;
    PF_TRY(make_key(actor, PF_GO, goal, options, &key));
    const bool is_same = has_order(actor, &key);
    if (is_same && actor->revision == actor->grid->revision) return (pf_status)actor->reason;
    pf_order *order = NULL, *way = NULL;
    PF_TRY(pf_order_acquire(&crowd->orders, &key, &order));
    const pf_status status = pf_find_way(crowd, actor, order, &way);
    if (is_same || status == PF_NO_MEMORY) pf_order_release(&crowd->orders, &order);
    if (status == PF_NO_MEMORY) return status;

    if (is_same) {
        if (way != actor->way) pf_leave_plans(crowd, actor);
        if (way && way != actor->way) pf_activate(crowd, actor);
        pf_set_way(crowd, actor, way, status);
        return status;
    }
    pf_order *detour = actor->takes_detour ? actor->detour : NULL;
    if (detour) actor->detour = NULL;
    give_order(crowd, actor, order);
    pf_set_way(crowd, actor, way, status);
    if (detour) pf_carry_detour(crowd, actor, detour);
    pf_order_release(&crowd->orders, &detour);
    return status;
}

pf_status pf_actor_flee(pf_crowd *crowd, pf_actor number, pf_cell threat,
                        const pf_options *options) {
    pf_actor_data *actor = pf_actor_numbered(crowd, number);
    pf_order_key key;
    PF_TRY(make_key(actor, PF_FLEE, threat, options, &key));
    if (has_order(actor, &key)) return PF_OK;
    pf_order *order = NULL;
    PF_TRY(pf_order_acquire(&crowd->orders, &key, &order));
    give_order(crowd, actor, order);
    return PF_OK;
}

void pf_actor_stop(pf_crowd *crowd, pf_actor number) {
    pf_actor_data *actor = pf_actor_numbered(crowd, number);
    if (actor && actor->order) give_order(crowd, actor, NULL);
}

pf_status pf_crowd_send(pf_crowd *crowd, pf_actors group, pf_cell point) {
    for (size_t i = 0; i < group.count; i++)
        if (!pf_actor_numbered(crowd, group.items[i])) return PF_BAD_ARGUMENT;
    if (!pf_contains(&crowd->topology, point)) return PF_OUT_OF_BOUNDS;
    /* With an order held for each grid, no member's can fail. */
    pf_status status = PF_OK;
    for (size_t i = 0; i < crowd->grid_count && status == PF_OK; i++)
        status = pf_order_acquire(&crowd->orders,
                                  &(pf_order_key){PF_SEND, crowd->grids[i].grid, .cell = point},
                                  &crowd->grids[i].sending);
    for (size_t i = 0; i < group.count && status == PF_OK; i++) {
        pf_actor_data *actor = &crowd->actors[group.items[i]];
        pf_order *order = find_grid(crowd, actor->grid)->sending;
        if (actor->order == order) continue;
        order->users++;
        give_order(crowd, actor, order);
    }
    for (size_t i = 0; i < crowd->grid_count; i++)
        pf_order_release(&crowd->orders, &crowd->grids[i].sending);
    return status;
}

/* ---- Reading ---- */

static pf_cell goal_of(const pf_actor_data *actor) {
    return actor->order && !actor->has_place ? actor->order->key.cell : actor->home;
}

pf_actor_info pf_actor_get(const pf_crowd *crowd, pf_actor number) {
    const pf_actor_data *actor = pf_actor_numbered(crowd, number);
    if (!actor) return (pf_actor_info){0};
    pf_cell from = actor->cell;
    double behind = 0;
    if (actor->cost) from = pf_cell_of(&crowd->topology, actor->from);
    if (actor->cost && actor->direction == PF_NO_DIRECTION) {
        behind = actor->follows;
    } else if (actor->cost) {
        if (crowd->topology.wrap) from = pf_nearest_copy(&crowd->topology, actor->cell, from);
        behind = 1 - (double)actor->done / (double)(actor->cost * PF_WHOLE);
    }
    pf_actor_info info = {
        actor->cell,           from, behind, (pf_actor_state)actor->state, (pf_status)actor->reason,
        .goal = goal_of(actor)};
    if (actor->cost) pf_describe_step(crowd, actor, &info);
    return info;
}

static pf_status find_flight(const pf_actor_data *actor, const pf_order_key *key, pf_route *route) {
    pf_field *threat = NULL, *flee = NULL;
    pf_status status =
        pf_field_create(key->grid, (pf_cells){&key->cell, 1}, &key->options, &threat);
    if (status == PF_OK) status = pf_field_flee(threat, &flee);
    if (status == PF_OK) status = pf_field_route(flee, actor->cell, route);
    pf_field_destroy(flee);
    pf_field_destroy(threat);
    return status;
}

pf_status pf_actor_route(pf_crowd *crowd, pf_actor number, pf_route *route) {
    const pf_actor_data *actor = pf_actor_numbered(crowd, number);
    if (!actor) return PF_BAD_ARGUMENT;
    if (!actor->order) return PF_NOT_FOUND;
    pf_order_key key = actor->order->key;
    if (actor->takes_detour) key.options.blocked = actor->detour->key.options.blocked;
    if (key.kind == PF_FLEE) return find_flight(actor, &key, route);
    key.options.closest |= key.kind == PF_SEND;
    return pf_find_route(actor->grid, actor->cell, pf_goal_on_ground(actor->grid, goal_of(actor)),
                         &key.options, route);
}

pf_obstacles pf_actor_obstacles(const pf_crowd *crowd, pf_actor number) {
    const pf_actor_data *actor = pf_actor_numbered(crowd, number);
    if (!actor || !actor->order) return (pf_obstacles){0};
    const pf_order_key *key = &actor->order->key;
    return (pf_obstacles){.blocked =
                              (actor->takes_detour ? &actor->detour->key : key)->options.blocked,
                          .avoid = key->options.avoid,
                          .threats = {&key->cell, key->kind == PF_FLEE}};
}

pf_actors pf_crowd_changes(pf_crowd *crowd) {
    size_t count = 0;
    for (uint32_t i = 0; i < crowd->changed_count; i++) {
        pf_actor_data *actor = &crowd->actors[crowd->changed[i]];
        actor->has_changed = false;
        if (actor->grid) crowd->changed[count++] = crowd->changed[i];
    }
    crowd->changed_count = 0;
    return (pf_actors){crowd->changed, count};
}
