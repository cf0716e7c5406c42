/* Reading `view`, `jump`, `leap`, `max_fall` and `height`, and refusing what has no meaning with
 * them. Only a section's own keys are refused. What an agent inherits from the other view is kept
 * in its profile and left out of its grid, so that a bat can fly through a platformer. */
#include "config/sections.h"

static pf_status read_jumps(const pf_section *section, pf_movement *movement, pf_error *error) {
    const struct {
        pf_key_kind key;
        int *number, least, most;
    } keys[] = {
        {PF_KEY_JUMP, &movement->jump, 0, PF_MAX_JUMP},
        {PF_KEY_LEAP, &movement->leap, 0, PF_MAX_JUMP},
        {PF_KEY_MAX_FALL, &movement->max_fall, 0, PF_MAX_SIDE},
        {PF_KEY_HEIGHT, &movement->height, 1, PF_MAX_BODY},
    };
    for (size_t i = 0; i < PF_COUNT(keys); i++) {
        const pf_value *value = pf_section_value(section, keys[i].key);
        if (!value) continue;
        if (movement->view != PF_SIDE_VIEW)
            return pf_fail(error, value->place,
                           "%s has no meaning from above; add view = side, or remove it",
                           value->key);
        PF_TRY(pf_value_between(value, keys[i].least, keys[i].most, keys[i].number, error));
        movement->has_max_fall |= keys[i].key == PF_KEY_MAX_FALL;
    }
    return PF_OK;
}

static pf_status refuse_keys_from_above(const pf_section *section, pf_movement movement,
                                        pf_error *error) {
    const struct {
        pf_key_kind key;
        bool is_meaningless;
        const char *reason;
    } keys[] = {
        {PF_KEY_MOVES, movement.moves != 4, "a body moves by walking, climbing and jumping"},
        {PF_KEY_CORNERS, movement.corners != PF_CORNERS_NEVER, "there are no diagonal steps"},
        {PF_KEY_DIAGONAL_COST, movement.unit_diagonals, "there are no diagonal steps"},
        {PF_KEY_STAGGER, true, "cells are square"},
        {PF_KEY_WRAP, movement.wrap & PF_WRAP_Y, "below the bottom row is a pit"},
    };
    for (size_t i = 0; i < PF_COUNT(keys); i++) {
        const pf_value *value = pf_section_value(section, keys[i].key);
        if (value && keys[i].is_meaningless)
            return pf_fail(error, value->place, "%s = %s has no meaning with view = side, where %s",
                           value->key, value->text, keys[i].reason);
    }
    return PF_OK;
}

pf_status pf_read_side_view(const pf_section *section, pf_profile *profile, pf_error *error) {
    static const char *const views[] = {[PF_TOP_VIEW] = "top", [PF_SIDE_VIEW] = "side"};
    pf_movement *movement = &profile->movement;
    const pf_value *view = pf_section_value(section, PF_KEY_VIEW);
    size_t choice = movement->view;
    if (view) PF_TRY(pf_value_choice(view, views, PF_COUNT(views), &choice, error));
    movement->view = (pf_view)choice;
    profile->says_view |= view != NULL;
    PF_TRY(read_jumps(section, movement, error));
    return choice == PF_SIDE_VIEW ? refuse_keys_from_above(section, *movement, error) : PF_OK;
}

/* Walked from above, a level with ladders would pass however its ledges lay. */
pf_status pf_require_view(const pf_section *section, const pf_profile *profile, pf_error *error) {
    for (const pf_entry *entry = section->entries; entry; entry = entry->next)
        if (!profile->says_view && pf_is_foothold((pf_role)entry->kind) &&
            pf_value_total(entry->value) > 0)
            return pf_fail(error, entry->value->place,
                           "%s needs view = side under [movement]; with view = top it is floor",
                           entry->value->key);
    return PF_OK;
}
