/* Time, in seconds or in turns. Either way actors walk, and those that stand then decide in order
 * of rank. */
#include "core/crowd/state.h"

/* Time is cut into slices in which no actor walks more than a quarter of a step, so that none is
 * held back by one that has yet to have its share. Those faster than this take several steps in a
 * slice. */
enum { SLICES_IN_A_STEP = 4, FASTEST_SLICED = 64, MOST_EVEN_SLICES = 4096 };

#define LONGEST_UPDATE 1e9
#define MOST_EFFORT 1e18

/* Rounded up, so that a walk ends no later than its cost says. */
static int64_t effort_of(const pf_actor_data *actor, double seconds) {
    const double effort = seconds * actor->speed * (double)PF_PLAIN_STEP;
    if (!(effort < MOST_EFFORT)) return seconds > 0 ? (int64_t)MOST_EFFORT : 0;
    const int64_t whole = (int64_t)effort;
    return whole + ((double)whole < effort);
}

static void notice_edits(pf_crowd *crowd) {
    bool was_edited = false;
    for (size_t i = 0; i < crowd->grid_count; i++) {
        was_edited |= crowd->grids[i].revision != crowd->grids[i].grid->revision;
        crowd->grids[i].revision = crowd->grids[i].grid->revision;
    }
    crowd->events += was_edited;
    for (pf_actor number = 1; was_edited && number <= crowd->highest; number++)
        if (crowd->actors[number].grid) pf_wake_if_affected(crowd, &crowd->actors[number]);
}

static pf_status begin_update(pf_crowd *crowd, pf_timing timing, int64_t work) {
    for (size_t i = 0; i < crowd->grid_count; i++)
        PF_TRY(pf_find_jumps(crowd->grids[i].grid->data, PF_ALL_JUMPS, PF_BACKWARD));
    crowd->timing = timing;
    crowd->status = PF_OK;
    crowd->orders.budget = PF_MIN(crowd->orders.budget + work, PF_MAX(work, PF_WORK_IN_AN_UPDATE));
    notice_edits(crowd);
    pf_continue_search(crowd);
    return PF_OK;
}

/* Of those that set off together, the farthest from their goals go first. */
static pf_status rank_newcomers(pf_crowd *crowd) {
    crowd->heap.count = 0;
    for (uint32_t i = crowd->sorted_count; i < crowd->active_count; i++) {
        const pf_actor_data *actor = &crowd->actors[crowd->active[i]];
        const bool has_goal =
            actor->order && actor->index && pf_contains(&crowd->topology, actor->order->key.cell);
        const int32_t moves =
            has_goal ? pf_moves_apart(&crowd->topology, actor->cell, actor->order->key.cell) : 0;
        PF_TRY(pf_node_heap_push(&crowd->allocator, &crowd->heap,
                                 (pf_queued_node){-moves, crowd->active[i]}));
    }
    for (uint32_t i = crowd->sorted_count; i < crowd->active_count; i++) {
        crowd->active[i] = pf_node_heap_pop(&crowd->heap).node;
        crowd->actors[crowd->active[i]].rank = ++crowd->ranks;
    }
    return PF_OK;
}

/* Visits the active actors in order of rank, and drops from the list those that have settled. */
typedef struct {
    uint32_t next, kept;
    pf_actor_data *actor;
} active_walk;

static active_walk begin_walk(pf_crowd *crowd) {
    if (crowd->active_count > crowd->sorted_count + 1) pf_succeeds(crowd, rank_newcomers(crowd));
    return (active_walk){0};
}

PF_INLINE bool walk_on(pf_crowd *crowd, active_walk *walk) {
    enum { LOOK_AHEAD = 16 };
    while (walk->next < crowd->active_count) {
        if (walk->next + LOOK_AHEAD < crowd->active_count)
            PF_PREFETCH(&crowd->actors[crowd->active[walk->next + LOOK_AHEAD]]);
        const pf_actor number = crowd->active[walk->next++];
        walk->actor = &crowd->actors[number];
        if (walk->actor->is_active) {
            crowd->active[walk->kept++] = number;
            return true;
        }
        walk->actor->is_listed = false;
    }
    crowd->active_count = crowd->sorted_count = walk->kept;
    return false;
}

/* Deciding takes less time than waiting for the memory that it reads. Each stage needs the last. */
PF_INLINE void prefetch_decisions(const pf_crowd *crowd, const pf_actor *list, uint32_t left) {

    if (left <= 6) return;
    const pf_actor_data *actor = &crowd->actors[list[6]];
    PF_PREFETCH(&actor->chain);
    PF_PREFETCH(&actor->cell);
    PF_PREFETCH(&actor->waited);
    actor = &crowd->actors[list[4]];
    PF_PREFETCH(actor->way);
    if (actor->way) PF_PREFETCH(&actor->way->key.grid);
    PF_PREFETCH(actor->block);
    PF_PREFETCH(&crowd->grid->data->moves[actor->index]);
    PF_PREFETCH(&crowd->grid->data->traits[actor->index]);
    actor = &crowd->actors[list[2]];
    if (!actor->block || !actor->index) return;
    const uint32_t offset =
        pf_offset_in_copy(actor->block, pf_point_of(&crowd->topology, actor->cell));
    for (int32_t row = -1; row <= 1; row++) {
        const int32_t index = actor->index + row * crowd->topology.offsets[PF_SOUTH];
        PF_PREFETCH(&crowd->bodies.buckets[(uint32_t)index & crowd->bodies.mask]);
        PF_PREFETCH(&crowd->grid->data->cost[index]);
        PF_PREFETCH(
            (const char *)actor->block->values +
            ((offset + (uint32_t)(row * PF_BLOCK_SIDE)) % PF_BLOCK_CELLS << actor->block->width));
    }
}

/* ---- Real time ---- */

/* Gives whether it is now ready to decide. */
PF_INLINE bool pass_time(pf_crowd *crowd, pf_actor_data *actor, double seconds) {
    actor->effort = effort_of(actor, seconds);
    if (actor->cost) {
        pf_walk(crowd, actor);
        return !actor->cost;
    }
    if (actor->holdup >= PF_BY_PINNED) actor->waited += seconds;
    actor->pause -= PF_MIN(actor->pause, actor->effort);
    return actor->pause == 0 && actor->speed > 0;
}

/* Whoever has waited for its step to end goes first, if it is of higher rank. */
static void decide_with_waiter(pf_crowd *crowd, pf_actor_data *actor) {
    pf_actor_data *waiter = &crowd->actors[actor->waiter];
    actor->waiter = 0;
    if (waiter->is_active && !waiter->cost) {
        waiter->pause = 0;
        if (waiter->rank < actor->rank && !pf_is_frozen(crowd, waiter)) pf_decide(crowd, waiter);
    }
    if (actor->is_active && !actor->cost) pf_decide(crowd, actor);
}

static void spend_effort(pf_crowd *crowd, pf_actor_data *actor) {
    for (;;) {
        if (!actor->cost && actor->pause == 0) decide_with_waiter(crowd, actor);
        if (!actor->cost) return;
        pf_walk(crowd, actor);
        if (actor->cost) return;
        crowd->round++;
    }
}

/* Gives the speed of the fastest that is still active. */
static double run_slice(pf_crowd *crowd, double seconds, bool *is_still) {

    const uint64_t steps = crowd->steps;
    uint32_t ready = 0;
    double fastest = 0;
    *is_still = true;
    for (active_walk each = begin_walk(crowd); walk_on(crowd, &each);) {
        pf_actor_data *actor = each.actor;
        fastest = PF_MAX(fastest, actor->speed);
        *is_still &= !actor->cost;
        if (pass_time(crowd, actor, seconds)) crowd->ready[ready++] = pf_number_of(crowd, actor);
    }
    crowd->round++;
    for (uint32_t i = 0; i < ready; i++) {
        prefetch_decisions(crowd, crowd->ready + i, ready - i);
        spend_effort(crowd, &crowd->actors[crowd->ready[i]]);
    }
    *is_still &= steps == crowd->steps;
    return fastest;
}

pf_status pf_crowd_update(pf_crowd *crowd, double seconds) {
    if (!(seconds >= 0)) return PF_BAD_ARGUMENT;
    PF_TRY(begin_update(crowd, PF_ALL_AT_ONCE, PF_WORK_IN_AN_UPDATE));
    double left = PF_MIN(seconds, LONGEST_UPDATE), passed = 0, slice = 0;
    bool is_still = false;
    do {
        const double even = 1 / (SLICES_IN_A_STEP * PF_MIN(crowd->fastest, FASTEST_SLICED));
        slice = is_still ? 2 * slice : PF_MAX(even, passed / MOST_EVEN_SLICES);
        slice = PF_MIN(slice, left);
        if (passed > 0)
            crowd->orders.budget += PF_MIN((int64_t)(slice * PF_WORK_IN_AN_UPDATE),
                                           PF_WORK_IN_AN_UPDATE - crowd->orders.budget);
        if (passed > 0) pf_continue_search(crowd);
        const double fastest = run_slice(crowd, slice, &is_still);
        crowd->fastest = PF_MAX(fastest, 1.0 / FASTEST_SLICED);
        passed += slice;
        left -= slice;
    } while (left > 0 && crowd->active_count > 0 && crowd->status == PF_OK);
    return crowd->status;
}

pf_status pf_actor_update(pf_crowd *crowd, pf_actor number, double seconds) {
    pf_actor_data *actor = pf_actor_numbered(crowd, number);
    if (!actor || !(seconds >= 0)) return PF_BAD_ARGUMENT;
    actor->last_update = ++crowd->updates;
    PF_TRY(
        begin_update(crowd, PF_ONE_BY_ONE, PF_WORK_IN_AN_UPDATE / PF_MAX(crowd->unpinned, 1U) + 1));
    crowd->round++;
    if (!actor->is_active || !pass_time(crowd, actor, seconds)) return crowd->status;
    const bool was_waiting = actor->holdup == PF_BY_PINNED;
    spend_effort(crowd, actor);
    /* A long update may outlast its patience. */
    const int64_t patience = effort_of(actor, actor->patience);
    if (!was_waiting && actor->holdup == PF_BY_PINNED && actor->effort > patience) {
        actor->effort -= patience;
        actor->waited = actor->patience;
        actor->pause = 0;
        spend_effort(crowd, actor);
    }
    return crowd->status;
}

/* ---- Turns ---- */

static void end_steps(pf_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->active_count; i++) {
        pf_actor_data *actor = &crowd->actors[crowd->active[i]];
        if (!actor->cost) continue;
        pf_end_step(crowd, actor);
        if (actor->is_on_goal && !actor->plan && !pf_is_travelling(actor)) pf_settle(crowd, actor);
    }
}

pf_status pf_crowd_turn(pf_crowd *crowd) {
    if (crowd->timing != PF_IN_TURNS) end_steps(crowd);
    PF_TRY(begin_update(crowd, PF_IN_TURNS, INT64_MAX / 4));
    for (active_walk each = begin_walk(crowd); walk_on(crowd, &each);) continue;
    crowd->round++;
    crowd->turn += PF_WHOLE;
    for (uint32_t i = 0; i < crowd->active_count; i++) {
        pf_actor_data *actor = &crowd->actors[crowd->active[i]];
        prefetch_decisions(crowd, crowd->active + i, crowd->active_count - i);
        if (actor->holdup >= PF_BY_PINNED) actor->waited++;
        if (actor->is_active && !actor->cost && actor->speed > 0 && actor->next_turn <= crowd->turn)
            pf_decide(crowd, actor);
    }
    end_steps(crowd);
    crowd->orders.budget = PF_WORK_IN_AN_UPDATE;
    return crowd->status;
}
