/* The rules of docs/rules.md, which turn the solver's answers into findings. */
#ifndef PF_CHECK_RULES_H
#define PF_CHECK_RULES_H

#include "check/report.h"
#include "check/solver/repair.h"
#include "check/world.h"

/* Applies every rule to one level. `linked` is its place in a world that has been searched, or NULL
 * if it has no links. */
pf_status pf_check_level(pf_level *level, const pf_world_level *linked, const char *only_agent,
                         pf_report **report);

/* ---- reach_rules.c ---- */

/* Here and below, `node` is the level's in its world, or NULL. */
void pf_report_no_spawn(pf_report_builder *out, const pf_puzzle *puzzle, const pf_world_node *node);
pf_status pf_check_spawn_blocked(pf_report_builder *out, const pf_puzzle *puzzle,
                                 const pf_world_node *node);
pf_status pf_check_solution(pf_report_builder *out, pf_solution *solution,
                            const pf_world_node *node);

/* ---- opened_walls.c ---- */

pf_status pf_list_opened_walls(pf_report_builder *out, pf_puzzle *puzzle,
                               const pf_world_node *node);

/* ---- side_rules.c ---- */

/* "the gap at 41,12 is 6 wide, and `leap` is 4", and the like. */
void pf_say_failed_jump(pf_report_builder *out, const pf_puzzle *puzzle, pf_failed_jump jump);

/* ---- link_rules.c ---- */

/* Gives a finding the levels that it cuts off, if `cause` is not NULL. */
void pf_mark_as_cause(pf_finding_details *details, const pf_cause *cause);

/* Ends the message of a finding that follows from a fault in another level, if `cause` is not NULL.
 * Where that fault is reported, and is as severe, the finding becomes a mere consequence. */
void pf_mark_as_effect(pf_report_builder *out, pf_finding_details *details, pf_check_rule rule,
                       const pf_cause *cause);

void pf_report_cut_off(pf_report_builder *out, const pf_puzzle *puzzle, const pf_world_node *node);
void pf_check_exit_links(pf_report_builder *out, const pf_world_node *node);
void pf_check_portal_links(pf_report_builder *out, const pf_puzzle *puzzle);
pf_status pf_check_world_node(pf_report_builder *out, const pf_world_node *node, pf_puzzle *puzzle);

/* Reports a config's broken starts and unused selectors. `starts` has a link or NULL for each of
 * its starts. `matched` has a flag for each selector, or is NULL if no editor's map used it. */
pf_status pf_check_config(const pf_allocator *allocator, const pf_config *config,
                          const pf_world_link *const *starts, const bool *matched,
                          pf_report **report);

#endif
