#include "level/verdict.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

pf_effect pf_effects_joined(pf_effect one, pf_effect other) {
    /* An agent's own price for a tile comes before an inherited one, and then the highest. */
    const bool keeps_cost = one.cost_depth != other.cost_depth ? one.cost_depth > other.cost_depth
                                                               : one.cost > other.cost;
    pf_effect joined = keeps_cost ? one : other;
    joined.traits = one.traits | other.traits;
    joined.flags = one.flags | other.flags;
    return joined;
}

bool pf_same_mark(const pf_mark *one, const pf_mark *other) {
    const pf_destination *ours = &one->destination, *theirs = &other->destination;
    return one->kind == other->kind && pf_same_text(one->name, other->name) &&
           pf_same_text(ours->level, theirs->level) && pf_same_text(ours->entry, theirs->entry) &&
           pf_same_text(ours->missing, theirs->missing) && ours->has_cell == theirs->has_cell &&
           ours->cell.x == theirs->cell.x && ours->cell.y == theirs->cell.y;
}

bool pf_marks_include(const pf_mark *marks, pf_marker_kind kind) {
    while (marks && marks->kind != kind) marks = marks->next;
    return marks;
}

static bool goes_by_name(pf_marker_kind kind) {
    return kind != PF_SPAWN && kind != PF_EXIT;
}

/* Leaves `text` alone if nothing was captured. */
static pf_status copy_capture(const pf_match *match, pf_capture capture, bool lower,
                              pf_arena *arena, const char **text) {
    const char *start = match->captures.parts[capture].start;
    const size_t size = match->captures.parts[capture].size;
    if (size == 0) return PF_OK;
    *text = lower ? pf_arena_lower_case(arena, start, size) : pf_arena_string(arena, start, size);
    return *text ? PF_OK : PF_NO_MEMORY;
}

/* What should be a cell and is not becomes an entry that no level has: a broken link. */
static pf_status read_cell(const pf_captures *captures, pf_arena *arena,
                           pf_destination *destination) {
    const pf_captured x = captures->parts[PF_CAPTURE_X], y = captures->parts[PF_CAPTURE_Y];
    if (!x.start || !y.start) return PF_OK;
    if (!captures->loose) {
        destination->has_cell = true;
        destination->cell =
            (pf_cell){(int32_t)strtol(x.start, NULL, 10), (int32_t)strtol(y.start, NULL, 10)};
        return PF_OK;
    }
    const size_t size = x.size + y.size + sizeof ",";
    char *entry = pf_arena_allocate(arena, size, 1);
    if (!entry) return PF_NO_MEMORY;
    snprintf(entry, size, "%.*s,%.*s", (int)x.size, x.start, (int)y.size, y.start);
    destination->entry = entry;
    return PF_OK;
}

/* Editors write an unset {target} as nothing or as 0. */
static pf_status read_destination(const pf_match *match, pf_arena *arena,
                                  pf_destination *destination) {
    PF_TRY(copy_capture(match, PF_CAPTURE_LEVEL, false, arena, &destination->level));
    PF_TRY(copy_capture(match, PF_CAPTURE_ENTRY, false, arena, &destination->entry));
    PF_TRY(copy_capture(match, PF_CAPTURE_TARGET, false, arena, &destination->entry));
    const bool is_unset = !destination->entry || strcmp(destination->entry, "0") == 0;
    if (pf_rule_captures(match->rule, PF_CAPTURE_TARGET) && is_unset) destination->entry = "";
    destination->missing = match->missing;
    return read_cell(&match->captures, arena, destination);
}

/* One thing may be several keys, doors or portals, but only one spawn and one exit. */
static bool repeats(const pf_mark *marks, const pf_mark *mark) {
    if (!goes_by_name(mark->kind)) return pf_marks_include(marks, mark->kind);
    while (marks && !pf_same_mark(marks, mark)) marks = marks->next;
    return marks;
}

static bool holds(pf_names keys, const char *name) {
    for (size_t i = 0; i < keys.count; i++)
        if (strcmp(keys.items[i], name) == 0) return true;
    return false;
}

static pf_status add_mark(pf_verdict *verdict, const pf_match *match, pf_names keys,
                          pf_arena *arena) {
    const pf_rule *rule = match->rule;
    pf_mark mark = {.kind = (pf_marker_kind)rule->role,
                    .name = rule->name,
                    .guessed = rule->source == PF_FROM_HABITS,
                    .next = verdict->marks};
    if (match->object_name && !goes_by_name(mark.kind)) mark.name = match->object_name;
    PF_TRY(copy_capture(match, PF_CAPTURE_NAME, goes_by_name(mark.kind), arena, &mark.name));
    PF_TRY(read_destination(match, arena, &mark.destination));
    if (repeats(verdict->marks, &mark)) return PF_OK;
    if (mark.kind == PF_DOOR)
        verdict->effect.flags |= PF_EFFECT_DOOR | (holds(keys, mark.name) ? 0 : PF_EFFECT_LOCKED);
    verdict->marks = pf_arena_duplicate(arena, &mark, 1, sizeof mark);
    return verdict->marks ? PF_OK : PF_NO_MEMORY;
}

static pf_effect effect_of(const pf_match *match) {
    const pf_rule *rule = match->rule;
    /* An object only stands on the ground: a spawn placed in a wall must not open it. */
    const uint8_t floor = match->object_name ? 0 : PF_EFFECT_FLOOR;
    switch (rule->role) {
    case PF_ROLE_WALKABLE: return (pf_effect){.flags = PF_EFFECT_FLOOR};
    case PF_ROLE_SOLID: return (pf_effect){.flags = PF_EFFECT_SOLID};
    case PF_ROLE_COST: return (pf_effect){.cost = rule->amount, .cost_depth = rule->depth};
    case PF_ROLE_ONEWAY: return (pf_effect){.traits = rule->amount, .flags = floor};
    case PF_ROLE_OPAQUE: return (pf_effect){.traits = PF_OPAQUE};
    case PF_ROLE_LAYERS: return (pf_effect){0};
    default: return (pf_effect){.flags = floor};
    }
}

pf_status pf_verdict_add(pf_verdict *verdict, const pf_match *match, pf_names keys,
                         pf_arena *arena) {
    verdict->effect = pf_effects_joined(verdict->effect, effect_of(match));
    const bool is_marker = (int)match->rule->role < PF_MARKER_KINDS;
    return is_marker ? add_mark(verdict, match, keys, arena) : PF_OK;
}
