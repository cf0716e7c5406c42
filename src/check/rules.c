/* The order in which a level is put through the rules, for each of its agents. */
#include "check/rules.h"

/* ---- Autodetection ---- */

static pf_status check_unsure(pf_report_builder *out, pf_level *level) {
    pf_autodetection found = {0};
    PF_TRY(pf_level_autodetection(level, &out->arena, &found));
    out->report.guesses = found.guesses.items;
    out->report.guess_count = found.guesses.count;
    for (size_t i = 0; i < found.ambiguity_count; i++) {
        const pf_object *object = found.ambiguities[i].object;
        pf_say(out, "%s", found.ambiguities[i].message);
        pf_text_add_string(&out->target, found.ambiguities[i].message);
        pf_finding_details details =
            object ? pf_at_cell(object->anchor, object) : (pf_finding_details){0};
        details.is_at_most_warning = found.ambiguities[i].is_minor;
        pf_add_finding(out, PF_RULE_UNSURE, details);
    }
    return PF_OK;
}

/* ---- A level ---- */

typedef struct {
    pf_report_builder out;
    const pf_world_level *linked;
    bool lacks_spawn; /* the first agent has none, so it is not reported for the others */
} level_check;

/* `solution` is zeroed if there was no spawn to solve from. */
static pf_status list_exits(pf_report_builder *out, pf_markers exits, const pf_solution *solution,
                            const pf_world_node *node) {
    pf_exit_report *listed = pf_arena_allocate(&out->arena, exits.count, sizeof *listed);
    if (!listed) return PF_NO_MEMORY;
    for (size_t i = 0; i < exits.count; i++)
        listed[i] = (pf_exit_report){.cell = exits.items[i].cell,
                                     .name = pf_report_string(out, exits.items[i].name),
                                     .reachable = solution->puzzle && solution->exits_reached[i],
                                     .cost = solution->puzzle ? solution->costs[i] : -1};
    for (size_t i = 0; node && i < node->link_count; i++) {
        const pf_world_link *link = &node->links[i];
        pf_world_place *place = &listed[link->exit - node->exits.items].leads_to;
        if (link->arrivals && *link->arrivals && !place->file)
            *place = pf_report_place(out, pf_place_of_arrival(*link->arrivals));
    }
    out->report.exits = listed;
    out->report.exit_count = exits.count;
    return PF_OK;
}

static void describe_starts(pf_report_builder *out, const pf_puzzle *puzzle,
                            const pf_world_node *node) {
    for (size_t i = 0; i < puzzle->spawn_count; i++)
        out->report.has_start |= puzzle->spawns[i].kind != PF_ARRIVAL;
    const pf_cause *cause = !node ? NULL : node->cut_off_by ? node->cut_off_by : node->cause;
    if (cause)
        out->report.cut_off_by =
            pf_report_place(out, pf_place_in_world(cause->node->owner, cause->exit));
}

static pf_status check_puzzle(level_check *check, pf_puzzle *puzzle, size_t agent) {
    pf_report_builder *out = &check->out;
    const pf_world_node *node = check->linked ? &check->linked->nodes[agent] : NULL;
    out->agent = pf_report_string(out, puzzle->profile->name);
    if (agent == 0) out->report.view = pf_grid_movement(puzzle->grid).view;
    PF_TRY(pf_add_starts(node, puzzle));
    if (agent == 0) describe_starts(out, puzzle, node);
    const bool is_cut_off = node && node->cut_off_by;
    if (is_cut_off && !check->lacks_spawn)
        pf_report_cut_off(out, puzzle, node);
    else if (puzzle->spawn_count == 0 && !check->lacks_spawn)
        pf_report_no_spawn(out, puzzle, node);
    if (agent == 0) check->lacks_spawn = puzzle->spawn_count == 0 || is_cut_off;
    if (agent == 0 && puzzle->exits.count == 0) {
        pf_say(out, "the level has no exit; place one, say what marks it with `exit` in [tiles], "
                    "or if it needs none set `no-exit = off` in [check]");
        pf_add_finding(out, PF_RULE_NO_EXIT, (pf_finding_details){0});
    }
    if (node) pf_check_exit_links(out, node);
    if (agent == 0) pf_check_portal_links(out, puzzle);
    PF_TRY(pf_check_spawn_blocked(out, puzzle, node));

    pf_solution solution = {0};
    pf_status status =
        puzzle->usable_spawn_count > 0 ? pf_solve(&solution, puzzle, NULL, NULL) : PF_OK;
    if (status == PF_OK && agent == 0) status = list_exits(out, puzzle->exits, &solution, node);
    if (status == PF_OK && solution.puzzle) status = pf_check_solution(out, &solution, node);
    pf_solution_free(&solution);
    if (status == PF_OK && agent == 0) status = pf_list_opened_walls(out, puzzle, node);
    return status == PF_OK && node ? pf_check_world_node(out, node, puzzle) : status;
}

static pf_status check_agent(level_check *check, pf_level *level, const char *name, size_t agent) {
    pf_puzzle puzzle;
    pf_error error;
    pf_status status =
        pf_puzzle_init(&puzzle, level, name,
                       check->linked ? &check->linked->nodes[agent].crossings : NULL, &error);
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
