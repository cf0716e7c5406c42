/* Causes and repairs from the side. Dijkstra's algorithm plans a way on which the core's steps are
 * free, and a body may also be carried up, along or down, at the price of the blocks to stand on
 * and the cells to open. The first stretch that it is carried is the cause.
 *
 * A block can spoil a jump as well as allow one, so a plan is only a candidate. It is made on a
 * copy of the level, which is checked afresh, and then each edit that it can do without is dropped.
 *
 * Invariant: a fix is offered only if a check of exactly those edits has reached its exit, and
 * every exit that was reached before. */
#include "check/solver/side_repair.h"

#include <assert.h>
#include <stdlib.h>

enum { EDIT_PRICE = 1024, WORK_PER_CHECKED_CELL = 64, WORK_PER_PLANNED_POSITION = 64 };

/* ---- Plans ---- */

typedef struct {
    pf_cell cell;
    bool is_block; /* else it is opened */
} cell_edit;

typedef struct {
    cell_edit *items;
    size_t count;
} edit_list;

/* The body goes up by `rise`, or down one row if that is negative, and then sideways. */
typedef struct {
    int8_t rise, sideways;
} carry_move;

typedef struct {
    uint32_t cost, previous; /* PF_ABSENT until the position is seen, and at a start */
    uint16_t fallen;         /* rows */
    carry_move move;         /* zero for one of the core's steps */
} plan_label;

/* What a plan may do. To find a cause, it may also climb where no block would help. */
typedef enum {
    FIND_CAUSE,
    ONLY_BLOCKS,
    OPEN_WALLS,
    AVOID_DOORS,
    OPEN_DOORS,
    PLAN_POLICY_COUNT
} plan_policy;

enum { HOLDS_MARKER = 1, IS_GOAL = 2 };

typedef struct {
    pf_puzzle *puzzle;
    const pf_allocator *allocator;
    pf_movement movement;
    pf_grid *unlocked; /* with the doors open and the warps closed */
    plan_policy policy;
    const pf_grid *ground;
    uint8_t *marks;
    plan_label *labels;
    pf_node_heap heap;
    pf_status status; /* of a visitor */
} planner;

static bool is_on_map(const pf_puzzle *puzzle, pf_cell cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.x < puzzle->width && cell.y < puzzle->height;
}

static bool is_marked(const planner *self, pf_cell cell, unsigned mark) {
    return self->marks[pf_puzzle_index(self->puzzle, cell)] & mark;
}

/* It may be inside a wall that the plan opens. */
static bool is_held(const planner *self, pf_cell position) {
    const pf_cell below = {position.x, position.y + 1};
    const pf_terrain under = pf_grid_get(self->ground, below);
    return pf_can_stand(self->ground, position) || (is_on_map(self->puzzle, below) && !under.cost &&
                                                    (under.traits & PF_FEATURE) != PF_HAZARD);
}

/* Prices an edit, and adds it to `edits` if that is not NULL. */
static pf_status add_edit(const planner *self, cell_edit edit, uint32_t price, uint32_t *cost,
                          edit_list *edits) {
    *cost += price;
    if (!edits) return PF_OK;
    for (size_t i = 0; i < edits->count; i++)
        if (pf_cells_equal(edits->items[i].cell, edit.cell)) return PF_OK;
    PF_TRY(PF_RESERVE(self->allocator, edits->items, edits->count + 1));
    edits->items[edits->count++] = edit;
    return PF_OK;
}

/* Opens what the body meets in moving by one cell. PF_UNREACHABLE if it may not. */
static pf_status clear_way(const planner *self, pf_cell from, pf_cell to, uint32_t *cost,
                           edit_list *edits) {
    const pf_puzzle *puzzle = self->puzzle;
    if (!is_on_map(puzzle, to)) return PF_UNREACHABLE;
    if (pf_walkable(self->ground, to)) return PF_OK;
    if (pf_warp_entered(puzzle, from, to) != PF_ABSENT && !is_marked(self, to, IS_GOAL))
        return PF_UNREACHABLE;
    for (int32_t nth = 0; nth < pf_body_area(puzzle); nth++) {
        const pf_cell cell = pf_body_cell(puzzle, to, nth);
        if (!is_on_map(puzzle, cell)) return PF_UNREACHABLE;
        const bool is_door = pf_grid_get(puzzle->open, cell).cost > 0;
        if (pf_grid_get(puzzle->grid, cell).cost || (is_door && self->policy <= OPEN_WALLS) ||
            pf_grid_body_covers(self->ground, from, cell))
            continue;
        if (self->policy <= ONLY_BLOCKS || (is_door && self->policy == AVOID_DOORS))
            return PF_UNREACHABLE;
        PF_TRY(add_edit(self, (cell_edit){cell, false}, EDIT_PRICE, cost, edits));
    }
    return PF_OK;
}

/* Of a block to be carried from. A bridge is cheap, since most of its blocks will be dropped. */
static uint32_t block_price(const planner *self, carry_move move) {
    return EDIT_PRICE / (move.rise ? 1U : (uint32_t)self->movement.leap + 1);
}

/* Moves `position`. */
static pf_status carry(const planner *self, pf_cell *position, carry_move move, uint32_t *cost,
                       edit_list *edits) {
    const pf_cell below = {position->x, position->y + 1};
    if (move.rise >= 0 && !is_held(self, *position)) {
        if (!is_on_map(self->puzzle, below) || is_marked(self, below, HOLDS_MARKER))
            return PF_UNREACHABLE;
        PF_TRY(add_edit(self, (cell_edit){below, true}, block_price(self, move), cost, edits));
    }
    for (int left = abs(move.rise) + abs(move.sideways); left > 0; left--, ++*cost) {
        pf_cell next = *position;
        if (left == 1 && move.sideways)
            next.x += move.sideways;
        else
            next.y += move.rise < 0 ? 1 : -1;
        next = pf_grid_wrapped(self->ground, next);
        PF_TRY(clear_way(self, *position, next, cost, edits));
        *position = next;
    }
    return PF_OK;
}

static pf_status relax(planner *self, pf_cell position, plan_label label) {
    const uint32_t index = pf_puzzle_index(self->puzzle, position);
    if (self->labels[index].cost <= label.cost) return PF_OK;
    self->labels[index] = label;
    return pf_node_heap_push(self->allocator, &self->heap, (pf_queued_node){label.cost, index});
}

/* Straight up, the body must end on a foothold or the goal: a block there would be in its way. */
static pf_status try_carry(planner *self, uint32_t from, carry_move move) {
    pf_cell to = pf_puzzle_cell(self->puzzle, from);
    plan_label label = {self->labels[from].cost, from, .move = move};
    if (move.rise < 0) {
        label.fallen = (uint16_t)(is_held(self, to) ? 1 : self->labels[from].fallen + 1);
        if (self->movement.has_max_fall && label.fallen > self->movement.max_fall) return PF_OK;
    }
    if (carry(self, &to, move, &label.cost, NULL) != PF_OK) return PF_OK;
    if (move.rise >= 0 && !move.sideways && self->policy != FIND_CAUSE &&
        !pf_can_stand(self->ground, to) && !is_marked(self, to, IS_GOAL))
        return PF_OK;
    return relax(self, to, label);
}

static void relax_landing(void *context, const pf_arc *jump) {
    planner *self = context;
    const plan_label label = {.previous = pf_puzzle_index(self->puzzle, jump->from)};
    if (self->status == PF_OK) self->status = relax(self, jump->to, label);
}

/* Most carries end where the plan has been already, and that is quick to see. */
static bool may_gain(const planner *self, pf_cell end, uint32_t least) {
    if (!is_on_map(self->puzzle, end)) return self->movement.wrap;
    return least < self->labels[pf_puzzle_index(self->puzzle, end)].cost;
}

static pf_status expand(planner *self, uint32_t from) {
    const plan_label label = self->labels[from];
    pf_step_iterator step = {.from = pf_puzzle_cell(self->puzzle, from)};
    while (pf_next_step(self->ground, &step))
        PF_TRY(relax(self, step.to, (plan_label){.cost = label.cost, .previous = from}));
    if (label.previous == PF_ABSENT && pf_walkable(self->ground, step.from)) {
        PF_TRY(pf_each_jump(self->ground, step.from, relax_landing, self));
        PF_TRY(self->status);
    }
    const int highest = PF_MAX(self->movement.jump, self->policy == FIND_CAUSE);
    const bool needs_block = !is_held(self, step.from);
    for (int rise = 0; rise <= highest; rise++) {
        for (int sideways = -1; sideways <= 1; sideways++) {
            const carry_move move = {(int8_t)(rise || sideways ? rise : -1), (int8_t)sideways};
            const uint32_t least = label.cost + (uint32_t)(abs(move.rise) + abs(sideways)) +
                                   (needs_block && move.rise >= 0 ? block_price(self, move) : 0);
            if (may_gain(self, (pf_cell){step.from.x + sideways, step.from.y - move.rise}, least))
                PF_TRY(try_carry(self, from, move));
        }
    }
    return pf_spend_work(self->puzzle, WORK_PER_PLANNED_POSITION);
}

static void mark(const planner *self, pf_cells cells, uint8_t bit) {
    for (size_t i = 0; i < cells.count; i++)
        self->marks[pf_puzzle_index(self->puzzle, cells.items[i])] |= bit;
}

/* Gives the position where the goal is reached, or fails with PF_UNREACHABLE. */
static pf_status plan(planner *self, plan_policy policy, const pf_objective *goal, uint32_t *end) {
    pf_puzzle *puzzle = self->puzzle;
    self->policy = policy;
    self->ground = policy <= OPEN_WALLS ? self->unlocked : puzzle->closed;
    PF_TRY(pf_spend_work(puzzle, puzzle->area));
    PF_TRY(pf_grid_find_jumps(self->ground));
    memset(self->labels, 0xFF, puzzle->area * sizeof *self->labels);
    for (uint32_t i = 0; i < puzzle->area; i++) self->marks[i] &= HOLDS_MARKER;
    mark(self, goal->positions, IS_GOAL);
    self->heap.count = 0;
    for (size_t i = 0; i < puzzle->starts.count; i++)
        PF_TRY(relax(self, puzzle->starts.items[i], (plan_label){.previous = PF_ABSENT}));
    while (self->heap.count > 0) {
        const pf_queued_node next = pf_node_heap_pop(&self->heap);
        if (next.cost > self->labels[next.node].cost) continue;
        *end = next.node;
        if (self->marks[next.node] & IS_GOAL) return PF_OK;
        PF_TRY(expand(self, next.node));
    }
    return PF_UNREACHABLE;
}

static bool is_carried(plan_label label) {
    return label.move.rise || label.move.sideways;
}

static pf_status add_planned_edits(planner *self, plan_policy policy, const pf_objective *goal,
                                   edit_list *edits) {
    uint32_t at = 0, cost = 0;
    PF_TRY(plan(self, policy, goal, &at));
    for (; self->labels[at].previous != PF_ABSENT; at = self->labels[at].previous) {
        pf_cell from = pf_puzzle_cell(self->puzzle, self->labels[at].previous);
        if (is_carried(self->labels[at]))
            PF_TRY(carry(self, &from, self->labels[at].move, &cost, edits));
    }
    return PF_OK;
}

static pf_status planner_init(planner *self, pf_puzzle *puzzle) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    *self = (planner){puzzle, allocator, pf_grid_movement(puzzle->grid),
                      .marks = pf_allocate_zeroed(allocator, puzzle->area, sizeof *self->marks),
                      .labels = pf_allocate(allocator, puzzle->area, sizeof *self->labels)};
    if (!self->marks || !self->labels) return PF_NO_MEMORY;
    const pf_markers markers[] = {puzzle->exits, puzzle->keys, puzzle->doors, puzzle->portals};
    for (size_t kind = 0; kind < PF_COUNT(markers); kind++)
        for (size_t i = 0; i < markers[kind].count; i++)
            mark(self, markers[kind].items[i].cells, HOLDS_MARKER);
    for (size_t i = 0; i < puzzle->starts.count; i++)
        for (int32_t nth = 0; nth < pf_body_area(puzzle); nth++)
            mark(self,
                 (pf_cells){(pf_cell[]){pf_body_cell(puzzle, puzzle->starts.items[i], nth)}, 1},
                 HOLDS_MARKER);
    PF_TRY(pf_grid_clone(puzzle->open, &self->unlocked));
    return pf_block_warps(puzzle, self->unlocked);
}

static void planner_free(planner *self) {
    pf_grid_destroy(self->unlocked);
    pf_free(self->allocator, self->marks);
    pf_free(self->allocator, self->labels);
    pf_free(self->allocator, self->heap.items);
}

/* ---- Causes ---- */

/* Going back along the plan, each carried stretch runs from one place to stand to the next. */
static pf_status find_failed_jump(planner *self, const pf_objective *goal, pf_failed_jump *failed) {
    const pf_puzzle *puzzle = self->puzzle;
    uint32_t at = 0;
    PF_TRY(plan(self, FIND_CAUSE, goal, &at));
    pf_cell to = pf_puzzle_cell(puzzle, at);
    for (; self->labels[at].previous != PF_ABSENT; at = self->labels[at].previous) {
        const uint32_t previous = self->labels[at].previous;
        const pf_cell from = pf_puzzle_cell(puzzle, previous);
        if (!pf_can_stand(self->ground, from) && self->labels[previous].previous != PF_ABSENT)
            continue;
        if (is_carried(self->labels[at])) {
            const pf_status status =
                pf_find_arc(puzzle->open, from, to, (pf_obstacles){0}, NULL, NULL, NULL);
            if (status == PF_NO_MEMORY) return status;
            if (status != PF_OK) *failed = (pf_failed_jump){true, from, to};
        }
        to = from;
    }
    return PF_OK;
}

static pf_status unless_out_of_memory(pf_status status) {
    return status == PF_NO_MEMORY ? status : PF_OK;
}

pf_status pf_find_failed_jump(pf_puzzle *puzzle, const pf_objective *goal, pf_failed_jump *failed) {
    planner self;
    pf_status status = planner_init(&self, puzzle);
    *failed = (pf_failed_jump){0};
    if (status == PF_OK) status = find_failed_jump(&self, goal, failed);
    planner_free(&self);
    return unless_out_of_memory(status);
}

/* ---- Checking a candidate ---- */

typedef struct {
    planner planner;
    const pf_solution *solution;
    uint32_t exit;
    edit_list trial, best;
} fix_search;

/* Fails with PF_UNREACHABLE unless the edited puzzle is fixed. */
static pf_status check_edited(const fix_search *self, pf_puzzle *edited, pf_reach *search) {
    pf_puzzle *puzzle = self->solution->puzzle;
    if (edited->exits.count != puzzle->exits.count) return PF_UNREACHABLE;
    edited->carried = puzzle->carried;
    for (size_t i = 0; i < puzzle->spawn_count; i++)
        if (puzzle->spawns[i].positions.count > 0) PF_TRY(pf_add_spawn(edited, puzzle->spawns[i]));
    pf_reset_work(edited);
    const int64_t allowed = edited->work;
    PF_TRY(pf_reach_init(search, edited, (pf_cells){0}));
    PF_TRY(pf_reach_run(search, (pf_reach_query){.aim = PF_FIND_EXITS}));
    puzzle->work -= allowed - edited->work;
    for (uint32_t exit = 0; exit < puzzle->exits.count; exit++)
        if ((exit == self->exit || self->solution->exits_reached[exit]) &&
            !pf_reached_exit(search, exit))
            return PF_UNREACHABLE;
    return PF_OK;
}

/* Checks the trial's edits, but for the one at `skipped`. */
static pf_status check_trial(const fix_search *self, size_t skipped) {
    pf_puzzle *puzzle = self->solution->puzzle;
    PF_TRY(pf_spend_work(puzzle, (size_t)WORK_PER_CHECKED_CELL * puzzle->area));
    pf_level *level = NULL;
    pf_status status = pf_level_clone(puzzle->level, &level);
    for (size_t i = 0; i < self->trial.count && status == PF_OK; i++) {
        const cell_edit edit = self->trial.items[i];
        if (i != skipped)
            status = pf_level_override(level, edit.cell,
                                       edit.is_block ? PF_FORCED_SOLID : PF_FORCED_FLOOR);
    }
    if (status == PF_OK) {
        pf_puzzle edited;
        pf_reach search = {0};
        status = pf_puzzle_init(&edited, level, puzzle->profile->name, &puzzle->crossings, NULL);
        if (status == PF_OK) status = check_edited(self, &edited, &search);
        pf_reach_free(&search);
        pf_puzzle_free(&edited);
    }
    pf_level_destroy(level);
    return status;
}

/* Dropping one edit can make another needless, so it goes round until none can be dropped. Past the
 * limit, the trial still works. */
static pf_status drop_needless_edits(fix_search *self) {
    edit_list *trial = &self->trial;
    for (size_t i = 0, kept = 0; kept < trial->count && trial->count > 1;) {
        i %= trial->count;
        const pf_status status = check_trial(self, i);
        if (status == PF_UNREACHABLE) {
            i++;
            kept++;
            continue;
        }
        if (status != PF_OK) return unless_out_of_memory(status);
        memmove(trial->items + i, trial->items + i + 1,
                (--trial->count - i) * sizeof *trial->items);
        kept = 0;
    }
    return PF_OK;
}

/* Where doors count as open, the plan also leads to the keys that are out of reach. */
static pf_status try_policy(fix_search *self, plan_policy policy) {
    const pf_solution *solution = self->solution;
    const pf_puzzle *puzzle = solution->puzzle;
    self->trial.count = 0;
    PF_TRY(add_planned_edits(&self->planner, policy, &puzzle->exit_objectives[self->exit],
                             &self->trial));
    for (size_t key = 0; policy <= OPEN_WALLS && key < puzzle->keys.count; key++) {
        if (solution->keys_reached[key] ||
            solution->search.partition.locks.keys[key].bit == PF_ABSENT)
            continue;
        const pf_status status =
            add_planned_edits(&self->planner, policy, &puzzle->key_objectives[key], &self->trial);
        if (status != PF_UNREACHABLE) PF_TRY(status);
    }
    if (self->trial.count == 0) return PF_UNREACHABLE;
    PF_TRY(check_trial(self, SIZE_MAX));
    PF_TRY(drop_needless_edits(self));
    if (self->best.count > 0 && self->best.count <= self->trial.count) return PF_OK;
    const edit_list worse = self->best;
    self->best = self->trial;
    self->trial = worse;
    return PF_OK;
}

static pf_status list_cells(pf_arena *arena, edit_list edits, bool blocks, pf_cells *cells) {
    pf_cell *items = pf_arena_allocate(arena, edits.count, sizeof *items);
    if (!items) return PF_NO_MEMORY;
    *cells = (pf_cells){items, 0};
    for (size_t i = 0; i < edits.count; i++)
        if (edits.items[i].is_block == blocks) items[cells->count++] = edits.items[i].cell;
    qsort(items, cells->count, sizeof *items, pf_compare_cells);
    return PF_OK;
}

/* A door is opened only where nothing else would do. */
static pf_status repair_exit(fix_search *self, pf_exit_repair *repair) {
    pf_puzzle *puzzle = self->solution->puzzle;
    const bool has_gates = self->solution->search.partition.locks.gate_count > 0;
    self->exit = repair->exit;
    self->best.count = 0;
    for (plan_policy policy = ONLY_BLOCKS; policy < (has_gates ? PLAN_POLICY_COUNT : AVOID_DOORS);
         policy++) {
        if (self->best.count == 1 || (policy == OPEN_DOORS && self->best.count > 0)) break;
        PF_TRY(unless_out_of_memory(try_policy(self, policy)));
    }
    assert(self->best.count > 0 || repair->fix.count == 0);
    PF_TRY(list_cells(&puzzle->arena, self->best, false, &repair->fix));
    return list_cells(&puzzle->arena, self->best, true, &repair->blocks);
}

/* Every cause comes before any fix, as those may use up the limit. */
pf_status pf_find_side_view_repairs(const pf_solution *solution, pf_exit_repair *repairs,
                                    size_t count) {
    pf_puzzle *puzzle = solution->puzzle;
    fix_search self = {.solution = solution};
    pf_reset_work(puzzle);
    pf_status status = planner_init(&self.planner, puzzle);
    for (size_t i = 0; i < count && status == PF_OK; i++)
        status = unless_out_of_memory(find_failed_jump(
            &self.planner, &puzzle->exit_objectives[repairs[i].exit], &repairs[i].jump));
    pf_reset_work(puzzle);
    for (size_t i = 0; i < count && status == PF_OK; i++) status = repair_exit(&self, &repairs[i]);
    pf_free(self.planner.allocator, self.trial.items);
    pf_free(self.planner.allocator, self.best.items);
    planner_free(&self.planner);
    return status;
}
