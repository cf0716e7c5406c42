/* What a crowd holds, and the calls between its files. Each calls only those below it:
 *
 *   crowd.c         the public calls on actors and their orders
 *   update.c        time, in seconds or in turns
 *   pibt.c          who steps where
 *   joint_search.c  plans for a few actors that pibt.c cannot separate
 *   goals.c         what each actor heads for
 *   moves.c         the steps that an actor can take, and the taking of one
 *   cells.c         the cells that bodies hold, for queries
 *   orders.c        shared distances */
#ifndef PF_CORE_CROWD_STATE_H
#define PF_CORE_CROWD_STATE_H

#include "core/crowd/cell_map.h"
#include "core/crowd/joint_search.h"

/* Effort is time multiplied by speed, in whole numbers so that every CPU sums it alike. A step's
 * cost, and the share of it that is done, each count in PF_WHOLE parts. */
enum { PF_WHOLE = 1 << 16 };
#define PF_PLAIN_STEP ((int64_t)PF_WHOLE * PF_WHOLE)

typedef enum { PF_ALL_AT_ONCE, PF_ONE_BY_ONE, PF_IN_TURNS } pf_timing;

/* Why an actor's last try to move came to nothing. */
typedef enum {
    PF_NO_HOLDUP,
    PF_BY_TRAFFIC, /* someone in the way is moving, so waiting will help */
    PF_BY_PINNED,
    PF_BY_QUEUE, /* those in the way have the same goal, and are no farther from it */
    PF_BY_JAM,
    PF_GAVE_UP, /* a joint search found no way */
} pf_holdup;

PF_INLINE bool pf_same_shape(pf_body one, pf_body other) {
    return one.width == other.width && one.height == other.height && one.rise == other.rise;
}

/* The fields are in the order of how often they are read, since a big crowd outgrows the cache. */
typedef struct {
    _Alignas(PF_CACHE_LINE) int64_t cost;
    int64_t done;   /* of its step; `cost` is 0 while it stands */
    int64_t effort; /* that it has yet to spend in this update */
    int64_t pause;  /* the effort to let pass before it tries again */
    double speed;
    int32_t index, from; /* 0 if it is off the grid */
    int32_t allowed;     /* the share of its step that its leaders were last seen to allow */
    uint8_t direction;   /* as on square cells; PF_NO_DIRECTION for a link or a jump */
    uint8_t side;        /* tells the entries of its new cells from those of its old ones */
    uint8_t size;        /* the longer side of its body */
    pf_body shape;
    uint8_t state, reason, holdup;
    bool follows;   /* someone may still be leaving a cell that it is entering */
    bool is_active; /* it has something to do */
    bool is_pinned, in_chain, is_searching, takes_detour;

    uint64_t chain;   /* the number of the chain of pushes that began its step */
    uint64_t round;   /* the last in which it was found unable to move */
    uint64_t rank;    /* the lower, the higher its priority */
    uint64_t traffic; /* the last round in which whoever holds it up, however far ahead, moved */
    pf_order *order;  /* as it was given; NULL if it is idle */
    pf_order *way;    /* whose distances lead it; made when it is needed */
    pf_actor waiter;  /* the first in rank of those that wait for it */
    uint32_t plan;    /* the number of the joint plan that it follows, or 0 */
    pf_grid *grid;    /* NULL if its number is not in use */

    pf_cell cell;
    const pf_distance_block *block; /* the last that it read */
    pf_cost here, there;            /* the distances of the ends of its step */
    pf_cost lost;                   /* how much farther it is from its goal than it has been */
    pf_actor earlier;               /* in its chain of pushes */
    uint32_t setbacks;          /* jams and wasted steps, since it last gained ground or searched */
    uint8_t searches, failures; /* since it last gained ground */
    uint8_t tries, still_tries; /* since its last step, and since `traffic` changed */
    uint8_t fresh_starts;       /* after giving up, under this order */
    uint8_t claims;             /* of places, under this order */
    bool was_advancing, is_on_goal, has_place, has_waypoint;
    bool must_retry; /* its goal has changed since its moves were listed */
    bool gives_way;  /* its plan may leave it away from its home for good */
    bool is_proven;  /* the last search proved that not all can arrive */
    bool is_unchecked, is_listed, has_changed;
    bool skips_safety_search; /* one has found that not all can arrive anyway */
    double waited;
    uint64_t revision; /* its grid's, when its order was last checked */

    pf_order *detour;
    pf_cell home; /* of an idle actor, or the place of a group's member */
    uint64_t last_update;
    uint64_t rest_events; /* the crowd's events, when it gave up */
    int64_t next_turn;    /* in PF_WHOLE parts */
    double patience;
    int32_t take_off; /* from the side: where its last far step began, or 0 if that was a link */
    uint32_t rest;    /* the tries left until it looks for a way again */

    /* With four cache lines to an actor, their first lines would use a quarter of the cache. */
    char fifth_line[PF_CACHE_LINE / 2];
} pf_actor_data;

typedef struct {
    pf_grid *grid;
    uint32_t users;
    uint64_t revision; /* when the crowd last looked */
    pf_order *sending; /* during pf_crowd_send */
} pf_crowd_grid;

/* The bodies, as obstacles to queries for one size of body. */
typedef struct {
    pf_grid_data shape; /* only its topology, movement and allocator are set */
    pf_obstacle_map map;
} pf_body_map;

struct pf_crowd {
    pf_obstacle_source source;
    pf_grid *grid;
    pf_topology topology;
    pf_allocator allocator;
    pf_status status; /* of the running update */

    pf_aligned actor_memory;
    pf_actor_data *actors; /* by their numbers */
    uint32_t highest, count, unpinned;
    pf_actor *spare; /* numbers not in use */
    pf_crowd_grid *grids;
    size_t grid_count;
    size_t area;            /* of all bodies */
    pf_cell_map bodies;     /* cells held or being left, to twice the actor's number plus a side */
    pf_cell_map places;     /* cells that groups' members have claimed, to their numbers */
    uint64_t releases;      /* of places */
    pf_body_map *body_maps; /* kept up to date from the first query that needs each */
    size_t body_map_count;
    pf_orders orders;

    pf_actor *active, *changed, *ready;
    uint32_t active_count, sorted_count, changed_count; /* `active` is in order of rank */
    uint64_t ranks, chains, steps, round;
    uint64_t events;  /* rises with each change that the game makes, and each gain of ground */
    uint64_t updates; /* of single actors */
    double fastest;   /* of the speeds of the active actors, or more */
    int64_t turn;     /* in PF_WHOLE parts */
    pf_timing timing; /* of the running update */

    pf_joint_search search;
    pf_joint_plan *plans; /* by their numbers */
    uint32_t plan_count;
    pf_route route;    /* for any one call to use */
    pf_node_heap heap; /* for sorting */
    pf_cell *cells;    /* for any one call to use as it likes */
    pf_cell *listed;   /* for pf_crowd_cells */
};

#define PF_CROWD_ARRAYS(crowd)                                                                     \
    (crowd)->actor_memory.memory, (crowd)->spare, (crowd)->grids, (crowd)->active,                 \
        (crowd)->changed, (crowd)->ready, (crowd)->search.nodes, (crowd)->search.open.items,       \
        (crowd)->plans, (crowd)->heap.items, (crowd)->cells, (crowd)->listed, (crowd)->body_maps

/* NULL if the number is not in use. */
PF_INLINE pf_actor_data *pf_actor_numbered(const pf_crowd *crowd, pf_actor number) {
    return number > 0 && number <= crowd->highest && crowd->actors[number].grid
               ? &crowd->actors[number]
               : NULL;
}

/* Notes a failure for the end of the running update. */
PF_INLINE bool pf_succeeds(pf_crowd *crowd, pf_status status) {
    if (PF_RARELY(status != PF_OK)) crowd->status = status;
    return status == PF_OK;
}

PF_INLINE pf_actor pf_number_of(const pf_crowd *crowd, const pf_actor_data *actor) {
    return (pf_actor)(actor - crowd->actors);
}

PF_INLINE void pf_note_change(pf_crowd *crowd, pf_actor_data *actor) {
    if (!actor->has_changed) crowd->changed[crowd->changed_count++] = pf_number_of(crowd, actor);
    actor->has_changed = true;
}

PF_INLINE void pf_set_state(pf_crowd *crowd, pf_actor_data *actor, pf_actor_state state,
                            pf_status reason) {
    if (actor->state != state || actor->reason != reason) pf_note_change(crowd, actor);
    actor->state = (uint8_t)state;
    actor->reason = (uint8_t)reason;
}

/* It ranks below all that were active before it. */
PF_INLINE void pf_activate(pf_crowd *crowd, pf_actor_data *actor) {
    if (!actor->is_active) actor->rank = ++crowd->ranks;
    if (!actor->is_listed) crowd->active[crowd->active_count++] = pf_number_of(crowd, actor);
    actor->is_active = actor->is_listed = true;
    actor->pause = 0;
}

/* It cannot move just now, or the game has stopped updating it. */
PF_INLINE bool pf_is_frozen(const pf_crowd *crowd, const pf_actor_data *actor) {
    enum { MISSED_FRAMES = 8 };
    return actor->speed == 0 ||
           (crowd->timing == PF_ONE_BY_ONE &&
            (!actor->last_update ||
             crowd->updates - actor->last_update > MISSED_FRAMES * (uint64_t)crowd->count));
}

PF_INLINE bool pf_is_fixed(const pf_crowd *crowd, const pf_actor_data *actor) {
    return actor->is_pinned || pf_is_frozen(crowd, actor);
}

/* Adds to the first `count` of the crowd's `cells`. */
PF_INLINE pf_status pf_list_cell(pf_crowd *crowd, size_t *count, pf_cell cell) {
    PF_TRY(PF_RESERVE(&crowd->allocator, crowd->cells, *count + 1));
    crowd->cells[(*count)++] = cell;
    return PF_OK;
}

/* ---- Bodies ---- */

/* Visits the indices of the grid's cells under a body. */
typedef struct {
    const pf_topology *topology;
    int32_t position;
    pf_body shape;
    int count;
    int32_t index;
} pf_body_cursor;

PF_INLINE pf_body_cursor pf_body_at(const pf_crowd *crowd, pf_body shape, int32_t position) {
    return (pf_body_cursor){.topology = &crowd->topology, .position = position, .shape = shape};
}

PF_INLINE bool pf_body_next(pf_body_cursor *body) {
    body->index = body->position;
    if (body->count++ == 0) return body->position;
    const int width = body->shape.width;
    for (; PF_RARELY(body->count <= width * body->shape.height); body->count++) {
        const pf_cell corner = pf_cell_of(body->topology, body->position);
        const int row = (body->count - 1) / width;
        const pf_cell cell =
            pf_wrapped(body->topology, (pf_cell){corner.x + (body->count - 1) % width,
                                                 corner.y + (body->shape.rise ? -row : row)});
        if (!pf_contains(body->topology, cell)) continue;
        body->index = pf_index_of(body->topology, cell);
        return true;
    }
    return false;
}

/* Visits the actors that hold a cell, or are leaving it. */
typedef struct {
    const pf_crowd *crowd;
    const pf_cell_entry *entry;
    pf_actor_data *actor;
    bool holds;
} pf_occupants;

PF_INLINE pf_occupants pf_occupants_of(const pf_crowd *crowd, int32_t index) {
    return (pf_occupants){.crowd = crowd, .entry = pf_cell_map_first(&crowd->bodies, index)};
}

PF_INLINE bool pf_occupants_next(pf_occupants *occupants) {
    if (!occupants->entry) return false;
    occupants->actor = &occupants->crowd->actors[occupants->entry->value / 2];
    occupants->holds = occupants->actor->side == occupants->entry->value % 2;
    occupants->entry = pf_cell_map_next(&occupants->crowd->bodies, occupants->entry);
    return true;
}

/* Someone other than `except`, which may be NULL, that holds the cell; or NULL. */
PF_INLINE pf_actor_data *pf_holder_of(const pf_crowd *crowd, int32_t index,
                                      const pf_actor_data *except) {
    for (pf_occupants each = pf_occupants_of(crowd, index); pf_occupants_next(&each);)
        if (each.holds && each.actor != except) return each.actor;
    return NULL;
}

/* Someone else who holds a cell of the body, were it at `position`; or NULL. */
PF_INLINE pf_actor_data *pf_holder_under(const pf_crowd *crowd, const pf_actor_data *actor,
                                         int32_t position) {
    for (pf_body_cursor body = pf_body_at(crowd, actor->shape, position); pf_body_next(&body);) {
        pf_actor_data *holder = pf_holder_of(crowd, body.index, actor);
        if (holder) return holder;
    }
    return NULL;
}

/* Whether two bodies would share a cell at these positions. */
PF_INLINE bool pf_bodies_meet(const pf_crowd *crowd, const pf_actor_data *one, int32_t position,
                              const pf_actor_data *other, int32_t other_position) {
    if (one->size + other->size == 2) return position == other_position;
    const pf_topology *topology = &crowd->topology;
    const pf_cell first = pf_cell_of(topology, position),
                  second = pf_cell_of(topology, other_position);
    /* How far the first's last cell lies past the second's first. */
    const pf_body own = one->shape, theirs = other->shape;
    const pf_cell past = pf_wrapped(
        topology, (pf_cell){first.x + own.width - 1 - second.x,
                            first.y - own.rise + own.height - 1 - (second.y - theirs.rise)});
    return (uint32_t)past.x < (uint32_t)own.width + theirs.width - 1 &&
           (uint32_t)past.y < (uint32_t)own.height + theirs.height - 1;
}

/* ---- cells.c ---- */

bool pf_has_shape_of(const pf_crowd *crowd, const pf_grid_data *data);
pf_obstacle_source pf_crowd_source(void);

/* Tells the body maps that cells under this body may have been taken or freed. */
void pf_update_body_maps(pf_crowd *crowd, const pf_actor_data *actor, int32_t position);
void pf_drop_body_maps(pf_crowd *crowd);

/* ---- moves.c ---- */

enum { PF_MOST_MOVES = 12 };

typedef struct {
    int32_t to;
    uint8_t direction; /* PF_NO_DIRECTION for a link or a jump */
    uint32_t tie;      /* of moves with one total, the lowest is tried first */
    pf_cost value;     /* the distance of its end, or a bound above that */
    pf_cost total;     /* that, and the step's cost */
} pf_move;

typedef struct {
    pf_cost here; /* the distance of the actor's own cell */
    int count;
    pf_move items[PF_MOST_MOVES];
} pf_moves;

typedef enum { PF_LISTED, PF_NO_WAY, PF_NOT_YET } pf_listing;

/* Lists the moves of an actor that stands. With no `guide`, its own cell is as good as any. Gives
 * PF_NOT_YET if the distances must wait for a later update, or memory ran out. */
pf_listing pf_list_moves(pf_crowd *crowd, pf_actor_data *actor, pf_order *guide, pf_moves *moves);

/* The same for one that is in a wall, or in the air. Gives PF_NO_WAY if there is no floor near. */
pf_listing pf_list_moves_out(pf_crowd *crowd, pf_actor_data *actor, pf_moves *moves);

/* Whether a step could be taken back at once. */
bool pf_is_reversible(const pf_grid_data *data, int32_t from, int32_t to);

/* Puts a body that is not moving on the map, or takes it off. */
void pf_hold_cells(pf_crowd *crowd, const pf_actor_data *actor);
void pf_release_cells(pf_crowd *crowd, const pf_actor_data *actor);

/* A step that has just begun can be cancelled. */
void pf_begin_step(pf_crowd *crowd, pf_actor_data *actor, const pf_move *move);
void pf_cancel_step(pf_crowd *crowd, pf_actor_data *actor);
void pf_end_step(pf_crowd *crowd, pf_actor_data *actor);

/* Spends its effort on its step, keeping its distance from anyone that it follows. */
void pf_walk(pf_crowd *crowd, pf_actor_data *actor);

/* Fills in the `move` and `sway` of an actor that is taking a step. */
void pf_describe_step(const pf_crowd *crowd, const pf_actor_data *actor, pf_actor_info *info);

/* Whether a step turns back at less than a right angle from the one that follows it. */
bool pf_turns_sharply(const pf_crowd *crowd, int follower, int leader);

/* ---- goals.c ---- */

PF_INLINE pf_order *pf_guide_of(const pf_actor_data *actor) {
    return actor->takes_detour ? actor->detour : actor->way;
}

/* Whether its state must stay PF_STUCK, whatever it does. */
PF_INLINE bool pf_is_stuck(const pf_actor_data *actor) {
    return actor->state == PF_STUCK && (!actor->grid->data->cost[actor->index] ||
                                        (!actor->way && actor->order->key.kind == PF_GO));
}

/* Gives it an order, or none. It takes over one use of `order`. */
void pf_set_order(pf_crowd *crowd, pf_actor_data *actor, pf_order *order);

/* Finds the way that an order to go asks for, or the reason that there is none. */
pf_status pf_find_way(pf_crowd *crowd, const pf_actor_data *actor, const pf_order *order,
                      pf_order **way);

/* Takes over `way`, which is NULL if `status` says why there is none. */
void pf_set_way(pf_crowd *crowd, pf_actor_data *actor, pf_order *way, pf_status status);

/* Brings its way up to date, and lists its moves. Fails if that must wait. */
bool pf_prepare(pf_crowd *crowd, pf_actor_data *actor, pf_moves *moves);

/* Activates it if it is stuck or in a wall. */
void pf_wake_if_affected(pf_crowd *crowd, pf_actor_data *actor);

/* It stands where it should, and has nothing more to do. */
void pf_settle(pf_crowd *crowd, pf_actor_data *actor);

/* Whether its way leads to a cell that it was given only to be near. */
PF_INLINE bool pf_is_travelling(const pf_actor_data *actor) {
    return actor->order && actor->order->key.kind == PF_SEND && !actor->has_place;
}

/* Whether it may as well end up somewhere else. */
PF_INLINE bool pf_has_loose_goal(const pf_actor_data *actor) {
    return !actor->order || actor->order->key.kind == PF_SEND;
}

/* An actor with a loose goal takes the cell where it stands for that. */
void pf_stay_here(pf_crowd *crowd, pf_actor_data *actor);

/* `actor` would step onto a cell of `other`. Where that calls for it, they trade places in their
 * group, or one takes a new goal or the other's detour. Gives false if `actor` must retry. */
bool pf_meet(pf_crowd *crowd, pf_actor_data *actor, const pf_move *move, pf_actor_data *other);

/* Whether `other` has arrived on one of several cells that would do for `actor`. */
bool pf_has_taken_a_goal_cell(const pf_actor_data *actor, const pf_actor_data *other);

/* Looks for a way round the pinned actors near it, and says whether it now takes one. */
bool pf_try_detour(pf_crowd *crowd, pf_actor_data *actor, pf_cost here);

/* Gives a new order the detour that the last one had, as far as it is still needed. */
void pf_carry_detour(pf_crowd *crowd, pf_actor_data *actor, const pf_order *old);

/* ---- joint_search.c ---- */

/* Whether a joint search can take in the whole crowd, and so find a way whenever there is one. */
PF_INLINE bool pf_is_small_crowd(const pf_crowd *crowd) {
    return crowd->unpinned <= 3 && crowd->unpinned > 1;
}

/* Begins a search for a way out of the actor's jam, unless another is under way. If `first_step` is
 * not 0, it asks only whether all can still arrive after that step. */
void pf_begin_search(pf_crowd *crowd, pf_actor_data *actor, int32_t first_step);

/* Goes on with the search, as far as the budget allows. */
void pf_continue_search(pf_crowd *crowd);

/* Finds the actor's next move in its plan, or NULL if it has no more. Fails if others must make
 * theirs first. */
bool pf_next_planned_move(pf_crowd *crowd, const pf_actor_data *actor, pf_planned_move **move);
void pf_note_planned_move(pf_crowd *crowd, pf_actor_data *actor, pf_planned_move *move);

/* Ends any search or plan that the actor is part of. */
void pf_leave_plans(pf_crowd *crowd, const pf_actor_data *actor);

/* ---- pibt.c ---- */

/* An active actor that stands begins a step, waits or settles. */
void pf_decide(pf_crowd *crowd, pf_actor_data *actor);

#endif
