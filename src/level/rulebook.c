#include "level/rulebook.h"

#include <string.h>

#include "level/markers.h"

/* ---- One tile or object ---- */

enum { MAX_MARKER_CELLS = 1 << 22 };

static pf_status add_match(pf_rulebook *book, pf_verdict *verdict, const pf_match *match) {
    book->found_solid |= match->rule->role == PF_ROLE_SOLID && !match->object_name;
    return pf_verdict_add(verdict, match, book->profile->keys, &book->arena);
}

/* Which of the rules to apply. A large tile and a tile object have two sets of cells: those under
 * their collision shapes, for the rules that ask for a shape, and their own for the rest. */
typedef enum { ALL_RULES, SHAPE_RULES, OTHER_RULES, LOOSE_EXITS } rule_subset;

static bool is_in(rule_subset subset, const pf_rule *rule) {
    if (subset == LOOSE_EXITS) return pf_rule_captures(rule, PF_CAPTURE_X);
    return subset == ALL_RULES || rule->covers_shape == (subset == SHAPE_RULES);
}

static pf_match match_of(const pf_rule *rule, const pf_map_item *subject, bool loose) {
    return (pf_match){rule, {.loose = loose}, subject->object ? subject->name : NULL, NULL};
}

static pf_status apply_rules(pf_rulebook *book, const pf_map_item *subject, rule_subset subset,
                             pf_verdict *verdict) {
    const pf_matcher *matcher = &book->matcher;
    for (size_t i = 0; i < matcher->rules.count; i++) {
        const pf_rule *rule = matcher->rules.items[i];
        if (subject->object ? !rule->is_selector
                            : rule->selects_objects || rule->role == PF_ROLE_WALKABLE)
            continue;
        if (!is_in(subset, rule) || (!rule->captures && !pf_matches(matcher, i, subject, NULL)))
            continue;
        pf_match match = match_of(rule, subject, subset == LOOSE_EXITS);
        if (!rule->captures || pf_matches(matcher, i, subject, &match.captures))
            PF_TRY(add_match(book, verdict, &match));
    }
    return PF_OK;
}

static pf_status add_incomplete_exit(pf_rulebook *book, const pf_map_item *subject,
                                     pf_verdict *verdict) {
    const pf_matcher *matcher = &book->matcher;
    const bool layer_suffices =
        subject->object && !verdict->marks && !pf_has_effect(verdict->effect);
    for (size_t i = 0; i < matcher->rules.count; i++) {
        const pf_rule *rule = matcher->rules.items[i];
        if (rule->role != PF_ROLE_EXIT || !rule->captures) continue;
        pf_match match = match_of(rule, subject, true);
        match.missing = pf_missing_property(matcher, i, subject, layer_suffices, &match.captures);
        if (match.missing) return add_match(book, verdict, &match);
    }
    return PF_OK;
}

/* An exit whose {x} or {y} is not a number, or which lacks a property, must not vanish. */
static pf_status judge(pf_rulebook *book, const pf_map_item *subject, pf_verdict *verdict) {
    const bool has_own_shape =
        subject->object || pf_is_large_tile(book->matcher.map, subject->tileset, subject->facts);
    PF_TRY(apply_rules(book, subject, has_own_shape ? OTHER_RULES : ALL_RULES, verdict));
    if (!book->has_capturing_exit || pf_marks_include(verdict->marks, PF_EXIT)) return PF_OK;
    PF_TRY(apply_rules(book, subject, LOOSE_EXITS, verdict));
    return pf_marks_include(verdict->marks, PF_EXIT) ? PF_OK
                                                     : add_incomplete_exit(book, subject, verdict);
}

/* ---- Stacks ---- */

static bool takes_empty_cells(const pf_rulebook *book, const pf_rule *rule) {
    return book->matcher.map->from_editor && pf_tile_set_has(rule->tiles, 0);
}

/* A `walkable` rule judges only the topmost tile that it looks at. */
static bool walks_on(const pf_rulebook *book, size_t rule, const pf_palette *palette,
                     uint32_t stack) {
    while (stack != PF_EMPTY_STACK) {
        const pf_stack top = pf_palette_top(palette, stack);
        if (top.tile != PF_NO_TILE && pf_matcher_sees(&book->matcher, rule, top.layer))
            return pf_matches_tile(&book->matcher, rule, top.layer, top.tile, NULL);
        stack = top.below;
    }
    return takes_empty_cells(book, book->matcher.rules.items[rule]);
}

static bool is_walkable(const pf_rulebook *book, const pf_palette *palette, uint32_t stack) {
    /* With no rule, all is floor but the cells that pad a text level's short rows. */
    if (!book->gives[PF_ROLE_WALKABLE]) return palette->map->from_editor || stack != PF_EMPTY_STACK;
    const pf_rules rules = book->matcher.rules;
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i]->role == PF_ROLE_WALKABLE && walks_on(book, i, palette, stack))
            return true;
    return false;
}

static pf_status judge_emptiness(pf_rulebook *book, pf_verdict *verdict) {
    const pf_rules rules = book->matcher.rules;
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i]->role != PF_ROLE_WALKABLE && takes_empty_cells(book, rules.items[i]))
            PF_TRY(add_match(book, verdict, &(pf_match){.rule = rules.items[i]}));
    return PF_OK;
}

static pf_status judge_stack(pf_rulebook *book, const pf_palette *palette, uint32_t stack) {
    pf_stack_verdict verdict = {0};
    if (stack != PF_EMPTY_STACK) {
        const pf_stack top = pf_palette_top(palette, stack);
        if (top.tile == PF_NO_TILE) { /* padding is nothing, not even floor */
            book->stacks[stack] = verdict;
            return PF_OK;
        }
        verdict = book->stacks[top.below];
        verdict.has_tile |= !palette->map->layers[top.layer].is_decoration;
        if (book->watched_layers[top.layer]) {
            const pf_map_item subject = pf_tile_subject(palette->map, top.layer, top.tile);
            PF_TRY(judge(book, &subject, &verdict.piled));
        }
    }
    verdict.whole = verdict.piled;
    if (!verdict.has_tile) PF_TRY(judge_emptiness(book, &verdict.whole));
    if (is_walkable(book, palette, stack)) verdict.whole.effect.flags |= PF_EFFECT_FLOOR;
    book->stacks[stack] = verdict;
    return PF_OK;
}

pf_status pf_rulebook_catch_up(pf_rulebook *book, const pf_palette *palette) {
    const uint32_t count = pf_palette_count(palette);
    if (book->stack_count == count) return PF_OK;
    PF_TRY(PF_RESERVE(&book->arena.allocator, book->stacks, count));
    for (; book->stack_count < count; book->stack_count++)
        PF_TRY(judge_stack(book, palette, book->stack_count));
    return PF_OK;
}

/* ---- Objects ---- */

static pf_status cover(pf_rulebook *book, pf_span span, pf_effect effect) {
    const pf_map *map = book->matcher.map;
    if (!book->object_rows)
        book->object_rows =
            pf_arena_allocate(&book->arena, (size_t)map->height, sizeof *book->object_rows);
    if (!book->object_rows) return PF_NO_MEMORY;
    pf_effect **row = &book->object_rows[span.y];
    if (!*row) *row = pf_arena_allocate(&book->arena, (size_t)map->width, sizeof **row);
    if (!*row) return PF_NO_MEMORY;
    for (int32_t x = span.x; x < span.x + span.length; x++)
        (*row)[x] = pf_effects_joined((*row)[x], effect);
    book->found_solid |= (effect.flags & PF_EFFECT_SOLID) != 0;
    return PF_OK;
}

/* The spans count from `origin`, and may leave the map. */
static pf_status cover_spans(pf_rulebook *book, pf_spans spans, pf_cell origin, pf_effect effect) {
    const pf_map *map = book->matcher.map;
    for (size_t i = 0; pf_has_effect(effect) && i < spans.count; i++) {
        const pf_span span = spans.items[i];
        const int32_t y = origin.y + span.y, first = PF_MAX(origin.x + span.x, 0);
        const int32_t end = PF_MIN(origin.x + span.x + span.length, map->width);
        if (y >= 0 && y < map->height && first < end)
            PF_TRY(cover(book, (pf_span){first, y, end - first}, effect));
    }
    return PF_OK;
}

static pf_status judge_large_tiles(pf_rulebook *book) {
    const pf_map *map = book->matcher.map;
    pf_effect *effects = pf_arena_allocate(&book->arena, map->tile_shape_count, sizeof *effects);
    if (!effects) return PF_NO_MEMORY;
    for (size_t i = 0; i < map->tile_shape_count; i++) {
        const pf_map_item subject =
            pf_tile_subject(map, map->tile_shapes[i].layer, map->tile_shapes[i].tile);
        pf_verdict verdict = {0};
        PF_TRY(apply_rules(book, &subject, SHAPE_RULES, &verdict));
        effects[i] = verdict.effect;
    }
    for (size_t i = 0; i < map->large_tile_count; i++) {
        const pf_large_tile tile = map->large_tiles[i];
        PF_TRY(
            cover_spans(book, map->tile_shapes[tile.shape].cells, tile.cell, effects[tile.shape]));
    }
    return PF_OK;
}

/* A marker lists each of its cells, so a few large objects could ask for any amount of memory. */
static pf_status count_marker_cells(pf_rulebook *book, const pf_object *object, const pf_mark *mark,
                                    pf_error *error) {
    for (; mark; mark = mark->next)
        for (size_t i = 0; mark->kind != PF_SPAWN && i < object->span_count; i++)
            book->marker_cell_count += (size_t)object->spans[i].length;
    if (book->marker_cell_count <= MAX_MARKER_CELLS) return PF_OK;
    return pf_fail(error, (pf_place){book->matcher.map->file, object->line, object->column},
                   "the objects that are exits, keys, doors and portals are over the limit of %d "
                   "cells together",
                   MAX_MARKER_CELLS);
}

static pf_status judge_object(pf_rulebook *book, const pf_object *object, pf_error *error) {
    const pf_map_item subject = pf_object_subject(book->matcher.map, object);
    pf_verdict verdict = {0}, of_shape = {0};
    PF_TRY(judge(book, &subject, &verdict));
    PF_TRY(count_marker_cells(book, object, verdict.marks, error));
    /* A marker's shape is its hit box, not a wall. */
    if (object->shape.count > 0 && !verdict.marks)
        PF_TRY(apply_rules(book, &subject, SHAPE_RULES, &of_shape));
    PF_TRY(cover_spans(book, object->shape, (pf_cell){0}, of_shape.effect));
    pf_effect effect = verdict.effect;
    const bool fences = object->is_polyline && effect.flags & PF_EFFECT_SOLID;
    if (fences) effect.flags &= (uint8_t)~PF_EFFECT_SOLID;
    book->found_solid |= fences && object->fence_count > 0;
    PF_TRY(cover_spans(book, (pf_spans){object->spans, object->span_count}, (pf_cell){0}, effect));
    if (!fences && !verdict.marks) return PF_OK;
    PF_TRY(PF_RESERVE(&book->arena.allocator, book->objects, book->object_count + 1));
    book->objects[book->object_count++] = (pf_object_verdict){object, verdict.marks, fences};
    return PF_OK;
}

/* ---- Cells ---- */

pf_effect pf_rulebook_effect(const pf_rulebook *book, uint32_t stack, pf_cell cell) {
    const pf_effect effect = book->stacks[stack].whole.effect;
    const pf_effect *row = book->object_rows ? book->object_rows[cell.y] : NULL;
    return row ? pf_effects_joined(effect, row[cell.x]) : effect;
}

pf_terrain pf_rulebook_terrain(const pf_rulebook *book, pf_effect effect, pf_override override,
                               pf_doors doors) {
    static const uint8_t barriers[] = {
        [PF_DOORS_BY_KEYS] = PF_EFFECT_SOLID | PF_EFFECT_LOCKED,
        [PF_DOORS_SHUT] = PF_EFFECT_SOLID | PF_EFFECT_DOOR,
        [PF_DOORS_OPEN] = PF_EFFECT_SOLID,
    };
    const bool floor = effect.flags & PF_EFFECT_FLOOR && !(effect.flags & barriers[doors]);
    const uint8_t cost = PF_MAX(effect.cost, 1);
    if (floor && override != PF_FORCED_SOLID) return (pf_terrain){cost, effect.traits};
    if (override == PF_FORCED_FLOOR) return (pf_terrain){cost, effect.traits & (uint8_t)~PF_OPAQUE};
    return (pf_terrain){0, book->gives[PF_ROLE_OPAQUE] ? effect.traits & PF_OPAQUE : PF_OPAQUE};
}

/* ---- Rulebooks ---- */

static pf_status adopt_settings(pf_rulebook *book, pf_agent_spec spec, pf_error *error) {
    pf_arena *arena = &book->arena;
    pf_setting *copies = pf_arena_allocate(arena, spec.setting_count, sizeof *copies);
    if (!copies) return PF_NO_MEMORY;
    for (size_t i = 0; i < spec.setting_count; i++) {
        const pf_setting setting = spec.settings[i];
        copies[i].key = pf_arena_string(arena, setting.key, strlen(setting.key));
        copies[i].value = pf_arena_string(arena, setting.value, strlen(setting.value));
        if (!copies[i].key || !copies[i].value) return PF_NO_MEMORY;
    }
    book->spec.settings = copies;
    return pf_profile_derive(arena, spec.profile, copies, spec.setting_count, &book->profile,
                             error);
}

static void survey_rules(pf_rulebook *book) {
    const pf_matcher *matcher = &book->matcher;
    for (size_t i = 0; i < matcher->rules.count; i++) {
        const pf_rule *rule = matcher->rules.items[i];
        book->gives[rule->role] = true;
        book->has_capturing_exit |= rule->role == PF_ROLE_EXIT && rule->captures;
        if (rule->selects_objects || rule->role == PF_ROLE_WALKABLE) continue;
        for (uint32_t layer = 0; layer < matcher->map->layer_count; layer++)
            book->watched_layers[layer] |= pf_matcher_sees(matcher, i, layer);
    }
}

static pf_status require_tilesets(const pf_matcher *matcher, pf_error *error) {
    const pf_map *map = matcher->map;
    for (size_t i = 0; map->tileset_fault && i < matcher->rules.count; i++)
        if (pf_needs_tilesets(matcher, i))
            return pf_fail(error, (pf_place){.file = map->file},
                           "the rule `%s` needs the map's tilesets, so give the map's own path as "
                           "opts.path: %s",
                           matcher->rules.items[i]->text, map->tileset_fault);
    return PF_OK;
}

static pf_status judge_map(pf_rulebook *book, const pf_palette *palette, pf_error *error) {
    const pf_map *map = palette->map;
    book->watched_layers = pf_arena_allocate(&book->arena, map->layer_count, sizeof(bool));
    book->unmarked_rows = pf_arena_allocate(&book->arena, (size_t)map->height, sizeof(bool));
    if (!book->watched_layers || !book->unmarked_rows) return PF_NO_MEMORY;
    PF_TRY(pf_matcher_init(&book->matcher, map, pf_rules_in_force(book->profile, map)));
    PF_TRY(require_tilesets(&book->matcher, error));
    survey_rules(book);
    for (size_t i = 0; i < map->object_count; i++)
        PF_TRY(judge_object(book, &map->objects[i], error));
    if (map->large_tile_count > 0) PF_TRY(judge_large_tiles(book));
    return pf_rulebook_catch_up(book, palette);
}

pf_status pf_rulebook_create(const pf_palette *palette, pf_agent_spec spec, pf_rulebook **book,
                             pf_error *error) {
    pf_arena arena = {.allocator = palette->map->arena.allocator};
    pf_rulebook *made = pf_arena_allocate(&arena, 1, sizeof *made);
    if (!made) return PF_NO_MEMORY;
    *made = (pf_rulebook){.references = 1, .arena = arena, .spec = spec, .profile = spec.profile};
    pf_status status = spec.setting_count > 0 ? adopt_settings(made, spec, error) : PF_OK;
    if (status == PF_OK) status = judge_map(made, palette, error);
    if (status == PF_OK)
        *book = made;
    else
        pf_rulebook_release(made);
    return status;
}

void pf_rulebook_release(pf_rulebook *book) {
    if (!book || --book->references > 0) return;
    pf_marker_set_destroy(book->markers);
    pf_matcher_free(&book->matcher);
    pf_free(&book->arena.allocator, book->stacks);
    pf_free(&book->arena.allocator, book->objects);
    pf_arena_free(&book->arena);
}

size_t pf_rulebook_bytes(const pf_rulebook *book) {
    return book->arena.bytes + pf_block_size(book->matcher.sees) + pf_block_size(book->stacks) +
           pf_block_size(book->objects) + pf_marker_set_bytes(book->markers);
}

bool pf_rulebook_serves(const pf_rulebook *book, pf_agent_spec spec) {
    if (book->spec.profile != spec.profile || book->spec.setting_count != spec.setting_count)
        return false;
    for (size_t i = 0; i < spec.setting_count; i++) {
        const pf_setting ours = book->spec.settings[i], theirs = spec.settings[i];
        if (strcmp(ours.key, theirs.key) != 0 || strcmp(ours.value, theirs.value) != 0)
            return false;
    }
    return true;
}
