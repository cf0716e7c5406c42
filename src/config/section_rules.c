#include "config/section_rules.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "config/selector.h"
#include "config/value.h"

static pf_status read_suffix(const pf_entry *entry, pf_rule *rule, pf_error *error) {
    static const char *const directions[] = {"east", "west", "south", "north"};
    static const uint8_t traits[] = {PF_ONEWAY_EAST, PF_ONEWAY_WEST, PF_ONEWAY_SOUTH,
                                     PF_ONEWAY_NORTH};
    const pf_place place = entry->value->place;
    if (rule->role == PF_ROLE_COST) {
        int64_t cost = 0;
        if (!entry->suffix || !pf_integer_between(entry->suffix, 1, UINT8_MAX, &cost))
            return pf_fail(error, place, "write cost.N, with N a whole number from 1 to 255");
        rule->amount = (uint8_t)cost;
    } else if (rule->role == PF_ROLE_ONEWAY) {
        if (!entry->suffix) return pf_fail(error, place, "give the direction, as in oneway.east");
        size_t way = 0;
        PF_TRY(pf_choose_listed(entry->suffix, directions, PF_COUNT(directions), "oneway", place,
                                &way, error));
        rule->amount = traits[way];
    } else if (entry->suffix) {
        if (!*entry->suffix) return pf_fail(error, place, "a name must follow the dot");
        rule->name = strchr(rule->key, '.') + 1;
    }
    return PF_OK;
}

/* Adds a copy of `model` that stands for `text`, on the value's line. */
static pf_status add_rule(pf_rule_reader *reader, const pf_rule *model, const pf_value *value,
                          const char *text, pf_rule **added) {
    const size_t size = strlen(model->key) + strlen(text) + sizeof " = ";
    char *line = pf_arena_allocate(reader->arena, size, 1);
    *added = pf_arena_duplicate(reader->arena, model, 1, sizeof *model);
    if (!line || !*added) return PF_NO_MEMORY;
    if (reader->rule_count == PF_MAX_RULES)
        return pf_fail(reader->error, value->place, "a config has at most %d rules", PF_MAX_RULES);
    snprintf(line, size, "%s = %s", model->key, text);
    (*added)->text = line;
    (*added)->line = value->place.line;
    PF_TRY(PF_RESERVE(&reader->arena->allocator, reader->rules, reader->rule_count + 1));
    reader->rules[reader->rule_count++] = *added;
    return PF_OK;
}

/* Each selector is a rule. The plain lists make one between them, however many lines they take. */
static pf_status read_tile_rules(pf_rule_reader *reader, const pf_rule *model,
                                 const pf_value *value) {
    pf_tile_range *ranges = pf_arena_allocate(reader->arena, pf_value_total(value), sizeof *ranges);
    if (!ranges) return PF_NO_MEMORY;
    pf_rule *list = NULL, *selector = NULL;
    size_t count = 0;
    for (; value; value = value->next) {
        if (pf_is_selector(value)) {
            PF_TRY(add_rule(reader, model, value, value->text, &selector));
            PF_TRY(pf_read_selector(value, reader->arena, selector, reader->error));
            continue;
        }
        if (!list) PF_TRY(add_rule(reader, model, value, value->text, &list));
        PF_TRY(pf_read_tiles(value, 0, value->count, ranges + count, reader->error));
        count += value->count;
    }
    if (list) list->tiles = pf_tile_set_of(ranges, count);
    return PF_OK;
}

static pf_status read_layers(pf_rule_reader *reader, const pf_rule *model, const pf_value *value) {
    pf_rule *rule = NULL;
    if (pf_value_total(value) == 0) return add_rule(reader, model, value, "", &rule);
    for (; value; value = value->next) {
        for (size_t i = 0; i < value->count; i++) {
            const char *name = value->words[i].text;
            PF_TRY(add_rule(reader, model, value, name, &rule));
            PF_TRY(pf_select_layer(name, value->place, reader->arena, rule, reader->error));
        }
    }
    return PF_OK;
}

pf_status pf_read_rules(pf_rule_reader *reader, const pf_section *section, uint8_t depth) {
    for (const pf_entry *entry = section->entries; entry; entry = entry->next) {
        if (entry->kind >= PF_ROLE_COUNT) continue;
        const char *key = entry->value->key;
        pf_rule model = {.role = (pf_role)entry->kind, .name = "", .depth = depth};
        model.key = pf_arena_string(reader->arena, key, strlen(key));
        if (!model.key) return PF_NO_MEMORY;
        PF_TRY(read_suffix(entry, &model, reader->error));
        PF_TRY(model.role == PF_ROLE_LAYERS ? read_layers(reader, &model, entry->value)
                                            : read_tile_rules(reader, &model, entry->value));
    }
    return PF_OK;
}

/* A rule that could never match on a kind of level leaves its key unsaid there. Otherwise
 * `solid = layer=Walls` would turn every wall of a text level beside it into floor. */
static bool suits(const pf_rule_reader *reader, const pf_rule *rule, bool editors) {
    if (!rule->is_selector) {
        if (!editors || rule->tiles.count == 0) return true;
        return !reader->ids_for_text && pf_tile_is_id(rule->tiles.ranges[0].first);
    }
    bool only_ids = !rule->selects_objects;
    for (size_t i = 0; i < rule->term_count; i++) only_ids &= rule->terms[i].kind == PF_TERM_ID;
    return editors || only_ids;
}

/* `solid` alone means that all else is walkable, and `walkable` alone that all else is solid. */
static bool displaces_fallback(const pf_rule *rule, const pf_rule *fallback) {
    if (rule->depth > 0) return false;
    if (fallback->source == PF_FROM_DEFAULTS)
        return rule->role == PF_ROLE_SOLID && fallback->role == PF_ROLE_WALKABLE;
    return rule->role == PF_ROLE_WALKABLE && fallback->role == PF_ROLE_SOLID;
}

static bool is_replaced(const pf_rule *inherited, pf_rules own) {
    for (size_t i = 0; i < own.count; i++) {
        const pf_rule *rule = own.items[i];
        if (displaces_fallback(rule, inherited)) return true;
        if (rule->role == inherited->role && rule->amount == inherited->amount &&
            strcmp(rule->name, inherited->name) == 0)
            return true;
    }
    return false;
}

pf_status pf_inherit_rules(const pf_rule_reader *reader, pf_rules own, pf_rules inherited,
                           bool for_editors, pf_rules *rules) {
    const pf_rule **items =
        pf_arena_allocate(reader->arena, own.count + inherited.count, sizeof *items);
    if (!items) return PF_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < own.count; i++)
        if (suits(reader, own.items[i], for_editors)) items[count++] = own.items[i];
    const pf_rules said = {items, count};
    for (size_t i = 0; i < inherited.count; i++)
        if (!is_replaced(inherited.items[i], said)) items[count++] = inherited.items[i];
    *rules = (pf_rules){items, count};
    return PF_OK;
}
