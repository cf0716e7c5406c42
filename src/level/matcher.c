#include "level/matcher.h"

#include <string.h>

/* A tile or an object, as terms see it. */
typedef struct {
    const pf_layer *layer;
    const pf_object *object; /* NULL for a tile */
    pf_tile tile;
    const pf_tileset *tileset; /* NULL if there is no tile, or it is in none */
    uint32_t local_id;
} subject;

pf_rules pf_rules_in_force(const pf_profile *profile, const pf_map *map) {
    return map->from_editor ? profile->editor_rules : profile->text_rules;
}

/* ---- Layers ---- */

static bool demands(const pf_rule *rule, pf_term_kind kind) {
    for (size_t i = 0; i < rule->term_count; i++)
        if (rule->terms[i].kind == kind && !rule->terms[i].negated) return true;
    return false;
}

static bool layer_is_called(const pf_layer *layer, const char *pattern, pf_captures *captures) {
    bool called = pf_pattern_matches(pattern, layer->name, captures);
    for (size_t i = 0; !called && i < layer->group_count; i++)
        called = pf_pattern_matches(pattern, layer->groups[i], captures);
    return called;
}

static bool meets_layer_terms(const pf_rule *rule, const pf_layer *layer) {
    for (size_t i = 0; i < rule->term_count; i++) {
        const pf_term *term = &rule->terms[i];
        if (term->kind != PF_TERM_LAYER) continue;
        if (layer_is_called(layer, term->pattern, NULL) == term->negated) return false;
    }
    return true;
}

/* An LDtk IntGrid layer also holds the tiles that picture it. Its name means the values. */
static bool pictures_another(const pf_map *map, const pf_layer *layer) {
    for (size_t i = 0; layer->is_decoration && i < map->layer_count; i++)
        if (!map->layers[i].is_decoration && strcmp(map->layers[i].name, layer->name) == 0)
            return true;
    return false;
}

typedef enum { NO_LIST, LISTED, UNLISTED } listing;

static listing listing_of(pf_rules rules, const pf_layer *layer) {
    listing found = NO_LIST;
    for (size_t i = 0; i < rules.count && found != LISTED; i++)
        if (rules.items[i]->role == PF_ROLE_LAYERS && rules.items[i]->is_selector)
            found = meets_layer_terms(rules.items[i], layer) ? LISTED : UNLISTED;
    return found;
}

static bool looks_at(const pf_rule *rule, const pf_layer *layer, listing listed, bool is_picture) {
    if (!meets_layer_terms(rule, layer)) return false;
    if (rule->selects_objects) return true;
    bool named = demands(rule, PF_TERM_LAYER);
    if (rule->role == PF_ROLE_WALKABLE && !named) {
        if (listed == UNLISTED) return false;
        named = listed == LISTED;
    }
    return !layer->is_decoration || demands(rule, PF_TERM_TILESET) || (named && !is_picture);
}

pf_status pf_matcher_init(pf_matcher *matcher, const pf_map *map, pf_rules rules) {
    *matcher = (pf_matcher){map, rules, NULL};
    matcher->sees =
        pf_allocate(&map->arena.allocator, rules.count * map->layer_count, sizeof(bool));
    if (!matcher->sees) return PF_NO_MEMORY;
    bool *sees = matcher->sees;
    for (size_t i = 0; i < map->layer_count; i++) {
        const pf_layer *layer = &map->layers[i];
        const listing listed = listing_of(rules, layer);
        const bool is_picture = pictures_another(map, layer);
        for (size_t rule = 0; rule < rules.count; rule++)
            *sees++ = looks_at(rules.items[rule], layer, listed, is_picture);
    }
    return PF_OK;
}

void pf_matcher_free(pf_matcher *matcher) {
    if (matcher->sees) pf_free(&matcher->map->arena.allocator, matcher->sees);
    matcher->sees = NULL;
}

/* ---- Terms ---- */

const pf_tileset *pf_tile_source(const pf_map *map, uint32_t layer, pf_tile tile,
                                 uint32_t *local_id) {
    *local_id = (uint32_t)tile;
    if (tile < 0 || tile > UINT32_MAX) return NULL;
    if (map->layers[layer].tileset || map->format == PF_FORMAT_LDTK)
        return map->layers[layer].tileset;
    size_t after = 0;
    for (size_t high = map->tileset_count; after < high;) {
        const size_t middle = after + (high - after) / 2;
        if (map->tilesets[middle].first_id <= tile)
            after = middle + 1;
        else
            high = middle;
    }
    if (after == 0) return NULL;
    *local_id -= map->tilesets[after - 1].first_id;
    return map->tilesets[after - 1].tileset;
}

static subject subject_of(const pf_map *map, uint32_t layer, pf_tile tile) {
    subject found = {.layer = &map->layers[layer], .tile = tile};
    found.tileset = pf_tile_source(map, layer, tile, &found.local_id);
    return found;
}

static pf_tile_facts tile_facts(const subject *thing) {
    const pf_tile_facts *facts =
        thing->tileset ? pf_tileset_tile(thing->tileset, thing->local_id) : NULL;
    return facts ? *facts : (pf_tile_facts){.name = "", .class_name = ""};
}

/* An object has taken over its tile's class and properties already. */
static pf_tile_facts own_facts(const subject *thing) {
    const pf_object *object = thing->object;
    if (!object) return tile_facts(thing);
    return (pf_tile_facts){
        .name = object->name, .class_name = object->class_name, .properties = object->properties};
}

/* Any item of a list may match. The layer's property counts only where the thing has none. */
static bool has_property(const subject *thing, const pf_term *term, pf_captures *captures) {
    const pf_properties sources[] = {own_facts(thing).properties, thing->layer->properties};
    bool has_key = false;
    for (size_t source = 0; source < PF_COUNT(sources) && !has_key; source++) {
        for (size_t i = 0; i < sources[source].count; i++) {
            const pf_property property = sources[source].items[i];
            if (!pf_pattern_matches(term->property, property.key, NULL)) continue;
            if (!term->pattern) return true;
            has_key = true;
            /* An empty {level} is an unset one. */
            if (!*property.value && pf_capture_at(term->pattern) == PF_CAPTURE_LEVEL) continue;
            if (pf_pattern_matches(term->pattern, property.value, captures)) return true;
        }
    }
    return false;
}

static bool has_id(const subject *thing, const pf_rule *rule, const pf_term *term) {
    const bool local = thing->tileset && demands(rule, PF_TERM_TILESET);
    return pf_tile_set_has(term->ids, local ? thing->local_id : thing->tile);
}

static bool term_holds(const subject *thing, const pf_rule *rule, const pf_term *term,
                       pf_captures *captures) {
    const char *pattern = term->pattern;
    switch (term->kind) {
    case PF_TERM_LAYER: return layer_is_called(thing->layer, pattern, captures);
    case PF_TERM_TILESET:
        return thing->tileset && pf_pattern_matches(pattern, thing->tileset->name, captures);
    case PF_TERM_ID: return has_id(thing, rule, term);
    case PF_TERM_CLASS: return pf_pattern_matches(pattern, own_facts(thing).class_name, captures);
    case PF_TERM_NAME: return pf_pattern_matches(pattern, own_facts(thing).name, captures);
    case PF_TERM_PROPERTY: return has_property(thing, term, captures);
    case PF_TERM_SHAPE: return tile_facts(thing).has_shape;
    }
    return false;
}

static bool selects(const pf_rule *rule, const subject *thing, pf_captures *captures) {
    for (size_t i = 0; i < rule->term_count; i++) {
        const pf_term *term = &rule->terms[i];
        const bool settled = term->kind == PF_TERM_LAYER && !rule->captures;
        if (!settled && term_holds(thing, rule, term, captures) == term->negated) return false;
    }
    return true;
}

bool pf_matches_tile(const pf_matcher *matcher, size_t rule, uint32_t layer, pf_tile tile,
                     pf_captures *captures) {
    const pf_rule *judge = matcher->rules.items[rule];
    if (judge->selects_objects || !pf_matcher_sees(matcher, rule, layer)) return false;
    if (!judge->is_selector) return pf_tile_set_has(judge->tiles, tile);
    const subject thing = subject_of(matcher->map, layer, tile);
    return selects(judge, &thing, captures);
}

bool pf_matches_object(const pf_matcher *matcher, size_t rule, const pf_object *object,
                       pf_captures *captures) {
    const pf_rule *judge = matcher->rules.items[rule];
    if (!judge->selects_objects || !pf_matcher_sees(matcher, rule, object->layer)) return false;
    subject thing = subject_of(matcher->map, object->layer, object->tile);
    thing.object = object;
    return selects(judge, &thing, captures);
}

/* Whether a term that holds sets the thing apart, as `name={entry}` and `class=*` do not. */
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

const char *pf_missing_property(const pf_matcher *matcher, size_t rule, const pf_object *object,
                                pf_stack top, bool layer_suffices, pf_captures *captures) {
    const pf_rule *selector = matcher->rules.items[rule];
    subject thing = object ? subject_of(matcher->map, object->layer, object->tile)
                           : subject_of(matcher->map, top.layer, top.tile);
    thing.object = object;
    const char *missing = NULL;
    bool singled_out = false;
    for (size_t i = 0; i < selector->term_count; i++) {
        const pf_term *term = &selector->terms[i];
        if (term_holds(&thing, selector, term, captures) != term->negated) {
            singled_out |= singles_out(term, layer_suffices);
            continue;
        }
        if (term->kind != PF_TERM_PROPERTY || !term->pattern || !strchr(term->pattern, '{'))
            return NULL;
        if (!missing) missing = term->property;
    }
    return singled_out ? missing : NULL;
}

/* ---- Whole maps ---- */

bool pf_matches_anything(const pf_matcher *matcher, size_t rule) {
    const pf_map *map = matcher->map;
    const pf_rule *judge = matcher->rules.items[rule];
    for (uint32_t i = 0; judge->role == PF_ROLE_LAYERS && i < map->layer_count; i++)
        if (pf_matcher_sees(matcher, rule, i)) return true;
    for (size_t i = 0; judge->selects_objects && i < map->object_count; i++)
        if (pf_matches_object(matcher, rule, &map->objects[i], NULL)) return true;
    for (uint32_t i = 1; !judge->selects_objects && i < pf_stacks_count(&map->stacks); i++) {
        const pf_stack top = pf_stacks_top(&map->stacks, i);
        if (pf_matches_tile(matcher, rule, top.layer, top.tile, NULL)) return true;
    }
    return false;
}

/* A tile object takes its class, its properties and its place from its tileset. */
bool pf_needs_tilesets(const pf_matcher *matcher, size_t rule) {
    const pf_map *map = matcher->map;
    const pf_rule *judge = matcher->rules.items[rule];
    for (size_t i = 0; judge->selects_objects && i < map->object_count; i++) {
        const pf_object *object = &map->objects[i];
        if (object->tile != PF_NO_TILE && pf_matcher_sees(matcher, rule, object->layer))
            return true;
    }
    for (size_t i = 0; !judge->selects_objects && i < judge->term_count; i++) {
        const pf_term_kind kind = judge->terms[i].kind;
        if (kind != PF_TERM_LAYER && kind != PF_TERM_TILESET && kind != PF_TERM_ID) return true;
    }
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
