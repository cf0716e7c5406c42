/* Who steps where: priority inheritance with backtracking, or PIBT (Okumura and others, 2019), with
 * LaCAM's rule for passing in a corridor (Okumura, 2023).
 *
 * An actor takes its best step. Whoever stands in the way is pushed: it must take a step of its
 * own, and may push in turn. If it cannot, the first step is cancelled and the next best is tried.
 * Actors decide whenever their own steps end, so there need be no common beat.
 *
 * Invariant: when a chain of pushes ends, no actor holds a cell that another has stepped into. */
#include "core/crowd/state.h"
#include "core/grid/edges.h"

enum {
    LONGEST_CHAIN = 96, /* which bounds the stack */
    LONGEST_CORRIDOR = 256,
    SETBACKS_TO_SEARCH = 10,
    MOST_STILL_TRIES = 4,
    LONGEST_PAUSE = 4, /* in half steps */
    MOST_RETRIES = 6,
    MOST_FRESH_STARTS = 6,
    MOST_DELAYS = 16, /* of a joint plan, before it is dropped */
};

typedef struct {
    pf_crowd *crowd;
    pf_actor_data *root;
    pf_actor last; /* of those whose steps have begun, and may yet be cancelled */
    int length;
    bool gains;       /* the root's step takes it nearer to its goal than it has been */
    bool may_rotate;  /* the chain so far could close on the root's cell */
    uint64_t traffic; /* the latest of those that were in the way, or 0 */
    bool met_pinned, met_arrived, met_other_goal;
} push_chain;

static bool push(push_chain *chain, pf_actor_data *actor, const pf_actor_data *pusher);

/* ---- Who may be pushed ---- */

static bool is_busy(const pf_crowd *crowd, const pf_actor_data *actor) {
    return actor->cost || (crowd->timing == PF_IN_TURNS && actor->next_turn > crowd->turn);
}

static bool is_at_rest(const pf_actor_data *actor) {
    return !actor->is_active || actor->holdup == PF_BY_QUEUE;
}

/* Pushing back one with the same goal would gain nothing, and the two would never come to rest. */
static bool queues_behind(const pf_actor_data *actor, const pf_actor_data *other) {
    if (!actor->way || !other->way || !other->order) return false;
    const pf_order_key *one = &actor->way->key, *two = &other->way->key;
    if (is_at_rest(other))
        return one->kind == two->kind &&
               (one->kind == PF_FLEE || pf_cells_equal(one->cell, two->cell));
    return pf_guide_of(actor) == pf_guide_of(other) && actor->size == 1;
}

/* Whether pushing `other` would only find again that it must wait. */
static bool is_next_in_line(const pf_crowd *crowd, const pf_actor_data *actor,
                            const pf_actor_data *other) {
    const bool waits = other->holdup == PF_BY_TRAFFIC
                           ? crowd->timing != PF_IN_TURNS && other->pause > 0
                       : other->is_active ? other->holdup == PF_BY_QUEUE
                                          : actor->holdup == PF_BY_QUEUE;
    return waits && queues_behind(actor, other);
}

/* One of higher rank that is waiting its turn is not pushed back either. */
static bool yields_to(const pf_actor_data *actor, const pf_actor_data *other) {
    return other->holdup == PF_BY_TRAFFIC && other->rank < actor->rank;
}

static void note_traffic(push_chain *chain, uint64_t round) {
    chain->traffic = PF_MAX(chain->traffic, round);
}

static void wait_for(push_chain *chain, pf_actor_data *other, uint64_t traffic) {
    pf_crowd *crowd = chain->crowd;
    if (other->cost && other->chain == crowd->chains) return;
    note_traffic(chain, traffic);
    if (!other->waiter || crowd->actors[other->waiter].rank > chain->root->rank)
        other->waiter = pf_number_of(crowd, chain->root);
}

/* If it may not, notes why. */
static bool may_push(push_chain *chain, pf_actor_data *actor, const pf_move *move,
                     pf_actor_data *other) {
    pf_crowd *crowd = chain->crowd;
    const pf_actor_data *root = chain->root;
    const bool is_root = actor == root;
    if (!other->cost && move->value < actor->here && !pf_meet(crowd, actor, move, other)) {
        actor->must_retry = true;
        return false;
    }
    /* Followers leave their target where it is. */
    if (root->way && root->way->key.options.within > 0 &&
        pf_body_covers(other->grid->data, other->cell, root->way->key.cell))
        return false;
    chain->met_other_goal |= is_root && !queues_behind(root, other);
    chain->met_arrived |= is_root && pf_has_taken_a_goal_cell(root, other);
    if (pf_is_fixed(crowd, other)) {
        chain->met_pinned |= is_root;
        if (other->cost && !pf_is_frozen(crowd, other)) note_traffic(chain, crowd->round);
        return false;
    }
    if (is_busy(crowd, other) || other->plan || other->is_searching) {
        wait_for(chain, other, crowd->round);
        return false;
    }
    if (other->round == crowd->round || (move->value > 0 && is_next_in_line(crowd, root, other))) {
        wait_for(chain, other, other->traffic);
        return false;
    }
    return root->holdup != PF_GAVE_UP && chain->length < LONGEST_CHAIN;
}

/* ---- Trying one step ---- */

static int square_direction(const pf_actor_data *actor, const pf_move *move) {
    return move->direction == PF_NO_DIRECTION
               ? PF_NO_DIRECTION
               : pf_square_direction(&actor->grid->data->topology, move->direction);
}

/* A ring of actors can all step at once. In real time none may be held a step behind the next, or
 * each would wait for the others. */
static bool keeps_pace(const pf_crowd *crowd, int follower, int leader) {
    return crowd->timing == PF_IN_TURNS ||
           (follower != PF_NO_DIRECTION && !pf_turns_sharply(crowd, follower, leader));
}

static bool may_follow(push_chain *chain, const pf_actor_data *actor, const pf_move *move,
                       pf_actor_data *leader) {
    if (leader->index == actor->index) return false;
    if (leader->in_chain)
        return chain->may_rotate && actor->size == 1 &&
               keeps_pace(chain->crowd, square_direction(actor, move), leader->direction);
    return !pf_is_frozen(chain->crowd, leader);
}

static bool is_leaving(const pf_crowd *crowd, const pf_actor_data *actor, int32_t index) {
    for (pf_occupants each = pf_occupants_of(crowd, index); pf_occupants_next(&each);)
        if (each.actor == actor && !each.holds) return true;
    return false;
}

static bool crosses_someone(push_chain *chain, const pf_actor_data *actor, const pf_move *move) {
    const pf_grid_data *data = actor->grid->data;
    if (!pf_is_diagonal(&data->topology, move->direction) || actor->size > 1) return false;
    const int32_t sides[] = {pf_neighbour(data, actor->index, pf_side_across(move->direction)),
                             pf_neighbour(data, actor->index, pf_side_down(move->direction))};
    for (int i = 0; i < 2; i++) {
        pf_actor_data *other = pf_holder_of(chain->crowd, sides[i], actor);
        if (!other || !other->cost || !is_leaving(chain->crowd, other, sides[1 - i])) continue;
        wait_for(chain, other, chain->crowd->round);
        return true;
    }
    return false;
}

/* A body that was put on top of another may move off it. */
static bool is_entered(const pf_crowd *crowd, const pf_actor_data *actor, int32_t from,
                       int32_t index) {
    return actor->size == 1 ||
           !pf_bodies_meet(crowd, actor, from, &(pf_actor_data){.size = 1, .shape = {1, 1, 0}},
                           index);
}

typedef enum { BLOCKED, CLEAR, FOLLOWING } step_room;

static step_room find_room(push_chain *chain, pf_actor_data *actor, const pf_move *move) {
    const pf_crowd *crowd = chain->crowd;
    step_room room = CLEAR;
    if (crosses_someone(chain, actor, move)) return BLOCKED;
    for (pf_body_cursor body = pf_body_at(crowd, actor->shape, move->to); pf_body_next(&body);) {
        for (pf_occupants each = pf_occupants_of(crowd, body.index); pf_occupants_next(&each);) {
            pf_actor_data *other = each.actor;
            if (other == actor) continue;
            if (each.holds && other->in_chain) return BLOCKED;
            if (!is_entered(crowd, actor, actor->index, body.index)) continue;
            if (!(each.holds ? may_push(chain, actor, move, other)
                             : may_follow(chain, actor, move, other))) {
                chain->met_pinned |= !each.holds && !other->in_chain && actor == chain->root;
                return BLOCKED;
            }
            room = FOLLOWING;
        }
    }
    return room;
}

static bool clear_way(push_chain *chain, pf_actor_data *actor, const pf_move *move) {
    for (pf_body_cursor body = pf_body_at(chain->crowd, actor->shape, move->to);
         pf_body_next(&body);) {
        if (!is_entered(chain->crowd, actor, actor->from, body.index)) continue;
        for (pf_actor_data *other; (other = pf_holder_of(chain->crowd, body.index, actor));)
            if (!push(chain, other, actor)) return false;
    }
    return true;
}

static void note_progress(const push_chain *chain, pf_actor_data *actor) {
    const pf_cost here = actor->here, value = actor->there;
    const bool advances = value < here, gains = advances && here - value > actor->lost;
    actor->lost = gains ? 0 : actor->lost + value - here;
    if (gains) actor->setbacks = 0;
    if (gains || (chain->gains && !actor->is_active)) actor->searches = actor->failures = 0;
    /* Once it has searched, all walking counts by its cost. Otherwise a jam in a long corridor or
     * on costly ground could last for hours. */
    if (!chain->gains)
        actor->setbacks += actor->searches > 0 && !actor->plan
                               ? (uint32_t)(actor->cost / PF_WHOLE)
                               : !advances && (actor->was_advancing || value == here);
    actor->was_advancing = advances;
    actor->holdup = actor->searches >= PF_MOST_SEARCHES ? PF_GAVE_UP : PF_NO_HOLDUP;
    chain->crowd->events += gains;
}

static void commit(const push_chain *chain, pf_actor_data *actor) {
    pf_crowd *crowd = chain->crowd;
    actor->cell = pf_cell_of(&crowd->topology, actor->index);
    actor->is_on_goal =
        actor->has_place ? pf_cells_equal(actor->cell, actor->home)
                         : actor->there == 0 && actor->here != PF_UNREACHED && !actor->has_waypoint;
    actor->waited = actor->tries = 0;
    crowd->actors[actor->waiter].pause = 0;
    actor->waiter = 0;
    crowd->steps++;
    note_progress(chain, actor);
    if (crowd->timing == PF_IN_TURNS && actor->speed < 1)
        actor->next_turn = PF_MAX(actor->next_turn, crowd->turn - PF_WHOLE + 1) +
                           (int64_t)(PF_WHOLE / PF_MAX(actor->speed, 1e-6));
    pf_activate(crowd, actor);
    pf_note_change(crowd, actor);
    if (!pf_is_stuck(actor)) pf_set_state(crowd, actor, PF_WALKING, PF_OK);
}

/* A big body may have pushed some aside before it met one that it could not. Those are not asked
 * again in this round, which keeps the work linear. */
static void cancel_since(push_chain *chain, const pf_actor_data *first) {
    for (pf_actor_data *actor = NULL; actor != first; chain->last = actor->earlier) {
        actor = &chain->crowd->actors[chain->last];
        pf_cancel_step(chain->crowd, actor);
        if (actor != first) actor->round = chain->crowd->round;
    }
}

/* Begins the step, and those of all that it pushes, or none. `pusher` is NULL for the root. */
static bool try_move(push_chain *chain, pf_actor_data *actor, pf_cost here, const pf_move *move,
                     const pf_actor_data *pusher) {
    const bool could_rotate = chain->may_rotate;
    chain->may_rotate = actor->size == 1 &&
                        (!pusher || (could_rotate && keeps_pace(chain->crowd, pusher->direction,
                                                                square_direction(actor, move))));
    actor->here = here;
    const step_room room = find_room(chain, actor, move);
    bool moves = room != BLOCKED;
    if (moves) {
        pf_begin_step(chain->crowd, actor, move);
        actor->follows = room == FOLLOWING;
        actor->there = move->value;
        actor->earlier = chain->last;
        chain->last = pf_number_of(chain->crowd, actor);
    }
    if (room == FOLLOWING) {
        actor->in_chain = true;
        chain->length++;
        moves = clear_way(chain, actor, move);
        chain->length--;
        actor->in_chain = false;
        if (!moves) cancel_since(chain, actor);
    }
    chain->may_rotate = could_rotate;
    return moves;
}

/* The same for the root, whose step is then final. */
static bool take_step(push_chain *chain, pf_cost here, const pf_move *move) {
    chain->gains = move->value < here && here - move->value > chain->root->lost;
    if (!try_move(chain, chain->root, here, move, NULL)) return false;
    for (pf_actor number = chain->last; number; number = chain->crowd->actors[number].earlier)
        commit(chain, &chain->crowd->actors[number]);
    return true;
}

/* ---- Ranking steps ---- */

static bool is_downhill(const pf_crowd *crowd, const pf_actor_data *actor, int32_t from, int32_t to,
                        bool if_unknown) {
    if (!pf_guide_of(actor)) return false;
    const pf_distance_block *last = actor->block;
    const pf_known_distance start = pf_read_distance(pf_guide_of(actor),
                                                     pf_point_at(&crowd->topology, from), &last),
                            end = pf_read_distance(pf_guide_of(actor),
                                                   pf_point_at(&crowd->topology, to), &last);
    if (!start.is_known && !end.is_known) return if_unknown;
    return end.is_known && (!start.is_known || end.value < start.value);
}

static uint32_t chance(const pf_crowd *crowd, const pf_actor_data *actor, const pf_move *move) {
    const uint64_t seed = crowd->chains << 24 ^ (uint64_t)move->to ^ actor->rank << 44;
    return (uint32_t)((seed ^ seed >> 23) * UINT64_C(0x9E3779B97F4A7C15) >> 56);
}

/* How much the move would get in others' way (Okumura and Nagai, 2025). */
static uint32_t hindrance_of(const pf_crowd *crowd, const pf_actor_data *actor, const pf_move *move,
                             const pf_actor_data *pusher) {
    enum { PUSHES = 1, STAYS_IN_FRONT = 2, DISTURBS = 3 };
    uint32_t hindrance = 0;
    if (pusher && (pusher->size + actor->size > 2
                       ? square_direction(actor, move) == pusher->direction
                       : is_downhill(crowd, pusher, actor->index, move->to, false)))
        hindrance += STAYS_IN_FRONT;
    const pf_actor_data *other = pf_holder_under(crowd, actor, move->to);
    if (other) hindrance += other->is_active ? PUSHES : DISTURBS;
    return hindrance;
}

static uint32_t tie_of(const pf_crowd *crowd, const pf_actor_data *actor, const pf_move *move,
                       const pf_actor_data *pusher) {
    const int32_t side = !pusher && actor->way
                             ? pf_longer_side(actor->way, pf_point_at(&crowd->topology, move->to))
                             : 0;
    return hindrance_of(crowd, actor, move, pusher) << 25 | (uint32_t)side << 8 |
           chance(crowd, actor, move);
}

/* A bit for each move whose end has a distance below `limit`. */
static unsigned moves_below(const pf_moves *moves, pf_cost limit) {
    unsigned chosen = 0;
    for (int i = 0; i < moves->count; i++) chosen |= (unsigned)(moves->items[i].value < limit) << i;
    return chosen;
}

/* Takes the best move out of `left`, which must have one. Most actors need only their first, so
 * ties are weighed as they come up. */
static const pf_move *take_best(const pf_crowd *crowd, const pf_actor_data *actor, pf_moves *moves,
                                unsigned *left, const pf_actor_data *pusher) {
    pf_move *best = &moves->items[pf_lowest_bit(*left)];
    for (unsigned others = *left & (*left - 1); others; others &= others - 1) {
        pf_move *move = &moves->items[pf_lowest_bit(others)];
        best = move->total < best->total ? move : best;
    }
    for (unsigned others = *left & ~1U << (best - moves->items); others; others &= others - 1) {
        pf_move *move = &moves->items[pf_lowest_bit(others)];
        if (move->total != best->total) continue;
        if (!best->tie) best->tie = tie_of(crowd, actor, best, pusher);
        if (!move->tie) move->tie = tie_of(crowd, actor, move, pusher);
        if (move->tie < best->tie) best = move;
    }
    *left &= ~(1U << (best - moves->items));
    return best;
}

/* ---- Passing in a corridor ---- */

typedef struct {
    int32_t behind, at;
} corridor_walk;

/* Gives how many ways lead on from where the walk is, and takes the way if there is just one. */
static int walk_on(const pf_grid_data *data, corridor_walk *walk) {
    int count = 0;
    int32_t next = 0;
    for (pf_edges edges = pf_edges_at(data, walk->at, PF_FORWARD); pf_edges_next(&edges);) {
        count += edges.other != walk->behind;
        if (edges.other != walk->behind) next = edges.other;
    }
    if (count == 1) *walk = (corridor_walk){walk->at, next};
    return count;
}

/* Whether pushing `ahead` down the corridor would leave it no way round `behind`. */
static bool must_pass(const pf_crowd *crowd, const pf_actor_data *behind,
                      const pf_actor_data *ahead, corridor_walk walk) {
    for (int length = 0; is_downhill(crowd, behind, walk.behind, walk.at, false); length++) {
        const int ways = walk_on(behind->grid->data, &walk);
        if (ways > 1 || length == LONGEST_CORRIDOR) return false;
        if (ways == 0) return is_downhill(crowd, ahead, walk.at, walk.behind, true);
    }
    if (!pf_guide_of(behind)) return false;
    const pf_known_distance end =
        pf_known_distance_at(pf_guide_of(behind), pf_cell_of(&crowd->topology, walk.behind));
    return end.is_known && end.value == 0 && is_downhill(crowd, ahead, walk.at, walk.behind, true);
}

static bool leads_to_fork(const pf_grid_data *data, corridor_walk walk) {
    int ways = 1;
    for (int length = 0; ways == 1 && length < LONGEST_CORRIDOR; length++)
        ways = walk_on(data, &walk);
    return ways > 1;
}

static bool may_pass(const pf_crowd *crowd, const pf_actor_data *actor,
                     const pf_actor_data *other) {
    return other && other->size == 1 && !other->in_chain && !other->plan &&
           !pf_is_fixed(crowd, other) && other->holdup != PF_GAVE_UP &&
           !queues_behind(actor, other);
}

/* The one that the actor must back away from, or let go first, rather than step to `to`. */
static pf_actor_data *find_partner(pf_crowd *crowd, const pf_actor_data *actor, int32_t to) {
    const pf_grid_data *data = actor->grid->data;
    const corridor_walk inwards = {actor->index, to}, outwards = {to, actor->index};
    const unsigned others = data->moves[to] & (data->moves[to] - 1U);
    if (others & (others - 1) || actor->size > 1 || actor->is_pinned || actor->holdup == PF_GAVE_UP)
        return NULL;
    pf_actor_data *other = pf_holder_of(crowd, to, actor);
    pf_moves moves;
    if (may_pass(crowd, actor, other) && !other->cost &&
        !(other->has_place && actor->order == other->order) &&
        (other->way || pf_prepare(crowd, other, &moves)) && must_pass(crowd, actor, other, inwards))
        return leads_to_fork(data, outwards) ? other : NULL;
    for (pf_edges edges = pf_edges_at(data, actor->index, PF_FORWARD); pf_edges_next(&edges);) {
        other = edges.other == to ? NULL : pf_holder_of(crowd, edges.other, actor);
        if (may_pass(crowd, actor, other) && other->is_active &&
            is_downhill(crowd, other, actor->index, to, false) &&
            must_pass(crowd, other, actor, inwards))
            return leads_to_fork(data, outwards) ? other : NULL;
    }
    return NULL;
}

/* ---- Pushing ---- */

/* In a small crowd, an irreversible step is taken only once a joint search has found that it is
 * safe. */
static bool needs_safety_search(const pf_crowd *crowd, const pf_actor_data *actor,
                                const pf_move *move) {
    return PF_RARELY(pf_is_small_crowd(crowd)) && !actor->skips_safety_search &&
           !actor->is_pinned && actor->grid->data->cost[actor->index] &&
           !pf_is_reversible(actor->grid->data, actor->index, move->to);
}

static bool push(push_chain *chain, pf_actor_data *actor, const pf_actor_data *pusher) {
    pf_crowd *crowd = chain->crowd;
    pf_moves moves;
    if (actor->cost || actor->round == crowd->round) return false;
    if (!pf_prepare(crowd, actor, &moves)) {
        note_traffic(chain, crowd->round);
        return false;
    }
    const bool yields = yields_to(chain->root, actor);
    const bool is_peer = actor->has_place && actor->order == chain->root->order && actor->size == 1;
    const bool keeps_ground = (yields || is_peer || queues_behind(chain->root, actor)) &&
                              moves.here != PF_UNREACHED && chain->root->here != PF_UNREACHED;
    const unsigned all = moves_below(&moves, keeps_ground ? moves.here + 1 : PF_UNREACHED);
    for (unsigned left = all; left && !actor->must_retry;) {
        const bool is_first = left == all;
        const pf_move *move = take_best(crowd, actor, &moves, &left, pusher);
        if (is_first && left && move->value < moves.here && move->to != pusher->from &&
            find_partner(crowd, actor, move->to)) {
            moves.items[move - moves.items].total = PF_UNREACHED;
            left = all;
            move = take_best(crowd, actor, &moves, &left, pusher);
        }
        if (!needs_safety_search(crowd, actor, move) &&
            try_move(chain, actor, moves.here, move, pusher))
            return true;
    }
    if (yields) note_traffic(chain, actor->traffic);
    actor->round = crowd->round;
    actor->traffic = PF_MAX(actor->traffic, chain->traffic);
    return false;
}

/* ---- Deciding ---- */

static push_chain begin_chain(pf_crowd *crowd, pf_actor_data *root) {
    crowd->chains++;
    return (push_chain){.crowd = crowd, .root = root};
}

static const pf_move *move_to(const pf_moves *moves, int32_t to) {
    for (int i = 0; i < moves->count; i++)
        if (moves->items[i].to == to) return &moves->items[i];
    return NULL;
}

/* Backs away, and draws its partner after it if that is in the corridor. */
static bool back_away(push_chain *chain, pf_actor_data *partner, int32_t corridor) {
    pf_crowd *crowd = chain->crowd;
    pf_actor_data *actor = chain->root;
    pf_moves moves;
    if (!pf_prepare(crowd, actor, &moves)) return false;
    for (unsigned left = moves_below(&moves, PF_UNREACHED);
         left && !actor->cost && !actor->must_retry;) {
        const pf_move *move = take_best(crowd, actor, &moves, &left, partner);
        if (move->to != corridor && move->to != partner->index &&
            !needs_safety_search(crowd, actor, move))
            take_step(chain, moves.here, move);
    }
    if (!actor->cost) return false;
    if (is_busy(crowd, partner) || partner->is_searching || !pf_prepare(crowd, partner, &moves))
        return true;
    const pf_move *move = move_to(&moves, actor->from);
    push_chain pull = begin_chain(crowd, partner);
    if (move && !needs_safety_search(crowd, partner, move)) take_step(&pull, moves.here, move);
    return true;
}

static void show_waiting(pf_crowd *crowd, pf_actor_data *actor) {
    if (actor->order && !pf_is_stuck(actor)) pf_set_state(crowd, actor, PF_WAITING, PF_OK);
}

static void stand_by(pf_crowd *crowd, pf_actor_data *actor, pf_holdup holdup) {
    if (actor->holdup != PF_GAVE_UP) actor->holdup = (uint8_t)holdup;
    actor->setbacks += actor->holdup == PF_BY_JAM;
    if (actor->holdup == PF_BY_JAM || actor->holdup == PF_BY_TRAFFIC) actor->round = crowd->round;
    if (actor->tries < UINT8_MAX) actor->tries++;
    /* One in a queue is woken by whoever it waits for, and so need seldom look. */
    const bool is_in_line = holdup == PF_BY_TRAFFIC || holdup == PF_BY_QUEUE;
    actor->pause = PF_PLAIN_STEP / 2 * (is_in_line ? PF_MIN(actor->tries, LONGEST_PAUSE) : 1);
    show_waiting(crowd, actor);
}

static bool is_at_end(const pf_actor_data *actor, const pf_moves *moves) {
    if (moves->here == 0 || (moves->here == PF_UNREACHED && moves->count == 0)) return true;
    if (moves->here == PF_UNREACHED || actor->way->key.kind != PF_FLEE) return false;
    for (int i = 0; i < moves->count; i++)
        if (moves->items[i].total <= moves->here) return false;
    return true;
}

/* These give false if the actor must retry. */
static bool follow_plan(pf_crowd *crowd, pf_actor_data *actor, const pf_moves *moves) {
    pf_planned_move *planned = NULL;
    if (!pf_next_planned_move(crowd, actor, &planned) || !planned) {
        if (!actor->plan) return false;
        if (!planned && is_at_end(actor, moves))
            pf_settle(crowd, actor);
        else
            stand_by(crowd, actor, PF_BY_TRAFFIC);
        actor->pause = 0;
        return true;
    }
    const pf_move *move = move_to(moves, planned->to);
    push_chain chain = begin_chain(crowd, actor);
    if (move && take_step(&chain, moves->here, move)) {
        pf_note_planned_move(crowd, actor, planned);
        return true;
    }
    if (!chain.traffic || ++crowd->plans[actor->plan].delays > MOST_DELAYS)
        pf_leave_plans(crowd, actor);
    stand_by(crowd, actor, PF_BY_TRAFFIC);
    return true;
}

static bool step_downhill(pf_crowd *crowd, pf_actor_data *actor, pf_moves *moves) {
    push_chain chain = begin_chain(crowd, actor);
    const pf_move *best = NULL;
    for (unsigned left = moves_below(moves, moves->here); left && !actor->must_retry;) {
        const pf_move *move = take_best(crowd, actor, moves, &left, NULL);
        const bool is_only = !best && !left && moves->here != PF_UNREACHED;
        pf_actor_data *partner = is_only ? find_partner(crowd, actor, move->to) : NULL;
        if (partner && back_away(&chain, partner, move->to)) return true;
        if (!best) best = move;
        /* A step may waste less than the best one costs, or more after a wait. */
        if (move != best && moves->here != PF_UNREACHED &&
            move->total - best->total >= (best->total - best->value) * (1U + actor->tries / 2U))
            break;
        if (!needs_safety_search(crowd, actor, move)) {
            if (take_step(&chain, moves->here, move)) return true;
        } else if (actor->holdup != PF_GAVE_UP) {
            pf_begin_search(crowd, actor, move->to);
            return false;
        }
    }
    if (actor->must_retry) return false;
    if ((chain.met_pinned || chain.met_arrived) && pf_try_detour(crowd, actor, moves->here))
        return false;
    /* Actors that wait for each other in a ring pass on old news of traffic for ever. */
    if (chain.traffic > actor->traffic) actor->still_tries = 0;
    if (actor->still_tries < MOST_STILL_TRIES) actor->still_tries++;
    actor->traffic = PF_MAX(actor->traffic, chain.traffic);
    const bool met_traffic = chain.traffic && actor->still_tries < MOST_STILL_TRIES;
    stand_by(crowd, actor,
             chain.met_pinned                ? PF_BY_PINNED
             : met_traffic                   ? PF_BY_TRAFFIC
             : chain.met_other_goal || !best ? PF_BY_JAM
                                             : PF_BY_QUEUE);
    return true;
}

/* One that gave up because its searches ran out of room starts afresh a few times. One that has no
 * way, or whose plans are always undone, searches ever more seldom, and only after some event. */
static bool should_search(const pf_crowd *crowd, pf_actor_data *actor) {
    if (actor->holdup != PF_GAVE_UP)
        return actor->setbacks >= (uint32_t)SETBACKS_TO_SEARCH << PF_MIN(actor->failures, 2);
    if (actor->rest > 0) actor->rest--;
    if (actor->rest > 0) return false;
    if (actor->is_proven || actor->failures < PF_MOST_FAILURES ||
        actor->fresh_starts == MOST_FRESH_STARTS)
        return actor->rest_events != crowd->events;
    actor->fresh_starts++;
    actor->holdup = PF_NO_HOLDUP;
    actor->lost = actor->setbacks = actor->searches = actor->failures = 0;
    return false;
}

static bool try_to_decide(pf_crowd *crowd, pf_actor_data *actor) {
    pf_moves moves;
    if (PF_RARELY(actor->is_pinned && !actor->order)) {
        pf_stay_here(crowd, actor);
        pf_settle(crowd, actor);
        return true;
    }
    if (PF_RARELY(actor->is_searching)) pf_continue_search(crowd);
    if (actor->is_searching) show_waiting(crowd, actor);
    if (!pf_prepare(crowd, actor, &moves)) return true;
    if (PF_RARELY(actor->plan)) return follow_plan(crowd, actor, &moves);
    if (is_at_end(actor, &moves)) {
        pf_settle(crowd, actor);
        return true;
    }
    if (PF_RARELY(actor->is_searching)) return true;
    if (PF_RARELY(should_search(crowd, actor)) && crowd->search.member_count == 0 &&
        moves.here != PF_UNREACHED) {
        pf_begin_search(crowd, actor, 0);
        return false;
    }
    return step_downhill(crowd, actor, &moves);
}

void pf_decide(pf_crowd *crowd, pf_actor_data *actor) {
    assert(actor->is_active && !actor->cost);
    for (int i = 0; i < MOST_RETRIES; i++)
        if (try_to_decide(crowd, actor)) return;
    stand_by(crowd, actor, PF_BY_JAM);
}
