/* Giving a config's values their meaning: the rules of [tiles], each agent's profile, and the other
 * settings. */
#include "config/config.h"

#include <stdatomic.h>
#include <stdio.h>

#include "base/path.h"
#include "config/document.h"
#include "config/rule.h"
#include "config/sections.h"
#include "config/selector.h"

enum { MAX_RULES = 4096, DEFAULT_CACHE_BUDGET = 256 * 1024 * 1024 };

typedef struct {
    pf_arena *arena; /* for what outlives the document */
    pf_error *error;
    bool ids_for_text;     /* `ids = text` */
    const pf_rule **rules; /* every rule read so far; the caller frees the array */
    size_t rule_count;
} rule_reader;

/* ---- Rules ---- */

static pf_status read_suffix(const pf_entry *entry, pf_rule *rule, pf_error *error) {
    /* In the order of the core's directions, which is also that of the bits of PF_ONEWAY_*. */
    static const char *const points[] = {"east",      "west",      "south",     "north",
                                         "southeast", "northwest", "southwest", "northeast"};
    const pf_place place = entry->value->place;
    if (rule->role == PF_ROLE_COST) {
        int64_t cost = 0;
        if (!entry->suffix || !pf_integer_between(entry->suffix, 1, UINT8_MAX, &cost))
            return pf_fail(error, place, "write cost.N, with N a whole number from 1 to 255");
        rule->amount = (uint8_t)cost;
    } else if (rule->role == PF_ROLE_ONEWAY || rule->role == PF_ROLE_FENCE) {
        const bool is_fence = rule->role == PF_ROLE_FENCE;
        const char *key = is_fence ? "fence" : "oneway";
        if (!entry->suffix) return pf_fail(error, place, "give the direction, as in %s.east", key);
        size_t point = 0;
        PF_TRY(pf_choose_listed(entry->suffix, points, is_fence ? PF_COUNT(points) : 4, key, place,
                                &point, error));
        rule->amount = (uint8_t)(1 << point);
    } else if (entry->suffix) {
        if (!*entry->suffix) return pf_fail(error, place, "a name must follow the dot");
        rule->name = strchr(rule->key, '.') + 1;
    }
    return PF_OK;
}

/* Adds a copy of `model` whose text is `text`, on the value's line. */
static pf_status add_rule(rule_reader *reader, const pf_rule *model, const pf_value *value,
                          const char *text, pf_rule **added) {
    const char *line = pf_arena_printf(reader->arena, "%s = %s", model->key, text);
    *added = pf_arena_duplicate(reader->arena, model, 1, sizeof *model);
    if (!line || !*added) return PF_NO_MEMORY;
    if (reader->rule_count == MAX_RULES)
        return pf_fail(reader->error, value->place, "a config has at most %d rules", MAX_RULES);
    (*added)->text = line;
    (*added)->line = value->place.line;
    PF_TRY(PF_RESERVE(&reader->arena->allocator, reader->rules, reader->rule_count + 1));
    reader->rules[reader->rule_count++] = *added;
    return PF_OK;
}

/* Each selector is a rule. The plain lists together are one rule, however many lines they take. */
static pf_status read_tile_rules(rule_reader *reader, const pf_rule *model, const pf_value *value) {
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

static pf_status read_layers(rule_reader *reader, const pf_rule *model, const pf_value *value) {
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

/* Adds a section's rules to the reader's. */
static pf_status read_section_rules(rule_reader *reader, const pf_section *section, uint8_t depth) {
    for (const pf_entry *entry = section->entries; entry; entry = entry->next) {
        if (entry->kind >= PF_ROLE_COUNT) continue;
        const char *key = entry->value->key;
        pf_rule model = {.role = (pf_role)entry->kind, .name = "", .depth = depth};
        model.key = pf_arena_strdup(reader->arena, key);
        if (!model.key) return PF_NO_MEMORY;
        PF_TRY(read_suffix(entry, &model, reader->error));
        PF_TRY(model.role == PF_ROLE_LAYERS ? read_layers(reader, &model, entry->value)
                                            : read_tile_rules(reader, &model, entry->value));
    }
    return PF_OK;
}

/* ---- Inheritance ---- */

/* A rule that could never match on a kind of level does not count as setting its key there.
 * Otherwise `solid = layer=Walls` would turn every wall of a text level beside it into floor. */
static bool applies_to(const rule_reader *reader, const pf_rule *rule, bool editors) {
    if (!rule->is_selector) {
        if (!editors || rule->tiles.count == 0) return true;
        return !reader->ids_for_text && pf_tile_is_id(rule->tiles.ranges[0].first);
    }
    bool fits_text = !rule->selects_objects;
    for (size_t i = 0; i < rule->term_count; i++)
        fits_text &= rule->terms[i].kind == PF_TERM_ID || rule->terms[i].kind == PF_TERM_EDGE;
    return editors || fits_text;
}

/* `solid` alone means that all else is walkable, and `walkable` alone that all else is solid. An
 * `exit` rule may be about the teleporters, so it ends the guessing of portals. */
static bool replaces_default(const pf_rule *rule, const pf_rule *fallback) {
    if (rule->depth > 0) return false;
    if (fallback->source == PF_FROM_DEFAULTS)
        return rule->role == PF_ROLE_SOLID && fallback->role == PF_ROLE_WALKABLE;
    return (rule->role == PF_ROLE_WALKABLE && fallback->role == PF_ROLE_SOLID) ||
           (rule->role == PF_ROLE_EXIT && fallback->role == PF_ROLE_PORTAL);
}

static bool is_replaced(const pf_rule *inherited, pf_rules own) {
    for (size_t i = 0; i < own.count; i++) {
        const pf_rule *rule = own.items[i];
        if (replaces_default(rule, inherited)) return true;
        if (rule->role == inherited->role && rule->amount == inherited->amount &&
            strcmp(rule->name, inherited->name) == 0)
            return true;
    }
    return false;
}

/* Those of `own` that apply to the kind of level, and those of `inherited` that they do not
 * replace. */
static pf_status inherit_rules(const rule_reader *reader, pf_rules own, pf_rules inherited,
                               bool for_editors, pf_rules *rules) {
    const pf_rule **items =
        pf_arena_allocate(reader->arena, own.count + inherited.count, sizeof *items);
    if (!items) return PF_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < own.count; i++)
        if (applies_to(reader, own.items[i], for_editors)) items[count++] = own.items[i];
    const pf_rules applicable = {items, count};
    for (size_t i = 0; i < inherited.count; i++)
        if (!is_replaced(inherited.items[i], applicable)) items[count++] = inherited.items[i];
    *rules = (pf_rules){items, count};
    return PF_OK;
}

/* ---- Profiles ---- */

/* Leaves `choice` alone if the section lacks the key. */
static pf_status read_choice(const pf_section *section, pf_key_kind key, const char *const *choices,
                             size_t count, size_t *choice, pf_error *error) {
    const pf_value *value = pf_section_value(section, key);
    return value ? pf_value_choice(value, choices, count, choice, error) : PF_OK;
}

static pf_status read_steps(const pf_section *section, pf_movement *movement, pf_error *error) {
    static const char *const counts[] = {"4", "6", "8"};
    static const char *const rules[] = {"never", "one", "both"};
    static const char *const diagonals[] = {"sqrt2", "1"};
    static const char *const staggers[] = {"odd-r", "even-r", "odd-q", "even-q"};
    static const char *const wraps[] = {"none", "x", "y", "xy"};
    size_t wrap = movement->wrap, moves = (size_t)(movement->moves - 4) / 2,
           corners = movement->corners;
    size_t diagonal = movement->unit_diagonals, stagger = movement->stagger - PF_ODD_R;
    PF_TRY(read_choice(section, PF_KEY_MOVES, counts, PF_COUNT(counts), &moves, error));
    PF_TRY(read_choice(section, PF_KEY_CORNERS, rules, PF_COUNT(rules), &corners, error));
    PF_TRY(read_choice(section, PF_KEY_DIAGONAL_COST, diagonals, PF_COUNT(diagonals), &diagonal,
                       error));
    PF_TRY(read_choice(section, PF_KEY_STAGGER, staggers, PF_COUNT(staggers), &stagger, error));
    PF_TRY(read_choice(section, PF_KEY_WRAP, wraps, PF_COUNT(wraps), &wrap, error));
    movement->wrap = (pf_wrap)wrap;
    movement->moves = 4 + 2 * (int)moves;
    movement->corners = (pf_corners)corners;
    movement->unit_diagonals = diagonal == 1;
    movement->stagger = (pf_stagger)(PF_ODD_R + stagger);
    return PF_OK;
}

static pf_status read_movement(const pf_section *section, pf_profile *profile, pf_error *error) {
    pf_movement *movement = &profile->movement;
    PF_TRY(read_steps(section, movement, error));
    PF_TRY(pf_read_side_view(section, profile, error));
    const pf_value *size = pf_section_value(section, PF_KEY_SIZE);
    if (size) PF_TRY(pf_value_between(size, 1, PF_MAX_BODY, &movement->size, error));
    const pf_value *value = size ? size : pf_section_value(section, PF_KEY_MOVES);
    if (value && movement->view == PF_TOP_VIEW && movement->moves == 6 && movement->size > 1)
        return pf_fail(error, value->place, "a body on hexagons (moves = 6) must have size = 1");
    return PF_OK;
}

static pf_status read_keys(const pf_value *value, pf_arena *arena, pf_names *keys) {
    const char **names = pf_arena_allocate(arena, pf_value_total(value), sizeof *names);
    if (!names) return PF_NO_MEMORY;
    *keys = (pf_names){names, 0};
    for (; value; value = value->next) {
        for (size_t i = 0; i < value->count; i++) {
            const char *word = value->words[i].text;
            names[keys->count] = pf_arena_lower_case(arena, word, strlen(word));
            if (!names[keys->count++]) return PF_NO_MEMORY;
        }
    }
    return PF_OK;
}

static pf_status read_profile_rules(rule_reader *reader, const pf_section *section,
                                    pf_profile *profile) {
    const size_t first = reader->rule_count;
    PF_TRY(read_section_rules(reader, section, profile->depth));
    if (reader->rule_count == first) return PF_OK;
    const pf_rules own = {reader->rules + first, reader->rule_count - first};
    PF_TRY(inherit_rules(reader, own, profile->text_rules, false, &profile->text_rules));
    return inherit_rules(reader, own, profile->editor_rules, true, &profile->editor_rules);
}

/* The default agent's, from [tiles] and [movement]. */
static pf_status read_default_profile(rule_reader *reader, const pf_section *tiles,
                                      const pf_section *movement, pf_profile *profile) {
    static const char *const scopes[] = {"all", "text"};
    size_t scope = 0;
    PF_TRY(read_choice(tiles, PF_KEY_IDS, scopes, PF_COUNT(scopes), &scope, reader->error));
    reader->ids_for_text = scope == 1;
    *profile = (pf_profile){
        .movement = {.moves = 4, .stagger = PF_ODD_R, .size = 1},
        .text_rules = pf_default_rules,
        .editor_rules = pf_guess_rules,
    };
    PF_TRY(read_profile_rules(reader, tiles, profile));
    PF_TRY(read_movement(movement, profile, reader->error));
    return pf_require_view(tiles, profile, reader->error);
}

static pf_status read_agent_profile(rule_reader *reader, const pf_section *section,
                                    const pf_profile *base, pf_profile *profile) {
    *profile = *base;
    profile->depth++;
    profile->name = pf_arena_strdup(reader->arena, section->name);
    if (!profile->name) return PF_NO_MEMORY;
    const pf_value *keys = pf_section_value(section, PF_KEY_KEYS);
    if (keys) PF_TRY(read_keys(keys, reader->arena, &profile->keys));
    PF_TRY(read_profile_rules(reader, section, profile));
    PF_TRY(read_movement(section, profile, reader->error));
    return pf_require_view(section, profile, reader->error);
}

pf_status pf_profile_derive(pf_arena *arena, const pf_profile *base, const pf_setting *settings,
                            size_t count, const pf_profile **profile, pf_error *error) {
    pf_profile *derived = pf_arena_allocate(arena, 1, sizeof *derived);
    if (!derived) return PF_NO_MEMORY;
    rule_reader reader = {.arena = arena, .error = error};
    pf_document document;
    pf_status status = pf_document_init(&document, &arena->allocator, NULL, error);
    if (status == PF_OK) status = pf_document_add(&document, PF_AGENT_PREFIX "_", settings, count);
    if (status == PF_OK)
        status = read_agent_profile(&reader, &document.sections[PF_SECTION_AGENT], base, derived);
    pf_free(&arena->allocator, reader.rules);
    pf_document_free(&document);
    derived->name = base->name;
    *profile = derived;
    return status;
}

/* ---- The config ---- */

static pf_status read_profiles(rule_reader *reader, const pf_document *document,
                               pf_config *config) {
    const pf_section *sections = document->sections;
    const size_t count = 1 + document->section_count - PF_SECTION_AGENT;
    pf_profile *profiles = pf_arena_allocate(&config->arena, count, sizeof *profiles);
    if (!profiles) return PF_NO_MEMORY;
    config->profiles = profiles;
    config->profile_count = count;
    PF_TRY(read_default_profile(reader, &sections[PF_SECTION_TILES], &sections[PF_SECTION_MOVEMENT],
                                profiles));
    const pf_section *agent = &sections[PF_SECTION_AGENT];
    for (size_t i = 1; i < count; i++)
        PF_TRY(read_agent_profile(reader, agent++, profiles, &profiles[i]));
    return PF_OK;
}

static pf_status list_selectors(const rule_reader *reader, pf_config *config) {
    const pf_rule **items = pf_arena_allocate(&config->arena, reader->rule_count, sizeof *items);
    if (!items) return PF_NO_MEMORY;
    config->selectors.items = items;
    for (size_t i = 0; i < reader->rule_count; i++) {
        const pf_rule *rule = reader->rules[i];
        if (rule->is_selector) items[config->selectors.count++] = rule;
        if (pf_rule_captures(rule, PF_CAPTURE_LEVEL)) config->links_levels = true;
    }
    return PF_OK;
}

/* How many bits a unit shifts its number by, or -1. */
static int unit_shift(const char *unit) {
    static const char *const units[][3] = {
        {"", "b", "bytes"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
    for (size_t power = 0; power < PF_COUNT(units); power++)
        for (size_t i = 0; i < PF_COUNT(units[0]); i++)
            if (pf_same_word(unit, units[power][i])) return 10 * (int)power;
    return -1;
}

static pf_status read_budget(const pf_value *value, size_t *budget, pf_error *error) {
    *budget = DEFAULT_CACHE_BUDGET;
    if (!value) return PF_OK;
    for (const pf_value *line = value->next; line; line = line->next)
        if (!pf_same_word(line->text, value->text))
            return pf_fail(error, line->place, "memory is already set to %s", value->text);
    int64_t number = 0;
    const char *unit =
        pf_scan_integer(value->count == 1 ? value->words[0].text : value->text, &number);
    const int shift = unit ? unit_shift(unit + strspn(unit, " \t")) : -1;
    if (shift < 0 || number < 0 || number >= INT64_MAX >> shift)
        return pf_fail(error, value->place,
                       "memory takes a size such as 512K, 256M or 2G, not \"%s\"", value->text);
    *budget = (size_t)PF_MIN((uint64_t)number << shift, SIZE_MAX);
    return PF_OK;
}

/* The path starts from the config's folder, so it is part of the config's key. */
static pf_status read_path(pf_document *document, const char *word, pf_arena *arena,
                           const char **path) {
    pf_text resolved = {.allocator = arena->allocator};
    pf_path_resolve(&resolved, document->file ? document->file : "", word);
    *path = pf_move_to_arena(arena, &resolved);
    if (!*path) return PF_NO_MEMORY;
    pf_text_add_string(&document->key, *path);
    return document->key.status;
}

static pf_status read_project(pf_document *document, pf_config *config) {
    const pf_value *value = pf_section_value(&document->sections[PF_SECTION_TILES], PF_KEY_PROJECT);
    if (value) config->project = "";
    if (pf_value_total(value) == 0) return PF_OK;
    const char *name = NULL;
    PF_TRY(pf_value_word(value, &name, document->error));
    return read_path(document, name, &config->arena, &config->project);
}

static pf_status read_worlds(pf_document *document, pf_config *config) {
    const pf_value *value = pf_section_value(&document->sections[PF_SECTION_TILES], PF_KEY_WORLD);
    if (!value) return PF_OK;
    const char **paths = pf_arena_allocate(&config->arena, pf_value_total(value), sizeof *paths);
    if (!paths) return PF_NO_MEMORY;
    config->worlds.items = paths;
    for (; value; value = value->next)
        for (size_t i = 0; i < value->count; i++)
            PF_TRY(read_path(document, value->words[i].text, &config->arena,
                             &paths[config->worlds.count++]));
    return PF_OK;
}

static pf_status fill_config(rule_reader *reader, pf_document *document, pf_config *config) {
    const pf_section *sections = document->sections;
    const char *file = document->file;
    PF_TRY(read_project(document, config));
    PF_TRY(read_worlds(document, config));
    config->key = pf_arena_string(&config->arena, document->key.bytes, document->key.size);
    config->name = file ? pf_arena_strdup(&config->arena, file) : NULL;
    if (!config->key || (file && !config->name)) return PF_NO_MEMORY;
    PF_TRY(read_profiles(reader, document, config));
    config->ids_for_text = reader->ids_for_text;
    PF_TRY(list_selectors(reader, config));
    size_t origin = 1;
    PF_TRY(read_choice(&sections[PF_SECTION_MOVEMENT], PF_KEY_ORIGIN, (const char *[]){"0", "1"}, 2,
                       &origin, reader->error));
    config->origin = (int32_t)origin;
    PF_TRY(pf_read_check_settings(&sections[PF_SECTION_CHECK], config, reader->error));
    return read_budget(pf_section_value(&sections[PF_SECTION_CACHE], PF_KEY_MEMORY),
                       &config->cache_budget, reader->error);
}

static pf_status make_config(pf_document *document, pf_config **made) {
    const pf_allocator *allocator = &document->arena.allocator;
    pf_config *config = pf_allocate_zeroed(allocator, 1, sizeof *config);
    if (!config) return PF_NO_MEMORY;
    atomic_init(&config->references, 1);
    config->arena.allocator = *allocator;
    rule_reader reader = {.arena = &config->arena, .error = document->error};
    const pf_status status = fill_config(&reader, document, config);
    pf_free(allocator, reader.rules);
    if (status == PF_OK)
        *made = config;
    else
        pf_config_release(config);
    return status;
}

/* Frees the document. `status` is that of reading it. */
static pf_status finish(pf_document *document, pf_status status, pf_config **config) {
    *config = NULL;
    if (status == PF_OK) status = make_config(document, config);
    pf_document_free(document);
    return pf_explain_memory(status, document->file, document->error);
}

pf_status pf_config_parse(const pf_allocator *allocator, const char *name, const char *text,
                          size_t size, pf_config **config, pf_error *error) {
    pf_document document;
    pf_status status = pf_document_init(&document, allocator, name, error);
    if (status == PF_OK) status = pf_document_read(&document, text, size);
    return finish(&document, status, config);
}

pf_status pf_config_create(const pf_allocator *allocator, const pf_setting *settings, size_t count,
                           pf_config **config, pf_error *error) {
    pf_document document;
    pf_status status = pf_document_init(&document, allocator, NULL, error);
    if (status == PF_OK) status = pf_document_add(&document, NULL, settings, count);
    return finish(&document, status, config);
}

pf_config *pf_config_retain(pf_config *config) {
    if (config) atomic_fetch_add(&config->references, 1);
    return config;
}

void pf_config_release(pf_config *config) {
    if (!config || atomic_fetch_sub(&config->references, 1) > 1) return;
    pf_arena_free(&config->arena);
    pf_free(&config->arena.allocator, config);
}

const char *pf_config_name(const pf_config *config) {
    return config->name;
}

const char *pf_config_key(const pf_config *config) {
    return config->key;
}

size_t pf_config_cache_budget(const pf_config *config) {
    return config->cache_budget;
}

pf_status pf_config_profile(const pf_config *config, const char *name, const pf_profile **profile,
                            pf_error *error) {
    *profile = config->profiles;
    if (!name) return PF_OK;
    const char *names[PF_MAX_AGENTS];
    const size_t count = config->profile_count - 1;
    for (size_t i = 0; i < count; i++) {
        names[i] = (++*profile)->name;
        if (pf_same_word(name, names[i])) return PF_OK;
    }
    const pf_place place = {.file = config->name};
    if (count == 0)
        pf_fail(error, place, "unknown agent \"%s\": the config has no [agent.NAME]", name);
    else
        pf_fail(error, place, "unknown agent \"%s\"; did you mean \"%s\"?", name,
                pf_nearest_word(name, names, count));
    return PF_NOT_FOUND;
}

uint32_t pf_find_name(pf_names names, const char *name) {
    for (uint32_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], name) == 0) return i;
    return PF_ABSENT;
}

bool pf_config_names_tile(const pf_config *config, pf_tile tile) {
    for (size_t i = 0; i < (config ? config->profile_count : 1); i++) {
        const pf_rules rules = config ? config->profiles[i].text_rules : pf_default_rules;
        for (size_t j = 0; j < rules.count; j++)
            if (pf_tile_set_has(rules.items[j]->tiles, tile)) return true;
    }
    return false;
}
