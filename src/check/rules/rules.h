/* The rules: each turns what is known of a level into findings. */
#ifndef PF_CHECK_RULES_RULES_H
#define PF_CHECK_RULES_RULES_H

#include "check/rules/reporter.h"
#include "check/world/site.h"

void pf_rule_no_spawn(pf_reporter *out, bool is_linked);
void pf_rule_spawn_blocked(pf_reporter *out, const pf_puzzle *puzzle);
void pf_rule_spawn_stranded(pf_reporter *out, const pf_solution *solution);
pf_status pf_rule_exit_partial(pf_reporter *out, const pf_solution *solution);

void pf_rule_no_exit(pf_reporter *out);
pf_status pf_rule_exit_unreachable(pf_reporter *out, pf_solution *solution);

void pf_rule_link_broken(pf_reporter *out, const pf_visit *visit, pf_markers exits);
pf_status pf_rule_portal_broken(pf_reporter *out, pf_markers portals, pf_markers exits);
void pf_rule_start_broken(pf_reporter *out, const pf_start *start, const pf_link *link);

pf_status pf_rule_trap(pf_reporter *out, const pf_solution *solution);
void pf_rule_soft_lock(pf_reporter *out, const pf_solution *solution);
void pf_rule_key_unreachable(pf_reporter *out, const pf_solution *solution);
void pf_rule_undecided(pf_reporter *out, const pf_solution *solution);

#endif
