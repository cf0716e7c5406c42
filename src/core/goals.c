#include "core/goals.h"

#include "core/bound.h"
#include "core/regions.h"

enum {
    MOST_SEARCHES = 8, /* beyond this, one flood is quicker than a search for each goal */
    NEARBY = 8,        /* how far from a goal to look for floor before flooding instead */
};

typedef struct {
    size_t goal;
    pf_cost cost;
} choice;

static bool is_better(choice one, choice other) {
    return one.cost < other.cost || (one.cost == other.cost && one.goal < other.goal);
}

/* The least bound within reach of the goal or, with no bound, the least cost in the ledger. */
static pf_cost least_near(const pf_board *board, const pf_trip *trip, pf_cell goal,
                          const pf_bound *bound) {
    pf_cost least = PF_UNREACHED;
    if (!pf_contains(&board->lattice, goal)) return least;
    pf_disc disc = pf_disc_round(&board->lattice, goal, trip->within);
    for (int32_t index = 0; least > 0 && pf_disc_next(&disc, &index);) {
        if (!board->cost[index] || pf_known_apart(board, trip->start, index)) continue;
        const pf_cost cost =
            bound ? pf_bound_at(bound, index) : board->scratch->ledger.costs[index];
        least = PF_MIN(least, cost);
    }
    return least;
}

static pf_status flood_from_start(pf_board *board, pf_trip *trip, pf_cost limit) {
    const pf_flood flood = {board, PF_LEAVING, board->metric, limit};
    return pf_flood_ledger(&flood, (pf_indices){&trip->start, 1});
}

static pf_status choose_by_flood(pf_board *board, pf_trip *trip, pf_cells goals, choice *best) {
    pf_ledger *ledger = &board->scratch->ledger;
    const pf_status status = flood_from_start(board, trip, PF_MIN(trip->limit, best->cost));
    for (size_t i = 0; i < goals.count && status == PF_OK; i++) {
        const choice this = {i, least_near(board, trip, goals.items[i], NULL)};
        if (is_better(this, *best)) *best = this;
    }
    pf_ledger_reset(ledger);
    return status;
}

/* Fills `hopes` with the goals of the lowest bounds, in order. */
static void list_hopes(const pf_board *board, pf_trip *trip, pf_cells goals,
                       choice hopes[MOST_SEARCHES + 1]) {
    pf_bound bound;
    pf_bound_set(&bound, board, (pf_indices){&trip->start, 1}, PF_LEAVING);
    for (int i = 0; i <= MOST_SEARCHES; i++) hopes[i] = (choice){0, PF_UNREACHED};
    for (size_t i = 0; i < goals.count; i++) {
        const choice hope = {i, least_near(board, trip, goals.items[i], &bound)};
        for (int place = MOST_SEARCHES; place >= 0 && hope.cost < hopes[place].cost; place--) {
            if (place < MOST_SEARCHES) hopes[place + 1] = hopes[place];
            hopes[place] = hope;
        }
    }
}

static pf_status choose(pf_board *board, pf_trip *trip, pf_cells goals, choice *best) {
    choice hopes[MOST_SEARCHES + 1];
    list_hopes(board, trip, goals, hopes);
    for (int i = 0; is_better(hopes[i], *best) && hopes[i].cost <= trip->limit; i++) {
        if (i == MOST_SEARCHES) return choose_by_flood(board, trip, goals, best);
        pf_trip trial = *trip;
        trial.goal = pf_index_of(&board->lattice, goals.items[hopes[i].goal]);
        trial.limit = PF_MIN(trip->limit, best->cost);
        trial.route = NULL;
        const pf_status status = pf_search(board, &trial);
        trip->work = trial.work;
        trip->patch_work = trial.patch_work;
        if (status == PF_NO_MEMORY) return status;
        const choice found = {hopes[i].goal, trial.cost};
        if (status == PF_OK && is_better(found, *best)) *best = found;
    }
    return PF_OK;
}

pf_status pf_search_nearest(pf_board *board, pf_trip *trip, pf_cells goals, size_t *chosen) {
    choice best = {0, PF_UNREACHED};
    if (goals.count != 1) {
        PF_TRY(choose(board, trip, goals, &best));
        if (best.cost == PF_UNREACHED) return PF_UNREACHABLE;
    }
    *chosen = best.goal;
    trip->goal = pf_index_of(&board->lattice, goals.items[best.goal]);
    if (trip->within == 0 && !board->cost[trip->goal]) return PF_UNREACHABLE;
    return pf_search(board, trip);
}

static pf_status measure_closest(pf_board *board, pf_trip *trip, pf_cells goals) {
    pf_ledger *ledger = &board->scratch->ledger;
    const pf_status status = flood_from_start(board, trip, trip->limit);
    trip->within = INT32_MAX;
    for (int32_t cursor = 0, index = 0;
         status == PF_OK && pf_ledger_next(ledger, &cursor, &index);) {
        const pf_cell cell = pf_cell_of(&board->lattice, index);
        for (size_t i = 0; i < goals.count; i++) {
            if (!pf_contains(&board->lattice, goals.items[i])) continue;
            const int32_t moves = pf_moves_apart(&board->lattice, cell, goals.items[i]);
            trip->within = PF_MIN(trip->within, moves);
        }
    }
    pf_ledger_reset(ledger);
    return status;
}

pf_status pf_search_closest(pf_board *board, pf_trip *trip, pf_cells goals, size_t *chosen) {
    /* A search with no floor to aim for fails at once. After one that had, stop guessing. */
    const int64_t work = trip->work;
    while (trip->within < NEARBY && trip->work == work) {
        trip->within++;
        const pf_status status = pf_search_nearest(board, trip, goals, chosen);
        if (status != PF_UNREACHABLE) return status;
    }
    PF_TRY(measure_closest(board, trip, goals));
    return pf_search_nearest(board, trip, goals, chosen);
}
