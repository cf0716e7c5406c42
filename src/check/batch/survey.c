#include <math.h>

#include "check/batch/state.h"
#include "check/cost/walks.h"
#include "check/puzzle/cell_list.h"

typedef struct {
    pf_survey survey;
    pf_arena arena; /* holds this struct too */
} owned_survey;

static pf_status mark_range(const pf_puzzle *puzzle, uint8_t *ground) {
    pf_field *range = NULL;
    PF_TRY(pf_range_create(puzzle->grid, pf_puzzle_starts(puzzle), INFINITY, NULL, &range));
    size_t cursor = 0;
    pf_cell spot;
    double cost = 0;
    pf_status status = PF_OK;
    while ((status = pf_field_each(range, &cursor, &spot, &cost)) == PF_OK)
        ground[pf_puzzle_index(puzzle, spot)] = PF_GROUND_REACHED;
    pf_field_destroy(range);
    return status == PF_NOT_FOUND ? PF_OK : status;
}

static pf_status mark_explored(pf_solution *solution, uint8_t *ground) {
    pf_puzzle *puzzle = solution->puzzle;
    pf_puzzle_renew_work(puzzle);
    const pf_quest quest = {.aim = PF_SEEK_ALL};
    if (pf_explore(&solution->explorer, quest) == PF_NO_MEMORY) return PF_NO_MEMORY;
    for (uint32_t i = 0; i < pf_puzzle_area(puzzle); i++) {
        bool reached = false;
        PF_TRY(pf_explored_spot(&solution->explorer, pf_puzzle_cell(puzzle, i), &reached));
        if (reached) ground[i] = PF_GROUND_REACHED;
    }
    return PF_OK;
}

/* Stretches each reached cell of one row or column over the length of the body. */
static void stretch(uint8_t *line, int32_t length, size_t stride, int32_t body) {
    for (int32_t i = 0, left = 0; i < length; i++, line += stride) {
        left = *line == PF_GROUND_REACHED ? body : PF_MAX(left - 1, 0);
        if (left > 0) *line = PF_GROUND_REACHED;
    }
}

static void cover_bodies(const pf_puzzle *puzzle, uint8_t *ground) {
    const size_t width = (size_t)puzzle->width;
    for (size_t y = 0; y < (size_t)puzzle->height; y++)
        stretch(ground + y * width, puzzle->width, 1, puzzle->body);
    for (size_t x = 0; x < width; x++) stretch(ground + x, puzzle->height, width, puzzle->body);
}

static void mark_floor(const pf_puzzle *puzzle, uint8_t *ground) {
    for (uint32_t i = 0; i < pf_puzzle_area(puzzle); i++)
        if (pf_grid_get(puzzle->open, pf_puzzle_cell(puzzle, i)).cost)
            ground[i] = PF_GROUND_CUT_OFF;
}

static pf_status walk_level(pf_solution *solution, pf_arena *arena, uint8_t *ground,
                            pf_cells *walks) {
    const bool has_gates = solution->explorer.layout.locks.gate_count > 0;
    PF_TRY(has_gates ? mark_explored(solution, ground) : mark_range(solution->puzzle, ground));
    cover_bodies(solution->puzzle, ground);
    return pf_find_walks(solution, arena, walks);
}

static pf_status survey_puzzle(owned_survey *owned, pf_puzzle *puzzle) {
    pf_survey *survey = &owned->survey;
    uint8_t *ground = pf_arena_allocate(&owned->arena, pf_puzzle_area(puzzle), sizeof *ground);
    pf_cells *walks = pf_arena_allocate(&owned->arena, puzzle->exits.count, sizeof *walks);
    if (!ground || !walks) return PF_NO_MEMORY;
    survey->ground = ground;
    survey->walks = walks;
    survey->walk_count = puzzle->exits.count;
    PF_TRY(pf_keep_cells(&owned->arena, pf_puzzle_starts(puzzle), &survey->starts));
    mark_floor(puzzle, ground);
    if (puzzle->usable_spawn_count == 0) return PF_OK;
    pf_solution solution;
    pf_status status = pf_solve(&solution, puzzle);
    if (status == PF_OK) status = walk_level(&solution, &owned->arena, ground, walks);
    pf_solution_free(&solution);
    return status;
}

static pf_status survey_item(owned_survey *owned, const pf_level_record *item, const char *agent,
                             pf_error *error) {
    pf_survey *survey = &owned->survey;
    PF_TRY(pf_level_clone(item->level, &survey->level));
    PF_TRY(pf_level_agent(survey->level, agent, NULL, 0, &survey->grid, error));
    pf_puzzle puzzle;
    pf_status status = pf_puzzle_init(&puzzle, survey->level, agent, error);
    if (status == PF_OK && item->site) status = pf_visit_add_arrivals(item->site->visits, &puzzle);
    if (status == PF_OK) status = survey_puzzle(owned, &puzzle);
    pf_puzzle_free(&puzzle);
    return status;
}

/* The last file stays in hand, so that surveying each level of a project reads it once. */
static pf_status take_in_hand(pf_batch *batch, const pf_batch_entry *entry, pf_error *error) {
    if (entry->item->level) return PF_OK;
    if (batch->surveyed) pf_record_drop_levels(batch->surveyed);
    batch->surveyed = entry->record;
    const pf_status status =
        pf_record_reload(entry->record, &batch->shared, batch->pool.workers->loader, error);
    return entry->item->level && status != PF_NO_MEMORY ? PF_OK : status;
}

static pf_status make_survey(pf_batch *batch, const pf_batch_entry *entry, pf_survey **survey,
                             pf_error *error) {
    PF_TRY(take_in_hand(batch, entry, error));
    pf_arena arena = {.allocator = batch->arena.allocator};
    owned_survey *owned = pf_arena_allocate(&arena, 1, sizeof *owned);
    if (!owned) return PF_NO_MEMORY;
    owned->arena = arena;
    const pf_status status = survey_item(owned, entry->item, batch->options.agent, error);
    if (status == PF_OK)
        *survey = &owned->survey;
    else
        pf_survey_destroy(&owned->survey);
    return status;
}

pf_status pf_batch_survey(pf_batch *batch, size_t index, pf_survey **survey, pf_error *error) {
    const pf_batch_entry *entry = &batch->entries[index];
    if (entry->subject != PF_ABOUT_LEVEL)
        return pf_fail(error, (pf_place){.file = entry->report->file},
                       "there is no level to look at");
    return pf_explain_memory(make_survey(batch, entry, survey, error), entry->report->file, error);
}

void pf_survey_destroy(pf_survey *survey) {
    if (!survey) return;
    pf_level_destroy(survey->level);
    pf_arena_free(&((owned_survey *)survey)->arena);
}
