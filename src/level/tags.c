/* Tags: the spawn, exit, key, door or portal that a matching rule makes of a tile or an object,
 * with the name and destination that it captured. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "config/selector.h"
#include "level/rules.h"

bool pf_same_tag(const pf_marker_tag *one, const pf_marker_tag *other) {
    const pf_destination *ours = &one->destination, *theirs = &other->destination;
    return one->kind == other->kind && pf_same_text(one->name, other->name) &&
           pf_same_text(ours->level, theirs->level) && pf_same_text(ours->entry, theirs->entry) &&
           pf_same_text(ours->missing, theirs->missing) && ours->has_cell == theirs->has_cell &&
           pf_cells_equal(ours->cell, theirs->cell) && ours->has_pixel == theirs->has_pixel &&
           ours->pixel.x == theirs->pixel.x && ours->pixel.y == theirs->pixel.y;
}

bool pf_tags_include(const pf_marker_tag *tags, pf_marker_kind kind) {
    while (tags && tags->kind != kind) tags = tags->next;
    return tags;
}

static bool is_matched_by_name(pf_marker_kind kind) {
    return kind != PF_SPAWN && kind != PF_EXIT;
}

/* Leaves `text` alone if nothing was captured. */
static pf_status copy_capture(const pf_rule_match *match, pf_capture capture, bool lower,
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
    const bool in_pixels = captures->parts[PF_CAPTURE_PX].start;
    const pf_captured x = captures->parts[in_pixels ? PF_CAPTURE_PX : PF_CAPTURE_X];
    const pf_captured y = captures->parts[in_pixels ? PF_CAPTURE_PY : PF_CAPTURE_Y];
    if (!x.start || !y.start) return PF_OK;
    if (!captures->loose && in_pixels) {
        destination->has_pixel = true;
        pf_scan_decimal(x.start, &destination->pixel.x);
        pf_scan_decimal(y.start, &destination->pixel.y);
        return PF_OK;
    }
    if (!captures->loose) {
        destination->has_cell = true;
        destination->cell =
            (pf_cell){(int32_t)strtol(x.start, NULL, 10), (int32_t)strtol(y.start, NULL, 10)};
        return PF_OK;
    }
    destination->entry =
        pf_arena_printf(arena, "%.*s,%.*s", (int)x.size, x.start, (int)y.size, y.start);
    return destination->entry ? PF_OK : PF_NO_MEMORY;
}

/* Editors write an unset {target} as nothing or as 0. */
static pf_status read_destination(const pf_rule_match *match, pf_arena *arena,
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
static bool repeats(const pf_marker_tag *tags, const pf_marker_tag *tag) {
    if (!is_matched_by_name(tag->kind)) return pf_tags_include(tags, tag->kind);
    while (tags && !pf_same_tag(tags, tag)) tags = tags->next;
    return tags;
}

/* A button is a key to the one door that it refers to, which needs no other. */
static pf_status name_after_door(pf_marker_tag *tag, const char *id, pf_arena *arena) {
    tag->destination = (pf_destination){.entry = id};
    tag->name = pf_arena_printf(arena, "#%s", id);
    return tag->name ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_add_tag(pf_match_result *result, const pf_rule_match *match, pf_names keys,
                     pf_arena *arena) {
    const pf_rule *rule = match->rule;
    pf_marker_tag tag = {.kind = (pf_marker_kind)rule->role,
                         .name = rule->name,
                         .guessed = rule->source == PF_FROM_AUTODETECTION,
                         .next = result->tags};
    if (match->object_name && !is_matched_by_name(tag.kind)) tag.name = match->object_name;
    PF_TRY(copy_capture(match, PF_CAPTURE_NAME, is_matched_by_name(tag.kind), arena, &tag.name));
    PF_TRY(read_destination(match, arena, &tag.destination));
    const char *door = tag.kind == PF_KEY ? tag.destination.entry : NULL;
    if (tag.kind == PF_DOOR) door = match->target_id;
    if (door) PF_TRY(name_after_door(&tag, door, arena));
    if ((door && !*door) || repeats(result->tags, &tag)) return PF_OK;
    if (tag.kind == PF_DOOR)
        result->effect.flags |=
            PF_EFFECT_DOOR | (pf_find_name(keys, tag.name) == PF_ABSENT ? PF_EFFECT_LOCKED : 0);
    result->tags = pf_arena_duplicate(arena, &tag, 1, sizeof tag);
    return result->tags ? PF_OK : PF_NO_MEMORY;
}
