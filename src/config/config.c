#include "config/config.h"

#include <stdatomic.h>
#include <string.h>

#include "base/text.h"
#include "config/check_settings.h"
#include "config/fallbacks.h"
#include "config/profile.h"

enum { DEFAULT_CACHE_BUDGET = 256 * 1024 * 1024 };

static pf_status read_profiles(pf_rule_reader *reader, const pf_document *document,
                               pf_config *config) {
    const pf_section *sections = document->sections;
    const size_t count = 1 + document->section_count - PF_SECTION_AGENT;
    pf_profile *profiles = pf_arena_allocate(&config->arena, count, sizeof *profiles);
    if (!profiles) return PF_NO_MEMORY;
    config->profiles = profiles;
    config->profile_count = count;
    PF_TRY(pf_read_default_profile(reader, &sections[PF_SECTION_TILES],
                                   &sections[PF_SECTION_MOVEMENT], profiles));
    const pf_section *agent = &sections[PF_SECTION_AGENT];
    for (size_t i = 1; i < count; i++)
        PF_TRY(pf_read_agent_profile(reader, agent++, profiles, &profiles[i]));
    return PF_OK;
}

static pf_status list_selectors(const pf_rule_reader *reader, pf_config *config) {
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

static pf_status read_origin(const pf_value *value, int32_t *origin, pf_error *error) {
    static const char *const origins[] = {"0", "1"};
    size_t choice = 1;
    if (value) PF_TRY(pf_value_choice(value, origins, PF_COUNT(origins), &choice, error));
    *origin = (int32_t)choice;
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

static pf_status fill_config(pf_rule_reader *reader, const pf_document *document,
                             pf_config *config) {
    const pf_section *sections = document->sections;
    const char *file = document->file;
    config->key = pf_arena_string(&config->arena, document->key.bytes, document->key.size);
    config->name = file ? pf_arena_string(&config->arena, file, strlen(file)) : NULL;
    if (!config->key || (file && !config->name)) return PF_NO_MEMORY;
    PF_TRY(read_profiles(reader, document, config));
    config->ids_for_text = reader->ids_for_text;
    PF_TRY(list_selectors(reader, config));
    PF_TRY(read_origin(pf_section_value(&sections[PF_SECTION_MOVEMENT], PF_KEY_ORIGIN),
                       &config->origin, reader->error));
    PF_TRY(pf_read_check_settings(&sections[PF_SECTION_CHECK], config, reader->error));
    return read_budget(pf_section_value(&sections[PF_SECTION_CACHE], PF_KEY_MEMORY),
                       &config->cache_budget, reader->error);
}

static pf_status make_config(const pf_document *document, pf_config **made) {
    const pf_allocator *allocator = &document->arena.allocator;
    pf_config *config = pf_allocate_zeroed(allocator, 1, sizeof *config);
    if (!config) return PF_NO_MEMORY;
    atomic_init(&config->references, 1);
    config->arena.allocator = *allocator;
    pf_rule_reader reader = {.arena = &config->arena, .error = document->error};
    const pf_status status = fill_config(&reader, document, config);
    pf_free(allocator, reader.rules);
    if (status == PF_OK)
        *made = config;
    else
        pf_config_release(config);
    return status;
}

/* `status` is how the reading of the document went. */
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

bool pf_config_names_tile(const pf_config *config, pf_tile tile) {
    for (size_t i = 0; i < (config ? config->profile_count : 1); i++) {
        const pf_rules rules = config ? config->profiles[i].text_rules : pf_default_rules;
        for (size_t j = 0; j < rules.count; j++)
            if (pf_tile_set_has(rules.items[j]->tiles, tile)) return true;
    }
    return false;
}
