/* How a body that is seen from the side gets from one level into the next. A jump may leave a level
 * at any point of its arc, so no cell of an edge can stand for it. The levels are joined into one
 * grid instead, and each way from a place to stand in one level to a place to stand in another
 * becomes a crossing: an arc to an exit in the first, and an arrival on a ledge of the second.
 *
 * A position belongs to a level if the body could stand there with no other level beside it. The
 * rest, such as those astride an edge, are passed through by Dijkstra's algorithm.
 *
 * Invariant: each crossing is a run of steps on the joined grid, and needs the key to every door
 * that they pass. */
#include <assert.h>

#include "check/joined_grid.h"

typedef struct {
    double cost;
    uint32_t previous; /* PF_ABSENT at the take-off */
    bool by_jump;
} way_label;

typedef struct {
    pf_joined_grid *joined;
    const pf_allocator *allocator;
    const pf_grid *grid;    /* with the doors shut, or open */
    pf_joined_level *level; /* that is being left */
    pf_index seen;          /* numbers the positions of one search */
    way_label *labels;
    pf_node_heap heap;
    pf_cell_vector way;   /* from the take-off to the landing, with every cell of each arc */
    pf_cell_vector arc;   /* its part in the level that is left, in that level's cells */
    pf_cell_vector doors; /* the cells of those that it passes in the level that it lands in */
    pf_index landings;    /* numbers those of all levels */
    uint32_t *links;      /* for each: its index among its level's */
    pf_status status;     /* of a visitor */
} crossing_search;

static pf_status append(const crossing_search *self, pf_cell_vector *cells, pf_cell cell) {
    return pf_append_cells(self->allocator, cells, (pf_cells){&cell, 1});
}

static bool is_inside(const pf_joined_level *level, pf_cell position) {
    return pf_walkable(level->puzzle.open, pf_cell_in_level(level, position));
}

/* NULL if the position belongs to no level. */
static pf_joined_level *level_standing_at(const crossing_search *self, pf_cell position) {
    pf_joined_level *level = pf_level_under(self->joined, position);
    return level && pf_can_stand(level->puzzle.open, pf_cell_in_level(level, position)) ? level
                                                                                        : NULL;
}

static bool has_step(const pf_grid *grid, pf_cell from, pf_cell to, double most) {
    for (pf_step_iterator step = {.from = from}; pf_next_step(grid, &step);)
        if (pf_cells_equal(step.to, to) && step.cost <= most) return true;
    return false;
}

/* ---- One crossing ---- */

/* The exit of a level that a move out of it takes; or PF_ABSENT. */
static uint32_t exit_taken(const crossing_search *self, const pf_joined_level *level,
                           const pf_cell *move) {
    const pf_cell inside = pf_cell_in_level(level, move[0]);
    for (int32_t nth = 0; nth < pf_body_area(&level->puzzle); nth++) {
        const pf_cell cell = pf_body_cell(&level->puzzle, inside, nth);
        const pf_cell beyond = {cell.x + move[1].x - inside.x, cell.y + move[1].y - inside.y};
        const uint32_t exit = pf_border_exit_at(level, pf_level_under(self->joined, beyond), cell);
        if (exit != PF_ABSENT) return exit;
    }
    return PF_ABSENT;
}

/* Lists the doors that the body meets or brushes at a position, which must lie in `target`. */
static pf_status list_doors_near(crossing_search *self, pf_cell position,
                                 const pf_joined_level *target, bool has_opened_own) {
    const pf_body body = self->level->puzzle.body;
    for (int32_t y = position.y - body.rise - 1; y <= position.y + 1; y++) {
        for (pf_cell cell = {position.x, y}; cell.x < position.x + body.width; cell.x++) {
            if (pf_grid_get(self->joined->shut, cell).cost || !pf_grid_get(self->grid, cell).cost)
                continue;
            const pf_joined_level *owner = pf_level_under(self->joined, cell);
            if (owner == self->level && has_opened_own) continue;
            if (owner == self->level || owner != target) return PF_UNREACHABLE;
            PF_TRY(append(self, &self->doors, pf_cell_in_level(owner, cell)));
        }
    }
    return PF_OK;
}

/* Fills in `arc` and `doors`, and gives the last position before the body leaves the level. Fails
 * with PF_UNREACHABLE if the way passes a door that neither of its ends could ask the key for. */
static pf_status split_way(crossing_search *self, const pf_joined_level *target, size_t *last) {
    const pf_cell *way = self->way.items;
    self->arc.count = self->doors.count = *last = 0;
    for (size_t i = 0; i < self->way.count; i++) {
        const bool is_unbroken = self->arc.count == i;
        if ((is_unbroken || target == self->level) && is_inside(self->level, way[i])) {
            if (is_unbroken) *last = i;
            PF_TRY(append(self, &self->arc, pf_cell_in_level(self->level, way[i])));
        } else if (self->grid != self->joined->shut) {
            PF_TRY(list_doors_near(self, way[i], target,
                                   !pf_walkable(self->joined->shut, way[*last])));
        }
    }
    return PF_OK;
}

/* The west end of the ledge that can be walked along from a position, and back. */
static pf_cell end_of_ledge(const crossing_search *self, pf_cell position) {
    const pf_joined_level *level = level_standing_at(self, position);
    for (pf_cell west = {position.x - 1, position.y};
         level && level == level_standing_at(self, west) &&
         has_step(self->joined->shut, position, west, UINT8_MAX) &&
         has_step(self->joined->shut, west, position, UINT8_MAX);
         west.x--)
        position = west;
    return position;
}

/* Crossings share a link if they take one exit to one ledge, and pass no door there. */
static pf_status find_landing(crossing_search *self, uint32_t exit, pf_cell position,
                              pf_cells doors, uint32_t *link) {
    pf_joined_level *level = self->level, *target = pf_level_under(self->joined, position);
    const uint32_t known = self->landings.count;
    const pf_cell ledge = end_of_ledge(self, position);
    const uint32_t key[] = {level->node->owner->number, exit, (uint32_t)ledge.x, (uint32_t)ledge.y,
                            doors.count > 0 ? known : PF_ABSENT};
    uint32_t number = 0;
    PF_TRY(PF_RESERVE(self->allocator, self->links, known + 1));
    PF_TRY(pf_index_add(&self->landings, key, sizeof key, &number));
    if (number == known) {
        self->links[number] = (uint32_t)level->landing_count;
        PF_TRY(PF_RESERVE(self->allocator, level->landings, level->landing_count + 1));
        pf_landing_place *landing = &level->landings[level->landing_count++];
        *landing =
            (pf_landing_place){exit, target->node, .cell = pf_cell_in_level(target, position)};
        PF_TRY(pf_copy_cells(&level->node->owner->arena, doors, &landing->doors));
    }
    *link = self->links[number];
    return PF_OK;
}

static pf_status add_crossing(pf_joined_level *level, pf_crossing crossing) {
    pf_arena *arena = &level->node->owner->arena;
    if (arena->bytes > 16 * (size_t)PF_MAX_STORED) return PF_PAST_LIMIT;
    PF_TRY(pf_copy_cells(arena, crossing.arc, &crossing.arc));
    PF_TRY(PF_RESERVE(&arena->allocator, level->crossings, level->crossing_count + 1));
    level->crossings[level->crossing_count++] = crossing;
    return PF_OK;
}

/* A level that is only flown through is entered too, at the position where the body leaves it. */
static pf_status add_levels_passed(crossing_search *self, pf_crossing crossing,
                                   const pf_joined_level *target) {
    const pf_cell *way = self->way.items;
    for (size_t i = crossing.arc.count; i + 1 < self->way.count; i++) {
        pf_joined_level *passed = pf_level_under(self->joined, way[i]);
        if (!passed || passed == self->level || passed == target || !is_inside(passed, way[i]) ||
            is_inside(passed, way[i + 1]) || level_standing_at(self, way[i]))
            continue;
        const pf_cell position = pf_cell_in_level(passed, way[i]);
        const pf_crossing onward = {.arc = {&position, 1},
                                    .exit = exit_taken(self, passed, &way[i]),
                                    .landing = PF_ABSENT,
                                    .is_passing = true};
        if (onward.exit == PF_ABSENT) continue;
        PF_TRY(add_crossing(passed, onward));
        PF_TRY(find_landing(self, crossing.exit, way[i], (pf_cells){0}, &crossing.landing));
        PF_TRY(add_crossing(self->level, crossing));
    }
    return PF_OK;
}

static bool passes_door(const crossing_search *self) {
    for (size_t i = 0; i < self->way.count; i++)
        if (!pf_walkable(self->joined->shut, self->way.items[i])) return true;
    return false;
}

static pf_status add_way(crossing_search *self, double cost) {
    if (self->grid != self->joined->shut && !passes_door(self)) return PF_OK;
    const pf_cell end = self->way.items[self->way.count - 1];
    const pf_joined_level *target = pf_level_under(self->joined, end);
    size_t last = 0;
    const pf_status status = split_way(self, target, &last);
    if (status != PF_OK) return status == PF_UNREACHABLE ? PF_OK : status;
    assert(self->arc.count > 0);
    pf_crossing crossing = {pf_vector_cells(self->arc), cost, .exit = PF_ABSENT,
                            .landing = PF_ABSENT};
    if (target == self->level) return add_crossing(self->level, crossing);
    crossing.exit = exit_taken(self, self->level, &self->way.items[last]);
    if (crossing.exit == PF_ABSENT) return PF_OK;
    PF_TRY(find_landing(self, crossing.exit, end, pf_vector_cells(self->doors), &crossing.landing));
    PF_TRY(add_crossing(self->level, crossing));
    return add_levels_passed(self, crossing, target);
}

/* ---- The ways from one take-off ---- */

static pf_cell position_of(const crossing_search *self, uint32_t number) {
    pf_cell position;
    memcpy(&position, pf_index_key(&self->seen, number, NULL), sizeof position);
    return position;
}

static pf_status relax(crossing_search *self, pf_cell position, way_label label) {
    const uint32_t known = self->seen.count;
    uint32_t number = 0;
    PF_TRY(PF_RESERVE(self->allocator, self->labels, known + 1));
    PF_TRY(pf_index_add(&self->seen, &position, sizeof position, &number));
    if (number < known && self->labels[number].cost <= label.cost) return PF_OK;
    self->labels[number] = label;
    return pf_node_heap_push(self->allocator, &self->heap, (pf_queued_node){label.cost, number});
}

static void relax_fall(void *context, const pf_arc *fall) {
    crossing_search *self = context;
    if (self->status == PF_OK)
        self->status = relax(self, fall->to, (way_label){fall->cost, .by_jump = true});
}

static pf_status trace_way(crossing_search *self, uint32_t end) {
    self->way.count = 0;
    size_t count = 0;
    for (uint32_t at = end; at != PF_ABSENT; at = self->labels[at].previous) count++;
    uint32_t *chain = pf_allocate(self->allocator, count, sizeof *chain);
    if (!chain) return PF_NO_MEMORY;
    for (size_t i = count; i-- > 0; end = self->labels[end].previous) chain[i] = end;
    pf_status status = PF_OK;
    for (size_t i = 0; i < count && status == PF_OK; i++) {
        const pf_cell to = position_of(self, chain[i]);
        status = self->labels[chain[i]].by_jump
                     ? pf_append_arc(self->allocator, &self->way, self->grid,
                                     position_of(self, chain[i - 1]), to)
                     : append(self, &self->way, to);
    }
    pf_free(self->allocator, chain);
    return status;
}

static pf_status search_from(crossing_search *self, pf_cell take_off) {
    pf_joined_level *level = self->level;
    const pf_grid *alone =
        self->grid == self->joined->shut ? level->puzzle.closed : level->puzzle.open;
    pf_index_clear(&self->seen);
    PF_TRY(relax(self, take_off, (way_label){.previous = PF_ABSENT}));
    if (!pf_can_stand(self->grid, take_off))
        PF_TRY(pf_each_jump(self->grid, take_off, relax_fall, self));
    while (self->status == PF_OK && self->heap.count > 0) {
        const pf_queued_node next = pf_node_heap_pop(&self->heap);
        if (next.cost > self->labels[next.node].cost) continue;
        pf_step_iterator step = {.from = position_of(self, next.node)};
        if (next.node > 0 && level_standing_at(self, step.from)) {
            PF_TRY(trace_way(self, next.node));
            PF_TRY(add_way(self, next.cost));
            continue;
        }
        while (pf_next_step(self->grid, &step))
            if (next.node > 0 || !has_step(alone, pf_cell_in_level(level, step.from),
                                           pf_cell_in_level(level, step.to), step.cost))
                PF_TRY(relax(self, step.to,
                             (way_label){next.cost + step.cost, next.node, pf_is_jump(step.kind)}));
    }
    return self->status;
}

/* ---- All the ways ---- */

static pf_status leave_level(crossing_search *self) {
    const pf_joined_level *level = self->level;
    const pf_puzzle *puzzle = &level->puzzle;
    PF_TRY(pf_grid_find_jumps(self->grid == self->joined->shut ? puzzle->closed : puzzle->open));
    for (pf_cell cell = {-1, 0}; pf_next_foothold(puzzle->open, &cell);) {
        const pf_cell position = pf_joined_cell(level, cell);
        if (pf_walkable(self->grid, position) && level == level_standing_at(self, position))
            PF_TRY(search_from(self, position));
    }
    for (size_t i = 0; i < puzzle->starts.count; i++)
        if (!pf_can_stand(puzzle->open, puzzle->starts.items[i]))
            PF_TRY(search_from(self, pf_joined_cell(level, puzzle->starts.items[i])));
    return PF_OK;
}

static void add_jump_to_exit(void *context, const pf_arc *jump) {
    crossing_search *self = context;
    self->level = level_standing_at(self, jump->from);
    if (self->status != PF_OK || !self->level) return;
    self->way.count = 0;
    self->status = append(self, &self->way, jump->from);
    if (self->status == PF_OK)
        self->status = pf_append_arc(self->allocator, &self->way, self->grid, jump->from, jump->to);
    bool leaves = false;
    for (size_t i = 0; i < self->way.count; i++)
        leaves |= !is_inside(self->level, self->way.items[i]);
    if (self->status == PF_OK && leaves) self->status = add_way(self, jump->cost);
}

/* An exit in the air counts even if the body never lands. */
static pf_status touch_exits(crossing_search *self, const pf_joined_level *level) {
    const pf_puzzle *puzzle = &level->puzzle;
    pf_cell_vector targets = {0};
    for (size_t exit = 0; exit < puzzle->exits.count && self->status == PF_OK; exit++) {
        const pf_cells positions = puzzle->exit_objectives[exit].positions;
        if (pf_is_border_exit(&puzzle->exits.items[exit])) continue;
        targets.count = 0;
        for (size_t i = 0; i < positions.count && self->status == PF_OK; i++)
            if (pf_walkable(puzzle->open, positions.items[i]) &&
                !pf_can_stand(puzzle->open, positions.items[i]))
                self->status = append(self, &targets, pf_joined_cell(level, positions.items[i]));
        if (self->status != PF_OK || targets.count == 0) continue;
        const pf_status status =
            pf_each_jump_into(self->grid, pf_vector_cells(targets), false, add_jump_to_exit, self);
        if (status != PF_OK) self->status = status;
    }
    pf_free(self->allocator, targets.items);
    return self->status;
}

static pf_status search_grid(crossing_search *self, const pf_grid *grid) {
    self->grid = grid;
    PF_TRY(pf_grid_find_jumps(grid));
    for (size_t i = 0; i < self->joined->count; i++) {
        self->level = &self->joined->levels[i];
        PF_TRY(leave_level(self));
        PF_TRY(touch_exits(self, &self->joined->levels[i]));
    }
    return PF_OK;
}

pf_status pf_find_crossings(pf_joined_grid *joined) {
    const pf_allocator *allocator = joined->allocator;
    crossing_search self = {joined, allocator, .seen.allocator = *allocator,
                            .landings.allocator = *allocator};
    pf_status status = search_grid(&self, joined->shut);
    if (status == PF_OK && joined->open) status = search_grid(&self, joined->open);
    const void *const blocks[] = {self.labels,    self.heap.items,  self.way.items,
                                  self.arc.items, self.doors.items, self.links};
    for (size_t i = 0; i < PF_COUNT(blocks); i++) pf_free(allocator, blocks[i]);
    pf_index_free(&self.seen);
    pf_index_free(&self.landings);
    return status;
}
