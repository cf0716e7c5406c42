/* The names of the rules, and their default severities. */
#include "config/check_rules.h"

static const struct {
    const char *name;
    pf_severity severity;
} RULES[PF_CHECK_RULE_COUNT] = {
    [PF_RULE_UNREADABLE] = {"unreadable", PF_SEVERITY_ERROR},
    [PF_RULE_UNSURE] = {"unsure", PF_SEVERITY_ERROR},
    [PF_RULE_NO_SPAWN] = {"no-spawn", PF_SEVERITY_ERROR},
    [PF_RULE_NO_EXIT] = {"no-exit", PF_SEVERITY_ERROR},
    [PF_RULE_SPAWN_BLOCKED] = {"spawn-blocked", PF_SEVERITY_ERROR},
    [PF_RULE_EXIT_UNREACHABLE] = {"exit-unreachable", PF_SEVERITY_ERROR},
    [PF_RULE_SPAWN_STRANDED] = {"spawn-stranded", PF_SEVERITY_ERROR},
    [PF_RULE_DISCONNECTED] = {"disconnected", PF_SEVERITY_ERROR},
    [PF_RULE_EXIT_PARTIAL] = {"exit-partial", PF_SEVERITY_WARNING},
    [PF_RULE_TRAP] = {"trap", PF_SEVERITY_WARNING},
    [PF_RULE_SOFT_LOCK] = {"soft-lock", PF_SEVERITY_WARNING},
    [PF_RULE_KEY_UNREACHABLE] = {"key-unreachable", PF_SEVERITY_WARNING},
    [PF_RULE_LINK_BROKEN] = {"link-broken", PF_SEVERITY_ERROR},
    [PF_RULE_UNDECIDED] = {"undecided", PF_SEVERITY_ERROR},
    [PF_RULE_UNUSED_SELECTOR] = {"unused-selector", PF_SEVERITY_WARNING},
};

const char *pf_check_rule_name(pf_check_rule rule) {
    return RULES[rule].name;
}

pf_severity pf_check_rule_default(pf_check_rule rule) {
    return RULES[rule].severity;
}

const char *pf_severity_name(pf_severity severity) {
    static const char *const names[] = {"off", "warning", "error"};
    return names[severity];
}
