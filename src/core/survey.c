#include "core/survey.h"

static pf_status list_runs(const pf_board *board, pf_survey *survey) {
    const pf_ledger *ledger = &board->scratch->ledger;
    int32_t total = 0;
    for (int32_t cursor = 0, index = 0; pf_ledger_next(ledger, &cursor, &index);) {
        if (ledger->costs[index - 1] != PF_UNREACHED) continue;
        int32_t length = 1;
        while (ledger->costs[index + length] != PF_UNREACHED) length++;
        PF_TRY(PF_RESERVE(&board->allocator, survey->runs, survey->run_count + 1));
        survey->runs[survey->run_count++] = (pf_run){index, length, total};
        total += length;
    }
    return PF_RESERVE(&board->allocator, survey->run_costs, (size_t)total);
}

static int compare_runs(const void *one, const void *other) {
    return ((const pf_run *)one)->first - ((const pf_run *)other)->first;
}

static pf_status take_runs(pf_survey *survey, const pf_flood *flood, pf_indices sources) {
    PF_TRY(pf_flood_ledger(flood, sources));
    PF_TRY(list_runs(flood->board, survey));
    const pf_cost *costs = flood->board->scratch->ledger.costs;
    for (const pf_run *run = survey->runs; run < survey->runs + survey->run_count; run++)
        memcpy(survey->run_costs + run->place, costs + run->first,
               (size_t)run->length * sizeof *costs);
    qsort(survey->runs, survey->run_count, sizeof *survey->runs, compare_runs);
    return PF_OK;
}

pf_status pf_survey_take(pf_survey *survey, const pf_flood *flood, pf_indices sources) {
    survey->run_count = 0;
    survey->is_whole = sources.count > 0 && !pf_is_local(flood->board, flood->limit);
    if (sources.count == 0) return PF_OK;
    if (survey->is_whole) return pf_flood_board(flood, sources, &survey->whole);
    const pf_status status = take_runs(survey, flood, sources);
    pf_ledger_reset(&flood->board->scratch->ledger);
    return status;
}

void pf_survey_free(const pf_board *board, pf_survey *survey) {
    pf_free(&board->allocator, survey->whole.values);
    pf_free(&board->allocator, survey->runs);
    pf_free(&board->allocator, survey->run_costs);
}

size_t pf_survey_bytes(const pf_survey *survey) {
    return pf_block_size(survey->whole.values) + pf_block_size(survey->runs) +
           pf_block_size(survey->run_costs);
}

/* The first run that ends after `index`, or NULL. */
static const pf_run *run_from(const pf_survey *survey, int32_t index) {
    size_t low = 0, high = survey->run_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (survey->runs[middle].first + survey->runs[middle].length <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < survey->run_count ? &survey->runs[low] : NULL;
}

pf_cost pf_survey_run_cost(const pf_survey *survey, int32_t index) {
    const pf_run *run = run_from(survey, index);
    return run && run->first <= index ? survey->run_costs[run->place + index - run->first]
                                      : PF_UNREACHED;
}

bool pf_survey_seek(const pf_board *board, const pf_survey *survey, int32_t *index) {
    if (!survey->is_whole) {
        const pf_run *run = run_from(survey, *index);
        if (run) *index = PF_MAX(run->first, *index);
        return run != NULL;
    }
    int32_t next = *index;
    while (next < board->lattice.size && pf_distance_at(&survey->whole, next) == PF_UNREACHED)
        next++;
    *index = next;
    return next < board->lattice.size;
}
