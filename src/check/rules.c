/* One function for each rule, and the order in which a level is put through them. */
#include "check/rules.h"

#include <stdlib.h>

#include "check/solver/repair.h"

enum { MAX_CELLS_NAMED = 4, MAX_DOORS_NAMED = 64 };

static const pf_finding_details WHOLE_LEVEL = {0};

static pf_finding_details at_marker(const pf_marker *marker) {
    return pf_at_cell(marker->cell, marker->object);
}

static void say_exit(pf_report_builder *out, const pf_marker *exit) {
    pf_say_named(out, "exit", exit->name, exit->cell);
}

/* One step of FNV-1a, taking a whole value at a time. Baselines store the result. */
static uint32_t mix(uint32_t hash, uint32_t value) {
    return (hash ^ value) * 16777619U;
}

static uint32_t mix_markers(uint32_t hash, pf_markers markers) {
    for (size_t i = 0; i < markers.count; i++)
        hash = mix(mix(hash, (uint32_t)markers.items[i].cell.x), (uint32_t)markers.items[i].cell.y);
    return mix(hash, (uint32_t)markers.count);
}

/* For a finding that leaves the level unchecked: see pf_finding's `layout`. */
static uint32_t layout_hash(const pf_puzzle *puzzle) {
    uint32_t hash = mix(2166136261U, (uint32_t)puzzle->width);
    for (int32_t y = 0; y < puzzle->height; y++)
        for (int32_t x = 0; x < puzzle->width; x++) {
            const pf_terrain terrain = pf_grid_get(puzzle->grid, (pf_cell){x, y});
            hash = mix(hash, terrain.cost ? 1U + (terrain.traits & PF_ANY_ONEWAY) : 0);
        }
    const pf_markers markers[] = {puzzle->exits, puzzle->keys, puzzle->doors, puzzle->portals};
    for (size_t i = 0; i < PF_COUNT(markers); i++) hash = mix_markers(hash, markers[i]);
    return PF_MAX(hash, 1);
}

/* ---- Autodetection ---- */

static pf_status check_unsure(pf_report_builder *out, pf_level *level) {
    pf_autodetection found = {0};
    if (!out->map->from_editor) return PF_OK;
    PF_TRY(pf_level_autodetection(level, &out->arena, &found));
    const char **guesses = pf_arena_allocate(&out->arena, found.guesses.count, sizeof *guesses);
    if (!guesses) return PF_NO_MEMORY;
    out->report.guesses = guesses;
    for (size_t i = 0; i < found.guesses.count; i++)
        guesses[out->report.guess_count++] = pf_report_string(out, found.guesses.items[i]);
    for (size_t i = 0; i < found.ambiguity_count; i++) {
        const pf_object *object = found.ambiguities[i].object;
        pf_say(out, "%s", found.ambiguities[i].message);
        pf_text_add_string(&out->target, found.ambiguities[i].message);
        pf_add_finding(out, PF_RULE_UNSURE,
                       object ? pf_at_cell(object->anchor, object) : WHOLE_LEVEL);
    }
    return PF_OK;
}

/* ---- Spawns ---- */

static void say_spawn(pf_report_builder *out, const pf_spawn *spawn) {
    if (spawn->kind != PF_ARRIVAL) {
        pf_say_named(out, spawn->kind == PF_PLACED_SPAWN ? "spawn" : "[check] start",
                     spawn->object ? spawn->object->name : "", spawn->cell);
        return;
    }
    pf_say_named(out, "arrival", "", spawn->cell);
    pf_say(out, " (by the exit at %lld,%lld in \"%s\")", spawn->from.x, spawn->from.y,
           spawn->from.level);
}

static void report_no_spawn(pf_report_builder *out, const pf_puzzle *puzzle,
                            const pf_world_node *node) {
    pf_say(out, "the level has no spawn");
    if (!node)
        pf_say(out, "; place one, or say what marks it with `spawn` in [tiles]");
    else if (out->config->check.start_at_arrivals && !node->arrivals->next)
        pf_say(out, ", and no exit leads here; place a spawn, or link to it");
    else
        pf_say(out, ", and no exit that can be reached arrives here; fix the way in, or say where "
                    "the world begins with `start` in [check]");
    pf_add_finding(out, PF_RULE_NO_SPAWN, (pf_finding_details){.layout = layout_hash(puzzle)});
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
                           uint32_t layout) {
    say_spawn(out, spawn);
    if (!pf_map_holds(out->map, spawn->cell))
        pf_say(out, " is off the map, which is %dx%d", puzzle->width, puzzle->height);
    else if (pf_grid_get(puzzle->grid, spawn->cell).cost)
        pf_say(out, " has no room for a %dx%d body", puzzle->body, puzzle->body);
    else
        pf_say(out, " is on %s",
               pf_marker_at(puzzle->doors, spawn->cell) ? "a shut door" : "a solid cell");
    pf_say(out, spawn->kind == PF_ARRIVAL ? "; make that exit lead to open floor"
                                          : "; move it to open floor");
    pf_finding_details details = pf_at_cell(spawn->cell, spawn->object);
    details.layout = layout;
    pf_add_finding(out, PF_RULE_SPAWN_BLOCKED, details);
}

static void report_walled_in(pf_report_builder *out, const pf_spawn *spawn) {
    say_spawn(out, spawn);
    pf_say(out, " is walled in, and cannot step off the exit that it is on; open a cell beside it");
    pf_add_finding(out, PF_RULE_SPAWN_BLOCKED, pf_at_cell(spawn->cell, spawn->object));
}

/* An LDtk border may open on to a small pocket of floor. That is a fault only if no other spawn or
 * arrival has room to move. */
static pf_status check_spawn_blocked(pf_report_builder *out, const pf_puzzle *puzzle) {
    const bool is_unchecked = puzzle->spawn_count > 0 && puzzle->usable_spawn_count == 0;
    const uint32_t layout = is_unchecked ? layout_hash(puzzle) : 0;
    const pf_spawn *pocket = NULL;
    bool has_floor = false;
    for (size_t next = 0; next < puzzle->spawn_count;) {
        const pf_spawn *spawn = &puzzle->spawns[best_alternative(puzzle, NULL, &next)];
        bool is_walled_in = false;
        if (spawn->kind != PF_PLACED_SPAWN) PF_TRY(pf_is_walled_in(puzzle, spawn, &is_walled_in));
        if (spawn->positions.count == 0)
            report_blocked(out, puzzle, spawn, layout);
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
        pf_add_finding(out, PF_RULE_SPAWN_STRANDED, pf_at_cell(spawn->cell, spawn->object));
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
        pf_say_coloured(out, "key", &puzzle->keys.items[colour->first_key]);
        pf_say(out, " cannot be picked up");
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
        say_exit(out, repair->warp);
        pf_say(out, ", which takes the player away; move that exit aside");
    } else if (!has_floor(puzzle->open, puzzle->exits.items[repair->exit].cells)) {
        pf_say(out, " is on a solid cell");
    } else {
        pf_say(out, " is cut off from %s spawn", puzzle->usable_spawn_count == 1 ? "the" : "every");
        if (puzzle->body > 1) pf_say(out, " for a %dx%d body", puzzle->body, puzzle->body);
    }
    return is_locked || repair->warp;
}

static void say_fix(pf_report_builder *out, pf_cells fix) {
    if (fix.count == 1)
        pf_say(out, "open the cell at ");
    else
        pf_say(out, "open the %zu cells at ", fix.count);
    for (size_t i = 0; i < PF_MIN(fix.count, MAX_CELLS_NAMED); i++) {
        if (i > 0) pf_say(out, i + 1 == fix.count ? " and " : " ");
        pf_say_cell(out, fix.items[i]);
    }
    if (fix.count > MAX_CELLS_NAMED) pf_say(out, " and %zu more", fix.count - MAX_CELLS_NAMED);
}

/* `missing` is NULL past PF_MAX_REPAIRS, where the repair has not been worked out. */
static void report_unreachable(pf_report_builder *out, const pf_solution *solution,
                               const pf_exit_repair *repair, const bool *missing) {
    const pf_marker *exit = &solution->puzzle->exits.items[repair->exit];
    say_exit(out, exit);
    if (exit->cells.count == 0) {
        pf_say(out, " is off the map; move it to open floor");
    } else {
        const bool has_remedy = say_cause(out, solution, repair, missing);
        if (repair->fix.count > 0) {
            pf_say(out, has_remedy ? ", or " : "; ");
            say_fix(out, repair->fix);
        } else if (missing && !has_remedy) {
            pf_say(
                out,
                "; opening cells would not help, so look at the one-way tiles, fences, solid lines "
                "or map edges in the way");
        }
    }
    pf_finding_details details = at_marker(exit);
    details.fix = repair->fix;
    pf_add_finding(out, PF_RULE_EXIT_UNREACHABLE, details);
}

static pf_status check_exit_unreachable(pf_report_builder *out, pf_solution *solution) {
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
        report_unreachable(out, solution, &repairs[i], i < PF_MAX_REPAIRS ? missing : NULL);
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
            say_exit(out, &puzzle->exits.items[common[i]]);
            pf_say(out, " cannot be reached from ");
            say_spawn(out, &puzzle->spawns[spawn]);
            pf_say(out, ", only from another; join the two if every player needs this exit");
            pf_add_finding(out, PF_RULE_EXIT_PARTIAL, at_marker(&puzzle->exits.items[common[i]]));
        }
        count = kept;
    }
    return PF_OK;
}

/* ---- Traps, soft-locks and keys ---- */

/* The cell comes first, so that pf_compare_cells sorts it. */
typedef struct {
    pf_cell cell; /* the portal, or the one-way tile that the step enters or leaves */
    const pf_dead_end *dead_end;
} located_trap;

static int compare_traps(const void *one, const void *other) {
    const located_trap *a = one, *b = other;
    const int order = pf_compare_cells(one, other);
    return order ? order : (a->dead_end > b->dead_end) - (a->dead_end < b->dead_end);
}

/* A row or a column of one-way tiles is one ledge, and is reported at its first cell. */
static bool continues_ledge(const located_trap *traps, size_t index) {
    const pf_cell cell = traps[index].cell;
    const pf_cell earlier[] = {cell, {cell.x - 1, cell.y}, {cell.x, cell.y - 1}};
    for (size_t i = 0; i < PF_COUNT(earlier); i++)
        if (bsearch(&earlier[i], traps, index, sizeof *traps, pf_compare_cells)) return true;
    return false;
}

static void report_trap(pf_report_builder *out, const located_trap *trap, pf_markers portals) {
    const pf_transition *step = &trap->dead_end->step;
    const pf_marker *marker = step->is_link ? pf_marker_at(portals, trap->cell) : NULL;
    const pf_object *portal = marker ? marker->object : NULL;
    pf_say_named(out, step->is_link ? "portal" : "one-way step", portal ? portal->name : "",
                 trap->cell);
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
    if (!traps) return PF_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < solution->dead_ends.count; i++) {
        const pf_dead_end *dead_end = &solution->dead_ends.items[i];
        const pf_transition *step = &dead_end->step;
        const bool enters =
            !step->is_link && (pf_grid_get(puzzle->open, step->to).traits & PF_ANY_ONEWAY);
        if (dead_end->door_count == 0)
            traps[count++] = (located_trap){enters ? step->to : step->from, dead_end};
    }
    qsort(traps, count, sizeof *traps, compare_traps);
    for (size_t i = 0; i < count; i++)
        if (!continues_ledge(traps, i)) report_trap(out, &traps[i], puzzle->portals);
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
        pf_add_finding(out, PF_RULE_SOFT_LOCK, at_marker(&doors[dead_end->doors[count - 1]]));
    }
}

static void check_key_unreachable(pf_report_builder *out, const pf_solution *solution) {
    const pf_markers keys = solution->puzzle->keys;
    for (size_t i = 0; i < keys.count && !solution->undecided.reach; i++) {
        if (solution->keys_reached[i]) continue;
        pf_say_coloured(out, "key", &keys.items[i]);
        pf_say(out, " can never be picked up; move it to where a player can get without it");
        pf_add_finding(out, PF_RULE_KEY_UNREACHABLE, at_marker(&keys.items[i]));
    }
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
        const uint32_t layout = solution->undecided.reach ? layout_hash(solution->puzzle) : 0;
        pf_add_finding(out, PF_RULE_UNDECIDED,
                       (pf_finding_details){.question = questions[i].name,
                                            .layout = layout,
                                            .is_at_most_warning = questions[i].is_minor});
    }
}

/* ---- Links ---- */

const char *pf_link_fault(const pf_world_link *link) {
    for (size_t i = 0; link->arrivals && i < link->target->node_count; i++) {
        const pf_arrival *arrival = link->arrivals[i];
        if (arrival && arrival->fault) return arrival->fault;
        if (arrival && arrival->is_blocked)
            return "has no open floor there for a player to arrive on; correct the link, or open "
                   "the way";
    }
    return link->fault;
}

static void say_broken_destination(pf_report_builder *out, const pf_world_link *link) {
    const pf_destination *to = &link->to;
    pf_text_add_string(&out->target, to->level);
    if (to->entry) pf_text_format(&out->target, " %s", to->entry);
    if (!link->fault && to->entry) pf_say(out, "\"%s\" in ", to->entry);
    if (!link->fault && !to->entry && to->has_cell) pf_say(out, "a cell in ");
    pf_say(out, "the level \"%s\", which %s", to->level, pf_link_fault(link));
}

static bool is_broken(const pf_world_link *link) {
    return link->to.missing || pf_link_fault(link);
}

static bool is_broken_for_first_agent(const pf_world_level *level, const pf_marker *exit) {
    const pf_world_node *first = level->nodes;
    for (const pf_world_link *link = first->links; link < first->links + first->exits.count; link++)
        if (link->exit->object == exit->object && pf_cells_equal(link->exit->cell, exit->cell))
            return is_broken(link);
    return false;
}

static void check_exit_links(pf_report_builder *out, const pf_world_node *node) {
    for (const pf_world_link *link = node->links; link < node->links + node->exits.count; link++) {
        if (!is_broken(link)) continue;
        if (node != node->owner->nodes && is_broken_for_first_agent(node->owner, link->exit))
            continue;
        say_exit(out, link->exit);
        if (link->to.missing) {
            pf_text_add_string(&out->target, link->to.missing);
            pf_say(out,
                   " leads nowhere: its property \"%s\" is missing, or is not in the form that "
                   "the config's `exit` captures; set it or, if this is only a place to arrive, "
                   "add the term prop.%s to that selector",
                   link->to.missing, link->to.missing);
        } else {
            pf_say(out, " leads to ");
            say_broken_destination(out, link);
        }
        pf_add_finding(out, PF_RULE_LINK_BROKEN, at_marker(link->exit));
    }
}

/* One class of teleporter may be both a portal and an exit, so as to lead to other levels too. */
static bool leads_to_a_level(const pf_puzzle *puzzle, const pf_marker *portal) {
    if (!puzzle->warp_position_at || portal->cells.count == 0) return false;
    uint32_t entry = puzzle->warp_position_at[pf_puzzle_index(puzzle, portal->cell)];
    for (; entry; entry = puzzle->warp_positions[entry - 1].next)
        if (puzzle->exits.items[puzzle->warp_positions[entry - 1].exit].object == portal->object)
            return true;
    return false;
}

static void check_portal_links(pf_report_builder *out, const pf_puzzle *puzzle) {
    for (size_t i = 0; i < puzzle->portals.count; i++) {
        const pf_marker *portal = &puzzle->portals.items[i];
        const pf_destination *to = &portal->destination;
        if (!to->entry || !*to->entry || to->has_cell || leads_to_a_level(puzzle, portal)) continue;
        pf_text_add_string(&out->target, to->entry);
        pf_say_named(out, "portal", portal->object ? portal->object->name : "", portal->cell);
        pf_say(out,
               " leads to the object %s, which is not on this level; correct its target or, if "
               "it leads to another level, make it an exit",
               to->entry);
        pf_add_finding(out, PF_RULE_LINK_BROKEN, at_marker(portal));
    }
}

static pf_status check_disconnected(pf_report_builder *out, const pf_world_node *node,
                                    pf_arena *arena) {
    uint32_t *sizes = pf_arena_allocate(arena, node->exits.count, sizeof *sizes), largest = 0;
    if (!sizes) return PF_NO_MEMORY;
    for (size_t i = 0; i < node->exits.count; i++)
        if (node->links[i].component != PF_ABSENT) sizes[node->links[i].component]++;
    for (uint32_t i = 0; i < node->exits.count; i++)
        if (sizes[i] > sizes[largest]) largest = i;
    for (uint32_t i = 0; i < node->exits.count; i++) {
        if (sizes[i] == 0 || i == largest) continue;
        pf_say(out, "no walk through the world joins ");
        say_exit(out, &node->exits.items[i]);
        pf_say(out, " to ");
        say_exit(out, &node->exits.items[largest]);
        pf_say(out, "; open a way between these two parts of the level");
        pf_add_finding(out, PF_RULE_DISCONNECTED, at_marker(&node->exits.items[i]));
    }
    return PF_OK;
}

/* Whether a longer search of the world could have changed this level's findings. */
static bool depends_on_world(const pf_world_node *node) {
    for (const pf_arrival *arrival = node->arrivals; arrival; arrival = arrival->next)
        if (!arrival->is_reached && !arrival->fault) return true;
    for (size_t i = 0; i < node->exits.count; i++)
        if (node->links[i].component != 0) return true;
    return node->door_colour_count > 0;
}

/* A border is made from its neighbour's floor, so it alone cannot be broken. */
static void check_unfollowed_links(pf_report_builder *out, const pf_world_node *node) {
    bool has_any = false, may_be_broken = false;
    for (const pf_world_link *link = node->links; link < node->links + node->exits.count; link++) {
        if (!link->to.level || link->target) continue;
        has_any = true;
        may_be_broken |= !pf_is_border_exit(link->exit);
    }
    if (!has_any) return;
    pf_say(out, "the exits to other levels were not followed, because this level was checked "
                "with no files to read; check it from its file");
    pf_add_finding(out, PF_RULE_UNDECIDED,
                   (pf_finding_details){.question = "links", .is_at_most_warning = !may_be_broken});
}

static pf_status check_world_node(pf_report_builder *out, const pf_world_node *node,
                                  pf_puzzle *puzzle) {
    if (node->owner->reads_no_files && node == node->owner->nodes)
        check_unfollowed_links(out, node);
    if (!node->owner->is_undecided) return check_disconnected(out, node, &puzzle->arena);
    if (!depends_on_world(node)) return PF_OK;
    pf_say(out, "the world allows too many sets of keys to work out where a player can arrive in "
                "this level, and with which; offer fewer choices between keys");
    pf_add_finding(out, PF_RULE_UNDECIDED,
                   (pf_finding_details){.question = "world", .layout = layout_hash(puzzle)});
    return PF_OK;
}

pf_status pf_check_config(const pf_allocator *allocator, const pf_config *config,
                          const pf_world_link *const *starts, const bool *matched,
                          pf_report **report) {
    pf_report_builder out;
    pf_report_begin(&out, allocator, config->name ? config->name : "config", "", config);
    for (size_t i = 0; i < config->check.start_count; i++) {
        if (!starts[i] || !pf_link_fault(starts[i])) continue;
        pf_say(&out, "`start` names ");
        say_broken_destination(&out, starts[i]);
        pf_add_finding(&out, PF_RULE_LINK_BROKEN,
                       (pf_finding_details){.line = config->check.starts[i].line});
    }
    for (size_t i = 0; matched && i < config->selectors.count; i++) {
        const pf_rule *selector = config->selectors.items[i];
        if (matched[i]) continue;
        pf_say(&out,
               "`%s` matches nothing in any level checked; compare its spelling with what "
               "`pathfind info` lists",
               selector->text);
        pf_add_finding(&out, PF_RULE_UNUSED_SELECTOR, (pf_finding_details){.line = selector->line});
    }
    return pf_report_finish(&out, PF_OK, report);
}

/* ---- A level ---- */

typedef struct {
    pf_report_builder out;
    const pf_world_level *linked;
    bool lacks_spawn; /* the first agent has none, so it is not reported for the others */
} level_check;

/* `solution` is zeroed if there was no spawn to solve from. */
static pf_status list_exits(pf_report_builder *out, pf_markers exits, const pf_solution *solution) {
    pf_exit_report *listed = pf_arena_allocate(&out->arena, exits.count, sizeof *listed);
    if (!listed) return PF_NO_MEMORY;
    for (size_t i = 0; i < exits.count; i++)
        listed[i] = (pf_exit_report){.cell = exits.items[i].cell,
                                     .name = pf_report_string(out, exits.items[i].name),
                                     .reachable = solution->puzzle && solution->exits_reached[i],
                                     .cost = solution->puzzle ? solution->costs[i] : -1};
    out->report.exits = listed;
    out->report.exit_count = exits.count;
    return PF_OK;
}

static pf_status check_solution(pf_report_builder *out, pf_solution *solution) {
    PF_TRY(check_exit_unreachable(out, solution));
    check_spawn_stranded(out, solution);
    PF_TRY(check_exit_partial(out, solution));
    PF_TRY(check_trap(out, solution));
    check_soft_lock(out, solution);
    check_key_unreachable(out, solution);
    check_undecided(out, solution);
    return PF_OK;
}

static pf_status check_puzzle(level_check *check, pf_puzzle *puzzle, size_t agent) {
    pf_report_builder *out = &check->out;
    const pf_world_node *node = check->linked ? &check->linked->nodes[agent] : NULL;
    out->agent = pf_report_string(out, puzzle->profile->name);
    PF_TRY(pf_add_placed_spawns(puzzle));
    if (node) PF_TRY(pf_add_arrivals(node, puzzle));
    if (puzzle->spawn_count == 0 && !check->lacks_spawn) report_no_spawn(out, puzzle, node);
    if (agent == 0) check->lacks_spawn = puzzle->spawn_count == 0;
    if (agent == 0 && puzzle->exits.count == 0) {
        pf_say(out,
               "the level has no exit; place one, or say what marks it with `exit` in [tiles]");
        pf_add_finding(out, PF_RULE_NO_EXIT, WHOLE_LEVEL);
    }
    if (node) check_exit_links(out, node);
    if (agent == 0) check_portal_links(out, puzzle);
    PF_TRY(check_spawn_blocked(out, puzzle));

    pf_solution solution = {0};
    pf_status status =
        puzzle->usable_spawn_count > 0 ? pf_solve(&solution, puzzle, NULL, NULL) : PF_OK;
    if (status == PF_OK && agent == 0) status = list_exits(out, puzzle->exits, &solution);
    if (status == PF_OK && solution.puzzle) status = check_solution(out, &solution);
    pf_solution_free(&solution);
    return status == PF_OK && node ? check_world_node(out, node, puzzle) : status;
}

static pf_status check_agent(level_check *check, pf_level *level, const char *name, size_t agent) {
    pf_puzzle puzzle;
    pf_error error;
    pf_status status = pf_puzzle_init(&puzzle, level, name, &error);
    if (status == PF_OK) {
        status = check_puzzle(check, &puzzle, agent);
    } else if (status != PF_NO_MEMORY) {
        check->out.agent = pf_report_string(&check->out, name);
        pf_add_error_finding(&check->out, &error);
        status = PF_OK;
    }
    pf_puzzle_free(&puzzle);
    return status;
}

pf_status pf_check_level(pf_level *level, const pf_world_level *linked, const char *only_agent,
                         pf_report **report) {
    const pf_config *config = pf_level_config(level);
    level_check check = {.linked = linked};
    pf_report_begin_level(&check.out, level);
    pf_status status = check_unsure(&check.out, level);
    for (size_t i = 0; i < pf_checked_agent_count(config, only_agent) && status == PF_OK; i++)
        status = check_agent(&check, level, pf_checked_agent(config, only_agent, i), i);
    return pf_report_finish(&check.out, status, report);
}
