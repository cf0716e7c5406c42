#include "check/repair/repair.h"

#include <string.h>

#include "check/repair/dig.h"

/* How a dig treats doors. The first is enough only if the keys it counts on can be had. */
typedef enum { BY_DOORS, ROUND_DOORS, THROUGH_DOORS, MANNER_COUNT } dig_manner;

typedef struct {
    pf_cells cells[MANNER_COUNT]; /* `items` is NULL where that dig finds no way */
} proposals;

typedef struct {
    const pf_solution *solution;
    pf_puzzle *puzzle;
    pf_repair *repairs;
    proposals *proposed; /* for each repair */
    size_t count;
    pf_cells *goals; /* the spots of each exit, then of the keys that are out of reach */
    size_t goal_count;
    pf_cell_list to_keys; /* opens the way to those keys */
    pf_cell_list walls;   /* every cell that may be tried */
    pf_cell_list trial;
    bool needs_trimming;  /* the proposals may have needless cells */
    pf_explorer explorer; /* it has a gate on each of `walls` */
} workshop;

static pf_status add_cells(const workshop *shop, pf_cell_list *list, pf_cells cells) {
    return pf_cell_list_add(pf_puzzle_allocator(shop->puzzle), list, cells);
}

static pf_status propose(workshop *shop, const pf_dig *dig, pf_cells spots, pf_cells *proposal) {
    shop->trial.count = 0;
    const pf_status status = pf_dig_trace(dig, spots, &shop->trial);
    if (status != PF_OK) return status == PF_UNREACHABLE ? PF_OK : status;
    pf_cell_list_tidy(&shop->trial);
    PF_TRY(pf_keep_cells(&shop->puzzle->arena, pf_listed_cells(shop->trial), proposal));
    return add_cells(shop, &shop->walls, *proposal);
}

static pf_status dig_to_keys(workshop *shop, const pf_dig *dig) {
    for (size_t i = shop->count; i < shop->goal_count; i++)
        if (pf_dig_trace(dig, shop->goals[i], &shop->to_keys) == PF_NO_MEMORY) return PF_NO_MEMORY;
    pf_cell_list_tidy(&shop->to_keys);
    return add_cells(shop, &shop->walls, pf_listed_cells(shop->to_keys));
}

static pf_status dig_all(workshop *shop, dig_manner manner) {
    const pf_puzzle *puzzle = shop->puzzle;
    const pf_dig_plan plan = {.ground = manner == BY_DOORS ? puzzle->open : puzzle->grid,
                              .spared = manner == ROUND_DOORS ? puzzle->open : NULL,
                              .goals = shop->goals,
                              .goal_count = manner == BY_DOORS ? shop->goal_count : shop->count};
    pf_dig dig;
    pf_status status = pf_dig_init(&dig, puzzle, plan);
    for (size_t i = 0; i < shop->count && status == PF_OK; i++)
        status = propose(shop, &dig, shop->goals[i], &shop->proposed[i].cells[manner]);
    if (status == PF_OK && manner == BY_DOORS) status = dig_to_keys(shop, &dig);
    shop->needs_trimming |= dig.cut_corners;
    pf_dig_free(&dig);
    return status;
}

static pf_status list_goals(workshop *shop) {
    pf_puzzle *puzzle = shop->puzzle;
    const size_t room = shop->count + PF_MIN(puzzle->keys.count, PF_MAX_REPAIRS);
    shop->goals = pf_arena_allocate(&puzzle->arena, room, sizeof *shop->goals);
    if (!shop->goals) return PF_NO_MEMORY;
    for (size_t i = 0; i < shop->count; i++)
        shop->goals[shop->goal_count++] = puzzle->exit_spots[shop->repairs[i].exit];
    for (size_t key = 0; key < puzzle->keys.count && shop->goal_count < room; key++)
        if (!shop->solution->keys_reached[key])
            shop->goals[shop->goal_count++] = puzzle->key_spots[key];
    return PF_OK;
}

static pf_status try_exit(pf_explorer *explorer, uint32_t exit, bool *reached) {

    PF_TRY(pf_explore(explorer, (pf_quest){.aim = PF_SEEK_GOAL, .goal = exit}));
    *reached = pf_explored_exit(explorer, exit);
    return PF_OK;
}

static void force_cell(workshop *shop, pf_cell cell, bool forced) {
    const pf_locks *locks = &shop->explorer.layout.locks;
    uint32_t gate = locks->gate_at[pf_puzzle_index(shop->puzzle, cell)];
    for (; gate != PF_ABSENT; gate = locks->gates[gate].next) locks->gates[gate].forced = forced;
}

/* Opening more never shuts a way, so one pass leaves no cell that could be spared. */
static pf_status drop_needless(workshop *shop, uint32_t exit) {
    pf_cell_list *trial = &shop->trial;
    size_t kept = 0;
    for (size_t i = 0; i < trial->count; i++) {
        bool reached = false;
        force_cell(shop, trial->items[i], false);
        PF_TRY(try_exit(&shop->explorer, exit, &reached));
        if (reached) continue;
        force_cell(shop, trial->items[i], true);
        trial->items[kept++] = trial->items[i];
    }
    trial->count = kept;
    return PF_OK;
}

/* Makes `best` the needed part of `cells` and `more`, if they work and that is smaller. */
static pf_status consider(workshop *shop, uint32_t exit, pf_cells cells, pf_cells more,
                          pf_cells *best) {
    pf_cell_list *trial = &shop->trial;
    if (!cells.items) return PF_OK;
    trial->count = 0;
    PF_TRY(add_cells(shop, trial, cells));
    PF_TRY(add_cells(shop, trial, more));
    pf_cell_list_tidy(trial);
    bool works = false;
    for (size_t i = 0; i < trial->count; i++) force_cell(shop, trial->items[i], true);
    PF_TRY(try_exit(&shop->explorer, exit, &works));
    if (works) PF_TRY(drop_needless(shop, exit));
    for (size_t i = 0; i < trial->count; i++) force_cell(shop, trial->items[i], false);
    if (!works || (best->items && best->count <= trial->count)) return PF_OK;
    return pf_keep_cells(&shop->puzzle->arena, pf_listed_cells(*trial), best);
}

static pf_status refine(workshop *shop, const proposals *proposed, pf_repair *repair) {
    const pf_cells none = {0}, to_keys = pf_listed_cells(shop->to_keys);
    pf_cells best = none;
    PF_TRY(consider(shop, repair->exit, proposed->cells[BY_DOORS], none, &best));
    if (!best.items)
        PF_TRY(consider(shop, repair->exit, proposed->cells[BY_DOORS], to_keys, &best));
    PF_TRY(consider(shop, repair->exit, proposed->cells[ROUND_DOORS], none, &best));
    if (!best.items)
        PF_TRY(consider(shop, repair->exit, proposed->cells[THROUGH_DOORS], none, &best));
    repair->fix = best;
    return PF_OK;
}

static pf_status refine_all(workshop *shop) {
    pf_cell_list_tidy(&shop->walls);
    pf_puzzle_renew_work(shop->puzzle);
    PF_TRY(pf_explorer_init(&shop->explorer, shop->puzzle, pf_listed_cells(shop->walls)));
    for (size_t i = 0; i < shop->count; i++)
        PF_TRY(refine(shop, &shop->proposed[i], &shop->repairs[i]));
    return PF_OK;
}

/* Each repair first gets a fix that needs no key, which stands if refining is past the limit. */
static pf_status repair_all(workshop *shop) {
    const bool has_gates = shop->solution->explorer.layout.locks.gate_count > 0;
    PF_TRY(list_goals(shop));
    shop->needs_trimming = has_gates || shop->puzzle->body > 1;
    for (dig_manner manner = has_gates ? BY_DOORS : THROUGH_DOORS; manner < MANNER_COUNT; manner++)
        PF_TRY(dig_all(shop, manner));
    for (size_t i = 0; i < shop->count; i++) {
        const pf_cells *cells = shop->proposed[i].cells;
        shop->repairs[i].fix = cells[cells[ROUND_DOORS].items ? ROUND_DOORS : THROUGH_DOORS];
    }
    if (shop->walls.count == 0 || !shop->needs_trimming) return PF_OK;
    const pf_status status = refine_all(shop);
    return status == PF_PAST_LIMIT ? PF_OK : status;
}

pf_status pf_find_repairs(const pf_solution *solution, pf_repair *repairs, size_t count) {
    pf_puzzle *puzzle = solution->puzzle;
    workshop shop = {.solution = solution,
                     .puzzle = puzzle,
                     .repairs = repairs,
                     .proposed = pf_arena_allocate(&puzzle->arena, count, sizeof *shop.proposed),
                     .count = count};
    const pf_status status = shop.proposed ? repair_all(&shop) : PF_NO_MEMORY;
    pf_explorer_free(&shop.explorer);
    pf_free(pf_puzzle_allocator(puzzle), shop.to_keys.items);
    pf_free(pf_puzzle_allocator(puzzle), shop.walls.items);
    pf_free(pf_puzzle_allocator(puzzle), shop.trial.items);
    return status;
}

static pf_status try_colours(pf_explorer *explorer, uint32_t exit, const bool *given,
                             bool *reached) {
    const pf_locks *locks = &explorer->layout.locks;
    PF_TRY(pf_puzzle_spend(explorer->layout.puzzle, locks->gate_count));
    for (uint32_t i = 0; i < locks->gate_count; i++)
        locks->gates[i].forced = given[locks->doors[locks->gates[i].door].colour];
    return try_exit(explorer, exit, reached);
}

pf_status pf_find_missing_keys(pf_explorer *explorer, uint32_t exit, bool *missing) {
    const uint32_t count = explorer->layout.locks.colour_count;
    bool reached = false;
    memset(missing, true, count);
    pf_status status = try_colours(explorer, exit, missing, &reached);
    const bool is_locked = reached;
    for (uint32_t colour = 0; colour < count && is_locked && status == PF_OK; colour++) {
        missing[colour] = false;
        status = try_colours(explorer, exit, missing, &reached);
        missing[colour] = !reached;
    }
    if (!is_locked || status != PF_OK) memset(missing, false, count);
    return status == PF_PAST_LIMIT ? PF_OK : status;
}
