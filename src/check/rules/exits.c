#include "check/repair/repair.h"
#include "check/rules/rules.h"

enum { MOST_CELLS_SAID = 4 };

void pf_rule_no_exit(pf_reporter *out) {
    pf_say(out, "the level has no exit; place one, or say what marks it with `exit` in [tiles]");
    pf_report_finding(out, PF_RULE_NO_EXIT, (pf_focus){0});
}

static void say_keys(pf_reporter *out, const pf_colour *colour, const char *noun) {
    pf_say(out, "%s%s%s", colour->name, *colour->name ? " " : "", noun);
}

static uint32_t count_keys_reached(const pf_solution *solution, uint32_t colour) {
    uint32_t count = 0;
    for (size_t key = 0; key < solution->puzzle->keys.count; key++)
        count += solution->keys_reached[key] &&
                 solution->explorer.layout.locks.keys[key].colour == colour;
    return count;
}

static void say_missing_key(pf_reporter *out, const pf_solution *solution, uint32_t number) {
    const pf_colour *colour = &solution->explorer.layout.locks.colours[number];
    const pf_puzzle *puzzle = solution->puzzle;
    const uint32_t reached = count_keys_reached(solution, number);
    if (colour->key_count == 0 && puzzle->carried.count > 0) {
        pf_say(out, "no ");
        say_keys(out, colour, "key lies in this level or is brought to it");
    } else if (colour->key_count == 0) {
        pf_say(out, "the level has no ");
        say_keys(out, colour, "key");
    } else if (reached == 0 && colour->key_count == 1) {
        pf_say_coloured(out, "key", &puzzle->keys.items[colour->first_key]);
        pf_say(out, " cannot be picked up");
    } else if (reached == 0) {
        pf_say(out, "no ");
        say_keys(out, colour, "key can be picked up");
    } else {
        pf_say(out, colour->counted ? "too few " : "no ");
        say_keys(out, colour, colour->counted ? "keys can be brought" : "key can be brought");
    }
    const bool is_carried = reached > 0;
    if (colour->door_count == 1) {
        pf_say(out, is_carried ? " to " : " for ");
        pf_say_thing(out, "door", "", puzzle->doors.items[colour->first_door].cell);
    } else if (is_carried) {
        pf_say(out, " to the doors on the way");
    }
}

/* Says so, and gives true, if the exit is behind doors that cannot be opened. */
static bool say_locked(pf_reporter *out, const pf_solution *solution, const bool *missing) {
    bool is_locked = false;
    for (uint32_t i = 0; missing && i < solution->explorer.layout.locks.colour_count; i++) {
        if (!missing[i]) continue;
        pf_say(out, is_locked ? ", and " : " is locked away: ");
        say_missing_key(out, solution, i);
        is_locked = true;
    }
    return is_locked;
}

static bool has_floor(const pf_grid *grid, pf_cells cells) {
    for (size_t i = 0; i < cells.count; i++)
        if (pf_grid_get(grid, cells.items[i]).cost) return true;
    return false;
}

static void say_cut_off(pf_reporter *out, const pf_solution *solution, const pf_marker *exit) {
    const pf_puzzle *puzzle = solution->puzzle;
    if (!has_floor(puzzle->open, exit->cells)) {
        pf_say(out, " is on a solid cell");
        return;
    }
    pf_say(out, " is cut off from %s spawn", puzzle->usable_spawn_count == 1 ? "the" : "every");
    if (puzzle->body > 1) pf_say(out, " for a %dx%d body", puzzle->body, puzzle->body);
}

static void say_fix(pf_reporter *out, pf_cells fix) {
    if (fix.count == 1)
        pf_say(out, "open the cell at ");
    else
        pf_say(out, "open the %zu cells at ", fix.count);
    for (size_t i = 0; i < PF_MIN(fix.count, MOST_CELLS_SAID); i++) {
        if (i > 0) pf_say(out, i + 1 == fix.count ? " and " : " ");
        pf_say_cell(out, fix.items[i]);
    }
    if (fix.count > MOST_CELLS_SAID) pf_say(out, " and %zu more", fix.count - MOST_CELLS_SAID);
}

static void say_remedy(pf_reporter *out, const pf_repair *repair, bool is_locked) {
    if (is_locked) pf_say(out, "; put a key in front of the door");
    if (!repair) return;
    if (repair->fix.count > 0) {
        pf_say(out, is_locked ? ", or " : "; ");
        say_fix(out, repair->fix);
    } else if (!is_locked) {
        pf_say(out, "; opening cells would not help, so look at the one-way tiles, solid lines or "
                    "map edges in the way");
    }
}

/* `repair` and `missing` are NULL where they were not worked out. */
static void report_exit(pf_reporter *out, const pf_solution *solution, const pf_marker *exit,
                        const pf_repair *repair, const bool *missing) {
    pf_say_thing(out, "exit", exit->name, exit->cell);
    if (exit->cells.count == 0) {
        pf_say(out, " is off the map; move it to open floor");
    } else {
        const bool is_locked = say_locked(out, solution, missing);
        if (!is_locked) say_cut_off(out, solution, exit);
        say_remedy(out, repair, is_locked);
    }
    pf_focus focus = pf_focus_on(exit->cell, exit->object);
    if (repair) focus.fix = repair->fix;
    pf_report_finding(out, PF_RULE_EXIT_UNREACHABLE, focus);
}

static pf_status report_exits(pf_reporter *out, pf_solution *solution, pf_repair *repairs,
                              size_t count) {
    pf_puzzle *puzzle = solution->puzzle;
    const uint32_t colours = solution->explorer.layout.locks.colour_count;
    bool *missing = pf_arena_allocate(&puzzle->arena, colours, sizeof *missing);
    if (!missing) return PF_NO_MEMORY;
    PF_TRY(pf_find_repairs(solution, repairs, PF_MIN(count, PF_MAX_REPAIRS)));
    pf_puzzle_renew_work(puzzle);
    for (size_t i = 0; i < count; i++) {
        const bool is_studied = i < PF_MAX_REPAIRS;
        if (is_studied && colours > 0)
            PF_TRY(pf_find_missing_keys(&solution->explorer, repairs[i].exit, missing));
        report_exit(out, solution, &puzzle->exits.items[repairs[i].exit],
                    is_studied ? &repairs[i] : NULL, is_studied ? missing : NULL);
    }
    return PF_OK;
}

pf_status pf_rule_exit_unreachable(pf_reporter *out, pf_solution *solution) {
    pf_puzzle *puzzle = solution->puzzle;
    const bool is_known = !solution->unknown.reach || puzzle->doors.count == 0;
    if (!is_known || pf_rule_severity(out, PF_RULE_EXIT_UNREACHABLE) == PF_SEVERITY_OFF)
        return PF_OK;
    pf_repair *repairs = pf_arena_allocate(&puzzle->arena, puzzle->exits.count, sizeof *repairs);
    if (!repairs) return PF_NO_MEMORY;
    size_t count = 0;
    for (uint32_t exit = 0; exit < puzzle->exits.count; exit++)
        if (!solution->exits_reached[exit]) repairs[count++].exit = exit;
    return count > 0 ? report_exits(out, solution, repairs, count) : PF_OK;
}
