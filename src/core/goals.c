#include "core/goals.h"

#include "core/bound.h"
#include "core/survey.h"

enum {
    MOST_SEARCHES = 8, /* beyond this, one flood is quicker than a search for each goal */
    NEARBY = 8,        /* how far from a goal to look for floor before flooding instead */
    MOST_SPOTS = 32,   /* round a goal, that are worth treating as goals of their own */
};

typedef struct {
    size_t goal;
    pf_cost cost;
} choice;

static bool is_better(choice one, choice other) {
    return one.cost < other.cost || (one.cost == other.cost && one.goal < other.goal);
}

typedef pf_cost cost_source(const void *source, int32_t index);

static pf_cost bounded_cost(const void *bound, int32_t index) {
    return pf_bound_at(bound, index);
}

static pf_cost surveyed_cost(const void *survey, int32_t index) {
    return pf_survey_at(survey, index);
}

/* The least cost of the places at which a trip to this goal may stop. */
static pf_cost least_near(const pf_board *board, const pf_trip *trip, pf_cell goal,
                          cost_source *cost_at, const void *source) {
    pf_cost least = PF_UNREACHED;
    if (!pf_contains(&board->lattice, goal)) return least;
    pf_disc disc = pf_disc_round(&board->lattice, goal, trip->within);
    for (int32_t index = 0; least > 0 && pf_next_spot(board, trip, &disc, &index);) {
        const pf_cost cost = cost_at(source, index);
        least = PF_MIN(least, cost);
    }
    return least;
}

static pf_status survey_from_start(pf_board *board, pf_trip *trip, pf_cost limit,
                                   pf_survey *survey) {
    const pf_flood flood = {board, PF_LEAVING, board->metric, limit};
    return pf_survey_take(survey, &flood, (pf_indices){&trip->start, 1});
}

static pf_status choose_by_flood(pf_board *board, pf_trip *trip, pf_cells goals, choice *best) {
    pf_survey survey = {0};
    const pf_status status =
        survey_from_start(board, trip, PF_MIN(trip->limit, best->cost), &survey);
    for (size_t i = 0; i < goals.count && status == PF_OK; i++) {
        const choice found = {i, least_near(board, trip, goals.items[i], surveyed_cost, &survey)};
        if (is_better(found, *best)) *best = found;
    }
    pf_survey_free(board, &survey);
    return status;
}

/* Fills `hopes` with the goals of the lowest bounds, in order. */
static void list_hopes(pf_board *board, pf_trip *trip, pf_cells goals,
                       choice hopes[MOST_SEARCHES + 1]) {
    pf_bound bound;
    pf_bound_set(&bound, board, (pf_indices){&trip->start, 1}, PF_LEAVING);
    for (int i = 0; i <= MOST_SEARCHES; i++) hopes[i] = (choice){0, PF_UNREACHED};
    for (size_t i = 0; i < goals.count; i++) {
        const choice hope = {i, least_near(board, trip, goals.items[i], bounded_cost, &bound)};
        for (int place = MOST_SEARCHES; place >= 0 && hope.cost < hopes[place].cost; place--) {
            if (place < MOST_SEARCHES) hopes[place + 1] = hopes[place];
            hopes[place] = hope;
        }
    }
}

/* The quick searches take one goal, so the few spots round a goal are tried as goals themselves. */
static pf_status search_near(pf_board *board, pf_trip *trip, pf_cell goal) {
    const int32_t within = trip->within;
    trip->goal = pf_index_of(&board->lattice, goal);
    if (within == 0) return board->cost[trip->goal] ? pf_search(board, trip) : PF_UNREACHABLE;
    if (within > NEARBY || trip->is_local || !pf_is_plain(board))
        return pf_search_cells(board, trip);

    pf_cell spots[MOST_SPOTS];
    size_t count = 0, chosen = 0;
    pf_disc disc = pf_disc_round(&board->lattice, goal, within);
    for (int32_t index = 0; pf_disc_next(&disc, &index);) {
        if (!board->cost[index]) continue;
        if (count == MOST_SPOTS) return pf_search_cells(board, trip);
        spots[count++] = pf_cell_of(&board->lattice, index);
    }
    trip->within = 0;
    const pf_status status = pf_search_nearest(board, trip, (pf_cells){spots, count}, &chosen);
    trip->within = within;
    return status;
}

/* Tries the goals in order of their bounds, until no other can be better. */
static pf_status choose(pf_board *board, pf_trip *trip, pf_cells goals, choice *best) {
    choice hopes[MOST_SEARCHES + 1];
    list_hopes(board, trip, goals, hopes);
    const int64_t most_work = pf_all_work(trip) + pf_flood_work(board) / 2;
    for (int i = 0; is_better(hopes[i], *best) && hopes[i].cost <= trip->limit; i++) {
        if (i == MOST_SEARCHES || pf_all_work(trip) > most_work)
            return choose_by_flood(board, trip, goals, best);
        pf_trip trial = *trip;
        trial.limit = PF_MIN(trip->limit, best->cost);
        trial.route = NULL;
        const pf_status status = search_near(board, &trial, goals.items[hopes[i].goal]);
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
        trip->cost = best.cost;
    }
    *chosen = best.goal;
    return goals.count == 1 || trip->route ? search_near(board, trip, goals.items[best.goal])
                                           : PF_OK;
}

typedef struct {
    int32_t moves;
    choice chosen;
} approach;

/* Tries the cells of a run from the one abreast of the goal outwards, while they come no farther
 * from it. On a staggered grid the nearest may be one to the side, so that one is always tried. */
static void approach_along(const pf_board *board, const pf_survey *survey, pf_run run,
                           pf_cells goals, size_t goal, approach *best) {
    const pf_lattice *lattice = &board->lattice;
    const int32_t along = pf_as_rows(lattice->stagger, goals.items[goal]).x -
                          pf_as_rows(lattice->stagger, pf_cell_of(lattice, run.first)).x;
    const int32_t abreast = run.first + PF_MAX(0, PF_MIN(along, run.length - 1));
    for (int32_t way = -1; way <= 1; way += 2) {
        for (int32_t index = abreast; index >= run.first && index < run.first + run.length;
             index += way) {
            const approach found = {
                pf_moves_apart(lattice, pf_cell_of(lattice, index), goals.items[goal]),
                {goal, pf_survey_at(survey, index)}};
            if (found.moves > best->moves && index != abreast) break;
            if (found.moves < best->moves ||
                (found.moves == best->moves && is_better(found.chosen, best->chosen)))
                *best = found;
        }
    }
}

static approach closest_approach(const pf_board *board, const pf_survey *survey, pf_cells goals) {
    approach best = {INT32_MAX, {0, PF_UNREACHED}};
    for (pf_run run = {0}; pf_survey_seek(board, survey, &run.first); run.first += run.length) {
        for (run.length = 1; pf_survey_at(survey, run.first + run.length) != PF_UNREACHED;)
            run.length++;
        for (size_t goal = 0; goal < goals.count; goal++)
            if (pf_contains(&board->lattice, goals.items[goal]))
                approach_along(board, survey, run, goals, goal, &best);
    }
    return best;
}

pf_status pf_search_closest(pf_board *board, pf_trip *trip, pf_cells goals, size_t *chosen) {
    /* A search with no floor to aim for fails at once. After one that had, stop guessing. */
    const int64_t work = pf_all_work(trip);
    while (trip->within < NEARBY && pf_all_work(trip) == work) {
        trip->within++;
        const pf_status status = pf_search_nearest(board, trip, goals, chosen);
        if (status != PF_UNREACHABLE) return status;
    }
    pf_survey survey = {0};
    const pf_status status = survey_from_start(board, trip, trip->limit, &survey);
    const approach best = status == PF_OK ? closest_approach(board, &survey, goals) : (approach){0};
    pf_survey_free(board, &survey);
    PF_TRY(status);
    trip->within = best.moves;
    trip->cost = best.chosen.cost;
    *chosen = best.chosen.goal;
    return trip->route ? search_near(board, trip, goals.items[*chosen]) : PF_OK;
}
