#include <stdlib.h>

#include "check/puzzle/cell_list.h"
#include "check/rules/rules.h"

enum { MOST_DOORS_SAID = 64 };

/* The cell to blame: the portal, or the one-way tile that the step enters or leaves. */
static pf_cell trap_cell(const pf_grid *grid, const pf_crossing *step) {
    const bool enters = !step->is_link && (pf_grid_get(grid, step->to).traits & PF_ANY_ONEWAY);
    return enters ? step->to : step->from;
}

/* It begins with its cell, so that pf_compare_cells sorts it. */
typedef struct {
    pf_cell cell;
    const pf_dead_end *dead_end;
} trap;

static int trap_order(const void *one, const void *other) {
    const trap *a = one, *b = other;
    const int order = pf_compare_cells(one, other);
    return order ? order : (a->dead_end > b->dead_end) - (a->dead_end < b->dead_end);
}

/* A row or a column of one-way tiles is one ledge, and is reported at its first cell. */
static bool continues_ledge(const trap *traps, size_t index) {
    const pf_cell cell = traps[index].cell;
    const pf_cell earlier[] = {cell, {cell.x - 1, cell.y}, {cell.x, cell.y - 1}};
    for (size_t i = 0; i < PF_COUNT(earlier); i++)
        if (bsearch(&earlier[i], traps, index, sizeof *traps, pf_compare_cells)) return true;
    return false;
}

static void report_trap(pf_reporter *out, const trap *found, pf_markers portals) {
    const pf_crossing *step = &found->dead_end->step;
    const pf_marker *marker = step->is_link ? pf_marker_at(portals, found->cell) : NULL;
    const pf_object *portal = marker ? marker->object : NULL;
    pf_say_thing(out, step->is_link ? "portal" : "one-way step", portal ? portal->name : "",
                 found->cell);
    if (step->is_link) {
        pf_say(out, " leads to ");
        pf_say_cell(out, step->to);
        pf_say(out, ", where");
    } else {
        pf_say(out, " leads where");
    }
    pf_say(out, found->dead_end->escapable
                    ? " a player without the right keys can reach no exit; add a way back, or "
                      "make sure that they have the keys first"
                    : " no exit can be reached; add a way back, or an exit there");
    pf_report_finding(out, PF_RULE_TRAP, pf_focus_on(found->cell, portal));
}

pf_status pf_rule_trap(pf_reporter *out, const pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    if (solution->dead_ends.count == 0) return PF_OK;
    trap *traps = pf_arena_allocate(&puzzle->arena, solution->dead_ends.count, sizeof *traps);
    if (!traps) return PF_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < solution->dead_ends.count; i++) {
        const pf_dead_end *dead_end = &solution->dead_ends.items[i];
        if (dead_end->door_count == 0)
            traps[count++] = (trap){trap_cell(puzzle->open, &dead_end->step), dead_end};
    }
    qsort(traps, count, sizeof *traps, trap_order);
    for (size_t i = 0; i < count; i++)
        if (!continues_ledge(traps, i)) report_trap(out, &traps[i], puzzle->portals);
    return PF_OK;
}

static void report_soft_lock(pf_reporter *out, const pf_marker *doors,
                             const pf_dead_end *dead_end) {
    const size_t count = dead_end->door_count, skipped = count - PF_MIN(count, MOST_DOORS_SAID);
    pf_say(out, "opening ");
    if (skipped > 0) pf_say(out, "%zu other doors", skipped);
    for (size_t i = skipped; i < count; i++) {
        if (i > 0) pf_say(out, ", then ");
        pf_say_coloured(out, "door", &doors[dead_end->doors[i]]);
    }
    pf_say(out, " leaves too few keys to reach an exit; add a key, or take a door away");
    const pf_marker *last = &doors[dead_end->doors[count - 1]];
    pf_report_finding(out, PF_RULE_SOFT_LOCK, pf_focus_on(last->cell, last->object));
}

void pf_rule_soft_lock(pf_reporter *out, const pf_solution *solution) {
    for (size_t i = 0; i < solution->dead_ends.count; i++)
        if (solution->dead_ends.items[i].door_count > 0)
            report_soft_lock(out, solution->puzzle->doors.items, &solution->dead_ends.items[i]);
}

void pf_rule_key_unreachable(pf_reporter *out, const pf_solution *solution) {
    const pf_markers keys = solution->puzzle->keys;
    for (size_t i = 0; i < keys.count && !solution->unknown.reach; i++) {
        if (solution->keys_reached[i]) continue;
        pf_say_coloured(out, "key", &keys.items[i]);
        pf_say(out, " can never be picked up; move it to where a player can get without it");
        pf_report_finding(out, PF_RULE_KEY_UNREACHABLE,
                          pf_focus_on(keys.items[i].cell, keys.items[i].object));
    }
}

static void report_undecided(pf_reporter *out, const char *question, const char *wording,
                             pf_severity most) {
    pf_say(out,
           "the keys, doors and one-way steps allow too many orders to work out %s; split the "
           "level, or leave fewer of them within reach at once",
           wording);
    pf_report_finding_as(out, PF_RULE_UNDECIDED,
                         PF_MIN(pf_rule_severity(out, PF_RULE_UNDECIDED), most),
                         (pf_focus){.question = question});
}

/* An unknown cost cannot make a level impossible, so it is at most a warning. */
void pf_rule_undecided(pf_reporter *out, const pf_solution *solution) {
    const bool may_trap =
        solution->explorer.has_one_way_edge && pf_rule_severity(out, PF_RULE_TRAP);
    const bool may_soft_lock =
        out->config->check.keys_spent && pf_rule_severity(out, PF_RULE_SOFT_LOCK);
    if (solution->unknown.reach)
        report_undecided(out, "reach", "what can be reached", PF_SEVERITY_ERROR);
    if (solution->unknown.spawns)
        report_undecided(out, "spawns", "which exits each spawn reaches", PF_SEVERITY_ERROR);
    if (solution->unknown.dead_ends && may_trap)
        report_undecided(out, "traps", "whether a one-way step is a trap", PF_SEVERITY_ERROR);
    if (solution->unknown.dead_ends && may_soft_lock)
        report_undecided(out, "soft-locks", "whether a player can get stuck", PF_SEVERITY_ERROR);
    if (solution->unknown.costs)
        report_undecided(out, "costs", "the cheapest cost of each exit", PF_SEVERITY_WARNING);
}
