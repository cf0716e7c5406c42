/* The steps that an actor can take, and the taking of one.
 *
 * An actor holds the cells that it steps into from the moment that the step begins, and is
 * "leaving" its old ones until the step ends. Invariant: one that steps into cells that another is
 * leaving stays so far behind it that the two are drawn at least half a cell apart. */
#include "core/crowd/state.h"
#include "core/grid/edges.h"
#include "core/grid/flight.h"

/* How far a follower's share of its step may be ahead of its leader's. At a right angle, a lead of
 * d leaves them (1 - d) / sqrt(2) apart. At 45 degrees it leaves them (1 - d) / sqrt(5) apart. */
enum { LEAD = PF_WHOLE * 28 / 100, SHARP_LEAD = -PF_WHOLE * 12 / 100 };

enum { DEEPEST_WALL = 32 }; /* how far from floor an actor can be and still walk out */

/* ---- Listing moves ---- */

bool pf_is_reversible(const pf_grid_data *data, int32_t from, int32_t to) {
    if (data->stats.oneways == 0 && data->links.unpaired == 0) return true;
    for (pf_edges edges = pf_edges_at(data, to, PF_FORWARD); pf_edges_next(&edges);)
        if (edges.other == from) return true;
    return false;
}

/* A cell may have any number of links, so the costliest moves may be left out. */
PF_INLINE void add_move(pf_moves *moves, pf_move move) {
    if (!PF_RARELY(moves->count == PF_MOST_MOVES)) {
        moves->items[moves->count++] = move;
        return;
    }
    pf_move *worst = moves->items;
    for (pf_move *other = worst; other < moves->items + PF_MOST_MOVES; other++)
        if (other->total > worst->total) worst = other;
    if (move.total < worst->total) *worst = move;
}

/* Gives false if some distance that is not known might be the best. */
PF_INLINE bool list_known_moves(pf_actor_data *actor, const pf_order *guide, pf_moves *moves) {
    const pf_grid_data *data = actor->grid->data;

    const pf_axial point = pf_point_of(&data->topology, actor->cell);
    const pf_known_distance here = pf_read_distance(guide, point, &actor->block);
    moves->here = here.value;
    moves->count = 0;
    if (!here.is_known || here.value == PF_UNREACHED) return here.is_known;
    bool has_best = here.value == 0, may_hide_best = pf_order_is_stale(guide);
    for (pf_edges edges = pf_edges_at(data, actor->index, PF_FORWARD); pf_edges_next(&edges);) {
        const pf_cost cost = pf_order_step_cost(guide, &edges);
        const pf_distance_block *block = actor->block;
        pf_known_distance there = pf_read_distance(guide, pf_point_across(&edges, point), &block);
        if (cost == PF_UNREACHED || there.value == PF_UNREACHED) continue;
        if (PF_RARELY(!there.is_known)) {
            may_hide_best |= there.value < here.value;
            if (!pf_is_reversible(data, actor->index, edges.other)) continue;
            there.value =
                here.value + PF_MAX(cost, data->cost[actor->index] * guide->extent.metric.diagonal);
        }
        has_best |= there.value + cost <= here.value;
        add_move(moves, (pf_move){edges.other, (uint8_t)edges.direction, 0, there.value,
                                  there.value + cost});
    }
    return has_best || !may_hide_best;
}

static void list_aimless_moves(const pf_actor_data *actor, pf_moves *moves) {
    const pf_grid_data *data = actor->grid->data;
    moves->here = 0;
    moves->count = 0;
    for (pf_edges edges = pf_edges_at(data, actor->index, PF_FORWARD); pf_edges_next(&edges);) {
        const pf_cost cost = pf_edge_cost(&edges, data->metric);
        add_move(moves, (pf_move){edges.other, (uint8_t)edges.direction, 0, cost, cost});
    }
}

pf_listing pf_list_moves(pf_crowd *crowd, pf_actor_data *actor, pf_order *guide, pf_moves *moves) {
    if (!guide) {
        list_aimless_moves(actor, moves);
        return PF_LISTED;
    }
    /* Old distances will serve for a while, so half of the budget is saved for those with none. */
    const bool is_stale = pf_order_is_stale(guide);
    bool floods = is_stale && crowd->orders.budget > PF_WORK_IN_AN_UPDATE / 2;
    for (;; floods = true) {
        if (floods && (crowd->orders.budget <= 0 ||
                       !pf_succeeds(crowd, pf_order_flood(&crowd->orders, guide, actor->cell))))
            return PF_NOT_YET;

        const bool is_sure = list_known_moves(actor, guide, moves);
        if (floods || (is_sure && (moves->here != PF_UNREACHED || !is_stale)))
            return moves->here == PF_UNREACHED ? PF_NO_WAY : PF_LISTED;
    }
}

/* The fewest moves from a cell to one where the body fits, or more than `most`. */
static int32_t depth_in_wall(const pf_grid_data *data, pf_cell centre, int32_t most) {
    int32_t depth = most + 1;
    for (int32_t radius = 1; depth > radius / 2 && radius < 2 * most; radius *= 2) {
        pf_disc disc = pf_disc_around(&data->topology, centre, radius);
        for (pf_cell cell; pf_disc_next(&disc, &cell);) {
            const int32_t moves = pf_moves_apart(&data->topology, centre, cell);
            if (moves < depth && pf_fits(data, cell)) depth = moves;
        }
    }
    return depth;
}

static pf_listing list_moves_through_wall(const pf_actor_data *actor, pf_moves *moves) {
    const pf_grid_data *data = actor->grid->data;
    const int32_t depth = depth_in_wall(data, actor->cell, DEEPEST_WALL);
    for (int direction = 0; depth <= DEEPEST_WALL && direction < data->topology.moves;
         direction++) {
        const int32_t to = pf_neighbour(data, actor->index, direction);
        const pf_cell cell = pf_cell_of(&data->topology, to);
        if (!pf_contains(&data->topology, cell)) continue;
        const pf_cost left = data->cost[to] ? 0 : (pf_cost)depth_in_wall(data, cell, depth);
        if (left < (pf_cost)depth)
            add_move(moves, (pf_move){to, (uint8_t)direction, 0, left, left});
    }
    return moves->count > 0 ? PF_LISTED : PF_NO_WAY;
}

/* Adds a move out of a wall or the air, unless the distance of its end must wait. */
static bool add_move_out(pf_crowd *crowd, pf_actor_data *actor, pf_move move, pf_moves *moves) {
    if (actor->way && actor->order) {
        if (crowd->orders.budget <= 0) return false;
        if (pf_order_is_stale(actor->way)) pf_order_forget(&crowd->orders, actor->way);
        if (!pf_succeeds(crowd,
                         pf_order_distance(&crowd->orders, actor->way,
                                           pf_cell_of(&crowd->topology, move.to), &move.value)))
            return false;
    }
    move.value = PF_MIN(move.value, PF_COST_LIMIT);
    move.total += move.value;
    add_move(moves, move);
    return true;
}

static pf_listing list_falls(pf_crowd *crowd, pf_actor_data *actor, pf_moves *moves) {
    pf_flight_list falls = {.allocator = &crowd->allocator};
    pf_fly_from(&(pf_flight_query){actor->grid->data, .visit = pf_list_flight, .context = &falls},
                actor->index);
    bool is_listed = pf_succeeds(crowd, falls.status);
    for (size_t i = 0; i < falls.count && is_listed; i++) {
        const pf_flight fall = falls.items[i];
        is_listed = add_move_out(
            crowd, actor, (pf_move){fall.to, PF_NO_DIRECTION, .total = (pf_cost)fall.cost}, moves);
    }
    pf_free(&crowd->allocator, falls.items);
    return !is_listed ? PF_NOT_YET : moves->count > 0 ? PF_LISTED : PF_NO_WAY;
}

pf_listing pf_list_moves_out(pf_crowd *crowd, pf_actor_data *actor, pf_moves *moves) {
    const pf_grid_data *data = actor->grid->data;
    moves->here = PF_UNREACHED;
    moves->count = 0;
    if (!actor->index) return PF_NO_WAY;
    if (pf_is_in_air(data, actor->index)) return list_falls(crowd, actor, moves);
    for (unsigned left = pf_moves_out_of_wall(data, actor->index); left; left &= left - 1) {
        const int direction = pf_lowest_bit(left);
        const pf_move move = {pf_neighbour(data, actor->index, direction),
                              .direction = (uint8_t)direction};
        if (!add_move_out(crowd, actor, move, moves)) return PF_NOT_YET;
    }
    return moves->count > 0 ? PF_LISTED : list_moves_through_wall(actor, moves);
}

/* ---- Taking a step ---- */

PF_INLINE void add_body(pf_crowd *crowd, const pf_actor_data *actor) {
    const uint32_t value = 2 * pf_number_of(crowd, actor) + actor->side;
    for (pf_body_cursor body = pf_body_at(crowd, actor->shape, actor->index); pf_body_next(&body);)
        pf_cell_map_add(&crowd->bodies, body.index, value);
}

PF_INLINE void remove_body(pf_crowd *crowd, const pf_actor_data *actor, int32_t position,
                           unsigned side) {
    const uint32_t value = 2 * pf_number_of(crowd, actor) + side;
    for (pf_body_cursor body = pf_body_at(crowd, actor->shape, position); pf_body_next(&body);)
        pf_cell_map_remove(&crowd->bodies, body.index, value);
}

PF_INLINE void note_cells(pf_crowd *crowd, const pf_actor_data *actor, int32_t position) {
    if (!PF_RARELY(crowd->body_map_count > 0)) return;
    pf_update_body_maps(crowd, actor, actor->index);
    if (position != actor->index) pf_update_body_maps(crowd, actor, position);
}

void pf_hold_cells(pf_crowd *crowd, const pf_actor_data *actor) {
    add_body(crowd, actor);
    note_cells(crowd, actor, actor->index);
}

void pf_release_cells(pf_crowd *crowd, const pf_actor_data *actor) {
    remove_body(crowd, actor, actor->index, actor->side);
    note_cells(crowd, actor, actor->index);
}

static int64_t time_of(const pf_grid_data *data, int32_t from, const pf_move *move) {
    enum { ROOT_TWO = 92681 }; /* in PF_WHOLE parts */
    if (PF_RARELY(move->direction == PF_NO_DIRECTION))
        return (int64_t)pf_links_cost(&data->links, from, move->to) * PF_WHOLE;
    const bool is_longer = pf_move_unit(data->metric, move->direction) != PF_UNIT;
    return PF_MAX(data->cost[move->to], 1) * (is_longer ? ROOT_TWO : PF_WHOLE);
}

/* Its cost is that of a link, or 0 if there is none. */
static void fly_if_quicker(pf_actor_data *actor, int32_t to) {
    const pf_flight flight =
        pf_flight_step((pf_flight_query){.data = actor->grid->data}, actor->index, to);
    actor->take_off = 0;
    if (flight.cost == 0 || (actor->cost > 0 && actor->cost <= flight.cost * PF_WHOLE)) return;
    actor->cost = flight.cost * PF_WHOLE;
    actor->take_off = actor->index;
}

void pf_begin_step(pf_crowd *crowd, pf_actor_data *actor, const pf_move *move) {
    const pf_grid_data *data = actor->grid->data;
    actor->cost = time_of(data, actor->index, move);
    if (PF_RARELY(data->footing) && move->direction == PF_NO_DIRECTION)
        fly_if_quicker(actor, move->to);
    actor->done = actor->allowed = 0;
    actor->direction = move->direction == PF_NO_DIRECTION
                           ? PF_NO_DIRECTION
                           : (uint8_t)pf_square_direction(&data->topology, move->direction);
    actor->chain = crowd->chains;
    actor->from = actor->index;
    actor->index = move->to;
    actor->side ^= 1;
    add_body(crowd, actor);
    note_cells(crowd, actor, actor->from);
}

void pf_cancel_step(pf_crowd *crowd, pf_actor_data *actor) {
    const int32_t to = actor->index;
    remove_body(crowd, actor, to, actor->side);
    actor->side ^= 1;
    actor->index = actor->from;
    actor->cost = 0;
    actor->follows = false;
    note_cells(crowd, actor, to);
}

PF_INLINE void leave_old_cells(pf_crowd *crowd, pf_actor_data *actor) {
    if (actor->from != actor->index) remove_body(crowd, actor, actor->from, actor->side ^ 1U);
    actor->from = actor->index;
}

void pf_end_step(pf_crowd *crowd, pf_actor_data *actor) {
    leave_old_cells(crowd, actor);
    actor->cost = actor->done = 0;
    actor->follows = false;
}

/* ---- Drawing a jump ---- */

/* Follows an arc's cells, and averages its points half a cell either side of `at`, which rounds its
 * corners. */
typedef struct {
    const pf_topology *topology;
    pf_cell last;
    int32_t count;
    double at, x, y; /* `at` counts moves, and the others are cells from its end */
} arc_tracer;

static double share_between(double value) {
    return value < 0 ? 0 : PF_MIN(value, 1);
}

static void trace_cell(void *context, pf_cell cell) {
    arc_tracer *tracer = context;
    const pf_cell near = pf_nearest_copy(tracer->topology, tracer->last, cell);
    const double past = tracer->at - (tracer->count++ - 1),
                 share = (share_between(past - 0.5) + share_between(past + 0.5)) / 2;
    tracer->x += (near.x - tracer->last.x) * (share - 1);
    tracer->y += (near.y - tracer->last.y) * (share - 1);
    tracer->last = cell;
}

static void count_cell(void *count, pf_cell cell) {
    (void)cell;
    ++*(int32_t *)count;
}

/* If its arc has been closed, or memory runs out, it is drawn as if it took a link. */
void pf_describe_step(const pf_crowd *crowd, const pf_actor_data *actor, pf_actor_info *info) {
    if (actor->direction != PF_NO_DIRECTION) {
        if (actor->grid->data->footing && actor->direction >= PF_SOUTH) info->move = PF_STEP_CLIMB;
        return;
    }
    info->move = PF_STEP_LINK;
    if (!actor->grid->data->footing || !actor->take_off) return;
    const pf_cell start = pf_cell_of(&crowd->topology, actor->take_off);
    const pf_obstacles obstacles = pf_actor_obstacles(crowd, pf_number_of(crowd, actor));
    int32_t cells = 0;
    pf_arc arc;
    if (pf_find_arc(actor->grid, start, actor->cell, obstacles, &arc, count_cell, &cells) != PF_OK)
        return;
    const double done = (double)actor->done / (double)(actor->cost * PF_WHOLE);
    arc_tracer tracer = {&crowd->topology, start, .at = done * cells - 0.5};
    if (pf_find_arc(actor->grid, start, actor->cell, obstacles, NULL, trace_cell, &tracer) != PF_OK)
        return;
    info->move = arc.kind;
    info->from = start;
    info->behind = 0;
    info->sway_x = tracer.x;
    info->sway_y = tracer.y;
}

/* ---- Keeping apart ---- */

bool pf_turns_sharply(const pf_crowd *crowd, int follower, int leader) {
    if (follower == PF_NO_DIRECTION || leader == PF_NO_DIRECTION) return false;
    const pf_axial both = pf_moved(pf_vector_of(follower), pf_vector_of(leader), 1);
    return pf_moves_between(crowd->topology.moves == 6 ? 6 : 4, (pf_axial){0}, both) == 1;
}

/* The share of its step that it may have done; more than PF_WHOLE once no one can hold it back. */
static int64_t share_allowed(const pf_crowd *crowd, const pf_actor_data *actor) {
    int64_t allowed = 2 * PF_WHOLE;
    for (pf_body_cursor body = pf_body_at(crowd, actor->shape, actor->index);
         pf_body_next(&body);) {
        for (pf_occupants each = pf_occupants_of(crowd, body.index); pf_occupants_next(&each);) {
            const pf_actor_data *leader = each.actor;
            if (each.holds || leader == actor || leader->chain > actor->chain) continue;
            const bool is_sharp = pf_turns_sharply(crowd, actor->direction, leader->direction);
            const int64_t share = leader->done / leader->cost + (is_sharp ? SHARP_LEAD : LEAD);
            allowed = PF_MIN(allowed, share);
        }
    }
    return allowed;
}

void pf_walk(pf_crowd *crowd, pf_actor_data *actor) {
    const bool jumps = actor->direction == PF_NO_DIRECTION;
    if (actor->follows && (jumps || actor->done + actor->effort > actor->allowed * actor->cost)) {
        actor->allowed = (int32_t)share_allowed(crowd, actor);
        actor->follows = actor->allowed < PF_WHOLE;
    }
    const int64_t share = !actor->follows ? PF_WHOLE : jumps ? 0 : actor->allowed;
    if (PF_RARELY(jumps && !actor->follows)) leave_old_cells(crowd, actor);
    const int64_t room = PF_MAX(share * actor->cost - actor->done, 0);
    const int64_t spent = PF_MIN(room, actor->effort);
    actor->done += spent;
    actor->effort -= spent;
    if (actor->done == actor->cost * PF_WHOLE) pf_end_step(crowd, actor);
}
