/* The validator's rules, which a config names to set their severity. */
#ifndef PF_CONFIG_CHECK_RULES_H
#define PF_CONFIG_CHECK_RULES_H

#include "pathfind_check.h"

typedef enum {
    PF_RULE_UNREADABLE,
    PF_RULE_UNSURE,
    PF_RULE_NO_SPAWN,
    PF_RULE_NO_EXIT,
    PF_RULE_SPAWN_BLOCKED,
    PF_RULE_EXIT_UNREACHABLE,
    PF_RULE_SPAWN_STRANDED,
    PF_RULE_DISCONNECTED,
    PF_RULE_EXIT_PARTIAL,
    PF_RULE_TRAP,
    PF_RULE_SOFT_LOCK,
    PF_RULE_KEY_UNREACHABLE,
    PF_RULE_LINK_BROKEN,
    PF_RULE_UNDECIDED,
    PF_RULE_UNUSED_SELECTOR,
    PF_CHECK_RULE_COUNT,
} pf_check_rule;

/* "exit-unreachable" and so on. */
const char *pf_check_rule_name(pf_check_rule rule);
pf_severity pf_check_rule_default(pf_check_rule rule);

#endif
