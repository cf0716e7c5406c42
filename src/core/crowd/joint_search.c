/* Plans for a few actors that pushing cannot separate: a best-first search over their joint
 * positions, in which one of them moves at a time. As in Standley's independence detection (2010),
 * it begins with the actor that is held up, treats all others as walls, and takes in whoever was in
 * the way each time that it fails.
 *
 * A plan leaves every member as near to its goal as it has ever been, and the first one nearer, so
 * only so many plans can be needed. Invariant: the moves of a plan that touch the same cells are
 * made in the plan's order. Other moves are made at once.
 *
 * The members stand still while the search runs, which may be over several updates. */
#include "core/crowd/state.h"
#include "core/grid/edges.h"

enum {
    FIRST_STATES = 64, /* a search's limit, which rises each time that it fails */
    FAILURES_TO_PROVE = 2,
    MOST_STATES_IF_SMALL = 1 << 18,
    MOST_STATES = 1 << 14,
    MOST_KEPT_STATES = 1 << 15,
    PARTS = 16, /* of a step of plain floor, in shortfalls and penalties */
    STATE_WORK = 400,
    BIG_CROWD = 500,
    FIRST_REST = 4, /* in tries */
    LONGEST_REST_SHIFT = 7,
};

typedef struct {
    int32_t of[PF_MOST_MEMBERS];
} joint_position;

typedef enum { SEARCHING, FOUND, EXHAUSTED, AT_LIMIT } search_result;

static pf_actor_data *member_actor(const pf_crowd *crowd, int member) {
    return &crowd->actors[crowd->search.members[member].actor];
}

static bool wants_all_to_arrive(const pf_crowd *crowd) {
    bool is_two_way = true;
    for (size_t i = 0; i < crowd->grid_count; i++)
        is_two_way &= pf_grid_two_way(crowd->grids[i].grid);
    return pf_is_small_crowd(crowd) && !is_two_way;
}

/* ---- Members ---- */

static bool may_join(const pf_crowd *crowd, const pf_actor_data *actor) {
    return actor->grid && !actor->is_searching && !actor->plan && !pf_is_fixed(crowd, actor) &&
           actor->grid->data->cost[actor->index];
}

static void add_member(pf_crowd *crowd, pf_actor_data *actor) {
    pf_joint_search *search = &crowd->search;
    search->members[search->member_count++].actor = pf_number_of(crowd, actor);
    actor->is_searching = true;
    search->met_proven |= actor->holdup == PF_GAVE_UP && actor->is_proven;
}

static void keep_members(pf_crowd *crowd, int count) {
    pf_joint_search *search = &crowd->search;
    while (search->member_count > count) {
        member_actor(crowd, --search->member_count)->is_searching = false;
        pf_order_release(&crowd->orders, &search->members[search->member_count].guide);
    }
}

static void end_search(pf_crowd *crowd) {
    pf_joint_search *search = &crowd->search;
    keep_members(crowd, 0);
    if (search->states.count <= MOST_KEPT_STATES) return;
    pf_index_free(&search->states);
    pf_free(&crowd->allocator, search->nodes);
    pf_free(&crowd->allocator, search->open.items);
    search->nodes = NULL;
    search->open = (pf_node_heap){0};
}

static bool may_end_anywhere(const pf_crowd *crowd, int member) {
    const pf_actor_data *actor = member_actor(crowd, member);
    return member > 0 && (actor->holdup == PF_GAVE_UP || actor->holdup == PF_BY_QUEUE ||
                          (actor->order && actor->order->key.kind == PF_FLEE) ||
                          (crowd->search.is_relaxed && pf_has_loose_goal(actor)));
}

static pf_status set_target(pf_crowd *crowd, int number) {
    pf_search_member *member = &crowd->search.members[number];
    pf_actor_data *actor = member_actor(crowd, number);
    pf_moves moves;
    pf_order_release(&crowd->orders, &member->guide);
    if (!actor->way) pf_prepare(crowd, actor, &moves);
    if (!actor->way) return PF_OK;
    member->guide = pf_guide_of(actor);
    member->guide->users++;
    if (pf_order_is_stale(member->guide)) pf_order_forget(&crowd->orders, member->guide);
    pf_cost here = 0;
    PF_TRY(pf_order_distance(&crowd->orders, member->guide, actor->cell, &here));
    if (here == PF_UNREACHED) pf_order_release(&crowd->orders, &member->guide);
    /* If the first has been on its goal before, it is the others that must gain. */
    const bool must_gain = number == 0 || crowd->search.first_has_arrived;
    if (number == 0) crowd->search.first_has_arrived = here <= actor->lost;
    member->target = here - PF_MIN(here, actor->lost + must_gain);
    if (wants_all_to_arrive(crowd) && member->guide && member->guide->key.kind != PF_FLEE)
        member->target = 0;
    if (may_end_anywhere(crowd, number)) member->target = PF_COST_LIMIT;
    return PF_OK;
}

/* ---- States ---- */

/* How far a member is short of its target, in PARTS; negative if it has no way. */
static pf_status find_shortfall(pf_crowd *crowd, const pf_search_member *member, int32_t index,
                                double *shortfall) {
    pf_cost value = 0;
    *shortfall = 0;
    if (!member->guide) return PF_OK;
    PF_TRY(pf_order_distance(&crowd->orders, member->guide, pf_cell_of(&crowd->topology, index),
                             &value));
    /* Whole numbers, so that every CPU sums them alike. */
    const pf_cost unit = member->guide->extent.metric.straight;
    const pf_cost excess = value - PF_MIN(value, member->target);
    const pf_cost parts = excess / unit * PARTS + (excess % unit * PARTS + unit - 1) / unit;
    *shortfall = value == PF_UNREACHED ? -1 : (double)parts;
    return PF_OK;
}

static size_t key_size(const pf_joint_search *search) {
    return (size_t)search->member_count * sizeof(int32_t);
}

static joint_position position_of(const pf_joint_search *search, uint32_t state) {
    joint_position position = {{0}};
    memcpy(position.of, pf_index_key(&search->states, state, NULL), key_size(search));
    return position;
}

static pf_status add_state(pf_crowd *crowd, const joint_position *position, pf_search_node node) {
    pf_joint_search *search = &crowd->search;
    const uint32_t count = search->states.count;
    uint32_t state = 0;
    PF_TRY(PF_RESERVE(&crowd->allocator, search->nodes, count + 1));
    PF_TRY(pf_index_add(&search->states, position->of, key_size(search), &state));
    if (state < count) return PF_OK;
    search->nodes[state] = node;
    return pf_node_heap_push(&crowd->allocator, &search->open,
                             (pf_queued_node){node.penalty + node.shortfall, state});
}

/* One that is getting on well will be gone by the time that a plan needs its cell. */
static bool is_passable(const pf_crowd *crowd, const pf_actor_data *actor) {
    const bool is_passing = actor->is_active && actor->holdup == PF_NO_HOLDUP &&
                            actor->setbacks == 0 && actor->lost == 0;
    return (is_passing || crowd->search.ignores_others) && !pf_is_fixed(crowd, actor);
}

static bool has_room(pf_crowd *crowd, const joint_position *position, int member, int32_t to) {
    pf_joint_search *search = &crowd->search;
    const pf_actor_data *actor = member_actor(crowd, member);
    for (int i = 0; i < search->member_count; i++)
        if (i != member &&
            pf_bodies_meet(crowd, actor, to, member_actor(crowd, i), position->of[i]))
            return false;
    for (pf_body_cursor body = pf_body_at(crowd, actor->shape, to); pf_body_next(&body);) {
        for (pf_occupants each = pf_occupants_of(crowd, body.index); pf_occupants_next(&each);) {
            if (!each.holds || each.actor->is_searching || is_passable(crowd, each.actor)) continue;
            if (!search->blocker && !pf_is_fixed(crowd, each.actor))
                search->blocker = pf_number_of(crowd, each.actor);
            return false;
        }
    }
    return true;
}

static pf_status try_steps(pf_crowd *crowd, uint32_t state, int number) {
    pf_joint_search *search = &crowd->search;
    const pf_search_member *member = &search->members[number];
    const pf_grid_data *data = member_actor(crowd, number)->grid->data;
    const joint_position position = position_of(search, state);
    if (!data->cost[position.of[number]]) return PF_OK;
    double before = 0, after = 0;
    PF_TRY(find_shortfall(crowd, member, position.of[number], &before));
    for (pf_edges edges = pf_edges_at(data, position.of[number], PF_FORWARD);
         pf_edges_next(&edges);) {
        if (state == 0 && search->first_step && (number > 0 || edges.other != search->first_step))
            continue;
        if ((member->guide && pf_order_step_cost(member->guide, &edges) == PF_UNREACHED) ||
            !has_room(crowd, &position, number, edges.other))
            continue;
        PF_TRY(find_shortfall(crowd, member, edges.other, &after));
        if (after < 0) continue;
        const pf_cost parts = pf_edge_cost(&edges, data->metric) * PARTS / PF_UNIT;
        const double cost = (double)parts;
        const bool is_direct = after < before && (after == 0 || after + cost <= before + 1);
        const pf_search_node *parent = &search->nodes[state];
        joint_position next = position;
        next.of[number] = edges.other;
        PF_TRY(add_state(crowd, &next,
                         (pf_search_node){state, parent->shortfall + after - before,
                                          parent->penalty + (is_direct ? 0 : cost)}));
    }
    return PF_OK;
}

static pf_status restart(pf_crowd *crowd) {
    pf_joint_search *search = &crowd->search;
    joint_position start = {{0}};
    pf_search_node node = {0};
    for (int i = 0; i < search->member_count; i++) {
        double shortfall = 0;
        start.of[i] = member_actor(crowd, i)->index;
        PF_TRY(set_target(crowd, i));
        PF_TRY(find_shortfall(crowd, &search->members[i], start.of[i], &shortfall));
        node.shortfall += shortfall;
    }
    const bool is_small = pf_is_small_crowd(crowd);
    const int failures = search->first_step ? 2
                         : search->ignores_others
                             ? PF_MOST_FAILURES - 1
                             : PF_MIN(member_actor(crowd, 0)->failures, PF_MOST_FAILURES - 1);
    search->most_states =
        PF_MIN((uint32_t)FIRST_STATES << (is_small ? 3 + 3 * failures : 2 * failures),
               (uint32_t)(is_small ? MOST_STATES_IF_SMALL : MOST_STATES));
    search->blocker = 0;
    search->open.count = 0;
    pf_index_clear(&search->states);
    return add_state(crowd, &start, node);
}

/* `found` is the state in which the search ended. */
static pf_status run(pf_crowd *crowd, search_result *result, uint32_t *found) {
    pf_joint_search *search = &crowd->search;
    *result = SEARCHING;
    /* Other actors need some of the budget to set off. In a big crowd some search is always wanted,
     * so they keep most of it. */
    const int64_t spared = PF_WORK_IN_AN_UPDATE / 8 * (crowd->active_count < BIG_CROWD ? 1 : 7);
    while (crowd->orders.budget > spared) {
        if (search->open.count == 0 ||
            search->states.count - search->open.count >= search->most_states) {
            *result = search->open.count == 0 ? EXHAUSTED : AT_LIMIT;
            break;
        }
        *found = pf_node_heap_pop(&search->open).node;
        if (search->nodes[*found].shortfall <= 0 && *found > 0) {
            *result = FOUND;
            break;
        }
        for (int i = 0; i < search->member_count; i++) PF_TRY(try_steps(crowd, *found, i));
        crowd->orders.budget -= STATE_WORK * search->member_count / 2;
    }
    return PF_OK;
}

/* ---- Plans ---- */

static pf_status add_plan(pf_crowd *crowd, uint32_t *number) {
    for (*number = 1; *number <= crowd->plan_count; ++*number)
        if (crowd->plans[*number].count == 0) return PF_OK;
    PF_TRY(PF_RESERVE(&crowd->allocator, crowd->plans, *number + 1));
    crowd->plans[++crowd->plan_count] = (pf_joint_plan){0};
    return PF_OK;
}

static pf_planned_move move_into(const pf_joint_search *search, uint32_t state) {
    const joint_position from = position_of(search, search->nodes[state].parent),
                         to = position_of(search, state);
    int i = 0;
    while (from.of[i] == to.of[i]) i++;
    return (pf_planned_move){search->members[i].actor, from.of[i], to.of[i]};
}

static pf_status adopt_plan(pf_crowd *crowd, uint32_t last) {
    const pf_joint_search *search = &crowd->search;
    /* Only a first step was in question. */
    while (search->first_step && search->nodes[last].parent > 0) last = search->nodes[last].parent;
    uint32_t number = 0, count = 0;
    for (uint32_t state = last; state > 0; state = search->nodes[state].parent) count++;
    PF_TRY(add_plan(crowd, &number));
    pf_joint_plan *plan = &crowd->plans[number];
    PF_TRY(PF_RESERVE(&crowd->allocator, plan->moves, count));
    if (!plan->moves) return PF_NO_MEMORY;
    *plan = (pf_joint_plan){plan->moves, .count = count, .member_count = search->member_count};
    for (uint32_t state = last; state > 0; state = search->nodes[state].parent)
        plan->moves[--count] = move_into(search, state);
    for (int i = 0; i < search->member_count; i++) {
        pf_actor_data *actor = member_actor(crowd, i);
        plan->members[i] = search->members[i].actor;
        actor->plan = number;

        actor->gives_way = search->is_relaxed && i > 0 && pf_has_loose_goal(actor);
    }
    for (uint32_t i = 0; i < plan->count; i++)
        pf_activate(crowd, &crowd->actors[plan->moves[i].actor]);
    return PF_OK;
}

static void end_plan(pf_crowd *crowd, pf_joint_plan *plan) {
    for (int i = 0; i < plan->member_count; i++) {
        pf_actor_data *actor = &crowd->actors[plan->members[i]];
        if (actor->gives_way && plan->first == plan->count && !pf_is_travelling(actor))
            pf_stay_here(crowd, actor);
        actor->gives_way = false;
        actor->plan = 0;
    }
    plan->count = 0;
}

void pf_leave_plans(pf_crowd *crowd, const pf_actor_data *actor) {
    if (actor->plan) end_plan(crowd, &crowd->plans[actor->plan]);
    if (actor->is_searching) end_search(crowd);
}

bool pf_next_planned_move(pf_crowd *crowd, const pf_actor_data *actor, pf_planned_move **move) {
    pf_joint_plan *plan = &crowd->plans[actor->plan];
    pf_planned_move *first = plan->moves + plan->first, *own = first,
                    *end = plan->moves + plan->count;
    while (own < end && own->actor != pf_number_of(crowd, actor)) own++;
    *move = own < end ? own : NULL;
    if (pf_is_frozen(crowd, &crowd->actors[first->actor])) {
        end_plan(crowd, plan);
        return false;
    }
    for (const pf_planned_move *earlier = first; own < end && earlier < own; earlier++) {
        const pf_actor_data *other = &crowd->actors[earlier->actor];
        if (earlier->actor && (pf_bodies_meet(crowd, actor, own->to, other, earlier->from) ||
                               pf_bodies_meet(crowd, actor, own->to, other, earlier->to)))
            return false;
    }
    return true;
}

void pf_note_planned_move(pf_crowd *crowd, pf_actor_data *actor, pf_planned_move *move) {
    pf_joint_plan *plan = &crowd->plans[actor->plan];
    move->actor = 0;
    plan->delays = 0;
    while (plan->first < plan->count && !plan->moves[plan->first].actor) plan->first++;
    if (plan->first == plan->count) end_plan(crowd, plan);
}

/* ---- Searching ---- */

static void note_search(pf_crowd *crowd, pf_actor_data *actor, search_result result) {
    const bool is_proven = actor->is_proven =
        result == EXHAUSTED ? !crowd->search.blocker
                            : result == AT_LIMIT && crowd->search.met_proven && actor->failures > 0;
    actor->setbacks = 0;
    if (result != FOUND && actor->failures < UINT8_MAX) actor->failures++;
    actor->searches = is_proven || actor->failures >= PF_MOST_FAILURES
                          ? PF_MOST_SEARCHES
                          : (uint8_t)PF_MIN(actor->searches + 1, PF_MOST_SEARCHES);
    actor->holdup = actor->searches == PF_MOST_SEARCHES ? PF_GAVE_UP : PF_NO_HOLDUP;
    actor->rest = (uint32_t)FIRST_REST << PF_MIN(
                      actor->is_proven ? actor->failures : actor->fresh_starts, LONGEST_REST_SHIFT);
    actor->rest_events = crowd->events;
}

static bool has_loose_members(const pf_crowd *crowd) {
    for (int i = 1; i < crowd->search.member_count; i++)
        if (pf_has_loose_goal(member_actor(crowd, i))) return true;
    return false;
}

/* Changes the search after it has failed. Gives false if there is nothing left to try. */
static bool widen(pf_crowd *crowd) {
    pf_joint_search *search = &crowd->search;
    pf_actor_data *blocker = &crowd->actors[search->blocker];
    if (search->blocker && search->member_count < PF_MOST_MEMBERS && may_join(crowd, blocker)) {
        add_member(crowd, blocker);
    } else if (search->first_step) {
        search->first_step = 0;
    } else if (!search->is_relaxed && has_loose_members(crowd)) {
        search->is_relaxed = true;
    } else if (!search->ignores_others && search->member_count > 2 && !pf_is_small_crowd(crowd) &&
               member_actor(crowd, 0)->failures == FAILURES_TO_PROVE) {
        /* If two could not pass with the level to themselves, nothing can help. */
        search->ignores_others = true;
        keep_members(crowd, 2);
    } else {
        return false;
    }
    return true;
}

static pf_status search_on(pf_crowd *crowd) {
    pf_joint_search *search = &crowd->search;
    for (;;) {
        search_result result = SEARCHING;
        uint32_t last = 0;
        PF_TRY(run(crowd, &result, &last));
        if (result == SEARCHING) return PF_OK;
        if (result != FOUND && widen(crowd)) {
            PF_TRY(restart(crowd));
            continue;
        }
        if (result == FOUND && search->ignores_others) result = AT_LIMIT;
        if (result == FOUND) PF_TRY(adopt_plan(crowd, last));
        if (!search->asks_about_step)
            note_search(crowd, member_actor(crowd, 0), result);
        else if (result != FOUND)
            member_actor(crowd, 0)->skips_safety_search = true;
        end_search(crowd);
        return PF_OK;
    }
}

void pf_begin_search(pf_crowd *crowd, pf_actor_data *actor, int32_t first_step) {
    pf_joint_search *search = &crowd->search;
    if (search->member_count > 0) return;
    search->first_step = first_step;
    search->asks_about_step = first_step;
    search->is_relaxed = search->ignores_others = search->met_proven = false;
    add_member(crowd, actor);
    for (pf_actor other = 1; pf_is_small_crowd(crowd) && other <= crowd->highest; other++)
        if (may_join(crowd, &crowd->actors[other])) add_member(crowd, &crowd->actors[other]);
    if (!pf_succeeds(crowd, restart(crowd))) end_search(crowd);
}

void pf_continue_search(pf_crowd *crowd) {
    if (crowd->search.member_count > 0 && !pf_succeeds(crowd, search_on(crowd))) end_search(crowd);
}
