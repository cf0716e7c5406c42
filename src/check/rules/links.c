#include "check/rules/rules.h"

static void say_fault(pf_reporter *out, const pf_link *link) {
    const pf_destination *to = &link->landing.to;
    if (link->fault)
        pf_say(out, "the level \"%s\", which %s", to->level, link->fault);
    else
        pf_say(out,
               "\"%s\" in the level \"%s\", which has no object of that name; correct the "
               "name, or add the object",
               to->entry, to->level);
}

void pf_rule_link_broken(pf_reporter *out, const pf_visit *visit, pf_markers exits) {
    for (size_t i = 0; i < PF_MIN(visit->link_count, exits.count); i++) {
        const pf_marker *exit = &exits.items[i];
        if (!pf_link_is_broken(&visit->links[i])) continue;
        pf_say_thing(out, "exit", exit->name, exit->cell);
        pf_say(out, " leads to ");
        say_fault(out, &visit->links[i]);
        pf_report_finding(out, PF_RULE_LINK_BROKEN, pf_focus_on(exit->cell, exit->object));
    }
}

void pf_rule_start_broken(pf_reporter *out, const pf_start *start, const pf_link *link) {
    pf_say(out, "`start` names ");
    say_fault(out, link);
    pf_report_finding(out, PF_RULE_LINK_BROKEN, (pf_focus){.line = start->line});
}
