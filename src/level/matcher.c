/* Matches selectors against tiles and objects. Terms about layers are tested once per layer. */
#include "level/matcher.h"

#include <string.h>

#include "config/selector.h"

pf_rules pf_rules_in_force(const pf_profile *profile, const pf_map *map) {
    return map->from_editor ? profile->editor_rules : profile->text_rules;
}

/* ---- Layers ---- */

static bool layer_is_called(const pf_layer *layer, const char *pattern, pf_captures *captures) {
    bool called = pf_pattern_matches(pattern, layer->name, captures);
    for (size_t i = 0; !called && i < layer->group_count; i++)
        called = pf_pattern_matches(pattern, layer->groups[i], captures);
    return called ||
           (*layer->class_name && pf_pattern_matches(pattern, layer->class_name, captures));
}

static bool meets_layer_terms(const pf_rule *rule, const pf_layer *layer) {
    for (size_t i = 0; i < rule->term_count; i++) {
        const pf_term *term = &rule->terms[i];
        if (term->kind != PF_TERM_LAYER) continue;
        if (layer_is_called(layer, term->pattern, NULL) == term->negated) return false;
    }
    return true;
}

bool pf_draws_int_grid(const pf_map *map, const pf_layer *layer) {
    for (size_t i = 0; layer->is_decoration && i < map->layer_count; i++)
        if (!map->layers[i].is_decoration && strcmp(map->layers[i].name, layer->name) == 0)
            return true;
    return false;
}

typedef enum { NO_LIST, LISTED, UNLISTED } layer_listing;

static layer_listing listing_of(pf_rules rules, const pf_layer *layer) {
    layer_listing found = NO_LIST;
    for (size_t i = 0; i < rules.count && found != LISTED; i++)
        if (rules.items[i]->role == PF_ROLE_LAYERS && rules.items[i]->is_selector)
            found = meets_layer_terms(rules.items[i], layer) ? LISTED : UNLISTED;
    return found;
}

static bool looks_at(const pf_rule *rule, const pf_layer *layer, layer_listing listed,
                     bool draws_int_grid) {
    if (!meets_layer_terms(rule, layer)) return false;
    if (rule->selects_objects) return true;
    bool named = pf_rule_demands(rule, PF_TERM_LAYER);
    if (rule->role == PF_ROLE_WALKABLE && !named) {
        if (listed == UNLISTED) return false;
        named = listed == LISTED;
    }
    return !layer->is_decoration || pf_rule_demands(rule, PF_TERM_TILESET) ||
           (named && !draws_int_grid);
}

pf_status pf_matcher_init(pf_matcher *matcher, const pf_map *map, pf_rules rules) {
    *matcher = (pf_matcher){map, rules, NULL};
    matcher->sees =
        pf_allocate(&map->arena.allocator, rules.count * map->layer_count, sizeof(bool));
    if (!matcher->sees) return PF_NO_MEMORY;
    bool *sees = matcher->sees;
    for (size_t i = 0; i < map->layer_count; i++) {
        const pf_layer *layer = &map->layers[i];
        const layer_listing listed = listing_of(rules, layer);
        const bool draws_int_grid = pf_draws_int_grid(map, layer);
        for (size_t rule = 0; rule < rules.count; rule++)
            *sees++ = looks_at(rules.items[rule], layer, listed, draws_int_grid);
    }
    return PF_OK;
}

void pf_matcher_free(pf_matcher *matcher) {
    if (matcher->sees) pf_free(&matcher->map->arena.allocator, matcher->sees);
    matcher->sees = NULL;
}

/* ---- Terms ---- */

pf_map_item pf_tile_item(const pf_map *map, uint32_t layer, pf_tile tile) {
    pf_map_item item = {.layer = &map->layers[layer],
                        .layer_number = layer,
                        .tile = tile,
                        .name = "",
                        .class_name = ""};
    item.tileset = pf_tile_source(map, layer, tile, &item.local_id);
    if (item.tileset) item.info = pf_tileset_tile(item.tileset, item.local_id);
    if (!item.info) return item;
    item.name = item.info->name;
    item.class_name = item.info->class_name;
    item.properties = item.info->properties;
    return item;
}

/* An object has already inherited its tile's class and properties. */
pf_map_item pf_object_item(const pf_map *map, const pf_object *object) {
    pf_map_item item = pf_tile_item(map, object->layer, object->tile);
    item.object = object;
    item.name = object->name;
    item.class_name = object->class_name;
    item.properties = object->properties;
    return item;
}

pf_map_item pf_item_at(const pf_map *map, size_t number) {
    if (number < map->object_count) return pf_object_item(map, &map->objects[number]);
    const pf_stack top = pf_stacks_top(&map->stacks, (uint32_t)(number - map->object_count) + 1);
    return pf_tile_item(map, top.layer, top.tile);
}

static bool has_class(const pf_map_item *item, const char *pattern, pf_captures *captures) {
    const char *own = item->class_name, *of_layer = item->layer->class_name;
    if (*own && pf_pattern_matches(pattern, own, captures)) return true;
    return (*of_layer || !*own) && pf_pattern_matches(pattern, of_layer, captures);
}

/* Any item of a list may match. The layer's property counts only where the item has none. */
static bool has_property(const pf_map_item *item, const pf_term *term, pf_captures *captures) {
    const pf_properties sources[] = {item->properties, item->layer->properties};
    bool has_key = false;
    for (size_t source = 0; source < PF_COUNT(sources) && !has_key; source++) {
        for (size_t i = 0; i < sources[source].count; i++) {
            const pf_property property = sources[source].items[i];
            if (!pf_pattern_matches(term->property, property.key, NULL)) continue;
            if (term->is_target && !pf_is_target(property)) continue;
            if (!term->pattern && !property.is_unset) return true;
            has_key = true;
            if (!term->pattern) continue;
            /* An empty {level} is an unset one. */
            if (!*property.value && pf_capture_at(term->pattern) == PF_CAPTURE_LEVEL) continue;
            if (pf_pattern_matches(term->pattern, property.value, captures)) return true;
        }
    }
    return false;
}

static bool has_id(const pf_map_item *item, const pf_rule *rule, const pf_term *term) {
    const bool local = item->tileset && pf_rule_demands(rule, PF_TERM_TILESET);
    return pf_tile_set_has(term->ids, local ? item->local_id : item->tile);
}

static bool term_holds(const pf_map_item *item, const pf_rule *rule, const pf_term *term,
                       pf_captures *captures) {
    const char *pattern = term->pattern;
    switch (term->kind) {
    case PF_TERM_LAYER: return layer_is_called(item->layer, pattern, captures);
    case PF_TERM_TILESET:
        return item->tileset && pf_pattern_matches(pattern, item->tileset->name, captures);
    case PF_TERM_ID: return has_id(item, rule, term);
    case PF_TERM_EDGE: return item->is_on_edge;
    case PF_TERM_CLASS: return has_class(item, pattern, captures);
    case PF_TERM_NAME: return pf_pattern_matches(pattern, item->name, captures);
    case PF_TERM_PROPERTY: return has_property(item, term, captures);
    case PF_TERM_SHAPE: return item->info && item->info->has_shape;
    }
    return false;
}

/* A rule about shapes takes tile objects as well as tiles. */
static bool applies_to(const pf_matcher *matcher, size_t rule, const pf_map_item *item) {
    const pf_rule *selector = matcher->rules.items[rule];
    const bool fits = item->object ? selector->selects_objects || selector->covers_shape
                                   : !selector->selects_objects && item->tile != PF_NO_TILE;
    return fits && pf_matcher_sees(matcher, rule, item->layer_number);
}

bool pf_terms_match(const pf_matcher *matcher, size_t rule, const pf_map_item *item,
                    pf_captures *captures) {
    const pf_rule *selector = matcher->rules.items[rule];
    if (!applies_to(matcher, rule, item)) return false;
    if (!selector->is_selector) return pf_tile_set_has(selector->tiles, item->tile);
    for (size_t i = 0; i < selector->term_count; i++) {
        const pf_term *term = &selector->terms[i];
        const bool is_known = term->kind == PF_TERM_LAYER && !selector->captures;
        if (!is_known && term_holds(item, selector, term, captures) == term->negated) return false;
    }
    return true;
}

bool pf_matches(const pf_matcher *matcher, size_t rule, const pf_map_item *item,
                pf_captures *captures) {
    const pf_rule *selector = matcher->rules.items[rule];
    return pf_terms_match(matcher, rule, item, captures) &&
           (selector->source != PF_FROM_AUTODETECTION ||
            !pf_evidence_against(selector->role, item).key);
}

bool pf_matches_tile(const pf_matcher *matcher, size_t rule, uint32_t layer, pf_tile tile,
                     pf_captures *captures) {
    if (!pf_matcher_sees(matcher, rule, layer)) return false;
    const pf_map_item item = pf_tile_item(matcher->map, layer, tile);
    return pf_matches(matcher, rule, &item, captures);
}

bool pf_matches_edge(const pf_matcher *matcher, size_t rule, pf_cell cell) {
    const pf_map *map = matcher->map;
    const pf_rule *selector = matcher->rules.items[rule];
    const pf_box edge = pf_map_edge(map, selector->edge->side);
    if (cell.x < edge.first.x || cell.x > edge.last.x || cell.y < edge.first.y ||
        cell.y > edge.last.y)
        return false;
    if (selector->term_count == 1) return true;
    for (uint32_t stack = pf_map_stack_at(map, cell); stack != PF_EMPTY_STACK;) {
        const pf_stack top = pf_stacks_top(&map->stacks, stack);
        if (top.tile == PF_NO_TILE) return false;
        pf_map_item item = pf_tile_item(map, top.layer, top.tile);
        item.is_on_edge = true;
        if (pf_matches(matcher, rule, &item, NULL)) return true;
        stack = top.below;
    }
    return false;
}

/* Whether a term that holds sets the item apart, as `name={entry}` and `class=*` do not. */
static bool singles_out(const pf_term *term, bool layer_suffices) {
    if (term->negated) return false;
    switch (term->kind) {
    case PF_TERM_LAYER:
    case PF_TERM_TILESET: return layer_suffices && !pf_pattern_matches(term->pattern, "", NULL);
    case PF_TERM_CLASS:
    case PF_TERM_NAME: return !pf_pattern_matches(term->pattern, "", NULL);
    case PF_TERM_PROPERTY: return !term->pattern || pf_capture_at(term->pattern) != PF_CAPTURE_NAME;
    default: return true;
    }
}

const char *pf_missing_property(const pf_matcher *matcher, size_t rule, const pf_map_item *item,
                                bool layer_suffices, pf_captures *captures) {
    const pf_rule *selector = matcher->rules.items[rule];
    if (!applies_to(matcher, rule, item)) return NULL;
    const char *missing = NULL;
    bool singled_out = false;
    for (size_t i = 0; i < selector->term_count; i++) {
        const pf_term *term = &selector->terms[i];
        if (term_holds(item, selector, term, captures) != term->negated) {
            singled_out |= singles_out(term, layer_suffices);
            continue;
        }
        if (term->kind != PF_TERM_PROPERTY || !term->pattern || !strchr(term->pattern, '{'))
            return NULL;
        if (!missing) missing = term->property;
    }
    return singled_out ? missing : NULL;
}

static bool has_plain_property(pf_properties properties, const char *key) {
    for (size_t i = 0; i < properties.count; i++)
        if (pf_same_word(properties.items[i].key, key)) return !properties.items[i].has_custom_type;
    return false;
}

bool pf_depends_on_properties(const pf_matcher *matcher, size_t rule, const pf_map_item *item) {
    const pf_rule *selector = matcher->rules.items[rule];
    bool depends = false;
    for (size_t i = 0; i < selector->term_count; i++) {
        const pf_term *term = &selector->terms[i];
        if (term->kind == PF_TERM_PROPERTY && !has_plain_property(item->properties, term->property))
            depends = true;
        else if (term_holds(item, selector, term, NULL) == term->negated)
            return false;
    }
    return depends && applies_to(matcher, rule, item);
}

/* ---- Whole maps ---- */

static bool matches_any_edge_cell(const pf_matcher *matcher, size_t rule) {
    const pf_box edge = pf_map_edge(matcher->map, matcher->rules.items[rule]->edge->side);
    for (pf_cell at = edge.first; at.y <= edge.last.y; at.y++)
        for (at.x = edge.first.x; at.x <= edge.last.x; at.x++)
            if (pf_matches_edge(matcher, rule, at)) return true;
    return false;
}

bool pf_matches_anything(const pf_matcher *matcher, size_t rule) {
    const pf_map *map = matcher->map;
    const pf_rule *selector = matcher->rules.items[rule];
    if (selector->edge) return matches_any_edge_cell(matcher, rule);
    for (uint32_t i = 0; selector->role == PF_ROLE_LAYERS && i < map->layer_count; i++)
        if (pf_matcher_sees(matcher, rule, i)) return true;
    for (size_t i = 0;
         (selector->selects_objects || selector->covers_shape) && i < map->object_count; i++) {
        if (!pf_matcher_sees(matcher, rule, map->objects[i].layer)) continue;
        const pf_map_item item = pf_object_item(map, &map->objects[i]);
        if (pf_matches(matcher, rule, &item, NULL)) return true;
    }
    for (uint32_t i = 1; !selector->selects_objects && i < pf_stacks_count(&map->stacks); i++) {
        const pf_stack top = pf_stacks_top(&map->stacks, i);
        if (pf_matches_tile(matcher, rule, top.layer, top.tile, NULL)) return true;
    }
    return false;
}

/* A tile object takes its class, its properties and its place from its tileset. */
bool pf_needs_tilesets(const pf_matcher *matcher, size_t rule) {
    const pf_map *map = matcher->map;
    const pf_rule *selector = matcher->rules.items[rule];
    for (size_t i = 0; selector->selects_objects && i < map->object_count; i++) {
        const pf_object *object = &map->objects[i];
        if (object->tile != PF_NO_TILE && pf_matcher_sees(matcher, rule, object->layer))
            return true;
    }
    for (size_t i = 0; !selector->selects_objects && i < selector->term_count; i++)
        if (selector->terms[i].kind >= PF_TERM_CLASS) return true;
    return false;
}

pf_status pf_note_matches(const pf_map *map, pf_rules rules, bool *matched) {
    if (rules.count == 0) return PF_OK;
    pf_matcher matcher;
    PF_TRY(pf_matcher_init(&matcher, map, rules));
    for (size_t i = 0; i < rules.count; i++)
        if (!matched[i]) matched[i] = pf_matches_anything(&matcher, i);
    pf_matcher_free(&matcher);
    return PF_OK;
}
