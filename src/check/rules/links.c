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

static bool lacks_target(const pf_marker *portal) {
    const pf_destination *to = &portal->destination;
    return to->entry && *to->entry && !to->has_cell;
}

static pf_status list_ways_out(pf_markers exits, pf_index *objects) {
    for (uint32_t i = 0, number = 0; i < exits.count; i++) {
        const pf_marker *exit = &exits.items[i];
        const uintptr_t object = (uintptr_t)exit->object;
        if (object && exit->destination.level && *exit->destination.level)
            PF_TRY(pf_index_add(objects, &object, sizeof object, &number));
    }
    return PF_OK;
}

/* One class of teleporter may be a portal and an exit, so that it can also lead to other levels. */
pf_status pf_rule_portal_broken(pf_reporter *out, pf_markers portals, pf_markers exits) {
    if (portals.count == 0) return PF_OK;
    pf_index ways_out = {.allocator = out->arena.allocator};
    const pf_status status = list_ways_out(exits, &ways_out);
    for (size_t i = 0; i < portals.count; i++) {
        const pf_marker *portal = &portals.items[i];
        const uintptr_t object = (uintptr_t)portal->object;
        if (!lacks_target(portal) || pf_index_find(&ways_out, &object, sizeof object) != PF_ABSENT)
            continue;
        pf_say_thing(out, "portal", portal->object ? portal->object->name : "", portal->cell);
        pf_say(out,
               " leads to the object %s, which is not on this level; correct its target or, if "
               "it leads to another level, make it an exit",
               portal->destination.entry);
        pf_report_finding(out, PF_RULE_LINK_BROKEN, pf_focus_on(portal->cell, portal->object));
    }
    pf_index_free(&ways_out);
    return status;
}

void pf_rule_start_broken(pf_reporter *out, const pf_start *start, const pf_link *link) {
    pf_say(out, "`start` names ");
    say_fault(out, link);
    pf_report_finding(out, PF_RULE_LINK_BROKEN, (pf_focus){.line = start->line});
}
