#include "check/batch/config_notes.h"

#include <stdlib.h>
#include <string.h>

#include "check/rules/rules.h"
#include "level/matcher.h"

static const char *name_of(const pf_config *config) {
    return config->name ? config->name : "config";
}

/* Each worker parses a config for itself, so they are told apart by name and meaning. */
static pf_status number_config(pf_config_notes *notes, const pf_config *config, uint32_t *number) {
    pf_text key = {.allocator = notes->arena.allocator};
    pf_text_add(&key, name_of(config), strlen(name_of(config)) + 1);
    for (size_t i = 0; i < config->selectors.count; i++)
        pf_text_add(&key, config->selectors.items[i]->text,
                    strlen(config->selectors.items[i]->text) + 1);
    pf_text_add_string(&key, config->key);
    pf_status status = key.status;
    if (status == PF_OK) status = pf_index_add(&notes->names, key.bytes, key.size, number);
    pf_text_free(&key);
    return status;
}

static pf_status find_note(pf_config_notes *notes, pf_config *config, pf_config_note **found) {
    const uint32_t known = notes->names.count;
    uint32_t number = 0;
    PF_TRY(PF_RESERVE(&notes->arena.allocator, notes->notes, known + 1));
    PF_TRY(number_config(notes, config, &number));
    pf_config_note *note = *found = &notes->notes[number];
    if (number < known) return PF_OK;
    *note = (pf_config_note){
        .config = pf_config_retain(config),
        .matched = pf_arena_allocate(&notes->arena, config->selectors.count, sizeof(bool)),
        .starts = pf_arena_allocate(&notes->arena, config->check.start_count, sizeof(pf_link *)),
    };
    return note->matched && note->starts ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_note_map(pf_config_notes *notes, pf_config *config, const pf_map *map) {
    if (!map->from_editor || config->selectors.count == 0) return PF_OK;
    pf_config_note *note = NULL;
    PF_TRY(find_note(notes, config, &note));
    note->saw_editor_file = true;
    return pf_note_matches(map, config->selectors, note->matched);
}

/* A start is looked for from each level's folder, and need only be found from one. */
pf_status pf_note_site(pf_config_notes *notes, const pf_site *site) {
    if (site->config->check.start_count == 0) return PF_OK;
    pf_config_note *note = NULL;
    PF_TRY(find_note(notes, site->config, &note));
    for (size_t i = 0; i < site->config->check.start_count; i++) {
        const pf_link *best = note->starts[i], *link = &site->starts[i];
        if (!best || (pf_link_is_broken(best) && !link->fault)) note->starts[i] = link;
    }
    return PF_OK;
}

pf_status pf_merge_notes(pf_config_notes *notes, const pf_config_notes *other) {
    for (uint32_t i = 0; i < other->names.count; i++) {
        const pf_config_note *added = &other->notes[i];
        pf_config_note *note = NULL;
        PF_TRY(find_note(notes, added->config, &note));
        note->saw_editor_file |= added->saw_editor_file;
        for (size_t j = 0; j < added->config->selectors.count; j++)
            note->matched[j] |= added->matched[j];
    }
    return PF_OK;
}

static int name_order(const void *one, const void *other) {
    const pf_config_note *a = one, *b = other;
    return strcmp(name_of(a->config), name_of(b->config));
}

void pf_sort_notes(pf_config_notes *notes) {
    if (notes->names.count > 1)
        qsort(notes->notes, notes->names.count, sizeof *notes->notes, name_order);
}

pf_status pf_report_config(const pf_allocator *allocator, const pf_config_note *note,
                           pf_report **report) {
    const pf_config *config = note->config;
    pf_reporter out;
    pf_report_begin(&out, allocator, name_of(config), "", config);
    for (size_t i = 0; i < config->check.start_count; i++)
        if (note->starts[i] && pf_link_is_broken(note->starts[i]))
            pf_rule_start_broken(&out, &config->check.starts[i], note->starts[i]);
    for (size_t i = 0; note->saw_editor_file && i < config->selectors.count; i++) {
        const pf_rule *selector = config->selectors.items[i];
        if (note->matched[i]) continue;
        pf_say(&out,
               "`%s` matches nothing in any level checked; compare its spelling with what "
               "`pathfind info` lists",
               selector->text);
        pf_report_finding(&out, PF_RULE_UNUSED_SELECTOR, (pf_focus){.line = selector->line});
    }
    return pf_report_finish(&out, PF_OK, report);
}

void pf_config_notes_free(pf_config_notes *notes) {
    for (uint32_t i = 0; i < notes->names.count; i++) pf_config_release(notes->notes[i].config);
    pf_free(&notes->arena.allocator, notes->notes);
    pf_index_free(&notes->names);
    pf_arena_free(&notes->arena);
}
