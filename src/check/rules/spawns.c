#include "check/rules/rules.h"

static void say_spawn(pf_reporter *out, const pf_spawn *spawn) {
    if (spawn->kind != PF_ARRIVED) {
        pf_say_thing(out, spawn->kind == PF_PLACED ? "spawn" : "[check] start",
                     spawn->object ? spawn->object->name : "", spawn->cell);
        return;
    }
    pf_say_thing(out, "arrival", "", spawn->cell);
    pf_say(out, " (by the exit at %lld,%lld in \"%s\")", spawn->from.x, spawn->from.y,
           spawn->from.level);
}

void pf_rule_no_spawn(pf_reporter *out, bool is_linked) {
    if (!is_linked)
        pf_say(out,
               "the level has no spawn; place one, or say what marks it with `spawn` in [tiles]");
    else if (out->config->check.start_at_arrivals)
        pf_say(out, "the level has no spawn, and no exit leads here; place a spawn, or link to it");
    else
        pf_say(out,
               "the level has no spawn, and no exit that can be reached arrives here; mend the "
               "way in, or say where the world begins with `start` in [check]");
    pf_report_finding(out, PF_RULE_NO_SPAWN, (pf_focus){0});
}

static void say_why_blocked(pf_reporter *out, const pf_puzzle *puzzle, const pf_spawn *spawn) {
    if (!pf_puzzle_holds(puzzle, spawn->cell))
        pf_say(out, " is off the map, which is %dx%d", puzzle->width, puzzle->height);
    else if (pf_grid_get(puzzle->grid, spawn->cell).cost)
        pf_say(out, " has no room for a %dx%d body", puzzle->body, puzzle->body);
    else
        pf_say(out, " is on %s",
               pf_marker_at(puzzle->doors, spawn->cell) ? "a shut door" : "a solid cell");
}

void pf_rule_spawn_blocked(pf_reporter *out, const pf_puzzle *puzzle) {
    for (size_t i = 0; i < puzzle->spawn_count; i++) {
        const pf_spawn *spawn = &puzzle->spawns[i];
        if (spawn->spots.count > 0) continue;
        say_spawn(out, spawn);
        say_why_blocked(out, puzzle, spawn);
        pf_say(out, spawn->kind == PF_ARRIVED ? "; make that exit lead to open floor"
                                              : "; move it to open floor");
        pf_report_finding(out, PF_RULE_SPAWN_BLOCKED, pf_focus_on(spawn->cell, spawn->object));
    }
}

void pf_rule_spawn_stranded(pf_reporter *out, const pf_solution *solution) {
    const pf_puzzle *puzzle = solution->puzzle;
    for (size_t i = 0; solution->by_spawn && i < puzzle->spawn_count; i++) {
        const pf_spawn *spawn = &puzzle->spawns[i];
        if (spawn->spots.count == 0 || solution->by_spawn[i].count > 0) continue;
        say_spawn(out, spawn);
        pf_say(out, " reaches no exit, though another spawn does; move it, or give it a way out");
        pf_report_finding(out, PF_RULE_SPAWN_STRANDED, pf_focus_on(spawn->cell, spawn->object));
    }
}

static void report_partial(pf_reporter *out, const pf_marker *exit, const pf_spawn *spawn) {
    pf_say_thing(out, "exit", exit->name, exit->cell);
    pf_say(out, " cannot be reached from ");
    say_spawn(out, spawn);
    pf_say(out, ", only from another; join the two if every player needs this exit");
    pf_report_finding(out, PF_RULE_EXIT_PARTIAL, pf_focus_on(exit->cell, exit->object));
}

/* Each exit is reported once, so only those that every spawn so far has reached are looked at. */
pf_status pf_rule_exit_partial(pf_reporter *out, const pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    if (!solution->by_spawn) return PF_OK;
    uint32_t *common = pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof *common);
    const void **last_list = pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof(void *));
    if (!common || !last_list) return PF_NO_MEMORY;
    size_t count = 0;
    for (uint32_t exit = 0; exit < puzzle->exits.count; exit++)
        if (solution->exits_reached[exit]) common[count++] = exit;
    for (size_t spawn = 0; spawn < puzzle->spawn_count; spawn++) {
        const pf_exit_list list = solution->by_spawn[spawn];
        if (puzzle->spawns[spawn].kind == PF_ARRIVED || list.count == 0) continue;
        if (last_list[list.items[0]] == list.items) continue;
        for (size_t i = 0; i < list.count; i++) last_list[list.items[i]] = list.items;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            if (last_list[common[i]] == list.items)
                common[kept++] = common[i];
            else
                report_partial(out, &puzzle->exits.items[common[i]], &puzzle->spawns[spawn]);
        }
        count = kept;
    }
    return PF_OK;
}
