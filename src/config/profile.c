#include "config/profile.h"

#include <string.h>

#include "base/text.h"
#include "config/fallbacks.h"

/* Leaves `choice` alone if the section lacks the key. */
static pf_status read_choice(const pf_section *section, pf_key_kind key, const char *const *choices,
                             size_t count, size_t *choice, pf_error *error) {
    const pf_value *value = pf_section_value(section, key);
    return value ? pf_value_choice(value, choices, count, choice, error) : PF_OK;
}

static pf_status read_steps(const pf_section *section, pf_movement *movement, pf_error *error) {
    static const char *const counts[] = {"4", "6", "8"};
    static const char *const rules[] = {"never", "one", "both"};
    static const char *const prices[] = {"sqrt2", "1"};
    static const char *const shifts[] = {"odd-r", "even-r", "odd-q", "even-q"};
    size_t moves = (size_t)(movement->moves - 4) / 2, corners = movement->corners;
    size_t price = movement->unit_diagonals, stagger = movement->stagger - PF_ODD_R;
    PF_TRY(read_choice(section, PF_KEY_MOVES, counts, PF_COUNT(counts), &moves, error));
    PF_TRY(read_choice(section, PF_KEY_CORNERS, rules, PF_COUNT(rules), &corners, error));
    PF_TRY(read_choice(section, PF_KEY_DIAGONAL_COST, prices, PF_COUNT(prices), &price, error));
    PF_TRY(read_choice(section, PF_KEY_STAGGER, shifts, PF_COUNT(shifts), &stagger, error));
    movement->moves = 4 + 2 * (int)moves;
    movement->corners = (pf_corners)corners;
    movement->unit_diagonals = price == 1;
    movement->stagger = (pf_stagger)(PF_ODD_R + stagger);
    return PF_OK;
}

static pf_status read_size(const pf_value *value, int *size, pf_error *error) {
    const char *word = NULL;
    int64_t number = 0;
    PF_TRY(pf_value_word(value, &word, error));
    if (!pf_integer_between(word, 1, PF_MAX_BODY, &number))
        return pf_fail(error, value->place, "size takes a whole number from 1 to %d, not \"%s\"",
                       PF_MAX_BODY, word);
    *size = (int)number;
    return PF_OK;
}

static pf_status read_movement(const pf_section *section, pf_movement *movement, pf_error *error) {
    PF_TRY(read_steps(section, movement, error));
    const pf_value *size = pf_section_value(section, PF_KEY_SIZE);
    if (size) PF_TRY(read_size(size, &movement->size, error));
    const pf_value *blamed = size ? size : pf_section_value(section, PF_KEY_MOVES);
    if (blamed && movement->moves == 6 && movement->size > 1)
        return pf_fail(error, blamed->place, "a body on hexagons (moves = 6) must have size = 1");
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

static pf_status read_rules(pf_rule_reader *reader, const pf_section *section,
                            pf_profile *profile) {
    const size_t first = reader->rule_count;
    PF_TRY(pf_read_rules(reader, section, profile->depth));
    if (reader->rule_count == first) return PF_OK;
    const pf_rules own = {reader->rules + first, reader->rule_count - first};
    PF_TRY(pf_inherit_rules(reader, own, profile->text_rules, false, &profile->text_rules));
    return pf_inherit_rules(reader, own, profile->editor_rules, true, &profile->editor_rules);
}

pf_status pf_read_default_profile(pf_rule_reader *reader, const pf_section *tiles,
                                  const pf_section *movement, pf_profile *profile) {
    static const char *const scopes[] = {"all", "text"};
    size_t scope = 0;
    PF_TRY(read_choice(tiles, PF_KEY_IDS, scopes, PF_COUNT(scopes), &scope, reader->error));
    reader->ids_for_text = scope == 1;
    *profile = (pf_profile){
        .movement = {.moves = 4, .stagger = PF_ODD_R, .size = 1},
        .text_rules = pf_default_rules,
        .editor_rules = pf_habit_rules,
    };
    PF_TRY(read_rules(reader, tiles, profile));
    return read_movement(movement, &profile->movement, reader->error);
}

pf_status pf_read_agent_profile(pf_rule_reader *reader, const pf_section *section,
                                const pf_profile *base, pf_profile *profile) {
    *profile = *base;
    profile->depth++;
    profile->name = pf_arena_string(reader->arena, section->name, strlen(section->name));
    if (!profile->name) return PF_NO_MEMORY;
    const pf_value *keys = pf_section_value(section, PF_KEY_KEYS);
    if (keys) PF_TRY(read_keys(keys, reader->arena, &profile->keys));
    PF_TRY(read_rules(reader, section, profile));
    return read_movement(section, &profile->movement, reader->error);
}

pf_status pf_profile_derive(pf_arena *arena, const pf_profile *base, const pf_setting *settings,
                            size_t count, const pf_profile **profile, pf_error *error) {
    pf_profile *derived = pf_arena_allocate(arena, 1, sizeof *derived);
    if (!derived) return PF_NO_MEMORY;
    pf_rule_reader reader = {.arena = arena, .error = error};
    pf_document document;
    pf_status status = pf_document_init(&document, &arena->allocator, NULL, error);
    if (status == PF_OK) status = pf_document_add(&document, PF_AGENT_PREFIX "_", settings, count);
    if (status == PF_OK)
        status =
            pf_read_agent_profile(&reader, &document.sections[PF_SECTION_AGENT], base, derived);
    pf_free(&arena->allocator, reader.rules);
    pf_document_free(&document);
    derived->name = base->name;
    *profile = derived;
    return status;
}
