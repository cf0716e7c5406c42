/* The rules about where a player can get within one level: a function for each, and its wording. */
#include <stdlib.h>

#include "check/rules.h"
#include "check/solver/side_repair.h"

enum { MAX_CELLS_NAMED = 4, MAX_DOORS_NAMED = 64 };

/* ---- Spawns ---- */

static void say_spawn(pf_report_builder *out, const pf_spawn *spawn) {
    if (spawn->kind != PF_ARRIVAL) {
        pf_say_named(out, spawn->kind == PF_PLACED_SPAWN ? "spawn" : "[check] start",
                     spawn->object ? spawn->object->name : "", spawn->cell);
        return;
    }
    pf_say_named(out, "arrival", "", spawn->cell);
    pf_say(out, " (by the exit ");
    pf_say_place(out, spawn->from);
    pf_say(out, ")");
}

static pf_finding_details at_spawn(const pf_spawn *spawn) {
    pf_finding_details details = pf_at_cell(spawn->cell, spawn->object);
    details.related = spawn->from;
    details.is_consequence = spawn->is_reported_at_exit;
    return details;
}

/* Says so if a player comes to the level's edge, and a locked door there keeps them out. */
static bool say_door_on_edge(pf_report_builder *out, const pf_puzzle *puzzle,
                             const pf_world_node *node) {
    for (const pf_arrival *arrival = node->arrivals->next; arrival; arrival = arrival->next) {
        const pf_spawn *spawn = &arrival->spawn;
        const pf_marker *door =
            pf_marker_at(puzzle->doors, spawn->doors.count > 0 ? *spawn->doors.items : spawn->cell);
        if (!arrival->is_reached || !door) continue;
        pf_say(out, ", and ");
        pf_say_coloured(out, "door", door);
        pf_say(out, " keeps out a player who comes from \"%s\"; put its key in front of it",
               spawn->from.name);
        return true;
    }
    return false;
}

static void say_why_none_arrives(pf_report_builder *out, const pf_puzzle *puzzle,
                                 const pf_world_node *node) {
    if (node && say_door_on_edge(out, puzzle, node)) return;
    if (!node)
        pf_say(out, "; place one, or say what marks it with `spawn` in [tiles]");
    else if (node->crossings.exits.items && !node->arrivals->next)
        pf_say(out, ", and no step, jump or fall from a level beside it lands here; give it a "
                    "ledge or a ladder within reach of its edge");
    else if (out->config->check.start_at_arrivals && !node->arrivals->next)
        pf_say(out, ", and no exit leads here; place a spawn, or link to it");
    else
        pf_say(out, ", and no exit that can be reached arrives here; link to it or, if the game "
                    "begins here or a script leads here, say so with `start` in [check]");
}

void pf_report_no_spawn(pf_report_builder *out, const pf_puzzle *puzzle,
                        const pf_world_node *node) {
    pf_say(out, "the level has no spawn");
    say_why_none_arrives(out, puzzle, node);
    pf_finding_details details = {.layout = pf_layout_hash(puzzle)};
    if (node) pf_mark_as_cause(&details, node->cause);
    pf_add_finding(out, PF_RULE_NO_SPAWN, details);
}

/* An arrival is one spawn for each of its key sets. This steps over them all, and returns the first
 * that is usable and, given `exits`, reaches an exit; failing that, one that is usable. */
static size_t best_alternative(const pf_puzzle *puzzle, const pf_exit_list *exits, size_t *next) {
    size_t best = (*next)++;
    for (; *next < puzzle->spawn_count && puzzle->spawns[*next].is_alternative; ++*next)
        if (puzzle->spawns[*next].positions.count > 0 &&
            (puzzle->spawns[best].positions.count == 0 || (exits && exits[best].count == 0)))
            best = *next;
    return best;
}

static void report_blocked(pf_report_builder *out, const pf_puzzle *puzzle, const pf_spawn *spawn,
                           uint32_t layout, const pf_world_node *node) {
    say_spawn(out, spawn);
    pf_say(out, " ");
    pf_describe_obstruction(puzzle, spawn, &out->message);
    pf_say(out, pf_is_placed_by_exit(spawn) ? "; make that exit lead to open floor"
                                            : "; move it to open floor");
    pf_finding_details details = at_spawn(spawn);
    details.layout = layout;
    if (node) pf_mark_as_cause(&details, node->cause);
    pf_add_finding(out, PF_RULE_SPAWN_BLOCKED, details);
}

static void report_walled_in(pf_report_builder *out, const pf_spawn *spawn) {
    say_spawn(out, spawn);
    pf_say(out, " is walled in, and cannot step off the exit that it is on; open a cell beside it");
    pf_add_finding(out, PF_RULE_SPAWN_BLOCKED, pf_at_cell(spawn->cell, spawn->object));
}

/* An LDtk border may open on to a small pocket of floor. That is a fault only if no other spawn or
 * arrival has room to move. */
pf_status pf_check_spawn_blocked(pf_report_builder *out, const pf_puzzle *puzzle,
                                 const pf_world_node *node) {
    const bool is_unchecked = puzzle->spawn_count > 0 && puzzle->usable_spawn_count == 0;
    const uint32_t layout = is_unchecked ? pf_layout_hash(puzzle) : 0;
    const pf_spawn *pocket = NULL;
    bool has_floor = false;
    for (size_t next = 0; next < puzzle->spawn_count;) {
        const pf_spawn *spawn = &puzzle->spawns[best_alternative(puzzle, NULL, &next)];
        bool is_walled_in = false;
        if (spawn->kind != PF_PLACED_SPAWN) PF_TRY(pf_is_walled_in(puzzle, spawn, &is_walled_in));
        if (spawn->positions.count == 0)
            report_blocked(out, puzzle, spawn, layout, node);
        else if (!is_walled_in)
            has_floor = true;
        else if (!spawn->over_border)
            report_walled_in(out, spawn);
        else if (!pocket)
            pocket = spawn;
    }
    if (pocket && !has_floor) report_walled_in(out, pocket);
    return PF_OK;
}

static void check_spawn_stranded(pf_report_builder *out, const pf_solution *solution) {
    const pf_puzzle *puzzle = solution->puzzle;
    for (size_t next = 0; solution->by_spawn && next < puzzle->spawn_count;) {
        const size_t best = best_alternative(puzzle, solution->by_spawn, &next);
        const pf_spawn *spawn = &puzzle->spawns[best];
        if (spawn->positions.count == 0 || solution->by_spawn[best].count > 0) continue;
        say_spawn(out, spawn);
        pf_say(out, " reaches no exit, though another spawn does; move it, or give it a way out");
        pf_add_finding(out, PF_RULE_SPAWN_STRANDED, at_spawn(spawn));
    }
}

/* ---- Exits ---- */

static void say_keys(pf_report_builder *out, const char *before, const pf_key_colour *colour,
                     const char *after) {
    pf_say(out, "%s %s%s%s", before, colour->name, *colour->name ? " " : "", after);
}

static void say_missing_key(pf_report_builder *out, const pf_solution *solution, uint32_t number) {
    const pf_locks *locks = &solution->search.partition.locks;
    const pf_key_colour *colour = &locks->colours[number];
    const pf_puzzle *puzzle = solution->puzzle;
    bool is_reached = false;
    for (size_t key = 0; key < puzzle->keys.count; key++)
        is_reached |= solution->keys_reached[key] && locks->keys[key].colour == number;
    if (colour->key_count == 0 && puzzle->carried.count > 0) {
        say_keys(out, "no", colour, "key lies in this level or is brought to it");
    } else if (colour->key_count == 0) {
        say_keys(out, "the level has no", colour, "key");
    } else if (!is_reached && colour->key_count == 1) {
        const pf_marker *key = &puzzle->keys.items[colour->first_key];
        pf_say_coloured(out, "key", key);
        pf_say(out, key->destination.entry ? " cannot be reached" : " cannot be picked up");
    } else if (!is_reached) {
        say_keys(out, "no", colour, "key can be picked up");
    } else if (colour->is_counted) {
        say_keys(out, "too few", colour, "keys can be brought");
    } else {
        say_keys(out, "no", colour, "key can be brought");
    }
    if (colour->door_count == 1) {
        pf_say(out, is_reached ? " to " : " for ");
        pf_say_named(out, "door", "", puzzle->doors.items[colour->first_door].cell);
    } else if (is_reached) {
        pf_say(out, " to the doors on the way");
    }
}

static bool has_floor(const pf_grid *grid, pf_cells cells) {
    for (size_t i = 0; i < cells.count; i++)
        if (pf_grid_get(grid, cells.items[i]).cost) return true;
    return false;
}

/* Returns whether it has also suggested a remedy. */
static bool say_cause(pf_report_builder *out, const pf_solution *solution,
                      const pf_exit_repair *repair, const bool *missing) {
    const pf_puzzle *puzzle = solution->puzzle;
    bool is_locked = false;
    for (uint32_t i = 0; missing && i < solution->search.partition.locks.colour_count; i++) {
        if (!missing[i]) continue;
        pf_say(out, is_locked ? ", and " : " is locked away: ");
        say_missing_key(out, solution, i);
        is_locked = true;
    }
    if (is_locked) {
        pf_say(out, "; put a key in front of the door");
    } else if (repair->warp) {
        pf_say(out, " lies beyond ");
        pf_say_exit(out, repair->warp);
        pf_say(out, ", which takes the player away; move that exit aside");
    } else if (!has_floor(puzzle->open, puzzle->exits.items[repair->exit].cells)) {
        const pf_cell cell = puzzle->exits.items[repair->exit].cell;
        pf_say(out, " is on a %s", pf_is_hazard(puzzle->open, cell) ? "hazard" : "solid cell");
    } else if (repair->jump.is_found) {
        pf_say(out, " is out of reach: ");
        pf_say_failed_jump(out, puzzle, repair->jump);
    } else {
        pf_say(out, " is cut off from %s spawn", puzzle->usable_spawn_count == 1 ? "the" : "every");
        if (pf_body_area(puzzle) > 1)
            pf_say(out, " for a %dx%d body", puzzle->body.width, puzzle->body.height);
    }
    return is_locked || repair->warp;
}

static void say_cells(pf_report_builder *out, pf_cells fix) {
    for (size_t i = 0; i < PF_MIN(fix.count, MAX_CELLS_NAMED); i++) {
        if (i > 0) pf_say(out, i + 1 == fix.count ? " and " : " ");
        pf_say_cell(out, fix.items[i]);
    }
    if (fix.count > MAX_CELLS_NAMED) pf_say(out, " and %zu more", fix.count - MAX_CELLS_NAMED);
}

static void say_fix(pf_report_builder *out, const pf_grid *grid, const pf_exit_repair *repair) {
    if (repair->blocks.count == 1) pf_say(out, "add a block at ");
    if (repair->blocks.count > 1) pf_say(out, "add %zu blocks at ", repair->blocks.count);
    say_cells(out, repair->blocks);
    bool covers_hazard = false;
    for (size_t i = 0; i < repair->blocks.count; i++)
        covers_hazard |= pf_is_hazard(grid, repair->blocks.items[i]);
    if (covers_hazard) pf_say(out, ", in place of any hazard there");
    if (repair->blocks.count > 0 && repair->fix.count > 0) pf_say(out, ", and ");
    if (repair->fix.count == 1) pf_say(out, "open the cell at ");
    if (repair->fix.count > 1) pf_say(out, "open the %zu cells at ", repair->fix.count);
    say_cells(out, repair->fix);
}

/* `missing` is NULL past PF_MAX_REPAIRS, where the repair has not been worked out. */
static void report_unreachable(pf_report_builder *out, const pf_solution *solution,
                               const pf_exit_repair *repair, const bool *missing,
                               const pf_world_node *node) {
    const pf_marker *exit = &solution->puzzle->exits.items[repair->exit];
    pf_say_exit(out, exit);
    if (exit->cells.count == 0) {
        pf_say(out, " is off the map; move it to open floor");
    } else {
        const bool has_remedy = say_cause(out, solution, repair, missing);
        if (repair->fix.count + repair->blocks.count > 0) {
            pf_say(out, has_remedy ? ", or " : "; ");
            say_fix(out, solution->puzzle->open, repair);
        } else if (solution->puzzle->side_view) {
            if (!has_remedy) pf_say(out, "; give it a way, such as a ladder, or move it");
        } else if (missing && !has_remedy) {
            pf_say(
                out,
                "; opening cells would not help, so look at the one-way tiles, fences, solid lines "
                "or map edges in the way");
        }
    }
    pf_finding_details details = pf_at_marker(exit);
    details.fix = repair->fix;
    details.blocks = repair->blocks;
    if (node) {
        pf_mark_as_cause(&details, node->links[repair->exit].cause);
        pf_mark_as_effect(out, &details, PF_RULE_EXIT_UNREACHABLE,
                          node->links[repair->exit].cut_off_by);
    }
    pf_add_finding(out, PF_RULE_EXIT_UNREACHABLE, details);
}

static pf_status check_exit_unreachable(pf_report_builder *out, pf_solution *solution,
                                        const pf_world_node *node) {
    pf_puzzle *puzzle = solution->puzzle;
    if (!pf_rule_is_on(out, PF_RULE_EXIT_UNREACHABLE)) return PF_OK;
    const uint32_t colours = solution->search.partition.locks.colour_count;
    pf_exit_repair *repairs =
        pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof *repairs);
    bool *missing = pf_arena_allocate(&puzzle->arena, colours, sizeof *missing);
    if (!repairs || !missing) return PF_NO_MEMORY;
    size_t count = 0;
    for (uint32_t exit = 0; exit < puzzle->exits.count; exit++)
        if (solution->exits_unreachable[exit]) repairs[count++].exit = exit;
    if (count > 0) PF_TRY(pf_find_repairs(solution, repairs, PF_MIN(count, PF_MAX_REPAIRS)));
    pf_reset_work(puzzle);
    for (size_t i = 0; i < count; i++) {
        if (i < PF_MAX_REPAIRS && colours > 0)
            PF_TRY(pf_find_missing_keys(&solution->search, repairs[i].exit, missing));
        report_unreachable(out, solution, &repairs[i], i < PF_MAX_REPAIRS ? missing : NULL, node);
    }
    return PF_OK;
}

/* Each exit is reported once, so `common` keeps only those that every spawn so far has reached.
 * `last_list` has, for each exit, the last spawn's list that held it. */
static pf_status check_exit_partial(pf_report_builder *out, const pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    if (!solution->by_spawn) return PF_OK;
    uint32_t *common = pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof *common);
    const void **last_list = pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof(void *));
    if (!common || !last_list) return PF_NO_MEMORY;
    size_t count = 0;
    for (uint32_t exit = 0; exit < puzzle->exits.count; exit++)
        if (solution->exits_reached[exit]) common[count++] = exit;
    for (size_t next = 0; next < puzzle->spawn_count;) {
        const size_t spawn = best_alternative(puzzle, solution->by_spawn, &next);
        const pf_exit_list list = solution->by_spawn[spawn];
        if (puzzle->spawns[spawn].kind == PF_ARRIVAL || list.count == 0) continue;
        if (last_list[list.items[0]] == list.items) continue;
        for (size_t i = 0; i < list.count; i++) last_list[list.items[i]] = list.items;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            if (last_list[common[i]] == list.items) {
                common[kept++] = common[i];
                continue;
            }
            pf_say_exit(out, &puzzle->exits.items[common[i]]);
            pf_say(out, " cannot be reached from ");
            say_spawn(out, &puzzle->spawns[spawn]);
            pf_say(out, ", only from another; join the two if every player needs this exit");
            pf_add_finding(out, PF_RULE_EXIT_PARTIAL,
                           pf_at_marker(&puzzle->exits.items[common[i]]));
        }
        count = kept;
    }
    return PF_OK;
}

/* ---- Traps, soft-locks and keys ---- */

/* The cell comes first, so that pf_compare_cells sorts it. */
typedef struct {
    pf_cell cell; /* the portal, the landing, or the one-way tile that the step enters or leaves */
    const pf_dead_end *dead_end;
} located_trap;

static int compare_traps(const void *one, const void *other) {
    const located_trap *a = one, *b = other;
    const int order = pf_compare_cells(one, other);
    return order ? order : (a->dead_end > b->dead_end) - (a->dead_end < b->dead_end);
}

static bool has_trap(const located_trap *traps, size_t count, pf_cell cell) {
    return bsearch(&cell, traps, count, sizeof *traps, pf_compare_cells);
}

/* A row or a column of one-way tiles is one ledge, and is reported at its first cell. */
static bool continues_ledge(const pf_grid *grid, const located_trap *traps, size_t count,
                            size_t index) {
    const pf_cell cell = traps[index].cell;
    const pf_cell earlier[] = {cell, {cell.x - 1, cell.y}, {cell.x, cell.y - 1}};
    for (size_t i = 0; i < PF_COUNT(earlier); i++)
        if (has_trap(traps, index, earlier[i])) return true;
    /* It may also run on across a seam, to an earlier cell. */
    for (int32_t down = 0; down <= 1; down++) {
        pf_cell end = cell;
        while (has_trap(traps, count, end)) end = (pf_cell){end.x + !down, end.y + down};
        if (has_trap(traps, index, pf_grid_wrapped(grid, end))) return true;
    }
    return false;
}

static void report_trap(pf_report_builder *out, const located_trap *trap, pf_markers portals) {
    const pf_transition *step = &trap->dead_end->step;
    const pf_marker *marker = step->is_link ? pf_marker_at(portals, trap->cell) : NULL;
    const pf_object *portal = marker ? marker->object : NULL;
    if (step->is_jump) {
        pf_say(out, "the %s to ", step->to.y > step->from.y ? "drop" : "jump");
        pf_say_cell(out, step->to);
    } else {
        pf_say_named(out, step->is_link ? "portal" : "one-way step", portal ? portal->name : "",
                     trap->cell);
    }
    pf_say(out, step->is_link ? " leads to " : " leads where");
    if (step->is_link) {
        pf_say_cell(out, step->to);
        pf_say(out, ", where");
    }
    pf_say(out, trap->dead_end->needs_other_keys
                    ? " a player without the right keys can reach no exit; add a way back, or "
                      "make sure that they have the keys first"
                    : " no exit can be reached; add a way back, or an exit there");
    pf_add_finding(out, PF_RULE_TRAP, pf_at_cell(trap->cell, portal));
}

static pf_status check_trap(pf_report_builder *out, const pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    located_trap *traps =
        pf_arena_allocate(&puzzle->arena, solution->dead_ends.count, sizeof *traps);
    bool *is_fallen_into =
        pf_arena_allocate(&puzzle->arena, solution->search.graph.node_count, sizeof(bool));
    if (!traps || !is_fallen_into) return PF_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < solution->dead_ends.count; i++) {
        const pf_dead_end *dead_end = &solution->dead_ends.items[i];
        const pf_transition *step = &dead_end->step;
        if (dead_end->door_count > 0 || (step->is_jump && is_fallen_into[dead_end->area])) continue;
        is_fallen_into[dead_end->area] |= step->is_jump;
        const bool enters =
            step->is_jump ||
            (!step->is_link && (pf_grid_get(puzzle->open, step->to).traits & PF_ANY_ONEWAY));
        traps[count++] = (located_trap){enters ? step->to : step->from, dead_end};
    }
    qsort(traps, count, sizeof *traps, compare_traps);
    for (size_t i = 0; i < count; i++)
        if (!continues_ledge(puzzle->open, traps, count, i))
            report_trap(out, &traps[i], puzzle->portals);
    return PF_OK;
}

static void check_soft_lock(pf_report_builder *out, const pf_solution *solution) {
    const pf_marker *doors = solution->puzzle->doors.items;
    for (size_t number = 0; number < solution->dead_ends.count; number++) {
        const pf_dead_end *dead_end = &solution->dead_ends.items[number];
        const size_t count = dead_end->door_count, skipped = count - PF_MIN(count, MAX_DOORS_NAMED);
        if (count == 0) continue;
        pf_say(out, "opening ");
        if (skipped > 0) pf_say(out, "%zu other doors", skipped);
        for (size_t i = skipped; i < count; i++) {
            if (i > 0) pf_say(out, ", then ");
            pf_say_coloured(out, "door", &doors[dead_end->doors[i]]);
        }
        pf_say(out, " leaves too few keys to reach an exit; add a key, or take a door away");
        pf_add_finding(out, PF_RULE_SOFT_LOCK, pf_at_marker(&doors[dead_end->doors[count - 1]]));
    }
}

static pf_status check_key_unreachable(pf_report_builder *out, const pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    const pf_markers keys = puzzle->keys;
    pf_reset_work(puzzle);
    for (size_t i = 0; i < keys.count && !solution->undecided.reach; i++) {
        const pf_object *button = keys.items[i].destination.entry ? keys.items[i].object : NULL;
        if (solution->keys_reached[i] || (button && i > 0 && keys.items[i - 1].object == button))
            continue;
        pf_say_coloured(out, "key", &keys.items[i]);
        pf_say(out, button ? " can never be reached" : " can never be picked up");
        pf_failed_jump jump = {0};
        if (puzzle->side_view && puzzle->work > 0)
            PF_TRY(pf_find_failed_jump(puzzle, &puzzle->key_objectives[i], &jump));
        pf_say(out, jump.is_found ? ": " : "; move it to where a player can get without it");
        if (jump.is_found) pf_say_failed_jump(out, puzzle, jump);
        pf_add_finding(out, PF_RULE_KEY_UNREACHABLE, pf_at_marker(&keys.items[i]));
    }
    return PF_OK;
}

/* An unknown cost cannot make a level impossible, so it is at most a warning. */
static void check_undecided(pf_report_builder *out, const pf_solution *solution) {
    const bool may_trap = solution->search.has_one_way_step && pf_rule_is_on(out, PF_RULE_TRAP);
    const bool may_lock = out->config->check.keys_spent && pf_rule_is_on(out, PF_RULE_SOFT_LOCK);
    const struct {
        const char *name, *wording;
        bool is_open, is_minor;
    } questions[] = {
        {"reach", "what can be reached", solution->undecided.reach, false},
        {"spawns", "which exits each spawn reaches", solution->undecided.spawns, false},
        {"traps", "whether a one-way step is a trap", solution->undecided.dead_ends && may_trap,
         false},
        {"soft-locks", "whether a player can get stuck", solution->undecided.dead_ends && may_lock,
         false},
        {"costs", "the cheapest cost of each exit", solution->undecided.costs, true},
    };
    for (size_t i = 0; i < PF_COUNT(questions); i++) {
        if (!questions[i].is_open) continue;
        pf_say(out,
               "the keys, doors and one-way steps allow too many orders to work out %s; split the "
               "level, or leave fewer of them within reach at once",
               questions[i].wording);
        const uint32_t layout = solution->undecided.reach ? pf_layout_hash(solution->puzzle) : 0;
        pf_add_finding(out, PF_RULE_UNDECIDED,
                       (pf_finding_details){.question = questions[i].name,
                                            .layout = layout,
                                            .is_at_most_warning = questions[i].is_minor});
    }
}

/* ---- All that a solution decides ---- */

pf_status pf_check_solution(pf_report_builder *out, pf_solution *solution,
                            const pf_world_node *node) {
    PF_TRY(check_exit_unreachable(out, solution, node));
    check_spawn_stranded(out, solution);
    PF_TRY(check_exit_partial(out, solution));
    PF_TRY(check_trap(out, solution));
    check_soft_lock(out, solution);
    PF_TRY(check_key_unreachable(out, solution));
    check_undecided(out, solution);
    return PF_OK;
}
