#include "check/rules/judge.h"

#include "check/rules/rules.h"

typedef struct {
    pf_reporter out;
    pf_level *level;
    const pf_site *site;
    bool lacks_spawn; /* for the first agent, so that it need not be said of the others */
} judging;

static void report_habits(judging *job) {
    pf_reporter *out = &job->out;
    pf_autodetection habits = {0};
    if (!out->map->from_editor) return;
    if (pf_level_autodetection(job->level, &out->arena, &habits) != PF_OK) {
        out->status = PF_NO_MEMORY;
        return;
    }
    const char **guesses = pf_arena_allocate(&out->arena, habits.guesses.count, sizeof *guesses);
    if (!guesses) out->status = PF_NO_MEMORY;
    out->report.guesses = guesses;
    for (size_t i = 0; guesses && i < habits.guesses.count; i++)
        guesses[out->report.guess_count++] = pf_report_keep(out, habits.guesses.items[i]);
    for (size_t i = 0; i < habits.ambiguity_count; i++) {
        const pf_object *object = habits.ambiguities[i].object;
        pf_say(out, "%s", habits.ambiguities[i].message);
        pf_report_finding(out, PF_RULE_UNSURE,
                          object ? pf_focus_on(object->anchor, object) : (pf_focus){0});
    }
}

/* `solution` is zeroed if there was no spawn to solve from. */
static pf_status list_exits(pf_reporter *out, pf_markers exits, const pf_solution *solution) {
    pf_exit_report *listed = pf_arena_allocate(&out->arena, exits.count, sizeof *listed);
    if (!listed) return PF_NO_MEMORY;
    for (size_t i = 0; i < exits.count; i++)
        listed[i] = (pf_exit_report){.cell = exits.items[i].cell,
                                     .name = pf_report_keep(out, exits.items[i].name),
                                     .reachable = solution->puzzle && solution->exits_reached[i],
                                     .cost = solution->puzzle ? solution->costs[i] : -1};
    out->report.exits = listed;
    out->report.exit_count = exits.count;
    return PF_OK;
}

static pf_status report_markers(judging *job, const pf_puzzle *puzzle, bool is_first) {
    pf_reporter *out = &job->out;
    if (puzzle->spawn_count == 0 && !job->lacks_spawn) pf_rule_no_spawn(out, job->site);
    if (is_first) {
        job->lacks_spawn = puzzle->spawn_count == 0;
        if (puzzle->exits.count == 0) pf_rule_no_exit(out);
        if (job->site) pf_rule_link_broken(out, job->site->visits, puzzle->exits);
        PF_TRY(pf_rule_portal_broken(out, puzzle->portals, puzzle->exits));
    }
    pf_rule_spawn_blocked(out, puzzle);
    return PF_OK;
}

static pf_status report_solution(pf_reporter *out, pf_solution *solution) {
    PF_TRY(pf_rule_exit_unreachable(out, solution));
    pf_rule_spawn_stranded(out, solution);
    PF_TRY(pf_rule_exit_partial(out, solution));
    PF_TRY(pf_rule_trap(out, solution));
    pf_rule_soft_lock(out, solution);
    pf_rule_key_unreachable(out, solution);
    pf_rule_undecided(out, solution);
    return PF_OK;
}

static pf_status judge_puzzle(judging *job, pf_puzzle *puzzle, size_t agent) {
    pf_reporter *out = &job->out;
    out->agent = pf_report_keep(out, puzzle->profile->name);
    if (job->site) PF_TRY(pf_visit_add_arrivals(&job->site->visits[agent], puzzle));
    PF_TRY(report_markers(job, puzzle, agent == 0));
    pf_solution solution = {0};
    pf_status status = puzzle->usable_spawn_count > 0 ? pf_solve(&solution, puzzle) : PF_OK;
    if (status == PF_OK && agent == 0) status = list_exits(out, puzzle->exits, &solution);
    if (status == PF_OK && solution.puzzle) status = report_solution(out, &solution);
    pf_solution_free(&solution);
    return status;
}

static pf_status judge_agent(judging *job, const char *name, size_t agent) {
    pf_puzzle puzzle;
    pf_error error;
    pf_status status = pf_puzzle_init(&puzzle, job->level, name, &error);
    if (status == PF_OK) {
        status = judge_puzzle(job, &puzzle, agent);
    } else if (status != PF_NO_MEMORY) {
        job->out.agent = pf_report_keep(&job->out, name);
        pf_report_error(&job->out, &error);
        status = PF_OK;
    }
    pf_puzzle_free(&puzzle);
    return status;
}

pf_status pf_judge(pf_level *level, const pf_site *site, const char *only_agent,
                   pf_report **report) {
    const pf_config *config = pf_level_config(level);
    judging job = {.level = level, .site = site};
    pf_report_begin_level(&job.out, level);
    report_habits(&job);
    pf_status status = PF_OK;
    for (size_t i = 0; i < pf_checked_agent_count(config, only_agent) && status == PF_OK; i++)
        status = judge_agent(&job, pf_checked_agent(config, only_agent, i), i);
    return pf_report_finish(&job.out, status, report);
}
