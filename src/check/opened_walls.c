/* Which of the walls under `opens` a level's check relied on: a set that is enough for each spawn
 * and arrival to reach all that it did, and has no needless wall. Ranges of walls are shut on
 * trial, and halved if that loses anything, as in QuickXplain (Junker 2004).
 *
 * Invariant: between trials, the walls that are shut lose nothing. */
#include <stdlib.h>

#include "check/rules.h"

enum { MAX_TRIAL_CELLS = 1 << 25 }; /* the level's area, for each trial */

typedef struct {
    const pf_puzzle *whole;
    const pf_world_node *node;
    pf_cells cells;   /* the openable ones */
    uint32_t *walls;  /* for each of those, its wall's number from 1 */
    uint32_t *firsts; /* for each wall, its first cell */
    uint32_t wall_count;
    bool *is_shut;
    size_t reached; /* with every wall open */
    int64_t budget;
} wall_trials;

/* ---- Walls: the cells that touch, side to side or at a corner ---- */

static void flood_wall(wall_trials *self, uint32_t first, uint32_t *stack) {
    self->firsts[self->wall_count++] = *stack = first;
    self->walls[first] = self->wall_count;
    for (size_t size = 1; size > 0;) {
        const pf_cell from = self->cells.items[stack[--size]];
        for (int i = 0; i < 9; i++) {
            const pf_cell beside = {from.x + i % 3 - 1, from.y + i / 3 - 1};
            const pf_cell *found = bsearch(&beside, self->cells.items, self->cells.count,
                                           sizeof beside, pf_compare_cells);
            if (!found || self->walls[found - self->cells.items]) continue;
            self->walls[found - self->cells.items] = self->wall_count;
            stack[size++] = (uint32_t)(found - self->cells.items);
        }
    }
}

/* ---- Trials ---- */

/* Counts the keys that are reached, and the exits once for each spawn that reaches them. */
static pf_status count_reached(pf_reach *search, pf_puzzle *puzzle, size_t *count) {
    PF_TRY(pf_reach_init(search, puzzle, (pf_cells){0}));
    for (size_t i = 0; i < puzzle->spawn_count; i++) {
        if (puzzle->spawns[i].positions.count == 0) continue;
        PF_TRY(pf_reach_run(
            search, (pf_reach_query){.aim = PF_FIND_DEAD_ENDS, .spawn = &puzzle->spawns[i]}));
        *count += 1 + search->exits.count + search->keys.count;
    }
    return PF_OK;
}

static pf_status run_trial(wall_trials *self, size_t *reached) {
    pf_puzzle puzzle;
    pf_reach search = {0};
    *reached = 0;
    pf_status status = pf_puzzle_init(&puzzle, self->whole->level, self->whole->profile->name,
                                      &self->whole->crossings, NULL);
    for (size_t i = 0; i < self->cells.count && status == PF_OK; i++)
        if (self->is_shut[self->walls[i] - 1]) status = pf_shut_wall(&puzzle, self->cells.items[i]);
    if (status == PF_OK) status = pf_add_starts(self->node, &puzzle);
    if (status == PF_OK && puzzle.usable_spawn_count > 0)
        status = count_reached(&search, &puzzle, reached);
    self->budget -= puzzle.area;
    pf_reach_free(&search);
    pf_puzzle_free(&puzzle);
    return status;
}

/* Past a limit, the walls that have not been shut count as relied on. */
static pf_status shut_needless_walls(wall_trials *self, uint32_t first, uint32_t count) {
    if (self->budget < 0) return PF_PAST_LIMIT;
    size_t reached = 0;
    memset(self->is_shut + first, true, count);
    const pf_status status = run_trial(self, &reached);
    if (status == PF_OK && reached == self->reached) return PF_OK;
    memset(self->is_shut + first, false, count);
    if (status != PF_OK || count == 1) return status;
    PF_TRY(shut_needless_walls(self, first, count / 2));
    return shut_needless_walls(self, first + count / 2, count - count / 2);
}

static pf_status list_open_walls(pf_report_builder *out, const wall_trials *self) {
    pf_opened_wall *opened = pf_arena_allocate(&out->arena, self->wall_count, sizeof *opened);
    if (!opened) return PF_NO_MEMORY;
    out->report.opened = opened;
    for (uint32_t wall = 0; wall < self->wall_count; wall++) {
        if (self->is_shut[wall]) continue;
        const pf_cell cell = self->cells.items[self->firsts[wall]];
        const pf_object *object = NULL;
        PF_TRY(pf_level_opener(self->whole->level, self->whole->profile->name, cell, &object));
        opened[out->report.opened_count++] = (pf_opened_wall){
            cell, pf_report_string(out, object && *object->name ? object->name : NULL),
            pf_report_string(out, object && *object->id ? object->id : NULL)};
    }
    return PF_OK;
}

pf_status pf_list_opened_walls(pf_report_builder *out, pf_puzzle *puzzle,
                               const pf_world_node *node) {
    const size_t count = puzzle->openable.count;
    if (count == 0 || puzzle->usable_spawn_count == 0) return PF_OK;
    wall_trials self = {.whole = puzzle,
                        .node = node,
                        .cells = pf_vector_cells(puzzle->openable),
                        .walls = pf_arena_allocate(&puzzle->arena, count, 3 * sizeof(uint32_t)),
                        .is_shut = pf_arena_allocate(&puzzle->arena, count, sizeof(bool)),
                        .budget = MAX_TRIAL_CELLS};
    if (!self.walls || !self.is_shut) return PF_NO_MEMORY;
    self.firsts = self.walls + count;
    for (uint32_t i = 0; i < count; i++)
        if (!self.walls[i]) flood_wall(&self, i, self.firsts + count);
    pf_status status = run_trial(&self, &self.reached);
    if (status == PF_OK) status = shut_needless_walls(&self, 0, self.wall_count);
    return status == PF_NO_MEMORY ? status : list_open_walls(out, &self);
}
