/* The keys of [check]: the severities, the agents, where play starts, and what is left out. */
#include "config/sections.h"

#include <string.h>

#include "base/path.h"

enum { FARTHEST_START = 1000000000 };

static pf_status read_agents(const pf_value *value, pf_config *config, pf_error *error) {
    const char **names = pf_arena_allocate(&config->arena, config->profile_count, sizeof *names);
    if (!names) return PF_NO_MEMORY;
    pf_names *agents = &config->check.agents;
    agents->items = names;
    for (; value; value = value->next) {
        for (size_t i = 0; i < value->count; i++) {
            const pf_profile *profile = NULL;
            if (pf_config_profile(config, value->words[i].text, &profile, error) != PF_OK)
                return pf_fail(error, value->place, "%s", error ? error->cause : "");
            if (pf_find_name(*agents, profile->name) == PF_ABSENT)
                names[agents->count++] = profile->name;
        }
    }
    return PF_OK;
}

static bool read_coordinate(const char *word, int32_t origin, int32_t *coordinate) {
    int64_t number = 0;
    if (!pf_integer_between(word, -FARTHEST_START, FARTHEST_START, &number)) return false;
    *coordinate = (int32_t)number - origin;
    return true;
}

static pf_status read_start(const pf_value *value, pf_config *config, pf_start *start,
                            pf_error *error) {
    const pf_word *words = value->words;
    const bool has_cell = value->count == 3 &&
                          read_coordinate(words[1].text, config->origin, &start->cell.x) &&
                          read_coordinate(words[2].text, config->origin, &start->cell.y);
    int32_t number = 0;
    const bool has_entry = value->count == 2 && !words[0].before_comma &&
                           (words[1].quoted || !read_coordinate(words[1].text, 0, &number));
    if (!has_cell && !has_entry)
        return pf_fail(error, value->place,
                       "start takes a level and a cell (town 12,30), a level and an object's name "
                       "(town gate), or \"arrivals\"");
    start->line = value->place.line;
    start->level = pf_arena_strdup(&config->arena, words[0].text);
    if (has_entry) start->entry = pf_arena_strdup(&config->arena, words[1].text);
    return start->level && (has_cell || start->entry) ? PF_OK : PF_NO_MEMORY;
}

static pf_status read_starts(const pf_value *value, pf_config *config, pf_error *error) {
    pf_check_settings *check = &config->check;
    pf_start *starts = pf_arena_allocate(&config->arena, pf_value_total(value), sizeof *starts);
    if (!starts) return PF_NO_MEMORY;
    check->starts = starts;
    for (; value; value = value->next) {
        if (value->count == 1 && pf_same_word(value->words[0].text, "arrivals"))
            check->start_at_arrivals = true;
        else if (value->count > 0)
            PF_TRY(read_start(value, config, &starts[check->start_count++], error));
    }
    return PF_OK;
}

static pf_status read_ignored(const pf_value *value, pf_config *config, pf_error *error) {
    pf_names *ignored = &config->check.ignored;
    const char **patterns =
        pf_arena_allocate(&config->arena, pf_value_total(value), sizeof *patterns);
    if (!patterns) return PF_NO_MEMORY;
    ignored->items = patterns;
    for (; value; value = value->next) {
        for (const pf_word *word = value->words; word < value->words + value->count; word++) {
            char *pattern = pf_arena_strdup(&config->arena, word->text);
            if (!pattern) return PF_NO_MEMORY;
            if (pf_path_is_absolute(pattern) || pf_path_normalise_in_place(pattern) == 0)
                return pf_fail(error, value->place,
                               "ignore takes paths from this file's folder, such as drafts/*, "
                               "not \"%s\"",
                               word->text);
            patterns[ignored->count++] = pattern;
        }
    }
    return PF_OK;
}

static pf_status read_switch(const pf_value *value, const char *off, const char *on, bool *is_on,
                             pf_error *error) {
    size_t choice = 0;
    PF_TRY(pf_value_choice(value, (const char *const[]){off, on}, 2, &choice, error));
    *is_on = choice == 1;
    return PF_OK;
}

static pf_status read_severity(const pf_value *value, pf_severity *severity, pf_error *error) {
    const char *const names[] = {pf_severity_name(PF_SEVERITY_OFF),
                                 pf_severity_name(PF_SEVERITY_WARNING),
                                 pf_severity_name(PF_SEVERITY_ERROR)};
    size_t choice = 0;
    PF_TRY(pf_value_choice(value, names, PF_COUNT(names), &choice, error));
    *severity = (pf_severity)choice;
    return PF_OK;
}

static pf_status read_entry(const pf_entry *entry, pf_config *config, pf_error *error) {
    pf_check_settings *check = &config->check;
    const pf_value *value = entry->value;
    switch (entry->kind) {
    case PF_KEY_KEYS: return read_switch(value, "kept", "spent", &check->keys_spent, error);
    case PF_KEY_WARPS:
        return read_switch(value, "forced", "optional", &check->warps_optional, error);
    case PF_KEY_AGENTS: return read_agents(value, config, error);
    case PF_KEY_IGNORE: return read_ignored(value, config, error);
    case PF_KEY_START: return read_starts(value, config, error);
    default: return read_severity(value, &check->severities[entry->kind - PF_KEY_SEVERITY], error);
    }
}

pf_status pf_read_check_settings(const pf_section *section, pf_config *config, pf_error *error) {
    for (pf_check_rule rule = 0; rule < PF_CHECK_RULE_COUNT; rule++)
        config->check.severities[rule] = pf_check_rule_default(rule);
    for (const pf_entry *entry = section->entries; entry; entry = entry->next)
        PF_TRY(read_entry(entry, config, error));
    return PF_OK;
}
