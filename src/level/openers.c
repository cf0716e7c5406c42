/* Objects that open something: buttons, which refer to their doors, and those that put another
 * layer in place of the walls. */
#include "base/text.h"
#include "config/selector.h"
#include "level/rules.h"

/* ---- Buttons ---- */

bool pf_is_button(const pf_rule *rule) {
    return rule->role == PF_ROLE_KEY && pf_rule_captures(rule, PF_CAPTURE_TARGET);
}

const char *pf_target_id(const pf_compiled_rules *compiled, const pf_object *object) {
    if (!object || compiled->targets.count == 0) return NULL;
    const uint32_t found = pf_index_find(&compiled->targets, object->id, strlen(object->id));
    return found == PF_ABSENT ? NULL : object->id;
}

/* The first is what the match itself captured. It may come again, which does no harm. */
bool pf_next_target(const pf_rule *rule, const pf_map_item *item, size_t *cursor,
                    pf_captures *captures) {
    if ((*cursor)++ == 0) return true;
    for (; *cursor - 2 < item->properties.count; ++*cursor) {
        const pf_property property = item->properties.items[*cursor - 2];
        for (const pf_term *term = rule->terms; term < rule->terms + rule->term_count; term++) {
            pf_captures found = {0};
            if (term->kind != PF_TERM_PROPERTY || !term->pattern ||
                !pf_pattern_matches(term->property, property.key, NULL) ||
                !pf_pattern_matches(term->pattern, property.value, &found) ||
                !found.parts[PF_CAPTURE_TARGET].start)
                continue;
            *captures = found;
            return true;
        }
    }
    return false;
}

static pf_status find_targets(pf_compiled_rules *compiled, size_t rule) {
    const pf_matcher *matcher = &compiled->matcher;
    for (size_t i = 0; i < matcher->map->object_count; i++) {
        const pf_map_item item = pf_object_item(matcher->map, &matcher->map->objects[i]);
        pf_captures captures = {0};
        if (!pf_matches(matcher, rule, &item, &captures)) continue;
        for (size_t next = 0;
             pf_next_target(matcher->rules.items[rule], &item, &next, &captures);) {
            const pf_captured id = captures.parts[PF_CAPTURE_TARGET];
            uint32_t number = 0;
            if (id.size > 0) PF_TRY(pf_index_add(&compiled->targets, id.start, id.size, &number));
        }
    }
    return PF_OK;
}

pf_status pf_find_button_targets(pf_compiled_rules *compiled) {
    compiled->targets.allocator = compiled->arena.allocator;
    for (size_t i = 0; i < compiled->matcher.rules.count; i++)
        if (pf_is_button(compiled->matcher.rules.items[i])) PF_TRY(find_targets(compiled, i));
    return PF_OK;
}

bool pf_is_nameless_door(const pf_compiled_rules *compiled, size_t rule, const pf_map_item *item) {
    return pf_target_id(compiled, item->object) &&
           compiled->matcher.rules.items[rule]->role == PF_ROLE_DOOR &&
           pf_missing_property(&compiled->matcher, rule, item, true, NULL);
}

/* ---- Swapped layers ---- */

static bool stays_shut(const pf_map *map, pf_cell cell, uint32_t layer) {
    const uint32_t stack = pf_map_stack_at(map, cell);
    const bool is_padding = stack != PF_EMPTY_STACK && pf_top_tile(map, stack) == PF_NO_TILE;
    return is_padding || pf_stack_has_layer(map, stack, layer);
}

/* The named layer takes the place of the walls under the object. If there is none, they stay. */
static pf_status open_where_empty(pf_compiled_rules *compiled, const pf_object *object,
                                  pf_captured name) {
    const pf_map *map = compiled->matcher.map;
    const char *wanted = pf_arena_string(&compiled->arena, name.start, name.size);
    if (!wanted) return PF_NO_MEMORY;
    uint32_t layer = PF_ABSENT;
    for (uint32_t i = 0; i < map->layer_count; i++)
        if (!map->layers[i].holds_objects && pf_same_word(map->layers[i].name, wanted) &&
            !pf_draws_int_grid(map, &map->layers[i]))
            layer = i;
    const pf_spans one_cell = {&(pf_span){.length = 1}, 1};
    for (size_t i = 0; layer != PF_ABSENT && i < object->spans.count; i++) {
        const pf_span span = object->spans.items[i];
        for (pf_cell at = {span.x, span.y}; at.x < span.x + span.length; at.x++)
            if (!stays_shut(map, at, layer))
                PF_TRY(pf_cover_spans(compiled, &compiled->object_rows, one_cell, at,
                                      (pf_effect){.opens = true}));
    }
    return PF_OK;
}

pf_status pf_swap_layers(pf_compiled_rules *compiled, const pf_map_item *item, bool *opens) {
    const pf_matcher *matcher = &compiled->matcher;
    for (size_t i = 0; i < matcher->rules.count; i++) {
        pf_captures captures = {0};
        if (!pf_rule_captures(matcher->rules.items[i], PF_CAPTURE_LAYER) ||
            !pf_matches(matcher, i, item, &captures))
            continue;
        *opens = true;
        PF_TRY(open_where_empty(compiled, item->object, captures.parts[PF_CAPTURE_LAYER]));
    }
    return PF_OK;
}
