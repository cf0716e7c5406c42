/* The rules about links between levels and about a config: a function for each, and its wording. */
#include "check/rules.h"

/* ---- Causes and their effects ---- */

void pf_mark_as_cause(pf_finding_details *details, const pf_cause *cause) {
    if (!cause) return;
    details->cuts_off = cause->cuts_off;
    details->cuts_off_count = cause->cuts_off_count;
}

void pf_mark_as_effect(pf_report_builder *out, pf_finding_details *details, pf_check_rule rule,
                       const pf_cause *cause) {
    if (!cause) return;
    const pf_world_level *level = cause->node->owner;
    details->related = pf_place_in_world(level, cause->exit);
    details->is_consequence =
        level->is_reported && pf_level_config(level->level)->check.severities[cause->rule] >=
                                  out->config->check.severities[rule];
    pf_say(out, rule == PF_RULE_NO_SPAWN ? "; " : "; or else ");
    pf_say(out, cause->exit ? "fix the exit " : "give players a way to start ");
    pf_say_place(out, details->related);
}

/* The level is not at fault, so a check that leaves out the one that is only warns. If the fault is
 * where a player arrives in this level, the finding about that arrival says it all. */
void pf_report_cut_off(pf_report_builder *out, const pf_puzzle *puzzle, const pf_world_node *node) {
    const pf_cause *cause = node->cut_off_by;
    if (node->way_in && node->way_in->cause == cause && cause->rule == PF_RULE_SPAWN_BLOCKED)
        return;
    pf_finding_details details = {.layout = pf_layout_hash(puzzle),
                                  .is_at_most_warning = !cause->node->owner->is_reported};
    pf_say(out, "no player can get to this level, because of a fault in another");
    pf_mark_as_effect(out, &details, PF_RULE_NO_SPAWN, cause);
    pf_add_finding(out, PF_RULE_NO_SPAWN, details);
}

/* ---- Links ---- */

/* As pf_link_fault, for a level that has no report in which to say that an arrival is blocked. An
 * exit's own obstructed arrival is left to check_arrival. */
static const char *fault_of(const pf_world_link *link) {
    if (link->is_taken && !link->is_reached) return pf_link_fault(link); /* nobody arrives by it */
    for (size_t i = 0; link->arrivals && !pf_link_fault(link) && i < link->target->node_count;
         i++) {
        const pf_arrival *arrival = link->arrivals[i];
        if (arrival && arrival->is_blocked && !(link->exit && arrival->obstruction))
            return "has no open floor there for a player to arrive on; correct the link, or open "
                   "the way";
    }
    return pf_link_fault(link);
}

static void say_broken_destination(pf_report_builder *out, const pf_world_link *link) {
    const pf_destination *to = &link->to;
    pf_text_add_string(&out->target, to->level);
    if (to->entry) pf_text_format(&out->target, " %s", to->entry);
    if (!link->fault && to->entry) pf_say(out, "\"%s\" in ", to->entry);
    if (!link->fault && !to->entry && to->has_cell) pf_say(out, "a cell in ");
    pf_say(out, "the level \"%s\", which %s", to->level, fault_of(link));
}

static bool has_fault(const pf_world_link *link) {
    return link->to.missing || fault_of(link);
}

static pf_finding_details at_link(const pf_world_link *link, pf_check_rule rule) {
    pf_finding_details details = pf_at_marker(link->exit);
    if (link->cause && link->cause->rule == rule) pf_mark_as_cause(&details, link->cause);
    return details;
}

static void check_arrival(pf_report_builder *out, const pf_world_link *link,
                          const pf_arrival *arrival) {
    if (!arrival || !(arrival->obstruction || pf_is_stranded(arrival))) return;
    const bool is_start = pf_level_config(link->target->level)->check.start_at_arrivals;
    if (!link->is_reached && !(is_start && arrival->is_reached)) return;
    const pf_check_rule rule =
        arrival->obstruction ? PF_RULE_SPAWN_BLOCKED : PF_RULE_SPAWN_STRANDED;
    pf_finding_details details = at_link(link, rule);
    details.related = pf_place_of_arrival(arrival);
    pf_say_exit(out, link->exit);
    pf_say(out, " leads to the %s ", link->to.entry ? "object" : "cell");
    if (link->to.entry) pf_say(out, "\"%s\" ", link->to.entry);
    pf_say_place(out, details.related);
    if (arrival->obstruction)
        pf_say(out, ", which %s; make it lead to open floor", arrival->obstruction);
    else
        pf_say(out, ", from where no exit can be reached; correct it, or open a way out");
    pf_add_finding(out, rule, details);
}

static bool is_broken_for_first_agent(const pf_world_level *level, const pf_marker *exit) {
    const pf_world_node *first = level->nodes;
    for (const pf_world_link *link = first->links; link < first->links + first->exits.count; link++)
        if (link->exit->object == exit->object && pf_cells_equal(link->exit->cell, exit->cell))
            return has_fault(link);
    return false;
}

void pf_check_exit_links(pf_report_builder *out, const pf_world_node *node) {
    for (const pf_world_link *link = node->links; link < node->links + node->exits.count; link++) {
        for (size_t i = 0; link->arrivals && i < link->target->node_count; i++)
            check_arrival(out, link, link->arrivals[i]);
        if (!has_fault(link)) continue;
        if (node != node->owner->nodes && is_broken_for_first_agent(node->owner, link->exit))
            continue;
        pf_say_exit(out, link->exit);
        if (link->to.missing) {
            pf_text_add_string(&out->target, link->to.missing);
            pf_say(out,
                   " leads nowhere: its property \"%s\" is missing, or is not in the form that "
                   "the config's `exit` captures; set it or, if this is only a place to arrive, "
                   "add the term prop.%s to that selector",
                   link->to.missing, link->to.missing);
        } else {
            pf_say(out, " leads to ");
            say_broken_destination(out, link);
        }
        pf_finding_details details = at_link(link, PF_RULE_LINK_BROKEN);
        details.is_at_most_warning = !pf_is_broken(link);
        pf_add_finding(out, PF_RULE_LINK_BROKEN, details);
    }
}

/* One class of teleporter may be both a portal and an exit, so as to lead to other levels too. */
static bool leads_to_a_level(const pf_puzzle *puzzle, const pf_marker *portal) {
    if (!puzzle->warp_position_at || portal->cells.count == 0) return false;
    uint32_t entry = puzzle->warp_position_at[pf_puzzle_index(puzzle, portal->cell)];
    for (; entry; entry = puzzle->warp_positions[entry - 1].next)
        if (puzzle->exits.items[puzzle->warp_positions[entry - 1].exit].object == portal->object)
            return true;
    return false;
}

void pf_check_portal_links(pf_report_builder *out, const pf_puzzle *puzzle) {
    for (size_t i = 0; i < puzzle->portals.count; i++) {
        const pf_marker *portal = &puzzle->portals.items[i];
        const pf_destination *to = &portal->destination;
        if (!to->entry || !*to->entry || to->has_cell || leads_to_a_level(puzzle, portal)) continue;
        pf_text_add_string(&out->target, to->entry);
        pf_say_named(out, "portal", portal->object ? portal->object->name : "", portal->cell);
        pf_say(out,
               " leads to the object %s, which is not on this level; correct its target or, if "
               "it leads to another level, make it an exit",
               to->entry);
        pf_add_finding(out, PF_RULE_LINK_BROKEN, pf_at_marker(portal));
    }
}

static pf_status check_disconnected(pf_report_builder *out, const pf_world_node *node,
                                    pf_arena *arena) {
    uint32_t *sizes = pf_arena_allocate(arena, node->exits.count, sizeof *sizes), largest = 0;
    if (!sizes) return PF_NO_MEMORY;
    for (size_t i = 0; i < node->exits.count; i++)
        if (node->links[i].component != PF_ABSENT) sizes[node->links[i].component]++;
    for (uint32_t i = 0; i < node->exits.count; i++)
        if (sizes[i] > sizes[largest]) largest = i;
    for (uint32_t i = 0; i < node->exits.count; i++) {
        if (sizes[i] == 0 || i == largest) continue;
        pf_say(out, "no walk through the world joins ");
        pf_say_exit(out, &node->exits.items[i]);
        pf_say(out, " to ");
        pf_say_exit(out, &node->exits.items[largest]);
        pf_say(out, "; open a way between these two parts of the level");
        pf_add_finding(out, PF_RULE_DISCONNECTED, pf_at_marker(&node->exits.items[i]));
    }
    return PF_OK;
}

/* Whether a longer search of the world could have changed this level's findings. */
static bool depends_on_world(const pf_world_node *node) {
    for (const pf_arrival *arrival = node->arrivals; arrival; arrival = arrival->next)
        if (!arrival->is_reached && !arrival->fault) return true;
    for (size_t i = 0; i < node->exits.count; i++)
        if (node->links[i].component != 0) return true;
    return node->door_colour_count > 0;
}

/* A border is made from its neighbour's floor, so it alone cannot be broken. */
static void check_unfollowed_links(pf_report_builder *out, const pf_world_node *node) {
    bool has_any = false, may_be_broken = false;
    for (const pf_world_link *link = node->links; link < node->links + node->exits.count; link++) {
        if (!link->to.level || link->target) continue;
        has_any = true;
        may_be_broken |= !pf_is_border_exit(link->exit);
    }
    if (!has_any) return;
    pf_say(out, "the exits to other levels were not followed, because this level was checked "
                "with no files to read; check it from its file");
    pf_add_finding(out, PF_RULE_UNDECIDED,
                   (pf_finding_details){.question = "links", .is_at_most_warning = !may_be_broken});
}

pf_status pf_check_world_node(pf_report_builder *out, const pf_world_node *node,
                              pf_puzzle *puzzle) {
    if (node->owner->reads_no_files && node == node->owner->nodes)
        check_unfollowed_links(out, node);
    if (!node->owner->is_undecided) return check_disconnected(out, node, &puzzle->arena);
    if (!depends_on_world(node)) return PF_OK;
    pf_say(out, "the world allows too many sets of keys to work out where a player can arrive in "
                "this level, and with which; offer fewer choices between keys");
    pf_add_finding(out, PF_RULE_UNDECIDED,
                   (pf_finding_details){.question = "world", .layout = pf_layout_hash(puzzle)});
    return PF_OK;
}

pf_status pf_check_config(const pf_allocator *allocator, const pf_config *config,
                          const pf_world_link *const *starts, const bool *matched,
                          pf_report **report) {
    pf_report_builder out;
    pf_report_begin(&out, allocator, pf_config_label(config), "", config);
    for (size_t i = 0; i < config->check.start_count; i++) {
        if (!starts[i] || !fault_of(starts[i])) continue;
        pf_say(&out, "`start` names ");
        say_broken_destination(&out, starts[i]);
        pf_add_finding(&out, PF_RULE_LINK_BROKEN,
                       (pf_finding_details){.line = config->check.starts[i].line});
    }
    for (size_t i = 0; matched && i < config->selectors.count; i++) {
        const pf_rule *selector = config->selectors.items[i];
        if (matched[i]) continue;
        pf_say(&out,
               "`%s` matches nothing in any level checked; compare its spelling with what "
               "`pathfind info` lists",
               selector->text);
        pf_add_finding(&out, PF_RULE_UNUSED_SELECTOR, (pf_finding_details){.line = selector->line});
    }
    return pf_report_finish(&out, PF_OK, report);
}
