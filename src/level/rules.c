/* Compiles an agent's rules for a map: what each stack and object does to its cells, and which
 * markers it makes. */
#include "level/rules.h"

#include <string.h>

#include "base/text.h"
#include "config/selector.h"
#include "level/markers.h"

/* ---- Effects ---- */

static pf_effect join_effects(pf_effect one, pf_effect other) {
    /* An agent's own cost for a tile comes before an inherited one, and then the highest. */
    const bool keeps_cost = one.cost_depth != other.cost_depth ? one.cost_depth > other.cost_depth
                                                               : one.cost > other.cost;
    pf_effect joined = keeps_cost ? one : other;
    joined.traits = one.traits | other.traits;
    joined.flags = one.flags | other.flags;
    joined.fences = one.fences | other.fences;
    joined.opens = one.opens || other.opens;
    return joined;
}

static pf_effect effect_of(const pf_rule_match *match) {
    const pf_rule *rule = match->rule;
    /* An object only stands on the ground: a spawn placed in a wall must not open it. */
    const uint8_t floor = match->object_name ? 0 : PF_EFFECT_FLOOR;
    switch (rule->role) {
    case PF_ROLE_WALKABLE: return (pf_effect){.flags = PF_EFFECT_FLOOR};
    case PF_ROLE_SOLID: return (pf_effect){.flags = PF_EFFECT_SOLID};
    case PF_ROLE_OPENS:
        return rule->captures ? (pf_effect){0}
                              : (pf_effect){.flags = PF_EFFECT_SOLID, .opens = true};
    case PF_ROLE_COST: return (pf_effect){.cost = rule->amount, .cost_depth = rule->depth};
    case PF_ROLE_ONEWAY: return (pf_effect){.traits = rule->amount, .flags = floor};
    case PF_ROLE_OPAQUE: return (pf_effect){.traits = PF_OPAQUE};
    case PF_ROLE_FENCE: return (pf_effect){.flags = floor, .fences = rule->amount};
    case PF_ROLE_LADDER: return (pf_effect){.flags = floor | PF_EFFECT_LADDER};
    case PF_ROLE_ROPE: return (pf_effect){.flags = floor | PF_EFFECT_ROPE};
    case PF_ROLE_PLATFORM: return (pf_effect){.flags = floor | PF_EFFECT_PLATFORM};
    case PF_ROLE_HAZARD: return (pf_effect){.flags = floor | PF_EFFECT_HAZARD};
    case PF_ROLE_LAYERS: return (pf_effect){0};
    default: return (pf_effect){.flags = floor};
    }
}

/* ---- One tile or object ---- */

enum { MAX_MARKER_CELLS = 1 << 22 };

static pf_status add_match(pf_compiled_rules *compiled, pf_match_result *result,
                           const pf_rule_match *match) {
    const pf_effect effect = effect_of(match);
    compiled->found_solid |= effect.flags & PF_EFFECT_SOLID && !match->object_name;
    compiled->has_role[match->rule->role] = true;
    result->effect = join_effects(result->effect, effect);
    if ((int)match->rule->role >= PF_MARKER_KINDS) return PF_OK;
    return pf_add_tag(result, match, compiled->profile->keys, &compiled->arena);
}

/* Which of the rules to apply. A large tile and a tile object have two sets of cells: those under
 * their collision shapes, for the rules that ask for a shape, and their own for the rest. */
typedef enum { ALL_RULES, ALL_BUT_SHAPES, LOOSE_EXITS } rule_subset;

static bool is_in(rule_subset subset, const pf_rule *rule) {
    if (subset == LOOSE_EXITS)
        return pf_rule_captures(rule, PF_CAPTURE_X) || pf_rule_captures(rule, PF_CAPTURE_PX);
    return subset == ALL_RULES || !rule->covers_shape;
}

static pf_rule_match match_of(const pf_rule *rule, const pf_map_item *item, bool loose) {
    return (pf_rule_match){rule, {.loose = loose}, .object_name = item->object ? item->name : NULL};
}

/* Editors keep ladders, platforms and spikes on the layer of walls, which one `solid` rule takes
 * whole. An agent's own `solid` still comes before what it inherits. */
static bool is_exempt_from(const pf_compiled_rules *compiled, const pf_rule *rule,
                           const pf_map_item *item) {
    const pf_rules rules = compiled->matcher.rules;
    if (rule->role != PF_ROLE_SOLID || !compiled->has_side_view_rule) return false;
    for (size_t i = 0; i < rules.count; i++)
        if (pf_is_side_view_role(rules.items[i]->role) && rules.items[i]->depth >= rule->depth &&
            pf_matches(&compiled->matcher, i, item, NULL))
            return true;
    return false;
}

static pf_status apply_rules(pf_compiled_rules *compiled, const pf_map_item *item,
                             rule_subset subset, pf_match_result *result) {
    const pf_matcher *matcher = &compiled->matcher;
    const bool is_blank = !item->object && !item->info && item->layer->properties.count == 0 &&
                          !*item->layer->class_name;
    const pf_rule_numbers numbers = item->object ? compiled->object_rules
                                    : is_blank   ? compiled->blank_tile_rules
                                                 : compiled->tile_rules;
    for (size_t n = 0; n < numbers.count; n++) {
        const size_t i = numbers.items[n];
        const pf_rule *rule = matcher->rules.items[i];
        if (!is_in(subset, rule) || !pf_matcher_sees(matcher, i, item->layer_number)) continue;
        if (!rule->captures && !pf_matches(matcher, i, item, NULL)) continue;
        pf_rule_match match = match_of(rule, item, subset == LOOSE_EXITS);
        if (rule->captures && !pf_matches(matcher, i, item, &match.captures)) continue;
        compiled->has_matched[i] = compiled->has_role[rule->role] = true;
        match.target_id = pf_target_id(compiled, item->object);
        if (pf_is_button(rule)) {
            for (size_t cursor = 0; pf_next_target(rule, item, &cursor, &match.captures);)
                PF_TRY(add_match(compiled, result, &match));
        } else if (!is_exempt_from(compiled, rule, item)) {
            PF_TRY(add_match(compiled, result, &match));
        }
    }
    return PF_OK;
}

static pf_status add_incomplete_exit(pf_compiled_rules *compiled, const pf_map_item *item,
                                     pf_match_result *result) {
    const pf_matcher *matcher = &compiled->matcher;
    const bool layer_suffices = item->object && !result->tags && !pf_has_effect(result->effect);
    for (size_t i = 0; i < matcher->rules.count; i++) {
        const pf_rule *rule = matcher->rules.items[i];
        if (rule->role != PF_ROLE_EXIT || !rule->captures) continue;
        pf_rule_match match = match_of(rule, item, true);
        match.missing = pf_missing_property(matcher, i, item, layer_suffices, &match.captures);
        if (match.missing) return add_match(compiled, result, &match);
    }
    return PF_OK;
}

/* An exit whose {x} or {y} is not a number, or which lacks a property, must not vanish. */
static pf_status evaluate(pf_compiled_rules *compiled, const pf_map_item *item,
                          pf_match_result *result) {
    const bool has_own_shape =
        item->object || pf_is_large_tile(compiled->matcher.map, item->tileset, item->info);
    PF_TRY(apply_rules(compiled, item, has_own_shape ? ALL_BUT_SHAPES : ALL_RULES, result));
    if (!compiled->has_capturing_exit[item->object != NULL] ||
        pf_tags_include(result->tags, PF_EXIT))
        return PF_OK;
    PF_TRY(apply_rules(compiled, item, LOOSE_EXITS, result));
    return pf_tags_include(result->tags, PF_EXIT) ? PF_OK
                                                  : add_incomplete_exit(compiled, item, result);
}

/* Rules name the sides of an upright tile, and its fences turn with it. */
static uint8_t posed_fences(const pf_compiled_rules *compiled, pf_tile_pose pose, uint8_t fences) {
    if (!fences || (!pose.flips && pose.rotation == 0)) return fences;
    const pf_map *map = compiled->matcher.map;
    const pf_movement movement = pf_compiled_movement(compiled);
    if (movement.moves != 6)
        return pf_posed_sides(map->geometry.orientation, PF_UNSTAGGERED, pose, fences);
    return pf_posed_sides(map->from_editor ? map->geometry.orientation : PF_HEXAGONAL,
                          movement.stagger, pose, fences);
}

/* ---- Stacks ---- */

static bool takes_empty_cells(const pf_compiled_rules *compiled, const pf_rule *rule) {
    return compiled->matcher.map->from_editor && pf_tile_set_has(rule->tiles, 0);
}

/* A `walkable` rule tests only the topmost tile of the layers that it sees. */
static bool makes_walkable(const pf_compiled_rules *compiled, size_t rule,
                           const pf_palette *palette, uint32_t stack) {
    while (stack != PF_EMPTY_STACK) {
        const pf_stack top = pf_palette_top(palette, stack);
        if (top.tile != PF_NO_TILE && pf_matcher_sees(&compiled->matcher, rule, top.layer))
            return pf_matches_tile(&compiled->matcher, rule, top.layer, top.tile, NULL);
        stack = top.below;
    }
    return takes_empty_cells(compiled, compiled->matcher.rules.items[rule]);
}

static bool is_walkable(const pf_compiled_rules *compiled, const pf_palette *palette,
                        uint32_t stack) {
    /* With no rule, all is floor but the cells that pad a text level's short rows. */
    if (!compiled->has_role[PF_ROLE_WALKABLE])
        return palette->map->from_editor || stack != PF_EMPTY_STACK;
    const pf_rules rules = compiled->matcher.rules;
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i]->role == PF_ROLE_WALKABLE && makes_walkable(compiled, i, palette, stack))
            return true;
    return false;
}

static pf_status evaluate_empty_cell(pf_compiled_rules *compiled, pf_match_result *result) {
    const pf_rules rules = compiled->matcher.rules;
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i]->role != PF_ROLE_WALKABLE && takes_empty_cells(compiled, rules.items[i]))
            PF_TRY(add_match(compiled, result, &(pf_rule_match){.rule = rules.items[i]}));
    return PF_OK;
}

static pf_status evaluate_stack(pf_compiled_rules *compiled, const pf_palette *palette,
                                uint32_t stack) {
    pf_stack_result result = {0};
    if (stack != PF_EMPTY_STACK) {
        const pf_stack top = pf_palette_top(palette, stack);
        if (top.tile == PF_NO_TILE) { /* padding is no floor from above, and air from the side */
            const bool is_air = compiled->profile->movement.view == PF_SIDE_VIEW;
            compiled->stacks[stack] = is_air ? compiled->stacks[PF_EMPTY_STACK] : result;
            return PF_OK;
        }
        result = compiled->stacks[top.below];
        result.has_tile |= !palette->map->layers[top.layer].is_decoration;
        if (compiled->layers_seen[top.layer]) {
            const pf_map_item item = pf_tile_item(palette->map, top.layer, top.tile);
            uint8_t *fences = &result.carried.effect.fences, below = *fences;
            *fences = 0;
            PF_TRY(evaluate(compiled, &item, &result.carried));
            *fences = below | posed_fences(compiled, (pf_tile_pose){.flips = top.flips}, *fences);
        }
    }
    result.total = result.carried;
    if (!result.has_tile) PF_TRY(evaluate_empty_cell(compiled, &result.total));
    if (is_walkable(compiled, palette, stack)) result.total.effect.flags |= PF_EFFECT_FLOOR;
    compiled->stacks[stack] = result;
    return PF_OK;
}

pf_status pf_compile_new_stacks(pf_compiled_rules *compiled, const pf_palette *palette) {
    const uint32_t count = pf_palette_count(palette);
    if (compiled->stack_count == count) return PF_OK;
    PF_TRY(PF_RESERVE(&compiled->arena.allocator, compiled->stacks, count));
    for (; compiled->stack_count < count; compiled->stack_count++)
        PF_TRY(evaluate_stack(compiled, palette, compiled->stack_count));
    return PF_OK;
}

/* ---- Objects ---- */

pf_status pf_cover_spans(pf_compiled_rules *compiled, pf_effect ***rows, pf_spans spans,
                         pf_cell origin, pf_effect effect) {
    const pf_map *map = compiled->matcher.map;
    for (size_t i = 0; pf_has_effect(effect) && i < spans.count; i++) {
        const pf_span span = pf_span_on_map(map, spans.items[i], origin);
        if (span.length == 0) continue;
        if (!*rows) *rows = pf_arena_allocate(&compiled->arena, (size_t)map->height, sizeof **rows);
        if (!*rows) return PF_NO_MEMORY;
        pf_effect **row = &(*rows)[span.y];
        if (!*row) *row = pf_arena_allocate(&compiled->arena, (size_t)map->width, sizeof **row);
        if (!*row) return PF_NO_MEMORY;
        for (int32_t x = span.x; x < span.x + span.length; x++)
            (*row)[x] = join_effects((*row)[x], effect);
        compiled->found_solid |= (effect.flags & PF_EFFECT_SOLID) != 0;
        compiled->has_role[PF_ROLE_OPENS] |= effect.opens;
    }
    return PF_OK;
}

/* What the rules that ask for a shape do to the cells under it. */
static pf_effect effect_of_shape(const pf_compiled_rules *compiled, const pf_map_item *item) {
    const pf_matcher *matcher = &compiled->matcher;
    pf_effect effect = {0};
    for (size_t i = 0; i < matcher->rules.count; i++) {
        if (!matcher->rules.items[i]->covers_shape || !pf_matches(matcher, i, item, NULL)) continue;
        const pf_rule_match match = match_of(matcher->rules.items[i], item, false);
        if (!is_exempt_from(compiled, match.rule, item))
            effect = join_effects(effect, effect_of(&match));
    }
    return effect;
}

static pf_effect effect_of_large_tile(const pf_compiled_rules *compiled,
                                      const pf_large_tile *tile) {
    const pf_map_item item = pf_tile_item(compiled->matcher.map, tile->layer, tile->tile);
    return effect_of_shape(compiled, &item);
}

static pf_status evaluate_large_tiles(pf_compiled_rules *compiled) {
    const pf_map *map = compiled->matcher.map;
    pf_effect effect = {0};
    for (size_t i = 0; i < map->large_tile_count; i++) {
        const pf_large_tile *tile = &map->large_tiles[i];
        if (i == 0 || tile->shape != tile[-1].shape) effect = effect_of_large_tile(compiled, tile);
        PF_TRY(pf_cover_spans(compiled, &compiled->shape_rows, *tile->shape, tile->cell, effect));
    }
    return PF_OK;
}

/* A marker lists each of its cells, so a few large objects could ask for any amount of memory. */
static pf_status count_marker_cells(pf_compiled_rules *compiled, const pf_object *object,
                                    const pf_marker_tag *tag, pf_error *error) {
    for (; tag; tag = tag->next)
        for (size_t i = 0; tag->kind != PF_SPAWN && i < object->spans.count; i++)
            compiled->marker_cell_count += (size_t)object->spans.items[i].length;
    if (compiled->marker_cell_count <= MAX_MARKER_CELLS) return PF_OK;
    return pf_fail(error, (pf_place){compiled->matcher.map->file, object->line, object->column},
                   "the objects that are exits, keys, doors and portals are over the limit of %d "
                   "cells together",
                   MAX_MARKER_CELLS);
}

static pf_status add_nameless_door(pf_compiled_rules *compiled, const pf_map_item *item,
                                   pf_match_result *result) {
    for (size_t i = 0; i < compiled->matcher.rules.count; i++) {
        pf_rule_match match = match_of(compiled->matcher.rules.items[i], item, false);
        match.target_id = item->object->id;
        if (pf_is_nameless_door(compiled, i, item)) return add_match(compiled, result, &match);
    }
    return PF_OK;
}

static pf_status evaluate_object(pf_compiled_rules *compiled, const pf_object *object,
                                 pf_error *error) {
    const pf_map_item item = pf_object_item(compiled->matcher.map, object);
    pf_match_result result = {0};
    PF_TRY(evaluate(compiled, &item, &result));
    if (pf_target_id(compiled, object) && !pf_tags_include(result.tags, PF_DOOR))
        PF_TRY(add_nameless_door(compiled, &item, &result));
    bool opens = result.effect.opens;
    if (compiled->has_role[PF_ROLE_OPENS]) PF_TRY(pf_swap_layers(compiled, &item, &opens));
    PF_TRY(count_marker_cells(compiled, object, result.tags, error));
    /* A marker's shape is its hit box, not a wall. */
    if (object->shape.count > 0 && !result.tags)
        PF_TRY(pf_cover_spans(compiled, &compiled->object_rows, object->shape, (pf_cell){0},
                              effect_of_shape(compiled, &item)));
    pf_effect effect = result.effect;
    effect.fences = posed_fences(compiled, object->pose, effect.fences);
    const bool fences = object->is_polyline && effect.flags & PF_EFFECT_SOLID;
    if (fences) effect.flags &= (uint8_t)~PF_EFFECT_SOLID;
    effect.opens &= !fences;
    compiled->found_solid |= fences && object->fence_count > 0;
    PF_TRY(pf_cover_spans(compiled, &compiled->object_rows, object->spans, (pf_cell){0}, effect));
    if (!fences && !opens && !result.tags) return PF_OK;
    PF_TRY(PF_RESERVE(&compiled->arena.allocator, compiled->objects, compiled->object_count + 1));
    compiled->objects[compiled->object_count++] =
        (pf_object_result){object, result.tags, fences, opens};
    return PF_OK;
}

/* An edge, like an object, only lies over the ground. markers.c finds those that are markers. */
static pf_status evaluate_edge(pf_compiled_rules *compiled, size_t rule) {
    const pf_matcher *matcher = &compiled->matcher;
    const pf_rule_match match = {.rule = matcher->rules.items[rule], .object_name = ""};
    const pf_box edge = pf_map_edge(matcher->map, match.rule->edge->side);
    const pf_spans one_cell = {&(pf_span){.length = 1}, 1};
    compiled->has_edge_rule = true;
    for (pf_cell at = edge.first; at.y <= edge.last.y; at.y++)
        for (at.x = edge.first.x; at.x <= edge.last.x; at.x++)
            if (pf_matches_edge(matcher, rule, at))
                PF_TRY(pf_cover_spans(compiled, &compiled->object_rows, one_cell, at,
                                      effect_of(&match)));
    return PF_OK;
}

/* ---- Cells ---- */

static pf_effect add_effect_at(pf_effect effect, pf_effect *const *rows, pf_cell cell) {
    return rows && rows[cell.y] ? join_effects(effect, rows[cell.y][cell.x]) : effect;
}

static bool lies_under(const pf_large_tile *tile, pf_cell cell) {
    for (size_t i = 0; tile->shape && i < tile->shape->count; i++) {
        const pf_span span = tile->shape->items[i];
        const int32_t x = cell.x - tile->cell.x - span.x;
        if (cell.y - tile->cell.y == span.y && x >= 0 && x < span.length) return true;
    }
    return false;
}

/* Effects cannot be subtracted, so a reshaped cell's is summed afresh from the large tiles. */
static pf_effect add_edited_shapes(pf_effect effect, const pf_compiled_rules *compiled,
                                   const pf_edits *edits, pf_cell cell) {
    const pf_map *map = edits->map;
    for (size_t i = 0; i < map->large_tile_count; i++) {
        const pf_large_tile *tile = &map->large_tiles[i];
        if (lies_under(tile, cell) &&
            !pf_large_tile_at(edits->large_tiles, edits->large_tile_count, tile))
            effect = join_effects(effect, effect_of_large_tile(compiled, tile));
    }
    for (size_t i = 0; i < edits->large_tile_count; i++)
        if (lies_under(&edits->large_tiles[i], cell))
            effect = join_effects(effect, effect_of_large_tile(compiled, &edits->large_tiles[i]));
    return effect;
}

/* A cell has only one. A ladder's top holds a body as a platform would. */
static uint8_t feature_of(const pf_compiled_rules *compiled, unsigned flags) {
    if (flags < PF_EFFECT_LADDER || compiled->profile->movement.view == PF_TOP_VIEW) return 0;
    if (flags & PF_EFFECT_HAZARD) return PF_HAZARD;
    if (flags & PF_EFFECT_LADDER) return PF_LADDER;
    return flags & PF_EFFECT_PLATFORM ? PF_PLATFORM : PF_ROPE;
}

pf_terrain pf_effect_terrain(const pf_compiled_rules *compiled, pf_effect effect,
                             pf_override override, pf_doors doors) {
    static const uint8_t barriers[] = {
        [PF_DOORS_BY_KEYS] = PF_EFFECT_SOLID | PF_EFFECT_LOCKED,
        [PF_DOORS_SHUT] = PF_EFFECT_SOLID | PF_EFFECT_DOOR,
        [PF_DOORS_OPEN] = PF_EFFECT_SOLID,
        [PF_WALLS_OPEN] = PF_EFFECT_SOLID | PF_EFFECT_LOCKED,
    };
    if (effect.opens && doors >= PF_DOORS_OPEN)
        effect.flags = (uint8_t)((effect.flags & ~PF_EFFECT_SOLID) | PF_EFFECT_FLOOR);
    const bool floor = effect.flags & PF_EFFECT_FLOOR && !(effect.flags & barriers[doors]);
    const uint8_t cost = PF_MAX(effect.cost, 1);
    /* From the side, a wall with a hazard over it is not safe to stand on. */
    if (effect.flags & PF_EFFECT_HAZARD && override == PF_BY_RULES &&
        (floor || compiled->profile->movement.view == PF_SIDE_VIEW))
        return (pf_terrain){0,
                            (effect.traits & PF_OPAQUE) | feature_of(compiled, PF_EFFECT_HAZARD)};
    effect.traits |= feature_of(compiled, effect.flags & ~(unsigned)PF_EFFECT_HAZARD);
    if (floor && override != PF_FORCED_SOLID) return (pf_terrain){cost, effect.traits};
    if (override == PF_FORCED_FLOOR) return (pf_terrain){cost, effect.traits & (uint8_t)~PF_OPAQUE};
    return (pf_terrain){0,
                        compiled->has_role[PF_ROLE_OPAQUE] ? effect.traits & PF_OPAQUE : PF_OPAQUE};
}

pf_terrain pf_content_terrain(const pf_compiled_rules *compiled, const pf_edits *edits,
                              pf_content content, pf_cell cell, pf_doors doors) {
    pf_effect effect = compiled->stacks[pf_content_stack(content)].total.effect;
    effect = add_effect_at(effect, compiled->object_rows, cell);
    effect = content & PF_RESHAPED ? add_edited_shapes(effect, compiled, edits, cell)
                                   : add_effect_at(effect, compiled->shape_rows, cell);
    return pf_effect_terrain(compiled, effect, pf_content_override(content), doors);
}

/* ---- Compiling ---- */

static pf_status copy_settings(pf_compiled_rules *compiled, pf_agent_spec spec, pf_error *error) {
    pf_arena *arena = &compiled->arena;
    pf_setting *copies = pf_arena_allocate(arena, spec.setting_count, sizeof *copies);
    if (!copies) return PF_NO_MEMORY;
    for (size_t i = 0; i < spec.setting_count; i++) {
        const pf_setting setting = spec.settings[i];
        copies[i].key = pf_arena_strdup(arena, setting.key);
        copies[i].value = pf_arena_strdup(arena, setting.value);
        if (!copies[i].key || !copies[i].value) return PF_NO_MEMORY;
    }
    compiled->spec.settings = copies;
    return pf_profile_derive(arena, spec.profile, copies, spec.setting_count, &compiled->profile,
                             error);
}

/* Whether only a tile with a class, a name, a property or a shape can match. */
static bool needs_tile_info(const pf_rule *rule) {
    for (size_t i = 0; i < rule->term_count; i++) {
        const pf_term *term = &rule->terms[i];
        if (term->negated || term->kind < PF_TERM_CLASS) continue;
        if (term->kind >= PF_TERM_PROPERTY || !pf_pattern_matches(term->pattern, "", NULL))
            return true;
    }
    return false;
}

static pf_status index_rules(pf_compiled_rules *compiled) {
    const pf_matcher *matcher = &compiled->matcher;
    const size_t count = matcher->rules.count;
    uint32_t *numbers = pf_arena_allocate(&compiled->arena, 3 * count, sizeof *numbers);
    compiled->has_matched = pf_arena_allocate(&compiled->arena, count, sizeof(bool));
    if (!numbers || !compiled->has_matched) return PF_NO_MEMORY;
    pf_rule_numbers objects = {numbers, 0}, tiles = {numbers + count, 0},
                    blanks = {numbers + 2 * count, 0};
    for (uint32_t i = 0; i < count; i++) {
        const pf_rule *rule = matcher->rules.items[i];
        compiled->has_role[rule->role] |=
            rule->source != PF_FROM_AUTODETECTION && rule->role != PF_ROLE_OPENS;
        compiled->has_side_view_rule |= pf_is_side_view_role(rule->role);
        compiled->has_capturing_exit[rule->selects_objects] |=
            rule->role == PF_ROLE_EXIT && rule->captures;
        if (rule->selects_objects) objects.items[objects.count++] = i;
        const bool is_empty = !rule->is_selector && rule->tiles.count == 0;
        if (rule->selects_objects || rule->role == PF_ROLE_WALKABLE || is_empty) continue;
        tiles.items[tiles.count++] = i;
        if (!needs_tile_info(rule)) blanks.items[blanks.count++] = i;
        for (uint32_t layer = 0; layer < matcher->map->layer_count; layer++)
            compiled->layers_seen[layer] |= pf_matcher_sees(matcher, i, layer);
    }
    compiled->object_rules = objects;
    compiled->tile_rules = tiles;
    compiled->blank_tile_rules = blanks;
    return PF_OK;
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

static pf_status evaluate_map(pf_compiled_rules *compiled, const pf_palette *palette,
                              pf_error *error) {
    const pf_map *map = palette->map;
    compiled->layers_seen = pf_arena_allocate(&compiled->arena, map->layer_count, sizeof(bool));
    compiled->rows_without_markers =
        pf_arena_allocate(&compiled->arena, (size_t)map->height, sizeof(bool));
    if (!compiled->layers_seen || !compiled->rows_without_markers) return PF_NO_MEMORY;
    PF_TRY(pf_matcher_init(&compiled->matcher, map, pf_rules_in_force(compiled->profile, map)));
    PF_TRY(require_tilesets(&compiled->matcher, error));
    PF_TRY(index_rules(compiled));
    PF_TRY(pf_find_button_targets(compiled));
    for (size_t i = 0; i < map->object_count; i++)
        PF_TRY(evaluate_object(compiled, &map->objects[i], error));
    PF_TRY(evaluate_large_tiles(compiled));
    for (size_t i = 0; i < compiled->matcher.rules.count; i++)
        if (compiled->matcher.rules.items[i]->edge) PF_TRY(evaluate_edge(compiled, i));
    return pf_compile_new_stacks(compiled, palette);
}

pf_status pf_compile_rules(const pf_palette *palette, pf_agent_spec spec,
                           pf_compiled_rules **compiled, pf_error *error) {
    pf_arena arena = {.allocator = palette->map->arena.allocator};
    pf_compiled_rules *made = pf_arena_allocate(&arena, 1, sizeof *made);
    if (!made) return PF_NO_MEMORY;
    *made =
        (pf_compiled_rules){.references = 1, .arena = arena, .spec = spec, .profile = spec.profile};
    pf_status status = spec.setting_count > 0 ? copy_settings(made, spec, error) : PF_OK;
    if (status == PF_OK) status = evaluate_map(made, palette, error);
    if (status == PF_OK)
        *compiled = made;
    else
        pf_compiled_rules_release(made);
    return status;
}

void pf_compiled_rules_release(pf_compiled_rules *compiled) {
    if (!compiled || --compiled->references > 0) return;
    pf_marker_set_destroy(compiled->markers);
    pf_matcher_free(&compiled->matcher);
    pf_index_free(&compiled->targets);
    pf_free(&compiled->arena.allocator, compiled->stacks);
    pf_free(&compiled->arena.allocator, compiled->objects);
    pf_arena_free(&compiled->arena);
}

size_t pf_compiled_rules_bytes(const pf_compiled_rules *compiled) {
    return compiled->arena.bytes + pf_allocation_size(compiled->matcher.sees) +
           pf_allocation_size(compiled->stacks) + pf_allocation_size(compiled->objects) +
           pf_index_bytes(&compiled->targets) + pf_marker_set_bytes(compiled->markers);
}

bool pf_is_compiled_for(const pf_compiled_rules *compiled, pf_agent_spec spec) {
    if (compiled->spec.profile != spec.profile ||
        compiled->spec.setting_count != spec.setting_count)
        return false;
    for (size_t i = 0; i < spec.setting_count; i++) {
        const pf_setting ours = compiled->spec.settings[i], theirs = spec.settings[i];
        if (strcmp(ours.key, theirs.key) != 0 || strcmp(ours.value, theirs.value) != 0)
            return false;
    }
    return true;
}
