/* Turning the core's steps from the side into transitions, for the same searches as from above.
 *
 * A jump is one step, but keys, doors, warps and exits lie along it. The interior has none of the
 * first three, so its steps need nothing and give nothing. Every other jump is asked for as an arc,
 * and is cut in two at a mid-air vertex, which needs the gates on that arc
 * and holds its keys. An arc through a door or a warp is asked for again without it.
 *
 * Invariant: each transition stands for one arc that the core allows, so a player is never credited
 * with the key of one arc and the landing of another. */
#include "check/solver/jumps.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MAX_AVOIDED = 3, /* the doors and warps that one arc is steered round */
    USUAL_TRANSITIONS = 256,
    WORK_PER_ARC = 1024,
};

typedef struct {
    pf_arc arc;
    uint64_t ledges; /* of its two ends */
} listed_jump;

typedef struct {
    pf_partition *partition;
    pf_puzzle *puzzle;
    const pf_allocator *allocator;
    pf_cell_vector special;    /* the positions that the open grid has, and the interior lacks */
    pf_cell_vector air_starts; /* those that a player falls from */
    pf_cell_vector targets;    /* the positions that jumps are being asked about */
    pf_cell_vector blocked;    /* the cells that the next arc must avoid */
    pf_cell_vector arc;
    pf_cell_vector swept; /* the positions that it needs clear: those, and some that it brushes */
    listed_jump *jumps;
    size_t jump_count;
    uint32_t *key_at; /* each position's first of `keys`; NULL if there is nothing special */
    pf_node_marker *keys;
    pf_status status; /* of the visitors */
} jump_scan;

/* What a jump is wanted for. */
typedef struct {
    pf_cells via;     /* it passes one of these, if there are any */
    uint32_t key;     /* which lies there, or PF_ABSENT */
    uint32_t exit;    /* that it ends on, in the air; or PF_ABSENT if it lands */
    bool is_near_key; /* some of its arcs may pass a key that it is not aimed at */
} jump_aim;

static const jump_aim JUST_TO_LAND = {.key = PF_ABSENT, .exit = PF_ABSENT};

static pf_status append(const jump_scan *scan, pf_cell_vector *cells, pf_cell cell) {
    return pf_append_cells(scan->allocator, cells, (pf_cells){&cell, 1});
}

static bool is_special(const pf_partition *partition, pf_cell position) {
    if (!pf_walkable(partition->interior, position)) return pf_walkable(partition->open, position);
    return pf_can_stand(partition->open, position) && !pf_can_stand(partition->interior, position);
}

PF_INLINE pf_transition transition_of(const pf_puzzle *puzzle, pf_cell from, pf_cell to,
                                      pf_step_kind kind, double cost) {
    return (pf_transition){.from = from,
                           .to = to,
                           .source = pf_puzzle_index(puzzle, from),
                           .target = pf_step_target(puzzle, from, to),
                           .cost = cost,
                           .is_link = kind == PF_STEP_LINK,
                           .is_jump = pf_is_jump(kind)};
}

/* ---- Steps that need no arc ---- */

static pf_status add_step(void *context, const pf_step_iterator *step) {
    pf_partition *partition = context;
    return pf_add_transition(
        partition, transition_of(partition->puzzle, step->from, step->to, step->kind, step->cost),
        (pf_cells){0});
}

/* Each of its ledges is a region. */
static pf_status scan_interior(pf_partition *partition) {
    PF_TRY(pf_grid_find_jumps(partition->interior));
    PF_TRY(PF_RESERVE(pf_puzzle_allocator(partition->puzzle), partition->transitions,
                      USUAL_TRANSITIONS));
    for (pf_ledge ledge = {0}; pf_next_ledge(partition->interior, &ledge);) {
        uint16_t *offsets = partition->ledges + pf_puzzle_index(partition->puzzle, ledge.first);
        for (int32_t i = 1; i < ledge.length; i++) offsets[i] = (uint16_t)i;
        PF_TRY(pf_each_step_off(partition->interior, ledge, add_step, partition));
    }
    return PF_OK;
}

static pf_status scan_special_steps(jump_scan *scan) {
    pf_partition *partition = scan->partition;
    for (pf_cell position = {-1, 0}; pf_next_foothold(partition->open, &position);) {
        pf_step_iterator step = {.from = position};
        while (pf_next_step(partition->open, &step) && !pf_is_jump(step.kind))
            if (is_special(partition, step.from) || is_special(partition, step.to))
                PF_TRY(add_step(partition, &step));
    }
    return PF_OK;
}

/* ---- Steps that need one ---- */

static pf_status add_midair(jump_scan *scan, pf_midair midair, uint32_t *vertex) {
    pf_puzzle *puzzle = scan->puzzle;
    PF_TRY(PF_RESERVE(scan->allocator, puzzle->midairs, puzzle->midair_count + 1));
    *vertex = pf_vertex_count(puzzle) + puzzle->midair_count;
    puzzle->midairs[puzzle->midair_count++] = midair;
    return PF_OK;
}

static pf_status add_passed(jump_scan *scan, pf_passed_marker passed) {
    pf_partition *partition = scan->partition;
    if (passed.marker == PF_ABSENT) return PF_OK;
    PF_TRY(PF_RESERVE(scan->allocator, partition->passed, partition->passed_count + 1));
    partition->passed[partition->passed_count++] = passed;
    return PF_OK;
}

/* `step` is the whole jump, and `arc` the positions after its first, if they matter. */
static pf_status add_in_halves(jump_scan *scan, pf_transition step, pf_cells arc, jump_aim aim) {
    pf_transition take_off = step;
    pf_midair midair = {.end = step.to};
    PF_TRY(pf_copy_cells(&scan->puzzle->arena, arc, &midair.arc));
    PF_TRY(add_midair(scan, midair, &take_off.target));
    PF_TRY(pf_add_transition(scan->partition, take_off, pf_vector_cells(scan->swept)));
    for (size_t i = 0; i < arc.count; i++) {
        uint32_t key = scan->key_at[pf_puzzle_index(scan->puzzle, arc.items[i])];
        for (; key != PF_ABSENT; key = scan->keys[key].next)
            PF_TRY(add_passed(scan,
                              (pf_passed_marker){take_off.target, PF_KEY, scan->keys[key].marker}));
    }
    if (arc.count == 0)
        PF_TRY(add_passed(scan, (pf_passed_marker){take_off.target, PF_KEY, aim.key}));
    if (aim.exit != PF_ABSENT)
        return add_passed(scan, (pf_passed_marker){take_off.target, PF_EXIT, aim.exit});
    step.source = take_off.target;
    step.cost = 0;
    return pf_add_transition(scan->partition, step, (pf_cells){0});
}

static bool is_blocked(const jump_scan *scan, pf_cell position) {
    for (size_t i = 0; i < scan->blocked.count; i++)
        if (pf_grid_body_covers(scan->puzzle->grid, position, scan->blocked.items[i])) return true;
    return false;
}

/* A body that changes column is still partly in the row that it came from, unless that is blocked
 * and the core found another way to do it. */
static pf_status sweep_arc(jump_scan *scan) {
    const pf_cell *cells = scan->arc.items;
    int32_t other_row = cells[0].y;
    scan->swept.count = 0;
    for (size_t i = 1; i < scan->arc.count; i++) {
        if (cells[i].y != cells[i - 1].y) other_row = cells[i - 1].y;
        const pf_cell brushed = {cells[i].x, other_row};
        PF_TRY(append(scan, &scan->swept, cells[i]));
        if (cells[i].y == cells[i - 1].y && is_special(scan->partition, brushed) &&
            pf_walkable(scan->partition->open, brushed) && !is_blocked(scan, brushed))
            PF_TRY(append(scan, &scan->swept, brushed));
    }
    return PF_OK;
}

/* The warp under a position, unless the body is on it at either end of the arc; or PF_ABSENT. */
static uint32_t warp_on_the_way(const jump_scan *scan, pf_cell position, pf_cell end) {
    const uint32_t warp = pf_warp_entered(scan->puzzle, scan->arc.items[0], position);
    return pf_warp_entered(scan->puzzle, end, position) == PF_ABSENT ? PF_ABSENT : warp;
}

/* The arc that was just found, as far as the first warp that it enters. */
static pf_status add_arc(jump_scan *scan, const pf_arc *jump, jump_aim aim) {
    const pf_puzzle *puzzle = scan->puzzle;
    const pf_cell *cells = scan->arc.items;
    assert(scan->arc.count > 0 && pf_cells_equal(cells[0], jump->from));
    pf_transition step = transition_of(puzzle, jump->from, jump->to, PF_STEP_JUMP, 0);
    size_t length = 0;
    bool enters_warp = false;
    while (length + 1 < scan->arc.count && !enters_warp) {
        step.to = cells[++length];
        step.target = pf_step_target(puzzle, cells[length - 1], step.to);
        step.cost += pf_grid_get(puzzle->open, step.to).cost;
        enters_warp = pf_is_sink(puzzle, step.target);
    }
    if (length + 1 == scan->arc.count) step.cost = jump->cost;
    scan->arc.count = length + 1;
    PF_TRY(sweep_arc(scan));
    for (size_t i = 0; i < scan->swept.count; i++)
        if (warp_on_the_way(scan, scan->swept.items[i], step.to) != PF_ABSENT) return PF_OK;
    if (enters_warp) aim.exit = PF_ABSENT;
    if (aim.exit != PF_ABSENT && puzzle->exit_objectives[aim.exit].is_warp) return PF_OK;
    return add_in_halves(scan, step, (pf_cells){cells + 1, length}, aim);
}

typedef struct {
    const pf_marker *items[2 * MAX_AVOIDED];
    size_t count;
} marker_shortlist;

static void shortlist(marker_shortlist *list, const pf_marker *marker) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == marker) return;
    if (list->count < PF_COUNT(list->items)) list->items[list->count++] = marker;
}

/* The doors and the warp that the arc meets before its goal. */
static marker_shortlist markers_in_the_way(const jump_scan *scan, pf_cell goal) {
    const pf_puzzle *puzzle = scan->puzzle;
    const pf_locks *locks = &scan->partition->locks;
    marker_shortlist list = {0};
    for (size_t i = 0; i < scan->swept.count; i++) {
        const pf_cell position = scan->swept.items[i];
        if (pf_cells_equal(position, goal)) continue;
        const uint32_t warp = warp_on_the_way(scan, position, goal);
        if (warp != PF_ABSENT) shortlist(&list, &puzzle->exits.items[warp]);
        for (int32_t nth = 0; locks->gate_at && nth < pf_body_area(puzzle); nth++) {
            const pf_cell cell = pf_body_cell(puzzle, position, nth);
            const uint32_t gate = locks->gate_at[pf_puzzle_index(puzzle, cell)];
            if (gate != PF_ABSENT) shortlist(&list, &puzzle->doors.items[locks->gates[gate].door]);
        }
    }
    return list;
}

static void collect_cell(void *context, pf_cell cell) {
    jump_scan *scan = context;
    if (scan->status == PF_OK) scan->status = append(scan, &scan->arc, cell);
}

/* Sets `is_clear` if the cheapest arc meets no door or warp. */
static pf_status add_arcs(jump_scan *scan, pf_arc jump, jump_aim aim, int avoided, bool *is_clear) {
    PF_TRY(pf_spend_work(scan->puzzle, WORK_PER_ARC + scan->blocked.count));
    scan->arc.count = 0;
    const pf_status status =
        pf_find_arc_through(scan->partition->open, jump.from, jump.to, aim.via,
                            pf_vector_cells(scan->blocked), &jump, collect_cell, scan);
    if (status != PF_OK) return status == PF_NO_MEMORY ? status : PF_OK;
    PF_TRY(scan->status);
    PF_TRY(add_arc(scan, &jump, aim));
    const marker_shortlist in_the_way = markers_in_the_way(scan, jump.to);
    const size_t earlier = scan->blocked.count;
    *is_clear = avoided == 0 && in_the_way.count == 0;
    for (size_t i = 0; i < in_the_way.count && avoided < MAX_AVOIDED; i++) {
        PF_TRY(pf_append_cells(scan->allocator, &scan->blocked, in_the_way.items[i]->cells));
        PF_TRY(add_arcs(scan, jump, aim, avoided + 1, is_clear));
        scan->blocked.count = earlier;
    }
    return PF_OK;
}

/* ---- Which jumps to ask about ---- */

static void collect_jump(void *context, const pf_arc *jump) {
    jump_scan *scan = context;
    if (scan->status == PF_OK && scan->jump_count >= PF_MAX_STORED) scan->status = PF_PAST_LIMIT;
    if (scan->status == PF_OK)
        scan->status = PF_RESERVE(scan->allocator, scan->jumps, scan->jump_count + 1);
    if (scan->status != PF_OK) return;
    const uint64_t from = pf_ledge_of(scan->partition, pf_puzzle_index(scan->puzzle, jump->from)),
                   to = pf_ledge_of(scan->partition, pf_puzzle_index(scan->puzzle, jump->to));
    scan->jumps[scan->jump_count++] = (listed_jump){*jump, from << 32 | to};
}

static int compare_jumps(const void *one, const void *other) {
    const listed_jump *a = one, *b = other;
    if (a->ledges != b->ledges) return a->ledges < b->ledges ? -1 : 1;
    if (a->arc.cost != b->arc.cost) return a->arc.cost < b->arc.cost ? -1 : 1;
    const int order = pf_compare_cells(&a->arc.from, &b->arc.from);
    return order ? order : pf_compare_cells(&a->arc.to, &b->arc.to);
}

/* Both join the same two ledges. */
static bool dominates(const pf_grid *grid, const pf_arc *one, const pf_arc *other) {
    return pf_walk_cost(grid, other->from, one->from) + one->cost +
               pf_walk_cost(grid, one->to, other->to) <=
           other->cost;
}

/* Tracing an arc is slow, so a jump is skipped if it is dominated by a free one between the same
 * two ledges. A free jump passes no gate, and no key but the one it is aimed at. The free jumps of
 * the current pair of ledges are kept at the front of the list. */
static pf_status trace_jumps(jump_scan *scan, jump_aim aim) {
    listed_jump *jumps = scan->jumps;
    const size_t count = pf_sort_unique(jumps, scan->jump_count, sizeof *jumps, compare_jumps);
    const bool is_aimed = aim.key != PF_ABSENT || aim.exit != PF_ABSENT;
    for (size_t i = 0, kept = 0; i < count; i++) {
        if (jumps[i].ledges != jumps[0].ledges) kept = 0;
        size_t better = 0;
        while (better < kept &&
               !dominates(scan->partition->interior, &jumps[better].arc, &jumps[i].arc))
            better++;
        if (better < kept) continue;
        const size_t passed = scan->partition->passed_count;
        bool is_clear = false;
        PF_TRY(add_arcs(scan, jumps[i].arc, aim, 0, &is_clear));
        if (is_clear && (is_aimed ? !aim.is_near_key : passed == scan->partition->passed_count))
            jumps[kept++] = jumps[i];
    }
    return PF_OK;
}

/* With nothing special, arcs do not matter, and one vertex serves for all the jumps into an exit.
 */
static pf_status add_untraced_jumps(jump_scan *scan, jump_aim aim) {
    uint32_t exit_vertex = 0;
    for (size_t i = 0; i < scan->jump_count; i++) {
        const pf_arc *jump = &scan->jumps[i].arc;
        pf_transition step =
            transition_of(scan->puzzle, jump->from, jump->to, PF_STEP_JUMP, jump->cost);
        if (aim.key != PF_ABSENT || (aim.exit != PF_ABSENT && !exit_vertex)) {
            exit_vertex = pf_vertex_count(scan->puzzle) + scan->puzzle->midair_count;
            PF_TRY(add_in_halves(scan, step, (pf_cells){0}, aim));
        } else {
            if (aim.exit != PF_ABSENT) step.target = exit_vertex;
            PF_TRY(pf_add_transition(scan->partition, step, (pf_cells){0}));
        }
    }
    return PF_OK;
}

/* Adds the jumps that were collected, and forgets them. */
static pf_status add_jumps(jump_scan *scan, jump_aim aim) {
    PF_TRY(scan->status);
    if (!scan->jumps) return PF_OK;
    PF_TRY(scan->special.count > 0 ? trace_jumps(scan, aim) : add_untraced_jumps(scan, aim));
    scan->jump_count = 0;
    return PF_OK;
}

/* Those that land from a start in the air, or that have to do with a special position. */
static pf_status scan_landings(jump_scan *scan) {
    const pf_grid *open = scan->partition->open;
    for (size_t i = 0; i < scan->air_starts.count; i++)
        PF_TRY(pf_each_jump(open, scan->air_starts.items[i], collect_jump, scan));
    for (size_t i = 0; i < scan->special.count; i++) {
        pf_step_iterator step = {.from = scan->special.items[i]};
        if (pf_can_stand(open, step.from) || pf_next_step(open, &step))
            PF_TRY(pf_each_jump(open, step.from, collect_jump, scan));
    }
    /* A jump that only brushes one passes above or below it. */
    for (size_t i = 0; i < 3 * scan->special.count; i++) {
        const pf_cell position = scan->special.items[i / 3];
        PF_TRY(
            append(scan, &scan->targets, (pf_cell){position.x, position.y + (int32_t)(i % 3) - 1}));
    }
    if (scan->targets.count > 0)
        PF_TRY(pf_each_jump_through(open, pf_vector_cells(scan->targets), collect_jump, scan));
    return add_jumps(scan, JUST_TO_LAND);
}

/* Whether one flight might touch both a position and some key besides `own`. */
static bool is_near_key(const pf_puzzle *puzzle, pf_cell position, uint32_t own) {
    for (uint32_t key = 0; key < puzzle->keys.count; key++) {
        const pf_cell cell =
            pf_grid_nearest_copy(puzzle->grid, position, puzzle->keys.items[key].cell);
        if (key != own && abs(cell.x - position.x) <= PF_MAX_DRIFT) return true;
    }
    return false;
}

/* An exit counts even if the jump then ends badly. A key must be landed with. */
static pf_status scan_objective(jump_scan *scan, const pf_objective *objective, jump_aim aim) {
    const pf_grid *open = scan->partition->open;
    const bool lands = aim.key != PF_ABSENT;
    if (objective->is_crossed) return PF_OK;
    /* A key that can be stood on may also be passed by an arc that is not otherwise traced, or by
     * a hop, which cannot stop in the row above. */
    const bool wants_all = lands && (scan->special.count > 0 || pf_grid_movement(open).jump == 0);
    scan->targets.count = 0;
    for (size_t i = 0; i < objective->positions.count; i++) {
        const pf_cell position = objective->positions.items[i];
        if (pf_walkable(open, position) && (wants_all || !pf_can_stand(open, position)))
            PF_TRY(append(scan, &scan->targets, position));
    }
    if (scan->targets.count == 0) return PF_OK;
    const pf_cells targets = pf_vector_cells(scan->targets);
    PF_TRY(pf_spend_work(scan->puzzle, WORK_PER_ARC + scan->air_starts.count));
    PF_TRY(lands ? pf_each_jump_through(open, targets, collect_jump, scan)
                 : pf_each_jump_into(open, targets, scan->special.count == 0, collect_jump, scan));
    for (size_t i = 0; i < scan->air_starts.count; i++)
        PF_TRY(
            pf_each_jump_from(open, scan->air_starts.items[i], targets, lands, collect_jump, scan));
    if (lands) aim.via = targets;
    aim.is_near_key =
        scan->special.count > 0 && is_near_key(scan->puzzle, targets.items[0], aim.key);
    return add_jumps(scan, aim);
}

/* A suggested fix may have spoilt one. */
static bool has_room(const pf_partition *partition, const pf_crossing *crossing) {
    for (size_t i = 0; i < crossing->arc.count; i++)
        if (!pf_walkable(partition->open, crossing->arc.items[i])) return false;
    return true;
}

static pf_status scan_crossing(jump_scan *scan, const pf_crossing *crossing) {
    const pf_puzzle *puzzle = scan->puzzle;
    const pf_cells arc = crossing->arc;
    const uint32_t vertex = pf_vertex_count(puzzle) + puzzle->midair_count;
    if (!has_room(scan->partition, crossing)) return PF_OK;
    scan->arc.count = 0;
    PF_TRY(pf_append_cells(scan->allocator, &scan->arc, arc));
    const pf_arc jump = {arc.items[0], arc.items[arc.count - 1], .cost = crossing->cost};
    PF_TRY(add_arc(scan, &jump, (jump_aim){.key = PF_ABSENT, .exit = crossing->exit}));
    if (vertex == pf_vertex_count(puzzle) + puzzle->midair_count ||
        crossing->landing >= puzzle->exits.count)
        return PF_OK;
    return add_passed(scan, (pf_passed_marker){vertex, PF_EXIT, crossing->landing});
}

/* ---- The whole puzzle ---- */

/* A key is a hazard there, so that a player who can leave it behind has a step that does. */
static pf_status make_interior(pf_partition *partition) {
    const pf_puzzle *puzzle = partition->puzzle;
    for (size_t key = 0; key < puzzle->keys.count; key++) {
        if (partition->locks.keys[key].bit == PF_ABSENT) continue;
        if (partition->interior == puzzle->closed)
            PF_TRY(pf_grid_clone(puzzle->closed, &partition->interior));
        PF_TRY(pf_make_hazards(partition->interior, puzzle->keys.items[key].cells));
    }
    return PF_OK;
}

static pf_status index_keys(jump_scan *scan) {
    const pf_puzzle *puzzle = scan->puzzle;
    size_t total = 0;
    for (size_t key = 0; key < puzzle->keys.count; key++)
        total += puzzle->key_objectives[key].positions.count;
    scan->keys = pf_allocate(scan->allocator, total, sizeof *scan->keys);
    scan->key_at = pf_allocate(scan->allocator, puzzle->area, sizeof *scan->key_at);
    if (!scan->keys || !scan->key_at) return PF_NO_MEMORY;
    memset(scan->key_at, 0xFF, puzzle->area * sizeof *scan->key_at);
    for (uint32_t key = 0, count = 0; key < puzzle->keys.count; key++) {
        const pf_cells positions = puzzle->key_objectives[key].positions;
        for (size_t i = 0; i < positions.count; i++) {
            uint32_t *first = &scan->key_at[pf_puzzle_index(puzzle, positions.items[i])];
            scan->keys[count] = (pf_node_marker){key, *first};
            *first = count++;
        }
    }
    return PF_OK;
}

static pf_status list_positions(jump_scan *scan) {
    const pf_puzzle *puzzle = scan->puzzle;
    const pf_partition *partition = scan->partition;
    for (uint32_t i = 0; partition->interior != partition->open && i < puzzle->area; i++)
        if (is_special(partition, pf_puzzle_cell(puzzle, i)))
            PF_TRY(append(scan, &scan->special, pf_puzzle_cell(puzzle, i)));
    /* One who crosses into the air is only passing: where they land is another arrival. */
    for (const pf_spawn *spawn = puzzle->spawns; spawn < puzzle->spawns + puzzle->spawn_count;
         spawn++)
        for (size_t i = 0; !spawn->is_landing && i < spawn->positions.count; i++)
            if (!pf_can_stand(partition->open, spawn->positions.items[i]))
                PF_TRY(append(scan, &scan->air_starts, spawn->positions.items[i]));
    return scan->special.count + puzzle->crossings.count > 0 ? index_keys(scan) : PF_OK;
}

static pf_status scan_puzzle(jump_scan *scan) {
    const pf_puzzle *puzzle = scan->puzzle;
    PF_TRY(make_interior(scan->partition));
    PF_TRY(list_positions(scan));
    PF_TRY(pf_grid_find_jumps(scan->partition->open));
    PF_TRY(scan_interior(scan->partition));
    if (scan->special.count > 0) PF_TRY(scan_special_steps(scan));
    PF_TRY(scan_landings(scan));
    for (uint32_t key = 0; key < puzzle->keys.count; key++)
        PF_TRY(scan_objective(scan, &puzzle->key_objectives[key],
                              (jump_aim){.key = key, .exit = PF_ABSENT}));
    for (uint32_t exit = 0; exit < puzzle->exits.count; exit++)
        PF_TRY(scan_objective(scan, &puzzle->exit_objectives[exit],
                              (jump_aim){.key = PF_ABSENT, .exit = exit}));
    for (size_t i = 0; i < puzzle->crossings.count; i++)
        PF_TRY(scan_crossing(scan, &puzzle->crossings.items[i]));
    return PF_OK;
}

pf_status pf_find_side_view_transitions(pf_partition *partition) {
    pf_puzzle *puzzle = partition->puzzle;
    jump_scan scan = {partition, puzzle, .allocator = pf_puzzle_allocator(puzzle)};
    partition->ledges = pf_allocate_zeroed(scan.allocator, puzzle->area, sizeof *partition->ledges);
    const pf_status status = partition->ledges ? scan_puzzle(&scan) : PF_NO_MEMORY;
    const void *const blocks[] = {scan.special.items, scan.air_starts.items, scan.targets.items,
                                  scan.blocked.items, scan.arc.items,        scan.swept.items,
                                  scan.jumps,         scan.key_at,           scan.keys};
    for (size_t i = 0; i < PF_COUNT(blocks); i++) pf_free(scan.allocator, blocks[i]);
    return status;
}

pf_status pf_append_transition_cells(const pf_partition *partition, const pf_transition *step,
                                     pf_cell_vector *cells) {
    const pf_puzzle *puzzle = partition->puzzle;
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    if (!step->is_jump) return pf_append_cells(allocator, cells, (pf_cells){&step->to, 1});
    const pf_midair *midair = pf_midair_of(puzzle, step->target);
    if (midair && midair->arc.count > 0) return pf_append_cells(allocator, cells, midair->arc);
    if (pf_cells_equal(step->from, step->to)) return PF_OK;
    return pf_append_arc(allocator, cells, partition->interior, step->from, step->to);
}
