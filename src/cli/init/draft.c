/* The lines of a drafted config. */
#include "cli/init/draft.h"

bool pf_add_word_if_new(pf_index *index, const char *word, uint32_t *number) {
    const size_t size = strlen(word);
    char *lower = pf_duplicate(&pf_tool_memory, word, size + 1, 1);
    pf_lower_bytes(lower, size);
    const bool is_new = pf_add_if_new(index, lower, size + 1, number);
    pf_free(&pf_tool_memory, lower);
    return is_new;
}

pf_draft_line *pf_draft_line_of(pf_draft *draft, pf_role role, pf_text *text) {
    uint32_t number = 0;
    if (pf_add_word_if_new(&draft->texts, text->bytes, &number))
        PF_APPEND(draft->lines, draft->line_count,
                  (pf_draft_line){.role = role, .text = pf_move_to_arena(&draft->arena, text)});
    pf_text_free(text);
    return &draft->lines[number];
}

void pf_draft_count(pf_draft_line *line, const pf_map *map, bool is_object) {
    line->levels += line->last_level != map;
    line->objects += is_object;
    line->last_level = map;
}

void pf_draft_take(pf_draft *draft, pf_role role, const char *text) {
    pf_text copy = {.allocator = pf_tool_memory};
    pf_text_add_string(&copy, text);
    pf_draft_line_of(draft, role, &copy)->is_taken = true;
}

bool pf_draft_has(const pf_draft *draft, pf_role role) {
    for (size_t i = 0; i < draft->line_count; i++)
        if (draft->lines[i].role == role && draft->lines[i].is_taken) return true;
    return false;
}

pf_config *pf_draft_config(const pf_draft *draft) {
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_add_string(&text, "[tiles]\n");
    for (size_t i = 0; i < draft->line_count; i++)
        if (draft->lines[i].is_taken) pf_text_format(&text, "%s\n", draft->lines[i].text);
    pf_config *config = NULL;
    /* Past a limit on rules, the defaults will do for drafting the rest. */
    if (pf_config_parse(&pf_tool_memory, NULL, text.bytes, text.size, &config, NULL) != PF_OK)
        pf_require_memory(pf_config_create(&pf_tool_memory, NULL, 0, &config, NULL));
    pf_text_free(&text);
    return config;
}

/* From above, things stand against the north wall at least as often as against the south one. */
bool pf_shows_gravity(pf_gravity_signs signs, bool has_ladders) {
    if (signs.floored > signs.roofed + signs.columns / 2) return true;
    if (has_ladders) return signs.resting > signs.hanging * 3 / 2;
    return signs.resting > signs.things / 2 && signs.resting > 2 * signs.hanging + 2;
}
